"""Answers whose verdicts and causes `make test` asserts. They are model-written and model-labelled."""

# %% right load_array: own Dataset class
class Rows(torch.utils.data.Dataset):
    def __init__(self, X, y):
        self.X, self.y = X, y
    def __len__(self):
        return len(self.X)
    def __getitem__(self, i):
        return self.X[i], self.y[i]
def load_array(arrays, bs, is_train=True):
    return DataLoader(Rows(*arrays), batch_size=bs, shuffle=bool(is_train), drop_last=False)

# %% right load_array: a list of row pairs as the data set
def load_array(data_arrays, batch_size, is_train=True):
    xs, ys = data_arrays
    return DataLoader(list(zip(xs, ys)), batch_size=batch_size, shuffle=bool(is_train), drop_last=False)

# %% wrong load_array no-dataset: no TensorDataset: loader over the pair itself
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(data_arrays, batch_size, shuffle=is_train)

# %% wrong load_array tuple-not-unpacked: the pair is not unpacked for TensorDataset
def load_array(data_arrays, batch_size, is_train=True):
    ds = TensorDataset(data_arrays)
    return DataLoader(ds, batch_size=batch_size, shuffle=is_train)

# %% wrong load_array shuffles-test-data: always shuffles, ignoring is_train
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    return DataLoader(TensorDataset(X, y), batch_size=batch_size, shuffle=True, drop_last=False)

# %% wrong load_array no-dataset: gives the pair straight to DataLoader with no TensorDataset
def load_array(data_arrays, batch_size, is_train=True):
    loader = DataLoader(data_arrays, batch_size, shuffle=is_train)
    return loader

# %% wrong load_array undefined-name: copied from the book, uses data. which was never imported
def load_array(data_arrays, batch_size, is_train=True):
    dataset = data.TensorDataset(*data_arrays)
    return data.DataLoader(dataset, batch_size, shuffle=is_train)

# %% wrong load_array tuple-not-unpacked+shuffles-test-data: TWO no star; always shuffles
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(TensorDataset(data_arrays), batch_size, shuffle=True)

# %% wrong load_array drops-last+never-shuffles: TWO drops last; never shuffles
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(TensorDataset(*data_arrays), batch_size, drop_last=True)

# %% wrong load_array not-a-loader: returns iter(loader)
def load_array(data_arrays, batch_size, is_train=True):
    return iter(DataLoader(TensorDataset(*data_arrays), batch_size, shuffle=is_train))

# %% wrong load_array no-dataset: passes the tuple straight to DataLoader
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(data_arrays, batch_size=batch_size, shuffle=is_train)

# %% right linear_net: plain
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.Linear(num_inputs, num_outputs))

# %% right linear_net: lambda with append
linear_net = lambda d, q: nn.Sequential().append(nn.Linear(d, q))

# %% wrong linear_net tuple-not-unpacked: list passed to Sequential
def linear_net(num_inputs, num_outputs):
    return nn.Sequential([nn.Linear(num_inputs, num_outputs)])

# %% wrong linear_net fixed-value: hard-coded one output
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.Linear(num_inputs, 1))

# %% wrong linear_net sizes-swapped: inputs and outputs swapped, following the weight's shape
def linear_net(num_inputs, num_outputs):
    # W is q x d
    return nn.Sequential(nn.Linear(num_outputs, num_inputs, bias=True))

# %% wrong linear_net tuple-not-unpacked: passes a list to nn.Sequential
def linear_net(num_inputs, num_outputs):
    layers = [nn.Linear(num_inputs, num_outputs)]
    return nn.Sequential(layers)

# %% wrong linear_net lazy-layer: LazyLinear from the later edition, num_inputs ignored
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.LazyLinear(num_outputs))

# %% wrong linear_net no-bias+sizes-swapped: TWO sizes swapped; no bias
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.Linear(num_outputs, num_inputs, bias=False))

# %% wrong linear_net keras-name: Keras's Dense
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.Dense(num_outputs, input_shape=(num_inputs,)))

# %% wrong linear_net keras-name: Keras's add
def linear_net(num_inputs, num_outputs):
    net = nn.Sequential()
    net.add(nn.Linear(num_inputs, num_outputs))
    return net

