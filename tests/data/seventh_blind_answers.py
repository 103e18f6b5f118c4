"""Answers that a model wrote from the students' notebooks alone. Another model labelled the causes."""

# %% right linreg: einsum with a named result
def linreg(X, w, b):
    weighted = torch.einsum("nd,dk->nk", X, w)
    return weighted + b

# %% wrong linreg product-reversed: copies w^T x literally, so the shapes do not multiply
def linreg(X, w, b):
    y_hat = w.T @ X + b
    return y_hat

# %% wrong linreg dot-on-matrix: torch.dot used like np.dot on matrices
def linreg(X, w, b):
    return torch.dot(X, w) + b

# %% wrong linreg bias-per-feature: bias added to every feature's term before summing, so it counts d times
def linreg(X, w, b):
    terms = X * w.T + b
    return terms.sum(dim=1, keepdim=True)

# %% wrong linreg not-a-column+no-bias: TWO bias left out; result squeezed to a flat vector
def linreg(X, w, b):
    out = torch.mm(X, w)
    return out.squeeze(1)

# %% right synthetic_data: labels drawn from a normal centred on the exact values
def synthetic_data(w, b, num_examples):
    X = torch.empty(num_examples, w.numel()).normal_()
    exact = (X * w).sum(1, keepdim=True) + b
    return X, torch.normal(exact, 0.01)

# %% wrong synthetic_data uniform-noise: the noise is drawn with rand, uniform instead of normal
def synthetic_data(w, b, num_examples):
    n, d = num_examples, len(w)
    X = torch.randn(n, d)
    eps = torch.rand(n, 1) * 0.01
    return X, X @ w.view(d, 1) + b + eps

# %% wrong synthetic_data broadcast: flat signal plus column noise broadcasts to n by n before the reshape
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, (num_examples, len(w)))
    y = torch.matmul(X, w) + b
    y = y + torch.normal(0, 0.01, (num_examples, 1))
    return X, y.reshape((-1, 1))

# %% wrong synthetic_data dtype: NumPy draws left as float64
import numpy as np
def synthetic_data(w, b, num_examples):
    xs = np.random.randn(num_examples, len(w))
    ys = xs.dot(w.numpy()) + b + np.random.normal(0, 0.01, num_examples)
    return torch.from_numpy(xs), torch.from_numpy(ys[:, None])

# %% wrong synthetic_data flat-labels: TWO one noise draw shared by all labels; labels left flat
def synthetic_data(w, b, num_examples):
    feats = torch.randn(num_examples, w.shape[0])
    noise = 0.01 * torch.randn(1)
    targets = feats @ w + b + noise
    return feats, targets

# %% right squared_loss: reshape_as and a product of residuals
def squared_loss(y_hat, y):
    r = y_hat - y.reshape_as(y_hat)
    return 0.5 * r * r

# %% wrong squared_loss broadcast: the result of reshape is not assigned, so flat labels broadcast
def squared_loss(y_hat, y):
    y.reshape(y_hat.shape)
    return (y_hat - y) ** 2 / 2

# %% wrong squared_loss caret-for-power: caret used for the power
def squared_loss(y_hat, y):
    diff = y_hat - y.view(-1, 1)
    return (diff ^ 2) / 2

# %% wrong squared_loss divided-by-count: divides by 2n as in the cost of the whole data set
def squared_loss(y_hat, y):
    m = y_hat.shape[0]
    return torch.square(y_hat - y.reshape(m, 1)) / (2 * m)

# %% wrong squared_loss no-half: TWO always unsqueezes, so column labels get a third axis; no half
def squared_loss(y_hat, y):
    target = y.unsqueeze(1)
    return (y_hat - target).pow(2)

# %% right gaussian_likelihood_steps: written with the variance
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    var = sigma**2
    p = sympy.exp(-(y - y_hat)**2 / (2 * var)) / sympy.sqrt(2 * sympy.pi * var)
    const = sympy.log(2 * sympy.pi * var) / 2
    return [p, const + (y - y_hat)**2 / (2 * var), n * const + S / (2 * var), sympy.sqrt(S / n)]

# %% wrong gaussian_likelihood_steps exponent-brackets: /2*sigma**2 without brackets multiplies by the variance in step 1
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    s1 = 1 / c * sympy.exp(-(y - y_hat)**2 / 2 * sigma**2)
    s2 = -sympy.log(s1)
    s3 = n * sympy.log(c) + S / (2 * sigma**2)
    s4 = sympy.sqrt(S / n)
    return s1, s2, s3, s4

# %% wrong gaussian_likelihood_steps squares-counted-n-times: step 3 multiplies the S term by n too, and step 4 follows from that
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    from sympy import exp, log, pi, sqrt
    density = exp(-(y_hat - y)**2 / (2 * sigma**2)) / (sigma * sqrt(2 * pi))
    one = log(sigma * sqrt(2 * pi)) + (y_hat - y)**2 / (2 * sigma**2)
    total = n * (log(sigma * sqrt(2 * pi)) + S / (2 * sigma**2))
    return density, one, total, sqrt(S)

# %% wrong gaussian_likelihood_steps negative-root: takes the first root from solve, the negative sigma
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = sympy.exp(-(y - y_hat)**2 / (2 * sigma**2)) / (sigma * sympy.sqrt(2 * sympy.pi))
    nll = n * sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + S / (2 * sigma**2)
    s = sympy.Symbol("s")
    best = sympy.solve(n / s - S / s**3, s)[0]
    return p, -sympy.log(p), nll, best

# %% wrong gaussian_likelihood_steps two-pi-dropped+best-variance: TWO step 2 drops the 2 pi constant; step 4 gives the variance
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    r = y - y_hat
    a = sympy.exp(-r**2 / (2 * sigma**2)) / (sympy.sqrt(2 * sympy.pi) * sigma)
    b = sympy.log(sigma) + r**2 / (2 * sigma**2)
    c = n * sympy.log(sigma) + S / (2 * sigma**2)
    return a, b, c, S / n

# %% right normal_equation_steps: scalar loss and expanded gradient
def normal_equation_steps(A, y, theta):
    r = A * theta - y
    J = sum(entry**2 for entry in r) / 2
    gram = A.T * A
    return r, J, gram * theta - A.T * y, gram.inv() * (A.T * y)

# %% wrong normal_equation_steps not-square: inverts the non-square A to solve A theta = y
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    # the gradient is zero when r is zero
    best = A.inv() @ y
    return r, r.T @ r / 2, A.T @ r, best

# %% wrong normal_equation_steps averaged: uses the mean loss instead of the summed loss
def normal_equation_steps(A, y, theta):
    n = A.shape[0]
    e = A @ theta - y
    return e, (e.T @ e) / (2 * n), A.T @ e / n, (A.T @ A).inv() @ A.T @ y

# %% wrong normal_equation_steps sign+not-solved: TWO residual is label minus prediction; the solution has no inverse
def normal_equation_steps(A, y, theta):
    step1 = y - A @ theta
    step2 = step1.T @ step1 / 2
    step3 = -A.T @ step1
    step4 = (A.T @ A) @ A.T @ y
    return step1, step2, step3, step4

# %% right least_squares: centres the data and recovers the bias from the means
def least_squares(X, y):
    x_bar, y_bar = X.mean(0, keepdim=True), y.mean(0, keepdim=True)
    Xc = X - x_bar
    w = torch.linalg.solve(Xc.T @ Xc, Xc.T @ (y - y_bar))
    return w, (y_bar - x_bar @ w).reshape(1)

# %% wrong least_squares bias-misplaced: ones put first, but the bias read from the last row
def least_squares(X, y):
    A = torch.cat([torch.ones(len(X), 1), X], dim=1)
    theta = torch.linalg.solve(A.T @ A, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong least_squares fixed-size: the split is hard-coded for two features [effect wrong-index]
def least_squares(X, y):
    n = X.shape[0]
    A = torch.hstack((X, torch.ones(n, 1)))
    sol = torch.linalg.solve(A.t().mm(A), A.t().mm(y))
    w = sol[0:2]
    b = sol[2]
    return w, b

# %% wrong least_squares no-ones: fits without an intercept and takes the mean residual as bias
def least_squares(X, y):
    w = torch.linalg.solve(X.T @ X, X.T @ y)
    b = (y - X @ w).mean(dim=0)
    return w, b

# %% wrong least_squares elementwise-inverse: TWO **-1 is an entrywise reciprocal, not an inverse; bias sliced to shape (1, 1)
def least_squares(X, y):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1)], 1)
    theta = (A.T @ A) ** -1 @ A.T @ y
    return theta[:d], theta[d:]

# %% wrong init_linreg not-a-leaf: scaling after requires_grad makes w a non-leaf
def init_linreg(num_features):
    W = 0.01 * torch.randn((num_features, 1), requires_grad=True)
    B = torch.zeros((1,), requires_grad=True)
    return W, B

# %% wrong init_linreg bias-shape: the bias is a tensor with no axes
def init_linreg(num_features):
    w = torch.normal(0, 0.01, size=(num_features, 1), requires_grad=True)
    b = torch.tensor(0.0, requires_grad=True)
    return w, b

# %% wrong init_linreg untracked: misspelt attribute require_grad, so nothing is tracked
def init_linreg(num_features):
    w = torch.randn(num_features, 1) / 100
    b = torch.zeros(1)
    w.require_grad = True
    b.require_grad = True
    return w, b

# %% wrong init_linreg untracked+spread: TWO passes the variance as the deviation; bias not tracked
def init_linreg(num_features):
    sigma = 0.01
    w = torch.normal(0.0, sigma**2, (num_features, 1)).requires_grad_()
    return w, torch.zeros(1)

# %% right linreg_gradient: means of broadcast products
def linreg_gradient(X, y, w, b):
    r = linreg(X, w, b) - y
    return (X * r).mean(0).unsqueeze(1), r.mean(0)

# %% wrong linreg_gradient summed: the bias gradient is summed but not divided by n
def linreg_gradient(X, y, w, b):
    m = len(y)
    dz = X @ w + b - y
    dw = (1 / m) * X.T @ dz
    db = dz.sum(axis=0)
    return dw, db

# %% wrong linreg_gradient loss-for-residual: uses the squared loss where the residual belongs
def linreg_gradient(X, y, w, b):
    err = squared_loss(linreg(X, w, b), y)
    return X.T @ err / len(X), err.mean(0)

# %% wrong linreg_gradient reshape-for-transpose: reshape used in place of a transpose
def linreg_gradient(X, y, w, b):
    n, d = X.shape
    r = X @ w + b - y
    grad_w = X.reshape(d, n) @ r / n
    grad_b = r.mean().reshape(1)
    return grad_w, grad_b

# %% wrong linreg_gradient extra-factor+residual-without-bias: TWO keeps the factor 2 that the half cancels; bias left out of the prediction
def linreg_gradient(X, y, w, b):
    N = X.size(0)
    delta = torch.matmul(X, w) - y
    return 2 / N * X.t() @ delta, 2 / N * delta.sum(0)

# %% right data_iter: list from a split permutation
def data_iter(batch_size, features, labels):
    return [(features[rows], labels[rows]) for rows in torch.randperm(len(labels)).split(batch_size)]

# %% wrong data_iter shuffles-blocks: shuffles the order of fixed batches, not the examples
import random
def data_iter(batch_size, features, labels):
    starts = list(range(0, len(features), batch_size))
    random.shuffle(starts)
    for s in starts:
        yield features[s:s + batch_size], labels[s:s + batch_size]

# %% wrong data_iter with-replacement: random.shuffle on a tensor of indices duplicates entries
import random
def data_iter(batch_size, features, labels):
    n = features.shape[0]
    idx = torch.arange(n)
    random.shuffle(idx)
    for i in range(0, n, batch_size):
        j = idx[i:i + batch_size]
        yield features[j], labels[j]

# %% wrong data_iter empty-batch: n // batch_size + 1 batches gives an empty one when the size divides n
def data_iter(batch_size, features, labels):
    order = torch.randperm(len(features))
    num_batches = len(features) // batch_size + 1
    for k in range(num_batches):
        pick = order[k * batch_size:(k + 1) * batch_size]
        yield features[pick], labels[pick]

# %% wrong data_iter unpaired+fixed-seed: TWO seeds inside, so every call has the same order; labels are not shuffled with the features
def data_iter(batch_size, features, labels):
    torch.manual_seed(42)
    features = features[torch.randperm(len(features))]
    batches = []
    for i in range(0, len(features), batch_size):
        batches.append((features[i:i + batch_size], labels[i:i + batch_size]))
    return batches

# %% right sgd: decorator, add_ with alpha, gradient set to None
@torch.no_grad()
def sgd(params, lr, batch_size):
    for p in params:
        p.add_(p.grad, alpha=-lr / batch_size)
        p.grad = None

# %% wrong sgd gradient-kept: zero_ is named but not called
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for param in params:
            param -= lr * param.grad / batch_size
            param.grad.zero_

