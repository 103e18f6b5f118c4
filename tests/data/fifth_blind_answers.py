# These answers are model-written and model-labelled. The checks were tuned on them afterwards.
# They were written from the student notebooks alone. The remark of one with two mistakes begins TWO.

# %% right linreg: torch.mm with a named intermediate
def linreg(X, w, b):
    """The predictions for the rows of X, as a column."""
    weighted = torch.mm(X, w)
    return torch.add(weighted, b)

# %% wrong linreg elementwise-product: entrywise product in place of the matrix product
def linreg(X, w, b):
    """The predictions for the rows of X, as a column."""
    y_hat = X * w + b
    return y_hat

# %% wrong linreg product-reversed: copies w transposed times x from the formula for one example
def linreg(X, w, b):
    return torch.matmul(w.T, X) + b

# %% right synthetic_data: flat labels with noise added in place, reshaped at the end
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, (num_examples, len(w)))
    y = torch.mv(X, w.float()) + b
    y += torch.normal(0, 0.01, y.shape)
    return X, y.unsqueeze(1)

# %% wrong synthetic_data broadcast: flat signal plus a column of noise broadcasts to a square
def synthetic_data(w, b, num_examples):
    d = w.shape[0]
    X = torch.randn(num_examples, d)
    eps = torch.randn(num_examples, 1) * 0.01
    y = X @ w + b + eps
    return X, y

# %% wrong synthetic_data shared-noise: one noise draw shared by all labels
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    noise = 0.01 * torch.randn(1)
    return X, (X @ w + b + noise).reshape(-1, 1)

# %% wrong synthetic_data uniform-features+variance-for-deviation: TWO features are uniform because of rand; the variance is used as the noise's standard deviation
def synthetic_data(w, b, num_examples):
    sigma = 0.01
    X = torch.rand(num_examples, len(w))
    y = X @ w.reshape(-1, 1) + b
    y = y + torch.normal(0, sigma**2, size=(num_examples, 1))
    return X, y

# %% wrong squared_loss broadcast: flat labels are not reshaped and broadcast to a square
def squared_loss(y_hat, y):
    r = y_hat - y
    return 0.5 * r * r

# %% wrong squared_loss half-inside-square: the half is inside the square
def squared_loss(y_hat, y):
    return ((y_hat - y.view(-1, 1)) / 2) ** 2

# %% wrong squared_loss reduced+result-unused: TWO the result of reshape is thrown away; takes the mean instead of one loss per example
def squared_loss(y_hat, y):
    y.reshape(y_hat.shape)
    loss = (y_hat - y) ** 2 / 2
    return loss.mean()

# %% right gaussian_likelihood_steps: variance form, with imported names
from sympy import exp, log, pi, sqrt

def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    var = sigma**2
    p = exp(-((y - y_hat) ** 2) / (2 * var)) / sqrt(2 * pi * var)
    return [p, -log(p), n * log(2 * pi * var) / 2 + S / (2 * var), sqrt(S) / sqrt(n)]

# %% wrong gaussian_likelihood_steps constant-once: the constant is not multiplied by n
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    step1 = 1 / c * sympy.exp(-(y - y_hat) ** 2 / (2 * sigma**2))
    step2 = sympy.log(c) + (y - y_hat) ** 2 / (2 * sigma**2)
    step3 = sympy.log(c) + S / (2 * sigma**2)
    step4 = sympy.sqrt(S / n)
    return step1, step2, step3, step4

# %% wrong gaussian_likelihood_steps exponent-brackets+best-variance: TWO missing brackets multiply the exponent by sigma squared; gives the best variance instead of sigma
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    dens = sympy.exp(-(y - y_hat)**2 / 2*sigma**2) / (sigma*sympy.sqrt(2*sympy.pi))
    nll1 = -sympy.log(dens)
    nll = n*sympy.log(sigma*sympy.sqrt(2*sympy.pi)) + S/(2*sigma**2)
    return dens, nll1, nll, S/n

# %% wrong normal_equation_steps sign: residual is label minus prediction
def normal_equation_steps(A, y, theta):
    r = y - A @ theta
    J = r.T @ r / 2
    grad = -A.T @ r
    return r, J, grad, (A.T @ A).inv() @ A.T @ y

# %% wrong normal_equation_steps no-half: the gradient keeps a factor 2 that the half cancels
def normal_equation_steps(A, y, theta):
    res = A * theta - y
    loss = sum(e**2 for e in res) / 2
    gradient = 2 * A.T * res
    best = (A.T * A).inv() * A.T * y
    return res, loss, gradient, best

# %% right least_squares: ones column first, unpacked to match
def least_squares(X, y):
    A = torch.hstack((torch.ones_like(y), X))
    theta = torch.linalg.solve(A.t().mm(A), A.t().mm(y))
    return theta[1:], theta[0]

# %% wrong least_squares bias-misplaced: ones column is put first but the bias is read from the end
def least_squares(X, y):
    n = X.shape[0]
    A = torch.cat([torch.ones(n, 1), X], dim=1)
    theta = torch.linalg.solve(A.T @ A, A.T @ y)
    w = theta[:-1]
    b = theta[-1]
    return w, b

# %% wrong least_squares no-ones: fits w without a ones column and takes the mean residual as bias
def least_squares(X, y):
    w = torch.linalg.solve(X.T @ X, X.T @ y)
    b = (y - X @ w).mean(dim=0)
    return w, b

# %% right init_linreg: scales first, switches tracking on afterwards
def init_linreg(num_features):
    w = torch.randn(num_features, 1) / 100
    b = torch.tensor([0.0])
    w.requires_grad = True
    b.requires_grad = True
    return w, b

# %% wrong init_linreg not-a-leaf: scaling after requires_grad makes w a non-leaf
def init_linreg(num_features):
    w = 0.01 * torch.randn((num_features, 1), requires_grad=True)
    b = torch.zeros((1,), requires_grad=True)
    return (w, b)

# %% wrong init_linreg untracked+spread: TWO weights have standard deviation 1; the bias is not tracked
def init_linreg(num_features):
    w = torch.randn(num_features, 1, requires_grad=True)
    b = torch.zeros(1)
    return w, b

# %% wrong linreg_gradient summed: gradient of the sum, not divided by n
def linreg_gradient(X, y, w, b):
    err = linreg(X, w, b) - y
    dw = X.T @ err
    db = err.sum(dim=0)
    return dw, db

# %% wrong linreg_gradient subtraction-reversed+factor-two: TWO residual has the wrong sign; factor 2 as if the loss had no half
def linreg_gradient(X, y, w, b):
    m = len(X)
    diff = y - (X @ w + b)
    grad_w = (2 / m) * X.T @ diff
    grad_b = (2 / m) * diff.sum().reshape(1)
    return grad_w, grad_b

# %% right data_iter: Python's shuffle and a list of batches
import random

def data_iter(batch_size, features, labels):
    order = random.sample(range(len(labels)), len(labels))
    batches = []
    while order:
        now, order = order[:batch_size], order[batch_size:]
        batches.append((features[now], labels[now]))
    return batches

# %% wrong data_iter drops-last: floor division drops the short last batch
def data_iter(batch_size, features, labels):
    idx = torch.randperm(len(features))
    n_batches = len(features) // batch_size
    for k in range(n_batches):
        sel = idx[k * batch_size:(k + 1) * batch_size]
        yield features[sel], labels[sel]

# %% wrong data_iter no-shuffle: shuffles the indices but never uses them
import random

def data_iter(batch_size, features, labels):
    n = len(features)
    indices = list(range(n))
    random.shuffle(indices)
    for i in range(0, n, batch_size):
        j = min(i + batch_size, n)
        yield features[i:j], labels[i:j]

# %% wrong data_iter unpaired: TWO features and labels are shuffled separately; the slice ends one row early
def data_iter(batch_size, features, labels):
    n = features.shape[0]
    Xs = features[torch.randperm(n)]
    ys = labels[torch.randperm(n)]
    for start in range(0, n, batch_size):
        end = start + batch_size - 1
        yield Xs[start:end], ys[start:end]

# %% right sgd: no_grad as a decorator, sub_ with alpha
@torch.no_grad()
def sgd(params, lr, batch_size):
    for p in params:
        p.sub_(p.grad, alpha=lr / batch_size)
        p.grad = None

# %% wrong sgd rebinds: rebinds the loop variable instead of updating in place
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            g = p.grad / batch_size
            p.grad.zero_()
            p = p - lr * g

# %% wrong sgd gradient-kept: clearing is outside the loop, so only the last gradient is cleared
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for param in params:
            param -= lr * param.grad / batch_size
        param.grad.zero_()

