"""Answers that a model wrote from the students' notebooks alone. Another model labelled the causes."""

# %% right linreg: addmm
def linreg(X, w, b):
    return torch.addmm(b, X, w)

# %% wrong linreg bias-on-weights: the bias is added to the weights before the product
def linreg(X, w, b):
    return X.mm(w + b)

# %% wrong linreg not-a-column: weighted sum over the features without keepdim, so the result is flat
def linreg(X, w, b):
    terms = X * w.T
    return terms.sum(dim=1) + b

# %% wrong linreg dot-on-matrix: torch.dot does not multiply matrices as np.dot does
def linreg(X, w, b):
    y_hat = torch.dot(X, w) + b
    return y_hat

# %% wrong linreg cuts-gradient: b.item() cuts the bias out of the graph
def linreg(X, w, b):
    intercept = b.item()
    return torch.matmul(X, w) + intercept

# %% wrong linreg swapped: the ones column comes first but the bias is stacked last
def linreg(X, w, b):
    design = torch.cat([torch.ones_like(X[:, :1]), X], 1)
    beta = torch.cat([w, b.view(1, 1)], 0)
    return design @ beta

# %% wrong linreg missing-transpose+no-bias: TWO the bias is left out; and the result is a row, never transposed back
def linreg(X, w, b):
    return w.t() @ X.t()

# %% wrong linreg bias-per-feature: TWO the bias is added once per feature; and torch.tensor of the row results cuts the graph
def linreg(X, w, b):
    out = []
    for x in X:
        out.append([(x * w[:, 0] + b).sum().item()])
    return torch.tensor(out)

# %% right synthetic_data: labels drawn around the model's mean
def synthetic_data(w, b, num_examples):
    X = torch.empty(num_examples, w.numel()).normal_()
    mu = torch.mv(X, w) + b
    return X, torch.normal(mu, 0.01)[:, None]

# %% wrong synthetic_data uniform-noise: rand_like gives uniform noise, not normal
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    clean = linreg(X, w.unsqueeze(1), b)
    return X, clean + 0.01 * torch.rand_like(clean)

# %% wrong synthetic_data shared-noise: one noise draw is shared by all labels
def synthetic_data(w, b, num_examples):
    import random
    X = torch.normal(0.0, 1.0, size=(num_examples, w.shape[0]))
    eps = random.gauss(0, 0.01)
    return X, (X @ w + b + eps).view(-1, 1)

# %% wrong synthetic_data dtype: NumPy's float64 is never converted to float32
def synthetic_data(w, b, num_examples):
    import numpy as np
    rng = np.random.default_rng()
    X = rng.standard_normal((num_examples, len(w)))
    y = X.dot(w.numpy()) + b + rng.normal(0, 0.01, num_examples)
    return torch.from_numpy(X), torch.from_numpy(y[:, np.newaxis])

# %% wrong synthetic_data broadcast: flat predictions plus a noise column broadcast to n by n
def synthetic_data(w, b, num_examples):
    n, d = num_examples, len(w)
    X = torch.randn(n, d)
    e = torch.randn(n, 1) / 100
    return X, X @ w + b + e

# %% wrong synthetic_data variance-for-deviation: the noise is scaled by 0.01 twice
def synthetic_data(w, b, num_examples):
    sigma = 0.01
    X = torch.randn((num_examples, len(w)))
    epsilon = torch.normal(0, sigma, (num_examples, 1))
    y = X @ w.reshape(-1, 1) + b + sigma * epsilon
    return X, y

# %% wrong synthetic_data flat-labels+uniform-features: TWO uniform features; and y is left flat
def synthetic_data(w, b, num_examples):
    X = torch.rand(num_examples, len(w))
    y = X.matmul(w) + b
    y += torch.randn(num_examples) * 0.01
    return X, y

# %% wrong synthetic_data no-bias: TWO the bias is left out; and the noise has sd 0.1, the root of 0.01
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, w.size(0))
    noise = torch.randn(num_examples) * 0.01 ** 0.5
    return X, ((X * w).sum(1) + noise).unsqueeze(-1)

# %% right squared_loss: explicit branch on the dimension
def squared_loss(y_hat, y):
    target = y[:, None] if y.ndim == 1 else y
    r = target - y_hat
    return r * r / 2

# %% wrong squared_loss broadcast: the result of reshape is thrown away, so flat labels broadcast
def squared_loss(y_hat, y):
    y.reshape(y_hat.shape)
    return 0.5 * torch.square(y_hat - y)

# %% wrong squared_loss half-inside-square: the half is inside the square
def squared_loss(y_hat, y):
    return torch.pow(0.5 * (y_hat - y.view_as(y_hat)), 2)

# %% wrong squared_loss changes-input: unsqueeze_ changes the caller's labels
def squared_loss(y_hat, y):
    if y.dim() == 1:
        y.unsqueeze_(1)
    return (y_hat - y) ** 2 / 2

# %% wrong squared_loss broadcast: transposing a flat vector does nothing, so flat labels broadcast
def squared_loss(y_hat, y):
    if y.shape != y_hat.shape:
        y = y.t()
    res = y_hat - y
    return 1 / 2 * res ** 2

# %% wrong squared_loss reduced: the inner product sums over the examples
def squared_loss(y_hat, y):
    e = y_hat - y.reshape(len(y), 1)
    return 0.5 * e.T @ e

# %% wrong squared_loss both-flattened+no-half: TWO no half; and the result is flat
def squared_loss(y_hat, y):
    return (y_hat.flatten() - y.flatten()).square()

# %% wrong squared_loss broadcast+divided-by-count: TWO flat labels are not reshaped; and the result is divided by n
def squared_loss(y_hat, y):
    m = len(y)
    return (y_hat - y) ** 2 / (2 * m)

# %% right gaussian_likelihood_steps: written with the variance
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    from sympy import exp, log, pi, sqrt
    v = sigma**2
    p = exp(-(y - y_hat)**2 / (2*v)) / sqrt(2*pi*v)
    return p, log(2*pi*v)/2 + (y - y_hat)**2/(2*v), n*log(2*pi*v)/2 + S/(2*v), sqrt(S/n)

# %% wrong gaussian_likelihood_steps exponent-brackets: missing brackets multiply the exponent by sigma squared in step 1
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    p = 1 / c * sympy.exp(-(y - y_hat)**2 / 2 * sigma**2)
    return p, -sympy.log(p), n * sympy.log(c) + S / (2 * sigma**2), sympy.sqrt(S / n)

# %% wrong gaussian_likelihood_steps squares-counted-n-times: step 3 multiplies the S term by n too
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    import sympy as sp
    k = sp.log(sigma) + sp.log(2 * sp.pi) / 2
    nll = k + (y_hat - y)**2 / (2 * sigma**2)
    total = n * (k + S / (2 * sigma**2))
    return sp.exp(-nll), nll, total, sp.sqrt(S)

# %% wrong gaussian_likelihood_steps best-variance: step 4 is the variance, not sigma
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    s1 = sympy.exp(-((y - y_hat) / sigma)**2 / 2) / (sigma * sympy.sqrt(2 * sympy.pi))
    s2 = -sympy.log(s1)
    s3 = n * sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + S / 2 / sigma**2
    s4 = S / n
    return [s1, s2, s3, s4]

# %% wrong gaussian_likelihood_steps wrong-sign: the log of the normaliser has the wrong sign from step 2 on
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    Z = sympy.sqrt(2 * sympy.pi) * sigma
    q = (y - y_hat)**2 / (2 * sigma**2)
    return sympy.exp(-q) / Z, q - sympy.log(Z), S / (2 * sigma**2) - n * sympy.log(Z), sympy.sqrt(S / n)

# %% wrong gaussian_likelihood_steps sample-deviation: step 4 divides by n - 1, like the sample deviation
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    from sympy import exp, log, pi, sqrt
    dnorm = exp(-(y - y_hat)**2 / (2*sigma**2)) / (sqrt(2*pi)*sigma)
    nll = n*log(sigma) + n*log(2*pi)/2 + S/(2*sigma**2)
    sd = sqrt(S / (n - 1))
    return dnorm, -log(dnorm), nll, sd

# %% wrong gaussian_likelihood_steps two-pi-dropped: TWO step 2 drops the 2 pi constant; and step 4 leaves n outside the root
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    r = y_hat - y
    one = sympy.exp(-r**2 / (2 * sigma**2)) / (sigma * sympy.sqrt(2 * sympy.pi))
    two = sympy.log(sigma) + r**2 / (2 * sigma**2)
    three = n * sympy.log(sigma) + S / (2 * sigma**2)
    return one, two, three, sympy.sqrt(S) / n

# %% wrong gaussian_likelihood_steps exponent-sign: TWO step 1 has no minus in the exponent; and step 3 squares S
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    norm = sigma * sympy.sqrt(2 * sympy.pi)
    return (sympy.exp((y - y_hat)**2 / (2 * sigma**2)) / norm,
            sympy.log(norm) + (y - y_hat)**2 / (2 * sigma**2),
            n * sympy.log(norm) + S**2 / (2 * sigma**2),
            sympy.sqrt(S / n))

# %% right normal_equation_steps: jacobian and LUsolve
def normal_equation_steps(A, y, theta):
    r = A * theta - y
    J = r.T * r / 2
    return r, J, J.jacobian(theta), (A.T * A).LUsolve(A.T * y)

# %% wrong normal_equation_steps sign: the residual is label minus prediction
def normal_equation_steps(A, y, theta):
    e = y - A @ theta
    return e, e.T @ e / 2, -A.T @ e, (A.T @ A).inv() @ A.T @ y

# %% wrong normal_equation_steps no-half: the gradient keeps a factor 2 that the half cancels
def normal_equation_steps(A, y, theta):
    res = A @ theta - y
    J = sum(v**2 for v in res) / 2
    grad = 2 * A.T @ A @ theta - 2 * A.T @ y
    return res, J, grad, (A.T @ A)**-1 @ A.T @ y

# %% wrong normal_equation_steps not-square: step 4 inverts the non-square A
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    best = A.inv() @ y
    return r, r.dot(r) / 2, A.T @ r, best

# %% wrong normal_equation_steps averaged: mean loss in place of the summed loss
def normal_equation_steps(A, y, theta):
    m = A.rows
    h = A * theta
    cost = (h - y).T * (h - y) / (2 * m)
    return h - y, cost, A.T * (h - y) / m, (A.T * A).inv() * A.T * y

# %% wrong normal_equation_steps extra-factor: step 4 returns the fitted values, not theta
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    H = A @ (A.T @ A).inv() @ A.T
    return [r, sympy.Rational(1, 2) * r.T @ r, r.T @ A, H @ y]

# %% wrong normal_equation_steps no-half+not-solved: TWO the loss has no half; and step 4 has no inverse
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    G = A.T @ A
    return r, r.T @ r, A.T @ r, G @ A.T @ y

# %% wrong normal_equation_steps transpose-misplaced: TWO the loss is the outer product; and step 4 has the wrong sign
def normal_equation_steps(A, y, theta):
    step1 = A * theta - y
    step2 = step1 * step1.T / 2
    step3 = A.T * step1
    step4 = -(A.T * A).inv() * (A.T * y)
    return step1, step2, step3, step4

# %% right least_squares: centre, solve, recover the intercept
def least_squares(X, y):
    xbar, ybar = X.mean(0, keepdim=True), y.mean()
    C = X - xbar
    w = torch.linalg.solve(C.T @ C, C.T @ (y - ybar))
    return w, (ybar - xbar @ w).item()

# %% wrong least_squares bias-misplaced: the ones come first but the bias is read from the end
def least_squares(X, y):
    D = torch.hstack((torch.ones(len(X), 1), X))
    beta = torch.linalg.solve(D.T @ D, D.T @ y)
    return beta[:-1], beta[-1]

# %% wrong least_squares no-normal-equation: solve is used like MATLAB's backslash on the non-square A
def least_squares(X, y):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1)], dim=1)
    theta = torch.linalg.solve(A, y)
    return theta[:d], theta[d]

# %% wrong least_squares no-ones: w is fitted with no intercept, and b is the mean residual afterwards
def least_squares(X, y):
    w = torch.linalg.solve(X.t().mm(X), X.t().mm(y))
    b = torch.mean(y - X.mm(w))
    return w, b

# %% wrong least_squares elementwise-inverse: ** -1 takes reciprocals of the entries, not the matrix inverse
def least_squares(X, y):
    A = torch.cat((X, torch.ones(X.size(0), 1)), 1)
    coef = (A.T @ A) ** -1 @ A.T @ y
    return coef[:-1, :], coef[-1, 0]

# %% wrong least_squares ready-made: uses the refused pinv
def least_squares(X, y):
    Xb = torch.column_stack([X, torch.ones(len(y))])
    theta = torch.linalg.pinv(Xb.T @ Xb) @ Xb.T @ y
    return theta[:-1], float(theta[-1])

# %% wrong least_squares swapped: TWO w is returned flat; and the pair is in the order b, w
def least_squares(X, y):
    M = torch.cat([torch.ones(len(X), 1), X], dim=1)
    coefs = torch.linalg.solve(M.T @ M, M.T @ y).flatten()
    return coefs[0], coefs[1:]

# %% wrong least_squares ready-made: TWO uses the refused lstsq; and the slices assume two features
def least_squares(X, y):
    A = torch.cat([X, torch.ones(X.shape[0], 1)], dim=1)
    sol = torch.linalg.lstsq(A, y).solution
    return sol[0:2], sol[2]

# %% right init_linreg: fill first, track afterwards
def init_linreg(num_features):
    w = torch.empty(num_features, 1).normal_(std=0.01)
    b = torch.tensor([0.0])
    return tuple(p.requires_grad_() for p in (w, b))

# %% wrong init_linreg not-a-leaf: dividing after requires_grad makes w a non-leaf
def init_linreg(num_features):
    return torch.randn(num_features, 1, requires_grad=True) / 100, torch.zeros(1, requires_grad=True)

# %% wrong init_linreg untracked: the misspelt attribute require_grad leaves b untracked
def init_linreg(num_features):
    w = 0.01 * torch.randn(num_features, 1)
    b = torch.zeros(1)
    w.requires_grad = True
    b.require_grad = True
    return w, b

# %% wrong init_linreg bias-shape: the bias is a scalar of shape ()
def init_linreg(num_features):
    W = torch.normal(mean=0, std=0.01, size=(num_features, 1), requires_grad=True)
    return W, torch.tensor(0., requires_grad=True)

# %% wrong init_linreg dtype: w is float64 from NumPy
def init_linreg(num_features):
    import numpy as np
    start = np.random.normal(scale=0.01, size=(num_features, 1))
    return torch.tensor(start, requires_grad=True), torch.zeros(1, requires_grad=True)

# %% wrong init_linreg spread: the variance is passed as the standard deviation
def init_linreg(num_features):
    sigma = 0.01
    kernel = torch.normal(0, sigma**2, (num_features, 1)).requires_grad_(True)
    bias = torch.zeros((1,)).requires_grad_(True)
    return kernel, bias

# %% wrong init_linreg bias-shape+uniform: TWO uniform weights; and one bias per feature
def init_linreg(num_features):
    w = (torch.rand(num_features, 1) * 0.01).requires_grad_()
    b = torch.zeros(num_features, requires_grad=True)
    return w, b

# %% wrong init_linreg not-a-column+spread: TWO w is flat; and its standard deviation is 1
def init_linreg(num_features):
    opts = dict(dtype=torch.float32, requires_grad=True)
    return torch.randn(num_features, **opts), torch.zeros(1, **opts)

# %% right linreg_gradient: mean of per-example gradients
def linreg_gradient(X, y, w, b):
    r = linreg(X, w, b) - y
    return (r * X).mean(0).unsqueeze(1), r.mean()

# %% wrong linreg_gradient summed: the bias gradient is summed, not averaged
def linreg_gradient(X, y, w, b):
    m = y.shape[0]
    dz = X @ w + b - y
    dw = 1 / m * X.T @ dz
    db = torch.sum(dz)
    return dw, db

# %% wrong linreg_gradient swapped: divides by the number of features
def linreg_gradient(X, y, w, b):
    m, n = X.shape
    err = X.mm(w) + b - y
    return X.t().mm(err) / n, err.sum() / n

# %% wrong linreg_gradient loss-for-residual: the loss is used in place of the residual
def linreg_gradient(X, y, w, b):
    error = squared_loss(linreg(X, w, b), y)
    return X.T @ error / len(X), error.mean()

# %% wrong linreg_gradient minus-on-first-term: missing brackets give the bias the wrong sign in the residual
def linreg_gradient(X, y, w, b):
    e = y - X @ w + b
    return -(X.T @ e) / len(e), -e.mean()

# %% wrong linreg_gradient: mean with no dim gives every weight the same gradient
def linreg_gradient(X, y, w, b):
    resid = linreg(X, w, b) - y
    gw = torch.zeros_like(w)
    for j in range(len(w)):
        gw[j] = torch.mean(resid * X)
    return gw, resid.mean().item()

# %% wrong linreg_gradient missing-transpose+factor-two: TWO a factor 2 from the unhalved error; and the w gradient is a row
def linreg_gradient(X, y, w, b):
    diff = X @ w + b - y
    N = len(y)
    return 2 / N * diff.T @ X, 2 / N * diff.sum()

# %% wrong linreg_gradient subtraction-reversed+summed: TWO the sign is reversed; and sums in place of means
def linreg_gradient(X, y, w, b):
    residuals = y - linreg(X, w, b)
    return torch.matmul(X.T, residuals), residuals.sum()

# %% right data_iter: argsort of random keys, returned as a list
def data_iter(batch_size, features, labels):
    order = torch.rand(len(labels)).argsort()
    return list(zip(features[order].split(batch_size), labels[order].split(batch_size)))

# %% wrong data_iter wrong-function: chunk takes the number of batches, not their size
def data_iter(batch_size, features, labels):
    for ids in torch.randperm(len(features)).chunk(batch_size):
        yield features[ids], labels[ids]

# %% wrong data_iter shuffles-blocks: only the order of fixed batches is shuffled
def data_iter(batch_size, features, labels):
    import random
    starts = list(range(0, len(labels), batch_size))
    random.shuffle(starts)
    for s in starts:
        yield features[s:s + batch_size], labels[s:s + batch_size]

# %% wrong data_iter same-every-call: a fixed seed repeats the same shuffle in each call
def data_iter(batch_size, features, labels):
    import numpy as np
    idx = np.random.RandomState(42).permutation(len(features))
    for i in range(0, len(idx), batch_size):
        take = idx[i:i + batch_size]
        yield features[take], labels[take]

# %% wrong data_iter count-off-by-one: the slice end is treated as inclusive, losing one row per batch
def data_iter(batch_size, features, labels):
    N = features.shape[0]
    p = torch.randperm(N)
    batches = []
    for first in range(0, N, batch_size):
        last = min(first + batch_size - 1, N)
        batches.append((features[p[first:last]], labels[p[first:last]]))
    return batches

# %% wrong data_iter empty-batch: an empty last batch when the batch size divides n
def data_iter(batch_size, features, labels):
    perm = torch.randperm(len(features))
    steps = len(features) // batch_size + 1
    for k in range(steps):
        rows = perm[k * batch_size:(k + 1) * batch_size]
        yield features[rows], labels[rows]

# %% wrong data_iter unpaired+drops-last: TWO the labels are not shuffled with the features; and the short batch is dropped
def data_iter(batch_size, features, labels):
    n = len(features)
    features = features[torch.randperm(n)]
    for k in range(n // batch_size):
        part = slice(k * batch_size, (k + 1) * batch_size)
        yield features[part], labels[part]

# %% wrong data_iter not-pairs: TWO rows are drawn with replacement; and return in place of yield gives only one batch
def data_iter(batch_size, features, labels):
    n = len(labels)
    picks = torch.randint(0, n, (n,))
    for i in range(0, n, batch_size):
        j = picks[i:i + batch_size]
        return features[j], labels[j]

# %% right sgd: decorator and add_ with alpha
@torch.no_grad()
def sgd(params, lr, batch_size):
    for p in params:
        p.add_(p.grad, alpha=-lr / batch_size)
        p.grad = None

# %% wrong sgd rebinds: rebinding the loop variable leaves the parameters unmoved
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for theta in params:
            g = theta.grad
            theta = theta - lr * g / batch_size
            g.zero_()

# %% wrong sgd gradient-kept: only the last parameter's gradient is cleared, by indentation
def sgd(params, lr, batch_size):
    step = lr / batch_size
    with torch.no_grad():
        for param in params:
            param -= step * param.grad
        param.grad.zero_()

# %% wrong sgd changed-every-round: lr is divided by the batch size again for every parameter
def sgd(params, lr, batch_size):
    for p in params:
        lr /= batch_size
        with torch.no_grad():
            p.sub_(lr * p.grad)
        p.grad.zero_()

# %% wrong sgd gradient-kept: zero_ is named but never called
def sgd(params, lr, batch_size):
    for i in range(len(params)):
        params[i].data -= lr * params[i].grad / batch_size
        params[i].grad.zero_

# %% wrong sgd no-grad-without-with: no_grad is called without with, so the in-place update raises
def sgd(params, lr, batch_size):
    torch.no_grad()
    for v in params:
        v -= (lr / batch_size) * v.grad
        v.grad = None

# %% wrong sgd no-division+gradient-kept: TWO no division by the batch size; and the gradients are not cleared
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for weight in params:
            weight.copy_(weight - lr * weight.grad)

# %% wrong sgd uphill+tracking-lost: TWO steps uphill; and tracking is switched off and never restored
def sgd(params, lr, batch_size):
    for p in params:
        delta = lr * p.grad / batch_size
        p.requires_grad = False
        p += delta
        p.grad = None

# %% right train_linreg: mean loss with a step size scaled back, and a closure
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def cost(X, y):
        return squared_loss(linreg(X, w, b), y).mean()
    history = []
    while len(history) < num_epochs:
        for X, y in data_iter(batch_size, features, labels):
            (len(X) * cost(X, y)).backward()
            sgd([w, b], lr, len(X))
        history.append(cost(features, labels).item())
    return history

# %% wrong train_linreg generator-used-up: the generator is made once and is empty after the first epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    dataset = data_iter(batch_size, features, labels)
    log = []
    for epoch in range(num_epochs):
        for xb, yb in dataset:
            squared_loss(linreg(xb, w, b), yb).sum().backward()
            sgd([w, b], lr, xb.shape[0])
        log.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return log

# %% wrong train_linreg loop-shadows: the batch loop overwrites features and labels
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    out = []
    for _ in range(num_epochs):
        for features, labels in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(features, w, b), labels)
            loss.sum().backward()
            sgd([w, b], lr, len(labels))
        with torch.no_grad():
            out += [float(squared_loss(linreg(features, w, b), labels).mean())]
    return out

# %% wrong train_linreg stale-loss: reports the running mean during the epoch, not the loss at its end
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    history = [0.0] * num_epochs
    for e in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            total = torch.sum(squared_loss(linreg(X, w, b), y))
            total.backward()
            sgd([w, b], lr, len(X))
            history[e] += total.item() / len(features)
    return history

# %% wrong train_linreg counts-pair: len(batch) is the length of the pair, always 2
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for ep in range(num_epochs):
        for batch in data_iter(batch_size, features, labels):
            pred = linreg(batch[0], w, b)
            squared_loss(pred, batch[1]).sum().backward()
            sgd((w, b), lr, len(batch))
        losses.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return losses

# %% wrong train_linreg round-too-few: range(1, num_epochs) runs one epoch too few
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    J = []
    for it in range(1, num_epochs):
        for Xi, yi in data_iter(batch_size, features, labels):
            L = squared_loss(linreg(Xi, w, b), yi).sum()
            L.backward()
            sgd([w, b], lr, yi.numel())
        J.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return J

# %% wrong train_linreg divided-twice+keeps-graph: TWO backward on the mean divides by the batch size twice; and the reported losses are tracked
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    result = []
    for i in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).mean().backward()
            sgd([w, b], lr, len(y))
        result.append(squared_loss(linreg(features, w, b), labels).mean())
    return result

# %% wrong train_linreg summed-loss+short-batch: TWO sgd gets the nominal size for a short batch; and the summed loss is reported
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def sse(X, y):
        return squared_loss(linreg(X, w, b), y).sum()
    curve = []
    for _ in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            sse(X, y).backward()
            sgd([w, b], lr, batch_size)
        curve.append(sse(features, labels).item())
    return curve

# %% right repaired_descent: reuses the chapter's functions
def repaired_descent(X, y, lr, num_steps):
    params = [torch.zeros(X.shape[1], 1, requires_grad=True), torch.zeros(1, requires_grad=True)]
    for _ in range(num_steps):
        squared_loss(linreg(X, *params), y).sum().backward()
        sgd(params, lr, len(X))
    return params[0].detach(), params[1].item()

# %% wrong repaired_descent gradient-kept: the bias gradient is never cleared
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        weight.grad = None
        error = (X @ weight).squeeze(1) + bias - y
        (error**2 / 2).mean().backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
    return weight, bias

# %% wrong repaired_descent broadcast: y.t() leaves the labels flat, so the error still broadcasts
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        cost = ((X @ weight + bias - y.t())**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            for p in (weight, bias):
                p -= lr * p.grad
                p.grad.zero_()
    return weight, bias

# %% wrong repaired_descent: the bias is moved by the weights' mean gradient
def repaired_descent(X, y, lr, num_steps):
    w = torch.zeros(X.shape[1], 1, requires_grad=True)
    b = torch.zeros(1, requires_grad=True)
    Y = y[:, None]
    for step in range(num_steps):
        torch.mean(0.5 * (X @ w + b - Y)**2).backward()
        with torch.no_grad():
            w -= lr * w.grad
            b -= lr * w.grad.mean()
        w.grad = b.grad = None
    return w, b

# %% wrong repaired_descent other-loss: the mean loss goes to sgd, which divides by n again
def repaired_descent(X, y, lr, num_steps):
    n, d = X.shape
    weight = torch.zeros(d, 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.view(n, 1)
        cost = (error**2 / 2).mean()
        cost.backward()
        sgd([weight, bias], lr, n)
    return weight, bias

# %% wrong repaired_descent stray-draw: starts from random weights, not zero
def repaired_descent(X, y, lr, num_steps):
    weight, bias = init_linreg(X.shape[1])
    for step in range(num_steps):
        squared_loss(linreg(X, weight, bias), y).mean().backward()
        sgd([weight, bias], lr, 1)
    return weight, bias

# %% wrong repaired_descent bias-frozen: TWO the bias is never updated; and the half is dropped from the loss
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.reshape(-1, 1)
        error.square().mean().backward()
        with torch.no_grad():
            weight -= lr * weight.grad
        weight.grad.zero_()
        bias.grad.zero_()
    return weight, bias

# %% wrong repaired_descent result-shape+gradient-kept: TWO the gradients are never cleared; and the weights are returned flat
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        cost = ((X @ weight + bias - y)**2 / 2).mean()
        cost.backward()
        weight.data -= lr * weight.grad
        bias.data -= lr * bias.grad
    return weight, bias

# %% right learning_rate_sweep: all the rates at once, one column each
def learning_rate_sweep(X, y, rates, num_steps):
    A = torch.cat([X, torch.ones_like(y)], 1)
    eta = torch.tensor(rates, dtype=X.dtype)
    T = X.new_zeros(A.shape[1], len(rates))
    for _ in range(num_steps):
        T = T - eta * (A.T @ (A @ T - y)) / len(A)
    return (A @ T - y).square().mean(0) / 2

# %% wrong learning_rate_sweep carried-over: in-place updates change the shared start, so later rates do not begin at zero
def learning_rate_sweep(X, y, rates, num_steps):
    w0, b0 = torch.zeros(X.shape[1], 1), torch.zeros(1)
    finals = []
    for alpha in rates:
        w, b = w0, b0
        for _ in range(num_steps):
            dw, db = linreg_gradient(X, y, w, b)
            w -= alpha * dw
            b -= alpha * db
        finals.append(squared_loss(linreg(X, w, b), y).mean().item())
    return finals

# %% wrong learning_rate_sweep too-early: reports the loss from before the last step
def learning_rate_sweep(X, y, rates, num_steps):
    def run(lr):
        w = torch.zeros(X.size(1), 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        for _ in range(num_steps):
            loss = squared_loss(linreg(X, w, b), y)
            loss.sum().backward()
            sgd([w, b], lr, len(X))
        return loss.mean().item()
    return list(map(run, rates))

# %% wrong learning_rate_sweep random-start: starts from init_linreg's random weights
def learning_rate_sweep(X, y, rates, num_steps):
    n, d = X.shape
    return [train_linreg(X, y, *init_linreg(d), r, n, num_steps)[-1] for r in rates]

# %% wrong learning_rate_sweep already-updated: the bias step uses the already updated weights
def learning_rate_sweep(X, y, rates, num_steps):
    J = torch.zeros(len(rates))
    for k, eta in enumerate(rates):
        w, b = torch.zeros(X.shape[1], 1), 0.0
        for t in range(num_steps):
            w = w - eta * X.T @ (X @ w + b - y) / len(y)
            b = b - eta * (X @ w + b - y).mean()
        J[k] = ((X @ w + b - y)**2).mean() / 2
    return J

# %% wrong learning_rate_sweep fixed-size: minibatches of 10 in place of the full data
def learning_rate_sweep(X, y, rates, num_steps):
    results = []
    for rate in rates:
        w = torch.zeros((X.shape[1], 1), requires_grad=True)
        b = torch.zeros((1,), requires_grad=True)
        hist = train_linreg(X, y, w, b, lr=rate, batch_size=10, num_epochs=num_steps)
        results.append(hist[-1])
    return results

# %% wrong learning_rate_sweep missing-half+carried-over: TWO the parameters are not reset between rates; and the loss has no half
def learning_rate_sweep(X, y, rates, num_steps):
    w, b, mse = torch.zeros(X.shape[1], 1), torch.zeros(1), []
    for lr in rates:
        for i in range(num_steps):
            gw, gb = linreg_gradient(X, y, w, b)
            w, b = w - lr * gw, b - lr * gb
        mse.append(float(torch.mean((linreg(X, w, b) - y)**2)))
    return mse

# %% wrong learning_rate_sweep not-averaged+bias-frozen: TWO there is no bias; and the gradient is summed, not averaged
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for a in rates:
        beta = torch.zeros(X.shape[1], 1)
        for _ in range(num_steps):
            beta -= a * X.T @ (X @ beta - y)
        out.append(squared_loss(X @ beta, y).mean())
    return torch.stack(out)

# %% right gradient_scatter: reshapes the per-example gradients
def gradient_scatter(X, y, w, b, batch_size):
    each = X * (X @ w + b - y)
    G = each.reshape(-1, batch_size, X.shape[1]).mean(1)
    return torch.linalg.norm(G - each.mean(0)) / len(G) ** 0.5

# %% wrong gradient_scatter mean-distance: the mean distance in place of the root mean square
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    dists = [torch.dist(linreg_gradient(Xk, yk, w, b)[0], g)
             for Xk, yk in zip(X.split(batch_size), y.split(batch_size))]
    return sum(dists) / len(dists)

# %% wrong gradient_scatter one-batch-fewer: var divides by K - 1
def gradient_scatter(X, y, w, b, batch_size):
    gs = []
    for i in range(0, len(X), batch_size):
        gk, _ = linreg_gradient(X[i:i + batch_size], y[i:i + batch_size], w, b)
        gs.append(gk.flatten())
    return torch.stack(gs).var(dim=0).sum().sqrt().item()

# %% wrong gradient_scatter shuffled: data_iter shuffles the rows
def gradient_scatter(X, y, w, b, batch_size):
    full, _ = linreg_gradient(X, y, w, b)
    acc = 0.0
    for xb, yb in data_iter(batch_size, X, y):
        acc += ((linreg_gradient(xb, yb, w, b)[0] - full)**2).sum().item()
    return (acc * batch_size / len(X)) ** 0.5

# %% wrong gradient_scatter piece-number-as-row: the slices start at k, not at k times the batch size
def gradient_scatter(X, y, w, b, batch_size):
    K = X.shape[0] // batch_size
    g, _ = linreg_gradient(X, y, w, b)
    d2 = torch.zeros(K)
    for k in range(K):
        gk, _ = linreg_gradient(X[k:k + batch_size], y[k:k + batch_size], w, b)
        d2[k] = (gk - g).norm() ** 2
    return torch.sqrt(d2.mean())

# %% wrong gradient_scatter per-entry: averages over the entries of the gradient instead of summing them
def gradient_scatter(X, y, w, b, batch_size):
    def grad(rows):
        return linreg_gradient(X[rows], y[rows], w, b)[0]
    rows = torch.arange(len(X))
    G = torch.hstack([grad(part) for part in rows.split(batch_size)])
    return (G - grad(rows)).pow(2).mean().sqrt()

# %% wrong gradient_scatter no-root+bias-included: TWO the bias gradient is included; and the root is missing
def gradient_scatter(X, y, w, b, batch_size):
    gw, gb = linreg_gradient(X, y, w, b)
    terms = []
    for Xk, yk in zip(torch.split(X, batch_size), torch.split(y, batch_size)):
        kw, kb = linreg_gradient(Xk, yk, w, b)
        terms.append(float(((kw - gw)**2).sum() + (kb - gb)**2))
    return sum(terms) / len(terms)

# %% wrong gradient_scatter function-scope: TWO the batch gradient is divided by n; and K is outside the root
def gradient_scatter(X, y, w, b, batch_size):
    n = len(X)
    r = linreg(X, w, b) - y
    g = X.T @ r / n
    s = 0
    for i in range(0, n, batch_size):
        gk = X[i:i + batch_size].T @ r[i:i + batch_size] / n
        s += torch.sum((gk - g)**2)
    return torch.sqrt(s) / (n // batch_size)

# %% right fit_under_noise: plain floats and Python's max
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + noise * sigma
    w_fit, b_fit = least_squares(X, y)
    misses = (w_fit - w).flatten().tolist() + [float(b_fit) - b.item()]
    return ((X @ w_fit + b_fit - y)**2).mean().item() / 2, max(map(abs, misses))

# %% wrong fit_under_noise no-error: the fit overwrites the true parameters, so the error is zero
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    w, b = least_squares(X, y)
    w_hat, b_hat = w, b
    loss = squared_loss(X @ w_hat + b_hat, y).mean()
    return loss, max((w_hat - w).abs().max().item(), abs(float(b_hat - b)))

# %% wrong fit_under_noise loss-on-clean-labels: the loss is measured against the clean labels
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b)
    wh, bh = least_squares(X, y + sigma * noise)
    errors = torch.cat([(wh - w).flatten(), (bh - b).flatten()])
    return squared_loss(X @ wh + bh, y).mean(), errors.abs().max()

# %% wrong fit_under_noise signed-error: abs is taken after max
def fit_under_noise(X, w, b, noise, sigma):
    Y = X.mm(w) + b + sigma * noise
    W, B = least_squares(X, Y)
    delta = torch.vstack([W - w, (B - b).reshape(1, 1)])
    return float(0.5 * torch.mean((X.mm(W) + B - Y)**2)), float(abs(delta.max()))

# %% wrong fit_under_noise stray-draw: draws its own noise instead of using the given column
def fit_under_noise(X, w, b, noise, sigma):
    target = linreg(X, w, b) + torch.normal(0.0, sigma, noise.shape)
    coef, intercept = least_squares(X, target)
    L = squared_loss(X @ coef + intercept, target).mean().item()
    return L, max(torch.max(torch.abs(coef - w)).item(), torch.abs(intercept - b).item())

# %% wrong fit_under_noise changes-input: scales the caller's noise in place
def fit_under_noise(X, w, b, noise, sigma):
    noise *= sigma
    y = X @ w + b + noise
    w2, b2 = least_squares(X, y)
    worst = torch.maximum((w2 - w).abs().max(), (b2 - b).abs().max())
    return squared_loss(X @ w2 + b2, y).mean(), worst

# %% wrong fit_under_noise no-half+bias-ignored: TWO the loss has no half; and the bias is left out of the error
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    fit = least_squares(X, y)
    resid = y - (X @ fit[0] + fit[1])
    return resid.pow(2).mean().item(), (fit[0] - w).abs().max().item()

# %% wrong fit_under_noise loss-of-truth+extra-power: TWO the noise is scaled by sigma squared; and the loss is the true model's
def fit_under_noise(X, w, b, noise, sigma):
    y_hat = linreg(X, w, b)
    y = y_hat + sigma**2 * noise
    w_est, b_est = least_squares(X, y)
    err = max(float((w - w_est).abs().max()), float((b - b_est).abs()))
    return squared_loss(y_hat, y).mean(), err

# %% right standardise: std_mean, dividing by n
def standardise(X, X_train):
    s, mu = torch.std_mean(X_train, dim=0, correction=0)
    return X.sub(mu).div(s)

# %% wrong standardise swapped: std_mean is unpacked in the wrong order
def standardise(X, X_train):
    mean, std = torch.std_mean(X_train, 0)
    return (X - mean) / std

# %% wrong standardise pooled: statistics of the whole matrix, not of each column
def standardise(X, X_train):
    mu = torch.mean(X_train)
    sd = torch.std(X_train)
    return (X - mu) / sd

# %% wrong standardise changes-input: the column loop writes into the caller's X
def standardise(X, X_train):
    Z = X
    for j in range(X.shape[1]):
        col = X_train[:, j]
        Z[:, j] = (X[:, j] - col.mean()) / col.std()
    return Z

# %% wrong standardise brackets: missing brackets divide only the mean
def standardise(X, X_train):
    return X - X_train.mean(axis=0) / X_train.std(axis=0)

# %% wrong standardise both-sets: the statistics come from both sets pooled
def standardise(X, X_train):
    data = torch.vstack([X_train, X])
    centre, scale = data.mean(0, keepdim=True), data.std(0, keepdim=True)
    return (X - centre) / scale

# %% wrong standardise own-statistics: TWO uses X's own statistics; and divides by the variance
def standardise(X, X_train):
    centred = X - X.mean(dim=0)
    return centred / X.var(dim=0)

# %% wrong standardise by-range+changes-input: TWO changes X in place; and scales by the range, not the deviation
def standardise(X, X_train):
    spread = X_train.amax(0) - X_train.amin(0)
    X -= X_train.mean(0)
    X /= spread
    return X

# %% right flatten_images: flatten and true division
def flatten_images(images):
    return torch.div(images.flatten(start_dim=1), 255)

# %% wrong flatten_images scale-depends-on-data: scales by the batch's own maximum
def flatten_images(images):
    x = images.reshape(images.size(0), -1).to(torch.float32)
    return x / x.max()

# %% wrong flatten_images column-by-column: reads the pixels column by column
def flatten_images(images):
    return torch.stack([im.T.reshape(-1) for im in images]).float() / 255

# %% wrong flatten_images dtype: Python's float means float64
def flatten_images(images):
    n, h, w = images.shape
    return images.to(float).reshape(n, h * w) / 255.0

# %% wrong flatten_images wrong-size: assumes square pictures
def flatten_images(images):
    side = images.shape[1]
    scaled = images.type(torch.FloatTensor) / 255
    return scaled.reshape(len(images), side**2)

# %% wrong flatten_images integer-division: floor division leaves only 0 and 1
def flatten_images(images):
    rows = nn.Flatten()(images)
    return (rows // 255).float()

# %% wrong flatten_images fixed-size+divides-by-256: TWO 784 is hard-coded; and divides by 256
def flatten_images(images):
    return images.reshape(-1, 784).float() / 256

# %% wrong flatten_images images-merged+not-scaled: TWO flattens the batch axis too; and never scales
def flatten_images(images):
    flat = torch.flatten(images)
    return flat.float()

# %% right class_scores: einsum
def class_scores(X, W, b):
    return torch.einsum("nd,dq->nq", X, W) + b[None, :]

# %% wrong class_scores probabilities-for-scores: returns probabilities
def class_scores(X, W, b):
    logits = torch.matmul(X, W) + b
    return F.softmax(logits, dim=-1)

# %% wrong class_scores broadcast: the bias is made a column, so it goes along the wrong axis
def class_scores(X, W, b):
    return X @ W + b.reshape(-1, 1)

# %% wrong class_scores transpose-misplaced: W is transposed as in nn.Linear
def class_scores(X, W, b):
    return X.mm(W.t()).add(b)

# %% wrong class_scores ready-made: uses the refused F.linear
def class_scores(X, W, b):
    return F.linear(X, W.T, bias=b)

# %% wrong class_scores no-bias: the result of add is thrown away, so there is no bias
def class_scores(X, W, b):
    O = X @ W
    O.add(b)
    return O

# %% wrong class_scores probabilities-for-scores+no-bias: TWO the bias is left out; and log_softmax is applied
def class_scores(X, W, b):
    return (X @ W).log_softmax(1)

# %% wrong class_scores extra-operation+cuts-gradient: TWO goes through NumPy, cutting the graph; and applies a ReLU
def class_scores(X, W, b):
    z = X.detach().numpy().dot(W.detach().numpy()) + b.detach().numpy()
    return torch.relu(torch.from_numpy(z))

# %% right first_loss: measured on equal scores
def first_loss(num_classes):
    return F.cross_entropy(torch.zeros(1, num_classes), torch.tensor([0])).item()

# %% wrong first_loss log-base: base 2 logarithm
def first_loss(num_classes):
    p = 1 / num_classes
    return -sum(p * math.log2(p) for _ in range(num_classes))

# %% wrong first_loss sign: the minus sign is missing
def first_loss(num_classes):
    return math.log(1.0 / num_classes)

# %% wrong first_loss every-class-counted: only one term p log p of the entropy
def first_loss(num_classes):
    prob = num_classes ** -1
    return -prob * math.log(prob)

# %% wrong first_loss not-a-tensor: torch.log is given a Python number
def first_loss(num_classes):
    return -torch.log(1 / num_classes).item()

# %% wrong first_loss probability-for-loss: the error rate of guessing, not the cross-entropy
def first_loss(num_classes):
    return (num_classes - 1) / num_classes

# %% wrong first_loss log-base+fixed-size: TWO ten classes are hard-coded; and base 10 logarithm
def first_loss(num_classes):
    return -math.log10(1 / 10)

# %% wrong first_loss sign+every-class-counted: TWO sums the log over all the classes; and has no minus sign
def first_loss(num_classes):
    probs = torch.ones(num_classes) / num_classes
    return float(probs.log().sum())

# %% right accuracy: count_nonzero
def accuracy(y_hat, y):
    _, guess = y_hat.max(dim=-1)
    return torch.count_nonzero(guess.eq(y)).item()

# %% wrong accuracy fraction: returns the share, not the count
def accuracy(y_hat, y):
    hits = [int(row.argmax() == label) for row, label in zip(y_hat, y)]
    return sum(hits) / len(hits)

# %% wrong accuracy broadcast: keepdim makes the comparison broadcast
def accuracy(y_hat, y):
    pred = y_hat.argmax(dim=1, keepdim=True)
    return pred.eq(y).sum().item()

# %% wrong accuracy values-or-positions: compares the highest scores, not their positions
def accuracy(y_hat, y):
    return int(torch.sum(torch.max(y_hat, 1)[0] == y))

# %% wrong accuracy wrong-start: the running best starts at 0, which fails for all-negative scores
def accuracy(y_hat, y):
    count = 0
    for i in range(len(y)):
        best, where = 0, 0
        for j, score in enumerate(y_hat[i]):
            if score > best:
                best, where = score, j
        if where == y[i]:
            count += 1
    return count

# %% wrong accuracy counts-all: len of the mask counts every row
def accuracy(y_hat, y):
    correct = y_hat.argmax(axis=1) == y
    return len(correct)

# %% wrong accuracy wrong-axis+fraction: TWO argmax over the wrong axis; and returns the share
def accuracy(y_hat, y):
    return (torch.argmax(y_hat, 0) == y).float().mean()

# %% wrong accuracy: TWO thresholds the true class's score at 0.5; and returns a percentage
def accuracy(y_hat, y):
    p_true = y_hat[range(len(y)), y]
    return 100 * (p_true > 0.5).sum().item() / len(y)

# %% right evaluate_model: joins all the scores first
@torch.no_grad()
def evaluate_model(model, batches):
    outs, ys = zip(*[(model(X), y) for X, y in batches])
    O, Y = torch.cat(outs), torch.cat(ys)
    return F.cross_entropy(O, Y).item(), float(accuracy(O, Y)) / len(Y)

# %% wrong evaluate_model divided-twice: adds batch means and divides by the number of examples
def evaluate_model(model, batches):
    loss = right = seen = 0
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            loss += F.cross_entropy(o, y).item()
            right += float(accuracy(o, y))
            seen += len(y)
    return loss / seen, right / seen

# %% wrong evaluate_model assumes-a-module: calls model.eval(), which a plain function lacks
def evaluate_model(model, batches):
    model.eval()
    crit = nn.CrossEntropyLoss(reduction="sum")
    stats = torch.zeros(3)
    with torch.no_grad():
        for inputs, targets in batches:
            out = model(inputs)
            stats += torch.tensor([crit(out, targets).item(), float(accuracy(out, targets)), len(targets)])
    return (stats[0] / stats[2]).item(), (stats[1] / stats[2]).item()

# %% wrong evaluate_model recording-left-off: autograd is switched off and never on again
def evaluate_model(model, batches):
    torch.set_grad_enabled(False)
    losses, hits = [], []
    for X, y in batches:
        s = model(X)
        losses += F.cross_entropy(s, y, reduction="none").tolist()
        hits += (s.argmax(1) == y).tolist()
    return sum(losses) / len(losses), sum(hits) / len(hits)

# %% wrong evaluate_model extra-factor: treats accuracy's count as a share and multiplies it by the batch size
def evaluate_model(model, batches):
    L, A, N = 0.0, 0.0, 0
    for X, y in batches:
        with torch.no_grad():
            logits = model(X)
        nk = y.shape[0]
        L += nk * float(F.cross_entropy(logits, y))
        A += nk * float(accuracy(logits, y))
        N += nk
    return L / N, A / N

# %% wrong evaluate_model graph-recorded: detaches the scores, but autograd records while the model runs
def evaluate_model(model, batches):
    rows = []
    for X, y in batches:
        z = model(X).detach()
        rows.append((F.cross_entropy(z, y, reduction="sum").item(), float(accuracy(z, y)), len(y)))
    loss, correct, n = map(sum, zip(*rows))
    return loss / n, correct / n

# %% wrong evaluate_model mean-of-means: TWO softmax before cross_entropy; and an unweighted mean of batch means
def evaluate_model(model, batches):
    val_loss, val_acc = [], []
    with torch.no_grad():
        for x, y in batches:
            probs = model(x).softmax(-1)
            val_loss.append(F.cross_entropy(probs, y).item())
            val_acc.append(float(accuracy(probs, y)) / len(y))
    return sum(val_loss) / len(val_loss), sum(val_acc) / len(val_acc)

# %% wrong evaluate_model loss-as-tensor+loss-and-accuracy-swapped: TWO returns tensors, not floats; and in the order accuracy, loss
def evaluate_model(model, batches):
    total, correct, n = 0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            total += F.cross_entropy(out, y, reduction="sum")
            correct += (out.argmax(1) == y).sum()
            n += y.numel()
    return correct / n, total / n

# %% right scratch_epoch: autograd.grad, with no stored gradients
def scratch_epoch(W, b, batches, lr):
    seen = []
    for X, y in batches:
        each = F.cross_entropy(class_scores(X, W, b), y, reduction="none")
        dW, db = torch.autograd.grad(each.mean(), (W, b))
        with torch.no_grad():
            W.sub_(lr * dW)
            b.sub_(lr * db)
        seen.extend(each.tolist())
    return sum(seen) / len(seen)

# %% wrong scratch_epoch divided-twice: divides the mean's gradient by the batch size again
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(X @ W + b, y)
        l.backward()
        with torch.no_grad():
            for param in [W, b]:
                param -= lr * param.grad / len(y)
                param.grad.zero_()
        total, n = total + l.item() * len(y), n + len(y)
    return total / n

# %% wrong scratch_epoch summed-loss: steps on the summed loss
def scratch_epoch(W, b, batches, lr):
    running = count = 0
    for xb, yb in batches:
        loss = F.cross_entropy(class_scores(xb, W, b), yb, reduction="sum")
        running += loss.item()
        count += xb.size(0)
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad = b.grad = None
    return running / count

# %% wrong scratch_epoch rebinds: rebinds W and b, so the caller's tensors never change
def scratch_epoch(W, b, batches, lr):
    s, m = 0.0, 0
    for X, y in batches:
        J = F.cross_entropy(X @ W + b, y)
        gW, gb = torch.autograd.grad(J, [W, b])
        W = (W - lr * gW).detach().requires_grad_()
        b = (b - lr * gb).detach().requires_grad_()
        s += J.item() * len(X)
        m += len(X)
    return s / m

# %% wrong scratch_epoch gradients-pile-up: gradients are cleared once per epoch, not per batch
def scratch_epoch(W, b, batches, lr):
    W.grad, b.grad = None, None
    sums, sizes = [], []
    for images, labels in batches:
        cost = F.cross_entropy(class_scores(images, W, b), labels)
        cost.backward()
        with torch.no_grad():
            W.add_(W.grad, alpha=-lr)
            b.add_(b.grad, alpha=-lr)
        sizes.append(len(labels))
        sums.append(cost.item() * sizes[-1])
    return sum(sums) / sum(sizes)

# %% wrong scratch_epoch too-early: the loss is recorded after the step
def scratch_epoch(W, b, batches, lr):
    tot = num = 0
    for X, y in batches:
        F.cross_entropy(X @ W + b, y).backward()
        with torch.no_grad():
            for p in (W, b):
                p -= lr * p.grad
                p.grad = None
            tot += F.cross_entropy(X @ W + b, y, reduction="sum").item()
        num += len(y)
    return tot / num

# %% wrong scratch_epoch one-parameter-only+mean-of-means: TWO the bias is never updated; and an unweighted mean of batch losses
def scratch_epoch(W, b, batches, lr):
    history = []
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
        W.grad.zero_()
        b.grad.zero_()
        history.append(loss.item())
    return sum(history) / len(history)

# %% wrong scratch_epoch double-softmax+loss-as-tensor: TWO softmax before cross_entropy; and returns a tensor
def scratch_epoch(W, b, batches, lr):
    epoch_loss, n = 0, 0
    for X, y in batches:
        y_hat = torch.softmax(X @ W + b, dim=1)
        loss = F.cross_entropy(y_hat, y)
        loss.backward()
        with torch.no_grad():
            for p in W, b:
                p -= lr * p.grad
                p.grad.zero_()
            epoch_loss += loss * len(y)
        n += len(y)
    return epoch_loss / n

# %% right train_classifier: a Module subclass
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    class Net(nn.Module):
        def __init__(self):
            super().__init__()
            self.fc = nn.Linear(num_inputs, num_classes)
            for p in self.parameters():
                nn.init.zeros_(p)

        def forward(self, x):
            return self.fc(x.flatten(1))

    model = Net()
    opt = torch.optim.SGD(model.parameters(), lr)
    for _ in range(num_epochs):
        for x, t in batches:
            F.cross_entropy(model(x), t).backward()
            opt.step()
            model.zero_grad()
    return model

# %% wrong train_classifier random-start: the bias keeps its random start
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    def init_weights(m):
        if type(m) == nn.Linear:
            nn.init.constant_(m.weight, 0)
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes)).apply(init_weights)
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            trainer.zero_grad()
            nn.CrossEntropyLoss()(net(X), y).backward()
            trainer.step()
    return net

# %% wrong train_classifier double-softmax: the network ends in a softmax layer
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    dense = nn.Linear(num_inputs, num_classes)
    dense.weight.data.zero_()
    dense.bias.data.zero_()
    model = nn.Sequential(nn.Flatten(), dense, nn.Softmax(dim=1))
    optimizer = torch.optim.SGD(model.parameters(), lr=lr)
    for _ in range(num_epochs):
        for x, y in batches:
            optimizer.zero_grad()
            F.cross_entropy(model(x), y).backward()
            optimizer.step()
    return model

# %% wrong train_classifier no-flatten: flattens in the loop, so the returned network cannot take pictures
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Linear(num_inputs, num_classes)
    nn.init.zeros_(net.weight)
    nn.init.zeros_(net.bias)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for X, y in list(batches) * num_epochs:
        loss = F.cross_entropy(net(X.reshape(-1, num_inputs)), y)
        opt.zero_grad()
        loss.backward()
        opt.step()
    return net

# %% wrong train_classifier parameter-not-held: the parameters are replaced after the optimiser is built, so they never move
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    sgd = torch.optim.SGD(net.parameters(), lr=lr)
    net[1].weight = nn.Parameter(torch.zeros(num_classes, num_inputs))
    net[1].bias = nn.Parameter(torch.zeros(num_classes))
    for e in range(num_epochs):
        for X, y in batches:
            sgd.zero_grad()
            F.cross_entropy(net(X), y).backward()
            sgd.step()
    return net

# %% wrong train_classifier one-epoch: the return is inside the epoch loop
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    for p in net.parameters():
        p.data.fill_(0)
    criterion = nn.CrossEntropyLoss()
    optim = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            criterion(net(X), y).backward()
            optim.step()
            optim.zero_grad()
        return net

# %% wrong train_classifier random-start+optimiser-options: TWO the parameters are not set to zero; and SGD has momentum
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = nn.Sequential(nn.Flatten(), nn.Linear(in_features=num_inputs, out_features=num_classes))
    optimizer = torch.optim.SGD(model.parameters(), lr=lr, momentum=0.9)
    for epoch in range(num_epochs):
        for inputs, labels in batches:
            optimizer.zero_grad()
            loss = F.cross_entropy(model(inputs), labels)
            loss.backward()
            optimizer.step()
    return model

# %% wrong train_classifier not-cleared+scaled-again: TWO scales the scaled pictures again; and never clears the gradients
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    layer = nn.Linear(num_inputs, num_classes)
    with torch.no_grad():
        layer.weight.zero_()
        layer.bias.zero_()
    net = nn.Sequential(nn.Flatten(), layer)
    opt = torch.optim.SGD(layer.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            F.cross_entropy(net(X / 255), y).backward()
            opt.step()
    return net

# %% right repaired_classifier: log_softmax with NLLLoss
def repaired_classifier(net, batches, lr):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        logp = net(flatten_images(pictures)).log_softmax(dim=1)
        nn.NLLLoss()(logp, answers).backward()
        trainer.step()
        trainer.zero_grad()

# %% wrong repaired_classifier not-scaled: the pixels are still unscaled
def repaired_classifier(net, batches, lr):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        trainer.zero_grad()
        F.cross_entropy(net(pictures.flatten(1).to(torch.float32)), answers).backward()
        trainer.step()

# %% wrong repaired_classifier gradients-pile-up: zero_grad was deleted instead of moved
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        cost = criterion(net(flatten_images(pictures)), answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier extra-division: divides by 255 after flatten_images has scaled already
def repaired_classifier(net, batches, lr):
    opt = torch.optim.SGD(net.parameters(), lr)
    for X, y in batches:
        rows = flatten_images(X) / 255.0
        loss = F.cross_entropy(net(rows), y)
        opt.zero_grad()
        loss.backward()
        opt.step()
    return net

# %% wrong repaired_classifier nll-without-logarithm: NLLLoss is given probabilities, not their logarithms
def repaired_classifier(net, batches, lr):
    criterion = nn.NLLLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1) / 255
        output = net(rows).softmax(dim=1)
        trainer.zero_grad()
        criterion(output, answers).backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: standardises each batch instead of dividing by 255
def repaired_classifier(net, batches, lr):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        rows = (rows - rows.mean()) / rows.std()
        net.zero_grad()
        F.cross_entropy(net(rows), answers).backward()
        trainer.step()

# %% wrong repaired_classifier step-without-gradient+softmax-before-loss: TWO the softmax is still there; and zero_grad still comes between backward and step
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    net.train()
    for pictures, answers in batches:
        output = F.softmax(net(flatten_images(pictures)), dim=-1)
        criterion(output, answers.long()).backward()
        net.zero_grad()
        trainer.step()

# %% wrong repaired_classifier not-scaled: TWO the loss is summed; and the pixels are unscaled
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss(reduction="none")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        criterion(net(rows), answers).sum().backward()
        trainer.step()
        trainer.zero_grad()

# %% right confusion_matrix: product of one-hot matrices
def confusion_matrix(predicted, y, num_classes):
    truth, guess = (F.one_hot(v, num_classes).float() for v in (y, predicted))
    return (truth.T @ guess).long()

# %% wrong confusion_matrix repeats-counted-once: indexed += counts a repeated pair only once
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros((num_classes, num_classes), dtype=torch.long)
    C[y, predicted] += 1
    return C

# %% wrong confusion_matrix transposed: rows and columns are swapped
def confusion_matrix(predicted, y, num_classes):
    k = range(num_classes)
    return torch.tensor([[int(((predicted == i) & (y == j)).sum()) for j in k] for i in k])

# %% wrong confusion_matrix width-from-labels: bincount without minlength fails when the last cell is empty
def confusion_matrix(predicted, y, num_classes):
    codes = y * num_classes + predicted
    return torch.bincount(codes).view(num_classes, num_classes)

# %% wrong confusion_matrix one-row-repeated: list multiplication makes all the rows one list
def confusion_matrix(predicted, y, num_classes):
    table = [[0] * num_classes] * num_classes
    for t, p in zip(y.tolist(), predicted.tolist()):
        table[t][p] += 1
    return torch.tensor(table)

# %% wrong confusion_matrix: Counter keys are tensors, hashed by identity, so each cell is set to 1 [effect repeats-counted-once]
def confusion_matrix(predicted, y, num_classes):
    from collections import Counter
    cm = torch.zeros(num_classes, num_classes)
    for (i, j), count in Counter(zip(y, predicted)).items():
        cm[i, j] = count
    return cm

# %% wrong confusion_matrix size-from-data+transposed: TWO the size comes from the data; and rows are the predictions
def confusion_matrix(predicted, y, num_classes):
    q = int(max(y.max(), predicted.max())) + 1
    tab = torch.zeros(q, q, dtype=torch.int64)
    for i in range(len(y)):
        tab[predicted[i], y[i]] += 1
    return tab

# %% wrong confusion_matrix counts-from-one+shares-for-counts: TWO the loop skips the first example; and rows are normalised to shares
def confusion_matrix(predicted, y, num_classes):
    M = torch.zeros(num_classes, num_classes)
    for k in range(1, len(y)):
        M[y[k]][predicted[k]] += 1
    return M / M.sum(1, keepdim=True).clamp(min=1)

# %% right worst_mistakes: sorts everything, then filters
def worst_mistakes(scores, y, k):
    loss = scores.logsumexp(1) - scores[torch.arange(len(y)), y]
    return [i for i in loss.argsort(descending=True).tolist() if scores[i].argmax() != y[i]][:k]

# %% wrong worst_mistakes positions-among-mistakes: returns positions among the mistakes, not rows of scores
def worst_mistakes(scores, y, k):
    bad = scores.argmax(1) != y
    losses = F.cross_entropy(scores, y, reduction="none")[bad]
    return losses.topk(min(k, len(losses))).indices

# %% wrong worst_mistakes right-ones-fill-up: masked right answers fill the list when there are fewer than k mistakes
def worst_mistakes(scores, y, k):
    ce = F.cross_entropy(scores, y, reduction="none")
    ce = ce * (scores.argmax(dim=1) != y)
    return torch.argsort(-ce)[:k]

# %% wrong worst_mistakes filtered-too-late: takes the top k before dropping the right answers
def worst_mistakes(scores, y, k):
    order = nn.CrossEntropyLoss(reduction="none")(scores, y).sort(descending=True).indices
    top = order[:k]
    return top[scores[top].argmax(1) != y[top]]

# %% wrong worst_mistakes ranks-by-confidence: ranks by the confidence of the wrong guess, not by loss
def worst_mistakes(scores, y, k):
    conf, pred = scores.softmax(1).max(1)
    wrong = [i for i in range(len(y)) if pred[i] != y[i]]
    wrong.sort(key=lambda i: conf[i].item(), reverse=True)
    return wrong[:k]

# %% wrong worst_mistakes wrong-ranking: the last k of an ascending sort come worst last
def worst_mistakes(scores, y, k):
    idx = torch.where(scores.argmax(-1) != y)[0]
    nll = -F.log_softmax(scores, 1)[idx, y[idx]]
    return idx[nll.argsort()[-k:]]

# %% wrong worst_mistakes not-filtered+ranks-by-raw-score: TWO right answers are not excluded; and ranks by the true class's raw score
def worst_mistakes(scores, y, k):
    true_score = scores.gather(1, y[:, None]).squeeze(1)
    return true_score.argsort()[:k].tolist()

# %% wrong worst_mistakes: TWO k is not capped at the number of mistakes; and nonzero leaves the result a column
def worst_mistakes(scores, y, k):
    mask = scores.argmax(1) != y
    rows = mask.nonzero()
    loss = F.cross_entropy(scores[mask], y[mask], reduction="none")
    return rows[torch.topk(loss, k).indices]

# %% right load_array: list of row pairs as the data set
def load_array(data_arrays, batch_size, is_train=True):
    xs, ys = data_arrays
    rows = [(xs[i], ys[i]) for i in range(len(xs))]
    return DataLoader(rows, batch_size=batch_size, shuffle=bool(is_train))

# %% wrong load_array shuffles-once: shuffles once with randperm, so every epoch has the same order
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    if is_train:
        idx = torch.randperm(X.shape[0])
        X, y = X[idx], y[idx]
    return DataLoader(TensorDataset(X, y), batch_size=batch_size)

# %% wrong load_array tuple-not-unpacked: the pair is not unpacked into TensorDataset
def load_array(data_arrays, batch_size, is_train=True):
    ds = TensorDataset(data_arrays)
    dl = DataLoader(ds, batch_size, shuffle=is_train, drop_last=False)
    return dl

# %% wrong load_array drops-last: drops the short last batch when training
def load_array(data_arrays, batch_size, is_train=True):
    options = dict(batch_size=batch_size, shuffle=is_train, drop_last=is_train)
    return DataLoader(TensorDataset(*data_arrays), **options)

# %% wrong load_array global-variable: uses the notebook's global features and labels instead of the argument
def load_array(data_arrays, batch_size, is_train=True):
    dataset = TensorDataset(features, labels)
    if is_train == True:
        return DataLoader(dataset, batch_size=batch_size, shuffle=True)
    else:
        return DataLoader(dataset, batch_size=batch_size, shuffle=False)

# %% wrong load_array not-a-loader: returns a one-shot iterator instead of the DataLoader
def load_array(data_arrays, batch_size, is_train=True):
    loader = DataLoader(TensorDataset(data_arrays[0], data_arrays[1]), batch_size, is_train)
    return iter(loader)

# %% wrong load_array drops-last+shuffles-test-data: TWO always shuffles; and drops the short last batch
def load_array(data_arrays, batch_size, is_train=True):
    data = TensorDataset(*data_arrays)
    return DataLoader(dataset=data, batch_size=batch_size, shuffle=True, drop_last=True)

# %% wrong load_array batch-size+never-shuffles: TWO batch size fixed at 10; and never shuffles
def load_array(data_arrays, batch_size, is_train=True):
    a, b = data_arrays
    return DataLoader(TensorDataset(a, b), batch_size=10)

# %% right linear_net: Keras habit, an empty container then append
def linear_net(num_inputs, num_outputs):
    model = nn.Sequential()
    model.append(nn.Linear(in_features=num_inputs, out_features=num_outputs))
    return model

# %% wrong linear_net tuple-not-unpacked: layers passed as a list, as in Keras
def linear_net(num_inputs, num_outputs):
    return nn.Sequential([
        nn.Linear(num_inputs, num_outputs, bias=True),
    ])

# %% wrong linear_net sizes-swapped: inputs and outputs swapped
def linear_net(num_inputs, num_outputs):
    q, d = num_outputs, num_inputs
    return nn.Sequential(nn.Linear(q, d))

# %% wrong linear_net fixed-size: adds an input column for the intercept
def linear_net(num_inputs, num_outputs):
    p = num_inputs + 1
    fit = nn.Linear(p, num_outputs)
    return nn.Sequential(fit)

# %% wrong linear_net no-return: returns the result of add_module, which is None
def linear_net(num_inputs, num_outputs):
    net = nn.Sequential()
    return net.add_module("linear", nn.Linear(num_inputs, num_outputs))

# %% wrong linear_net extra-layers: an extra Flatten layer
def linear_net(num_inputs, num_outputs):
    layers = [nn.Flatten(), nn.Linear(num_inputs, num_outputs)]
    return nn.Sequential(*layers)

# %% wrong linear_net bare-layer+fixed-size: TWO bare layer with no Sequential; and always one output
def linear_net(num_inputs, num_outputs):
    net = nn.Linear(num_inputs, 1)
    return net

# %% wrong linear_net extra-layers: TWO no bias; and an extra ReLU
def linear_net(num_inputs, num_outputs):
    dense = nn.Linear(num_inputs, num_outputs, bias=False)
    return nn.Sequential(dense, nn.ReLU())

# %% right init_net: slice assignment under no_grad
def init_net(net, sd):
    W, b = net.parameters()
    with torch.no_grad():
        W[:] = sd * torch.randn(W.shape)
        b[:] = 0

# %% wrong init_net sd-as-mean: sd passed in the place of the mean
def init_net(net, sd):
    nn.init.normal_(net[0].weight, sd)
    nn.init.constant_(net[0].bias, 0)

# %% wrong init_net uniform-or-normal: uniform rand instead of randn
def init_net(net, sd):
    layer = net[0]
    with torch.no_grad():
        layer.weight.copy_(torch.rand_like(layer.weight) * sd)
        layer.bias.zero_()

# %% wrong init_net weights-untouched: rebinds local names, so the layer is unchanged
def init_net(net, sd):
    w, b = net[0].weight, net[0].bias
    with torch.no_grad():
        w = torch.normal(0, sd, size=w.shape)
        b = torch.zeros(b.shape)

# %% wrong init_net constant-weights: one random number fills the whole weight
def init_net(net, sd):
    noise = torch.randn(1).item() * sd
    nn.init.constant_(net[0].weight, noise)
    nn.init.constant_(net[0].bias, 0.0)

# %% wrong init_net tracked-update: in-place fill of parameters without no_grad
def init_net(net, sd):
    for name, p in net.named_parameters():
        if "weight" in name:
            p.normal_(0, sd)
        else:
            p.fill_(0)

# %% wrong init_net bias-not-zero+sd-as-variance: TWO variance used as the standard deviation; and the bias is left alone
def init_net(net, sd):
    nn.init.normal_(net[0].weight, mean=0, std=sd ** 2)
    return net

# %% wrong init_net new-parameters: TWO replaces the parameter objects; and the spread is fixed at 0.01
def init_net(net, sd):
    lin = net[0]
    lin.weight = nn.Parameter(0.01 * torch.randn(lin.out_features, lin.in_features))
    lin.bias = nn.Parameter(torch.zeros(lin.out_features))

# %% right read_parameters: clones under no_grad
def read_parameters(net):
    with torch.no_grad():
        w = net[0].weight.transpose(0, 1).clone()
        b = net[0].bias.clone()
    return w, b

# %% wrong read_parameters shares-memory: state_dict tensors share memory with the network, no copy
def read_parameters(net):
    saved = net[0].state_dict()
    return saved["weight"].t(), saved["bias"]

# %% wrong read_parameters reshape-for-transpose: reshape instead of transpose
def read_parameters(net):
    q, d = net[0].weight.shape
    w, b = (p.detach().clone() for p in net.parameters())
    return w.reshape(d, q), b

# %% wrong read_parameters still-tracked: deepcopy still requires gradients, no detach
import copy

def read_parameters(net):
    layer = copy.deepcopy(net[0])
    return layer.weight.T, layer.bias

# %% wrong read_parameters shares-memory: the bias is detached but not cloned
def read_parameters(net):
    weights = net[0].weight.detach().T.clone()
    intercept = net[0].bias.detach()
    return (weights, intercept)

# %% wrong read_parameters extra-reshape: squeeze removes dimensions of size one
def read_parameters(net):
    def snap(t):
        return t.detach().clone().squeeze()
    return snap(net[0].weight.T), snap(net[0].bias)

# %% wrong read_parameters stored-layout+still-tracked: TWO no transpose; and cloned but not detached
def read_parameters(net):
    return tuple(p.clone() for p in net.parameters())

# %% wrong read_parameters alias-for-copy: TWO returns (b, w); and .data is not a copy
def read_parameters(net):
    beta0 = net[0].bias.data
    beta = net[0].weight.data.T
    return beta0, beta

# %% right mean_and_sum_loss: flatten both and reduce the per-example losses
def mean_and_sum_loss(y_hat, y):
    sq = nn.MSELoss(reduction="none")(y_hat.flatten(), y.flatten())
    return sq.mean(), sq.sum()

# %% wrong mean_and_sum_loss broadcast: the result of reshape is discarded, so flat labels broadcast
def mean_and_sum_loss(y_hat, y):
    y.reshape(y_hat.shape)
    mse, sse = nn.MSELoss(), nn.MSELoss(reduction="sum")
    return mse(y_hat, y), sse(y_hat, y)

# %% wrong mean_and_sum_loss broadcast: only the predictions are flattened, so column labels broadcast
def mean_and_sum_loss(y_hat, y):
    res = y_hat[:, 0] - y
    return torch.mean(res ** 2), torch.sum(res ** 2)

# %% wrong mean_and_sum_loss class-called-on-data: tensors passed to the loss's constructor
def mean_and_sum_loss(y_hat, y):
    y = y.view(-1, 1)
    a = nn.MSELoss(y_hat, y, reduction="mean")
    b = nn.MSELoss(y_hat, y, reduction="sum")
    return a, b

# %% wrong mean_and_sum_loss cuts-gradient: wrapping in torch.tensor cuts the graph
def mean_and_sum_loss(y_hat, y):
    total = ((y_hat - y.reshape(-1, 1)) ** 2).sum()
    return torch.tensor(total / len(y)), torch.tensor(total)

# %% wrong mean_and_sum_loss function-scope: squares the sum of the errors instead of summing the squares
def mean_and_sum_loss(y_hat, y):
    e = y_hat - y.view_as(y_hat)
    rss = torch.sum(e) ** 2
    return rss / e.numel(), rss

# %% wrong mean_and_sum_loss half+mean-and-sum-swapped: TWO keeps chapter 01's half; and returns (sum, mean)
def mean_and_sum_loss(y_hat, y):
    l = (y_hat - y.reshape(y_hat.shape)) ** 2 / 2
    return l.sum(), l.mean()

# %% wrong mean_and_sum_loss cuts-gradient+broadcast: TWO labels not reshaped; and returns Python floats
def mean_and_sum_loss(y_hat, y):
    out = []
    for how in ["mean", "sum"]:
        out.append(nn.MSELoss(reduction=how)(y_hat, y).item())
    return tuple(out)

# %% right read_gradients: autograd.grad, like a GradientTape
def read_gradients(net, loss, X, y):
    value = loss(net(X), y)
    dW, db = torch.autograd.grad(value, [net[0].weight, net[0].bias])
    return dW, db

# %% wrong read_gradients gradients-pile-up: zero_grad is named but not called, so old gradients remain
def read_gradients(net, loss, X, y):
    net.zero_grad
    loss(net(X), y).backward()
    return net[0].weight.grad.clone(), net[0].bias.grad.clone()

# %% wrong read_gradients no-gradient-yet: zeroes .grad while it is still None on a new network
def read_gradients(net, loss, X, y):
    for p in net.parameters():
        p.grad.zero_()
    L = loss(net(X), y)
    L.backward()
    return tuple(p.grad.clone() for p in net.parameters())

# %% wrong read_gradients transposed-gradient: the weight's gradient is transposed
def read_gradients(net, loss, X, y):
    net.zero_grad()
    pred = net(X)
    loss(pred, y).backward()
    gw = net[0].weight.grad.detach().clone().T
    gb = net[0].bias.grad.detach().clone()
    return gw, gb

# %% wrong read_gradients ignores-loss: ignores the given loss and uses the mean squared error formula
def read_gradients(net, loss, X, y):
    with torch.no_grad():
        e = net(X) - y
        return 2 * e.T @ X / e.numel(), 2 * e.sum(0) / e.numel()

# %% wrong read_gradients no-gradient-yet: reads .grad from detached parameters, which gives None
def read_gradients(net, loss, X, y):
    net.zero_grad()
    cost = loss(net(X), y)
    cost.backward()
    w, b = read_parameters(net)
    return w.grad, b.grad

# %% wrong read_gradients extra-division+gradients-pile-up: TWO old gradients not cleared; and divides by the batch size
def read_gradients(net, loss, X, y):
    n = X.shape[0]
    loss(net(X), y).backward()
    return net[0].weight.grad / n, net[0].bias.grad / n

# %% wrong read_gradients takes-a-step+ignores-loss: TWO takes an optimiser step, changing the parameters; and uses its own MSELoss instead of the given loss
def read_gradients(net, loss, X, y):
    opt = torch.optim.SGD(net.parameters(), lr=0.03)
    criterion = nn.MSELoss()
    opt.zero_grad()
    criterion(net(X), y).backward()
    opt.step()
    return net[0].weight.grad, net[0].bias.grad

# %% right optimizer_step: clears between forward and backward
def optimizer_step(net, loss, optimizer, X, y):
    J = loss(net(X), y)
    before = J.detach().item()
    net.zero_grad()
    J.backward()
    optimizer.step()
    return before

# %% wrong optimizer_step cleared-before-use: clears the gradients between backward and step
def optimizer_step(net, loss, optimizer, X, y):
    out = net(X)
    l = loss(out, y)
    l.backward()
    optimizer.zero_grad()
    optimizer.step()
    return l.item()

# %% wrong optimizer_step loss-after-step: returns the loss after the update
def optimizer_step(net, loss, optimizer, X, y):
    def current():
        return loss(net(X), y)
    optimizer.zero_grad()
    current().backward()
    optimizer.step()
    return current().item()

# %% wrong optimizer_step none-assigned: keeps the result of backward, which is None
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    value = loss(net(X), y).backward()
    optimizer.step()
    return value.item()

# %% wrong optimizer_step not-called: step is named but not called
def optimizer_step(net, loss, optimizer, X, y):
    net.train()
    optimizer.zero_grad(set_to_none=True)
    batch_loss = loss(net.forward(X), y)
    batch_loss.backward()
    optimizer.step
    return float(batch_loss.detach())

# %% wrong optimizer_step extra-division: divides the loss by the batch size before backward
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    err = loss(net(X), y)
    (err / len(X)).backward()
    optimizer.step()
    return err.item()

# %% wrong optimizer_step gradients-pile-up+loss-as-tensor: TWO never clears the gradients; and returns a tensor
def optimizer_step(net, loss, optimizer, X, y):
    yhat = net(X)
    l = loss(yhat, y)
    l.backward()
    optimizer.step()
    return l.detach()

# %% wrong optimizer_step argument-overwritten+result-summed: TWO makes its own optimiser at rate 0.03; and multiplies the returned loss by the batch size
def optimizer_step(net, loss, optimizer, X, y):
    optimizer = torch.optim.SGD(net.parameters(), lr=0.03)
    optimizer.zero_grad()
    l = loss(net(X), y)
    l.backward()
    optimizer.step()
    return l.item() * X.size(0)

# %% right train_concise: preallocated list and a while loop
def train_concise(net, loader, features, labels, lr, num_epochs):
    mse = nn.MSELoss()
    opt = torch.optim.SGD(net.parameters(), lr)
    hist = [0.0] * num_epochs
    k = 0
    while k < num_epochs:
        for batch in loader:
            optimizer_step(net, mse, opt, *batch)
        with torch.no_grad():
            hist[k] = (net(features) - labels).square().mean().item()
        k += 1
    return hist

# %% wrong train_concise running-loss: reports the average of the batch losses instead of the end-of-epoch loss
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr)
    history = []
    for _ in range(num_epochs):
        seen = [optimizer_step(net, loss, opt, X, y) for X, y in loader]
        history.append(sum(seen) / len(seen))
    return history

# %% wrong train_concise round-too-few: range(1, num_epochs) runs one epoch too few
def train_concise(net, loader, features, labels, lr, num_epochs):
    crit = nn.MSELoss()
    sgd = torch.optim.SGD(net.parameters(), lr=lr)
    res = []
    for i in range(1, num_epochs):
        for xb, yb in loader:
            sgd.zero_grad()
            crit(net(xb), yb).backward()
            sgd.step()
        with torch.no_grad():
            res = res + [crit(net(features), labels).item()]
    return res

# %% wrong train_concise loop-shadows: the batch loop overwrites features and labels, so only the last batch is measured
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss_fn = nn.MSELoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    losses = []
    for epoch in range(num_epochs):
        for features, labels in loader:
            optimizer_step(net, loss_fn, optimizer, features, labels)
        with torch.no_grad():
            losses.append(loss_fn(net(features), labels).item())
    return losses

# %% wrong train_concise own-start-or-rate: re-initialises the network before training
def train_concise(net, loader, features, labels, lr, num_epochs):
    init_net(net, 0.01)
    rule = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr)

    def epoch():
        for X, y in loader:
            optimizer_step(net, *rule, X, y)
        with torch.no_grad():
            return rule[0](net(features), labels).item()

    return [epoch() for _ in range(num_epochs)]

# %% wrong train_concise first-batch-only: trains on only the first batch of each epoch
def train_concise(net, loader, features, labels, lr, num_epochs):
    L = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    out = []
    for e in range(num_epochs):
        X, y = next(iter(loader))
        optimizer_step(net, L, trainer, X, y)
        with torch.no_grad():
            out.append(float(L(net(features), labels)))
    return out

# %% wrong train_concise gradients-pile-up+loss-as-tensor: TWO never clears the gradients; and the list holds tensors
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss = nn.MSELoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    curve = []
    for epoch in range(num_epochs):
        for X, y in loader:
            loss(net(X), y).backward()
            opt.step()
        with torch.no_grad():
            curve.append(loss(net(features), labels))
    return curve

# %% wrong train_concise fixed-value: TWO learning rate fixed at 0.03; and records a loss after every batch [effect not-one-loss-per-epoch]
def train_concise(net, loader, features, labels, lr, num_epochs):
    mse = nn.MSELoss()
    opt = torch.optim.SGD(net.parameters(), lr=0.03)
    record = []
    for epoch in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, mse, opt, X, y)
            with torch.no_grad():
                record.append(mse(net(features), labels).item())
    return record

# %% right matching_lr: a table of gradient factors
def matching_lr(scratch_lr, batch_size, reduction):
    factor = {"mean": 2 / batch_size, "sum": 2}[reduction]
    return scratch_lr / batch_size / factor

# %% wrong matching_lr brackets: missing brackets multiply by the batch size for the sum
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return scratch_lr / 2
    return scratch_lr / 2 * batch_size

# %% wrong matching_lr forgets-the-half: forgets the factor 2
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr if reduction == "mean" else scratch_lr / batch_size

# %% wrong matching_lr wrong-direction: doubles instead of halving
def matching_lr(scratch_lr, batch_size, reduction):
    eta = 2 * scratch_lr
    if reduction == "sum":
        eta /= batch_size
    return eta

# %% wrong matching_lr batch-size-misplaced: the mean and sum cases are swapped
def matching_lr(scratch_lr, batch_size, reduction):
    rates = dict(mean=0.5 * scratch_lr / batch_size, sum=0.5 * scratch_lr)
    return rates[reduction]

# %% wrong matching_lr text-without-quotes: compares with the builtin sum instead of the string, so the sum case is never taken
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == sum:
        new_lr = scratch_lr / (2 * batch_size)
    else:
        new_lr = scratch_lr / 2
    return new_lr

# %% wrong matching_lr forgets-the-half+wrong-direction: TWO forgets the factor 2; and multiplies by the batch size for the sum
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "sum":
        return scratch_lr * batch_size
    elif reduction == "mean":
        return scratch_lr

# %% wrong matching_lr wrong-direction+fixed-value: TWO doubles instead of halving; and batch size fixed at 10
def matching_lr(scratch_lr, batch_size, reduction):
    n = 10 if reduction == "sum" else 1
    return scratch_lr * 2 / n

# %% right repaired_regression: flattens the predictions and reuses optimiser calls
def repaired_regression(net, batches, lr, num_epochs):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            nn.functional.mse_loss(net(inputs)[:, 0], targets).backward()
            trainer.step()

# %% wrong repaired_regression broadcast: the result of unsqueeze is discarded, so the labels still broadcast
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            targets.unsqueeze(1)
            trainer.zero_grad()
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
            cost = criterion(net(inputs).view(-1), targets) / len(batches)
            cost.backward()
            trainer.step()

# %% wrong repaired_regression gradients-pile-up: gradients still cleared only once per epoch
def repaired_regression(net, batches, lr, num_epochs):
    mse = nn.MSELoss(reduction="mean")
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            mse(net(X), y[:, None]).backward()
            opt.step()
        opt.zero_grad()

# %% wrong repaired_regression broadcast: labels reshaped to a row instead of a column, so they still broadcast
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            optimizer_step(net, criterion, trainer, inputs, targets.reshape(1, -1))

# %% wrong repaired_regression belongs-in-loop: step moved out of the batch loop, so only the last batch updates
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            pred = net(inputs)
            criterion(pred, targets.view_as(pred)).backward()
        trainer.step()

# %% wrong repaired_regression nothing-moves: TWO still sums the loss; and clears the gradients between backward and step
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            cost = criterion(net(inputs), targets.reshape(-1, 1))
            cost.backward()
            trainer.zero_grad()
            trainer.step()

# %% wrong repaired_regression broadcast: TWO labels still broadcast; and the learning rate is halved
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr / 2)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            criterion(net(inputs), targets).backward()
            trainer.step()

# %% right huber_loss: clamp into a quadratic and a linear part
def huber_loss(y_hat, y, delta):
    a = (y_hat - y.reshape(-1, 1)).abs()
    inner = a.clamp(max=delta)
    return 0.5 * inner ** 2 + delta * (a - inner)

# %% wrong huber_loss signed-error: the condition tests e instead of its absolute value
def huber_loss(y_hat, y, delta):
    e = y_hat - y.reshape(y_hat.shape)
    return torch.where(e <= delta, e * e / 2, delta * (abs(e) - delta / 2))

# %% wrong huber_loss if-on-tensor: Python if on a whole tensor
def huber_loss(y_hat, y, delta):
    r = torch.abs(y.view(-1, 1) - y_hat)
    if r <= delta:
        return r ** 2 / 2
    else:
        return delta * (r - delta / 2)

# %% wrong huber_loss pieces-do-not-meet: missing brackets, so the offset is delta/2 instead of delta squared/2
def huber_loss(y_hat, y, delta):
    err = (y_hat - y.view_as(y_hat)).abs()
    small = (err <= delta).float()
    return small * 0.5 * err.pow(2) + (1 - small) * (delta * err - delta / 2)

# %% wrong huber_loss always-straight: takes the minimum of the two pieces, which is always the line
def huber_loss(y_hat, y, delta):
    e = y_hat - y.reshape(-1, 1)
    parabola = e ** 2 / 2
    line = delta * (e.abs() - delta / 2)
    return torch.minimum(parabola, line)

# %% wrong huber_loss both-flattened: returns flat losses instead of the shape of y_hat
def huber_loss(y_hat, y, delta):
    d = torch.abs(y_hat.ravel() - y.ravel())
    return torch.where(d > delta, delta * d - 0.5 * delta ** 2, 0.5 * d ** 2)

# %% wrong huber_loss slope-of-one+broadcast: TWO labels not reshaped; and the outer piece lacks the factor delta
def huber_loss(y_hat, y, delta):
    e = y_hat - y
    return torch.where(e.abs() <= delta, 0.5 * e ** 2, e.abs() - 0.5 * delta)

# %% wrong huber_loss reduced+curved-part-doubled: TWO no half in the quadratic piece; and averages the losses
def huber_loss(y_hat, y, delta):
    error = y.reshape(y_hat.shape) - y_hat
    is_small = error.abs() <= delta
    return torch.where(is_small, error.square(), delta * (error.abs() - delta / 2)).mean()

# %% right outlier_damage: design matrix and manual descent
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    A = torch.cat([features, torch.ones_like(features[:, :1])], dim=1)

    def fit(target):
        theta = torch.zeros(A.shape[1], 1, dtype=A.dtype, requires_grad=True)
        for _ in range(num_steps):
            (g,) = torch.autograd.grad(loss(A @ theta, target), theta)
            with torch.no_grad():
                theta -= lr * g
        return theta.detach()

    return torch.dist(fit(clean), fit(spoiled)).item()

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

# %% wrong outlier_damage lengths-added: adds the weight distance and the bias distance instead of one Euclidean norm
def fit_from_zero(X, y, loss, lr, steps):
    net = linear_net(X.size(1), 1)
    init_net(net, 0)
    opt = torch.optim.SGD(net.parameters(), lr)
    for i in range(steps):
        optimizer_step(net, loss, opt, X, y)
    return read_parameters(net)

def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    w1, b1 = fit_from_zero(features, clean, loss, lr, num_steps)
    w2, b2 = fit_from_zero(features, spoiled, loss, lr, num_steps)
    return float(torch.norm(w1 - w2) + torch.norm(b1 - b2))

# %% wrong outlier_damage ignores-loss: train_concise ignores the given loss
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    n, d = features.shape
    vecs = []
    for y in [clean, spoiled]:
        model = linear_net(d, 1)
        init_net(model, 0.0)
        train_concise(model, load_array((features, y), n, False), features, y, lr, num_steps)
        vecs.append(nn.utils.parameters_to_vector(model.parameters()).detach())
    return torch.dist(*vecs).item()

# %% wrong outlier_damage random-start: starts from small random weights instead of zero
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def coef(y):
        m = linear_net(features.shape[1], 1)
        init_net(m, 0.01)
        o = torch.optim.SGD(m.parameters(), lr=lr)
        for s in range(num_steps):
            optimizer_step(m, loss, o, features, y)
        return torch.cat([p.reshape(-1) for p in read_parameters(m)])
    return torch.sqrt(torch.sum((coef(clean) - coef(spoiled)) ** 2)).item()

# %% wrong outlier_damage lengths-subtracted: difference of the norms instead of norm of the difference
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    size = {}
    for name, y in {"clean": clean, "spoiled": spoiled}.items():
        net = nn.Linear(features.shape[1], 1)
        for p in net.parameters():
            nn.init.zeros_(p)
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
        size[name] = torch.cat([net.weight[0], net.bias]).norm().item()
    return abs(size["spoiled"] - size["clean"])

# %% wrong outlier_damage squared-distance+bias-left-out: TWO leaves out the bias; and no square root
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    ws = []
    for target in clean, spoiled:
        net = linear_net(len(features[0]), 1)
        init_net(net, 0)
        sgd = torch.optim.SGD(net.parameters(), lr=lr)
        for t in range(num_steps):
            optimizer_step(net, loss, sgd, features, target)
        ws.append(read_parameters(net)[0])
    return ((ws[0] - ws[1]) ** 2).sum().item()

# %% wrong outlier_damage fixed-size+gradients-pile-up: TWO number of features fixed at 2; and gradients never cleared
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def run(y):
        net = linear_net(2, 1)
        init_net(net, 0.0)
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for _ in range(num_steps):
            loss(net(features), y).backward()
            opt.step()
        w, b = read_parameters(net)
        return torch.cat((w[:, 0], b))
    return torch.linalg.norm(run(clean) - run(spoiled)).item()

# %% right one_hot: broadcast comparison
def one_hot(y, num_classes):
    return 1.0 * (y.unsqueeze(-1) == torch.arange(num_classes))

# %% wrong one_hot whole-columns: a colon instead of row indices sets whole columns
def one_hot(y, num_classes):
    Y = torch.zeros((y.numel(), num_classes))
    Y[:, y] = 1.0
    return Y

# %% wrong one_hot counts-from-one: subtracts 1 from class indices that already start at 0
def one_hot(y, num_classes):
    M = torch.zeros(len(y), num_classes)
    for i in range(len(y)):
        M[i, y[i] - 1] = 1
    return M

# %% wrong one_hot one-row-repeated: list multiplication makes every row the same list
def one_hot(y, num_classes):
    rows = [[0.0] * num_classes] * len(y)
    for i, c in enumerate(y.tolist()):
        rows[i][c] = 1.0
    return torch.tensor(rows)

# %% wrong one_hot result-unused: out-of-place scatter is discarded, leaving zeros
def one_hot(y, num_classes):
    out = torch.zeros(y.size(0), num_classes)
    out.scatter(1, y.view(-1, 1), 1.0)
    return out

# %% wrong one_hot width-from-labels: columns only for the classes present in the batch
def one_hot(y, num_classes):
    levels = torch.unique(y)
    return torch.stack([y == k for k in levels], dim=1).float()

# %% wrong one_hot width-from-labels+not-floats: TWO width taken from the largest label; and integer result
def one_hot(y, num_classes):
    k = int(y.max()) + 1
    return torch.eye(k, dtype=y.dtype)[y]

# %% wrong one_hot transposed+not-floats: TWO one column per example instead of one row; and boolean result
def one_hot(y, num_classes):
    return torch.stack([y == j for j in range(num_classes)])

# %% right softmax: row by row with a shift
def softmax(X):
    rows = []
    for o in X:
        e = torch.exp(o - o.max())
        rows.append(e / e.sum())
    return torch.stack(rows)

# %% wrong softmax one-shift-for-all: subtracts the maximum of the whole matrix instead of each row's
def softmax(X):
    z = torch.exp(X - torch.max(X))
    return z / torch.sum(z, axis=1, keepdims=True)

# %% wrong softmax max-returns-pair: max with a dim returns a (values, indices) pair
def softmax(X):
    m = X.max(dim=1, keepdim=True)
    E = (X - m).exp()
    return E / E.sum(dim=1, keepdim=True)

# %% wrong softmax changes-input: shifts X in place
def softmax(X):
    scores = X
    scores -= scores.amax(1)[:, None]
    top = scores.exp()
    return top / top.sum(1)[:, None]

# %% wrong softmax squashes-scores: clamps the scores instead of shifting them
def softmax(X):
    safe = torch.clamp(X, -80, 80).exp()
    return safe / safe.sum(-1, keepdim=True)

# %% wrong softmax shift-too-small: shifts by the row mean, which can still overflow
def softmax(X):
    centred = X - X.mean(1, keepdim=True)
    num = torch.exp(centred)
    den = num.sum(1).reshape(-1, 1)
    return num / den

# %% wrong softmax normalises-columns+overflow: TWO no shift, so it overflows; and normalises columns
def softmax(X):
    return torch.exp(X) / torch.exp(X).sum(0, keepdim=True)

# %% wrong softmax lost-axis+shift-too-small: TWO shifts by the row minimum; and the sum lacks keepdim
def softmax(X):
    ex = torch.exp(X - X.amin(1, keepdim=True))
    return ex / ex.sum(1)

# %% right tempered_softmax: inverse temperature and logsumexp
def tempered_softmax(X, temperature):
    Z = (X - X.amax(1, keepdim=True)) / temperature
    return (Z - Z.logsumexp(1, keepdim=True)).exp()

# %% wrong tempered_softmax multiplies: multiplies by the temperature
def tempered_softmax(X, temperature):
    scaled = temperature * X
    return softmax(scaled)

# %% wrong tempered_softmax scales-probabilities: divides the probabilities instead of the scores
def tempered_softmax(X, temperature):
    return softmax(X) / temperature

# %% wrong tempered_softmax function-scope: divides after the exponential, so the temperature cancels
def tempered_softmax(X, temperature):
    e = torch.exp(X - X.max(1, keepdim=True).values) / temperature
    return e / e.sum(1, keepdim=True)

# %% wrong tempered_softmax overflow: subtracts the unscaled maximum from the scaled scores, so it overflows
def tempered_softmax(X, temperature):
    c = X.amax(dim=1, keepdim=True)
    w = (X / temperature - c).exp()
    return w / w.sum(dim=1, keepdim=True)

# %% wrong tempered_softmax not-normalised: the temperature is missing from the denominator
def tempered_softmax(X, temperature):
    Z = X - X.amax(1, keepdim=True)
    return torch.exp(Z / temperature) / torch.exp(Z).sum(1, keepdim=True)

# %% wrong tempered_softmax no-axis+overflow: TWO no shift, so it overflows; and normalises over the whole matrix
def tempered_softmax(X, temperature):
    p = torch.exp(X / temperature)
    return p / p.sum()

# %% wrong tempered_softmax extra-softmax: TWO multiplies by the temperature; and applies softmax twice
def tempered_softmax(X, temperature):
    probs = softmax(X)
    return softmax(probs * temperature)

# %% right one_hot_likelihood_steps: a helper product and substitution
def one_hot_likelihood_steps(p, n, y):
    def seq(counts):
        return sympy.Mul(*[p[j] ** counts[j] for j in range(3)])
    return seq([2, 0, 1]), seq(n), seq(y), seq([0, 1, 0])

# %% wrong one_hot_likelihood_steps counts-orders: step 2 includes the multinomial coefficient
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    f = sympy.factorial
    s2 = f(n1 + n2 + n3) / (f(n1) * f(n2) * f(n3)) * p1**n1 * p2**n2 * p3**n3
    return p1**2 * p3, s2, p1**y1 * p2**y2 * p3**y3, p2

# %% wrong one_hot_likelihood_steps wrong-index: takes the dog to be the second class in step 1
def one_hot_likelihood_steps(p, n, y):
    a = p[0] * p[1] * p[0]
    b = p[0]**n[0] * p[1]**n[1] * p[2]**n[2]
    c = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    d = p[1]
    return a, b, c, d

# %% wrong one_hot_likelihood_steps caret-for-power: caret used for powers
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    return p1 * p3 * p1, (p1^n1) * (p2^n2) * (p3^n3), (p1^y1) * (p2^y2) * (p3^y3), p2

# %% wrong one_hot_likelihood_steps power-zero: treats a zeroth power as 0 in step 4
def one_hot_likelihood_steps(p, n, y):
    cat, chicken, dog = p
    many = sympy.prod(a**k for a, k in zip(p, n))
    one = sympy.prod(a**k for a, k in zip(p, y))
    return cat * dog * cat, many, one, 0 * chicken * 0

# %% wrong one_hot_likelihood_steps adds: adds the powers instead of multiplying them in steps 2 and 3
def one_hot_likelihood_steps(p, n, y):
    first = p[0] ** 2 * p[2]
    second = sum(p[i] ** n[i] for i in range(3))
    third = sum(p[i] ** y[i] for i in range(3))
    return [first, second, third, p[1]]

# %% wrong one_hot_likelihood_steps counts-orders+count-as-factor: TWO step 1 counts all three orders; and step 2 multiplies by the counts instead of raising to them
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    return 3 * p1**2 * p3, (n1 * p1) * (n2 * p2) * (n3 * p3), p1**y1 * p2**y2 * p3**y3, p2

# %% wrong one_hot_likelihood_steps adds: TWO step 1 adds the probabilities; and step 4 picks the dog by counting from 1
def one_hot_likelihood_steps(p, n, y):
    step1 = p[0] + p[2] + p[0]
    step2 = sympy.prod([p[j] ** n[j] for j in range(3)])
    step3 = sympy.prod([p[j] ** y[j] for j in range(3)])
    step4 = p[2]
    return step1, step2, step3, step4

# %% right label_likelihood: running product over the columns
def label_likelihood(y_hat, Y):
    out = torch.ones_like(y_hat[:, 0])
    for j in range(y_hat.shape[1]):
        out = out * y_hat[:, j] ** Y[:, j]
    return out

# %% wrong label_likelihood only-one-hot: a dot product, which fails for counts
def label_likelihood(y_hat, Y):
    return torch.einsum("ij,ij->i", y_hat, Y.to(y_hat.dtype))

# %% wrong label_likelihood zero-times-log-zero: goes through logs, so 0 times log 0 gives nan
def label_likelihood(y_hat, Y):
    logs = Y * torch.log(y_hat)
    return torch.exp(logs.sum(dim=1))

# %% wrong label_likelihood zero-factor: base and exponent swapped
def label_likelihood(y_hat, Y):
    return torch.prod(torch.pow(Y, y_hat), 1)

# %% wrong label_likelihood wrong-axis: product over examples instead of classes
def label_likelihood(y_hat, Y):
    factors = y_hat.pow(Y)
    return factors.prod(axis=0)

# %% wrong label_likelihood only-one-hot: masks the absent classes but ignores counts above 1
def label_likelihood(y_hat, Y):
    kept = torch.where(Y > 0, y_hat, torch.ones_like(y_hat))
    return kept.prod(-1)

# %% wrong label_likelihood kept-axis+adds-factors: TWO sums the powers; and keeps a column shape
def label_likelihood(y_hat, Y):
    return (y_hat ** Y).sum(1, keepdim=True)

# %% wrong label_likelihood one-number+zero-factor: TWO multiplies by Y instead of raising to it; and takes the product of the whole matrix
def label_likelihood(y_hat, Y):
    L = torch.prod(y_hat * Y)
    return L

# %% right data_log_likelihood: boolean mask
def data_log_likelihood(y_hat, Y):
    return y_hat[Y.bool()].log().sum()

# %% wrong data_log_likelihood underflow: multiplies before the log, so it underflows
def data_log_likelihood(y_hat, Y):
    total = 1.0
    for value in label_likelihood(y_hat, Y):
        total = total * value
    return torch.log(total)

# %% wrong data_log_likelihood negated: returns the negative log-likelihood
def data_log_likelihood(y_hat, Y):
    return -torch.sum(Y * torch.log(y_hat))

# %% wrong data_log_likelihood adds-probabilities: log of the sum instead of sum of the logs
def data_log_likelihood(y_hat, Y):
    return label_likelihood(y_hat, Y).sum().log()

# %% wrong data_log_likelihood function-scope: masks before the log, giving log 0
def data_log_likelihood(y_hat, Y):
    ll = torch.log(y_hat * Y)
    return ll.sum()

# %% wrong data_log_likelihood extra-term: adds the binary formula's terms for the absent classes
def data_log_likelihood(y_hat, Y):
    terms = Y * y_hat.log() + (1 - Y) * (1 - y_hat).log()
    return terms.sum().item()

# %% wrong data_log_likelihood other-base+averages: TWO base-10 logarithm; and mean instead of sum
def data_log_likelihood(y_hat, Y):
    lik = label_likelihood(y_hat, Y)
    return torch.mean(torch.log10(lik))

# %% wrong data_log_likelihood per-example: TWO sign flipped; and one value per example
def data_log_likelihood(y_hat, Y):
    return -(Y * y_hat.log()).sum(dim=1)

# %% right cross_entropy_steps: zipped pairs
def cross_entropy_steps(p, y, r, z):
    pairs = list(zip(p, y)) + list(zip(r, z))
    both = sympy.prod([a**k for a, k in pairs])
    terms = [k * sympy.log(a) for a, k in pairs]
    return both, sum(terms), -sum(terms[:3]), sympy.log(1 / p[2])

# %% wrong cross_entropy_steps no-minus: the loss lacks its minus sign in steps 3 and 4
def cross_entropy_steps(p, y, r, z):
    L = sympy.prod([p[j]**y[j] * r[j]**z[j] for j in range(3)])
    first = sum(y[j] * sympy.log(p[j]) for j in range(3))
    second = sum(z[j] * sympy.log(r[j]) for j in range(3))
    return L, first + second, first, sympy.log(p[2])

# %% wrong cross_entropy_steps minus-on-first-term: the minus sign covers only the first term in step 3
def cross_entropy_steps(p, y, r, z):
    p1, p2, p3 = p
    y1, y2, y3 = y
    log = sympy.log
    lik = p1**y1 * p2**y2 * p3**y3 * r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    loss = -y1 * log(p1) + y2 * log(p2) + y3 * log(p3)
    return lik, log(lik), loss, -log(p3)

# %% wrong cross_entropy_steps adds-examples: adds the two examples' likelihoods
def cross_entropy_steps(p, y, r, z):
    A = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    B = r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    return A + B, sympy.log(A + B), -sympy.log(A), -sympy.log(p[2])

# %% wrong cross_entropy_steps numeric-function-on-symbol: torch.log applied to symbols
def cross_entropy_steps(p, y, r, z):
    like, ll, loss = 1, 0, 0
    for j in range(3):
        like *= p[j]**y[j] * r[j]**z[j]
        ll += y[j] * torch.log(p[j]) + z[j] * torch.log(r[j])
        loss -= y[j] * torch.log(p[j])
    return like, ll, loss, -torch.log(p[2])

# %% wrong cross_entropy_steps symbol-left-in: step 4 leaves y3 in instead of setting it to 1
def cross_entropy_steps(p, y, r, z):
    s1 = sympy.prod([p[i]**y[i] for i in range(3)]) * sympy.prod([r[i]**z[i] for i in range(3)])
    s3 = -sum(y[i] * sympy.log(p[i]) for i in range(3))
    s4 = s3.subs({y[0]: 0, y[1]: 0})
    return s1, sympy.log(s1), s3, s4

# %% wrong cross_entropy_steps multiplies-logarithms+other-class: TWO step 2 multiplies the two logs; and step 4 takes the dog as the second class
def cross_entropy_steps(p, y, r, z):
    both = sympy.prod([p[k]**y[k] * r[k]**z[k] for k in range(3)])
    la = sum(y[k] * sympy.log(p[k]) for k in range(3))
    lb = sum(z[k] * sympy.log(r[k]) for k in range(3))
    return both, la * lb, -la, -sympy.log(p[1])

# %% wrong cross_entropy_steps one-label-for-both: TWO uses y as the second example's label; and halves the first example's loss
def cross_entropy_steps(p, y, r, z):
    joint = sympy.prod([p[j]**y[j] * r[j]**y[j] for j in range(3)])
    share = -sum(y[j] * sympy.log(p[j]) for j in range(3)) / 2
    return joint, sympy.log(joint), share, share.subs({y[0]: 0, y[1]: 0, y[2]: 1})

# %% right cross_entropy: gather, as a column
def cross_entropy(y_hat, y):
    return y_hat.gather(dim=1, index=y[:, None]).log().neg()

# %% wrong cross_entropy whole-columns: a colon picks an n by n block
def cross_entropy(y_hat, y):
    p_true = y_hat[:, y]
    return -torch.log(p_true)

# %% wrong cross_entropy softmax-twice: torch's loss treats the probabilities as scores
def cross_entropy(y_hat, y):
    return torch.nn.functional.cross_entropy(y_hat, y, reduction="none")

# %% wrong cross_entropy predicted-class: uses the largest probability instead of the true class's
def cross_entropy(y_hat, y):
    best, _ = torch.max(y_hat, 1)
    return -best.log()

# %% wrong cross_entropy no-logarithm: nll_loss on probabilities, so no logarithm is taken
def cross_entropy(y_hat, y):
    nll = torch.nn.NLLLoss(reduction="none")
    return nll(y_hat, y)

# %% wrong cross_entropy extra-factor: weights each log by the class index
def cross_entropy(y_hat, y):
    n = len(y)
    return torch.stack([-y[i] * torch.log(y_hat[i, y[i]]) for i in range(n)])

# %% wrong cross_entropy one-number+no-minus: TWO no minus sign; and averages the losses
def cross_entropy(y_hat, y):
    return torch.log(y_hat[range(len(y)), y]).mean()

# %% wrong cross_entropy other-base+softmax-twice: TWO applies softmax to probabilities; and base-2 logarithm
def cross_entropy(y_hat, y):
    P = softmax(y_hat)
    Y = one_hot(y, P.shape[1])
    return -(Y * torch.log2(P)).sum(1)

# %% right entropy: zeros replaced by ones inside the log
def entropy(P):
    return -(P * P.masked_fill(P == 0, 1.0).log()).sum(-1)

# %% wrong entropy zero-times-log-zero: masks by multiplying, so nan from log 0 remains
def entropy(P):
    terms = (P > 0) * P * torch.log(P)
    return -terms.sum(dim=1)

# %% wrong entropy mask-flattens: boolean indexing flattens the rows into one total
def entropy(P):
    p = P[P > 0]
    return -torch.sum(p * torch.log(p), dim=-1)

# %% wrong entropy other-base: bits instead of nats
def entropy(P):
    return -torch.nansum(P * torch.log2(P), dim=1)

# %% wrong entropy mean-for-sum: averages over the classes instead of summing
def entropy(P):
    surprise = torch.where(P > 0, -P.log(), torch.zeros_like(P))
    return (P * surprise).mean(1)

# %% wrong entropy unweighted: surprises are not weighted by their probabilities
import math

def entropy(P):
    H = []
    for row in P.tolist():
        H.append(sum(-math.log(p) for p in row if p > 0))
    return torch.tensor(H, dtype=P.dtype)

# %% wrong entropy no-minus+zero-times-log-zero: TWO no minus sign; and zeros give nan
def entropy(P):
    H = torch.sum(P * torch.log(P), 1)
    return H

# %% wrong entropy wrong-axis+other-base: TWO sums down the columns; and base-10 logarithm
def entropy(P):
    plogp = torch.nan_to_num(P * P.log10())
    return -plogp.sum(axis=0)

# %% right stable_logsumexp: transposes so that flat maxima broadcast
def stable_logsumexp(X):
    c, _ = torch.max(X, 1)
    return c + torch.log(torch.exp(X.T - c).sum(0))

# %% wrong stable_logsumexp shift-not-restored: the maximum is not added back
def stable_logsumexp(X):
    Z = X - X.amax(1, keepdim=True)
    return Z.exp().sum(1).log()

# %% wrong stable_logsumexp broadcast: a column maximum plus a flat vector broadcasts to n by n
def stable_logsumexp(X):
    m = X.max(dim=1, keepdim=True)[0]
    return m + torch.log(torch.sum(torch.exp(X - m), dim=1))

# %% wrong stable_logsumexp function-scope: adds the maximum inside the logarithm
def stable_logsumexp(X):
    c = X.amax(1)
    s = torch.exp(X - c[:, None]).sum(1)
    return torch.log(s + c)

# %% wrong stable_logsumexp low-rows-not-lifted: shifts by the largest absolute value, so negative rows underflow
def stable_logsumexp(X):
    big = X.abs().amax(dim=1)
    return (X - big.unsqueeze(1)).exp().sum(dim=1).log() + big

# %% wrong stable_logsumexp overflow: relies on float64 instead of shifting, which overflows at 1000
def stable_logsumexp(X):
    wide = X.double()
    return torch.log(torch.exp(wide).sum(axis=1)).to(X.dtype)

# %% wrong stable_logsumexp shift-not-restored+one-shift-for-all: TWO one maximum for the whole matrix; and subtracts it again instead of adding it back
def stable_logsumexp(X):
    c = X.max()
    return torch.log(torch.exp(X - c).sum(1)) - c

# %% wrong stable_logsumexp kept-axis+changes-input: TWO changes X in place; and returns a column
def stable_logsumexp(X):
    top = X.amax(1, keepdim=True)
    X -= top
    return top + X.exp().sum(1, keepdim=True).log()

# %% right loss_from_scores: logsumexp of the gaps to the true score
def loss_from_scores(O, y):
    gaps = O - O.gather(1, y.reshape(-1, 1))
    return stable_logsumexp(gaps)

# %% wrong loss_from_scores through-probabilities: forms the probabilities, which underflow
def loss_from_scores(O, y):
    log_p = O - stable_logsumexp(O)[:, None]
    return cross_entropy(log_p.exp(), y)

# %% wrong loss_from_scores broadcast: flat logsumexp minus a column broadcasts to n by n
def loss_from_scores(O, y):
    true_score = torch.gather(O, 1, y.unsqueeze(1))
    return stable_logsumexp(O) - true_score

# %% wrong loss_from_scores label-as-score: subtracts the class index instead of its score
def loss_from_scores(O, y):
    lse = stable_logsumexp(O)
    return lse - y

# %% wrong loss_from_scores shift-in-one-term: shifted logsumexp but unshifted true score
def loss_from_scores(O, y):
    Z = O - O.amax(1, keepdim=True)
    return Z.exp().sum(1).log() - O[torch.arange(len(O)), y]

# %% wrong loss_from_scores through-probabilities: clips the probabilities, which caps large losses
def loss_from_scores(O, y):
    probs = softmax(O).clamp(min=1e-7)
    return -torch.log(probs[range(y.shape[0]), y])

# %% wrong loss_from_scores one-number+reversed: TWO sign reversed; and averages the losses
def loss_from_scores(O, y):
    T = (O * one_hot(y, O.shape[1])).sum(1)
    return (T - stable_logsumexp(O)).mean()

# %% wrong loss_from_scores predicted-class+overflow: TWO unshifted exponentials overflow; and subtracts the top score instead of the true one
def loss_from_scores(O, y):
    return torch.log(torch.exp(O).sum(dim=1)) - O.max(dim=1).values

# %% right softmax_gradient_steps: lists of exponentials
def softmax_gradient_steps(o, y):
    e = list(map(sympy.exp, o))
    g = [ej / sum(e) - yj for ej, yj in zip(e, y)]
    return e[0], e[0] / sum(e), y[0], g[0], g

# %% wrong softmax_gradient_steps no-chain-rule: forgets the chain rule's inner derivative in log S
def softmax_gradient_steps(o, y):
    o1, o2, o3 = o
    y1, y2, y3 = y
    S = sympy.exp(o1) + sympy.exp(o2) + sympy.exp(o3)
    return sympy.exp(o1), 1 / S, y1, 1 / S - y1, [1 / S - y1, 1 / S - y2, 1 / S - y3]

# %% wrong softmax_gradient_steps reversed: label minus prediction in steps 4 and 5
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    yhat = [sympy.exp(v) / S for v in o]
    grad = [y[j] - yhat[j] for j in range(3)]
    return sympy.exp(o[0]), yhat[0], y[0], grad[0], grad

# %% wrong softmax_gradient_steps first-probability-everywhere: the first class's probability is reused in the whole gradient
def softmax_gradient_steps(o, y):
    dS = sympy.exp(o[0])
    dlogS = dS / (sympy.exp(o[0]) + sympy.exp(o[1]) + sympy.exp(o[2]))
    return dS, dlogS, y[0], dlogS - y[0], [dlogS - label for label in y]

# %% wrong softmax_gradient_steps ready-made: uses the refused diff
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(k) for k in o)
    T = sum(a * b for a, b in zip(y, o))
    l = sympy.log(S) - T
    return S.diff(o[0]), sympy.log(S).diff(o[0]), T.diff(o[0]), l.diff(o[0]), [l.diff(k) for k in o]

# %% wrong softmax_gradient_steps assumes-true-class: takes the derivative of T as 1, as if each class were the true one [not first-label-everywhere]
def softmax_gradient_steps(o, y):
    E = [sympy.exp(o[i]) for i in range(3)]
    S = E[0] + E[1] + E[2]
    dT = 1
    return E[0], E[0] / S, dT, E[0] / S - dT, [E[i] / S - dT for i in range(3)]

# %% wrong softmax_gradient_steps every-term-varies: TWO step 1 keeps all three exponentials; and steps 4 and 5 add the label
def softmax_gradient_steps(o, y):
    e1, e2, e3 = (sympy.exp(v) for v in o)
    S = e1 + e2 + e3
    whole = [e1 / S + y[0], e2 / S + y[1], e3 / S + y[2]]
    return e1 + e2 + e3, e1 / S, y[0], whole[0], whole

# %% wrong softmax_gradient_steps score-for-label: TWO step 3 gives o1 instead of y1; and the last entry of the gradient uses y2
def softmax_gradient_steps(o, y):
    o1, o2, o3 = o
    y1, y2, y3 = y
    exp = sympy.exp
    S = exp(o1) + exp(o2) + exp(o3)
    return exp(o1), exp(o1) / S, o1, exp(o1) / S - y1, [exp(o1) / S - y1, exp(o2) / S - y2, exp(o3) / S - y2]

# %% right score_gradient: subtracts 1 at the true class in a loop
def score_gradient(O, y):
    G = softmax(O).clone()
    for i, t in enumerate(y):
        G[i, t] -= 1
    return G

# %% wrong score_gradient averages: divides by the batch size
def score_gradient(O, y):
    m = O.shape[0]
    dscores = softmax(O)
    dscores[torch.arange(m), y] -= 1
    return dscores / m

# %% wrong score_gradient indices-as-one-hot: subtracts class indices instead of one-hot labels
def score_gradient(O, y):
    return softmax(O) - y.reshape(-1, 1)

# %% wrong score_gradient width-from-labels: one-hot width taken from the largest label
def score_gradient(O, y):
    K = y.max().item() + 1
    return softmax(O) - one_hot(y, K)

# %% wrong score_gradient true-class-only: keeps only the true class's entry
def score_gradient(O, y):
    Y = one_hot(y, O.size(1))
    return Y * (softmax(O) - 1)

# %% wrong score_gradient entry-overwritten: sets the true class's entry to -1 instead of subtracting 1
def score_gradient(O, y):
    grad = softmax(O)
    grad[range(len(y)), y] =- 1
    return grad

# %% wrong score_gradient reversed+overflow: TWO label minus prediction; and unshifted exponentials overflow
def score_gradient(O, y):
    P = O.exp() / O.exp().sum(1, keepdim=True)
    return torch.eye(O.shape[1])[y] - P

# %% wrong score_gradient reduced-too-early+scores-as-probabilities: TWO no softmax on the scores; and averages over the examples
def score_gradient(O, y):
    n, q = O.shape
    resid = O - one_hot(y, q)
    return resid.mean(dim=0)

# %% right softmax_descent_step: augmented design matrix
def softmax_descent_step(X, y, W, b, lr):
    A = torch.cat([X, torch.ones_like(X[:, :1])], 1)
    theta = torch.vstack([W, b])
    theta = theta - lr / len(y) * A.T @ score_gradient(A @ theta, y)
    return theta[:-1], theta[-1]

# %% wrong softmax_descent_step changes-input: updates the arguments in place
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y) / X.shape[0]
    W -= lr * X.t().mm(G)
    b -= lr * G.sum(0)
    return W, b

# %% wrong softmax_descent_step softmax-twice: passes probabilities to score_gradient, so softmax is applied twice
def softmax_descent_step(X, y, W, b, lr):
    y_hat = softmax(torch.matmul(X, W) + b)
    G = score_gradient(y_hat, y)
    dW = torch.matmul(X.T, G) / len(X)
    db = G.mean(axis=0)
    return W - lr * dW, b - lr * db

# %% wrong softmax_descent_step no-axis: the bias gradient is averaged over every entry
def softmax_descent_step(X, y, W, b, lr):
    n = len(y)
    err = score_gradient(X @ W + b, y)
    return W - (lr / n) * (X.T @ err), b - lr * torch.mean(err)

# %% wrong softmax_descent_step one-after-the-other: the bias gradient is computed with the already updated weights
def softmax_descent_step(X, y, W, b, lr):
    W = W - lr * X.T @ score_gradient(X @ W + b, y) / len(X)
    b = b - lr * score_gradient(X @ W + b, y).mean(0)
    return W, b

# %% wrong softmax_descent_step mean-for-sum: the bias gradient is divided by n twice
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(torch.addmm(b, X, W), y)
    step = lr / G.shape[0]
    new_W = W - step * torch.einsum("ik,ij->kj", X, G)
    new_b = b - step * G.mean(dim=0)
    return new_W, new_b

# %% wrong softmax_descent_step scores-without-bias+sums: TWO the scores leave out the bias; and the gradients are not divided by n
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W, y)
    return W - lr * (X.T @ G), b - lr * G.sum(0)

# %% wrong softmax_descent_step climbs: TWO steps uphill; and the bias comes back as a row matrix
def softmax_descent_step(X, y, W, b, lr):
    m = X.shape[0]
    dZ = softmax(X @ W + b) - one_hot(y, W.shape[1])
    dW = (1 / m) * X.T @ dZ
    db = (1 / m) * dZ.sum(0, keepdim=True)
    return W + lr * dW, b + lr * db

# %% right polynomial_features: running product of repeated columns
def polynomial_features(x, degree):
    return x.repeat(1, degree).cumprod(dim=1)

# %% wrong polynomial_features highest-power-missing: arange excludes its end, so the highest power is missing
def polynomial_features(x, degree):
    exponents = torch.arange(start=1, end=degree)
    return torch.pow(x, exponents)

# %% wrong polynomial_features dtype: fills a float32 matrix, so the dtype of x is lost
def polynomial_features(x, degree):
    N = x.size(0)
    Phi = torch.empty(N, degree)
    for j in range(1, degree + 1):
        Phi[:, j - 1] = x[:, 0] ** j
    return Phi

# %% wrong polynomial_features squared-each-time: squares the previous column, giving the powers 1, 2, 4, 8
def polynomial_features(x, degree):
    cols = [x]
    while len(cols) < degree:
        cols.append(cols[-1] * cols[-1])
    return torch.hstack(cols)

# %% wrong polynomial_features highest-first+dtype: np.vander orders the powers from highest to lowest
import numpy as np

def polynomial_features(x, degree):
    V = np.vander(x.numpy().ravel(), degree + 1)
    return torch.from_numpy(V[:, :-1].copy())

# %% wrong polynomial_features powers-jumbled: reshapes (degree, n) instead of transposing, which scrambles the entries
def polynomial_features(x, degree):
    powers = torch.stack([x.flatten() ** (p + 1) for p in range(degree)])
    return powers.reshape(len(x), degree)

# %% wrong polynomial_features powers-from-zero+dtype: TWO powers run from 0 to degree - 1; and the result is cast to float32
def polynomial_features(x, degree):
    feats = []
    for i in range(degree):
        feats.append(x ** i)
    return torch.cat(feats, axis=-1).float()

# %% wrong polynomial_features default-axis+multiples: TWO multiplies by the exponent instead of raising to it; and joins along the rows
def polynomial_features(x, degree):
    return torch.cat([x * d for d in range(1, degree + 1)])

# %% right bias_and_variance: variance as total error minus squared bias
def bias_and_variance(predictions, truth):
    miss = predictions - truth
    bias2 = miss.mean(dim=0).square().mean()
    return bias2.item(), (miss.square().mean() - bias2).item()

# %% wrong bias_and_variance sample-variance: torch.var divides by runs - 1
import numpy as np

def bias_and_variance(predictions, truth):
    fbar = predictions.mean(axis=0)
    per_point = predictions.var(axis=0)
    return np.mean((fbar - truth).numpy() ** 2), np.mean(per_point.numpy())

# %% wrong bias_and_variance squared-too-late: averages the bias over the points before squaring it
def bias_and_variance(predictions, truth):
    v, m = torch.var_mean(predictions, dim=0, correction=0)
    return torch.mean(m - truth) ** 2, torch.mean(v)

# %% wrong bias_and_variance whole-error: variance is measured around the truth, not the mean prediction
def bias_and_variance(predictions, truth):
    runs, m = predictions.shape
    b = 0.0
    v = 0.0
    for j in range(m):
        col = predictions[:, j]
        b += float((col.mean() - truth[j]) ** 2)
        v += float(((col - truth[j]) ** 2).sum() / runs)
    return b / m, v / m

# %% wrong bias_and_variance variance-over-points: takes the variance of all entries together, not at each point
def bias_and_variance(predictions, truth):
    return F.mse_loss(predictions.mean(0), truth), predictions.var(unbiased=False)

# %% wrong bias_and_variance broadcast: the mean prediction is a row and the truth a column, so the bias broadcasts to (m, m)
def bias_and_variance(predictions, truth):
    t = truth.reshape(-1, 1)
    avg = predictions.mean(0, keepdim=True)
    sq_bias = ((avg - t) ** 2).mean()
    variance = ((predictions - avg) ** 2).mean()
    return sq_bias, variance

# %% wrong bias_and_variance bias-not-squared+variance-over-points: TWO the bias is absolute, not squared; and the variance is taken over the points, not the runs
def bias_and_variance(predictions, truth):
    bias = (predictions.mean(0) - truth).abs()
    spread = predictions.var(1, unbiased=False)
    return bias.mean(), spread.mean()

# %% wrong bias_and_variance summed-over-points+sample-variance: TWO sums the squared bias over the points; and the variance divides by runs - 1
def bias_and_variance(predictions, truth):
    d = predictions.mean(0) - truth
    C = torch.cov(predictions.T)
    return d @ d, C.trace() / len(truth)

# %% right validation_split: boolean mask from random.sample
import random

def validation_split(X, y, num_valid):
    held = torch.zeros(len(X), dtype=torch.bool)
    held[random.sample(range(len(X)), num_valid)] = True
    return X[~held], y[~held], X[held], y[held]

# %% wrong validation_split rows-repeat: np.random.choice draws with replacement, so validation rows repeat
import numpy as np

def validation_split(X, y, num_valid):
    n = X.shape[0]
    val = np.random.choice(n, num_valid)
    trn = np.setdiff1d(np.arange(n), val)
    return X[trn], y[trn], X[val], y[val]

# %% wrong validation_split negative-index: negative indices as in R do not exclude rows
def validation_split(X, y, num_valid):
    idx = torch.randperm(len(y))[:num_valid]
    X_train, y_train = X[-idx], y[-idx]
    X_valid, y_valid = X[idx], y[idx]
    return X_train, y_train, X_valid, y_valid

# %% wrong validation_split not-shuffled: a fixed seed gives the same split in every call
def validation_split(X, y, num_valid, random_state=42):
    g = torch.Generator().manual_seed(random_state)
    va, tr = torch.randperm(len(X), generator=g).split([num_valid, len(X) - num_valid])
    return X[tr], y[tr], X[va], y[va]

# %% wrong validation_split order-of-results: returns in scikit-learn's order, both X parts first
def validation_split(X, y, num_valid):
    order = torch.rand(len(X)).argsort()
    parts = []
    for data in (X, y):
        parts += [data[order[num_valid:]], data[order[:num_valid]]]
    return tuple(parts)

# %% wrong validation_split no-such-axis: indexes y with two indices, which fails for a flat y
def validation_split(X, y, num_valid):
    m = X.size(0)
    p = torch.randperm(m)
    tr = p[0:m - num_valid]
    cv = p[m - num_valid:m]
    return X[tr, :], y[tr, :], X[cv, :], y[cv, :]

# %% wrong validation_split sizes-swapped+labels-mixed-up: TWO X and y are shuffled separately; and the training set gets num_valid rows
def validation_split(X, y, num_valid):
    X = X[torch.randperm(len(X))]
    y = y[torch.randperm(len(y))]
    return X[:num_valid], y[:num_valid], X[num_valid:], y[num_valid:]

# %% wrong validation_split rows-lost: TWO the shuffled order is never used; and training starts one row late, losing an example
def validation_split(X, y, num_valid):
    shuffled = torch.randperm(len(X))
    X_valid = X[:num_valid]
    y_valid = y[:num_valid]
    X_train = X[num_valid + 1:]
    y_train = y[num_valid + 1:]
    return X_train, y_train, X_valid, y_valid

# %% right k_fold_rows: R-style fold labels, from a generator
def k_fold_rows(n, k):
    fold_id = torch.randperm(n) % k
    for j in range(k):
        yield torch.where(fold_id != j)[0], torch.where(fold_id == j)[0]

# %% wrong k_fold_rows number-of-folds: chunk gives uneven folds, and sometimes fewer than k
def k_fold_rows(n, k):
    perm = torch.randperm(n)
    return [(perm[~torch.isin(perm, part)], part) for part in perm.chunk(k)]

# %% wrong k_fold_rows remainder-in-one-fold: the last fold takes the whole remainder, so sizes differ by more than one
import random

def k_fold_rows(n, k):
    rows = random.sample(range(n), n)
    edges = [j * (n // k) for j in range(k)] + [n]
    return [(rows[:a] + rows[b:], rows[a:b]) for a, b in zip(edges, edges[1:])]

# %% wrong k_fold_rows folds-drawn-apart: reshuffles for every fold, so the validation folds overlap
import numpy as np

def k_fold_rows(n, k):
    for j in range(k):
        parts = np.array_split(np.random.permutation(n), k)
        valid = parts.pop(j)
        yield np.concatenate(parts), valid

# %% wrong k_fold_rows other-order: np.delete removes positions of the shuffled array, not values, so training and validation overlap
import numpy as np

def k_fold_rows(n, k):
    idx = np.random.permutation(n)
    result = []
    for fold in np.array_split(idx, k):
        result.append((np.delete(idx, fold), fold))
    return result

# %% wrong k_fold_rows leak: a set of tensor elements never matches the integers, so training keeps all the rows
def k_fold_rows(n, k):
    order = torch.randperm(n)
    pairs = []
    for j in range(k):
        valid = order[j::k]
        train = sorted(set(range(n)) - set(valid))
        pairs.append((train, valid))
    return pairs

# %% wrong k_fold_rows rows-left-out+not-shuffled: TWO never shuffles; and the remainder rows are in no validation fold
def k_fold_rows(n, k):
    size = n // k
    out = []
    for i in range(k):
        valid = list(range(i * size, (i + 1) * size))
        train = [r for r in range(n) if r not in valid]
        out.append((train, valid))
    return out

# %% wrong k_fold_rows swapped+counts-from-one: TWO row numbers run from 1 to n; and each pair has the validation rows first
def k_fold_rows(n, k):
    rows = torch.arange(1, n + 1)[torch.randperm(n)]
    blocks = rows.tensor_split(k)
    return [(blocks[j], torch.cat(blocks[:j] + blocks[j + 1:])) for j in range(k)]

# %% right cross_validate: fills a column of out-of-fold predictions
def cross_validate(fit, X, y, folds):
    oof = torch.zeros_like(y)
    for tr, va in folds:
        oof[va] = fit(X[tr], y[tr])(X[va])
    return F.mse_loss(oof, y).item()

# %% wrong cross_validate mean-of-means: plain mean of the folds' errors, ignoring their unequal sizes
from statistics import fmean

def cross_validate(fit, X, y, folds):
    return fmean(error_of(fit(X[a], y[a]), X[b], y[b]) for a, b in folds)

# %% wrong cross_validate order-lost: predictions in fold order are compared with labels in the original order
def cross_validate(fit, X, y, folds):
    preds = []
    for train_idx, val_idx in folds:
        model = fit(X[train_idx], y[train_idx])
        preds.append(model(X[val_idx]))
    return torch.mean((torch.vstack(preds) - y) ** 2)

# %% wrong cross_validate: weights each fold by len of the pair, which is always 2, not by its number of rows [not result-doubled] [not divided-twice]
def cross_validate(fit, X, y, folds):
    total = 0
    for fold in folds:
        model = fit(X[fold[0]], y[fold[0]])
        total += error_of(model, X[fold[1]], y[fold[1]]) * len(fold)
    return total / len(X)

# %% wrong cross_validate broadcast: flat predictions minus a column of labels broadcast to a matrix
def cross_validate(fit, X, y, folds):
    sse = 0.0
    for train, test in folds:
        yhat = fit(X[train, :], y[train, :])(X[test, :]).flatten()
        sse = sse + ((yhat - y[test]) ** 2).sum().item()
    return sse / y.numel()

# %% wrong cross_validate fitted-on-all: fits on all the rows, so the validation rows leak into training
def cross_validate(fit, X, y, folds):
    residuals = []
    for train_rows, valid_rows in folds:
        X_train, y_train = X[train_rows], y[train_rows]
        model = fit(X, y)
        residuals.append(y[valid_rows] - model(X[valid_rows]))
    return torch.cat(residuals).pow(2).mean().item()

# %% wrong cross_validate halved+divided-by-folds: TWO halves the squared error; and divides by the number of folds instead of n
def cross_validate(fit, X, y, folds):
    loss = 0
    for t, v in folds:
        f = fit(X[t], y[t])
        loss += (0.5 * (f(X[v]) - y[v]) ** 2).sum()
    return float(loss / len(folds))

# %% wrong cross_validate root-taken+last-fold-only: TWO overwrites the total, keeping only the last fold; and returns the root of the error
def cross_validate(fit, X, y, folds):
    press = 0
    for train, valid in folds:
        mdl = fit(X[train], y[train])
        press = F.mse_loss(mdl(X[valid]), y[valid], reduction="sum").item()
    return (press / len(y)) ** 0.5

# %% right gaussian_prior_steps: written with the precision
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    alpha = 1 / tau**2
    density = sympy.exp(-alpha * w**2 / 2) / (tau * sympy.sqrt(2 * sympy.pi))
    prior = alpha * Q / 2 + d * sympy.log(tau) + d * sympy.log(2 * sympy.pi) / 2
    return density, prior, n * L / sigma**2 + alpha * Q / 2, alpha * sigma**2 / n

# %% wrong gaussian_prior_steps constant-not-d-times: step 2 counts the normalising constant once, not d times
from sympy import exp, log, pi, sqrt

def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    Z = tau * sqrt(2 * pi)
    return [exp(-w**2 / (2 * tau**2)) / Z, log(Z) + Q / (2 * tau**2), n * L / sigma**2 + Q / (2 * tau**2), sigma**2 / (n * tau**2)]

# %% wrong gaussian_prior_steps half-twice: step 3 halves L again, and lambda follows from that
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    s1 = 1 / (tau * sympy.sqrt(2 * sympy.pi)) * sympy.exp(-(w / tau) ** 2 / 2)
    s2 = d * sympy.log(tau * sympy.sqrt(2 * sympy.pi)) + Q / (2 * tau**2)
    s3 = n * L / (2 * sigma**2) + Q / (2 * tau**2)
    s4 = 2 * sigma**2 / (n * tau**2)
    return s1, s2, s3, s4

# %% wrong gaussian_prior_steps brackets: missing brackets in step 4 put tau squared in the numerator
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = sympy.sqrt(2 * sympy.pi) * tau
    penalty = Q / tau**2 / 2
    lam = sigma**2 / n * tau**2
    return sympy.exp(-w**2 / tau**2 / 2) / c, d * sympy.log(c) + penalty, n / sigma**2 * L + penalty, lam

# %% wrong gaussian_prior_steps sum-squared-again: squares Q, which is a sum of squares already, in steps 2 and 3
import sympy as sp

def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    pdf = sp.exp(-w**2 / (2 * tau**2)) / (tau * sp.sqrt(2 * sp.pi))
    nlp = d * sp.log(tau * sp.sqrt(2 * sp.pi)) + Q**2 / (2 * tau**2)
    objective = n * L / sigma**2 + Q**2 / (2 * tau**2)
    return pdf, nlp, objective, (sigma / tau) ** 2 / n

# %% wrong gaussian_prior_steps constants-kept: step 3 keeps the prior's constant term
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    root = sympy.sqrt(2 * sympy.pi)
    one = sympy.exp(-w * w / (2 * tau * tau)) / (tau * root)
    minus_log_prior = Q / (2 * tau * tau) + d * sympy.log(tau * root)
    minus_log_likelihood = n * L / (sigma * sigma)
    return one, minus_log_prior, minus_log_likelihood + minus_log_prior, sigma * sigma / (n * tau * tau)

# %% wrong gaussian_prior_steps exponent-sign+no-n: TWO step 1 has no minus in the exponent; and lambda lacks the division by n
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    return (
        sympy.exp(w**2 / (2 * tau**2)) / (tau * sympy.sqrt(2 * sympy.pi)),
        d / 2 * sympy.log(2 * sympy.pi * tau**2) + Q / (2 * tau**2),
        n * L / sigma**2 + Q / (2 * tau**2),
        sigma**2 / tau**2,
    )

# %% wrong gaussian_prior_steps constant-sign+half-in-decay: TWO the constant in step 2 has the wrong sign; and step 4 gives lambda / 2
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    front = 1 / (tau * sympy.sqrt(2 * sympy.pi))
    a = front * sympy.exp(-w**2 / (2 * tau**2))
    b = d * sympy.log(front) + Q / (2 * tau**2)
    c = n / sigma**2 * L + Q / (2 * tau**2)
    return a, b, c, sigma**2 / (2 * n * tau**2)

# %% right penalised_loss: MATLAB-style inner products
def penalised_loss(X, y, w, b, decay):
    r = torch.addmm(b, X, w) - y
    J = r.T @ r / (2 * X.size(0)) + decay / 2 * (w.T @ w)
    return J.squeeze()

# %% wrong penalised_loss half-missing: the data loss has no half
def penalised_loss(X, y, w, b, decay):
    criterion = nn.MSELoss()
    return criterion(F.linear(X, w.T, b), y) + 0.5 * decay * w.square().sum()

# %% wrong penalised_loss penalty-averaged: the penalty is also divided by the number of examples
def penalised_loss(X, y, w, b, decay):
    m = len(y)
    h = X.mm(w) + b
    return 1 / (2 * m) * (torch.sum((h - y) ** 2) + decay * torch.sum(w ** 2))

# %% wrong penalised_loss not-squared: the norm in the penalty is not squared
def penalised_loss(X, y, w, b, decay):
    data_term = (X @ w + b - y).pow(2).mean() / 2
    l2 = torch.linalg.norm(w, ord=2)
    return data_term + decay * l2 / 2

# %% wrong penalised_loss penalty-untracked: item() cuts the penalty out of the gradient
def penalised_loss(X, y, w, b, decay):
    Q = (w.T @ w).item()
    L = F.mse_loss(X @ w + b, y) / 2
    return L + decay / 2 * Q

# %% wrong penalised_loss bias-decays: the bias is penalised too
def penalised_loss(X, y, w, b, decay):
    reg = sum((p * p).sum() for p in [w, b])
    err = y - (torch.matmul(X, w) + b)
    return (torch.mean(err * err) + decay * reg) / 2

# %% wrong penalised_loss penalty-averaged+no-bias: TWO the prediction leaves out b; and the penalty averages the squared weights
def penalised_loss(X, y, w, b, decay):
    y_pred = X @ w
    return 0.5 * ((y_pred - y) ** 2).mean() + 0.5 * decay * (w ** 2).mean()

# %% wrong penalised_loss summed-loss+square-of-sum: TWO sums the data loss instead of averaging; and squares the sum of the weights
def penalised_loss(X, y, w, b, decay):
    rss = torch.sum((y - X @ w - b) ** 2)
    shrink = torch.sum(w) ** 2
    return rss / 2 + decay * shrink / 2

# %% right ridge_solution: centres the data, then recovers the intercept
def ridge_solution(X, y, decay):
    n, p = X.shape
    xbar, ybar = X.mean(0), y.mean(0)
    Z = X - xbar
    beta = torch.linalg.solve(Z.T @ Z / n + decay * torch.eye(p, dtype=X.dtype), Z.T @ (y - ybar) / n)
    return beta, ybar - xbar @ beta

# %% wrong ridge_solution no-n: the decay is not multiplied by n
def ridge_solution(X, y, decay):
    A = F.pad(X, (0, 1), value=1.0)
    D = torch.diag(X.new_tensor([1] * X.shape[1] + [0]))
    theta = torch.inverse(A.T @ A + decay * D) @ A.T @ y
    return theta[:-1], theta[-1]

# %% wrong ridge_solution wrong-entry-free: zeroes the first diagonal entry of D, though the ones are the last column
def ridge_solution(X, y, decay):
    m, d = X.shape
    A = torch.hstack([X, torch.ones_like(y)])
    D = torch.eye(d + 1, dtype=X.dtype)
    D[0, 0] = 0
    theta = torch.linalg.solve(A.T @ A + m * decay * D, A.T @ y)
    return theta[0:d], theta[d]

# %% wrong ridge_solution added-to-every-row: D is a vector, so it is broadcast over every row instead of added to the diagonal
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.column_stack((X, X.new_ones(n)))
    D = X.new_ones(d + 1)
    D[-1] = 0
    sol = torch.linalg.solve(A.t() @ A + n * decay * D, A.t() @ y)
    return sol[:d], sol[d]

# %% wrong ridge_solution mean-as-bias: after centring, the bias is the mean label without subtracting the mean row times w
def ridge_solution(X, y, decay):
    Xc, yc = X - X.mean(dim=0), y - y.mean()
    U, s, Vh = torch.linalg.svd(Xc, full_matrices=False)
    shrink = s / (s**2 + len(X) * decay)
    w = Vh.T @ (shrink[:, None] * (U.T @ yc))
    return w, y.mean(dim=0)

# %% wrong ridge_solution dtype: computes in NumPy and returns float64 whatever the dtype of X
import numpy as np

def ridge_solution(X, y, decay):
    n, d = X.shape
    A = np.c_[X.numpy(), np.ones(n)]
    D = np.diag(np.r_[np.ones(d), 0])
    theta = torch.from_numpy(np.linalg.solve(A.T @ A + n * decay * D, A.T @ y.numpy()))
    return theta[:-1], theta[-1]

# %% wrong ridge_solution bias-decays+bias-shape: TWO the full identity penalises the bias; and b has shape (1, 1)
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, X.new_ones(n, 1)], 1)
    lhs = A.T @ A + n * decay * torch.eye(d + 1, dtype=X.dtype)
    w, b = torch.linalg.solve(lhs, A.T @ y).split([d, 1])
    return w, b

# %% wrong ridge_solution: TWO halves the decay; and returns b before w
def ridge_solution(X, y, decay):
    design = torch.cat((X, torch.ones(len(X), 1, dtype=X.dtype)), dim=1)
    D = torch.eye(design.shape[1], dtype=X.dtype)
    D[-1, -1] = 0
    coef = torch.linalg.solve(design.T @ design + len(X) * decay / 2 * D, design.T @ y)
    intercept, slopes = coef[-1], coef[:-1]
    return intercept, slopes

# %% right decaying_sgd: one group per parameter, chosen by its number of dimensions
def decaying_sgd(net, lr, decay):
    return torch.optim.SGD([dict(params=[p], weight_decay=decay if p.ndim == 2 else 0.0) for p in net.parameters()], lr=lr)

# %% wrong decaying_sgd bias-decays: the bias group inherits the optimiser's default decay
def decaying_sgd(net, lr, decay):
    named = dict(net.named_parameters())
    kernels = [named[k] for k in named if k.endswith("weight")]
    biases = [named[k] for k in named if k.endswith("bias")]
    return torch.optim.SGD([{"params": kernels}, {"params": biases}], lr=lr, weight_decay=decay)

# %% wrong decaying_sgd parameter-left-out: the generator is used up by the weights, so the biases are not trained
def decaying_sgd(net, lr, decay):
    pairs = net.named_parameters()
    ws = [p for name, p in pairs if "weight" in name]
    bs = [p for name, p in pairs if "bias" in name]
    return torch.optim.SGD([{"params": ws, "weight_decay": decay}, {"params": bs, "weight_decay": 0}], lr)

# %% wrong decaying_sgd no-decay: the group's key is decay instead of weight_decay, so nothing decays
from torch import optim

def decaying_sgd(net, lr, decay):
    layers = [m for m in net.modules() if isinstance(m, nn.Linear)]
    groups = [
        {"params": [m.weight for m in layers], "decay": decay},
        {"params": [m.bias for m in layers], "decay": 0.0},
    ]
    return optim.SGD(groups, lr=lr)

# %% wrong decaying_sgd text-too-narrow: looks for ".bias", so the bias of a bare nn.Linear is decayed
def decaying_sgd(net, lr, decay):
    groups = [{"params": [], "weight_decay": decay}, {"params": [], "weight_decay": 0}]
    for name, param in net.named_parameters():
        if name.endswith(".bias"):
            groups[1]["params"].append(param)
        else:
            groups[0]["params"].append(param)
    return torch.optim.SGD(groups, lr=lr)

# %% wrong decaying_sgd other-rate: lr is set only for the weights, so the biases get the default rate
def decaying_sgd(net, lr, decay):
    opt = torch.optim.SGD([p for p in net.parameters() if p.dim() == 1])
    opt.add_param_group({"params": [p for p in net.parameters() if p.dim() > 1], "lr": lr, "weight_decay": decay})
    return opt

# %% wrong decaying_sgd parameter-left-out: TWO the biases are left out of the optimiser; and the decay is doubled
def decaying_sgd(net, lr, decay):
    weights = (t for key, t in net.named_parameters() if "bias" not in key)
    return torch.optim.SGD(weights, lr=lr, weight_decay=2 * decay)

# %% wrong decaying_sgd other-rate+whole-text: TWO compares the whole name with "bias", so biases in a Sequential decay; and the rate is fixed at 0.1
def decaying_sgd(net, lr, decay):
    config = []
    for name, tensor in net.named_parameters():
        wd = 0 if name == "bias" else decay
        config.append({"params": tensor, "weight_decay": wd})
    return torch.optim.SGD(config, lr=0.1)

# %% right NoisyLinear: helper method, old-style super
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super(NoisyLinear, self).__init__()
        self.stddev = noise
        self.linear = nn.Linear(in_features=num_inputs, out_features=num_outputs)

    def jitter(self, X):
        return X + X.new_empty(X.shape).normal_() * self.stddev

    def forward(self, X):
        return self.linear(self.jitter(X) if self.training else X)

# %% wrong NoisyLinear noise-when-evaluating: tests the method self.train, which is always true, so evaluation is noisy
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear, self.sd = nn.Linear(num_inputs, num_outputs), noise

    def forward(self, X):
        if not self.train:
            return self.linear(X)
        return self.linear(X + self.sd * torch.randn(*X.shape))

# %% wrong NoisyLinear changes-input: adds the noise in place, changing the caller's X
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.noise = noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        noisy = X
        if self.training == True:
            noisy += torch.normal(0, self.noise, size=X.shape)
        return self.linear(noisy)

# %% wrong NoisyLinear training-argument: a Keras-style training argument replaces the module's mode, so no noise is added
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.stddev = noise

    def forward(self, inputs, training=False):
        if training:
            inputs = inputs + self.stddev * torch.randn_like(inputs)
        return self.linear(inputs)

# %% wrong NoisyLinear noise-shared: one noise vector is shared by all the rows
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.d = num_inputs
        self.s = noise
        self.linear = nn.Linear(self.d, num_outputs)

    def forward(self, X):
        eps = torch.randn(self.d) * self.s if self.training else 0
        return self.linear(X + eps)

# %% wrong NoisyLinear input-twice: torch.normal(X, noise) already contains X, so the input is doubled in training
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        nn.Module.__init__(self)
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.training:
            X = X + torch.normal(X, self.noise)
        out = self.linear(X)
        return out

# %% wrong NoisyLinear noise-on-outputs+uniform-noise: TWO the noise is uniform, from rand_like; and it is added to the output
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.level = noise

    def forward(self, X):
        z = self.linear(X)
        return z + self.level * torch.rand_like(z) if self.training else z

# %% wrong NoisyLinear no-super-init+noise-squared: TWO never calls super().__init__(); and scales the noise by the variance
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        self.var = noise ** 2
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        if self.training:
            return self.linear(X + torch.randn_like(X) * self.var)
        else:
            return self.linear(X)

# %% right predictions_of: decorator with try and finally
@torch.no_grad()
def predictions_of(net, X):
    before = net.training
    try:
        return net.eval()(X)
    finally:
        net.train(mode=before)

# %% wrong predictions_of mode-not-restored: always ends in training mode
def predictions_of(net, X):
    net.train(False)
    with torch.set_grad_enabled(False):
        y_pred = net(X)
    net.train(True)
    return y_pred

# %% wrong predictions_of layers-not-restored: restores the flag of the outer module only, so its parts stay in evaluation mode
def predictions_of(net, X):
    flag = net.training
    with torch.no_grad():
        net.eval()
        result = net(X)
    net.training = flag
    return result

# %% wrong predictions_of mode-not-restored: reads the mode after eval(), so training mode is never restored
def predictions_of(net, X):
    model = net.eval()
    was_training = net.training
    with torch.no_grad():
        outputs = model(X)
    if was_training:
        net.train()
    return outputs

# %% wrong predictions_of recording: no_grad() is called without with, so autograd still records
def predictions_of(net, X):
    mode = net.training
    net.eval()
    torch.no_grad()
    yhat = net(X)
    net.train(mode)
    return yhat

# %% wrong predictions_of training-mode: eval is named but not called, so it predicts in training mode
def predictions_of(net, X):
    restore = net.train if net.training else net.eval
    net.eval
    with torch.no_grad():
        p = net(X)
    restore()
    return p

# %% wrong predictions_of recording+mode-not-restored: TWO autograd records and the result is only detached afterwards; and the mode is never restored
def predictions_of(net, X):
    net.eval()
    return net(X).detach()

# %% wrong predictions_of classes-for-outputs: TWO sets training on the outer module only, so inner layers stay noisy; and returns the argmax, not the outputs
def predictions_of(net, X):
    old, net.training = net.training, False
    with torch.no_grad():
        scores = net(X)
    net.training = old
    return scores.argmax(dim=1)

# %% right stop_early: distance from the first minimum, with cloned tensors
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    log = []
    while len(log) < max_epochs:
        train_epoch()
        log.append(valid_error())
        age = len(log) - 1 - log.index(min(log))
        if age == 0:
            kept = {k: v.clone() for k, v in net.state_dict().items()}
        elif age >= patience:
            break
    net.load_state_dict(kept)
    return log

# %% wrong stop_early keeps-last: dict.copy() is shallow, so the snapshot follows the network
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    history, best, wait = [], float("inf"), 0
    for epoch in range(max_epochs):
        train_epoch()
        val_loss = valid_error()
        history.append(val_loss)
        wait += 1
        if val_loss < best:
            best, wait = val_loss, 0
            best_weights = net.state_dict().copy()
        if wait >= patience:
            break
    net.load_state_dict(best_weights)
    return history

# %% wrong stop_early keeps-last: restores only when patience runs out, not at max_epochs
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errs = []
    lowest = torch.inf
    for t in range(1, max_epochs + 1):
        train_epoch()
        errs += [valid_error()]
        if errs[-1] < lowest:
            lowest, t_best, state = errs[-1], t, copy.deepcopy(net.state_dict())
        elif t - t_best == patience:
            net.load_state_dict(state)
            break
    return torch.tensor(errs)

# %% wrong stop_early count-not-reset: the patience is not refilled after an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors = []
    lives = patience
    while lives > 0 and len(errors) < max_epochs:
        train_epoch()
        e = valid_error()
        if all(e < old for old in errors):
            checkpoint = copy.deepcopy(net.state_dict())
        else:
            lives -= 1
        errors.append(e)
    net.load_state_dict(checkpoint)
    return errors

# %% wrong stop_early tie-counts-as-better: a tie with the lowest error counts as an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    curve = []
    stale = 0
    for _ in range(max_epochs):
        train_epoch()
        curve.append(valid_error())
        if curve[-1] == min(curve):
            snapshot = copy.deepcopy(net.state_dict())
            stale = 0
            continue
        stale += 1
        if stale == patience:
            break
    net.load_state_dict(snapshot)
    return curve

# %% wrong stop_early keeps-last: rebinds the local name net, so the caller's network is not restored
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    E = []
    best = {"err": float("inf"), "epoch": 0, "model": None}
    for i in range(max_epochs):
        train_epoch()
        E.append(valid_error())
        if E[i] < best["err"]:
            best = {"err": E[i], "epoch": i, "model": copy.deepcopy(net)}
        if i - best["epoch"] >= patience:
            break
    net = best["model"]
    return E

# %% wrong stop_early one-epoch-late+compares-with-previous: TWO compares with the previous epoch instead of the best; and waits one epoch too long
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    values, previous, count = [], float("inf"), 0
    for epoch in range(max_epochs):
        train_epoch()
        current = valid_error()
        values.append(current)
        if current < previous:
            count = 0
            saved = copy.deepcopy(net.state_dict())
        else:
            count += 1
        previous = current
        if count > patience:
            break
    net.load_state_dict(saved)
    return values

# %% wrong stop_early keeps-last+last-error-missing: TWO the snapshot is not copied; and the stopping epoch's error is not recorded
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    all_errors = []
    min_error = 1e30
    bad = 0
    for epoch in range(max_epochs):
        train_epoch()
        error = valid_error()
        if error < min_error:
            min_error = error
            best_state = net.state_dict()
            bad = 0
        else:
            bad = bad + 1
            if bad == patience:
                break
        all_errors.append(error)
    net.load_state_dict(best_state)
    return all_errors

# %% right best_classifier: centred inputs, epochs chosen by five folds' mean loss, then retrained on everything
def best_classifier(X, y):
    def run(rows, labels, epochs, held=None):
        mu = rows.mean(0)
        Z = rows - mu
        net = nn.Linear(784, 10)
        nn.init.zeros_(net.weight)
        nn.init.zeros_(net.bias)
        opt = decaying_sgd(net, 0.1, 0.01)
        curve = []
        for _ in range(epochs):
            for batch in torch.randperm(len(Z)).split(100):
                opt.zero_grad()
                F.cross_entropy(net(Z[batch]), labels[batch]).backward()
                opt.step()
            if held is not None:
                curve.append(F.cross_entropy(predictions_of(net, held[0] - mu), held[1]).item())
        return (lambda new: net(new - mu)), curve

    curves = [run(X[t], y[t], 40, (X[v], y[v]))[1] for t, v in k_fold_rows(len(X), 5)]
    epochs = int(torch.tensor(curves).mean(0).argmin()) + 1
    return run(X, y, epochs)[0]

# %% wrong best_classifier overfits: trains with no decay or stopping until the wrong labels are memorised
def best_classifier(X, y):
    mean_image = X.mean(dim=0)
    inputs = X - mean_image
    model = nn.Linear(784, 10)
    adam = torch.optim.Adam(model.parameters(), lr=0.02)
    for epoch in range(600):
        adam.zero_grad()
        F.cross_entropy(model(inputs), y).backward()
        adam.step()
    return lambda rows: model(rows - mean_image)

# %% wrong best_classifier divides-by-zero: divides by each pixel's standard deviation, which is zero for some, giving NaN
def best_classifier(X, y):
    net = nn.Sequential(Standardise(X), nn.Linear(784, 10))
    opt = decaying_sgd(net, 0.02, 0.1)
    for epoch in range(20):
        for idx in torch.randperm(1000).view(10, 100):
            loss = F.cross_entropy(net(X[idx]), y[idx])
            opt.zero_grad()
            loss.backward()
            opt.step()
    return net

# %% wrong best_classifier global-variable: learns from practice_X and practice_y instead of its arguments
def best_classifier(X, y):
    centre = practice_X.mean(0)
    data = torch.utils.data.TensorDataset(practice_X - centre, practice_y)
    loader = torch.utils.data.DataLoader(data, batch_size=100, shuffle=True)
    layer = nn.Linear(784, 10)
    sgd = decaying_sgd(layer, 0.1, 0.02)
    for _ in range(20):
        for xb, yb in loader:
            sgd.zero_grad()
            F.cross_entropy(layer(xb), yb).backward()
            sgd.step()
    return lambda images: layer(images - centre)

# %% wrong best_classifier classes-for-scores: returns class indices instead of scores
def best_classifier(X, y):
    Y = F.one_hot(y, 10).to(X.dtype)
    fits = [ridge_solution(X, Y[:, [c]], 0.3) for c in range(10)]
    W = torch.hstack([w for w, _ in fits])
    b = torch.cat([b for _, b in fits])

    def predict(newdata):
        return (newdata @ W + b).argmax(1)

    return predict

# %% wrong best_classifier not-linear: a hidden ReLU layer makes the classifier non-linear
def best_classifier(X, y):
    mu = X.mean(0)
    model = nn.Sequential(nn.Linear(784, 64), nn.ReLU(), nn.Linear(64, 10))
    optimizer = decaying_sgd(model, lr=0.1, decay=0.01)
    loss_fn = nn.CrossEntropyLoss()
    for epoch in range(25):
        for ids in torch.randperm(len(X)).chunk(10):
            optimizer.zero_grad()
            loss_fn(model(X[ids] - mu), y[ids]).backward()
            optimizer.step()
    return lambda x: model(x - mu)

# %% wrong best_classifier depends-on-batch: TWO centres new rows by their own mean; and returns softmax probabilities instead of raw scores
def best_classifier(X, y):
    def centred(A):
        return A - A.mean(0)

    Z, T = centred(X), F.one_hot(y, 10).float()
    W = torch.zeros(784, 10)
    for it in range(200):
        P = torch.softmax(Z @ W, dim=1)
        W = W - 0.1 * (Z.T @ (P - T) / len(Z) + 0.02 * W)
    return lambda A: torch.softmax(centred(A) @ W, dim=1)

# %% wrong best_classifier no-step: TWO never calls the optimiser's step; and returns stop_early's errors instead of the network
def best_classifier(X, y):
    class Classifier(nn.Module):
        def __init__(self):
            super().__init__()
            self.register_buffer("mu", X.mean(0))
            self.fc = nn.Linear(784, 10)

        def forward(self, rows):
            return self.fc(rows - self.mu)

    Xt, yt, Xv, yv = validation_split(X, y, 200)
    net = Classifier()
    opt = decaying_sgd(net, 0.1, 0.01)

    def epoch():
        for xb, yb in zip(Xt.split(100), yt.split(100)):
            opt.zero_grad()
            F.cross_entropy(net(xb), yb).backward()

    return stop_early(net, epoch, lambda: F.cross_entropy(predictions_of(net, Xv), yv).item(), 10, 100)

# %% right laplace_likelihood_steps: lets SymPy solve for the scale
def laplace_likelihood_steps(a, s, n, A):
    single = sympy.log(2) + sympy.log(s) + a / s
    nll = n * single.subs(a, A / n)
    return [single, nll, sympy.solve(nll.diff(s), s)[0]]

# %% wrong laplace_likelihood_steps constant-not-n-times: the log(2s) term is not multiplied by n in step 2
def laplace_likelihood_steps(a, s, n, A):
    c = sympy.log(2 * s)
    return c + a / s, c + A / s, A / n

# %% wrong laplace_likelihood_steps brackets: 1/2*s typed for 1/(2s), so the scale is in the numerator
def laplace_likelihood_steps(a, s, n, A):
    front = 1 / 2 * s
    step1 = -sympy.log(front) + a / s
    step2 = -n * sympy.log(front) + A / s
    step3 = A / n
    return step1, step2, step3

# %% wrong laplace_likelihood_steps root-as-for-normal: takes a square root for the best scale, as for the normal sigma
def laplace_likelihood_steps(a, s, n, A):
    from sympy import log, sqrt
    return (a / s + log(2 * s),
            A / s + n * log(2 * s),
            sqrt(A / n))

# %% wrong laplace_likelihood_steps not-solved: step 3 is the derivative, never solved for s
def laplace_likelihood_steps(a, s, n, A):
    one = sympy.log(2 * s) + a / s
    total = n * sympy.log(2 * s) + A / s
    best = sympy.diff(total, s)
    return one, total, best

# %% wrong laplace_likelihood_steps sum-n-times: multiplies A by n although it is already a sum
def laplace_likelihood_steps(a, s, n, A):
    l1 = (s * sympy.log(2 * s) + a) / s
    l2 = n * l1.subs(a, A)
    s_hat = sympy.solve(sympy.diff(l2, s), s)[0]
    return l1, l2, s_hat

# %% wrong laplace_likelihood_steps two-lost+upside-down: TWO drops the constant log 2; and the best scale is upside down
def laplace_likelihood_steps(a, s, n, A):
    out = [None] * 3
    out[0] = sympy.log(s) + a / s
    out[1] = n * sympy.log(s) + A / s
    out[2] = n / A
    return tuple(out)

# %% wrong laplace_likelihood_steps log-likelihood+mean-for-sum: TWO step 1 is the log density without the minus; and step 2 is the mean rather than the sum
def laplace_likelihood_steps(a, s, n, A):
    dens = sympy.exp(-a / s) / (2 * s)
    return sympy.log(dens), sympy.log(2 * s) + A / (n * s), A / n

# %% right absolute_loss: positive part plus negative part
def absolute_loss(y_hat, y):
    r = y_hat - y.reshape_as(y_hat)
    return r.relu() + (-r).relu()

# %% wrong absolute_loss no-slope-at-zero: square root of the square has a nan gradient at zero
def absolute_loss(y_hat, y):
    res = y.view(-1, 1) - y_hat
    return res.pow(2).pow(0.5)

# %% wrong absolute_loss shape-of-labels: reshapes the prediction to the labels, so flat labels give a flat result
def absolute_loss(y_hat, y):
    return abs(y_hat.reshape(y.shape) - y)

# %% wrong absolute_loss axis-added-twice: always adds an axis to y, which broadcasts when y is already a column
def absolute_loss(y_hat, y):
    target = y[:, None]
    return torch.abs(y_hat - target)

# %% wrong absolute_loss sizes-subtracted: difference of the sizes instead of the size of the difference
def absolute_loss(y_hat, y):
    if y.ndim == 1:
        y = y.unsqueeze(-1)
    return y_hat.abs() - y.abs()

# %% wrong absolute_loss cuts-gradient: rebuilds the result with torch.tensor, which cuts the gradient
def absolute_loss(y_hat, y):
    rows = []
    for i in range(len(y)):
        rows.append([abs(y_hat[i] - y[i]).item()])
    return torch.tensor(rows)

# %% wrong absolute_loss reduced-too-early+halved: TWO keeps the half; and averages over the examples
def absolute_loss(y_hat, y):
    mae = torch.mean(0.5 * torch.abs(y.reshape(-1, 1) - y_hat))
    return mae

# %% wrong absolute_loss missing-absolute+result-unused: TWO the result of reshape is thrown away; and clamp keeps only the positive residuals
def absolute_loss(y_hat, y):
    y.reshape(y_hat.shape)
    e = y_hat - y
    return e.clamp(min=0)

# %% right best_constant: tries every label as the candidate
def best_constant(y):
    return min(y.tolist(), key=lambda c: (y - c).abs().sum().item())

# %% wrong best_constant not-sorted: takes the middle entry without sorting
def best_constant(y):
    n = y.numel()
    if n % 2:
        return y[n // 2]
    return (y[n // 2 - 1] + y[n // 2]) / 2

# %% wrong best_constant position-returned: returns the position of the best label instead of its value
def best_constant(y):
    D = (y[:, None] - y[None, :]).abs()
    return D.sum(dim=1).argmin()

# %% wrong best_constant count-off-by-one: one-based formula for the middle index, one too high for odd n
def best_constant(y):
    ys, _ = torch.sort(y)
    k = (len(ys) + 1) // 2
    return ys[k].item()

# %% wrong best_constant repeats-dropped: unique sorts but also removes repeated labels
def best_constant(y):
    ordered = torch.unique(y, sorted=True)
    return ordered[len(ordered) // 2]

# %% wrong best_constant extra-results: median with dim returns a pair of value and index
def best_constant(y):
    c = torch.median(y, dim=0)
    return c

# %% wrong best_constant loss-returned: TWO searches only whole numbers; and returns the smallest loss instead of the constant
def best_constant(y):
    losses = []
    for c in range(int(y.min()), int(y.max()) + 1):
        losses.append(float(torch.sum(torch.abs(c - y))))
    return min(losses)

# %% wrong best_constant: TWO takes absolute values of the labels; and uses the mean instead of the median
def best_constant(y):
    sizes = y.abs()
    return sizes.sum() / len(sizes)

# %% right logistic_steps: linear Bernoulli formula and a simplified loss
def logistic_steps(o, p, y):
    e = sympy.exp(o)
    loss = sympy.log(1 + e) - y * o
    return e / (1 + e), y * p + (1 - y) * (1 - p), loss, loss.diff(o)

# %% wrong logistic_steps p-for-score: the loss is left in terms of p
def logistic_steps(o, p, y):
    yes = 1 / (1 + sympy.exp(-o))
    lik = p**y * (1 - p)**(1 - y)
    loss = -sympy.log(lik)
    return yes, lik, loss, yes - y

# %% wrong logistic_steps zero-for-its-exponential: takes exp(0) to be 0, so the softmax of step 1 is always one
def logistic_steps(o, p, y):
    s1 = sympy.exp(o) / (0 + sympy.exp(o))
    s2 = p**y * (1 - p)**(1 - y)
    s3 = -sympy.log(s2.subs(p, s1))
    s4 = sympy.diff(s3, o)
    return s1, s2, s3, s4

# %% wrong logistic_steps minus-on-first-term: the minus covers only the first term of the loss
def logistic_steps(o, p, y):
    from sympy import exp, log, diff
    h = 1 / (1 + exp(-o))
    J = -y * log(h) + (1 - y) * log(1 - h)
    return h, p**y * (1 - p)**(1 - y), J, diff(J, o)

# %% wrong logistic_steps sum-or-product: adds the two Bernoulli factors instead of multiplying them
def logistic_steps(o, p, y):
    sig = sympy.exp(o) / (sympy.exp(0) + sympy.exp(o))
    return (
        sig,
        p**y + (1 - p)**(1 - y),
        sympy.log(1 + sympy.exp(o)) - o * y,
        sig - y,
    )

# %% wrong logistic_steps slope-by-probability: differentiates by p and omits the chain rule to o
def logistic_steps(o, p, y):
    prob = 1 / (1 + sympy.exp(-o))
    bern = (1 - p)**(1 - y) * p**y
    bce = -(y * sympy.log(p) + (1 - y) * sympy.log(1 - p))
    return prob, bern, bce.subs(p, prob), bce.diff(p).subs(p, prob)

# %% wrong logistic_steps labels-swapped+label-minus-prediction: TWO step 2 swaps the two labels; and the derivative has the wrong sign
def logistic_steps(o, p, y):
    mu = 1 / (1 + sympy.exp(-o))
    return [mu, p**(1 - y) * (1 - p)**y, -y * sympy.log(mu) - (1 - y) * sympy.log(1 - mu), y - mu]

# %% wrong logistic_steps probability-of-no+logarithm-too-early: TWO step 1 is the probability of no; and step 2 is the log probability
def logistic_steps(o, p, y):
    first = 1 / (1 + sympy.exp(o))
    second = y * sympy.log(p) + (1 - y) * sympy.log(1 - p)
    third = -second.subs(p, first)
    fourth = sympy.simplify(third.diff(o))
    return first, second, third, fourth

# %% right sigmoid: two branches from exp of minus the size
def sigmoid(o):
    small = torch.exp(-o.abs())
    return torch.where(o >= 0, 1 / (1 + small), small / (1 + small))

# %% wrong sigmoid overflow: exp over one plus exp overflows to nan
def sigmoid(o):
    odds = o.exp()
    return odds / (odds + 1)

# %% wrong sigmoid missing-half: the tanh identity without halving the score
def sigmoid(o):
    return 0.5 * (torch.tanh(o) + 1)

# %% wrong sigmoid brackets: missing brackets around the denominator
def sigmoid(o):
    g = 1.0 / 1.0 + torch.exp(-o)
    return g

# %% wrong sigmoid tensor-as-condition: a Python if on a whole tensor
def sigmoid(o):
    if o >= 0:
        return 1 / (1 + torch.exp(-o))
    else:
        return torch.exp(o) / (1 + torch.exp(o))

# %% wrong sigmoid scores-shifted: subtracts the largest score but does not shift the zero score
def sigmoid(o):
    z = o - o.max()
    return torch.exp(z) / (1 + torch.exp(z))

# %% wrong sigmoid probability-of-no: TWO no minus in the exponent; and the result is flattened
def sigmoid(o):
    vals = [1 / (1 + torch.exp(v)) for v in o.flatten()]
    return torch.stack(vals)

# %% wrong sigmoid ready-made+probability-of-no: TWO uses the refused softmax; and takes the entry of no
def sigmoid(o):
    both = torch.stack([torch.zeros_like(o), o], dim=-1)
    return F.softmax(both, dim=-1)[..., 0]

# %% right logistic_loss: flips the score by the label
def logistic_loss(o, y):
    against = (1 - 2 * y) * o
    return torch.logaddexp(against, o.new_zeros(o.shape))

# %% wrong logistic_loss capped: forms the probability and clips it, so large losses are capped
def logistic_loss(o, y):
    epsilon = 1e-7
    y_pred = torch.clip(sigmoid(o), epsilon, 1 - epsilon)
    return -(y * y_pred.log() + (1 - y) * (1 - y_pred).log())

# %% wrong logistic_loss wrong-fill: passes ones to logaddexp where the zero score belongs
def logistic_loss(o, y):
    return torch.logaddexp(torch.ones_like(o), o) - o * y

# %% wrong logistic_loss plus-minus-labels: uses the formula for labels of minus one and one
def logistic_loss(o, y):
    margin = y * o
    return torch.logaddexp(torch.zeros(len(o)), -margin)

# %% wrong logistic_loss not-a-tensor: passes a Python number to logaddexp
def logistic_loss(o, y):
    if_yes = torch.logaddexp(0, -o)
    if_no = torch.logaddexp(0, o)
    return y * if_yes + (1 - y) * if_no

# %% wrong logistic_loss overflow: log1p of exp overflows for large scores
def logistic_loss(o, y):
    t = torch.where(y == 1, -o, o)
    return t.exp().log1p()

# %% wrong logistic_loss: TWO the losses of the two labels are swapped; and it returns the mean
def logistic_loss(o, y):
    z = torch.zeros_like(o)
    cost = y * torch.logaddexp(z, o) + (1 - y) * torch.logaddexp(z, -o)
    return cost.sum() / len(y)

# %% wrong logistic_loss subtraction-reversed+probabilities-as-scores: TWO applies the sigmoid to the scores first; and returns the log-likelihood without the minus
def logistic_loss(o, y):
    p = sigmoid(o)
    ll = y * p - torch.logaddexp(p, 0 * p)
    return ll

# %% right decide: argmin over two stacked expected costs
def decide(p, false_alarm_cost, miss_cost):
    table = torch.stack((p * miss_cost, (1 - p) * false_alarm_cost))
    return table.argmin(0)

# %% wrong decide ratio-of-costs: compares the probability with the threshold for the odds
def decide(p, false_alarm_cost, miss_cost):
    cutoff = false_alarm_cost / miss_cost
    return p.gt(cutoff)

# %% wrong decide probabilities-swapped: each cost is weighted with the wrong probability
def decide(p, false_alarm_cost, miss_cost):
    cost_yes = p * false_alarm_cost
    cost_no = (1 - p) * miss_cost
    return cost_yes < cost_no

# %% wrong decide brackets: missing brackets around 1 - p
def decide(p, false_alarm_cost, miss_cost):
    return torch.where(1 - p * false_alarm_cost < p * miss_cost, 1, 0)

# %% wrong decide must-be-likelier: also demands that yes is the more probable class
def decide(p, false_alarm_cost, miss_cost):
    likely = p > 0.5
    worth_it = miss_cost * p > false_alarm_cost * (1 - p)
    return likely & worth_it

# %% wrong decide costs-returned: returns the lower expected cost instead of the decision
def decide(p, false_alarm_cost, miss_cost):
    q = 1 - p
    return torch.minimum(q * false_alarm_cost, p * miss_cost)

# %% wrong decide list-result+costs-swapped: TWO the threshold has the miss cost on top; and it returns a list
def decide(p, false_alarm_cost, miss_cost):
    thr = miss_cost / (miss_cost + false_alarm_cost)
    return [x > thr for x in p.tolist()]

# %% wrong decide: TWO the false alarm cost is not weighted by its probability; and it picks the higher cost
def decide(p, false_alarm_cost, miss_cost):
    E_yes = false_alarm_cost
    E_no = miss_cost * p
    return (E_yes > E_no).int()

# %% right cheapest_actions: einsum and the indices of min
def cheapest_actions(P, costs):
    _, action = torch.einsum("nq,qk->nk", P, costs).min(dim=-1)
    return action

# %% wrong cheapest_actions likeliest-class-only: picks the cheapest action for the most probable class only
def cheapest_actions(P, costs):
    best_for_class = costs.argmin(axis=1)
    return best_for_class[P.argmax(axis=1)]

# %% wrong cheapest_actions missing-transpose: transposes the cost matrix through F.linear
def cheapest_actions(P, costs):
    return F.linear(P, costs).argmin(1)

# %% wrong cheapest_actions costs-returned: returns the lowest costs instead of their indices
def cheapest_actions(P, costs):
    risk = torch.mm(P, costs)
    return torch.min(risk, 1)[0]

# %% wrong cheapest_actions actions-left-out: loops over as many actions as there are classes
def cheapest_actions(P, costs):
    n, q = P.shape
    result = torch.zeros(n, dtype=torch.long)
    for i in range(n):
        options = [float(P[i] @ costs[:, j]) for j in range(q)]
        result[i] = options.index(min(options))
    return result

# %% wrong cheapest_actions wrong-axis: sums over the actions instead of the classes
def cheapest_actions(P, costs):
    weighted = P[:, :, None] * costs[None, :, :]
    return weighted.sum(-1).argmin(-1)

# %% wrong cheapest_actions dearest-chosen: TWO argmax instead of argmin; and keepdim gives a column [effect result-shape]
def cheapest_actions(P, costs):
    return torch.argmax(P.matmul(costs), dim=1, keepdim=True)

# %% wrong cheapest_actions wrong-axis+wrong-variable: TWO applies softmax to what are already probabilities; and takes argmin over the examples
def cheapest_actions(P, costs):
    probs = P.softmax(dim=1)
    E = probs @ costs
    return E.argmin(dim=0)

# %% right laplace_prior_steps: lambda as the ratio of the coefficients
def laplace_prior_steps(tau, B, sigma, n, L):
    J = n * L / sigma**2 + B / tau
    return J, sympy.diff(J, B) / sympy.diff(J, L)

# %% wrong laplace_prior_steps half-twice: counts the half twice although L includes it
def laplace_prior_steps(tau, B, sigma, n, L):
    data = n * L / (2 * sigma**2)
    prior = B / tau
    return data + prior, 2 * sigma**2 / (n * tau)

# %% wrong laplace_prior_steps normal-prior: squares tau as in the normal prior
def laplace_prior_steps(tau, B, sigma, n, L):
    return n / sigma**2 * L + B / tau**2, (sigma / tau)**2 / n

# %% wrong laplace_prior_steps brackets: missing brackets put tau in the numerator of lambda
def laplace_prior_steps(tau, B, sigma, n, L):
    objective = L * n / sigma**2 + B / tau
    lam = sigma**2 / n * tau
    return objective, lam

# %% wrong laplace_prior_steps no-n: treats the mean loss as a sum, so n is missing
def laplace_prior_steps(tau, B, sigma, n, L):
    var = sigma * sigma
    return [L / var + B / tau, var / tau]

# %% wrong laplace_prior_steps constants-kept: keeps terms that do not depend on the weights
def laplace_prior_steps(tau, B, sigma, n, L):
    nll = n * sympy.log(sigma) + n * L / sigma**2
    nlp = sympy.log(2 * tau) + B / tau
    return nll + nlp, sigma**2 / tau / n

# %% wrong laplace_prior_steps sign+upside-down: TWO the prior term has the wrong sign; and lambda is upside down
def laplace_prior_steps(tau, B, sigma, n, L):
    step1 = n * L / sigma**2 - B / tau
    step2 = n * tau / sigma**2
    return step1, step2

# %% wrong laplace_prior_steps deviation-not-squared+half-in-prior: TWO sigma is not squared; and the prior has 2 tau under B
def laplace_prior_steps(tau, B, sigma, n, L):
    c_L, c_B = n / sigma, 1 / (2 * tau)
    return c_L * L + c_B * B, c_B / c_L

# %% right soft_threshold: z minus its clipped self
def soft_threshold(z, t):
    return z - z.clip(-t, t)

# %% wrong soft_threshold large-ones-kept: hard threshold, the survivors are not shrunk
def soft_threshold(z, t):
    keep = z.abs() > t
    return z * keep

# %% wrong soft_threshold tested-after-shrinking: later masks look at values that were already shrunk
def soft_threshold(z, t):
    w = z.clone()
    w[w > t] -= t
    w[w < -t] += t
    w[w.abs() <= t] = 0
    return w

# %% wrong soft_threshold number-as-axis: torch.max reads the 0 as a dimension
def soft_threshold(z, t):
    return torch.sign(z) * torch.max(torch.abs(z) - t, 0)

# %% wrong soft_threshold wrong-sign: the negative branch tests z < t instead of z < -t
def soft_threshold(z, t):
    return torch.where(z > t, z - t, torch.where(z < t, z + t, torch.zeros_like(z)))

# %% wrong soft_threshold crosses-zero: no zero region, small entries cross to the other side
def soft_threshold(z, t):
    direction = z.sign()
    return z - t * direction

# %% wrong soft_threshold other-threshold+negative-ones-lost: TWO loses the sign of z; and shrinks by half of t
def soft_threshold(z, t):
    return F.relu(abs(z) - t / 2)

# %% wrong soft_threshold wrong-sign: TWO the negative branch subtracts t; and the result stays flat [effect result-shape]
def soft_threshold(z, t):
    res = []
    for v in z.reshape(-1).tolist():
        if v > t:
            res.append(v - t)
        elif v < -t:
            res.append(v - t)
        else:
            res.append(0.0)
    return torch.tensor(res)

# %% right lasso_step: autograd.grad on detached copies
def lasso_step(X, y, w, b, lr, strength):
    W, B = (v.detach().clone().requires_grad_() for v in (w, b))
    gW, gB = torch.autograd.grad(F.mse_loss(X @ W + B, y) / 2, (W, B))
    return soft_threshold(w - lr * gW, lr * strength), b - lr * gB

# %% wrong lasso_step threshold-without-rate: the threshold is not multiplied by the learning rate
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    z = w - lr * (X * r).mean(0).unsqueeze(1)
    return soft_threshold(z, t=strength), b - lr * r.mean(0)

# %% wrong lasso_step no-half: MSELoss has no half, so the gradient is doubled
def lasso_step(X, y, w, b, lr, strength):
    params = [nn.Parameter(w.clone()), nn.Parameter(b.clone())]
    opt = torch.optim.SGD(params, lr=lr)
    nn.MSELoss()(X @ params[0] + params[1], y).backward()
    opt.step()
    return soft_threshold(params[0].detach(), lr * strength), params[1].detach()

# %% wrong lasso_step bias-from-new-weights: the bias gradient is computed with the new weights
def lasso_step(X, y, w, b, lr, strength):
    m = X.shape[0]
    w = soft_threshold(w - lr / m * X.t() @ (X @ w + b - y), strength * lr)
    b = b - lr / m * torch.sum(X @ w + b - y)
    return w, b

# %% wrong lasso_step penalty-twice: the penalty is also in the gradient step, so it acts twice
def lasso_step(X, y, w, b, lr, strength):
    err = X @ w + b - y
    dw = X.T @ err / len(X) + strength * torch.sign(w)
    db = err.mean()
    new_w = soft_threshold(w - lr * dw, lr * strength)
    new_b = b - lr * db
    return new_w, new_b

# %% wrong lasso_step changes-input: z is an alias of w and is changed in place
def lasso_step(X, y, w, b, lr, strength):
    resid = y - (X @ w + b)
    z = w
    z += lr * X.T @ resid / y.numel()
    return soft_threshold(z, lr * strength), b + lr * resid.mean()

# %% wrong lasso_step summed+bias-penalised: TWO sums the gradients instead of averaging; and thresholds the bias too
def lasso_step(X, y, w, b, lr, strength):
    delta = torch.matmul(X, w) + b - y
    grads = X.T @ delta, delta.sum(0)
    return tuple(soft_threshold(v - lr * g, lr * strength) for v, g in zip((w, b), grads))

# %% wrong lasso_step: TWO the prediction leaves out the bias; and the threshold divides by the learning rate
def lasso_step(X, y, w, b, lr, strength):
    n, d = X.shape
    e = X.mm(w) - y
    z = w - lr * X.T.mm(e) / n
    t = strength / lr
    return soft_threshold(z, t), b - lr * e.sum() / n

# %% right merge_layers: one product with the bias as an extra row
def merge_layers(W1, b1, W2, b2):
    M = torch.vstack([W1, b1]) @ W2
    return M[:-1], M[-1] + b2

# %% wrong merge_layers biases-added: adds the biases without passing b1 through W2
def merge_layers(W1, b1, W2, b2):
    kernel = torch.matmul(W1, W2)
    bias = torch.add(b1, b2)
    return kernel, bias

# %% wrong merge_layers needs-other-shape: the bias comes back as a row of shape (1, q)
def merge_layers(W1, b1, W2, b2):
    return W1.mm(W2), b1.unsqueeze(0).mm(W2) + b2

# %% wrong merge_layers elementwise-product: star is elementwise and not the matrix product
def merge_layers(W1, b1, W2, b2):
    W = W1 * W2
    b = b1 * W2 + b2
    return W, b

# %% wrong merge_layers weights-transposed: returns W transposed, in the layout of nn.Linear
def merge_layers(W1, b1, W2, b2):
    A1, A2 = W1.T, W2.T
    return A2 @ A1, A2 @ b1 + b2

# %% wrong merge_layers bias-in-weights: reads W off the identity input without subtracting the bias
def merge_layers(W1, b1, W2, b2):
    def f(X):
        return (X @ W1 + b1) @ W2 + b2
    d = len(W1)
    return f(torch.eye(d)), f(torch.zeros(d))

# %% wrong merge_layers bias-first+second-bias-lost: TWO forgets b2; and returns the pair in the wrong order
def merge_layers(W1, b1, W2, b2):
    intercept = b1 @ W2
    coefs = W1 @ W2
    return intercept, coefs

# %% wrong merge_layers order-reversed+bias-through-first-layer: TWO multiplies the weights in reverse order; and passes b1 through W1 instead of W2
def merge_layers(W1, b1, W2, b2):
    return (W2 @ W1, W1 @ b1 + b2)

# %% right fill_missing: a preallocated matrix and masks
def fill_missing(values, train_values):
    out = torch.zeros(len(values), 2)
    na = values != values
    out[:, 0] = values
    out[na, 0] = float(train_values[train_values == train_values].mean())
    out[na, 1] = 1
    return out

# %% wrong fill_missing still-nan: the mean of the training values includes their nan
def fill_missing(values, train_values):
    gap = torch.isnan(values)
    return torch.column_stack((torch.where(gap, torch.mean(train_values), values), gap.float()))

# %% wrong fill_missing gaps-counted: divides the sum of the known values by the count of all
def fill_missing(values, train_values):
    mu = train_values.nansum().item() / len(train_values)
    return torch.stack([values.nan_to_num(mu), values.isnan().float()], -1)

# %% wrong fill_missing gaps-found-too-late: looks for the gaps after filling them
def fill_missing(values, train_values):
    x = values.clone()
    x[x.isnan()] = train_values.nanmean()
    flag = x.isnan().to(torch.float32)
    return torch.stack((x, flag), dim=1)

# %% wrong fill_missing columns-end-to-end: reshapes the joined columns instead of stacking them side by side
def fill_missing(values, train_values):
    miss = values.isnan()
    filled = values.masked_fill(miss, train_values.nanmean().item())
    return torch.cat([filled, miss.float()]).reshape(-1, 2)

# %% wrong fill_missing nan-times-zero: fills by multiplying with the mask, but nan times zero is nan
def fill_missing(values, train_values):
    m = values.isnan().float()
    avg = train_values[~train_values.isnan()].mean()
    return torch.stack([(1 - m) * values + m * avg, m]).T

# %% wrong fill_missing known-ones-marked+own-mean: TWO uses the mean of values instead of train_values; and the flag marks the known entries
def fill_missing(values, train_values):
    ok = ~values.isnan()
    col1 = torch.where(ok, values, values[ok].mean())
    return torch.stack([col1, ok.float()], dim=1)

# %% wrong fill_missing missing-transpose+median-filled: TWO fills with the median; and stacks as rows, giving (2, m)
def fill_missing(values, train_values):
    centre = float(torch.nanmedian(train_values))
    return torch.vstack([torch.nan_to_num(values, nan=centre), torch.isnan(values).float()])

# %% right encode_categories: a spare column for unseen words, then dropped
def encode_categories(words, train_words):
    vocab = {w: i for i, w in enumerate(sorted(set(train_words)))}
    k = len(vocab)
    ids = torch.tensor([vocab.get(w, k) for w in words], dtype=torch.long)
    return F.one_hot(ids, k + 1)[:, :k].float()

# %% wrong encode_categories new-word-marked: an unseen word gets index -1 and so the last column
def encode_categories(words, train_words):
    lookup = {c: j for j, c in enumerate(sorted(set(train_words)))}
    return torch.eye(len(lookup))[[lookup.get(w, -1) for w in words]]

# %% wrong encode_categories first-column-dropped: drops the first level, as for dummy coding in R
def encode_categories(words, train_words):
    levels = sorted(set(train_words))[1:]
    return torch.tensor([[w == lev for lev in levels] for w in words], dtype=torch.float32)

# %% wrong encode_categories zero-is-false: index 0 counts as false, so the first category is never set
def encode_categories(words, train_words):
    cats = sorted(set(train_words))
    position = dict(zip(cats, range(len(cats))))
    M = torch.zeros(len(words), len(cats))
    for i, word in enumerate(words):
        j = position.get(word)
        if j:
            M[i, j] = 1
    return M

# %% wrong encode_categories not-sorted: columns are in order of first appearance, not sorted
def encode_categories(words, train_words):
    seen = []
    for w in train_words:
        if w not in seen:
            seen.append(w)
    return torch.Tensor([[1 if w == s else 0 for s in seen] for w in words])

# %% wrong encode_categories one-row-repeated: all rows are the same list object
def encode_categories(words, train_words):
    names = sorted(set(train_words))
    grid = [[0.0] * len(names)] * len(words)
    for r in range(len(words)):
        if words[r] in names:
            grid[r][names.index(words[r])] = 1.0
    return torch.tensor(grid)

# %% wrong encode_categories dtype: TWO the columns also include the new words; and the result is int64
def encode_categories(words, train_words):
    classes = sorted(set(train_words + words))
    codes = torch.tensor([classes.index(w) for w in words])
    return F.one_hot(codes, num_classes=len(classes))

# %% wrong encode_categories: TWO keeps repeated training words as columns; and leaves out the rows of unseen words
def encode_categories(words, train_words):
    cols = sorted(train_words)
    return torch.tensor([[float(w == c) for c in cols] for w in words if w in cols])

# %% right log_error: norm of the log ratios
def log_error(predicted, prices):
    ratio = predicted.ravel() / prices
    return (torch.linalg.norm(ratio.log()) / len(prices) ** 0.5).item()

# %% wrong log_error broadcast: a column of predictions broadcasts against the flat prices
def log_error(predicted, prices):
    sq = (torch.log(predicted) - torch.log(prices)) ** 2
    return sq.mean() ** 0.5

# %% wrong log_error base-ten: uses base 10 logarithms
def log_error(predicted, prices):
    return F.mse_loss(predicted.view(-1).log10(), prices.log10()).sqrt()

# %% wrong log_error absolute-errors: takes the root before the mean
def log_error(predicted, prices):
    return (predicted.flatten().log() - prices.log()).square().sqrt().mean()

# %% wrong log_error spread-only: the standard deviation removes the mean error
def log_error(predicted, prices):
    resid = prices.log() - predicted.reshape(-1).log()
    return float(resid.std(unbiased=False))

# %% wrong log_error divided-outside-root: divides by n outside the root
def log_error(predicted, prices):
    n = prices.shape[0]
    d = torch.log(predicted.reshape(n)) - torch.log(prices)
    return torch.sqrt(d @ d) / n

# %% wrong log_error: TWO does not take the logarithm of the predictions; and leaves out the root
def log_error(predicted, prices):
    total = 0.0
    for guess, truth in zip(predicted.flatten(), prices):
        total += (guess - truth.log()) ** 2
    return total / len(prices)

# %% wrong log_error: TWO squares the mean instead of each difference; and keeps the half of the squared loss
def log_error(predicted, prices):
    diff = predicted.squeeze().log() - prices.log()
    return torch.sqrt(0.5 * torch.mean(diff) ** 2)

# %% right first_prices: slope and intercept on logs by covariance
def first_prices(train, new):
    x, y = train["living_area"].log(), train["price"].log()
    beta = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()
    return torch.exp(y.mean() + beta * (new["living_area"].log() - x.mean()))

# %% wrong first_prices logarithms-returned: returns log prices, not dollars
def first_prices(train, new):
    def design(t):
        a = t["living_area"] / 1000
        return torch.stack([torch.ones_like(a), a], 1)
    coef = torch.linalg.lstsq(design(train), train["price"].log()[:, None]).solution
    return design(new) @ coef

# %% wrong first_prices prepared-differently: takes the log of the area for training but not for the new houses
def first_prices(train, new):
    x = torch.log(train["living_area"]).double()
    A = torch.column_stack([x, torch.ones_like(x)])
    m, c = torch.linalg.solve(A.T @ A, A.T @ torch.log(train["price"]).double())
    return torch.exp(m * new["living_area"] + c)

# %% wrong first_prices no-bias: no intercept with a centred feature
def first_prices(train, new):
    mu, sd = train["living_area"].mean(), train["living_area"].std()
    X = ((train["living_area"] - mu) / sd).reshape(-1, 1)
    Xnew = ((new["living_area"] - mu) / sd).reshape(-1, 1)
    w = torch.linalg.lstsq(X, train["price"].log().reshape(-1, 1)).solution
    return (Xnew @ w).exp()

# %% wrong first_prices diverges: SGD diverges on the unscaled area
def first_prices(train, new):
    model = nn.Linear(1, 1)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    x_train, y_train = train["living_area"].unsqueeze(1), train["price"].log().unsqueeze(1)
    for epoch in range(500):
        optimizer.zero_grad()
        F.mse_loss(model(x_train), y_train).backward()
        optimizer.step()
    return model(new["living_area"].unsqueeze(1)).detach().exp()

# %% wrong first_prices global-variable: learns from the global houses instead of train
def first_prices(train, new):
    area, logp = houses["living_area"].log(), houses["price"].log()
    C = torch.cov(torch.stack([area, logp]))
    b1 = C[0, 1] / C[0, 0]
    b0 = logp.mean() - b1 * area.mean()
    return (b0 + b1 * new["living_area"].log()).exp()

# %% wrong first_prices prices-of-train: TWO predicts for the training houses; and undoes log10 with exp
def first_prices(train, new):
    X = F.pad(train["living_area"].log().view(-1, 1), (1, 0), value=1.0)
    theta = torch.linalg.pinv(X) @ train["price"].log10()
    fitted = X @ theta
    return fitted.exp()

# %% wrong first_prices gaps-not-filled: TWO lot_frontage has unfilled nan; and there is no exp back to dollars
def first_prices(train, new):
    def mat(t):
        return torch.stack([t["living_area"] / 1000, t["lot_frontage"] / 100, torch.ones(len(t["lot_area"]))], dim=1)
    X, y = mat(train), train["price"].log()
    w = torch.zeros(3)
    for _ in range(2000):
        w = w - 0.1 * X.T @ (X @ w - y) / len(y)
    return mat(new) @ w

# %% right final_prices: ridge in float64 on all columns, with log areas
def final_prices(train, new):
    def build(t):
        parts = [fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS]
        parts += [fill_missing(t[c].log1p(), train[c].log1p())[:, :1] for c in NUMBER_COLUMNS if c.endswith("area")]
        parts += [encode_categories(t[c], train[c]) for c in WORD_COLUMNS]
        return torch.cat(parts, 1).double()
    A, Z = build(train), build(new)
    mu, sd = A.mean(0), A.std(0)
    sd[sd == 0] = 1
    A, Z = (A - mu) / sd, (Z - mu) / sd
    y = train["price"].double().log()
    w = torch.linalg.solve(A.T @ A + 5 * torch.eye(A.shape[1]), A.T @ (y - y.mean()))
    return (Z @ w + y.mean()).exp().float()

# %% wrong final_prices divides-by-zero: divides constant columns by a standard deviation of zero
def final_prices(train, new):
    X, Xn = [
        torch.hstack([fill_missing(t[k], train[k]) for k in NUMBER_COLUMNS] + [encode_categories(t[k], train[k]) for k in WORD_COLUMNS])
        for t in (train, new)
    ]
    centre, spread = X.mean(0), X.std(0)
    X, Xn = (X - centre) / spread, (Xn - centre) / spread
    y = train["price"].log()
    w, b = torch.zeros(X.shape[1]), y.mean()
    for _ in range(1000):
        w -= 0.05 * X.T @ (X @ w + b - y) / len(y)
    return torch.exp(Xn @ w + b)

# %% wrong final_prices log-of-zero: takes the logarithm of basement areas that are zero
def house_matrix(table, ref):
    blocks = []
    for col in NUMBER_COLUMNS:
        v, r = fill_missing(table[col], ref[col])[:, 0], fill_missing(ref[col], ref[col])[:, 0]
        if "area" in col:
            v, r = torch.log(v), torch.log(r)
        blocks.append(((v - r.mean()) / r.std())[:, None])
    for col in WORD_COLUMNS:
        blocks.append(encode_categories(table[col], ref[col]))
    return torch.cat(blocks, dim=1)

def final_prices(train, new):
    X = house_matrix(train, train)
    y = torch.log(train["price"])
    beta = torch.linalg.solve(X.T @ X + torch.eye(X.size(1)), X.T @ (y - y.mean()))
    return torch.exp(house_matrix(new, train) @ beta + y.mean())

# %% wrong final_prices mean-not-added: never adds back the mean of the log price
def final_prices(train, new):
    def feats(df):
        num = [fill_missing(df[c].log1p(), train[c].log1p()) for c in NUMBER_COLUMNS]
        cat = [encode_categories(df[c], train[c]) for c in WORD_COLUMNS]
        return torch.cat(num + cat, 1).double()
    raw = feats(train)
    scale = lambda M: (M - raw.mean(0)) / (raw.std(0) + 1e-8)
    X = scale(raw)
    target = train["price"].log().double()
    target = target - target.mean()
    coef = torch.inverse(X.T @ X + 10 * torch.eye(X.shape[1])) @ X.T @ target
    return (scale(feats(new)) @ coef).exp()

# %% wrong final_prices prepared-differently: the new rows are left unstandardised
def final_prices(train, new):
    num_tr = torch.cat([fill_missing(train[c], train[c])[:, :1] for c in NUMBER_COLUMNS], 1)
    num_te = torch.cat([fill_missing(new[c], train[c])[:, :1] for c in NUMBER_COLUMNS], 1)
    cat_tr = torch.cat([encode_categories(train[c], train[c]) for c in WORD_COLUMNS], 1)
    cat_te = torch.cat([encode_categories(new[c], train[c]) for c in WORD_COLUMNS], 1)
    num_tr = (num_tr - num_tr.mean(0)) / num_tr.std(0)
    X_tr, X_te = torch.cat([num_tr, cat_tr], 1), torch.cat([num_te, cat_te], 1)
    y = train["price"].log()
    y0 = y.mean()
    w = torch.linalg.solve(X_tr.T @ X_tr + torch.eye(X_tr.shape[1]), X_tr.T @ (y - y0))
    return torch.exp(y0 + X_te @ w)

# %% wrong final_prices: the ridge penalty is far too strong and also shrinks the bias
def final_prices(train, new):
    def prep(t):
        cols = [torch.ones(len(t["bedrooms"]), 1)]
        for name in NUMBER_COLUMNS:
            base = fill_missing(train[name], train[name])[:, :1]
            cols.append((fill_missing(t[name], train[name])[:, :1] - base.mean()) / base.std())
        cols.extend(encode_categories(t[name], train[name]) for name in WORD_COLUMNS)
        return torch.hstack(cols)
    X = prep(train)
    n, d = X.shape
    lam = 1.0
    w = torch.linalg.solve(X.T @ X / n + lam * torch.eye(d), X.T @ train["price"].log() / n)
    return (prep(new) @ w).exp()

# %% wrong final_prices own-categories: TWO each table picks its own category columns, which do not line up; and there is no exp back to dollars
def preprocess(data):
    numbers = [fill_missing(data[k].log1p(), data[k].log1p()) for k in NUMBER_COLUMNS]
    dummies = [encode_categories(data[k], list(dict.fromkeys(data[k]))) for k in WORD_COLUMNS]
    return torch.cat(numbers + dummies, dim=1).double()

def final_prices(train, new):
    X = preprocess(train)
    y = train["price"].double().log()
    mu = X.mean(0)
    w = torch.linalg.solve((X - mu).T @ (X - mu) + 0.01 * torch.eye(len(mu)), (X - mu).T @ (y - y.mean()))
    return (preprocess(new) - mu) @ w + y.mean()

# %% wrong final_prices gaps-not-filled: TWO the gaps are never filled; and the loop never calls the optimiser's step
def final_prices(train, new):
    ref = torch.stack([train[c] for c in NUMBER_COLUMNS], 1)
    def inputs(t):
        z = (torch.stack([t[c] for c in NUMBER_COLUMNS], 1) - ref.mean(0)) / ref.std(0)
        return torch.cat([z] + [encode_categories(t[c], train[c]) for c in WORD_COLUMNS], 1)
    X, y = inputs(train), train["price"].log().view(-1, 1)
    net = nn.Linear(X.shape[1], 1)
    opt = torch.optim.SGD(net.parameters(), lr=0.05, momentum=0.9)
    for epoch in range(800):
        opt.zero_grad()
        loss = F.mse_loss(net(X), y - y.mean())
        loss.backward()
    with torch.no_grad():
        return (net(inputs(new)) + y.mean()).exp()

# %% right linreg: einsum
def linreg(X, w, b):
    return torch.einsum("nd,dk->nk", X, w) + b

# %% wrong linreg no-bias: the bias is left out
def linreg(X, w, b):
    return X.mm(w)

# %% wrong linreg not-a-column: row sums without keepdim give a flat result
def linreg(X, w, b):
    weighted = X * w.t()
    return weighted.sum(1) + b

# %% wrong linreg bias-per-feature: the bias is added to every term, so it counts d times
def linreg(X, w, b):
    out = torch.zeros(len(X), 1)
    for j in range(X.size(1)):
        out = out + X[:, [j]] * w[j] + b
    return out

# %% wrong linreg cuts-gradient: item() cuts the bias out of the graph
def linreg(X, w, b):
    intercept = b.item()
    return torch.matmul(X, w) + intercept

# %% wrong linreg swapped: the ones column comes first but the bias comes last
def linreg(X, w, b):
    design = torch.cat((torch.ones_like(X[:, :1]), X), 1)
    beta = torch.cat((w, b.view(1, 1)), 0)
    return design @ beta

# %% wrong linreg product-transposed+no-bias: TWO returns a row, not a column; and the bias is left out
def linreg(X, w, b):
    return w.T @ X.T

# %% wrong linreg mean-for-sum+cuts-gradient: TWO averages the terms instead of summing; and detaches the result
def linreg(X, w, b):
    pred = (X * w.T).mean(dim=1, keepdim=True) + b
    return pred.detach()

# %% right synthetic_data: NumPy draws, converted to float32
import numpy as np
def synthetic_data(w, b, num_examples):
    rng = np.random.default_rng()
    X = rng.standard_normal((num_examples, len(w)))
    y = X.dot(w.numpy()) + b + rng.normal(0, 0.01, num_examples)
    return torch.from_numpy(X).float(), torch.from_numpy(y[:, None]).float()

# %% wrong synthetic_data shared-noise: one noise draw is shared by all labels
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, w.numel())
    eps = 0.01 * torch.randn(1)
    return X, (X.mv(w) + b + eps).unsqueeze(1)

# %% wrong synthetic_data uniform-noise: the noise is uniform, not normal
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, (num_examples, len(w)))
    y = X @ w[:, None] + b
    return X, y + torch.rand_like(y) * 0.01

# %% wrong synthetic_data variance-for-deviation: passes the variance as the standard deviation
def synthetic_data(w, b, num_examples):
    N = torch.distributions.Normal
    X = N(0.0, 1.0).sample((num_examples, len(w)))
    e = N(0.0, 0.01**2).sample((num_examples, 1))
    return X, linreg(X, w.view(-1, 1), b) + e

# %% wrong synthetic_data broadcast: flat signal plus column noise broadcasts to n by n
def synthetic_data(w, b, num_examples):
    n, d = num_examples, w.shape[0]
    X = torch.randn(n, d)
    y = X @ w + b + torch.randn(n, 1) / 100
    return X, y

# %% wrong synthetic_data global-variable: uses the global true_b, not the argument b
def synthetic_data(w, b, num_examples):
    X = torch.empty(num_examples, len(w)).normal_()
    y = X @ w + true_b
    y += torch.empty(num_examples).normal_(std=0.01)
    return X, y.view(-1, 1)

# %% wrong synthetic_data flat-labels+uniform-features: TWO uniform features; and flat labels
def synthetic_data(w, b, num_examples):
    X = torch.rand(num_examples, len(w))
    return X, X @ w + b + 0.01 * torch.randn(num_examples)

# %% wrong synthetic_data dtype: TWO float64 results; and noise of deviation 0.1
import numpy as np
def synthetic_data(w, b, num_examples):
    X = np.random.randn(num_examples, len(w))
    y = X @ w.numpy().reshape(-1, 1) + b + np.sqrt(0.01) * np.random.randn(num_examples, 1)
    return torch.tensor(X), torch.tensor(y)

# %% right squared_loss: method chain
def squared_loss(y_hat, y):
    return y_hat.sub(y.reshape_as(y_hat)).square().div(2)

# %% wrong squared_loss broadcast: the reshape's result is discarded, so flat labels broadcast
def squared_loss(y_hat, y):
    y.reshape(y_hat.shape)
    return 0.5 * (y_hat - y) ** 2

# %% wrong squared_loss half-inside-square: the half is inside the square
def squared_loss(y_hat, y):
    return torch.square(0.5 * (y_hat - y.view(-1, 1)))

# %% wrong squared_loss changes-input: reshapes the caller's labels in place
def squared_loss(y_hat, y):
    if y.dim() == 1:
        y.unsqueeze_(1)
    r = y_hat - y
    return r * r / 2

# %% wrong squared_loss axis-added-twice: always adds an axis, which breaks column labels
def squared_loss(y_hat, y):
    return (y_hat - y[:, None]).pow(2) / 2

# %% wrong squared_loss divided-by-count: also divides by the number of examples
def squared_loss(y_hat, y):
    m = len(y)
    return 1 / (2 * m) * (y_hat - y.reshape(m, 1)) ** 2

# %% wrong squared_loss both-flattened+no-half: TWO no half; and a flat result
def squared_loss(y_hat, y):
    return (y_hat.flatten() - y.flatten()) ** 2

# %% wrong squared_loss reduced: TWO takes the mean; and flat labels broadcast
def squared_loss(y_hat, y):
    return torch.mean(0.5 * (y - y_hat) ** 2)

# %% right gaussian_likelihood_steps: written with the variance
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    v = sigma**2
    p = sympy.exp(-(y - y_hat)**2 / (2*v)) / sympy.sqrt(2*sympy.pi*v)
    return p, -sympy.log(p), n*sympy.log(2*sympy.pi*v)/2 + S/(2*v), sympy.sqrt(S/n)

# %% wrong gaussian_likelihood_steps exponent-brackets: step 1 multiplies the exponent by sigma squared, for lack of brackets
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    p = sympy.exp(-(y - y_hat)**2 / 2*sigma**2) / c
    return p, sympy.log(c) + (y - y_hat)**2 / (2*sigma**2), n*sympy.log(c) + S/(2*sigma**2), sympy.sqrt(S/n)

# %% wrong gaussian_likelihood_steps best-variance: step 4 gives the variance
from sympy import exp, log, pi, sqrt
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = exp(-((y - y_hat)/sigma)**2 / 2) / (sigma*sqrt(2*pi))
    return [p, -log(p), n*log(sigma) + n*log(2*pi)/2 + S/(2*sigma**2), S/n]

# %% wrong gaussian_likelihood_steps squares-counted-n-times: step 3 multiplies S by n too
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    k = sympy.log(sigma * sympy.sqrt(2*sympy.pi))
    one = k + (y_hat - y)**2 / (2*sigma**2)
    return sympy.exp(-one), one, n*(k + S/(2*sigma**2)), sympy.sqrt(S/n)

# %% wrong gaussian_likelihood_steps two-pi-dropped: steps 2 and 3 drop the 2 pi constant
import sympy as sp
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    q = (y - y_hat)**2 / (2*sigma**2)
    return sp.exp(-q)/(sigma*sp.sqrt(2*sp.pi)), sp.log(sigma) + q, n*sp.log(sigma) + S/(2*sigma**2), sp.sqrt(S/n)

# %% wrong gaussian_likelihood_steps numeric-function-on-symbol: math.exp cannot take a symbol
import math
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2*sympy.pi)
    dens = math.exp(-(y - y_hat)**2 / (2*sigma**2)) / c
    return dens, -sympy.log(dens), n*sympy.log(c) + S/(2*sigma**2), sympy.sqrt(S/n)

# %% wrong gaussian_likelihood_steps sign+sample-deviation: TWO step 2 lacks the minus; and step 4 divides by n - 1
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2*sympy.pi)
    p = sympy.exp(-(y - y_hat)**2 / (2*sigma**2)) / c
    return p, sympy.log(p), n*sympy.log(c) + S/(2*sigma**2), sympy.sqrt(S/(n - 1))

# %% wrong gaussian_likelihood_steps exponent-sign+constant-once: TWO no minus in the density's exponent; and step 3 counts the constant only once
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2*sympy.pi)
    q = (y - y_hat)**2 / (2*sigma**2)
    return sympy.exp(q)/c, sympy.log(c) + q, sympy.log(c) + S/(2*sigma**2), sympy.sqrt(S/n)

# %% right normal_equation_steps: jacobian and LUsolve
def normal_equation_steps(A, y, theta):
    r = A*theta - y
    J = r.T*r/2
    return r, J, J.jacobian(theta), (A.T*A).LUsolve(A.T*y)

# %% wrong normal_equation_steps sign: the residual is label minus prediction
def normal_equation_steps(A, y, theta):
    e = y - A @ theta
    return e, e.dot(e)/2, -A.T @ e, (A.T @ A).inv() @ A.T @ y

# %% wrong normal_equation_steps averaged: loss and gradient are means, not sums
def normal_equation_steps(A, y, theta):
    r, n = A @ theta - y, A.rows
    return r, r.T @ r/(2*n), A.T @ r/n, (A.T @ A)**-1 @ A.T @ y

# %% wrong normal_equation_steps not-square: inverts the non-square A
def normal_equation_steps(A, y, theta):
    res = A @ theta - y
    return res, sum(v**2 for v in res)/2, A.T @ res, A.inv() @ y

# %% wrong normal_equation_steps product-reversed: the loss is an outer product
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    gram = A.T @ A
    return r, r @ r.T/2, gram @ theta - A.T @ y, gram.inv() @ A.T @ y

# %% wrong normal_equation_steps extra-factor: step 4 gives the fitted values, not theta
def normal_equation_steps(A, y, theta):
    r = A*theta - y
    H = A*(A.T*A).inv()*A.T
    return [r, r.T*r/2, A.T*r, H*y]

# %% wrong normal_equation_steps no-half+not-solved: TWO the loss lacks its half; and step 4 lacks the inverse
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r.T @ r, A.T @ r, (A.T @ A) @ A.T @ y

# %% wrong normal_equation_steps no-half: TWO the gradient keeps a factor 2; and the solution has the wrong sign
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r.dot(r)/2, 2*A.T @ r, -(A.T @ A).inv() @ (A.T @ y)

# %% right least_squares: centres the data and recovers the intercept
def least_squares(X, y):
    xbar, ybar = X.mean(0, keepdim=True), y.mean()
    Z = X - xbar
    w = torch.linalg.solve(Z.T @ Z, Z.T @ (y - ybar))
    return w, (ybar - xbar @ w).item()

# %% wrong least_squares bias-misplaced: the ones come first but the bias is read from the end
def least_squares(X, y):
    A = torch.hstack([torch.ones_like(y), X])
    beta = torch.linalg.solve(A.T @ A, A.T @ y)
    return beta[:-1], beta[-1]

# %% wrong least_squares no-normal-equation: solves with the non-square A, like a backslash
def least_squares(X, y):
    A = torch.cat([X, torch.ones(len(X), 1)], dim=1)
    theta = torch.linalg.solve(A, y)
    return theta[:-1], theta[-1]

# %% wrong least_squares no-ones: fits without an intercept, then takes the mean residual as b
def least_squares(X, y):
    w = torch.linalg.solve(X.t().mm(X), X.t().mm(y))
    return w, (y - X.mm(w)).mean()

# %% wrong least_squares not-a-column: w is flat
def least_squares(X, y):
    n, d = X.shape
    A = torch.ones(n, d + 1)
    A[:, :d] = X
    sol = torch.linalg.solve(A.T @ A, A.T @ y)
    return sol[:d, 0], sol[d, 0]

# %% wrong least_squares ready-made: uses the refused pinv
def least_squares(X, y):
    A = torch.column_stack((X, torch.ones(len(y))))
    theta = torch.linalg.pinv(A.T @ A) @ A.T @ y
    return theta[:-1], theta[-1].item()

# %% wrong least_squares: TWO the split assumes two features; and returns b before w
def least_squares(X, y):
    A = torch.cat([X, torch.ones_like(y)], 1)
    coef = torch.linalg.solve(A.T @ A, A.T @ y)
    return coef[2], coef[:2]

# %% wrong least_squares needs-other-shape+result-summed: TWO only the left side is divided by n; and w is flat
def least_squares(X, y):
    A = torch.cat([X, torch.ones_like(y)], 1)
    theta = torch.linalg.solve(A.T @ A / len(A), A.T @ y).flatten()
    return theta[:-1], theta[-1]

# %% right init_linreg: in-place normal_, then tracking
def init_linreg(num_features):
    pair = torch.empty(num_features, 1).normal_(0, 0.01), torch.zeros(1)
    return tuple(t.requires_grad_() for t in pair)

# %% wrong init_linreg not-a-leaf: scaling after requires_grad makes w a non-leaf
def init_linreg(num_features):
    return torch.randn(num_features, 1, requires_grad=True) / 100, torch.zeros(1, requires_grad=True)

# %% wrong init_linreg untracked: a misspelt attribute leaves b untracked
def init_linreg(num_features):
    w, b = 0.01 * torch.randn(num_features, 1), torch.zeros(1)
    w.requires_grad = True
    b.require_grad = True
    return w, b

# %% wrong init_linreg bias-shape: the bias is a scalar of shape ()
def init_linreg(num_features):
    w = torch.normal(0, 0.01, size=(num_features, 1), requires_grad=True)
    return w, torch.tensor(0.0, requires_grad=True)

# %% wrong init_linreg dtype: NumPy makes w float64
import numpy as np
def init_linreg(num_features):
    w = torch.tensor(np.random.normal(0, 0.01, (num_features, 1)), requires_grad=True)
    return w, torch.zeros(1, requires_grad=True)

# %% wrong init_linreg uniform: the weights are uniform, not normal
def init_linreg(num_features):
    kernel = torch.nn.Parameter(torch.rand(num_features, 1) * 0.01)
    bias = torch.nn.Parameter(torch.zeros(1))
    return kernel, bias

# %% wrong init_linreg bias-not-zero+spread: TWO w has deviation 1; and the bias is one
def init_linreg(num_features):
    return torch.randn(num_features, 1, requires_grad=True), torch.ones(1, requires_grad=True)

# %% wrong init_linreg not-a-column+untracked: TWO w is flat; and nothing is tracked
def init_linreg(num_features):
    return 0.01 * torch.randn(num_features), torch.zeros(1)

# %% right linreg_gradient: mean of per-example gradients
def linreg_gradient(X, y, w, b):
    r = linreg(X, w, b) - y
    return (r * X).mean(0).unsqueeze(1), r.mean()

# %% wrong linreg_gradient downhill: the sign is reversed
def linreg_gradient(X, y, w, b):
    resid = y - (X @ w + b)
    return X.T @ resid / len(y), resid.mean()

# %% wrong linreg_gradient summed: the bias gradient is not divided by n
def linreg_gradient(X, y, w, b):
    dz = X.mm(w) + b - y
    dw = X.t().mm(dz) / X.size(0)
    db = torch.sum(dz)
    return dw, db

# %% wrong linreg_gradient result-halved: keeps the half after differentiating
def linreg_gradient(X, y, w, b):
    d = (linreg(X, w, b) - y) / (2 * len(X))
    return X.T @ d, d.sum()

# %% wrong linreg_gradient loss-for-residual: uses the loss in place of the residual
def linreg_gradient(X, y, w, b):
    err = squared_loss(linreg(X, w, b), y)
    return X.T @ err / len(err), err.mean().item()

# %% wrong linreg_gradient wrong-size: divides by the number of features
def linreg_gradient(X, y, w, b):
    m = X.shape[1]
    e = X @ w + b - y
    return X.T @ e / m, e.sum() / m

# %% wrong linreg_gradient extra-factor+residual-without-bias: TWO the prediction lacks the bias; and an extra factor 2
def linreg_gradient(X, y, w, b):
    e = X @ w - y
    return 2 / len(X) * X.T @ e, 2 * e.mean()

# %% wrong linreg_gradient summed: TWO sums instead of averaging; and the weight gradient is flat
def linreg_gradient(X, y, w, b):
    r = X @ w + b - y
    return (X * r).sum(axis=0), r.sum()

# %% right data_iter: a list from argsort of random keys
def data_iter(batch_size, features, labels):
    order = torch.rand(len(labels)).argsort()
    return list(zip(features[order].split(batch_size), labels[order].split(batch_size)))

# %% wrong data_iter shuffles-blocks: shuffles only the order of fixed batches
import random
def data_iter(batch_size, features, labels):
    starts = list(range(0, len(features), batch_size))
    random.shuffle(starts)
    for s in starts:
        yield features[s:s + batch_size], labels[s:s + batch_size]

# %% wrong data_iter wrong-function: chunk takes the number of batches, not their size
def data_iter(batch_size, features, labels):
    for ix in torch.randperm(len(features)).chunk(batch_size):
        yield features[ix], labels[ix]

# %% wrong data_iter with-replacement: samples with replacement
import numpy as np
def data_iter(batch_size, features, labels):
    n = len(labels)
    idx = np.random.choice(n, n)
    for i in range(0, n, batch_size):
        yield features[idx[i:i + batch_size]], labels[idx[i:i + batch_size]]

# %% wrong data_iter same-every-call: a fixed seed gives the same shuffle in every call
def data_iter(batch_size, features, labels):
    gen = torch.Generator().manual_seed(42)
    perm = torch.randperm(len(features), generator=gen)
    return [(features[p], labels[p]) for p in perm.split(batch_size)]

# %% wrong data_iter empty-batch: an empty last batch when the size divides n
def data_iter(batch_size, features, labels):
    perm = torch.randperm(len(features))
    for k in range(len(features) // batch_size + 1):
        rows = perm[k * batch_size:(k + 1) * batch_size]
        yield features[rows], labels[rows]

# %% wrong data_iter unpaired+drops-last: TWO the labels are not shuffled with the features; and the short batch is dropped
def data_iter(batch_size, features, labels):
    features = features[torch.randperm(len(features))]
    i = 0
    while i + batch_size <= len(features):
        yield features[i:i + batch_size], labels[i:i + batch_size]
        i += batch_size

# %% wrong data_iter count-off-by-one+no-shuffle: TWO no shuffle; and each slice stops one row early
def data_iter(batch_size, features, labels):
    for first in range(0, len(labels), batch_size):
        last = first + batch_size - 1
        yield features[first:last], labels[first:last]

# %% right sgd: decorator and alpha
@torch.no_grad()
def sgd(params, lr, batch_size):
    for p in params:
        p.add_(p.grad, alpha=-lr / batch_size)
        p.grad = None

# %% wrong sgd rebinds: rebinds the loop variable, so nothing moves
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            g = p.grad
            p = p - lr * g / batch_size
            g.zero_()

# %% wrong sgd gradient-kept: clears only the last parameter's gradient
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for param in params:
            param -= lr / batch_size * param.grad
        param.grad.zero_()

# %% wrong sgd tracked-update: updates a tracked leaf without no_grad
def sgd(params, lr, batch_size):
    for theta in params:
        theta.sub_(lr * theta.grad / batch_size)
        theta.grad = None

# %% wrong sgd gradient-kept: zero_ is never called
def sgd(params, lr, batch_size):
    for i in range(len(params)):
        params[i].data -= lr * params[i].grad / batch_size
        params[i].grad.zero_

# %% wrong sgd brackets: divides the whole parameter by the batch size
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p.copy_((p - lr * p.grad) / batch_size)
            p.grad.fill_(0)

# %% wrong sgd no-division+gradient-kept: TWO no division by the batch size; and gradients are not cleared
def sgd(params, lr, batch_size):
    for p in params:
        p.data = p.data - lr * p.grad

# %% wrong sgd uphill+tracking-lost: TWO steps uphill; and leaves the parameters untracked
def sgd(params, lr, batch_size):
    for p in params:
        step = lr * p.grad / batch_size
        p.requires_grad_(False)
        p += step
        p.grad = None

# %% right train_linreg: an inner function for one epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def epoch():
        for xb, yb in data_iter(batch_size, features, labels):
            squared_loss(linreg(xb, w, b), yb).sum().backward()
            sgd([w, b], lr, len(xb))
        return squared_loss(linreg(features, w, b), labels).mean().item()
    return [epoch() for _ in range(num_epochs)]

# %% wrong train_linreg divided-twice: backward on the mean, and sgd divides again
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    history = []
    for e in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            torch.mean(squared_loss(linreg(X, w, b), y)).backward()
            sgd([w, b], lr, X.shape[0])
        history += [squared_loss(linreg(features, w, b), labels).mean().item()]
    return history

# %% wrong train_linreg same-batches: shuffles once for all epochs
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    loader, out = list(data_iter(batch_size, features, labels)), []
    while len(out) < num_epochs:
        for X, y in loader:
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(y))
        out.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return out

# %% wrong train_linreg stale-loss: reports the running loss during the epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    totals = [0.0] * num_epochs
    for e in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            l = squared_loss(linreg(X, w, b), y).sum()
            l.backward()
            sgd([w, b], lr, len(y))
            totals[e] += l.item()
    return [t / len(labels) for t in totals]

# %% wrong train_linreg short-batch: gives sgd the nominal size for the short batch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    cost = lambda X, y: squared_loss(linreg(X, w, b), y)
    log = []
    for _ in range(num_epochs):
        for batch in data_iter(batch_size, features, labels):
            cost(*batch).sum().backward()
            sgd([w, b], lr, batch_size)
        log.append(cost(features, labels).mean().item())
    return log

# %% wrong train_linreg overwritten-in-loop: overwrites batch_size, so later epochs use the short batch's size
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            batch_size = len(X)
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, batch_size)
        with torch.no_grad():
            losses.append(squared_loss(linreg(features, w, b), labels).mean())
    return losses

# %% wrong train_linreg round-too-few+loss-of-one-batch: TWO one epoch too few; and reports the last batch's loss
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    L = []
    for it in range(1, num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            l = squared_loss(linreg(X, w, b), y)
            l.sum().backward()
            sgd([w, b], lr, len(X))
        L.append(l.mean().item())
    return L

# %% wrong train_linreg one-parameter-only+keeps-graph: TWO the bias is never updated; and the losses are tracked tensors
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    record = []
    for _ in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w], lr, len(X))
        record.append(squared_loss(linreg(features, w, b), labels).mean())
    return record

# %% right repaired_descent: autograd.grad, with no stored gradients
def repaired_descent(X, y, lr, num_steps):
    w = torch.zeros(X.shape[1], 1, requires_grad=True)
    b = torch.zeros(1, requires_grad=True)
    for _ in range(num_steps):
        gw, gb = torch.autograd.grad(((X @ w + b)[:, 0] - y).square().mean() / 2, (w, b))
        with torch.no_grad():
            w -= lr * gw
            b -= lr * gb
    return w.detach(), b.item()

# %% wrong repaired_descent gradient-kept: the bias gradient is never cleared
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y[:, None]
        (error**2 / 2).mean().backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
        weight.grad.zero_()
    return weight, bias

# %% wrong repaired_descent broadcast: transposing flat labels does nothing, so they still broadcast
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.t()
        (error**2 / 2).mean().backward()
        sgd([weight, bias], lr, 1)
    return weight, bias

# %% wrong repaired_descent other-loss: divides by n twice, in the mean and in sgd
def repaired_descent(X, y, lr, num_steps):
    params = [torch.zeros(X.shape[1], 1, requires_grad=True), torch.zeros(1, requires_grad=True)]
    for _ in range(num_steps):
        squared_loss(linreg(X, *params), y).mean().backward()
        sgd(params, lr, len(X))
    return params[0], params[1]

# %% wrong repaired_descent stray-draw: starts from random weights, not zero
def repaired_descent(X, y, lr, num_steps):
    w, b = init_linreg(X.size(1))
    for _ in range(num_steps):
        squared_loss(linreg(X, w, b), y).sum().backward()
        sgd([w, b], lr, len(y))
    return w, b

# %% wrong repaired_descent: the bias moves by the mean of the weight gradient
def repaired_descent(X, y, lr, num_steps):
    w, b = torch.zeros(X.shape[1], 1), 0.0
    for k in range(num_steps):
        grad = X.T @ (X @ w + b - y.view(-1, 1)) / len(y)
        w = w - lr * grad
        b = b - lr * grad.mean()
    return w, b

# %% wrong repaired_descent gradient-kept: TWO the bias is never updated; and gradients are never cleared
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        cost = squared_loss(X @ weight + bias, y).mean()
        cost.backward()
        weight.data -= lr * weight.grad
    return weight, bias

# %% wrong repaired_descent broadcast+missing-half: TWO the half was removed; and flat labels still broadcast
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        ((X @ weight + bias - y)**2).mean().backward()
        for p in (weight, bias):
            p.data -= lr * p.grad
            p.grad = None
    return weight, bias

# %% right learning_rate_sweep: all rates at once, one column each
def learning_rate_sweep(X, y, rates, num_steps):
    A = torch.cat([X, torch.ones_like(y)], 1)
    T = A.new_zeros(A.shape[1], len(rates))
    for _ in range(num_steps):
        T = T - A.new_tensor(rates) * (A.T @ (A @ T - y)) / len(A)
    return (A @ T - y).square().mean(0) / 2

# %% wrong learning_rate_sweep carried-over: the parameters are not reset between rates
def learning_rate_sweep(X, y, rates, num_steps):
    w, b, out = torch.zeros(X.shape[1], 1), torch.zeros(1), []
    for eta in rates:
        for _ in range(num_steps):
            gw, gb = linreg_gradient(X, y, w, b)
            w, b = w - eta * gw, b - eta * gb
        out.append(squared_loss(linreg(X, w, b), y).mean())
    return out

# %% wrong learning_rate_sweep too-early: reports the loss from before the last step
def learning_rate_sweep(X, y, rates, num_steps):
    def run(lr):
        ps = [torch.zeros(s, requires_grad=True) for s in ((X.shape[1], 1), (1,))]
        for _ in range(num_steps):
            loss = squared_loss(linreg(X, *ps), y).mean()
            loss.backward()
            sgd(ps, lr, 1)
        return loss.item()
    return list(map(run, rates))

# %% wrong learning_rate_sweep random-start: starts from random weights
def learning_rate_sweep(X, y, rates, num_steps):
    return [train_linreg(X, y, *init_linreg(X.shape[1]), r, len(X), num_steps)[-1] for r in rates]

# %% wrong learning_rate_sweep fixed-size: uses minibatches of 10
def learning_rate_sweep(X, y, rates, num_steps):
    final = []
    for lr in rates:
        w = torch.zeros(X.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        final.append(train_linreg(X, y, w, b, lr, 10, num_steps)[-1])
    return final

# %% wrong learning_rate_sweep result-doubled: reports the mean squared error, without the half
def learning_rate_sweep(X, y, rates, num_steps):
    fits = [repaired_descent(X, y.flatten(), a, num_steps) for a in rates]
    return [((X @ w + b - y) ** 2).mean().item() for w, b in fits]

# %% wrong learning_rate_sweep round-too-few+bias-frozen: TWO the bias is never updated; and one step too few
def learning_rate_sweep(X, y, rates, num_steps):
    J = torch.zeros(len(rates))
    for i, alpha in enumerate(rates):
        w, b = torch.zeros(X.shape[1], 1), torch.zeros(1)
        for t in range(1, num_steps):
            w -= alpha * linreg_gradient(X, y, w, b)[0]
        J[i] = squared_loss(X @ w + b, y).mean()
    return J

# %% wrong learning_rate_sweep not-a-list: TWO steps on the summed gradient; and returns a dict
def learning_rate_sweep(X, y, rates, num_steps):
    results = {}
    for lr in rates:
        w, b = torch.zeros(X.shape[1], 1), 0.0
        for _ in range(num_steps):
            r = X @ w + b - y
            w, b = w - lr * X.T @ r, b - lr * r.sum()
        results[lr] = squared_loss(X @ w + b, y).mean().item()
    return results

# %% right gradient_scatter: reshaped per-example gradients
def gradient_scatter(X, y, w, b, batch_size):
    G = (X * (X @ w + b - y)).reshape(-1, batch_size, X.shape[1]).mean(1)
    return (G - G.mean(0)).square().sum(1).mean().sqrt()

# %% wrong gradient_scatter shuffled: shuffles the rows with data_iter
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    sq = [(linreg_gradient(a, c, w, b)[0] - g).pow(2).sum() for a, c in data_iter(batch_size, X, y)]
    return (sum(sq) / len(sq)) ** 0.5

# %% wrong gradient_scatter mean-distance: the mean distance, not the root mean square
def gradient_scatter(X, y, w, b, batch_size):
    g, _ = linreg_gradient(X, y, w, b)
    parts = zip(X.split(batch_size), y.split(batch_size))
    return torch.stack([torch.dist(linreg_gradient(a, c, w, b)[0], g) for a, c in parts]).mean()

# %% wrong gradient_scatter one-batch-fewer: var divides by K - 1
def gradient_scatter(X, y, w, b, batch_size):
    G = torch.hstack([linreg_gradient(X[i:i + batch_size], y[i:i + batch_size], w, b)[0] for i in range(0, len(X), batch_size)])
    return G.var(dim=1).sum().sqrt().item()

# %% wrong gradient_scatter per-entry: averages over the entries as well as the batches
def gradient_scatter(X, y, w, b, batch_size):
    full = linreg_gradient(X, y, w, b)[0]
    gs = torch.stack([linreg_gradient(X[i], y[i], w, b)[0] for i in torch.arange(len(X)).split(batch_size)])
    return torch.sqrt(torch.mean((gs - full) ** 2))

# %% wrong gradient_scatter piece-number-as-row: batch k starts at row k, so the batches overlap
def gradient_scatter(X, y, w, b, batch_size):
    K, total = len(X) // batch_size, 0
    g = linreg_gradient(X, y, w, b)[0]
    for k in range(K):
        gk = linreg_gradient(X[k:k + batch_size], y[k:k + batch_size], w, b)[0]
        total += torch.norm(gk - g) ** 2
    return (total / K) ** 0.5

# %% wrong gradient_scatter no-root+bias-included: TWO includes the bias gradient; and omits the root
def gradient_scatter(X, y, w, b, batch_size):
    gw, gb = linreg_gradient(X, y, w, b)
    d = []
    for Xk, yk in zip(X.split(batch_size), y.split(batch_size)):
        hw, hb = linreg_gradient(Xk, yk, w, b)
        d.append(float(((hw - gw)**2).sum() + (hb - gb)**2))
    return sum(d) / len(d)

# %% wrong gradient_scatter function-scope: TWO squares the sum of the entries; and divides by n, not K
def gradient_scatter(X, y, w, b, batch_size):
    g, acc = linreg_gradient(X, y, w, b)[0], 0.0
    for i in range(0, len(y), batch_size):
        s = slice(i, i + batch_size)
        acc += torch.sum(linreg_gradient(X[s], y[s], w, b)[0] - g) ** 2
    return torch.sqrt(acc / len(y))

# %% right fit_under_noise: plain floats and Python's max
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    wh, bh = least_squares(X, y)
    gaps = (wh - w).flatten().tolist() + [float(bh) - float(b)]
    return squared_loss(X @ wh + bh, y).mean().item(), max(map(abs, gaps))

# %% wrong fit_under_noise bias-ignored: the bias is left out of the error
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + noise * sigma
    coef, icpt = least_squares(X, y)
    return squared_loss(X @ coef + icpt, y).mean(), (coef - w).abs().max()

# %% wrong fit_under_noise loss-on-clean-labels: measures the loss on the clean labels
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b)
    w2, b2 = least_squares(X, y + sigma * noise)
    return squared_loss(X @ w2 + b2, y).mean(), max((w2 - w).abs().max(), abs(b2 - b))

# %% wrong fit_under_noise signed-error: takes the absolute value after the maximum
def fit_under_noise(X, w, b, noise, sigma):
    y = X.mm(w) + b + sigma * noise
    W, B = least_squares(X, y)
    diff = torch.cat([(W - w).flatten(), (B - b).flatten()])
    return 0.5 * (X.mm(W) + B - y).pow(2).mean(), diff.max().abs()

# %% wrong fit_under_noise stray-draw: draws its own noise
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + torch.normal(0, sigma, noise.shape)
    wf, bf = least_squares(X, y)
    return squared_loss(X @ wf + bf, y).mean(), max((wf - w).abs().max(), abs(bf - b))

# %% wrong fit_under_noise changes-input: scales the caller's noise in place
def fit_under_noise(X, w, b, noise, sigma):
    noise *= sigma
    y = linreg(X, w, b) + noise
    wf, bf = least_squares(X, y)
    return squared_loss(X @ wf + bf, y).mean(), max((wf - w).abs().max(), abs(bf - b))

# %% wrong fit_under_noise no-half+extra-power: TWO scales the noise by sigma squared; and the loss lacks its half
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma**2 * noise
    u, c = least_squares(X, y)
    return ((X @ u + c - y)**2).mean(), max((u - w).abs().max(), abs(c - b))

# %% wrong fit_under_noise loss-of-truth+errors-combined: TWO the loss is that of the true model; and the weight and bias errors are added
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    w_hat, b_hat = least_squares(X, y)
    return squared_loss(linreg(X, w, b), y).mean(), (w_hat - w).abs().max() + abs(b_hat - b)

# %% right standardise: std_mean
def standardise(X, X_train):
    s, mu = torch.std_mean(X_train, dim=0, unbiased=False)
    return X.sub(mu).div(s)

# %% wrong standardise pooled: one mean and deviation for all columns
def standardise(X, X_train):
    return (X - torch.mean(X_train)) / torch.std(X_train)

# %% wrong standardise own-statistics: the deviation comes from X
def standardise(X, X_train):
    centred = X - X_train.mean(axis=0)
    return centred / centred.std(axis=0)

# %% wrong standardise brackets: missing brackets divide only the mean
def standardise(X, X_train):
    mu, sd = X_train.mean(0), X_train.std(0)
    return X - mu / sd

# %% wrong standardise changes-input: writes into the caller's X through an alias
def standardise(X, X_train):
    Z = X[:]
    for j, col in enumerate(X_train.T):
        Z[:, j] = (X[:, j] - col.mean()) / col.std()
    return Z

# %% wrong standardise sum-for-mean: divides by the root of the sum of squares, with no division by n
def standardise(X, X_train):
    m = X_train.sum(0) / len(X_train)
    return (X - m) / ((X_train - m) ** 2).sum(0).sqrt()

# %% wrong standardise own-statistics: TWO uses the statistics of X; and divides by the variance
def standardise(X, X_train):
    return (X - X.mean(dim=0)) / X.var(dim=0)

# %% wrong standardise by-range+changes-input: TWO changes X in place; and divides by the range
def standardise(X, X_train):
    spread = X_train.amax(0) - X_train.amin(0)
    X -= X_train.mean(0)
    X /= spread
    return X

# %% right flatten_images: true division promotes to float32
def flatten_images(images):
    return torch.flatten(images, 1) / 255

# %% wrong flatten_images divides-by-256: divides by 256
def flatten_images(images):
    n, h, w = images.shape
    return images.reshape(n, h * w).float() / 2**8

# %% wrong flatten_images scale-depends-on-data: scales by the data's maximum
def flatten_images(images):
    x = images.to(torch.float32).flatten(start_dim=1)
    return x / x.max()

# %% wrong flatten_images fixed-size: assumes 28 by 28
def flatten_images(images):
    return images.reshape(-1, 28 * 28).type(torch.float32) / 255.0

# %% wrong flatten_images column-by-column: reads column by column
def flatten_images(images):
    return torch.stack([im.T.reshape(-1) for im in images]).float() / 255

# %% wrong flatten_images dtype: Python's float gives float64
def flatten_images(images):
    return images.to(float).reshape(len(images), -1) / 255

# %% wrong flatten_images images-merged+not-scaled: TWO flattens the batch axis too; and does not scale
def flatten_images(images):
    return images.flatten().float()

# %% wrong flatten_images integer-division: TWO floor division; and one image per column [effect images-merged]
def flatten_images(images):
    return (images.reshape(len(images), -1).T // 255).float()

# %% right class_scores: addmm
def class_scores(X, W, b):
    return torch.addmm(b, X, W)

# %% wrong class_scores probabilities-for-scores: returns probabilities
def class_scores(X, W, b):
    z = torch.exp(X @ W + b)
    return z / z.sum(1, keepdim=True)

# %% wrong class_scores transpose-misplaced: transposes W
def class_scores(X, W, b):
    return X.matmul(W.t()) + b

# %% wrong class_scores broadcast: the bias is made a column
def class_scores(X, W, b):
    return X @ W + b.reshape(-1, 1)

# %% wrong class_scores cuts-gradient: torch.tensor on Python numbers cuts the graph
def class_scores(X, W, b):
    return torch.tensor([(x @ W + b).tolist() for x in X])

# %% wrong class_scores ready-made: uses the refused F.linear
def class_scores(X, W, b):
    return F.linear(X, W.T, b)

# %% wrong class_scores parameter-unused: TWO no bias; and applies a ReLU
def class_scores(X, W, b):
    return torch.relu(X.mm(W))

# %% wrong class_scores default-axis: TWO the result is q by n; and every class gets the first bias
def class_scores(X, W, b):
    return torch.stack([X @ W[:, j] + b[0] for j in range(W.shape[1])])

# %% right first_loss: asks cross_entropy
def first_loss(num_classes):
    return F.cross_entropy(torch.zeros(1, num_classes), torch.tensor([0])).item()

# %% wrong first_loss sign: the minus is missing
def first_loss(num_classes):
    p = 1 / num_classes
    return math.log(p)

# %% wrong first_loss log-base: a base 2 logarithm
def first_loss(num_classes):
    return -sum(math.log2(1 / num_classes) / num_classes for _ in range(num_classes))

# %% wrong first_loss every-class-counted: weights the log by the probability
def first_loss(num_classes):
    p = 1.0 / num_classes
    return -p * math.log(p)

# %% wrong first_loss not-a-tensor: torch.log cannot take a Python number
def first_loss(num_classes):
    return torch.log(num_classes).item()

# %% wrong first_loss every-class-counted: sums minus the log over all classes
def first_loss(num_classes):
    return -torch.ones(num_classes).softmax(0).log().sum().item()

# %% wrong first_loss sign+log-base: TWO a base 10 logarithm; and no minus
def first_loss(num_classes):
    return math.log10(1 / num_classes)

# %% wrong first_loss parameter-unused: TWO assumes ten classes; and leaves out the logarithm
def first_loss(num_classes):
    return 1 - 1 / 10

# %% right accuracy: a Python loop
def accuracy(y_hat, y):
    return sum(row.index(max(row)) == label for row, label in zip(y_hat.tolist(), y.tolist()))

# %% wrong accuracy fraction: the share, not the count
def accuracy(y_hat, y):
    return y_hat.argmax(-1).eq(y).float().mean().item()

# %% wrong accuracy values-or-positions: compares the highest values, not their positions
def accuracy(y_hat, y):
    pred, _ = torch.max(y_hat, 1)
    return int((pred == y).sum())

# %% wrong accuracy broadcast: keepdim broadcasts the comparison to n by n
def accuracy(y_hat, y):
    pred = y_hat.argmax(dim=1, keepdim=True)
    return pred.eq(y).sum().item()

# %% wrong accuracy half-as-threshold: tests the true class against 0.5 instead of the maximum
def accuracy(y_hat, y):
    return (y_hat[range(len(y)), y] > 0.5).sum()

# %% wrong accuracy counts-all: len counts every comparison, not the true ones
def accuracy(y_hat, y):
    hits = torch.argmax(y_hat, axis=1) == y
    return len(hits)

# %% wrong accuracy no-axis+fraction: TWO argmax over the whole table; and divides by n
def accuracy(y_hat, y):
    return (torch.argmax(y_hat) == y).sum() / len(y)

# %% wrong accuracy: TWO numbers the classes from 1; and returns a percentage
def accuracy(y_hat, y):
    cls = y_hat.argmax(1) + 1
    return 100 * (cls == y).sum().item() / len(y)

# %% right evaluate_model: joins all the scores first
@torch.no_grad()
def evaluate_model(model, batches):
    outs, ys = zip(*[(model(X), y) for X, y in batches])
    O, Y = torch.cat(outs), torch.cat(ys)
    return F.cross_entropy(O, Y).item(), float(accuracy(O, Y)) / len(Y)

# %% wrong evaluate_model mean-of-means: averages the batch means
def evaluate_model(model, batches):
    rows = []
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            rows.append([F.cross_entropy(o, y).item(), float(accuracy(o, y)) / len(y)])
    return tuple(torch.tensor(rows).mean(0).tolist())

# %% wrong evaluate_model assumes-a-module: calls eval(), which a plain function lacks
def evaluate_model(model, batches):
    model.eval()
    L = c = n = 0
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            L += F.cross_entropy(o, y, reduction="sum").item()
            c += float(accuracy(o, y))
            n += len(y)
    return L / n, c / n

# %% wrong evaluate_model recording-left-off: never turns autograd on again
def evaluate_model(model, batches):
    torch.set_grad_enabled(False)
    losses, hits = [], []
    for X, y in batches:
        o = model(X)
        losses += F.cross_entropy(o, y, reduction="none").tolist()
        hits += (o.argmax(1) == y).tolist()
    return sum(losses) / len(losses), sum(hits) / len(hits)

# %% wrong evaluate_model divided-twice: sums batch means and divides by the number of examples
def evaluate_model(model, batches):
    crit = nn.CrossEntropyLoss()
    running = correct = seen = 0
    with torch.no_grad():
        for inputs, targets in batches:
            logits = model(inputs)
            running += crit(logits, targets).item()
            correct += int(accuracy(logits, targets))
            seen += targets.numel()
    return running / seen, correct / seen

# %% wrong evaluate_model graph-recorded: detaches afterwards, so autograd records while the model runs
def evaluate_model(model, batches):
    t = torch.zeros(3)
    for X, y in batches:
        o = model(X).detach()
        t += torch.tensor([F.cross_entropy(o, y).item() * len(y), float(accuracy(o, y)), len(y)])
    return (t[0] / t[2]).item(), (t[1] / t[2]).item()

# %% wrong evaluate_model loss-as-tensor+double-softmax: TWO softmax before the cross-entropy; and returns tensors
def evaluate_model(model, batches):
    L = c = n = 0
    with torch.no_grad():
        for X, y in batches:
            p = model(X).softmax(1)
            L += F.cross_entropy(p, y, reduction="sum")
            c += (p.argmax(1) == y).sum()
            n += len(y)
    return L / n, c / n

# %% wrong evaluate_model extra-factor+graph-recorded: TWO multiplies the count by the batch size; and autograd records
def evaluate_model(model, batches):
    loss = acc = n = 0
    for X, y in batches:
        out, m = model(X), len(X)
        loss += m * F.cross_entropy(out, y).item()
        acc += m * float(accuracy(out, y))
        n += m
    return loss / n, acc / n

# %% right scratch_epoch: autograd.grad and a list of losses
def scratch_epoch(W, b, batches, lr):
    seen = []
    for X, y in batches:
        each = F.cross_entropy(class_scores(X, W, b), y, reduction="none")
        grads = torch.autograd.grad(each.mean(), [W, b])
        with torch.no_grad():
            for p, g in zip([W, b], grads):
                p -= lr * g
        seen += each.tolist()
    return sum(seen) / len(seen)

# %% wrong scratch_epoch divided-twice: divides the mean's gradient by the batch size again
def scratch_epoch(W, b, batches, lr):
    total = n = 0
    for X, y in batches:
        l = F.cross_entropy(X @ W + b, y)
        l.backward()
        with torch.no_grad():
            for p in (W, b):
                p -= lr * p.grad / len(y)
                p.grad.zero_()
        total, n = total + l.item() * len(y), n + len(y)
    return total / n

# %% wrong scratch_epoch gradients-pile-up: clears the gradients only once per epoch
def scratch_epoch(W, b, batches, lr):
    W.grad = b.grad = None
    s = count = 0
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        loss.backward()
        with torch.no_grad():
            W.sub_(lr * W.grad)
            b.sub_(lr * b.grad)
        s += loss.item() * len(X)
        count += len(X)
    return s / count

# %% wrong scratch_epoch mean-of-means: the unweighted mean of batch losses
def scratch_epoch(W, b, batches, lr):
    def step(X, y):
        loss = F.cross_entropy(X @ W + b, y)
        loss.backward()
        with torch.no_grad():
            for p in W, b:
                p -= lr * p.grad
                p.grad = None
        return loss.item()
    history = [step(*pair) for pair in batches]
    return sum(history) / len(history)

# %% wrong scratch_epoch rebinds: rebinds W and b, so the caller's tensors do not move
def scratch_epoch(W, b, batches, lr):
    tot = n = 0
    for X, y in batches:
        J = F.cross_entropy(X @ W + b, y)
        dW, db = torch.autograd.grad(J, (W, b))
        W = (W - lr * dW).detach().requires_grad_()
        b = (b - lr * db).detach().requires_grad_()
        tot += J.item() * len(y)
        n += len(y)
    return tot / n

# %% wrong scratch_epoch measured-afterwards: measures the loss after the whole epoch
def scratch_epoch(W, b, batches, lr):
    net = lambda X: class_scores(X, W, b)
    for X, y in batches:
        F.cross_entropy(net(X), y).backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad = b.grad = None
    return evaluate_model(net, batches)[0]

# %% wrong scratch_epoch one-parameter-only: TWO steps on the summed loss; and never updates the bias
def scratch_epoch(W, b, batches, lr):
    total = n = 0
    for X, y in batches:
        loss = F.cross_entropy(X @ W + b, y, reduction="sum")
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
        W.grad = b.grad = None
        total += loss.item()
        n += len(y)
    return total / n

# %% wrong scratch_epoch double-softmax+last-batch-only: TWO softmax before the cross-entropy; and returns only the last batch's loss
def scratch_epoch(W, b, batches, lr):
    for X, y in batches:
        cost = F.cross_entropy(F.softmax(X @ W + b, dim=1), y)
        cost.backward()
        with torch.no_grad():
            for p in [W, b]:
                p -= lr * p.grad
                p.grad.zero_()
    return cost.item()

# %% right train_classifier: a Module subclass
class SoftmaxNet(nn.Module):
    def __init__(self, d, q):
        super().__init__()
        self.fc = nn.Linear(d, q)
        nn.init.zeros_(self.fc.weight)
        nn.init.zeros_(self.fc.bias)
    def forward(self, x):
        return self.fc(x.flatten(1))
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = SoftmaxNet(num_inputs, num_classes)
    opt = torch.optim.SGD(net.parameters(), lr)
    for _ in range(num_epochs):
        for X, y in batches:
            F.cross_entropy(net(X), y).backward()
            opt.step()
            opt.zero_grad()
    return net

# %% wrong train_classifier random-start: the bias keeps its random start
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    net[1].weight.data.fill_(0)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            F.cross_entropy(net(X), y).backward()
            opt.step()
    return net

# %% wrong train_classifier double-softmax: the network ends in a softmax layer
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes), nn.Softmax(dim=1))
    for p in model.parameters():
        nn.init.constant_(p, 0)
    optimizer, loss_fn = torch.optim.SGD(model.parameters(), lr=lr), nn.CrossEntropyLoss()
    for epoch in range(num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            loss_fn(model(X), y).backward()
            optimizer.step()
    return model

# %% wrong train_classifier no-flatten: flattens in the loop, so the returned network cannot take images
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Linear(num_inputs, num_classes)
    net.weight.data.zero_()
    net.bias.data.zero_()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            net.zero_grad()
            F.cross_entropy(net(X.reshape(-1, num_inputs)), y).backward()
            opt.step()
    return net

# %% wrong train_classifier parameter-not-held: replaces the parameters after the optimiser was built, so nothing trains
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    dense = nn.Linear(num_inputs, num_classes)
    net = nn.Sequential(nn.Flatten(), dense)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    dense.weight = nn.Parameter(torch.zeros(num_classes, num_inputs))
    dense.bias = nn.Parameter(torch.zeros(num_classes))
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            F.cross_entropy(net(X), y).backward()
            opt.step()
    return net

# %% wrong train_classifier one-epoch: returns after the first epoch
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    for p in net.parameters():
        p.data.zero_()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            trainer.zero_grad()
            nn.CrossEntropyLoss()(net(X), y).backward()
            trainer.step()
        return net

# %% wrong train_classifier random-start+optimiser-options: TWO a random start; and uses momentum
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    opt = torch.optim.SGD(net.parameters(), lr=lr, momentum=0.9)
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            F.cross_entropy(net(X), y).backward()
            opt.step()
    return net

# %% wrong train_classifier not-cleared+scaled-again: TWO scales the inputs again; and never clears the gradients
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    for p in net.parameters():
        nn.init.zeros_(p)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            F.cross_entropy(net(X / 255), y).backward()
            opt.step()
    return net

# %% right repaired_classifier: log_softmax with nll_loss
def repaired_classifier(net, batches, lr):
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for X, y in batches:
        opt.zero_grad()
        F.nll_loss(net(flatten_images(X)).log_softmax(1), y).backward()
        opt.step()

# %% wrong repaired_classifier not-scaled: the pixels are still unscaled
def repaired_classifier(net, batches, lr):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        trainer.zero_grad()
        F.cross_entropy(net(pictures.flatten(1).float()), answers).backward()
        trainer.step()

# %% wrong repaired_classifier gradients-pile-up: zero_grad was deleted rather than moved
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        cost = criterion(net(flatten_images(pictures)), answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier nll-without-logarithm: gives NLLLoss probabilities, not their logarithms
def repaired_classifier(net, batches, lr):
    criterion = nn.NLLLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        output = net(flatten_images(pictures)).softmax(dim=1)
        trainer.zero_grad()
        criterion(output, answers).backward()
        trainer.step()

# %% wrong repaired_classifier extra-division: scales by 255 twice
def repaired_classifier(net, batches, lr):
    opt = torch.optim.SGD(net.parameters(), lr)
    for imgs, y in batches:
        rows = flatten_images(imgs) / 255.0
        net.zero_grad()
        F.cross_entropy(net(rows), y).backward()
        opt.step()

# %% wrong repaired_classifier not-scaled: standardises each batch instead of dividing by 255
def repaired_classifier(net, batches, lr):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        rows = (rows - rows.mean()) / rows.std()
        trainer.zero_grad()
        F.cross_entropy(net(rows), answers).backward()
        trainer.step()

# %% wrong repaired_classifier step-without-gradient+softmax-before-loss: TWO the softmax is still there; and zero_grad still comes between backward and step
def repaired_classifier(net, batches, lr):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        output = torch.softmax(net(flatten_images(pictures)), -1)
        F.cross_entropy(output, answers).backward()
        trainer.zero_grad()
        trainer.step()

# %% wrong repaired_classifier not-scaled+summed-loss: TWO sums the loss; and the scaling's result is discarded
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.flatten(1).float()
        rows.div(255)
        trainer.zero_grad()
        criterion(net(rows), answers).backward()
        trainer.step()

# %% right confusion_matrix: a product of one-hot matrices
def confusion_matrix(predicted, y, num_classes):
    return F.one_hot(y, num_classes).T @ F.one_hot(predicted, num_classes)

# %% wrong confusion_matrix transposed: rows and columns are swapped
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes, dtype=torch.long)
    for i, j in zip(predicted, y):
        C[i, j] += 1
    return C

# %% wrong confusion_matrix repeats-counted-once: indexed += counts a repeated pair once
def confusion_matrix(predicted, y, num_classes):
    cm = y.new_zeros((num_classes, num_classes))
    cm[y, predicted] += 1
    return cm

# %% wrong confusion_matrix width-from-labels: bincount lacks minlength
def confusion_matrix(predicted, y, num_classes):
    return torch.bincount(num_classes * y + predicted).view(num_classes, num_classes)

# %% wrong confusion_matrix one-row-repeated: all rows are the same list
def confusion_matrix(predicted, y, num_classes):
    tab = [[0] * num_classes] * num_classes
    for k in range(len(y)):
        tab[int(y[k])][int(predicted[k])] += 1
    return torch.tensor(tab)

# %% wrong confusion_matrix size-from-data: keeps only the classes that occur
def confusion_matrix(predicted, y, num_classes):
    levels = torch.cat([y, predicted]).unique()
    return torch.tensor([[int(((y == i) & (predicted == j)).sum()) for j in levels] for i in levels])

# %% wrong confusion_matrix product-transposed+shares-for-counts: TWO transposed; and gives shares, not counts
def confusion_matrix(predicted, y, num_classes):
    I = torch.eye(num_classes)
    return I[predicted].T @ I[y] / len(y)

# %% wrong confusion_matrix counts-from-one: TWO shifts the indices by one; and skips the first example
def confusion_matrix(predicted, y, num_classes):
    M = torch.zeros(num_classes, num_classes)
    for k in range(1, len(y)):
        M[y[k] - 1, predicted[k] - 1] += 1
    return M

# %% right worst_mistakes: Python's sorted
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction="none").tolist()
    bad = [i for i in range(len(y)) if scores[i].argmax() != y[i]]
    return sorted(bad, key=lambda i: -loss[i])[:k]

# %% wrong worst_mistakes positions-among-mistakes: returns positions among the mistakes, not row numbers
def worst_mistakes(scores, y, k):
    mask = scores.argmax(1) != y
    return F.cross_entropy(scores, y, reduction="none")[mask].argsort(descending=True)[:k]

# %% wrong worst_mistakes fewer-than-k: topk fails with fewer than k mistakes
def worst_mistakes(scores, y, k):
    rows, = torch.where(scores.argmax(1) != y)
    loss = F.cross_entropy(scores, y, reduction="none")
    return rows[loss[rows].topk(k).indices]

# %% wrong worst_mistakes ranks-by-raw-score: ranks by the true class's raw score, not the loss
def worst_mistakes(scores, y, k):
    rows = (scores.argmax(1) != y).nonzero().flatten()
    return rows[scores[rows, y[rows]].argsort()][:k].tolist()

# %% wrong worst_mistakes right-ones-fill-up: zeroes the right rows, which then fill up the list
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction="none") * scores.argmax(1).ne(y)
    return torch.sort(loss, descending=True)[1][:k]

# %% wrong worst_mistakes filtered-too-late: cuts to k before dropping the right rows
def worst_mistakes(scores, y, k):
    logp = scores.log_softmax(1).gather(1, y[:, None])[:, 0]
    return [i for i in logp.argsort()[:k].tolist() if scores[i].argmax() != y[i]]

# %% wrong worst_mistakes not-filtered+wrong-ranking: TWO sorts by rising loss; and keeps rightly classified rows
def worst_mistakes(scores, y, k):
    ce = scores.logsumexp(1) - scores[torch.arange(len(y)), y]
    return torch.argsort(ce)[:k]

# %% wrong worst_mistakes: TWO ranks by confidence in the prediction; and returns a column
def worst_mistakes(scores, y, k):
    conf, pred = scores.softmax(1).max(1)
    bad = pred != y
    return bad.nonzero()[conf[bad].argsort(descending=True)[:k]]

# %% right load_array: a list of row pairs as the data set
def load_array(data_arrays, batch_size, is_train=True):
    pairs = list(zip(*data_arrays))
    return DataLoader(pairs, batch_size, bool(is_train))

# %% wrong load_array no-dataset: the tuple of tensors goes to DataLoader without a TensorDataset
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    ds = (X, y)
    return DataLoader(dataset=ds, batch_size=batch_size, shuffle=is_train)

# %% wrong load_array shuffles-once: shuffles once when the loader is made, so every epoch has the same order
def load_array(data_arrays, batch_size, is_train=True):
    x_all, y_all = data_arrays
    if is_train:
        idx = torch.randperm(len(x_all))
        x_all, y_all = x_all[idx], y_all[idx]
    return DataLoader(TensorDataset(x_all, y_all), batch_size=batch_size)

# %% wrong load_array drops-last: drops the short last batch in training
def load_array(data_arrays, batch_size, is_train=True):
    options = dict(batch_size=batch_size)
    if is_train:
        options.update(shuffle=True, drop_last=True)
    return DataLoader(TensorDataset(*data_arrays), **options)

# %% wrong load_array not-a-loader: returns a one-pass iterator instead of the DataLoader
def load_array(data_arrays, batch_size, is_train=True):
    ds = TensorDataset(data_arrays[0], data_arrays[1])
    dl = DataLoader(ds, batch_size, shuffle=is_train)
    return iter(dl)

# %% wrong load_array with-replacement: the sampler draws with replacement, so rows repeat or are missed
def load_array(data_arrays, batch_size, is_train=True):
    table = TensorDataset(*data_arrays)
    sampler = torch.utils.data.RandomSampler(table, replacement=True) if is_train else None
    return DataLoader(table, batch_size=batch_size, sampler=sampler)

# %% wrong load_array batch-size+shuffles-test-data: TWO always shuffles; and the batch size is fixed at 10
def load_array(data_arrays, batch_size, is_train=True):
    dataset = TensorDataset(*data_arrays)
    loader = DataLoader(dataset, batch_size=10, shuffle=True)
    return loader

# %% wrong load_array drops-last: TWO labels come before features; and the short last batch is dropped
def load_array(data_arrays, batch_size, is_train=True):
    x, y = data_arrays
    return DataLoader(TensorDataset(y, x), batch_size=batch_size, shuffle=is_train, drop_last=True)

# %% right linear_net: empty container and append, Keras-like
def linear_net(num_inputs, num_outputs):
    model = nn.Sequential()
    model.append(nn.Linear(out_features=num_outputs, in_features=num_inputs))
    return model

# %% wrong linear_net tuple-not-unpacked: layers passed as a list
def linear_net(num_inputs, num_outputs):
    model = nn.Sequential([
        nn.Linear(num_inputs, num_outputs),
    ])
    return model

# %% wrong linear_net sizes-swapped: input and output sizes swapped
def linear_net(num_inputs, num_outputs):
    weight_shape = (num_outputs, num_inputs)
    return nn.Sequential(nn.Linear(*weight_shape))

# %% wrong linear_net fixed-size: an extra input for the intercept
def linear_net(num_inputs, num_outputs):
    p = num_inputs + 1
    fit = nn.Sequential(nn.Linear(p, num_outputs, bias=True))
    return fit

# %% wrong linear_net no-bias: bias=0 switches the bias off
def linear_net(num_inputs, num_outputs):
    dense = nn.Linear(num_inputs, num_outputs, bias=0)
    return nn.Sequential(dense)

# %% wrong linear_net none-assigned: returns the result of add_module, which is None
def linear_net(num_inputs, num_outputs):
    net = nn.Sequential()
    net = net.add_module("linear", nn.Linear(num_inputs, num_outputs))
    return net

# %% wrong linear_net bare-layer+fixed-size: TWO a bare layer with no Sequential; and one output whatever num_outputs is
def linear_net(num_inputs, num_outputs):
    net = nn.Linear(num_inputs, 1)
    return net

# %% wrong linear_net extra-layers: TWO an extra ReLU; and no bias
def linear_net(num_inputs, num_outputs):
    layers = [nn.Linear(num_inputs, num_outputs, bias=False), nn.ReLU()]
    return nn.Sequential(*layers)

# %% right init_net: load_state_dict copies in place
def init_net(net, sd):
    layer = net[0]
    layer.load_state_dict({"weight": sd * torch.randn(layer.weight.shape), "bias": torch.zeros(layer.out_features)})

# %% wrong init_net sd-as-mean: sd is passed in the position of the mean
def init_net(net, sd):
    W, b = net.parameters()
    nn.init.normal_(W, sd)
    nn.init.zeros_(b)

# %% wrong init_net uniform-or-normal: uniform rand instead of normal randn
def init_net(net, sd):
    with torch.no_grad():
        net[0].weight[:] = sd * torch.rand(net[0].weight.size())
        net[0].bias[:] = 0

# %% wrong init_net constant-weights: one random number fills the whole weight
def init_net(net, sd):
    import random
    nn.init.constant_(net[0].weight, random.gauss(0, sd))
    nn.init.constant_(net[0].bias, 0)

# %% wrong init_net weights-untouched: rebinds local names, so the layer is unchanged
def init_net(net, sd):
    w = net[0].weight
    b = net[0].bias
    with torch.no_grad():
        w = torch.normal(0, sd, w.shape)
        b = torch.zeros(b.shape)

# %% wrong init_net bias-not-zero: zero_ is named but not called, so the bias stays random
def init_net(net, sd):
    net[0].weight.data.normal_(0, sd)
    net[0].bias.data.zero_

# %% wrong init_net new-parameters+sd-as-variance: TWO replaces the parameter objects; and scales by the variance
def init_net(net, sd):
    fc = net[0]
    fc.weight = nn.Parameter(torch.randn_like(fc.weight) * sd**2)
    fc.bias = nn.Parameter(torch.zeros_like(fc.bias))

# %% wrong init_net bias-other-values+sd-not-used: TWO sd is fixed at 0.01; and the bias gets noise too
def init_net(net, sd):
    for param in net.parameters():
        nn.init.normal_(param, mean=0.0, std=0.01)

# %% right read_parameters: through Python lists
def read_parameters(net):
    w, b = (torch.tensor(p.tolist(), dtype=p.dtype) for p in net.parameters())
    return w.t(), b

# %% wrong read_parameters shares-memory: state_dict tensors share memory with the network
def read_parameters(net):
    w, b = net.state_dict().values()
    return w.transpose(0, 1), b

# %% wrong read_parameters reshape-for-transpose: reshape instead of transpose
def read_parameters(net):
    lin = net[0]
    w = lin.weight.detach().clone().reshape(lin.in_features, lin.out_features)
    return w, lin.bias.detach().clone()

# %% wrong read_parameters still-tracked: cloned but not detached
def read_parameters(net):
    return torch.clone(net[0].weight.T), torch.clone(net[0].bias)

# %% wrong read_parameters shares-memory: the bias is not copied
def read_parameters(net):
    w = net[0].weight.data.t().clone()
    b = net[0].bias.data
    return (w, b)

# %% wrong read_parameters frozen: freezes the network's own parameters while reading them
def read_parameters(net):
    layer = net[0]
    w = layer.weight.requires_grad_(False).clone()
    b = layer.bias.requires_grad_(False).clone()
    return w.T, b

# %% wrong read_parameters stored-layout+shares-memory: TWO no transpose; and detached without a copy
def read_parameters(net):
    coefs = [p.detach() for p in net.parameters()]
    return coefs[0], coefs[1]

# %% wrong read_parameters result-shape+still-tracked: TWO the bias is made a row of shape (1, q); and the copies still require a gradient
def read_parameters(net):
    W = net[0].weight.clone().permute(1, 0)
    B = net[0].bias.clone().reshape(1, -1)
    return W, B

# %% right mean_and_sum_loss: both flattened, generator over reductions
def mean_and_sum_loss(y_hat, y):
    return tuple(nn.MSELoss(reduction=r)(y_hat.ravel(), y.ravel()) for r in ["mean", "sum"])

# %% wrong mean_and_sum_loss broadcast: the result of reshape is discarded, so flat labels broadcast
def mean_and_sum_loss(y_hat, y):
    y.reshape(y_hat.shape)
    mse = nn.MSELoss()
    sse = nn.MSELoss(reduction="sum")
    return mse(y_hat, y), sse(y_hat, y)

# %% wrong mean_and_sum_loss default-is-mean: the reduction is passed positionally as size_average, so both are means
def mean_and_sum_loss(y_hat, y):
    target = y.view_as(y_hat)
    return nn.MSELoss("mean")(y_hat, target), nn.MSELoss("sum")(y_hat, target)

# %% wrong mean_and_sum_loss axis-added-twice: always unsqueezes, so column labels become three-dimensional and broadcast
def mean_and_sum_loss(y_hat, y):
    sq = nn.MSELoss(reduction="none")(y_hat, y.unsqueeze(1))
    return sq.mean(), sq.sum()

# %% wrong mean_and_sum_loss cuts-gradient: wrapping in torch.tensor cuts the graph
def mean_and_sum_loss(y_hat, y):
    rss = ((y_hat - y.reshape(-1, 1)) ** 2).sum()
    return torch.tensor(rss / len(y)), torch.tensor(rss)

# %% wrong mean_and_sum_loss count-off-by-one: the mean divides by n - 1
def mean_and_sum_loss(y_hat, y):
    res = y.flatten() - y_hat.flatten()
    SSE = res @ res
    MSE = SSE / (res.numel() - 1)
    return MSE, SSE

# %% wrong mean_and_sum_loss half+broadcast: TWO keeps the half; and flat labels broadcast
def mean_and_sum_loss(y_hat, y):
    l = 0.5 * (y_hat - y) ** 2
    return torch.mean(l), torch.sum(l)

# %% wrong mean_and_sum_loss mean-and-sum-swapped: TWO sum comes before mean; and item gives floats that are not differentiable
def mean_and_sum_loss(y_hat, y):
    total = nn.functional.mse_loss(y_hat, y.reshape(-1, 1), reduction="sum").item()
    return total, total / y.shape[0]

# %% right read_gradients: autograd.grad
def read_gradients(net, loss, X, y):
    return torch.autograd.grad(loss(net(X), y), [net[0].weight, net[0].bias])

# %% wrong read_gradients gradients-pile-up: old gradients are not cleared
def read_gradients(net, loss, X, y):
    net.train()
    J = loss(net(X), y)
    J.backward()
    return tuple(p.grad.clone() for p in net.parameters())

# %% wrong read_gradients no-gradient-yet: zeroes grad while it is still None on a new network
def read_gradients(net, loss, X, y):
    for p in net.parameters():
        p.grad.zero_()
    loss(net(X), y).backward()
    return net[0].weight.grad.clone(), net[0].bias.grad.clone()

# %% wrong read_gradients transposed-gradient: the weight's gradient is transposed
def read_gradients(net, loss, X, y):
    net.zero_grad()
    out = net(X)
    loss(out, y).backward()
    dw = net[0].weight.grad.detach().clone().T
    db = net[0].bias.grad.detach().clone()
    return dw, db

# %% wrong read_gradients ignores-loss: ignores the given loss and uses MSELoss
def read_gradients(net, loss, X, y):
    criterion = nn.MSELoss()
    net.zero_grad()
    criterion(net(X), y).backward()
    fc = net[0]
    return fc.weight.grad, fc.bias.grad

# %% wrong read_gradients gradients-pile-up: clears only the weight's old gradient
def read_gradients(net, loss, X, y):
    w, b = net[0].weight, net[0].bias
    if w.grad is not None:
        w.grad = None
    loss(net(X), y).backward()
    return w.grad, b.grad

# %% wrong read_gradients extra-division+not-called: TWO zero_grad is not called; and the gradients are divided by the batch size
def read_gradients(net, loss, X, y):
    net.zero_grad
    m = X.shape[0]
    loss(net(X), y).backward()
    return net[0].weight.grad / m, net[0].bias.grad / m

# %% wrong read_gradients takes-a-step: TWO takes an optimiser step that changes the parameters; and returns the bias's gradient first
def read_gradients(net, loss, X, y):
    opt = torch.optim.SGD(net.parameters(), lr=0.03)
    opt.zero_grad()
    loss(net(X), y).backward()
    opt.step()
    return net[0].bias.grad, net[0].weight.grad

# %% right optimizer_step: a closure
def optimizer_step(net, loss, optimizer, X, y):
    def closure():
        optimizer.zero_grad()
        value = loss(net(X), y)
        value.backward()
        return value
    return optimizer.step(closure).item()

# %% wrong optimizer_step cleared-before-use: clears the gradients between backward and step
def optimizer_step(net, loss, optimizer, X, y):
    cost = loss(net(X), y)
    cost.backward()
    optimizer.zero_grad()
    optimizer.step()
    return cost.item()

# %% wrong optimizer_step loss-after-step: returns the loss after the update
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    loss(net(X), y).backward()
    optimizer.step()
    with torch.no_grad():
        return loss(net(X), y).item()

# %% wrong optimizer_step not-called: step is named but not called
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    pred = net(X)
    err = loss(pred, y)
    err.backward()
    optimizer.step
    return err.item()

# %% wrong optimizer_step extra-division: divides the loss by the batch size before backward
def optimizer_step(net, loss, optimizer, X, y):
    net.zero_grad()
    L = loss(net(X), y)
    (L / len(X)).backward()
    optimizer.step()
    return float(L.detach())

# %% wrong optimizer_step loss-as-tensor: returns a NumPy array instead of a float
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad(set_to_none=True)
    batch_loss = loss(net.forward(X), y)
    batch_loss.backward()
    optimizer.step()
    return batch_loss.detach().numpy()

# %% wrong optimizer_step gradients-pile-up+loss-as-tensor: TWO never clears the gradients; and returns a tensor
def optimizer_step(net, loss, optimizer, X, y):
    l = loss(net(X), y)
    l.backward()
    optimizer.step()
    return l.data

# %% wrong optimizer_step argument-overwritten+result-summed: TWO makes its own optimiser at 0.03; and returns the loss times the batch size
def optimizer_step(net, loss, optimizer, X, y):
    optimizer = torch.optim.SGD(net.parameters(), lr=0.03)
    optimizer.zero_grad()
    l = loss(net(X), y)
    l.backward()
    optimizer.step()
    return l.item() * X.size(0)

# %% right train_concise: inner helper and a comprehension
def train_concise(net, loader, features, labels, lr, num_epochs):
    mse, opt = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr)
    def epoch():
        for batch in loader:
            optimizer_step(net, mse, opt, *batch)
        with torch.no_grad():
            return (net(features) - labels).square().mean().item()
    return [epoch() for _ in range(num_epochs)]

# %% wrong train_concise running-loss: records the average of the batch losses instead of the loss at the epoch's end
def train_concise(net, loader, features, labels, lr, num_epochs):
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    history = {"loss": []}
    for epoch in range(num_epochs):
        seen = [optimizer_step(net, nn.MSELoss(), opt, xb, yb) for xb, yb in loader]
        history["loss"].append(sum(seen) / len(seen))
    return history["loss"]

# %% wrong train_concise one-epoch: one iterator for all epochs, empty after the first
def train_concise(net, loader, features, labels, lr, num_epochs):
    f = nn.MSELoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    steps = enumerate(loader)
    out = []
    for epoch in range(num_epochs):
        for i, (X, y) in steps:
            optimizer_step(net, f, opt, X, y)
        with torch.no_grad():
            out.append(f(net(features), labels).item())
    return out

# %% wrong train_concise own-start-or-rate: reinitialises the network first
def train_concise(net, loader, features, labels, lr, num_epochs):
    init_net(net, 0.01)
    loss = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    losses = [0.0] * num_epochs
    for k in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, trainer, X, y)
        with torch.no_grad():
            losses[k] = loss(net(features), labels).item()
    return losses

# %% wrong train_concise all-data-for-batch: each step uses the whole data set instead of the batch
def train_concise(net, loader, features, labels, lr, num_epochs):
    crit = nn.MSELoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    result = []
    while len(result) < num_epochs:
        for X, y in loader:
            optimizer_step(net, crit, opt, features, labels)
        with torch.no_grad():
            result += [crit(net(features), labels).item()]
    return result

# %% wrong train_concise loop-shadows: the batch loop overwrites features and labels, so only the last batch is measured
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss_fn = nn.MSELoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    losses = []
    for epoch in range(num_epochs):
        for features, labels in loader:
            optimizer.zero_grad()
            loss_fn(net(features), labels).backward()
            optimizer.step()
        with torch.no_grad():
            losses.append(loss_fn(net(features), labels).item())
    return losses

# %% wrong train_concise: TWO one epoch too few; and the list holds tensors
def train_concise(net, loader, features, labels, lr, num_epochs):
    L = nn.MSELoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    J = []
    for it in range(1, num_epochs):
        for X, y in loader:
            optimizer_step(net, L, opt, X, y)
        with torch.no_grad():
            J.append(L(net(features), labels))
    return J

# %% wrong train_concise gradients-pile-up: TWO never clears the gradients; and records the loss before each epoch
def train_concise(net, loader, features, labels, lr, num_epochs):
    mse = nn.MSELoss()
    sgd = torch.optim.SGD(net.parameters(), lr=lr)
    log = []
    for _ in range(num_epochs):
        with torch.no_grad():
            log.append(mse(net(features), labels).item())
        for a, b in loader:
            mse(net(a), b).backward()
            sgd.step()
    return log

# %% right matching_lr: table of divisors
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr / {"mean": 2, "sum": 2 * batch_size}[reduction]

# %% wrong matching_lr brackets: missing brackets multiply by the batch size for the sum
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return scratch_lr / 2
    elif reduction == "sum":
        return scratch_lr / 2 * batch_size

# %% wrong matching_lr forgets-the-half: forgets the factor of two
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr if reduction == "mean" else scratch_lr / batch_size

# %% wrong matching_lr wrong-direction: doubles instead of halving
def matching_lr(scratch_lr, batch_size, reduction):
    eta = 2 * scratch_lr
    if reduction == "sum":
        eta /= batch_size
    return eta

# %% wrong matching_lr batch-size-misplaced: the two reductions are swapped
def matching_lr(scratch_lr, batch_size, reduction):
    n = batch_size if reduction == "mean" else 1
    return 0.5 * scratch_lr / n

# %% wrong matching_lr text-without-quotes: compares with the builtin sum, so the mean's rate is always returned
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == sum:
        lr = scratch_lr / (2 * batch_size)
    else:
        lr = scratch_lr / 2
    return lr

# %% wrong matching_lr forgets-the-half+wrong-direction: TWO no factor of two; and multiplies by the batch size for the sum
def matching_lr(scratch_lr, batch_size, reduction):
    rates = dict(mean=scratch_lr, sum=scratch_lr * batch_size)
    return rates[reduction]

# %% wrong matching_lr wrong-direction: TWO doubles instead of halving; and the batch size is fixed at 10
def matching_lr(scratch_lr, batch_size, reduction):
    n = 10
    if reduction == "mean":
        return scratch_lr * 2
    return scratch_lr * 2 / n

# %% right repaired_regression: reuses optimizer_step over repeated batches
def repaired_regression(net, batches, lr, num_epochs):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for inputs, targets in list(batches) * num_epochs:
        optimizer_step(net, nn.MSELoss(), trainer, inputs, targets[:, None])

# %% wrong repaired_regression broadcast: transposing flat labels does nothing, so they still broadcast
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="mean")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            cost = criterion(net(inputs), targets.t())
            cost.backward()
            trainer.step()

# %% wrong repaired_regression gradients-pile-up: gradients are still cleared only once per epoch
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            criterion(net(inputs).squeeze(1), targets).backward()
            trainer.step()
        trainer.zero_grad()

# %% wrong repaired_regression wrong-size: divides the sum by the number of batches instead of the batch size
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            cost = criterion(net(inputs), targets.view(-1, 1)) / len(batches)
            cost.backward()
            trainer.step()

# %% wrong repaired_regression belongs-in-loop: the step is moved out of the batch loop, one update per epoch
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for X, y in batches:
            cost = criterion(net(X).flatten(), y)
            cost.backward()
        trainer.step()

# %% wrong repaired_regression extra-operation: halves the learning rate as in matching_lr
def repaired_regression(net, batches, lr, num_epochs):
    trainer = torch.optim.SGD(net.parameters(), lr=matching_lr(lr, len(batches[0][1]), "mean"))
    for _ in range(num_epochs):
        for X, y in batches:
            optimizer_step(net, nn.MSELoss(), trainer, X, y.reshape(-1, 1))

# %% wrong repaired_regression summed-loss: TWO the loss is still summed; and the result of unsqueeze is discarded so labels broadcast
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            targets.unsqueeze(1)
            trainer.zero_grad()
            cost = criterion(net(inputs), targets)
            cost.backward()
            trainer.step()

# %% wrong repaired_regression gradients-pile-up+wrong-function: TWO shuffles the batches; and clears the gradients only once per epoch
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for i in torch.randperm(len(batches)).tolist():
            inputs, targets = batches[i]
            criterion(net(inputs), targets.reshape(-1, 1)).backward()
            trainer.step()

# %% right huber_loss: clamp, without cases
def huber_loss(y_hat, y, delta):
    a = (y_hat - y.reshape_as(y_hat)).abs()
    inner = a.clamp(max=delta)
    return inner * (a - inner / 2)

# %% wrong huber_loss signed-error: the condition tests the signed error
def huber_loss(y_hat, y, delta):
    e = y_hat - y.view(-1, 1)
    return torch.where(e <= delta, e**2 / 2, delta * (abs(e) - delta / 2))

# %% wrong huber_loss always-straight: takes the smaller of the two branches, which is always the line
def huber_loss(y_hat, y, delta):
    r = torch.abs(y.reshape(y_hat.shape) - y_hat)
    return torch.minimum(0.5 * r * r, delta * (r - 0.5 * delta))

# %% wrong huber_loss pieces-do-not-meet: the outer offset is delta / 2 instead of delta squared / 2
def huber_loss(y_hat, y, delta):
    err = (y_hat - y.reshape(-1, 1)).abs()
    small = (err <= delta).float()
    return small * err**2 / 2 + (1 - small) * (delta * err - delta / 2)

# %% wrong huber_loss wrong-condition: both masks are strict, so an error of exactly delta costs 0
def huber_loss(y_hat, y, delta):
    E = abs(y_hat - y.reshape(-1, 1))
    L = (E < delta) * (E**2 / 2) + (E > delta) * delta * (E - delta / 2)
    return L

# %% wrong huber_loss if-on-tensor: Python if on a whole tensor
def huber_loss(y_hat, y, delta):
    e = y_hat - y.reshape(y_hat.shape)
    if abs(e) <= delta:
        return e**2 / 2
    else:
        return delta * (abs(e) - delta / 2)

# %% wrong huber_loss reduced+curved-part-doubled: TWO averages the losses; and the quadratic part has no half
def huber_loss(y_hat, y, delta):
    error = y.view_as(y_hat) - y_hat
    is_small = error.abs() <= delta
    return torch.where(is_small, error.square(), delta * (error.abs() - 0.5 * delta)).mean()

# %% wrong huber_loss slope-of-one+broadcast: TWO flat labels broadcast; and the outer part is not multiplied by delta
def huber_loss(y_hat, y, delta):
    d = torch.abs(y_hat - y)
    return torch.where(d > delta, d - delta / 2, d.pow(2) / 2)

# %% right outlier_damage: one packed vector and a design matrix
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    A = torch.cat([features, torch.ones_like(features[:, :1])], 1)
    ends = []
    for y in clean, spoiled:
        beta = A.new_zeros(A.shape[1], 1).requires_grad_()
        for _ in range(num_steps):
            (g,) = torch.autograd.grad(loss(A @ beta, y), beta)
            beta = (beta - lr * g).detach().requires_grad_()
        ends.append(beta.detach())
    return torch.dist(*ends).item()

# %% wrong outlier_damage second-fit-continues: the second fit continues from the first
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    net = linear_net(features.shape[1], 1)
    init_net(net, 0)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    fits = []
    for target in (clean, spoiled):
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, target)
        w, b = read_parameters(net)
        fits.append(torch.cat([w.flatten(), b]))
    return (fits[0] - fits[1]).norm().item()

# %% wrong outlier_damage lengths-added: adds the two norms instead of taking the norm of the joined vector
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(y):
        m = linear_net(features.size(1), 1)
        init_net(m, 0.0)
        o = torch.optim.SGD(m.parameters(), lr)
        for _ in range(num_steps):
            optimizer_step(m, loss, o, features, y)
        return read_parameters(m)
    (w1, b1), (w2, b2) = fit(clean), fit(spoiled)
    return float(torch.norm(w1 - w2) + torch.norm(b1 - b2))

# %% wrong outlier_damage function-scope: the bias difference is broadcast and counted once per weight
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    res = {}
    for name, y in {"clean": clean, "spoiled": spoiled}.items():
        model = linear_net(features.shape[1], 1)
        init_net(model, 0)
        opt = torch.optim.SGD(model.parameters(), lr=lr)
        for step in range(num_steps):
            optimizer_step(model, loss, opt, features, y)
        res[name] = read_parameters(model)
    dw = res["clean"][0] - res["spoiled"][0]
    db = res["clean"][1] - res["spoiled"][1]
    return torch.sqrt(torch.sum(dw**2 + db**2)).item()

# %% wrong outlier_damage ignores-loss: train_concise ignores the given loss
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    n, d = features.shape
    v = []
    for y in [clean, spoiled]:
        net = linear_net(d, 1)
        init_net(net, 0)
        train_concise(net, load_array((features, y), n, False), features, y, lr, num_steps)
        v.append(nn.utils.parameters_to_vector(net.parameters()).detach())
    return torch.linalg.norm(v[1] - v[0]).item()

# %% wrong outlier_damage random-start: starts from random weights of sd 0.01 instead of zero
def fit_vector(X, y, loss, lr, steps):
    net = linear_net(X.shape[1], 1)
    init_net(net, 0.01)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(steps):
        optimizer_step(net, loss, opt, X, y)
    return torch.cat([p.flatten() for p in read_parameters(net)])

def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    a, b = (fit_vector(features, y, loss, lr, num_steps) for y in (clean, spoiled))
    return torch.dist(a, b).item()

# %% wrong outlier_damage squared-distance+bias-left-out: TWO leaves out the bias; and returns the squared distance
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    ws = []
    for y in (clean, spoiled):
        net = linear_net(features.shape[-1], 1)
        init_net(net, 0.0)
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for i in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
        ws.append(read_parameters(net)[0])
    return ((ws[0] - ws[1]) ** 2).sum().item()

# %% wrong outlier_damage function-scope+gradients-pile-up: TWO never clears the gradients; and subtracts the norms instead of the vectors
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def run(y):
        w = torch.zeros(features.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        opt = torch.optim.SGD([w, b], lr=lr)
        for _ in range(num_steps):
            loss(features @ w + b, y).backward()
            opt.step()
        return torch.cat([w[:, 0], b]).detach()
    return abs(run(clean).norm() - run(spoiled).norm()).item()

# %% right one_hot: broadcast comparison
def one_hot(y, num_classes):
    return 1.0 * torch.eq(y.reshape(-1, 1), torch.arange(num_classes))

# %% wrong one_hot whole-columns: a colon in place of row indices marks every class that occurs in every row
def one_hot(y, num_classes):
    Y = torch.zeros((y.shape[0], num_classes))
    Y[:, y] = 1.0
    return Y

# %% wrong one_hot counts-from-one: treats the indices as counting from 1
def one_hot(y, num_classes):
    I = torch.eye(num_classes)
    return I[y - 1, :]

# %% wrong one_hot one-row-repeated: all rows are the same list object
def one_hot(y, num_classes):
    rows = [[0.0] * num_classes] * len(y)
    for i, c in enumerate(y.tolist()):
        rows[i][c] = 1.0
    return torch.tensor(rows)

# %% wrong one_hot width-from-labels: columns only for the classes in the batch
def one_hot(y, num_classes):
    levels = torch.unique(y)
    return torch.stack([y == level for level in levels], dim=1).float()

# %% wrong one_hot result-unused: scatter without the underscore, result discarded
def one_hot(y, num_classes):
    out = torch.zeros(y.size(0), num_classes)
    out.scatter(1, y.unsqueeze(1), 1.0)
    return out

# %% wrong one_hot width-from-labels+not-floats: TWO integer dtype; and the width comes from the largest label
def one_hot(y, num_classes):
    enc = torch.zeros(len(y), int(y.max()) + 1, dtype=y.dtype)
    enc[range(len(y)), y] = 1
    return enc

# %% wrong one_hot transposed+not-floats: TWO one column per example; and a boolean result
def one_hot(y, num_classes):
    return torch.stack([y == k for k in range(num_classes)])

# %% right softmax: transposes so that flat vectors broadcast
def softmax(X):
    E = torch.exp(X.T - X.amax(1))
    return (E / E.sum(0)).T

# %% wrong softmax one-shift-for-all: subtracts the whole matrix's maximum, so low rows underflow
def softmax(X):
    e_x = torch.exp(X - torch.max(X))
    return e_x / e_x.sum(axis=1, keepdims=True)

# %% wrong softmax shift-too-small: subtracts the row mean, which still overflows for wide gaps
def softmax(X):
    centred = X - X.mean(dim=1, keepdim=True)
    num = centred.exp()
    return num / num.sum(dim=1, keepdim=True)

# %% wrong softmax changes-input: shifts X in place
def softmax(X):
    Z = X
    Z -= Z.amax(1)[:, None]
    return Z.exp() / Z.exp().sum(1)[:, None]

# %% wrong softmax max-returns-pair: max returns a pair of values and indices
def softmax(X):
    m = X.max(dim=1, keepdim=True)
    ex = torch.exp(X - m)
    return ex / ex.sum(dim=1, keepdim=True)

# %% wrong softmax lost-axis: the row sums lack keepdim
def softmax(X):
    top, _ = X.max(1, keepdim=True)
    powers = (X - top).exp()
    partition = powers.sum(1)
    return powers / partition

# %% wrong softmax normalises-columns+overflow: TWO no shift; and normalises the columns
def softmax(X):
    E = torch.exp(X)
    return E / sum(E)

# %% wrong softmax normalises-everything: TWO clamps the scores instead of shifting; and divides by the total of the whole matrix
def softmax(X):
    e = X.clamp(-80, 80).exp()
    return e / torch.sum(e)

# %% right tempered_softmax: through logsumexp
def tempered_softmax(X, temperature):
    Z = (X - X.amax(-1, keepdim=True)) / temperature
    return torch.exp(Z - Z.logsumexp(-1, keepdim=True))

# %% wrong tempered_softmax multiplies: multiplies by the temperature
def tempered_softmax(X, temperature):
    scaled_logits = torch.mul(X, temperature)
    return softmax(scaled_logits)

# %% wrong tempered_softmax function-scope: divides the probabilities instead of the scores
def tempered_softmax(X, temperature):
    p = softmax(X) / temperature
    return p / p.sum(1, keepdim=True)

# %% wrong tempered_softmax overflow: subtracts the unscaled maximum from the scaled scores, so it overflows
def tempered_softmax(X, temperature):
    c = X.amax(1, keepdim=True)
    e = torch.exp(X / temperature - c)
    return e / e.sum(1, keepdim=True)

# %% wrong tempered_softmax not-normalised: the denominator lacks the temperature
def tempered_softmax(X, temperature):
    z = X - X.max(1, keepdim=True)[0]
    return torch.exp(z / temperature) / torch.exp(z).sum(1, keepdim=True)

# %% wrong tempered_softmax wrong-variable: applies softmax twice
def tempered_softmax(X, temperature):
    preds = softmax(X)
    return softmax(preds / temperature)

# %% wrong tempered_softmax wrong-axis+overflow: TWO no shift, so it overflows; and normalises the columns
def tempered_softmax(X, temperature):
    B = (X / temperature).exp()
    return B / B.sum(0, keepdim=True)

# %% wrong tempered_softmax: TWO multiplies by the temperature; and returns only the first row
def tempered_softmax(X, temperature):
    return softmax(temperature * X)[0]

# %% right one_hot_likelihood_steps: one helper for all four
def one_hot_likelihood_steps(p, n, y):
    def chance(counts):
        return sympy.Mul(*[a**k for a, k in zip(p, counts)])
    return chance([2, 0, 1]), chance(n), chance(y), chance([0, 1, 0])

# %% wrong one_hot_likelihood_steps counts-orders: step 2 includes the multinomial coefficient
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    F = sympy.factorial
    ways = F(n1 + n2 + n3) / (F(n1) * F(n2) * F(n3))
    return p1**2 * p3, ways * p1**n1 * p2**n2 * p3**n3, p1**y[0] * p2**y[1] * p3**y[2], p2

# %% wrong one_hot_likelihood_steps wrong-index: step 1 takes the dog as the second class
def one_hot_likelihood_steps(p, n, y):
    s1 = p[0] * p[1] * p[0]
    s2 = sympy.prod(p[i] ** n[i] for i in range(3))
    s3 = sympy.prod(p[i] ** y[i] for i in range(3))
    return s1, s2, s3, p[1]

# %% wrong one_hot_likelihood_steps count-as-factor: step 2 multiplies by the counts instead of raising to them
def one_hot_likelihood_steps(p, n, y):
    cat, chicken, dog = p
    many = (n[0] * cat) * (n[1] * chicken) * (n[2] * dog)
    one = cat ** y[0] * chicken ** y[1] * dog ** y[2]
    return cat * dog * cat, many, one, chicken

# %% wrong one_hot_likelihood_steps extra-factor: step 3 has Bernoulli factors for the absent classes
def one_hot_likelihood_steps(p, n, y):
    seq, single = 1, 1
    for j in range(3):
        seq *= p[j] ** n[j]
        single *= p[j] ** y[j] * (1 - p[j]) ** (1 - y[j])
    return p[0] ** 2 * p[2], seq, single, p[1]

# %% wrong one_hot_likelihood_steps power-zero: step 4 takes a power of 0 to be 0
def one_hot_likelihood_steps(p, n, y):
    a, b, c = p
    return (a * c * a,
            a ** n[0] * b ** n[1] * c ** n[2],
            a ** y[0] * b ** y[1] * c ** y[2],
            0 * b * 0)

# %% wrong one_hot_likelihood_steps counts-orders: TWO step 1 counts all three orders; and step 4 keeps the symbol y2
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    return 3 * p1**2 * p3, p1**n1 * p2**n2 * p3**n3, p1**y1 * p2**y2 * p3**y3, p2**y2

# %% wrong one_hot_likelihood_steps adds: TWO step 2 adds the powers; and step 4 takes the third class for the chicken
def one_hot_likelihood_steps(p, n, y):
    first = p[0] * p[2] * p[0]
    second = sum(a**k for a, k in zip(p, n))
    third = p[0] ** y[0] * p[1] ** y[1] * p[2] ** y[2]
    return [first, second, third, p[2]]

# %% right label_likelihood: loop over the columns
def label_likelihood(y_hat, Y):
    out = torch.ones_like(y_hat[:, 0])
    for j in range(Y.shape[1]):
        out = out * y_hat[:, j].pow(Y[:, j])
    return out

# %% wrong label_likelihood only-one-hot: a weighted sum, which fails for counts
def label_likelihood(y_hat, Y):
    return torch.diag(y_hat @ Y.to(y_hat.dtype).T)

# %% wrong label_likelihood zero-times-log-zero: goes through logarithms, nan for zero probabilities
def label_likelihood(y_hat, Y):
    ll = torch.sum(Y * torch.log(y_hat), dim=1)
    return torch.exp(ll)

# %% wrong label_likelihood zero-factor: base and exponent swapped
def label_likelihood(y_hat, Y):
    factors = torch.pow(Y, y_hat)
    return factors.prod(dim=-1)

# %% wrong label_likelihood wrong-axis: product down the columns
def label_likelihood(y_hat, Y):
    F = y_hat**Y
    return torch.prod(F, 0)

# %% wrong label_likelihood only-one-hot: masks the absent classes but ignores counts above 1
def label_likelihood(y_hat, Y):
    return torch.where(Y > 0, y_hat, torch.ones_like(y_hat)).prod(1)

# %% wrong label_likelihood kept-axis+zero-factor: TWO multiplies instead of raising to the power; and keeps a column shape
def label_likelihood(y_hat, Y):
    return torch.prod(y_hat * Y, dim=1, keepdim=True)

# %% wrong label_likelihood one-number+adds-factors: TWO sums the factors; and reduces over the whole batch
def label_likelihood(y_hat, Y):
    terms = y_hat.pow(Y)
    return terms.sum()

# %% right data_log_likelihood: boolean mask
def data_log_likelihood(y_hat, Y):
    return y_hat[Y == 1].log().sum()

# %% wrong data_log_likelihood underflow: multiplies before the logarithm, so it underflows
def data_log_likelihood(y_hat, Y):
    lik = torch.prod(label_likelihood(y_hat, Y))
    return torch.log(lik)

# %% wrong data_log_likelihood adds-probabilities: logarithm of the sum
def data_log_likelihood(y_hat, Y):
    return label_likelihood(y_hat, Y).sum().log()

# %% wrong data_log_likelihood negated: returns the negative log-likelihood
def data_log_likelihood(y_hat, Y):
    total = 0.0
    for p in label_likelihood(y_hat, Y):
        total -= torch.log(p)
    return total

# %% wrong data_log_likelihood function-scope: the label is inside the logarithm, giving log 0
def data_log_likelihood(y_hat, Y):
    return torch.sum(torch.log(Y * y_hat))

# %% wrong data_log_likelihood not-reduced: builtin sum adds only over the rows, leaving one number per class
def data_log_likelihood(y_hat, Y):
    logL = sum(Y * torch.log(y_hat))
    return logL

# %% wrong data_log_likelihood mean-for-sum+negated: TWO the mean instead of the sum; and the sign is flipped
def data_log_likelihood(y_hat, Y):
    return -(Y * y_hat.log()).sum(-1).mean()

# %% wrong data_log_likelihood per-example: TWO base-10 logarithm; and no sum over the examples
def data_log_likelihood(y_hat, Y):
    each = label_likelihood(y_hat, Y)
    return torch.log10(each)

# %% right cross_entropy_steps: unexpanded logarithms of products
def cross_entropy_steps(p, y, r, z):
    A = sympy.prod([p[j] ** y[j] for j in range(3)])
    B = sympy.prod([r[j] ** z[j] for j in range(3)])
    return A * B, sympy.log(A) + sympy.log(B), -sympy.log(A), -sympy.log(p[2])

# %% wrong cross_entropy_steps adds-examples: step 1 adds the two likelihoods
def cross_entropy_steps(p, y, r, z):
    from sympy import log
    both = p[0]**y[0] * p[1]**y[1] * p[2]**y[2] + r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    ll = sum(y[j] * log(p[j]) + z[j] * log(r[j]) for j in range(3))
    return both, ll, -sum(y[j] * log(p[j]) for j in range(3)), -log(p[2])

# %% wrong cross_entropy_steps minus-on-first-term: in step 3 the minus covers only the first term
def cross_entropy_steps(p, y, r, z):
    p1, p2, p3 = p
    y1, y2, y3 = y
    ln = sympy.log
    L = p1**y1 * p2**y2 * p3**y3 * r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    loss = -y1 * ln(p1) + y2 * ln(p2) + y3 * ln(p3)
    return L, ln(L), loss, -ln(p3)

# %% wrong cross_entropy_steps multiplies-logarithms: step 2 multiplies the two log-likelihoods
def cross_entropy_steps(p, y, r, z):
    like = sympy.prod(a**b for a, b in zip([*p, *r], [*y, *z]))
    l1 = sum(b * sympy.log(a) for a, b in zip(p, y))
    l2 = sum(b * sympy.log(a) for a, b in zip(r, z))
    return like, l1 * l2, -l1, -sympy.log(p[2])

# %% wrong cross_entropy_steps other-class: step 4 uses the chicken's slot for the dog
def cross_entropy_steps(p, y, r, z):
    joint = 1
    for k in range(3):
        joint *= p[k] ** y[k] * r[k] ** z[k]
    first = -sum(y[k] * sympy.log(p[k]) for k in range(3))
    return joint, sympy.log(joint), first, first.subs({y[0]: 0, y[1]: 1, y[2]: 0})

# %% wrong cross_entropy_steps numeric-function-on-symbol: torch.log on symbols
def cross_entropy_steps(p, y, r, z):
    lik = sympy.prod(p[i] ** y[i] * r[i] ** z[i] for i in range(3))
    a = sum(y[i] * torch.log(p[i]) for i in range(3))
    b = sum(z[i] * torch.log(r[i]) for i in range(3))
    return lik, a + b, -a, -torch.log(p[2])

# %% wrong cross_entropy_steps negates-early: TWO step 2 is already negated; and step 4 keeps the symbol y3
def cross_entropy_steps(p, y, r, z):
    s1 = sympy.prod(p[i] ** y[i] * r[i] ** z[i] for i in range(3))
    s2 = -sympy.log(s1)
    s3 = -sum(y[i] * sympy.log(p[i]) for i in range(3))
    s4 = -y[2] * sympy.log(p[2])
    return s1, s2, s3, s4

# %% wrong cross_entropy_steps one-label-for-both: TWO the second example uses the label y instead of z; and the loss lacks its minus
def cross_entropy_steps(p, y, r, z):
    def lik(q, t):
        return q[0] ** t[0] * q[1] ** t[1] * q[2] ** t[2]
    both = lik(p, y) * lik(r, y)
    return both, sympy.log(both), sympy.log(lik(p, y)), sympy.log(lik(p, (0, 0, 1)))

# %% right cross_entropy: take_along_dim, as a column
def cross_entropy(y_hat, y):
    return torch.take_along_dim(y_hat, y[:, None], dim=1).log().neg()

# %% wrong cross_entropy whole-columns: a colon in place of row indices gives an n by n matrix
def cross_entropy(y_hat, y):
    picked = y_hat[:, y]
    return -1 * torch.log(picked)

# %% wrong cross_entropy softmax-twice: torch's loss treats the probabilities as scores
def cross_entropy(y_hat, y):
    loss_fn = torch.nn.CrossEntropyLoss(reduction="none")
    return loss_fn(y_hat, y)

# %% wrong cross_entropy divided: averages over the classes instead of summing
def cross_entropy(y_hat, y):
    y_true = one_hot(y, y_hat.shape[1])
    return -torch.xlogy(y_true, y_hat).mean(dim=-1)

# %% wrong cross_entropy no-logarithm: nll_loss is given probabilities, so no logarithm is taken
def cross_entropy(y_hat, y):
    import torch.nn.functional as F
    return F.nll_loss(y_hat, y, reduction="none")

# %% wrong cross_entropy predicted-class: uses the predicted class instead of the true one
def cross_entropy(y_hat, y):
    rows = torch.arange(len(y))
    cls = y_hat.argmax(1)
    return -y_hat[rows, cls].log()

# %% wrong cross_entropy one-number+no-minus: TWO no minus; and averages over the batch
def cross_entropy(y_hat, y):
    return torch.stack([torch.log(row[k]) for row, k in zip(y_hat, y)]).mean()

# %% wrong cross_entropy other-base+counts-from-one: TWO base-2 logarithm; and indices treated as counting from 1
def cross_entropy(y_hat, y):
    n = y.numel()
    H = torch.zeros(n)
    for i in range(n):
        H[i] = -torch.log2(y_hat[i, y[i] - 1])
    return H

# %% right entropy: replaces zeros by ones inside the logarithm
def entropy(P):
    return -(P * P.masked_fill(P == 0, 1).log()).sum(-1)

# %% wrong entropy zero-times-log-zero: masks by multiplying, so the nan from zero probabilities stays
def entropy(P):
    terms = P * torch.log(P) * (P > 0)
    return -terms.sum(dim=1)

# %% wrong entropy mask-flattens: boolean indexing flattens the rows into one total
def entropy(P):
    nz = P[P > 0]
    return -torch.sum(nz * torch.log(nz), dim=-1)

# %% wrong entropy other-base: bits instead of nats
def entropy(P):
    return torch.nansum(-P * torch.log2(P), dim=1)

# %% wrong entropy zero-times-log-zero: the floor 1e-100 is zero in float32, so zeros still give nan
def entropy(P):
    eps = 1e-100
    return -(P * torch.log(P + eps)).sum(1)

# %% wrong entropy unweighted: averages the surprises evenly instead of weighting by P
def entropy(P):
    H = [(-row[row > 0].log()).mean() for row in P]
    return torch.stack(H)

# %% wrong entropy no-minus+zero-times-log-zero: TWO no minus; and zeros give nan
def entropy(P):
    return (P * P.log()).sum(axis=1)

# %% wrong entropy wrong-axis+other-base: TWO sums down the columns; and uses base 10
def entropy(P):
    T = torch.where(P > 0, P * torch.log10(P), torch.zeros_like(P))
    return -T.sum(0)

# %% right stable_logsumexp: row by row
def stable_logsumexp(X):
    return torch.stack([row.max() + (row - row.max()).exp().sum().log() for row in X])

# %% wrong stable_logsumexp shift-not-restored: the shift is not added back
def stable_logsumexp(X):
    X = X - X.amax(dim=1, keepdim=True)
    return X.exp().sum(dim=1).log()

# %% wrong stable_logsumexp broadcast: a column of maxima plus a flat vector broadcasts to n by n
def stable_logsumexp(X):
    c = torch.max(X, 1, keepdim=True).values
    return c + torch.log(torch.sum(torch.exp(X - c), 1))

# %% wrong stable_logsumexp one-shift-for-all: one maximum for the whole matrix
def stable_logsumexp(X):
    M = X.max()
    S = torch.exp(X - M).sum(axis=1)
    return M + torch.log(S)

# %% wrong stable_logsumexp function-scope: adds the shift inside the logarithm
def stable_logsumexp(X):
    m = X.amax(1)
    return torch.log(torch.exp(X - m[:, None]).sum(1) + m)

# %% wrong stable_logsumexp: multiplies exp of the shift back before the logarithm, so it overflows [not overflow]
def stable_logsumexp(X):
    shift = X.amax(-1)
    total = (X - shift.unsqueeze(-1)).exp().sum(-1)
    return (shift.exp() * total).log()

# %% wrong stable_logsumexp shift-not-restored+changes-input: TWO changes X in place; and subtracts the shift again instead of adding it
def stable_logsumexp(X):
    c = X.amax(1)
    X -= c.view(-1, 1)
    return X.exp().sum(1).log() - c

# %% wrong stable_logsumexp kept-axis+shift-too-small: TWO shifts by the minimum; and returns a column
def stable_logsumexp(X):
    c = X.amin(1, keepdim=True)
    return torch.log(torch.exp(X - c).sum(1, keepdim=True)) + c

# %% right loss_from_scores: subtracts the true score first
def loss_from_scores(O, y):
    return stable_logsumexp(O - O.gather(1, y.view(-1, 1)))

# %% wrong loss_from_scores through-probabilities: forms the probabilities, which underflow
def loss_from_scores(O, y):
    probs = torch.exp(O - stable_logsumexp(O)[:, None])
    return cross_entropy(probs, y)

# %% wrong loss_from_scores broadcast: a flat vector minus a column broadcasts to n by n
def loss_from_scores(O, y):
    o_t = torch.gather(O, 1, y.unsqueeze(1))
    return stable_logsumexp(O) - o_t

# %% wrong loss_from_scores through-probabilities: clipping the probabilities caps the loss
def loss_from_scores(O, y):
    p = torch.clip(softmax(O), 1e-7, 1.0)
    return -torch.log(p[range(len(y)), y])

# %% wrong loss_from_scores shift-in-one-term: the true score is unshifted while the logsumexp is shifted
def loss_from_scores(O, y):
    Z = O - O.amax(1, keepdim=True)
    return Z.exp().sum(1).log() - O[torch.arange(O.size(0)), y]

# %% wrong loss_from_scores label-as-score: subtracts the class index instead of its score
def loss_from_scores(O, y):
    lse = stable_logsumexp(O)
    return lse - y

# %% wrong loss_from_scores one-number+reversed: TWO the sign is reversed; and averages over the batch
def loss_from_scores(O, y):
    T = (O * one_hot(y, O.shape[1])).sum(1)
    return torch.mean(T - stable_logsumexp(O))

# %% wrong loss_from_scores whole-columns+overflow: TWO unshifted exponentials overflow; and a colon in place of row indices
def loss_from_scores(O, y):
    return torch.log(torch.exp(O).sum(1)) - O[:, y]

# %% right softmax_gradient_steps: lists built once
def softmax_gradient_steps(o, y):
    E = list(map(sympy.exp, o))
    G = [e / sum(E) - t for e, t in zip(E, y)]
    return E[0], G[0] + y[0], y[0], G[0], G

# %% wrong softmax_gradient_steps no-chain-rule: the derivative of log S lacks the chain rule's inner factor
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    grad = [1 / S - y[j] for j in range(3)]
    return sympy.exp(o[0]), 1 / S, y[0], grad[0], grad

# %% wrong softmax_gradient_steps every-term-varies: step 1 keeps the other exponentials
def softmax_gradient_steps(o, y):
    e1, e2, e3 = [sympy.exp(v) for v in o]
    S = e1 + e2 + e3
    dS = e1 + e2 + e3
    return dS, e1 / S, y[0], e1 / S - y[0], [e1 / S - y[0], e2 / S - y[1], e3 / S - y[2]]

# %% wrong softmax_gradient_steps assumes-true-class: takes the first class as the true one, so the label is (1, 0, 0)
def softmax_gradient_steps(o, y):
    from sympy import exp
    S = exp(o[0]) + exp(o[1]) + exp(o[2])
    p = [exp(v) / S for v in o]
    return exp(o[0]), p[0], 1, p[0] - 1, [p[0] - 1, p[1], p[2]]

# %% wrong softmax_gradient_steps reversed: label minus prediction in steps 4 and 5
def softmax_gradient_steps(o, y):
    total = sum(map(sympy.exp, o))
    mu = [sympy.exp(v) / total for v in o]
    resid = [y[k] - mu[k] for k in range(3)]
    return sympy.exp(o[0]), mu[0], y[0], resid[0], resid

# %% wrong softmax_gradient_steps first-probability-everywhere: step 5 reuses the first probability for every class
def softmax_gradient_steps(o, y):
    o1, o2, o3 = o
    dS = sympy.exp(o1)
    dlogS = dS / (sympy.exp(o1) + sympy.exp(o2) + sympy.exp(o3))
    return dS, dlogS, y[0], dlogS - y[0], [dlogS - t for t in y]

# %% wrong softmax_gradient_steps missing-exponential: TWO S sums the scores without exponentials; and the derivative of T keeps the score
def softmax_gradient_steps(o, y):
    S = o[0] + o[1] + o[2]
    g = [sympy.exp(o[j]) / S - y[j] * o[j] for j in range(3)]
    return sympy.exp(o[0]), sympy.exp(o[0]) / S, y[0] * o[0], g[0], g

# %% wrong softmax_gradient_steps power-rule: TWO step 1 has an extra factor o1; and steps 4 and 5 add the label
def softmax_gradient_steps(o, y):
    ex = [sympy.exp(s) for s in o]
    sm = [e / sum(ex) for e in ex]
    return o[0] * ex[0], sm[0], y[0], sm[0] + y[0], [sm[i] + y[i] for i in range(3)]

# %% right score_gradient: where on a class mask
def score_gradient(O, y):
    P = softmax(O)
    return torch.where(torch.arange(O.shape[1]) == y[:, None], P - 1, P)

# %% wrong score_gradient averages: divides by the batch size
def score_gradient(O, y):
    N = O.shape[0]
    dscores = softmax(O)
    dscores[range(N), y] -= 1
    dscores /= N
    return dscores

# %% wrong score_gradient indices-as-one-hot: subtracts the class indices instead of one-hot labels
def score_gradient(O, y):
    return softmax(O) - y.reshape(-1, 1)

# %% wrong score_gradient true-class-only: the wrong classes get zero gradient
def score_gradient(O, y):
    Y = one_hot(y, O.size(1))
    return Y * (softmax(O) - 1)

# %% wrong score_gradient wrong-size: the one-hot width is fixed at 3
def score_gradient(O, y):
    y_hat = softmax(O)
    Y = one_hot(y, len(ANIMALS))
    return y_hat - Y

# %% wrong score_gradient whole-columns: a colon in place of row indices subtracts 1 in every row
def score_gradient(O, y):
    G = softmax(O).clone()
    G[:, y] = G[:, y] - 1
    return G

# %% wrong score_gradient reversed+overflow: TWO label minus prediction; and an unshifted softmax overflows
def score_gradient(O, y):
    E = O.exp()
    return torch.eye(O.shape[1])[y] - E / E.sum(1, keepdim=True)

# %% wrong score_gradient scores-as-probabilities+alias-for-copy: TWO no softmax; and changes O in place
def score_gradient(O, y):
    grad = O
    for i, t in enumerate(y):
        grad[i, t] -= 1
    return grad

# %% right softmax_descent_step: einsum
def softmax_descent_step(X, y, W, b, lr):
    step = lr / len(X) * score_gradient(torch.addmm(b, X, W), y)
    return W - torch.einsum("ik,ij->kj", X, step), b - torch.einsum("ij->j", step)

# %% wrong softmax_descent_step no-axis: the bias gradient is averaged over all entries
def softmax_descent_step(X, y, W, b, lr):
    dZ = score_gradient(X @ W + b, y)
    m = X.shape[0]
    dW = (1 / m) * X.T @ dZ
    db = (1 / m) * torch.sum(dZ)
    return W - lr * dW, b - lr * db

# %% wrong softmax_descent_step softmax-twice: passes probabilities to score_gradient, so softmax is applied twice
def softmax_descent_step(X, y, W, b, lr):
    y_hat = softmax(torch.matmul(X, W) + b)
    G = score_gradient(y_hat, y)
    return W - lr * torch.matmul(X.t(), G) / len(y), b - lr * G.mean(0)

# %% wrong softmax_descent_step changes-input: updates the arguments in place
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X.mm(W) + b, y) / y.numel()
    W_new, b_new = W, b
    W_new -= lr * X.T.mm(G)
    b_new -= lr * G.sum(0)
    return W_new, b_new

# %% wrong softmax_descent_step scores-without-bias: the scores leave out the bias
def softmax_descent_step(X, y, W, b, lr):
    n, d = X.shape
    err = softmax(X @ W) - one_hot(y, len(b))
    return W - lr / n * (X.T @ err), b - lr / n * err.sum(dim=0)

# %% wrong softmax_descent_step one-after-the-other: the bias gradient is computed with the already updated weights
def softmax_descent_step(X, y, W, b, lr):
    W = W - lr * X.T @ score_gradient(X @ W + b, y) / len(X)
    b = b - lr * score_gradient(X @ W + b, y).mean(axis=0)
    return W, b

# %% wrong softmax_descent_step sums+wrong-sign: TWO the weight gradient is not divided by n; and both steps go uphill
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    grad_W, grad_b = X.T @ G, G.mean(0)
    return W + lr * grad_W, b + lr * grad_b

# %% wrong softmax_descent_step missing-factor+reshape-for-transpose: TWO reshapes X instead of transposing it; and the bias step lacks the learning rate
def softmax_descent_step(X, y, W, b, lr):
    n, d = X.shape
    G = score_gradient(X @ W + b, y) / n
    newW = W - lr * (X.reshape(d, n) @ G)
    newb = b - G.sum(0)
    return (newW, newb)

# %% right polynomial_features: running product over repeated columns
def polynomial_features(x, degree):
    return x.repeat(1, degree).cumprod(dim=1)

# %% wrong polynomial_features off-by-one: range stops one short, so the highest power is missing
def polynomial_features(x, degree):
    out = x.clone()
    for p in range(2, degree):
        out = torch.column_stack((out, x.pow(p)))
    return out

# %% wrong polynomial_features highest-first: vander's default order puts the highest power first
def polynomial_features(x, degree):
    V = torch.vander(x[:, 0], N=degree + 1)
    return V[:, :-1]

# %% wrong polynomial_features squared-each-time: squares the last column each time, giving powers 1, 2, 4, 8
def polynomial_features(x, degree):
    cols = [x]
    while len(cols) < degree:
        cols.append(cols[-1] * cols[-1])
    return torch.hstack(cols)

# %% wrong polynomial_features dtype: fills a float32 matrix, so the dtype of x is lost
def polynomial_features(x, degree):
    nrow = x.size(0)
    M = torch.empty(nrow, degree)
    for j in range(1, degree + 1):
        M[:, j - 1] = x[:, 0] ** j
    return M

# %% wrong polynomial_features powers-jumbled: joins the powers end to end and reshapes, which scrambles the rows
def polynomial_features(x, degree):
    values = torch.cat([x ** (i + 1) for i in range(degree)])
    return values.view(len(x), degree)

# %% wrong polynomial_features powers-from-zero+dtype: TWO powers run from 0 to degree - 1; and the result is cast to float32
def polynomial_features(x, degree):
    exponents = torch.arange(degree)
    return torch.pow(x, exponents).float()

# %% wrong polynomial_features default-axis+multiples: TWO multiplies by the exponent instead of raising to it; and stacks the powers as rows
def polynomial_features(x, degree):
    v = x.flatten()
    return torch.stack([v * p for p in range(1, degree + 1)])

# %% right bias_and_variance: var_mean without correction, Python floats
def bias_and_variance(predictions, truth):
    spread, centre = torch.var_mean(predictions, dim=0, correction=0)
    return F.mse_loss(centre, truth).item(), spread.mean().item()

# %% wrong bias_and_variance sample-variance: var divides by runs - 1
def bias_and_variance(predictions, truth):
    col_means = torch.mean(predictions, axis=0)
    col_vars = torch.var(predictions, axis=0)
    return torch.mean((col_means - truth) ** 2), torch.mean(col_vars)

# %% wrong bias_and_variance squared-too-late: averages the bias over the points before squaring it
def bias_and_variance(predictions, truth):
    fbar = predictions.mean(0)
    bias = (fbar - truth).mean()
    return bias**2, (predictions - fbar).square().mean()

# %% wrong bias_and_variance variance-over-points: variance of all entries together, not at each point
def bias_and_variance(predictions, truth):
    P, t = predictions.numpy(), truth.numpy()
    return float(((P.mean(axis=0) - t) ** 2).mean()), float(P.var())

# %% wrong bias_and_variance whole-error: variance measured around the truth instead of the mean prediction
def bias_and_variance(predictions, truth):
    runs, m = predictions.shape
    b2 = v = 0.0
    for j in range(m):
        f = predictions[:, j]
        b2 += float((f.sum() / runs - truth[j]) ** 2)
        v += float(((f - truth[j]) ** 2).sum() / runs)
    return b2 / m, v / m

# %% wrong bias_and_variance missing-square: the norm of the bias is not squared
def bias_and_variance(predictions, truth):
    avg = predictions.mean(dim=0)
    bias2 = torch.linalg.norm(avg - truth) / truth.numel()
    return bias2, predictions.var(dim=0, unbiased=False).mean()

# %% wrong bias_and_variance bias-not-squared+sample-variance: TWO absolute bias instead of squared; and variance divides by runs - 1
def bias_and_variance(predictions, truth):
    bias = (predictions.mean(0) - truth).abs()
    variance = predictions.std(0) ** 2
    return bias.mean().item(), variance.mean().item()

# %% wrong bias_and_variance summed-over-points+variance-over-points: TWO squared bias summed over the points; and variance taken across points instead of runs
def bias_and_variance(predictions, truth):
    miss = predictions.mean(0) - truth
    return miss @ miss, predictions.var(1, correction=0).mean()

# %% right validation_split: boolean mask from random ranks
def validation_split(X, y, num_valid):
    held = torch.randperm(X.shape[0]) < num_valid
    return X[~held], y[~held], X[held], y[held]

# %% wrong validation_split rows-repeat: draws validation rows with replacement
def validation_split(X, y, num_valid):
    import random
    valid = random.choices(range(len(X)), k=num_valid)
    train = [i for i in range(len(X)) if i not in valid]
    return X[train], y[train], X[valid], y[valid]

# %% wrong validation_split negative-index: R-style negative indices do not exclude rows
def validation_split(X, y, num_valid):
    idx = torch.randperm(len(y))[:num_valid]
    return X[-idx], y[-idx], X[idx], y[idx]

# %% wrong validation_split not-shuffled: a fixed seed gives the same split in every call
def validation_split(X, y, num_valid):
    import numpy as np
    rng = np.random.default_rng(42)
    order = torch.from_numpy(rng.permutation(len(X)))
    va, tr = order[:num_valid], order[num_valid:]
    return X[tr], y[tr], X[va], y[va]

# %% wrong validation_split labels-mixed-up: shuffles X but not y
def validation_split(X, y, num_valid):
    X = X[torch.randperm(len(X))]
    cut = len(X) - num_valid
    return X[:cut], y[:cut], X[cut:], y[cut:]

# %% wrong validation_split no-such-axis: indexes y with two indices, which fails for flat labels
def validation_split(X, y, num_valid):
    N = X.shape[0]
    tr, va = torch.randperm(N).split([N - num_valid, num_valid])
    return X[tr, :], y[tr, :], X[va, :], y[va, :]

# %% wrong validation_split order-of-results+not-shuffled: TWO no shuffling; and returns in scikit-learn's order
def validation_split(X, y, num_valid):
    X_train, X_val = X[:-num_valid], X[-num_valid:]
    y_train, y_val = y[:-num_valid], y[-num_valid:]
    return X_train, X_val, y_train, y_val

# %% wrong validation_split count-off-by-one+labels-mixed-up: TWO training slice skips one row; and validation labels come from the unshuffled y
def validation_split(X, y, num_valid):
    p = torch.randperm(len(X))
    Xs, ys = X[p], y[p]
    return Xs[num_valid + 1:], ys[num_valid + 1:], Xs[:num_valid], y[:num_valid]

# %% right k_fold_rows: shuffled fold labels as in R, generator
def k_fold_rows(n, k):
    fold_id = torch.randperm(n) % k
    rows = torch.arange(n)
    for j in range(k):
        yield rows[fold_id != j], rows[fold_id == j]

# %% wrong k_fold_rows remainder-in-one-fold: the last fold takes the whole remainder, so sizes differ by more than one
def k_fold_rows(n, k):
    order = torch.randperm(n).tolist()
    edges = [j * (n // k) for j in range(k)] + [n]
    return [(order[:a] + order[b:], order[a:b]) for a, b in zip(edges, edges[1:])]

# %% wrong k_fold_rows folds-drawn-apart: reshuffles for each fold, so validation folds overlap
def k_fold_rows(n, k):
    for j in range(k):
        parts = list(torch.randperm(n).tensor_split(k))
        valid = parts.pop(j)
        yield torch.cat(parts), valid

# %% wrong k_fold_rows other-order: np.delete removes by position in the shuffled array, so training overlaps validation
def k_fold_rows(n, k):
    import numpy as np
    idx = np.random.permutation(n)
    return [(np.delete(idx, fold), fold) for fold in np.array_split(idx, k)]

# %% wrong k_fold_rows number-of-folds: chunk makes uneven folds, and sometimes fewer than k
def k_fold_rows(n, k):
    rows = torch.randperm(n)
    result = []
    for fold in torch.chunk(rows, k):
        result.append((rows[~torch.isin(rows, fold)], fold))
    return result

# %% wrong k_fold_rows masks-for-rows: returns boolean masks instead of row numbers
def k_fold_rows(n, k):
    group = (torch.arange(n) % k)[torch.randperm(n)]
    return [(group != g, group == g) for g in range(k)]

# %% wrong k_fold_rows rows-left-out+not-shuffled: TWO no shuffling; and the leftover rows are never validated
def k_fold_rows(n, k):
    size = n // k
    pairs = []
    for i in range(k):
        valid = list(range(i * size, (i + 1) * size))
        pairs.append(([r for r in range(n) if r not in valid], valid))
    return pairs

# %% wrong k_fold_rows pair-swapped+fixed-seed: TWO fixed seed; and each pair is (valid, train)
def k_fold_rows(n, k):
    import random
    rows = list(range(n))
    random.Random(0).shuffle(rows)
    return [(rows[j::k], sorted(set(rows) - set(rows[j::k]))) for j in range(k)]

# %% right cross_validate: fills a column of out-of-fold predictions
def cross_validate(fit, X, y, folds):
    oof = torch.zeros_like(y)
    for tr, va in folds:
        oof[va] = fit(X[tr], y[tr])(X[va])
    return float((oof - y).square().mean())

# %% wrong cross_validate mean-of-means: plain mean of fold errors ignores unequal sizes
def cross_validate(fit, X, y, folds):
    from statistics import fmean
    return fmean(error_of(fit(X[a], y[a]), X[b], y[b]) for a, b in folds)

# %% wrong cross_validate order-lost: compares predictions in fold order with labels in original order
def cross_validate(fit, X, y, folds):
    preds = []
    for train_idx, val_idx in folds:
        model = fit(X[train_idx], y[train_idx])
        preds.append(model(X[val_idx]))
    return F.mse_loss(torch.vstack(preds), y).item()

# %% wrong cross_validate broadcast: flat predictions minus a label column broadcast to a matrix
def cross_validate(fit, X, y, folds):
    yhat = torch.zeros(len(y), dtype=y.dtype)
    for train, test in folds:
        mdl = fit(X[train, :], y[train, :])
        yhat[test] = mdl(X[test, :]).flatten()
    return torch.mean((yhat - y) ** 2)

# %% wrong cross_validate weighted-by-training: weights each fold by its number of training rows
def cross_validate(fit, X, y, folds):
    total, count = 0, 0
    for rows, held in folds:
        total += error_of(fit(X[rows], y[rows]), X[held], y[held]) * len(rows)
        count += len(rows)
    return total / count

# %% wrong cross_validate fitted-on-all: fits on all rows, including the validation fold
def cross_validate(fit, X, y, folds):
    sse = 0
    for train_rows, valid_rows in folds:
        model = fit(X, y)
        sse += F.mse_loss(model(X[valid_rows]), y[valid_rows], reduction="sum")
    return sse / X.shape[0]

# %% wrong cross_validate halved+divided-by-folds: TWO halves the squared error; and divides the sum by the number of folds instead of n
def cross_validate(fit, X, y, folds):
    losses = []
    for t, v in folds:
        r = fit(X[t], y[t])(X[v]) - y[v]
        losses.append((r**2 / 2).sum().item())
    return sum(losses) / len(losses)

# %% wrong cross_validate fixed-function+root-taken: TWO calls fit_linear instead of fit; and returns the root of the error
def cross_validate(fit, X, y, folds):
    res = torch.cat([y[v] - fit_linear(X[t], y[t])(X[v]) for t, v in folds])
    return res.pow(2).mean().sqrt().item()

# %% right gaussian_prior_steps: written with variances
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    v, s2 = tau**2, sigma**2
    density = sympy.exp(-w**2 / (2 * v)) / sympy.sqrt(2 * sympy.pi * v)
    return density, (d * sympy.log(2 * sympy.pi * v) + Q / v) / 2, n * L / s2 + Q / (2 * v), s2 / (n * v)

# %% wrong gaussian_prior_steps constant-not-d-times: step 2 counts the constant once instead of d times
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    pen = Q / (2 * tau**2)
    return sympy.exp(-(w / tau)**2 / 2) / c, sympy.log(c) + pen, n / sigma**2 * L + pen, (sigma / tau)**2 / n

# %% wrong gaussian_prior_steps brackets: step 1 lacks brackets, so the exponent is multiplied by tau squared
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    step1 = 1 / (tau * sympy.sqrt(2 * sympy.pi)) * sympy.exp(-w**2 / 2 * tau**2)
    step2 = d * sympy.log(tau) + d * sympy.log(2 * sympy.pi) / 2 + Q / (2 * tau**2)
    step3 = n * L / sigma**2 + Q / (2 * tau**2)
    step4 = sigma**2 / (n * tau**2)
    return step1, step2, step3, step4

# %% wrong gaussian_prior_steps sum-squared-again: squares Q, which is already the sum of squares
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    from sympy import exp, log, pi, sqrt
    penalty = Q**2 / (2 * tau**2)
    return [exp(-w**2 / (2 * tau**2)) / (tau * sqrt(2 * pi)),
            d * log(tau * sqrt(2 * pi)) + penalty,
            n * L / sigma**2 + penalty,
            sigma**2 / (n * tau**2)]

# %% wrong gaussian_prior_steps half-twice: halves L again in step 3, and lambda follows from that
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    z = sympy.sqrt(2 * sympy.pi) * tau
    a, b = n / (2 * sigma**2), 1 / (2 * tau**2)
    return sympy.exp(-b * w**2) / z, d * sympy.log(z) + b * Q, a * L + b * Q, 2 * b / a

# %% wrong gaussian_prior_steps half-in-decay: step 4 gives the coefficient of Q, which is half of lambda
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    p = sympy.exp(-w**2 / (2 * tau**2)) / (tau * sympy.sqrt(2 * sympy.pi))
    nlp = d / 2 * sympy.log(2 * sympy.pi * tau**2) + Q / (2 * tau**2)
    J = n * L / sigma**2 + Q / (2 * tau**2)
    lam = sympy.expand(J * sigma**2 / n).coeff(Q)
    return p, nlp, J, lam

# %% wrong gaussian_prior_steps constants-kept+no-n: TWO step 3 keeps the constant; and step 4 leaves out n
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    norm = tau * sympy.sqrt(2 * sympy.pi)
    prior = d * sympy.log(norm) + Q / (2 * tau**2)
    return sympy.exp(-w**2 / (2 * tau**2)) / norm, prior, n * L / sigma**2 + prior, sigma**2 / tau**2

# %% wrong gaussian_prior_steps constant-sign+upside-down: TWO step 2's constant has the wrong sign; and lambda is upside down
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    k = 1 / (tau * sympy.sqrt(2 * sympy.pi))
    one = k * sympy.exp(-w**2 / (2 * tau**2))
    two = d * sympy.log(k) + Q / (2 * tau**2)
    three = L * n / sigma**2 + Q / (2 * tau**2)
    return one, two, three, n * tau**2 / sigma**2

# %% right penalised_loss: addmm and one shared half
def penalised_loss(X, y, w, b, decay):
    return (F.mse_loss(torch.addmm(b, X, w), y) + decay * w.square().sum()) / 2

# %% wrong penalised_loss not-squared: the norm is not squared
def penalised_loss(X, y, w, b, decay):
    criterion = nn.MSELoss()
    return 0.5 * criterion(X @ w + b, y) + 0.5 * decay * torch.norm(w, 2)

# %% wrong penalised_loss penalty-averaged: the penalty is also divided by n
def penalised_loss(X, y, w, b, decay):
    m = len(y)
    h = X.mm(w) + b
    J = 1 / (2 * m) * torch.sum((h - y) ** 2) + decay / (2 * m) * torch.sum(w**2)
    return J

# %% wrong penalised_loss penalty-untracked: the penalty is detached and gives no gradient
def penalised_loss(X, y, w, b, decay):
    data_term = ((X @ w + b - y) ** 2 / 2).mean()
    size = (w.T @ w).item()
    return data_term + decay / 2 * size

# %% wrong penalised_loss bias-decays: the bias is penalised too
def penalised_loss(X, y, w, b, decay):
    l2 = sum(p.pow(2).sum() for p in (w, b))
    return F.mse_loss(X @ w + b, y) / 2 + decay * l2 / 2

# %% wrong penalised_loss minus-on-first-term: missing brackets add the bias to the residual with the wrong sign
def penalised_loss(X, y, w, b, decay):
    resid = y - X @ w + b
    return (resid * resid).mean() / 2 + (decay / 2) * (w * w).sum()

# %% wrong penalised_loss half-missing+penalty-averaged: TWO the loss lacks its half; and the squared weights are averaged instead of summed
def penalised_loss(X, y, w, b, decay):
    y_pred = torch.matmul(X, w) + b
    return F.mse_loss(y_pred, y) + decay / 2 * torch.mean(torch.square(w))

# %% wrong penalised_loss half-missing+summed-loss: TWO the loss is summed over examples; and the penalty lacks its half
def penalised_loss(X, y, w, b, decay):
    e = (X @ w + b - y).flatten()
    return 0.5 * e.dot(e) + decay * (w**2).sum()

# %% right ridge_solution: centres the data and recovers the bias
def ridge_solution(X, y, decay):
    n, d = X.shape
    mx, my = X.mean(0), y.mean(0)
    C = X - mx
    w = torch.linalg.solve(C.T @ C / n + decay * torch.eye(d, dtype=X.dtype), C.T @ (y - my) / n)
    return w, my - mx @ w

# %% wrong ridge_solution no-n: decay is not multiplied by n
def ridge_solution(X, y, decay):
    A = F.pad(X, (0, 1), value=1.0)
    D = torch.diag(X.new_tensor([1.0] * X.shape[1] + [0.0]))
    beta = torch.linalg.inv(A.T @ A + decay * D) @ A.T @ y
    return beta[:-1], beta[-1]

# %% wrong ridge_solution wrong-entry-free: ones come first but D exempts the last entry, so the bias is penalised and one weight is not
def ridge_solution(X, y, decay):
    n, p = X.shape
    A = torch.hstack([X.new_ones(n, 1), X])
    D = torch.eye(p + 1, dtype=X.dtype)
    D[-1, -1] = 0
    beta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return beta[1:], beta[0]

# %% wrong ridge_solution added-to-every-row: D is a vector, broadcast onto every row instead of the diagonal
def ridge_solution(X, y, decay):
    A = torch.cat((X, torch.ones_like(y)), 1)
    D = X.new_ones(A.shape[1])
    D[-1] = 0
    theta = torch.linalg.solve(A.t() @ A + len(X) * decay * D, A.t() @ y)
    return theta[:-1], theta[-1]

# %% wrong ridge_solution mean-as-bias: after centring, the bias is just the label mean, without the correction for the feature means
def ridge_solution(X, y, decay):
    Z = X - X.mean(dim=0)
    G = Z.T @ Z
    G.diagonal().add_(len(X) * decay)
    return torch.linalg.solve(G, Z.T @ (y - y.mean())), y.mean(dim=0)

# %% wrong ridge_solution bias-shape: the bias has shape (1, 1)
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.column_stack([X, X.new_ones(n)])
    D = torch.eye(d + 1, dtype=X.dtype)
    D[d, d] = 0
    w, b = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y).split([d, 1])
    return w, b

# %% wrong ridge_solution needs-other-shape+bias-decays: TWO full identity penalises the bias; and the weights are returned flat
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, X.new_ones((n, 1))], dim=1)
    coef = torch.linalg.solve(A.T @ A + n * decay * torch.eye(d + 1, dtype=X.dtype), A.T @ y).ravel()
    return coef[:d], coef[d:]

# %% wrong ridge_solution wrong-variable+dtype: TWO n is the number of features; and everything is cast to float32
def ridge_solution(X, y, decay):
    m, n = X.shape
    A = torch.hstack((X.float(), torch.ones(m, 1)))
    D = torch.eye(n + 1)
    D[n, n] = 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y.float())
    return theta[:n], theta[n]

# %% right decaying_sgd: one group per parameter, chosen by its dimensions
def decaying_sgd(net, lr, decay):
    return torch.optim.SGD(
        [dict(params=[p], weight_decay=decay if p.ndim > 1 else 0.0) for p in net.parameters()], lr=lr
    )

# %% wrong decaying_sgd bias-decays: the bias group inherits the optimiser's default decay
def decaying_sgd(net, lr, decay):
    layers = [m for m in net.modules() if isinstance(m, nn.Linear)]
    groups = [{"params": [m.weight for m in layers]}, {"params": [m.bias for m in layers]}]
    return torch.optim.SGD(groups, lr=lr, weight_decay=decay)

# %% wrong decaying_sgd no-decay: the group key is decay, not weight_decay, and is ignored
def decaying_sgd(net, lr, decay):
    named = dict(net.named_parameters())
    kernels = [named[k] for k in named if k.endswith("weight")]
    biases = [named[k] for k in named if k.endswith("bias")]
    return torch.optim.SGD([{"params": kernels, "decay": decay}, {"params": biases, "decay": 0}], lr=lr)

# %% wrong decaying_sgd parameter-left-out: the named_parameters generator is used up, so the biases are not trained
def decaying_sgd(net, lr, decay):
    pairs = net.named_parameters()
    ws = [p for name, p in pairs if name.endswith("weight")]
    bs = [p for name, p in pairs if name.endswith("bias")]
    return torch.optim.SGD([{"params": ws, "weight_decay": decay}, {"params": bs}], lr=lr)

# %% wrong decaying_sgd text-too-narrow: matches ".bias" with its dot, so a bare Linear's bias is decayed
def decaying_sgd(net, lr, decay):
    plain, shrunk = [], []
    for name, p in net.named_parameters():
        (plain if ".bias" in name else shrunk).append(p)
    return torch.optim.SGD([{"params": shrunk, "weight_decay": decay}, {"params": plain}], lr)

# %% wrong decaying_sgd one-layout: handles only the first layer of a Sequential
def decaying_sgd(net, lr, decay):
    layer = net[0] if isinstance(net, nn.Sequential) else net
    trainer = torch.optim.SGD([{"params": layer.weight, "weight_decay": decay}, {"params": layer.bias}], lr=lr)
    return trainer

# %% wrong decaying_sgd momentum: TWO biases are left out of the optimiser; and decay is passed in momentum's position
def decaying_sgd(net, lr, decay):
    weights = [p for p in net.parameters() if p.dim() == 2]
    return torch.optim.SGD(weights, lr, decay)

# %% wrong decaying_sgd other-rate+whole-text: TWO name == "bias" misses the biases of nested layers; and the learning rate is fixed at 0.1
def decaying_sgd(net, lr, decay):
    groups = []
    for name, tensor in net.named_parameters():
        groups.append({"params": tensor, "weight_decay": 0 if name == "bias" else decay})
    return torch.optim.SGD(groups, lr=0.1)

# %% right NoisyLinear: old-style super, and new_empty for the noise
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super(NoisyLinear, self).__init__()
        self.sd = noise
        self.linear = nn.Linear(in_features=num_inputs, out_features=num_outputs)

    def forward(self, X):
        if not self.training:
            return self.linear(X)
        return self.linear(X + self.sd * X.new_empty(X.shape).normal_())

# %% wrong NoisyLinear noise-when-evaluating: tests the method self.train, so noise is added in evaluation too
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear, self.noise = nn.Linear(num_inputs, num_outputs), noise

    def forward(self, X):
        return self.linear(X + self.noise * torch.randn_like(X) if self.train else X)

# %% wrong NoisyLinear training-argument: Keras-style training argument ignores the module's mode, so there is never noise
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.stddev = noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X, training=False):
        if training:
            X = X + torch.randn_like(X) * self.stddev
        return self.linear(X)

# %% wrong NoisyLinear changes-input: adds the noise in place, changing the caller's X
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        inputs = X
        if self.training:
            inputs += self.noise * torch.randn(X.size())
        return self.linear(inputs)

# %% wrong NoisyLinear noise-shared: all rows share one noise vector
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.d, self.s = num_inputs, noise
        self.linear = nn.Linear(self.d, num_outputs)

    def forward(self, X):
        eps = self.s * torch.randn(self.d) if self.training else 0
        return self.linear(X + eps)

# %% wrong NoisyLinear input-twice: normal is centred on X and then added to X, doubling the input
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.noise = noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        if self.training:
            jitter = torch.normal(X, self.noise)
            X = X + jitter
        return self.linear(X)

# %% wrong NoisyLinear noise-on-outputs+uniform-noise: TWO uniform noise instead of normal; and it is added to the output
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.level = noise

    def forward(self, X):
        out = self.linear(X)
        if self.training:
            out = out + self.level * torch.rand_like(out)
        return out

# %% wrong NoisyLinear extra-parameter: TWO noise is stored as a parameter; and it is squared when scaling
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.sigma = nn.Parameter(torch.tensor(float(noise)))

    def forward(self, X):
        if self.training:
            X = X + self.sigma**2 * torch.randn_like(X)
        return self.linear(X)

# %% right predictions_of: decorator, with try and finally
@torch.no_grad()
def predictions_of(net, X):
    before = net.training
    try:
        return net.eval()(X)
    finally:
        net.train(before)

# %% wrong predictions_of mode-not-restored: reads the mode after switching to evaluation
def predictions_of(net, X):
    net.eval()
    mode = net.training
    with torch.no_grad():
        y_hat = net(X)
    net.train(mode)
    return y_hat

# %% wrong predictions_of layers-not-restored: restores only the outer module's flag, leaving its parts in evaluation mode
def predictions_of(net, X):
    old = net.training
    net.train(False)
    with torch.no_grad():
        result = net(X)
    net.training = old
    return result

# %% wrong predictions_of recording: no_grad is called without with, so autograd still records
def predictions_of(net, X):
    flag = net.training
    net.eval()
    torch.no_grad()
    preds = net(X)
    if flag:
        net.train()
    return preds

# %% wrong predictions_of mode-not-restored: always ends in training mode
def predictions_of(net, X):
    with torch.set_grad_enabled(False):
        answer = net.eval()(X)
    net.train()
    return answer

# %% wrong predictions_of training-mode: eval is named but not called
def predictions_of(net, X):
    was_training = net.training
    net.eval
    with torch.no_grad():
        out = net.forward(X)
    net.train(mode=was_training)
    return out

# %% wrong predictions_of recording+mode-not-restored: TWO detaches afterwards instead of pausing autograd; and never restores the mode
def predictions_of(net, X):
    net.eval()
    return net(X).detach()

# %% wrong predictions_of classes-for-outputs: TWO sets only the outer flag, so inner layers stay in training mode; and returns the argmax instead of the outputs
def predictions_of(net, X):
    saved, net.training = net.training, False
    with torch.no_grad():
        labels = net(X).argmax(dim=-1)
    net.training = saved
    return labels

# %% right stop_early: tracks the best epoch's index, clones tensors
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    history, best = [], 0
    for epoch in range(max_epochs):
        train_epoch()
        history.append(valid_error())
        if epoch == 0 or history[-1] < history[best]:
            best, saved = epoch, {k: v.clone() for k, v in net.state_dict().items()}
        elif epoch - best >= patience:
            break
    net.load_state_dict(saved)
    return history

# %% wrong stop_early keeps-last: a shallow copy of the state shares memory with the network
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errs, low, wait = [], float("inf"), 0
    while len(errs) < max_epochs and wait < patience:
        train_epoch()
        errs.append(valid_error())
        wait += 1
        if errs[-1] < low:
            low, wait, weights = errs[-1], 0, net.state_dict().copy()
    net.load_state_dict(weights)
    return errs

# %% wrong stop_early tie-counts-as-better: a tie counts as an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    curve = []
    for i in range(max_epochs):
        train_epoch()
        curve += [valid_error()]
        if curve[i] == min(curve):
            at, snap = i, copy.deepcopy(net.state_dict())
        if i - at == patience:
            break
    net.load_state_dict(snap)
    return torch.tensor(curve)

# %% wrong stop_early keeps-last: restores the best epoch only when patience runs out, not at max_epochs
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    val_loss, states = [], []
    for epoch in range(max_epochs):
        train_epoch()
        val_loss.append(valid_error())
        states.append(copy.deepcopy(net.state_dict()))
        best = val_loss.index(min(val_loss))
        if epoch - best >= patience:
            net.load_state_dict(states[best])
            break
    return val_loss

# %% wrong stop_early keeps-last: rebinds the local name net, so the caller's network is not restored
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    record, lowest, left = [], torch.inf, patience
    for _ in range(max_epochs):
        train_epoch()
        e = valid_error()
        record.append(e)
        if e < lowest:
            lowest, left, best_net = e, patience, copy.deepcopy(net)
        else:
            left -= 1
            if left == 0:
                break
    net = best_net
    return record

# %% wrong stop_early count-not-reset: the counter is not reset after an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors = []
    strikes = 0
    for epoch in range(1, max_epochs + 1):
        train_epoch()
        err = valid_error()
        if not errors or err < min(errors):
            checkpoint = copy.deepcopy(net.state_dict())
        else:
            strikes = strikes + 1
        errors.append(err)
        if strikes == patience:
            break
    net.load_state_dict(checkpoint)
    return errors

# %% wrong stop_early one-epoch-late+compares-with-previous: TWO compares with the previous epoch instead of the best; and waits one epoch too long
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    log, last, bad = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        now = valid_error()
        log.append(now)
        if now < last:
            bad, state = 0, copy.deepcopy(net.state_dict())
        else:
            bad += 1
        last = now
        if bad > patience:
            break
    net.load_state_dict(state)
    return log

# %% wrong stop_early keeps-last+last-error-missing: TWO the snapshot is not copied; and the stopping epoch's error is not recorded
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    out, best, since = [], 1e30, 0
    for _ in range(max_epochs):
        train_epoch()
        v = valid_error()
        since += 1
        if v < best:
            best, since, kept = v, 0, net.state_dict()
        if since >= patience:
            break
        out.append(v)
    net.load_state_dict(kept)
    return out

# %% right best_classifier: centred, epochs chosen by averaged fold curves, retrained on everything
def best_classifier(X, y):
    mu = X.mean(0)
    Z = X - mu

    def run(rows, epochs, held=None):
        net, curve = nn.Linear(784, 10), []
        nn.init.zeros_(net.weight)
        opt = decaying_sgd(net, 0.1, 0.01)
        for _ in range(epochs):
            for batch in rows[torch.randperm(len(rows))].split(100):
                opt.zero_grad()
                F.cross_entropy(net(Z[batch]), y[batch]).backward()
                opt.step()
            if held is not None:
                curve.append(F.cross_entropy(predictions_of(net, Z[held]), y[held]).item())
        return net, curve

    curves = [run(torch.as_tensor(t), 35, torch.as_tensor(v))[1] for t, v in k_fold_rows(len(X), 5)]
    final, _ = run(torch.arange(len(X)), int(torch.tensor(curves).mean(0).argmin()) + 1)
    return lambda rows: final(rows - mu)

# %% wrong best_classifier global-variable: trains on the practice data instead of its arguments
def best_classifier(X, y):
    mean = practice_X.mean(0)
    model = nn.Linear(784, 10)
    opt = decaying_sgd(model, 0.1, 0.02)
    for epoch in range(20):
        for idx in torch.randperm(1000).split(100):
            opt.zero_grad()
            F.cross_entropy(model(practice_X[idx] - mean), practice_y[idx]).backward()
            opt.step()
    return lambda images: model(images - mean)

# %% wrong best_classifier classes-for-scores: returns class indices instead of scores
def best_classifier(X, y):
    W, b = ridge_solution(X, F.one_hot(y, 10).to(X.dtype)[:, :1], 0.5)
    for c in range(1, 10):
        w_c, b_c = ridge_solution(X, (y == c).to(X.dtype).unsqueeze(1), 0.5)
        W, b = torch.hstack([W, w_c]), torch.cat([b, b_c])

    def predict(rows):
        return (rows @ W + b).argmax(1)

    return predict

# %% wrong best_classifier not-linear: a hidden ReLU layer makes the classifier non-linear
def best_classifier(X, y):
    centre = X.mean(dim=0)
    model = nn.Sequential(nn.Linear(784, 64), nn.ReLU(), nn.Linear(64, 10))
    optimizer = decaying_sgd(model, 0.1, 0.01)
    for epoch in range(25):
        for batch in torch.randperm(len(X)).chunk(10):
            loss = F.cross_entropy(model(X[batch] - centre), y[batch])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
    return lambda rows: model(rows - centre)

# %% wrong best_classifier divides-by-zero: standardising divides by the zero spread of constant pixels, giving NaN
def best_classifier(X, y):
    net = nn.Sequential(Standardise(X), nn.Linear(784, 10))
    sgd = decaying_sgd(net, 0.01, 0.3)
    for step in range(200):
        pick = torch.randint(len(X), (100,))
        sgd.zero_grad()
        F.cross_entropy(net(X[pick]), y[pick]).backward()
        sgd.step()
    return net.eval()

# %% wrong best_classifier depends-on-batch: centres new rows by their own mean instead of the fixed training mean
def best_classifier(X, y):
    def centre(M):
        return M - M.mean(0, keepdim=True)

    Xc, lin = centre(X), nn.Linear(X.shape[1], 10)
    opt = decaying_sgd(lin, 0.1, 0.02)
    for _ in range(20):
        for i in torch.randperm(len(y)).split(100):
            opt.zero_grad()
            F.cross_entropy(lin(Xc[i]), y[i]).backward()
            opt.step()
    return lambda rows: lin(centre(rows))

# %% wrong best_classifier probabilities-for-scores: TWO memorises the labels with no decay or stopping; and returns probabilities instead of raw scores
def best_classifier(X, y):
    m = X.mean(0)
    Xc, dense = X - m, nn.Linear(784, 10)
    adam = torch.optim.Adam(dense.parameters(), lr=0.02)
    for epoch in range(500):
        adam.zero_grad()
        F.cross_entropy(dense(Xc), y).backward()
        adam.step()
    return lambda rows: torch.softmax(dense(rows - m), dim=1)

# %% wrong best_classifier: TWO shuffles the images without their labels; and does not subtract the training mean from new images [effect only-guesses]
def best_classifier(X, y):
    data = X - X.mean(0)
    net = nn.Linear(784, 10)
    opt = decaying_sgd(net, 0.1, 0.02)
    for epoch in range(20):
        shuffled = data[torch.randperm(len(data))]
        for xb, yb in zip(shuffled.split(100), y.split(100)):
            opt.zero_grad()
            F.cross_entropy(net(xb), yb).backward()
            opt.step()
    return net

# %% right laplace_likelihood_steps: lets SymPy differentiate and solve
def laplace_likelihood_steps(a, s, n, A):
    one = sympy.log(2) + sympy.log(s) + a / s
    total = n * sympy.log(2) + n * sympy.log(s) + A / s
    return [one, total, sympy.solve(total.diff(s), s)[0]]

# %% wrong laplace_likelihood_steps constant-not-n-times: step 2 counts the normalising term once, not n times
def laplace_likelihood_steps(a, s, n, A):
    first = a / s + sympy.log(2 * s)
    second = first.subs(a, A)
    return first, second, A / n

# %% wrong laplace_likelihood_steps brackets: 1/2*s is s/2, so the density's factor lacks brackets
def laplace_likelihood_steps(a, s, n, A):
    c = -sympy.log(1 / 2 * s)
    return c + a / s, n * c + A / s, A / n

# %% wrong laplace_likelihood_steps step-in-container: step 3 is the whole list that solve returns
def laplace_likelihood_steps(a, s, n, A):
    nll_1 = sympy.log(2 * s) + a / s
    nll_n = n * sympy.log(2 * s) + A / s
    s_hat = sympy.solve(sympy.diff(nll_n, s), s)
    return nll_1, nll_n, s_hat

# %% wrong laplace_likelihood_steps extra-factor: step 3 differentiates log(2s) as 1/(2s), and gets twice the scale
def laplace_likelihood_steps(a, s, n, A):
    from sympy import log
    return (log(2*s) + a/s,
            n*log(2*s) + A/s,
            2*A/n)

# %% wrong laplace_likelihood_steps sum-n-times: step 2 multiplies A by n, although A is already the sum
def laplace_likelihood_steps(a, s, n, A):
    step1 = -sympy.log(sympy.exp(-a / s) / (2 * s))
    step2 = n * (sympy.log(2 * s) + A / s)
    step3 = A / n
    return step1, step2, step3

# %% wrong laplace_likelihood_steps two-lost+root-as-for-normal: TWO drops the constant log 2 in steps 1 and 2; and step 3 takes a square root as for the normal sigma
def laplace_likelihood_steps(a, s, n, A):
    return sympy.log(s) + a / s, n * sympy.log(s) + A / s, sympy.sqrt(A / n)

# %% wrong laplace_likelihood_steps mean-for-sum+upside-down: TWO step 2 is the mean and not the sum; and step 3 is upside down
def laplace_likelihood_steps(a, s, n, A):
    k = sympy.log(2 * s)
    single = k + a / s
    whole = k + A / (n * s)
    best = n / A
    return single, whole, best

# %% right absolute_loss: the residual times its sign
def absolute_loss(y_hat, y):
    r = y_hat - y.reshape(len(y), 1)
    return r * r.sign()

# %% wrong absolute_loss no-slope-at-zero: the root of the square has a nan gradient at a zero residual
def absolute_loss(y_hat, y):
    e = y.view_as(y_hat) - y_hat
    return e.pow(2).pow(0.5)

# %% wrong absolute_loss broadcast: the result of reshape is thrown away, so flat labels broadcast to (n, n)
def absolute_loss(y_hat, y):
    if y.shape != y_hat.shape:
        y.reshape(y_hat.shape)
    return abs(y_hat - y)

# %% wrong absolute_loss: averages over the last axis as Keras does, so the result is flat [not reduced-too-early]
def absolute_loss(y_hat, y):
    y_true = torch.reshape(y, (-1, 1))
    return torch.mean(torch.abs(y_true - y_hat), dim=-1)

# %% wrong absolute_loss axis-added-twice: always unsqueezes y, which breaks labels that are already a column
def absolute_loss(y_hat, y):
    return (y_hat - y[:, None]).abs()

# %% wrong absolute_loss cuts-gradient: builds a new tensor from Python numbers, which cuts the gradient
def absolute_loss(y_hat, y):
    out = []
    for i in range(len(y)):
        out.append([abs(y_hat[i].item() - y[i].item())])
    return torch.tensor(out)

# %% wrong absolute_loss halved+broadcast: TWO keeps the half; and does not reshape flat labels
def absolute_loss(y_hat, y):
    residual = y_hat - y
    return 0.5 * torch.abs(residual)

# %% wrong absolute_loss reduced-too-early+sizes-subtracted: TWO subtracts the sizes instead of taking the size of the difference; and sums over the examples
def absolute_loss(y_hat, y):
    y = y.reshape(-1, 1)
    return (y_hat.abs() - y.abs()).sum()

# %% right best_constant: tries every label as the candidate
def best_constant(y):
    return min(y.tolist(), key=lambda c: sum(abs(c - v) for v in y.tolist()))

# %% wrong best_constant wrong-number: uses the 1-based middle position of R, one place too high
def best_constant(y):
    ys = torch.sort(y).values
    n = len(ys)
    if n % 2 == 1:
        return ys[(n + 1) // 2]
    return (ys[n // 2] + ys[n // 2 + 1]) / 2

# %% wrong best_constant not-sorted: sort is not in place, so it takes the middle of the unsorted labels
def best_constant(y):
    labels = y.clone()
    labels.sort()
    return labels[labels.numel() // 2].item()

# %% wrong best_constant loss-returned: returns the smallest loss, not the constant that has it
def best_constant(y):
    totals = (y[:, None] - y[None, :]).abs().sum(dim=1)
    return totals.min()

# %% wrong best_constant repeats-dropped: the median of the distinct values ignores repeated labels
def best_constant(y):
    ordered = torch.unique(y, sorted=True)
    return ordered[(len(ordered) - 1) // 2]

# %% wrong best_constant extra-results: median with dim returns a pair of value and index
def best_constant(y):
    c = torch.median(y, dim=0)
    return c

# %% wrong best_constant position-for-squares: TWO searches with the squared loss; and returns the index of the best candidate, not its value
def best_constant(y):
    losses = torch.stack([((c - y) ** 2).sum() for c in y])
    return losses.argmin()

# %% wrong best_constant: TWO never sorts; and the branches for odd and even lengths are swapped
def best_constant(y):
    v = y.tolist()
    m = len(v) // 2
    if len(v) % 2:
        return (v[m - 1] + v[m]) / 2
    return v[m]

# %% right sigmoid: two branches that share exp of minus the size
def sigmoid(o):
    e = (-o.abs()).exp()
    return torch.where(o >= 0, 1 / (1 + e), e / (1 + e))

# %% wrong sigmoid overflow: exp(o) overflows, and inf/inf is nan for large scores
def sigmoid(o):
    odds = o.exp()
    return odds / (odds + 1)

# %% wrong sigmoid overflow: blends two branches by multiplying with masks, and 0 times nan is nan
def sigmoid(o):
    pos = (o >= 0).float()
    return pos * (1 / (1 + torch.exp(-o))) + (1 - pos) * (torch.exp(o) / (1 + torch.exp(o)))

# %% wrong sigmoid missing-half: the tanh identity lacks the half inside, so it is the sigmoid of 2o
def sigmoid(o):
    return (torch.tanh(o) + 1) / 2

# %% wrong sigmoid tensor-as-condition: a Python if on a whole tensor
def sigmoid(o):
    if o >= 0:
        return 1 / (1 + torch.exp(-o))
    else:
        return torch.exp(o) / (1 + torch.exp(o))

# %% wrong sigmoid scores-shifted: shifts the score by its maximum but not the zero score of no
def sigmoid(o):
    z = torch.exp(o - o.max())
    return z / (1 + z)

# %% wrong sigmoid probability-of-no: TWO the minus in the exponent is missing; and flattens the result
def sigmoid(o):
    x = o.reshape(-1)
    return torch.reciprocal(1.0 + torch.exp(x))

# %% wrong sigmoid ready-made+probability-of-no: TWO uses the refused ready-made softmax; and takes the probability of no
def sigmoid(o):
    scores = torch.stack([torch.zeros_like(o), o], dim=-1)
    return F.softmax(scores, dim=-1)[..., 0]

# %% right logistic_steps: mixture form of Bernoulli, and diff
def logistic_steps(o, p, y):
    yes = sympy.exp(o) / (sympy.exp(0) + sympy.exp(o))
    label = y * p + (1 - y) * (1 - p)
    loss = sympy.log(1 + sympy.exp(o)) - y * o
    return yes, label, loss, loss.diff(o)

# %% wrong logistic_steps p-for-score: steps 3 and 4 are left in terms of p
def logistic_steps(o, p, y):
    s1 = 1 / (1 + sympy.exp(-o))
    s2 = p**y * (1 - p)**(1 - y)
    s3 = -y * sympy.log(p) - (1 - y) * sympy.log(1 - p)
    s4 = p - y
    return s1, s2, s3, s4

# %% wrong logistic_steps minus-on-first-term: the minus in step 3 covers only the first term
def logistic_steps(o, p, y):
    q = 1 / (1 + sympy.exp(-o))
    loss = -y * sympy.log(q) + (1 - y) * sympy.log(1 - q)
    return q, p**y * (1 - p)**(1 - y), loss, sympy.diff(loss, o)

# %% wrong logistic_steps caret-for-power: writes powers with ^ as in R
def logistic_steps(o, p, y):
    prob = sympy.exp(o) / (1 + sympy.exp(o))
    lik = p^y * (1 - p)^(1 - y)
    nll = sympy.log(1 + sympy.exp(o)) - y * o
    return prob, lik, nll, prob - y

# %% wrong logistic_steps sum-or-product: step 2 adds the two Bernoulli factors instead of multiplying them
def logistic_steps(o, p, y):
    sig = 1 / (1 + sympy.exp(-o))
    bern = p**y + (1 - p)**(1 - y)
    loss = -sympy.log(bern.subs(p, sig))
    return sig, bern, loss, sympy.diff(loss, o)

# %% wrong logistic_steps plus-minus-labels: step 3 is the loss for labels -1 and 1
def logistic_steps(o, p, y):
    from sympy import diff, exp, log
    loss = log(1 + exp(-y * o))
    return [1 / (1 + exp(-o)), p**y * (1 - p)**(1 - y), loss, diff(loss, o)]

# %% wrong logistic_steps labels-swapped+label-minus-prediction: TWO step 2 swaps the two labels; and step 4 has the wrong sign
def logistic_steps(o, p, y):
    h = 1 / (1 + sympy.exp(-o))
    return h, p**(1 - y) * (1 - p)**y, sympy.log(1 + sympy.exp(o)) - o * y, y - h

# %% wrong logistic_steps probability-of-no: TWO step 1 gives the probability of no; and step 3 forgets the minus before the logarithm
def logistic_steps(o, p, y):
    first = 1 / (1 + sympy.exp(o))
    second = p**y * (1 - p)**(1 - y)
    third = sympy.log(second).subs(p, first)
    fourth = third.diff(o)
    return first, second, third, fourth

# %% right logistic_loss: flips the score by the label, then logaddexp
def logistic_loss(o, y):
    margin = (2 * y - 1) * o
    return torch.logaddexp(margin.new_zeros(margin.shape), -margin)

# %% wrong logistic_loss capped: clips the probability as Keras does, so large losses are capped and have no gradient
def logistic_loss(o, y):
    eps = 1e-7
    y_pred = sigmoid(o).clamp(eps, 1 - eps)
    return -(y * y_pred.log() + (1 - y) * (1 - y_pred).log())

# %% wrong logistic_loss wrong-fill: gives logaddexp ones in place of zeros, so it computes log(e + e^o)
def logistic_loss(o, y):
    return torch.logaddexp(torch.ones_like(o), o) - y * o

# %% wrong logistic_loss not-a-tensor: gives logaddexp a Python number, not a tensor
def logistic_loss(o, y):
    if_yes = torch.logaddexp(0, -o)
    if_no = torch.logaddexp(0, o)
    return y * if_yes + (1 - y) * if_no

# %% wrong logistic_loss gradient-not-finite: the unused branch of where overflows, which makes the gradient nan for large scores
def logistic_loss(o, y):
    soft = torch.where(o > 30, o, torch.log1p(torch.exp(o)))
    return soft - o * y

# %% wrong logistic_loss probabilities-as-scores: takes the sigmoid first, and treats the probability as the score
def logistic_loss(o, y):
    p = sigmoid(o)
    zero = torch.zeros(len(o))
    return torch.logaddexp(zero, p) - y * p

# %% wrong logistic_loss reduced-too-early+labels-swapped: TWO the losses of the two labels are swapped; and returns the mean
def logistic_loss(o, y):
    z = torch.zeros_like(o)
    each = y * torch.logaddexp(z, o) + (1 - y) * torch.logaddexp(z, -o)
    return each.mean()

# %% wrong logistic_loss wrong-sign+overflow: TWO log(1 + exp(o)) overflows; and adds y*o instead of subtracting it
def logistic_loss(o, y):
    l = torch.log(1 + torch.exp(o)) + y * o
    return l

# %% right decide: argmin over the two stacked expected costs
def decide(p, false_alarm_cost, miss_cost):
    expected = torch.stack((p * miss_cost, (1 - p) * false_alarm_cost))
    return expected.argmin(0)

# %% wrong decide ratio-of-costs: the threshold is the ratio of the costs, which is the threshold for the odds
def decide(p, false_alarm_cost, miss_cost):
    cutoff = false_alarm_cost / miss_cost
    return p.gt(cutoff)

# %% wrong decide brackets: brackets missing around the sum in the threshold
def decide(p, false_alarm_cost, miss_cost):
    return p > false_alarm_cost / false_alarm_cost + miss_cost

# %% wrong decide probabilities-swapped: weights each cost by the probability of the other truth
def decide(p, false_alarm_cost, miss_cost):
    cost_yes = p * false_alarm_cost
    cost_no = (1 - p) * miss_cost
    return (cost_yes < cost_no).int()

# %% wrong decide list-result: returns a Python list, not a tensor
def decide(p, false_alarm_cost, miss_cost):
    answers = []
    for prob in p.tolist():
        answers.append((1 - prob) * false_alarm_cost < prob * miss_cost)
    return answers

# %% wrong decide must-be-likelier: also demands that yes be the most probable class
def decide(p, false_alarm_cost, miss_cost):
    likely = p > 0.5
    worth_it = miss_cost * p > false_alarm_cost * (1 - p)
    return likely & worth_it

# %% wrong decide: TWO the miss cost is on top of the threshold; and returns the indices of the yes cases like R's which
def decide(p, false_alarm_cost, miss_cost):
    thr = miss_cost / (miss_cost + false_alarm_cost)
    return torch.where(p > thr)[0]

# %% wrong decide: TWO the cost of yes is not weighted by 1 - p; and picks the higher cost
def decide(p, false_alarm_cost, miss_cost):
    yes = false_alarm_cost
    no = p * miss_cost
    return torch.where(yes > no, 1, 0)

# %% right cheapest_actions: einsum, and the indices of min
def cheapest_actions(P, costs):
    _, action = torch.einsum("nq,qk->nk", P, costs).min(dim=-1)
    return action

# %% wrong cheapest_actions likeliest-class-only: takes the cheapest action for the most probable class only
def cheapest_actions(P, costs):
    best_for_class = costs.argmin(axis=1)
    return best_for_class[P.argmax(axis=1)]

# %% wrong cheapest_actions missing-transpose: F.linear transposes the cost matrix
def cheapest_actions(P, costs):
    return torch.argmin(F.linear(P, costs), 1)

# %% wrong cheapest_actions costs-returned: returns the lowest costs, not their indices
def cheapest_actions(P, costs):
    risk = P.mm(costs)
    return risk.min(1)[0]

# %% wrong cheapest_actions actions-left-out: loops over as many actions as there are classes, so misses the extra ones
def cheapest_actions(P, costs):
    n, q = P.shape
    out = []
    for i in range(n):
        e = [float(P[i] @ costs[:, j]) for j in range(q)]
        out.append(e.index(min(e)))
    return torch.tensor(out)

# %% wrong cheapest_actions wrong-axis: sums over the actions instead of the classes
def cheapest_actions(P, costs):
    weighted = P[:, :, None] * costs[None, :, :]
    return weighted.sum(dim=2).argmin(dim=1)

# %% wrong cheapest_actions dearest-chosen: TWO argmax instead of argmin; and keepdim makes a column [effect result-shape]
def cheapest_actions(P, costs):
    return torch.matmul(P, costs).argmax(dim=1, keepdim=True)

# %% wrong cheapest_actions wrong-axis+wrong-variable: TWO applies softmax to what are already probabilities; and takes the minimum over the examples
def cheapest_actions(P, costs):
    probs = P.softmax(dim=1)
    E = probs @ costs
    return E.argmin(dim=0)

# %% right laplace_prior_steps: lambda as the ratio of the two coefficients
def laplace_prior_steps(tau, B, sigma, n, L):
    objective = B / tau + L * n / sigma**2
    return objective, sympy.simplify(objective.diff(B) / objective.diff(L))

# %% wrong laplace_prior_steps half-twice: halves L again, although it includes the half
def laplace_prior_steps(tau, B, sigma, n, L):
    data = n * L / (2 * sigma**2)
    prior = B / tau
    return data + prior, 2 * sigma**2 / (n * tau)

# %% wrong laplace_prior_steps normal-prior: keeps tau squared from the normal prior
def laplace_prior_steps(tau, B, sigma, n, L):
    return n*L/sigma**2 + B/tau**2, sigma**2/(n*tau**2)

# %% wrong laplace_prior_steps brackets: lambda lacks brackets, so tau multiplies instead of dividing
def laplace_prior_steps(tau, B, sigma, n, L):
    neg_log_post = n / sigma**2 * L + 1 / tau * B
    lam = sigma**2 / n * tau
    return neg_log_post, lam

# %% wrong laplace_prior_steps constants-kept: keeps the prior's normalising term, which does not depend on the weights
def laplace_prior_steps(tau, B, sigma, n, L):
    step1 = n * L / sigma**2 + sympy.log(2 * tau) + B / tau
    step2 = sigma**2 / n / tau
    return [step1, step2]

# %% wrong laplace_prior_steps rescaled: step 1 is already rescaled to L + lambda B
def laplace_prior_steps(tau, B, sigma, n, L):
    lambda_ = sigma**2 / (tau * n)
    return L + lambda_ * B, lambda_

# %% wrong laplace_prior_steps no-n+half-in-prior: TWO treats the mean loss as a sum, so n is missing; and divides B by 2 tau
def laplace_prior_steps(tau, B, sigma, n, L):
    J = L / sigma**2 + B / (2 * tau)
    return J, sigma**2 / (2 * tau)

# %% wrong laplace_prior_steps sign+upside-down: TWO the prior term has the wrong sign; and lambda is upside down
def laplace_prior_steps(tau, B, sigma, n, L):
    v = sigma**2
    return n * L / v - B / tau, n * tau / v

# %% right soft_threshold: z minus its clamped self
def soft_threshold(z, t):
    return z - z.clip(-t, t)

# %% wrong soft_threshold large-ones-kept: hard threshold, which does not shrink the surviving entries
def soft_threshold(z, t):
    return z.masked_fill(z.abs() <= t, 0.0)

# %% wrong soft_threshold tested-after-shrinking: the last mask is computed on values already shrunk, so entries up to 2t become zero
def soft_threshold(z, t):
    w = z.clone()
    w[z > t] -= t
    w[z < -t] += t
    w[w.abs() <= t] = 0
    return w

# %% wrong soft_threshold number-as-axis: torch.max(x, 0) reduces along axis 0, unlike MATLAB's max
def soft_threshold(z, t):
    return torch.sign(z) * torch.max(torch.abs(z) - t, 0)

# %% wrong soft_threshold wrong-sign: the negative branch tests z < t instead of z < -t
def soft_threshold(z, t):
    return torch.where(z > t, z - t, torch.where(z < t, z + t, torch.zeros_like(z)))

# %% wrong soft_threshold negative-ones-lost: adds the negative part instead of subtracting it, so the sign is lost
def soft_threshold(z, t):
    up = F.relu(z - t)
    down = F.relu(-z - t)
    return up + down

# %% wrong soft_threshold other-threshold+crosses-zero: TWO does not stop at zero, so small entries cross it; and shrinks by t/2
def soft_threshold(z, t):
    step = t / 2
    return z - step * z.sign()

# %% wrong soft_threshold negative-ones-pushed-away: TWO subtracts t from negative entries too; and returns a flat tensor for any shape
def soft_threshold(z, t):
    result = []
    for v in z.flatten().tolist():
        if abs(v) > t:
            result.append(v - t)
        else:
            result.append(0.0)
    return torch.tensor(result)

# %% right lasso_step: autograd.grad on copies
def lasso_step(X, y, w, b, lr, strength):
    W, c = (v.detach().clone().requires_grad_() for v in (w, b))
    gW, gc = torch.autograd.grad(F.mse_loss(X @ W + c, y) / 2, (W, c))
    return soft_threshold(w - lr * gW, lr * strength), b - lr * gc

# %% wrong lasso_step threshold-without-rate: the threshold is strength, not lr times strength
def lasso_step(X, y, w, b, lr, strength):
    m = X.size(0)
    err = X.mm(w) + b - y
    z = w - (lr / m) * X.t().mm(err)
    return soft_threshold(z, strength), b - (lr / m) * err.sum(0)

# %% wrong lasso_step bias-from-new-weights: the bias gradient is taken at the new weights
def lasso_step(X, y, w, b, lr, strength):
    w = soft_threshold(w - lr * X.T @ (X @ w + b - y) / len(X), lr * strength)
    b = b - lr * (X @ w + b - y).mean()
    return w, b

# %% wrong lasso_step penalty-twice: the gradient step includes the penalty too, so it is applied twice
def lasso_step(X, y, w, b, lr, strength):
    w1 = w.clone().requires_grad_(True)
    b1 = b.clone().requires_grad_(True)
    loss = ((X @ w1 + b1 - y) ** 2 / 2).mean() + strength * w1.abs().sum()
    loss.backward()
    with torch.no_grad():
        return soft_threshold(w1 - lr * w1.grad, lr * strength), b1 - lr * b1.grad

# %% wrong lasso_step: detach shares memory, so the optimizer changes the arguments [effect changes-input]
def lasso_step(X, y, w, b, lr, strength):
    weights, bias = nn.Parameter(w.detach()), nn.Parameter(b.detach())
    opt = torch.optim.SGD([weights, bias], lr=lr)
    (0.5 * (X @ weights + bias - y).square().mean()).backward()
    opt.step()
    return soft_threshold(weights.detach(), lr * strength), bias.detach()

# %% wrong lasso_step missing-term: the residual leaves out the bias
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w - y
    dw = (X * r).mean(0).unsqueeze(1)
    db = r.mean(0)
    return soft_threshold(w - lr * dw, strength * lr), b - lr * db

# %% wrong lasso_step summed+bias-penalised: TWO the gradients are sums and not means; and the bias is thresholded too
def lasso_step(X, y, w, b, lr, strength):
    res = X @ w + b - y
    t = lr * strength
    new_w = soft_threshold(w - lr * (X.T @ res), t)
    new_b = soft_threshold(b - lr * res.sum(), t)
    return new_w, new_b

# %% wrong lasso_step threshold-first+no-half: TWO the gradient is that of the loss without its half; and thresholds before the step instead of after
def lasso_step(X, y, w, b, lr, strength):
    n = y.shape[0]
    g = 2 * (X @ w + b - y) / n
    shrunk = soft_threshold(w, lr * strength)
    return shrunk - lr * X.T @ g, b - lr * g.sum()

# %% right merge_layers: stacks the bias under the weights, and splits again
def merge_layers(W1, b1, W2, b2):
    M = torch.vstack([W1, b1]) @ W2
    return M[:-1], M[-1] + b2

# %% wrong merge_layers biases-added: adds the biases without passing b1 through W2
def merge_layers(W1, b1, W2, b2):
    return torch.matmul(W1, W2), torch.add(b1, b2)

# %% wrong merge_layers bias-from-other-side: W2 @ b1, as for column vectors
def merge_layers(W1, b1, W2, b2):
    W = W1.mm(W2)
    b = W2.mv(b1) + b2
    return W, b

# %% wrong merge_layers needs-other-shape: the bias comes out as a (1, q) row
def merge_layers(W1, b1, W2, b2):
    row = b1.reshape(1, -1)
    return torch.mm(W1, W2), torch.mm(row, W2) + b2

# %% wrong merge_layers dot-on-matrix: torch.dot takes only vectors, unlike NumPy's dot
def merge_layers(W1, b1, W2, b2):
    return W1.dot(W2), b1.dot(W2) + b2

# %% wrong merge_layers bias-in-weights: takes the outputs for the identity as W, without removing the bias
def merge_layers(W1, b1, W2, b2):
    def net(X):
        return (X @ W1 + b1) @ W2 + b2
    d = len(W1)
    return net(torch.eye(d, dtype=W1.dtype)), net(torch.zeros(d, dtype=W1.dtype))

# %% wrong merge_layers weights-transposed+second-bias-lost: TWO returns W transposed as nn.Linear stores it; and leaves out b2
def merge_layers(W1, b1, W2, b2):
    weight = W2.T @ W1.T
    bias = W2.T @ b1
    return weight, bias

# %% wrong merge_layers first-bias-lost+elementwise-product: TWO multiplies the weights elementwise; and drops b1
def merge_layers(W1, b1, W2, b2):
    W = W1 * W2
    b = b2
    return (W, b)

# %% right fill_missing: fills a preallocated matrix
def fill_missing(values, train_values):
    out = torch.zeros(len(values), 2)
    gaps = values != values
    out[:, 0] = values
    out[gaps, 0] = float(train_values.nanmean())
    out[gaps, 1] = 1
    return out

# %% wrong fill_missing gaps-counted: the mean counts the training gaps in its denominator
def fill_missing(values, train_values):
    mu = train_values.nansum() / len(train_values)
    return torch.column_stack([values.nan_to_num(mu.item()), values.isnan().float()])

# %% wrong fill_missing gaps-found-too-late: looks for the gaps after filling them, so the flag is all zero
def fill_missing(values, train_values):
    values = torch.nan_to_num(values, nan=torch.nanmean(train_values).item())
    was_na = torch.isnan(values).float()
    return torch.stack((values, was_na), 1)

# %% wrong fill_missing changes-input: writes into the caller's values
def fill_missing(values, train_values):
    na = values.isnan()
    x = values[:]
    x[na] = train_values[~train_values.isnan()].mean()
    return torch.stack([x, na.float()]).T

# %% wrong fill_missing nan-compared: != nan removes nothing, so the training mean is nan
def fill_missing(values, train_values):
    known = train_values[train_values != float("nan")]
    missing = values.isnan()
    filled = torch.where(missing, known.mean(), values)
    return torch.cat([filled[:, None], missing[:, None].float()], dim=1)

# %% wrong fill_missing nan-times-zero: fills by multiplying with a mask, and 0 times nan stays nan
def fill_missing(values, train_values):
    m = values.isnan().to(torch.float32)
    first = (1 - m) * values + m * train_values.nanmean()
    return torch.stack([first, m], dim=-1)

# %% wrong fill_missing default-axis+own-mean: TWO takes the mean of values instead of train_values; and stacks as rows, (2, m)
def fill_missing(values, train_values):
    idx = torch.isnan(values)
    return torch.stack([torch.where(idx, values.nanmean(), values), idx.float()])

# %% wrong fill_missing known-ones-marked+median-filled: TWO fills with the median; and the flag marks the known values
def fill_missing(values, train_values):
    centre = train_values.nanmedian().item()
    rows = [[centre, 0.0] if v.isnan() else [v.item(), 1.0] for v in values]
    return torch.tensor(rows)

# %% right encode_categories: a spare class for unseen words, then cut off
def encode_categories(words, train_words):
    code = {word: i for i, word in enumerate(sorted(set(train_words)))}
    k = len(code)
    ids = torch.tensor([code.get(word, k) for word in words], dtype=torch.long)
    return F.one_hot(ids, k + 1)[:, :k].float()

# %% wrong encode_categories new-word-marked: an unseen word gets index -1, which marks the last column
def encode_categories(words, train_words):
    lookup = {c: j for j, c in enumerate(sorted(set(train_words)))}
    return torch.eye(len(lookup))[[lookup.get(w, -1) for w in words]]

# %% wrong encode_categories first-column-dropped: drops the first level, as R's model.matrix does
def encode_categories(words, train_words):
    levels = sorted(set(train_words))[1:]
    return torch.tensor([[w == lv for lv in levels] for w in words], dtype=torch.float32)

# %% wrong encode_categories zero-is-false: index 0 is falsy, so the first category is never marked
def encode_categories(words, train_words):
    vocab = {c: j for j, c in enumerate(sorted(set(train_words)))}
    X = torch.zeros((len(words), len(vocab)))
    for i, word in enumerate(words):
        j = vocab.get(word)
        if j:
            X[i, j] = 1.0
    return X

# %% wrong encode_categories one-row-repeated: list multiplication makes all rows the same list
def encode_categories(words, train_words):
    cats = sorted(set(train_words))
    table = [[0.0] * len(cats)] * len(words)
    for i in range(len(words)):
        if words[i] in cats:
            table[i][cats.index(words[i])] = 1.0
    return torch.tensor(table)

# %% wrong encode_categories new-word-skipped: leaves out the rows of unseen words instead of giving zeros
def encode_categories(words, train_words):
    names = sorted(set(train_words))
    ids = [names.index(w) for w in words if w in names]
    return F.one_hot(torch.tensor(ids, dtype=torch.long), num_classes=len(names)).to(torch.float32)

# %% wrong encode_categories not-sorted+dtype: TWO columns in order of first appearance; and the result is int64
def encode_categories(words, train_words):
    columns = list(dict.fromkeys(train_words))
    return torch.tensor([[1 if w == c else 0 for c in columns] for w in words])

# %% wrong encode_categories default-axis+columns-from-new-rows: TWO new words get columns too; and the result is transposed
def encode_categories(words, train_words):
    everything = sorted(set(train_words + words))
    return torch.stack([torch.tensor([float(w == c) for w in words]) for c in everything])

# %% right log_error: the norm of the log ratio over the root of n
def log_error(predicted, prices):
    ratio = predicted.reshape(-1) / prices
    return (ratio.log().norm() / len(prices) ** 0.5).item()

# %% wrong log_error broadcast: a column of predictions broadcasts against flat prices
def log_error(predicted, prices):
    d = predicted.log() - prices.log()
    return (d * d).mean() ** 0.5

# %% wrong log_error spread-only: the standard deviation removes the mean error
def log_error(predicted, prices):
    resid = torch.log(predicted.flatten()) - torch.log(prices)
    return resid.std(unbiased=False)

# %% wrong log_error absolute-errors: takes the root before the mean, which gives the mean absolute error
def log_error(predicted, prices):
    return (predicted.view(-1).log() - prices.log()).square().sqrt().mean()

# %% wrong log_error divided-outside-root: divides by n outside the root
def log_error(predicted, prices):
    total = 0
    for guess, price in zip(predicted.flatten(), prices):
        total += (torch.log(guess) - torch.log(price)) ** 2
    return torch.sqrt(total) / len(prices)

# %% wrong log_error base-ten: logarithms to base 10
def log_error(predicted, prices):
    return F.mse_loss(predicted.reshape(prices.shape).log10(), prices.log10()).sqrt()

# %% wrong log_error result-halved+no-root: TWO keeps the half of the squared loss; and forgets the root
def log_error(predicted, prices):
    a, b = predicted.reshape(-1, 1).log(), prices.reshape(-1, 1).log()
    return ((a - b) ** 2 / 2).mean()

# %% wrong log_error sum-for-mean: TWO takes no logarithm of the predictions; and sums instead of averaging
def log_error(predicted, prices):
    diff = predicted.ravel() - torch.log(prices)
    return float(torch.sqrt(torch.sum(diff**2)))

# %% right first_prices: textbook slope and intercept on log area
def first_prices(train, new):
    x, y = train["living_area"].log(), train["price"].log()
    slope = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()
    return torch.exp(y.mean() + slope * (new["living_area"].log() - x.mean()))

# %% wrong first_prices logarithms-returned: returns log prices, without exp
def first_prices(train, new):
    def design(t):
        a = t["living_area"].log()
        return torch.stack([torch.ones_like(a), a], 1)
    beta = torch.linalg.lstsq(design(train), train["price"].log()[:, None]).solution
    return design(new) @ beta

# %% wrong first_prices no-bias: no column for the intercept
def first_prices(train, new):
    X = train["living_area"].reshape(-1, 1)
    Y = train["price"].log().reshape(-1, 1)
    w = torch.linalg.lstsq(X, Y).solution
    return (new["living_area"].reshape(-1, 1) @ w).exp()

# %% wrong first_prices global-variable: fits on the global houses instead of train
def first_prices(train, new):
    x, y = houses["living_area"].log(), houses["price"].log()
    C = torch.cov(torch.stack([x, y]))
    b1 = C[0, 1] / C[0, 0]
    b0 = y.mean() - b1 * x.mean()
    return (b0 + b1 * new["living_area"].log()).exp()

# %% wrong first_prices diverges: SGD on unscaled areas diverges
def first_prices(train, new):
    model = nn.Linear(1, 1)
    opt = torch.optim.SGD(model.parameters(), lr=0.01)
    X, y = train["living_area"][:, None], train["price"].log()[:, None]
    for epoch in range(300):
        opt.zero_grad()
        F.mse_loss(model(X), y).backward()
        opt.step()
    return model(new["living_area"][:, None]).exp().detach()

# %% wrong first_prices broadcast: flat labels broadcast against a column in the loss, so it learns only the mean
def first_prices(train, new):
    m, s = train["living_area"].mean(), train["living_area"].std()
    X = ((train["living_area"] - m) / s).reshape(-1, 1)
    y = train["price"].log()
    w, b = torch.zeros(1, 1, requires_grad=True), torch.zeros(1, requires_grad=True)
    opt = torch.optim.SGD([w, b], lr=0.3)
    for _ in range(40):
        opt.zero_grad()
        ((X @ w + b - y) ** 2).mean().backward()
        opt.step()
    return (((new["living_area"] - m) / s).reshape(-1, 1) @ w + b).exp().detach()

# %% wrong first_prices prices-of-train: TWO predicts for the training houses; and forgets exp
def first_prices(train, new):
    x = train["living_area"] / 1000
    A = torch.column_stack((x, torch.ones(len(x))))
    theta = torch.linalg.pinv(A) @ torch.log(train["price"])
    return A @ theta

# %% wrong first_prices mean-not-added: TWO takes the log of the training areas but not of the new ones; and never adds the mean log price back
def first_prices(train, new):
    x = train["living_area"].log()
    y = train["price"].log()
    xc, yc = x - x.mean(), y - y.mean()
    k = xc.dot(yc) / xc.dot(xc)
    return torch.exp(k * (new["living_area"] - x.mean()))

# %% right final_prices: ridge in float64 on all columns, with log areas
def final_prices(train, new):
    def matrix(t):
        parts = [fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS]
        parts += [fill_missing(t[c].log1p(), train[c].log1p())[:, :1] for c in NUMBER_COLUMNS if "area" in c]
        parts += [encode_categories(t[c], train[c]) for c in WORD_COLUMNS]
        return torch.cat(parts, 1).double()
    X, Z, y = matrix(train), matrix(new), train["price"].double().log()
    mu, sd = X.mean(0), X.std(0)
    sd[sd == 0] = 1
    X, Z = (X - mu) / sd, (Z - mu) / sd
    w = torch.linalg.solve(X.T @ X + 3 * torch.eye(X.shape[1]), X.T @ (y - y.mean()))
    return (Z @ w + y.mean()).exp().float()

# %% wrong final_prices divides-by-zero: divides constant columns by a standard deviation of 0
def final_prices(train, new):
    X, Z = (torch.hstack([fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS]
                         + [encode_categories(t[c], train[c]) for c in WORD_COLUMNS]) for t in (train, new))
    m, s = X.mean(0), X.std(0)
    X, Z = (X - m) / s, (Z - m) / s
    y = train["price"].log()
    w = torch.linalg.solve(X.T @ X + torch.eye(len(m)), X.T @ (y - y.mean()))
    return torch.exp(Z @ w + y.mean())

# %% wrong final_prices own-categories: each table is encoded with its own categories, so the columns do not match
def prepare(table):
    cols = []
    for name in NUMBER_COLUMNS:
        cols.append(fill_missing(table[name], table[name]))
    for name in WORD_COLUMNS:
        cols.append(encode_categories(table[name], table[name]))
    return torch.cat(cols, dim=1).double()

def final_prices(train, new):
    A, y = prepare(train), train["price"].log().double()
    centre, scale = A.mean(0), A.std(0) + 1e-3
    A = (A - centre) / scale
    w = torch.linalg.solve(A.T @ A + torch.eye(A.shape[1]), A.T @ (y - y.mean()))
    return (((prepare(new) - centre) / scale) @ w + y.mean()).exp()

# %% wrong final_prices log-of-zero: takes the log of basement areas that are 0
def final_prices(train, new):
    def feats(t):
        f = [fill_missing(t[k], train[k])[:, :1] for k in NUMBER_COLUMNS]
        f = [v.log() if k.endswith("area") else v for k, v in zip(NUMBER_COLUMNS, f)]
        return torch.cat(f + [encode_categories(t[k], train[k]) for k in WORD_COLUMNS], 1)
    X, y = feats(train), train["price"].log()
    m, s = X.mean(0), X.std(0).clamp(min=1e-3)
    X = (X - m) / s
    beta = torch.inverse(X.T @ X + 2 * torch.eye(len(m))) @ X.T @ (y - y.mean())
    return ((feats(new) - m) / s @ beta + y.mean()).exp()

# %% wrong final_prices bias-penalised: the strong ridge penalty also shrinks the bias, so all prices are far too low
def final_prices(train, new):
    def raw(t):
        return torch.cat([fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS]
                         + [encode_categories(t[c], train[c]) for c in WORD_COLUMNS], 1)
    R = raw(train)
    def design(t):
        return F.pad((raw(t) - R.mean(0)) / R.std(0).clamp_min(0.01), (0, 1), value=1.0)
    X = design(train)
    n, d = X.shape
    w = torch.linalg.solve(X.T @ X / n + 0.05 * torch.eye(d), X.T @ train["price"].log() / n)
    return (design(new) @ w).exp()

# %% wrong final_prices price-of-new: uses every number column of train as a feature, price included, which new lacks
def final_prices(train, new):
    numeric = [k for k in train if k not in WORD_COLUMNS]
    def build(df):
        return torch.cat([fill_missing(df[k], train[k]) for k in numeric]
                         + [encode_categories(df[k], train[k]) for k in WORD_COLUMNS], axis=1).double()
    x_train, x_test = build(train), build(new)
    mean, std = x_train.mean(0), x_train.std(0) + 1e-3
    x_train, x_test = (x_train - mean) / std, (x_test - mean) / std
    y = train["price"].double().log()
    coef = torch.linalg.solve(x_train.T @ x_train + torch.eye(len(mean)), x_train.T @ (y - y.mean()))
    return torch.exp(x_test @ coef + y.mean())

# %% wrong final_prices logarithms-returned: TWO the new rows are not standardised; and returns logarithms without exp
def final_prices(train, new):
    both = []
    for t in (train, new):
        both.append(torch.cat([fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS]
                              + [encode_categories(t[c], train[c]) for c in WORD_COLUMNS], 1))
    X, X_new = both
    X = (X - X.mean(0)) / (X.std(0) + 1e-6)
    y = train["price"].log()
    w = torch.linalg.solve(X.T @ X + 5 * torch.eye(X.size(1)), X.T @ (y - y.mean()))
    return X_new @ w + y.mean()

# %% wrong final_prices gaps-not-filled: TWO the gaps are not filled; and the mean log price is not added back
def final_prices(train, new):
    def table_to_X(t):
        nums = torch.stack([(t[c] - train[c].mean()) / train[c].std() for c in NUMBER_COLUMNS], 1)
        return torch.cat([nums] + [encode_categories(t[c], train[c]) for c in WORD_COLUMNS], 1)
    X = table_to_X(train)
    target = train["price"].log() - train["price"].log().mean()
    w = torch.linalg.solve(X.T @ X + torch.eye(X.shape[1]), X.T @ target)
    return torch.exp(table_to_X(new) @ w)