# %% wrong sgd rebinds: puts new tensors in the list instead of changing the same objects
def sgd(params, lr, batch_size):
    for i in range(len(params)):
        new = params[i] - lr * params[i].grad / batch_size
        params[i].grad.zero_()
        params[i] = new.detach().requires_grad_(True)

# %% wrong sgd gradient-kept: clearing is indented outside the loop, so only the last gradient is cleared
def sgd(params, lr, batch_size):
    step = lr / batch_size
    with torch.no_grad():
        for theta in params:
            theta -= step * theta.grad
        theta.grad.zero_()

# %% wrong sgd wrong-sign+no-division: TWO steps up the gradient; no division by the batch size
def sgd(params, lr, batch_size):
    for p in params:
        with torch.no_grad():
            p += lr * p.grad
        p.grad.zero_()

# %% right train_linreg: inner helper for the losses
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def each(X, y):
        return squared_loss(linreg(X, w, b), y)
    history = []
    while len(history) < num_epochs:
        for X, y in data_iter(batch_size, features, labels):
            each(X, y).sum().backward()
            sgd([w, b], lr, X.shape[0])
        history.append(each(features, labels).detach().mean().item())
    return history

# %% wrong train_linreg generator-used-up: the generator is made once and is empty after the first epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    batches = data_iter(batch_size, features, labels)
    out = []
    for epoch in range(num_epochs):
        for xb, yb in batches:
            l = squared_loss(linreg(xb, w, b), yb)
            l.sum().backward()
            sgd([w, b], lr, len(xb))
        with torch.no_grad():
            out.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return out

# %% wrong train_linreg stale-loss: reports the running mean during the epoch, Keras style
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    history = []
    for _ in range(num_epochs):
        running = 0.0
        for X, y in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(X, w, b), y).sum()
            loss.backward()
            sgd([w, b], lr, len(y))
            running += loss.item()
        history.append(running / len(labels))
    return history

# %% wrong train_linreg argument-overwritten: initialises new parameters instead of training the given ones
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    w, b = init_linreg(features.shape[1])
    losses = []
    for e in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(X))
        losses += [squared_loss(linreg(features, w, b), labels).mean().item()]
    return losses

# %% wrong train_linreg divided-twice: TWO backward on the mean although sgd divides again; returns tensors instead of floats
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    log = []
    for ep in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            pred = linreg(X, w, b)
            squared_loss(pred, y).mean().backward()
            sgd([w, b], lr, len(X))
        with torch.no_grad():
            log.append(squared_loss(linreg(features, w, b), labels).mean())
    return log

# %% right repaired_descent: flattens the predictions and reuses sgd
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = (X @ weight + bias).flatten() - y
        (error**2 / 2).sum().backward()
        sgd([weight, bias], lr, len(y))
    return weight, bias

# %% wrong repaired_descent broadcast: y.T does not make flat labels a column, so broadcasting remains
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.T  # fix 1
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad  # fix 2
            weight.grad.zero_()  # fix 3
            bias.grad.zero_()
    return weight, bias

# %% wrong repaired_descent gradient-kept: the bias's gradient is never cleared
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    y = y[:, None]
    for step in range(num_steps):
        error = X @ weight + bias - y
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            weight.grad.zero_()
            bias -= lr * bias.grad
    return weight, bias

# %% wrong repaired_descent too-early: gradients cleared between backward and the update, so nothing moves
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.reshape(-1, 1)
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            for p in (weight, bias):
                p.grad.zero_()
                p -= lr * p.grad
    return weight, bias

# %% wrong repaired_descent one-parameter-only+other-loss: TWO mean changed to sum; the bias is still not updated
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.view(-1, 1)
        cost = (error**2 / 2).sum()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
        weight.grad = bias.grad = None
    return weight, bias

# %% right learning_rate_sweep: hand gradient in an inner function
def learning_rate_sweep(X, y, rates, num_steps):
    def run(eta):
        w, b = X.new_zeros(X.shape[1], 1), X.new_zeros(1)
        for _ in range(num_steps):
            gw, gb = linreg_gradient(X, y, w, b)
            w, b = w - eta * gw, b - eta * gb
        return float(squared_loss(linreg(X, w, b), y).mean())
    return list(map(run, rates))

# %% wrong learning_rate_sweep carried-over: parameters are not reset between rates
def learning_rate_sweep(X, y, rates, num_steps):
    w = torch.zeros(X.shape[1], 1, requires_grad=True)
    b = torch.zeros(1, requires_grad=True)
    return [train_linreg(X, y, w, b, r, len(X), num_steps)[-1] for r in rates]

