"""Answers that a model wrote from the students' notebooks alone. Another model labelled the causes."""

# %% right linreg: einsum, then the bias
def linreg(X, w, b):
    weighted = torch.einsum("nd,dk->nk", X, w)
    return weighted + b

# %% wrong linreg bias-per-feature: adds the bias to each product before summing, so it counts d times
def linreg(X, w, b):
    """The predictions for the rows of X, as a column."""
    terms = X * w.T + b
    return terms.sum(dim=1, keepdim=True)

# %% wrong linreg cuts-gradient: collects the rows with torch.tensor, which cuts the graph
def linreg(X, w, b):
    preds = []
    for row in X:
        value = torch.dot(row, w[:, 0]) + b[0]
        preds.append([value.item()])
    return torch.tensor(preds)

# %% wrong linreg not-a-column: copies w^T x literally and returns a row of shape (1, n)
def linreg(X, w, b):
    # y = w^T x + b
    return torch.mm(w.t(), X.t()) + b

# %% wrong linreg needs-other-shape+no-bias: TWO leaves out the bias; and returns a flat vector
def linreg(X, w, b):
    """The predictions for the rows of X, as a column."""
    y_hat = torch.mv(X, w.flatten())
    return y_hat

# %% right synthetic_data: NumPy generator, converted to float32 at the end
import numpy as np

def synthetic_data(w, b, num_examples):
    rng = np.random.default_rng()
    coef = w.detach().numpy()
    X = rng.standard_normal((num_examples, coef.size))
    y = X.dot(coef) + b + rng.normal(loc=0, scale=0.01, size=num_examples)
    return torch.from_numpy(X).float(), torch.from_numpy(y).float().unsqueeze(1)

# %% wrong synthetic_data shared-noise: one noise draw is shared by all labels
def synthetic_data(w, b, num_examples):
    """Random features X, and a column y of labels that follow the model up to noise."""
    X = torch.randn(num_examples, len(w))
    epsilon = torch.normal(0.0, 0.01, size=(1,))
    y = linreg(X, w.reshape(-1, 1), b) + epsilon
    return X, y

# %% wrong synthetic_data uniform-noise: the noise is uniform, from rand_like
def synthetic_data(w, b, num_examples):
    d = w.shape[0]
    X = torch.randn((num_examples, d))
    clean = (X @ w + b).unsqueeze(-1)
    return X, clean + 0.01 * torch.rand_like(clean)

# %% wrong synthetic_data broadcast: flat signal plus column noise broadcasts to n by n
def synthetic_data(w, b, num_examples):
    n = num_examples
    X = torch.normal(0, 1, (n, w.numel()))
    noise = torch.normal(0, 0.01, (n, 1))
    y = torch.matmul(X, w) + b + noise
    return X, y

# %% wrong synthetic_data flat-labels+variance-for-deviation: TWO takes 0.01 as the variance, so the deviation is 0.1; and leaves y flat
import math

def synthetic_data(w, b, num_examples):
    std = math.sqrt(0.01)
    X = torch.randn(num_examples, w.size(0))
    y = X @ w + b
    y += std * torch.randn(num_examples)
    return X, y

# %% right squared_loss: unsqueezes flat labels in a branch, multiplies the residual by itself
def squared_loss(y_hat, y):
    if y.dim() == 1:
        y = y.unsqueeze(1)
    r = y_hat - y
    return 0.5 * r * r

# %% wrong squared_loss broadcast: throws away the result of reshape, so flat labels broadcast
def squared_loss(y_hat, y):
    """Half the squared error of each example, in the shape of y_hat."""
    if y.shape != y_hat.shape:
        y.reshape(y_hat.shape)
    return (y_hat - y) ** 2 / 2

# %% wrong squared_loss half-inside-square: halves inside the square, giving a quarter
def squared_loss(y_hat, y):
    return torch.square(0.5 * (y_hat - y.view_as(y_hat)))

# %% wrong squared_loss changes-input: unsqueeze_ changes the shape of the caller's labels
def squared_loss(y_hat, y):
    if len(y.shape) < 2:
        y.unsqueeze_(-1)
    diff = y_hat - y
    return diff.pow(2) / 2

# %% wrong squared_loss needs-other-shape+no-half: TWO no half; and flattens both, so the result is flat
def squared_loss(y_hat, y):
    """Half the squared error of each example, in the shape of y_hat."""
    pred = y_hat.flatten()
    true = y.flatten()
    return (pred - true) ** 2

# %% right gaussian_likelihood_steps: works with the variance, lets SymPy take the log
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    from sympy import exp, log, pi, sqrt

    var = sigma**2
    p = exp(-(y_hat - y) ** 2 / (2 * var)) / sqrt(2 * pi * var)
    total = n * log(2 * pi * var) / 2 + S / (2 * var)
    return p, -log(p), total, sqrt(S) / sqrt(n)

# %% wrong gaussian_likelihood_steps constant-once: the constant term is not multiplied by n in step 3
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    """One density, minus its log, the negative log-likelihood of n examples, the best sigma."""
    c = sigma * sympy.sqrt(2 * sympy.pi)
    step1 = sympy.exp(-(y - y_hat) ** 2 / (2 * sigma**2)) / c
    step2 = sympy.log(c) + (y - y_hat) ** 2 / (2 * sigma**2)
    step3 = sympy.log(c) + S / (2 * sigma**2)
    step4 = sympy.sqrt(S / n)
    return step1, step2, step3, step4

# %% wrong gaussian_likelihood_steps exponent-brackets: missing brackets in the exponent multiply by sigma squared
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    r = y - y_hat
    root = sympy.sqrt(2 * sympy.pi)
    return (
        1 / (sigma * root) * sympy.exp(-r**2 / 2 * sigma**2),
        sympy.log(sigma * root) + r**2 / (2 * sigma**2),
        n * sympy.log(sigma * root) + S / (2 * sigma**2),
        sympy.sqrt(S / n),
    )

# %% wrong gaussian_likelihood_steps best-variance: step 4 gives the variance, not sigma
import sympy as sp

def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    density = sp.exp(-((y - y_hat) / sigma) ** 2 / 2) / (sigma * sp.sqrt(2 * sp.pi))
    nll_one = sp.log(sigma) + sp.log(2 * sp.pi) / 2 + ((y - y_hat) / sigma) ** 2 / 2
    nll_all = n * sp.log(sigma) + n * sp.log(2 * sp.pi) / 2 + S / (2 * sigma**2)
    # derivative: n/sigma - S/sigma^3 = 0
    best = S / n
    return density, nll_one, nll_all, best

# %% wrong gaussian_likelihood_steps two-pi-dropped: TWO drops the constant log sqrt(2 pi) in steps 2 and 3; and divides by n - 1 in step 4
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    quad = (y_hat - y) ** 2 / (2 * sigma**2)
    a = sympy.exp(-quad) / (sigma * sympy.sqrt(2 * sympy.pi))
    b = quad + sympy.log(sigma)
    c = S / (2 * sigma**2) + n * sympy.log(sigma)
    d = sympy.sqrt(S / (n - 1))
    return a, b, c, d

# %% right normal_equation_steps: scalar sum, expanded gradient, named Gram matrix
def normal_equation_steps(A, y, theta):
    gram, rhs = A.T * A, A.T * y
    res = A * theta - y
    J = sympy.Rational(1, 2) * sum(entry**2 for entry in res)
    return res, J, gram * theta - rhs, gram.inv() * rhs

# %% wrong normal_equation_steps no-half: the gradient keeps the 2 that the half cancels
def normal_equation_steps(A, y, theta):
    """The residuals, the summed loss, its gradient, and the theta that minimises it."""
    r = A @ theta - y
    J = r.T @ r / 2
    grad = 2 * A.T @ r
    best = (A.T @ A).inv() @ A.T @ y
    return r, J, grad, best

# %% wrong normal_equation_steps not-square: inverts A itself, which is not square
def normal_equation_steps(A, y, theta):
    e = A @ theta - y
    # A^T A theta = A^T y  ->  A theta = y
    return e, (e.T @ e) / 2, A.T @ e, A.inv() @ y

# %% wrong normal_equation_steps averaged: uses the mean loss in place of the summed loss
def normal_equation_steps(A, y, theta):
    n = A.shape[0]
    residuals = A @ theta - y
    loss = residuals.T @ residuals / (2 * n)
    gradient = A.T @ residuals / n
    solution = (A.T @ A).inv() @ (A.T @ y)
    return residuals, loss, gradient, solution

# %% wrong normal_equation_steps sign+not-solved: TWO residual is label minus prediction; and step 4 forgets the inverse
def normal_equation_steps(A, y, theta):
    s1 = y - A @ theta
    s2 = s1.T @ s1 / 2
    s3 = -A.T @ s1
    s4 = (A.T @ A) @ A.T @ y
    return s1, s2, s3, s4

# %% right least_squares: centres the data and recovers the bias from the means
def least_squares(X, y):
    x_bar, y_bar = X.mean(0, keepdim=True), y.mean()
    Xc, yc = X - x_bar, y - y_bar
    w = torch.linalg.solve(Xc.T @ Xc, Xc.T @ yc)
    return w, (y_bar - x_bar @ w).item()

# %% wrong least_squares bias-misplaced: puts the ones first but reads the bias from the end
def least_squares(X, y):
    """The w and b with the smallest squared loss on X and y."""
    ones = torch.ones(X.shape[0], 1)
    A = torch.cat([ones, X], dim=1)
    theta = torch.linalg.solve(A.T @ A, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong least_squares no-ones: fits w without an intercept, then takes the mean residual as bias
def least_squares(X, y):
    w = torch.linalg.solve(X.t().mm(X), X.t().mm(y))
    leftover = y - X.mm(w)
    b = leftover.mean()
    return w, b

# %% wrong least_squares ready-made: uses the refused pinv
def least_squares(X, y):
    n, d = X.shape
    design = torch.hstack((X, torch.ones(n, 1)))
    params = torch.linalg.pinv(design.T @ design) @ design.T @ y
    return params[:d], params[d].item()

# %% wrong least_squares missing-transpose: TWO the right-hand side is y instead of A^T y; and w is returned flat
def least_squares(X, y):
    A = torch.cat([X, torch.ones(len(X), 1)], dim=1)
    M = A.T @ A
    sol = torch.linalg.solve(M, y)
    w = sol[:-1, 0]
    b = sol[-1, 0]
    return w, b

# %% right init_linreg: fills empty tensors and switches on tracking afterwards
def init_linreg(num_features):
    params = torch.empty(num_features, 1).normal_(std=0.01), torch.zeros(1)
    for p in params:
        p.requires_grad = True
    return params

# %% wrong init_linreg not-a-leaf: scales after tracking, so w is not a leaf
def init_linreg(num_features):
    """Small random weights and a zero bias, both tracked by autograd."""
    w = torch.randn(num_features, 1, requires_grad=True) / 100
    b = torch.zeros(1, requires_grad=True)
    return w, b

# %% wrong init_linreg bias-shape: the bias has shape () instead of (1,)
def init_linreg(num_features):
    weights = torch.normal(mean=0.0, std=0.01, size=(num_features, 1), requires_grad=True)
    bias = torch.tensor(0.0, requires_grad=True)
    return weights, bias

# %% wrong init_linreg dtype: w comes from NumPy and stays float64
import numpy as np

def init_linreg(num_features):
    values = np.random.normal(0, 0.01, (num_features, 1))
    return torch.tensor(values, requires_grad=True), torch.zeros(1, requires_grad=True)

# %% wrong init_linreg untracked+uniform: TWO uniform rand instead of randn; and the bias is not tracked
def init_linreg(num_features):
    w = (0.01 * torch.rand(num_features, 1)).requires_grad_()
    b = torch.zeros(1)
    return w, b

# %% right linreg_gradient: accumulates example by example
def linreg_gradient(X, y, w, b):
    n = len(X)
    dw, db = torch.zeros_like(w), 0.0
    for xi, yi in zip(X, y):
        r = (xi @ w + b - yi).item()
        dw = dw + r * xi[:, None]
        db += r
    return dw / n, db / n

# %% wrong linreg_gradient summed: the bias's gradient is summed, not averaged
def linreg_gradient(X, y, w, b):
    """The gradient of the mean loss with respect to w and to b."""
    r = linreg(X, w, b) - y
    return X.T @ r / len(X), r.sum()

# %% wrong linreg_gradient wrong-size: divides by the number of features
def linreg_gradient(X, y, w, b):
    m = X.shape[1]
    err = torch.matmul(X, w) + b - y
    grad_w = (1 / m) * torch.matmul(X.T, err)
    grad_b = (1 / m) * torch.sum(err)
    return grad_w, grad_b

# %% wrong linreg_gradient not-a-column: the gradient for w is flat
def linreg_gradient(X, y, w, b):
    residual = X @ w + b - y
    per_example = residual * X
    return per_example.mean(dim=0), residual.mean()

# %% wrong linreg_gradient extra-factor+residual-without-bias: TWO the prediction leaves out b; and a factor 2 from ignoring the half
def linreg_gradient(X, y, w, b):
    N = y.shape[0]
    y_pred = X @ w
    dw = 2 / N * X.T @ (y_pred - y)
    db = 2 / N * (y_pred - y).sum()
    return dw, db

# %% right data_iter: returns a list, by splitting a permutation
def data_iter(batch_size, features, labels):
    groups = torch.randperm(features.size(0)).split(batch_size)
    return [(features.index_select(0, g), labels.index_select(0, g)) for g in groups]

# %% wrong data_iter shuffles-blocks: shuffles only the order of fixed batches
import random

def data_iter(batch_size, features, labels):
    """One epoch of shuffled minibatches, as pairs of features and labels."""
    starts = list(range(0, len(features), batch_size))
    random.shuffle(starts)
    for s in starts:
        yield features[s:s + batch_size], labels[s:s + batch_size]

# %% wrong data_iter drops-last: never yields the leftover rows
def data_iter(batch_size, features, labels):
    current = []
    for i in torch.randperm(len(labels)).tolist():
        current.append(i)
        if len(current) == batch_size:
            yield features[current], labels[current]
            current = []

# %% wrong data_iter unpaired: slices the unshuffled labels beside shuffled features
def data_iter(batch_size, features, labels):
    n = features.shape[0]
    perm = torch.randperm(n)
    X, y = features[perm], labels[perm]
    start = 0
    while start < n:
        end = min(start + batch_size, n)
        yield X[start:end], labels[start:end]
        start = end

# %% wrong data_iter empty-batch+fixed-seed: TWO a fixed seed gives the same shuffle in each call; and an extra empty batch when the size divides n
def data_iter(batch_size, features, labels):
    gen = torch.Generator().manual_seed(42)
    order = torch.randperm(len(features), generator=gen)
    num_batches = len(features) // batch_size + 1
    batches = []
    for k in range(num_batches):
        idx = order[k * batch_size:(k + 1) * batch_size]
        batches.append((features[idx], labels[idx]))
    return batches

# %% right sgd: no_grad as a decorator, sub_ with alpha, gradients set to None
@torch.no_grad()
def sgd(params, lr, batch_size):
    step = lr / batch_size
    for p in params:
        p.sub_(p.grad, alpha=step)
        p.grad = None

# %% wrong sgd rebinds: rebinds the loop variable, so nothing moves
def sgd(params, lr, batch_size):
    """One step of minibatch stochastic gradient descent, in place."""
    with torch.no_grad():
        for p in params:
            g = p.grad
            p = p - lr * g / batch_size
            g.zero_()

# %% wrong sgd gradient-kept: the clearing is outside the loop, so only the last gradient is cleared
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for param in params:
            param -= lr * param.grad / batch_size
        param.grad.zero_()

# %% wrong sgd fixed-count: assumes that there are exactly two parameters
def sgd(params, lr, batch_size):
    w, b = params
    w.data -= lr * w.grad / batch_size
    b.data -= lr * b.grad / batch_size
    w.grad.zero_()
    b.grad.zero_()

# %% wrong sgd no-division+not-called: TWO does not divide by the batch size; and zero_ is named but never called
def sgd(params, lr, batch_size):
    for i in range(len(params)):
        with torch.no_grad():
            params[i].add_(-lr * params[i].grad)
        params[i].grad.zero_

# %% right train_linreg: inner helper for one epoch, and a list comprehension
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def losses_on(X, y):
        return squared_loss(linreg(X, w, b), y)

    def run_epoch():
        for X, y in data_iter(batch_size, features, labels):
            losses_on(X, y).sum().backward()
            sgd([w, b], lr, X.size(0))
        return losses_on(features, labels).mean().item()

    return [run_epoch() for _ in range(num_epochs)]

# %% wrong train_linreg same-batches: makes the batches once, before the epochs
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    """Trains w and b in place, and returns the mean loss after each epoch."""
    batches = list(data_iter(batch_size, features, labels))
    history = []
    for epoch in range(num_epochs):
        for X, y in batches:
            l = squared_loss(linreg(X, w, b), y)
            l.sum().backward()
            sgd([w, b], lr, len(y))
        with torch.no_grad():
            history.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return history

# %% wrong train_linreg stale-loss: reports the running average of the batch losses
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    epoch_losses = []
    for _ in range(num_epochs):
        running = 0.0
        for xb, yb in data_iter(batch_size, features, labels):
            out = linreg(xb, w, b)
            loss = squared_loss(out, yb).sum()
            loss.backward()
            sgd([w, b], lr, xb.shape[0])
            running += loss.item()
        epoch_losses.append(running / len(features))
    return epoch_losses

# %% wrong train_linreg divided-twice: backward on the mean, so sgd divides a second time
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    params = [w, b]
    result = [0.0] * num_epochs
    for e in range(num_epochs):
        for batch in data_iter(batch_size, features, labels):
            inputs, targets = batch
            torch.mean(squared_loss(linreg(inputs, *params), targets)).backward()
            sgd(params, lr, len(inputs))
        result[e] = torch.mean(squared_loss(linreg(features, *params), labels)).item()
    return result

# %% wrong train_linreg keeps-graph+short-batch: TWO passes the nominal batch size for a short batch; and returns tracked tensors
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, batch_size)
        train_l = squared_loss(linreg(features, w, b), labels).mean()
        print(f"epoch {epoch + 1}, loss {train_l.item():f}")
        losses.append(train_l)
    return losses

