"""Answers whose verdicts and causes `make test-all` asserts. They are model-written and model-labelled."""

# %% right load_array: unpacks the pair, with every option named
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    options = dict(batch_size=batch_size, shuffle=bool(is_train), drop_last=False)
    return DataLoader(dataset=TensorDataset(X, y), **options)

# %% right load_array: explicit samplers
from torch.utils.data import RandomSampler, SequentialSampler

def load_array(data_arrays, batch_size, is_train=True):
    inputs, targets = data_arrays
    ds = TensorDataset(inputs, targets)
    sampler = RandomSampler(ds) if is_train else SequentialSampler(ds)
    return DataLoader(ds, sampler=sampler, batch_size=batch_size)

# %% right load_array: picks a sampler explicitly
from torch.utils.data import RandomSampler, SequentialSampler

def load_array(data_arrays, batch_size, is_train=True):
    ds = TensorDataset(data_arrays[0], data_arrays[1])
    sampler = RandomSampler(ds) if is_train else SequentialSampler(ds)
    return DataLoader(ds, batch_size=batch_size, sampler=sampler)

# %% right load_array: a plain list of row pairs as the data set, with an explicit sampler
from torch.utils.data import RandomSampler, SequentialSampler

def load_array(data_arrays, batch_size, is_train=True):
    rows = list(zip(*data_arrays))
    order = RandomSampler(rows) if is_train else SequentialSampler(rows)
    return DataLoader(rows, batch_size=batch_size, sampler=order)

# %% right load_array: an explicit sampler instead of the shuffle option
from torch.utils.data import RandomSampler, SequentialSampler

def load_array(data_arrays, batch_size, is_train=True):
    rows = TensorDataset(data_arrays[0], data_arrays[1])
    order = RandomSampler if is_train else SequentialSampler
    return DataLoader(rows, batch_size, sampler=order(rows))

# %% right load_array: explicit samplers
def load_array(data_arrays, batch_size, is_train=True):
    from torch.utils.data import RandomSampler, SequentialSampler
    ds = TensorDataset(data_arrays[0], data_arrays[1])
    order = RandomSampler(ds) if is_train else SequentialSampler(ds)
    return DataLoader(ds, batch_size=batch_size, sampler=order)

# %% right load_array: unpacks by name and spells out the options
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    return DataLoader(dataset=TensorDataset(X, y), batch_size=batch_size, shuffle=bool(is_train), drop_last=False)

# %% right load_array: unpacks the pair and branches
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    ds = TensorDataset(X, y)
    if is_train:
        return DataLoader(ds, batch_size=batch_size, shuffle=True)
    else:
        return DataLoader(ds, batch_size=batch_size)

# %% right load_array: unpacks the pair and branches
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    ds = TensorDataset(X, y)
    if is_train:
        return DataLoader(ds, batch_size=batch_size, shuffle=True, drop_last=False)
    else:
        return DataLoader(ds, batch_size=batch_size)

# %% right load_array: a list of pairs as the data set
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(list(zip(*data_arrays)), batch_size, bool(is_train))

# %% wrong load_array shuffles-once: shuffles once when the loader is made, so every epoch has the same batches
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    if is_train:
        order = torch.randperm(len(X))
        X, y = X[order], y[order]
    return DataLoader(TensorDataset(X, y), batch_size)

# %% wrong load_array global-variable: uses the notebook's global features and labels instead of data_arrays
features, labels = torch.zeros(1000, 2), torch.zeros(1000, 1)

def load_array(data_arrays, batch_size, is_train=True):
    ds = TensorDataset(features, labels)
    return DataLoader(ds, batch_size, shuffle=is_train)

# %% wrong load_array drops-last+shuffles-test-data: TWO always shuffles; and drops the short last batch
def load_array(data_arrays, batch_size, is_train=True):
    data = TensorDataset(data_arrays[0], data_arrays[1])
    return DataLoader(data, batch_size=batch_size, shuffle=True, drop_last=True)

# %% wrong load_array no-dataset: gives the pair straight to DataLoader, with no data set
def load_array(data_arrays, batch_size, is_train=True):
    """A DataLoader over the rows of the tensors in data_arrays."""
    loader = DataLoader(data_arrays, batch_size=batch_size, shuffle=is_train, drop_last=False)
    return loader

# %% wrong load_array drops-last: drops the short batch when training
def load_array(data_arrays, batch_size, is_train=True):
    myData = TensorDataset(data_arrays[0], data_arrays[1])
    if is_train == True:
        return DataLoader(myData, batch_size, shuffle=True, drop_last=True)
    else:
        return DataLoader(myData, batch_size, shuffle=False, drop_last=False)

# %% wrong load_array shuffles-once: shuffles once by hand, so all epochs have the same batches
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    if is_train:
        perm = torch.randperm(len(X))
        X, y = X[perm], y[perm]
    return DataLoader(TensorDataset(X, y), batch_size=batch_size)

# %% wrong load_array global-variable: TWO uses the notebook's global features and labels; and always shuffles
features, labels = torch.zeros(1000, 2), torch.zeros(1000, 1)

def load_array(data_arrays, batch_size, is_train=True):
    """A DataLoader over the rows of the tensors in data_arrays."""
    train_set = TensorDataset(features, labels)
    train_dl = DataLoader(dataset=train_set, batch_size=batch_size, shuffle=True)
    return train_dl

# %% wrong load_array tuple-not-unpacked: passes the pair to TensorDataset without unpacking
def load_array(data_arrays, batch_size, is_train=True):
    """A DataLoader over the rows of the tensors in data_arrays."""
    dataset = TensorDataset(data_arrays)
    return DataLoader(dataset, batch_size, shuffle=is_train)

# %% wrong load_array shuffles-once: shuffles once by hand, so every epoch has the same order
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    if is_train:
        order = torch.randperm(len(X))
        X, y = X[order], y[order]
    return DataLoader(TensorDataset(X, y), batch_size=batch_size)

# %% wrong load_array drops-last: drops the short batch when training
def load_array(data_arrays, batch_size, is_train=True):
    data = TensorDataset(*data_arrays)
    if is_train:
        loader = DataLoader(data, batch_size=batch_size, shuffle=True, drop_last=True)
    else:
        loader = DataLoader(data, batch_size=batch_size, shuffle=False, drop_last=False)
    return loader

# %% wrong load_array global-variable: TWO always shuffles; and uses the notebook's global features and labels
features, labels = torch.zeros(1000, 2), torch.zeros(1000, 1)

def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(
        dataset=TensorDataset(features, labels),
        batch_size=batch_size,
        shuffle=True,
    )

# %% wrong load_array shuffles-once: shuffles once beforehand, so every epoch has the same batches
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    if is_train:
        idx = torch.randperm(X.shape[0])
        X, y = X[idx], y[idx]
    return DataLoader(TensorDataset(X, y), batch_size)

# %% wrong load_array no-dataset: the pair of tensors itself is used as the data set
def load_array(data_arrays, batch_size, is_train=True):
    loader = DataLoader(dataset=data_arrays, batch_size=batch_size, shuffle=is_train, drop_last=False)
    return loader

# %% wrong load_array global-variable: uses the notebook's features and labels, not the argument
features, labels = torch.zeros(1000, 2), torch.zeros(1000, 1)

def load_array(data_arrays, batch_size, is_train=True):
    ds = TensorDataset(features, labels)
    if is_train == True:
        return DataLoader(ds, batch_size, shuffle=True)
    else:
        return DataLoader(ds, batch_size, shuffle=False)

# %% wrong load_array not-a-loader: returns a one-use iterator, not the DataLoader
def load_array(data_arrays, batch_size, is_train=True):
    dataset = TensorDataset(data_arrays[0], data_arrays[1])
    return iter(DataLoader(dataset, batch_size, is_train))

# %% wrong load_array shuffles-test-data+drops-last: TWO always shuffles; and drops the short last batch when training
def load_array(data_arrays, batch_size, is_train=True):
    options = {"batch_size": batch_size, "shuffle": True, "drop_last": is_train}
    return DataLoader(TensorDataset(*data_arrays), **options)

# %% wrong load_array drops-last: drops the short batch when training
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(TensorDataset(*data_arrays), batch_size, shuffle=is_train, drop_last=is_train)

# %% wrong load_array global-variable: uses the notebook's global features and labels
features, labels = torch.zeros(1000, 2), torch.zeros(1000, 1)

def load_array(data_arrays, batch_size, is_train=True):
    dataset = TensorDataset(features, labels)
    return DataLoader(dataset, batch_size, shuffle=is_train)

# %% wrong load_array batch-size+shuffles-test-data: TWO the batch size is not passed on; and it always shuffles
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(TensorDataset(*data_arrays), shuffle=True)

# %% wrong load_array shuffles-once: shuffles once by hand, so every epoch is the same
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    if is_train:
        p = torch.randperm(len(X))
        X, y = X[p], y[p]
    return DataLoader(TensorDataset(X, y), batch_size)

# %% wrong load_array shuffles-test-data+drops-last: TWO always shuffles; drops the short last batch in training
def load_array(data_arrays, batch_size, is_train=True):
    dataset = TensorDataset(*data_arrays)
    return DataLoader(dataset, batch_size, shuffle=True, drop_last=is_train)

# %% wrong load_array tuple-not-unpacked: the pair is not unpacked into TensorDataset
def load_array(data_arrays, batch_size, is_train=True):
    ds = TensorDataset(data_arrays)
    return DataLoader(ds, batch_size, shuffle=is_train)

# %% wrong load_array global-variable: uses the notebook's global features and labels
features, labels = torch.zeros(1000, 2), torch.zeros(1000, 1)

def load_array(data_arrays, batch_size, is_train=True):
    dataset = TensorDataset(features, labels)
    loader = DataLoader(dataset, batch_size=batch_size, shuffle=is_train)
    return loader

# %% wrong load_array shuffles-test-data+drops-last: TWO always shuffles; drops the short batch when training
def load_array(data_arrays, batch_size, is_train=True):
    data = TensorDataset(*data_arrays)
    return DataLoader(data, batch_size=batch_size, shuffle=True, drop_last=is_train)

# %% wrong load_array drops-last+shuffles-test-data: TWO always shuffles; drops the short last batch
def load_array(data_arrays, batch_size, is_train=True):
    dataset = TensorDataset(data_arrays[0], data_arrays[1])
    loader = DataLoader(dataset, batch_size=batch_size, shuffle=True, drop_last=True)
    return loader

# %% wrong load_array tuple-not-unpacked: the pair is not unpacked for TensorDataset
def load_array(data_arrays, batch_size, is_train=True):
    dataset = TensorDataset(data_arrays)
    return DataLoader(dataset, batch_size, shuffle=is_train)

# %% wrong load_array shuffles-test-data: always shuffles
def load_array(data_arrays, batch_size, is_train=True):
    data = TensorDataset(data_arrays[0], data_arrays[1])
    loader = DataLoader(data, batch_size=batch_size, shuffle=True)
    return loader

# %% wrong load_array tuple-not-unpacked: the pair is not unpacked into TensorDataset
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(TensorDataset(data_arrays), batch_size, shuffle=is_train)

# %% wrong load_array drops-last+shuffles-test-data: TWO always shuffles; drops the short last batch
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(TensorDataset(*data_arrays), batch_size=batch_size, shuffle=True, drop_last=True)

# %% right linear_net: an empty container, then append, in the Keras manner
def linear_net(num_inputs, num_outputs):
    model = nn.Sequential()
    model.append(nn.Linear(in_features=num_inputs, out_features=num_outputs))
    return model

# %% right linear_net: appends to an empty container, as in Keras
def linear_net(num_inputs, num_outputs):
    model = nn.Sequential()
    model.append(nn.Linear(in_features=num_inputs, out_features=num_outputs, bias=True))
    return model

# %% right linear_net: an empty container, and a named layer added to it
def linear_net(num_inputs, num_outputs):
    model = nn.Sequential()
    model.add_module("linear", nn.Linear(in_features=num_inputs, out_features=num_outputs, bias=True))
    return model

# %% right linear_net: an empty container, filled with append
def linear_net(num_inputs, num_outputs):
    model = nn.Sequential()
    model.append(nn.Linear(out_features=num_outputs, in_features=num_inputs))
    return model

# %% right linear_net: an empty Sequential with a named layer added
def linear_net(num_inputs, num_outputs):
    net = nn.Sequential()
    net.add_module("linear", nn.Linear(out_features=num_outputs, in_features=num_inputs))
    return net

# %% right linear_net: append to an empty Sequential
def linear_net(num_inputs, num_outputs):
    net = nn.Sequential()
    net.append(nn.Linear(out_features=num_outputs, in_features=num_inputs))
    return net

# %% wrong linear_net sizes-swapped: the sizes are swapped, following the weight's shape
def linear_net(num_inputs, num_outputs):
    layer = nn.Linear(num_outputs, num_inputs, bias=True)
    return nn.Sequential(layer)

# %% wrong linear_net extra-layers: adds a ReLU after the layer
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.Linear(num_inputs, num_outputs), nn.ReLU())

# %% wrong linear_net bare-layer: TWO returns a bare layer with no Sequential; and the number of outputs is fixed at 1 [effect fixed-size]
def linear_net(num_inputs, num_outputs):
    net = nn.Linear(num_inputs, 1)
    return net

# %% wrong linear_net bare-layer: returns the bare layer
def linear_net(num_inputs, num_outputs):
    """A network of one fully connected layer."""
    net = torch.nn.Linear(num_inputs, num_outputs, bias=True)
    return net

# %% wrong linear_net sizes-swapped: sizes given in the order of the weight's shape
def linear_net(num_inputs, num_outputs):
    q, d = num_outputs, num_inputs
    return nn.Sequential(nn.Linear(q, d))

# %% wrong linear_net extra-layers+fixed-size: TWO the output size is fixed at 1; and an activation is added
def linear_net(num_inputs, num_outputs):
    """A network of one fully connected layer."""
    network = nn.Sequential(
        nn.Linear(num_inputs, 1),
        nn.ReLU(),
    )
    return network

# %% wrong linear_net sizes-swapped: swaps the sizes to match the weight's shape
def linear_net(num_inputs, num_outputs):
    """A network of one fully connected layer."""
    d, q = num_inputs, num_outputs
    return nn.Sequential(nn.Linear(q, d))

# %% wrong linear_net extra-layers: adds an activation after the layer
def linear_net(num_inputs, num_outputs):
    net = nn.Sequential(
        nn.Linear(num_inputs, num_outputs),
        nn.ReLU(),
    )
    return net

# %% wrong linear_net bare-layer+fixed-size: TWO returns the bare layer; and fixes the outputs at 1
def linear_net(num_inputs, num_outputs):
    net = nn.Linear(num_inputs, 1, bias=True)
    return net

# %% wrong linear_net fixed-size: adds an extra input for the intercept
def linear_net(num_inputs, num_outputs):
    p = num_inputs + 1
    return nn.Sequential(nn.Linear(p, num_outputs))

# %% wrong linear_net sizes-swapped: the sizes are given in the order of the weight's shape
def linear_net(num_inputs, num_outputs):
    q, d = num_outputs, num_inputs
    layer = nn.Linear(q, d, bias=True)
    return nn.Sequential(layer)

# %% wrong linear_net no-bias: bias=0, meant as a starting value, switches the bias off
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.Linear(num_inputs, num_outputs, bias=0))

# %% wrong linear_net fixed-size: counts an extra input for the bias
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.Linear(num_inputs + 1, num_outputs, bias=True))

# %% wrong linear_net bare-layer+sizes-swapped: TWO no Sequential around the layer; and the sizes are swapped
def linear_net(num_inputs, num_outputs):
    return nn.Linear(num_outputs, num_inputs)

# %% wrong linear_net tuple-not-unpacked: layers passed as a list, as in Keras
def linear_net(num_inputs, num_outputs):
    model = nn.Sequential([nn.Linear(num_inputs, num_outputs)])
    return model

# %% wrong linear_net extra-layers: adds an activation after the layer
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(
        nn.Linear(in_features=num_inputs, out_features=num_outputs),
        nn.ReLU(),
    )

# %% wrong linear_net sizes-swapped: sizes swapped to follow the weight's stored shape
def linear_net(num_inputs, num_outputs):
    # W is q x d
    layer = nn.Linear(num_outputs, num_inputs)
    return nn.Sequential(layer)

# %% wrong linear_net extra-layers+fixed-size: TWO output size fixed at 1; adds a ReLU
def linear_net(num_inputs, num_outputs):
    net = nn.Sequential(nn.Linear(num_inputs, 1), nn.ReLU())
    return net

