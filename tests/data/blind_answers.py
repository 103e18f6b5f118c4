# Answers written from the exercises' text alone, before any check was seen (model-written, model-labelled).
# Each is headed "right|wrong FUNCTION [CAUSE]: the style or the true cause" and replaces that answer cell.
# CAUSE is the name of the message that a model judged to state that cause.

# %% right linreg: book
def linreg(X, w, b):
    return torch.matmul(X, w) + b

# %% right linreg: typed and defensive with asserts
def linreg(X: torch.Tensor, w: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    assert X.ndim == 2 and w.shape == (X.shape[1], 1) and b.shape == (1,)
    print("X", X.shape)
    return torch.addmm(b, X, w)

# %% wrong linreg product-reversed: transposes w as in the formula w^T x
def linreg(X, w, b):
    return w.T @ X + b

# %% wrong linreg dot-on-matrix: torch.dot used for a matrix product
def linreg(X, w, b):
    return torch.dot(X, w) + b

# %% right synthetic_data: numpy generator
def synthetic_data(w, b, num_examples):
    import numpy as np
    rng = np.random.default_rng()
    X = rng.standard_normal((num_examples, w.numel()))
    y = X @ w.numpy() + b + rng.normal(scale=0.01, size=num_examples)
    return torch.from_numpy(X).float(), torch.from_numpy(y).float().unsqueeze(1)

# %% wrong synthetic_data global-variable: uses global true_w and true_b
true_w, true_b = torch.tensor([2, -3.4]), 4.2
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(true_w))
    y = X @ true_w + true_b + 0.01 * torch.randn(num_examples)
    return X, y.reshape(-1, 1)

# %% wrong synthetic_data broadcast: flat prediction + column noise broadcasts to n*n, then reshaped
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    y = X @ w + b + 0.01 * torch.randn(num_examples, 1)
    return X, y.reshape(-1, 1)

# %% right squared_loss: book
def squared_loss(y_hat, y):
    return (y_hat - y.reshape(y_hat.shape)) ** 2 / 2

# %% right squared_loss: float64 inside, branch
def squared_loss(y_hat, y):
    if y.dim() == 1:
        y = y[:, None]
    d = y_hat.double() - y.double()
    return (d * d / 2).to(y_hat.dtype)

# %% wrong squared_loss broadcast: result of reshape thrown away
def squared_loss(y_hat, y):
    y.reshape(y_hat.shape)
    return (y_hat - y) ** 2 / 2

# %% right gaussian_likelihood_steps: floats and math.pi
import math
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    a = (2 * math.pi * sigma**2) ** -0.5 * math.e ** (-0.5 * ((y - y_hat) / sigma) ** 2)
    b = 0.5 * math.log(2 * math.pi) + sympy.ln(sigma) + 0.5 * (y - y_hat)**2 / sigma**2
    c = n / 2 * sympy.log(2 * math.pi * sigma**2) + S / 2 / sigma**2
    return [a, b, c, (S / n) ** (1 / 2)]

# %% wrong gaussian_likelihood_steps exponent-brackets: precedence: / 2 * sigma**2 multiplies by the variance
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = sympy.exp(-(y - y_hat)**2 / 2 * sigma**2) / (sigma * sympy.sqrt(2 * sympy.pi))
    return p, -sympy.log(p), None, None

# %% right normal_equation_steps: plain
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r.T @ r / 2, A.T @ r, (A.T @ A).inv() @ A.T @ y

# %% right normal_equation_steps: expanded, floats, norm
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, 0.5 * r.dot(r), A.T @ A @ theta - A.T @ y, (A.T @ A) ** -1 @ (A.T @ y)

# %% wrong normal_equation_steps product-reversed: outer product r r^T for the loss
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r @ r.T / 2, A.T @ r, (A.T @ A).inv() @ A.T @ y

# %% wrong normal_equation_steps not-square: inverts A as if it were square
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r.T @ r / 2, A.T @ r, A.inv() @ y

