# Right and wrong answers to chapter 02, as learners write them (model-labelled).
# Each is headed "right EXERCISE: remark" or "wrong EXERCISE MISTAKE: remark".

# %% right load_array: shuffle by position, other parameter names
def load_array(arrays, size, is_train=True):
    from torch.utils import data
    return data.DataLoader(data.TensorDataset(*arrays), size, is_train)

# %% right load_array: a list of rows and a generator of its own
def load_array(data_arrays, batch_size, is_train=True):
    rows = list(zip(*data_arrays))
    return DataLoader(rows, batch_size=batch_size, shuffle=is_train, generator=torch.Generator().manual_seed(1))

# %% right load_array: names the two tensors
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    return DataLoader(TensorDataset(X, y), batch_size, is_train)

# %% wrong load_array shuffles-test-data: ignores is_train
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(TensorDataset(*data_arrays), batch_size, shuffle=True)

# %% wrong load_array tuple-not-unpacked: no star
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(TensorDataset(data_arrays), batch_size, shuffle=is_train)

# %% wrong load_array no-dataset: the tuple goes straight to the loader
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(data_arrays, batch_size, shuffle=is_train)

# %% wrong load_array not-a-loader: an iterator, spent after one epoch
def load_array(data_arrays, batch_size, is_train=True):
    return iter(DataLoader(TensorDataset(*data_arrays), batch_size, shuffle=is_train))

# %% wrong load_array batch-size: left at its default
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(TensorDataset(*data_arrays), shuffle=is_train)

# %% wrong load_array drops-last: only while training
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(TensorDataset(*data_arrays), batch_size, shuffle=is_train, drop_last=is_train)

# %% wrong load_array never-shuffles: no shuffle option
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(TensorDataset(*data_arrays), batch_size)

# %% wrong load_array shuffles-once: permutes the tensors itself
def load_array(data_arrays, batch_size, is_train=True):
    if is_train:
        order = torch.randperm(len(data_arrays[0]))
        data_arrays = [array[order] for array in data_arrays]
    return DataLoader(TensorDataset(*data_arrays), batch_size)

# %% wrong load_array not-every-tensor: only the features
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(TensorDataset(data_arrays[0]), batch_size, is_train)

# %% wrong load_array with-replacement: a sampler that puts back
def load_array(data_arrays, batch_size, is_train=True):
    rows = TensorDataset(*data_arrays)
    sampler = torch.utils.data.RandomSampler(rows, replacement=True)
    return DataLoader(rows, batch_size, sampler=sampler if is_train else None)

# %% right linear_net: a named layer
def linear_net(num_inputs, num_outputs):
    net = nn.Sequential()
    net.add_module("linear", nn.Linear(in_features=num_inputs, out_features=num_outputs))
    return net

# %% right linear_net: from a list
def linear_net(d, q):
    layers = [torch.nn.Linear(d, q, bias=True)]
    return torch.nn.Sequential(*layers)

# %% wrong linear_net bare-layer: no container
def linear_net(num_inputs, num_outputs):
    return nn.Linear(num_inputs, num_outputs)

# %% wrong linear_net lazy-layer: as in the book's later edition
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.LazyLinear(num_outputs))

# %% wrong linear_net extra-layers: adds an activation
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.Linear(num_inputs, num_outputs), nn.ReLU())

# %% wrong linear_net no-bias: switched off
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.Linear(num_inputs, num_outputs, bias=False))

# %% wrong linear_net sizes-swapped: follows the weight's shape
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.Linear(num_outputs, num_inputs))

# %% wrong linear_net fixed-size: the sizes of the example
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.Linear(2, 1))

# %% right init_net: through .data
def init_net(net, sd):
    net[0].weight.data.normal_(0, sd)
    net[0].bias.data.fill_(0)
    return net

# %% right init_net: NumPy's generator under no_grad
def init_net(net, sd):
    import numpy as np
    weight, bias = net.parameters()
    with torch.no_grad():
        weight.copy_(torch.from_numpy(np.random.normal(0, sd, weight.shape)))
        bias *= 0

# %% wrong init_net tracked-write: no no_grad
def init_net(net, sd):
    net[0].weight.normal_(0, sd)
    net[0].bias.zero_()

# %% wrong init_net container-not-layer: no index
def init_net(net, sd):
    nn.init.normal_(net.weight, 0, sd)
    nn.init.zeros_(net.bias)

# %% wrong init_net new-parameters: assigns new ones
def init_net(net, sd):
    net[0].weight = nn.Parameter(sd * torch.randn_like(net[0].weight))
    net[0].bias = nn.Parameter(torch.zeros_like(net[0].bias))

