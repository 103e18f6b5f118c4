"""Answers that a model wrote from the students' notebooks alone. The causes are model-labelled."""

# %% right linreg: einsum, then the bias added separately
def linreg(X, w, b):
    weighted = torch.einsum("ij,jk->ik", X, w)
    return torch.add(weighted, b)

# %% wrong linreg bias-per-feature: the bias is added to every term before the sum, so it counts d times
def linreg(X, w, b):
    terms = X * w.T + b
    return terms.sum(dim=1, keepdim=True)

# %% wrong linreg dot-on-matrix: torch.dot used like np.dot, but it only takes flat vectors
def linreg(X, w, b):
    yhat = torch.dot(X, w) + b
    return yhat

# %% wrong linreg cuts-gradient: predictions rebuilt from Python floats, which cuts the graph
def linreg(X, w, b):
    answers = []
    for row in X:
        value = row @ w + b
        answers.append([value.item()])
    return torch.tensor(answers)

# %% wrong linreg swapped: the ones column comes first, as in R, but the bias is stacked last
def linreg(X, w, b):
    design = torch.cat([torch.ones(len(X), 1, dtype=X.dtype), X], dim=1)
    beta = torch.cat([w, b.reshape(1, 1)], dim=0)
    return design @ beta

# %% wrong linreg missing-transpose+no-bias: TWO returns a row instead of a column; and the bias is left out
def linreg(X, w, b):
    wt = w.t()
    return wt.mm(X.t())

# %% right synthetic_data: NumPy generator, converted to float32 at the end
import numpy as np

def synthetic_data(w, b, num_examples):
    rng = np.random.default_rng()
    coef = np.array(w.tolist())
    X = rng.standard_normal((num_examples, coef.size))
    y = rng.normal(loc=X.dot(coef) + b, scale=0.01)
    return torch.from_numpy(X).float(), torch.from_numpy(y[:, np.newaxis]).float()

# %% wrong synthetic_data shared-noise: one noise draw is shared by all the labels
import random

def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    eps = random.gauss(0, 0.01)
    y = X @ w + b + eps
    return X, y.unsqueeze(1)

# %% wrong synthetic_data noisy-features: the noise is added to the features after the labels are made, not to the labels
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, w.numel())
    y = linreg(X, w[:, None], b)
    measured = X + 0.01 * torch.randn_like(X)
    return measured, y

# %% wrong synthetic_data variance-for-deviation: takes the square root of 0.01 as if it were the variance
def synthetic_data(w, b, num_examples):
    N, D = num_examples, w.shape[0]
    X = torch.randn(N, D)
    e = 0.01 ** 0.5 * torch.randn(N, 1)
    y = X @ w.reshape(D, 1) + b + e
    return X, y

# %% wrong synthetic_data dtype: NumPy's float64 is never converted to float32
import numpy as np

def synthetic_data(w, b, num_examples):
    X = np.random.randn(num_examples, len(w))
    y = X @ w.numpy() + b + np.random.normal(0, 0.01, num_examples)
    return torch.tensor(X), torch.tensor(y).reshape(-1, 1)

# %% wrong synthetic_data flat-labels+uniform-features: TWO the features are uniform, not normal; and the labels are flat
def synthetic_data(w, b, num_examples):
    X = torch.rand(num_examples, len(w))
    y = torch.mv(X, w) + b + torch.randn(num_examples) / 100
    return X, y

# %% right squared_loss: one example at a time, then stacked
def squared_loss(y_hat, y):
    pieces = []
    for guess, truth in zip(y_hat, y):
        miss = guess - truth
        pieces.append(miss * miss / 2)
    return torch.stack(pieces)

# %% wrong squared_loss broadcast: .T does not turn flat labels into a column, so they broadcast to a table
def squared_loss(y_hat, y):
    if y.dim() == 1:
        y = y.t()
    return 0.5 * (y_hat - y) ** 2

# %% wrong squared_loss half-inside-square: the half is inside the square, giving a quarter
def squared_loss(y_hat, y):
    res = y_hat - y.view(-1, 1)
    return torch.square(0.5 * res)

# %% wrong squared_loss changes-input: reshapes the caller's labels in place
def squared_loss(y_hat, y):
    if y.ndim == 1:
        y.unsqueeze_(1)
    return (y_hat - y).pow(2) / 2

# %% wrong squared_loss divided-by-count: divides each loss by n, from the formula for the mean loss
def squared_loss(y_hat, y):
    m = y_hat.shape[0]
    err = y_hat - y.reshape(m, 1)
    return 1 / (2 * m) * err ** 2

# %% wrong squared_loss both-flattened+no-half: TWO the result is flat, not in the shape of y_hat; and the half is missing
def squared_loss(y_hat, y):
    resid = y.ravel() - y_hat.ravel()
    return resid ** 2

# %% right gaussian_likelihood_steps: written with the variance and the precision, sigma found by solve
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    half = sympy.Rational(1, 2)
    precision = 1 / sigma**2
    density = sympy.sqrt(precision / (2 * sympy.pi)) * sympy.E ** (-half * precision * (y_hat - y) ** 2)
    constant = half * sympy.log(2 * sympy.pi) + sympy.log(sigma)
    one = constant + half * precision * (y_hat - y) ** 2
    everything = n * constant + half * precision * S
    variance = sympy.Symbol("v")
    best_variance = sympy.solve(n * variance - S, variance)[0]
    return [density, one, everything, best_variance**half]

# %% wrong gaussian_likelihood_steps sample-deviation: step 4 uses the n - 1 of the sample standard deviation
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    dnorm = sympy.exp(-((y - y_hat) / sigma) ** 2 / 2) / (sigma * sympy.sqrt(2 * sympy.pi))
    nll1 = -sympy.log(dnorm)
    nll = n / 2 * sympy.log(2 * sympy.pi * sigma**2) + S / (2 * sigma**2)
    sd = sympy.sqrt(S / (n - 1))
    return dnorm, nll1, nll, sd

# %% wrong gaussian_likelihood_steps exponent-brackets: step 1 multiplies by sigma squared, for lack of brackets in the exponent
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    root = sympy.sqrt(2 * sympy.pi)
    a = 1 / (sigma * root) * sympy.exp(-(y - y_hat)**2 / 2*sigma**2)
    b = sympy.log(sigma * root) + (y - y_hat)**2 / (2 * sigma**2)
    c = n * sympy.log(sigma * root) + S / (2 * sigma**2)
    d = sympy.sqrt(S / n)
    return a, b, c, d

# %% wrong gaussian_likelihood_steps squares-counted-n-times: step 3 multiplies the S term by n too, though S is already a sum
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    def minus_log(square):
        return sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + square / (2 * sigma**2)

    single = minus_log((y_hat - y) ** 2)
    return sympy.exp(-single), single, n * minus_log(S), sympy.sqrt(S / n)

# %% wrong gaussian_likelihood_steps two-pi-dropped: the constant with 2 pi is dropped from steps 2 and 3
from sympy import exp, log, pi, sqrt

def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    r = y_hat - y
    step1 = exp(-r**2 / (2 * sigma**2)) / sqrt(2 * pi * sigma**2)
    step2 = log(sigma) + r**2 / (2 * sigma**2)
    step3 = n * log(sigma) + S / (2 * sigma**2)
    step4 = sqrt(S / n)
    return step1, step2, step3, step4

# %% wrong gaussian_likelihood_steps constant-once+best-variance: TWO step 3 counts the log term only once; and step 4 is the variance, not sigma
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    k = sigma * sympy.sqrt(2 * sympy.pi)
    out = [None] * 4
    out[0] = sympy.exp(-(y - y_hat)**2 / (2 * sigma**2)) / k
    out[1] = sympy.log(k) + (y - y_hat)**2 / (2 * sigma**2)
    out[2] = sympy.log(k) + S / (2 * sigma**2)
    out[3] = S / n
    return tuple(out)

# %% right normal_equation_steps: a scalar sum, the gradient entry by entry, and LUsolve
def normal_equation_steps(A, y, theta):
    rows, cols = A.shape
    r = A * theta - y
    J = sum(entry**2 for entry in r) / 2
    gradient = sympy.Matrix([sum(r[i] * A[i, j] for i in range(rows)) for j in range(cols)])
    return r, J, gradient, (A.T * A).LUsolve(A.T * y)

# %% wrong normal_equation_steps sign: the residuals are label minus prediction, as in statistics
def normal_equation_steps(A, y, theta):
    e = y - A @ theta
    rss = e.T @ e
    return e, rss / 2, -A.T @ e, (A.T @ A).inv() @ A.T @ y

# %% wrong normal_equation_steps not-square: inverts the non-square A itself, like MATLAB's backslash
def normal_equation_steps(A, y, theta):
    r = A * theta - y
    J = r.T * r / 2
    g = A.T * r
    th = A.inv() * y
    return r, J, g, th

# %% wrong normal_equation_steps no-half: the gradient keeps the 2 that the half cancels
def normal_equation_steps(A, y, theta):
    gram, moment = A.T @ A, A.T @ y
    residuals = A @ theta - y
    loss = residuals.dot(residuals) / 2
    gradient = 2 * gram @ theta - 2 * moment
    return residuals, loss, gradient, gram.inv() @ moment

# %% wrong normal_equation_steps averaged: uses the mean loss instead of the summed loss
def normal_equation_steps(A, y, theta):
    m = A.shape[0]
    h = A @ theta
    cost = (h - y).T @ (h - y) / (2 * m)
    grad = A.T @ (h - y) / m
    return h - y, cost, grad, (A.T @ A).inv() @ (A.T @ y)

# %% wrong normal_equation_steps sum-before-square+not-solved: TWO the loss squares the sum instead of summing the squares; and the solution lacks the inverse
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    J = sum(r) ** 2 / 2
    slope = A.T @ r
    best = (A.T @ A) @ A.T @ y
    return r, J, slope, best

# %% right least_squares: centres the data, solves for the slopes, and recovers the intercept
def least_squares(X, y):
    xbar, ybar = X.mean(0), y.mean(0)
    Xc, yc = X - xbar, y - ybar
    slopes = torch.linalg.solve(Xc.T @ Xc, Xc.T @ yc)
    return slopes, ybar - xbar @ slopes

# %% wrong least_squares no-ones: fits without a bias, then takes the mean residual as the bias
def least_squares(X, y):
    w = torch.linalg.solve(X.T @ X, X.T @ y)
    leftover = y - X @ w
    return w, leftover.mean(dim=0)

# %% wrong least_squares bias-misplaced: the ones column is first, but the bias is read from the last entry
def least_squares(X, y):
    mm = torch.hstack((torch.ones_like(y), X))
    coefs = torch.linalg.solve(mm.T @ mm, mm.T @ y)
    return coefs[:-1], coefs[-1]

# %% wrong least_squares fixed-size+wrong-index: the split of theta is fixed for two features
def least_squares(X, y):
    A = torch.cat([X, torch.ones(X.size(0), 1)], dim=1)
    theta = torch.linalg.solve(A.T @ A, A.T @ y)
    w = theta[0:2]
    b = theta[2]
    return w, b

# %% wrong least_squares ready-made: uses NumPy's pinv, which is refused
import numpy as np

def least_squares(X, y):
    A = np.c_[X.numpy(), np.ones(len(X))]
    theta = np.linalg.pinv(A.T @ A) @ A.T @ y.numpy()
    theta = torch.tensor(theta, dtype=X.dtype)
    return theta[:-1], theta[-1]

# %% wrong least_squares bias-is-mean: TWO fits each feature separately, ignoring their correlation; and the bias is just the mean label
def least_squares(X, y):
    slopes = []
    for j in range(X.shape[1]):
        dx = X[:, j] - X[:, j].mean()
        dy = y[:, 0] - y.mean()
        slopes.append((dx * dy).sum() / (dx * dx).sum())
    return torch.stack(slopes).reshape(-1, 1), y.mean().reshape(1)

# %% right init_linreg: Python's random numbers, with tracking switched on afterwards
import random

def init_linreg(num_features):
    w = torch.tensor([[random.gauss(0, 0.01)] for _ in range(num_features)])
    b = torch.tensor([0.0])
    for each in (w, b):
        each.requires_grad = True
    return w, b

# %% wrong init_linreg not-a-leaf: reshaping after requires_grad makes w a non-leaf
def init_linreg(num_features):
    w = torch.normal(0.0, 0.01, size=(num_features,), requires_grad=True)
    b = torch.zeros(1, requires_grad=True)
    return w.reshape(-1, 1), b

# %% wrong init_linreg equal-weights: every weight gets the same single draw
def init_linreg(num_features):
    small = 0.01 * torch.randn(1).item()
    w = torch.full((num_features, 1), small, requires_grad=True)
    b = torch.zeros(1, requires_grad=True)
    return w, b

# %% wrong init_linreg dtype: the weights stay float64, from NumPy
import numpy as np

def init_linreg(num_features):
    w0 = np.random.normal(scale=0.01, size=(num_features, 1))
    return torch.from_numpy(w0).requires_grad_(), torch.zeros(1).requires_grad_()

# %% wrong init_linreg bias-shape: the bias has shape (1, 1), like a MATLAB scalar
def init_linreg(num_features):
    w = torch.randn(num_features, 1) / 100
    b = torch.zeros(1, 1)
    return w.requires_grad_(True), b.requires_grad_(True)

# %% wrong init_linreg untracked+uniform: TWO the weights are uniform, not normal; and the bias is not tracked
def init_linreg(num_features):
    w = 0.01 * torch.rand(num_features, 1)
    w.requires_grad = True
    b = torch.zeros(1)
    return w, b

# %% right linreg_gradient: expanded into the moments of the data, with no residuals
def linreg_gradient(X, y, w, b):
    n = len(X)
    Sxx, Sxy = X.T @ X / n, X.T @ y / n
    xbar = X.mean(0)
    return Sxx @ w + xbar[:, None] * b - Sxy, xbar @ w + b - y.mean()

# %% wrong linreg_gradient product-of-means: multiplies the mean feature by the mean residual, instead of averaging the products
def linreg_gradient(X, y, w, b):
    mean_residual = (linreg(X, w, b) - y).mean()
    dw = X.mean(dim=0).reshape(-1, 1) * mean_residual
    return dw, mean_residual.reshape(1)

# %% wrong linreg_gradient wrong-size: divides by numel of X, which is n times d, for the weights
def linreg_gradient(X, y, w, b):
    r = X @ w + b - y
    dw = X.t() @ r / X.numel()
    db = r.sum(0) / y.numel()
    return dw, db