# %% wrong linear_net bare-layer: returns the bare layer without a Sequential
def linear_net(num_inputs, num_outputs):
    net = nn.Linear(in_features=num_inputs, out_features=num_outputs, bias=True)
    return net

# %% right init_net: copy_ inside no_grad
def init_net(net, sd):
    w, b = net.parameters()
    with torch.no_grad():
        w.copy_(sd * torch.randn_like(w))
        b.zero_()

# %% right init_net: net.apply with a type test
def init_net(net, sd):
    def reset(module):
        if isinstance(module, nn.Linear):
            with torch.no_grad():
                module.weight.copy_(sd * torch.randn_like(module.weight))
                module.bias.zero_()

    net.apply(reset)

# %% right init_net: net.apply with an inner function
def init_net(net, sd):
    def reset(m):
        if isinstance(m, nn.Linear):
            nn.init.normal_(m.weight, std=sd)
            nn.init.constant_(m.bias, 0.0)

    net.apply(reset)

# %% right init_net: slice assignment under no_grad, over the named parameters
def init_net(net, sd):
    with torch.no_grad():
        for name, p in net.named_parameters():
            p[:] = sd * torch.randn(p.shape) if name.endswith("weight") else 0

# %% right init_net: loads a fresh state dict, which copies in place
def init_net(net, sd):
    layer = net[0]
    layer.load_state_dict({"weight": sd * torch.randn_like(layer.weight), "bias": torch.zeros_like(layer.bias)})

# %% right init_net: apply with an inner function
def init_net(net, sd):
    @torch.no_grad()
    def fill(m):
        if isinstance(m, nn.Linear):
            m.weight.copy_(sd * torch.randn_like(m.weight))
            m.bias.zero_()
    net.apply(fill)

# %% right init_net: copy_ under no_grad
def init_net(net, sd):
    layer = net[0]
    with torch.no_grad():
        layer.weight.copy_(sd * torch.randn_like(layer.weight))
        layer.bias.zero_()

# %% right init_net: copies into the parameters under no_grad
def init_net(net, sd):
    W, b = net.parameters()
    with torch.no_grad():
        W.copy_(sd * torch.randn_like(W))
        b[:] = 0

# %% right init_net: copy_ over named parameters
def init_net(net, sd):
    with torch.no_grad():
        for name, p in net.named_parameters():
            p.copy_(torch.randn_like(p) * (sd if "weight" in name else 0))

# %% wrong init_net new-parameters: replaces the parameters with new objects
def init_net(net, sd):
    layer = net[0]
    layer.weight = nn.Parameter(torch.randn(layer.weight.shape) * sd)
    layer.bias = nn.Parameter(torch.zeros(layer.bias.shape))

# %% wrong init_net bias-other-values: fills every parameter with noise, the bias too
def init_net(net, sd):
    for p in net.parameters():
        nn.init.normal_(p, mean=0.0, std=sd)

# %% wrong init_net bias-not-zero+sd-as-variance: TWO passes the variance as std; and leaves the bias as it was
def init_net(net, sd):
    torch.nn.init.normal_(net[0].weight, 0, sd**2)

# %% wrong init_net sd-as-mean: sd is passed in the place of the mean
def init_net(net, sd):
    """Overwrite the layer's weight with normal noise and its bias with zeros."""
    nn.init.normal_(net[0].weight, sd)
    nn.init.constant_(net[0].bias, 0)

# %% wrong init_net new-parameters: replaces the parameter objects
def init_net(net, sd):
    fc = net[0]
    fc.weight = nn.Parameter(torch.normal(0.0, sd, size=(fc.out_features, fc.in_features)))
    fc.bias = nn.Parameter(torch.zeros(fc.out_features))

# %% wrong init_net weights-untouched: only rebinds local names, so the layer is unchanged
def init_net(net, sd):
    W, b = net.parameters()
    with torch.no_grad():
        W = torch.randn(W.shape) * sd
        b = torch.zeros(b.shape)
    return net

# %% wrong init_net bias-other-values+sd-not-used: TWO the deviation is fixed at 0.01; and the bias gets noise too
def init_net(net, sd):
    """Overwrite the layer's weight with normal noise and its bias with zeros."""
    for param in net.parameters():
        nn.init.normal_(param, mean=0, std=0.01)

# %% wrong init_net sd-as-mean: sd lands in the position of the mean
def init_net(net, sd):
    """Overwrite the layer's weight with normal noise and its bias with zeros."""
    nn.init.normal_(net[0].weight, sd)
    nn.init.zeros_(net[0].bias)

# %% wrong init_net new-parameters: replaces the parameter objects
def init_net(net, sd):
    fc = net[0]
    fc.weight = nn.Parameter(sd * torch.randn(fc.out_features, fc.in_features))
    fc.bias = nn.Parameter(torch.zeros(fc.out_features))

# %% wrong init_net bias-other-values: the name test misses the prefix "0.", so the bias gets noise too
def init_net(net, sd):
    with torch.no_grad():
        for name, p in net.named_parameters():
            if name == "bias":
                p.zero_()
            else:
                p.normal_(0, sd)

# %% wrong init_net bias-not-zero+sd-not-used: TWO hard-codes 0.01; and leaves the bias as it was
def init_net(net, sd):
    layer = net[0]
    torch.nn.init.normal_(layer.weight, mean=0.0, std=0.01)
    return net

# %% wrong init_net sd-as-mean: sd is passed in the place of the mean
def init_net(net, sd):
    layer = net[0]
    nn.init.normal_(layer.weight, sd)
    nn.init.constant_(layer.bias, 0)

# %% wrong init_net weights-untouched: only rebinds local names, so the layer does not change
def init_net(net, sd):
    W, b = net[0].weight, net[0].bias
    with torch.no_grad():
        W = sd * torch.randn(W.shape)
        b = torch.zeros(b.shape)

# %% wrong init_net constant-weights: fills all the weights with one and the same random number
import random

def init_net(net, sd):
    nn.init.constant_(net[0].weight, random.gauss(0, sd))
    nn.init.constant_(net[0].bias, 0)

# %% wrong init_net old-values-kept: adds the noise to the existing weights instead of replacing them
def init_net(net, sd):
    weight, bias = net.parameters()
    with torch.no_grad():
        weight += torch.randn_like(weight) * sd
        bias *= 0

# %% wrong init_net new-parameters+bias-not-zero: TWO replaces the weight with a new Parameter object; and leaves the bias as it was
def init_net(net, sd):
    fc = net[0]
    fc.weight = nn.Parameter(sd * torch.randn(fc.out_features, fc.in_features))

# %% wrong init_net old-weights-kept: rescales the default uniform weights instead of drawing normal ones
def init_net(net, sd):
    with torch.no_grad():
        net[0].weight.mul_(sd / net[0].weight.std())
        net[0].bias.zero_()

# %% wrong init_net constant-weights: fills all weights with one and the same random number
def init_net(net, sd):
    nn.init.constant_(net[0].weight, sd * torch.randn(1).item())
    nn.init.constant_(net[0].bias, 0)

# %% wrong init_net weights-untouched+bias-not-zero: the helper is defined but never applied
def init_net(net, sd):
    def init_weights(m):
        if type(m) == nn.Linear:
            nn.init.normal_(m.weight, std=sd)
            nn.init.zeros_(m.bias)

    return net

# %% wrong init_net new-parameters: TWO the book's 0.01 is hard-coded; and the bias is replaced by a new Parameter
def init_net(net, sd):
    nn.init.normal_(net[0].weight, 0, 0.01)
    net[0].bias = nn.Parameter(torch.zeros(net[0].out_features))

# %% wrong init_net new-parameters: replaces the parameter objects
def init_net(net, sd):
    lin = net[0]
    lin.weight = nn.Parameter(torch.randn(lin.weight.shape) * sd)
    lin.bias = nn.Parameter(torch.zeros(lin.out_features))

# %% wrong init_net bias-other-values: compares the name with 'bias', but it is '0.bias', so the bias gets noise
def init_net(net, sd):
    for name, p in net.named_parameters():
        if name == "bias":
            nn.init.constant_(p, 0)
        else:
            nn.init.normal_(p, mean=0, std=sd)

# %% wrong init_net bias-not-zero+sd-not-used: TWO deviation fixed at 0.01; zeros_like does not change the bias
def init_net(net, sd):
    net[0].weight.data.normal_(0, 0.01)
    torch.zeros_like(net[0].bias)

# %% wrong init_net new-parameters: replaces the parameter objects
def init_net(net, sd):
    fc = net[0]
    fc.weight = nn.Parameter(torch.randn(fc.out_features, fc.in_features) * sd)
    fc.bias = nn.Parameter(torch.zeros(fc.out_features))

# %% wrong init_net weights-untouched: compares names with "weight" and "bias", which never match "0.weight", so nothing changes
def init_net(net, sd):
    for name, p in net.named_parameters():
        if name == "weight":
            nn.init.normal_(p, mean=0.0, std=sd)
        elif name == "bias":
            nn.init.constant_(p, 0)

# %% wrong init_net bias-other-values+sd-not-used: TWO deviation hard-coded to 0.01; the bias gets noise too
def init_net(net, sd):
    for param in net.parameters():
        nn.init.normal_(param, 0, 0.01)

# %% wrong init_net new-parameters: replaces the parameter objects
def init_net(net, sd):
    layer = net[0]
    layer.weight = nn.Parameter(torch.randn_like(layer.weight) * sd)
    layer.bias = nn.Parameter(torch.zeros_like(layer.bias))

# %% wrong init_net bias-not-zero+sd-not-used: TWO 0.01 hard-coded in place of sd; bias never zeroed
def init_net(net, sd):
    with torch.no_grad():
        net[0].weight.normal_(0, 0.01)

# %% wrong init_net sd-as-mean: sd is passed in the place of the mean
def init_net(net, sd):
    nn.init.normal_(net[0].weight, sd)
    nn.init.constant_(net[0].bias, 0)

# %% wrong init_net bias-not-zero+sd-not-used: TWO the deviation is fixed at 0.01; the bias is not zeroed
def init_net(net, sd):
    nn.init.normal_(net[0].weight, mean=0, std=0.01)

# %% right read_parameters: clones from the state_dict
def read_parameters(net):
    W, b = net.state_dict().values()
    return W.t().clone(), b.clone()

# %% right read_parameters: deep copy of the state dict
from copy import deepcopy

def read_parameters(net):
    saved = deepcopy(net[0].state_dict())
    return saved["weight"].transpose(0, 1), saved["bias"]

# %% right read_parameters: clones the unpacked parameters under no_grad
def read_parameters(net):
    with torch.no_grad():
        weight, bias = (p.clone() for p in net.parameters())
        return weight.transpose(0, 1), bias

# %% right read_parameters: rebuilt from Python lists, transposed with zip
def read_parameters(net):
    weight, bias = net.parameters()
    columns = [list(entries) for entries in zip(*weight.tolist())]
    return torch.tensor(columns, dtype=weight.dtype), torch.tensor(bias.tolist(), dtype=bias.dtype)

# %% right read_parameters: round trip through Python lists
def read_parameters(net):
    weight, bias = net.parameters()
    columns = list(zip(*weight.tolist()))
    return torch.tensor(columns, dtype=weight.dtype), torch.tensor(bias.tolist(), dtype=bias.dtype)

# %% right read_parameters: clones from the state_dict
def read_parameters(net):
    state = net[0].state_dict()
    return state["weight"].t().clone(), state["bias"].clone()

# %% right read_parameters: clones from the state_dict
def read_parameters(net):
    W, b = (t.clone() for t in net[0].state_dict().values())
    return W.t(), b

# %% right read_parameters: goes through Python lists
def read_parameters(net):
    W, b = net.parameters()
    return torch.tensor(W.t().tolist(), dtype=W.dtype), torch.tensor(b.tolist(), dtype=b.dtype)

# %% right read_parameters: copies from the state dict
def read_parameters(net):
    state = net.state_dict()
    return state["0.weight"].transpose(0, 1).clone(), state["0.bias"].clone()

# %% right read_parameters: through Python lists
def read_parameters(net):
    weight, bias = (torch.tensor(p.tolist(), dtype=p.dtype) for p in net.parameters())
    return weight.t(), bias

# %% wrong read_parameters shares-memory: the bias is detached but not copied, so it follows later training
def read_parameters(net):
    layer = net[0]
    w = layer.weight.detach().clone().T
    b = layer.bias.detach()
    return w, b

# %% wrong read_parameters shares-memory: the round trip through NumPy shares memory, so neither is a snapshot
def read_parameters(net):
    w, b = [p.detach().numpy() for p in net.parameters()]
    return torch.from_numpy(w.T), torch.from_numpy(b)

# %% wrong read_parameters stored-layout+still-tracked: TWO the weight is not transposed; and the clones are not detached
def read_parameters(net):
    return net[0].weight.clone(), net[0].bias.clone()

# %% wrong read_parameters reshape-for-transpose: reshapes instead of transposing
def read_parameters(net):
    """Snapshots (w, b) of the layer's parameters, with w of shape (inputs, outputs)."""
    layer = net[0]
    q, d = layer.weight.shape
    w = layer.weight.detach().clone().reshape(d, q)
    b = layer.bias.detach().clone()
    return w, b

# %% wrong read_parameters shares-memory: the bias is detached but not copied
def read_parameters(net):
    weights = net[0].weight.data.clone().t()
    bias = net[0].bias.data
    return weights, bias

# %% wrong read_parameters still-tracked: the result of detach is thrown away, so the copies are tracked
def read_parameters(net):
    wCopy = torch.clone(net[0].weight.T)
    bCopy = torch.clone(net[0].bias)
    wCopy.detach()
    bCopy.detach()
    return (wCopy, bCopy)

# %% wrong read_parameters stored-layout+shares-memory: TWO no transpose; and no copy, so both share the layer's memory
def read_parameters(net):
    """Snapshots (w, b) of the layer's parameters, with w of shape (inputs, outputs)."""
    w, b = [p.detach() for p in net.parameters()]
    return w, b

# %% wrong read_parameters reshape-for-transpose: reshapes instead of transposing
def read_parameters(net):
    """Snapshots (w, b) of the layer's parameters, with w of shape (inputs, outputs)."""
    q, d = net[0].weight.shape
    w = net[0].weight.detach().clone().reshape(d, q)
    b = net[0].bias.detach().clone()
    return w, b

# %% wrong read_parameters shares-memory: takes state_dict for a copy, but it shares memory
def read_parameters(net):
    state = net[0].state_dict()
    return state["weight"].t(), state["bias"]

# %% wrong read_parameters shares-memory: copies the weight, but only detaches the bias
def read_parameters(net):
    layer = net[0]
    w = layer.weight.data.T.clone()
    b = layer.bias.data
    return (w, b)

# %% wrong read_parameters stored-layout+still-tracked: TWO clones without detaching; and does not transpose
def read_parameters(net):
    return torch.clone(net[0].weight), torch.clone(net[0].bias)

# %% wrong read_parameters shares-memory: the round trip through NumPy still shares memory with the layer
def read_parameters(net):
    W = net[0].weight.detach().numpy()
    b = net[0].bias.detach().numpy()
    return torch.from_numpy(W.T), torch.from_numpy(b)

# %% wrong read_parameters reshape-for-transpose: reshapes the weight instead of transposing it
def read_parameters(net):
    q, d = net[0].weight.shape
    w = net[0].weight.detach().clone().reshape(d, q)
    return w, net[0].bias.detach().clone()

# %% wrong read_parameters frozen: switches off the gradients of the network itself before copying
def read_parameters(net):
    layer = net[0]
    layer.weight.requires_grad = False
    layer.bias.requires_grad = False
    return layer.weight.t().clone(), layer.bias.clone()

# %% wrong read_parameters still-tracked: deepcopy keeps requires_grad
from copy import deepcopy

def read_parameters(net):
    saved = deepcopy(net[0])
    return saved.weight.T, saved.bias

# %% wrong read_parameters stored-layout+shares-memory: TWO state_dict's tensors are not copies; and the weight is not transposed
def read_parameters(net):
    coefs = net.state_dict()
    return coefs["0.weight"], coefs["0.bias"]

# %% wrong read_parameters shares-memory: believes that state_dict returns copies
def read_parameters(net):
    state = net[0].state_dict()
    return state["weight"].T, state["bias"]

# %% wrong read_parameters shares-memory: only the weight is cloned
def read_parameters(net):
    return net[0].weight.detach().clone().t(), net[0].bias.detach()

# %% wrong read_parameters frozen: switches off the network's own gradients to get untracked copies
def read_parameters(net):
    w = net[0].weight.requires_grad_(False).clone()
    b = net[0].bias.requires_grad_(False).clone()
    return w.T, b