# %% right repaired_descent: flattens the predictions, and uses autograd.grad
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for _ in range(num_steps):
        error = (X @ weight + bias).squeeze(1) - y
        gw, gb = torch.autograd.grad((error**2 / 2).mean(), (weight, bias))
        with torch.no_grad():
            weight -= lr * gw
            bias -= lr * gb
    return weight.detach(), bias.item()

# %% wrong repaired_descent gradient-kept: clears only the weight's gradient
def repaired_descent(X, y, lr, num_steps):
    """The weights and the bias after num_steps steps of gradient descent from zero."""
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.reshape(-1, 1)
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            weight.grad.zero_()
            bias -= lr * bias.grad
    return weight, bias

# %% wrong repaired_descent broadcast: transposing flat labels does nothing, so they still broadcast
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    target = y.t()
    for step in range(num_steps):
        error = X @ weight + bias - target
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            for p in (weight, bias):
                p -= lr * p.grad
                p.grad = None
    return weight, bias

# %% wrong repaired_descent other-loss: calls sgd with n after a mean loss, dividing twice
def repaired_descent(X, y, lr, num_steps):
    n, d = X.shape
    weight = torch.zeros(d, 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        cost = squared_loss(linreg(X, weight, bias), y).mean()
        cost.backward()
        sgd([weight, bias], lr, n)
    return weight, bias

# %% wrong repaired_descent one-parameter-only+other-loss: TWO the bias is still never updated; and the mean is changed to a sum
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y[:, None]  # fix 1
        cost = (error**2 / 2).sum()  # fix 2
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
        weight.grad.zero_()  # fix 3
        bias.grad.zero_()
    return weight, bias

# %% right learning_rate_sweep: all rates at once, one column of parameters for each
def learning_rate_sweep(X, y, rates, num_steps):
    A = torch.cat([X, torch.ones_like(y)], dim=1)
    eta = torch.tensor(rates, dtype=X.dtype)
    theta = torch.zeros(A.shape[1], len(rates), dtype=X.dtype)
    for _ in range(num_steps):
        theta = theta - eta * (A.T @ (A @ theta - y)) / len(A)
    return 0.5 * (A @ theta - y).square().mean(dim=0)

# %% wrong learning_rate_sweep carried-over: does not reset the parameters between rates
def learning_rate_sweep(X, y, rates, num_steps):
    """The mean loss after num_steps full-batch steps from zero, for each rate."""
    w, b = torch.zeros(X.shape[1], 1), torch.zeros(1)
    out = []
    for lr in rates:
        for _ in range(num_steps):
            dw, db = linreg_gradient(X, y, w, b)
            w = w - lr * dw
            b = b - lr * db
        out.append(squared_loss(linreg(X, w, b), y).mean().item())
    return out

# %% wrong learning_rate_sweep too-early: records the loss from before the last step
def final_loss(X, y, lr, steps):
    w = torch.zeros((X.size(1), 1), requires_grad=True)
    b = torch.zeros(1, requires_grad=True)
    for _ in range(steps):
        loss = squared_loss(linreg(X, w, b), y)
        loss.sum().backward()
        sgd([w, b], lr, len(X))
    return loss.mean().item()


def learning_rate_sweep(X, y, rates, num_steps):
    return [final_loss(X, y, r, num_steps) for r in rates]

# %% wrong learning_rate_sweep random-start: starts from init_linreg's random weights
def learning_rate_sweep(X, y, rates, num_steps):
    n, d = X.shape
    finals = []
    for rate in rates:
        w, b = init_linreg(d)
        curve = train_linreg(X, y, w, b, rate, n, num_steps)
        finals.append(curve[-1])
    return finals

# %% wrong learning_rate_sweep round-too-few+result-doubled: TWO takes one step too few; and reports the loss without the half
def learning_rate_sweep(X, y, rates, num_steps):
    results = torch.zeros(len(rates))
    for i, eta in enumerate(rates):
        w = torch.zeros(X.shape[1], 1)
        b = torch.zeros(1)
        for t in range(1, num_steps):
            r = X @ w + b - y
            w -= eta * X.T @ r / len(X)
            b -= eta * r.mean()
        results[i] = ((X @ w + b - y) ** 2).mean()
    return results

# %% right gradient_scatter: per-example gradients, reshaped into batches
def gradient_scatter(X, y, w, b, batch_size):
    each = X * (X @ w + b - y)
    per_batch = each.reshape(-1, batch_size, X.shape[1]).mean(1)
    return (per_batch - each.mean(0)).pow(2).sum(1).mean().sqrt()

# %% wrong gradient_scatter shuffled: uses data_iter, which shuffles the rows
def gradient_scatter(X, y, w, b, batch_size):
    """The root mean square distance of the batches' gradients for w from the full gradient."""
    g, _ = linreg_gradient(X, y, w, b)
    squares = []
    for Xk, yk in data_iter(batch_size, X, y):
        gk, _ = linreg_gradient(Xk, yk, w, b)
        squares.append(((gk - g) ** 2).sum().item())
    return (sum(squares) / len(squares)) ** 0.5

# %% wrong gradient_scatter per-entry: averages over the entries as well as over the batches
def gradient_scatter(X, y, w, b, batch_size):
    full = linreg_gradient(X, y, w, b)[0]
    pieces = zip(X.split(batch_size), y.split(batch_size))
    grads = torch.stack([linreg_gradient(xs, ys, w, b)[0] for xs, ys in pieces])
    return torch.sqrt(torch.mean((grads - full) ** 2))

# %% wrong gradient_scatter piece-number-as-row: the slices start at k instead of k times the batch size
import math

def gradient_scatter(X, y, w, b, batch_size):
    K = X.shape[0] // batch_size
    g = linreg_gradient(X, y, w, b)[0]
    total = 0
    for k in range(K):
        rows = slice(k, k + batch_size)
        g_k = linreg_gradient(X[rows], y[rows], w, b)[0]
        total += torch.norm(g_k - g).item() ** 2
    return math.sqrt(total / K)

# %% wrong gradient_scatter: TWO does not square the distances; and divides by n instead of K
def gradient_scatter(X, y, w, b, batch_size):
    n = len(X)
    gw, gb = linreg_gradient(X, y, w, b)
    acc = 0.0
    for i in range(0, n, batch_size):
        bw, bb = linreg_gradient(X[i:i + batch_size], y[i:i + batch_size], w, b)
        acc += torch.linalg.norm(bw - gw)
    return (acc / n) ** 0.5

# %% right fit_under_noise: plain floats, Python's max over a list of errors
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    w_fit, b_fit = least_squares(X, y)
    b_fit = float(b_fit)
    r = X @ w_fit + b_fit - y
    gaps = (w_fit - w).flatten().tolist() + [b_fit - b.item()]
    return r.square().mean().item() / 2, max(map(abs, gaps))

# %% wrong fit_under_noise loss-on-clean-labels: measures the loss against the clean labels
def fit_under_noise(X, w, b, noise, sigma):
    """The loss of the least-squares fit to noisy labels, and its largest parameter error."""
    y = linreg(X, w, b)
    y_noisy = y + sigma * noise
    w_hat, b_hat = least_squares(X, y_noisy)
    loss = squared_loss(linreg(X, w_hat, b_hat), y).mean()
    err = max((w_hat - w).abs().max().item(), (b_hat - b).abs().item())
    return loss.item(), err

# %% wrong fit_under_noise signed-error: takes the absolute value after the maximum
def fit_under_noise(X, w, b, noise, sigma):
    targets = linreg(X, w, b) + noise * sigma
    w2, b2 = least_squares(X, targets)
    diff = torch.cat([(w2 - w).reshape(-1), (b2 - b).reshape(-1)])
    return squared_loss(X @ w2 + b2, targets).mean(), diff.max().abs()

# %% wrong fit_under_noise bias-ignored: leaves the bias out of the largest error
def fit_under_noise(X, w, b, noise, sigma):
    ys = torch.matmul(X, w) + b + sigma * noise
    est_w, est_b = least_squares(X, ys)
    pred = torch.matmul(X, est_w) + est_b
    L = torch.mean(0.5 * (pred - ys) ** 2)
    worst = torch.max(torch.abs(est_w - w))
    return float(L), float(worst)

# %% wrong fit_under_noise summed-loss+extra-power: TWO scales the noise by sigma squared; and sums the losses
def fit_under_noise(X, w, b, noise, sigma):
    eps = sigma**2 * noise
    y = linreg(X, w, b) + eps
    fw, fb = least_squares(X, y)
    loss = squared_loss(linreg(X, fw, fb), y).sum().item()
    w_err = (fw - w).abs().max().item()
    b_err = abs(float(fb) - float(b))
    return loss, w_err if w_err > b_err else b_err

# %% right standardise: column by column, with the population deviation by hand
def standardise(X, X_train):
    columns = []
    for j in range(X.shape[1]):
        ref = X_train[:, j]
        mu = ref.mean()
        s = ((ref - mu) ** 2).mean().sqrt()
        columns.append((X[:, j] - mu) / s)
    return torch.stack(columns, dim=1)

# %% wrong standardise swapped: unpacks std_mean in the wrong order
def standardise(X, X_train):
    """X, with each column shifted and scaled by the statistics of X_train."""
    mean, std = torch.std_mean(X_train, dim=0)
    return (X - mean) / std

# %% wrong standardise changes-input: writes into X through an alias
def standardise(X, X_train):
    mu = X_train.mean(axis=0)
    sd = X_train.std(axis=0)
    result = X
    result -= mu
    result /= sd
    return result

# %% wrong standardise pooled: one mean and deviation for the whole matrix
def standardise(X, X_train):
    return (X - torch.mean(X_train)) / torch.std(X_train)

# %% wrong standardise own-statistics+variance-for-deviation: TWO centres by X's own mean; and divides by the variance
def standardise(X, X_train):
    centred = X - X.mean(dim=0, keepdim=True)
    spread = X_train.var(dim=0, keepdim=True)
    return centred / spread

# %% right load_array: picks a sampler explicitly
from torch.utils.data import RandomSampler, SequentialSampler

def load_array(data_arrays, batch_size, is_train=True):
    ds = TensorDataset(data_arrays[0], data_arrays[1])
    sampler = RandomSampler(ds) if is_train else SequentialSampler(ds)
    return DataLoader(ds, batch_size=batch_size, sampler=sampler)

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
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(
        dataset=TensorDataset(features, labels),
        batch_size=batch_size,
        shuffle=True,
    )

# %% right linear_net: an empty container, and a named layer added to it
def linear_net(num_inputs, num_outputs):
    model = nn.Sequential()
    model.add_module("linear", nn.Linear(in_features=num_inputs, out_features=num_outputs, bias=True))
    return model

# %% wrong linear_net sizes-swapped: swaps the sizes to match the weight's shape
def linear_net(num_inputs, num_outputs):
    """A network of one fully connected layer."""
    d, q = num_inputs, num_outputs
    return nn.Sequential(nn.Linear(q, d))

# %% wrong linear_net tuple-not-unpacked: gives Sequential a list
def linear_net(num_inputs, num_outputs):
    layers = [nn.Linear(num_inputs, num_outputs)]
    return nn.Sequential(layers)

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

# %% right init_net: net.apply with an inner function
def init_net(net, sd):
    def reset(m):
        if isinstance(m, nn.Linear):
            nn.init.normal_(m.weight, std=sd)
            nn.init.constant_(m.bias, 0.0)

    net.apply(reset)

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

# %% right read_parameters: clones the unpacked parameters under no_grad
def read_parameters(net):
    with torch.no_grad():
        weight, bias = (p.clone() for p in net.parameters())
        return weight.transpose(0, 1), bias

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

# %% right mean_and_sum_loss: unreduced loss once, reduced twice
def mean_and_sum_loss(y_hat, y):
    squares = nn.functional.mse_loss(y_hat.flatten(), y.flatten(), reduction="none")
    return squares.mean(), squares.sum()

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

# %% right read_gradients: works on a deep copy of the network
import copy

def read_gradients(net, loss, X, y):
    twin = copy.deepcopy(net)
    twin.zero_grad()
    loss(twin(X), y).backward()
    return tuple(p.grad for p in twin.parameters())

# %% wrong read_gradients gradients-pile-up: clears after reading, not before, so old gradients are included
def read_gradients(net, loss, X, y):
    """The gradients of the loss on this batch alone, as (for the weight, for the bias)."""
    l = loss(net(X), y)
    l.backward()
    gw = net[0].weight.grad.clone()
    gb = net[0].bias.grad.clone()
    net.zero_grad()
    return gw, gb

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

# %% right optimizer_step: hands the optimiser a closure
def optimizer_step(net, loss, optimizer, X, y):
    def closure():
        optimizer.zero_grad()
        value = loss(net(X), y)
        value.backward()
        return value

    return optimizer.step(closure).item()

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

# %% wrong train_concise own-start-or-rate: initialises the network again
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

# %% right matching_lr: a table of gradient ratios
def matching_lr(scratch_lr, batch_size, reduction):
    times_larger = {"mean": 2, "sum": 2 * batch_size}
    return scratch_lr / times_larger[reduction]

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

# %% wrong matching_lr batch-size-misplaced: swaps the two reductions
def matching_lr(scratch_lr, batch_size, reduction):
    eta = 0.5 * scratch_lr
    if reduction == "mean":
        eta /= batch_size
    return eta

# %% wrong matching_lr wrong-direction+batch-size-misplaced: TWO doubles instead of halving; and does not divide by the batch size for the sum
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction not in ("mean", "sum"):
        raise ValueError(reduction)
    new_lr = 2 * scratch_lr
    return new_lr

# %% right repaired_regression: reuses optimizer_step, with labels made columns beforehand
def repaired_regression(net, batches, lr, num_epochs):
    columns = [(X, y[:, None]) for X, y in batches]
    mse = nn.MSELoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for X, y in columns * num_epochs:
        optimizer_step(net, mse, opt, X, y)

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

# %% right huber_loss: splits the error into a clamped part and the excess, without where
def huber_loss(y_hat, y, delta):
    size = (y_hat - y.reshape(-1, 1)).abs()
    inner = size.clamp(max=delta)
    return inner**2 / 2 + delta * (size - inner)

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

# %% right one_hot: compares with the class numbers by broadcasting
def one_hot(y, num_classes):
    classes = torch.arange(num_classes)
    return y.unsqueeze(1).eq(classes).to(torch.float32)

# %% wrong one_hot whole-columns: a colon in place of the row indices sets whole columns
def one_hot(y, num_classes):
    """The one-hot labels for the class indices y, one row per example."""
    Y = torch.zeros(len(y), num_classes)
    Y[:, y] = 1
    return Y

# %% wrong one_hot one-row-repeated: list multiplication makes all rows the same list
def one_hot(y, num_classes):
    rows = [[0.0] * num_classes] * len(y)
    for i, c in enumerate(y.tolist()):
        rows[i][c] = 1.0
    return torch.tensor(rows)

# %% wrong one_hot counts-from-one: subtracts 1, as if classes counted from 1
def one_hot(y, num_classes):
    identity = torch.eye(num_classes)
    return identity[y - 1]

# %% wrong one_hot width-from-labels+not-floats: TWO takes the width from the largest label; and returns integers
def one_hot(y, num_classes):
    q = int(y.max()) + 1
    out = y.new_zeros((y.shape[0], q))
    out.scatter_(1, y.view(-1, 1), 1)
    return out

# %% right softmax: row by row, then stacked
def softmax(X):
    rows = []
    for scores in X:
        e = torch.exp(scores - scores.max())
        rows.append(e / e.sum())
    return torch.stack(rows)

# %% wrong softmax one-shift-for-all: subtracts the maximum of the whole matrix
def softmax(X):
    """The probabilities for each row of scores."""
    X_exp = torch.exp(X - torch.max(X))
    partition = X_exp.sum(1, keepdim=True)
    return X_exp / partition

# %% wrong softmax lost-axis: the denominator has no keepdim
def softmax(X):
    m, _ = X.max(dim=1, keepdim=True)
    numer = (X - m).exp()
    denom = numer.sum(dim=1)
    return numer / denom

# %% wrong softmax squashes-scores: clamps the scores instead of shifting them
def softmax(X):
    safe = torch.clamp(X, min=-80, max=80)
    powers = safe.exp()
    return powers / powers.sum(-1, keepdim=True)

# %% wrong softmax normalises-columns+changes-input: TWO shifts X in place; and normalises the columns
def softmax(X):
    X -= X.amax(1, keepdim=True)
    E = torch.exp(X)
    return E / E.sum(0, keepdim=True)

# %% right tempered_softmax: in log space, with logsumexp
def tempered_softmax(X, temperature):
    z = (X - X.amax(dim=1, keepdim=True)) / temperature
    return torch.exp(z - z.logsumexp(dim=1, keepdim=True))

# %% wrong tempered_softmax scales-probabilities: divides the probabilities, not the scores
def tempered_softmax(X, temperature):
    """The probabilities for each row of scores, at this temperature."""
    return softmax(X) / temperature

# %% wrong tempered_softmax overflow: no shift, so it overflows at low temperatures
def tempered_softmax(X, temperature):
    e = torch.exp(X / temperature)
    total = torch.sum(e, dim=1, keepdim=True)
    return e / total

# %% wrong tempered_softmax overflow: subtracts the maximum of the unscaled scores from the scaled ones
def tempered_softmax(X, temperature):
    top = X.max(1, keepdim=True).values
    scaled = X / temperature
    weights = (scaled - top).exp()
    return weights / weights.sum(1, keepdim=True)

# %% wrong tempered_softmax multiplies+changes-input: TWO multiplies by the temperature; and changes X in place
def tempered_softmax(X, temperature):
    X *= temperature
    probs = softmax(X)
    return probs

# %% right one_hot_likelihood_steps: one helper applied to four vectors of counts
def one_hot_likelihood_steps(p, n, y):
    def chance(counts):
        return sympy.prod([base**k for base, k in zip(p, counts)])

    return chance((2, 0, 1)), chance(n), chance(y), chance((0, 1, 0))

# %% wrong one_hot_likelihood_steps counts-orders: includes the multinomial coefficient in step 2
def one_hot_likelihood_steps(p, n, y):
    """The probability of: cat, dog, cat; a sequence with counts n; the label y; the label chicken."""
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    f = sympy.factorial
    ways = f(n1 + n2 + n3) / (f(n1) * f(n2) * f(n3))
    return p1 * p3 * p1, ways * p1**n1 * p2**n2 * p3**n3, p1**y1 * p2**y2 * p3**y3, p2

# %% wrong one_hot_likelihood_steps wrong-index: takes the dog for the second class in step 1
def one_hot_likelihood_steps(p, n, y):
    a = p[0] ** 2 * p[1]
    b = p[0] ** n[0] * p[1] ** n[1] * p[2] ** n[2]
    c = p[0] ** y[0] * p[1] ** y[1] * p[2] ** y[2]
    d = c.subs({y[0]: 0, y[1]: 1, y[2]: 0})
    return a, b, c, d

# %% wrong one_hot_likelihood_steps adds: adds the powers instead of multiplying them
def one_hot_likelihood_steps(p, n, y):
    cat, chicken, dog = p
    step1 = cat * dog * cat
    step2 = sum(p[j] ** n[j] for j in range(3))
    step3 = sum(p[j] ** y[j] for j in range(3))
    step4 = cat**0 + chicken**1 + dog**0
    return step1, step2, step3, step4

# %% wrong one_hot_likelihood_steps count-as-factor+power-zero: TWO multiplies by the counts in step 2; and takes p to the power 0 as 0 in step 4
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    three = p1**2 * p3
    many = (n1 * p1) * (n2 * p2) * (n3 * p3)
    single = p1**y1 * p2**y2 * p3**y3
    chicken = 0 * p2 * 0
    return three, many, single, chicken

# %% right label_likelihood: a running product over the columns
def label_likelihood(y_hat, Y):
    result = torch.ones_like(y_hat[:, 0])
    for probs, counts in zip(y_hat.T, Y.T):
        result = result * torch.pow(probs, counts)
    return result

# %% wrong label_likelihood zero-times-log-zero: goes through logarithms, which gives nan at probability 0
def label_likelihood(y_hat, Y):
    """The probability that each row of y_hat gives to the matching row of Y."""
    log_p = (Y * torch.log(y_hat)).sum(dim=1)
    return log_p.exp()

# %% wrong label_likelihood only-one-hot: looks up the largest slot, which fails for counts
def label_likelihood(y_hat, Y):
    true_class = Y.argmax(dim=1)
    return y_hat[range(len(Y)), true_class]

# %% wrong label_likelihood zero-factor: base and exponent are swapped
def label_likelihood(y_hat, Y):
    return torch.prod(torch.pow(Y, y_hat), 1)

# %% wrong label_likelihood kept-axis+zero-factor: TWO multiplies by Y instead of raising to it; and keeps the axis, giving (n, 1)
def label_likelihood(y_hat, Y):
    factors = y_hat * Y
    return factors.prod(dim=1, keepdim=True)

# %% right data_log_likelihood: Python floats, with math.fsum
import math

def data_log_likelihood(y_hat, Y):
    return math.fsum(math.log(p) for p in label_likelihood(y_hat, Y).tolist())

# %% wrong data_log_likelihood underflow: multiplies before taking the log, which underflows
def data_log_likelihood(y_hat, Y):
    """The logarithm of the probability of all the labels together."""
    each = label_likelihood(y_hat, Y)
    return torch.log(torch.prod(each))

# %% wrong data_log_likelihood adds-probabilities: takes the log of the sum
def data_log_likelihood(y_hat, Y):
    return label_likelihood(y_hat, Y).sum().log()

# %% wrong data_log_likelihood per-example: sums over the classes only, giving one number per example
def data_log_likelihood(y_hat, Y):
    logs = torch.log(y_hat)
    ll = torch.sum(Y * logs, dim=-1)
    return ll

# %% wrong data_log_likelihood wrong-sign+averages: TWO returns the negative; and averages over the examples
def data_log_likelihood(y_hat, Y):
    n = Y.shape[0]
    total = 0.0
    for i in range(n):
        total -= torch.dot(Y[i].float(), y_hat[i].float().log()).item()
    return total / n

# %% right cross_entropy_steps: dot products with columns of logarithms
def cross_entropy_steps(p, y, r, z):
    first = sum(k * sympy.log(q) for q, k in zip(p, y))
    second = sum(k * sympy.log(q) for q, k in zip(r, z))
    both = sympy.Mul(*[p[j] ** y[j] * r[j] ** z[j] for j in range(3)])
    return both, first + second, -first, sympy.log(1 / p[2])

# %% wrong cross_entropy_steps minus-on-first-term: the minus sign reaches only the first term of step 3
def cross_entropy_steps(p, y, r, z):
    """The likelihood of both; its logarithm; the first example's loss; that loss for a dog."""
    log = sympy.log
    p1, p2, p3 = p
    y1, y2, y3 = y
    r1, r2, r3 = r
    z1, z2, z3 = z
    like = p1**y1 * p2**y2 * p3**y3 * r1**z1 * r2**z2 * r3**z3
    loss = -y1 * log(p1) + y2 * log(p2) + y3 * log(p3)
    return like, log(like), loss, -log(p3)

# %% wrong cross_entropy_steps symbol-left-in: step 4 keeps the symbol y3
def cross_entropy_steps(p, y, r, z):
    L, logL, loss = 1, 0, 0
    for j in range(3):
        L *= p[j] ** y[j] * r[j] ** z[j]
        logL += y[j] * sympy.log(p[j]) + z[j] * sympy.log(r[j])
        loss -= y[j] * sympy.log(p[j])
    dog = -y[2] * sympy.log(p[2])
    return L, logL, loss, dog

# %% wrong cross_entropy_steps adds-examples: adds the two examples' likelihoods
def cross_entropy_steps(p, y, r, z):
    A = p[0] ** y[0] * p[1] ** y[1] * p[2] ** y[2]
    B = r[0] ** z[0] * r[1] ** z[1] * r[2] ** z[2]
    together = A + B
    return together, sympy.log(together), -sympy.log(A), -sympy.log(p[2])

# %% wrong cross_entropy_steps negates-early+other-class: TWO step 2 is already negated; and the dog is taken for the second class
from sympy import log

def cross_entropy_steps(p, y, r, z):
    s1 = sympy.prod([p[i] ** y[i] for i in range(3)]) * sympy.prod([r[i] ** z[i] for i in range(3)])
    s2 = -sum(y[i] * log(p[i]) + z[i] * log(r[i]) for i in range(3))
    s3 = -sum(y[i] * log(p[i]) for i in range(3))
    s4 = s3.subs([(y[0], 0), (y[1], 1), (y[2], 0)])
    return s1, s2, s3, s4

# %% right cross_entropy: gather, returning a column
def cross_entropy(y_hat, y):
    return y_hat.gather(dim=1, index=y.reshape(-1, 1)).log().neg()

# %% wrong cross_entropy softmax-twice: applies softmax to what are already probabilities
def cross_entropy(y_hat, y):
    """The loss of each example, from its probabilities and its class index."""
    probs = softmax(y_hat)
    return -torch.log(probs[torch.arange(len(y)), y])

# %% wrong cross_entropy no-logarithm: nll_loss is given probabilities, so the log is missing
import torch.nn.functional as F

def cross_entropy(y_hat, y):
    return F.nll_loss(y_hat, y, reduction="none")

# %% wrong cross_entropy divided: averages over the classes instead of summing
def cross_entropy(y_hat, y):
    n, q = y_hat.shape
    Y = one_hot(y, q)
    terms = -torch.xlogy(Y, y_hat)
    return terms.mean(dim=1)

# %% wrong cross_entropy whole-columns+no-minus: TWO indexes with a colon, giving n by n; and has no minus sign
def cross_entropy(y_hat, y):
    p_true = y_hat[:, y]
    losses = torch.log(p_true)
    return losses

# %% right entropy: replaces zeros by ones before the log
def entropy(P):
    safe = P.masked_fill(P == 0, 1.0)
    return -torch.einsum("ij,ij->i", P, safe.log())

# %% wrong entropy zero-times-log-zero: masks by multiplying, so the nan at zero survives
def entropy(P):
    """The entropy of each row, in nats."""
    mask = (P > 0).float()
    return -(mask * P * torch.log(P)).sum(dim=1)

# %% wrong entropy mask-flattens: boolean indexing flattens the rows into one total
def entropy(P):
    nonzero = P[P > 0]
    return -torch.sum(nonzero * nonzero.log(), dim=-1)

# %% wrong entropy once-for-all-rounds: the accumulator is not reset for each row
import math

def entropy(P):
    answers = []
    h = 0.0
    for row in P.tolist():
        for p in row:
            if p > 0:
                h -= p * math.log(p)
        answers.append(h)
    return torch.tensor(answers)

# %% wrong entropy other-base+changes-input: TWO uses base 2; and overwrites the zeros of the caller's P
def entropy(P):
    P[P == 0] = 1
    surprise = -torch.log2(P)
    return (P * surprise).sum(1)

# %% right stable_logsumexp: transposes so that the flat maxima broadcast
def stable_logsumexp(X):
    c = X.max(dim=1).values
    return c + (X.T - c).exp().sum(dim=0).log()

# %% wrong stable_logsumexp shift-not-restored: never adds the shift back
def stable_logsumexp(X):
    """The logarithm of the sum of the exponentials of each row."""
    shifted = X - X.amax(1, keepdim=True)
    return torch.log(torch.exp(shifted).sum(1))

# %% wrong stable_logsumexp broadcast: a column of maxima plus a flat vector broadcasts to n by n
def stable_logsumexp(X):
    m = torch.max(X, dim=1, keepdim=True)[0]
    s = torch.sum(torch.exp(X - m), dim=1)
    return m + torch.log(s)

# %% wrong stable_logsumexp shift-too-small: shifts by the row's mean, which still overflows
def stable_logsumexp(X):
    centre = X.mean(dim=1)
    total = (X - centre[:, None]).exp().sum(dim=1)
    return total.log() + centre

# %% wrong stable_logsumexp shift-not-restored: TWO shifts by the global maximum; and subtracts the shift again instead of adding it
def stable_logsumexp(X):
    c = X.max()
    exps = torch.exp(X - c)
    return torch.log(exps.sum(axis=1)) - c

# %% right loss_from_scores: logsumexp of the gaps to the true score
def loss_from_scores(O, y):
    gaps = O - O.gather(1, y[:, None])
    return stable_logsumexp(gaps)

# %% wrong loss_from_scores through-probabilities: forms the probabilities, with an epsilon that caps the loss
def loss_from_scores(O, y):
    """The loss of each example, from its scores and its class index."""
    eps = 1e-12
    p = softmax(O)[torch.arange(O.shape[0]), y]
    return -torch.log(p + eps)

# %% wrong loss_from_scores broadcast: flat logsumexp minus a gathered column broadcasts to n by n
def loss_from_scores(O, y):
    lse = stable_logsumexp(O)
    o_t = torch.gather(O, 1, y.unsqueeze(1))
    return lse - o_t

# %% wrong loss_from_scores shift-in-one-term: shifts the scores in the logsumexp but not the true score
def loss_from_scores(O, y):
    Z = O - O.amax(dim=1, keepdim=True)
    log_norm = Z.exp().sum(dim=1).log()
    correct = O[range(len(y)), y]
    return log_norm - correct

# %% wrong loss_from_scores one-number+reversed: TWO the sign is reversed; and it returns the mean
def loss_from_scores(O, y):
    T = (O * one_hot(y, O.size(1))).sum(1)
    loss = T - stable_logsumexp(O)
    return loss.mean()

# %% right softmax_gradient_steps: the gradient first, over a common denominator
def softmax_gradient_steps(o, y):
    e = [sympy.exp(score) for score in o]
    S = sympy.Add(*e)
    gradient = [(ej - yj * S) / S for ej, yj in zip(e, y)]
    return e[0], sympy.exp(o[0] - sympy.log(S)), y[0], gradient[0], gradient

# %% wrong softmax_gradient_steps no-chain-rule: forgets the chain rule in the derivative of log S
def softmax_gradient_steps(o, y):
    """The derivatives of S, log S, T and the loss by the first score; then the loss's whole gradient."""
    o1, o2, o3 = o
    y1, y2, y3 = y
    S = sympy.exp(o1) + sympy.exp(o2) + sympy.exp(o3)
    dS = sympy.exp(o1)
    dlogS = 1 / S
    dT = y1
    return dS, dlogS, dT, dlogS - dT, [1 / S - y1, 1 / S - y2, 1 / S - y3]

# %% wrong softmax_gradient_steps first-probability-everywhere: reuses the first probability in every entry of the gradient
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    first = sympy.exp(o[0])
    prob = first / S
    whole = [prob - y[j] for j in range(3)]
    return first, prob, y[0], prob - y[0], whole

# %% wrong softmax_gradient_steps ready-made: lets SymPy's refused diff do the work
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(o[k]) for k in range(3))
    T = sum(y[k] * o[k] for k in range(3))
    loss = sympy.log(S) - T
    steps = [f.diff(o[0]) for f in (S, sympy.log(S), T, loss)]
    return (*steps, [loss.diff(v) for v in o])

