"""Answers that a model wrote from the students' notebooks alone. Another model labelled the causes."""

# %% right linreg: broadcast product summed over the features
def linreg(X, w, b):
    terms = X * w.T
    return terms.sum(dim=1, keepdim=True) + b

# %% wrong linreg elementwise-product: entrywise product in place of the matrix product
def linreg(X, w, b):
    """The predictions for the rows of X, as a column."""
    y_hat = X * w + b
    return y_hat

# %% wrong linreg product-reversed: copies w transposed times x from the one-example formula
def linreg(X, w, b):
    return torch.matmul(w.T, X) + b

# %% right synthetic_data: NumPy generator, converted to float32
import numpy as np

def synthetic_data(w, b, num_examples):
    X = torch.from_numpy(np.random.randn(num_examples, len(w))).float()
    eps = torch.from_numpy(np.random.normal(0, 0.01, num_examples)).float()
    return X, (X @ w.float() + b + eps).unsqueeze(1)

# %% wrong synthetic_data broadcast: column of noise added to flat labels broadcasts to n by n
def synthetic_data(w, b, num_examples):
    """Random features X, and a column y of labels that follow the model up to noise."""
    X = torch.randn(num_examples, len(w))
    noise = torch.randn(num_examples, 1) * 0.01
    y = X @ w + b + noise
    return X, y.reshape(-1, 1)

# %% wrong synthetic_data shared-noise: one noise draw shared by all the labels
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, (num_examples, w.shape[0]))
    y = torch.mv(X, w) + b
    y += torch.normal(0, 0.01, (1,))
    return X, y[:, None]

# %% wrong synthetic_data flat-labels+uniform-features: TWO features are uniform, not normal; labels left flat
def synthetic_data(w, b, num_examples):
    d = len(w)
    X = torch.rand(num_examples, d)
    y = X @ w + b + 0.01 * torch.randn(num_examples)
    return X, y

# %% wrong squared_loss broadcast: reshapes the labels but throws the result away
def squared_loss(y_hat, y):
    """Half the squared error of each example, in the shape of y_hat."""
    y.reshape(y_hat.shape)
    return 0.5 * (y_hat - y) ** 2

# %% wrong squared_loss reduced+no-half: TWO no half; returns the mean, not each example's loss
def squared_loss(y_hat, y):
    diff = y_hat - y.view(-1, 1)
    return torch.mean(diff * diff)

# %% wrong squared_loss other-shape: squeezes the predictions, so column labels broadcast and the shape is lost
def squared_loss(y_hat, y):
    return (y_hat.squeeze() - y) ** 2 / 2

# %% right gaussian_likelihood_steps: lets SymPy take the logarithm, uses the variance
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    var = sigma**2
    p = sympy.exp(-(y - y_hat)**2 / (2 * var)) / sympy.sqrt(2 * sympy.pi * var)
    total = n * sympy.log(2 * sympy.pi * var) / 2 + S / (2 * var)
    return [p, -sympy.log(p), total, sympy.sqrt(S) / sympy.sqrt(n)]

# %% wrong gaussian_likelihood_steps exponent-brackets: missing brackets multiply by sigma squared in the exponent
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    step1 = 1 / (sigma * sympy.sqrt(2 * sympy.pi)) * sympy.exp(-(y - y_hat)**2 / 2 * sigma**2)
    step2 = sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + (y - y_hat)**2 / (2 * sigma**2)
    step3 = n * sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + S / (2 * sigma**2)
    step4 = sympy.sqrt(S / n)
    return step1, step2, step3, step4

# %% wrong gaussian_likelihood_steps constant-once+best-variance: TWO constant term not multiplied by n; gives the best variance, not sigma
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    q = (y_hat - y)**2 / (2 * sigma**2)
    return sympy.exp(-q) / c, sympy.log(c) + q, sympy.log(c) + S / (2 * sigma**2), S / n

# %% wrong normal_equation_steps no-half: gradient keeps a factor 2 that the half cancels
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    J = r.T @ r / 2
    grad = 2 * A.T @ r
    return r, J, grad, (A.T @ A).inv() @ A.T @ y

# %% wrong normal_equation_steps sign: residual is label minus prediction
def normal_equation_steps(A, y, theta):
    res = y - A * theta
    return res, (res.T * res) / 2, -A.T * res, (A.T * A).inv() * A.T * y

# %% right least_squares: centres the data and recovers the bias from the means
def least_squares(X, y):
    mx, my = X.mean(0, keepdim=True), y.mean()
    Xc = X - mx
    w = torch.linalg.solve(Xc.T @ Xc, Xc.T @ (y - my))
    return w, (my - mx @ w).reshape(1)

# %% wrong least_squares bias-misplaced: ones put first but the bias read from the last row
def least_squares(X, y):
    """The w and b with the smallest squared loss on X and y."""
    ones = torch.ones(X.shape[0], 1)
    A = torch.cat([ones, X], dim=1)
    theta = torch.linalg.solve(A.T @ A, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong least_squares no-normal-equation: solves the non-square system, not the normal equation
def least_squares(X, y):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1)], dim=1)
    theta = torch.linalg.solve(A, y)
    w = theta[:d]
    b = theta[d]
    return w, b

# %% wrong least_squares fixed-size: TWO slice assumes two features; bias kept as a 1 by 1 matrix
def least_squares(X, y):
    A = torch.hstack((X, torch.ones(len(X), 1)))
    sol = torch.linalg.solve(A.t() @ A, A.t() @ y)
    return sol[0:2], sol[-1:]

# %% right init_linreg: nn.Parameter wrappers
def init_linreg(num_features):
    w = torch.nn.Parameter(torch.randn(num_features, 1) / 100)
    b = torch.nn.Parameter(torch.tensor([0.0]))
    return w, b

# %% wrong init_linreg not-a-leaf: scaling after requires_grad makes w a non-leaf
def init_linreg(num_features):
    """Small random weights and a zero bias, both tracked by autograd."""
    w = torch.randn(num_features, 1, requires_grad=True) * 0.01
    b = torch.zeros(1, requires_grad=True)
    return w, b

# %% wrong init_linreg untracked+spread: TWO weights have standard deviation 1; bias does not require a gradient
def init_linreg(num_features):
    w = torch.randn((num_features, 1), requires_grad=True)
    b = torch.zeros(1)
    return (w, b)

# %% wrong linreg_gradient summed: bias gradient is summed, not averaged
def linreg_gradient(X, y, w, b):
    n = len(X)
    r = linreg(X, w, b) - y
    dw = X.T @ r / n
    db = r.sum(dim=0)
    return dw, db

# %% wrong linreg_gradient downhill: TWO residual has the wrong sign; bias gradient is a scalar, not shape (1,)
def linreg_gradient(X, y, w, b):
    error = y - (X @ w + b)
    grad_w = (1 / X.shape[0]) * (X.T @ error)
    grad_b = error.mean()
    return grad_w, grad_b

# %% wrong linreg_gradient factor-two: keeps a factor 2 that the half cancels
def linreg_gradient(X, y, w, b):
    """The gradient of the mean loss with respect to w and to b."""
    diff = X @ w + b - y
    return 2 * X.T @ diff / len(y), 2 * diff.mean(0)

# %% right data_iter: while loop that eats a shuffled Python list
import random

def data_iter(batch_size, features, labels):
    left = random.sample(range(len(labels)), len(labels))
    out = []
    while left:
        now, left = left[:batch_size], left[batch_size:]
        out.append((features[now], labels[now]))
    return out

# %% wrong data_iter no-shuffle: makes a permutation but slices the unshuffled data
def data_iter(batch_size, features, labels):
    """One epoch of shuffled minibatches, as pairs of features and labels."""
    n = len(features)
    indices = torch.randperm(n)
    for i in range(0, n, batch_size):
        yield features[i:i + batch_size], labels[i:i + batch_size]

# %% wrong data_iter one-batch: yield is outside the loop, so only the last batch comes
import random

def data_iter(batch_size, features, labels):
    num_examples = len(features)
    indices = list(range(num_examples))
    random.shuffle(indices)
    for i in range(0, num_examples, batch_size):
        batch_indices = torch.tensor(indices[i:min(i + batch_size, num_examples)])
    yield features[batch_indices], labels[batch_indices]