# %% right least_squares: numpy float64, ones first
def least_squares(X, y):
    import numpy as np
    A = np.c_[np.ones(len(X)), X.numpy()]
    t = np.linalg.solve(A.T @ A, A.T @ y.numpy())
    t = torch.tensor(t, dtype=torch.float32)
    return t[1:], t[0]

# %% wrong least_squares bias-misplaced: ones put first but bias read from the end
def least_squares(X, y):
    A = torch.cat([torch.ones(len(X), 1), X], dim=1)
    theta = torch.linalg.solve(A.T @ A, A.T @ y)
    return theta[:-1], theta[-1]

# %% right init_linreg: book
def init_linreg(num_features):
    w = torch.normal(0, 0.01, size=(num_features, 1), requires_grad=True)
    b = torch.zeros(1, requires_grad=True)
    return w, b

# %% right init_linreg: old Chinese port, numpy
import numpy as np
def init_linreg(num_inputs):
    w = torch.tensor(np.random.normal(0, 0.01, (num_inputs, 1)), dtype=torch.float32)
    b = torch.zeros(1, dtype=torch.float32)
    w.requires_grad_(requires_grad=True)
    b.requires_grad_(requires_grad=True)
    return [w, b]

# %% wrong init_linreg not-a-leaf: scaled after tracking: not a leaf
def init_linreg(num_features):
    return torch.randn(num_features, 1, requires_grad=True) / 100, torch.zeros(1, requires_grad=True)

# %% wrong init_linreg bias-shape: torch.zeros(0) for a zero bias
def init_linreg(num_features):
    return torch.normal(0, 0.01, (num_features, 1), requires_grad=True), torch.zeros(0, requires_grad=True)

# %% right linreg_gradient: loop
def linreg_gradient(X, y, w, b):
    gw, gb = torch.zeros_like(w), torch.zeros_like(b)
    for xi, yi in zip(X, y):
        r = xi @ w + b - yi
        gw += (r * xi).unsqueeze(1)
        gb += r
    return gw / len(X), gb / len(X)

# %% wrong linreg_gradient residual-without-bias: bias left out of the residual
def linreg_gradient(X, y, w, b):
    r = X @ w - y
    return X.T @ r / len(X), r.mean(0)

# %% wrong linreg_gradient wrong-size: divides by d, not n
def linreg_gradient(X, y, w, b):
    r = X @ w + b - y
    n = X.shape[1]
    return X.T @ r / n, r.sum(0) / n

# %% right data_iter: book
import random
def data_iter(batch_size, features, labels):
    num_examples = len(features)
    indices = list(range(num_examples))
    random.shuffle(indices)
    for i in range(0, num_examples, batch_size):
        batch_indices = torch.tensor(indices[i: min(i + batch_size, num_examples)])
        yield features[batch_indices], labels[batch_indices]

# %% right data_iter: iterator class
class data_iter:
    def __init__(self, batch_size, features, labels):
        self.bs, self.X, self.y = batch_size, features, labels
        self.order, self.at = torch.randperm(len(features)), 0
    def __iter__(self):
        return self
    def __next__(self):
        if self.at >= len(self.order):
            raise StopIteration
        rows = self.order[self.at:self.at + self.bs]
        self.at += self.bs
        return self.X[rows], self.y[rows]

# %% wrong data_iter range-without-step: range without a step: overlapping batches
def data_iter(batch_size, features, labels):
    idx = torch.randperm(len(features))
    for i in range(0, len(features)):
        rows = idx[i:i + batch_size]
        yield features[rows], labels[rows]

# %% right sgd: typed and defensive
@torch.no_grad()
def sgd(params: list[torch.Tensor], lr: float, batch_size: int) -> None:
    if batch_size <= 0:
        raise ValueError("batch_size must be positive")
    for p in params:
        if p.grad is None:
            continue
        p.add_(p.grad, alpha=-lr / batch_size)
        p.grad = None

# %% wrong sgd gradient-kept: zero_ indented outside the loop: only last gradient cleared
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for param in params:
            param -= lr * param.grad / batch_size
        param.grad.zero_()