# %% wrong linear_net misspelt-name: lower-case linear
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.linear(num_inputs, num_outputs))

# %% right init_net: book
def init_net(net, sd):
    net[0].weight.data.normal_(0, sd)
    net[0].bias.data.fill_(0)

# %% right init_net: net.apply with a nested function
def init_net(net, sd):
    def init_weights(m):
        if type(m) == nn.Linear:
            m.weight.data.normal_(0, sd)
            m.bias.data.fill_(0)
    net.apply(init_weights)
    return net

# %% wrong init_net container-not-layer: net.weight without indexing the container
def init_net(net, sd):
    nn.init.normal_(net.weight, 0, sd)
    nn.init.zeros_(net.bias)

# %% wrong init_net sd-as-mean: sd is passed in the position of the mean
def init_net(net, sd):
    nn.init.normal_(net[0].weight, sd)
    nn.init.zeros_(net[0].bias)

# %% wrong init_net container-not-layer: asks the container for weight, without [0]
def init_net(net, sd):
    nn.init.normal_(net.weight, mean=0.0, std=sd)
    nn.init.constant_(net.bias, 0)

# %% wrong init_net new-parameters: replaces the parameter objects instead of filling them
def init_net(net, sd):
    layer = net[0]
    layer.weight = nn.Parameter(sd * torch.randn_like(layer.weight))
    layer.bias = nn.Parameter(torch.zeros_like(layer.bias))

# %% wrong init_net bias-not-zero+sd-not-used: TWO hard-coded 0.01 instead of sd; bias left as it was
def init_net(net, sd):
    net[0].weight.data.normal_(0, 0.01)

# %% wrong init_net bias-other-values+not-normal: TWO uniform; bias ones
def init_net(net, sd):
    nn.init.uniform_(net[0].weight, -sd, sd)
    nn.init.ones_(net[0].bias)

# %% wrong init_net misspelt-name: normal without the underscore
def init_net(net, sd):
    net[0].weight.data.normal(0, sd)
    net[0].bias.data.fill_(0)

# %% wrong init_net tracked-update: in place outside no_grad
def init_net(net, sd):
    net[0].weight.normal_(0, sd)
    net[0].bias.zero_()

# %% wrong init_net new-parameters: assigns a plain tensor to the weight
def init_net(net, sd):
    net[0].weight = torch.randn_like(net[0].weight) * sd
    net[0].bias = torch.zeros_like(net[0].bias)

# %% wrong init_net tracked-update+old-weights-kept: TWO changes the weight while autograd records; and adds to its old values
def init_net(net, sd):
    weight, bias = net.parameters()
    with torch.enable_grad():
        weight += torch.randn_like(weight) * sd
        bias *= 0

# %% wrong init_net bias-not-zero+sd-not-used: TWO the standard deviation is fixed at 0.01; the bias is left as it was
def init_net(net, sd):
    net[0].weight.data.normal_(0, 0.01)
    return net

# %% right read_parameters: plain
def read_parameters(net):
    return net[0].weight.detach().clone().T, net[0].bias.detach().clone()

# %% right read_parameters: through lists
def read_parameters(model):
    w, b = model.parameters()
    return torch.tensor(w.T.tolist()), torch.tensor(b.tolist())

# %% wrong read_parameters reshape-for-transpose: reshape in place of transpose
def read_parameters(net):
    q, d = net[0].weight.shape
    return net[0].weight.detach().clone().reshape(d, q), net[0].bias.detach().clone()

# %% wrong read_parameters numpy-name: numpy-style .copy()
def read_parameters(net):
    return net[0].weight.detach().copy().T, net[0].bias.detach().copy()

# %% wrong read_parameters shares-memory: detach without clone, so the results share memory with the layer
def read_parameters(net):
    W, b = net.parameters()
    return W.data.t(), b.data

# %% wrong read_parameters reshape-for-transpose: reshape in place of transpose
def read_parameters(net):
    lin = net[0]
    w = lin.weight.detach().clone().reshape(lin.in_features, lin.out_features)
    b = lin.bias.detach().clone()
    return (w, b)