# %% wrong softmax_gradient_steps every-term-varies+reversed: TWO the derivative of S is given as S itself; and the loss's derivatives are label minus prediction
def softmax_gradient_steps(o, y):
    exp = sympy.exp
    S = exp(o[0]) + exp(o[1]) + exp(o[2])
    step1 = S
    step2 = exp(o[0]) / S
    step3 = y[0]
    step4 = step3 - step2
    step5 = [y[0] - exp(o[0]) / S, y[1] - exp(o[1]) / S, y[2] - exp(o[2]) / S]
    return step1, step2, step3, step4, step5

# %% right score_gradient: subtracts 1 from a copy of the probabilities, in a loop
def score_gradient(O, y):
    G = softmax(O).clone()
    for i, t in enumerate(y.tolist()):
        G[i, t] -= 1.0
    return G

# %% wrong score_gradient averages: divides by the batch size
def score_gradient(O, y):
    """The gradient of each example's loss with respect to its row of scores."""
    N = O.shape[0]
    dscores = softmax(O)
    dscores[range(N), y] -= 1
    dscores /= N
    return dscores

# %% wrong score_gradient indices-as-one-hot: subtracts the class indices instead of one-hot labels
def score_gradient(O, y):
    y_hat = softmax(O)
    return y_hat - y.reshape(-1, 1)