# %% wrong learning_rate_sweep too-early: reports the loss from before the last step
def learning_rate_sweep(X, y, rates, num_steps):
    finals = []
    for lr in rates:
        w = torch.zeros(X.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        for t in range(num_steps):
            L = squared_loss(linreg(X, w, b), y).mean()
            L.backward()
            sgd([w, b], lr, 1)
        finals.append(L.item())
    return finals

# %% wrong learning_rate_sweep already-updated: the bias's gradient is computed after w has already moved
def learning_rate_sweep(X, y, rates, num_steps):
    n, d = X.shape
    res = []
    for alpha in rates:
        w, b = torch.zeros(d, 1), 0.0
        for _ in range(num_steps):
            w = w - alpha * X.T @ (X @ w + b - y) / n
            b = b - alpha * (X @ w + b - y).mean()
        res.append((0.5 * (X @ w + b - y) ** 2).mean().item())
    return res

# %% wrong learning_rate_sweep random-start: TWO random start from init_linreg; minibatches of 10 instead of all the data
def learning_rate_sweep(X, y, rates, num_steps):
    results = []
    for rate in rates:
        w, b = init_linreg(X.shape[1])
        curve = train_linreg(X, y, w, b, rate, 10, num_steps)
        results.append(curve[-1])
    return results

# %% right gradient_scatter: per-example gradients reshaped into batches
def gradient_scatter(X, y, w, b, batch_size):
    each = X * (X @ w + b - y)
    per_batch = each.reshape(-1, batch_size, X.shape[1]).mean(1)
    return (per_batch - each.mean(0)).square().sum(1).mean().sqrt().item()

# %% wrong gradient_scatter shuffled: batches come shuffled from data_iter
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    sq = [((linreg_gradient(Xk, yk, w, b)[0] - g) ** 2).sum().item() for Xk, yk in data_iter(batch_size, X, y)]
    return (sum(sq) / len(sq)) ** 0.5

# %% wrong gradient_scatter wrong-function: chunk takes the number of batches, not their size
def gradient_scatter(X, y, w, b, batch_size):
    full, _ = linreg_gradient(X, y, w, b)
    dists = []
    for xs, ys in zip(X.chunk(batch_size), y.chunk(batch_size)):
        gk, _ = linreg_gradient(xs, ys, w, b)
        dists.append(torch.norm(gk - full) ** 2)
    return torch.stack(dists).mean().sqrt().item()

# %% wrong gradient_scatter brackets: **1/2 halves instead of taking the root
def gradient_scatter(X, y, w, b, batch_size):
    K = len(X) // batch_size
    g, _ = linreg_gradient(X, y, w, b)
    total = 0
    for k in range(K):
        rows = slice(k * batch_size, (k + 1) * batch_size)
        total += ((linreg_gradient(X[rows], y[rows], w, b)[0] - g) ** 2).sum().item()
    return (total / K) ** 1/2

# %% wrong gradient_scatter piece-number-as-row+per-entry: TWO averages over the entries instead of summing them; the slice starts at k instead of k * batch_size
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    K = X.shape[0] // batch_size
    acc = 0.0
    for k in range(K):
        gk = linreg_gradient(X[k:k + batch_size], y[k:k + batch_size], w, b)[0]
        acc += torch.mean((gk - g) ** 2)
    return float(torch.sqrt(acc / K))

# %% right fit_under_noise: Python max over a list of errors
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + noise * sigma
    w_fit, b_fit = least_squares(X, y)
    errors = (w_fit - w).flatten().tolist() + (b_fit - b).tolist()
    return squared_loss(linreg(X, w_fit, b_fit), y).mean().item(), max(map(abs, errors))

# %% wrong fit_under_noise signed-error: abs taken after max, so large negative errors are missed
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    w2, b2 = least_squares(X, y)
    L = squared_loss(linreg(X, w2, b2), y).mean().item()
    gaps = torch.cat([(w2 - w).view(-1), b2 - b])
    return L, abs(gaps.max().item())

# %% wrong fit_under_noise loss-on-clean-labels: the loss is measured against the clean labels
def fit_under_noise(X, w, b, noise, sigma):
    y_true = X @ w + b
    w_hat, b_hat = least_squares(X, y_true + sigma * noise)
    y_pred = X @ w_hat + b_hat
    worst = max((w_hat - w).abs().max(), (b_hat - b).abs().max())
    return float(squared_loss(y_pred, y_true).mean()), float(worst)

# %% wrong fit_under_noise no-half+bias-ignored: TWO loss without the half; bias left out of the largest error
def fit_under_noise(X, w, b, noise, sigma):
    labels = X @ w + b + sigma * noise
    W, B = least_squares(X, labels)
    mse = ((X @ W + B - labels) ** 2).mean()
    return mse.item(), torch.abs(W - w).max().item()

# %% right standardise: population deviation by hand
def standardise(X, X_train):
    mu = X_train.sum(0) / len(X_train)
    s = ((X_train - mu) ** 2).mean(0) ** 0.5
    return (X - mu) / s

# %% wrong standardise brackets: missing brackets, so only the mean is divided
def standardise(X, X_train):
    mean = X_train.mean(axis=0)
    std = X_train.std(axis=0)
    return X - mean / std

# %% wrong standardise pooled: statistics over the whole table, a pandas habit
def standardise(X, X_train):
    return (X - X_train.mean()) / X_train.std()

# %% wrong standardise changes-input: column loop writes into X through an alias
def standardise(X, X_train):
    Z = X[:]
    for j in range(X.shape[1]):
        col = X_train[:, j]
        Z[:, j] = (X[:, j] - col.mean()) / col.std()
    return Z

# %% wrong standardise own-statistics+variance-for-deviation: TWO centres by X's own mean; divides by the variance
def standardise(X, X_train):
    centred = X - torch.mean(X, dim=0)
    return centred / torch.var(X_train, dim=0)

# %% right load_array: unpacks by name and spells out the options
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    return DataLoader(dataset=TensorDataset(X, y), batch_size=batch_size, shuffle=bool(is_train), drop_last=False)

# %% wrong load_array tuple-not-unpacked: the pair is not unpacked into TensorDataset
def load_array(data_arrays, batch_size, is_train=True):
    ds = TensorDataset(data_arrays)
    return DataLoader(ds, batch_size, shuffle=is_train)

# %% wrong load_array no-dataset: gives the pair of tensors straight to DataLoader
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(data_arrays, batch_size=batch_size, shuffle=is_train)

# %% wrong load_array global-variable: uses the notebook's global features and labels
def load_array(data_arrays, batch_size, is_train=True):
    dataset = TensorDataset(features, labels)
    loader = DataLoader(dataset, batch_size=batch_size, shuffle=is_train)
    return loader

# %% wrong load_array shuffles-test-data+drops-last: TWO always shuffles; drops the short batch when training
def load_array(data_arrays, batch_size, is_train=True):
    data = TensorDataset(*data_arrays)
    return DataLoader(data, batch_size=batch_size, shuffle=True, drop_last=is_train)

# %% right linear_net: appends to an empty container
def linear_net(num_inputs, num_outputs):
    model = nn.Sequential()
    model.append(nn.Linear(in_features=num_inputs, out_features=num_outputs, bias=True))
    return model

# %% wrong linear_net tuple-not-unpacked: layers given in a list, as in Keras
def linear_net(num_inputs, num_outputs):
    return nn.Sequential([nn.Linear(num_inputs, num_outputs)])

# %% wrong linear_net sizes-swapped: sizes swapped to follow the weight's stored shape
def linear_net(num_inputs, num_outputs):
    # W is q x d
    layer = nn.Linear(num_outputs, num_inputs)
    return nn.Sequential(layer)

# %% wrong linear_net extra-layers+fixed-size: TWO output size fixed at 1; adds a ReLU
def linear_net(num_inputs, num_outputs):
    net = nn.Sequential(nn.Linear(num_inputs, 1), nn.ReLU())
    return net

# %% right init_net: copy_ under no_grad
def init_net(net, sd):
    layer = net[0]
    with torch.no_grad():
        layer.weight.copy_(sd * torch.randn_like(layer.weight))
        layer.bias.zero_()

# %% wrong init_net sd-as-mean: sd is passed in the place of the mean
def init_net(net, sd):
    nn.init.normal_(net[0].weight, sd)
    nn.init.zeros_(net[0].bias)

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

# %% right read_parameters: clones from the state_dict
def read_parameters(net):
    W, b = (t.clone() for t in net[0].state_dict().values())
    return W.t(), b

# %% wrong read_parameters reshape-for-transpose: reshape instead of transpose scrambles the weights
def read_parameters(net):
    q, d = net[0].weight.shape
    w = net[0].weight.detach().clone().reshape(d, q)
    b = net[0].bias.detach().clone()
    return w, b

# %% wrong read_parameters shares-memory: believes that .data is a copy
def read_parameters(net):
    return net[0].weight.data.T, net[0].bias.data

# %% wrong read_parameters numpy-name: NumPy's copy() on a tensor
def read_parameters(net):
    lin = net[0]
    return lin.weight.detach().copy().T, lin.bias.detach().copy()

# %% wrong read_parameters stored-layout+still-tracked: TWO clones without detaching; no transpose
def read_parameters(net):
    weights, bias = net.parameters()
    return weights.clone(), bias.clone()

# %% wrong mean_and_sum_loss class-called-on-data: passes the tensors to the MSELoss constructor
def mean_and_sum_loss(y_hat, y):
    y = y.reshape(y_hat.shape)
    return nn.MSELoss(y_hat, y, reduction="mean"), nn.MSELoss(y_hat, y, reduction="sum")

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

# %% right read_gradients: autograd.grad, which ignores old gradients
def read_gradients(net, loss, X, y):
    return torch.autograd.grad(loss(net(X), y), [net[0].weight, net[0].bias])

# %% wrong read_gradients gradients-pile-up: clears after reading instead of before, so old gradients are included
def read_gradients(net, loss, X, y):
    loss(net(X), y).backward()
    gw, gb = net[0].weight.grad.clone(), net[0].bias.grad.clone()
    net.zero_grad()
    return gw, gb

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

# %% right optimizer_step: step with a closure
def optimizer_step(net, loss, optimizer, X, y):
    def closure():
        optimizer.zero_grad()
        value = loss(net(X), y)
        value.backward()
        return value
    return optimizer.step(closure).item()

# %% wrong optimizer_step too-early: step comes before backward, just after clearing, so nothing moves
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(net(X), y)
    optimizer.step()
    l.backward()
    return l.item()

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

# %% wrong optimizer_step gradients-pile-up+loss-after-step: TWO gradients never cleared; returns the loss after the update
def optimizer_step(net, loss, optimizer, X, y):
    loss(net(X), y).backward()
    optimizer.step()
    with torch.no_grad():
        return loss(net(X), y).item()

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

# %% wrong train_concise stray-draw: TWO reinitialises the network; range(1, num_epochs) loses an epoch
def train_concise(net, loader, features, labels, lr, num_epochs):
    init_net(net, 0.01)
    L = nn.MSELoss()
    sgd = torch.optim.SGD(net.parameters(), lr=lr)
    out = []
    for epoch in range(1, num_epochs):
        for X, y in loader:
            optimizer_step(net, L, sgd, X, y)
        with torch.no_grad():
            out.append(L(net(features), labels).item())
    return out

# %% right matching_lr: table of divisors
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr / {"mean": 2, "sum": 2 * batch_size}[reduction]

# %% wrong matching_lr wrong-direction: doubles the rate instead of halving it
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return 2 * scratch_lr
    return 2 * scratch_lr / batch_size

# %% wrong matching_lr brackets: missing brackets multiply by the batch size
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "sum":
        lr = scratch_lr / 2*batch_size
    else:
        lr = scratch_lr / 2
    return lr

# %% wrong matching_lr batch-size-misplaced: the two reductions are swapped
def matching_lr(scratch_lr, batch_size, reduction):
    half = scratch_lr * 0.5
    return half / batch_size if reduction == "mean" else half

# %% wrong matching_lr forgets-the-half+text-without-quotes: TWO forgets the factor 2; compares with the builtin sum instead of the string
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == sum:
        return scratch_lr / batch_size
    else:
        return scratch_lr

# %% wrong repaired_regression broadcast: reshapes the labels to a row
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            cost = criterion(net(inputs), targets.unsqueeze(0))
            cost.backward()
            trainer.step()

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

# %% right huber_loss: clamp instead of where
def huber_loss(y_hat, y, delta):
    size = (y_hat - y.reshape(y_hat.shape)).abs()
    inner = size.clamp(max=delta)
    return inner**2 / 2 + delta * (size - inner)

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

# %% right one_hot: broadcast comparison
def one_hot(y, num_classes):
    return (y[:, None] == torch.arange(num_classes)).float()

# %% wrong one_hot whole-columns: a colon sets whole columns
def one_hot(y, num_classes):
    Y = torch.zeros(len(y), num_classes)
    Y[:, y] = 1
    return Y

# %% wrong one_hot one-row-repeated: list multiplication makes all rows the same list
def one_hot(y, num_classes):
    rows = [[0.0] * num_classes] * len(y)
    for i, c in enumerate(y.tolist()):
        rows[i][c] = 1.0
    return torch.tensor(rows)

# %% wrong one_hot width-from-labels+not-floats: TWO width taken from the largest label; integer dtype
def one_hot(y, num_classes):
    q = int(y.max()) + 1
    return torch.eye(q, dtype=y.dtype)[y]

# %% right softmax: exp of the scores minus logsumexp, in double precision
def softmax(X):
    Z = X.double()
    return (Z - Z.logsumexp(1, keepdim=True)).exp().to(X.dtype)

# %% wrong softmax one-shift-for-all: subtracts the maximum of the whole matrix, so low rows underflow
def softmax(X):
    e = torch.exp(X - torch.max(X))
    return e / e.sum(axis=1, keepdims=True)

# %% wrong softmax max-returns-pair: max with a dim returns values and indices, unlike NumPy
def softmax(X):
    shifted = X - X.max(axis=1, keepdims=True)
    ex = shifted.exp()
    return ex / ex.sum(axis=1, keepdims=True)

# %% wrong softmax squashes-scores: clips the scores instead of shifting them
def softmax(X):
    safe = torch.clamp(X, -80, 80)  # exp overflows at 88
    numer = safe.exp()
    return numer / numer.sum(1, keepdim=True)

# %% wrong softmax lost-axis+changes-input: TWO shifts X in place; row sums without keepdim
def softmax(X):
    X -= X.amax(1, keepdim=True)
    X_exp = X.exp()
    return X_exp / X_exp.sum(1)

# %% wrong tempered_softmax power-underflows: raises probabilities to 1/temperature, which underflows at low temperature
def tempered_softmax(X, temperature):
    p = softmax(X) ** (1 / temperature)
    return p / p.sum(dim=1, keepdim=True)

# %% wrong tempered_softmax scales-probabilities: divides the probabilities instead of the scores
def tempered_softmax(X, temperature):
    probs = softmax(X)
    return probs / temperature

# %% wrong tempered_softmax function-scope: the temperature is outside the exponential and cancels
def tempered_softmax(X, temperature):
    z = X - X.amax(dim=1, keepdim=True)
    e = torch.exp(z) / temperature
    return e / e.sum(dim=1, keepdim=True)

# %% wrong tempered_softmax multiplies+overflow: TWO multiplies by the temperature; no shift, so large scores overflow
def tempered_softmax(X, temperature):
    top = torch.exp(X * temperature)
    return top / top.sum(1).reshape(-1, 1)

# %% right one_hot_likelihood_steps: one helper for all four steps
def one_hot_likelihood_steps(p, n, y):
    def chance(counts):
        return sympy.Mul(*[base**k for base, k in zip(p, counts)])
    return chance([2, 0, 1]), chance(n), chance(y), chance([0, 1, 0])

# %% wrong one_hot_likelihood_steps counts-orders: multinomial coefficient for one particular sequence
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    f = sympy.factorial
    ways = f(n1 + n2 + n3) / (f(n1) * f(n2) * f(n3))
    return p1 * p3 * p1, ways * p1**n1 * p2**n2 * p3**n3, p1**y1 * p2**y2 * p3**y3, p2

# %% wrong one_hot_likelihood_steps wrong-index: takes the dog for the second class in step 1
def one_hot_likelihood_steps(p, n, y):
    first = p[0] * p[1] * p[0]
    second = p[0]**n[0] * p[1]**n[1] * p[2]**n[2]
    third = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    fourth = p[0]**0 * p[1]**1 * p[2]**0
    return first, second, third, fourth

# %% wrong one_hot_likelihood_steps adds: adds the powers of the classes instead of multiplying them
def one_hot_likelihood_steps(p, n, y):
    cat, chicken, dog = p
    seq = cat**n[0] + chicken**n[1] + dog**n[2]
    single = cat**y[0] + chicken**y[1] + dog**y[2]
    return cat**2 * dog, seq, single, 1 + chicken + 1

# %% wrong one_hot_likelihood_steps count-as-factor+power-zero: TWO step 2 multiplies by the counts instead of raising to them; step 4 takes a zeroth power as 0
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    return (p1**2 * p3,
            (n1 * p1) * (n2 * p2) * (n3 * p3),
            p1**y1 * p2**y2 * p3**y3,
            0 * p2 * 0)

# %% right label_likelihood: loop over the classes
def label_likelihood(y_hat, Y):
    result = torch.ones_like(y_hat[:, 0])
    for j in range(y_hat.shape[1]):
        result = result * y_hat[:, j].pow(Y[:, j])
    return result

# %% wrong label_likelihood zero-times-log-zero: goes through logs, so a zero probability gives nan
def label_likelihood(y_hat, Y):
    return torch.exp((Y * torch.log(y_hat)).sum(dim=1))

# %% wrong label_likelihood zero-factor: base and exponent swapped
def label_likelihood(y_hat, Y):
    factors = torch.pow(Y, y_hat)
    return torch.prod(factors, 1)

# %% wrong label_likelihood only-one-hot: looks up the argmax class, which fails for counts
def label_likelihood(y_hat, Y):
    true = Y.argmax(1)
    return y_hat[range(len(Y)), true]

# %% wrong label_likelihood wrong-axis+zero-factor: TWO multiplies by Y instead of raising to it; product over the examples' axis
def label_likelihood(y_hat, Y):
    return (y_hat * Y).prod(dim=0)

# %% wrong data_log_likelihood underflow: logarithm after the product, which underflows
def data_log_likelihood(y_hat, Y):
    per_example = label_likelihood(y_hat, Y)
    return torch.log(torch.prod(per_example))

# %% wrong data_log_likelihood adds-probabilities: logarithm of the sum instead of the sum of logarithms
def data_log_likelihood(y_hat, Y):
    return label_likelihood(y_hat, Y).sum().log()

# %% wrong data_log_likelihood overwrites-total: = instead of += keeps only the last example
import math
def data_log_likelihood(y_hat, Y):
    total = 0.0
    for p in label_likelihood(y_hat, Y):
        total = math.log(p)
    return total

# %% wrong data_log_likelihood wrong-sign+averages: TWO negates the result; averages over the examples
def data_log_likelihood(y_hat, Y):
    m = Y.shape[0]
    return -torch.sum(Y * torch.log(y_hat)) / m

# %% right cross_entropy_steps: sums over zipped symbols
def cross_entropy_steps(p, y, r, z):
    pairs = list(zip(p, y)) + list(zip(r, z))
    likelihood = sympy.prod([a**k for a, k in pairs])
    terms = [k * sympy.log(a) for a, k in pairs]
    return likelihood, sum(terms), -sum(terms[:3]), sympy.log(1 / p[2])

# %% wrong cross_entropy_steps minus-on-first-term: the minus sign covers only the first term of step 3, and step 4 follows
def cross_entropy_steps(p, y, r, z):
    log = sympy.log
    p1, p2, p3 = p
    y1, y2, y3 = y
    both = p1**y1 * p2**y2 * p3**y3 * r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    loss = -y1 * log(p1) + y2 * log(p2) + y3 * log(p3)
    return both, log(both), loss, loss.subs({y1: 0, y2: 0, y3: 1})

# %% wrong cross_entropy_steps adds-examples: adds the two examples' likelihoods
def cross_entropy_steps(p, y, r, z):
    L1 = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    L2 = r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    L = L1 + L2
    return L, sympy.log(L), -sympy.log(L1), -sympy.log(p[2])

# %% wrong cross_entropy_steps symbol-left-in: step 4 leaves the symbol y3 in instead of setting it to 1
def cross_entropy_steps(p, y, r, z):
    lik = 1
    for j in range(3):
        lik *= p[j]**y[j] * r[j]**z[j]
    ll = sum(y[j] * sympy.log(p[j]) + z[j] * sympy.log(r[j]) for j in range(3))
    first = -sum(y[j] * sympy.log(p[j]) for j in range(3))
    return lik, ll, first, -y[2] * sympy.log(p[2])

# %% wrong cross_entropy_steps one-label-for-both+other-class: TWO the second example is given the first label y; step 4 reads the chicken's slot
def cross_entropy_steps(p, y, r, z):
    p1, p2, p3 = p
    r1, r2, r3 = r
    y1, y2, y3 = y
    s1 = (p1**y1 * p2**y2 * p3**y3) * (r1**y1 * r2**y2 * r3**y3)
    s3 = -(y1 * sympy.log(p1) + y2 * sympy.log(p2) + y3 * sympy.log(p3))
    return s1, sympy.log(s1), s3, -sympy.log(p2)

# %% right cross_entropy: gather, returning a column
def cross_entropy(y_hat, y):
    return y_hat.gather(1, y.view(-1, 1)).log().neg()

# %% wrong cross_entropy softmax-twice: torch's loss applies softmax to the probabilities again
def cross_entropy(y_hat, y):
    return torch.nn.functional.cross_entropy(y_hat, y, reduction="none")

# %% wrong cross_entropy predicted-class: reads the predicted class's probability instead of the true one's
def cross_entropy(y_hat, y):
    p, _ = y_hat.max(dim=1)
    return -torch.log(p)

# %% wrong cross_entropy extra-term: adds the binary cross-entropy's terms for the wrong classes
def cross_entropy(y_hat, y):
    Y = one_hot(y, y_hat.shape[1])
    return -(Y * torch.log(y_hat) + (1 - Y) * torch.log(1 - y_hat)).sum(1)

# %% wrong cross_entropy whole-columns+no-minus: TWO a colon picks whole columns; no minus sign
def cross_entropy(y_hat, y):
    picked = y_hat[:, y]
    return torch.log(picked)

# %% right entropy: replaces zeros by ones before the logarithm
def entropy(P):
    safe = P.masked_fill(P == 0, 1.0)
    return -torch.sum(P * safe.log(), dim=-1)

# %% wrong entropy mask-flattens: a boolean mask flattens the rows, giving one total
def entropy(P):
    p = P[P > 0]
    return -(p * p.log()).sum(-1)

# %% wrong entropy changes-input: overwrites the zeros of its argument
def entropy(P):
    P[P == 0] = 1  # log 1 = 0, so these add nothing
    return -(P * torch.log(P)).sum(dim=1)

# %% wrong entropy zero-times-log-zero: multiplying by a mask does not remove the nan
def entropy(P):
    terms = -P * torch.log(P)
    return (terms * (P > 0)).sum(1)

# %% wrong entropy mean-for-sum+other-base: TWO base 2 gives bits; mean over the classes instead of the sum
def entropy(P):
    eps = 1e-12
    return -(P * torch.log2(P + eps)).mean(axis=1)

# %% right stable_logsumexp: row by row
def stable_logsumexp(X):
    return torch.stack([row.max() + (row - row.max()).exp().sum().log() for row in X])

# %% wrong stable_logsumexp shift-not-restored: the shift is not added back
def stable_logsumexp(X):
    c = X.amax(dim=1, keepdim=True)
    return torch.log(torch.exp(X - c).sum(dim=1))

# %% wrong stable_logsumexp broadcast: column of maxima plus flat logs broadcasts to n by n
def stable_logsumexp(X):
    m = X.max(1, keepdim=True).values
    s = (X - m).exp().sum(1)
    return m + s.log()

# %% wrong stable_logsumexp shift-too-small: shifts by the mean, so spread-out rows overflow
def stable_logsumexp(X):
    centre = X.mean(1)
    return centre + torch.exp(X - centre[:, None]).sum(1).log()

# %% wrong stable_logsumexp kept-axis+shift-not-restored: TWO subtracts the shift again instead of adding it; result stays a column
def stable_logsumexp(X):
    top = X.amax(1, keepdim=True)
    total = torch.exp(X - top).sum(1, keepdim=True)
    return torch.log(total) - top

# %% right loss_from_scores: logsumexp of the gaps to the true score
def loss_from_scores(O, y):
    true_score = O.gather(1, y[:, None])
    return stable_logsumexp(O - true_score)

# %% wrong loss_from_scores through-probabilities: clamps the probability, Keras style, which caps large losses
def loss_from_scores(O, y):
    p = softmax(O)[torch.arange(len(y)), y]
    return -torch.log(p.clamp(min=1e-7))

# %% wrong loss_from_scores broadcast: flat logsumexp minus a gathered column broadcasts
def loss_from_scores(O, y):
    o_t = torch.gather(O, 1, y.unsqueeze(1))
    return stable_logsumexp(O) - o_t

# %% wrong loss_from_scores shift-in-one-term: logsumexp of shifted scores minus the unshifted true score
def loss_from_scores(O, y):
    shifted = O - O.amax(1, keepdim=True)
    lse = shifted.exp().sum(1).log()
    return lse - O[range(len(O)), y]

# %% wrong loss_from_scores one-number+reversed: TWO sign reversed; averaged over the batch
def loss_from_scores(O, y):
    n = O.shape[0]
    correct = O[torch.arange(n), y]
    return (correct - stable_logsumexp(O)).mean()

# %% right softmax_gradient_steps: list of probabilities first
def softmax_gradient_steps(o, y):
    powers = [sympy.exp(score) for score in o]
    probs = [e / sum(powers) for e in powers]
    grad = [a - b for a, b in zip(probs, y)]
    return powers[0], probs[0], y[0], grad[0], grad

# %% wrong softmax_gradient_steps no-chain-rule: derivative of log S without the chain rule
def softmax_gradient_steps(o, y):
    o1, o2, o3 = o
    y1, y2, y3 = y
    S = sympy.exp(o1) + sympy.exp(o2) + sympy.exp(o3)
    return sympy.exp(o1), 1 / S, y1, 1 / S - y1, [1 / S - y1, 1 / S - y2, 1 / S - y3]

# %% wrong softmax_gradient_steps first-probability-everywhere: the gradient reuses the first probability in all three entries
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(k) for k in o)
    dS = sympy.exp(o[0])
    dlogS = dS / S
    dT = y[0]
    return dS, dlogS, dT, dlogS - dT, [dlogS - y[j] for j in range(3)]