# %% wrong data_iter unpaired+drops-last: TWO features and labels shuffled separately; short last batch dropped
def data_iter(batch_size, features, labels):
    n = features.shape[0]
    X = features[torch.randperm(n)]
    y = labels[torch.randperm(n)]
    for k in range(n // batch_size):
        yield X[k * batch_size:(k + 1) * batch_size], y[k * batch_size:(k + 1) * batch_size]

# %% right sgd: decorator and add_ with alpha
@torch.no_grad()
def sgd(params, lr, batch_size):
    for p in params:
        p.add_(p.grad, alpha=-lr / batch_size)
        p.grad = None

# %% wrong sgd rebinds: rebinds the loop variable, so the parameters never move
def sgd(params, lr, batch_size):
    """One step of minibatch stochastic gradient descent, in place."""
    with torch.no_grad():
        for param in params:
            g = param.grad
            param = param - lr * g / batch_size
            g.zero_()

# %% wrong sgd tracked-update: in-place update of a leaf without no_grad
def sgd(params, lr, batch_size):
    for p in params:
        p -= lr * p.grad / batch_size
        p.grad.zero_()

# %% wrong sgd no-division+not-called: TWO no division by the batch size; zero_ named but never called
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p -= lr * p.grad
            p.grad.zero_

# %% right train_linreg: mean loss with a batch size of one for sgd
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def L(X, y):
        return squared_loss(linreg(X, w, b), y).mean()

    history = []
    while len(history) < num_epochs:
        for batch in data_iter(batch_size, features, labels):
            L(*batch).backward()
            sgd([w, b], lr, 1)  # already a mean
        history.append(L(features, labels).item())
    return history

# %% wrong train_linreg divided-twice: mean loss and sgd both divide by the batch size
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    """Trains w and b in place, and returns the mean loss after each epoch."""
    losses = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(X, w, b), y).mean()
            loss.backward()
            sgd([w, b], lr, len(X))
        with torch.no_grad():
            losses.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return losses

# %% wrong train_linreg generator-used-up: generator made once is exhausted after the first epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    batches = data_iter(batch_size, features, labels)
    result = []
    for e in range(num_epochs):
        for xb, yb in batches:
            l = squared_loss(linreg(xb, w, b), yb)
            l.sum().backward()
            sgd([w, b], lr, xb.shape[0])
        full = squared_loss(linreg(features, w, b), labels)
        result.append(full.mean().item())
    return result

# %% wrong train_linreg loss-of-one-batch+short-batch: TWO nominal batch size used for the short batch; records the last batch's loss, not all the data's
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    all_losses = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            l = squared_loss(linreg(X, w, b), y)
            l.sum().backward()
            sgd([w, b], lr, batch_size)
        all_losses.append(l.mean().item())
    return all_losses

# %% right repaired_descent: flattens the predictions and uses autograd.grad
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = (X @ weight + bias).flatten() - y
        gw, gb = torch.autograd.grad((error**2 / 2).mean(), [weight, bias])
        with torch.no_grad():
            weight -= lr * gw
            bias -= lr * gb
    return weight, bias

# %% wrong repaired_descent gradient-kept: clears the weight's gradient but not the bias's
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.reshape(-1, 1)
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
            weight.grad.zero_()
    return weight, bias

# %% wrong repaired_descent broadcast+other-loss: TWO flat labels still broadcast; mean changed to a sum
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y
        cost = (error**2 / 2).sum()  # bug 1
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad  # bug 2
        weight.grad = None  # bug 3
        bias.grad = None
    return weight, bias

# %% wrong learning_rate_sweep carried-over: parameters are not reset between the rates
def learning_rate_sweep(X, y, rates, num_steps):
    w = torch.zeros(X.shape[1], 1)
    b = torch.zeros(1)
    finals = []
    for rate in rates:
        for _ in range(num_steps):
            dw, db = linreg_gradient(X, y, w, b)
            w, b = w - rate * dw, b - rate * db
        finals.append(squared_loss(linreg(X, w, b), y).mean().item())
    return finals