# %% wrong score_gradient: counts the classes from the labels that are in the batch
def score_gradient(O, y):
    num_classes = len(torch.unique(y))
    Y = one_hot(y, num_classes)
    return softmax(O) - Y

# %% wrong score_gradient reversed+overflow: TWO its own softmax has no shift and overflows; and label minus prediction
def score_gradient(O, y):
    E = O.exp()
    P = E / E.sum(dim=1, keepdim=True)
    target = torch.eye(O.shape[1])[y]
    return target - P

# %% right softmax_descent_step: averages outer products, steps with torch.add
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(torch.addmm(b, X, W), y)
    outer = X[:, :, None] * G[:, None, :]
    return torch.add(W, outer.mean(0), alpha=-lr), torch.add(b, G.mean(0), alpha=-lr)

# %% wrong softmax_descent_step softmax-twice: passes probabilities to score_gradient, so softmax is applied twice
def softmax_descent_step(X, y, W, b, lr):
    """The weights and the biases after one step down the mean loss."""
    y_hat = softmax(X @ W + b)
    G = score_gradient(y_hat, y)
    n = len(y)
    return W - lr * X.T @ G / n, b - lr * G.sum(0) / n

# %% wrong softmax_descent_step no-axis: averages the bias's gradient over all entries, which gives zero
def softmax_descent_step(X, y, W, b, lr):
    logits = torch.matmul(X, W) + b
    grad = score_gradient(logits, y)
    dW = torch.matmul(X.t(), grad) / X.size(0)
    db = torch.mean(grad)
    W_new = W - lr * dW
    b_new = b - lr * db
    return W_new, b_new

# %% wrong softmax_descent_step one-after-the-other: the bias's gradient is computed with the already updated W
def softmax_descent_step(X, y, W, b, lr):
    n = X.shape[0]
    W = W - lr / n * X.T @ score_gradient(X @ W + b, y)
    b = b - lr / n * score_gradient(X @ W + b, y).sum(dim=0)
    return W, b

# %% wrong softmax_descent_step sums+changes-input: TWO the weights' gradient is not divided by n; and the arguments are updated in place
def softmax_descent_step(X, y, W, b, lr):
    O = X.mm(W) + b
    delta = softmax(O) - one_hot(y, W.shape[1])
    W -= lr * X.T.mm(delta)
    b -= lr * delta.mean(axis=0)
    return W, b

# %% right flatten_images: method chain with the byte range from iinfo
def flatten_images(images):
    top = torch.iinfo(torch.uint8).max
    return images.flatten(start_dim=1).to(torch.float32).div(top)

# %% wrong flatten_images scale-depends-on-data: divides by the largest pixel present, not by 255
def flatten_images(images):
    """One row of float32 values between 0 and 1 for each image."""
    n, h, w = images.shape
    flat = images.reshape(n, h * w).float()
    flat = flat / flat.max()
    return flat

# %% wrong flatten_images fixed-size: 784 is hard-coded, so other image sizes fail
def flatten_images(images):
    return images.reshape(-1, 28 * 28).type(torch.float32) / 255.0

# %% wrong flatten_images integer-division: stores the scaled rows in a uint8 buffer, which truncates them to 0 or 1
def flatten_images(images):
    out = images.new_zeros(len(images), images.shape[1] * images.shape[2])
    for i, img in enumerate(images):
        out[i] = img.flatten() / 255
    return out.float()

# %% wrong flatten_images divides-by-256+dtype: TWO divides by 256; and returns float64
def flatten_images(images):
    """One row of float32 values between 0 and 1 for each image."""
    X = images.to(float)
    X = X.reshape(X.size(0), -1)
    return X / 256

# %% right class_scores: einsum, with the bias made a row
def class_scores(X, W, b):
    products = torch.einsum("nd,dq->nq", X, W)
    return products + b[None, :]

# %% wrong class_scores probabilities-for-scores: returns softmax probabilities, as the book's net does
def class_scores(X, W, b):
    """The raw score of every class for every row of X."""
    O = torch.matmul(X.reshape((-1, W.shape[0])), W) + b
    O_exp = torch.exp(O)
    return O_exp / O_exp.sum(1, keepdim=True)

# %% wrong class_scores transpose-misplaced: transposes W as if it had nn.Linear's layout
def class_scores(X, W, b):
    return X.mm(W.t()) + b

# %% wrong class_scores cuts-gradient: rebuilds the result with torch.tensor, which cuts the graph
def class_scores(X, W, b):
    rows = []
    for x in X:
        rows.append((x @ W + b).tolist())
    return torch.tensor(rows)

# %% wrong class_scores probabilities-for-scores+no-bias: TWO leaves out the bias; and applies log_softmax to the scores
def class_scores(X, W, b):
    logits = X @ W
    return F.log_softmax(logits, dim=1)

# %% right first_loss: measures it on one row of equal scores
def first_loss(num_classes):
    same = torch.zeros(1, num_classes, dtype=torch.float64)
    return F.cross_entropy(same, torch.tensor([0])).item()

# %% wrong first_loss log-base: logarithm to base 2
def first_loss(num_classes):
    p = 1 / num_classes
    return -math.log2(p)

# %% wrong first_loss every-class-counted: gives one term of the entropy, -p log p
def first_loss(num_classes):
    """The cross-entropy of a model with no opinion."""
    prob = 1.0 / num_classes
    loss = -prob * math.log(prob)
    return loss

# %% wrong first_loss not-a-tensor: passes a Python float to torch.log
def first_loss(num_classes):
    return -torch.log(1 / num_classes).item()

# %% wrong first_loss sign+fixed-size: TWO no minus sign; and ten classes are hard-coded
def first_loss(num_classes):
    # every class is equally likely
    return math.log(1 / 10)

# %% right accuracy: counts in a Python generator
def accuracy(y_hat, y):
    guesses = torch.max(y_hat, dim=1).indices.tolist()
    return sum(1 for guess, label in zip(guesses, y.tolist()) if guess == label)

# %% wrong accuracy fraction: returns the share, not the count
def accuracy(y_hat, y):
    """The number of rows whose highest score is at the label's position."""
    cmp = y_hat.argmax(axis=1).type(y.dtype) == y
    return float(cmp.sum()) / len(y)

# %% wrong accuracy broadcast: keepdim makes the comparison broadcast to n by n
def accuracy(y_hat, y):
    pred = y_hat.argmax(dim=1, keepdim=True)
    return pred.eq(y).sum().item()

# %% wrong accuracy half-as-threshold: counts a row as right when the label's value exceeds 0.5
def accuracy(y_hat, y):
    correct = 0
    for i in range(len(y)):
        if y_hat[i, y[i]] > 0.5:
            correct += 1
    return correct

# %% wrong accuracy not-the-best-class: TWO compares the highest values, not their positions; and takes the mean, not the count
def accuracy(y_hat, y):
    predicted, _ = torch.max(y_hat, 1)
    return (predicted == y).float().mean().item()

# %% right evaluate_model: decorator, joins all the scores and measures once
@torch.no_grad()
def evaluate_model(model, batches):
    pairs = [(model(X), y) for X, y in batches]
    scores, labels = (torch.cat(part) for part in zip(*pairs))
    return F.cross_entropy(scores, labels).item(), float(accuracy(scores, labels)) / labels.numel()

# %% wrong evaluate_model mean-of-means: averages the batches' mean losses without weighting them
def evaluate_model(model, batches):
    """(mean loss, accuracy between 0 and 1) over all the examples in the batches."""
    losses = []
    correct = 0
    total = 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            losses.append(F.cross_entropy(out, y).item())
            correct += int(accuracy(out, y))
            total += y.size(0)
    return sum(losses) / len(losses), correct / total

# %% wrong evaluate_model assumes-a-module: calls model.eval(), which a plain function does not have
def evaluate_model(model, batches):
    model.eval()
    criterion = nn.CrossEntropyLoss(reduction="sum")
    test_loss, hits, seen = 0.0, 0.0, 0
    with torch.no_grad():
        for inputs, targets in batches:
            logits = model(inputs)
            test_loss += criterion(logits, targets).item()
            hits += float(accuracy(logits, targets))
            seen += len(targets)
    return test_loss / seen, hits / seen

# %% wrong evaluate_model graph-recorded: detaches the output, but autograd records while the model runs
def evaluate_model(model, batches):
    metric = [0.0, 0.0, 0]
    for X, y in batches:
        y_hat = model(X).detach()
        metric[0] += F.cross_entropy(y_hat, y).item() * len(y)
        metric[1] += float(accuracy(y_hat, y))
        metric[2] += len(y)
    return metric[0] / metric[2], metric[1] / metric[2]

# %% wrong evaluate_model double-softmax+percentage: TWO softmax before cross_entropy; and returns the accuracy in percent
def evaluate_model(model, batches):
    L = A = N = 0
    for X, y in batches:
        with torch.no_grad():
            probs = model(X).softmax(dim=1)
        L += F.cross_entropy(probs, y, reduction="sum").item()
        A += float(accuracy(probs, y))
        N += X.shape[0]
    return L / N, 100 * A / N

# %% right scratch_epoch: autograd.grad on per-example losses, with no .grad at all
def scratch_epoch(W, b, batches, lr):
    seen = []
    for X, y in batches:
        each = F.cross_entropy(class_scores(X, W, b), y, reduction="none")
        dW, db = torch.autograd.grad(each.mean(), [W, b])
        with torch.no_grad():
            W.sub_(dW, alpha=lr)
            b.sub_(db, alpha=lr)
        seen.extend(each.tolist())
    return sum(seen) / len(seen)

# %% wrong scratch_epoch divided-twice: divides the gradient of a mean loss by the batch size again
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for param in params:
            param -= lr * param.grad / batch_size
            param.grad.zero_()


def scratch_epoch(W, b, batches, lr):
    """Train W and b in place for one epoch, and return the mean loss per example."""
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        sgd([W, b], lr, len(y))
        total += l.item() * len(y)
        n += len(y)
    return total / n

# %% wrong scratch_epoch gradients-pile-up: clears the gradient of W but never that of b
def scratch_epoch(W, b, batches, lr):
    running = 0
    count = 0
    for images, labels in batches:
        loss = F.cross_entropy(images @ W + b, labels)
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad.zero_()
        running += loss.item() * labels.shape[0]
        count += labels.shape[0]
    return running / count