# %% wrong softmax_gradient_steps wrong-index: counts from 1, so differentiates by the second score
def softmax_gradient_steps(o, y):
    e = sympy.exp
    S = e(o[0]) + e(o[1]) + e(o[2])
    whole = [e(a) / S - b for a, b in zip(o, y)]
    return e(o[1]), e(o[1]) / S, y[1], e(o[1]) / S - y[1], whole

# %% wrong softmax_gradient_steps every-term-varies+reversed: TWO step 1 says S is its own derivative; steps 4 and 5 are label minus prediction
def softmax_gradient_steps(o, y):
    S = sympy.exp(o[0]) + sympy.exp(o[1]) + sympy.exp(o[2])
    yhat = [sympy.exp(o[i]) / S for i in range(3)]
    g = [y[i] - yhat[i] for i in range(3)]
    return S, yhat[0], y[0], g[0], g

# %% wrong score_gradient averages: divides by n, as in CS231n
def score_gradient(O, y):
    N = O.shape[0]
    dscores = softmax(O)
    dscores[range(N), y] -= 1
    dscores /= N
    return dscores

# %% wrong score_gradient indices-as-one-hot: subtracts class indices instead of one-hot labels
def score_gradient(O, y):
    y_hat = softmax(O)
    return y_hat - y.reshape(-1, 1)

# %% wrong score_gradient fixed-size: the number of classes is fixed at three
def score_gradient(O, y):
    return softmax(O) - one_hot(y, 3)

# %% wrong score_gradient reversed+overflow: TWO softmax without the shift overflows; label minus prediction
def score_gradient(O, y):
    E = O.exp()
    P = E / E.sum(1, keepdim=True)
    return one_hot(y, O.size(1)) - P

# %% right softmax_descent_step: einsum and a scaled step
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(torch.addmm(b, X, W), y)
    eta = lr / len(y)
    return W - eta * torch.einsum("ik,ij->kj", X, G), b - eta * G.sum(0)

# %% wrong softmax_descent_step softmax-twice: gives probabilities to score_gradient, so softmax runs twice
def softmax_descent_step(X, y, W, b, lr):
    y_hat = softmax(X @ W + b)
    G = score_gradient(y_hat, y)
    return W - lr * X.T @ G / len(X), b - lr * G.mean(0)

# %% wrong softmax_descent_step no-axis: the bias gradient is a mean over all entries, so the bias never moves
def softmax_descent_step(X, y, W, b, lr):
    n = X.shape[0]
    G = score_gradient(X @ W + b, y)
    dW = X.T @ G / n
    db = torch.sum(G) / n
    return W - lr * dW, b - lr * db

# %% wrong softmax_descent_step changes-input: -= on aliases changes the arguments
def softmax_descent_step(X, y, W, b, lr):
    new_W, new_b = W, b
    grad = score_gradient(X.mm(W) + b, y) / len(y)
    new_W -= lr * X.t().mm(grad)
    new_b -= lr * grad.sum(dim=0)
    return new_W, new_b

# %% wrong softmax_descent_step scores-without-bias+sums: TWO bias left out of the scores; the weights' gradient is not divided by n
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W, y)
    W_next = W - lr * (X.T @ G)
    b_next = b - lr * G.mean(dim=0)
    return W_next, b_next

# %% right flatten_images: unpacks the shape, true division of the bytes
def flatten_images(images):
    n, h, w = images.shape
    return (images / 255).reshape(n, h * w).to(torch.float32)

# %% wrong flatten_images scale-depends-on-data: min-max scales by the batch's own range instead of the fixed 255
def flatten_images(images):
    flat = images.flatten(start_dim=1).float()
    lo, hi = flat.min(), flat.max()
    return (flat - lo) / (hi - lo)

# %% wrong flatten_images dtype: NumPy habit, the dtype float gives float64
def flatten_images(images):
    out = images.to(float) / 255.0
    return out.reshape(len(images), -1)

# %% wrong flatten_images fixed-size+divides-by-256: TWO hard-codes 784 features; divides by 256
def flatten_images(images):
    x = images.reshape(-1, 28 * 28).type(torch.float32)
    return x / 2**8

# %% wrong class_scores probabilities-for-scores: returns log-probabilities instead of raw scores
def class_scores(X, W, b):
    logits = torch.mm(X, W) + b
    return F.log_softmax(logits, dim=1)

# %% wrong class_scores transpose-misplaced: transposes W as nn.Linear stores it
def class_scores(X, W, b):
    return X.matmul(W.t()) + b

# %% wrong class_scores function-scope: adds the bias to W before the product, misplaced bracket
def class_scores(X, W, b):
    O = torch.matmul(X, W + b)
    return O

# %% wrong class_scores parameter-unused: TWO leaves out the bias; applies softmax as the book's net does
def class_scores(X, W, b):
    e = torch.exp(X.reshape((-1, W.shape[0])) @ W)
    return e / e.sum(1, keepdim=True)

# %% wrong first_loss log-base: logarithm to base 10
def first_loss(num_classes):
    prob = 1 / num_classes
    return -math.log10(prob)

# %% wrong first_loss every-class-counted: weights the true class's term by its predicted probability
def first_loss(num_classes):
    p = 1.0 / num_classes
    return -p * math.log(p)

# %% wrong first_loss not-a-tensor: calls torch.log on a Python float
def first_loss(num_classes):
    return -torch.log(1 / num_classes).item()

# %% wrong first_loss sign+log-base: TWO no minus sign; measures in bits
def first_loss(num_classes):
    # every class gets the same probability
    return math.log(1 / num_classes, 2)

# %% right accuracy: Python lists and a generator
def accuracy(y_hat, y):
    return sum(row.index(max(row)) == label for row, label in zip(y_hat.tolist(), y.tolist()))

# %% wrong accuracy half-as-threshold: counts a row only if the label's entry exceeds 0.5
def accuracy(y_hat, y):
    picked = y_hat[range(len(y)), y]
    return int((picked > 0.5).sum())

# %% wrong accuracy broadcast: keepdim makes the comparison broadcast to n by n
def accuracy(y_hat, y):
    pred = y_hat.argmax(dim=1, keepdim=True)
    return pred.eq(y).sum().item()

# %% wrong accuracy wrong-start: the running maximum starts at 0, so rows of negative scores predict class 0
def accuracy(y_hat, y):
    correct = 0
    for i in range(len(y)):
        best, where = 0, 0
        for j in range(y_hat.shape[1]):
            if y_hat[i, j] > best:
                best, where = y_hat[i, j], j
        if where == y[i]:
            correct += 1
    return correct

# %% wrong accuracy not-the-best-class: TWO compares the maximum's values instead of its indices; returns the share
def accuracy(y_hat, y):
    preds, _ = torch.max(y_hat, 1)
    return (preds == y).float().mean().item()

# %% right evaluate_model: decorator, joins all the scores first
@torch.no_grad()
def evaluate_model(model, batches):
    outs, labels = zip(*[(model(X), y) for X, y in batches])
    outs, labels = torch.cat(outs), torch.cat(labels)
    return F.cross_entropy(outs, labels).item(), float(accuracy(outs, labels)) / len(labels)