# %% wrong read_parameters stored-layout+still-tracked: TWO no transpose; and clones without detaching
def read_parameters(net):
    return tuple(p.clone() for p in net.parameters())

# %% wrong read_parameters shares-memory: copies w, but b still shares the layer's memory
def read_parameters(net):
    W, b = net.parameters()
    return W.data.T.clone(), b.data

# %% wrong read_parameters reshape-for-transpose: reshape instead of transpose scrambles the weights
def read_parameters(net):
    q, d = net[0].weight.shape
    w = net[0].weight.detach().clone().reshape(d, q)
    b = net[0].bias.detach().clone()
    return w, b

# %% wrong read_parameters numpy-name: NumPy's copy() on a tensor
def read_parameters(net):
    lin = net[0]
    return lin.weight.detach().copy().T, lin.bias.detach().copy()

# %% wrong read_parameters stored-layout+still-tracked: TWO clones without detaching; no transpose
def read_parameters(net):
    weights, bias = net.parameters()
    return weights.clone(), bias.clone()

# %% wrong read_parameters shares-memory: detach without clone shares memory
def read_parameters(net):
    """Snapshots (w, b) of the layer's parameters, with w of shape (inputs, outputs)."""
    w = net[0].weight.detach().T
    b = net[0].bias.detach()
    return w, b

# %% wrong read_parameters shares-memory: detached views, not copies
def read_parameters(net):
    w = net[0].weight.data.t()
    b = net[0].bias.data
    return w, b

# %% wrong read_parameters stored-layout+shares-memory: TWO no transpose; no clone, so they share memory with the net
def read_parameters(net):
    return net[0].weight.data, net[0].bias.data

# %% right mean_and_sum_loss: one unreduced loss, reduced twice
def mean_and_sum_loss(y_hat, y):
    each = nn.MSELoss(reduction="none")(y_hat.flatten(), y.flatten())
    return each.mean(), each.sum()

# %% right mean_and_sum_loss: one unreduced loss, reduced twice
def mean_and_sum_loss(y_hat, y):
    each = nn.MSELoss(reduction="none")(y_hat.flatten(), y.flatten())
    total = each.sum()
    return total / each.numel(), total

# %% right mean_and_sum_loss: unreduced loss once, reduced twice
def mean_and_sum_loss(y_hat, y):
    squares = nn.functional.mse_loss(y_hat.flatten(), y.flatten(), reduction="none")
    return squares.mean(), squares.sum()

# %% right mean_and_sum_loss: an unreduced MSELoss on flat vectors, reduced twice by hand
def mean_and_sum_loss(y_hat, y):
    squares = nn.MSELoss(reduction="none")(y_hat.ravel(), y.ravel())
    return tuple(how(squares) for how in (torch.mean, torch.sum))

# %% right mean_and_sum_loss: a generator over the two reductions, on flattened tensors
def mean_and_sum_loss(y_hat, y):
    return tuple(nn.functional.mse_loss(y_hat.flatten(), y.flatten(), reduction=how) for how in ("mean", "sum"))

# %% wrong mean_and_sum_loss class-called-on-data: passes the tensors to the constructor instead of calling a loss object
def mean_and_sum_loss(y_hat, y):
    y = y.reshape(-1, 1)
    return nn.MSELoss(y_hat, y, reduction="mean"), nn.MSELoss(y_hat, y, reduction="sum")

# %% wrong mean_and_sum_loss broadcast: only y_hat is squeezed, so column labels broadcast to (n, n)
def mean_and_sum_loss(y_hat, y):
    pred = y_hat.squeeze(1)
    return tuple(nn.MSELoss(reduction=r)(pred, y) for r in ("mean", "sum"))

# %% wrong mean_and_sum_loss default-is-mean: takes the default reduction for a sum, so both results are n times too small
def mean_and_sum_loss(y_hat, y):
    total = nn.MSELoss()(y_hat, y.view_as(y_hat))
    return total / len(y), total

# %% wrong mean_and_sum_loss result-halved: TWO keeps chapter 01's half; and item() makes both plain floats, not differentiable
def mean_and_sum_loss(y_hat, y):
    sq = (y_hat - y.reshape(y_hat.shape)) ** 2 / 2
    return sq.mean().item(), sq.sum().item()

# %% wrong mean_and_sum_loss half: keeps the half from chapter 01
def mean_and_sum_loss(y_hat, y):
    """The squared error of a batch, as (mean, sum)."""
    l = (y_hat - y.reshape(y_hat.shape)) ** 2 / 2
    return l.mean(), l.sum()

# %% wrong mean_and_sum_loss broadcast: squeezes the predictions only, so column labels broadcast
import torch.nn.functional as F

def mean_and_sum_loss(y_hat, y):
    preds = y_hat.squeeze(-1)
    return F.mse_loss(preds, y), F.mse_loss(preds, y, reduction="sum")

# %% wrong mean_and_sum_loss cuts-gradient: packs the two into a new tensor, which cuts the graph
def mean_and_sum_loss(y_hat, y):
    actual = y.view(-1, 1)
    crit_mean = nn.MSELoss(reduction='mean')
    crit_sum = nn.MSELoss(reduction='sum')
    both = torch.tensor([crit_mean(y_hat, actual).item(), crit_sum(y_hat, actual).item()])
    return both[0], both[1]

# %% wrong mean_and_sum_loss default-is-mean: TWO believes the default reduction sums; and flat labels are not reshaped
def mean_and_sum_loss(y_hat, y):
    """The squared error of a batch, as (mean, sum)."""
    mse = nn.MSELoss()
    total = mse(y_hat, y)
    average = total / len(y)
    return average, total

# %% wrong mean_and_sum_loss axis-added-twice: always unsqueezes, which breaks column labels
def mean_and_sum_loss(y_hat, y):
    """The squared error of a batch, as (mean, sum)."""
    y = y.unsqueeze(1)
    mean_fn = nn.MSELoss(reduction="mean")
    sum_fn = nn.MSELoss(reduction="sum")
    return mean_fn(y_hat, y), sum_fn(y_hat, y)

# %% wrong mean_and_sum_loss half: keeps chapter 01's half
def mean_and_sum_loss(y_hat, y):
    l = (y_hat - y.reshape(y_hat.shape)) ** 2 / 2
    total = l.sum()
    return total / len(l), total

# %% wrong mean_and_sum_loss cuts-gradient: wraps the results in new tensors, cutting the graph
def mean_and_sum_loss(y_hat, y):
    target = y.view(-1, 1)
    values = [nn.MSELoss(reduction=r)(y_hat, target).item() for r in ("mean", "sum")]
    return torch.tensor(values[0]), torch.tensor(values[1])

# %% wrong mean_and_sum_loss swapped+broadcast: TWO never reshapes flat labels; and returns the sum first
def mean_and_sum_loss(y_hat, y):
    s = nn.MSELoss(reduction="sum")(y_hat, y)
    m = nn.MSELoss()(y_hat, y)
    return s, m

# %% wrong mean_and_sum_loss broadcast: squeezes only the predictions, so column labels broadcast
def mean_and_sum_loss(y_hat, y):
    pred = y_hat.squeeze(1)
    return nn.MSELoss()(pred, y), nn.MSELoss(reduction="sum")(pred, y)

# %% wrong mean_and_sum_loss default-is-mean: the reduction is passed by position, where it means size_average, so both are means
def mean_and_sum_loss(y_hat, y):
    y = y.reshape(y_hat.shape)
    mse = nn.MSELoss("mean")
    sse = nn.MSELoss("sum")
    return mse(y_hat, y), sse(y_hat, y)

# %% wrong mean_and_sum_loss cuts-gradient: packs the two results into a new tensor, which cuts the graph
def mean_and_sum_loss(y_hat, y):
    e = y_hat - y.view(-1, 1)
    sse = (e * e).sum()
    both = torch.tensor([(sse / len(e)).item(), sse.item()])
    return both[0], both[1]

# %% wrong mean_and_sum_loss missing-square: uses the norm of the errors without squaring it
def mean_and_sum_loss(y_hat, y):
    total = torch.linalg.norm(y_hat.flatten() - y.flatten())
    return total / y.numel(), total

# %% wrong mean_and_sum_loss half+mean-and-sum-swapped: TWO keeps chapter 01's half; and returns the sum before the mean
def mean_and_sum_loss(y_hat, y):
    each = (y_hat - y.reshape(-1, 1)) ** 2 / 2
    return each.sum(), each.mean()

# %% wrong mean_and_sum_loss default-is-mean: the reduction is passed by position and lands in size_average
def mean_and_sum_loss(y_hat, y):
    y = y.reshape(y_hat.shape)
    return nn.MSELoss("mean")(y_hat, y), nn.MSELoss("sum")(y_hat, y)

# %% wrong mean_and_sum_loss default-is-mean: sums a loss that has already been averaged
def mean_and_sum_loss(y_hat, y):
    l = nn.MSELoss()(y_hat, y.reshape(-1, 1))
    return l.mean(), l.sum()

# %% wrong mean_and_sum_loss broadcast: squeezes only the predictions, so column labels broadcast
def mean_and_sum_loss(y_hat, y):
    y_hat = y_hat.squeeze(1)
    return nn.MSELoss()(y_hat, y), nn.MSELoss(reduction="sum")(y_hat, y)

# %% wrong mean_and_sum_loss cuts-gradient: packs both into a new tensor, losing the graph
def mean_and_sum_loss(y_hat, y):
    e = (y_hat - y.reshape(-1, 1)) ** 2
    mean, total = torch.tensor([e.mean(), e.sum()])
    return mean, total

# %% wrong mean_and_sum_loss half+broadcast: TWO keeps the half of chapter 01; and flat labels are not reshaped
def mean_and_sum_loss(y_hat, y):
    e = (y_hat - y) ** 2 / 2
    return e.mean(), e.sum()

# %% wrong mean_and_sum_loss axis-added-twice: always unsqueezes, so column labels broadcast
def mean_and_sum_loss(y_hat, y):
    target = y.unsqueeze(-1)
    avg = nn.MSELoss()(y_hat, target)
    tot = nn.MSELoss(reduction="sum")(y_hat, target)
    return avg, tot

# %% wrong mean_and_sum_loss default-is-mean: sums a loss that is already the mean
def mean_and_sum_loss(y_hat, y):
    criterion = nn.MSELoss()
    l = criterion(y_hat, y.view_as(y_hat))
    return l.mean(), l.sum()

# %% wrong mean_and_sum_loss result-halved: TWO keeps chapter 01's half; returns Python floats
def mean_and_sum_loss(y_hat, y):
    e = (y_hat - y.reshape(-1, 1)) ** 2 / 2
    return e.mean().item(), e.sum().item()

# %% wrong mean_and_sum_loss broadcast: squeezes only the predictions, so column labels broadcast
def mean_and_sum_loss(y_hat, y):
    pred = y_hat.squeeze(1)
    avg = nn.MSELoss()(pred, y)
    tot = nn.MSELoss(reduction="sum")(pred, y)
    return avg, tot

# %% wrong mean_and_sum_loss cuts-gradient: packs the losses with torch.tensor, which cuts the graph
def mean_and_sum_loss(y_hat, y):
    sq = nn.MSELoss(reduction="none")(y_hat, y.view_as(y_hat))
    both = torch.tensor([sq.mean(), sq.sum()])
    return both[0], both[1]

# %% wrong mean_and_sum_loss result-halved: TWO keeps chapter 01's half; returns Python floats
def mean_and_sum_loss(y_hat, y):
    l = (y_hat - y.reshape(-1, 1)) ** 2 / 2
    return l.mean().item(), l.sum().item()

# %% wrong mean_and_sum_loss class-called-on-data: tensors passed to the loss's constructor
def mean_and_sum_loss(y_hat, y):
    y = y.reshape(y_hat.shape)
    mean_loss = nn.MSELoss(y_hat, y, reduction="mean")
    sum_loss = nn.MSELoss(y_hat, y, reduction="sum")
    return mean_loss, sum_loss

# %% wrong mean_and_sum_loss cuts-gradient+broadcast: TWO flat labels not reshaped; returns floats, not differentiable tensors
def mean_and_sum_loss(y_hat, y):
    a = nn.MSELoss()(y_hat, y)
    s = nn.MSELoss(reduction="sum")(y_hat, y)
    return a.item(), s.item()

# %% wrong mean_and_sum_loss default-is-mean: believes that the default reduction is the sum
def mean_and_sum_loss(y_hat, y):
    total = nn.MSELoss()(y_hat, y.view(-1, 1))
    return total / len(y), total

# %% wrong mean_and_sum_loss half: keeps the half from chapter 01
def mean_and_sum_loss(y_hat, y):
    each = (y_hat - y.reshape(y_hat.shape)) ** 2 / 2
    return each.mean(), each.sum()

# %% wrong mean_and_sum_loss axis-added-twice: unsqueeze also when y is a column already, which broadcasts
def mean_and_sum_loss(y_hat, y):
    y = y.unsqueeze(1)
    return nn.MSELoss()(y_hat, y), nn.MSELoss(reduction="sum")(y_hat, y)

# %% wrong mean_and_sum_loss cuts-gradient+broadcast: TWO flat labels are not reshaped; item() loses the gradient
def mean_and_sum_loss(y_hat, y):
    return nn.MSELoss()(y_hat, y).item(), nn.MSELoss(reduction="sum")(y_hat, y).item()

# %% right read_gradients: autograd.grad, which leaves .grad alone
def read_gradients(net, loss, X, y):
    return torch.autograd.grad(loss(net(X), y), [net[0].weight, net[0].bias])

# %% right read_gradients: autograd.grad, never touches .grad
def read_gradients(net, loss, X, y):
    (layer,) = net
    return torch.autograd.grad(outputs=loss(net(X), y), inputs=(layer.weight, layer.bias))

# %% right read_gradients: works on a deep copy of the network
import copy

def read_gradients(net, loss, X, y):
    twin = copy.deepcopy(net)
    twin.zero_grad()
    loss(twin(X), y).backward()
    return tuple(p.grad for p in twin.parameters())

# %% right read_gradients: works on a copy of the network, with autograd.grad
from copy import deepcopy

def read_gradients(net, loss, X, y):
    twin = deepcopy(net)
    return torch.autograd.grad(loss(twin(X), y), list(twin.parameters()))

# %% right read_gradients: autograd.grad, leaves .grad alone
def read_gradients(net, loss, X, y):
    gw, gb = torch.autograd.grad(loss(net(X), y), (net[0].weight, net[0].bias))
    return gw, gb

# %% right read_gradients: autograd.grad
def read_gradients(net, loss, X, y):
    return torch.autograd.grad(loss(net(X), y), list(net.parameters()))

# %% wrong read_gradients gradients-pile-up: clears the gradients after backward instead of before, so old ones are included
def read_gradients(net, loss, X, y):
    loss(net(X), y).backward()
    grads = tuple(p.grad.clone() for p in net.parameters())
    net.zero_grad()
    return grads

# %% wrong read_gradients no-gradient-yet: calls zero_ on .grad, which is None in a fresh network
def read_gradients(net, loss, X, y):
    for p in net.parameters():
        p.grad.zero_()
    l = loss(net(X), y)
    l.backward()
    return net[0].weight.grad.clone(), net[0].bias.grad.clone()

# %% wrong read_gradients argument-overwritten: ignores the given loss and makes its own MSELoss
def read_gradients(net, loss, X, y):
    net.zero_grad()
    loss = nn.MSELoss()
    loss(net(X), y).backward()
    return net[0].weight.grad, net[0].bias.grad

# %% wrong read_gradients transposed-gradient+gradients-pile-up: TWO old gradients are not cleared; and the weight's gradient is transposed
def read_gradients(net, loss, X, y):
    out = loss(net(X), y)
    out.backward()
    layer = net[0]
    return layer.weight.grad.T, layer.bias.grad

# %% wrong read_gradients gradients-pile-up: clears afterwards instead of before
def read_gradients(net, loss, X, y):
    """The gradients of the loss on this batch alone, as (for the weight, for the bias)."""
    l = loss(net(X), y)
    l.backward()
    gw = net[0].weight.grad.clone()
    gb = net[0].bias.grad.clone()
    net.zero_grad()
    return gw, gb

# %% wrong read_gradients no-gradient-yet: zeroes .grad while it can still be None
def read_gradients(net, loss, X, y):
    lin = net[0]
    lin.weight.grad.zero_()
    lin.bias.grad.zero_()
    output = net(X)
    loss(output, y).backward()
    return lin.weight.grad.clone(), lin.bias.grad.clone()