# %% wrong scratch_epoch rebinds: rebinds W and b, so the caller's tensors never change
def scratch_epoch(W, b, batches, lr):
    loss_sum, examples = 0.0, 0
    for X, y in batches:
        scores = class_scores(X, W, b)
        loss = F.cross_entropy(scores, y)
        loss.backward()
        W = (W - lr * W.grad).detach().requires_grad_()
        b = (b - lr * b.grad).detach().requires_grad_()
        loss_sum += len(X) * loss.item()
        examples += len(X)
    return loss_sum / examples

# %% wrong scratch_epoch summed-loss: TWO steps on the summed loss; and divides the total by the number of batches
def scratch_epoch(W, b, batches, lr):
    epoch_loss = 0.0
    for X, y in batches:
        W.grad = b.grad = None
        loss = F.cross_entropy(class_scores(X, W, b), y, reduction="sum")
        epoch_loss += loss.item()
        loss.backward()
        with torch.no_grad():
            for p in (W, b):
                p -= lr * p.grad
    return epoch_loss / len(batches)

# %% right train_classifier: its own Module subclass, and the functional loss
class SoftmaxRegression(nn.Module):
    def __init__(self, d, q):
        super().__init__()
        self.fc = nn.Linear(d, q)
        for p in self.fc.parameters():
            nn.init.constant_(p, 0.0)

    def forward(self, pictures):
        return self.fc(torch.flatten(pictures, 1))


def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = SoftmaxRegression(num_inputs, num_classes)
    opt = torch.optim.SGD(model.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            F.cross_entropy(model(X), y).backward()
            opt.step()
            opt.zero_grad()
    return model

# %% wrong train_classifier random-start: only the weight starts at zero, the bias stays random
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    def init_weights(m):
        if type(m) == nn.Linear:
            nn.init.zeros_(m.weight)

    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    net.apply(init_weights)
    loss = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            trainer.zero_grad()
            l = loss(net(X), y)
            l.backward()
            trainer.step()
    return net

# %% wrong train_classifier no-flatten: flattens in the loop, so the returned network cannot take pictures
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    """Build softmax regression from ready-made parts, train it from zero, and return it."""
    model = nn.Linear(num_inputs, num_classes)
    model.weight.data.fill_(0)
    model.bias.data.fill_(0)
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(model.parameters(), lr)
    for e in range(num_epochs):
        for images, labels in batches:
            images = images.reshape(-1, num_inputs)
            optimizer.zero_grad()
            criterion(model(images), labels).backward()
            optimizer.step()
    return model

# %% wrong train_classifier one-epoch: the return is inside the epoch loop
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    layer = nn.Linear(num_inputs, num_classes)
    with torch.no_grad():
        layer.weight.zero_()
        layer.bias.zero_()
    net = nn.Sequential(nn.Flatten(), layer)
    sgd = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            cost = F.cross_entropy(net(X), y)
            sgd.zero_grad()
            cost.backward()
            sgd.step()
        return net

# %% wrong train_classifier optimiser-options+double-softmax: TWO a Softmax layer ends the network; and the optimiser has momentum
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(
        nn.Flatten(),
        nn.Linear(num_inputs, num_classes),
        nn.Softmax(dim=1),
    )
    nn.init.zeros_(net[1].weight)
    nn.init.zeros_(net[1].bias)
    loss_fn = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr, momentum=0.9)
    for epoch in range(num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            loss_fn(net(X), y).backward()
            optimizer.step()
    return net

# %% right repaired_classifier: reuses flatten_images, log_softmax with nll_loss
def repaired_classifier(net, batches, lr):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        net.zero_grad()
        log_probs = net(flatten_images(pictures)).log_softmax(dim=1)
        F.nll_loss(log_probs, answers).backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: the pixels are still not scaled
def repaired_classifier(net, batches, lr):
    """One epoch of minibatch SGD on batches of raw uint8 images."""
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    net.train()  # fix 1
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        output = net(rows)  # fix 2
        cost = criterion(output, answers)
        trainer.zero_grad()  # fix 3
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier gradients-pile-up: zero_grad was moved out of the loop, so gradients pile up
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    trainer.zero_grad()
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float() / 255
        cost = criterion(net(rows), answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier extra-division: divides by 255 after flatten_images has scaled already
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = flatten_images(pictures) / 255.0
        output = net(rows)
        cost = criterion(output, answers)
        cost.backward()
        trainer.step()
        trainer.zero_grad()
    return net

# %% wrong repaired_classifier not-scaled+softmax-before-loss: TWO the softmax is still there; and each batch is standardised instead of divided by 255
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        trainer.zero_grad()
        rows = pictures.flatten(1).float()
        rows = (rows - rows.mean()) / rows.std()
        output = F.softmax(net(rows), dim=-1)
        cost = criterion(output, answers)
        cost.backward()
        trainer.step()

# %% right confusion_matrix: index_put_ with accumulate
def confusion_matrix(predicted, y, num_classes):
    table = torch.zeros((num_classes, num_classes), dtype=torch.long)
    ones = torch.ones(len(y), dtype=torch.long)
    return table.index_put_((y.long(), predicted.long()), ones, accumulate=True)

# %% wrong confusion_matrix repeats-counted-once: += with index tensors counts a repeated pair only once
def confusion_matrix(predicted, y, num_classes):
    """Entry (i, j) counts the examples of class i that were predicted as class j."""
    C = torch.zeros(num_classes, num_classes, dtype=torch.int64)
    C[y, predicted] += 1
    return C

# %% wrong confusion_matrix transposed: rows are the predictions and columns the true classes
def confusion_matrix(predicted, y, num_classes):
    cm = torch.zeros(num_classes, num_classes)
    for i, j in zip(predicted, y):
        cm[i][j] += 1
    return cm

# %% wrong confusion_matrix width-from-labels: bincount without minlength fails when the last cell is empty
def confusion_matrix(predicted, y, num_classes):
    cell = y * num_classes + predicted
    return torch.bincount(cell).view(num_classes, num_classes)

# %% wrong confusion_matrix size-from-data+shares-for-counts: TWO takes the size from the labels that occur; and turns each row into shares
def confusion_matrix(predicted, y, num_classes):
    classes = y.unique()
    matrix = torch.tensor([[((y == i) & (predicted == j)).sum().item() for j in classes] for i in classes])
    return matrix / matrix.sum(dim=1, keepdim=True)

# %% right worst_mistakes: sorts a Python list of the wrong rows by their loss
def worst_mistakes(scores, y, k):
    loss = (scores.logsumexp(1) - scores.gather(1, y[:, None])[:, 0]).tolist()
    wrong = [i for i in range(len(y)) if scores[i].argmax() != y[i]]
    wrong.sort(key=loss.__getitem__, reverse=True)
    return wrong[:k]

# %% wrong worst_mistakes positions-among-mistakes: returns positions among the mistakes, not rows of scores
def worst_mistakes(scores, y, k):
    """The row numbers of at most k misclassified examples, by falling loss."""
    mask = scores.argmax(dim=1) != y
    losses = F.cross_entropy(scores[mask], y[mask], reduction="none")
    return losses.argsort(descending=True)[:k]

# %% wrong worst_mistakes right-ones-fill-up: zeroes the loss of right rows, so they fill up the result when there are fewer than k mistakes
def worst_mistakes(scores, y, k):
    ce = nn.CrossEntropyLoss(reduction="none")(scores, y)
    ce = ce * (scores.argmax(1) != y)
    _, idx = torch.topk(ce, min(k, len(ce)))
    return idx.tolist()

# %% wrong worst_mistakes ranks-by-confidence: ranks by the confidence of the wrong guess, not by the loss
def worst_mistakes(scores, y, k):
    conf, pred = torch.softmax(scores, dim=1).max(dim=1)
    rows = torch.where(pred != y)[0]
    order = torch.argsort(-conf[rows])
    return rows[order][:k]

# %% wrong worst_mistakes not-filtered+wrong-ranking: TWO does not restrict to the misclassified rows; and sorts from the lowest loss up
def worst_mistakes(scores, y, k):
    per_example = F.cross_entropy(scores, y, reduction="none")
    values, indices = torch.sort(per_example)
    return indices[:k]

# %% right polynomial_features: running product along repeated columns
def polynomial_features(x, degree):
    return x.repeat(1, degree).cumprod(dim=1)

# %% wrong polynomial_features powers-from-zero: the powers run from 0 to degree - 1
def polynomial_features(x, degree):
    """The powers 1 to degree of the column x, side by side."""
    return torch.cat([x**i for i in range(degree)], dim=1)

# %% wrong polynomial_features dtype: fills a float32 buffer, losing the dtype of x
def polynomial_features(x, degree):
    n = x.shape[0]
    features = torch.zeros(n, degree)
    for d in range(1, degree + 1):
        features[:, d - 1] = x[:, 0] ** d
    return features

# %% wrong polynomial_features squared-each-time: squares the last column instead of multiplying it by x
def polynomial_features(x, degree):
    cols = [x]
    while len(cols) < degree:
        cols.append(cols[-1] * cols[-1])
    return torch.hstack(cols)

# %% wrong polynomial_features columns-stacked: TWO the range stops one power short; and stack adds a third axis
def polynomial_features(x, degree):
    powers = []
    for p in range(1, degree):
        powers.append(torch.pow(x, p))
    return torch.stack(powers, dim=1)

# %% right bias_and_variance: var_mean with no correction, and mse_loss
def bias_and_variance(predictions, truth):
    spread, average = torch.var_mean(predictions, dim=0, correction=0)
    return F.mse_loss(average, truth).item(), spread.mean().item()

# %% wrong bias_and_variance sample-variance: var divides by runs - 1
def bias_and_variance(predictions, truth):
    """The squared bias and the variance, averaged over the points."""
    bias2 = ((predictions.mean(0) - truth) ** 2).mean()
    variance = predictions.var(0).mean()
    return bias2, variance

# %% wrong bias_and_variance squared-too-late: averages the bias over the points before squaring
def bias_and_variance(predictions, truth):
    f_bar = torch.mean(predictions, dim=0)
    bias = torch.mean(f_bar - truth)
    var = torch.mean((predictions - f_bar) ** 2)
    return bias.item() ** 2, var.item()

# %% wrong bias_and_variance whole-error: measures the variance around the truth, not around the mean prediction
def bias_and_variance(predictions, truth):
    runs, m = predictions.shape
    b, v = 0.0, 0.0
    for j in range(m):
        column = predictions[:, j]
        b += float(column.mean() - truth[j]) ** 2
        v += float((column - truth[j]).square().sum()) / runs
    return b / m, v / m

# %% wrong bias_and_variance bias-not-squared+variance-over-points: TWO the bias is an absolute value, not a square; and the variance is pooled over all entries
def bias_and_variance(predictions, truth):
    mean_pred = predictions.mean(dim=0)
    return (mean_pred - truth).abs().mean(), predictions.var(unbiased=False)

# %% right validation_split: boolean mask from random.sample
import random


def validation_split(X, y, num_valid):
    held_out = torch.zeros(len(X), dtype=torch.bool)
    held_out[random.sample(range(len(X)), num_valid)] = True
    return X[~held_out], y[~held_out], X[held_out], y[held_out]

# %% wrong validation_split order-of-results: returns in scikit-learn's order
def validation_split(X, y, num_valid):
    idx = torch.randperm(X.shape[0])
    val_idx, train_idx = idx[:num_valid], idx[num_valid:]
    X_train, X_valid = X[train_idx], X[val_idx]
    y_train, y_valid = y[train_idx], y[val_idx]
    return X_train, X_valid, y_train, y_valid

# %% wrong validation_split not-shuffled: seeds inside, so every call makes the same choice
def validation_split(X, y, num_valid):
    """X_train, y_train, X_valid, y_valid, with num_valid random examples for validation."""
    torch.manual_seed(42)
    order = torch.randperm(len(y))
    X, y = X[order], y[order]
    cut = len(y) - num_valid
    return X[:cut], y[:cut], X[cut:], y[cut:]

# %% wrong validation_split rows-repeat: draws the validation rows with replacement
def validation_split(X, y, num_valid):
    n = len(X)
    valid = torch.randint(0, n, (num_valid,)).tolist()
    train = [i for i in range(n) if i not in valid]
    return X[train], y[train], X[valid], y[valid]

# %% wrong validation_split sizes-swapped+labels-mixed-up: TWO shuffles X and y separately; and gives num_valid rows to training
def validation_split(X, y, num_valid):
    n = X.size(0)
    Xs = X[torch.randperm(n)]
    ys = y[torch.randperm(n)]
    return Xs[:num_valid], ys[:num_valid], Xs[num_valid:], ys[num_valid:]

# %% right k_fold_rows: generator, with a random fold number for every row
def k_fold_rows(n, k):
    fold_of = torch.randperm(n) % k
    rows = torch.arange(n)
    for j in range(k):
        yield rows[fold_of != j], rows[fold_of == j]

# %% wrong k_fold_rows remainder-in-one-fold: the last fold takes the whole remainder
def k_fold_rows(n, k):
    """For each of k random folds, the pair (row numbers to train on, row numbers to validate on)."""
    perm = torch.randperm(n)
    fold_size = n // k
    result = []
    for j in range(k):
        start = j * fold_size
        end = n if j == k - 1 else start + fold_size
        result.append((torch.cat([perm[:start], perm[end:]]), perm[start:end]))
    return result

# %% wrong k_fold_rows folds-drawn-apart: shuffles again for every fold, so the folds overlap
import random


def k_fold_rows(n, k):
    indices = list(range(n))
    pairs = []
    for i in range(k):
        random.shuffle(indices)
        valid = indices[i::k]
        train = [r for r in indices if r not in valid]
        pairs.append((train, valid))
    return pairs

# %% wrong k_fold_rows number-of-folds: chunk gives uneven folds, and sometimes fewer than k
def k_fold_rows(n, k):
    parts = torch.randperm(n).chunk(k)
    return [(torch.cat(parts[:j] + parts[j + 1 :]), part) for j, part in enumerate(parts)]

# %% wrong k_fold_rows rows-left-out+not-shuffled: TWO never shuffles; and the remainder rows are in no fold
def k_fold_rows(n, k):
    size = n // k
    rows = list(range(n))
    out = []
    for f in range(k):
        lo, hi = f * size, (f + 1) * size
        out.append((rows[:lo] + rows[hi:], rows[lo:hi]))
    return out

# %% right cross_validate: fills one column of out-of-fold predictions
def cross_validate(fit, X, y, folds):
    out_of_fold = torch.empty_like(y)
    for learn, held in folds:
        out_of_fold[held] = fit(X[learn], y[learn])(X[held])
    return (out_of_fold - y).pow(2).mean().item()

# %% wrong cross_validate mean-of-means: plain mean of the folds' errors, whatever their sizes
def cross_validate(fit, X, y, folds):
    errors = [error_of(fit(X[tr], y[tr]), X[va], y[va]) for tr, va in folds]
    return sum(errors) / len(errors)

# %% wrong cross_validate fitted-on-all: fits on all the rows, including the validation fold
def cross_validate(fit, X, y, folds):
    """The mean squared error when each example is predicted by the model that did not train on it."""
    sse = 0.0
    for train_rows, valid_rows in folds:
        model = fit(X, y)
        pred = model(X[valid_rows])
        sse += ((pred - y[valid_rows]) ** 2).sum().item()
    return sse / len(X)

# %% wrong cross_validate halved: keeps the half of chapter 01's loss
def squared_loss(y_hat, y):
    return (y_hat - y.reshape(y_hat.shape)) ** 2 / 2


def cross_validate(fit, X, y, folds):
    losses = []
    for fold in folds:
        net = fit(X[fold[0]], y[fold[0]])
        losses.append(squared_loss(net(X[fold[1]]), y[fold[1]]))
    return float(torch.cat(losses).mean())

# %% wrong cross_validate pair-swapped+root-taken: TWO unpacks each pair the wrong way round; and returns the root of the error
def cross_validate(fit, X, y, folds):
    total, count = 0, 0
    for valid, train in folds:
        model = fit(X[train], y[train])
        total += error_of(model, X[valid], y[valid]) * len(valid)
        count += len(valid)
    return (total / count) ** 0.5

# %% right gaussian_prior_steps: written with the variance, logarithms split
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    v = tau**2
    half = sympy.Rational(1, 2)
    penalty = half * Q / v
    return [
        sympy.exp(-half * w**2 / v) / (tau * sympy.sqrt(2 * sympy.pi)),
        d * sympy.log(tau) + half * d * sympy.log(2 * sympy.pi) + penalty,
        penalty + L * n / sigma**2,
        sigma**2 / v / n,
    ]

# %% wrong gaussian_prior_steps constant-not-d-times: the constant of step 2 is not multiplied by d
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    """One weight's density, minus the log of the whole prior, what we minimise, and lambda."""
    step1 = 1 / (tau * sympy.sqrt(2 * sympy.pi)) * sympy.exp(-(w**2) / (2 * tau**2))
    step2 = sympy.log(tau * sympy.sqrt(2 * sympy.pi)) + Q / (2 * tau**2)
    step3 = n / sigma**2 * L + Q / (2 * tau**2)
    step4 = sigma**2 / (n * tau**2)
    return step1, step2, step3, step4

# %% wrong gaussian_prior_steps half-in-decay: lambda keeps the half that belongs to the penalty
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    from sympy import exp, log, pi, sqrt

    c = tau * sqrt(2 * pi)
    density = exp(-w * w / (2 * tau * tau)) / c
    neg_log_prior = d * log(c) + Q / (2 * tau * tau)
    objective = n * L / sigma**2 + Q / (2 * tau * tau)
    lam = sigma**2 / (2 * n * tau**2)
    return density, neg_log_prior, objective, lam

# %% wrong gaussian_prior_steps brackets: missing brackets put tau squared in the numerator of the density's exponent
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    a = sympy.exp(-w**2 / 2 * tau**2) / (sympy.sqrt(2 * sympy.pi) * tau)
    b = d * sympy.log(sympy.sqrt(2 * sympy.pi) * tau) + Q / (2 * tau**2)
    c = (n * L) / (sigma**2) + Q / (2 * tau**2)
    e = (sigma / tau) ** 2 / n
    return a, b, c, e

# %% wrong gaussian_prior_steps constants-kept+upside-down: TWO step 3 keeps the prior's constant; and lambda is upside down
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    norm = tau * sympy.sqrt(2 * sympy.pi)
    prior = sympy.exp(-(w**2) / (2 * tau**2)) / norm
    nlp = Q / (2 * tau**2) + d * sympy.log(norm)
    total = n * L / sigma**2 + nlp
    return prior, nlp, total, n * tau**2 / sigma**2

# %% right penalised_loss: one half in front of both terms
def penalised_loss(X, y, w, b, decay):
    fit_term = F.mse_loss(torch.addmm(b, X, w), y)
    flat = w.flatten()
    return 0.5 * (fit_term + decay * flat.dot(flat))

# %% wrong penalised_loss half-missing: the data term has no half
def penalised_loss(X, y, w, b, decay):
    """The mean loss, plus the penalty on the weights."""
    loss = nn.MSELoss()
    return loss(X @ w + b, y) + decay / 2 * torch.sum(w**2)

# %% wrong penalised_loss not-squared: the norm is not squared
def penalised_loss(X, y, w, b, decay):
    y_hat = torch.matmul(X, w) + b
    L = ((y_hat - y) ** 2 / 2).mean()
    penalty = (decay / 2) * torch.norm(w)
    return L + penalty

# %% wrong penalised_loss penalty-averaged: divides the penalty by n too
def penalised_loss(X, y, w, b, decay):
    m = len(y)
    err = X @ w + b - y
    return (err.pow(2).sum() + decay * w.pow(2).sum()) / (2 * m)

# %% wrong penalised_loss bias-decays+summed-loss: TWO sums the data term instead of averaging; and penalises the bias
def l2_penalty(params):
    return sum(p.pow(2).sum() for p in params) / 2


def penalised_loss(X, y, w, b, decay):
    residual = y - (X @ w + b)
    return 0.5 * residual.square().sum() + decay * l2_penalty([w, b])

# %% right ridge_solution: centres the data and recovers the bias from the means
def ridge_solution(X, y, decay):
    x_bar, y_bar = X.mean(dim=0), y.mean(dim=0)
    Z = X - x_bar
    gram = Z.T @ Z / len(X)
    gram.diagonal().add_(decay)
    w = torch.linalg.solve(gram, Z.T @ (y - y_bar) / len(X))
    return w, y_bar - x_bar @ w

# %% wrong ridge_solution no-n: leaves out the factor n
def ridge_solution(X, y, decay):
    """The w and b with the smallest penalised loss."""
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1, dtype=X.dtype)], dim=1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[d, d] = 0
    theta = torch.linalg.solve(A.T @ A + decay * D, A.T @ y)
    return theta[:d], theta[d]