# %% wrong linreg_gradient overwrites-total: the loop assigns instead of accumulating, so only the last example counts
def linreg_gradient(X, y, w, b):
    n = len(X)
    dw, db = torch.zeros_like(w), torch.zeros_like(b)
    for i in range(n):
        err = X[i] @ w + b - y[i]
        dw = err * X[i].reshape(-1, 1)
        db = err
    return dw / n, db / n

# %% wrong linreg_gradient loss-for-residual: puts the squared loss into the chain rule where the residual belongs
def linreg_gradient(X, y, w, b):
    error = squared_loss(linreg(X, w, b), y)
    return (X * error).mean(0).unsqueeze(1), error.mean(0)

# %% wrong linreg_gradient subtraction-reversed+summed: TWO the residual has the wrong sign; and the bias gradient is summed, not averaged
def linreg_gradient(X, y, w, b):
    resid = y - (X @ w + b)
    gw = X.T @ resid / X.shape[0]
    gb = resid.sum(dim=0)
    return gw, gb

# %% right data_iter: pops row numbers from a shuffled Python list, and returns a list
import random

def data_iter(batch_size, features, labels):
    waiting = random.sample(range(len(features)), len(features))
    batches = []
    while waiting:
        chosen = [waiting.pop() for _ in range(min(batch_size, len(waiting)))]
        batches.append((features[chosen], labels[chosen]))
    return batches

# %% wrong data_iter shuffles-blocks: shuffles only the order of the batches, so the same examples always share one
import random

def data_iter(batch_size, features, labels):
    batches = list(zip(features.split(batch_size), labels.split(batch_size)))
    random.shuffle(batches)
    return batches

# %% wrong data_iter wrong-function: chunk takes the number of batches, not their size
def data_iter(batch_size, features, labels):
    order = torch.randperm(features.shape[0])
    for idx in torch.chunk(order, batch_size):
        yield features[idx], labels[idx]

# %% wrong data_iter count-off-by-one: an inclusive end index, as in MATLAB, loses the last example of each batch
def data_iter(batch_size, features, labels):
    N = features.shape[0]
    p = torch.randperm(N)
    for first in range(0, N, batch_size):
        last = min(first + batch_size - 1, N)
        yield features[p[first:last], :], labels[p[first:last]]

# %% wrong data_iter with-replacement: each batch is sampled afresh from all the rows, so examples repeat or are missed
import numpy as np

def data_iter(batch_size, features, labels):
    n = len(labels)
    for done in range(0, n, batch_size):
        pick = np.random.choice(n, size=min(batch_size, n - done), replace=False)
        yield features[pick], labels[pick]