# %% wrong read_parameters reshape-for-transpose: reshape instead of transpose scrambles the weights
def read_parameters(net):
    layer = net[0]
    w = layer.weight.detach().clone().reshape(layer.in_features, layer.out_features)
    return w, layer.bias.detach().clone()

# %% wrong read_parameters stored-layout+shares-memory: TWO not transposed; not copied
def read_parameters(net):
    return net[0].weight.detach(), net[0].bias.detach()

# %% wrong read_parameters keras-name: Keras's get_weights
def read_parameters(net):
    w, b = net.get_weights()
    return w, b

# %% wrong read_parameters shares-memory: .data.T is no copy
def read_parameters(net):
    return net[0].weight.data.T, net[0].bias.data

# %% wrong read_parameters stored-layout+still-tracked: TWO the weight is not transposed; the clones still require a gradient
def read_parameters(net):
    layer = net[0]
    return layer.weight.clone(), layer.bias.clone()

# %% right mean_and_sum_loss: by hand, flat
def mean_and_sum_loss(y_hat, y):
    e = y_hat.flatten() - y.flatten()
    s = e @ e
    return s / e.numel(), s

# %% wrong mean_and_sum_loss class-called-on-data: tensors passed to the constructor
def mean_and_sum_loss(y_hat, y):
    y = y.reshape(y_hat.shape)
    return nn.MSELoss(y_hat, y), nn.MSELoss(y_hat, y, reduction="sum")

# %% wrong mean_and_sum_loss class-called-on-data: passes the tensors to the loss's constructor
def mean_and_sum_loss(y_hat, y):
    y = y.reshape(y_hat.shape)
    return nn.MSELoss(y_hat, y, reduction="mean"), nn.MSELoss(y_hat, y, reduction="sum")

# %% wrong mean_and_sum_loss half: keeps chapter 01's half
def mean_and_sum_loss(y_hat, y):
    sq = (y_hat - y.view(-1, 1)).pow(2) / 2
    return sq.mean(), sq.sum()

# %% wrong mean_and_sum_loss axis-added-twice: always unsqueezes the labels, so a column becomes three-dimensional
def mean_and_sum_loss(y_hat, y):
    target = y.unsqueeze(1)
    m = nn.MSELoss()(y_hat, target)
    s = nn.MSELoss(reduction='sum')(y_hat, target)
    return m, s

# %% wrong mean_and_sum_loss swapped: TWO swapped; flat labels
def mean_and_sum_loss(y_hat, y):
    return nn.MSELoss(reduction="sum")(y_hat, y), nn.MSELoss()(y_hat, y)

# %% wrong mean_and_sum_loss default-is-mean: sum from mean times the wrong count
def mean_and_sum_loss(y_hat, y):
    m = nn.MSELoss()(y_hat, y.reshape(y_hat.shape))
    return m, m * y_hat.shape[1]

# %% wrong mean_and_sum_loss default-is-mean: TWO passes the reduction by position; and flat labels broadcast
def mean_and_sum_loss(y_hat, y):
    mse = nn.MSELoss("mean")
    sse = nn.MSELoss("sum")
    return mse(y_hat, y), sse(y_hat, y)

# %% wrong mean_and_sum_loss cuts-gradient+broadcast: TWO flat labels are not reshaped; item makes the results non-differentiable
def mean_and_sum_loss(y_hat, y):
    mean_loss = nn.MSELoss()
    sum_loss = nn.MSELoss(reduction="sum")
    return mean_loss(y_hat, y).item(), sum_loss(y_hat, y).item()

# %% right read_gradients: plain
def read_gradients(net, loss, X, y):
    net.zero_grad()
    loss(net(X), y).backward()
    return net[0].weight.grad, net[0].bias.grad

# %% right read_gradients: on a deep copy
def read_gradients(net, criterion, X, y):
    import copy
    twin = copy.deepcopy(net)
    for p in twin.parameters():
        p.grad = None
    criterion(twin(X), y).backward()
    return [p.grad.clone() for p in twin.parameters()]

# %% wrong read_gradients backward-on-function: backward on the loss object
def read_gradients(net, loss, X, y):
    net.zero_grad()
    l = loss(net(X), y)
    loss.backward()
    return net[0].weight.grad, net[0].bias.grad