# %% wrong sgd not-called: torch.no_grad without brackets
def sgd(params, lr, batch_size):
    with torch.no_grad:
        for param in params:
            param -= lr * param.grad / batch_size
            param.grad.zero_()

# %% right train_linreg: book
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    net, loss, out = linreg, squared_loss, []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            l = loss(net(X, w, b), y)
            l.sum().backward()
            sgd([w, b], lr, len(X))
        with torch.no_grad():
            train_l = loss(net(features, w, b), labels)
            print(f'epoch {epoch + 1}, loss {float(train_l.mean()):f}')
            out.append(float(train_l.mean()))
    return out

# %% right train_linreg: evaluates through a second data_iter pass
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    hist = []
    for _ in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, X.shape[0])
        total = 0.0
        with torch.no_grad():
            for X, y in data_iter(batch_size, features, labels):
                total += squared_loss(linreg(X, w, b), y).sum().item()
        hist.append(total / len(features))
    return hist

# %% wrong train_linreg one-step-per-epoch: sgd dedented: one step per epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    hist = []
    for _ in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).sum().backward()
        sgd([w, b], lr, len(X))
        hist.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return hist

# %% wrong train_linreg all-data-for-batch: each step uses all the data, not the batch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    hist = []
    for _ in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(features, w, b), labels).sum().backward()
            sgd([w, b], lr, len(X))
        hist.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return hist

# %% right repaired_descent: reuses earlier functions, detaches
def repaired_descent(X, y, lr, num_steps):
    w = torch.zeros(X.shape[1], 1, requires_grad=True)
    b = torch.zeros(1, requires_grad=True)
    for _ in range(num_steps):
        squared_loss(linreg(X, w, b), y).sum().backward()
        sgd([w, b], lr, len(y))
    return w.detach(), b.detach()

# %% wrong repaired_descent broadcast: y.T does nothing to a flat tensor: broadcast bug left
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.t()
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
        weight.grad.zero_(); bias.grad.zero_()
    return weight, bias