# %% wrong sgd no-division+not-called: TWO does not divide by the batch size; zero_ is named but not called
def sgd(params, lr, batch_size):
    for theta in params:
        with torch.no_grad():
            theta -= lr * theta.grad
        theta.grad.zero_

# %% right train_linreg: mean loss, with the learning rate scaled back by the batch length
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def one_epoch():
        for xb, yb in data_iter(batch_size, features, labels):
            (squared_loss(linreg(xb, w, b), yb).mean() * len(xb)).backward()
            sgd([w, b], lr, len(xb))
        return squared_loss(linreg(features, w.detach(), b.detach()), labels).mean().item()

    return [one_epoch() for _ in range(num_epochs)]

# %% wrong train_linreg divided-twice: backward on the mean, so sgd divides by the batch size twice
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    history = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(X, w, b), y).mean()
            loss.backward()
            sgd([w, b], lr, X.shape[0])
        with torch.no_grad():
            history.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return history

# %% wrong train_linreg generator-used-up: the generator is made once and is empty after the first epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    batches = data_iter(batch_size, features, labels)
    out = []
    for e in range(num_epochs):
        for X, y in batches:
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(y))
        full = squared_loss(linreg(features, w, b), labels)
        out.append(full.mean().item())
    return out

# %% wrong train_linreg loss-of-one-batch+short-batch: TWO passes the nominal batch size for the short batch; records the last batch's loss
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            l = squared_loss(linreg(X, w, b), y)
            l.sum().backward()
            sgd([w, b], lr, batch_size)
        losses.append(l.mean().item())
    return losses

# %% right repaired_descent: reuses the chapter's functions
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        squared_loss(linreg(X, weight, bias), y).sum().backward()
        sgd([weight, bias], lr, len(X))
    return weight, bias

# %% wrong repaired_descent gradient-kept: the bias's gradient is never cleared
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.reshape(-1, 1)  # bug 1
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad  # bug 2
            weight.grad.zero_()  # bug 3
    return weight, bias

# %% wrong repaired_descent broadcast: y.T leaves flat labels flat, so they still broadcast
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.T
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
        weight.grad = None
        bias.grad = None
    return weight, bias

# %% wrong learning_rate_sweep carried-over: parameters are not reset between rates
def learning_rate_sweep(X, y, rates, num_steps):
    w = torch.zeros(X.shape[1], 1)
    b = torch.zeros(1)
    results = []
    for rate in rates:
        for _ in range(num_steps):
            gw, gb = linreg_gradient(X, y, w, b)
            w, b = w - rate * gw, b - rate * gb
        results.append(squared_loss(linreg(X, w, b), y).mean().item())
    return results

# %% wrong learning_rate_sweep stray-draw: TWO starts from random weights; reports the loss from before the last step
def learning_rate_sweep(X, y, rates, num_steps):
    final = []
    for lr in rates:
        w, b = init_linreg(X.shape[1])
        for i in range(num_steps):
            L = squared_loss(linreg(X, w, b), y).mean()
            L.backward()
            sgd([w, b], lr, 1)
        final.append(L.item())
    return final

# %% right gradient_scatter: split and stack
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    gs = torch.stack([linreg_gradient(a, c, w, b)[0] for a, c in zip(X.split(batch_size), y.split(batch_size))])
    return ((gs - g).norm() / len(gs) ** 0.5).item()

# %% wrong gradient_scatter mean-distance: mean of the distances instead of their root mean square
import numpy as np

def gradient_scatter(X, y, w, b, batch_size):
    g, _ = linreg_gradient(X, y, w, b)
    dists = []
    for i in range(0, len(X), batch_size):
        gk, _ = linreg_gradient(X[i:i + batch_size], y[i:i + batch_size], w, b)
        dists.append(torch.sqrt(((gk - g) ** 2).sum()).item())
    return float(np.mean(dists))

# %% wrong gradient_scatter shuffled: uses shuffled batches instead of the stored order
def gradient_scatter(X, y, w, b, batch_size):
    full = linreg_gradient(X, y, w, b)[0]
    total, K = 0, 0
    for Xk, yk in data_iter(batch_size, X, y):
        total += (linreg_gradient(Xk, yk, w, b)[0] - full).pow(2).sum().item()
        K += 1
    return (total / K) ** 0.5

# %% wrong fit_under_noise loss-on-clean-labels: the loss is measured against the clean labels
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b)
    w_fit, b_fit = least_squares(X, y + sigma * noise)
    loss = squared_loss(linreg(X, w_fit, b_fit), y).mean()
    err = max((w_fit - w).abs().max(), (b_fit - b).abs().max())
    return loss.item(), err.item()

# %% wrong fit_under_noise signed-error: takes the absolute value after the maximum
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    w2, b2 = least_squares(X, y)
    errors = torch.cat([(w2 - w).flatten(), b2 - b])
    return squared_loss(X @ w2 + b2, y).mean().item(), abs(errors.max().item())

# %% wrong fit_under_noise no-half+bias-ignored: TWO the loss has no half; the bias is left out of the largest error
def fit_under_noise(X, w, b, noise, sigma):
    labels = linreg(X, w, b) + noise * sigma
    w_hat, b_hat = least_squares(X, labels)
    mse = torch.mean((linreg(X, w_hat, b_hat) - labels) ** 2)
    return float(mse), float(torch.max(torch.abs(w_hat - w)))

# %% right standardise: a loop over the columns of a copy
def standardise(X, X_train):
    Z = X.clone()
    for j in range(X.shape[1]):
        col = X_train[:, j]
        Z[:, j] = (X[:, j] - col.mean()) / col.std(unbiased=False)
    return Z

# %% wrong standardise pooled: one mean and deviation for the whole table
def standardise(X, X_train):
    mu = torch.mean(X_train)
    s = torch.std(X_train)
    return (X - mu) / s

# %% wrong standardise brackets: missing brackets divide only the mean
def standardise(X, X_train):
    return X - X_train.mean(axis=0) / X_train.std(axis=0)

# %% wrong standardise variance-for-deviation+changes-input: TWO divides by the variance; changes X in place
def standardise(X, X_train):
    mean, spread = X_train.mean(dim=0), X_train.var(dim=0)
    X -= mean
    X /= spread
    return X

# %% right load_array: unpacks the pair and branches
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    ds = TensorDataset(X, y)
    if is_train:
        return DataLoader(ds, batch_size=batch_size, shuffle=True, drop_last=False)
    else:
        return DataLoader(ds, batch_size=batch_size)

# %% wrong load_array tuple-not-unpacked: the pair is not unpacked for TensorDataset
def load_array(data_arrays, batch_size, is_train=True):
    dataset = TensorDataset(data_arrays)
    return DataLoader(dataset, batch_size, shuffle=is_train)

# %% wrong load_array shuffles-test-data: always shuffles
def load_array(data_arrays, batch_size, is_train=True):
    data = TensorDataset(data_arrays[0], data_arrays[1])
    loader = DataLoader(data, batch_size=batch_size, shuffle=True)
    return loader

# %% wrong linear_net bare-layer: returns the bare layer without a Sequential
def linear_net(num_inputs, num_outputs):
    net = nn.Linear(in_features=num_inputs, out_features=num_outputs, bias=True)
    return net

# %% wrong linear_net tuple-not-unpacked: passes a list to Sequential as in Keras
def linear_net(num_inputs, num_outputs):
    model = nn.Sequential([nn.Linear(num_inputs, num_outputs)])
    return model

# %% right init_net: copies into the parameters under no_grad
def init_net(net, sd):
    W, b = net.parameters()
    with torch.no_grad():
        W.copy_(sd * torch.randn_like(W))
        b[:] = 0

# %% wrong init_net sd-as-mean: sd is passed in the place of the mean
def init_net(net, sd):
    nn.init.normal_(net[0].weight, sd)
    nn.init.constant_(net[0].bias, 0)

# %% wrong init_net new-parameters: replaces the parameter objects
def init_net(net, sd):
    layer = net[0]
    layer.weight = nn.Parameter(torch.randn(layer.weight.shape) * sd)
    layer.bias = nn.Parameter(torch.zeros(layer.bias.shape))

# %% wrong init_net bias-not-zero+sd-not-used: TWO the standard deviation is fixed at 0.01; the bias is left as it was
def init_net(net, sd):
    net[0].weight.data.normal_(0, 0.01)
    return net

# %% right read_parameters: copies from the state dict
def read_parameters(net):
    state = net.state_dict()
    return state["0.weight"].transpose(0, 1).clone(), state["0.bias"].clone()