# %% wrong read_gradients gradients-pile-up: clears after reading, not before
def read_gradients(net, loss, X, y):
    loss(net(X), y).backward()
    g = net[0].weight.grad.clone(), net[0].bias.grad.clone()
    net.zero_grad()
    return g

# %% wrong read_gradients gradients-pile-up: old gradients are not cleared first
def read_gradients(net, loss, X, y):
    l = loss(net(X), y)
    l.backward()
    gw, gb = net[0].weight.grad.clone(), net[0].bias.grad.clone()
    net.zero_grad()
    return gw, gb

# %% wrong read_gradients no-gradient-yet: never calls backward
def read_gradients(net, loss, X, y):
    net.zero_grad()
    value = loss(net(X), y)
    return net[0].weight.grad, net[0].bias.grad

# %% wrong read_gradients gradients-pile-up: zero_grad without parentheses, old gradients stay
def read_gradients(net, loss, X, y):
    net.zero_grad
    loss(net(X), y).backward()
    return net[0].weight.grad.clone(), net[0].bias.grad.clone()

# %% wrong read_gradients container-not-layer+gradients-pile-up: TWO not cleared; container's weight
def read_gradients(net, loss, X, y):
    loss(net(X), y).backward()
    return net.weight.grad, net.bias.grad

# %% wrong read_gradients values-for-gradients: returns the weights
def read_gradients(net, loss, X, y):
    net.zero_grad()
    loss(net(X), y).backward()
    return net[0].weight.data, net[0].bias.data

# %% wrong read_gradients transposed-gradient+gradients-pile-up: TWO not cleared; transposed
def read_gradients(net, loss, X, y):
    loss(net(X), y).backward()
    return net[0].weight.grad.T, net[0].bias.grad

# %% right optimizer_step: closure
def optimizer_step(net, loss, optimizer, X, y):
    def closure():
        optimizer.zero_grad(set_to_none=True)
        value = loss(net(X), y)
        value.backward()
        return value
    net.train()
    return float(optimizer.step(closure).detach())

# %% wrong optimizer_step too-early: step before backward
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(net(X), y)
    optimizer.step()
    l.backward()
    return l.item()

# %% wrong optimizer_step gradients-pile-up: gradients are never cleared
def optimizer_step(net, loss, optimizer, X, y):
    pred = net(X)
    L = loss(pred, y)
    L.backward()
    optimizer.step()
    return L.item()

# %% wrong optimizer_step backward-on-number: calls backward on the loss object, not on its value
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(net(X), y)
    loss.backward()
    optimizer.step()
    return l.item()

# %% wrong optimizer_step not-called: item is not called, so a method is returned
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    batch_loss = loss(net(X), y)
    batch_loss.backward()
    optimizer.step()
    return batch_loss.item

# %% wrong optimizer_step gradients-pile-up+loss-as-tensor: TWO never clears the gradients; returns the tensor, not a float
def optimizer_step(net, loss, optimizer, X, y):
    l = loss(net(X), y)
    l.backward()
    optimizer.step()
    return l

# %% wrong optimizer_step not-called+loss-as-tensor: TWO step without brackets; returns a tensor
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(net(X), y)
    l.backward()
    optimizer.step
    return l

# %% wrong optimizer_step not-called: item without brackets
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(net(X), y)
    l.backward()
    optimizer.step()
    return l.item

# %% wrong optimizer_step not-called: backward without brackets
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(net(X), y)
    l.backward
    optimizer.step()
    return l.item()

# %% wrong optimizer_step function-overwritten+loss-after-step: loss overwritten with its value
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    loss = loss(net(X), y)
    loss.backward()
    optimizer.step()
    return loss(net(X), y).item()

# %% wrong optimizer_step model-not-applied: loss of X itself
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(X, y)
    l.backward()
    optimizer.step()
    return l.item()

# %% wrong optimizer_step gradients-pile-up+loss-after-step: TWO gradients are never cleared; returns the loss after the update
def optimizer_step(net, loss, optimizer, X, y):
    loss(net(X), y).backward()
    optimizer.step()
    with torch.no_grad():
        return loss(net(X), y).item()