# %% wrong learning_rate_sweep too-early: reports the loss from before the last step
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w = torch.zeros(X.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        for i in range(num_steps):
            loss = squared_loss(linreg(X, w, b), y).mean()
            loss.backward()
            sgd([w, b], lr, 1)
        out.append(loss.item())
    return out

# %% wrong learning_rate_sweep random-start: starts from random weights, not zero
def learning_rate_sweep(X, y, rates, num_steps):
    return [train_linreg(X, y, *init_linreg(X.shape[1]), r, len(X), num_steps)[-1] for r in rates]

# %% right gradient_scatter: all the batches at once by reshaping
def gradient_scatter(X, y, w, b, batch_size):
    each = X * (X @ w + b - y)
    gk = each.reshape(-1, batch_size, X.shape[1]).mean(1)
    return (gk - each.mean(0)).pow(2).sum(1).mean().sqrt().item()

# %% wrong gradient_scatter shuffled: uses shuffled batches, not the stored order
def gradient_scatter(X, y, w, b, batch_size):
    g, _ = linreg_gradient(X, y, w, b)
    dists = []
    for Xk, yk in data_iter(batch_size, X, y):
        gk, _ = linreg_gradient(Xk, yk, w, b)
        dists.append(((gk - g) ** 2).sum().item())
    return (sum(dists) / len(dists)) ** 0.5

# %% wrong gradient_scatter missing-square+wrong-size: TWO adds norms without squaring them; divides by the batch size, not the number of batches
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    total = 0
    for i in range(0, len(X), batch_size):
        gk = linreg_gradient(X[i:i + batch_size], y[i:i + batch_size], w, b)[0]
        total += torch.norm(gk - g)
    return float(torch.sqrt(total / batch_size))

# %% wrong fit_under_noise signed-error: largest signed error, no absolute value
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    w_fit, b_fit = least_squares(X, y)
    loss = squared_loss(linreg(X, w_fit, b_fit), y).mean().item()
    errors = torch.cat([(w_fit - w).flatten(), b_fit - b])
    return loss, errors.max().item()

# %% wrong fit_under_noise loss-on-clean-labels+bias-ignored: TWO loss measured against the clean labels; bias left out of the largest error
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b
    w2, b2 = least_squares(X, y + noise * sigma)
    L = squared_loss(X @ w2 + b2, y).mean()
    return float(L), float((w2 - w).abs().max())

# %% right standardise: loop over the columns of a clone
def standardise(X, X_train):
    Z = X.clone()
    for j in range(X.shape[1]):
        col = X_train[:, j]
        Z[:, j] = (X[:, j] - col.mean()) / col.std(unbiased=False)
    return Z

# %% wrong standardise pooled: one mean and deviation for the whole matrix
def standardise(X, X_train):
    """X, with each column shifted and scaled by the statistics of X_train."""
    mu = torch.mean(X_train)
    s = torch.std(X_train)
    return (X - mu) / s

# %% wrong standardise brackets: missing brackets, only the mean is divided
def standardise(X, X_train):
    return X - X_train.mean(dim=0) / X_train.std(dim=0)

# %% wrong standardise changes-input: changes X in place
def standardise(X, X_train):
    mean, std = X_train.mean(axis=0), X_train.std(axis=0)
    result = X
    result -= mean
    result /= std
    return result

# %% right load_array: unpacks the pair and branches
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    ds = TensorDataset(X, y)
    if is_train:
        return DataLoader(ds, batch_size=batch_size, shuffle=True)
    else:
        return DataLoader(ds, batch_size=batch_size)

# %% wrong load_array tuple-not-unpacked: the pair is not unpacked into TensorDataset
def load_array(data_arrays, batch_size, is_train=True):
    """A DataLoader over the rows of the tensors in data_arrays."""
    dataset = TensorDataset(data_arrays)
    return DataLoader(dataset, batch_size, shuffle=is_train)

# %% wrong load_array drops-last+shuffles-test-data: TWO always shuffles; drops the short last batch
def load_array(data_arrays, batch_size, is_train=True):
    dataset = TensorDataset(data_arrays[0], data_arrays[1])
    loader = DataLoader(dataset, batch_size=batch_size, shuffle=True, drop_last=True)
    return loader

# %% wrong linear_net tuple-not-unpacked: layers passed in a list, as in Keras
def linear_net(num_inputs, num_outputs):
    return nn.Sequential([nn.Linear(num_inputs, num_outputs)])

# %% wrong linear_net sizes-swapped: sizes swapped to match the weight's shape
def linear_net(num_inputs, num_outputs):
    # the weight is (q, d)
    layer = nn.Linear(num_outputs, num_inputs)
    return nn.Sequential(layer)

# %% wrong init_net sd-as-mean: sd is passed as the mean
def init_net(net, sd):
    """Overwrite the layer's weight with normal noise and its bias with zeros."""
    nn.init.normal_(net[0].weight, sd)
    nn.init.zeros_(net[0].bias)

# %% wrong init_net new-parameters: replaces the parameter objects
def init_net(net, sd):
    layer = net[0]
    layer.weight = nn.Parameter(torch.randn_like(layer.weight) * sd)
    layer.bias = nn.Parameter(torch.zeros_like(layer.bias))

# %% wrong init_net bias-not-zero+sd-not-used: TWO 0.01 hard-coded in place of sd; bias never zeroed
def init_net(net, sd):
    with torch.no_grad():
        net[0].weight.normal_(0, 0.01)

# %% right read_parameters: goes through Python lists
def read_parameters(net):
    W, b = net.parameters()
    return torch.tensor(W.t().tolist(), dtype=W.dtype), torch.tensor(b.tolist(), dtype=b.dtype)

# %% wrong read_parameters shares-memory: detach without clone shares memory
def read_parameters(net):
    """Snapshots (w, b) of the layer's parameters, with w of shape (inputs, outputs)."""
    w = net[0].weight.detach().T
    b = net[0].bias.detach()
    return w, b

# %% wrong read_parameters reshape-for-transpose: reshape in place of a transpose
def read_parameters(net):
    q, d = net[0].weight.shape
    return net[0].weight.detach().clone().reshape(d, q), net[0].bias.detach().clone()

# %% wrong read_parameters stored-layout+still-tracked: TWO weight not transposed; clones still require a gradient
def read_parameters(net):
    layer = net[0]
    return layer.weight.clone(), layer.bias.clone()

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

# %% right read_gradients: autograd.grad, leaves .grad alone
def read_gradients(net, loss, X, y):
    gw, gb = torch.autograd.grad(loss(net(X), y), (net[0].weight, net[0].bias))
    return gw, gb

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

# %% right optimizer_step: reads the value first and clears between forward and backward
def optimizer_step(net, loss, optimizer, X, y):
    out = loss(net.forward(X), y)
    before = float(out.detach())
    net.zero_grad()
    out.backward()
    optimizer.step()
    return before

# %% wrong optimizer_step loss-after-step: returns the loss after the update
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    loss(net(X), y).backward()
    optimizer.step()
    return loss(net(X), y).item()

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

# %% wrong matching_lr wrong-direction: doubles the rate where it should halve it
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return scratch_lr * 2
    elif reduction == "sum":
        return scratch_lr * 2 / batch_size

# %% wrong matching_lr brackets: missing brackets multiply by the batch size
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr / 2 if reduction == "mean" else scratch_lr / 2 * batch_size

# %% wrong matching_lr forgets-the-half: forgets that MSELoss has no half
def matching_lr(scratch_lr, batch_size, reduction):
    rates = {"mean": scratch_lr, "sum": scratch_lr / batch_size}
    return rates[reduction]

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

# %% wrong repaired_regression broadcast: labels unsqueezed into a row, not a column
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            cost = criterion(net(inputs), targets.unsqueeze(0))
            cost.backward()
            trainer.step()

# %% right huber_loss: clamp in place of where
def huber_loss(y_hat, y, delta):
    a = (y_hat - y.view_as(y_hat)).abs()
    inner = a.clamp(max=delta)
    return inner**2 / 2 + delta * (a - inner)

# %% wrong huber_loss signed-error: condition tests the signed error
def huber_loss(y_hat, y, delta):
    e = y_hat - y.reshape(y_hat.shape)
    return torch.where(e <= delta, e**2 / 2, delta * (e.abs() - delta / 2))

# %% wrong huber_loss if-on-tensor: Python if on a whole tensor
def huber_loss(y_hat, y, delta):
    """The Huber loss of each example, in the shape of y_hat."""
    e = torch.abs(y_hat - y.reshape(-1, 1))
    if e <= delta:
        return 0.5 * e**2
    else:
        return delta * (e - 0.5 * delta)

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

# %% right one_hot: compares with a range
def one_hot(y, num_classes):
    return (y[:, None] == torch.arange(num_classes)) * 1.0

# %% wrong one_hot whole-columns: a colon for the rows sets whole columns
def one_hot(y, num_classes):
    """The one-hot labels for the class indices y, one row per example."""
    Y = torch.zeros(len(y), num_classes)
    Y[:, y] = 1
    return Y

# %% wrong one_hot width-from-labels+not-floats: TWO width taken from the largest label; integer result
def one_hot(y, num_classes):
    rows = []
    for label in y.tolist():
        row = [0] * (int(y.max()) + 1)
        row[label] = 1
        rows.append(row)
    return torch.tensor(rows)

# %% right softmax: row by row, then stack
def softmax(X):
    rows = []
    for o in X:
        e = torch.exp(o - o.max())
        rows.append(e / e.sum())
    return torch.stack(rows)

# %% wrong softmax one-shift-for-all: subtracts the maximum of the whole matrix
def softmax(X):
    """The probabilities for each row of scores."""
    X_exp = torch.exp(X - X.max())
    return X_exp / X_exp.sum(1, keepdim=True)

# %% wrong softmax max-returns-pair: max with an axis returns a pair, unlike NumPy's
def softmax(X):
    m = X.max(axis=1, keepdims=True)
    e = (X - m).exp()
    return e / e.sum(axis=1, keepdims=True)

# %% wrong softmax lost-axis+overflow: TWO no shift, so it overflows; sum without keepdim
def softmax(X):
    top = torch.exp(X)
    bottom = torch.sum(top, dim=1)
    return top / bottom

# %% wrong tempered_softmax scales-probabilities: divides the probabilities, not the scores
def tempered_softmax(X, temperature):
    return softmax(X) / temperature

# %% wrong tempered_softmax overflow: shifts the undivided maximum after dividing
def tempered_softmax(X, temperature):
    e = torch.exp(X / temperature - X.amax(1, keepdim=True))
    return e / e.sum(1, keepdim=True)

# %% right one_hot_likelihood_steps: one helper for all four steps
def one_hot_likelihood_steps(p, n, y):
    def chance(counts):
        out = 1
        for j in range(3):
            out = out * p[j] ** counts[j]
        return out

    return chance([2, 0, 1]), chance(n), chance(y), chance([0, 1, 0])

# %% wrong one_hot_likelihood_steps count-as-factor: counts multiply where they should be exponents
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    return p1 * p3 * p1, (n1 * p1) * (n2 * p2) * (n3 * p3), p1**y1 * p2**y2 * p3**y3, p2

# %% wrong one_hot_likelihood_steps wrong-index+power-zero: TWO takes the dog for the second class; thinks a power of zero is zero
def one_hot_likelihood_steps(p, n, y):
    s1 = p[0] * p[1] * p[0]
    s2 = p[0]**n[0] * p[1]**n[1] * p[2]**n[2]
    s3 = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    s4 = 0 * p[1] * 0
    return s1, s2, s3, s4

# %% wrong label_likelihood only-one-hot: weighted sum works only for one-hot labels, not counts
def label_likelihood(y_hat, Y):
    return (y_hat * Y).sum(dim=1)

# %% wrong label_likelihood wrong-axis: product taken over the examples
def label_likelihood(y_hat, Y):
    """The probability that each row of y_hat gives to the matching row of Y."""
    factors = torch.pow(y_hat, Y)
    return torch.prod(factors, 0)

# %% wrong label_likelihood zero-factor: base and exponent swapped
def label_likelihood(y_hat, Y):
    return (Y ** y_hat).prod(dim=1)

# %% right data_log_likelihood: boolean mask picks the true classes
def data_log_likelihood(y_hat, Y):
    return y_hat[Y == 1].log().sum().item()

# %% wrong data_log_likelihood underflow: multiplies before the logarithm, so it underflows
def data_log_likelihood(y_hat, Y):
    P = label_likelihood(y_hat, Y).prod()
    return torch.log(P)

# %% wrong data_log_likelihood mean-for-sum+negated: TWO sign flipped; mean in place of the sum
def data_log_likelihood(y_hat, Y):
    return -torch.mean(torch.log(label_likelihood(y_hat, Y)))

# %% wrong cross_entropy_steps no-minus: the loss has no minus sign
def cross_entropy_steps(p, y, r, z):
    like = sympy.prod(p[i]**y[i] * r[i]**z[i] for i in range(3))
    first = sum(y[i] * sympy.log(p[i]) for i in range(3))
    second = sum(z[i] * sympy.log(r[i]) for i in range(3))
    return like, first + second, first, sympy.log(p[2])

# %% wrong cross_entropy_steps adds-examples: adds the two examples' likelihoods
def cross_entropy_steps(p, y, r, z):
    p1, p2, p3 = p
    y1, y2, y3 = y
    r1, r2, r3 = r
    z1, z2, z3 = z
    both = p1**y1 * p2**y2 * p3**y3 + r1**z1 * r2**z2 * r3**z3
    loss = -(y1 * sympy.log(p1) + y2 * sympy.log(p2) + y3 * sympy.log(p3))
    return both, sympy.log(both), loss, -sympy.log(p3)

# %% right cross_entropy: gather, returning a column
def cross_entropy(y_hat, y):
    return y_hat.gather(1, y.view(-1, 1)).log().neg()

# %% wrong cross_entropy whole-columns: a colon takes whole columns, giving n by n
def cross_entropy(y_hat, y):
    """The loss of each example, from its probabilities and its class index."""
    return -torch.log(y_hat[:, y])

# %% wrong cross_entropy softmax-twice: applies softmax to what are already probabilities
def cross_entropy(y_hat, y):
    probs = softmax(y_hat)
    return -probs[range(len(y)), y].log()

# %% wrong cross_entropy one-number: TWO no minus sign; averages the losses
def cross_entropy(y_hat, y):
    n = y.shape[0]
    picked = y_hat[torch.arange(n), y]
    return torch.log(picked).sum() / n

# %% wrong entropy zero-times-log-zero: zero probabilities give nan
def entropy(P):
    return -(P * torch.log(P)).sum(dim=1)

# %% wrong entropy mask-flattens: the mask flattens the rows, so it gives one total
def entropy(P):
    nonzero = P[P > 0]
    return -torch.sum(nonzero * nonzero.log(), dim=-1)

# %% wrong entropy no-minus: no minus sign
def entropy(P):
    terms = torch.where(P > 0, P * P.log(), 0.0)
    return terms.sum(dim=1)

# %% right stable_logsumexp: transposes so that no keepdim is needed
def stable_logsumexp(X):
    c, _ = torch.max(X, 1)
    return c + (X.T - c).exp().sum(0).log()

# %% wrong stable_logsumexp shift-not-restored: the maximum is not added back
def stable_logsumexp(X):
    """The logarithm of the sum of the exponentials of each row."""
    c = X.amax(1, keepdim=True)
    return torch.log(torch.exp(X - c).sum(1))

# %% wrong stable_logsumexp broadcast: column of maxima plus flat sums broadcasts to n by n
def stable_logsumexp(X):
    m = X.max(dim=1, keepdim=True).values
    s = (X - m).exp().sum(dim=1)
    return m + s.log()

# %% wrong stable_logsumexp kept-axis+changes-input: TWO shifts X in place; result left as a column
def stable_logsumexp(X):
    c = X.amax(dim=1, keepdim=True)
    X -= c
    return X.exp().sum(dim=1, keepdim=True).log() + c

# %% wrong loss_from_scores through-probabilities: forms the probability and adds an epsilon
def loss_from_scores(O, y):
    p = softmax(O)[torch.arange(len(y)), y]
    return -torch.log(p + 1e-12)

# %% wrong loss_from_scores broadcast: gathered column against flat logsumexp broadcasts
def loss_from_scores(O, y):
    true_score = O.gather(1, y.unsqueeze(1))
    return stable_logsumexp(O) - true_score

# %% wrong loss_from_scores reversed: subtraction the wrong way round
def loss_from_scores(O, y):
    rows = list(range(O.shape[0]))
    return O[rows, y] - stable_logsumexp(O)

# %% wrong softmax_gradient_steps no-chain-rule: derivative of log S lacks the chain rule's factor
def softmax_gradient_steps(o, y):
    S = sympy.exp(o[0]) + sympy.exp(o[1]) + sympy.exp(o[2])
    return sympy.exp(o[0]), 1 / S, y[0], 1 / S - y[0], [1 / S - y[j] for j in range(3)]

# %% wrong softmax_gradient_steps first-probability-everywhere: first score copied into all three entries of the gradient
def softmax_gradient_steps(o, y):
    o1, o2, o3 = o
    y1, y2, y3 = y
    e = sympy.exp
    S = e(o1) + e(o2) + e(o3)
    grad = [e(o1) / S - y1, e(o1) / S - y2, e(o1) / S - y3]
    return e(o1), e(o1) / S, y1, e(o1) / S - y1, grad

# %% wrong softmax_gradient_steps every-term-varies+reversed: TWO derivative of S taken to be S; loss's derivative is label minus prediction
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    g = [y[k] - sympy.exp(o[k]) / S for k in range(3)]
    return S, sympy.exp(o[0]) / S, y[0], g[0], g

# %% right score_gradient: subtracts one in a loop
def score_gradient(O, y):
    G = softmax(O).clone()
    for i, t in enumerate(y):
        G[i, t] -= 1
    return G

# %% wrong score_gradient indices-as-one-hot: subtracts the class indices, not one-hot labels
def score_gradient(O, y):
    y_hat = softmax(O)
    return y_hat - y.reshape(-1, 1)

# %% wrong score_gradient averages+fixed-size: TWO three classes hard-coded; divides by the number of examples
def score_gradient(O, y):
    """The gradient of each example's loss with respect to its row of scores."""
    return (softmax(O) - one_hot(y, 3)) / len(y)

# %% right softmax_descent_step: einsum
def softmax_descent_step(X, y, W, b, lr):
    step = score_gradient(X @ W + b, y) * (lr / len(y))
    return W - torch.einsum("ik,ij->kj", X, step), b - torch.einsum("ij->j", step)

# %% wrong softmax_descent_step no-axis: bias gradient averaged over all entries
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    dW = X.T @ G / X.shape[0]
    db = G.mean()
    return W - lr * dW, b - lr * db

# %% wrong softmax_descent_step softmax-twice: passes probabilities to score_gradient
def softmax_descent_step(X, y, W, b, lr):
    """The weights and the biases after one step down the mean loss."""
    y_hat = softmax(X @ W + b)
    G = score_gradient(y_hat, y)
    new_W = W - lr * (X.T @ G) / len(X)
    new_b = b - lr * G.mean(dim=0)
    return new_W, new_b

# %% wrong softmax_descent_step sums+changes-input: TWO updates its arguments in place; gradients not divided by n
def softmax_descent_step(X, y, W, b, lr):
    O = torch.matmul(X, W) + b
    G = score_gradient(O, y)
    W -= lr * torch.matmul(X.T, G)
    b -= lr * G.sum(0)
    return W, b

# %% right flatten_images: method chain
def flatten_images(images):
    return images.flatten(start_dim=1).to(torch.float32).div(255)

# %% wrong flatten_images scale-depends-on-data: scales by the largest pixel present
def flatten_images(images):
    X = images.reshape(images.shape[0], -1).float()
    return X / X.max()

# %% wrong flatten_images numpy-name: NumPy's astype on a tensor
def flatten_images(images):
    n, h, w = images.shape
    return images.reshape(n, h * w).astype("float32") / 255.0

# %% wrong flatten_images fixed-size+divides-by-256: TWO 784 hard-coded; divides by 256
def flatten_images(images):
    """One row of float32 values between 0 and 1 for each image."""
    return images.view(-1, 784).float() / 256

# %% wrong class_scores probabilities-for-scores: returns probabilities, not raw scores
def class_scores(X, W, b):
    O = X @ W + b
    return F.softmax(O, dim=1)

# %% wrong class_scores transpose-misplaced: transposes W as nn.Linear would
def class_scores(X, W, b):
    return torch.mm(X, W.T) + b

# %% right first_loss: measures it on equal scores
def first_loss(num_classes):
    return F.cross_entropy(torch.zeros(1, num_classes), torch.tensor([0])).item()

# %% wrong first_loss not-a-tensor: torch.log on a Python number
def first_loss(num_classes):
    """The cross-entropy of a model with no opinion."""
    return -torch.log(1 / num_classes)

# %% wrong first_loss sign: log of the probability with no minus sign
def first_loss(num_classes):
    p = 1 / num_classes
    return math.log(p)

# %% right accuracy: counter in a Python loop
def accuracy(y_hat, y):
    right = 0
    for row, label in zip(y_hat, y):
        if int(torch.argmax(row)) == int(label):
            right += 1
    return right

# %% wrong accuracy fraction: returns the share, not the count
def accuracy(y_hat, y):
    preds = y_hat.argmax(dim=1)
    return (preds == y).float().mean().item()

# %% wrong accuracy values-or-positions: compares the highest scores, not their positions
def accuracy(y_hat, y):
    best = torch.max(y_hat, 1)[0]
    return int((best == y).sum())

# %% wrong accuracy no-axis+fraction: TWO argmax without an axis; divides by the number of rows
def accuracy(y_hat, y):
    """The number of rows whose highest score is at the label's position."""
    correct = torch.argmax(y_hat) == y
    return correct.sum().item() / len(y)

# %% right evaluate_model: joins all the scores and measures once
def evaluate_model(model, batches):
    with torch.no_grad():
        pairs = [(model(X), y) for X, y in batches]
    scores = torch.cat([s for s, _ in pairs])
    ys = torch.cat([t for _, t in pairs])
    return F.cross_entropy(scores, ys).item(), float(accuracy(scores, ys)) / len(ys)

# %% wrong evaluate_model divided-twice: batch mean losses summed and divided by the number of examples
def evaluate_model(model, batches):
    total_loss, correct, n = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            total_loss += F.cross_entropy(out, y).item()
            correct += float(accuracy(out, y))
            n += len(y)
    return total_loss / n, correct / n

# %% wrong evaluate_model assumes-a-module: calls eval on a model that may be a plain function
def evaluate_model(model, batches):
    """(mean loss, accuracy between 0 and 1) over all the examples in the batches."""
    model.eval()
    L = C = N = 0
    with torch.no_grad():
        for X, y in batches:
            s = model(X)
            L += F.cross_entropy(s, y, reduction="sum").item()
            C += (s.argmax(1) == y).sum().item()
            N += y.numel()
    return L / N, C / N

# %% wrong evaluate_model mean-of-means+graph-recorded: TWO unweighted average of the batches; autograd still records
def evaluate_model(model, batches):
    losses, accs = [], []
    for X, y in batches:
        scores = model(X)
        losses.append(F.cross_entropy(scores, y).item())
        accs.append(float(accuracy(scores, y)) / len(y))
    return sum(losses) / len(losses), sum(accs) / len(accs)

# %% right scratch_epoch: summed loss, with the division in the update
def scratch_epoch(W, b, batches, lr):
    seen, total = 0, 0.0
    for X, y in batches:
        W.grad = b.grad = None
        l = F.cross_entropy(class_scores(X, W, b), y, reduction="sum")
        l.backward()
        with torch.no_grad():
            for p in (W, b):
                p.sub_(lr / len(y) * p.grad)
        total += l.item()
        seen += len(y)
    return total / seen

# %% wrong scratch_epoch divided-twice: divides the mean's gradient by the batch size again
def scratch_epoch(W, b, batches, lr):
    total, count = 0.0, 0
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        loss.backward()
        with torch.no_grad():
            for param in [W, b]:
                param -= lr * param.grad / len(X)
                param.grad.zero_()
        total += loss.item() * len(X)
        count += len(X)
    return total / count

# %% wrong scratch_epoch rebinds: rebinds W and b in place of updating them
def scratch_epoch(W, b, batches, lr):
    """Train W and b in place for one epoch, and return the mean loss per example."""
    s = 0
    n = 0
    for X, y in batches:
        loss = F.cross_entropy(X @ W + b, y)
        loss.backward()
        with torch.no_grad():
            W = W - lr * W.grad
            b = b - lr * b.grad
        W.requires_grad = True
        b.requires_grad = True
        s += loss.item() * len(y)
        n += len(y)
    return s / n

# %% wrong scratch_epoch gradients-pile-up+mean-of-means: TWO gradients never cleared; batch losses averaged without weights
def scratch_epoch(W, b, batches, lr):
    losses = []
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        losses.append(l.item())
    return sum(losses) / len(losses)

# %% wrong train_classifier double-softmax: softmax layer at the end, as in Keras
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes), nn.Softmax(dim=1))
    nn.init.zeros_(model[1].weight)
    nn.init.zeros_(model[1].bias)
    loss_fn = nn.CrossEntropyLoss()
    opt = torch.optim.SGD(model.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            loss_fn(model(X), y).backward()
            opt.step()
    return model

# %% wrong train_classifier wrong-index: initialises layer 0, which is the Flatten
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    nn.init.constant_(net[0].weight, 0)
    nn.init.constant_(net[0].bias, 0)
    loss = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr)
    for _ in range(num_epochs):
        for X, y in batches:
            l = loss(net(X), y)
            trainer.zero_grad()
            l.backward()
            trainer.step()
    return net