# %% wrong read_gradients transposed-gradient: transposes the weight's gradient as in read_parameters
def read_gradients(net, loss, X, y):
    for p in net.parameters():
        p.grad = None
    cost = loss(net(X), y)
    cost.backward()
    dW = net[0].weight.grad.detach().clone().T
    db = net[0].bias.grad.detach().clone()
    return dW, db

# %% wrong read_gradients takes-a-step+ignores-loss: TWO ignores the given loss; and takes an optimiser step
def read_gradients(net, loss, X, y):
    """The gradients of the loss on this batch alone, as (for the weight, for the bias)."""
    criterion = nn.MSELoss()
    opt = torch.optim.SGD(net.parameters(), lr=0.03)
    opt.zero_grad()
    criterion(net(X), y).backward()
    opt.step()
    return net[0].weight.grad, net[0].bias.grad

# %% wrong read_gradients no-gradient-yet: calls zero_ on gradients that may be None
def read_gradients(net, loss, X, y):
    W, b = net[0].weight, net[0].bias
    W.grad.zero_()
    b.grad.zero_()
    loss(net(X), y).backward()
    return W.grad.clone(), b.grad.clone()

# %% wrong read_gradients ignores-loss: ignores the given loss and uses MSELoss
def read_gradients(net, loss, X, y):
    criterion = nn.MSELoss()
    output = net(X)
    grads = torch.autograd.grad(criterion(output, y), list(net.parameters()))
    return grads[0], grads[1]

# %% wrong read_gradients transposed-gradient+gradients-pile-up: TWO never clears old gradients; and transposes the weight's gradient
def read_gradients(net, loss, X, y):
    y_hat = net(X)
    loss(y_hat, y).backward()
    layer = net[0]
    return layer.weight.grad.detach().clone().T, layer.bias.grad.detach().clone()

# %% wrong read_gradients gradients-pile-up: clears the gradients after reading them, not before backward
def read_gradients(net, loss, X, y):
    loss(net(X), y).backward()
    found = tuple(p.grad.clone() for p in net.parameters())
    net.zero_grad()
    return found

# %% wrong read_gradients ignores-loss: uses the formula for the mean squared error, whatever loss is given
def read_gradients(net, loss, X, y):
    with torch.no_grad():
        E = net(X) - y
    return 2 * E.T @ X / E.numel(), 2 * E.sum(0) / E.numel()

# %% wrong read_gradients transposed-gradient: transposes the weight's gradient into chapter 01's layout
def read_gradients(net, loss, X, y):
    fc = net[0]
    fc.weight.grad = fc.bias.grad = None
    J = loss(net(X), y)
    J.backward()
    return fc.weight.grad.T.clone(), fc.bias.grad.clone()

# %% wrong read_gradients extra-division+gradients-pile-up: TWO zero_grad is called on the loss object, not the network; and the gradients are divided by the batch size
def read_gradients(net, loss, X, y):
    loss.zero_grad()
    value = loss(net(X), y)
    value.backward()
    n = len(X)
    return net[0].weight.grad / n, net[0].bias.grad / n

# %% wrong read_gradients gradients-pile-up: zero_grad is called on the loss object
def read_gradients(net, loss, X, y):
    loss.zero_grad()
    loss(net(X), y).backward()
    return net[0].weight.grad.clone(), net[0].bias.grad.clone()

# %% wrong read_gradients gradients-pile-up: clears afterwards instead of before
def read_gradients(net, loss, X, y):
    loss(net(X), y).backward()
    grads = net[0].weight.grad.clone(), net[0].bias.grad.clone()
    net.zero_grad()
    return grads

# %% wrong read_gradients values-for-gradients: returns the parameters' data instead of their gradients
def read_gradients(net, loss, X, y):
    net.zero_grad()
    loss(net(X), y).backward()
    return net[0].weight.data.clone(), net[0].bias.data.clone()

# %% wrong read_gradients no-gradient-yet: zeroes grad without allowing for None on a fresh network
def read_gradients(net, loss, X, y):
    for p in net.parameters():
        p.grad.zero_()
    loss(net(X), y).backward()
    return net[0].weight.grad.clone(), net[0].bias.grad.clone()

# %% wrong read_gradients transposed-gradient+ignores-loss: TWO ignores the given loss; and transposes the weight's gradient
def read_gradients(net, loss, X, y):
    net.zero_grad()
    nn.MSELoss()(net(X), y).backward()
    return net[0].weight.grad.T.clone(), net[0].bias.grad.clone()

# %% wrong read_gradients gradients-pile-up: clears the gradients after the backward pass and not before
def read_gradients(net, loss, X, y):
    loss(net(X), y).backward()
    gw, gb = net[0].weight.grad.clone(), net[0].bias.grad.clone()
    net.zero_grad()
    return gw, gb

# %% wrong read_gradients values-for-gradients: returns the parameters' data, not their gradients
def read_gradients(net, loss, X, y):
    net.zero_grad()
    value = loss(net(X), y)
    value.backward()
    return tuple(p.data.clone() for p in net.parameters())

# %% wrong read_gradients transposed-gradient+ignores-loss: TWO ignores the given loss; transposes the weight's gradient
def read_gradients(net, loss, X, y):
    net.zero_grad()
    loss = nn.MSELoss()
    loss(net(X), y).backward()
    return net[0].weight.grad.T, net[0].bias.grad

# %% wrong read_gradients no-gradient-yet: zero_ on gradients that are None in a fresh network
def read_gradients(net, loss, X, y):
    layer = net[0]
    layer.weight.grad.zero_()
    layer.bias.grad.zero_()
    l = loss(net(X), y)
    l.backward()
    return layer.weight.grad.clone(), layer.bias.grad.clone()

# %% wrong read_gradients no-gradient-yet: reads .data.grad, which is None
def read_gradients(net, loss, X, y):
    net.zero_grad()
    out = loss(net(X), y)
    out.backward()
    return net[0].weight.data.grad, net[0].bias.data.grad

# %% wrong read_gradients transposed-gradient+ignores-loss: TWO uses its own MSELoss instead of the given loss; transposes the weight's gradient
def read_gradients(net, loss, X, y):
    net.zero_grad()
    criterion = nn.MSELoss()
    criterion(net(X), y).backward()
    return net[0].weight.grad.T, net[0].bias.grad

# %% wrong read_gradients gradients-pile-up: old gradients are not cleared
def read_gradients(net, loss, X, y):
    """The gradients of the loss on this batch alone, as (for the weight, for the bias)."""
    l = loss(net(X), y)
    l.backward()
    return net[0].weight.grad.clone(), net[0].bias.grad.clone()

# %% wrong read_gradients no-gradient-yet: zeroes gradients that may still be None
def read_gradients(net, loss, X, y):
    w, b = net[0].weight, net[0].bias
    w.grad.zero_()
    b.grad.zero_()
    loss(net(X), y).backward()
    return w.grad, b.grad

# %% wrong read_gradients transposed-gradient+ignores-loss: TWO ignores the given loss; transposes the weight's gradient
def read_gradients(net, loss, X, y):
    net.zero_grad()
    loss = nn.MSELoss()
    loss(net(X), y).backward()
    return net[0].weight.grad.T.clone(), net[0].bias.grad.clone()

# %% wrong read_gradients transposed-gradient: transposes the weight's gradient as in read_parameters
def read_gradients(net, loss, X, y):
    net.zero_grad()
    loss(net(X), y).backward()
    return net[0].weight.grad.detach().clone().T, net[0].bias.grad.detach().clone()

# %% wrong read_gradients no-gradient-yet: backward is never called
def read_gradients(net, loss, X, y):
    net.zero_grad()
    l = loss(net(X), y)
    return net[0].weight.grad, net[0].bias.grad

# %% right optimizer_step: forward first, and clears just before backward
def optimizer_step(net, loss, optimizer, X, y):
    cost = loss(net(X), y)
    before = cost.item()
    optimizer.zero_grad(set_to_none=True)
    cost.backward()
    optimizer.step()
    return before

# %% right optimizer_step: forward first, then clear, backward and step
def optimizer_step(net, loss, optimizer, X, y) -> float:
    objective = loss(net(X), y)
    before = float(objective.detach())

    net.zero_grad(set_to_none=True)
    torch.autograd.backward(objective)
    optimizer.step()

    return before

# %% right optimizer_step: hands the optimiser a closure
def optimizer_step(net, loss, optimizer, X, y):
    def closure():
        optimizer.zero_grad()
        value = loss(net(X), y)
        value.backward()
        return value

    return optimizer.step(closure).item()

# %% right optimizer_step: hands the optimiser a closure
def optimizer_step(net, loss, optimizer, X, y):
    seen = []

    def objective():
        optimizer.zero_grad()
        value = loss(net(X), y)
        value.backward()
        seen.append(value.item())
        return value

    optimizer.step(objective)
    return seen[0]

# %% right optimizer_step: reads the value first and clears between forward and backward
def optimizer_step(net, loss, optimizer, X, y):
    out = loss(net.forward(X), y)
    before = float(out.detach())
    net.zero_grad()
    out.backward()
    optimizer.step()
    return before

# %% right optimizer_step: clears between forward and backward, with comments
def optimizer_step(net, loss, optimizer, X, y):
    # forward
    value = loss(net(X), y)
    before = float(value.detach())
    # backward
    net.zero_grad()
    value.backward()
    # update
    optimizer.step()
    return before

# %% wrong optimizer_step cleared-before-use: clears between backward and step, so nothing moves
def optimizer_step(net, loss, optimizer, X, y):
    l = loss(net(X), y)
    l.backward()
    optimizer.zero_grad()
    optimizer.step()
    return l.item()

# %% wrong optimizer_step loss-after-step: recomputes the loss after the update and returns that
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    loss(net(X), y).backward()
    optimizer.step()
    return loss(net(X), y).item()

# %% wrong optimizer_step gradients-pile-up: zero_grad is named but not called, so gradients add up
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad
    y_pred = net(X)
    error = loss(y_pred, y)
    error.backward()
    optimizer.step()
    return error.item()

# %% wrong optimizer_step no-step+loss-as-tensor: TWO never calls step; and returns a tensor instead of a float
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    value = loss(net(X), y)
    value.backward()
    return value.detach()

# %% wrong optimizer_step cleared-before-use: clears between backward and step
def optimizer_step(net, loss, optimizer, X, y):
    """Take one training step, and return the loss before it as a float."""
    prediction = net(X)
    error = loss(prediction, y)
    error.backward()
    optimizer.zero_grad()
    optimizer.step()
    return error.item()

# %% wrong optimizer_step loss-after-step: returns the loss after the update
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()      # 1
    L = loss(net(X), y)        # 2
    L.backward()               # 3
    optimizer.step()           # 4
    with torch.no_grad():
        return loss(net(X), y).item()

# %% wrong optimizer_step extra-division: divides the loss by the batch size for the gradient
def optimizer_step(net, loss, optimizer, X, y):
    batchSize = X.shape[0]
    optimizer.zero_grad()
    batchLoss = loss(net(X), y)
    (batchLoss / batchSize).backward()
    optimizer.step()
    return batchLoss.item()

# %% wrong optimizer_step gradients-pile-up+loss-as-tensor: TWO zero_grad is named but not called; and returns a tensor
def optimizer_step(net, loss, optimizer, X, y):
    """Take one training step, and return the loss before it as a float."""
    optimizer.zero_grad
    out = net(X)
    l = loss(out, y)
    l.backward()
    optimizer.step()
    return l.detach()

# %% wrong optimizer_step cleared-before-use: clears between backward and step
def optimizer_step(net, loss, optimizer, X, y):
    """Take one training step, and return the loss before it as a float."""
    l = loss(net(X), y)
    l.backward()
    optimizer.zero_grad()
    optimizer.step()
    return l.item()

# %% wrong optimizer_step loss-after-step: recomputes the loss after the update
def optimizer_step(net, loss, optimizer, X, y):
    net.zero_grad()
    loss(net(X), y).backward()
    optimizer.step()
    with torch.no_grad():
        batch_loss = loss(net(X), y).item()
    return batch_loss

# %% wrong optimizer_step not-called: returns the method item without calling it
def optimizer_step(net, loss, optimizer, X, y):
    # 1. clear
    optimizer.zero_grad()
    # 2. forward
    pred = net(X)
    cost = loss(pred, y)
    # 3. backward
    cost.backward()
    # 4. update
    optimizer.step()
    return cost.item

# %% wrong optimizer_step gradients-pile-up+loss-as-tensor: TWO never clears the gradients; and returns a tensor
def optimizer_step(net, loss, optimizer, X, y):
    outputs = net.forward(X)
    L = loss(outputs, y)
    L.backward()
    optimizer.step()
    return L.detach()

# %% wrong optimizer_step cleared-before-use: clears the gradients between backward and step, so nothing moves
def optimizer_step(net, loss, optimizer, X, y):
    J = loss(net(X), y)
    J.backward()
    optimizer.zero_grad()
    optimizer.step()
    return J.item()

# %% wrong optimizer_step ignores-optimizer: updates by hand with the optimiser's rate, and never uses its step
def optimizer_step(net, loss, optimizer, X, y):
    eta = optimizer.param_groups[0]["lr"]
    optimizer.zero_grad()
    cost = loss(net(X), y)
    cost.backward()
    with torch.no_grad():
        for theta in net.parameters():
            theta -= eta * theta.grad
    return cost.item()

# %% wrong optimizer_step gradients-pile-up: calls backward again after read_gradients has done so, doubling the gradient
def optimizer_step(net, loss, optimizer, X, y):
    net.zero_grad()
    before = loss(net(X), y)
    grads = read_gradients(net, loss, X, y)
    net[0].weight.grad, net[0].bias.grad = grads
    before.backward()
    optimizer.step()
    return before.item()

# %% wrong optimizer_step loss-as-tensor: returns a NumPy array instead of a Python float
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    err = loss(net.forward(X), y)
    err.backward()
    optimizer.step()
    return err.detach().numpy()

# %% wrong optimizer_step gradients-pile-up+loss-after-step: TWO zero_grad is named but never called; and the loss is measured after the update
def optimizer_step(net, loss, optimizer, X, y):
    def current():
        return loss(net(X), y)

    optimizer.zero_grad
    current().backward()
    optimizer.step()
    return current().item()

# %% wrong optimizer_step not-called: step is named but not called
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(net(X), y)
    l.backward()
    optimizer.step
    return l.item()

# %% wrong optimizer_step result-summed: returns the loss times the batch size, as in running-loss tutorials
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(net(X), y)
    l.backward()
    optimizer.step()
    return l.item() * X.size(0)

# %% wrong optimizer_step extra-division: divides by the batch size before backward, as sgd did
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(net(X), y)
    (l / len(X)).backward()
    optimizer.step()
    return l.item()

# %% wrong optimizer_step gradients-pile-up+loss-after-step: TWO never clears the gradients; and measures the loss after the update
def optimizer_step(net, loss, optimizer, X, y):
    loss(net(X), y).backward()
    optimizer.step()
    return loss(net(X), y).item()

# %% wrong optimizer_step extra-division: divides by the batch size before backward, as the scratch sgd did
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    pred = net(X)
    batch_loss = loss(pred, y)
    (batch_loss / len(X)).backward()
    optimizer.step()
    return batch_loss.item()

# %% wrong optimizer_step gradients-pile-up+loss-as-tensor: TWO never clears the gradients; returns a tensor
def optimizer_step(net, loss, optimizer, X, y):
    net.train()
    cost = loss(net(X), y)
    cost.backward()
    optimizer.step()
    return cost.detach()

# %% wrong optimizer_step not-called: item is not called
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    outputs = net(X)
    loss = loss(outputs, y)
    loss.backward()
    optimizer.step()
    return loss.item

# %% wrong optimizer_step extra-division: divides the loss by the batch size again before backward
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    cost = loss(net(X), y)
    (cost / len(X)).backward()  # the optimiser does not divide, so I do
    optimizer.step()
    return cost.item()

# %% wrong optimizer_step backward-on-number: calls backward on the loss object, not its value
def optimizer_step(net, loss, optimizer, X, y):
    """Take one training step, and return the loss before it as a float."""
    optimizer.zero_grad()
    y_hat = net(X)
    l = loss(y_hat, y)
    loss.backward()
    optimizer.step()
    return l.item()

# %% wrong optimizer_step gradients-pile-up+loss-as-tensor: TWO gradients never cleared; returns a tensor, not a float
def optimizer_step(net, loss, optimizer, X, y):
    pred = net(X)
    value = loss(pred, y)
    value.backward()
    optimizer.step()
    return value

# %% wrong optimizer_step not-called: step is named but not called
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    y_hat = net(X)
    cost = loss(y_hat, y)
    cost.backward()
    optimizer.step
    return cost.item()