# %% wrong read_parameters shares-memory: detached views, not copies
def read_parameters(net):
    w = net[0].weight.data.t()
    b = net[0].bias.data
    return w, b

# %% wrong read_parameters reshape-for-transpose: reshapes instead of transposing
def read_parameters(net):
    q, d = net[0].weight.shape
    w = net[0].weight.detach().clone().reshape(d, q)
    b = net[0].bias.detach().clone()
    return w, b

# %% wrong read_parameters stored-layout+still-tracked: TWO the weight is not transposed; the clones still require a gradient
def read_parameters(net):
    layer = net[0]
    return layer.weight.clone(), layer.bias.clone()

# %% wrong mean_and_sum_loss class-called-on-data: tensors are given to the loss's constructor
def mean_and_sum_loss(y_hat, y):
    y = y.reshape(-1, 1)
    return nn.MSELoss(y_hat, y, reduction="mean"), nn.MSELoss(y_hat, y, reduction="sum")

# %% wrong mean_and_sum_loss half: keeps the half from chapter 01
def mean_and_sum_loss(y_hat, y):
    each = (y_hat - y.reshape(y_hat.shape)) ** 2 / 2
    return each.mean(), each.sum()

# %% wrong mean_and_sum_loss cuts-gradient+broadcast: TWO flat labels are not reshaped; item makes the results non-differentiable
def mean_and_sum_loss(y_hat, y):
    mean_loss = nn.MSELoss()
    sum_loss = nn.MSELoss(reduction="sum")
    return mean_loss(y_hat, y).item(), sum_loss(y_hat, y).item()

# %% right read_gradients: autograd.grad, leaving .grad alone
def read_gradients(net, loss, X, y):
    return torch.autograd.grad(loss(net(X), y), [net[0].weight, net[0].bias])

# %% wrong read_gradients gradients-pile-up: old gradients are not cleared
def read_gradients(net, loss, X, y):
    l = loss(net(X), y)
    l.backward()
    gw, gb = net[0].weight.grad.clone(), net[0].bias.grad.clone()
    net.zero_grad()
    return gw, gb

# %% wrong read_gradients transposed-gradient: transposes the weight's gradient as in read_parameters
def read_gradients(net, loss, X, y):
    net.zero_grad()
    loss(net(X), y).backward()
    return net[0].weight.grad.detach().clone().T, net[0].bias.grad.detach().clone()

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

# %% wrong optimizer_step backward-on-number: calls backward on the loss object
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(net(X), y)
    loss.backward()
    optimizer.step()
    return l.item()

# %% wrong optimizer_step not-called: step is named but not called
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    y_hat = net(X)
    cost = loss(y_hat, y)
    cost.backward()
    optimizer.step
    return cost.item()

# %% wrong optimizer_step gradients-pile-up+loss-after-step: TWO gradients are never cleared; returns the loss after the update
def optimizer_step(net, loss, optimizer, X, y):
    loss(net(X), y).backward()
    optimizer.step()
    with torch.no_grad():
        return loss(net(X), y).item()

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

# %% wrong matching_lr wrong-direction: doubles the rate instead of halving it
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return 2 * scratch_lr
    elif reduction == "sum":
        return 2 * scratch_lr / batch_size

# %% wrong matching_lr brackets: missing brackets multiply by the batch size
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr / 2 if reduction == "mean" else scratch_lr / 2*batch_size

# %% wrong matching_lr batch-size-misplaced: TWO forgets the half; mean and sum are swapped
def matching_lr(scratch_lr, batch_size, reduction):
    rates = {"mean": scratch_lr / batch_size, "sum": scratch_lr}
    return rates[reduction]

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

# %% wrong repaired_regression broadcast: labels are made a row instead of a column
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="mean")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            cost = criterion(net(inputs), targets.unsqueeze(0))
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

# %% wrong huber_loss signed-error: the condition tests the signed error
def huber_loss(y_hat, y, delta):
    e = y_hat - y.reshape(y_hat.shape)
    return torch.where(e <= delta, e**2 / 2, delta * (e.abs() - delta / 2))

# %% wrong huber_loss if-on-tensor: a Python if on a whole tensor
def huber_loss(y_hat, y, delta):
    e = torch.abs(y_hat - y.view_as(y_hat))
    if e <= delta:
        return 0.5 * e**2
    else:
        return delta * (e - 0.5 * delta)

# %% wrong huber_loss slope-of-one+broadcast: TWO flat labels are not reshaped; the outer piece lacks the factor delta
def huber_loss(y_hat, y, delta):
    a = (y_hat - y).abs()
    small = a * a / 2
    big = a - delta / 2
    return torch.where(a < delta, small, big)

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

# %% right one_hot: comparison with arange
def one_hot(y, num_classes):
    return (y.unsqueeze(-1) == torch.arange(num_classes)) * 1.0

# %% wrong one_hot whole-columns: a colon sets whole columns
def one_hot(y, num_classes):
    Y = torch.zeros(len(y), num_classes)
    Y[:, y] = 1
    return Y

# %% wrong one_hot width-from-labels+not-floats: TWO the width comes from the largest label; the result is an integer tensor
def one_hot(y, num_classes):
    rows = []
    for label in y:
        row = [0] * (int(y.max()) + 1)
        row[label] = 1
        rows.append(row)
    return torch.tensor(rows)

# %% right softmax: row by row, then stacked
def softmax(X):
    out = []
    for row in X:
        e = torch.exp(row - row.max())
        out.append(e / e.sum())
    return torch.stack(out)

# %% wrong softmax one-shift-for-all: subtracts the maximum of the whole matrix
def softmax(X):
    X_exp = torch.exp(X - torch.max(X))
    partition = X_exp.sum(1, keepdim=True)
    return X_exp / partition

# %% wrong softmax max-returns-pair: max with an axis returns values and indices, unlike NumPy
def softmax(X):
    e = torch.exp(X - X.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)

# %% wrong softmax lost-axis+changes-input: TWO shifts X in place; the row sums lack keepdim
def softmax(X):
    X -= X.amax(1, keepdim=True)
    top = X.exp()
    return top / top.sum(1)

# %% wrong tempered_softmax scales-probabilities: divides the probabilities instead of the scores
def tempered_softmax(X, temperature):
    return softmax(X) / temperature

# %% wrong tempered_softmax overflow: no shift, so it overflows at low temperatures
def tempered_softmax(X, temperature):
    z = torch.exp(X / temperature)
    return z / z.sum(dim=1, keepdim=True)

# %% right one_hot_likelihood_steps: a helper for the product
def one_hot_likelihood_steps(p, n, y):
    def prob(counts):
        return sympy.prod([p[j] ** counts[j] for j in range(3)])

    return prob([2, 0, 1]), prob(n), prob(y), prob([0, 1, 0])

# %% wrong one_hot_likelihood_steps count-as-factor: counts multiply the probabilities instead of being exponents
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    return p1 * p3 * p1, n1 * p1 + n2 * p2 + n3 * p3, y1 * p1 + y2 * p2 + y3 * p3, p2

# %% wrong one_hot_likelihood_steps wrong-index+counts-orders: TWO takes the dog for the second class; counts all orders with a multinomial coefficient
def one_hot_likelihood_steps(p, n, y):
    f = sympy.factorial
    s1 = p[0] * p[1] * p[0]
    s2 = f(n[0] + n[1] + n[2]) / (f(n[0]) * f(n[1]) * f(n[2])) * p[0]**n[0] * p[1]**n[1] * p[2]**n[2]
    s3 = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    s4 = p[1]
    return s1, s2, s3, s4

# %% wrong label_likelihood only-one-hot: a weighted sum, which fails for counts
def label_likelihood(y_hat, Y):
    return torch.sum(y_hat * Y, dim=1)

# %% wrong label_likelihood zero-times-log-zero: goes through logarithms, giving nan for zero probabilities
def label_likelihood(y_hat, Y):
    logs = Y * torch.log(y_hat)
    return torch.exp(logs.sum(1))

# %% wrong label_likelihood wrong-axis+zero-factor: TWO base and exponent are swapped; multiplies down the columns
def label_likelihood(y_hat, Y):
    factors = torch.pow(Y, y_hat)
    return torch.prod(factors, 0)

# %% wrong data_log_likelihood underflow: the product underflows before the logarithm
def data_log_likelihood(y_hat, Y):
    total = torch.prod(label_likelihood(y_hat, Y))
    return torch.log(total)

# %% wrong data_log_likelihood mean-for-sum+negated: TWO the sign is flipped; takes the mean instead of the sum
def data_log_likelihood(y_hat, Y):
    return -torch.log(label_likelihood(y_hat, Y)).mean()