# %% right train_concise: book
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    out = []
    for epoch in range(num_epochs):
        for X, y in loader:
            l = loss(net(X), y)
            trainer.zero_grad()
            l.backward()
            trainer.step()
        l = loss(net(features), labels)
        print(f'epoch {epoch + 1}, loss {l:f}')
        out.append(l.item())
    return out

# %% right train_concise: evaluates with a second pass over the loader
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt, out = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr), []
    for _ in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, opt, X, y)
        with torch.no_grad():
            out.append(sum(loss(net(X), y).item() * len(y) for X, y in loader) / len(labels))
    return out

# %% wrong train_concise fixed-value: hard-coded lr 0.03
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt, out = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=0.03), []
    for _ in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, opt, X, y)
        out.append(loss(net(features), labels).item())
    return out

# %% wrong train_concise running-loss: reports the average of the batches' losses, not the loss at the end of the epoch
def train_concise(net, loader, features, labels, lr, num_epochs):
    crit = nn.MSELoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    hist = []
    for e in range(num_epochs):
        running = 0.0
        for xb, yb in loader:
            running += optimizer_step(net, crit, opt, xb, yb)
        hist.append(running / len(loader))
    return hist

# %% wrong train_concise one-epoch: the return is indented inside the epoch loop
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr)
    losses = []
    for epoch in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, trainer, X, y)
        with torch.no_grad():
            losses.append(loss(net(features), labels).item())
        return losses

# %% wrong train_concise all-data-for-batch: each step uses the whole data set, not the batch
def train_concise(net, loader, features, labels, lr, num_epochs):
    mse, sgd_ = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr)
    res = []
    for _ in range(num_epochs):
        for X, y in loader:
            sgd_.zero_grad()
            mse(net(features), labels).backward()
            sgd_.step()
        with torch.no_grad():
            res.append(mse(net(features), labels).item())
    return res

# %% wrong train_concise fixed-value: the learning rate is hard-coded as 0.03
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss_fn = nn.MSELoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=0.03)
    epoch_losses = []
    for epoch in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss_fn, optimizer, X, y)
        with torch.no_grad():
            epoch_losses.append(loss_fn(net(features), labels).item())
    return epoch_losses

# %% wrong train_concise all-data-for-batch: each step uses all the data instead of the batch
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss = nn.MSELoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    losses = []
    for i in range(num_epochs):
        for batch in loader:
            optimizer_step(net, loss, optimizer, features, labels)
        with torch.no_grad():
            losses.append(loss(net(features), labels).item())
    return losses

# %% wrong train_concise round-too-few: range(1, num_epochs) runs one epoch too few
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt, hist = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr), []
    for epoch in range(1, num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, opt, X, y)
        with torch.no_grad():
            hist.append(loss(net(features), labels).item())
    return hist

# %% wrong train_concise fixed-value+last-batch-loss: TWO lr hard-coded; last batch's loss
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt, hist = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=0.03), []
    for _ in range(num_epochs):
        for X, y in loader:
            l = optimizer_step(net, loss, opt, X, y)
        hist.append(l)
    return hist

# %% wrong train_concise loop-shadows: the loop's variables shadow features and labels
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt, hist = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr), []
    for _ in range(num_epochs):
        for features, labels in loader:
            optimizer_step(net, loss, opt, features, labels)
        hist.append(loss(net(features), labels).item())
    return hist

# %% wrong train_concise keras-name: Keras's compile and fit
def train_concise(net, loader, features, labels, lr, num_epochs):
    net.compile(optimizer="sgd", loss="mse")
    return net.fit(features, labels, epochs=num_epochs).history["loss"]

# %% wrong train_concise keras-name: Keras's learning_rate=
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt, hist = nn.MSELoss(), torch.optim.SGD(net.parameters(), learning_rate=lr), []
    for _ in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, opt, X, y)
        hist.append(loss(net(features), labels).item())
    return hist

# %% wrong train_concise not-called: parameters without brackets
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt, hist = nn.MSELoss(), torch.optim.SGD(net.parameters, lr=lr), []
    for _ in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, opt, X, y)
        hist.append(loss(net(features), labels).item())
    return hist

# %% wrong train_concise wrong-option: momentum added
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt, h = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr, momentum=0.9), []
    for _ in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, opt, X, y)
        h.append(loss(net(features), labels).item())
    return h