# %% wrong evaluate_model assumes-a-module: calls model.eval(), which a plain function does not have
def evaluate_model(model, batches):
    model.eval()
    loss = hits = seen = 0
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            loss += F.cross_entropy(o, y, reduction="sum").item()
            hits += (o.argmax(1) == y).sum().item()
            seen += y.numel()
    return loss / seen, hits / seen

# %% wrong evaluate_model mean-of-means: weights by len(batch), which is always 2
def evaluate_model(model, batches):
    tot_l, tot_a, n = 0.0, 0.0, 0
    with torch.no_grad():
        for batch in batches:
            out = model(batch[0])
            tot_l += F.cross_entropy(out, batch[1]).item() * len(batch)
            tot_a += (out.argmax(1) == batch[1]).float().mean().item() * len(batch)
            n += len(batch)
    return tot_l / n, tot_a / n

# %% wrong evaluate_model graph-recorded: torch.no_grad() called as a bare statement, so autograd records
def evaluate_model(model, batches):
    torch.no_grad()
    losses, right = [], 0
    for X, y in batches:
        s = model(X)
        losses += F.cross_entropy(s, y, reduction="none").tolist()
        right += float(accuracy(s, y))
    return sum(losses) / len(losses), right / len(losses)

# %% wrong evaluate_model divided-twice: TWO sums batch means but divides by the examples; accuracy in percent
def evaluate_model(model, batches):
    test_loss, correct, total = 0, 0, 0
    with torch.no_grad():
        for inputs, targets in batches:
            outputs = model(inputs)
            test_loss += F.cross_entropy(outputs, targets).item()
            correct += (outputs.argmax(1) == targets).sum().item()
            total += targets.size(0)
    return test_loss / total, 100.0 * correct / total

# %% right scratch_epoch: autograd.grad and sub_ with alpha
def scratch_epoch(W, b, batches, lr):
    record = []
    for X, y in batches:
        L = F.cross_entropy(class_scores(X, W, b), y)
        grads = torch.autograd.grad(L, [W, b])
        with torch.no_grad():
            for p, g in zip([W, b], grads):
                p.sub_(g, alpha=lr)
        record.append((L.item(), len(y)))
    return sum(m * n for m, n in record) / sum(n for _, n in record)

# %% wrong scratch_epoch divided-twice: divides the mean loss's gradient by the batch size again
def scratch_epoch(W, b, batches, lr):
    total, count = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(X @ W + b, y)
        l.backward()
        with torch.no_grad():
            for param in [W, b]:
                param -= lr * param.grad / X.shape[0]
                param.grad.zero_()
        total += l.item() * X.shape[0]
        count += X.shape[0]
    return total / count

# %% wrong scratch_epoch gradients-pile-up: zero_ without brackets, so gradients accumulate
def scratch_epoch(W, b, batches, lr):
    s = n = 0
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad.zero_
        b.grad.zero_
        s += loss.item() * len(X)
        n += len(X)
    return s / n

# %% wrong scratch_epoch rebinds: rebinds the loop variable, so W and b never change
def scratch_epoch(W, b, batches, lr):
    running, seen = 0.0, 0
    for xb, yb in batches:
        W.grad = b.grad = None
        loss = F.cross_entropy(xb @ W + b, yb)
        loss.backward()
        with torch.no_grad():
            for p in (W, b):
                p = p - lr * p.grad
        running += len(yb) * loss.item()
        seen += len(yb)
    return running / seen

# %% wrong scratch_epoch gradients-pile-up+mean-of-means: TWO never clears the bias's gradient; plain average of the batch means
def scratch_epoch(W, b, batches, lr):
    history = []
    for X, y in batches:
        loss = F.cross_entropy(X @ W + b, y)
        history.append(loss.item())
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
            W.grad.zero_()
    return sum(history) / len(history)

# %% right train_classifier: own Module subclass, clears gradients after the step
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    class SoftmaxRegression(nn.Module):
        def __init__(self):
            super().__init__()
            self.flat = nn.Flatten()
            self.fc = nn.Linear(num_inputs, num_classes)

        def forward(self, x):
            return self.fc(self.flat(x))

    model = SoftmaxRegression()
    for p in model.parameters():
        nn.init.constant_(p, 0.0)
    ce, opt = nn.CrossEntropyLoss(), torch.optim.SGD(model.parameters(), lr)
    for _ in range(num_epochs):
        for X, y in batches:
            ce(model(X), y).backward()
            opt.step()
            opt.zero_grad()
    return model

# %% wrong train_classifier random-start: the init function zeroes only the weight, the bias stays random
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
            loss(net(X), y).backward()
            trainer.step()
    return net

# %% wrong train_classifier too-early: new Parameters are assigned after the optimiser was built, so nothing trains
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    loss_fn = nn.CrossEntropyLoss()
    net[1].weight = nn.Parameter(torch.zeros(num_classes, num_inputs))
    net[1].bias = nn.Parameter(torch.zeros(num_classes))
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            loss_fn(net(X), y).backward()
            opt.step()
    return net

# %% wrong train_classifier no-flatten: flattens in the loop, so the returned network cannot take images
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = nn.Linear(num_inputs, num_classes)
    model.weight.data.fill_(0)
    model.bias.data.fill_(0)
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(model.parameters(), lr=lr)
    for e in range(num_epochs):
        for images, labels in batches:
            loss = criterion(model(images.reshape(-1, num_inputs)), labels)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
    return model

# %% wrong train_classifier extra-softmax: TWO Keras-style softmax output layer; range(1, num_epochs) runs one epoch too few
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    dense = nn.Linear(num_inputs, num_classes)
    nn.init.zeros_(dense.weight)
    nn.init.zeros_(dense.bias)
    model = nn.Sequential(nn.Flatten(), dense, nn.Softmax(dim=1))
    sgd = torch.optim.SGD(model.parameters(), lr=lr)
    cce = nn.CrossEntropyLoss()
    for epoch in range(1, num_epochs):
        for x, y in batches:
            sgd.zero_grad()
            cce(model(x), y).backward()
            sgd.step()
    return model

# %% right repaired_classifier: log_softmax with NLLLoss, reuses flatten_images
def repaired_classifier(net, batches, lr):
    criterion = nn.NLLLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        net.zero_grad()
        criterion(net(flatten_images(pictures)).log_softmax(dim=1), answers).backward()
        trainer.step()

# %% wrong repaired_classifier gradients-pile-up: zero_grad moved out of the loop, so gradients accumulate
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    trainer.zero_grad()  # fix: clear first
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float() / 255  # fix: scale
        cost = criterion(net(rows), answers)  # fix: raw scores
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier extra-division: scales twice, flatten_images and then 255 again
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = flatten_images(pictures)
        cost = criterion(net(rows / 255), answers)
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: standardises each batch instead of dividing by 255
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        rows = (rows - rows.mean()) / rows.std()
        trainer.zero_grad()
        criterion(net(rows), answers).backward()
        trainer.step()
    return net

# %% wrong repaired_classifier not-scaled: TWO pixels still unscaled; softmax kept before the loss
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    net.train()  # bug 1
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        output = net(rows).softmax(dim=-1)  # bug 2
        cost = criterion(output, answers)
        trainer.zero_grad()  # bug 3
        cost.backward()
        trainer.step()

# %% right confusion_matrix: product of one-hot matrices
def confusion_matrix(predicted, y, num_classes):
    eye = torch.eye(num_classes)
    return (eye[y].T @ eye[predicted]).long()

# %% wrong confusion_matrix repeats-counted-once: indexed += counts repeated pairs only once
def confusion_matrix(predicted, y, num_classes):
    cm = torch.zeros((num_classes, num_classes), dtype=torch.int64)
    cm[y, predicted] += 1
    return cm

# %% wrong confusion_matrix one-row-repeated: list multiplication makes all rows the same list
def confusion_matrix(predicted, y, num_classes):
    table = [[0] * num_classes] * num_classes
    for true, guess in zip(y.tolist(), predicted.tolist()):
        table[true][guess] += 1
    return torch.tensor(table)

# %% wrong confusion_matrix width-from-labels+transposed: TWO rows are the predicted classes; bincount without minlength
def confusion_matrix(predicted, y, num_classes):
    codes = predicted * num_classes + y
    return torch.bincount(codes).view(num_classes, num_classes)

# %% right worst_mistakes: sorts everything, then filters
def worst_mistakes(scores, y, k):
    nll = scores.logsumexp(1) - scores.gather(1, y[:, None])[:, 0]
    guess = scores.argmax(1)
    return [i for i in nll.argsort(descending=True).tolist() if guess[i] != y[i]][:k]

# %% wrong worst_mistakes positions-among-mistakes: returns positions within the misclassified subset
def worst_mistakes(scores, y, k):
    bad = scores.argmax(1) != y
    losses = F.cross_entropy(scores[bad], y[bad], reduction="none")
    return losses.argsort(descending=True)[:k]

# %% wrong worst_mistakes ranks-by-confidence: ranks by confidence in the wrong class instead of by loss
def worst_mistakes(scores, y, k):
    conf, pred = scores.softmax(dim=1).max(dim=1)
    idx = torch.where(pred != y)[0]
    return idx[conf[idx].argsort(descending=True)][:k]

# %% wrong worst_mistakes includes-right-answers: masks right rows with zero, so they pad the result when mistakes are fewer than k
def worst_mistakes(scores, y, k):
    ce = F.cross_entropy(scores, y, reduction="none")
    ce = ce * (scores.argmax(-1) != y)
    return ce.topk(min(k, len(ce))).indices

# %% wrong worst_mistakes wrong-ranking: TWO never filters for misclassified rows; returns the worst last
def worst_mistakes(scores, y, k):
    per_example = nn.CrossEntropyLoss(reduction="none")(scores, y)
    return torch.argsort(per_example)[-k:].tolist()

# %% wrong polynomial_features powers-from-zero: powers run from 0 to degree - 1
def polynomial_features(x, degree):
    return torch.hstack([x**i for i in range(degree)])

# %% wrong polynomial_features dtype: fills a default float32 matrix, losing the dtype
def polynomial_features(x, degree):
    out = torch.zeros(x.shape[0], degree)
    for j in range(degree):
        out[:, j] = x[:, 0] ** (j + 1)
    return out

# %% wrong polynomial_features in-place: in-place product makes every column the same tensor
def polynomial_features(x, degree):
    term = torch.ones_like(x)
    cols = []
    for _ in range(degree):
        term *= x
        cols.append(term)
    return torch.cat(cols, dim=1)

# %% wrong polynomial_features off-by-one+extra-division: TWO divides by factorials as in the book; arange stops one power short
def polynomial_features(x, degree):
    powers = torch.arange(1, degree)
    return torch.pow(x, powers) / powers.cumprod(0)

# %% right bias_and_variance: var_mean with correction 0
def bias_and_variance(predictions, truth):
    v, m = torch.var_mean(predictions, dim=0, correction=0)
    return F.mse_loss(m, truth).item(), v.mean().item()

# %% wrong bias_and_variance sample-variance: torch's var divides by runs - 1, unlike NumPy's
def bias_and_variance(predictions, truth):
    bias2 = ((predictions.mean(axis=0) - truth) ** 2).mean()
    return bias2, predictions.var(axis=0).mean()

# %% wrong bias_and_variance squared-too-late: averages the bias over the points before squaring
def bias_and_variance(predictions, truth):
    f_bar = predictions.mean(0)
    bias = (f_bar - truth).mean()
    variance = (predictions - f_bar).pow(2).mean()
    return float(bias**2), float(variance)

# %% wrong bias_and_variance whole-error+wrong-axis: TWO total squared error taken as the bias; variance across the points instead of the runs
def bias_and_variance(predictions, truth):
    b = torch.mean((predictions - truth) ** 2)
    v = torch.mean(torch.var(predictions, dim=1, unbiased=False))
    return b.item(), v.item()

# %% right validation_split: boolean mask from the ranks of random numbers
def validation_split(X, y, num_valid):
    held = torch.rand(len(X)).argsort() < num_valid
    return X[~held], y[~held], X[held], y[held]

# %% wrong validation_split order-of-results: scikit-learn's return order
def validation_split(X, y, num_valid):
    perm = torch.randperm(X.size(0))
    val, tr = perm[:num_valid], perm[num_valid:]
    return X[tr], X[val], y[tr], y[val]

# %% wrong validation_split rows-repeat: draws validation rows with replacement
def validation_split(X, y, num_valid):
    n = len(X)
    valid = torch.randint(0, n, (num_valid,)).tolist()
    train = [i for i in range(n) if i not in valid]
    return X[train], y[train], X[valid], y[valid]