# %% wrong train_classifier random-start+epoch-missing: TWO bias not started at zero; one epoch too few
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    fc = nn.Linear(num_inputs, num_classes)
    nn.init.zeros_(fc.weight)
    net = nn.Sequential(nn.Flatten(), fc)
    ce = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(1, num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            ce(net(X), y).backward()
            optimizer.step()
    return net

# %% wrong repaired_classifier not-scaled: pixels still not scaled
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        output = net(rows)
        cost = criterion(output, answers)
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier extra-division: scales twice, after flatten_images
def repaired_classifier(net, batches, lr):
    """One epoch of minibatch SGD on batches of raw uint8 images."""
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        trainer.zero_grad()
        cost = criterion(net(flatten_images(pictures) / 255), answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier double-softmax+gradients-pile-up: TWO softmax still before the loss; zero_grad deleted, not moved
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float() / 255
        output = net(rows).softmax(dim=1)
        cost = criterion(output, answers)
        cost.backward()
        trainer.step()

# %% right confusion_matrix: bincount of pair numbers
def confusion_matrix(predicted, y, num_classes):
    q = num_classes
    return torch.bincount(y * q + predicted, minlength=q * q).view(q, q)

# %% wrong confusion_matrix repeats-counted-once: indexed += counts repeated pairs only once
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes, dtype=torch.long)
    C[y, predicted] += 1
    return C

# %% wrong confusion_matrix one-row-repeated: all rows are the same Python list
def confusion_matrix(predicted, y, num_classes):
    table = [[0] * num_classes] * num_classes
    for i in range(len(y)):
        table[y[i]][predicted[i]] += 1
    return torch.tensor(table)

# %% wrong confusion_matrix transposed: rows are the predicted classes, not the true ones
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros((num_classes, num_classes))
    for i, j in zip(predicted, y):
        C[i, j] += 1
    return C.long()

# %% wrong worst_mistakes positions-among-mistakes: returns positions among the mistakes, not row numbers
def worst_mistakes(scores, y, k):
    wrong = scores.argmax(1) != y
    losses = F.cross_entropy(scores[wrong], y[wrong], reduction="none")
    return losses.argsort(descending=True)[:k]

# %% wrong worst_mistakes not-filtered+wrong-ranking: TWO does not keep only the misclassified; sorts by rising loss
def worst_mistakes(scores, y, k):
    """The row numbers of at most k misclassified examples, by falling loss."""
    losses = F.cross_entropy(scores, y, reduction="none")
    order = torch.argsort(losses)
    return order[:k].tolist()

# %% wrong worst_mistakes fewer-than-k: topk fails when there are fewer than k mistakes
def worst_mistakes(scores, y, k):
    rows = torch.where(scores.argmax(dim=1) != y)[0]
    loss = F.cross_entropy(scores, y, reduction="none")
    return rows[loss[rows].topk(k).indices]

# %% right polynomial_features: cumulative product
def polynomial_features(x, degree):
    return torch.cumprod(x.repeat(1, degree), dim=1)

# %% wrong polynomial_features powers-from-zero: powers run from 0 to degree minus 1
def polynomial_features(x, degree):
    """The powers 1 to degree of the column x, side by side."""
    return torch.cat([x**i for i in range(degree)], dim=1)

# %% wrong polynomial_features off-by-one+dtype: TWO result is always float32; last column never filled
def polynomial_features(x, degree):
    out = torch.zeros(len(x), degree)
    for p in range(1, degree):
        out[:, p - 1] = x[:, 0] ** p
    return out

# %% wrong polynomial_features extra-axis: stack adds an axis where cat was needed
def polynomial_features(x, degree):
    powers = []
    for k in range(1, degree + 1):
        powers.append(x.pow(k))
    return torch.stack(powers, dim=1)

# %% wrong bias_and_variance sample-variance: variance divides by runs minus one
def bias_and_variance(predictions, truth):
    f_bar = predictions.mean(0)
    return ((f_bar - truth) ** 2).mean().item(), predictions.var(0).mean().item()

# %% wrong bias_and_variance squared-too-late+variance-over-points: TWO averages the bias before squaring; variance taken across the points
def bias_and_variance(predictions, truth):
    bias2 = (predictions.mean(dim=0) - truth).mean() ** 2
    variance = predictions.var(dim=1, unbiased=False).mean()
    return float(bias2), float(variance)

# %% right validation_split: boolean mask
def validation_split(X, y, num_valid):
    held = torch.randperm(len(X)) < num_valid
    return X[~held], y[~held], X[held], y[held]

# %% wrong validation_split order-of-results: returns in scikit-learn's order
def validation_split(X, y, num_valid):
    idx = torch.randperm(X.shape[0])
    val, tr = idx[:num_valid], idx[num_valid:]
    return X[tr], X[val], y[tr], y[val]

# %% wrong validation_split: validation rows drawn with replacement [effect rows-repeat]
import numpy as np

def validation_split(X, y, num_valid):
    valid = np.random.choice(len(X), num_valid).tolist()
    train = [i for i in range(len(X)) if i not in valid]
    return X[train], y[train], X[valid], y[valid]

# %% wrong validation_split sizes-swapped+fixed-seed: TWO fixed seed gives the same split each call; num_valid rows go to training
def validation_split(X, y, num_valid):
    torch.manual_seed(42)
    perm = torch.randperm(len(y))
    X, y = X[perm], y[perm]
    return X[:num_valid], y[:num_valid], X[num_valid:], y[num_valid:]

# %% right k_fold_rows: random fold number for each row
def k_fold_rows(n, k):
    fold = torch.randperm(n) % k
    rows = torch.arange(n)
    return [(rows[fold != j], rows[fold == j]) for j in range(k)]

# %% wrong k_fold_rows number-of-folds: chunk gives uneven or too few folds
def k_fold_rows(n, k):
    folds = list(torch.randperm(n).chunk(k))
    pairs = []
    for j, valid in enumerate(folds):
        pairs.append((torch.cat(folds[:j] + folds[j + 1:]), valid))
    return pairs

# %% wrong k_fold_rows folds-drawn-apart: shuffles again for each fold
def k_fold_rows(n, k):
    result = []
    for j in range(k):
        perm = torch.randperm(n)
        lo, hi = j * n // k, (j + 1) * n // k
        result.append((torch.cat([perm[:lo], perm[hi:]]), perm[lo:hi]))
    return result

# %% wrong k_fold_rows rows-left-out+not-shuffled: TWO no shuffle; leftover rows are never validated
def k_fold_rows(n, k):
    rows = torch.arange(n)
    fold_size = n // k
    out = []
    for i in range(k):
        start = i * fold_size
        end = start + fold_size
        out.append((torch.cat((rows[:start], rows[end:])), rows[start:end]))
    return out

# %% right cross_validate: fills one column of held-out predictions
def cross_validate(fit, X, y, folds):
    held_out = torch.empty_like(y)
    for tr, va in folds:
        held_out[va] = fit(X[tr], y[tr])(X[va])
    return (held_out - y).square().mean().item()

# %% wrong cross_validate mean-of-means: unweighted mean of unequal folds
def cross_validate(fit, X, y, folds):
    scores = []
    for train_rows, valid_rows in folds:
        model = fit(X[train_rows], y[train_rows])
        scores.append(F.mse_loss(model(X[valid_rows]), y[valid_rows]).item())
    return sum(scores) / len(scores)

# %% wrong cross_validate fitted-on-all+last-fold-only: TWO fits on all the rows; total overwritten in each fold
def cross_validate(fit, X, y, folds):
    total = 0
    for train, valid in folds:
        model = fit(X, y)
        total = ((model(X[valid]) - y[valid]) ** 2).sum()
    return float(total / len(X))

# %% wrong gaussian_prior_steps no-n: lambda lacks the division by n
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    one = sympy.exp(-w**2 / (2 * tau**2)) / (tau * sympy.sqrt(2 * sympy.pi))
    two = d * sympy.log(tau * sympy.sqrt(2 * sympy.pi)) + Q / (2 * tau**2)
    three = n * L / sigma**2 + Q / (2 * tau**2)
    four = sigma**2 / tau**2
    return one, two, three, four

# %% wrong gaussian_prior_steps constant-not-d-times+half-twice: TWO prior's constant left out of step 2; halves L a second time
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    density = 1 / (tau * sympy.sqrt(2 * sympy.pi)) * sympy.exp(-w**2 / (2 * tau**2))
    prior = Q / (2 * tau**2)
    objective = n * L / (2 * sigma**2) + prior
    return density, prior, objective, 2 * sigma**2 / (n * tau**2)

# %% right penalised_loss: mse_loss and a dot product, halved together
def penalised_loss(X, y, w, b, decay):
    v = w.flatten()
    return (F.mse_loss(X @ w + b, y) + decay * torch.dot(v, v)) / 2

# %% wrong penalised_loss not-squared: norm is not squared
def penalised_loss(X, y, w, b, decay):
    """The mean loss, plus the penalty on the weights."""
    L = ((X @ w + b - y) ** 2 / 2).mean()
    return L + decay / 2 * torch.norm(w)

# %% wrong penalised_loss undefined-name: calls chapter 1's functions, which this notebook does not have
def penalised_loss(X, y, w, b, decay):
    return squared_loss(linreg(X, w, b), y).mean() + 0.5 * decay * w.pow(2).sum()

# %% wrong penalised_loss bias-decays+half-missing: TWO mean loss has no half; bias penalised too
def penalised_loss(X, y, w, b, decay):
    mse = F.mse_loss(X @ w + b, y)
    penalty = (w**2).sum() + (b**2).sum()
    return mse + (decay / 2) * penalty

# %% wrong ridge_solution no-n: decay not multiplied by n
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1, dtype=X.dtype)], 1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[d, d] = 0
    theta = torch.linalg.solve(A.T @ A + decay * D, A.T @ y)
    return theta[:d], theta[d]