# %% wrong train_concise extra-operation: enumerate unpacked as X, y
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt, h = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr), []
    for _ in range(num_epochs):
        for X, y in enumerate(loader):
            optimizer_step(net, loss, opt, X, y)
        h.append(loss(net(features), labels).item())
    return h

# %% wrong train_concise first-batch-only: next(iter(loader)), one batch an epoch
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt, h = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr), []
    for _ in range(num_epochs):
        X, y = next(iter(loader))
        optimizer_step(net, loss, opt, X, y)
        h.append(loss(net(features), labels).item())
    return h

# %% wrong train_concise extra-line+loss-as-tensor: TWO reinitialises the network; returns tensors instead of floats
def train_concise(net, loader, features, labels, lr, num_epochs):
    init_net(net, 0.01)
    loss_fn = nn.MSELoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    hist = []
    for _ in range(num_epochs):
        for xb, yb in loader:
            opt.zero_grad()
            loss_fn(net(xb), yb).backward()
            opt.step()
        hist.append(loss_fn(net(features), labels))
    return hist

# %% right matching_lr: dict lambda
matching_lr = lambda eta, n, how: 0.5 * eta / {"mean": 1, "sum": n}[how]

# %% wrong matching_lr brackets: precedence: / 2 * batch_size
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr / 2 if reduction == "mean" else scratch_lr / 2 * batch_size

# %% wrong matching_lr no-return: half-finished: no sum branch
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return scratch_lr / 2

# %% wrong matching_lr wrong-direction: doubles the rate where it should halve it
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return 2 * scratch_lr
    return 2 * scratch_lr / batch_size

# %% wrong matching_lr brackets: precedence, / 2 * batch_size multiplies by the batch size
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return scratch_lr / 2
    return scratch_lr / 2 * batch_size

# %% wrong matching_lr wrong-direction: TWO doubled for mean; multiplied by the batch size for sum
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return scratch_lr * 2
    return scratch_lr * batch_size / 2

# %% wrong matching_lr branches-swapped: cases swapped
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr / 2 if reduction == "sum" else scratch_lr / (2 * batch_size)

# %% wrong matching_lr batch-size-misplaced+wrong-direction: TWO doubles the rate instead of halving it; and ignores the reduction, always dividing by the batch size
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr * 2 / batch_size

# %% wrong matching_lr always-true: the test is always true, so the sum gets the mean's rate
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean" or "Mean":
        new_lr = 0.5 * scratch_lr
    else:
        new_lr = 0.5 * scratch_lr / batch_size
    return new_lr

# %% wrong matching_lr batch-size-misplaced+forgets-the-half: TWO forgets the half; mean and sum are swapped
def matching_lr(scratch_lr, batch_size, reduction):
    rates = {"mean": scratch_lr / batch_size, "sum": scratch_lr}
    return rates[reduction]

# %% wrong matching_lr forgets-the-half+text-without-quotes: TWO forgets the factor 2; compares with the builtin sum instead of the string
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == sum:
        return scratch_lr / batch_size
    else:
        return scratch_lr

# %% right repaired_regression: sum divided by n, squeeze, clear after
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for inputs, targets in batches:
            cost = criterion(net(inputs).squeeze(), targets) / len(targets)
            cost.backward()
            trainer.step()
            trainer.zero_grad()
    return net

# %% wrong repaired_regression broadcast: reshape result discarded: broadcast bug left
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            targets.reshape(-1, 1)
            criterion(net(inputs), targets).backward()
            trainer.step()

# %% wrong repaired_regression summed-loss: leaves reduction="sum"
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            cost = criterion(net(inputs).squeeze(1), targets)
            cost.backward()
            trainer.step()

# %% wrong repaired_regression cleared-before-use: zero_grad moved between backward and step, so nothing is learned
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            cost = criterion(net(inputs), targets.reshape(-1, 1))
            cost.backward()
            trainer.zero_grad()
            trainer.step()

# %% wrong repaired_regression gradients-pile-up: TWO the loss is still a sum; gradients are still cleared only once per epoch
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    net.train()
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for inputs, targets in batches:
            outputs = net(inputs).squeeze(1)
            cost = criterion(outputs, targets)
            cost.backward()
            trainer.step()
    return net