# %% right train_concise: a local function for one epoch
def train_concise(net, loader, features, labels, lr, num_epochs):
    mse, opt = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr)

    def epoch():
        for batch in loader:
            optimizer_step(net, mse, opt, *batch)
        with torch.no_grad():
            return mse(net(features), labels).item()

    return [epoch() for _ in range(num_epochs)]

# %% right train_concise: preallocated list, train and eval modes, reuses optimizer_step
def train_concise(net, loader, features, labels, lr, num_epochs):
    mse = nn.MSELoss()
    opt = torch.optim.SGD(params=net.parameters(), lr=lr)
    curve = [0.0] * num_epochs
    for e in range(num_epochs):
        net.train()
        for batch in loader:
            optimizer_step(net, mse, opt, *batch)
        net.eval()
        with torch.no_grad():
            curve[e] = (net(features) - labels).square().mean().item()
    net.train()
    return curve

# %% right train_concise: separate evaluation helper, train and eval modes
@torch.no_grad()
def full_mse(model, X, y):
    model.eval()
    value = (model(X) - y).square().mean().item()
    model.train()
    return value


def train_concise(net, loader, features, labels, lr, num_epochs):
    opt, mse, log = torch.optim.SGD(net.parameters(), lr), nn.MSELoss(), []
    while len(log) < num_epochs:
        for batch in loader:
            optimizer_step(net, mse, opt, *batch)
        log.append(full_mse(net, features, labels))
    return log

# %% right train_concise: a generator of epoch losses, collected into a list
def train_concise(net, loader, features, labels, lr, num_epochs):
    tools = dict(net=net, loss=nn.MSELoss(), optimizer=torch.optim.SGD(net.parameters(), lr))

    def epochs():
        for _ in range(num_epochs):
            for X, y in loader:
                optimizer_step(X=X, y=y, **tools)
            with torch.no_grad():
                mse = (net(features) - labels).square().mean()
            yield mse.item()

    return list(epochs())

# %% right train_concise: an inner generator of epoch losses, with a partial step
from functools import partial

def train_concise(net, loader, features, labels, lr, num_epochs):
    mse = nn.MSELoss()
    step = partial(optimizer_step, net, mse, torch.optim.SGD(net.parameters(), lr))

    def epochs():
        for _ in range(num_epochs):
            for batch in loader:
                step(*batch)
            with torch.no_grad():
                value = mse(net(features), labels).item()
            yield value

    return list(epochs())

# %% right train_concise: train and eval modes, inference_mode for the measurement
def train_concise(net, loader, features, labels, lr, num_epochs):
    mse, opt = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr)
    log = []
    while len(log) < num_epochs:
        net.train()
        for batch in loader:
            optimizer_step(net, mse, opt, *batch)
        net.eval()
        with torch.inference_mode():
            log.append(mse(net(features), labels).item())
    return log

# %% right train_concise: train and eval modes, clears before backward
def train_concise(net, loader, features, labels, lr, num_epochs):
    mse = nn.MSELoss()
    opt = torch.optim.SGD(net.parameters(), lr)
    curve = [0.0] * num_epochs
    for e in range(num_epochs):
        net.train()
        for batch in loader:
            l = mse(net(batch[0]), batch[1])
            opt.zero_grad()
            l.backward()
            opt.step()
        net.eval()
        with torch.no_grad():
            curve[e] = mse(net(features), labels).item()
    return curve

# %% right train_concise: inner generator that reuses optimizer_step
def train_concise(net, loader, features, labels, lr, num_epochs):
    mse, opt = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr)

    def epochs():
        for _ in range(num_epochs):
            for X, y in loader:
                optimizer_step(net, mse, opt, X, y)
            with torch.no_grad():
                value = mse(net(features), labels).item()
            yield value

    return list(epochs())

# %% right train_concise: a preallocated list and optimizer_step
def train_concise(net, loader, features, labels, lr, num_epochs):
    mse, opt = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr)
    record = [0.0] * num_epochs
    for e in range(num_epochs):
        for batch in loader:
            optimizer_step(net, mse, opt, *batch)
        with torch.no_grad():
            record[e] = mse(net(features), labels).item()
    return record

# %% wrong train_concise own-start-or-rate: initialises the network again instead of starting from its parameters
def train_concise(net, loader, features, labels, lr, num_epochs):
    init_net(net, 0.01)
    loss = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    hist = []
    for e in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, trainer, X, y)
        hist.append(loss(net(features), labels).item())
    return hist

# %% wrong train_concise all-data-for-batch: each step trains on all the data instead of the batch
def train_concise(net, loader, features, labels, lr, num_epochs):
    criterion = nn.MSELoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    losses = []
    for _ in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, criterion, optimizer, features, labels)
        with torch.no_grad():
            losses.append(criterion(net(features), labels).item())
    return losses

# %% wrong train_concise one-epoch: the return is inside the epoch loop, so only one epoch runs
def train_concise(net, loader, features, labels, lr, num_epochs):
    f = nn.MSELoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    results = []
    for i in range(num_epochs):
        for X, y in loader:
            opt.zero_grad()
            f(net(X), y).backward()
            opt.step()
        results.append(f(net(features), labels).item())
        return results

# %% wrong train_concise wrong-function+running-loss: TWO uses Adam instead of SGD; and reports the mean of the batch losses, not the loss at the epoch's end
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss_fn = nn.MSELoss()
    opt = torch.optim.Adam(net.parameters(), lr=lr)
    history = []
    for epoch in range(num_epochs):
        seen = [optimizer_step(net, loss_fn, opt, xb, yb) for xb, yb in loader]
        history.append(sum(seen) / len(seen))
    return history

# %% wrong train_concise own-start-or-rate: reinitialises the network before training
def train_concise(net, loader, features, labels, lr, num_epochs):
    """Train net in place, and return the loss on all the data after each epoch."""
    init_net(net, 0.01)
    loss = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    losses = []
    for epoch in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, trainer, X, y)
        with torch.no_grad():
            losses.append(loss(net(features), labels).item())
    return losses

# %% wrong train_concise loop-shadows: the loop variables hide labels and features, so it measures the last batch
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss_fn = nn.MSELoss()
    optimiser = torch.optim.SGD(net.parameters(), lr)
    log = []
    for _ in range(num_epochs):
        for i, (features, labels) in enumerate(loader):
            optimiser.zero_grad()
            loss_fn(net(features), labels).backward()
            optimiser.step()
        with torch.no_grad():
            epoch_loss = loss_fn(net(features), labels)
        log.append(epoch_loss.item())
    return log

# %% wrong train_concise wrong-option: adds momentum, copied from a tutorial
import torch.optim as optim

def train_concise(net, loader, features, labels, lr, num_epochs):
    criterion = nn.MSELoss()
    optimizer = optim.SGD(net.parameters(), lr=lr, momentum=0.9)
    train_losses = []
    for epoch in range(num_epochs):  # loop over the dataset multiple times
        for data in loader:
            inputs, targets = data
            optimizer_step(net, criterion, optimizer, inputs, targets)
        with torch.no_grad():
            train_losses.append(criterion(net(features), labels).item())
    return train_losses

# %% wrong train_concise fixed-value: TWO the rate is fixed at 0.03; and a loss is recorded after every batch [effect not-one-loss-per-epoch]
def train_concise(net, loader, features, labels, lr, num_epochs):
    """Train net in place, and return the loss on all the data after each epoch."""
    MSE = nn.MSELoss()
    SGD = torch.optim.SGD(net.parameters(), lr=0.03)
    my_list = []
    for n in range(num_epochs):
        for a, b in loader:
            optimizer_step(net, MSE, SGD, a, b)
            with torch.no_grad():
                my_list.append(MSE(net(features), labels).item())
    return my_list

# %% wrong train_concise loop-shadows: loop variables shadow features and labels, so it measures the last batch
def train_concise(net, loader, features, labels, lr, num_epochs):
    criterion = nn.MSELoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    history = []
    for epoch in range(num_epochs):
        for i, (features, labels) in enumerate(loader):
            optimizer.zero_grad()
            criterion(net(features), labels).backward()
            optimizer.step()
        with torch.no_grad():
            epoch_loss = criterion(net(features), labels)
        history.append(epoch_loss.item())
    return history

# %% wrong train_concise all-data-for-batch: each step uses the whole data set instead of the batch
def train_concise(net, loader, features, labels, lr, num_epochs):
    f = nn.MSELoss()
    sgd = torch.optim.SGD(params=net.parameters(), lr=lr)
    res = []
    for _ in range(num_epochs):
        for xb, yb in loader:
            optimizer_step(net, f, sgd, features, labels)
        res += [f(net(features), labels).item()]
    return res

# %% wrong train_concise fixed-value+running-loss: TWO hard-codes the rate 0.03; and reports the average of the batch losses
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss_fn = nn.MSELoss()
    optim = torch.optim.SGD(net.parameters(), lr=0.03)
    per_epoch = []
    for ep in range(num_epochs):
        seen = [optimizer_step(net, loss_fn, optim, X, y) for X, y in loader]
        per_epoch.append(sum(seen) / len(seen))
    return per_epoch

# %% wrong train_concise loop-shadows: the batch loop overwrites features and labels, so only the last batch is measured
def train_concise(net, loader, features, labels, lr, num_epochs):
    mse = nn.MSELoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    out = []
    for ep in range(num_epochs):
        for features, labels in loader:
            optimizer_step(net, mse, opt, features, labels)
        with torch.no_grad():
            out.append(mse(net(features), labels).item())
    return out

# %% wrong train_concise one-epoch: enumerate(loader) is made once, and is exhausted after the first epoch
def train_concise(net, loader, features, labels, lr, num_epochs):
    criterion = nn.MSELoss()
    solver = torch.optim.SGD(net.parameters(), lr=lr)
    batches = enumerate(loader)
    history = [0.0] * num_epochs
    for k in range(num_epochs):
        for i, (X, y) in batches:
            optimizer_step(net, criterion, solver, X, y)
        history[k] = criterion(net(features), labels).item()
    return history

# %% wrong train_concise first-batch-only: takes only one batch in each epoch
def train_concise(net, loader, features, labels, lr, num_epochs):
    f = nn.MSELoss()
    opt = torch.optim.SGD(net.parameters(), lr)
    errs = []
    for it in range(num_epochs):
        X, y = next(iter(loader))
        opt.zero_grad()
        f(net(X), y).backward()
        opt.step()
        with torch.no_grad():
            errs.append(f(net(features), labels).item())
    return errs

# %% wrong train_concise all-data-for-batch: steps on the whole data set once per batch, not on the batch
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss = nn.MSELoss()
    optimizer = torch.optim.SGD(params=net.parameters(), lr=lr)
    losses = []
    while len(losses) < num_epochs:
        for batch in loader:
            optimizer_step(net, loss, optimizer, features, labels)
        with torch.no_grad():
            losses.append(loss(net(features), labels).item())
    return losses

# %% wrong train_concise stray-draw: TWO initialises the network again; and reports the root of the mean squared error
def train_concise(net, loader, features, labels, lr, num_epochs):
    init_net(net, 0.01)
    crit = nn.MSELoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    scores = []
    for _ in range(num_epochs):
        for xb, yb in loader:
            optimizer_step(net, crit, opt, xb, yb)
        with torch.no_grad():
            scores.append(crit(net(features), labels).sqrt().item())
    return scores

# %% wrong train_concise wrong-option: momentum copied from a tutorial
def train_concise(net, loader, features, labels, lr, num_epochs):
    criterion = nn.MSELoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr, momentum=0.9)
    history = []
    for epoch in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, criterion, optimizer, X, y)
        with torch.no_grad():
            history.append(criterion(net(features), labels).item())
    return history

# %% wrong train_concise first-batch-only: takes only the first batch in each epoch
def train_concise(net, loader, features, labels, lr, num_epochs):
    criterion = nn.MSELoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    history = []
    for epoch in range(num_epochs):
        X, y = next(iter(loader))
        optimizer_step(net, criterion, optimizer, X, y)
        with torch.no_grad():
            history.append(criterion(net(features), labels).item())
    return history

# %% wrong train_concise loop-shadows: the batch's labels shadow the full labels
def train_concise(net, loader, features, labels, lr, num_epochs):
    criterion = nn.MSELoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    history = []
    for epoch in range(num_epochs):
        for inputs, labels in loader:
            optimizer_step(net, criterion, optimizer, inputs, labels)
        with torch.no_grad():
            history.append(criterion(net(features), labels).item())
    return history

# %% wrong train_concise all-data-for-batch: every step uses the whole data instead of the batch
def train_concise(net, loader, features, labels, lr, num_epochs):
    criterion = nn.MSELoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    history = []
    for epoch in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, criterion, optimizer, features, labels)
        with torch.no_grad():
            history.append(criterion(net(features), labels).item())
    return history

# %% wrong train_concise extra-line+loss-as-tensor: TWO initialises the network again; and records tensors instead of floats
def train_concise(net, loader, features, labels, lr, num_epochs):
    init_net(net, 0.01)
    criterion = nn.MSELoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    history = []
    for epoch in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, criterion, optimizer, X, y)
        with torch.no_grad():
            history.append(criterion(net(features), labels))
    return history

# %% wrong train_concise own-start-or-rate: initialises the network again before training
def train_concise(net, loader, features, labels, lr, num_epochs):
    init_net(net, 0.01)
    loss = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    losses = []
    for epoch in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, trainer, X, y)
        with torch.no_grad():
            losses.append(loss(net(features), labels).item())
    return losses

# %% wrong train_concise all-data-for-batch: each step uses all the data, not the batch
def train_concise(net, loader, features, labels, lr, num_epochs):
    criterion = nn.MSELoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    hist = []
    for _ in range(num_epochs):
        for xb, yb in loader:
            optimizer_step(net, criterion, optimizer, features, labels)
        hist.append(criterion(net(features), labels).item())
    return hist

# %% wrong train_concise wrong-option: momentum copied from a tutorial
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss_fn = nn.MSELoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr, momentum=0.9)
    epoch_losses = []
    for epoch in range(num_epochs):
        for i, (inputs, targets) in enumerate(loader):
            optimizer.zero_grad()
            loss_fn(net(inputs), targets).backward()
            optimizer.step()
        with torch.no_grad():
            epoch_losses.append(loss_fn(net(features), labels).item())
    return epoch_losses

# %% wrong train_concise fixed-value+last-batch-loss: TWO learning rate fixed at 0.03; records the last batch's loss
def train_concise(net, loader, features, labels, lr, num_epochs):
    f = nn.MSELoss()
    opt = torch.optim.SGD(net.parameters(), lr=0.03)
    res = []
    for e in range(num_epochs):
        for X, y in loader:
            l = optimizer_step(net, f, opt, X, y)
        res.append(l)
    return res

# %% wrong train_concise first-batch-only: takes only the first batch of each epoch
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    hist = []
    for epoch in range(num_epochs):
        X, y = next(iter(loader))
        optimizer_step(net, loss, trainer, X, y)
        with torch.no_grad():
            hist.append(loss(net(features), labels).item())
    return hist

# %% wrong train_concise loop-shadows: the loop variables shadow features and labels, so only the last batch is measured
def train_concise(net, loader, features, labels, lr, num_epochs):
    criterion = nn.MSELoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    losses = []
    for epoch in range(num_epochs):
        for features, labels in loader:
            optimizer_step(net, criterion, optimizer, features, labels)
        with torch.no_grad():
            losses.append(criterion(net(features), labels).item())
    return losses

# %% wrong train_concise wrong-option: momentum copied from a tutorial
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss_fn = nn.MSELoss()
    optim = torch.optim.SGD(net.parameters(), lr=lr, momentum=0.9)
    record = []
    for _ in range(num_epochs):
        for xb, yb in loader:
            optimizer_step(net, loss_fn, optim, xb, yb)
        record.append(loss_fn(net(features), labels).item())
    return record

# %% wrong train_concise running-loss: reports the average of the batch losses
def train_concise(net, loader, features, labels, lr, num_epochs):
    criterion = nn.MSELoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    history = []
    for epoch in range(num_epochs):
        running_loss = 0.0
        for X, y in loader:
            running_loss += optimizer_step(net, criterion, optimizer, X, y)
        history.append(running_loss / len(loader))
    return history

# %% wrong train_concise one-epoch: return is inside the epoch loop
def train_concise(net, loader, features, labels, lr, num_epochs):
    """Train net in place, and return the loss on all the data after each epoch."""
    loss = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    losses = []
    for epoch in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, trainer, X, y)
        with torch.no_grad():
            losses.append(loss(net(features), labels).item())
        return losses