# %% wrong init_net weights-untouched: rebinds a local name
def init_net(net, sd):
    weight = net[0].weight
    weight = torch.normal(0, sd, weight.shape)
    nn.init.zeros_(net[0].bias)

# %% wrong init_net bias-not-zero: forgets the bias
def init_net(net, sd):
    nn.init.normal_(net[0].weight, 0, sd)

# %% wrong init_net sd-as-value: fills with sd
def init_net(net, sd):
    nn.init.constant_(net[0].weight, sd)
    nn.init.zeros_(net[0].bias)

# %% wrong init_net not-normal: rand for randn
def init_net(net, sd):
    net[0].weight.data = sd * torch.rand_like(net[0].weight)
    nn.init.zeros_(net[0].bias)

# %% wrong init_net not-normal: uniform with the right spread
def init_net(net, sd):
    nn.init.uniform_(net[0].weight, -sd * 3**0.5, sd * 3**0.5)
    nn.init.zeros_(net[0].bias)

# %% wrong init_net sd-as-variance: squares it
def init_net(net, sd):
    nn.init.normal_(net[0].weight, 0, sd**2)
    nn.init.zeros_(net[0].bias)

# %% wrong init_net sd-as-mean: passed as the mean
def init_net(net, sd):
    nn.init.normal_(net[0].weight, sd)
    nn.init.zeros_(net[0].bias)

# %% wrong init_net sd-not-used: always 0.01
def init_net(net, sd):
    nn.init.normal_(net[0].weight, std=0.01)
    nn.init.zeros_(net[0].bias)

# %% wrong init_net bias-other-values: noise for every parameter
def init_net(net, sd):
    for parameter in net.parameters():
        nn.init.normal_(parameter, 0, sd)

# %% wrong init_net tracking-lost: switches tracking off to write
def init_net(net, sd):
    net.requires_grad_(False)
    net[0].weight.normal_(0, sd)
    net[0].bias.zero_()

# %% right read_parameters: copies under no_grad
def read_parameters(net):
    with torch.no_grad():
        return [net[0].weight.t().clone(), net[0].bias + 0]

# %% right read_parameters: a deep copy of the state
def read_parameters(net):
    import copy
    weight, bias = copy.deepcopy(net.state_dict()).values()
    return weight.transpose(0, 1), bias

# %% wrong read_parameters frozen: switches the layer's own tracking off
def read_parameters(net):
    net.requires_grad_(False)
    return net[0].weight.T.clone(), net[0].bias.clone()

# %% wrong read_parameters container-not-layer: no index
def read_parameters(net):
    return net.weight.T.detach().clone(), net.bias.detach().clone()

# %% wrong read_parameters stored-layout: no transpose
def read_parameters(net):
    return net[0].weight.detach().clone(), net[0].bias.detach().clone()

# %% wrong read_parameters reshape-for-transpose: right for one output only
def read_parameters(net):
    q, d = net[0].weight.shape
    return net[0].weight.detach().clone().reshape(d, q), net[0].bias.detach().clone()

# %% wrong read_parameters still-tracked: clones only
def read_parameters(net):
    return net[0].weight.T.clone(), net[0].bias.clone()

# %% wrong read_parameters shares-memory: .data only
def read_parameters(net):
    return net[0].weight.data.T, net[0].bias.data

# %% right mean_and_sum_loss: reduces by hand
def mean_and_sum_loss(y_hat, y):
    squares = nn.MSELoss(reduction="none")(y_hat.flatten(), y.flatten())
    return [squares.mean(), squares.sum()]

# %% right mean_and_sum_loss: the functional form in float64
def mean_and_sum_loss(y_hat, y):
    mean = nn.functional.mse_loss(y_hat.double(), y.double().view(-1, 1))
    return mean, mean * len(y)

# %% wrong mean_and_sum_loss class-called-on-data: tensors go to the constructor
def mean_and_sum_loss(y_hat, y):
    return nn.MSELoss(y_hat, y), nn.MSELoss(y_hat, y, reduction="sum")

# %% wrong mean_and_sum_loss mean-and-sum-swapped: sum first
def mean_and_sum_loss(y_hat, y):
    y = y.view_as(y_hat)
    return nn.MSELoss(reduction="sum")(y_hat, y), nn.MSELoss()(y_hat, y)