# %% wrong ridge_solution wrong-entry-free: zeroes the first diagonal entry although the ones are the last column
def ridge_solution(X, y, decay):
    A = torch.hstack((X, torch.ones_like(y)))
    D = torch.eye(A.shape[1]).to(X.dtype)
    D[0][0] = 0.0
    lhs = A.t().mm(A) + len(X) * decay * D
    rhs = A.t().mm(y)
    theta = torch.inverse(lhs).mm(rhs)
    w = theta[:-1]
    b = theta[-1]
    return w, b

# %% wrong ridge_solution bias-shape: b has shape (1, 1)
def ridge_solution(X, y, decay):
    n, d = X.size()
    A = F.pad(X, (0, 1), value=1.0)
    D = torch.diag(torch.tensor([1.0] * d + [0.0], dtype=X.dtype))
    w, b = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y).split([d, 1])
    return w, b

# %% wrong ridge_solution bias-decays: TWO penalises the bias; and converts everything to float32
def ridge_solution(X, y, decay):
    X, y = X.float(), y.float()
    n = X.shape[0]
    A = torch.cat((X, torch.ones(n, 1)), 1)
    I = torch.eye(A.shape[1])
    sol = torch.linalg.solve(A.T @ A + n * decay * I, A.T @ y)
    return sol[:-1], sol[-1]

# %% right decaying_sgd: one group per parameter, chosen by its number of axes
def decaying_sgd(net, lr, decay):
    groups = [{"params": [p], "weight_decay": decay if p.ndim > 1 else 0.0} for p in net.parameters()]
    return torch.optim.SGD(groups, lr=lr)

# %% wrong decaying_sgd bias-decays: the bias group inherits the optimiser's default decay
def decaying_sgd(net, lr, decay):
    """An SGD optimiser for net that decays the weights but not the biases."""
    weights = [p for name, p in net.named_parameters() if "weight" in name]
    biases = [p for name, p in net.named_parameters() if "bias" in name]
    return torch.optim.SGD([{"params": weights}, {"params": biases}], lr=lr, weight_decay=decay)

# %% wrong decaying_sgd text-too-narrow: tests for ".bias", which misses the bias of a bare nn.Linear
def decaying_sgd(net, lr, decay):
    with_decay, no_decay = [], []
    for name, param in net.named_parameters():
        if name.endswith(".bias"):
            no_decay.append(param)
        else:
            with_decay.append(param)
    optimizer = torch.optim.SGD(
        [{"params": with_decay, "weight_decay": decay}, {"params": no_decay, "weight_decay": 0}], lr=lr
    )
    return optimizer

# %% wrong decaying_sgd no-decay: the group's key is "decay", which SGD silently ignores
def decaying_sgd(net, lr, decay):
    layers = [m for m in net.modules() if isinstance(m, nn.Linear)]
    g1 = dict(params=[m.weight for m in layers], decay=decay)
    g2 = dict(params=[m.bias for m in layers], decay=0)
    return torch.optim.SGD([g1, g2], lr=lr)

# %% wrong decaying_sgd parameter-left-out: TWO the biases are not given to the optimiser; and the decay is doubled
def decaying_sgd(net, lr, decay):
    params = (t for n, t in net.named_parameters() if not n.endswith("bias"))
    return torch.optim.SGD(params, lr=lr, weight_decay=2 * decay)

# %% right NoisyLinear: early return, noise drawn into an empty tensor
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super(NoisyLinear, self).__init__()
        self.sd = float(noise)
        self.linear = nn.Linear(in_features=num_inputs, out_features=num_outputs)

    def forward(self, X):
        if not self.training:
            return self.linear(X)
        jitter = torch.empty_like(X).normal_(0.0, self.sd)
        return self.linear(X + jitter)

# %% wrong NoisyLinear noise-when-evaluating: tests the method self.train, which is always true
class NoisyLinear(nn.Module):
    """A linear layer whose inputs get noise, in training mode only."""

    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.train:
            X = X + torch.normal(0, self.noise, size=X.shape)
        return self.linear(X)

# %% wrong NoisyLinear changes-input: adds the noise in place, changing the caller's data
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.noise = noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        if self.training == True:
            X += torch.randn(X.size()) * self.noise
        out = self.linear(X)
        return out

# %% wrong NoisyLinear noise-shared: one noise vector is shared by all the rows
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.num_inputs, self.std = num_inputs, noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        eps = self.std * torch.randn(self.num_inputs) if self.training else 0
        return self.linear(X + eps)

# %% wrong NoisyLinear noise-on-outputs+uniform-noise: TWO the noise is uniform; and it is added to the output
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        y = self.linear(X)
        if self.training:
            return y + self.noise * torch.rand_like(y)
        else:
            return y

# %% right predictions_of: try and finally, restoring the mode of every part
def predictions_of(net, X):
    modes = {part: part.training for part in net.modules()}
    try:
        with torch.set_grad_enabled(False):
            return net.eval()(X)
    finally:
        for part, mode in modes.items():
            part.training = mode

# %% wrong predictions_of mode-not-restored: always ends in training mode
def predictions_of(net, X):
    """The outputs of net in evaluation mode. Its mode is left as it was."""
    net.eval()
    with torch.no_grad():
        preds = net(X)
    net.train()
    return preds

# %% wrong predictions_of layers-not-restored: restores the flag of the top module only, not of its parts
@torch.no_grad()
def predictions_of(net, X):
    old_mode = net.training
    net.eval()
    y_hat = net(X)
    net.training = old_mode
    return y_hat

# %% wrong predictions_of mode-not-restored: returns before the mode is restored
def predictions_of(net, X):
    was_training = net.training
    net.train(False)
    with torch.no_grad():
        return net(X)
    if was_training:
        net.train()

# %% wrong predictions_of recording+mode-read-late: TWO reads the mode after eval(); and autograd still records
def predictions_of(net, X):
    net.eval()
    mode = net.training
    output = net(X)
    net.train(mode)
    return output

# %% right stop_early: while loop on the distance from the best epoch, cloned tensors
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    history, best_at, snapshot = [], 0, None
    while len(history) < max_epochs:
        train_epoch()
        history.append(valid_error())
        now = len(history) - 1
        if snapshot is None or history[now] < history[best_at]:
            best_at = now
            snapshot = {key: value.clone() for key, value in net.state_dict().items()}
        elif now - best_at >= patience:
            break
    if snapshot is not None:
        net.load_state_dict(snapshot)
    return history

# %% wrong stop_early keeps-last: the snapshot is a shallow copy that shares memory with the network
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    """Trains net until it stops improving, restores its best epoch, and returns the validation errors."""
    errors = []
    best = float("inf")
    wait = 0
    for epoch in range(max_epochs):
        train_epoch()
        err = valid_error()
        errors.append(err)
        if err < best:
            best = err
            best_state = net.state_dict().copy()
            wait = 0
        else:
            wait += 1
            if wait == patience:
                break
    net.load_state_dict(best_state)
    return errors

# %% wrong stop_early keeps-last: does not restore the best epoch when max_epochs ends the run
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errs, lowest, left = [], torch.inf, patience
    for _ in range(max_epochs):
        train_epoch()
        errs.append(valid_error())
        if errs[-1] < lowest:
            lowest, left = errs[-1], patience
            saved = copy.deepcopy(net.state_dict())
            continue
        left -= 1
        if left == 0:
            net.load_state_dict(saved)
            return errs
    return errs

# %% wrong stop_early count-not-reset: never resets the counter after an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    val_errors = []
    best_net = None
    bad_epochs = 0
    for i in range(max_epochs):
        train_epoch()
        e = valid_error()
        if i == 0 or e < min(val_errors):
            best_net = copy.deepcopy(net)
        else:
            bad_epochs += 1
        val_errors.append(e)
        if bad_epochs >= patience:
            break
    net.load_state_dict(best_net.state_dict())
    return torch.tensor(val_errors)

# %% wrong stop_early keeps-last+tie-counts-as-better: TWO a tie counts as an improvement; and rebinds net instead of loading the snapshot
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    record = []
    counter = 0
    while counter < patience and len(record) < max_epochs:
        train_epoch()
        current = valid_error()
        record.append(current)
        if current == min(record):
            best_model = copy.deepcopy(net)
            counter = 0
        else:
            counter += 1
    net = best_model
    return record

# %% right best_classifier: full-batch descent with decay, steps chosen by the folds' summed curve, then refit
def best_classifier(X, y):
    def descend(rows, labels, steps, watch=None):
        centre = rows.mean(0)
        rows = rows - centre
        layer = nn.Linear(rows.shape[1], 10)
        nn.init.zeros_(layer.weight)
        nn.init.zeros_(layer.bias)
        opt = decaying_sgd(layer, 0.2, 0.01)
        curve = []
        for _ in range(steps):
            opt.zero_grad()
            F.cross_entropy(layer(rows), labels).backward()
            opt.step()
            if watch is not None:
                curve.append(F.cross_entropy(predictions_of(layer, watch[0] - centre), watch[1]).item())
        return (lambda new: layer(new - centre)), curve

    curves = [descend(X[tr], y[tr], 150, (X[va], y[va]))[1] for tr, va in k_fold_rows(len(X), 5)]
    steps = int(torch.tensor(curves).sum(0).argmin()) + 1
    return descend(X, y, steps)[0]

# %% wrong best_classifier global-variable: trains on the notebook's practice data instead of its arguments
def best_classifier(X, y):
    """A linear classifier, trained on these rows and their partly wrong labels."""
    mu = practice_X.mean(0)
    net = nn.Linear(784, 10)
    opt = decaying_sgd(net, 0.1, 0.02)
    for epoch in range(25):
        for idx in torch.randperm(1000).split(100):
            opt.zero_grad()
            F.cross_entropy(net(practice_X[idx] - mu), practice_y[idx]).backward()
            opt.step()
    return lambda rows: net(rows - mu)