# %% wrong cross_entropy_steps no-minus: the loss lacks its minus sign
def cross_entropy_steps(p, y, r, z):
    like = sympy.prod([p[i] ** y[i] * r[i] ** z[i] for i in range(3)])
    first = sum(y[i] * sympy.log(p[i]) for i in range(3))
    second = sum(z[i] * sympy.log(r[i]) for i in range(3))
    return like, first + second, first, sympy.log(p[2])

# %% wrong cross_entropy_steps minus-on-first-term: the minus reaches only the first term
def cross_entropy_steps(p, y, r, z):
    p1, p2, p3 = p
    y1, y2, y3 = y
    r1, r2, r3 = r
    z1, z2, z3 = z
    ln = sympy.log
    both = p1**y1 * p2**y2 * p3**y3 * r1**z1 * r2**z2 * r3**z3
    loss = -y1*ln(p1) + y2*ln(p2) + y3*ln(p3)
    return both, ln(both), loss, -ln(p3)

# %% wrong cross_entropy_steps adds-examples: adds the two likelihoods instead of multiplying them
def cross_entropy_steps(p, y, r, z):
    a = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    b = r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    return a + b, sympy.log(a + b), -sympy.log(a), -sympy.log(p[2])

# %% right cross_entropy: gather, returning a column
def cross_entropy(y_hat, y):
    return y_hat.gather(1, y.view(-1, 1)).log().neg()

# %% wrong cross_entropy whole-columns: a colon picks whole columns
def cross_entropy(y_hat, y):
    p_true = y_hat[:, y]
    return -torch.log(p_true)

# %% wrong cross_entropy indices-as-one-hot: treats class indices as one-hot labels
def cross_entropy(y_hat, y):
    return -(y * torch.log(y_hat)).sum(dim=1)

# %% wrong cross_entropy one-number: TWO applies softmax to probabilities; averages the losses
def cross_entropy(y_hat, y):
    probs = softmax(y_hat)
    n = len(y)
    return -torch.log(probs[range(n), y]).sum() / n

# %% right entropy: zeros are replaced by ones inside the logarithm
def entropy(P):
    safe = P.clone()
    safe[safe == 0] = 1
    return -(P * safe.log()).sum(-1)

# %% wrong entropy zero-times-log-zero: zero probabilities give nan
def entropy(P):
    H = -torch.sum(P * torch.log(P), dim=1)
    return H

# %% wrong entropy mask-flattens+other-base: TWO uses bits instead of nats; the mask flattens all rows into one total
def entropy(P):
    nonzero = P[P > 0]
    return -(nonzero * torch.log2(nonzero)).sum(-1)

# %% wrong stable_logsumexp shift-not-restored: the maximum is not added back
def stable_logsumexp(X):
    c = X.amax(1, keepdim=True)
    return (X - c).exp().sum(1).log()

# %% wrong stable_logsumexp broadcast: a column of maxima plus a flat vector broadcasts to a square
def stable_logsumexp(X):
    m, _ = torch.max(X, dim=1, keepdim=True)
    s = torch.sum(torch.exp(X - m), dim=1)
    return m + torch.log(s)

# %% wrong stable_logsumexp shift-not-restored: subtracts the maximum again instead of adding it back
def stable_logsumexp(X):
    c = X.amax(dim=1)
    shifted = X - c[:, None]
    return torch.log(torch.exp(shifted).sum(dim=1)) - c

# %% right loss_from_scores: subtracts the true score first
def loss_from_scores(O, y):
    true = O[torch.arange(O.size(0)), y]
    return stable_logsumexp(O - true[:, None])

# %% wrong loss_from_scores through-probabilities: forms the probabilities and adds an epsilon
def loss_from_scores(O, y):
    eps = 1e-12
    return cross_entropy(softmax(O) + eps, y)

# %% wrong loss_from_scores broadcast: a flat vector minus a gathered column broadcasts to a square
def loss_from_scores(O, y):
    o_t = torch.gather(O, 1, y.unsqueeze(1))
    return stable_logsumexp(O) - o_t

# %% wrong softmax_gradient_steps first-probability-everywhere: the gradient repeats the first probability in all entries
def softmax_gradient_steps(o, y):
    o1, o2, o3 = o
    y1, y2, y3 = y
    S = sympy.exp(o1) + sympy.exp(o2) + sympy.exp(o3)
    g = [sympy.exp(o1) / S - y1, sympy.exp(o1) / S - y2, sympy.exp(o1) / S - y3]
    return sympy.exp(o1), sympy.exp(o1) / S, y1, g[0], g

# %% wrong softmax_gradient_steps no-chain-rule: forgets the chain rule in the derivative of log S
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    dS = sympy.exp(o[0])
    dlogS = 1 / S
    dT = y[0]
    return dS, dlogS, dT, dlogS - dT, [1 / S - y[j] for j in range(3)]

# %% wrong softmax_gradient_steps every-term-varies+reversed: TWO takes S for its own derivative; label minus prediction
def softmax_gradient_steps(o, y):
    e = [sympy.exp(k) for k in o]
    S = e[0] + e[1] + e[2]
    grad = [y[i] - e[i] / S for i in range(3)]
    return S, e[0] / S, y[0], grad[0], grad

# %% right score_gradient: subtracts one in a loop
def score_gradient(O, y):
    G = softmax(O)
    for i, t in enumerate(y.tolist()):
        G[i][t] -= 1
    return G

# %% wrong score_gradient averages: divides by the batch size
def score_gradient(O, y):
    n, q = O.shape
    return (softmax(O) - one_hot(y, q)) / n

# %% wrong score_gradient indices-as-one-hot: subtracts the class index instead of the one-hot label
def score_gradient(O, y):
    y_hat = softmax(O)
    return y_hat - y.reshape(-1, 1)

# %% wrong score_gradient fixed-size: the number of classes is fixed at three
def score_gradient(O, y):
    return softmax(O) - one_hot(y, 3)

# %% wrong softmax_descent_step changes-input: updates the arguments in place
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    W -= lr * (X.T @ G) / len(X)
    b -= lr * G.mean(0)
    return W, b

# %% wrong softmax_descent_step no-axis: the bias's gradient is averaged over all entries
def softmax_descent_step(X, y, W, b, lr):
    n = X.shape[0]
    G = score_gradient(torch.matmul(X, W) + b, y)
    dW = torch.matmul(X.T, G) / n
    db = torch.sum(G) / n
    return W - lr * dW, b - lr * db

# %% wrong softmax_descent_step softmax-twice: passes probabilities to score_gradient
def softmax_descent_step(X, y, W, b, lr):
    y_hat = softmax(X @ W + b)
    G = score_gradient(y_hat, y) / len(y)
    return W - lr * X.T @ G, b - lr * G.sum(0)

# %% wrong softmax_descent_step scores-without-bias+sums: TWO the scores leave out the bias; the weight gradient is not divided by n
def softmax_descent_step(X, y, W, b, lr):
    O = X @ W
    G = score_gradient(O, y)
    new_W = W - lr * (X.T @ G)
    new_b = b - lr * G.mean(dim=0)
    return new_W, new_b

# %% right flatten_images: a method chain
def flatten_images(images):
    return images.flatten(start_dim=1).to(torch.float32).div(255)

# %% wrong flatten_images fixed-size: the size is fixed at 784
def flatten_images(images):
    x = images.reshape(-1, 28 * 28)
    return x.float() / 255.0

# %% wrong flatten_images scale-depends-on-data: scales by the batch's own maximum
def flatten_images(images):
    n, h, w = images.shape
    flat = images.reshape(n, h * w).float()
    return flat / flat.max()

# %% wrong flatten_images images-merged+divides-by-256: TWO flattens the batch axis too; divides by 256
def flatten_images(images):
    return torch.flatten(images).type(torch.float32) / 256

# %% wrong class_scores probabilities-for-scores: returns probabilities instead of raw scores
def class_scores(X, W, b):
    return torch.softmax(torch.matmul(X.reshape((-1, W.shape[0])), W) + b, dim=1)

# %% wrong class_scores transpose-misplaced: transposes W as nn.Linear does
def class_scores(X, W, b):
    O = X @ W.T + b
    return O

# %% wrong first_loss sign: the minus sign is missing
def first_loss(num_classes):
    p = 1 / num_classes
    return math.log(p)

# %% wrong first_loss not-a-tensor: torch.log on a Python number
def first_loss(num_classes):
    return -torch.log(1 / num_classes)