# %% wrong mean_and_sum_loss default-is-mean: divides the default by n
def mean_and_sum_loss(y_hat, y):
    total = nn.MSELoss()(y_hat, y.view_as(y_hat))
    return total / len(y), total

# %% wrong mean_and_sum_loss half: keeps the half of chapter 01
def mean_and_sum_loss(y_hat, y):
    each = (y_hat - y.view_as(y_hat)) ** 2 / 2
    return each.mean(), each.sum()

# %% wrong mean_and_sum_loss broadcast: no reshape
def mean_and_sum_loss(y_hat, y):
    return nn.MSELoss()(y_hat, y), nn.MSELoss(reduction="sum")(y_hat, y)

# %% wrong mean_and_sum_loss cuts-gradient: Python numbers
def mean_and_sum_loss(y_hat, y):
    mean = nn.MSELoss()(y_hat, y.view_as(y_hat)).item()
    return mean, mean * len(y)

# %% right read_gradients: autograd.grad
def read_gradients(net, loss, X, y):
    return torch.autograd.grad(loss(net(X), y), (net[0].weight, net[0].bias))

# %% right read_gradients: clears by hand and copies
def read_gradients(net, loss, X, y):
    value = loss(net(X), y)
    for p in net.parameters():
        p.grad = torch.zeros_like(p)
    value.backward()
    return [p.grad.clone() for p in net.parameters()]

# %% wrong read_gradients no-gradient-yet: clears after backward
def read_gradients(net, loss, X, y):
    loss(net(X), y).backward()
    net.zero_grad()
    return net[0].weight.grad, net[0].bias.grad

# %% wrong read_gradients values-for-gradients: .data for .grad
def read_gradients(net, loss, X, y):
    net.zero_grad()
    loss(net(X), y).backward()
    return net[0].weight.data, net[0].bias.data

# %% wrong read_gradients transposed-gradient: as in read_parameters
def read_gradients(net, loss, X, y):
    net.zero_grad()
    loss(net(X), y).backward()
    return net[0].weight.grad.T, net[0].bias.grad

# %% wrong read_gradients gradients-pile-up: never clears
def read_gradients(net, loss, X, y):
    loss(net(X), y).backward()
    return net[0].weight.grad, net[0].bias.grad

# %% wrong read_gradients ignores-loss: makes its own
def read_gradients(net, loss, X, y):
    net.zero_grad()
    nn.MSELoss()(net(X), y).backward()
    return net[0].weight.grad, net[0].bias.grad

# %% wrong read_gradients takes-a-step: a whole training step
def read_gradients(net, loss, X, y):
    net.zero_grad()
    loss(net(X), y).backward()
    torch.optim.SGD(net.parameters(), lr=0.03).step()
    return net[0].weight.grad, net[0].bias.grad

# %% right optimizer_step: clears afterwards
def optimizer_step(net, loss, optimizer, X, y):
    l = loss(net(X), y)
    l.backward()
    optimizer.step()
    optimizer.zero_grad()
    return float(l)

# %% right optimizer_step: through read_gradients
def optimizer_step(net, loss, optimizer, X, y):
    before = loss(net(X), y).item()
    net[0].weight.grad, net[0].bias.grad = read_gradients(net, loss, X, y)
    optimizer.step()
    return before

# %% right optimizer_step: counts on read_gradients to leave the gradients in the net
def optimizer_step(net, loss, optimizer, X, y):
    before = loss(net(X), y).item()
    read_gradients(net, loss, X, y)
    optimizer.step()
    return before

# %% wrong optimizer_step nothing-moves: clears between backward and step
def optimizer_step(net, loss, optimizer, X, y):
    l = loss(net(X), y)
    l.backward()
    optimizer.zero_grad()
    optimizer.step()
    return l.item()

# %% wrong optimizer_step gradients-pile-up: zero_grad without parentheses
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad
    l = loss(net(X), y)
    l.backward()
    optimizer.step()
    return l.item()

# %% wrong optimizer_step ignores-loss: makes its own
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = nn.MSELoss()(net(X), y)
    l.backward()
    optimizer.step()
    return l.item()

# %% wrong optimizer_step ignores-optimizer: updates by hand
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(net(X), y)
    l.backward()
    for p in net.parameters():
        p.data -= optimizer.param_groups[0]["lr"] * p.grad
    return l.item()

# %% wrong optimizer_step loss-after-step: measures again
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    loss(net(X), y).backward()
    optimizer.step()
    return loss(net(X), y).item()

# %% wrong optimizer_step backward-on-number: item too early
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(net(X), y).item()
    l.backward()
    optimizer.step()
    return l