# %% right learning_rate_sweep: train_linreg full batch
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w = torch.zeros(X.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        out.append(train_linreg(X, y, w, b, lr, len(X), num_steps)[-1])
    return out

# %% right learning_rate_sweep: repaired_descent
def learning_rate_sweep(X, y, rates, num_steps):
    return [squared_loss(linreg(X, *repaired_descent(X, y.flatten(), r, num_steps)), y).mean().item() for r in rates]

# %% wrong learning_rate_sweep random-start: starts from init_linreg, not zero
def learning_rate_sweep(X, y, rates, num_steps):
    return [train_linreg(X, y, *init_linreg(X.shape[1]), lr, len(X), num_steps)[-1] for lr in rates]

# %% wrong learning_rate_sweep gradients-pile-up: gradients never cleared
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w = torch.zeros(X.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        for _ in range(num_steps):
            squared_loss(linreg(X, w, b), y).mean().backward()
            with torch.no_grad():
                w -= lr * w.grad
                b -= lr * b.grad
        out.append(squared_loss(linreg(X, w, b), y).mean().item())
    return out

# %% right gradient_scatter: autograd on copies
def gradient_scatter(X, y, w, b, batch_size):
    import math
    def grad(Xb, yb):
        v = w.detach().clone().requires_grad_(True)
        return torch.autograd.grad(squared_loss(linreg(Xb, v, b), yb).mean(), v)[0]
    g = grad(X, y)
    gs = [grad(a, c) for a, c in zip(X.split(batch_size), y.split(batch_size))]
    return math.sqrt(sum(torch.norm(k - g) ** 2 for k in gs) / len(gs))

# %% wrong gradient_scatter fraction-as-count: K = n / batch_size is a float in range
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    K = len(X) / batch_size
    total = 0
    for k in range(K):
        s = slice(k * batch_size, (k + 1) * batch_size)
        total += ((linreg_gradient(X[s], y[s], w, b)[0] - g) ** 2).sum().item()
    return (total / K) ** 0.5

# %% right fit_under_noise: plain
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    w2, b2 = least_squares(X, y)
    return squared_loss(linreg(X, w2, b2), y).mean().item(), max((w2 - w).abs().max().item(), (b2 - b).abs().item())

# %% wrong fit_under_noise no-half: MSE without the half
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    w2, b2 = least_squares(X, y)
    return ((linreg(X, w2, b2) - y) ** 2).mean().item(), max((w2 - w).abs().max().item(), (b2 - b).abs().item())

# %% right standardise: plain
def standardise(X, X_train):
    return (X - X_train.mean(0)) / X_train.std(0)

# %% right standardise: column loop with statistics
def standardise(X, X_train):
    import statistics
    out = X.clone()
    for j in range(X.shape[1]):
        col = X_train[:, j].tolist()
        out[:, j] = (X[:, j] - statistics.mean(col)) / statistics.stdev(col)
    return out

# %% wrong standardise own-statistics: deviation from X, mean from X_train
def standardise(X, X_train):
    return (X - X_train.mean(0)) / X.std(0)

# %% wrong standardise return-in-loop: return inside the column loop
def standardise(X, X_train):
    out = X.clone()
    for j in range(X.shape[1]):
        out[:, j] = (X[:, j] - X_train[:, j].mean()) / X_train[:, j].std()
        return out

# %% wrong train_linreg same-batches: list(data_iter) once outside the epoch loop
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    hist = []
    bs = list(data_iter(batch_size, features, labels))
    for _ in range(num_epochs):
        for X, y in bs:
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(X))
        hist.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return hist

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

# %% wrong load_array no-dataset: no TensorDataset: loader over the pair itself
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(data_arrays, batch_size, shuffle=is_train)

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

# %% right init_net: book
def init_net(net, sd):
    net[0].weight.data.normal_(0, sd)
    net[0].bias.data.fill_(0)

# %% wrong init_net container-not-layer: net.weight without indexing the container
def init_net(net, sd):
    nn.init.normal_(net.weight, 0, sd)
    nn.init.zeros_(net.bias)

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

# %% right mean_and_sum_loss: by hand, flat
def mean_and_sum_loss(y_hat, y):
    e = y_hat.flatten() - y.flatten()
    s = e @ e
    return s / e.numel(), s

# %% wrong mean_and_sum_loss class-called-on-data: tensors passed to the constructor
def mean_and_sum_loss(y_hat, y):
    y = y.reshape(y_hat.shape)
    return nn.MSELoss(y_hat, y), nn.MSELoss(y_hat, y, reduction="sum")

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

# %% right matching_lr: dict lambda
matching_lr = lambda eta, n, how: 0.5 * eta / {"mean": 1, "sum": n}[how]

# %% wrong matching_lr brackets: precedence: / 2 * batch_size
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr / 2 if reduction == "mean" else scratch_lr / 2 * batch_size

# %% wrong matching_lr no-return: half-finished: no sum branch
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return scratch_lr / 2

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

# %% right one_hot: index assignment
def one_hot(y, num_classes):
    Y = torch.zeros(len(y), num_classes)
    Y[range(len(y)), y] = 1
    return Y

# %% right one_hot: local variable named one_hot, scatter
def one_hot(y: torch.Tensor, num_classes: int) -> torch.Tensor:
    one_hot = torch.zeros(y.size(0), num_classes, dtype=torch.float32, device=y.device)
    return one_hot.scatter_(1, y.long().unsqueeze(1), 1.0)

# %% wrong one_hot fixed-value: hard-coded 3 classes
def one_hot(y, num_classes):
    return torch.eye(3)[y]

# %% right softmax: numpy
import numpy as np
def softmax(X):
    a = X.detach().numpy().astype(np.float64)
    e = np.exp(a - a.max(axis=1, keepdims=True))
    return torch.from_numpy(e / e.sum(axis=1, keepdims=True))

# %% wrong softmax max-returns-pair: max(dim) returns a pair; .values forgotten
def softmax(X):
    e = torch.exp(X - X.max(dim=1, keepdim=True))
    return e / e.sum(1, keepdim=True)

# %% wrong softmax not-normalised: shift only in the numerator [effect overflow]
def softmax(X):
    return torch.exp(X - X.amax(1, keepdim=True)) / torch.exp(X).sum(1, keepdim=True)

# %% right tempered_softmax: plain
def tempered_softmax(X, temperature):
    return softmax(X / temperature)

# %% wrong tempered_softmax changes-input: in-place /= on X
def tempered_softmax(X, temperature):
    X /= temperature
    return softmax(X)

# %% right one_hot_likelihood_steps: plain
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p; n1, n2, n3 = n; y1, y2, y3 = y
    return p1 * p3 * p1, p1**n1 * p2**n2 * p3**n3, p1**y1 * p2**y2 * p3**y3, p2

# %% right one_hot_likelihood_steps: step 3 as the sum y.p, equal for every one-hot label
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p; n1, n2, n3 = n; y1, y2, y3 = y
    return p1 * p3 * p1, p1**n1 * p2**n2 * p3**n3, y1 * p1 + y2 * p2 + y3 * p3, p2

# %% wrong one_hot_likelihood_steps wrong-variable: dog taken as class 2 in step 1
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p; n1, n2, n3 = n; y1, y2, y3 = y
    return p1 * p2 * p1, p1**n1 * p2**n2 * p3**n3, p1**y1 * p2**y2 * p3**y3, p2

# %% wrong one_hot_likelihood_steps caret: ^ for powers
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p; n1, n2, n3 = n; y1, y2, y3 = y
    return p1 * p3 * p1, p1^n1 * p2^n2 * p3^n3, None, None

# %% right label_likelihood: loops
def label_likelihood(y_hat, Y):
    out = torch.ones(len(Y))
    for i in range(Y.shape[0]):
        for j in range(Y.shape[1]):
            out[i] *= y_hat[i][j] ** Y[i][j]
    return out

# %% wrong label_likelihood one-number: prod without dim
def label_likelihood(y_hat, Y):
    return torch.prod(y_hat ** Y)

# %% right data_log_likelihood: plain
def data_log_likelihood(y_hat, Y):
    return label_likelihood(y_hat, Y).log().sum()

# %% right data_log_likelihood: typed and defensive with clamp
def data_log_likelihood(y_hat, Y):
    return torch.sum(Y * torch.log(y_hat.clamp_min(1e-12))).item()

# %% wrong data_log_likelihood mean-for-sum+negated: two at once: negative and mean
def data_log_likelihood(y_hat, Y):
    return -label_likelihood(y_hat, Y).log().mean()

# %% wrong data_log_likelihood function-scope: log(y_hat * Y): log of zeros
def data_log_likelihood(y_hat, Y):
    return torch.log(y_hat * Y).sum()

# %% right cross_entropy_steps: unexpanded logs
def cross_entropy_steps(p, y, r, z):
    a = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    c = r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    return [a * c, sympy.log(a * c), -y.dot(p.applyfunc(sympy.log)), sympy.log(1 / p[2])]

# %% wrong cross_entropy_steps symbol-left-in: step 4 keeps y3 unsubstituted
def cross_entropy_steps(p, y, r, z):
    a = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    c = r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    return a * c, sympy.log(a * c), -sympy.log(a), -y[2] * sympy.log(p[2])

# %% wrong cross_entropy_steps minus-on-first-term: minus sign on the first term only
def cross_entropy_steps(p, y, r, z):
    from sympy import log
    a = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    c = r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    return a * c, log(a * c), -y[0] * log(p[0]) + y[1] * log(p[1]) + y[2] * log(p[2]), -log(p[2])

# %% right cross_entropy: typed and defensive, gather and clamp at 1e-12
def cross_entropy(y_hat: torch.Tensor, y: torch.Tensor, eps: float = 1e-12) -> torch.Tensor:
    assert torch.allclose(y_hat.sum(1), torch.ones(len(y)), atol=1e-4), "rows must be probabilities"
    return -y_hat.gather(1, y.view(-1, 1)).clamp_min(eps).log()

# %% wrong cross_entropy labels-as-rows: y_hat[y] picks rows
def cross_entropy(y_hat, y):
    return -torch.log(y_hat[y])

# %% right entropy: epsilon
def entropy(P):
    return -(P * torch.log(P + 1e-12)).sum(dim=1)

# %% wrong entropy changes-input: overwrites the zeros of P in place
def entropy(P):
    P[P == 0] = 1
    return -(P * P.log()).sum(1)

# %% right stable_logsumexp: plain
def stable_logsumexp(X):
    m = X.amax(1)
    return m + (X - m[:, None]).exp().sum(1).log()

# %% wrong stable_logsumexp broadcast: keepdim max added to flat sum: (n, n)
def stable_logsumexp(X):
    m = X.amax(1, keepdim=True)
    return m + (X - m).exp().sum(1).log()

# %% wrong stable_logsumexp shift-not-restored: max subtracted again rather than added
def stable_logsumexp(X):
    m = X.amax(1)
    return (X - m[:, None]).exp().sum(1).log() - m

# %% right loss_from_scores: plain
def loss_from_scores(O, y):
    return stable_logsumexp(O) - O[torch.arange(len(y)), y]

# %% right loss_from_scores: torch.logsumexp and one_hot
def loss_from_scores(O, y):
    return torch.logsumexp(O, 1) - (O * one_hot(y, O.shape[1])).sum(1)

# %% wrong loss_from_scores through-probabilities: softmax then log with an epsilon
def loss_from_scores(O, y):
    return -torch.log(softmax(O)[range(len(y)), y] + 1e-9)

# %% right softmax_gradient_steps: Matrix result, E**, variable named diff
def softmax_gradient_steps(o, y):
    e = o.applyfunc(lambda v: sympy.E**v)
    diff = e / sum(e) - y
    return [e[0], 1 / (1 + sympy.exp(o[1] - o[0]) + sympy.exp(o[2] - o[0])), y[0], diff[0], diff]

# %% wrong softmax_gradient_steps first-label-everywhere: copy-paste: y[0] in all three entries
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(k) for k in o)
    g = [sympy.exp(o[j]) / S - y[0] for j in range(3)]
    return sympy.exp(o[0]), sympy.exp(o[0]) / S, y[0], g[0], g