# %% wrong validation_split not-shuffled: a fixed seed gives the same split in each call
def validation_split(X, y, num_valid):
    g = torch.Generator().manual_seed(42)
    idx = torch.randperm(len(y), generator=g)
    X, y = X[idx], y[idx]
    return X[num_valid:], y[num_valid:], X[:num_valid], y[:num_valid]

# %% wrong validation_split sizes-swapped+labels-mixed-up: TWO shuffles X and y separately; gives num_valid rows to training
def validation_split(X, y, num_valid):
    Xs = X[torch.randperm(len(X))]
    ys = y[torch.randperm(len(y))]
    return Xs[:num_valid], ys[:num_valid], Xs[num_valid:], ys[num_valid:]

# %% right k_fold_rows: deals out fold numbers with a modulus
def k_fold_rows(n, k):
    fold = torch.randperm(n) % k
    rows = torch.arange(n)
    return [(rows[fold != j], rows[fold == j]) for j in range(k)]

# %% wrong k_fold_rows number-of-folds: chunk gives uneven or too few folds
def k_fold_rows(n, k):
    parts = torch.randperm(n).chunk(k)
    return [(torch.cat(parts[:i] + parts[i + 1:]), part) for i, part in enumerate(parts)]

# %% wrong k_fold_rows folds-overlap: reshuffles for every fold, so the folds overlap
def k_fold_rows(n, k):
    pairs = []
    for j in range(k):
        order = torch.randperm(n)
        lo, hi = j * n // k, (j + 1) * n // k
        pairs.append((torch.cat([order[:lo], order[hi:]]), order[lo:hi]))
    return pairs

# %% wrong k_fold_rows leak: a set of 0-d tensors removes nothing, so training includes the fold
def k_fold_rows(n, k):
    result = []
    for valid in torch.tensor_split(torch.randperm(n), k):
        train = sorted(set(range(n)) - set(valid))
        result.append((torch.tensor(train), valid))
    return result

# %% wrong k_fold_rows rows-left-out+not-shuffled: TWO never shuffles; the remainder rows are never validated
def k_fold_rows(n, k):
    fold_size = n // k
    idx = torch.arange(n)
    out = []
    for i in range(k):
        a, b = i * fold_size, (i + 1) * fold_size
        out.append((torch.cat((idx[:a], idx[b:])), idx[a:b]))
    return out

# %% right cross_validate: fills a column of out-of-fold predictions
def cross_validate(fit, X, y, folds):
    oof = torch.empty_like(y)
    for tr, va in folds:
        oof[va] = fit(X[tr], y[tr])(X[va])
    return F.mse_loss(oof, y).item()

# %% wrong cross_validate mean-of-means: unweighted mean of the folds' errors
def cross_validate(fit, X, y, folds):
    scores = [error_of(fit(X[a], y[a]), X[b], y[b]) for a, b in folds]
    return sum(scores) / len(scores)

# %% wrong cross_validate: compares predictions in fold order with y in its original order
def cross_validate(fit, X, y, folds):
    preds = []
    for train_rows, valid_rows in folds:
        model = fit(X[train_rows], y[train_rows])
        preds.append(model(X[valid_rows]))
    return ((torch.cat(preds) - y) ** 2).mean().item()

# %% wrong cross_validate fixed-function: calls fit_linear and ignores the fit argument
def cross_validate(fit, X, y, folds):
    sse = 0.0
    for tr, va in folds:
        m = fit_linear(X[tr], y[tr])
        sse += (m(X[va]) - y[va]).square().sum().item()
    return sse / len(X)

# %% wrong cross_validate halved+fitted-on-all: TWO fits once on all the data; keeps chapter 01's half
def cross_validate(fit, X, y, folds):
    model = fit(X, y)
    total = 0
    for _, rows in folds:
        total += ((model(X[rows]) - y[rows]) ** 2 / 2).sum()
    return float(total / y.shape[0])

# %% right gaussian_prior_steps: written with the variance, in a list
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    v = tau**2
    return [
        sympy.exp(-w**2 / (2 * v)) / sympy.sqrt(2 * sympy.pi * v),
        (d * sympy.log(2 * sympy.pi * v) + Q / v) / 2,
        n * L / sigma**2 + Q / (2 * v),
        sigma**2 / (n * v),
    ]

# %% wrong gaussian_prior_steps constant-not-d-times: the normalising constant is counted once, not d times
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    step1 = sympy.exp(-w**2 / (2 * tau**2)) / c
    step2 = sympy.log(c) + Q / (2 * tau**2)
    step3 = n / sigma**2 * L + Q / (2 * tau**2)
    step4 = sigma**2 / (n * tau**2)
    return step1, step2, step3, step4

# %% wrong gaussian_prior_steps brackets: missing brackets in lambda multiply by tau squared
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    from sympy import exp, log, pi, sqrt
    pen = Q / (2 * tau**2)
    return exp(-(w / tau) ** 2 / 2) / (tau * sqrt(2 * pi)), d * log(tau * sqrt(2 * pi)) + pen, n * L / sigma**2 + pen, sigma**2 / n * tau**2

# %% wrong gaussian_prior_steps wrong-sign+half-in-decay: TWO sign of the constant in step 2; lambda keeps the half
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    norm = 1 / (tau * sympy.sqrt(2 * sympy.pi))
    prior = norm * sympy.exp(-w**2 / (2 * tau**2))
    neg_log = d * sympy.log(norm) + Q / (2 * tau**2)
    objective = n * L / sigma**2 + Q / (2 * tau**2)
    lam = sigma**2 / (2 * n * tau**2)
    return prior, neg_log, objective, lam

# %% right penalised_loss: inner products, one common half
def penalised_loss(X, y, w, b, decay):
    r = X @ w + b - y
    return 0.5 * (r.T @ r / len(X) + decay * w.T @ w).squeeze()

# %% wrong penalised_loss not-squared: uses the norm without squaring it
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) / 2 + decay / 2 * torch.norm(w)

# %% wrong penalised_loss penalty-averaged: averages the squared weights instead of summing them
def penalised_loss(X, y, w, b, decay):
    data_term = torch.mean((X @ w + b - y) ** 2) / 2
    reg_term = torch.mean(w**2) / 2
    return data_term + decay * reg_term

# %% wrong penalised_loss wrong-gradient: item() cuts the penalty out of the gradient
def penalised_loss(X, y, w, b, decay):
    Q = w.pow(2).sum().item()
    L = 0.5 * (torch.matmul(X, w) + b - y).pow(2).mean()
    return L + 0.5 * decay * Q

# %% wrong penalised_loss brackets+bias-decays: TWO no half on the mean loss; penalises the bias too
def penalised_loss(X, y, w, b, decay):
    l2 = sum((p**2).sum() for p in (w, b))
    return nn.MSELoss()(X @ w + b, y) + decay * l2 / 2

# %% right ridge_solution: centres the data and recovers the bias from the means
def ridge_solution(X, y, decay):
    n, d = X.shape
    mu, ybar = X.mean(0), y.mean(0)
    Z = X - mu
    w = torch.linalg.solve(Z.T @ Z / n + decay * torch.eye(d, dtype=X.dtype), Z.T @ (y - ybar) / n)
    return w, ybar - mu @ w

# %% wrong ridge_solution no-n: textbook formula without the factor n
def ridge_solution(X, y, decay):
    A = torch.cat([X, torch.ones_like(y)], 1)
    D = torch.eye(A.shape[1], dtype=X.dtype)
    D[-1, -1] = 0
    theta = torch.inverse(A.T @ A + decay * D) @ A.T @ y
    return theta[:-1], theta[-1]

# %% wrong ridge_solution: ones column is first but D frees the last entry
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.hstack((torch.ones(n, 1, dtype=X.dtype), X))
    D = torch.diag(torch.tensor([1.0] * d + [0.0], dtype=X.dtype))
    beta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return beta[1:], beta[0]

# %% wrong ridge_solution: takes the mean label as bias without correcting for the feature means
def ridge_solution(X, y, decay):
    n, d = X.shape
    Xc, yc = X - X.mean(0), y - y.mean()
    w = torch.linalg.solve(Xc.T @ Xc + n * decay * torch.eye(d, dtype=X.dtype), Xc.T @ yc)
    return w, y.mean().reshape(1)

# %% wrong ridge_solution bias-decays+bias-shape: TWO full identity penalises the bias; b has shape (1, 1)
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = F.pad(X, (0, 1), value=1.0)
    theta = torch.linalg.solve(A.T @ A + n * decay * torch.eye(d + 1, dtype=X.dtype), A.T @ y)
    return theta[:d], theta[d:]

# %% right decaying_sgd: one group for each parameter, chosen by its dimensions
def decaying_sgd(net, lr, decay):
    return torch.optim.SGD([dict(params=[p], weight_decay=decay if p.ndim > 1 else 0) for p in net.parameters()], lr=lr)

# %% wrong decaying_sgd bias-decays: the bias group inherits the default decay
def decaying_sgd(net, lr, decay):
    ws = [p for n, p in net.named_parameters() if n.endswith("weight")]
    bs = [p for n, p in net.named_parameters() if n.endswith("bias")]
    return torch.optim.SGD([{"params": ws}, {"params": bs}], lr=lr, weight_decay=decay)

# %% wrong decaying_sgd parameter-left-out: the generator is used up by the weights, so biases are not trained
def decaying_sgd(net, lr, decay):
    named = net.named_parameters()
    weights = [p for name, p in named if "weight" in name]
    biases = [p for name, p in named if "bias" in name]
    return torch.optim.SGD([{"params": weights, "weight_decay": decay}, {"params": biases}], lr=lr)

# %% wrong decaying_sgd text-too-narrow: looks for ".bias", which misses the bias of a bare nn.Linear
def decaying_sgd(net, lr, decay):
    groups = [{"params": [], "weight_decay": decay}, {"params": [], "weight_decay": 0.0}]
    for name, tensor in net.named_parameters():
        if name.endswith(".bias"):
            groups[1]["params"].append(tensor)
        else:
            groups[0]["params"].append(tensor)
    return torch.optim.SGD(groups, lr=lr)

# %% wrong decaying_sgd no-decay: TWO handles only net[0]; Keras key decay instead of weight_decay
def decaying_sgd(net, lr, decay):
    trainer = torch.optim.SGD([{"params": net[0].weight, "decay": decay}, {"params": net[0].bias}], lr=lr)
    return trainer

# %% right NoisyLinear: old-style super, early return, normal_ on an empty tensor
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super(NoisyLinear, self).__init__()
        self.sd = noise
        self.linear = nn.Linear(in_features=num_inputs, out_features=num_outputs)

    def forward(self, X):
        if not self.training:
            return self.linear(X)
        return self.linear(X + torch.empty_like(X).normal_(0, self.sd))

# %% wrong NoisyLinear noise-when-evaluating: tests the method self.train, which is always true
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.train:
            X = X + self.noise * torch.randn_like(X)
        return self.linear(X)

# %% wrong NoisyLinear changes-input: adds the noise in place to the caller's X
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.noise = noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        if self.training:
            X += torch.normal(0.0, self.noise, size=X.shape)
        return self.linear(X)

# %% wrong NoisyLinear noise-shared: one noise vector is shared by all rows
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.d, self.s = num_inputs, noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        eps = torch.randn(self.d) * self.s if self.training else 0
        return self.linear(X + eps)

# %% wrong NoisyLinear noise-on-outputs: TWO uniform rand_like noise; noise added to the output
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.std = noise

    def forward(self, X):
        out = self.linear(X)
        if self.training:
            out = out + torch.rand_like(out) * self.std
        return out

# %% right predictions_of: try and finally
def predictions_of(net, X):
    before = net.training
    try:
        with torch.no_grad():
            return net.eval()(X)
    finally:
        net.train(before)

# %% wrong predictions_of layers-not-restored: restores the flag on the top module only
def predictions_of(net, X):
    mode = net.training
    net.eval()
    with torch.no_grad():
        y_hat = net(X)
    net.training = mode
    return y_hat

# %% wrong predictions_of mode-not-restored: reads the mode after eval() has changed it
def predictions_of(net, X):
    net.eval()
    was_training = net.training
    with torch.no_grad():
        preds = net(X)
    if was_training:
        net.train()
    return preds

# %% wrong predictions_of recording: detaches afterwards, but autograd records during the call
def predictions_of(net, X):
    old = net.training
    net.train(False)
    result = net(X).detach()
    net.train(old)
    return result

# %% wrong predictions_of recording+mode-not-restored: TWO believes eval() stops autograd; always returns to training mode
def predictions_of(net, X):
    net.eval()  # no noise, no gradients
    out = net(X)
    net.train()
    return out

# %% right stop_early: while loop, finds the best epoch from the list, clones the state
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errs, states = [], []
    while len(errs) < max_epochs:
        train_epoch()
        errs.append(valid_error())
        states.append({k: v.clone() for k, v in net.state_dict().items()})
        best = errs.index(min(errs))
        if len(errs) - 1 - best >= patience:
            break
    if states:
        net.load_state_dict(states[best])
    return errs