# %% wrong optimizer_step loss-as-tensor: no item
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(net(X), y)
    l.backward()
    optimizer.step()
    return l

# %% right train_concise: the book's loop, with prints
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, trainer, losses = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr), []
    for epoch in range(num_epochs):
        for X, y in loader:
            l = loss(net(X), y)
            trainer.zero_grad()
            l.backward()
            trainer.step()
        losses.append(float(loss(net(features), labels)))
        print(f"epoch {epoch + 1} of {len(loader)} batches, loss {losses[-1]:f}")
    return losses

# %% right train_concise: earlier answers, and a new optimiser each epoch
def train_concise(net, loader, features, labels, lr, num_epochs):
    def epoch():
        optimizer = torch.optim.SGD(net.parameters(), lr=lr)
        for X, y in loader:
            optimizer_step(net, lambda a, b: mean_and_sum_loss(a, b)[0], optimizer, X=X, y=y)
        w, b = read_parameters(net)
        return ((features @ w + b - labels) ** 2).mean().item()
    return [epoch() for _ in range(num_epochs)]

# %% wrong train_concise nothing-moves: trains a new net
def train_concise(net, loader, features, labels, lr, num_epochs):
    net = linear_net(features.shape[1], 1)
    loss, trainer, losses = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr), []
    for epoch in range(num_epochs):
        for X, y in loader:
            l = optimizer_step(net, loss, trainer, X, y)
        losses.append(loss(net(features), labels).item())
    return losses

# %% wrong train_concise gradients-pile-up: never clears
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, trainer, losses = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr), []
    for epoch in range(num_epochs):
        for X, y in loader:
            loss(net(X), y).backward()
            trainer.step()
        losses.append(loss(net(features), labels).item())
    return losses

# %% wrong train_concise summed-loss: sums
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, trainer, losses = nn.MSELoss(reduction="sum"), torch.optim.SGD(net.parameters(), lr), []
    for epoch in range(num_epochs):
        for X, y in loader:
            l = optimizer_step(net, loss, trainer, X, y)
        losses.append(loss(net(features), labels).item())
    return losses

# %% wrong train_concise one-epoch: return inside the loop
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, trainer, losses = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr), []
    for epoch in range(num_epochs):
        for X, y in loader:
            l = optimizer_step(net, loss, trainer, X, y)
        losses.append(loss(net(features), labels).item())
        return losses

# %% wrong train_concise halved-steps: converts the rate
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, trainer, losses = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr / 2), []
    for epoch in range(num_epochs):
        for X, y in loader:
            l = optimizer_step(net, loss, trainer, X, y)
        losses.append(loss(net(features), labels).item())
    return losses

# %% wrong train_concise one-step-per-epoch: the step slipped out of the loop
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, trainer, losses = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr), []
    for epoch in range(num_epochs):
        for X, y in loader:
            pass
        l = optimizer_step(net, loss, trainer, X, y)
        losses.append(loss(net(features), labels).item())
    return losses

# %% wrong train_concise ignores-loader: full batch
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, trainer, losses = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr), []
    for epoch in range(num_epochs):
        optimizer_step(net, loss, trainer, features, labels)
        losses.append(loss(net(features), labels).item())
    return losses

# %% wrong train_concise batches-stored: lists the loader once
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, trainer, losses = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr), []
    loader = list(loader)
    for epoch in range(num_epochs):
        for X, y in loader:
            l = optimizer_step(net, loss, trainer, X, y)
        losses.append(loss(net(features), labels).item())
    return losses

# %% wrong train_concise own-start-or-rate: initialises again
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, trainer, losses = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr), []
    init_net(net, 0.01)
    for epoch in range(num_epochs):
        for X, y in loader:
            l = optimizer_step(net, loss, trainer, X, y)
        losses.append(loss(net(features), labels).item())
    return losses

# %% wrong train_concise not-one-loss-per-epoch: records every batch
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, trainer, losses = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr), []
    for epoch in range(num_epochs):
        for X, y in loader:
            l = optimizer_step(net, loss, trainer, X, y)
            losses.append(loss(net(features), labels).item())
    return losses

# %% wrong train_concise last-batch-loss: records the last batch
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, trainer, losses = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr), []
    for epoch in range(num_epochs):
        for X, y in loader:
            l = optimizer_step(net, loss, trainer, X, y)
        losses.append(l)
    return losses

# %% wrong train_concise loss-as-tensor: no item
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, trainer, losses = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr), []
    for epoch in range(num_epochs):
        for X, y in loader:
            l = optimizer_step(net, loss, trainer, X, y)
        losses.append(loss(net(features), labels))
    return losses