# %% right score_gradient: plain
def score_gradient(O, y):
    return softmax(O) - one_hot(y, O.shape[1])

# %% right score_gradient: logsumexp and F.one_hot
import torch.nn.functional as F
def score_gradient(O, y):
    return (O - stable_logsumexp(O)[:, None]).exp() - F.one_hot(y, O.shape[-1])

# %% wrong score_gradient indices-as-one-hot: subtracts class indices
def score_gradient(O, y):
    return softmax(O) - y.reshape(-1, 1)

# %% wrong score_gradient wrong-size: len(O) as the class count
def score_gradient(O, y):
    return softmax(O) - one_hot(y, len(O))

# %% wrong score_gradient whole-columns: colon indexing subtracts 1 from whole columns
def score_gradient(O, y):
    G = softmax(O)
    G[:, y] -= 1
    return G

# %% right softmax_descent_step: outer products on clones
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    W2, b2 = W.clone(), b.clone()
    for x, g in zip(X, G):
        W2 -= lr / len(X) * torch.outer(x, g)
        b2 -= lr / len(X) * g
    return [W2, b2]

# %% wrong softmax_descent_step no-axis: G.mean() without dim: the bias never moves
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    return W - lr * X.T @ G / len(X), b - lr * G.mean()

# %% wrong loss_from_scores predicted-class: subtracts the row max for the true score
def loss_from_scores(O, y):
    return stable_logsumexp(O) - O.amax(1)