# %% wrong stop_early keeps-last: dict.copy() is a shallow snapshot
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    history, best, wait = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        history.append(valid_error())
        if history[-1] < best:
            best, wait = history[-1], 0
            best_weights = net.state_dict().copy()
        else:
            wait += 1
            if wait >= patience:
                break
    net.load_state_dict(best_weights)
    return history

# %% wrong stop_early keeps-last: restores only on an early stop, not when max_epochs is reached
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors = []
    lowest, best_epoch, saved = float("inf"), 0, None
    for epoch in range(max_epochs):
        train_epoch()
        e = valid_error()
        errors.append(e)
        if e < lowest:
            lowest, best_epoch, saved = e, epoch, copy.deepcopy(net.state_dict())
        elif epoch - best_epoch == patience:
            net.load_state_dict(saved)
            break
    return errors

# %% wrong stop_early keeps-last: rebinds the local name net instead of loading the best state
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    log, left = [], patience
    while left > 0 and len(log) < max_epochs:
        train_epoch()
        err = valid_error()
        if not log or err < min(log):
            best_net = copy.deepcopy(net)
            left = patience
        else:
            left -= 1
        log.append(err)
    net = best_net
    return log

# %% wrong stop_early count-not-reset+tie-counts-as-better: TWO a tie counts as improvement; the counter is never reset
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    val_losses = []
    counter = 0
    for epoch in range(max_epochs):
        train_epoch()
        val_losses.append(valid_error())
        if val_losses[-1] == min(val_losses):
            checkpoint = copy.deepcopy(net.state_dict())
        else:
            counter += 1
        if counter == patience:
            break
    net.load_state_dict(checkpoint)
    return val_losses

# %% right best_classifier: centring, epochs chosen by averaged fold curves, then retraining on everything
def best_classifier(X, y):
    mean = X.mean(0)
    Z = X - mean

    def run(rows, epochs, held=None):
        net = nn.Linear(784, 10)
        nn.init.zeros_(net.weight)
        nn.init.zeros_(net.bias)
        opt, curve = decaying_sgd(net, 0.1, 0.01), []
        for _ in range(epochs):
            for part in rows[torch.randperm(len(rows))].split(100):
                opt.zero_grad()
                F.cross_entropy(net(Z[part]), y[part]).backward()
                opt.step()
            if held is not None:
                curve.append(F.cross_entropy(predictions_of(net, Z[held]), y[held]).item())
        return net, curve

    curves = torch.tensor([run(tr, 40, va)[1] for tr, va in k_fold_rows(len(X), 4)])
    final, _ = run(torch.arange(len(X)), int(curves.mean(0).argmin()) + 1)
    return lambda rows: final(rows - mean)

# %% wrong best_classifier not-linear: centres new rows by their own mean, not a fixed one
def best_classifier(X, y):
    def centre(rows):
        return rows - rows.mean(0)

    net = nn.Linear(784, 10)
    opt = decaying_sgd(net, 0.1, 0.02)
    Xc = centre(X)
    for epoch in range(20):
        for idx in torch.randperm(len(X)).split(100):
            opt.zero_grad()
            F.cross_entropy(net(Xc[idx]), y[idx]).backward()
            opt.step()
    return lambda rows: net(centre(rows))

# %% wrong best_classifier divides-by-zero: Standardise divides by the zero spread of blank pixels
def best_classifier(X, y):
    model = nn.Sequential(Standardise(X), nn.Linear(X.shape[1], 10))
    optimiser = decaying_sgd(model, 0.01, 0.1)
    for _ in range(20):
        for xb, yb in zip(X.split(100), y.split(100)):
            loss = F.cross_entropy(model(xb), yb)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
    return model

# %% wrong best_classifier not-linear+global-variable: TWO a hidden ReLU layer is not linear; trains on the practice data instead of the arguments
def best_classifier(X, y):
    mu = practice_X.mean(0)
    mlp = nn.Sequential(nn.Linear(784, 64), nn.ReLU(), nn.Linear(64, 10))
    opt = torch.optim.SGD(mlp.parameters(), lr=0.1, weight_decay=1e-3)
    for ep in range(25):
        for i in range(0, 1000, 100):
            opt.zero_grad()
            F.cross_entropy(mlp(practice_X[i:i + 100] - mu), practice_y[i:i + 100]).backward()
            opt.step()
    return lambda rows: mlp(rows - mu)

# %% right laplace_likelihood_steps: lets SymPy solve for the scale
def laplace_likelihood_steps(a, s, n, A):
    one = sympy.log(2) + sympy.log(s) + a / s
    everything = n * one.subs(a, A / n)
    return one, everything, sympy.solve(sympy.diff(everything, s), s)[0]

# %% wrong laplace_likelihood_steps two-lost: drops the constant log 2 although no term may be left out
def laplace_likelihood_steps(a, s, n, A):
    return sympy.log(s) + a / s, n * sympy.log(s) + A / s, A / n

# %% wrong laplace_likelihood_steps sum-n-times: multiplies the summed residuals by n too, and carries that into the scale
def laplace_likelihood_steps(a, s, n, A):
    first = sympy.log(2 * s) + a / s
    second = n * (sympy.log(2 * s) + A / s)
    third = A
    return first, second, third

# %% wrong laplace_likelihood_steps wrong-sign: TWO step 1 is the log-density without the minus; derivative of log(2s) taken as 1/(2s)
def laplace_likelihood_steps(a, s, n, A):
    s1 = -sympy.log(2 * s) - a / s
    s2 = n * sympy.log(2 * s) + A / s
    # n/(2s) - A/s^2 = 0
    s3 = 2 * A / n
    return s1, s2, s3

# %% wrong absolute_loss broadcast: flat labels broadcast to n by n
def absolute_loss(y_hat, y):
    return abs(y_hat - y)

# %% wrong absolute_loss no-slope-at-zero: root of the square has a nan gradient at a zero residual
def absolute_loss(y_hat, y):
    diff = y_hat - y.view(-1, 1)
    return torch.sqrt(diff**2)

# %% wrong absolute_loss both-flattened: flattens both and returns shape (n,)
def absolute_loss(y_hat, y):
    return torch.abs(y_hat.flatten() - y.flatten())

# %% wrong absolute_loss reduced-too-early+halved: TWO keeps the half of the squared loss; returns the mean
def absolute_loss(y_hat, y):
    l = (y_hat - y.reshape(y_hat.shape)).abs() / 2
    return l.mean()

# %% right best_constant: tries every label as the constant
def best_constant(y):
    totals = (y[:, None] - y[None, :]).abs().sum(dim=1)
    return y[totals.argmin()].item()