# %% right matching_lr: a table
def matching_lr(scratch_lr, batch_size, reduction):
    return {"mean": 0.5, "sum": 0.5 / batch_size}[reduction] * scratch_lr

# %% right matching_lr: a tensor
def matching_lr(scratch_lr, batch_size, reduction):
    return torch.tensor(scratch_lr) / 2 / batch_size ** (reduction == "sum")

# %% wrong matching_lr forgets-the-half: only the batch size
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr if reduction == "mean" else scratch_lr / batch_size

# %% wrong matching_lr wrong-direction: doubles
def matching_lr(scratch_lr, batch_size, reduction):
    return 2 * scratch_lr if reduction == "mean" else 2 * scratch_lr / batch_size

# %% wrong matching_lr batch-size-misplaced: ignores the reduction
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr / 2

# %% wrong matching_lr batch-size-misplaced: cases swapped
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr / 2 if reduction == "sum" else scratch_lr / 2 / batch_size

# %% right repaired_regression: flattens the predictions
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            cost = criterion(net(inputs).squeeze(1), targets)
            trainer.zero_grad()
            cost.backward()
            trainer.step()

# %% right repaired_regression: keeps the sum and divides it
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            cost = criterion(net(inputs), targets.view(-1, 1)) / len(targets)
            trainer.zero_grad()
            cost.backward()
            trainer.step()

# %% wrong repaired_regression gradients-pile-up: copied unchanged
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for inputs, targets in batches:
            cost = criterion(net(inputs), targets)
            cost.backward()
            trainer.step()

# %% wrong repaired_regression gradients-pile-up: the other two repaired
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for inputs, targets in batches:
            cost = criterion(net(inputs).squeeze(1), targets)
            cost.backward()
            trainer.step()

# %% wrong repaired_regression gradients-pile-up: drops zero_grad altogether
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            cost = criterion(net(inputs).squeeze(1), targets)
            cost.backward()
            trainer.step()

# %% wrong repaired_regression summed-loss: only the clearing repaired
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            cost = criterion(net(inputs), targets)
            trainer.zero_grad()
            cost.backward()
            trainer.step()

# %% wrong repaired_regression summed-loss: the other two repaired
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            cost = criterion(net(inputs).squeeze(1), targets)
            trainer.zero_grad()
            cost.backward()
            trainer.step()

# %% wrong repaired_regression broadcast: the other two repaired
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            cost = criterion(net(inputs), targets)
            trainer.zero_grad()
            cost.backward()
            trainer.step()

# %% wrong repaired_regression nothing-moves: clears just before the step
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            cost = criterion(net(inputs).squeeze(1), targets)
            cost.backward()
            trainer.zero_grad()
            trainer.step()

# %% wrong repaired_regression short-batch: divides the rate by the first batch's size
def repaired_regression(net, batches, lr, num_epochs):
    trainer = torch.optim.SGD(net.parameters(), lr=lr / len(batches[0][1]))
    for _ in range(num_epochs):
        for X, y in batches:
            optimizer_step(net, nn.MSELoss(reduction="sum"), trainer, X, y[:, None])

# %% right huber_loss: a strict comparison
def huber_loss(y_hat, y, delta):
    e = y_hat - y.view_as(y_hat)
    return torch.where(e.abs() < delta, 0.5 * e**2, delta * e.abs() - 0.5 * delta**2)

# %% right huber_loss: clamps the slope
def huber_loss(y_hat, y, delta):
    e = y_hat - y.view_as(y_hat)
    pull = e.clamp(-delta, delta)
    return pull * (e - pull / 2)

# %% wrong huber_loss if-on-tensor: a Python if
def huber_loss(y_hat, y, delta):
    e = y_hat - y.view_as(y_hat)
    return 0.5 * e**2 if e.abs() < delta else delta * e.abs() - 0.5 * delta**2

# %% wrong huber_loss broadcast: no reshape
def huber_loss(y_hat, y, delta):
    e = y_hat - y
    return torch.where(e.abs() < delta, 0.5 * e**2, delta * e.abs() - 0.5 * delta**2)

# %% wrong huber_loss reduced: takes the mean
def huber_loss(y_hat, y, delta):
    e = y_hat - y.view_as(y_hat)
    return torch.where(e.abs() < delta, 0.5 * e**2, delta * e.abs() - 0.5 * delta**2).mean()