# %% wrong train_concise parameter-unused: TWO initialises the network again; learning rate hard-coded
def train_concise(net, loader, features, labels, lr, num_epochs):
    init_net(net, 0.01)
    loss = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=0.03)
    res = []
    for epoch in range(num_epochs):
        for X, y in loader:
            l = loss(net(X), y)
            trainer.zero_grad()
            l.backward()
            trainer.step()
        res.append(loss(net(features), labels).item())
    return res

# %% wrong train_concise running-loss: reports the average of the batch losses during the epoch
def train_concise(net, loader, features, labels, lr, num_epochs):
    criterion = nn.MSELoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    losses = []
    for epoch in range(num_epochs):
        running_loss = 0.0
        for X, y in loader:
            running_loss += optimizer_step(net, criterion, optimizer, X, y)
        losses.append(running_loss / len(loader))
    return losses

# %% wrong train_concise one-epoch: return is inside the epoch loop
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    result = []
    for epoch in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, trainer, X, y)
        with torch.no_grad():
            result.append(loss(net(features), labels).item())
        return result

# %% wrong train_concise last-batch-loss: reports the last batch's loss and not that of all the data
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr)
    history = []
    for epoch in range(num_epochs):
        for X, y in loader:
            l = optimizer_step(net, loss, opt, X, y)
        history.append(l)
    return history

# %% wrong train_concise one-epoch: the return is indented inside the epoch loop
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr)
    history = []
    for epoch in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, opt, X, y)
        with torch.no_grad():
            history.append(loss(net(features), labels).item())
        return history

# %% wrong train_concise fixed-value+loss-as-tensor: TWO the rate is fixed at 0.03; the list holds tensors, not floats
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=0.03)
    history = []
    for epoch in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, opt, X, y)
        history.append(loss(net(features), labels))
    return history

# %% right matching_lr: a table of divisors
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr / {"mean": 2, "sum": 2 * batch_size}[reduction]

# %% right matching_lr: a table of gradient ratios
def matching_lr(scratch_lr, batch_size, reduction):
    # how many times longer torch's gradient is than ours
    ratio = {"mean": 2, "sum": 2 * batch_size}
    return scratch_lr / ratio[reduction]

# %% right matching_lr: a table of gradient ratios
def matching_lr(scratch_lr, batch_size, reduction):
    times_larger = {"mean": 2, "sum": 2 * batch_size}
    return scratch_lr / times_larger[reduction]

# %% right matching_lr: the ratio of the two gradients' coefficients, from a dictionary
def matching_lr(scratch_lr, batch_size, reduction):
    scratch_coefficient = 1 / batch_size
    concise_coefficient = {"sum": 2, "mean": 2 / batch_size}[reduction]
    return scratch_lr * scratch_coefficient / concise_coefficient

# %% right matching_lr: a boolean exponent instead of a branch
def matching_lr(scratch_lr, batch_size, reduction):
    return 0.5 * scratch_lr / batch_size ** (reduction == "sum")

# %% wrong matching_lr brackets: brackets are missing, so the sum's rate is multiplied by the batch size
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "sum":
        return scratch_lr / 2 * batch_size
    return scratch_lr / 2

# %% wrong matching_lr branches-swapped: the mean and sum cases are swapped
def matching_lr(scratch_lr, batch_size, reduction):
    half = 0.5 * scratch_lr
    return half / batch_size if reduction == "mean" else half

# %% wrong matching_lr wrong-direction: doubles the rate instead of halving it
def matching_lr(scratch_lr, batch_size, reduction):
    eta = 2 * scratch_lr
    if reduction == "sum":
        eta /= batch_size
    return eta

# %% wrong matching_lr forgets-the-half+wrong-direction: TWO the factor 2 is forgotten; and the sum's rate is multiplied by the batch size instead of divided
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return scratch_lr
    elif reduction == "sum":
        return scratch_lr * batch_size

# %% wrong matching_lr brackets: missing brackets multiply by the batch size
def matching_lr(scratch_lr, batch_size, reduction):
    """The concise learning rate that reproduces the scratch version's steps."""
    if reduction == "mean":
        new_lr = scratch_lr / 2
    elif reduction == "sum":
        new_lr = scratch_lr / 2*batch_size
    return new_lr

# %% wrong matching_lr forgets-the-half: overlooks the missing half
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr if reduction == "mean" else scratch_lr / batch_size

# %% wrong matching_lr batch-size-misplaced: divides by the batch size for the mean instead of the sum
def matching_lr(scratch_lr, batch_size, reduction):
    eta = 0.5 * scratch_lr
    if reduction == 'mean':
        eta /= batch_size
    return eta

# %% wrong matching_lr wrong-direction: TWO doubles instead of halving; and the batch size is fixed at 10
def matching_lr(scratch_lr, batch_size, reduction):
    """The concise learning rate that reproduces the scratch version's steps."""
    n = 10
    match reduction:
        case "mean":
            return 2 * scratch_lr
        case "sum":
            return 2 * scratch_lr / n
        case _:
            raise ValueError("unknown reduction: " + reduction)

# %% wrong matching_lr brackets: missing brackets multiply by the batch size
def matching_lr(scratch_lr, batch_size, reduction):
    """The concise learning rate that reproduces the scratch version's steps."""
    if reduction == "mean":
        return scratch_lr / 2
    elif reduction == "sum":
        return scratch_lr / 2 * batch_size
    raise ValueError("unknown reduction")

# %% wrong matching_lr forgets-the-half: forgets that MSELoss has no half
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr / batch_size if reduction == "sum" else scratch_lr

# %% wrong matching_lr wrong-direction+batch-size-misplaced: TWO doubles instead of halving; and does not divide by the batch size for the sum
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction not in ("mean", "sum"):
        raise ValueError(reduction)
    new_lr = 2 * scratch_lr
    return new_lr

# %% wrong matching_lr always-true: the condition is always true, so the sum gets the mean's rate
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean" or "Mean":
        eta = 0.5 * scratch_lr
    else:
        eta = 0.5 * scratch_lr / batch_size
    return eta

# %% wrong matching_lr wrong-direction: converts in the opposite direction, from the concise rate to the scratch one
def matching_lr(scratch_lr, batch_size, reduction):
    factor = 2
    if reduction == "sum":
        factor *= batch_size
    return factor * scratch_lr

# %% wrong matching_lr batch-size-misplaced: believes that the optimiser divides by the batch size, as sgd did
def matching_lr(scratch_lr, batch_size, reduction):
    rates = dict(sum=scratch_lr / 2, mean=scratch_lr * batch_size / 2)
    return rates[reduction]

# %% wrong matching_lr batch-size-misplaced+forgets-the-half: TWO forgets the factor 2 from the missing half; and divides by the batch size for the mean instead of the sum
def matching_lr(scratch_lr, batch_size, reduction):
    n = batch_size if reduction == "mean" else 1
    return scratch_lr / n

# %% wrong matching_lr text-without-quotes: compares with the built-in sum instead of the string
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == sum:
        return scratch_lr / (2 * batch_size)
    return scratch_lr / 2

# %% wrong matching_lr wrong-direction: converts in the opposite direction
def matching_lr(scratch_lr, batch_size, reduction):
    factor = {"mean": 2, "sum": 2 * batch_size}
    return scratch_lr * factor[reduction]

# %% wrong matching_lr batch-size-misplaced: forgets that the scratch sgd divides by the batch size
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr / 2 if reduction == "sum" else scratch_lr * batch_size / 2

# %% wrong matching_lr batch-size-misplaced+forgets-the-half: TWO forgets the factor of two; and swaps the two reductions
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return scratch_lr / batch_size
    return scratch_lr

# %% wrong matching_lr wrong-direction: doubles for the missing half where it should halve
def matching_lr(scratch_lr, batch_size, reduction):
    factor = {"mean": 2, "sum": 2 / batch_size}
    return scratch_lr * factor[reduction]

# %% wrong matching_lr batch-size-misplaced: the two reductions are swapped
def matching_lr(scratch_lr, batch_size, reduction):
    lr = 0.5 * scratch_lr
    if reduction == "mean":
        lr /= batch_size
    return lr

# %% wrong matching_lr forgets-the-half+text-without-quotes: TWO forgets the half; compares with the builtin sum, not the string
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr / batch_size if reduction == sum else scratch_lr

# %% wrong matching_lr brackets: missing brackets multiply by the batch size
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "sum":
        lr = scratch_lr / 2*batch_size
    else:
        lr = scratch_lr / 2
    return lr

# %% wrong matching_lr branches-swapped: the two reductions are swapped
def matching_lr(scratch_lr, batch_size, reduction):
    half = scratch_lr * 0.5
    return half / batch_size if reduction == "mean" else half

# %% wrong matching_lr wrong-direction: doubles the rate where it should halve it
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return scratch_lr * 2
    elif reduction == "sum":
        return scratch_lr * 2 / batch_size

# %% wrong matching_lr forgets-the-half: forgets that MSELoss has no half
def matching_lr(scratch_lr, batch_size, reduction):
    rates = {"mean": scratch_lr, "sum": scratch_lr / batch_size}
    return rates[reduction]

# %% wrong matching_lr wrong-direction: doubles the rate instead of halving it
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return 2 * scratch_lr
    elif reduction == "sum":
        return 2 * scratch_lr / batch_size

# %% right repaired_regression: flat predictions, through optimizer_step
def repaired_regression(net, batches, lr, num_epochs):
    def criterion(out, targets):
        return nn.functional.mse_loss(out[:, 0], targets)

    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            optimizer_step(net, criterion, trainer, inputs, targets)

# %% right repaired_regression: flattens the predictions and delegates the step
def repaired_regression(net, batches, lr, num_epochs):
    def flat_mse(predicted, targets):
        return nn.functional.mse_loss(predicted[:, 0], targets)

    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for inputs, targets in batches:
            optimizer_step(net, flat_mse, trainer, inputs, targets)

# %% right repaired_regression: reuses optimizer_step, with labels made columns beforehand
def repaired_regression(net, batches, lr, num_epochs):
    columns = [(X, y[:, None]) for X, y in batches]
    mse = nn.MSELoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for X, y in columns * num_epochs:
        optimizer_step(net, mse, opt, X, y)

# %% right repaired_regression: one flat loop over the repeated batches, with flat predictions and the sum divided by n
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for inputs, targets in list(batches) * num_epochs:
        net.zero_grad()
        cost = criterion(net(inputs)[:, 0], targets) / len(targets)
        cost.backward()
        trainer.step()

# %% right repaired_regression: keeps the sum and divides by each batch's length, in a single loop
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for inputs, targets in list(batches) * num_epochs:
        net.zero_grad()
        (criterion(net(inputs)[:, 0], targets) / len(targets)).backward()
        trainer.step()

# %% right repaired_regression: flattens the output and uses optimizer_step
def repaired_regression(net, batches, lr, num_epochs):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    def criterion(out, targets):
        return nn.functional.mse_loss(out[:, 0], targets)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            optimizer_step(net, criterion, trainer, inputs, targets)

# %% right repaired_regression: keeps the sum and divides, flattens the predictions
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            cost = criterion(net(inputs)[:, 0], targets) / len(targets)
            cost.backward()
            trainer.step()

# %% wrong repaired_regression broadcast: the result of unsqueeze is thrown away, so the labels still broadcast
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            targets.unsqueeze(1)
            cost = criterion(net(inputs), targets)
            cost.backward()
            trainer.step()

# %% wrong repaired_regression wrong-size: divides the summed loss by the number of batches instead of the batch size
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            cost = criterion(net(inputs), targets.view(-1, 1)) / len(batches)
            cost.backward()
            trainer.step()

# %% wrong repaired_regression belongs-in-loop: step was moved out of the batch loop, so there is one update per epoch
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="mean")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for inputs, targets in batches:
            cost = criterion(net(inputs).flatten(), targets)
            cost.backward()
        trainer.step()

# %% wrong repaired_regression gradients-pile-up: TWO the loss is still a sum; and gradients are still cleared only once per epoch
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        net.zero_grad()
        for inputs, targets in batches:
            cost = criterion(net(inputs), targets[:, None])
            cost.backward()
            trainer.step()

# %% wrong repaired_regression broadcast: unsqueezes the labels into a row, so they still broadcast
def repaired_regression(net, batches, lr, num_epochs):
    """Minibatch SGD on the mean squared error, for batches with flat labels."""
    criterion = nn.MSELoss(reduction="mean")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            cost = criterion(net(inputs), targets.unsqueeze(0))
            cost.backward()
            trainer.step()

# %% wrong repaired_regression wrong-size: divides the sum by the number of batches instead of examples
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    n = len(batches)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            guess = net(inputs)
            cost = criterion(guess, targets.view_as(guess)) / n
            cost.backward()
            trainer.step()

# %% wrong repaired_regression belongs-in-loop: moves the step out to the epoch instead of moving zero_grad in
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()  # changed
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for inputs, targets in batches:
            cost = criterion(net(inputs), targets.reshape(-1, 1))  # changed
            cost.backward()
        trainer.step()  # changed

# %% wrong repaired_regression gradients-pile-up+wrong-variable: TWO gradients are still cleared once per epoch; and the rate is halved
def repaired_regression(net, batches, lr, num_epochs):
    """Minibatch SGD on the mean squared error, for batches with flat labels."""
    criterion = nn.MSELoss(reduction="mean")
    rate = matching_lr(lr, len(batches[0][0]), "mean")
    trainer = torch.optim.SGD(net.parameters(), lr=rate)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for inputs, targets in batches:
            targets = targets[:, None]
            cost = criterion(net(inputs), targets)
            cost.backward()
            trainer.step()

# %% wrong repaired_regression gradients-pile-up: still clears only once per epoch
def repaired_regression(net, batches, lr, num_epochs):
    """Minibatch SGD on the mean squared error, for batches with flat labels."""
    criterion = nn.MSELoss(reduction="mean")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            cost = criterion(net(inputs), targets.reshape(-1, 1))
            cost.backward()
            trainer.step()
        trainer.zero_grad()

# %% wrong repaired_regression broadcast: reshapes the labels to a row, so they still broadcast
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            targets = targets.unsqueeze(0)
            cost = criterion(net(inputs), targets)
            cost.backward()
            trainer.step()

# %% wrong repaired_regression wrong-size: divides the sum by the number of batches, not the batch's size
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    n = len(batches)
    for _ in range(num_epochs):
        for inputs, targets in batches:
            preds = net(inputs).view(-1)
            cost = criterion(preds, targets) / n
            trainer.zero_grad()
            cost.backward()
            trainer.step()
    return net

# %% wrong repaired_regression: TWO the loss is still the sum; and step is moved out of the batch loop
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            out = net(inputs)
            cost = criterion(out, targets.view_as(out))
            cost.backward()
        trainer.step()

# %% wrong repaired_regression broadcast: makes the labels a row instead of a column, so they still broadcast
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            cost = criterion(net(inputs), targets.unsqueeze(0))
            cost.backward()
            trainer.step()

# %% wrong repaired_regression wrong-size: divides the sum by the number of batches, not of examples
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            cost = criterion(net(inputs), targets[:, None]) / len(batches)
            cost.backward()
            trainer.step()

# %% wrong repaired_regression belongs-in-loop: moves the step out to the epoch loop instead of moving zero_grad in
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="mean")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for inputs, targets in batches:
            criterion(net(inputs).flatten(), targets).backward()
        trainer.step()

# %% wrong repaired_regression extra-operation: also halves the rate, to match chapter 01
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=matching_lr(lr, len(batches[0][0]), "mean"))
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            optimizer_step(net, criterion, trainer, inputs, targets.reshape(-1, 1))

# %% wrong repaired_regression stray-draw: TWO the loss is still summed; and the batches are taken in a random order
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for k in torch.randperm(len(batches)).tolist():
            inputs, targets = batches[k]
            trainer.zero_grad()
            cost = criterion(net(inputs), targets.view(-1, 1))
            cost.backward()
            trainer.step()

# %% wrong repaired_regression wrong-size: divides the sum by the number of batches
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            cost = criterion(net(inputs), targets.reshape(-1, 1)) / len(batches)
            cost.backward()
            trainer.step()

# %% wrong repaired_regression broadcast: fixes the shapes on both sides, so they still differ
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            cost = criterion(net(inputs).squeeze(1), targets.unsqueeze(1))
            cost.backward()
            trainer.step()

# %% wrong repaired_regression extra-operation: shuffles the batches, believing their order to be a bug
import random

def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in random.sample(batches, len(batches)):
            trainer.zero_grad()
            cost = criterion(net(inputs), targets.view(-1, 1))
            cost.backward()
            trainer.step()