# %% right accuracy: counts in a Python loop
def accuracy(y_hat, y):
    right = 0
    for row, label in zip(y_hat, y):
        if torch.argmax(row) == label:
            right = right + 1
    return right

# %% wrong accuracy fraction: returns the share instead of the count
def accuracy(y_hat, y):
    preds = y_hat.argmax(axis=1)
    return (preds == y).float().mean().item()

# %% wrong accuracy values-or-positions: compares the highest score, not its position, with the label
def accuracy(y_hat, y):
    predicted, _ = torch.max(y_hat, 1)
    return (predicted == y).sum().item()

# %% wrong accuracy broadcast+fraction: TWO keepdim makes the comparison broadcast; divides by the number of examples
def accuracy(y_hat, y):
    pred = y_hat.argmax(dim=1, keepdim=True)
    correct = pred.eq(y).sum().item()
    return correct / len(y)

# %% right evaluate_model: joins all the scores and measures once
def evaluate_model(model, batches):
    with torch.no_grad():
        pairs = [(model(X), y) for X, y in batches]
    O = torch.cat([o for o, _ in pairs])
    Y = torch.cat([t for _, t in pairs])
    return F.cross_entropy(O, Y).item(), float(accuracy(O, Y)) / len(Y)

# %% wrong evaluate_model divided-twice: batch means are summed and divided by the number of examples
def evaluate_model(model, batches):
    total_loss, correct, n = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            total_loss += F.cross_entropy(out, y).item()
            correct += accuracy(out, y)
            n += y.numel()
    return total_loss / n, float(correct / n)

# %% wrong evaluate_model assumes-a-module: calls eval, which a plain function does not have
def evaluate_model(model, batches):
    model.eval()
    L = A = N = 0
    with torch.no_grad():
        for X, y in batches:
            s = model(X)
            L += F.cross_entropy(s, y, reduction="sum").item()
            A += float(accuracy(s, y))
            N += len(y)
    return L / N, A / N

# %% wrong evaluate_model mean-of-means+graph-recorded: TWO autograd records; batches of unequal size count equally
def evaluate_model(model, batches):
    losses, accs = [], []
    for X, y in batches:
        scores = model(X)
        losses.append(F.cross_entropy(scores, y).item())
        accs.append(float(accuracy(scores, y)) / len(y))
    return sum(losses) / len(losses), sum(accs) / len(accs)

# %% right scratch_epoch: summed loss, divided in the update
def scratch_epoch(W, b, batches, lr):
    seen, total = 0, 0.0
    for X, y in batches:
        W.grad = b.grad = None
        s = F.cross_entropy(class_scores(X, W, b), y, reduction="sum")
        s.backward()
        with torch.no_grad():
            for p in (W, b):
                p.add_(-lr / len(y) * p.grad)
        seen += len(y)
        total += s.item()
    return total / seen

# %% wrong scratch_epoch divided-twice: divides the gradient of a mean by the batch size again
def scratch_epoch(W, b, batches, lr):
    total, count = 0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            for param in [W, b]:
                param -= lr * param.grad / len(X)
                param.grad.zero_()
        total += l.item() * len(X)
        count += len(X)
    return total / count

# %% wrong scratch_epoch rebinds: rebinds W and b instead of updating in place
def scratch_epoch(W, b, batches, lr):
    loss_sum = 0
    n = 0
    for X, y in batches:
        loss = F.cross_entropy(X @ W + b, y)
        loss.backward()
        with torch.no_grad():
            W = W - lr * W.grad
            b = b - lr * b.grad
        W.grad.zero_()
        b.grad.zero_()
        loss_sum += loss.item() * len(y)
        n += len(y)
    return loss_sum / n

# %% wrong scratch_epoch gradients-pile-up+mean-of-means: TWO gradients are never cleared; batches of unequal size count equally
def scratch_epoch(W, b, batches, lr):
    losses = []
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        losses.append(loss.item())
    return sum(losses) / len(losses)

# %% wrong train_classifier random-start: the bias keeps its random start
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))

    def init_weights(m):
        if type(m) == nn.Linear:
            nn.init.zeros_(m.weight)

    net.apply(init_weights)
    loss = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            trainer.zero_grad()
            loss(net(X), y).backward()
            trainer.step()
    return net

# %% wrong train_classifier no-flatten: flattens in the loop, so the returned network cannot take images
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = nn.Linear(num_inputs, num_classes)
    for p in model.parameters():
        nn.init.constant_(p, 0)
    opt = torch.optim.SGD(model.parameters(), lr)
    ce = nn.CrossEntropyLoss()
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            ce(model(X.view(-1, num_inputs)), y).backward()
            opt.step()
    return model