# %% wrong huber_loss signed-error: compares the signed error
def huber_loss(y_hat, y, delta):
    e = y_hat - y.view_as(y_hat)
    return torch.where(e < delta, 0.5 * e**2, delta * e.abs() - 0.5 * delta**2)

# %% wrong huber_loss slope-of-one: the plain absolute error
def huber_loss(y_hat, y, delta):
    e = y_hat - y.view_as(y_hat)
    return torch.where(e.abs() < delta, 0.5 * e**2, e.abs())

# %% wrong huber_loss pieces-do-not-meet: no constant term
def huber_loss(y_hat, y, delta):
    e = y_hat - y.view_as(y_hat)
    return torch.where(e.abs() < delta, 0.5 * e**2, delta * e.abs())

# %% wrong huber_loss capped: flat beyond delta
def huber_loss(y_hat, y, delta):
    e = y_hat - y.view_as(y_hat)
    return 0.5 * e.clamp(-delta, delta) ** 2

# %% wrong huber_loss slope-of-one: right only for delta = 1
def huber_loss(y_hat, y, delta):
    e = y_hat - y.view_as(y_hat)
    return torch.where(e.abs() < delta, 0.5 * e**2, e.abs() - 0.5)

# %% wrong huber_loss curved-part: the pieces exchanged
def huber_loss(y_hat, y, delta):
    e = y_hat - y.view_as(y_hat)
    return torch.where(e.abs() > delta, e**2 / 2, delta * e.abs() - 0.5 * delta**2)

# %% wrong huber_loss curved-part-doubled: no half
def huber_loss(y_hat, y, delta):
    e = y_hat - y.view_as(y_hat)
    return torch.where(e.abs() < delta, e**2, delta * e.abs() - 0.5 * delta**2)

# %% wrong huber_loss ready-made: torch's own
def huber_loss(y_hat, y, delta):
    e = y_hat - y.view_as(y_hat)
    return nn.HuberLoss(reduction="none", delta=delta)(e, 0 * e)

# %% wrong huber_loss books-version: divided by delta
def huber_loss(y_hat, y, delta):
    a = (y_hat - y.reshape(-1, 1)).abs()
    return torch.where(a > delta, a - delta / 2, a**2 / (2 * delta))

# %% wrong huber_loss always-straight: the smaller of the two pieces
def huber_loss(y_hat, y, delta):
    a = (y_hat - y.reshape(-1, 1)).abs()
    return torch.minimum(a * a / 2, delta * a - delta * delta / 2)

# %% right outlier_damage: an inner function, and a tensor for a result
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(labels):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0.0)
        trainer = torch.optim.SGD(net.parameters(), lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, trainer, features, labels)
        return read_parameters(net)
    (w1, b1), (w2, b2) = fit(clean), fit(spoiled)
    return (((w1 - w2) ** 2).sum() + (b1 - b2) ** 2) ** 0.5

# %% right outlier_damage: plain tensors
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    A = torch.cat([features, torch.ones(len(features), 1)], 1)
    thetas = [torch.zeros(A.shape[1], 1, requires_grad=True) for _ in range(2)]
    for _ in range(num_steps):
        total = loss(A @ thetas[0], clean) + loss(A @ thetas[1], spoiled)
        thetas = [t - lr * g for t, g in zip(thetas, torch.autograd.grad(total, thetas))]
    return torch.dist(*thetas).item()

# %% wrong outlier_damage random-start: the usual small weights
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(labels):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0.01)
        trainer = torch.optim.SGD(net.parameters(), lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, trainer, features, labels)
        return read_parameters(net)
    (w1, b1), (w2, b2) = fit(clean), fit(spoiled)
    return (((w1 - w2) ** 2).sum() + (b1 - b2) ** 2) ** 0.5

# %% wrong outlier_damage fits-are-equal: the clean labels twice
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(labels):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0.0)
        trainer = torch.optim.SGD(net.parameters(), lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, trainer, features, clean)
        return read_parameters(net)
    (w1, b1), (w2, b2) = fit(clean), fit(spoiled)
    return (((w1 - w2) ** 2).sum() + (b1 - b2) ** 2) ** 0.5

# %% wrong outlier_damage second-fit-continues: one net for both
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    net = linear_net(features.shape[1], 1)
    init_net(net, 0.0)
    def fit(labels):
        trainer = torch.optim.SGD(net.parameters(), lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, trainer, features, labels)
        return read_parameters(net)
    (w1, b1), (w2, b2) = fit(clean), fit(spoiled)
    return (((w1 - w2) ** 2).sum() + (b1 - b2) ** 2) ** 0.5