# %% right flatten_images: numpy
def flatten_images(images):
    a = images.numpy().astype("float32") / 255.0
    return torch.from_numpy(a.reshape(a.shape[0], -1))

# %% wrong flatten_images fixed-size: hard-coded 784
def flatten_images(images):
    return images.reshape(-1, 784).float() / 255

# %% wrong flatten_images images-merged+not-scaled: two at once: flatten() of everything and no scaling
def flatten_images(images):
    return images.flatten().float()

# %% right class_scores: plain
def class_scores(X, W, b):
    return X @ W + b

# %% right class_scores: einsum lambda
class_scores = lambda x, w, bias: torch.einsum("nd,dq->nq", x, w) + bias[None, :]

# %% wrong class_scores transpose-misplaced: W.T as in nn.Linear
def class_scores(X, W, b):
    return X @ W.T + b

# %% right first_loss: by experiment
def first_loss(q):
    return F.cross_entropy(torch.zeros(1, q), torch.tensor([0]))

# %% wrong first_loss fixed-value: hard-coded 10
def first_loss(num_classes):
    return math.log(10)

# %% right accuracy: book
def accuracy(y_hat, y):
    if len(y_hat.shape) > 1 and y_hat.shape[1] > 1:
        y_hat = y_hat.argmax(axis=1)
    cmp = y_hat.type(y.dtype) == y
    return float(cmp.type(y.dtype).sum())