# %% wrong ridge_solution bias-decays: bias penalised, because == was typed for =
def ridge_solution(X, y, decay):
    """The w and b with the smallest penalised loss."""
    A = torch.hstack([X, torch.ones_like(y)])
    D = torch.eye(A.shape[1], dtype=X.dtype)
    D[-1, -1] == 0
    theta = torch.linalg.solve(A.T @ A + len(X) * decay * D, A.T @ y)
    return theta[:-1], theta[-1]

# %% right decaying_sgd: one group per parameter, by number of axes
def decaying_sgd(net, lr, decay):
    groups = [dict(params=[p], weight_decay=decay if p.dim() > 1 else 0.0) for p in net.parameters()]
    return torch.optim.SGD(groups, lr=lr)

# %% wrong decaying_sgd bias-decays: bias group inherits the default decay
def decaying_sgd(net, lr, decay):
    weights = [p for name, p in net.named_parameters() if name.endswith("weight")]
    biases = [p for name, p in net.named_parameters() if name.endswith("bias")]
    return torch.optim.SGD([{"params": weights}, {"params": biases}], lr=lr, weight_decay=decay)

# %% wrong decaying_sgd no-decay: TWO only the first layer is trained; option key is decay, not weight_decay
def decaying_sgd(net, lr, decay):
    return torch.optim.SGD([
        {"params": net[0].weight, "decay": decay},
        {"params": net[0].bias},
    ], lr=lr)