# %% wrong outlier_damage bias-left-out: weights only
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(labels):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0.0)
        trainer = torch.optim.SGD(net.parameters(), lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, trainer, features, labels)
        return read_parameters(net)
    (w1, b1), (w2, b2) = fit(clean), fit(spoiled)
    return (((w1 - w2) ** 2).sum()) ** 0.5

# %% wrong outlier_damage squared-distance: no root
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(labels):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0.0)
        trainer = torch.optim.SGD(net.parameters(), lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, trainer, features, labels)
        return read_parameters(net)
    (w1, b1), (w2, b2) = fit(clean), fit(spoiled)
    return (((w1 - w2) ** 2).sum() + (b1 - b2) ** 2)

# %% wrong outlier_damage ignores-loss: always MSELoss
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(labels):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0.0)
        trainer = torch.optim.SGD(net.parameters(), lr)
        for _ in range(num_steps):
            optimizer_step(net, nn.MSELoss(), trainer, features, labels)
        return read_parameters(net)
    (w1, b1), (w2, b2) = fit(clean), fit(spoiled)
    return (((w1 - w2) ** 2).sum() + (b1 - b2) ** 2) ** 0.5


# %% wrong outlier_damage lengths-added: one norm for each tensor
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(y):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0)
        optimizer = torch.optim.SGD(net.parameters(), lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, optimizer, features, y)
        return read_parameters(net)

    (w1, b1), (w2, b2) = fit(clean), fit(spoiled)
    return ((w1 - w2).norm() + (b1 - b2).norm()).item()


# %% wrong outlier_damage absolute-differences: the Manhattan distance
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(y):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0)
        optimizer = torch.optim.SGD(net.parameters(), lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, optimizer, features, y)
        return read_parameters(net)

    (w1, b1), (w2, b2) = fit(clean), fit(spoiled)
    return ((w1 - w2).abs().sum() + (b1 - b2).abs()).item()


# %% wrong train_concise first-batch-only: one batch per epoch with next(iter)
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt, out = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr), []
    for _ in range(num_epochs):
        X, y = next(iter(loader))
        optimizer_step(net, loss, opt, X, y)
        out.append(loss(net(features), labels).item())
    return out

# %% wrong train_concise not-an-iterator: next on the loader itself
def train_concise(net, loader, features, labels, lr, num_epochs):
    X, y = next(loader)
    return [optimizer_step(net, nn.MSELoss(), torch.optim.SGD(net.parameters(), lr), X, y)]


# %% wrong train_concise running-loss: the mean of the batches
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr)
    out = []
    for epoch in range(num_epochs):
        total = 0
        for X, y in loader:
            total += optimizer_step(net, loss, opt, X, y)
        out.append(total / len(loader))
    return out


# %% wrong train_concise loss-of-batches: records the absolute loss
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, trainer, history = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr), []
    for _ in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, trainer, X, y)
        history.append(nn.L1Loss()(net(features), labels).item())
    return history


# %% wrong train_concise measuring-trains: measures with optimizer_step
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, trainer, losses = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr), []
    for _ in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, trainer, X, y)
        losses.append(optimizer_step(net, loss, trainer, features, labels))
    return losses

# %% wrong outlier_damage one-fit-stays: one optimiser for two nets
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    a, c = linear_net(features.shape[1], 1), linear_net(features.shape[1], 1)
    init_net(a, 0); init_net(c, 0)
    opt = torch.optim.SGD(a.parameters(), lr)
    for _ in range(num_steps):
        optimizer_step(a, loss, opt, features, clean)
        optimizer_step(c, loss, opt, features, spoiled)
    v = lambda n: torch.cat([p.detach().flatten() for p in n.parameters()])
    return (v(a) - v(c)).norm().item()

# %% wrong outlier_damage lengths-subtracted: subtracts the norms
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def length(y):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0)
        trainer = torch.optim.SGD(net.parameters(), lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, trainer, features, y)
        return torch.vstack(read_parameters(net)).norm().item()
    return abs(length(spoiled) - length(clean))


# %% wrong load_array rows-left-out: splits off test data
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    k = int(0.8 * len(X))
    ds = TensorDataset(X[:k], y[:k]) if is_train else TensorDataset(X[k:], y[k:])
    return DataLoader(ds, batch_size, shuffle=is_train)


# %% wrong init_net partly-filled: only the first row
def init_net(net, sd):
    with torch.no_grad():
        net[0].weight[0].normal_(0, sd)
        net[0].bias[0] = 0