# %% right accuracy: MNIST example style
def accuracy(y_hat, y):
    pred = y_hat.argmax(dim=1, keepdim=True)
    return pred.eq(y.view_as(pred)).sum()

# %% wrong accuracy broadcast: keepdim predictions broadcast against flat y
def accuracy(y_hat, y):
    return (y_hat.argmax(1, keepdim=True) == y).sum().item()

# %% wrong accuracy values-or-positions: max values, not indices
def accuracy(y_hat, y):
    return (y_hat.max(1)[0] == y).sum().item()

# %% right evaluate_model: book Accumulator
class Accumulator:
    def __init__(self, n):
        self.data = [0.0] * n
    def add(self, *args):
        self.data = [a + float(b) for a, b in zip(self.data, args)]
    def __getitem__(self, idx):
        return self.data[idx]
def evaluate_model(net, data_iter):
    if isinstance(net, torch.nn.Module):
        net.eval()
    metric = Accumulator(3)
    with torch.no_grad():
        for X, y in data_iter:
            metric.add(F.cross_entropy(net(X), y) * y.numel(), accuracy(net(X), y), y.numel())
    return metric[0] / metric[2], metric[1] / metric[2]

# %% wrong evaluate_model one-batch-only: return inside the loop
def evaluate_model(model, batches):
    total = right = n = 0
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            total += F.cross_entropy(o, y, reduction="sum").item()
            right += accuracy(o, y)
            n += len(y)
            return total / n, float(right / n)

# %% right scratch_epoch: plain
def scratch_epoch(W, b, batches, lr):
    total = n = 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            for p in (W, b):
                p -= lr * p.grad
                p.grad.zero_()
        total += l.item() * len(y); n += len(y)
    return total / n

# %% right scratch_epoch: autograd.grad
def scratch_epoch(W, b, batches, lr):
    import numpy as np
    ls, ns = [], []
    for X, y in batches:
        l = F.cross_entropy(X @ W + b, y)
        gW, gb = torch.autograd.grad(l, (W, b))
        W.data.sub_(lr * gW); b.data.sub_(lr * gb)
        ls.append(l.item()); ns.append(len(y))
    return np.average(ls, weights=ns)

# %% wrong scratch_epoch rebinds: W = W - ... rebinding under no_grad
def scratch_epoch(W, b, batches, lr):
    total = n = 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            W = W - lr * W.grad
            b = b - lr * b.grad
        W.grad.zero_(); b.grad.zero_()
        total += l.item() * len(y); n += len(y)
    return total / n

# %% wrong scratch_epoch return-in-loop: return inside the loop
def scratch_epoch(W, b, batches, lr):
    total = n = 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            for p in (W, b):
                p -= lr * p.grad
                p.grad.zero_()
        total += l.item() * len(y); n += len(y)
        return total / n