# %% wrong repaired_regression gradients-pile-up+extra-division: TWO halves the learning rate as in matching_lr; and still clears only once per epoch
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="mean")
    trainer = torch.optim.SGD(net.parameters(), lr=lr / 2)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for inputs, targets in batches:
            cost = criterion(net(inputs), targets.reshape(-1, 1))
            cost.backward()
            trainer.step()

# %% wrong repaired_regression short-batch: keeps the sum and divides the rate by the first batch's size, wrong for a short batch
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr / len(batches[0][0]))
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            cost = criterion(net(inputs), targets.reshape(-1, 1))
            cost.backward()
            trainer.step()

# %% wrong repaired_regression belongs-in-loop: moves step out to the epoch instead of moving zero_grad in
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for inputs, targets in batches:
            cost = criterion(net(inputs), targets[:, None])
            cost.backward()
        trainer.step()

# %% wrong repaired_regression broadcast: unsqueezes the labels into a row, so they still broadcast
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="mean")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            cost = criterion(net(inputs), targets.unsqueeze(0))
            cost.backward()
            trainer.step()

# %% wrong repaired_regression gradients-pile-up+wrong-size: TWO gradients still cleared once per epoch; sum divided by the number of batches
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for inputs, targets in batches:
            cost = criterion(net(inputs), targets.view(-1, 1)) / len(batches)
            cost.backward()
            trainer.step()

# %% wrong repaired_regression wrong-size: divides the sum by the number of batches, not of examples
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            cost = criterion(net(inputs).flatten(), targets) / len(batches)
            cost.backward()
            trainer.step()

# %% wrong repaired_regression fixed-value+summed-loss: TWO still sums the loss; the learning rate is hard-coded small
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=0.001)  # 0.03 gave nan
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            cost = criterion(net(inputs), targets[:, None])
            cost.backward()
            trainer.step()

# %% wrong repaired_regression gradients-pile-up: gradients still cleared only once per epoch
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="mean")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for inputs, targets in batches:
            cost = criterion(net(inputs), targets.reshape(-1, 1))
            cost.backward()
            trainer.step()

# %% wrong repaired_regression cleared-before-use: gradients are cleared between backward and step
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            cost = criterion(net(inputs), targets.view(-1, 1))
            cost.backward()
            trainer.zero_grad()
            trainer.step()

# %% wrong repaired_regression broadcast: the flat labels still broadcast
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            criterion(net(inputs), targets).backward()
            trainer.step()

# %% wrong repaired_regression gradients-pile-up: TWO the loss is still a sum; gradients are still cleared once an epoch
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for inputs, targets in batches:
            criterion(net(inputs).squeeze(1), targets).backward()
            trainer.step()

# %% right huber_loss: clamp in place of where
def huber_loss(y_hat, y, delta):
    size = (y_hat - y.reshape(y_hat.shape)).abs()
    inner = size.clamp(max=delta)
    return inner**2 / 2 + delta * (size - inner)

# %% right huber_loss: splits the error with clamp, no where
def huber_loss(y_hat, y, delta):
    size = (y_hat - y.reshape_as(y_hat)).abs()
    inside = size.clamp(max=delta)
    excess = size - inside
    return inside**2 / 2 + delta * excess

# %% right huber_loss: splits the error into a clamped part and the excess, without where
def huber_loss(y_hat, y, delta):
    size = (y_hat - y.reshape(-1, 1)).abs()
    inner = size.clamp(max=delta)
    return inner**2 / 2 + delta * (size - inner)

# %% right huber_loss: one formula with the clamped error, and no branches
def huber_loss(y_hat, y, delta):
    e = y_hat - y.reshape_as(y_hat)
    pull = e.clamp(-delta, delta)
    return pull * (e - pull / 2)

# %% right huber_loss: clamp in place of where
def huber_loss(y_hat, y, delta):
    size = (y_hat - y.reshape(-1, 1)).abs()
    inner = size.clamp(max=delta)
    return inner * (size - inner / 2)

# %% right huber_loss: clamp in place of where
def huber_loss(y_hat, y, delta):
    a = (y_hat - y.view_as(y_hat)).abs()
    inner = a.clamp(max=delta)
    return inner**2 / 2 + delta * (a - inner)

# %% right huber_loss: clamp, with no where
def huber_loss(y_hat, y, delta):
    size = (y_hat - y.view(-1, 1)).abs()
    inner = size.clamp(max=delta)
    return inner * (size - inner / 2)

# %% wrong huber_loss signed-error: the condition has no absolute value, so large negative errors stay quadratic
def huber_loss(y_hat, y, delta):
    e = y_hat - y.reshape(-1, 1)
    return torch.where(e <= delta, e**2 / 2, delta * (e.abs() - delta / 2))

# %% wrong huber_loss if-on-tensor: a Python if on a whole tensor
def huber_loss(y_hat, y, delta):
    e = abs(y_hat - y.reshape(-1, 1))
    if e <= delta:
        return 0.5 * e**2
    else:
        return delta * (e - 0.5 * delta)

# %% wrong huber_loss pieces-do-not-meet: the outer piece subtracts delta / 2 instead of delta squared / 2
def huber_loss(y_hat, y, delta):
    a = torch.abs(y.view_as(y_hat) - y_hat)
    small = a <= delta
    return small * (a**2 / 2) + (~small) * (delta * a - delta / 2)

# %% wrong huber_loss reduced+broadcast: TWO flat labels are not reshaped; and it returns the mean instead of one loss per example
def huber_loss(y_hat, y, delta):
    err = (y_hat - y).abs()
    return torch.where(err < delta, 0.5 * err**2, delta * (err - 0.5 * delta)).mean()

# %% wrong huber_loss signed-error: tests the signed error against delta
def huber_loss(y_hat, y, delta):
    """The Huber loss of each example, in the shape of y_hat."""
    e = y_hat - y.reshape(-1, 1)
    parabola = e ** 2 / 2
    line = delta * (abs(e) - delta / 2)
    return torch.where(e <= delta, parabola, line)

# %% wrong huber_loss books-version: the book's version, divided by delta
def huber_loss(y_hat, y, delta):
    sigma = delta
    d = torch.abs(y.view(y_hat.shape) - y_hat)
    return torch.where(d > sigma, d - sigma / 2, d * d / (2 * sigma))

# %% wrong huber_loss one-choice-for-all: one branch is chosen for the whole batch
def huber_loss(y_hat, y, delta):
    if y.dim() == 1:
        y = y.unsqueeze(1)
    absErr = torch.abs(y_hat - y)
    if (absErr <= delta).all():
        return 0.5 * absErr ** 2
    else:
        return delta * (absErr - 0.5 * delta)

# %% wrong huber_loss pieces-do-not-meet+broadcast: TWO flat labels are not reshaped; and the line lacks the parabola's height
def huber_loss(y_hat, y, delta):
    """The Huber loss of each example, in the shape of y_hat."""
    residual = (y_hat - y).abs()
    small = residual <= delta
    return small * (residual.pow(2) / 2) + (~small) * (delta * (residual - delta))

# %% wrong huber_loss signed-error: the condition tests e, not its absolute value
def huber_loss(y_hat, y, delta):
    """The Huber loss of each example, in the shape of y_hat."""
    e = y_hat - y.reshape(y_hat.shape)
    return torch.where(e <= delta, e**2 / 2, delta * (e.abs() - delta / 2))

# %% wrong huber_loss always-straight: takes the minimum of the two branches, which is always the line
def huber_loss(y_hat, y, delta):
    a = torch.abs(y_hat - y.view(-1, 1))
    quadratic = 0.5 * a * a
    linear = delta * a - 0.5 * delta**2
    return torch.minimum(quadratic, linear)

# %% wrong huber_loss if-on-tensor: a Python if on a whole tensor
def huber_loss(y_hat, y, delta):
    err = y_hat - y.reshape_as(y_hat)
    if abs(err) <= delta:
        return err**2 / 2
    else:
        return delta * (abs(err) - delta / 2)

# %% wrong huber_loss slope-of-one+broadcast: TWO the outer branch lacks the factor delta; and flat labels broadcast
def huber_loss(y_hat, y, delta):
    diff = (y_hat - y).abs()
    small = (diff <= delta).float()
    return small * 0.5 * diff.pow(2) + (1 - small) * (diff - 0.5 * delta)

# %% wrong huber_loss always-straight: takes the smaller of the two pieces, which is always the straight one
def huber_loss(y_hat, y, delta):
    a = (y_hat - y.reshape(-1, 1)).abs()
    return torch.minimum(a**2 / 2, delta * (a - delta / 2))

# %% wrong huber_loss one-choice-for-all: chooses one branch for the whole batch
def huber_loss(y_hat, y, delta):
    e = torch.abs(y_hat - y.view(-1, 1))
    if (e <= delta).all():
        return 0.5 * e**2
    else:
        return delta * (e - 0.5 * delta)

# %% wrong huber_loss wrong-condition: both masks are strict, so an error of exactly delta gets no loss
def huber_loss(y_hat, y, delta):
    r = abs(y_hat - y.reshape(y_hat.shape))
    L = (r < delta) * (r**2 / 2) + (r > delta) * (delta * (r - delta / 2))
    return L

# %% wrong huber_loss capped: caps the error itself, so the loss is flat beyond delta
def huber_loss(y_hat, y, delta):
    resid = y_hat - y.reshape(-1, 1)
    limited = torch.clip(resid, min=-delta, max=delta)
    return limited**2 / 2

# %% wrong huber_loss signed-error+broadcast: TWO the condition lacks the absolute value; and flat labels are not reshaped
def huber_loss(y_hat, y, delta):
    e = y_hat - y
    inner = e * e / 2
    outer = delta * (e.abs() - delta / 2)
    return torch.where(e <= delta, inner, outer)

# %% wrong huber_loss always-straight: takes the smaller of the two pieces, which is always the line
def huber_loss(y_hat, y, delta):
    a = (y_hat - y.reshape(y_hat.shape)).abs()
    return torch.minimum(a**2 / 2, delta * (a - delta / 2))

# %% wrong huber_loss pieces-do-not-meet: the linear piece subtracts one half instead of half of delta
def huber_loss(y_hat, y, delta):
    a = (y_hat - y.reshape(y_hat.shape)).abs()
    return torch.where(a <= delta, 0.5 * a**2, delta * (a - 0.5))

# %% wrong huber_loss one-choice-for-all: one Python if chooses the branch for the whole batch
def huber_loss(y_hat, y, delta):
    a = (y_hat - y.reshape(y_hat.shape)).abs()
    if (a <= delta).all():
        return a**2 / 2
    return delta * (a - delta / 2)

# %% wrong huber_loss reduced+branches-swapped: TWO the branches are swapped; and it returns the mean
def huber_loss(y_hat, y, delta):
    a = (y_hat - y.reshape(y_hat.shape)).abs()
    return torch.where(a > delta, a**2 / 2, delta * (a - delta / 2)).mean()

# %% wrong huber_loss if-on-tensor: Python if on a whole tensor
def huber_loss(y_hat, y, delta):
    err = abs(y_hat - y.view(-1, 1))
    if err <= delta:
        return 0.5 * err ** 2
    else:
        return delta * (err - 0.5 * delta)

# %% wrong huber_loss always-straight: takes the minimum of the two branches, which is always the line
def huber_loss(y_hat, y, delta):
    a = torch.abs(y_hat - y.reshape_as(y_hat))
    parabola = a * a / 2
    line = delta * (a - delta / 2)
    return torch.minimum(parabola, line)

# %% wrong huber_loss slope-of-one+broadcast: TWO flat labels broadcast; outer branch lacks the factor delta
def huber_loss(y_hat, y, delta):
    d = (y_hat - y).abs()
    return torch.where(d > delta, d - delta / 2, d ** 2 / 2)

# %% wrong huber_loss signed-error: the condition lacks the absolute value
def huber_loss(y_hat, y, delta):
    e = y_hat - y.reshape(-1, 1)
    return torch.where(e <= delta, 0.5 * e**2, delta * (e.abs() - 0.5 * delta))

# %% wrong huber_loss if-on-tensor: Python if on a whole tensor
def huber_loss(y_hat, y, delta):
    err = abs(y_hat - y.view(y_hat.shape))
    if err <= delta:
        return err**2 / 2
    else:
        return delta * (err - delta / 2)

# %% wrong huber_loss pieces-do-not-meet: the linear piece starts at zero, without the parabola's height
def huber_loss(y_hat, y, delta):
    a = torch.abs(y.reshape_as(y_hat) - y_hat)
    quad = a.square() / 2
    lin = delta * (a - delta)
    return torch.where(a > delta, lin, quad)

# %% wrong huber_loss books-version+broadcast: TWO flat labels not reshaped; the book's version, divided by delta
def huber_loss(y_hat, y, delta):
    d = (y_hat - y).abs()
    return torch.where(d > delta, d - delta / 2, d**2 / (2 * delta))

# %% wrong huber_loss if-on-tensor: Python if on a whole tensor
def huber_loss(y_hat, y, delta):
    """The Huber loss of each example, in the shape of y_hat."""
    e = torch.abs(y_hat - y.reshape(-1, 1))
    if e <= delta:
        return 0.5 * e**2
    else:
        return delta * (e - 0.5 * delta)

# %% wrong huber_loss if-on-tensor: a Python if on a whole tensor
def huber_loss(y_hat, y, delta):
    e = torch.abs(y_hat - y.view_as(y_hat))
    if e <= delta:
        return 0.5 * e**2
    else:
        return delta * (e - 0.5 * delta)

# %% right outlier_damage: a helper, parameters_to_vector and dist
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(y):
        net = linear_net(features.shape[1], 1)
        for p in net.parameters():
            nn.init.zeros_(p)
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
        return nn.utils.parameters_to_vector(net.parameters()).detach()

    return torch.dist(fit(clean), fit(spoiled)).item()

# %% right outlier_damage: one packed parameter vector, no layer
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    A = torch.hstack([features, torch.ones_like(clean)])
    fits = []
    for target in (clean, spoiled):
        theta = torch.zeros(A.shape[1], 1, dtype=A.dtype, requires_grad=True)
        opt = torch.optim.SGD([theta], lr=lr)
        for _ in range(num_steps):
            opt.zero_grad()
            loss(A @ theta, target).backward()
            opt.step()
        fits.append(theta.detach())
    return torch.dist(*fits).item()

# %% right outlier_damage: one packed parameter vector and autograd.grad, no layer
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    A = torch.cat([features, torch.ones_like(clean)], dim=1)

    def fit(y):
        theta = A.new_zeros(A.shape[1], 1)
        for _ in range(num_steps):
            theta.requires_grad_()
            (g,) = torch.autograd.grad(loss(A @ theta, y), theta)
            theta = (theta - lr * g).detach()
        return theta

    return torch.dist(fit(clean), fit(spoiled)).item()

# %% right outlier_damage: one packed parameter vector and autograd.grad, with no network
import math

def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    A = torch.hstack([features, torch.ones_like(clean)])
    ends = []
    for target in (clean, spoiled):
        theta = A.new_zeros(A.shape[1], 1)
        for _ in range(num_steps):
            theta.requires_grad_()
            (slope,) = torch.autograd.grad(loss(A @ theta, target), theta)
            theta = theta.detach() - lr * slope
        ends.append(theta.flatten().tolist())
    return math.dist(*ends)

# %% right outlier_damage: one parameter vector, autograd.grad and math.dist
import math

def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    A = torch.hstack([features, torch.ones_like(clean)])

    def fit(y):
        theta = A.new_zeros(A.shape[1], 1)
        for _ in range(num_steps):
            theta.requires_grad_()
            (slope,) = torch.autograd.grad(loss(A @ theta, y), theta)
            theta = theta.detach() - lr * slope
        return theta.flatten().tolist()

    return math.dist(fit(clean), fit(spoiled))

# %% right outlier_damage: inner fit, parameters_to_vector and dist
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(y):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0.0)
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
        return nn.utils.parameters_to_vector(net.parameters()).detach()
    return torch.dist(fit(clean), fit(spoiled)).item()

# %% right outlier_damage: parameters_to_vector and dist
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    ends = []
    for target in (clean, spoiled):
        net = linear_net(features.shape[1], 1)
        for p in net.parameters():
            nn.init.zeros_(p)
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, target)
        ends.append(nn.utils.parameters_to_vector(net.parameters()).detach())
    return torch.dist(*ends).item()

# %% wrong outlier_damage second-fit-continues: the second fit continues from the first instead of from zero
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    net = linear_net(features.shape[1], 1)
    init_net(net, 0.0)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    fits = []
    for y in (clean, spoiled):
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
        w, b = read_parameters(net)
        fits.append(torch.cat([w.flatten(), b]))
    return (fits[0] - fits[1]).norm().item()