# %% wrong init_net sd-as-value: swapped mean and sd
def init_net(net, sd):
    nn.init.normal_(net[0].weight, sd, 0)
    nn.init.zeros_(net[0].bias)


# %% wrong init_net draws-repeated: one row broadcast
def init_net(net, sd):
    with torch.no_grad():
        net[0].weight[:] = sd * torch.randn(net[0].in_features)
        net[0].bias.zero_()


# %% wrong init_net old-weights-kept: rescales the default uniform weights instead of drawing normal ones
def init_net(net, sd):
    with torch.no_grad():
        net[0].weight.mul_(sd / net[0].weight.std())
        net[0].bias.zero_()


# %% wrong init_net scaled-by-size: xavier with gain
def init_net(net, sd):
    nn.init.xavier_normal_(net[0].weight, gain=sd)
    nn.init.zeros_(net[0].bias)


# %% wrong read_parameters not-tensors: lists
def read_parameters(net):
    return net[0].weight.T.tolist(), net[0].bias.tolist()


# %% wrong train_concise bias-frozen: only the weight is optimised
def train_concise(net, loader, features, labels, lr, num_epochs):
    mse, opt, out = nn.MSELoss(), torch.optim.SGD([net[0].weight], lr=lr), []
    for _ in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, mse, opt, X, y)
        out.append(mse(net(features), labels).item())
    return out


# %% wrong train_concise mean-of-means: mean of batch means after the epoch
def train_concise(net, loader, features, labels, lr, num_epochs):
    mse, opt, out = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr), []
    for _ in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, mse, opt, X, y)
        out.append(sum(mse(net(X), y).item() for X, y in loader) / len(loader))
    return out


# %% wrong train_concise loss-never-changes: prediction computed once before training
def train_concise(net, loader, features, labels, lr, num_epochs):
    mse, opt, out = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr), []
    pred = net(features)
    for _ in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, mse, opt, X, y)
        out.append(mse(pred, labels).item())
    return out


# %% wrong repaired_regression batches-joined: joins the batches
def repaired_regression(net, batches, lr, num_epochs):
    X, y = torch.cat([a for a, _ in batches]), torch.cat([c for _, c in batches])
    t = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        t.zero_grad()
        nn.MSELoss()(net(X), y[:, None]).backward()
        t.step()


# %% wrong huber_loss capped: caps the error itself, so the loss is flat beyond delta
def huber_loss(y_hat, y, delta):
    resid = y_hat - y.reshape(-1, 1)
    limited = torch.clip(resid, min=-delta, max=delta)
    return limited**2 / 2


# %% wrong huber_loss always-curved: maximum of the pieces
def huber_loss(y_hat, y, delta):
    a = (y_hat - y.reshape(-1, 1)).abs()
    return torch.maximum(a ** 2 / 2, delta * (a - delta / 2))


# %% wrong huber_loss pieces-added: adds both pieces
def huber_loss(y_hat, y, delta):
    a = (y_hat - y.reshape(-1, 1)).abs()
    return a ** 2 / 2 + (a > delta) * delta * (a - delta / 2)


# %% wrong huber_loss regrouped: concatenates the groups
def huber_loss(y_hat, y, delta):
    a = (y_hat - y.reshape(-1, 1)).abs()
    return torch.cat([a[a <= delta] ** 2 / 2, delta * (a[a > delta] - delta / 2)]).reshape(-1, 1)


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


# %% wrong outlier_damage largest-difference: largest difference
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(y):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0)
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
        return torch.cat([p.detach().flatten() for p in net.parameters()])
    return (fit(clean) - fit(spoiled)).abs().max().item()


# %% wrong outlier_damage step-per-example: one example at a time
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(y):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0)
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for _ in range(num_steps):
            for a, c in zip(features, y):
                optimizer_step(net, loss, opt, a, c)
        return torch.cat([p.detach().flatten() for p in net.parameters()])
    return (fit(clean) - fit(spoiled)).norm().item()


# %% wrong init_net constant-weights: fills all weights with one and the same random number
def init_net(net, sd):
    nn.init.constant_(net[0].weight, sd * torch.randn(1).item())
    nn.init.constant_(net[0].bias, 0)


# %% wrong huber_loss straight-part: in-place masks applied in sequence
def huber_loss(y_hat, y, delta):
    a = (y_hat - y.reshape(-1, 1)).abs()
    out = a.clone()
    out[out > delta] = delta * (out[out > delta] - delta / 2)
    out[out <= delta] = out[out <= delta] ** 2 / 2
    return out