# %% right train_classifier: nn.Module subclass
class SoftmaxRegression(nn.Module):
    def __init__(self, d, q):
        super().__init__()
        self.fc = nn.Linear(d, q)
        self.fc.weight.data.zero_(); self.fc.bias.data.zero_()
    def forward(self, x):
        return self.fc(x.view(x.size(0), -1))
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = SoftmaxRegression(num_inputs, num_classes)
    opt, crit = torch.optim.SGD(model.parameters(), lr=lr), nn.CrossEntropyLoss()
    for epoch in range(num_epochs):
        model.train()
        for X, y in batches:
            crit(model(X), y).backward()
            opt.step(); opt.zero_grad()
        print(epoch, evaluate_model(model, batches))
    return model.eval()

# %% wrong train_classifier random-start: only the weight is zeroed
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    nn.init.zeros_(net[1].weight)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            opt.zero_grad(); F.cross_entropy(net(X), y).backward(); opt.step()
    return net

# %% right repaired_classifier: log_softmax and NLL, clear after
def repaired_classifier(net, batches, lr):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float() / 255.
        nn.NLLLoss()(net(rows).log_softmax(dim=1), answers).backward()
        trainer.step()
        trainer.zero_grad()
    return net

# %% wrong repaired_classifier gradients-pile-up: zero_grad deleted rather than moved
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        criterion(net(flatten_images(pictures)), answers).backward()
        trainer.step()

# %% wrong repaired_classifier extra-division: scales twice
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        trainer.zero_grad()
        criterion(net(flatten_images(pictures) / 255), answers).backward()
        trainer.step()

# %% right confusion_matrix: bincount
def confusion_matrix(pred, true, k):
    return torch.bincount(true * k + pred, minlength=k * k).view(k, k)

# %% wrong confusion_matrix wrong-size: loops over num_classes, not the examples
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes)
    for i in range(num_classes):
        C[y[i], predicted[i]] += 1
    return C

# %% right worst_mistakes: argsort
def worst_mistakes(scores, y, k):
    l = F.cross_entropy(scores, y, reduction="none")
    rows = (scores.argmax(1) != y).nonzero().flatten()
    return rows[l[rows].argsort(descending=True)][:k]

# %% right worst_mistakes: mask and topk
def worst_mistakes(scores, y, k):
    wrong = scores.argmax(1) != y
    l = F.cross_entropy(scores, y, reduction="none").masked_fill(~wrong, -math.inf)
    return l.topk(min(k, int(wrong.sum()))).indices.tolist()

# %% wrong worst_mistakes positions-among-mistakes: positions within the filtered list
def worst_mistakes(scores, y, k):
    l = F.cross_entropy(scores, y, reduction="none")
    return l[scores.argmax(1) != y].argsort(descending=True)[:k]

# %% wrong worst_mistakes default-reduction: reduction left at mean
def worst_mistakes(scores, y, k):
    l = F.cross_entropy(scores, y)
    rows = (scores.argmax(1) != y).nonzero().flatten()
    return rows[l[rows].argsort(descending=True)][:k]

# %% wrong worst_mistakes squeezes-all: squeeze() collapses when there is exactly one mistake
def worst_mistakes(scores, y, k):
    l = F.cross_entropy(scores, y, reduction="none")
    rows = (scores.argmax(1) != y).nonzero().squeeze()
    return rows[l[rows].argsort(descending=True)][:k]

# %% right scratch_epoch: counts by len(batches.dataset), as the PyTorch tutorial does
def scratch_epoch(W, b, batches, lr):
    total = 0.0
    for X, y in batches:
        l = F.cross_entropy(X @ W + b, y)
        l.backward()
        with torch.no_grad():
            W -= lr * W.grad; b -= lr * b.grad
        W.grad = b.grad = None
        total += l.item() * len(y)
    return total / len(batches.dataset)

# %% wrong scratch_epoch global-variable: loops over the global train_loader
train_loader = [(torch.rand(8, 784), torch.arange(8))]
def scratch_epoch(W, b, batches, lr):
    total = n = 0
    for X, y in train_loader:
        l = F.cross_entropy(X @ W + b, y); l.backward()
        with torch.no_grad():
            W -= lr * W.grad; b -= lr * b.grad
        W.grad = b.grad = None
        total += l.item() * len(y); n += len(y)
    return total / n