# %% right NoisyLinear: early return and torch.normal
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super(NoisyLinear, self).__init__()
        self.sd = noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        if not self.training:
            return self.linear(X)
        return self.linear(X + torch.normal(0.0, self.sd, size=X.shape).to(X))

# %% wrong NoisyLinear noise-when-evaluating: tests the method train, which is always true
class NoisyLinear(nn.Module):
    """A linear layer whose inputs get noise, in training mode only."""

    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.train:
            X = X + self.noise * torch.randn_like(X)
        return self.linear(X)

# %% wrong NoisyLinear no-super-init: no call of super().__init__
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        self.noise = noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        if self.training == True:
            return self.linear(X + torch.randn(X.shape) * self.noise)
        else:
            return self.linear(X)

# %% wrong NoisyLinear changes-input+uniform-noise: TWO noise is uniform, not normal; adds it to the caller's X in place
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.training:
            X += torch.rand_like(X) * self.noise
        return self.linear(X)

# %% wrong predictions_of mode-not-restored: always ends in training mode
def predictions_of(net, X):
    net.eval()
    with torch.no_grad():
        out = net(X)
    net.train()
    return out

# %% wrong predictions_of mode-not-restored: reads the old mode after switching to eval
def predictions_of(net, X):
    """The outputs of net in evaluation mode. Its mode is left as it was."""
    net.eval()
    was_training = net.training
    with torch.no_grad():
        y_hat = net(X)
    net.train(was_training)
    return y_hat

# %% right stop_early: keeps every snapshot and looks up the best
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errs, states = [], []
    while len(errs) < max_epochs:
        train_epoch()
        errs.append(valid_error())
        states.append({k: v.clone() for k, v in net.state_dict().items()})
        best = errs.index(min(errs))
        if len(errs) - 1 - best >= patience:
            break
    net.load_state_dict(states[best])
    return errs