# %% wrong data_iter unpaired+drops-last: TWO the labels are not shuffled with the features; and the short last batch is dropped
def data_iter(batch_size, features, labels):
    mixed = features[torch.randperm(len(features))]
    for k in range(len(features) // batch_size):
        rows = slice(k * batch_size, (k + 1) * batch_size)
        yield mixed[rows], labels[rows]

# %% right sgd: no_grad as a decorator, add_ with alpha, and gradients set to None
@torch.no_grad()
def sgd(params, lr, batch_size):
    for i in range(len(params)):
        params[i].add_(params[i].grad, alpha=-lr / batch_size)
        params[i].grad = None

# %% wrong sgd rebinds: puts new tensors into the list instead of changing the same objects
def sgd(params, lr, batch_size):
    for i, p in enumerate(params):
        moved = p.detach() - lr * p.grad / batch_size
        p.grad.zero_()
        params[i] = moved.requires_grad_()

# %% wrong sgd gradient-kept: the clearing is outside the loop, so only the last gradient is cleared
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p -= lr * p.grad / batch_size
        p.grad.zero_()

# %% wrong sgd reduced-too-early: sums the entries of the gradient, misreading the sum over the batch
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for theta in params:
            theta -= (lr / batch_size) * theta.grad.sum()
            theta.grad.zero_()

# %% wrong sgd changed-every-round: the rate is divided again for every parameter in the list
def sgd(params, lr, batch_size):
    for param in params:
        lr = lr / batch_size
        param.data -= lr * param.grad
        param.grad = None

# %% wrong sgd no-division+not-called: TWO does not divide by the batch size; and zero_ is named but never called
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p[...] = p - lr * p.grad
            p.grad.zero_

# %% right train_linreg: an inner function for one epoch, and a comprehension
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def losses_on(X, y):
        return squared_loss(linreg(X, w, b), y)

    def one_epoch():
        for X, y in data_iter(batch_size, features, labels):
            each = losses_on(X, y)
            each.backward(torch.ones_like(each))
            sgd([w, b], lr, each.numel())
        return losses_on(features, labels).mean().item()

    return [one_epoch() for _ in range(num_epochs)]

# %% wrong train_linreg same-batches: the batches are made once, so there is no new shuffle in each epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    batches = list(data_iter(batch_size, features, labels))
    J = [0.0] * num_epochs
    for k in range(num_epochs):
        for Xb, yb in batches:
            squared_loss(linreg(Xb, w, b), yb).sum().backward()
            sgd([w, b], lr, len(Xb))
        J[k] = squared_loss(linreg(features, w, b), labels).mean().item()
    return J

# %% wrong train_linreg overwritten-in-loop: batch_size is overwritten by the short last batch, and later epochs use that size
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    history = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            batch_size = len(y)
            loss = squared_loss(linreg(X, w, b), y).sum()
            loss.backward()
            sgd([w, b], lr, batch_size)
        with torch.no_grad():
            history.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return history

# %% wrong train_linreg stale-loss: reports the running loss during the epoch, not the loss at its end
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    result = []
    while len(result) < num_epochs:
        total = 0
        for batch in data_iter(batch_size, features, labels):
            loss = torch.sum(squared_loss(linreg(batch[0], w, b), batch[1]))
            total += loss.item()
            loss.backward()
            sgd([w, b], lr, len(batch[0]))
        result.append(total / len(features))
    return result

# %% wrong train_linreg argument-overwritten: makes fresh parameters and trains those, not the given ones
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    w, b = init_linreg(features.shape[1])
    trace = []
    for it in range(num_epochs):
        for xs, ys in data_iter(batch_size, features, labels):
            fitted = linreg(xs, w, b)
            squared_loss(fitted, ys).sum().backward()
            sgd([w, b], lr, ys.shape[0])
        trace += [squared_loss(linreg(features, w, b), labels).mean().item()]
    return trace

# %% wrong train_linreg round-too-few+divided-twice: TWO backward on the mean, so the batch size divides twice; and range(1, num_epochs) runs one epoch too few
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    cost = []
    for epoch in range(1, num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            L = squared_loss(linreg(X, w, b), y).mean()
            L.backward()
            sgd([w, b], lr, X.shape[0])
        cost.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return cost

# %% right repaired_descent: flat predictions, autograd.grad, and fresh tensors at each step
def repaired_descent(X, y, lr, num_steps):
    params = [torch.zeros(X.shape[1], 1), torch.zeros(1)]
    for _ in range(num_steps):
        weight, bias = (p.requires_grad_() for p in params)
        error = (X @ weight)[:, 0] + bias - y
        slopes = torch.autograd.grad(error.square().mean() / 2, params)
        params = [p.detach() - lr * g for p, g in zip(params, slopes)]
    return tuple(params)

# %% wrong repaired_descent broadcast: the reshaped labels are thrown away, so the error still broadcasts
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    y.reshape(-1, 1)
    for step in range(num_steps):
        error = X @ weight + bias - y
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
        weight.grad = bias.grad = None
    return weight, bias

# %% wrong repaired_descent gradient-kept: the bias gradient is never cleared
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y[:, None]
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            weight.grad.zero_()
            bias -= lr * bias.grad
    return weight, bias

# %% wrong repaired_descent other-loss: hands the mean's gradient to sgd, which divides by n again
def repaired_descent(X, y, lr, num_steps):
    n, d = X.shape
    weight = torch.zeros(d, 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        cost = squared_loss(linreg(X, weight, bias), y).mean()
        cost.backward()
        sgd([weight, bias], lr, n)
    return weight, bias

# %% wrong repaired_descent stray-draw: takes the zero start for a bug, and starts from random weights
def repaired_descent(X, y, lr, num_steps):
    weight, bias = init_linreg(X.shape[1])
    target = y.view(-1, 1)
    for step in range(num_steps):
        error = X @ weight + bias - target
        (error**2 / 2).mean().backward()
        with torch.no_grad():
            for p in (weight, bias):
                p -= lr * p.grad
                p.grad.zero_()
    return weight, bias

# %% wrong repaired_descent one-parameter-only+other-loss: TWO the half is removed from the cost; and the bias is still never updated
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = (X @ weight + bias).flatten() - y
        cost = (error**2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
        weight.grad.zero_()
        bias.grad.zero_()
    return weight, bias

# %% right learning_rate_sweep: all the rates at once, with one column of parameters for each
def learning_rate_sweep(X, y, rates, num_steps):
    A = torch.cat([X, torch.ones_like(y)], dim=1)
    eta = torch.tensor(rates, dtype=X.dtype)
    Theta = A.new_zeros(A.shape[1], len(rates))
    for _ in range(num_steps):
        Theta = Theta - eta * (A.T @ (A @ Theta - y)) / len(A)
    return ((A @ Theta - y) ** 2 / 2).mean(0).tolist()

# %% wrong learning_rate_sweep carried-over: w = w0 is not a copy, so each rate continues from the last one's result
def learning_rate_sweep(X, y, rates, num_steps):
    w0, b0 = torch.zeros(X.shape[1], 1), torch.zeros(1)
    out = []
    for alpha in rates:
        w, b = w0, b0
        for k in range(num_steps):
            gw, gb = linreg_gradient(X, y, w, b)
            w -= alpha * gw
            b -= alpha * gb
        out.append(squared_loss(linreg(X, w, b), y).mean().item())
    return out

# %% wrong learning_rate_sweep too-early: reports the loss from before the last step
def learning_rate_sweep(X, y, rates, num_steps):
    def run(lr):
        w = torch.zeros(X.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        for _ in range(num_steps):
            loss = squared_loss(linreg(X, w, b), y).mean()
            loss.backward()
            sgd([w, b], lr, 1)
        return loss.item()

    return list(map(run, rates))

# %% wrong learning_rate_sweep already-updated: the bias gradient is computed after the weights have already moved
def learning_rate_sweep(X, y, rates, num_steps):
    n, d = X.shape
    finals = []
    for eta in rates:
        w, b = torch.zeros(d, 1), 0.0
        for t in range(num_steps):
            w = w - eta * X.T @ (X @ w + b - y) / n
            b = b - eta * (X @ w + b - y).mean()
        finals.append(float(((X @ w + b - y) ** 2).mean() / 2))
    return finals

# %% wrong learning_rate_sweep extreme-for-last: returns the lowest loss of each run, not the final one
def learning_rate_sweep(X, y, rates, num_steps):
    scores = []
    for rate in rates:
        w = torch.zeros((X.shape[1], 1), requires_grad=True)
        b = torch.zeros((1,), requires_grad=True)
        curve = train_linreg(X, y, w, b, rate, len(X), num_steps)
        scores.append(min(curve))
    return scores

# %% wrong learning_rate_sweep stray-draw: TWO starts from random weights; and uses minibatches of 10 instead of all the data
def learning_rate_sweep(X, y, rates, num_steps):
    d = X.shape[1]
    return [train_linreg(X, y, *init_linreg(d), lr, 10, num_steps)[-1] for lr in rates]

# %% right gradient_scatter: per-example gradients in a 3-D array, and the population variance
def gradient_scatter(X, y, w, b, batch_size):
    per_example = X * (X @ w + b - y)
    per_batch = per_example.reshape(-1, batch_size, X.shape[1]).mean(1)
    return per_batch.var(dim=0, unbiased=False).sum().sqrt().item()

# %% wrong gradient_scatter one-batch-fewer: var divides by K - 1, not by K
def gradient_scatter(X, y, w, b, batch_size):
    groups = zip(X.split(batch_size), y.split(batch_size))
    G = torch.cat([linreg_gradient(xs, ys, w, b)[0] for xs, ys in groups], dim=1)
    return G.var(dim=1).sum().sqrt().item()

# %% wrong gradient_scatter every-kth-row: reshapes in MATLAB's column order, so a batch holds every K-th row
def gradient_scatter(X, y, w, b, batch_size):
    K = X.shape[0] // batch_size
    idx = torch.arange(X.shape[0]).reshape(batch_size, K)
    g, _ = linreg_gradient(X, y, w, b)
    s = 0.0
    for k in range(K):
        gk, _ = linreg_gradient(X[idx[:, k]], y[idx[:, k]], w, b)
        s = s + torch.norm(gk - g).item() ** 2
    return (s / K) ** 0.5

# %% wrong gradient_scatter lengths-subtracted: subtracts the lengths of the gradients instead of the gradients
import math

def gradient_scatter(X, y, w, b, batch_size):
    def size(rows):
        return linreg_gradient(X[rows], y[rows], w, b)[0].norm().item()

    full = size(slice(None))
    gaps = [(size(slice(i, i + batch_size)) - full) ** 2 for i in range(0, len(X), batch_size)]
    return math.sqrt(sum(gaps) / len(gaps))

# %% wrong gradient_scatter per-entry: averages over the entries of the gradient as well, instead of summing them
import numpy as np

def gradient_scatter(X, y, w, b, batch_size):
    g = np.array(linreg_gradient(X, y, w, b)[0].tolist())
    gs = np.array([
        linreg_gradient(X[s:s + batch_size], y[s:s + batch_size], w, b)[0].tolist()
        for s in range(0, len(X), batch_size)
    ])
    return float(np.sqrt(np.mean((gs - g) ** 2)))

# %% wrong gradient_scatter shuffled+no-root: TWO shuffles the rows with data_iter; and never takes the root
def gradient_scatter(X, y, w, b, batch_size):
    whole = linreg_gradient(X, y, w, b)[0]
    total, count = 0.0, 0
    for Xk, yk in data_iter(batch_size, X, y):
        total += ((linreg_gradient(Xk, yk, w, b)[0] - whole) ** 2).sum().item()
        count += 1
    return total / count

# %% right fit_under_noise: plain Python lists for the errors, and the loss from the residual's norm
def fit_under_noise(X, w, b, noise, sigma):
    observed = torch.addmm(b, X, w) + noise * sigma
    w_fit, b_fit = least_squares(X, observed)
    truth = w.flatten().tolist() + b.tolist()
    found = w_fit.flatten().tolist() + b_fit.tolist()
    rss = torch.dist(X @ w_fit + b_fit, observed).item() ** 2
    return rss / (2 * len(X)), max(abs(t - f) for t, f in zip(truth, found))

# %% wrong fit_under_noise loss-on-clean-labels: measures the loss against the clean labels
def fit_under_noise(X, w, b, noise, sigma):
    y_true = linreg(X, w, b)
    w_hat, b_hat = least_squares(X, y_true + sigma * noise)
    L = squared_loss(linreg(X, w_hat, b_hat), y_true).mean()
    errors = torch.cat([(w_hat - w).flatten(), b_hat - b])
    return L.item(), errors.abs().max().item()

# %% wrong fit_under_noise signed-error: takes the absolute value after the maximum
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    we, be = least_squares(X, y)
    delta = torch.vstack([we - w, be - b])
    J = 0.5 * torch.mean((X @ we + be - y) ** 2)
    return float(J), float(abs(delta.max()))

# %% wrong fit_under_noise no-error: the fit overwrites the true parameters, so the error is always zero
def fit_under_noise(X, w, b, noise, sigma):
    def pack():
        return torch.cat([w[:, 0], b])

    y = linreg(X, w, b) + sigma * noise
    w, b = least_squares(X, y)
    estimate = torch.cat([w[:, 0], b])
    loss = squared_loss(linreg(X, w, b), y).mean().item()
    return loss, (estimate - pack()).abs().max().item()

# %% wrong fit_under_noise wrong-size: divides by the residual degrees of freedom, as R does, instead of n
def fit_under_noise(X, w, b, noise, sigma):
    n, p = X.shape
    y = X @ w + b + sigma * noise
    slope, intercept = least_squares(X, y)
    loss = squared_loss(X @ slope + intercept, y).sum() / (n - p - 1)
    worst = max((slope - w).abs().max().item(), (intercept - b).abs().item())
    return loss.item(), worst

# %% wrong fit_under_noise variance-for-deviation+bias-ignored: TWO scales the noise by sigma squared; and leaves the bias out of the largest error
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma**2 * noise
    fit = least_squares(X, y)
    loss = squared_loss(linreg(X, fit[0], fit[1]), y).mean().item()
    return loss, torch.max(torch.abs(fit[0] - w)).item()

# %% right standardise: column by column, with the statistics module
import statistics

def standardise(X, X_train):
    columns = []
    for new, old in zip(X.T, X_train.T.tolist()):
        columns.append((new - statistics.fmean(old)) / statistics.pstdev(old))
    return torch.column_stack(columns)

# %% wrong standardise pooled: mean and std without dim pool all the columns, unlike in MATLAB
def standardise(X, X_train):
    mu = torch.mean(X_train)
    s = torch.std(X_train)
    return (X - mu) / s

# %% wrong standardise changes-input: X[:] is a view, not a copy, so the argument is overwritten
def standardise(X, X_train):
    means, sds = X_train.mean(0), X_train.std(0)
    result = X[:]
    for j in range(X.shape[1]):
        result[:, j] = (result[:, j] - means[j]) / sds[j]
    return result

# %% wrong standardise both-sets: takes the statistics of the training data and X together
def standardise(X, X_train):
    everything = torch.vstack((X_train, X))
    spread, centre = torch.std_mean(everything, dim=0)
    return (X - centre) / spread

# %% wrong standardise wrong-variable: the hand-made deviation divides by the number of rows of X, not of X_train
def standardise(X, X_train):
    n = len(X)
    mu = X_train.mean(axis=0)
    sd = torch.sqrt(((X_train - mu) ** 2).sum(axis=0) / n)
    return (X - mu) / sd

# %% wrong standardise own-statistics+variance-for-deviation: TWO centres by the mean of X itself; and divides by the variance
def standardise(X, X_train):
    centred = X - X.mean(0, keepdim=True)
    return centred / X_train.var(0, keepdim=True)

# %% right load_array: a plain list of row pairs as the data set, with an explicit sampler
from torch.utils.data import RandomSampler, SequentialSampler

def load_array(data_arrays, batch_size, is_train=True):
    rows = list(zip(*data_arrays))
    order = RandomSampler(rows) if is_train else SequentialSampler(rows)
    return DataLoader(rows, batch_size=batch_size, sampler=order)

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

# %% right linear_net: an empty container, filled with append
def linear_net(num_inputs, num_outputs):
    model = nn.Sequential()
    model.append(nn.Linear(out_features=num_outputs, in_features=num_inputs))
    return model

# %% wrong linear_net fixed-size: adds an extra input for the intercept
def linear_net(num_inputs, num_outputs):
    p = num_inputs + 1
    return nn.Sequential(nn.Linear(p, num_outputs))

# %% wrong linear_net sizes-swapped: the sizes are given in the order of the weight's shape
def linear_net(num_inputs, num_outputs):
    q, d = num_outputs, num_inputs
    layer = nn.Linear(q, d, bias=True)
    return nn.Sequential(layer)

# %% wrong linear_net tuple-not-unpacked: passes a list of layers to Sequential
def linear_net(num_inputs, num_outputs):
    layers = [nn.Linear(num_inputs, num_outputs)]
    return nn.Sequential(layers)

# %% wrong linear_net no-bias: bias=0, meant as a starting value, switches the bias off
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.Linear(num_inputs, num_outputs, bias=0))

# %% wrong linear_net bare-layer+fixed-size: TWO returns the bare layer with no container; and always has one output
def linear_net(num_inputs, num_outputs):
    net = nn.Linear(num_inputs, 1)
    return net

# %% right init_net: slice assignment under no_grad, over the named parameters
def init_net(net, sd):
    with torch.no_grad():
        for name, p in net.named_parameters():
            p[:] = sd * torch.randn(p.shape) if name.endswith("weight") else 0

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

# %% wrong init_net old-weights-kept: adds the noise to the existing weights instead of replacing them
def init_net(net, sd):
    weight, bias = net.parameters()
    with torch.no_grad():
        weight += torch.randn_like(weight) * sd
        bias *= 0

# %% wrong init_net new-parameters+bias-not-zero: TWO replaces the weight with a new Parameter object; and leaves the bias as it was
def init_net(net, sd):
    fc = net[0]
    fc.weight = nn.Parameter(sd * torch.randn(fc.out_features, fc.in_features))

# %% right read_parameters: rebuilt from Python lists, transposed with zip
def read_parameters(net):
    weight, bias = net.parameters()
    columns = [list(entries) for entries in zip(*weight.tolist())]
    return torch.tensor(columns, dtype=weight.dtype), torch.tensor(bias.tolist(), dtype=bias.dtype)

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

# %% right mean_and_sum_loss: an unreduced MSELoss on flat vectors, reduced twice by hand
def mean_and_sum_loss(y_hat, y):
    squares = nn.MSELoss(reduction="none")(y_hat.ravel(), y.ravel())
    return tuple(how(squares) for how in (torch.mean, torch.sum))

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

# %% wrong mean_and_sum_loss extra-division+swapped: TWO keeps chapter 01's half; and returns the sum before the mean
def mean_and_sum_loss(y_hat, y):
    each = (y_hat - y.reshape(-1, 1)) ** 2 / 2
    return each.sum(), each.mean()

# %% right read_gradients: works on a copy of the network, with autograd.grad
from copy import deepcopy

def read_gradients(net, loss, X, y):
    twin = deepcopy(net)
    return torch.autograd.grad(loss(twin(X), y), list(twin.parameters()))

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

# %% wrong read_gradients no-gradient-yet: calls zero_ on gradients that are still None in a new network
def read_gradients(net, loss, X, y):
    W, b = net[0].weight, net[0].bias
    W.grad.zero_()
    b.grad.zero_()
    loss(net(X), y).backward()
    return W.grad.clone(), b.grad.clone()

# %% wrong read_gradients extra-division+gradients-pile-up: TWO zero_grad is called on the loss object, not the network; and the gradients are divided by the batch size
def read_gradients(net, loss, X, y):
    loss.zero_grad()
    value = loss(net(X), y)
    value.backward()
    n = len(X)
    return net[0].weight.grad / n, net[0].bias.grad / n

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

# %% wrong train_concise extra-line+extra-operation: TWO initialises the network again; and reports the root of the mean squared error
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

# %% right matching_lr: the ratio of the two gradients' coefficients, from a dictionary
def matching_lr(scratch_lr, batch_size, reduction):
    scratch_coefficient = 1 / batch_size
    concise_coefficient = {"sum": 2, "mean": 2 / batch_size}[reduction]
    return scratch_lr * scratch_coefficient / concise_coefficient

# %% wrong matching_lr brackets: multiplies by the batch size for the sum, for lack of brackets
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "sum":
        return scratch_lr / 2*batch_size
    return scratch_lr / 2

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

# %% wrong matching_lr batch-size-misplaced: TWO forgets the factor 2 from the missing half; and divides by the batch size for the mean instead of the sum
def matching_lr(scratch_lr, batch_size, reduction):
    n = batch_size if reduction == "mean" else 1
    return scratch_lr / n

# %% right repaired_regression: one flat loop over the repeated batches, with flat predictions and the sum divided by n
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for inputs, targets in list(batches) * num_epochs:
        net.zero_grad()
        cost = criterion(net(inputs)[:, 0], targets) / len(targets)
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

# %% right huber_loss: one formula with the clamped error, and no branches
def huber_loss(y_hat, y, delta):
    e = y_hat - y.reshape_as(y_hat)
    pull = e.clamp(-delta, delta)
    return pull * (e - pull / 2)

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

# %% right one_hot: one indicator column per class, bound side by side
def one_hot(y, num_classes):
    dummies = [torch.where(y == level, 1.0, 0.0) for level in range(num_classes)]
    return torch.column_stack(dummies)

# %% wrong one_hot one-row-repeated: multiplying the list makes every row the same list
def one_hot(y, num_classes):
    table = [[0.0] * num_classes] * len(y)
    for i, label in enumerate(y.tolist()):
        table[i][label] = 1.0
    return torch.tensor(table)

# %% wrong one_hot counts-from-one: counts the classes from 1, as in MATLAB
def one_hot(y, num_classes):
    classes = torch.arange(1, num_classes + 1)
    return (y.reshape(-1, 1) == classes).float()

# %% wrong one_hot width-from-labels: makes columns only for the classes that occur in the batch
def one_hot(y, num_classes):
    levels, codes = torch.unique(y, return_inverse=True)
    return torch.eye(len(levels))[codes]

# %% wrong one_hot not-floats: new_zeros inherits the integer type of y
def one_hot(y, num_classes):
    Y = y.new_zeros((y.shape[0], num_classes))
    Y[range(y.shape[0]), y] = 1.0
    return Y

# %% wrong one_hot transposed+not-floats: TWO has one column per example instead of one row; and the result is boolean
def one_hot(y, num_classes):
    return torch.arange(num_classes)[:, None] == y[None, :]

# %% right softmax: the reciprocal of the summed exponentials of all the gaps
def softmax(X):
    gaps = X[:, None, :] - X[:, :, None]
    return 1 / gaps.exp().sum(dim=2)

# %% wrong softmax shift-too-small: subtracts the row's mean, which does not prevent overflow
def softmax(X):
    centred = X - X.mean(dim=1, keepdim=True)
    E = centred.exp()
    return E / E.sum(dim=1, keepdim=True)

# %% wrong softmax squashes-scores: clips the scores to avoid overflow, which changes their gaps
def softmax(X):
    z = torch.exp(torch.clip(X, -80, 80))
    return z / z.sum(axis=1)[:, None]

# %% wrong softmax max-returns-pair: max with a dim gives values and indices, unlike NumPy's
def softmax(X):
    e = torch.exp(X - X.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)

# %% wrong softmax changes-input: each row is a view, so the in-place shift changes X
def softmax(X):
    rows = []
    for row in X:
        row -= max(row.tolist())
        powers = row.exp()
        rows.append(powers / sum(powers))
    return torch.stack(rows)

# %% wrong softmax normalises-columns+one-shift-for-all: TWO subtracts the maximum of the whole matrix; and normalises the columns
def softmax(X):
    E = torch.exp(X - torch.max(X))
    return E / torch.sum(E, 0)

# %% right tempered_softmax: shifts first, multiplies by the inverse temperature, and normalises by hand
def tempered_softmax(X, temperature):
    beta = 1 / temperature
    energy = X.max(dim=1).values.unsqueeze(1) - X
    boltzmann = torch.exp(-beta * energy)
    return boltzmann / boltzmann.sum(1).unsqueeze(1)

# %% wrong tempered_softmax function-scope: divides the exponentials by the temperature, where it cancels
def tempered_softmax(X, temperature):
    E = torch.exp(X - X.amax(1, keepdim=True)) / temperature
    return E / E.sum(1, keepdim=True)

# %% wrong tempered_softmax overflow: subtracts the unscaled maximum from the scaled scores, so it overflows
def tempered_softmax(X, temperature):
    top = X.amax(dim=1, keepdim=True)
    e = (X / temperature - top).exp()
    return e / e.sum(dim=1, keepdim=True)

# %% wrong tempered_softmax wrong-variable: applies softmax twice, scaling the probabilities instead of the scores
def tempered_softmax(X, temperature):
    probs = softmax(X)
    return softmax(probs / temperature)

# %% wrong tempered_softmax power-not-normalised: raises the probabilities to 1 / temperature and does not normalise again
def tempered_softmax(X, temperature):
    return softmax(X) ** (1 / temperature)

# %% wrong tempered_softmax multiplies+changes-input: TWO multiplies by the temperature; and does so in place, changing X
def tempered_softmax(X, temperature):
    X *= temperature
    return softmax(X)

# %% right one_hot_likelihood_steps: one helper for any counts, used four times
def one_hot_likelihood_steps(p, n, y):
    def chance(counts):
        return sympy.Mul(*map(sympy.Pow, p, counts))

    return [chance(counts) for counts in ([2, 0, 1], n, y, [0, 1, 0])]

# %% wrong one_hot_likelihood_steps counts-orders: step 2 includes the multinomial coefficient, though the order is fixed
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    f = sympy.factorial
    dmultinom = f(n1 + n2 + n3) / (f(n1) * f(n2) * f(n3)) * p1**n1 * p2**n2 * p3**n3
    return p1 * p3 * p1, dmultinom, p1**y1 * p2**y2 * p3**y3, p2

# %% wrong one_hot_likelihood_steps wrong-variable: step 1 takes the dog for the second class
def one_hot_likelihood_steps(p, n, y):
    cat, dog, chicken = p
    first = cat * dog * cat
    second = sympy.prod([p[j] ** n[j] for j in range(3)])
    third = sympy.prod([p[j] ** y[j] for j in range(3)])
    return first, second, third, p[0] ** 0 * p[1] ** 1 * p[2] ** 0

# %% wrong one_hot_likelihood_steps extra-factor: step 3 gives each absent class a factor of 1 - p, as for independent coins
def one_hot_likelihood_steps(p, n, y):
    sequence, single = 1, 1
    for j in range(3):
        sequence *= p[j] ** n[j]
        single *= p[j] ** y[j] * (1 - p[j]) ** (1 - y[j])
    return p[0] ** 2 * p[2], sequence, single, single.subs({y[0]: 0, y[1]: 1, y[2]: 0})

# %% wrong one_hot_likelihood_steps power-zero: step 4 takes a zeroth power to be 0
def one_hot_likelihood_steps(p, n, y):
    a = p[0] * p[2] * p[0]
    b = p[0]**n[0] * p[1]**n[1] * p[2]**n[2]
    c = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    d = 0 * p[1] * 0
    return a, b, c, d

# %% wrong one_hot_likelihood_steps adds+count-as-factor: TWO step 1 adds the probabilities; and step 2 multiplies by the counts instead of raising to them
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    return (
        p1 + p3 + p1,
        (n1 * p1) * (n2 * p2) * (n3 * p3),
        p1**y1 * p2**y2 * p3**y3,
        p2,
    )

# %% right label_likelihood: reduce over the columns
from functools import reduce

def label_likelihood(y_hat, Y):
    factors = map(torch.pow, y_hat.unbind(1), Y.unbind(1))
    return reduce(torch.mul, factors)

# %% wrong label_likelihood zero-times-log-zero: goes through logarithms, so a probability of 0 gives nan
def label_likelihood(y_hat, Y):
    loglik = torch.sum(Y * torch.log(y_hat), axis=1)
    return torch.exp(loglik)

# %% wrong label_likelihood only-one-hot: treats the counts as on or off, so a class counts at most once
def label_likelihood(y_hat, Y):
    F = y_hat.clone()
    F[Y == 0] = 1
    return torch.prod(F, 1)

# %% wrong label_likelihood once-for-all-rounds: the running product is not reset for each row
def label_likelihood(y_hat, Y):
    answer = []
    product = 1.0
    for probs, counts in zip(y_hat.tolist(), Y.tolist()):
        for prob, count in zip(probs, counts):
            product *= prob ** count
        answer.append(product)
    return torch.tensor(answer)

# %% wrong label_likelihood zero-factor: base and exponent are swapped
def label_likelihood(y_hat, Y):
    return Y.pow(y_hat).prod(dim=-1)

# %% wrong label_likelihood kept-axis+adds-factors: TWO adds the factors instead of multiplying them; and returns a column
def label_likelihood(y_hat, Y):
    factors = y_hat ** Y
    return factors.sum(1, keepdim=True)

# %% right data_log_likelihood: the trace of a matrix product
def data_log_likelihood(y_hat, Y):
    logs = torch.log(y_hat)
    return torch.trace(Y.to(logs.dtype).T @ logs)

# %% wrong data_log_likelihood other-classes-counted: sums the whole matrix product, not only its diagonal
def data_log_likelihood(y_hat, Y):
    M = Y.T @ torch.log(y_hat)
    return M.sum()

# %% wrong data_log_likelihood adds-probabilities: the logarithm of the sum instead of the sum of the logarithms
def data_log_likelihood(y_hat, Y):
    lik = label_likelihood(y_hat, Y)
    return torch.log(sum(lik))

# %% wrong data_log_likelihood wrong-start: the running sum starts at 1, left over from a product
import math

def data_log_likelihood(y_hat, Y):
    total = 1
    for chance in label_likelihood(y_hat, Y).tolist():
        total += math.log(chance)
    return torch.tensor(total)

# %% wrong data_log_likelihood underflow: multiplies first and adds an epsilon, so many examples underflow to log(epsilon)
def data_log_likelihood(y_hat, Y):
    eps = 1e-30
    joint = torch.prod(y_hat ** Y)
    return torch.log(joint + eps)

# %% wrong data_log_likelihood mean-for-sum+negated: TWO returns the negative; and averages instead of summing
def data_log_likelihood(y_hat, Y):
    picked = y_hat[Y == 1]
    return -picked.log().mean()

# %% right cross_entropy_steps: dot products with columns of logarithms, and a substitution
def cross_entropy_steps(p, y, r, z):
    def loglik(probs, label):
        return sympy.Matrix(label).dot(sympy.Matrix(probs).applyfunc(sympy.log))

    both = sympy.prod(base**power for base, power in zip([*p, *r], [*y, *z]))
    first = -loglik(p, y)
    return both, loglik(p, y) + loglik(r, z), first, first.subs(list(zip(y, (0, 0, 1))))

# %% wrong cross_entropy_steps both-examples: step 3 reads "share" as half of the total
def cross_entropy_steps(p, y, r, z):
    L = sympy.prod([p[j]**y[j] * r[j]**z[j] for j in range(3)])
    ll = sum(y[j] * sympy.log(p[j]) + z[j] * sympy.log(r[j]) for j in range(3))
    return L, ll, -ll / 2, -sympy.log(p[2])

# %% wrong cross_entropy_steps minus-on-first-term: in step 3 the minus sign reaches only the first term
from sympy import log

def cross_entropy_steps(p, y, r, z):
    p1, p2, p3 = p
    y1, y2, y3 = y
    r1, r2, r3 = r
    z1, z2, z3 = z
    both = p1**y1 * p2**y2 * p3**y3 * r1**z1 * r2**z2 * r3**z3
    loss = -y1 * log(p1) + y2 * log(p2) + y3 * log(p3)
    return both, log(both), loss, -log(p3)

# %% wrong cross_entropy_steps counts-from-one: the loops start at 1, so the cat is left out
def cross_entropy_steps(p, y, r, z):
    lik, first, second = 1, 0, 0
    for j in range(1, 3):
        lik = lik * p[j]**y[j] * r[j]**z[j]
        first = first + y[j] * sympy.log(p[j])
        second = second + z[j] * sympy.log(r[j])
    return lik, first + second, -first, -sympy.log(p[2])

# %% wrong cross_entropy_steps multiplies-logarithms: step 2 multiplies the two examples' logarithms
def cross_entropy_steps(p, y, r, z):
    def like(a, c):
        return a[0]**c[0] * a[1]**c[1] * a[2]**c[2]

    def loglike(a, c):
        return sum(cj * sympy.log(aj) for aj, cj in zip(a, c))

    return like(p, y) * like(r, z), loglike(p, y) * loglike(r, z), -loglike(p, y), -loglike(p, (0, 0, 1))

# %% wrong cross_entropy_steps adds-examples+other-class: TWO step 1 adds the two likelihoods; and step 4 takes p2 for the dog
def cross_entropy_steps(p, y, r, z):
    p1, p2, p3 = p
    one = p1**y[0] * p2**y[1] * p3**y[2]
    two = r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    return one + two, sympy.log(one) + sympy.log(two), -sympy.log(one), -sympy.log(p2)

# %% right cross_entropy: linear indexing, like sub2ind, returned as a column
def cross_entropy(y_hat, y):
    n, q = y_hat.shape
    ind = torch.arange(n) * q + y
    return torch.take(y_hat, ind).log().neg().reshape(n, 1)

# %% wrong cross_entropy other-entries: the linear index is column-major, as in MATLAB
def cross_entropy(y_hat, y):
    n = y_hat.shape[0]
    ind = y * n + torch.arange(n)
    return -torch.log(y_hat.flatten()[ind])

# %% wrong cross_entropy predicted-class: takes the largest probability, not the true class's
def cross_entropy(y_hat, y):
    confidence, predicted = y_hat.max(dim=1)
    return -confidence.log()

# %% wrong cross_entropy function-scope: masks before the logarithm, so the zeros give infinity
def cross_entropy(y_hat, y):
    Y = one_hot(y, y_hat.shape[1])
    return -torch.log(Y * y_hat).sum(dim=1)

# %% wrong cross_entropy extra-term: adds the log(1 - p) terms of binary cross-entropy for the other classes
def cross_entropy(y_hat, y):
    T = one_hot(y, y_hat.size(1))
    J = -T * torch.log(y_hat) - (1 - T) * torch.log(1 - y_hat)
    return J.sum(1)

# %% wrong cross_entropy one-number: TWO uses base 10 for the logarithm; and averages over the examples
def cross_entropy(y_hat, y):
    losses = [-torch.log10(row[label]) for row, label in zip(y_hat, y)]
    return sum(losses) / len(losses)

# %% right entropy: minus the logarithm of P to the power P, since 0 ** 0 is 1
def entropy(P):
    return -torch.log(P ** P).sum(dim=1)

# %% wrong entropy zero-times-log-zero: multiplying by a mask does not remove the nan from 0 log 0
def entropy(P):
    H = -(P > 0).float() * P * torch.log(P)
    return H.sum(1)

# %% wrong entropy changes-input: replaces the zeros by ones in the caller's tensor
def entropy(P):
    Q = P
    Q[Q == 0] = 1
    return -(Q * Q.log()).sum(axis=1)

# %% wrong entropy break-or-continue: break in place of continue ignores everything after the first zero
import math

def entropy(P):
    result = []
    for row in P.tolist():
        h = 0.0
        for prob in row:
            if prob == 0:
                break
            h -= prob * math.log(prob)
        result.append(h)
    return torch.tensor(result)

# %% wrong entropy unweighted: a plain mean of the surprises, not weighted by the probabilities
def entropy(P):
    return torch.stack([(-row[row > 0].log()).mean() for row in P])

# %% wrong entropy other-base+no-minus: TWO in bits instead of nats; and the minus sign is missing
def entropy(P):
    terms = P * torch.log2(P)
    return torch.nansum(terms, dim=1)

# %% right stable_logsumexp: sorts each row, and uses log1p for all but the largest score
def stable_logsumexp(X):
    ordered = torch.sort(X, dim=1, descending=True).values
    rest = torch.exp(ordered[:, 1:] - ordered[:, :1])
    return ordered[:, 0] + torch.log1p(rest.sum(dim=1))

# %% wrong stable_logsumexp extra-factor: adds the maximum back once per class
def stable_logsumexp(X):
    n, q = X.shape
    c = X.amax(1)
    return torch.log(torch.exp(X - c[:, None]).sum(1)) + q * c

# %% wrong stable_logsumexp low-rows-not-lifted: shifts by the largest absolute value, so very negative scores make it underflow
def stable_logsumexp(X):
    big = X.abs().amax(dim=1)
    return big + (X - big.unsqueeze(1)).exp().sum(dim=1).log()

# %% wrong stable_logsumexp broadcast: adds a column of maxima to a flat vector, giving an n by n table
def stable_logsumexp(X):
    m = torch.amax(X, axis=1, keepdims=True)
    s = torch.sum(torch.exp(X - m), axis=1)
    return (m + torch.log(s)).squeeze()

# %% wrong stable_logsumexp low-rows-not-lifted: the hand-made maximum starts at 0, so a row of very negative scores underflows
def stable_logsumexp(X):
    out = torch.zeros(len(X), dtype=X.dtype)
    for i in range(len(X)):
        biggest = 0
        for score in X[i]:
            if score > biggest:
                biggest = score
        out[i] = biggest + torch.log(torch.exp(X[i] - biggest).sum())
    return out

# %% wrong stable_logsumexp shift-not-restored+changes-input: TWO shifts X in place; and never adds the maximum back
def stable_logsumexp(X):
    X -= X.amax(1, keepdim=True)
    return X.exp().sum(1).log()

# %% right loss_from_scores: the logsumexp of the gaps to the true score
def loss_from_scores(O, y):
    true_score = torch.take_along_dim(O, y[:, None], dim=1)
    return stable_logsumexp(O - true_score)

# %% wrong loss_from_scores through-probabilities: clamps the probability before the logarithm, which caps the loss
def loss_from_scores(O, y):
    P = softmax(O).clamp(min=1e-30)
    return cross_entropy(P, y)

# %% wrong loss_from_scores shift-in-one-term: the true score is shifted by the maximum, but the logsumexp is not
def loss_from_scores(O, y):
    shifted = O - O.amax(1, keepdim=True)
    return stable_logsumexp(O) - shifted[torch.arange(len(O)), y]

# %% wrong loss_from_scores label-as-score: subtracts the class index itself instead of that class's score
def loss_from_scores(O, y):
    lse = stable_logsumexp(O)
    o_t = y.float()
    return lse - o_t

# %% wrong loss_from_scores wrong-function: takes the true score as the maximum of the masked row, which is 0 when that score is negative
def loss_from_scores(O, y):
    masked = O * one_hot(y, O.shape[1])
    return stable_logsumexp(O) - masked.amax(dim=1)

# %% wrong loss_from_scores reversed+overflow: TWO the exponentials are unshifted and overflow; and the sign is reversed
def loss_from_scores(O, y):
    picked = torch.stack([O[i, y[i]] for i in range(len(y))])
    return picked - torch.log(torch.exp(O).sum(1))

# %% right softmax_gradient_steps: probabilities written with the gaps between the scores
def softmax_gradient_steps(o, y):
    probs = [1 / sum(sympy.exp(other - own) for other in o) for own in o]
    gradient = [prob - label for prob, label in zip(probs, y)]
    return sympy.E ** o[0], probs[0], y[0], gradient[0], gradient

# %% wrong softmax_gradient_steps no-chain-rule: the derivative of log S lacks the inner derivative
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    dS = sympy.exp(o[0])
    dlogS = 1 / S
    return dS, dlogS, y[0], dlogS - y[0], [dlogS - y[j] for j in range(3)]

# %% wrong softmax_gradient_steps wrong-index: differentiates by o[1], which is the second score
def softmax_gradient_steps(o, y):
    E = [sympy.exp(v) for v in o]
    S = E[0] + E[1] + E[2]
    g = [E[k] / S - y[k] for k in range(3)]
    return E[1], E[1] / S, y[1], g[1], g

# %% wrong softmax_gradient_steps assumes-true-class: assumes that the first class is the true one
def softmax_gradient_steps(o, y):
    o1, o2, o3 = o
    a, b, c = sympy.exp(o1), sympy.exp(o2), sympy.exp(o3)
    S = a + b + c
    return a, a / S, 1, a / S - 1, [a / S - 1, b / S, c / S]

# %% wrong softmax_gradient_steps ready-made: uses SymPy's jacobian for the whole gradient, which is refused
def softmax_gradient_steps(o, y):
    S = sum(map(sympy.exp, o))
    T = sum(a * b for a, b in zip(y, o))
    whole = sympy.Matrix([sympy.log(S) - T]).jacobian(list(o))
    first = sympy.exp(o[0])
    return first, first / S, y[0], first / S - y[0], list(whole)

# %% wrong softmax_gradient_steps every-term-varies+reversed: TWO step 1 takes S for its own derivative; and the gradient is label minus prediction
def softmax_gradient_steps(o, y):
    S = sympy.exp(o[0]) + sympy.exp(o[1]) + sympy.exp(o[2])
    yhat = [sympy.exp(score) / S for score in o]
    grad = [y[j] - yhat[j] for j in range(3)]
    return S, yhat[0], y[0], grad[0], grad

# %% right score_gradient: chooses between p - 1 and p with where
def score_gradient(O, y):
    P = softmax(O)
    is_true = torch.arange(O.shape[1]).expand_as(O) == y.view(-1, 1)
    return torch.where(is_true, P - 1, P)

# %% wrong score_gradient whole-columns: a colon and a list subtract 1 from whole columns
def score_gradient(O, y):
    G = softmax(O)
    G[:, y] = G[:, y] - 1
    return G

# %% wrong score_gradient true-class-only: keeps only the true class's entry, as if the others had no gradient
def score_gradient(O, y):
    Y = one_hot(y, O.shape[1])
    return Y * (softmax(O) - 1)

# %% wrong score_gradient width-from-labels: guesses the number of classes from the largest label
def score_gradient(O, y):
    K = int(y.max()) + 1
    return softmax(O) - one_hot(y, K)

# %% wrong score_gradient extra-factor: multiplies by p(1 - p) as well, as for a squared error through a sigmoid
def score_gradient(O, y):
    A = softmax(O)
    T = torch.eye(O.size(1))[y]
    delta = (A - T) * A * (1 - A)
    return delta

# %% wrong score_gradient averages+overflow: TWO the exponentials are unshifted and overflow; and the result is divided by n
def score_gradient(O, y):
    N = O.shape[0]
    exps = torch.exp(O)
    dscores = exps / exps.sum(axis=1, keepdims=True)
    dscores[range(N), y] -= 1
    return dscores / N

# %% right softmax_descent_step: the bias as a last row of the weights, and a mean of outer products
def softmax_descent_step(X, y, W, b, lr):
    A = torch.cat([X, X.new_ones(len(X), 1)], dim=1)
    Theta = torch.vstack([W, b])
    G = score_gradient(A @ Theta, y)
    Theta = Theta - lr * (A[:, :, None] * G[:, None, :]).mean(0)
    return Theta[:-1], Theta[-1]

# %% wrong softmax_descent_step softmax-twice: passes probabilities to score_gradient, so softmax is applied twice
def softmax_descent_step(X, y, W, b, lr):
    y_hat = softmax(X @ W + b)
    G = score_gradient(y_hat, y) / len(y)
    return W - lr * X.T @ G, b - lr * G.sum(0)

# %% wrong softmax_descent_step no-axis: sums G over everything, unlike MATLAB's sum, so the bias never moves
def softmax_descent_step(X, y, W, b, lr):
    m = X.shape[0]
    G = score_gradient(X @ W + b, y)
    dW = X.t() @ G / m
    db = torch.sum(G) / m
    return W - lr * dW, b - lr * db

# %% wrong softmax_descent_step step-per-example: takes one small step per example instead of one step on the mean
def softmax_descent_step(X, y, W, b, lr):
    n = len(X)
    for i in range(n):
        g = score_gradient(X[i:i + 1] @ W + b, y[i:i + 1])[0]
        W = W - lr / n * torch.outer(X[i], g)
        b = b - lr / n * g
    return W, b

# %% wrong softmax_descent_step changes-input: the new names are not copies, so the arguments are changed
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(torch.matmul(X, W) + b, y)
    W_new, b_new = W, b
    W_new -= lr * torch.matmul(X.T, G) / len(X)
    b_new -= lr * G.mean(axis=0)
    return W_new, b_new

# %% wrong softmax_descent_step scores-without-bias+sums: TWO the scores leave out the bias; and the weights' gradient is not divided by n
def softmax_descent_step(X, y, W, b, lr):
    resid = softmax(X @ W) - one_hot(y, len(b))
    step = {"W": X.T @ resid, "b": resid.mean(0)}
    return W - lr * step["W"], b - lr * step["b"]

# %% right linreg: broadcast product summed over the features
def linreg(X, w, b):
    return (X * w.T).sum(dim=-1, keepdim=True).add(b)

# %% wrong linreg bias-per-feature: bias is added to every feature's term, so it counts d times
def linreg(X, w, b):
    return (X * w.T + b).sum(dim=1, keepdim=True)

# %% wrong linreg not-a-column: follows w^T x literally and returns a row
def linreg(X, w, b):
    return w.T @ X.T + b

# %% wrong linreg cuts-gradient: b.item() cuts the bias out of the graph
def linreg(X, w, b):
    return torch.mm(X, w) + b.item()

# %% wrong linreg swapped: column of ones goes first but the bias goes last
def linreg(X, w, b):
    A = torch.cat([torch.ones(len(X), 1, dtype=X.dtype), X], dim=1)
    theta = torch.cat([w, b.reshape(1, 1)])
    return A @ theta

# %% wrong linreg lost-axis+mean-for-sum: TWO averages the weighted features instead of summing; and no keepdim so the result is flat
def linreg(X, w, b):
    return (X * w.T).mean(dim=1) + b

# %% right synthetic_data: labels sampled from a Normal distribution object
def synthetic_data(w, b, num_examples):
    X = torch.empty(num_examples, w.numel()).normal_()
    centre = torch.mv(X, w.float()) + b
    return X, torch.distributions.Normal(centre, 0.01).sample()[:, None]

# %% wrong synthetic_data noisy-features: noise is added to the features before the product, so it scales with w
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    y = (X + 0.01 * torch.randn_like(X)) @ w + b
    return X, y.reshape(-1, 1)

# %% wrong synthetic_data uniform-noise: rand_like gives uniform noise
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    y = X @ w.reshape(-1, 1) + b
    return X, y + 0.01 * torch.rand_like(y)

# %% wrong synthetic_data broadcast: column of noise added to flat labels broadcasts to n by n before the reshape
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    y = X @ w + b + 0.01 * torch.randn(num_examples, 1)
    return X, y.reshape(-1, 1)

# %% wrong synthetic_data feature-spread: the standard deviation 0.01 is used for the features too
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 0.01, (num_examples, len(w)))
    y = torch.matmul(X, w) + b
    y += torch.normal(0, 0.01, y.shape)
    return X, y.reshape((-1, 1))

# %% wrong synthetic_data no-bias: TWO one noise draw shared by all labels; and the bias is left out
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    eps = 0.01 * torch.randn(1)
    return X, (X @ w + eps).unsqueeze(1)

# %% right squared_loss: flat residuals times themselves, reshaped at the end
def squared_loss(y_hat, y):
    r = y.ravel() - y_hat.ravel()
    return torch.einsum("i,i->i", r, 0.5 * r).reshape_as(y_hat)

# %% wrong squared_loss half-inside-square: the half is inside the square
def squared_loss(y_hat, y):
    return torch.square(0.5 * (y_hat - y.reshape(y_hat.shape)))

# %% wrong squared_loss broadcast: result of reshape is thrown away, so flat labels broadcast
def squared_loss(y_hat, y):
    y.reshape(y_hat.shape)
    return (y_hat - y) ** 2 / 2

# %% wrong squared_loss changes-input: unsqueeze_ changes the shape of the caller's labels
def squared_loss(y_hat, y):
    if y.dim() == 1:
        y.unsqueeze_(1)
    return 0.5 * (y_hat - y) ** 2

# %% wrong squared_loss divided-by-count: divides each loss by n, as in the formula for L
def squared_loss(y_hat, y):
    n = len(y)
    return (y_hat - y.reshape(n, 1)) ** 2 / (2 * n)

# %% wrong squared_loss needs-other-shape+no-half: TWO reshapes the predictions to the labels' shape; and no half
def squared_loss(y_hat, y):
    return (y_hat.reshape(y.shape) - y).pow(2)

# %% right gaussian_likelihood_steps: written with the variance and rational powers, in a list
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    half = sympy.Rational(1, 2)
    v = sigma**2
    c = 2 * sympy.pi * v
    return [
        c**-half * sympy.E ** (-half * (y - y_hat) ** 2 / v),
        half * (sympy.log(c) + (y - y_hat) ** 2 / v),
        half * (n * sympy.log(c) + S / v),
        (S / n) ** half,
    ]

# %% wrong gaussian_likelihood_steps exponent-brackets: missing brackets put sigma squared in the exponent's numerator
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    p = sympy.exp(-(y - y_hat) ** 2 / 2 * sigma**2) / c
    one = sympy.log(c) + (y - y_hat) ** 2 / (2 * sigma**2)
    total = n * sympy.log(c) + S / (2 * sigma**2)
    return p, one, total, sympy.sqrt(S / n)

# %% wrong gaussian_likelihood_steps squares-counted-n-times: step 3 multiplies the S term by n as well
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    p = sympy.exp(-(y - y_hat) ** 2 / (2 * sigma**2)) / c
    one = sympy.log(c) + (y - y_hat) ** 2 / (2 * sigma**2)
    total = n * (sympy.log(c) + S / (2 * sigma**2))
    return p, one, total, sympy.sqrt(S)

# %% wrong gaussian_likelihood_steps sample-deviation: best sigma recalled from statistics class with n minus 1
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    p = sympy.exp(-(y - y_hat) ** 2 / (2 * sigma**2)) / c
    total = n * sympy.log(c) + S / (2 * sigma**2)
    return p, -sympy.log(p), total, sympy.sqrt(S / (n - 1))

# %% wrong gaussian_likelihood_steps variance-for-deviation: sigma instead of sigma squared under the root of the normaliser, carried through
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = 1 / sympy.sqrt(2 * sympy.pi * sigma) * sympy.exp(-(y - y_hat) ** 2 / (2 * sigma**2))
    one = sympy.log(2 * sympy.pi * sigma) / 2 + (y - y_hat) ** 2 / (2 * sigma**2)
    total = n * sympy.log(2 * sympy.pi * sigma) / 2 + S / (2 * sigma**2)
    return p, one, total, sympy.sqrt(2 * S / n)

# %% wrong gaussian_likelihood_steps two-pi-dropped+best-variance: TWO the 2 pi constant is dropped from the logarithms; and step 4 gives the variance
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = sympy.exp(-(y - y_hat) ** 2 / (2 * sigma**2)) / (sigma * sympy.sqrt(2 * sympy.pi))
    one = sympy.log(sigma) + (y - y_hat) ** 2 / (2 * sigma**2)
    total = n * sympy.log(sigma) + S / (2 * sigma**2)
    return p, one, total, S / n

# %% right normal_equation_steps: entrywise sums and LUsolve
def normal_equation_steps(A, y, theta):
    r = A * theta - y
    J = sum(entry**2 for entry in r) / 2
    gradient = sympy.Matrix([sum(r[i] * A[i, j] for i in range(A.rows)) for j in range(A.cols)])
    return r, J, gradient, (A.T * A).LUsolve(A.T * y)

# %% wrong normal_equation_steps product-reversed: the loss uses the outer product
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r @ r.T / 2, A.T @ r, (A.T @ A).inv() @ A.T @ y

# %% wrong normal_equation_steps no-half: the gradient keeps the textbook factor 2 although J has a half
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r.T @ r / 2, 2 * A.T @ A @ theta - 2 * A.T @ y, (A.T @ A).inv() @ A.T @ y

# %% wrong normal_equation_steps not-square: cancels A transposed and inverts the non-square A
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r.T @ r / 2, A.T @ r, A.inv() @ y

# %% wrong normal_equation_steps wrong-sign: sign lost when moving A^T y to the other side
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    M, v = A.T @ A, A.T @ y
    return r, r.T @ r / 2, M @ theta - v, -M.inv() @ v

# %% wrong normal_equation_steps averaged+not-solved: TWO mean loss instead of the summed one; and the solution has no inverse
def normal_equation_steps(A, y, theta):
    n = A.shape[0]
    r = A @ theta - y
    return r, r.T @ r / (2 * n), A.T @ r / n, (A.T @ A) @ A.T @ y

# %% right least_squares: centres the data, solves for w and recovers b from the means
def least_squares(X, y):
    x_bar, y_bar = X.mean(0), y.mean(0)
    C = X - x_bar
    w = torch.linalg.solve(C.T @ C, C.T @ (y - y_bar))
    return w, y_bar - x_bar @ w

# %% wrong least_squares no-ones: fits w without an intercept, then takes the mean residual as b
def least_squares(X, y):
    w = torch.linalg.solve(X.T @ X, X.T @ y)
    b = (y - X @ w).mean(dim=0)
    return w, b

# %% wrong least_squares bias-misplaced: ones are put first but the bias is read from the end
def least_squares(X, y):
    A = torch.cat([torch.ones(len(X), 1), X], dim=1)
    theta = torch.linalg.solve(A.T @ A, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong least_squares fixed-size+wrong-index: the split is hard-coded for two features
def least_squares(X, y):
    A = torch.cat([X, torch.ones(len(X), 1)], dim=1)
    theta = torch.linalg.solve(A.T @ A, A.T @ y)
    return theta[:2], theta[2]

# %% wrong least_squares result-summed: only the left side of the equation is divided by n
def least_squares(X, y):
    n = len(X)
    A = torch.cat([X, torch.ones(n, 1)], dim=1)
    theta = torch.linalg.solve(A.T @ A / n, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong least_squares ready-made: TWO uses the refused pseudo-inverse; and the bias has shape (1, 1)
def least_squares(X, y):
    A = torch.cat([X, torch.ones(len(X), 1)], dim=1)
    theta = torch.pinverse(A) @ y
    return theta[:-1], theta[-1:]

# %% right init_linreg: tracked zeros, with the weights filled under no_grad
def init_linreg(num_features):
    w, b = (torch.zeros(shape, requires_grad=True) for shape in [(num_features, 1), (1,)])
    with torch.no_grad():
        w.normal_(std=0.01)
    return w, b

# %% wrong init_linreg not-a-leaf: reshape after requires_grad makes w a non-leaf
def init_linreg(num_features):
    w = torch.normal(0, 0.01, size=(num_features,), requires_grad=True).reshape(-1, 1)
    return w, torch.zeros(1, requires_grad=True)

# %% wrong init_linreg spread-as-mean: mean and standard deviation are swapped
def init_linreg(num_features):
    w = torch.normal(0.01, 0, size=(num_features, 1), requires_grad=True)
    return w, torch.zeros(1, requires_grad=True)

# %% wrong init_linreg dtype: numpy draws leave w in float64
import numpy as np

def init_linreg(num_features):
    w = torch.tensor(np.random.normal(0, 0.01, (num_features, 1)), requires_grad=True)
    b = torch.zeros(1, requires_grad=True)
    return w, b

# %% wrong init_linreg untracked: misspelt attribute require_grad tracks nothing
def init_linreg(num_features):
    w = 0.01 * torch.randn(num_features, 1)
    b = torch.zeros(1)
    w.require_grad = True
    b.require_grad = True
    return w, b

# %% wrong init_linreg bias-shape+uniform: TWO uniform instead of normal weights; and a bias with no axis
def init_linreg(num_features):
    w = (torch.rand(num_features, 1) * 0.01).requires_grad_()
    return w, torch.tensor(0.0, requires_grad=True)

# %% right linreg_gradient: one gradient of the augmented matrix, sliced
def linreg_gradient(X, y, w, b):
    A = torch.hstack([X, torch.ones_like(y)])
    g = (A * (linreg(X, w, b) - y)).mean(0)
    return g[:-1, None], g[-1:]

# %% wrong linreg_gradient product-of-means: multiplies the mean feature by the mean residual
def linreg_gradient(X, y, w, b):
    r = X @ w + b - y
    return X.mean(0).reshape(-1, 1) * r.mean(), r.mean(0)

# %% wrong linreg_gradient wrong-size: divides by the number of features
def linreg_gradient(X, y, w, b):
    m = X.shape[1]
    r = X @ w + b - y
    return X.T @ r / m, r.sum(0) / m

# %% wrong linreg_gradient extra-division: the bias gradient is averaged and then divided by n again
def linreg_gradient(X, y, w, b):
    n = len(X)
    r = linreg(X, w, b) - y
    return X.T @ r / n, r.mean(dim=0) / n

# %% wrong linreg_gradient loss-for-residual: uses the squared loss in place of the residual
def linreg_gradient(X, y, w, b):
    error = squared_loss(linreg(X, w, b), y)
    return X.T @ error / len(X), error.mean(0)

# %% wrong linreg_gradient extra-factor+residual-without-bias: TWO the residual leaves out the bias; and a factor 2 from forgetting the half
def linreg_gradient(X, y, w, b):
    r = X @ w - y
    return 2 * X.T @ r / len(X), 2 * r.mean(0)

# %% right data_iter: argsort of random keys, split and zipped into a list
def data_iter(batch_size, features, labels):
    order = torch.rand(len(labels)).argsort()
    return list(zip(features[order].split(batch_size), labels[order].split(batch_size)))

# %% wrong data_iter count-off-by-one: slice end is capped at n minus 1, losing one example
def data_iter(batch_size, features, labels):
    n = len(features)
    order = torch.randperm(n)
    for i in range(0, n, batch_size):
        rows = order[i : min(i + batch_size, n - 1)]
        yield features[rows], labels[rows]

# %% wrong data_iter wrong-function: chunk takes the number of batches, not their size
def data_iter(batch_size, features, labels):
    for rows in torch.randperm(len(features)).chunk(batch_size):
        yield features[rows], labels[rows]

# %% wrong data_iter shuffles-blocks: shuffles only the order of fixed batches
import random

def data_iter(batch_size, features, labels):
    starts = list(range(0, len(features), batch_size))
    random.shuffle(starts)
    for s in starts:
        yield features[s : s + batch_size], labels[s : s + batch_size]

# %% wrong data_iter empty-batch: one batch too many, empty when the batch size divides n
def data_iter(batch_size, features, labels):
    n = len(features)
    order = torch.randperm(n)
    for k in range(n // batch_size + 1):
        rows = order[k * batch_size : (k + 1) * batch_size]
        yield features[rows], labels[rows]

# %% wrong data_iter unpaired+drops-last: TWO only the features are shuffled; and the short last batch is dropped
def data_iter(batch_size, features, labels):
    n = len(features)
    features = features[torch.randperm(n)]
    for i in range(0, n - batch_size + 1, batch_size):
        yield features[i : i + batch_size], labels[i : i + batch_size]

# %% right sgd: add_ with alpha on a detached view, gradient set to None
def sgd(params, lr, batch_size):
    for p in params:
        g, p.grad = p.grad, None
        p.detach().add_(g, alpha=-lr / batch_size)

# %% wrong sgd gradient-kept: clearing is outside the loop, so only the last gradient is cleared
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for param in params:
            param -= lr * param.grad / batch_size
        param.grad.zero_()

# %% wrong sgd brackets: brackets divide the parameter itself by the batch size
def sgd(params, lr, batch_size):
    for p in params:
        p.data = (p.data - lr * p.grad) / batch_size
        p.grad.zero_()

# %% wrong sgd changed-every-round: lr is divided again for each parameter
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            lr = lr / batch_size
            p -= lr * p.grad
            p.grad = None

# %% wrong sgd gradient-kept: zero_ is named but never called
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p -= lr * p.grad / batch_size
            p.grad.zero_

# %% wrong sgd parameter-unused: TWO steps uphill; and divides by the number of parameters
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p.add_(lr * p.grad / len(params))
            p.grad.zero_()

# %% right train_linreg: nested epoch function and backward with a vector of ones
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def epoch():
        for X, y in data_iter(batch_size, features, labels):
            each = squared_loss(linreg(X, w, b), y)
            each.backward(torch.ones_like(each))
            sgd([w, b], lr, each.numel())
        return squared_loss(linreg(features, w.detach(), b.detach()), labels).mean().item()

    return [epoch() for _ in range(num_epochs)]

# %% wrong train_linreg generator-used-up: the generator is made once and is empty after the first epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    batches = data_iter(batch_size, features, labels)
    losses = []
    for epoch in range(num_epochs):
        for X, y in batches:
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(X))
        with torch.no_grad():
            losses.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return losses

# %% wrong train_linreg wrong-variable: tells sgd the size of the whole data set
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(labels))
        with torch.no_grad():
            losses.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return losses

# %% wrong train_linreg loop-shadows: loop variables shadow the data, which shrinks to the last batch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for epoch in range(num_epochs):
        for features, labels in data_iter(batch_size, features, labels):
            squared_loss(linreg(features, w, b), labels).sum().backward()
            sgd([w, b], lr, len(features))
        with torch.no_grad():
            losses.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return losses

# %% wrong train_linreg one-step-per-epoch: sgd is indented outside the batch loop, one step per epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            l = squared_loss(linreg(X, w, b), y)
            l.sum().backward()
        sgd([w, b], lr, len(X))
        with torch.no_grad():
            losses.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return losses

# %% wrong train_linreg divided-twice: TWO backward on the mean so the step is divided twice; and reports the running loss of the epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for epoch in range(num_epochs):
        running = 0.0
        for X, y in data_iter(batch_size, features, labels):
            l = squared_loss(linreg(X, w, b), y).mean()
            l.backward()
            sgd([w, b], lr, len(X))
            running += l.item() * len(X)
        losses.append(running / len(features))
    return losses

# %% right repaired_descent: flat predictions and autograd.grad, with nothing to clear
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = (X @ weight + bias)[:, 0] - y
        slopes = torch.autograd.grad(error.square().mean() / 2, (weight, bias))
        with torch.no_grad():
            for p, slope in zip((weight, bias), slopes):
                p.sub_(lr * slope)
    return weight, bias

# %% wrong repaired_descent gradient-kept: the bias gradient is never cleared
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

# %% wrong repaired_descent broadcast: labels are made a row instead of a column, so they still broadcast
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.unsqueeze(0)
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
        weight.grad = bias.grad = None
    return weight, bias

# %% wrong repaired_descent other-loss: takes the mean for a bug and sums instead
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y[:, None]
        cost = (error**2 / 2).sum()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
        weight.grad = bias.grad = None
    return weight, bias

# %% wrong repaired_descent cleared-before-use: clears the gradients between backward and the update
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.reshape(-1, 1)
        cost = (error**2 / 2).mean()
        cost.backward()
        weight.grad.zero_()
        bias.grad.zero_()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
    return weight, bias

# %% wrong repaired_descent broadcast+other-loss: TWO sgd divides the mean's gradient by n again; and flat labels still broadcast
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y
        cost = (error**2 / 2).mean()
        cost.backward()
        sgd([weight, bias], lr, len(X))
    return weight, bias

# %% right learning_rate_sweep: all the rates at once, one column of parameters each
def learning_rate_sweep(X, y, rates, num_steps):
    A = torch.hstack([X, torch.ones_like(y)])
    eta = torch.tensor(rates, dtype=X.dtype)
    theta = A.new_zeros(A.shape[1], len(rates))
    for _ in range(num_steps):
        theta = theta - eta * (A.T @ (A @ theta - y)) / len(A)
    return ((A @ theta - y).square().mean(0) / 2).tolist()

# %% wrong learning_rate_sweep carried-over: the shared starting zeros are changed in place, so rates carry on from each other
def learning_rate_sweep(X, y, rates, num_steps):
    w0, b0 = torch.zeros(X.shape[1], 1), torch.zeros(1)
    out = []
    for lr in rates:
        w, b = w0, b0
        for _ in range(num_steps):
            gw, gb = linreg_gradient(X, y, w, b)
            w -= lr * gw
            b -= lr * gb
        out.append(squared_loss(linreg(X, w, b), y).mean().item())
    return out

# %% wrong learning_rate_sweep too-early: reports the loss from before the last step
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w = torch.zeros(X.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        for _ in range(num_steps):
            loss = squared_loss(linreg(X, w, b), y).mean()
            loss.backward()
            sgd([w, b], lr, 1)
        out.append(loss.item())
    return out

# %% wrong learning_rate_sweep extreme-for-last: takes the best loss along the way instead of the last
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w = torch.zeros(X.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        out.append(min(train_linreg(X, y, w, b, lr, len(X), num_steps)))
    return out

# %% wrong learning_rate_sweep already-updated: the bias gradient is computed after w has already moved
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w, b = torch.zeros(X.shape[1], 1), torch.zeros(1)
        for _ in range(num_steps):
            w = w - lr * X.T @ (X @ w + b - y) / len(X)
            b = b - lr * (X @ w + b - y).mean()
        out.append(squared_loss(X @ w + b, y).mean().item())
    return out

# %% wrong learning_rate_sweep random-start: TWO random start from init_linreg; and minibatches of 10 instead of all the data
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w, b = init_linreg(X.shape[1])
        out.append(train_linreg(X, y, w, b, lr, 10, num_steps)[-1])
    return out

# %% right gradient_scatter: per-example gradients reshaped into batches, with no loop
def gradient_scatter(X, y, w, b, batch_size):
    each = (X * (X @ w + b - y)).detach()
    per_batch = each.reshape(-1, batch_size, X.shape[1]).mean(1)
    return (torch.linalg.norm(per_batch - each.mean(0)) / len(per_batch) ** 0.5).item()

# %% wrong gradient_scatter lengths-subtracted: compares the lengths of the gradients instead of the vectors
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    squares = []
    for Xk, yk in zip(X.split(batch_size), y.split(batch_size)):
        gk = linreg_gradient(Xk, yk, w, b)[0]
        squares.append((gk.norm() - g.norm()) ** 2)
    return torch.stack(squares).mean().sqrt().item()

# %% wrong gradient_scatter per-entry: averages over the entries of the gradient as well
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    parts = [linreg_gradient(Xk, yk, w, b)[0] for Xk, yk in zip(X.split(batch_size), y.split(batch_size))]
    return ((torch.stack(parts) - g) ** 2).mean().sqrt().item()

# %% wrong gradient_scatter piece-number-as-row: batch k starts at row k, so the batches overlap
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    K = len(X) // batch_size
    total = 0.0
    for k in range(K):
        gk = linreg_gradient(X[k : k + batch_size], y[k : k + batch_size], w, b)[0]
        total += ((gk - g) ** 2).sum().item()
    return (total / K) ** 0.5

# %% wrong gradient_scatter brackets: power 1/2 without brackets halves instead of taking the root
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    K = len(X) // batch_size
    total = 0.0
    for Xk, yk in zip(X.split(batch_size), y.split(batch_size)):
        total += ((linreg_gradient(Xk, yk, w, b)[0] - g) ** 2).sum().item()
    return (total / K) ** 1/2

# %% wrong gradient_scatter shuffled+mean-distance: TWO shuffled batches from data_iter; and mean distance instead of root mean square
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    distances = [(linreg_gradient(Xk, yk, w, b)[0] - g).norm().item() for Xk, yk in data_iter(batch_size, X, y)]
    return sum(distances) / len(distances)

# %% right fit_under_noise: add with alpha and Python's max over plain lists
def fit_under_noise(X, w, b, noise, sigma):
    y = torch.add(linreg(X, w, b), noise, alpha=sigma)
    fit = least_squares(X, y)
    gaps = [abs(v) for found, true in zip(fit, (w, b)) for v in (found - true).flatten().tolist()]
    return torch.dist(linreg(X, *fit), y).item() ** 2 / (2 * len(y)), max(gaps)

# %% wrong fit_under_noise loss-on-clean-labels: the loss is measured against the clean labels
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b)
    w_hat, b_hat = least_squares(X, y + sigma * noise)
    loss = squared_loss(linreg(X, w_hat, b_hat), y).mean().item()
    return loss, max((w_hat - w).abs().max().item(), (b_hat - b).abs().item())

# %% wrong fit_under_noise signed-error: absolute value is taken after the maximum
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    w_hat, b_hat = least_squares(X, y)
    errors = torch.cat([(w_hat - w).flatten(), b_hat - b])
    return squared_loss(linreg(X, w_hat, b_hat), y).mean().item(), abs(errors.max().item())

# %% wrong fit_under_noise no-error: the fit overwrites the true parameters, so the error is zero
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    w, b = least_squares(X, y)
    fitted = torch.cat([w.flatten(), b])
    truth = torch.cat([w.flatten(), b])
    return squared_loss(linreg(X, w, b), y).mean().item(), (fitted - truth).abs().max().item()

# %% wrong fit_under_noise changes-input: scales the caller's noise in place
def fit_under_noise(X, w, b, noise, sigma):
    noise *= sigma
    y = linreg(X, w, b) + noise
    w_hat, b_hat = least_squares(X, y)
    errors = torch.cat([(w_hat - w).flatten(), b_hat - b])
    return squared_loss(linreg(X, w_hat, b_hat), y).mean().item(), errors.abs().max().item()

# %% wrong fit_under_noise no-half+bias-ignored: TWO the loss has no half; and the bias is left out of the largest error
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    w_hat, b_hat = least_squares(X, y)
    return ((X @ w_hat + b_hat - y) ** 2).mean().item(), (w_hat - w).abs().max().item()

# %% right standardise: column by column with var_mean and rsqrt, dividing by n
def standardise(X, X_train):
    columns = []
    for column, reference in zip(X.T, X_train.T):
        variance, mean = torch.var_mean(reference, unbiased=False)
        columns.append((column - mean) * variance.rsqrt())
    return torch.stack(columns, dim=1)

# %% wrong standardise brackets: missing brackets divide only the mean
def standardise(X, X_train):
    return X - X_train.mean(dim=0) / X_train.std(dim=0)

# %% wrong standardise no-axis: one deviation for the whole table
def standardise(X, X_train):
    return (X - X_train.mean(dim=0)) / X_train.std()

# %% wrong standardise swapped: unpacks std_mean in the wrong order
def standardise(X, X_train):
    mean, std = torch.std_mean(X_train, dim=0)
    return (X - mean) / std

# %% wrong standardise both-sets: pools X with the training data for the statistics
def standardise(X, X_train):
    all_features = torch.cat([X_train, X])
    return (X - all_features.mean(0)) / all_features.std(0)

# %% wrong standardise variance-for-deviation+changes-input: TWO divides by the variance; and changes X in place
def standardise(X, X_train):
    mu, s = X_train.mean(0), X_train.var(0)
    X -= mu
    X /= s
    return X

# %% right load_array: an explicit sampler instead of the shuffle option
from torch.utils.data import RandomSampler, SequentialSampler

def load_array(data_arrays, batch_size, is_train=True):
    rows = TensorDataset(data_arrays[0], data_arrays[1])
    order = RandomSampler if is_train else SequentialSampler
    return DataLoader(rows, batch_size, sampler=order(rows))

# %% wrong load_array no-dataset: hands the pair of tensors straight to the loader
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(data_arrays, batch_size=batch_size, shuffle=is_train)

# %% wrong load_array shuffles-once: shuffles once by hand, so every epoch is the same
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    if is_train:
        order = torch.randperm(len(X))
        X, y = X[order], y[order]
    return DataLoader(TensorDataset(X, y), batch_size=batch_size)

# %% wrong load_array drops-last: drops the short batch when training
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(TensorDataset(*data_arrays), batch_size, shuffle=is_train, drop_last=is_train)

# %% wrong load_array global-variable: uses the notebook's global features and labels
def load_array(data_arrays, batch_size, is_train=True):
    dataset = TensorDataset(features, labels)
    return DataLoader(dataset, batch_size, shuffle=is_train)

# %% wrong load_array batch-size+shuffles-test-data: TWO the batch size is not passed on; and it always shuffles
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(TensorDataset(*data_arrays), shuffle=True)

# %% right linear_net: an empty Sequential with a named layer added
def linear_net(num_inputs, num_outputs):
    net = nn.Sequential()
    net.add_module("linear", nn.Linear(out_features=num_outputs, in_features=num_inputs))
    return net

# %% wrong linear_net tuple-not-unpacked: the layer is passed inside a list
def linear_net(num_inputs, num_outputs):
    layers = [nn.Linear(num_inputs, num_outputs)]
    return nn.Sequential(layers)

# %% wrong linear_net extra-layers: adds a ReLU from a tutorial
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.Linear(num_inputs, num_outputs), nn.ReLU())

# %% wrong linear_net no-bias: bias=0 meant as a zero bias switches it off
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.Linear(num_inputs, num_outputs, bias=0))

# %% wrong linear_net fixed-size: counts an extra input for the bias
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.Linear(num_inputs + 1, num_outputs, bias=True))

# %% wrong linear_net bare-layer+sizes-swapped: TWO no Sequential around the layer; and the sizes are swapped
def linear_net(num_inputs, num_outputs):
    return nn.Linear(num_outputs, num_inputs)

# %% right init_net: loads a fresh state dict, which copies in place
def init_net(net, sd):
    layer = net[0]
    layer.load_state_dict({"weight": sd * torch.randn_like(layer.weight), "bias": torch.zeros_like(layer.bias)})

# %% wrong init_net sd-as-mean: sd is passed in the place of the mean
def init_net(net, sd):
    nn.init.normal_(net[0].weight, sd)
    nn.init.zeros_(net[0].bias)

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

# %% right read_parameters: round trip through Python lists
def read_parameters(net):
    weight, bias = net.parameters()
    columns = list(zip(*weight.tolist()))
    return torch.tensor(columns, dtype=weight.dtype), torch.tensor(bias.tolist(), dtype=bias.dtype)

# %% wrong read_parameters shares-memory: believes that state_dict returns copies
def read_parameters(net):
    state = net[0].state_dict()
    return state["weight"].T, state["bias"]

# %% wrong read_parameters reshape-for-transpose: reshapes instead of transposing
def read_parameters(net):
    q, d = net[0].weight.shape
    return net[0].weight.detach().clone().reshape(d, q), net[0].bias.detach().clone()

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

# %% right mean_and_sum_loss: a generator over the two reductions, on flattened tensors
def mean_and_sum_loss(y_hat, y):
    return tuple(nn.functional.mse_loss(y_hat.flatten(), y.flatten(), reduction=how) for how in ("mean", "sum"))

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

# %% right read_gradients: works on a deep copy of the network
import copy

def read_gradients(net, loss, X, y):
    twin = copy.deepcopy(net)
    twin.zero_grad()
    loss(twin(X), y).backward()
    return tuple(p.grad for p in twin.parameters())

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

# %% right optimizer_step: hands a closure to the optimiser
def optimizer_step(net, loss, optimizer, X, y):
    def closure():
        optimizer.zero_grad()
        value = loss(net(X), y)
        value.backward()
        return value

    return optimizer.step(closure).item()

# %% wrong optimizer_step not-called: step is named but not called
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(net(X), y)
    l.backward()
    optimizer.step
    return l.item()

# %% wrong optimizer_step too-early: steps before backward
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(net(X), y)
    optimizer.step()
    l.backward()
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

# %% right matching_lr: a boolean exponent instead of a branch
def matching_lr(scratch_lr, batch_size, reduction):
    return 0.5 * scratch_lr / batch_size ** (reduction == "sum")

# %% wrong matching_lr brackets: missing brackets multiply by the batch size
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return scratch_lr / 2
    return scratch_lr / 2 * batch_size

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

# %% wrong matching_lr batch-size-misplaced: TWO forgets the factor of two; and swaps the two reductions
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return scratch_lr / batch_size
    return scratch_lr

# %% right repaired_regression: keeps the sum and divides by each batch's length, in a single loop
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for inputs, targets in list(batches) * num_epochs:
        net.zero_grad()
        (criterion(net(inputs)[:, 0], targets) / len(targets)).backward()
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

# %% wrong repaired_regression belongs-in-loop: moves step out to the epoch instead of moving zero_grad in
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for inputs, targets in batches:
            cost = criterion(net(inputs), targets.reshape(-1, 1))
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

# %% wrong repaired_regression gradients-pile-up: TWO halves the learning rate as in matching_lr; and still clears only once per epoch
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="mean")
    trainer = torch.optim.SGD(net.parameters(), lr=lr / 2)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for inputs, targets in batches:
            cost = criterion(net(inputs), targets.reshape(-1, 1))
            cost.backward()
            trainer.step()

# %% right huber_loss: the clamped error gives one formula, with no branch
def huber_loss(y_hat, y, delta):
    e = y_hat - y.reshape_as(y_hat)
    pull = e.clamp(-delta, delta)
    return pull * (e - pull / 2)

# %% wrong huber_loss signed-error: the condition has no absolute value
def huber_loss(y_hat, y, delta):
    e = y_hat - y.reshape(y_hat.shape)
    return torch.where(e <= delta, e**2 / 2, delta * (e.abs() - delta / 2))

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

# %% wrong huber_loss reduced: TWO the branches are swapped; and it returns the mean
def huber_loss(y_hat, y, delta):
    a = (y_hat - y.reshape(y_hat.shape)).abs()
    return torch.where(a > delta, a**2 / 2, delta * (a - delta / 2)).mean()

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

# %% right one_hot: a triangular bump around each class index
def one_hot(y, num_classes):
    return (1.0 - (y[:, None] - torch.arange(num_classes)).abs()).clamp(min=0)

# %% wrong one_hot counts-from-one: subtracts 1 because the formulas count from 1
def one_hot(y, num_classes):
    Y = torch.zeros(len(y), num_classes)
    Y[torch.arange(len(y)), y - 1] = 1
    return Y

# %% wrong one_hot one-row-repeated: list multiplication makes every row the same list
def one_hot(y, num_classes):
    rows = [[0.0] * num_classes] * len(y)
    for i, label in enumerate(y.tolist()):
        rows[i][label] = 1.0
    return torch.tensor(rows)

# %% wrong one_hot result-unused: scatter without the underscore, result thrown away
def one_hot(y, num_classes):
    Y = torch.zeros(len(y), num_classes)
    Y.scatter(1, y.unsqueeze(1), 1.0)
    return Y

# %% wrong one_hot transposed: picks columns of the identity, giving the transpose
def one_hot(y, num_classes):
    return torch.eye(num_classes)[:, y]

# %% wrong one_hot width-from-labels+not-floats: TWO columns only for the classes that occur; and the result is boolean
def one_hot(y, num_classes):
    return y.reshape(-1, 1) == y.unique()

# %% right softmax: reciprocal of the summed exponentials of pairwise gaps
def softmax(X):
    gaps = X[:, None, :] - X[:, :, None]
    return gaps.exp().sum(-1).reciprocal()

# %% wrong softmax squashes-scores: clamps the scores instead of shifting them
def softmax(X):
    E = X.clamp(-80, 80).exp()
    return E / E.sum(1, keepdim=True)

# %% wrong softmax shift-too-small: shifts by the row's mean, which still overflows
def softmax(X):
    E = torch.exp(X - X.mean(1, keepdim=True))
    return E / E.sum(1, keepdim=True)

# %% wrong softmax not-normalised+overflow: only the numerator is shifted
def softmax(X):
    m = X.amax(1, keepdim=True)
    return torch.exp(X - m) / torch.exp(X).sum(1, keepdim=True)

# %% wrong softmax max-returns-pair: max with a dim returns values and indices, not a tensor
def softmax(X):
    E = torch.exp(X - X.max(dim=1, keepdim=True))
    return E / E.sum(dim=1, keepdim=True)

# %% wrong softmax normalises-everything+changes-input: TWO shifts X in place; and normalises by the sum of the whole matrix
def softmax(X):
    X -= X.amax(1, keepdim=True)
    E = X.exp()
    return E / E.sum()

# %% right tempered_softmax: shifted in log space with logsumexp
def tempered_softmax(X, temperature):
    Z = (X - X.amax(-1, keepdim=True)).div(temperature)
    return Z.sub(Z.logsumexp(-1, keepdim=True)).exp()

# %% wrong tempered_softmax function-scope: divides the exponentials, so the temperature cancels
def tempered_softmax(X, temperature):
    E = torch.exp(X - X.amax(1, keepdim=True)) / temperature
    return E / E.sum(1, keepdim=True)

# %% wrong tempered_softmax overflow: subtracts the unscaled maximum from the scaled scores
def tempered_softmax(X, temperature):
    E = torch.exp(X / temperature - X.amax(1, keepdim=True))
    return E / E.sum(1, keepdim=True)

# %% wrong tempered_softmax wrong-variable: applies softmax before and after the temperature
def tempered_softmax(X, temperature):
    probabilities = softmax(X)
    return softmax(probabilities / temperature)

# %% wrong tempered_softmax power-not-normalised: raises the probabilities to a power without normalising again
def tempered_softmax(X, temperature):
    return softmax(X) ** (1 / temperature)

# %% wrong tempered_softmax multiplies+overflow: TWO multiplies by the temperature; and no shift against overflow
def tempered_softmax(X, temperature):
    E = torch.exp(X * temperature)
    return E / E.sum(1, keepdim=True)

# %% right one_hot_likelihood_steps: one helper applied to four sets of counts
def one_hot_likelihood_steps(p, n, y):
    def chance(counts):
        return sympy.Mul(*map(sympy.Pow, p, counts))

    return [chance(counts) for counts in ((2, 0, 1), n, y, (0, 1, 0))]

# %% wrong one_hot_likelihood_steps counts-orders: includes the multinomial coefficient in step 2
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    f = sympy.factorial
    ways = f(n1 + n2 + n3) / (f(n1) * f(n2) * f(n3))
    return p1**2 * p3, ways * p1**n1 * p2**n2 * p3**n3, p1**y1 * p2**y2 * p3**y3, p2

# %% wrong one_hot_likelihood_steps wrong-variable: takes the dog for the second class
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    return p1 * p2 * p1, p1**n1 * p2**n2 * p3**n3, p1**y1 * p2**y2 * p3**y3, p2

# %% wrong one_hot_likelihood_steps extra-factor: step 3 multiplies Bernoulli factors from logistic regression
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    one = sympy.prod([pj**yj * (1 - pj) ** (1 - yj) for pj, yj in zip(p, y)])
    return p1 * p3 * p1, p1**n1 * p2**n2 * p3**n3, one, (1 - p1) * p2 * (1 - p3)

# %% wrong one_hot_likelihood_steps caret-for-power: writes powers with a caret
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    return p1 * p3 * p1, (p1^n1) * (p2^n2) * (p3^n3), (p1^y1) * (p2^y2) * (p3^y3), p2

# %% wrong one_hot_likelihood_steps count-as-factor+power-zero: TWO step 2 multiplies by the counts instead of raising to them; and step 4 takes a zeroth power as 0
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    return p1 * p3 * p1, (n1 * p1) * (n2 * p2) * (n3 * p3), p1**y1 * p2**y2 * p3**y3, 0 * p2 * 0

# %% right label_likelihood: math.prod over the columns of factors
import math

def label_likelihood(y_hat, Y):
    return math.prod(p.pow(k) for p, k in zip(y_hat.T, Y.T))

# %% wrong label_likelihood zero-times-log-zero: goes through logarithms, giving nan for zero probabilities
def label_likelihood(y_hat, Y):
    return torch.exp((Y * torch.log(y_hat)).sum(dim=1))

# %% wrong label_likelihood only-one-hot: treats the counts as on or off
def label_likelihood(y_hat, Y):
    return torch.where(Y > 0, y_hat, torch.ones_like(y_hat)).prod(dim=1)

# %% wrong label_likelihood zero-factor: base and exponent are swapped
def label_likelihood(y_hat, Y):
    return torch.pow(Y, y_hat).prod(dim=1)

# %% wrong label_likelihood: the product binds to Y before the power [effect every-class]
def label_likelihood(y_hat, Y):
    return y_hat ** Y.prod(dim=1, keepdim=True)

# %% wrong label_likelihood wrong-axis+zero-factor: TWO multiplies by Y instead of raising to it; and reduces over the examples
def label_likelihood(y_hat, Y):
    return (y_hat * Y).prod(dim=0)

# %% right data_log_likelihood: a boolean mask and an exact Python sum
import math

def data_log_likelihood(y_hat, Y):
    return torch.tensor(math.fsum(map(math.log, y_hat[Y.bool()].tolist())))

# %% wrong data_log_likelihood underflow: trusts float64 to hold the product before the logarithm
def data_log_likelihood(y_hat, Y):
    return label_likelihood(y_hat.double(), Y.double()).prod().log()

# %% wrong data_log_likelihood adds-probabilities: logarithm of the sum instead of sum of the logarithms
def data_log_likelihood(y_hat, Y):
    return torch.log(label_likelihood(y_hat, Y).sum())

# %% wrong data_log_likelihood sum-or-product: still multiplies after taking logarithms
def data_log_likelihood(y_hat, Y):
    return torch.prod(torch.log(label_likelihood(y_hat, Y)))

# %% wrong data_log_likelihood function-scope: the labels are inside the logarithm, giving log 0
def data_log_likelihood(y_hat, Y):
    return torch.log(Y * y_hat).sum()

# %% wrong data_log_likelihood mean-for-sum+negated: TWO returns the negative; and averages over the examples
def data_log_likelihood(y_hat, Y):
    return -(Y * y_hat.log()).sum(1).mean()

# %% right cross_entropy_steps: a loss helper, with surprises written as log of a reciprocal
def cross_entropy_steps(p, y, r, z):
    def loss(probabilities, label):
        return sum(k * sympy.log(1 / q) for q, k in zip(probabilities, label))

    both = sympy.prod([q**k for q, k in zip([*p, *r], [*y, *z])])
    return both, -loss(p, y) - loss(r, z), loss(p, y), loss(p, (0, 0, 1))

# %% wrong cross_entropy_steps minus-on-first-term: the minus sign reaches only the first term of step 3
def cross_entropy_steps(p, y, r, z):
    log = sympy.log
    both = sympy.prod([p[j] ** y[j] * r[j] ** z[j] for j in range(3)])
    loss = -y[0] * log(p[0]) + y[1] * log(p[1]) + y[2] * log(p[2])
    return both, log(both), loss, -log(p[2])

# %% wrong cross_entropy_steps extra-division: reads the first example's share as half of its loss
def cross_entropy_steps(p, y, r, z):
    both = sympy.prod([p[j] ** y[j] * r[j] ** z[j] for j in range(3)])
    first = sum(y[j] * sympy.log(p[j]) for j in range(3))
    second = sum(z[j] * sympy.log(r[j]) for j in range(3))
    return both, first + second, -first / 2, -sympy.log(p[2]) / 2

# %% wrong cross_entropy_steps symbol-left-in: leaves y3 in the dog's loss
def cross_entropy_steps(p, y, r, z):
    both = sympy.prod([p[j] ** y[j] * r[j] ** z[j] for j in range(3)])
    first = sum(y[j] * sympy.log(p[j]) for j in range(3))
    second = sum(z[j] * sympy.log(r[j]) for j in range(3))
    return both, first + second, -first, -y[2] * sympy.log(p[2])

# %% wrong cross_entropy_steps multiplies-logarithms: multiplies the two examples' logarithms
def cross_entropy_steps(p, y, r, z):
    both = sympy.prod([p[j] ** y[j] * r[j] ** z[j] for j in range(3)])
    first = sum(y[j] * sympy.log(p[j]) for j in range(3))
    second = sum(z[j] * sympy.log(r[j]) for j in range(3))
    return both, first * second, -first, -sympy.log(p[2])

# %% wrong cross_entropy_steps one-label-for-both+other-class: TWO the second example is given the label y; and the dog's index 2 is read as p2
def cross_entropy_steps(p, y, r, z):
    p1, p2, p3 = p
    r1, r2, r3 = r
    y1, y2, y3 = y
    both = p1**y1 * p2**y2 * p3**y3 * r1**y1 * r2**y2 * r3**y3
    loss = -(y1 * sympy.log(p1) + y2 * sympy.log(p2) + y3 * sympy.log(p3))
    return both, sympy.log(both), loss, -sympy.log(p2)

# %% right cross_entropy: take_along_dim and a chain of methods, as a column
def cross_entropy(y_hat, y):
    return y_hat.take_along_dim(y[:, None], dim=1).log().neg()

# %% wrong cross_entropy no-logarithm: nll_loss is given probabilities instead of their logarithms
def cross_entropy(y_hat, y):
    return torch.nn.functional.nll_loss(y_hat, y, reduction="none")

# %% wrong cross_entropy predicted-class: takes the most probable class instead of the true one
def cross_entropy(y_hat, y):
    return -torch.log(y_hat.max(dim=1).values)

# %% wrong cross_entropy divided: averages over the classes instead of summing
def cross_entropy(y_hat, y):
    Y = one_hot(y, y_hat.shape[1])
    return -(Y * y_hat.log()).mean(dim=1)

# %% wrong cross_entropy extra-factor: multiplies by the class index as if it were a one-hot entry
def cross_entropy(y_hat, y):
    return -y * torch.log(y_hat[range(len(y)), y])

# %% wrong cross_entropy one-number+softmax-twice: TWO applies softmax to the probabilities; and sums the losses
def cross_entropy(y_hat, y):
    return -softmax(y_hat)[range(len(y)), y].log().sum()

# %% right entropy: minus the logarithm of P to the power P, using that 0 to the 0 is 1
def entropy(P):
    return P.pow(P).log().sum(-1).neg()

# %% wrong entropy zero-times-log-zero: masks by multiplying, but 0 times nan is still nan
def entropy(P):
    return -((P > 0) * (P * P.log())).sum(1)

# %% wrong entropy mask-flattens: boolean indexing flattens the rows into one total
def entropy(P):
    P = P[P > 0]
    return -(P * P.log()).sum(-1)

# %% wrong entropy changes-input: overwrites the caller's zeros with ones
def entropy(P):
    P[P == 0] = 1
    return -(P * P.log()).sum(1)

# %% wrong entropy unweighted: plain mean of the surprises, not weighted by P
def entropy(P):
    surprise = torch.where(P > 0, -P.log(), torch.zeros_like(P))
    return surprise.mean(dim=1)

# %% wrong entropy other-base+no-minus: TWO in bits; and the minus sign is missing
def entropy(P):
    return torch.nansum(P * torch.log2(P), dim=1)

# %% right stable_logsumexp: sorts each row and uses log1p on the rest
def stable_logsumexp(X):
    ranked = X.sort(dim=1, descending=True).values
    return ranked[:, 0] + (ranked[:, 1:] - ranked[:, :1]).exp().sum(1).log1p()

# %% wrong stable_logsumexp function-scope: adds the maximum back inside the logarithm
def stable_logsumexp(X):
    c = X.amax(1)
    return torch.log(torch.exp(X - c[:, None]).sum(1) + c)

# %% wrong stable_logsumexp broadcast: a column maximum plus a flat logarithm broadcasts to n by n
def stable_logsumexp(X):
    c = X.amax(1, keepdim=True)
    return c + (X - c).exp().sum(1).log()

# %% wrong stable_logsumexp low-rows-not-lifted: shifts by the largest absolute score, which underflows for negative ones
def stable_logsumexp(X):
    c = X.abs().amax(1)
    return c + (X - c[:, None]).exp().sum(1).log()

# %% wrong stable_logsumexp extra-factor: adds the shift back once per class
def stable_logsumexp(X):
    c = X.amax(1)
    return (X - c[:, None]).exp().sum(1).log() + X.shape[1] * c

# %% wrong stable_logsumexp shift-not-restored+one-shift-for-all: TWO one maximum for the whole matrix; and it is subtracted again instead of added back
def stable_logsumexp(X):
    c = X.max()
    return (X - c).exp().sum(1).log() - c

# %% right loss_from_scores: logsumexp of the gaps to the true score
def loss_from_scores(O, y):
    return stable_logsumexp(O - O.gather(1, y.view(-1, 1)))

# %% wrong loss_from_scores through-probabilities: softmax plus an epsilon caps the loss of a badly wrong model
def loss_from_scores(O, y):
    return -torch.log(softmax(O)[range(len(y)), y] + 1e-12)

# %% wrong loss_from_scores broadcast: gather's column broadcasts against the flat logsumexp
def loss_from_scores(O, y):
    return stable_logsumexp(O) - O.gather(1, y.unsqueeze(1))

# %% wrong loss_from_scores shift-in-one-term: shifts the logsumexp but not the true score
def loss_from_scores(O, y):
    shifted = O - O.amax(1, keepdim=True)
    return shifted.exp().sum(1).log() - O[range(len(y)), y]

# %% wrong loss_from_scores label-as-score: subtracts the class index instead of its score
def loss_from_scores(O, y):
    return stable_logsumexp(O) - y

# %% wrong loss_from_scores reversed+overflow: TWO the sign is reversed; and the logsumexp is not stabilised
def loss_from_scores(O, y):
    return O[torch.arange(len(y)), y] - O.exp().sum(1).log()

# %% right softmax_gradient_steps: probabilities written through the gaps between scores
def softmax_gradient_steps(o, y):
    share = [1 / sum(sympy.exp(other - own) for other in o) for own in o]
    slopes = [s - label for s, label in zip(share, y)]
    return sympy.E ** o[0], share[0], y[0], slopes[0], slopes

# %% wrong softmax_gradient_steps no-chain-rule: forgets the chain rule's inner derivative in log S
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    return sympy.exp(o[0]), 1 / S, y[0], 1 / S - y[0], [1 / S - y[j] for j in range(3)]

# %% wrong softmax_gradient_steps assumes-true-class: assumes that the first class is the true one
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    p = [sympy.exp(v) / S for v in o]
    return sympy.exp(o[0]), p[0], 1, p[0] - 1, [p[0] - 1, p[1], p[2]]

# %% wrong softmax_gradient_steps first-probability-everywhere: copies the first numerator into all three entries
def softmax_gradient_steps(o, y):
    o1, o2, o3 = o
    y1, y2, y3 = y
    S = sympy.exp(o1) + sympy.exp(o2) + sympy.exp(o3)
    p = sympy.exp(o1) / S
    return sympy.exp(o1), p, y1, p - y1, [p - y1, p - y2, p - y3]

# %% wrong softmax_gradient_steps wrong-index: reads o_1 as Python's index 1
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    p = [sympy.exp(v) / S for v in o]
    return sympy.exp(o[1]), p[1], y[1], p[1] - y[1], [p[j] - y[j] for j in range(3)]

# %% wrong softmax_gradient_steps every-term-varies+reversed: TWO thinks that S is its own derivative; and the gradient is label minus prediction
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    p = [sympy.exp(v) / S for v in o]
    return S, p[0], y[0], y[0] - p[0], [y[j] - p[j] for j in range(3)]

# %% right score_gradient: where on a comparison mask, with no one-hot matrix
def score_gradient(O, y):
    P = softmax(O)
    return torch.where(torch.arange(O.size(1)) == y[:, None], P - 1, P)

# %% wrong score_gradient whole-columns: a colon subtracts 1 from whole columns
def score_gradient(O, y):
    G = softmax(O)
    G[:, y] -= 1
    return G

# %% wrong score_gradient true-class-only: keeps only the true class's entry
def score_gradient(O, y):
    return (softmax(O) - 1) * one_hot(y, O.shape[1])

# %% wrong score_gradient extra-factor: multiplies by the sigmoid-style derivative as well
def score_gradient(O, y):
    P = softmax(O)
    return (P - one_hot(y, O.shape[1])) * P * (1 - P)

# %% wrong score_gradient fixed-size: hard-codes three classes
def score_gradient(O, y):
    return softmax(O) - one_hot(y, 3)

# %% wrong score_gradient indices-as-one-hot+averages: TWO subtracts the class indices instead of one-hot labels; and divides by n
def score_gradient(O, y):
    return (softmax(O) - y.reshape(-1, 1)) / len(y)

# %% right softmax_descent_step: the mean of per-example outer products
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(torch.addmm(b, X, W), y)
    outer = X[:, :, None] * G[:, None, :]
    return W.sub(outer.mean(0), alpha=lr), b.sub(G.mean(0), alpha=lr)

# %% wrong softmax_descent_step softmax-twice: passes probabilities to score_gradient
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(softmax(X @ W + b), y)
    return W - lr * X.T @ G / len(X), b - lr * G.mean(0)

# %% wrong softmax_descent_step no-axis: the bias uses the mean of all entries, which is zero
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    return W - lr * X.T @ G / len(X), b - lr * G.mean()

# %% wrong softmax_descent_step mean-for-sum: G is divided by n and then averaged again for the bias
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y) / len(X)
    return W - lr * X.T @ G, b - lr * G.mean(0)

# %% wrong softmax_descent_step changes-input: detach is taken for a copy, so the arguments change
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    new_W, new_b = W.detach(), b.detach()
    new_W -= lr * X.T @ G / len(X)
    new_b -= lr * G.mean(0)
    return new_W, new_b

# %% wrong softmax_descent_step scores-without-bias+sums: TWO the scores leave out the bias; and the gradients are not divided by n
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W, y)
    return W - lr * X.T @ G, b - lr * G.sum(0)