# %% wrong train_classifier extra-softmax+round-too-few: TWO a softmax layer as in Keras; one epoch too few
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    dense = nn.Linear(num_inputs, num_classes)
    nn.init.zeros_(dense.weight)
    nn.init.zeros_(dense.bias)
    model = nn.Sequential(nn.Flatten(), dense, nn.Softmax(dim=1))
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(model.parameters(), lr=lr)
    for epoch in range(1, num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            criterion(model(X), y).backward()
            optimizer.step()
    return model

# %% right repaired_classifier: log_softmax with the negative log-likelihood loss
def repaired_classifier(net, batches, lr):
    criterion = nn.NLLLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        output = net(flatten_images(pictures)).log_softmax(dim=1)
        trainer.zero_grad()
        criterion(output, answers).backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: the pixels are still not scaled
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        trainer.zero_grad()  # moved
        rows = pictures.reshape(len(pictures), -1).float()
        output = net(rows)  # no softmax
        cost = criterion(output, answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier not-cleared+extra-division: TWO scales the pixels twice; gradients are cleared only before the loop
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    trainer.zero_grad()
    for pictures, answers in batches:
        rows = flatten_images(pictures) / 255
        cost = criterion(net(rows), answers)
        cost.backward()
        trainer.step()

# %% right confusion_matrix: nested comprehensions
def confusion_matrix(predicted, y, num_classes):
    cs = range(num_classes)
    return torch.tensor([[int(((y == i) & (predicted == j)).sum()) for j in cs] for i in cs])

# %% wrong confusion_matrix repeats-counted-once: indexed += counts repeated pairs once
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros((num_classes, num_classes), dtype=torch.long)
    C[y, predicted] += 1
    return C

# %% wrong confusion_matrix transposed: rows and columns are swapped
def confusion_matrix(predicted, y, num_classes):
    cm = torch.zeros(num_classes, num_classes)
    for i, j in zip(predicted, y):
        cm[i, j] += 1
    return cm

# %% wrong worst_mistakes positions-among-mistakes: returns positions among the mistakes, not row numbers
def worst_mistakes(scores, y, k):
    wrong = scores.argmax(1) != y
    losses = F.cross_entropy(scores[wrong], y[wrong], reduction="none")
    return losses.argsort(descending=True)[:k]

# %% wrong worst_mistakes fewer-than-k: topk fails when there are fewer than k mistakes
def worst_mistakes(scores, y, k):
    rows = torch.where(scores.argmax(dim=1) != y)[0]
    loss = F.cross_entropy(scores, y, reduction="none")[rows]
    return rows[torch.topk(loss, k).indices]

# %% wrong worst_mistakes wrong-ranking+not-filtered: TWO rightly classified examples are not left out; sorted by rising loss
def worst_mistakes(scores, y, k):
    each = F.cross_entropy(scores, y, reduction="none")
    order = torch.argsort(each)
    return order[-k:].tolist()

# %% right polynomial_features: a cumulative product
def polynomial_features(x, degree):
    return x.repeat(1, degree).cumprod(dim=1)

# %% wrong polynomial_features powers-from-zero: powers run from 0 to degree minus one
def polynomial_features(x, degree):
    cols = [x**i for i in range(degree)]
    return torch.cat(cols, dim=1)

# %% wrong polynomial_features dtype: fills a float32 matrix and loses the dtype
def polynomial_features(x, degree):
    out = torch.zeros(len(x), degree)
    for k in range(degree):
        out[:, k] = x[:, 0] ** (k + 1)
    return out

# %% wrong polynomial_features columns-stacked: TWO stack adds a third axis; the highest power is missing
def polynomial_features(x, degree):
    return torch.stack([x.pow(d) for d in range(1, degree)], dim=1)

# %% wrong bias_and_variance sample-variance: the variance divides by runs minus one
def bias_and_variance(predictions, truth):
    f_bar = predictions.mean(axis=0)
    bias2 = ((f_bar - truth) ** 2).mean()
    variance = predictions.var(axis=0).mean()
    return bias2.item(), variance.item()

# %% wrong bias_and_variance squared-too-late+variance-over-points: TWO the bias is averaged before it is squared; the variance is taken across the points
def bias_and_variance(predictions, truth):
    bias = (predictions.mean(0) - truth).mean()
    var = predictions.var(dim=1, unbiased=False).mean()
    return float(bias**2), float(var)

# %% right validation_split: a boolean mask
def validation_split(X, y, num_valid):
    held = torch.randperm(len(X)) < num_valid
    return X[~held], y[~held], X[held], y[held]

# %% wrong validation_split order-of-results: returns the parts in scikit-learn's order
def validation_split(X, y, num_valid):
    perm = torch.randperm(X.shape[0])
    val, tr = perm[:num_valid], perm[num_valid:]
    return X[tr], X[val], y[tr], y[val]

# %% wrong validation_split rows-repeat: draws the validation rows with replacement
def validation_split(X, y, num_valid):
    n = len(X)
    valid_idx = torch.randint(0, n, (num_valid,))
    train_idx = [i for i in range(n) if i not in valid_idx]
    return X[train_idx], y[train_idx], X[valid_idx], y[valid_idx]

# %% wrong validation_split sizes-swapped+fixed-seed: TWO a fixed seed gives the same split in each call; num_valid rows go to training
def validation_split(X, y, num_valid):
    torch.manual_seed(42)
    p = torch.randperm(len(y))
    X, y = X[p], y[p]
    return X[:num_valid], y[:num_valid], X[num_valid:], y[num_valid:]

# %% right k_fold_rows: a random fold number for each row
def k_fold_rows(n, k):
    fold = torch.randperm(n) % k
    rows = torch.arange(n)
    return [(rows[fold != j], rows[fold == j]) for j in range(k)]

# %% wrong k_fold_rows uneven-folds: the last fold takes the whole remainder
def k_fold_rows(n, k):
    perm = torch.randperm(n)
    size = n // k
    pairs = []
    for j in range(k):
        lo = j * size
        hi = n if j == k - 1 else lo + size
        pairs.append((torch.cat([perm[:lo], perm[hi:]]), perm[lo:hi]))
    return pairs

# %% wrong k_fold_rows folds-overlap: reshuffles for every fold, so the folds overlap
def k_fold_rows(n, k):
    result = []
    for j in range(k):
        parts = list(torch.tensor_split(torch.randperm(n), k))
        valid = parts.pop(j)
        result.append((torch.cat(parts), valid))
    return result

# %% wrong k_fold_rows not-shuffled: the rows are not shuffled
def k_fold_rows(n, k):
    folds = torch.arange(n).tensor_split(k)
    return [(torch.cat(folds[:i] + folds[i + 1:]), folds[i]) for i in range(k)]

# %% right cross_validate: fills one column of held-out predictions
def cross_validate(fit, X, y, folds):
    guess = torch.empty_like(y)
    for tr, va in folds:
        guess[va] = fit(X[tr], y[tr])(X[va])
    return F.mse_loss(guess, y).item()

# %% wrong cross_validate mean-of-means: folds of unequal size count equally
def cross_validate(fit, X, y, folds):
    scores = []
    for train_rows, valid_rows in folds:
        model = fit(X[train_rows], y[train_rows])
        scores.append(F.mse_loss(model(X[valid_rows]), y[valid_rows]).item())
    return sum(scores) / len(scores)

# %% wrong cross_validate fitted-on-all+last-fold-only: TWO fits on all the rows; the total is overwritten in each fold
def cross_validate(fit, X, y, folds):
    total = 0
    for train, valid in folds:
        model = fit(X, y)
        total = ((model(X[valid]) - y[valid]) ** 2).sum().item()
    return total / len(X)

# %% wrong gaussian_prior_steps no-n: lambda lacks the division by n
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    norm = tau * sympy.sqrt(2 * sympy.pi)
    one = sympy.exp(-w**2 / (2 * tau**2)) / norm
    two = d * sympy.log(norm) + Q / (2 * tau**2)
    three = n * L / sigma**2 + Q / (2 * tau**2)
    four = sigma**2 / tau**2
    return one, two, three, four

# %% wrong gaussian_prior_steps constant-not-d-times+half-twice: TWO step 2 leaves out the constant; the half in L is counted twice
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    prior = 1 / (tau * sympy.sqrt(2 * sympy.pi)) * sympy.exp(-w**2 / (2 * tau**2))
    neg_log = Q / (2 * tau**2)
    objective = n * L / (2 * sigma**2) + neg_log
    return prior, neg_log, objective, 2 * sigma**2 / (n * tau**2)

# %% right penalised_loss: mse_loss, with one half for both terms
def penalised_loss(X, y, w, b, decay):
    return (F.mse_loss(X @ w + b, y) + decay * w.square().sum()) / 2

# %% wrong penalised_loss not-squared: the norm is not squared
def penalised_loss(X, y, w, b, decay):
    L = (0.5 * (X @ w + b - y) ** 2).mean()
    return L + decay / 2 * torch.norm(w)

# %% wrong penalised_loss penalty-averaged: the penalty is a mean instead of a sum
def penalised_loss(X, y, w, b, decay):
    r = X @ w + b - y
    return torch.mean(r**2) / 2 + decay * torch.mean(w**2) / 2

# %% wrong penalised_loss bias-decays+half-missing: TWO the data loss has no half; the bias is penalised
def penalised_loss(X, y, w, b, decay):
    penalty = (w**2).sum() + (b**2).sum()
    return F.mse_loss(X @ w + b, y) + 0.5 * decay * penalty

# %% right ridge_solution: centres the data instead of adding ones
def ridge_solution(X, y, decay):
    n, d = X.shape
    Xc = X - X.mean(0)
    w = torch.linalg.solve(Xc.T @ Xc / n + decay * torch.eye(d, dtype=X.dtype), Xc.T @ (y - y.mean()) / n)
    return w, y.mean(0) - X.mean(0) @ w

# %% wrong ridge_solution bias-decays: D[-1, -1] is compared with zero instead of set, so the bias is penalised
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1, dtype=X.dtype)], dim=1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[-1, -1] == 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta[:d], theta[d]

# %% wrong ridge_solution no-n+bias-shape: TWO the penalty lacks the factor n; the bias has shape (1, 1)
def ridge_solution(X, y, decay):
    A = torch.hstack([X, torch.ones_like(y)])
    D = torch.eye(A.shape[1], dtype=X.dtype)
    D[-1][-1] = 0
    theta = torch.inverse(A.T @ A + decay * D) @ A.T @ y
    return theta[:-1], theta[-1:]

# %% right decaying_sgd: one group per parameter, chosen by its number of axes
def decaying_sgd(net, lr, decay):
    groups = [{"params": [p], "weight_decay": decay if p.ndim > 1 else 0.0} for p in net.parameters()]
    return torch.optim.SGD(groups, lr=lr)

# %% wrong decaying_sgd one-layout: handles only the first layer
def decaying_sgd(net, lr, decay):
    return torch.optim.SGD([
        {"params": net[0].weight, "weight_decay": decay},
        {"params": net[0].bias}], lr=lr)

# %% wrong decaying_sgd bias-decays: the bias group inherits the optimiser's default decay
def decaying_sgd(net, lr, decay):
    weights = [p for name, p in net.named_parameters() if "weight" in name]
    biases = [p for name, p in net.named_parameters() if "bias" in name]
    return torch.optim.SGD([{"params": weights}, {"params": biases}], lr=lr, weight_decay=decay)

# %% wrong NoisyLinear noise-when-evaluating: tests the method train instead of the flag training
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.train:
            X = X + self.noise * torch.randn_like(X)
        return self.linear(X)

# %% wrong NoisyLinear no-super-init: does not call the parent's constructor
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        self.sd = noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        if not self.training:
            return self.linear(X)
        return self.linear(torch.normal(X, self.sd))

# %% wrong NoisyLinear changes-input+uniform-noise: TWO the noise is uniform because of rand_like; X is changed in place
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super(NoisyLinear, self).__init__()
        self.noise = noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        if self.training == True:
            X += torch.rand_like(X) * self.noise
        return self.linear(X)

# %% right predictions_of: try and finally
def predictions_of(net, X):
    mode = net.training
    try:
        with torch.no_grad():
            return net.eval()(X)
    finally:
        net.train(mode)

# %% wrong predictions_of mode-not-restored: always ends in training mode
def predictions_of(net, X):
    net.eval()
    with torch.no_grad():
        out = net(X)
    net.train()
    return out