# %% wrong stop_early keeps-last: snapshot is a shallow copy that shares memory
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for epoch in range(max_epochs):
        train_epoch()
        e = valid_error()
        errors.append(e)
        if e < best:
            best, wait = e, 0
            best_state = net.state_dict().copy()
        else:
            wait += 1
            if wait >= patience:
                break
    net.load_state_dict(best_state)
    return errors

# %% wrong stop_early count-not-reset: counter not reset after an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    """Trains net until it stops improving, restores its best epoch, and returns the validation errors."""
    history = []
    lowest = None
    bad_epochs = 0
    for _ in range(max_epochs):
        train_epoch()
        history.append(valid_error())
        if lowest is None or history[-1] < lowest:
            lowest = history[-1]
            saved = copy.deepcopy(net.state_dict())
        else:
            bad_epochs += 1
        if bad_epochs == patience:
            break
    net.load_state_dict(saved)
    return history

# %% wrong stop_early one-epoch-late+rebinds-network: TWO waits one epoch too long; rebinds net in place of restoring it
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors = []
    best_err = 1e9
    count = 0
    for i in range(max_epochs):
        train_epoch()
        err = valid_error()
        errors.append(err)
        if err < best_err:
            best_err = err
            best_net = copy.deepcopy(net)
            count = 0
        else:
            count = count + 1
        if count > patience:
            break
    net = best_net
    return errors

# %% wrong best_classifier divides-by-zero: divides by pixel deviations that are zero
def best_classifier(X, y):
    net = nn.Sequential(Standardise(X), nn.Linear(784, 10))
    opt = decaying_sgd(net, 0.1, 0.03)
    for epoch in range(20):
        for rows in torch.randperm(len(X)).split(100):
            opt.zero_grad()
            F.cross_entropy(net(X[rows]), y[rows]).backward()
            opt.step()
    return net

# %% wrong best_classifier global-variable: trains on the practice data, not its arguments
def best_classifier(X, y):
    mean = practice_X.mean(0)
    net = nn.Linear(784, 10)
    opt = decaying_sgd(net, 0.1, 0.03)
    for step in range(200):
        opt.zero_grad()
        F.cross_entropy(net(practice_X - mean), practice_y).backward()
        opt.step()
    return lambda rows: net(rows - mean)

# %% right laplace_likelihood_steps: splits the logarithm and solves with SymPy
def laplace_likelihood_steps(a, s, n, A):
    c = sympy.log(2) + sympy.log(s)
    nll = n * c + A / s
    return c + a / s, nll, sympy.solve(sympy.diff(nll, s), s)[0]

# %% wrong laplace_likelihood_steps two-lost: the constant log 2 is left out
def laplace_likelihood_steps(a, s, n, A):
    return sympy.log(s) + a / s, n * sympy.log(s) + A / s, A / n

# %% wrong laplace_likelihood_steps sum-n-times+root-as-for-normal: TWO multiplies the summed residuals by n; square root copied from the Gaussian case
def laplace_likelihood_steps(a, s, n, A):
    step1 = sympy.log(2 * s) + a / s
    step2 = n * (sympy.log(2 * s) + A / s)
    step3 = sympy.sqrt(A / n)
    return step1, step2, step3

# %% right absolute_loss: built-in abs, with an if for flat labels
def absolute_loss(y_hat, y):
    if y.ndim == 1:
        y = y[:, None]
    return abs(y - y_hat)

# %% wrong absolute_loss broadcast: flat labels broadcast to n by n
def absolute_loss(y_hat, y):
    """The size of each residual, in the shape of y_hat."""
    return torch.abs(y_hat - y)

# %% wrong absolute_loss reduced-too-early+halved: TWO keeps the half from the squared loss; sums over the examples
def absolute_loss(y_hat, y):
    return ((y_hat - y.reshape(y_hat.shape)).abs() / 2).sum()

# %% right best_constant: tries every label as the constant
def best_constant(y):
    return min(y.tolist(), key=lambda c: (y - c).abs().sum().item())