# %% wrong repaired_regression belongs-in-loop: moves step out to the epoch instead of moving zero_grad in
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="mean")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for inputs, targets in batches:
            cost = criterion(net(inputs), targets.reshape(-1, 1))
            cost.backward()
        trainer.step()

# %% right huber_loss: where
def huber_loss(y_hat, y, delta):
    e = (y_hat - y.reshape(y_hat.shape)).abs()
    return torch.where(e <= delta, e**2 / 2, delta * (e - delta / 2))

# %% right huber_loss: loop
def huber_loss(y_hat, y, delta):
    out = torch.zeros_like(y_hat)
    for i in range(len(y)):
        e = y_hat[i] - y[i]
        out[i] = e * e / 2 if abs(e) <= delta else delta * (abs(e) - delta / 2)
    return out

# %% right huber_loss: clamp form without where
def huber_loss(y_hat, y, delta):
    a = (y_hat - y.reshape(-1, 1)).abs()
    quadratic = a.clamp(max=delta)
    return 0.5 * quadratic**2 + delta * (a - quadratic)

# %% wrong huber_loss if-on-tensor: Python if on a whole tensor
def huber_loss(y_hat, y, delta):
    e = (y_hat - y.reshape(y_hat.shape)).abs()
    if e <= delta:
        return e**2 / 2
    return delta * (e - delta / 2)

# %% wrong huber_loss branches-swapped: branches swapped
def huber_loss(y_hat, y, delta):
    e = (y_hat - y.reshape(y_hat.shape)).abs()
    return torch.where(e > delta, e**2 / 2, delta * (e - delta / 2))

# %% wrong huber_loss signed-error: the condition tests the error, not its absolute value
def huber_loss(y_hat, y, delta):
    e = y_hat - y.reshape(y_hat.shape)
    return torch.where(e <= delta, e**2 / 2, delta * (e.abs() - delta / 2))

# %% wrong huber_loss if-on-tensor: Python if on a whole tensor
def huber_loss(y_hat, y, delta):
    a = torch.abs(y_hat - y.view_as(y_hat))
    if a <= delta:
        return 0.5 * a**2
    else:
        return delta * (a - 0.5 * delta)

# %% wrong huber_loss straight-part: TWO no abs; linear part lacks its offset
def huber_loss(y_hat, y, delta):
    e = y_hat - y.reshape(y_hat.shape)
    return torch.where(e <= delta, e**2 / 2, delta * e)

# %% wrong huber_loss books-version: SmoothL1's scaling
def huber_loss(y_hat, y, delta):
    a = (y_hat - y.reshape(y_hat.shape)).abs()
    return torch.where(a < delta, 0.5 * a**2 / delta, a - 0.5 * delta)

# %% wrong huber_loss always-straight: minimum of the two pieces
def huber_loss(y_hat, y, delta):
    a = (y_hat - y.reshape(y_hat.shape)).abs()
    return torch.minimum(0.5 * a**2, delta * (a - 0.5 * delta))

# %% wrong huber_loss slope-of-one+broadcast: TWO flat labels are not reshaped; the outer piece lacks the factor delta
def huber_loss(y_hat, y, delta):
    a = (y_hat - y).abs()
    small = a * a / 2
    big = a - delta / 2
    return torch.where(a < delta, small, big)

# %% right outlier_damage: raw tensors and math.dist
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    import math
    A = torch.hstack([features, torch.ones(len(features), 1)])
    fits = []
    for y in (clean, spoiled):
        t = torch.zeros(A.shape[1], 1, requires_grad=True)
        for _ in range(num_steps):
            (g,) = torch.autograd.grad(loss(A @ t, y), t)
            t = (t - lr * g).detach().requires_grad_()
        fits.append(t.flatten().tolist())
    return math.dist(*fits)