# %% wrong best_classifier not-centred: trains on centred rows, but the returned network does not centre
def best_classifier(X, y):
    Xc = X - X.mean(dim=0)
    model = nn.Sequential(nn.Linear(784, 10))
    loader = torch.utils.data.DataLoader(torch.utils.data.TensorDataset(Xc, y), batch_size=100, shuffle=True)
    optimizer = decaying_sgd(model, lr=0.1, decay=0.02)
    loss_fn = nn.CrossEntropyLoss()
    for _ in range(20):
        for xb, yb in loader:
            loss = loss_fn(model(xb), yb)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
    model.eval()
    return model

# %% wrong best_classifier not-linear: has a hidden layer with a ReLU, so it is not linear
class MyNet(nn.Module):
    def __init__(self, mean):
        super().__init__()
        self.register_buffer("mean", mean)
        self.body = nn.Sequential(nn.Linear(784, 64), nn.ReLU(), nn.Linear(64, 10))

    def forward(self, X):
        return self.body(X - self.mean)


def best_classifier(X, y):
    net = MyNet(X.mean(0))
    trainer = decaying_sgd(net, 0.1, 0.01)
    for epoch in range(30):
        for i in range(0, len(X), 100):
            trainer.zero_grad()
            F.cross_entropy(net(X[i : i + 100]), y[i : i + 100]).backward()
            trainer.step()
    return net

# %% wrong best_classifier classes-for-scores: TWO early stopping watches the training loss, so it memorises; and the model returns class indices, not scores
def best_classifier(X, y):
    X_tr, y_tr, X_va, y_va = validation_split(X, y, 200)
    m = X_tr.mean(0)
    lin = nn.Linear(X.shape[1], 10)
    sgd = torch.optim.SGD(lin.parameters(), lr=0.3)

    def one_epoch():
        for rows in torch.randperm(len(X_tr)).split(100):
            sgd.zero_grad()
            F.cross_entropy(lin(X_tr[rows] - m), y_tr[rows]).backward()
            sgd.step()

    def val_loss():
        return F.cross_entropy(predictions_of(lin, X_tr - m), y_tr).item()

    stop_early(lin, one_epoch, val_loss, 10, 200)

    def classify(images):
        return predictions_of(lin, images - m).argmax(dim=1)

    return classify

# %% right laplace_likelihood_steps: lets SymPy solve for the scale
def laplace_likelihood_steps(a, s, n, A):
    constant = sympy.log(2) + sympy.log(s)
    nll = n * constant + A / s
    (best,) = sympy.solve(sympy.diff(nll, s), s)
    return constant + a / s, nll, best

# %% wrong laplace_likelihood_steps two-lost: drops the 2 of the normalising constant
def laplace_likelihood_steps(a, s, n, A):
    """Minus the log of one density, the negative log-likelihood of n examples, and the best scale."""
    one = sympy.log(s) + a / s
    all_n = n * sympy.log(s) + A / s
    best_s = A / n
    return one, all_n, best_s

# %% wrong laplace_likelihood_steps extra-factor: differentiates log(2s) as 2/s, giving half the best scale
def laplace_likelihood_steps(a, s, n, A):
    step1 = -sympy.log(sympy.exp(-a / s) / (2 * s))
    step2 = n * sympy.log(2 * s) + A / s
    step3 = A / (2 * n)
    return step1, step2, step3

# %% wrong laplace_likelihood_steps sum-n-times: multiplies the sum A by n again in step 2
def laplace_likelihood_steps(a, s, n, A):
    return (
        a / s + sympy.log(2 * s),
        n * (A / s + sympy.log(2 * s)),
        A / n,
    )

# %% wrong laplace_likelihood_steps log-likelihood+upside-down: TWO step 1 is the log density without the minus; and the best scale is upside down
def laplace_likelihood_steps(a, s, n, A):
    log = sympy.log
    e1 = log(1 / (2 * s)) - a / s
    e2 = A / s + n * log(2 * s)
    e3 = n / A
    return [e1, e2, e3]

# %% right absolute_loss: the two one-sided parts added up
def absolute_loss(y_hat, y):
    r = y_hat - y.view_as(y_hat)
    return F.relu(r) + F.relu(-r)

# %% wrong absolute_loss broadcast: a flat y broadcasts to n by n
def absolute_loss(y_hat, y):
    """The size of each residual, in the shape of y_hat."""
    return torch.abs(y_hat - y)

# %% wrong absolute_loss no-slope-at-zero: the root of the square has a nan gradient at zero
def absolute_loss(y_hat, y):
    diff = y_hat - y.reshape(-1, 1)
    return torch.sqrt(diff**2)

# %% wrong absolute_loss needs-other-shape: squeezes both, so the result is flat
def absolute_loss(y_hat, y):
    y_hat = y_hat.squeeze()
    y = y.squeeze()
    return (y - y_hat).abs()

# %% wrong absolute_loss reduced-too-early+halved: TWO keeps the half; and returns the mean
def absolute_loss(y_hat, y):
    l = abs(y_hat - y.reshape(y_hat.shape)) / 2
    return l.mean()

# %% right best_constant: tries every label as the constant
def best_constant(y):
    return min(y.tolist(), key=lambda c: (y - c).abs().sum().item())