# %% wrong outlier_damage lengths-added: adds the weights' distance and the bias's distance instead of taking one norm
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def train(y):
        model = linear_net(features.size(1), 1)
        init_net(model, 0)
        sgd = torch.optim.SGD(model.parameters(), lr)
        for step in range(num_steps):
            optimizer_step(model, loss, sgd, features, y)
        return read_parameters(model)

    (w1, b1), (w2, b2) = train(clean), train(spoiled)
    return float(torch.norm(w1 - w2) + torch.norm(b1 - b2))

# %% wrong outlier_damage ignores-loss: trains with train_concise, which always uses MSELoss and ignores the given loss
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    thetas = []
    for y in [clean, spoiled]:
        net = linear_net(features.shape[1], 1)
        init_net(net, 0.0)
        train_concise(net, [(features, y)], features, y, lr, num_steps)
        thetas.append(torch.cat([p.flatten() for p in read_parameters(net)]))
    return torch.linalg.norm(thetas[1] - thetas[0]).item()

# %% wrong outlier_damage random-start: TWO starts from the layer's random default instead of zero; and the bias is left out of the distance
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    ws = []
    for target in (clean, spoiled):
        net = linear_net(features.shape[1], 1)
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for i in range(num_steps):
            optimizer_step(net, loss, opt, features, target)
        ws.append(read_parameters(net)[0])
    return ((ws[0] - ws[1]) ** 2).sum().sqrt().item()

# %% wrong outlier_damage second-fit-continues: the second fit continues from the first
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    """How far the spoiled labels move the fitted parameters."""
    net = linear_net(features.shape[1], 1)
    init_net(net, 0.0)
    opt = torch.optim.SGD(net.parameters(), lr=lr)

    for i in range(num_steps):
        optimizer_step(net, loss, opt, features, clean)
    w1, b1 = read_parameters(net)

    for i in range(num_steps):
        optimizer_step(net, loss, opt, features, spoiled)
    w2, b2 = read_parameters(net)

    return float((((w1 - w2) ** 2).sum() + ((b1 - b2) ** 2).sum()) ** 0.5)

# %% wrong outlier_damage lengths-added: adds the weights' distance and the bias's distance
def _fit_from_zero(X, y, loss, lr, steps):
    model = linear_net(X.size(1), 1)
    for p in model.parameters():
        nn.init.zeros_(p)
    sgd_opt = torch.optim.SGD(model.parameters(), lr=lr)
    for _ in range(steps):
        optimizer_step(model, loss, sgd_opt, X, y)
    return read_parameters(model)


def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    w_good, b_good = _fit_from_zero(features, clean, loss, lr, num_steps)
    w_bad, b_bad = _fit_from_zero(features, spoiled, loss, lr, num_steps)
    return (torch.norm(w_good - w_bad) + torch.norm(b_good - b_bad)).item()

# %% wrong outlier_damage ignores-loss: reuses train_concise, which ignores the given loss
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    n, d = features.shape
    vectors = {}
    for name, ys in {"clean": clean, "spoiled": spoiled}.items():
        net = linear_net(d, 1)
        init_net(net, 0)
        whole = load_array((features, ys), n, is_train=False)
        train_concise(net, whole, features, ys, lr, num_steps)
        w, b = read_parameters(net)
        vectors[name] = torch.cat([w.flatten(), b])
    return torch.linalg.norm(vectors["clean"] - vectors["spoiled"]).item()

# %% wrong outlier_damage random-start: TWO starts from random weights; and leaves the bias out of the distance
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    """How far the spoiled labels move the fitted parameters."""
    netA = linear_net(features.shape[1], 1)
    netB = linear_net(features.shape[1], 1)
    init_net(netA, 0.01)
    init_net(netB, 0.01)
    optA = torch.optim.SGD(netA.parameters(), lr=lr)
    optB = torch.optim.SGD(netB.parameters(), lr=lr)
    for step in range(num_steps):
        optimizer_step(netA, loss, optA, features, clean)
        optimizer_step(netB, loss, optB, features, spoiled)
    gap = netA[0].weight - netB[0].weight
    return gap.norm().item()

# %% wrong outlier_damage second-fit-continues: the second fit continues from the first
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    """How far the spoiled labels move the fitted parameters."""
    net = linear_net(features.shape[1], 1)
    init_net(net, 0.0)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    fits = []
    for y in (clean, spoiled):
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
        w, b = read_parameters(net)
        fits.append(torch.cat([w.flatten(), b]))
    return (fits[0] - fits[1]).norm().item()

# %% wrong outlier_damage lengths-added: adds the distances of w and of b
def fit_from_zero(X, y, loss, lr, steps):
    model = linear_net(X.size(1), 1)
    for p in model.parameters():
        nn.init.zeros_(p)
    trainer = torch.optim.SGD(model.parameters(), lr)
    for _ in range(steps):
        optimizer_step(model, loss, trainer, X, y)
    return read_parameters(model)


def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    w1, b1 = fit_from_zero(features, clean, loss, lr, num_steps)
    w2, b2 = fit_from_zero(features, spoiled, loss, lr, num_steps)
    return float(torch.norm(w1 - w2) + torch.norm(b1 - b2))

# %% wrong outlier_damage ignores-loss: uses train_concise, which ignores the given loss
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    n, d = features.shape
    vectors = {}
    for key, y in {"clean": clean, "spoiled": spoiled}.items():
        net = linear_net(d, 1)
        init_net(net, 0)
        train_concise(net, load_array((features, y), n, False), features, y, lr, num_steps)
        vectors[key] = nn.utils.parameters_to_vector(net.parameters()).detach()
    return torch.linalg.norm(vectors["clean"] - vectors["spoiled"]).item()

# %% wrong outlier_damage random-start: TWO starts from small random weights; and leaves the bias out of the distance
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    net_a = linear_net(features.shape[1], 1)
    net_b = linear_net(features.shape[1], 1)
    init_net(net_a, 0.01)
    init_net(net_b, 0.01)
    opt_a = torch.optim.SGD(net_a.parameters(), lr=lr)
    opt_b = torch.optim.SGD(net_b.parameters(), lr=lr)
    for step in range(num_steps):
        optimizer_step(net_a, loss, opt_a, features, clean)
        optimizer_step(net_b, loss, opt_b, features, spoiled)
    gap = net_a[0].weight - net_b[0].weight
    return (gap**2).sum().sqrt().item()

# %% wrong outlier_damage alias-for-copy: net2 = net1 is not a copy, so both fits are one network
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    net1 = linear_net(features.shape[1], 1)
    init_net(net1, 0.0)
    net2 = net1
    for net, y in ((net1, clean), (net2, spoiled)):
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for k in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
    w1, b1 = read_parameters(net1)
    w2, b2 = read_parameters(net2)
    return torch.sqrt(((w1 - w2) ** 2).sum() + ((b1 - b2) ** 2).sum()).item()

# %% wrong outlier_damage ignores-loss: trains with train_concise, which ignores the given loss
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def coef(y):
        model = linear_net(features.shape[1], 1)
        init_net(model, 0)
        loader = load_array((features, y), len(y), False)
        train_concise(model, loader, features, y, lr, num_steps)
        w, b = read_parameters(model)
        return torch.cat([w.flatten(), b])

    return torch.dist(coef(clean), coef(spoiled)).item()

# %% wrong outlier_damage lengths-added: adds the distance of the weights to that of the biases
def fit_from_zero(X, y, loss, lr, num_steps):
    net = linear_net(X.shape[1], 1)
    for p in net.parameters():
        nn.init.zeros_(p)
    optimizer = torch.optim.SGD(net.parameters(), lr)
    for _ in range(num_steps):
        optimizer_step(net, loss, optimizer, X, y)
    return read_parameters(net)

def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    good = fit_from_zero(features, clean, loss, lr, num_steps)
    bad = fit_from_zero(features, spoiled, loss, lr, num_steps)
    return sum((g - s).norm().item() for g, s in zip(good, bad))

# %% wrong outlier_damage predictions-compared: measures the distance between the fitted values, not the parameters
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    fitted = {}
    for name, response in {"clean": clean, "spoiled": spoiled}.items():
        fit = linear_net(features.size(1), 1)
        init_net(fit, 0.0)
        opt = torch.optim.SGD(fit.parameters(), lr=lr)
        for i in range(num_steps):
            optimizer_step(fit, loss, opt, features, response)
        fitted[name] = fit(features).detach()
    return torch.linalg.norm(fitted["clean"] - fitted["spoiled"]).item()

# %% wrong outlier_damage squared-distance+second-fit-continues: TWO the second fit continues from the first; and the distance is left squared
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    net = linear_net(len(features[0]), 1)
    init_net(net, 0.0)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    vectors = []
    for y in [clean, spoiled]:
        for step in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
        w, b = read_parameters(net)
        vectors.append(w.flatten().tolist() + b.tolist())
    return sum((u - v) ** 2 for u, v in zip(vectors[0], vectors[1]))

# %% wrong outlier_damage lengths-added: adds the distance of the weights to the distance of the biases
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    fits = []
    for y in (clean, spoiled):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0.0)
        optimizer = torch.optim.SGD(net.parameters(), lr=lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, optimizer, features, y)
        fits.append(read_parameters(net))
    (w1, b1), (w2, b2) = fits
    return ((w1 - w2).norm() + (b1 - b2).norm()).item()

# %% wrong outlier_damage ignores-loss: train_concise ignores the given loss
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    fits = []
    for y in (clean, spoiled):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0.0)
        train_concise(net, load_array((features, y), len(y), False), features, y, lr, num_steps)
        w, b = read_parameters(net)
        fits.append(torch.cat([w.flatten(), b]))
    return torch.dist(*fits).item()

# %% wrong outlier_damage one-fit-stays: the second fit is stepped with the first network's optimiser
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    net1, net2 = linear_net(features.shape[1], 1), linear_net(features.shape[1], 1)
    init_net(net1, 0.0)
    init_net(net2, 0.0)
    opt1 = torch.optim.SGD(net1.parameters(), lr=lr)
    opt2 = torch.optim.SGD(net1.parameters(), lr=lr)
    for _ in range(num_steps):
        optimizer_step(net1, loss, opt1, features, clean)
        optimizer_step(net2, loss, opt2, features, spoiled)
    (w1, b1), (w2, b2) = read_parameters(net1), read_parameters(net2)
    return torch.cat([(w1 - w2).flatten(), b1 - b2]).norm().item()

# %% wrong outlier_damage function-scope: the bias difference broadcasts onto each weight and counts d times
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(y):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0.0)
        optimizer = torch.optim.SGD(net.parameters(), lr=lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, optimizer, features, y)
        return read_parameters(net)

    (w1, b1), (w2, b2) = fit(clean), fit(spoiled)
    return torch.sqrt(torch.sum((w1 - w2) ** 2 + (b1 - b2) ** 2)).item()

# %% wrong outlier_damage squared-distance+second-fit-continues: TWO the second fit continues from the first; and the distance is left squared
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    net = linear_net(features.shape[1], 1)
    init_net(net, 0.0)
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    fits = []
    for y in (clean, spoiled):
        for _ in range(num_steps):
            optimizer_step(net, loss, optimizer, features, y)
        w, b = read_parameters(net)
        fits.append(torch.cat([w.flatten(), b]))
    return ((fits[0] - fits[1]) ** 2).sum().item()

# %% wrong outlier_damage lengths-added: adds the distance of the weights to that of the biases
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    fits = []
    for y in (clean, spoiled):
        net = linear_net(features.size(1), 1)
        init_net(net, 0)
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
        fits.append(read_parameters(net))
    (w1, b1), (w2, b2) = fits
    return (torch.norm(w1 - w2) + torch.norm(b1 - b2)).item()

# %% wrong outlier_damage second-fit-continues: the second fit continues from the first
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    model = linear_net(features.shape[1], 1)
    init_net(model, 0.0)
    sgd = torch.optim.SGD(model.parameters(), lr)
    thetas = []
    for target in [clean, spoiled]:
        for step in range(num_steps):
            optimizer_step(model, loss, sgd, features, target)
        w, b = read_parameters(model)
        thetas.append(torch.cat([w.flatten(), b]))
    return float((thetas[0] - thetas[1]).norm())

# %% wrong outlier_damage ignores-loss: train_concise always uses MSE, so the given loss is ignored
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def params_for(y):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0.0)
        train_concise(net, [(features, y)], features, y, lr, num_steps)
        return torch.cat([t.reshape(-1) for t in read_parameters(net)])
    return torch.linalg.norm(params_for(spoiled) - params_for(clean)).item()

# %% wrong outlier_damage random-start: TWO default random start; no square root
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    nets = [nn.Linear(features.shape[1], 1) for _ in range(2)]
    for net, y in zip(nets, (clean, spoiled)):
        o = torch.optim.SGD(net.parameters(), lr=lr)
        for i in range(num_steps):
            o.zero_grad()
            loss(net(features), y).backward()
            o.step()
    return sum(((p - q) ** 2).sum().item() for p, q in zip(nets[0].parameters(), nets[1].parameters()))

# %% wrong outlier_damage second-fit-continues: the second fit continues from the first
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    net = linear_net(features.shape[1], 1)
    init_net(net, 0)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    def fit(y):
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
        w, b = read_parameters(net)
        return torch.cat([w.flatten(), b])
    return (fit(clean) - fit(spoiled)).norm().item()

# %% wrong outlier_damage lengths-added: adds the weights' distance and the biases' distance
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(y):
        model = linear_net(features.size(1), 1)
        init_net(model, 0.0)
        o = torch.optim.SGD(model.parameters(), lr)
        for i in range(num_steps):
            optimizer_step(model, loss, o, features, y)
        return read_parameters(model)
    w1, b1 = fit(clean)
    w2, b2 = fit(spoiled)
    return float(torch.norm(w1 - w2) + torch.norm(b1 - b2))

# %% wrong outlier_damage ignores-loss: reuses train_concise, which ignores the given loss
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    vecs = []
    for y in [clean, spoiled]:
        net = linear_net(features.shape[1], 1)
        init_net(net, 0.0)
        loader = load_array((features, y), len(y), False)
        train_concise(net, loader, features, y, lr, num_steps)
        vecs.append(torch.cat([t.reshape(-1) for t in read_parameters(net)]))
    return torch.linalg.norm(vecs[0] - vecs[1]).item()

# %% wrong outlier_damage random-start: TWO keeps the default random start; no square root
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    a, b = nn.Linear(features.shape[1], 1), nn.Linear(features.shape[1], 1)
    for net, y in ((a, clean), (b, spoiled)):
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for step in range(num_steps):
            opt.zero_grad()
            loss(net(features), y).backward()
            opt.step()
    return sum(((p - q) ** 2).sum().item() for p, q in zip(a.parameters(), b.parameters()))

# %% wrong outlier_damage bias-left-out: distance leaves out the bias
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    ws = []
    for y in (clean, spoiled):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0)
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
        w, b = read_parameters(net)
        ws.append(w)
    return torch.norm(ws[0] - ws[1]).item()

# %% wrong outlier_damage second-fit-continues: second fit continues from the first
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    net = linear_net(features.shape[1], 1)
    init_net(net, 0.0)
    opt = torch.optim.SGD(net.parameters(), lr=lr)

    def fit(labels):
        for step in range(num_steps):
            optimizer_step(net, loss, opt, features, labels)
        w, b = read_parameters(net)
        return torch.cat([w.flatten(), b])

    return torch.dist(fit(clean), fit(spoiled)).item()

# %% wrong outlier_damage second-fit-continues: the second fit continues from the first
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    net = linear_net(features.shape[1], 1)
    init_net(net, 0)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    fits = []
    for y in (clean, spoiled):
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
        w, b = read_parameters(net)
        fits.append(torch.cat([w.flatten(), b]))
    return torch.dist(fits[0], fits[1]).item()

# %% wrong outlier_damage lengths-added: adds the weight distance and the bias distance
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(y):
        net = linear_net(features.size(1), 1)
        init_net(net, 0.0)
        o = torch.optim.SGD(net.parameters(), lr=lr)
        for i in range(num_steps):
            optimizer_step(net, loss, o, features, y)
        return read_parameters(net)

    w1, b1 = fit(clean)
    w2, b2 = fit(spoiled)
    return (torch.norm(w1 - w2) + torch.norm(b1 - b2)).item()

# %% wrong outlier_damage bias-left-out: the bias is left out of the distance
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    fits = []
    for y in (clean, spoiled):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0.0)
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
        fits.append(read_parameters(net)[0])
    return (fits[0] - fits[1]).norm().item()