# %% wrong outlier_damage lengths-added: adds the two norms instead of one norm
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(y):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0)
        opt = torch.optim.SGD(net.parameters(), lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
        return read_parameters(net)
    (w1, b1), (w2, b2) = fit(clean), fit(spoiled)
    return ((w1 - w2).norm() + (b1 - b2).norm()).item()

# %% wrong outlier_damage random-start: init_net(net, 0.01): not zero start
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(y):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0.01)
        opt = torch.optim.SGD(net.parameters(), lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
        w, b = read_parameters(net)
        return torch.cat([w.flatten(), b])
    return (fit(clean) - fit(spoiled)).norm().item()

# %% wrong outlier_damage bias-left-out: the distance leaves out the bias
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(y):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0.0)
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
        return read_parameters(net)
    (w1, b1), (w2, b2) = fit(clean), fit(spoiled)
    return (w1 - w2).norm().item()

# %% wrong outlier_damage second-fit-continues: one network for both fits, so the second starts where the first ended
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    net = linear_net(features.size(1), 1)
    init_net(net, 0)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    vecs = []
    for target in [clean, spoiled]:
        for i in range(num_steps):
            optimizer_step(net, loss, opt, features, target)
        w, b = read_parameters(net)
        vecs.append(torch.cat([w.flatten(), b]))
    return torch.dist(vecs[0], vecs[1]).item()

# %% wrong outlier_damage lengths-added: adds the distance of the weights to that of the bias instead of one norm
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(y):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0.0)
        opt = torch.optim.SGD(net.parameters(), lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
        return read_parameters(net)
    (w1, b1), (w2, b2) = fit(clean), fit(spoiled)
    return (torch.norm(w1 - w2) + torch.norm(b1 - b2)).item()

# %% wrong outlier_damage alias-for-copy: the second net is the first under another name
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    one = linear_net(features.shape[1], 1)
    init_net(one, 0)
    two = one
    for net, y in ((one, clean), (two, spoiled)):
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
    return torch.cat([(p - q).flatten() for p, q in zip(one.parameters(), two.parameters())]).norm().item()

# %% wrong outlier_damage: fits once to the difference of the labels, which is valid only for the squared loss
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    net = linear_net(features.shape[1], 1)
    init_net(net, 0)
    opt = torch.optim.SGD(net.parameters(), lr)
    for _ in range(num_steps):
        optimizer_step(net, loss, opt, features, spoiled - clean)
    return sum(p.square().sum().item() for p in net.parameters())**0.5

# %% wrong load_array extra-reshape: gives the features a further axis
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    return DataLoader(TensorDataset(X.unsqueeze(1), y), batch_size, shuffle=is_train)

# %% wrong load_array rows-left-out: leaves out the first row
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    return DataLoader(TensorDataset(X[1:], y[1:]), batch_size, shuffle=is_train)

# %% wrong load_array shuffles-test-data: shuffles when is_train is false, and only then
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(TensorDataset(*data_arrays), batch_size, shuffle=not is_train)

# %% wrong init_net partly-filled: fills only the first row of the weight
def init_net(net, sd):
    net[0].weight.data[0].normal_(0, sd)
    net[0].bias.data.zero_()

# %% wrong init_net wrong-number: draws with mean 1
def init_net(net, sd):
    nn.init.normal_(net[0].weight, 1, sd)
    nn.init.zeros_(net[0].bias)

# %% wrong init_net fixed-value: the deviation is fixed at 0.1
def init_net(net, sd):
    nn.init.normal_(net[0].weight, 0, 0.1)
    nn.init.zeros_(net[0].bias)

# %% wrong init_net bias-not-zero: TWO doubles sd; and leaves the bias as it was
def init_net(net, sd):
    nn.init.normal_(net[0].weight, 0, 2*sd)

# %% wrong init_net bias-not-zero+scaled-by-size: TWO Kaiming initialisation; and leaves the bias as it was
def init_net(net, sd):
    nn.init.kaiming_normal_(net[0].weight)

# %% wrong huber_loss slope-of-one: the line is the size of the error less delta
def huber_loss(y_hat, y, delta):
    e = (y_hat - y.reshape(y_hat.shape)).abs()
    return torch.where(e <= delta, e**2/2, e - delta)

# %% wrong mean_and_sum_loss mean-and-sum-swapped: TWO returns floats; and in the order sum, mean
def mean_and_sum_loss(y_hat, y):
    sq = (y_hat - y.view(-1, 1)).square()
    return sq.sum().item(), sq.mean().item()