# %% wrong best_constant not-sorted: takes the middle entry without sorting
def best_constant(y):
    """The constant prediction with the smallest absolute loss."""
    n = len(y)
    if n % 2 == 1:
        return y[n // 2].item()
    return ((y[n // 2 - 1] + y[n // 2]) / 2).item()

# %% wrong best_constant position-returned: returns the position of the best label, not its value
def best_constant(y):
    totals = (y[:, None] - y[None, :]).abs().sum(dim=1)
    return totals.argmin().item()

# %% wrong best_constant count-off-by-one: uses the one-based position of the median as an index
def best_constant(y):
    ordered, _ = torch.sort(y)
    middle = (y.numel() + 1) // 2
    return float(ordered[middle])

# %% wrong best_constant: TWO takes the mean, not the median; and takes absolute values of the labels
def best_constant(y):
    c = torch.abs(y).sum() / len(y)
    return c

# %% right sigmoid: two branches from the exponential of minus the size
def sigmoid(o):
    positive = o >= 0
    e = torch.exp(torch.where(positive, -o, o))
    return torch.where(positive, 1 / (1 + e), e / (1 + e))

# %% wrong sigmoid overflow: exp(o) / (1 + exp(o)) is nan for large scores
def sigmoid(o):
    """The probability of yes, for each score."""
    exp_o = o.exp()
    return exp_o / (1 + exp_o)

# %% wrong sigmoid probability-of-no: no minus in the exponent, so it is the probability of no
def sigmoid(o):
    return 1.0 / (1.0 + torch.exp(o))

# %% wrong sigmoid ready-made: uses the ready-made softmax
def sigmoid(o):
    both = torch.stack([torch.zeros_like(o), o], dim=-1)
    return torch.softmax(both, dim=-1)[..., 1]

# %% wrong sigmoid brackets+scores-shifted: TWO subtracts the largest score as for softmax; and lacks the brackets round the denominator
def sigmoid(o):
    z = o - o.max()
    return 1 / 1 + torch.exp(-z)

# %% right logistic_steps: builds each step on the last, with subs and diff
def logistic_steps(o, p, y):
    yes = sympy.exp(o) / (sympy.exp(0) + sympy.exp(o))
    bernoulli = p**y * (1 - p) ** (1 - y)
    loss = -(y * sympy.log(p) + (1 - y) * sympy.log(1 - p)).subs(p, yes)
    return yes, bernoulli, loss, sympy.simplify(loss.diff(o))

# %% wrong logistic_steps label-minus-prediction: the derivative has the wrong sign
def logistic_steps(o, p, y):
    """The probability of yes; that of the label y; the loss; its derivative by the score."""
    s1 = 1 / (1 + sympy.exp(-o))
    s2 = p**y * (1 - p) ** (1 - y)
    s3 = sympy.log(1 + sympy.exp(o)) - y * o
    s4 = y - s1
    return s1, s2, s3, s4

# %% wrong logistic_steps p-for-score: the loss is left in terms of p
def logistic_steps(o, p, y):
    prob_yes = sympy.exp(o) / (1 + sympy.exp(o))
    prob_label = y * p + (1 - y) * (1 - p)
    loss = -y * sympy.log(p) - (1 - y) * sympy.log(1 - p)
    grad = prob_yes - y
    return prob_yes, prob_label, loss, grad

# %% wrong logistic_steps sum-or-product: adds the two Bernoulli factors instead of multiplying them
def logistic_steps(o, p, y):
    from sympy import exp, log

    sig = 1 / (1 + exp(-o))
    return (
        sig,
        p**y + (1 - p) ** (1 - y),
        y * log(1 + exp(-o)) + (1 - y) * log(1 + exp(o)),
        sig - y,
    )

# %% wrong logistic_steps labels-swapped+sigmoid-slope-twice: TWO the Bernoulli exponents are swapped; and the derivative has an extra factor q(1 - q)
def logistic_steps(o, p, y):
    q = 1 / (1 + sympy.exp(-o))
    likelihood = p ** (1 - y) * (1 - p) ** y
    nll = -(y * sympy.log(q) + (1 - y) * sympy.log(1 - q))
    slope = (q - y) * q * (1 - q)
    return q, likelihood, nll, slope

# %% right logistic_loss: flips the score by the label, then one logaddexp
def logistic_loss(o, y):
    against = (1 - 2 * y) * o
    return torch.logaddexp(against, against.new_zeros(against.shape))

# %% wrong logistic_loss capped: forms the probability and adds an epsilon, which caps the loss
def logistic_loss(o, y):
    """The loss of each example, from its score and its label."""
    eps = 1e-12
    p = sigmoid(o)
    return -(y * torch.log(p + eps) + (1 - y) * torch.log(1 - p + eps))

# %% wrong logistic_loss overflow: log1p(exp(o)) overflows for large scores
def logistic_loss(o, y):
    return torch.log1p(torch.exp(o)) - o * y

# %% wrong logistic_loss wrong-fill: gives logaddexp ones where the score of no is zero
def logistic_loss(o, y):
    one = torch.ones_like(o)
    loss_if_yes = torch.logaddexp(one, -o)
    loss_if_no = torch.logaddexp(one, o)
    return y * loss_if_yes + (1 - y) * loss_if_no

# %% wrong logistic_loss reduced-too-early+wrong-sign: TWO adds y * o instead of subtracting it; and returns the mean
def logistic_loss(o, y):
    lse = torch.logaddexp(torch.zeros_like(o), o)
    losses = lse + y * o
    return losses.mean()

# %% right decide: stacks both expected costs and takes the cheaper
def decide(p, false_alarm_cost, miss_cost):
    expected = torch.stack((p * miss_cost, (1 - p) * false_alarm_cost))
    return expected.argmin(dim=0)

# %% wrong decide costs-swapped: the threshold has the wrong cost on top
def decide(p, false_alarm_cost, miss_cost):
    """For each probability, whether to say yes."""
    threshold = miss_cost / (false_alarm_cost + miss_cost)
    return p > threshold

# %% wrong decide ratio-of-costs: compares the probability with the ratio of the costs, as if it were the odds
def decide(p, false_alarm_cost, miss_cost):
    return torch.where(p > false_alarm_cost / miss_cost, 1, 0)

# %% wrong decide tensor-as-condition: uses a Python if on the whole tensor
def decide(p, false_alarm_cost, miss_cost):
    cost_yes = (1 - p) * false_alarm_cost
    cost_no = p * miss_cost
    if cost_yes < cost_no:
        return True
    else:
        return False

# %% wrong decide list-result+dearer-chosen: TWO says yes where it costs more; and returns a Python list
def decide(p, false_alarm_cost, miss_cost):
    answers = []
    for prob in p.tolist():
        yes = false_alarm_cost * (1 - prob)
        no = miss_cost * prob
        answers.append(yes > no)
    return answers

# %% right cheapest_actions: broadcasts and sums over the classes
def cheapest_actions(P, costs):
    weighted = P.unsqueeze(2) * costs.unsqueeze(0)  # (n, q, k)
    return weighted.sum(dim=1).min(dim=1).indices

# %% wrong cheapest_actions likeliest-class-only: picks the cheapest action for the most probable class only
def cheapest_actions(P, costs):
    """For each row of probabilities, the action with the lowest expected cost."""
    likely = P.argmax(dim=1)
    return costs[likely].argmin(dim=1)

# %% wrong cheapest_actions transpose-misplaced: transposes the costs
def cheapest_actions(P, costs):
    expected_cost = torch.matmul(P, costs.T)
    return torch.argmin(expected_cost, dim=-1)

# %% wrong cheapest_actions costs-returned: returns the lowest costs, not the actions
def cheapest_actions(P, costs):
    best, _ = torch.min(P @ costs, 1)
    return best

# %% wrong cheapest_actions wrong-axis+dearest-chosen: TWO argmax instead of argmin; and along the examples instead of the actions
def cheapest_actions(P, costs):
    E = P.mm(costs)
    return E.argmax(axis=0)

# %% right laplace_prior_steps: lambda as the ratio of the two coefficients
def laplace_prior_steps(tau, B, sigma, n, L):
    data_weight, prior_weight = n / sigma**2, 1 / tau
    return data_weight * L + prior_weight * B, prior_weight / data_weight

# %% wrong laplace_prior_steps half-twice: halves L again although it has its half
def laplace_prior_steps(tau, B, sigma, n, L):
    """What we minimise, and lambda."""
    objective = n * L / (2 * sigma**2) + B / tau
    lam = 2 * sigma**2 / (n * tau)
    return objective, lam

# %% wrong laplace_prior_steps normal-prior: squares tau as for the normal prior
def laplace_prior_steps(tau, B, sigma, n, L):
    return n / sigma**2 * L + B / tau**2, sigma**2 / (n * tau**2)

# %% wrong laplace_prior_steps brackets: missing brackets put tau in the numerator of lambda
def laplace_prior_steps(tau, B, sigma, n, L):
    step1 = (n / sigma**2) * L + (1 / tau) * B
    step2 = sigma**2 / n * tau
    return step1, step2

# %% wrong laplace_prior_steps constants-kept+no-n: TWO keeps a constant term of the prior; and lambda lacks the n
def laplace_prior_steps(tau, B, sigma, n, L):
    likelihood = n * L / sigma**2
    prior = B / tau + sympy.log(2 * tau)
    return likelihood + prior, sigma**2 / tau

# %% right soft_threshold: z minus its clipped self
def soft_threshold(z, t):
    return z - torch.clip(z, -t, t)

# %% wrong soft_threshold large-ones-kept: hard threshold, the surviving entries are not shrunk
def soft_threshold(z, t):
    """For each entry of z, the w that minimises (w - z)² / 2 + t |w|."""
    return torch.where(z.abs() > t, z, torch.zeros_like(z))

# %% wrong soft_threshold negative-ones-pushed-away: negative entries move away from zero
def soft_threshold(z, t):
    w = torch.zeros_like(z)
    pos = z > t
    neg = z < -t
    w[pos] = z[pos] - t
    w[neg] = z[neg] - t
    return w

# %% wrong soft_threshold tested-after-shrinking: tests for the dead zone after shrinking, so entries up to 2t become zero
def soft_threshold(z, t):
    w = z.clone()
    w[z > t] -= t
    w[z < -t] += t
    w[w.abs() <= t] = 0
    return w

# %% wrong soft_threshold negative-ones-lost+other-threshold: TWO loses the sign; and shrinks by t / 2
def soft_threshold(z, t):
    size = torch.abs(z) - t / 2
    return size.clamp(min=0)

# %% right lasso_step: autograd on detached copies
def lasso_step(X, y, w, b, lr, strength):
    leaves = [t.detach().clone().requires_grad_(True) for t in (w, b)]
    half_mse = F.mse_loss(X @ leaves[0] + leaves[1], y) / 2
    gw, gb = torch.autograd.grad(half_mse, leaves)
    return soft_threshold(w - lr * gw, lr * strength), b - lr * gb

# %% wrong lasso_step threshold-without-rate: the threshold is not multiplied by the learning rate
def lasso_step(X, y, w, b, lr, strength):
    """The weights and the bias after one step of the lasso."""
    n = X.shape[0]
    r = X @ w + b - y
    z = w - lr * (X.T @ r) / n
    new_b = b - lr * r.mean(0)
    return soft_threshold(z, strength), new_b

# %% wrong lasso_step changes-input: updates the arguments in place
def lasso_step(X, y, w, b, lr, strength):
    error = torch.mm(X, w) + b - y
    grad_w = torch.mm(X.t(), error) / len(y)
    grad_b = error.mean()
    w -= lr * grad_w
    b -= lr * grad_b
    w = soft_threshold(w, lr * strength)
    return w, b

# %% wrong lasso_step penalty-twice: the penalty is in the gradient step as well as in the threshold
def lasso_step(X, y, w, b, lr, strength):
    w1 = w.clone().requires_grad_()
    b1 = b.clone().requires_grad_()
    loss = 0.5 * ((X @ w1 + b1 - y) ** 2).mean() + strength * w1.abs().sum()
    loss.backward()
    with torch.no_grad():
        z = w1 - lr * w1.grad
        return soft_threshold(z, strength * lr), b1 - lr * b1.grad

# %% wrong lasso_step no-half+bias-penalised: TWO the gradient is that of the loss without its half; and the bias is thresholded too
def lasso_step(X, y, w, b, lr, strength):
    res = X @ w + b - y
    dw = 2 * (X * res).mean(0).reshape(-1, 1)
    db = 2 * res.mean(0)
    t = lr * strength
    return tuple(soft_threshold(p - lr * g, t) for p, g in [(w, dw), (b, db)])

# %% right merge_layers: treats b1 as one more row of W1
def merge_layers(W1, b1, W2, b2):
    merged = torch.vstack([W1, b1]) @ W2
    return merged[:-1], merged[-1] + b2

# %% wrong merge_layers first-bias-lost: forgets the first bias
def merge_layers(W1, b1, W2, b2):
    """The weights and the bias of the one layer that does what these two do."""
    W = torch.matmul(W1, W2)
    b = b2
    return W, b

# %% wrong merge_layers bias-from-other-side: multiplies b1 from the wrong side
def merge_layers(W1, b1, W2, b2):
    return W1 @ W2, W2 @ b1 + b2

# %% wrong merge_layers needs-other-shape: the bias keeps a leading axis, shape (1, q)
def merge_layers(W1, b1, W2, b2):
    W_new = torch.mm(W1, W2)
    b_new = torch.mm(b1.unsqueeze(0), W2) + b2
    return W_new, b_new

# %% wrong merge_layers weights-transposed+second-bias-lost: TWO W comes out transposed; and b2 is left out
def merge_layers(W1, b1, W2, b2):
    weight = W2.T @ W1.T
    bias = W2.T @ b1
    return weight, bias

# %% right fill_missing: masked_fill, nanmean and column_stack
def fill_missing(values, train_values):
    gaps = torch.isnan(values)
    filled = values.masked_fill(gaps, train_values.nanmean().item())
    return torch.column_stack((filled.float(), gaps.float()))

# %% wrong fill_missing own-mean: takes the mean from values, not from train_values
def fill_missing(values, train_values):
    """Two columns: the values with their gaps filled, and where the gaps were."""
    missing = values.isnan()
    mean = values[~missing].mean()
    return torch.stack([torch.where(missing, mean, values), missing.float()], dim=1)

# %% wrong fill_missing gaps-found-too-late: looks for the gaps after filling them, so the flag is always 0
def fill_missing(values, train_values):
    known = train_values[~train_values.isnan()]
    values = torch.nan_to_num(values, nan=known.mean().item())
    out = torch.zeros(len(values), 2)
    out[:, 0] = values
    out[:, 1] = values.isnan()
    return out

# %% wrong fill_missing gaps-counted: divides the sum of the known values by the count of all of them
def fill_missing(values, train_values):
    avg = float(train_values.nansum() / len(train_values))
    rows = []
    for v in values:
        rows.append([avg, 1.0] if v.isnan() else [float(v), 0.0])
    return torch.tensor(rows, dtype=torch.float32)

# %% wrong fill_missing mean-of-gaps+result-transposed: TWO the plain mean of train_values is nan; and stacks along axis 0
def fill_missing(values, train_values):
    mask = values.isnan()
    col1 = values.clone()
    col1[mask] = train_values.mean()
    col2 = mask.to(torch.float32)
    return torch.stack((col1, col2))

# %% right encode_categories: one_hot with a spare last column that is cut off
def encode_categories(words, train_words):
    place = {word: j for j, word in enumerate(sorted(set(train_words)))}
    unknown = len(place)
    codes = torch.tensor([place.get(word, unknown) for word in words], dtype=torch.long)
    return F.one_hot(codes, unknown + 1)[:, :unknown].float()

# %% wrong encode_categories not-sorted: the columns are in order of first appearance
def encode_categories(words, train_words):
    cats = list(dict.fromkeys(train_words))
    return torch.tensor([[float(w == c) for c in cats] for w in words])

# %% wrong encode_categories new-word-marked: an unseen word gets index -1 and so the last column
def encode_categories(words, train_words):
    """The one-hot rows for words, with the categories of train_words as columns."""
    vocab = sorted(set(train_words))
    word2idx = {w: i for i, w in enumerate(vocab)}
    result = torch.zeros(len(words), len(vocab))
    for row, w in enumerate(words):
        result[row, word2idx.get(w, -1)] = 1
    return result

# %% wrong encode_categories zero-is-false: "if j" skips column 0 along with the unseen words
def encode_categories(words, train_words):
    lookup = {name: number for number, name in enumerate(sorted(set(train_words)))}
    M = torch.zeros((len(words), len(lookup)), dtype=torch.float32)
    for i in range(len(words)):
        j = lookup.get(words[i])
        if j:
            M[i, j] = 1.0
    return M

# %% wrong encode_categories dtype: TWO the new words get columns too; and the result is int64
def encode_categories(words, train_words):
    categories = sorted(set(train_words + words))
    indices = torch.tensor([categories.index(w) for w in words])
    return F.one_hot(indices, num_classes=len(categories))

# %% right log_error: the norm of the log ratios over the root of n
def log_error(predicted, prices):
    log_ratio = torch.log(predicted.reshape(-1) / prices)
    return float(torch.linalg.vector_norm(log_ratio)) / len(prices) ** 0.5

# %% wrong log_error broadcast: a column of predictions broadcasts against the flat prices
def log_error(predicted, prices):
    """The root mean square of the differences between the logarithms."""
    return torch.sqrt(torch.mean((torch.log(predicted) - torch.log(prices)) ** 2)).item()

# %% wrong log_error no-root: no square root
def log_error(predicted, prices):
    return F.mse_loss(predicted.flatten().log(), prices.log()).item()

# %% wrong log_error absolute-errors: takes the root before the mean
def log_error(predicted, prices):
    d = predicted.view(-1).log() - prices.log()
    return d.pow(2).sqrt().mean()

# %% wrong log_error base-ten+divided-outside-root: TWO logarithms to base 10; and divides by n outside the root
def log_error(predicted, prices):
    n = prices.shape[0]
    diff = torch.log10(predicted.reshape(n)) - torch.log10(prices)
    rmse = torch.sqrt((diff**2).sum()) / n
    return rmse.item()

# %% right first_prices: float64 lstsq on log area and year, for the log price
def first_prices(train, new):
    def design(table):
        area = table["living_area"].double().log()
        age = (2010 - table["year_built"].double()) / 100
        return torch.stack([torch.ones_like(area), area, age], dim=1)

    target = train["price"].double().log().unsqueeze(1)
    theta = torch.linalg.lstsq(design(train), target).solution
    return (design(new) @ theta).exp().float()

# %% wrong first_prices logarithms-returned: returns log prices, not dollars
def first_prices(train, new):
    """The prices of the new houses in dollars, from a simple model."""
    x = train["living_area"].log()
    y = train["price"].log()
    slope = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()
    intercept = y.mean() - slope * x.mean()
    return slope * new["living_area"].log() + intercept

# %% wrong first_prices diverges: gradient descent on the raw area diverges
def first_prices(train, new):
    X = train["living_area"].reshape(-1, 1)
    y = torch.log(train["price"]).reshape(-1, 1)
    net = nn.Linear(1, 1)
    optimizer = torch.optim.SGD(net.parameters(), lr=0.1)
    for step in range(300):
        optimizer.zero_grad()
        F.mse_loss(net(X), y).backward()
        optimizer.step()
    with torch.no_grad():
        return torch.exp(net(new["living_area"].reshape(-1, 1)))

# %% wrong first_prices no-bias: the model has no bias although its feature is centred
def first_prices(train, new):
    mu, sd = train["living_area"].mean(), train["living_area"].std()
    A = ((train["living_area"] - mu) / sd)[:, None]
    A_new = ((new["living_area"] - mu) / sd)[:, None]
    w = torch.linalg.lstsq(A, train["price"].log()[:, None]).solution
    return torch.exp(A_new @ w)

# %% wrong first_prices global-variable: TWO fits on the global houses instead of train; and the new areas are not put through the logarithm
def first_prices(train, new):
    area = houses["living_area"].log()
    A = torch.stack([area, torch.ones(len(area))], 1)
    w, b = torch.linalg.lstsq(A, houses["price"].log().reshape(-1, 1)).solution.flatten()
    prediction = w * new["living_area"] + b
    return prediction.exp()

# %% right final_prices: a small class, ridge in float64 on every column with log areas
class HouseModel:
    AREAS = ("living_area", "basement_area", "lot_area", "lot_frontage")

    def __init__(self, train, decay=0.003):
        self.train = train
        raw = self.columns(train)
        self.centre = raw.mean(0)
        spread = raw.std(0)
        self.spread = torch.where(spread > 1e-8, spread, torch.ones_like(spread))
        Z = (raw - self.centre) / self.spread
        target = train["price"].double().log()
        self.level = target.mean()
        n, d = Z.shape
        self.w = torch.linalg.solve(Z.T @ Z + n * decay * torch.eye(d, dtype=Z.dtype), Z.T @ (target - self.level))

    def columns(self, table):
        blocks = [fill_missing(table[c], self.train[c]) for c in NUMBER_COLUMNS]
        blocks += [fill_missing(table[c].log1p(), self.train[c].log1p())[:, :1] for c in self.AREAS]
        blocks += [encode_categories(table[c], self.train[c]) for c in WORD_COLUMNS]
        return torch.hstack(blocks).double()

    def __call__(self, table):
        return ((self.columns(table) - self.centre) / self.spread @ self.w + self.level).exp().float()


def final_prices(train, new):
    return HouseModel(train)(new)

# %% wrong final_prices divides-by-zero: divides constant columns by a standard deviation of 0, giving nan
def make_features(table, train):
    parts = []
    for name in NUMBER_COLUMNS:
        parts.append(fill_missing(table[name], train[name]))
    for name in WORD_COLUMNS:
        parts.append(encode_categories(table[name], train[name]))
    return torch.cat(parts, dim=1)


def final_prices(train, new):
    """The prices of the new houses in dollars, from your best model."""
    X, X_new = make_features(train, train), make_features(new, train)
    mean, std = X.mean(0), X.std(0)
    X, X_new = (X - mean) / std, (X_new - mean) / std
    y = train["price"].log().reshape(-1, 1)
    w = torch.linalg.solve(X.T @ X + 10 * torch.eye(X.shape[1]), X.T @ (y - y.mean()))
    return torch.exp(X_new @ w + y.mean())

# %% wrong final_prices own-categories: each table is encoded with its own categories, so the columns do not match
def preprocess(table, train):
    cols = []
    for c in NUMBER_COLUMNS:
        v, ref = table[c], train[c]
        if "area" in c:
            v, ref = torch.log(v + 1), torch.log(ref + 1)
        ref = fill_missing(ref, ref)[:, :1]
        cols.append((fill_missing(v, ref[:, 0])[:, :1] - ref.mean()) / ref.std())
    for c in WORD_COLUMNS:
        cols.append(encode_categories(table[c], table[c]))
    cols.append(torch.ones(len(cols[0]), 1))
    return torch.cat(cols, 1).double()


def final_prices(train, new):
    A = preprocess(train, train)
    D = torch.eye(A.shape[1], dtype=torch.float64)
    D[-1, -1] = 0
    theta = torch.linalg.solve(A.T @ A + len(A) * 0.001 * D, A.T @ train["price"].double().log())
    return (preprocess(new, train) @ theta).exp()

# %% wrong final_prices overshoots: standardises the log price and never multiplies its spread back in
def final_prices(train, new):
    def matrix(t):
        numbers = [fill_missing(t[k], train[k]) for k in NUMBER_COLUMNS]
        words = [encode_categories(t[k], train[k]) for k in WORD_COLUMNS]
        return torch.cat(numbers + words, dim=1)

    F_train, F_new = matrix(train), matrix(new)
    m, s = F_train.mean(0), F_train.std(0)
    s[s == 0] = 1
    logp = train["price"].log().unsqueeze(1)
    target = (logp - logp.mean()) / logp.std()
    inputs = (F_train - m) / s
    model = nn.Linear(inputs.shape[1], 1)
    opt = torch.optim.SGD(model.parameters(), lr=0.03, weight_decay=0.005)
    for _ in range(800):
        opt.zero_grad()
        F.mse_loss(model(inputs), target).backward()
        opt.step()
    out = model((F_new - m) / s).detach()
    return (out + logp.mean()).exp()

# %% wrong final_prices log-of-zero: TWO the logarithm of a basement area of 0 is infinite; and the prediction is never turned back into dollars
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1, dtype=X.dtype)], 1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[d, d] = 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta[:d], theta[d]


def final_prices(train, new):
    designs = []
    for table in (train, new):
        blocks = []
        for name in NUMBER_COLUMNS:
            column = fill_missing(table[name], train[name])[:, :1]
            blocks.append(column.log() if name.endswith("area") else column)
        blocks.extend(encode_categories(table[name], train[name]) for name in WORD_COLUMNS)
        designs.append(torch.hstack(blocks).double())
    w, b = ridge_solution(designs[0], train["price"].log().double().reshape(-1, 1), 1e-3)
    return designs[1] @ w + b