# %% wrong predictions_of layers-not-restored: restores the flag of the outer module only
def predictions_of(net, X):
    old = net.training
    net.eval()
    with torch.no_grad():
        y_hat = net(X)
    net.training = old
    return y_hat

# %% wrong stop_early keeps-last: the snapshot is a shallow copy
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, wait = [], float("inf"), 0
    for epoch in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, wait = errors[-1], 0
            best_state = net.state_dict().copy()
        else:
            wait += 1
            if wait >= patience:
                break
    net.load_state_dict(best_state)
    return errors

# %% wrong stop_early count-not-reset: the patience counter is not reset after an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    history = []
    bad = 0
    while len(history) < max_epochs and bad < patience:
        train_epoch()
        e = valid_error()
        if len(history) == 0 or e < min(history):
            saved = copy.deepcopy(net.state_dict())
        else:
            bad += 1
        history.append(e)
    net.load_state_dict(saved)
    return history

# %% wrong stop_early one-epoch-late+rebinds-network: TWO waits one epoch too long; rebinds net instead of restoring its parameters
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errs = []
    lowest = 1e18
    counter = 0
    for i in range(max_epochs):
        train_epoch()
        err = valid_error()
        errs.append(err)
        if err < lowest:
            lowest = err
            best_net = copy.deepcopy(net)
            counter = 0
        else:
            counter += 1
        if counter > patience:
            break
    net = best_net
    return errs

# %% wrong best_classifier overfits: trains until it memorises, with no regularisation
def best_classifier(X, y):
    mean = X.mean(0)
    net = nn.Linear(784, 10)
    opt = torch.optim.Adam(net.parameters(), lr=0.01)
    Xc = X - mean
    for step in range(500):
        opt.zero_grad()
        F.cross_entropy(net(Xc), y).backward()
        opt.step()
    return lambda rows: net(rows - mean)

# %% wrong best_classifier divides-by-zero: divides by a standard deviation that is zero for some pixels
def best_classifier(X, y):
    mu, sd = X.mean(0), X.std(0)
    layer = nn.Linear(784, 10)
    opt = decaying_sgd(layer, 0.1, 0.05)
    for epoch in range(20):
        for rows in torch.randperm(len(X)).split(100):
            opt.zero_grad()
            F.cross_entropy(layer((X[rows] - mu) / sd), y[rows]).backward()
            opt.step()
    return lambda Z: layer((Z - mu) / sd)

# %% wrong best_classifier classes-for-scores: returns class indices instead of scores
def best_classifier(X, y):
    centre = X.mean(dim=0)
    net = nn.Linear(X.shape[1], 10)
    opt = decaying_sgd(net, 0.1, 0.03)
    for _ in range(200):
        opt.zero_grad()
        F.cross_entropy(net(X - centre), y).backward()
        opt.step()

    def predict(rows):
        return net(rows - centre).argmax(dim=1)

    return predict

# %% right laplace_likelihood_steps: lets SymPy solve for the scale
def laplace_likelihood_steps(a, s, n, A):
    one = sympy.log(2) + sympy.log(s) + a / s
    every = n * sympy.log(2 * s) + A / s
    return one, every, sympy.solve(sympy.diff(every, s), s)[0]

# %% wrong laplace_likelihood_steps sum-n-times: multiplies the summed residuals by n as well
def laplace_likelihood_steps(a, s, n, A):
    step1 = sympy.log(2 * s) + a / s
    step2 = n * (sympy.log(2 * s) + A / s)
    return step1, step2, A

# %% wrong laplace_likelihood_steps two-lost+root-as-for-normal: TWO drops the 2 from the normalising constant; takes a root as in the Gaussian case
def laplace_likelihood_steps(a, s, n, A):
    return sympy.log(s) + a / s, n * sympy.log(s) + A / s, sympy.sqrt(A / n)

# %% right absolute_loss: the built-in abs
def absolute_loss(y_hat, y):
    if y.dim() == 1:
        y = y[:, None]
    return abs(y - y_hat)

# %% wrong absolute_loss both-flattened: flattens both, so the result is not a column
def absolute_loss(y_hat, y):
    return torch.abs(y_hat.squeeze() - y.squeeze())

# %% wrong absolute_loss halved+broadcast: TWO flat labels are not reshaped; keeps the half of the squared loss
def absolute_loss(y_hat, y):
    return (y_hat - y).abs() / 2

# %% right best_constant: tries every label
def best_constant(y):
    return min(y.tolist(), key=lambda c: (y - c).abs().sum().item())

# %% wrong best_constant mean: returns the mean
def best_constant(y):
    c = y.sum() / len(y)
    return c.item()