# %% wrong best_constant not-sorted: the result of sort is thrown away
def best_constant(y):
    y.sort()
    return y[len(y) // 2].item()

# %% wrong best_constant wrong-index: even case averages the wrong pair, off by one
def best_constant(y):
    v = sorted(y.tolist())
    m = len(v) // 2
    if len(v) % 2 == 1:
        return v[m]
    return (v[m] + v[m + 1]) / 2

# %% wrong best_constant loss-returned: returns the smallest sum instead of the constant
def best_constant(y):
    return min(torch.sum(torch.abs(c - y)).item() for c in y)

# %% right logistic_steps: mixture form of the Bernoulli probability, simplified loss
def logistic_steps(o, p, y):
    e = sympy.exp(o)
    loss = sympy.log(1 + e) - y * o
    return e / (1 + e), y * p + (1 - y) * (1 - p), loss, loss.diff(o)

# %% wrong logistic_steps label-minus-prediction: derivative has the sign of the log-likelihood's
def logistic_steps(o, p, y):
    sig = 1 / (1 + sympy.exp(-o))
    return sig, p**y * (1 - p) ** (1 - y), -y * sympy.log(sig) - (1 - y) * sympy.log(1 - sig), y - sig

# %% wrong logistic_steps p-for-score: leaves the loss and derivative in terms of p
def logistic_steps(o, p, y):
    step1 = sympy.exp(o) / (sympy.exp(0) + sympy.exp(o))
    step2 = p**y * (1 - p) ** (1 - y)
    step3 = -(y * sympy.log(p) + (1 - y) * sympy.log(1 - p))
    step4 = p - y
    return step1, step2, step3, step4

# %% wrong logistic_steps: uses the loss for labels of plus and minus 1
def logistic_steps(o, p, y):
    yes = 1 / (1 + sympy.exp(-o))
    bern = p**y * (1 - p) ** (1 - y)
    loss = sympy.log(1 + sympy.exp(-y * o))
    return yes, bern, loss, sympy.diff(loss, o)

# %% wrong logistic_steps sum-or-product: TWO adds the Bernoulli factors instead of multiplying; extra sigmoid slope in the derivative
def logistic_steps(o, p, y):
    q = 1 / (1 + sympy.exp(-o))
    likelihood = p**y + (1 - p) ** (1 - y)
    bce = -y * sympy.log(q) - (1 - y) * sympy.log(1 - q)
    return q, likelihood, bce, (q - y) * q * (1 - q)

# %% right sigmoid: two branches built on exp of minus the size
def sigmoid(o):
    e = torch.exp(-o.abs())
    return torch.where(o >= 0, 1 / (1 + e), e / (1 + e))

# %% wrong sigmoid overflow: exp(o) over 1 + exp(o) is nan for large scores
def sigmoid(o):
    odds = o.exp()
    return odds / (odds + 1)

# %% wrong sigmoid extra-line: subtracts the tensor's maximum as for softmax, without shifting the zero score
def sigmoid(o):
    o = o - o.max()  # for stability
    return 1 / (1 + torch.exp(-o))

# %% wrong sigmoid probability-of-no+changes-input: TWO no minus in the exponent; clamps the argument in place
def sigmoid(o):
    o.clamp_(-80, 80)
    return 1.0 / (1.0 + torch.exp(o))

# %% right logistic_loss: flips the score's sign by the label
def logistic_loss(o, y):
    signed = (1 - 2 * y) * o
    return torch.logaddexp(signed, o.new_zeros(o.shape))

# %% wrong logistic_loss capped: forms the probability and adds an epsilon, which caps the loss
def logistic_loss(o, y):
    eps = 1e-7
    p = sigmoid(o)
    return -(y * torch.log(p + eps) + (1 - y) * torch.log(1 - p + eps))

# %% wrong logistic_loss wrong-fill: gives logaddexp ones instead of zeros for log(1 + e^o)
def logistic_loss(o, y):
    return torch.logaddexp(torch.ones_like(o), o) - y * o

# %% wrong logistic_loss overflow: log1p of exp overflows for large scores
def logistic_loss(o, y):
    softplus = torch.log1p(torch.exp(o))
    return softplus - o * y

# %% wrong logistic_loss reduced-too-early+labels-swapped: TWO the two labels' terms are swapped; returns the mean
def logistic_loss(o, y):
    zero = torch.zeros_like(o)
    pos = torch.logaddexp(zero, o)
    neg = torch.logaddexp(zero, -o)
    return torch.mean(y * pos + (1 - y) * neg)

# %% right decide: threshold, returned as zeros and ones
def decide(p, false_alarm_cost, miss_cost):
    cutoff = false_alarm_cost / (false_alarm_cost + miss_cost)
    return torch.where(p > cutoff, 1, 0)

# %% wrong decide probabilities-swapped: pairs each cost with the wrong probability
def decide(p, false_alarm_cost, miss_cost):
    cost_yes = p * false_alarm_cost
    cost_no = (1 - p) * miss_cost
    return cost_yes < cost_no

# %% wrong decide ratio-of-costs: compares the probability, not the odds, with the ratio of the costs
def decide(p, false_alarm_cost, miss_cost):
    return p > false_alarm_cost / miss_cost

# %% wrong decide tensor-as-condition: Python if on a whole tensor
def decide(p, false_alarm_cost, miss_cost):
    if (1 - p) * false_alarm_cost < p * miss_cost:
        return torch.ones_like(p)
    else:
        return torch.zeros_like(p)

# %% wrong cheapest_actions likeliest-class-only: cheapest action for the most probable class only
def cheapest_actions(P, costs):
    likely = P.argmax(dim=1)
    return costs[likely].argmin(dim=1)

# %% wrong cheapest_actions missing-transpose: reads costs as action by class
def cheapest_actions(P, costs):
    return torch.einsum("nq,kq->nk", P, costs).argmin(1)

# %% wrong cheapest_actions wrong-variable: applies softmax to what are probabilities already
def cheapest_actions(P, costs):
    probs = F.softmax(P, dim=-1)
    return torch.argmin(probs @ costs, dim=-1)

# %% wrong cheapest_actions wrong-axis+dearest-chosen: TWO argmax out of habit; reduces over the examples
def cheapest_actions(P, costs):
    expected = torch.mm(P, costs)
    return expected.argmax(axis=0)

# %% right laplace_prior_steps: lambda as the ratio of the coefficients
def laplace_prior_steps(tau, B, sigma, n, L):
    data_weight, prior_weight = n / sigma**2, 1 / tau
    return data_weight * L + prior_weight * B, prior_weight / data_weight

# %% wrong laplace_prior_steps half-twice: counts the half again although L includes it
def laplace_prior_steps(tau, B, sigma, n, L):
    objective = n * L / (2 * sigma**2) + B / tau
    return objective, 2 * sigma**2 / (n * tau)

# %% wrong laplace_prior_steps no-n: treats L as the summed loss and loses n
def laplace_prior_steps(tau, B, sigma, n, L):
    return L / sigma**2 + B / tau, sigma**2 / tau

# %% wrong laplace_prior_steps normal-prior: TWO tau squared carried over from the Gaussian prior; lambda is inverted
def laplace_prior_steps(tau, B, sigma, n, L):
    step1 = (n / sigma**2) * L + B / tau**2
    step2 = (n / sigma**2) / (1 / tau**2)
    return step1, step2

# %% right soft_threshold: subtracts the clamped value
def soft_threshold(z, t):
    return z - z.clamp(min=-t, max=t)

# %% wrong soft_threshold large-ones-kept: hard threshold, survivors are not shrunk
def soft_threshold(z, t):
    w = z.clone()
    w[z.abs() <= t] = 0
    return w

# %% wrong soft_threshold tested-after-shrinking: later masks see values that were already shrunk
def soft_threshold(z, t):
    w = z.clone()
    w[w > t] -= t
    w[w < -t] += t
    w[w.abs() <= t] = 0
    return w

# %% wrong soft_threshold negative-ones-pushed-away+changes-input: TWO the negative branch subtracts t; writes into z
def soft_threshold(z, t):
    big, small = z > t, z < -t
    z[big] = z[big] - t
    z[small] = z[small] - t
    z[~(big | small)] = 0.0
    return z

# %% right lasso_step: autograd on copies
def lasso_step(X, y, w, b, lr, strength):
    w_, b_ = w.clone().requires_grad_(True), b.clone().requires_grad_(True)
    (0.5 * F.mse_loss(X @ w_ + b_, y)).backward()
    return soft_threshold(w - lr * w_.grad, strength * lr), b - lr * b_.grad

# %% wrong lasso_step threshold-without-rate: the threshold is not multiplied by the learning rate
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    z = w - lr * X.T @ r / len(X)
    return soft_threshold(z, strength), b - lr * r.mean(0)

# %% wrong lasso_step bias-from-new-weights: the bias's gradient uses the new weights
def lasso_step(X, y, w, b, lr, strength):
    n = X.shape[0]
    w = soft_threshold(w - lr / n * X.T @ (X @ w + b - y), lr * strength)
    b = b - lr / n * (X @ w + b - y).sum()
    return w, b

# %% wrong lasso_step extra-term: the penalty is in the gradient step as well as the threshold
def lasso_step(X, y, w, b, lr, strength):
    err = torch.matmul(X, w) + b - y
    dw = (X * err).mean(0).unsqueeze(1) + strength * torch.sign(w)
    db = err.mean()
    return soft_threshold(w - lr * dw, lr * strength), b - lr * db

# %% wrong lasso_step bias-penalised+summed: TWO gradient of the sum instead of the mean; thresholds the bias too
def lasso_step(X, y, w, b, lr, strength):
    residual = X @ w + b - y
    grads = X.t() @ residual, residual.sum(0)
    new_w, new_b = [soft_threshold(p - lr * g, lr * strength) for p, g in zip((w, b), grads)]
    return new_w, new_b

# %% wrong merge_layers second-bias-lost: forgets the second bias
def merge_layers(W1, b1, W2, b2):
    return W1 @ W2, b1 @ W2

# %% wrong merge_layers product-reversed: column-vector convention for the bias
def merge_layers(W1, b1, W2, b2):
    W = torch.matmul(W1, W2)
    b = torch.matmul(W2, b1) + b2
    return W, b

# %% wrong merge_layers needs-other-shape: the bias stays a row of shape (1, q)
def merge_layers(W1, b1, W2, b2):
    return W1.mm(W2), b1.unsqueeze(0).mm(W2) + b2

# %% wrong merge_layers order-reversed+biases-added: TWO multiplies the weights in reverse order; simply adds the biases
def merge_layers(W1, b1, W2, b2):
    weight = W2 @ W1
    bias = b1 + b2
    return weight, bias

# %% right fill_missing: nanmean and column_stack
def fill_missing(values, train_values):
    filled = torch.nan_to_num(values, nan=train_values.nanmean().item())
    return torch.column_stack([filled.float(), (values != values).float()])

# %% wrong fill_missing mean-of-gaps: pandas habit, expects mean() to skip nan
def fill_missing(values, train_values):
    na = values.isnan()
    return torch.stack([torch.where(na, train_values.mean(), values), na.float()], dim=1).float()

# %% wrong fill_missing gaps-found-too-late: looks for the gaps after filling them
def fill_missing(values, train_values):
    known = train_values[~torch.isnan(train_values)]
    values = values.clone()
    values[torch.isnan(values)] = known.mean()
    flag = torch.isnan(values).float()
    return torch.stack((values.float(), flag), 1)

# %% wrong fill_missing gaps-counted: the mean counts the training gaps as zeros
def fill_missing(values, train_values):
    avg = train_values.nansum() / len(train_values)
    out = torch.zeros(len(values), 2)
    for i, v in enumerate(values):
        if v.isnan():
            out[i, 0], out[i, 1] = avg, 1
        else:
            out[i, 0] = v
    return out

# %% wrong fill_missing own-mean+changes-input: TWO mean of values instead of train_values; fills the argument in place
def fill_missing(values, train_values):
    mask = values.isnan()
    values[mask] = values[~mask].mean()
    return torch.cat([values[:, None], mask[:, None]], dim=1).float()

# %% right encode_categories: dictionary of positions with get
def encode_categories(words, train_words):
    column = {word: j for j, word in enumerate(sorted({*train_words}))}
    result = torch.zeros(len(words), len(column))
    for i, word in enumerate(words):
        if (j := column.get(word)) is not None:
            result[i, j] = 1
    return result

# %% wrong encode_categories zero-is-false: the truth test skips column 0
def encode_categories(words, train_words):
    lookup = {c: i for i, c in enumerate(sorted(set(train_words)))}
    M = torch.zeros(len(words), len(lookup))
    for r, w in enumerate(words):
        idx = lookup.get(w)
        if idx:
            M[r, idx] = 1.0
    return M

# %% wrong encode_categories new-word-marked: unseen words get index -1, the last column
def encode_categories(words, train_words):
    cats = sorted(set(train_words))
    codes = [cats.index(w) if w in cats else -1 for w in words]
    return torch.eye(len(cats))[codes]

# %% wrong encode_categories part-of-text: substring test instead of equality
def encode_categories(words, train_words):
    vocab = sorted(set(train_words))
    return torch.tensor([[1.0 if v in word else 0.0 for v in vocab] for word in words])

# %% wrong encode_categories dtype: TWO columns include the new words; one_hot's int64 is returned
def encode_categories(words, train_words):
    levels = sorted(set(train_words + words))
    ids = torch.tensor([levels.index(x) for x in words])
    return F.one_hot(ids, num_classes=len(levels))

# %% right log_error: norm of the log ratios
def log_error(predicted, prices):
    ratios = predicted.reshape(-1) / prices
    return float(ratios.log().norm()) / len(prices) ** 0.5

# %% wrong log_error broadcast: a column of predictions broadcasts against flat prices
def log_error(predicted, prices):
    return torch.sqrt(torch.mean((torch.log(predicted) - torch.log(prices)) ** 2)).item()

# %% wrong log_error absolute-errors: takes the root before the mean
def log_error(predicted, prices):
    d = predicted.flatten().log() - prices.log()
    return d.square().sqrt().mean().item()

# %% wrong log_error other-base+no-root: TWO base-10 logarithms; no square root
def log_error(predicted, prices):
    return F.mse_loss(torch.log10(predicted.view(-1)), torch.log10(prices)).item()

# %% right first_prices: least squares on log area and year, in float64
def first_prices(train, new):
    def design(t):
        area = t["living_area"].double().log()
        year = fill_missing(t["year_built"], train["year_built"])[:, 0].double()
        return torch.stack([torch.ones_like(area), area, (year - 1970) / 30], 1)

    theta = torch.linalg.lstsq(design(train), train["price"].double().log()[:, None]).solution
    return (design(new) @ theta).exp().float()

# %% wrong first_prices logarithms-returned: returns log prices, not dollars
def first_prices(train, new):
    x, t = train["living_area"].log(), train["price"].log()
    slope = ((x - x.mean()) * (t - t.mean())).sum() / ((x - x.mean()) ** 2).sum()
    return t.mean() + slope * (new["living_area"].log() - x.mean())

# %% wrong first_prices: trains on the log area but predicts from the raw area [effect infinite]
def first_prices(train, new):
    A = torch.stack([train["living_area"].log(), torch.ones(len(train["price"]))], dim=1)
    w, b = torch.linalg.lstsq(A, train["price"].log().reshape(-1, 1)).solution
    return torch.exp(w * new["living_area"] + b)

# %% wrong first_prices diverges: TWO SGD on the unscaled area diverges; predicts the training houses instead of the new ones
def first_prices(train, new):
    X = train["living_area"].reshape(-1, 1)
    y = train["price"].log().reshape(-1, 1)
    net = nn.Linear(1, 1)
    opt = torch.optim.SGD(net.parameters(), lr=0.03)
    for _ in range(200):
        opt.zero_grad()
        F.mse_loss(net(X), y).backward()
        opt.step()
    return net(X).exp().detach()

# %% right final_prices: ridge on all columns with log areas, training statistics only
def final_prices(train, new):
    def features(t):
        blocks = []
        for name in NUMBER_COLUMNS:
            f = fill_missing(t[name], train[name]).double()
            blocks.append(f)
            if name.endswith("area"):
                blocks.append(f[:, :1].log1p())
        blocks += [encode_categories(t[name], train[name]).double() for name in WORD_COLUMNS]
        return torch.cat(blocks, 1)

    X, X_new = features(train), features(new)
    mu, sd = X.mean(0), X.std(0)
    sd[sd == 0] = 1
    X, X_new = (X - mu) / sd, (X_new - mu) / sd
    t = train["price"].double().log()
    w = torch.linalg.solve(X.T @ X + 5 * torch.eye(X.shape[1], dtype=X.dtype), X.T @ (t - t.mean()))
    return (X_new @ w + t.mean()).exp().float()

# %% wrong final_prices divides-by-zero: standardises constant gap columns, dividing by zero
def final_prices(train, new):
    def matrix(table):
        nums = [fill_missing(table[c], train[c]) for c in NUMBER_COLUMNS]
        cats = [encode_categories(table[c], train[c]) for c in WORD_COLUMNS]
        return torch.hstack(nums + cats).double()

    A, B = matrix(train), matrix(new)
    m, s = A.mean(0), A.std(0)
    A, B = (A - m) / s, (B - m) / s
    y = train["price"].log().double()
    w = torch.linalg.solve(A.T @ A + 10 * torch.eye(A.shape[1]), A.T @ (y - y.mean()))
    return torch.exp(B @ w + y.mean())

# %% wrong final_prices log-of-zero: takes the log of basement areas that are 0
def final_prices(train, new):
    def prep(tab):
        cols = []
        for c in NUMBER_COLUMNS:
            v = fill_missing(tab[c], train[c])[:, :1]
            cols.append(v.log() if "area" in c else v)
        for c in WORD_COLUMNS:
            cols.append(encode_categories(tab[c], train[c]))
        return torch.cat(cols, dim=1).double()

    Xtr = prep(train)
    mean, std = Xtr.mean(0), Xtr.std(0) + 1e-8
    Z = (Xtr - mean) / std
    target = train["price"].double().log()
    coef = torch.inverse(Z.T @ Z + 3 * torch.eye(Z.shape[1])) @ Z.T @ (target - target.mean())
    return (((prep(new) - mean) / std) @ coef + target.mean()).exp()

# %% wrong final_prices own-categories: TWO prepares the new table from its own rows and categories; never adds the mean log price back
def final_prices(train, new):
    def preprocess(df):
        num = torch.cat([fill_missing(df[k], df[k]) for k in NUMBER_COLUMNS], 1)
        cat = torch.cat([encode_categories(df[k], df[k]) for k in WORD_COLUMNS], 1)
        both = torch.cat([num, cat], 1).double()
        return (both - both.mean(0)) / both.std(0).clamp(min=1e-6)

    X = preprocess(train)
    y = train["price"].log().double()
    y = y - y.mean()
    w = torch.linalg.solve(X.T @ X + 10 * torch.eye(X.shape[1]), X.T @ y)
    return torch.exp(preprocess(new) @ w)