# %% wrong best_constant not-sorted: takes the middle entry without sorting
def best_constant(y):
    y.sort()
    return y[len(y) // 2].item()

# %% wrong best_constant loss-returned: returns the smallest loss, not the constant
def best_constant(y):
    """The constant prediction with the smallest absolute loss."""
    sums = [torch.abs(c - y).sum().item() for c in y]
    return min(sums)

# %% wrong best_constant mean: the mean in place of the median
def best_constant(y):
    c = torch.mean(y)
    return c.item()

# %% wrong logistic_steps probability-of-no: sigmoid has the wrong sign in its exponent
def logistic_steps(o, p, y):
    yes = 1 / (1 + sympy.exp(o))
    bern = p**y * (1 - p)**(1 - y)
    loss = -y * sympy.log(yes) - (1 - y) * sympy.log(1 - yes)
    return yes, bern, loss, sympy.diff(loss, o)

# %% wrong logistic_steps p-for-score: loss and derivative left in terms of p
def logistic_steps(o, p, y):
    s1 = sympy.exp(o) / (1 + sympy.exp(o))
    s2 = p**y * (1 - p)**(1 - y)
    s3 = -(y * sympy.log(p) + (1 - y) * sympy.log(1 - p))
    s4 = p - y
    return s1, s2, s3, s4

# %% wrong logistic_steps brackets+label-minus-prediction: TWO missing brackets round the exponent 1 - y; derivative has the wrong sign
def logistic_steps(o, p, y):
    sig = 1 / (1 + sympy.exp(-o))
    return sig, p**y * (1 - p)**1 - y, sympy.log(1 + sympy.exp(o)) - y * o, y - sig

# %% right sigmoid: exponential of minus logaddexp
def sigmoid(o):
    return torch.exp(-torch.logaddexp(torch.zeros_like(o), -o))

# %% wrong sigmoid overflow: inf over inf gives nan for large scores
def sigmoid(o):
    """The probability of yes, for each score."""
    e = torch.exp(o)
    return e / (1 + e)

# %% wrong sigmoid many-for-one: math.exp on a tensor
import math

def sigmoid(o):
    return 1 / (1 + math.exp(-o))

# %% right logistic_loss: flips the score's sign by the label
def logistic_loss(o, y):
    margin = (2 * y - 1) * o
    return torch.logaddexp(-margin, torch.zeros_like(o))

# %% wrong logistic_loss capped: forms the probability and clamps it
def logistic_loss(o, y):
    p = sigmoid(o).clamp(1e-7, 1 - 1e-7)
    return -(y * torch.log(p) + (1 - y) * torch.log(1 - p))

# %% wrong logistic_loss wrong-fill: gives logaddexp ones where it needs zeros
def logistic_loss(o, y):
    # log(1 + e^o) - y*o
    return torch.logaddexp(torch.ones_like(o), o) - y * o

# %% wrong logistic_loss reduced+overflow: TWO exp overflows for large scores; returns the mean
def logistic_loss(o, y):
    """The loss of each example, from its score and its label."""
    losses = torch.log(1 + torch.exp(o)) - y * o
    return losses.mean()

# %% right decide: argmin of the stacked expected costs
def decide(p, false_alarm_cost, miss_cost):
    say_no = p * miss_cost
    say_yes = (1 - p) * false_alarm_cost
    return torch.stack([say_no, say_yes]).argmin(0)

# %% wrong decide costs-swapped: the two costs are swapped in the threshold
def decide(p, false_alarm_cost, miss_cost):
    threshold = miss_cost / (false_alarm_cost + miss_cost)
    return p > threshold

# %% wrong decide ratio-of-costs: threshold is the plain ratio of the costs
def decide(p, false_alarm_cost, miss_cost):
    return p > false_alarm_cost / miss_cost

# %% wrong cheapest_actions likeliest-class-only: uses only the most probable class
def cheapest_actions(P, costs):
    likely = P.argmax(dim=1)
    return costs[likely].argmin(dim=1)

# %% wrong cheapest_actions transpose-misplaced+dearest-chosen: TWO costs transposed; argmax in place of argmin
def cheapest_actions(P, costs):
    expected = P @ costs.T
    return torch.argmax(expected, dim=1)

# %% wrong laplace_prior_steps normal-prior: tau squared, copied from the Gaussian prior
def laplace_prior_steps(tau, B, sigma, n, L):
    """What we minimise, and lambda."""
    return n * L / sigma**2 + B / tau**2, sigma**2 / (n * tau**2)

# %% wrong laplace_prior_steps brackets: missing brackets put tau in lambda's numerator
def laplace_prior_steps(tau, B, sigma, n, L):
    objective = n / sigma**2 * L + B / tau
    lam = sigma**2 / n * tau
    return objective, lam

# %% right soft_threshold: subtracts the clamped value
def soft_threshold(z, t):
    return z - z.clamp(-t, t)

# %% wrong soft_threshold large-ones-kept: hard threshold, survivors are not shrunk
def soft_threshold(z, t):
    w = z.clone()
    w[z.abs() <= t] = 0
    return w

# %% wrong soft_threshold number-as-axis: torch.max with 0 reads it as an axis
def soft_threshold(z, t):
    return torch.sign(z) * torch.max(z.abs() - t, 0)

# %% wrong soft_threshold negative-ones-lost: negative entries are all set to zero
def soft_threshold(z, t):
    """For each entry of z, the w that minimises (w - z)² / 2 + t |w|."""
    return torch.clamp(z - t, min=0)

# %% right lasso_step: autograd on tracked copies
def lasso_step(X, y, w, b, lr, strength):
    w1, b1 = w.clone().requires_grad_(), b.clone().requires_grad_()
    (F.mse_loss(X @ w1 + b1, y) / 2).backward()
    return soft_threshold(w - lr * w1.grad, strength * lr), b - lr * b1.grad

# %% wrong lasso_step threshold-without-rate: threshold not multiplied by the learning rate
def lasso_step(X, y, w, b, lr, strength):
    """The weights and the bias after one step of the lasso."""
    r = X @ w + b - y
    z = w - lr * X.T @ r / len(X)
    return soft_threshold(z, strength), b - lr * r.mean(0)

# %% wrong lasso_step bias-from-new-weights: bias gradient computed with the new weights
def lasso_step(X, y, w, b, lr, strength):
    n = X.shape[0]
    w = soft_threshold(w - lr / n * (X.T @ (X @ w + b - y)), lr * strength)
    b = b - lr / n * (X @ w + b - y).sum()
    return w, b

# %% wrong lasso_step bias-penalised+no-half: TWO gradient of the loss without the half; bias thresholded too
def lasso_step(X, y, w, b, lr, strength):
    err = X @ w + b - y
    gw = 2 * X.T @ err / len(y)
    gb = 2 * err.mean()
    t = lr * strength
    return soft_threshold(w - lr * gw, t), soft_threshold(b - lr * gb, t)

# %% wrong merge_layers biases-added: adds the biases without passing b1 through W2
def merge_layers(W1, b1, W2, b2):
    W = W1 @ W2
    b = b1 + b2
    return W, b

# %% wrong merge_layers second-bias-lost: the second bias is forgotten
def merge_layers(W1, b1, W2, b2):
    return torch.matmul(W1, W2), torch.matmul(b1, W2)

# %% right fill_missing: plain Python lists
import math

def fill_missing(values, train_values):
    known = [v for v in train_values.tolist() if not math.isnan(v)]
    avg = sum(known) / len(known)
    rows = [[avg, 1.0] if math.isnan(v) else [v, 0.0] for v in values.tolist()]
    return torch.tensor(rows, dtype=torch.float32)

# %% wrong fill_missing mean-of-gaps: training mean includes the gaps, so it is nan
def fill_missing(values, train_values):
    missing = values.isnan()
    filled = torch.where(missing, train_values.mean(), values)
    return torch.stack([filled, missing.float()], dim=1)

# %% wrong fill_missing gaps-found-too-late: looks for the gaps after filling them
def fill_missing(values, train_values):
    """Two columns: the values with their gaps filled, and where the gaps were."""
    mean = train_values[~train_values.isnan()].mean().item()
    values = torch.nan_to_num(values, nan=mean)
    flag = values.isnan().float()
    return torch.column_stack((values, flag))

# %% wrong fill_missing default-axis+own-mean: TWO mean taken from values, not the training values; stacked as rows
def fill_missing(values, train_values):
    mask = torch.isnan(values)
    first = values.clone()
    first[mask] = values.nanmean()
    return torch.stack([first, mask.float()])

# %% right encode_categories: nested comprehension
def encode_categories(words, train_words):
    cats = sorted({*train_words})
    return torch.Tensor([[w == c for c in cats] for w in words]).reshape(len(words), len(cats))

# %% wrong encode_categories new-word: an unseen word raises an error
def encode_categories(words, train_words):
    categories = sorted(set(train_words))
    out = torch.zeros(len(words), len(categories))
    for i, word in enumerate(words):
        out[i, categories.index(word)] = 1
    return out

# %% wrong encode_categories zero-is-false: index 0 counts as not found
def encode_categories(words, train_words):
    lookup = {w: j for j, w in enumerate(sorted(set(train_words)))}
    M = torch.zeros((len(words), len(lookup)), dtype=torch.float32)
    for i in range(len(words)):
        j = lookup.get(words[i])
        if j:
            M[i][j] = 1.0
    return M

# %% wrong encode_categories dtype+repeated-columns: TWO repeated training words are not removed; integer result
def encode_categories(words, train_words):
    columns = sorted(train_words)
    return torch.tensor([[1 if w == c else 0 for c in columns] for w in words])

# %% wrong log_error broadcast: a column of predictions broadcasts against flat prices
def log_error(predicted, prices):
    diff = torch.log(predicted) - torch.log(prices)
    return torch.sqrt((diff**2).mean()).item()

# %% wrong log_error no-root+base-ten: TWO base-10 logarithm; no square root
def log_error(predicted, prices):
    """The root mean square of the differences between the logarithms."""
    return F.mse_loss(predicted.flatten().log10(), prices.log10()).item()

# %% right first_prices: least squares on log area and year, in float64
def first_prices(train, new):
    def design(t):
        area = t["living_area"].double().log()
        year = (t["year_built"].double() - 1970) / 30
        return torch.stack([area, year, torch.ones_like(area)], 1)

    A = design(train)
    theta = torch.linalg.solve(A.T @ A, A.T @ train["price"].double().log())
    return (design(new) @ theta).exp().float()

# %% wrong first_prices logarithms-returned: returns log prices, not dollars
def first_prices(train, new):
    x = train["living_area"].log().reshape(-1, 1)
    A = torch.cat([x, torch.ones_like(x)], dim=1)
    theta = torch.linalg.lstsq(A, train["price"].log().reshape(-1, 1)).solution
    return new["living_area"].log().reshape(-1, 1) * theta[0] + theta[1]

# %% wrong first_prices diverges: SGD on the unscaled area diverges
def first_prices(train, new):
    """The prices of the new houses in dollars, from a simple model."""
    X = train["living_area"].reshape(-1, 1)
    y = train["price"].log().reshape(-1, 1)
    net = nn.Linear(1, 1)
    opt = torch.optim.SGD(net.parameters(), lr=0.03)
    for epoch in range(300):
        opt.zero_grad()
        F.mse_loss(net(X), y).backward()
        opt.step()
    return net(new["living_area"].reshape(-1, 1)).detach().exp()

# %% wrong first_prices counts-columns: len of the table counts columns, not houses
def first_prices(train, new):
    A = torch.stack([train["living_area"] / 1000, torch.ones(len(train))], dim=1)
    w = torch.linalg.lstsq(A, train["price"].log()[:, None]).solution
    B = torch.stack([new["living_area"] / 1000, torch.ones(len(new))], dim=1)
    return torch.exp(B @ w)

# %% wrong final_prices divides-by-zero: standardises constant missing-flag columns, giving nan
def final_prices(train, new):
    def build(t):
        parts = [fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS]
        parts += [encode_categories(t[c], train[c]) for c in WORD_COLUMNS]
        return torch.cat(parts, dim=1).double()

    X, Z = build(train), build(new)
    mu, sd = X.mean(0), X.std(0)
    X, Z = (X - mu) / sd, (Z - mu) / sd
    y = train["price"].double().log()
    w = torch.linalg.solve(X.T @ X + 5 * torch.eye(X.shape[1]), X.T @ (y - y.mean()))
    return (Z @ w + y.mean()).exp()

# %% wrong final_prices log-of-zero: TWO takes the log of basement areas of zero; no bias for centred features
def final_prices(train, new):
    """The prices of the new houses in dollars, from your best model."""
    def numbers(t):
        cols = []
        for name in NUMBER_COLUMNS:
            v = fill_missing(t[name], train[name])[:, 0]
            cols.append(v.log() if "area" in name else v)
        return torch.stack(cols, 1)

    raw = numbers(train)
    X = (raw - raw.mean(0)) / raw.std(0)
    X_new = (numbers(new) - raw.mean(0)) / raw.std(0)
    w = torch.linalg.solve(X.T @ X + torch.eye(X.shape[1]), X.T @ train["price"].log())
    return torch.exp(X_new @ w)