# %% wrong best_constant not-sorted: takes the middle entry without keeping the sorted result
def best_constant(y):
    y.sort()
    return y[len(y) // 2].item()

# %% wrong logistic_steps probability-of-no: the sigmoid has the wrong sign in its exponent
def logistic_steps(o, p, y):
    yes = 1 / (1 + sympy.exp(o))
    bern = p**y * (1 - p) ** (1 - y)
    loss = -y * sympy.log(yes) - (1 - y) * sympy.log(1 - yes)
    return yes, bern, loss, sympy.diff(loss, o)

# %% wrong logistic_steps p-for-score: the loss is left in terms of p
def logistic_steps(o, p, y):
    s = sympy.exp(o) / (1 + sympy.exp(o))
    lik = p**y * (1 - p) ** (1 - y)
    loss = -(y * sympy.log(p) + (1 - y) * sympy.log(1 - p))
    return s, lik, loss, s - y

# %% wrong logistic_steps sum-or-product+label-minus-prediction: TWO adds the two Bernoulli factors; the derivative has the wrong sign
def logistic_steps(o, p, y):
    sig = 1 / (1 + sympy.exp(-o))
    return sig, p**y + (1 - p) ** (1 - y), sympy.log(1 + sympy.exp(o)) - y * o, y - sig

# %% right sigmoid: two branches on the exponential of minus the size
def sigmoid(o):
    e = torch.exp(-o.abs())
    return torch.where(o >= 0, 1 / (1 + e), e / (1 + e))

# %% wrong sigmoid overflow: the exponential overflows to inf over inf
def sigmoid(o):
    e = o.exp()
    return e / (e + 1)

# %% wrong sigmoid many-for-one: math.exp on a tensor
import math

def sigmoid(o):
    return 1 / (1 + math.exp(-o))

# %% right logistic_loss: flips the score's sign by the label
def logistic_loss(o, y):
    signed = (1 - 2 * y) * o
    return torch.logaddexp(signed, torch.zeros_like(signed))

# %% wrong logistic_loss capped: forms the probability and clips it
def logistic_loss(o, y):
    p = torch.clamp(sigmoid(o), 1e-7, 1 - 1e-7)
    return -(y * torch.log(p) + (1 - y) * torch.log(1 - p))

# %% wrong logistic_loss wrong-fill: gives logaddexp ones instead of zeros
def logistic_loss(o, y):
    # log(1 + e^o) - y*o
    return torch.logaddexp(torch.ones_like(o), o) - y * o

# %% wrong logistic_loss reduced+overflow: TWO the exponential overflows; returns the mean
def logistic_loss(o, y):
    losses = torch.log(1 + torch.exp(o)) - y * o
    return losses.mean()

# %% right decide: a threshold, returning integers
def decide(p, false_alarm_cost, miss_cost):
    threshold = false_alarm_cost / (false_alarm_cost + miss_cost)
    return torch.where(p > threshold, 1, 0)

# %% wrong decide costs-swapped: the two costs are swapped
def decide(p, false_alarm_cost, miss_cost):
    cost_yes = (1 - p) * miss_cost
    cost_no = p * false_alarm_cost
    return cost_yes < cost_no

# %% wrong decide ratio-of-costs: the threshold is the plain ratio of the costs
def decide(p, false_alarm_cost, miss_cost):
    return p > false_alarm_cost / miss_cost

# %% wrong cheapest_actions likeliest-class-only: picks the cheapest action for the most probable class
def cheapest_actions(P, costs):
    likely = P.argmax(dim=1)
    return costs[likely].argmin(dim=1)

# %% wrong cheapest_actions dearest-chosen: takes the highest expected cost instead of the lowest
def cheapest_actions(P, costs):
    expected = P @ costs
    return torch.argmax(expected, dim=1)

# %% wrong laplace_prior_steps normal-prior: keeps the Gaussian prior's two tau squared
def laplace_prior_steps(tau, B, sigma, n, L):
    total = n / sigma**2 * L + B / (2 * tau**2)
    return total, sigma**2 / (2 * n * tau**2)

# %% wrong laplace_prior_steps upside-down: lambda is upside down
def laplace_prior_steps(tau, B, sigma, n, L):
    step1 = n * L / sigma**2 + B / tau
    lam = n * tau / sigma**2
    return step1, lam

# %% right soft_threshold: z minus its clamped self
def soft_threshold(z, t):
    return z - z.clamp(min=-t, max=t)

# %% wrong soft_threshold negative-ones-pushed-away: negative entries move away from zero
def soft_threshold(z, t):
    return torch.where(z.abs() > t, z - t, torch.zeros_like(z))

# %% wrong soft_threshold tested-after-shrinking: later masks test values that were already shrunk
def soft_threshold(z, t):
    w = z.clone()
    w[w > t] -= t
    w[w < -t] += t
    w[w.abs() <= t] = 0
    return w

# %% wrong soft_threshold large-ones-kept+alias-for-copy: TWO large entries are not shrunk; z is changed in place
def soft_threshold(z, t):
    w = z
    w[torch.abs(z) <= t] = 0
    return w

# %% right lasso_step: autograd on copies
def lasso_step(X, y, w, b, lr, strength):
    w1, b1 = w.clone().requires_grad_(), b.clone().requires_grad_()
    (F.mse_loss(X @ w1 + b1, y) / 2).backward()
    return soft_threshold(w - lr * w1.grad, lr * strength), b - lr * b1.grad

# %% wrong lasso_step threshold-without-rate: the threshold is not multiplied by the learning rate
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    z = w - lr * X.T @ r / len(X)
    return soft_threshold(z, strength), b - lr * r.mean(0)

# %% wrong lasso_step nothing-tracked: calls backward although nothing requires a gradient
def lasso_step(X, y, w, b, lr, strength):
    L = ((X @ w + b - y) ** 2 / 2).mean()
    L.backward()
    with torch.no_grad():
        z = w - lr * w.grad
        new_b = b - lr * b.grad
    return soft_threshold(z, lr * strength), new_b

# %% wrong lasso_step bias-penalised+summed: TWO gradients are not divided by n; the bias is thresholded too
def lasso_step(X, y, w, b, lr, strength):
    err = X @ w + b - y
    t = lr * strength
    w_new = soft_threshold(w - lr * (X.T @ err), t)
    b_new = soft_threshold(b - lr * err.sum(), t)
    return w_new, b_new

# %% right merge_layers: einsum
def merge_layers(W1, b1, W2, b2):
    return torch.einsum("dh,hq->dq", W1, W2), b2 + torch.einsum("h,hq->q", b1, W2)

# %% wrong merge_layers biases-added: the first bias is not passed through the second layer
def merge_layers(W1, b1, W2, b2):
    W = W1 @ W2
    b = b1 + b2
    return W, b

# %% wrong merge_layers product-reversed: the first bias is multiplied on the wrong side
def merge_layers(W1, b1, W2, b2):
    return torch.matmul(W1, W2), torch.matmul(W2, b1) + b2

# %% right fill_missing: nan_to_num and column_stack
def fill_missing(values, train_values):
    filler = train_values.nanmean().item()
    return torch.column_stack([values.nan_to_num(nan=filler), values.isnan()]).float()

# %% wrong fill_missing mean-of-gaps: the training mean includes the gaps and is nan
def fill_missing(values, train_values):
    gaps = values.isnan()
    filled = torch.where(gaps, train_values.mean(), values)
    return torch.stack([filled, gaps.float()], dim=1)

# %% wrong fill_missing gaps-found-too-late: looks for the gaps after filling them
def fill_missing(values, train_values):
    v = values.clone()
    v[v.isnan()] = train_values[~train_values.isnan()].mean()
    flag = v.isnan().float()
    return torch.stack((v, flag), 1)

# %% wrong fill_missing changes-input: fills the gaps in the caller's tensor
def fill_missing(values, train_values):
    mask = values.isnan()
    values[mask] = torch.nanmean(train_values)
    return torch.cat([values.reshape(-1, 1), mask.float().reshape(-1, 1)], dim=1)

# %% wrong fill_missing default-axis+own-mean: TWO uses the mean of values instead of the training values; stacks as rows
def fill_missing(values, train_values):
    missing = torch.isnan(values)
    filled = values.clone()
    filled[missing] = values[~missing].mean()
    return torch.stack([filled, missing.float()])

# %% wrong encode_categories new-word: an unseen word raises an error
def encode_categories(words, train_words):
    column = {w: j for j, w in enumerate(sorted(set(train_words)))}
    out = torch.zeros(len(words), len(column))
    for i, w in enumerate(words):
        out[i, column[w]] = 1
    return out

# %% wrong encode_categories repeated-columns: repeated training words get repeated columns
def encode_categories(words, train_words):
    cats = sorted(train_words)
    return torch.tensor([[float(w == c) for c in cats] for w in words])

# %% wrong encode_categories not-sorted+dtype: TWO columns are in order of first appearance; the result is an integer tensor
def encode_categories(words, train_words):
    categories = []
    for w in train_words:
        if w not in categories:
            categories.append(w)
    return torch.tensor([[1 if w == c else 0 for c in categories] for w in words])

# %% wrong log_error broadcast: a column of predictions broadcasts against flat prices
def log_error(predicted, prices):
    diff = torch.log(predicted) - torch.log(prices)
    return torch.sqrt(torch.mean(diff**2)).item()

# %% wrong log_error absolute-errors: takes the root before the mean
def log_error(predicted, prices):
    d = predicted.reshape(-1).log() - prices.log()
    return (d**2).sqrt().mean().item()

# %% wrong log_error no-root+base-ten: TWO uses base ten; forgets the root
def log_error(predicted, prices):
    return F.mse_loss(predicted.flatten().log10(), prices.log10()).item()

# %% right first_prices: a line through log area and log price, by covariance
def first_prices(train, new):
    x, t = train["living_area"].log(), train["price"].log()
    slope = ((x - x.mean()) * (t - t.mean())).sum() / ((x - x.mean()) ** 2).sum()
    return torch.exp(t.mean() + slope * (new["living_area"].log() - x.mean()))

# %% wrong first_prices logarithms-returned: returns log prices instead of dollars
def first_prices(train, new):
    def design(table):
        a = table["living_area"].log()
        return torch.stack([a, torch.ones_like(a)], dim=1)

    theta = torch.linalg.lstsq(design(train), train["price"].log()[:, None]).solution
    return design(new) @ theta

# %% wrong first_prices diverges: SGD diverges on unscaled areas
def first_prices(train, new):
    X = train["living_area"].reshape(-1, 1)
    y = train["price"].log().reshape(-1, 1)
    net = nn.Linear(1, 1)
    opt = torch.optim.SGD(net.parameters(), lr=0.03)
    for epoch in range(200):
        opt.zero_grad()
        F.mse_loss(net(X), y).backward()
        opt.step()
    return net(new["living_area"].reshape(-1, 1)).exp().detach()

# %% wrong first_prices prices-of-train: TWO predicts for the training houses; never undoes the logarithm
def first_prices(train, new):
    area = train["living_area"] / 1000
    A = torch.stack([area, torch.ones(len(area))], 1)
    theta = torch.linalg.solve(A.T @ A, A.T @ torch.log(train["price"]))
    return A @ theta

# %% wrong final_prices divides-by-zero: standardising a constant gap column divides by zero
def final_prices(train, new):
    def matrix(t):
        parts = [fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS]
        parts += [encode_categories(t[c], train[c]) for c in WORD_COLUMNS]
        return torch.cat(parts, dim=1).double()

    X, Z = matrix(train), matrix(new)
    mu, sd = X.mean(0), X.std(0)
    X, Z = (X - mu) / sd, (Z - mu) / sd
    y = train["price"].log().double()
    w = torch.linalg.solve(X.T @ X + 5 * torch.eye(X.shape[1]), X.T @ (y - y.mean()))
    return (Z @ w + y.mean()).exp()

# %% wrong final_prices own-categories: TWO new houses are encoded with their own categories; the mean log price is not added back
def final_prices(train, new):
    def prepare(table):
        cols = []
        for name in NUMBER_COLUMNS:
            ref = fill_missing(train[name], train[name])[:, :1]
            cols.append((fill_missing(table[name], train[name])[:, :1] - ref.mean()) / ref.std())
        for name in WORD_COLUMNS:
            cols.append(encode_categories(table[name], table[name]))
        return torch.hstack(cols)

    X = prepare(train)
    y = train["price"].log()
    w = torch.linalg.solve(X.T @ X + torch.eye(X.shape[1]), X.T @ (y - y.mean()))
    return torch.exp(prepare(new) @ w)
