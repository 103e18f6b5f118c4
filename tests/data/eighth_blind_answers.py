"""Answers that a model wrote from the students' notebooks alone. Another model labelled the causes."""

# %% right linreg: addmm in one call
def linreg(X, w, b):
    return torch.addmm(b, X, w)

# %% wrong linreg bias-per-feature: adds the bias to every feature's term before summing, so it counts d times
def linreg(X, w, b):
    terms = X * w.T + b
    return terms.sum(dim=1, keepdim=True)

# %% wrong linreg dot-on-matrix: np.dot habit; torch.dot takes only flat vectors
def linreg(X, w, b):
    y_hat = torch.dot(X, w) + b
    return y_hat

# %% wrong linreg cuts-gradient: rebuilds the rows with torch.tensor, which cuts the graph
def linreg(X, w, b):
    preds = []
    for row in X:
        preds.append((row @ w + b).item())
    return torch.tensor(preds).reshape(-1, 1)

# %% wrong linreg not-a-column+no-bias: TWO bias left out; result squeezed flat
def linreg(X, w, b):
    out = torch.matmul(X, w)
    return out.squeeze(1)

# %% right synthetic_data: labels drawn around their means with torch.normal
def synthetic_data(w, b, num_examples):
    X = torch.empty(num_examples, w.numel()).normal_()
    means = (X * w).sum(1, keepdim=True) + b
    return X, torch.normal(means, 0.01)

# %% wrong synthetic_data shared-noise: one noise draw shared by all the labels
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    eps = 0.01 * torch.randn(1)
    y = X @ w + b + eps
    return X, y.unsqueeze(1)

# %% wrong synthetic_data uniform-noise: rand_like makes the noise uniform, not normal
def synthetic_data(w, b, num_examples):
    d = w.shape[0]
    X = torch.normal(0, 1, (num_examples, d))
    y = torch.mm(X, w.view(d, 1)) + b
    y += torch.rand_like(y) * 0.01
    return X, y

# %% wrong synthetic_data dtype: NumPy draws leave the tensors float64
def synthetic_data(w, b, num_examples):
    import numpy as np
    X = np.random.randn(num_examples, len(w))
    y = X.dot(w.numpy()) + b + np.random.normal(0, 0.01, num_examples)
    return torch.from_numpy(X), torch.from_numpy(y[:, None])

# %% wrong synthetic_data fixed-size+variance-for-deviation: TWO number of features fixed at 2; variance used as the noise's standard deviation
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, 2)
    noise = torch.normal(0, 0.01 ** 2, (num_examples, 1))
    return X, X @ w.reshape(-1, 1) + b + noise

# %% right squared_loss: method chain with reshape_as
def squared_loss(y_hat, y):
    return y.reshape_as(y_hat).sub(y_hat).square().mul(0.5)

# %% wrong squared_loss broadcast: result of reshape is thrown away, so flat labels broadcast
def squared_loss(y_hat, y):
    y.reshape(y_hat.shape)
    return 0.5 * (y_hat - y) ** 2

# %% wrong squared_loss half-inside-square: the half is inside the square, giving a quarter
def squared_loss(y_hat, y):
    r = y_hat - y.view(-1, 1)
    return torch.pow(r / 2, 2)

# %% wrong squared_loss changes-input: unsqueeze_ changes the shape of the caller's labels
def squared_loss(y_hat, y):
    if y.ndim == 1:
        y.unsqueeze_(1)
    return (y_hat - y) ** 2 / 2

# %% wrong squared_loss reduced+no-half: TWO no half; takes the mean
def squared_loss(y_hat, y):
    diff = y_hat - y.reshape(y_hat.shape)
    return torch.mean(diff * diff)

# %% right gaussian_likelihood_steps: variance form, with sympy.Rational
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    half, var = sympy.Rational(1, 2), sigma**2
    p = (2 * sympy.pi * var) ** -half * sympy.exp(-half * (y - y_hat) ** 2 / var)
    one = half * (sympy.log(2 * sympy.pi * var) + (y - y_hat) ** 2 / var)
    total = half * (n * sympy.log(2 * sympy.pi * var) + S / var)
    return [p, one, total, (S / n) ** half]

# %% wrong gaussian_likelihood_steps exponent-brackets: missing brackets, so the exponent is multiplied by sigma squared
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    s1 = sympy.exp(-(y - y_hat)**2 / 2*sigma**2) / c
    s2 = sympy.log(c) + (y - y_hat)**2 / (2*sigma**2)
    s3 = n * sympy.log(c) + S / (2*sigma**2)
    return s1, s2, s3, sympy.sqrt(S / n)

# %% wrong gaussian_likelihood_steps squares-counted-n-times: step 3 multiplies S by n too, though it is already a sum
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    from sympy import exp, log, pi, sqrt
    density = exp(-(y_hat - y) ** 2 / (2 * sigma ** 2)) / (sigma * sqrt(2 * pi))
    nll = -log(density)
    nll_all = n * (log(sigma * sqrt(2 * pi)) + S / (2 * sigma ** 2))
    return density, nll, nll_all, sqrt(S / n)

# %% wrong gaussian_likelihood_steps sample-deviation: step 4 divides by n - 1 as for the sample deviation
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    root = sympy.sqrt(2 * sympy.pi)
    a = 1 / (sigma * root) * sympy.exp(-(y - y_hat) ** 2 / (2 * sigma ** 2))
    b = sympy.log(sigma) + sympy.log(root) + (y - y_hat) ** 2 / (2 * sigma ** 2)
    c = n * sympy.log(sigma) + n * sympy.log(root) + S / (2 * sigma ** 2)
    d = sympy.sqrt(S / (n - 1))
    return a, b, c, d

# %% wrong gaussian_likelihood_steps two-pi-dropped+best-variance: TWO drops the 2 pi constant from steps 2 and 3; step 4 gives the variance
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    quad = (y - y_hat) ** 2 / (2 * sigma ** 2)
    return (
        sympy.exp(-quad) / (sigma * sympy.sqrt(2 * sympy.pi)),
        sympy.log(sigma) + quad,
        n * sympy.log(sigma) + S / (2 * sigma ** 2),
        S / n,
    )

# %% right normal_equation_steps: scalar loss from a Python sum, expanded gradient
def normal_equation_steps(A, y, theta):
    res = A * theta - y
    J = sum(r ** 2 for r in res) / 2
    gram = A.T * A
    return res, J, gram * theta - A.T * y, gram ** -1 * A.T * y

# %% wrong normal_equation_steps no-half: gradient keeps the factor 2 that the half cancels
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r.T @ r / 2, 2 * A.T @ r, (A.T @ A).inv() @ A.T @ y

# %% wrong normal_equation_steps not-square: solves A theta = y by inverting the non-square A
def normal_equation_steps(A, y, theta):
    residuals = A @ theta - y
    J = (residuals.T @ residuals) / 2
    gradient = A.T @ residuals
    best = A.inv() @ y
    return residuals, J, gradient, best

# %% wrong normal_equation_steps sign: TWO residuals are label minus prediction; loss is the mean, not the sum
def normal_equation_steps(A, y, theta):
    n = A.shape[0]
    e = y - A @ theta
    J = e.T @ e / (2 * n)
    g = -A.T @ e / n
    return e, J, g, (A.T @ A).inv() @ (A.T @ y)

# %% right least_squares: centres the data and recovers the bias from the means
def least_squares(X, y):
    mx, my = X.mean(0), y.mean(0)
    C = X - mx
    w = torch.linalg.solve(C.T @ C, C.T @ (y - my))
    return w, my - mx @ w

# %% wrong least_squares bias-misplaced: ones go in front, but the bias is read from the end
def least_squares(X, y):
    A = torch.cat([torch.ones(len(X), 1), X], dim=1)
    theta = torch.linalg.solve(A.T @ A, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong least_squares no-ones: fits w with no intercept, then takes the mean residual as b
def least_squares(X, y):
    w = torch.linalg.solve(X.t() @ X, X.t() @ y)
    b = (y - X @ w).mean(dim=0)
    return w, b

# %% right least_squares: slice leaves b with shape (1, 1)
def least_squares(X, y):
    n, d = X.shape
    design = torch.hstack((X, torch.ones(n, 1)))
    sol = torch.linalg.solve(design.T @ design, design.T @ y)
    return sol[:d], sol[d:]

# %% wrong least_squares: TWO appends zeros, not ones; arguments of solve swapped [effect not-square]
def least_squares(X, y):
    A = torch.cat([X, torch.zeros(X.shape[0], 1)], dim=1)
    theta = torch.linalg.solve(A.T @ y, A.T @ A)
    return theta[:-1], theta[-1]

# %% wrong init_linreg not-a-leaf: scaling after requires_grad makes w a non-leaf
def init_linreg(num_features):
    w = torch.randn(num_features, 1, requires_grad=True) * 0.01
    b = torch.zeros(1, requires_grad=True)
    return w, b

# %% wrong init_linreg untracked: requires_grad_ is named but not called for the bias
def init_linreg(num_features):
    w = torch.normal(0, 0.01, size=(num_features, 1), requires_grad=True)
    b = torch.zeros(1)
    b.requires_grad_
    return w, b

# %% wrong init_linreg spread: takes 0.01 as the variance, so the deviation is 0.1
def init_linreg(num_features):
    std = 0.01 ** 0.5
    weights = std * torch.randn((num_features, 1))
    return weights.requires_grad_(), torch.tensor([0.0], requires_grad=True)

# %% wrong init_linreg bias-shape+uniform: TWO uniform weights from rand; one bias per feature
def init_linreg(num_features):
    w = (torch.rand(num_features, 1) / 100).requires_grad_(True)
    b = torch.zeros(num_features, requires_grad=True)
    return w, b

# %% right linreg_gradient: mean of the per-example gradients
def linreg_gradient(X, y, w, b):
    r = linreg(X, w, b) - y
    return (X * r).mean(0)[:, None], r.mean(0)

# %% wrong linreg_gradient summed: the bias gradient is summed, not averaged
def linreg_gradient(X, y, w, b):
    m = X.shape[0]
    dz = X @ w + b - y
    dw = 1 / m * X.T @ dz
    db = dz.sum(axis=0)
    return dw, db

# %% wrong linreg_gradient loss-for-residual: uses the squared loss where the residual belongs
def linreg_gradient(X, y, w, b):
    err = squared_loss(linreg(X, w, b), y)
    return X.T @ err / len(X), err.mean().reshape(1)

# %% wrong linreg_gradient wrong-size: divides by the number of features
def linreg_gradient(X, y, w, b):
    n = X.shape[1]
    residual = torch.matmul(X, w) + b - y
    grad_w = torch.matmul(X.T, residual) / n
    grad_b = residual.sum(0) / n
    return grad_w, grad_b

# %% wrong linreg_gradient extra-factor+downhill: TWO residual has the opposite sign; factor 2 of the loss without a half
def linreg_gradient(X, y, w, b):
    e = y - (X @ w + b)
    k = 2 / len(y)
    return k * X.T @ e, k * e.sum(0)

# %% right data_iter: list built from a split permutation
def data_iter(batch_size, features, labels):
    return [(features[i], labels[i]) for i in torch.randperm(len(labels)).split(batch_size)]

# %% wrong data_iter wrong-function: chunk takes the number of batches, not their size
def data_iter(batch_size, features, labels):
    order = torch.randperm(features.size(0))
    for rows in order.chunk(batch_size):
        yield features[rows], labels[rows]

# %% wrong data_iter shuffles-blocks: shuffles the order of fixed batches, not the examples
def data_iter(batch_size, features, labels):
    import random
    starts = list(range(0, len(features), batch_size))
    random.shuffle(starts)
    for s in starts:
        yield features[s:s + batch_size], labels[s:s + batch_size]

# %% wrong data_iter count-off-by-one: the slice's end is capped at n - 1, so one example is lost
def data_iter(batch_size, features, labels):
    n = len(features)
    idx = torch.randperm(n)
    for i in range(0, n, batch_size):
        j = idx[i:min(i + batch_size, n - 1)]
        yield features[j], labels[j]

# %% wrong data_iter drops-last+fixed-seed: TWO fixed seed gives the same shuffle in each call; drops the short last batch
def data_iter(batch_size, features, labels):
    g = torch.Generator().manual_seed(42)
    perm = torch.randperm(len(features), generator=g)
    for k in range(len(features) // batch_size):
        take = perm[k * batch_size:(k + 1) * batch_size]
        yield features[take], labels[take]

# %% right sgd: add_ with alpha on a detached view, gradients set to None
def sgd(params, lr, batch_size):
    for p in params:
        p.detach().add_(p.grad, alpha=-lr / batch_size)
        p.grad = None

# %% wrong sgd gradient-kept: clearing is outside the loop, so only the last gradient is cleared
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for param in params:
            param -= lr * param.grad / batch_size
        param.grad.zero_()

# %% wrong sgd rebinds+gradient-kept: puts new tensors into the list and leaves the originals as they were
def sgd(params, lr, batch_size):
    for i in range(len(params)):
        new = params[i] - lr * params[i].grad / batch_size
        params[i] = new.detach().requires_grad_(True)

# %% wrong sgd changed-every-round: divides lr again for each parameter
def sgd(params, lr, batch_size):
    for p in params:
        lr /= batch_size
        p.data -= lr * p.grad
        p.grad.zero_()

# %% wrong sgd no-division+not-called: TWO no division by the batch size; zero_ is never called
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for theta in params:
            theta.sub_(lr * theta.grad)
            theta.grad.zero_

# %% right train_linreg: inner function for an epoch, backward with a vector of ones
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def epoch():
        for xb, yb in data_iter(batch_size, features, labels):
            each = squared_loss(linreg(xb, w, b), yb)
            each.backward(torch.ones_like(each))
            sgd([w, b], lr, xb.shape[0])
        return squared_loss(linreg(features, w, b), labels).mean().item()
    return [epoch() for _ in range(num_epochs)]

# %% wrong train_linreg divided-twice: backward on the mean, and sgd divides by the batch size again
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    history = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(X, w, b), y).mean()
            loss.backward()
            sgd([w, b], lr, len(X))
        with torch.no_grad():
            history.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return history

# %% wrong train_linreg stale-loss: reports the running loss during the epoch, as Keras does
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    out = []
    for _ in range(num_epochs):
        running = 0.0
        for X, y in data_iter(batch_size, features, labels):
            l = squared_loss(linreg(X, w, b), y).sum()
            l.backward()
            sgd([w, b], lr, len(y))
            running += l.item()
        out.append(running / len(features))
    return out

# %% wrong train_linreg generator-used-up: makes the batches once, outside the epoch loop
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    batches = data_iter(batch_size, features, labels)
    losses = []
    for e in range(num_epochs):
        for X, y in batches:
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, X.size(0))
        losses += [squared_loss(linreg(features, w, b), labels).mean().item()]
    return losses

# %% wrong train_linreg round-too-few+short-batch: TWO nominal batch size for the short last batch; range(1, num_epochs) loses an epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    result = []
    for epoch in range(1, num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            l = squared_loss(linreg(X, w, b), y)
            l.sum().backward()
            sgd([w, b], lr, batch_size)
        with torch.no_grad():
            train_l = squared_loss(linreg(features, w, b), labels)
            result.append(float(train_l.mean()))
    return result

# %% right repaired_descent: flattens the predictions and reuses sgd
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = (X @ weight + bias).flatten() - y
        (error**2 / 2).sum().backward()
        sgd([weight, bias], lr, len(y))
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

# %% wrong repaired_descent broadcast: y.T does nothing to a flat vector, so it still broadcasts
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.T  # make y a column
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            for p in (weight, bias):
                p -= lr * p.grad
                p.grad = None
    return weight, bias

# %% wrong repaired_descent cleared-before-use: clears the gradients between backward and the update
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    target = y[:, None]
    for step in range(num_steps):
        cost = ((X @ weight + bias - target)**2 / 2).mean()
        cost.backward()
        weight.grad.zero_()
        bias.grad.zero_()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
    return weight, bias

# %% wrong repaired_descent one-parameter-only+other-loss: TWO bias still never updated; mean changed to a sum
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.unsqueeze(1)
        cost = (error**2 / 2).sum()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
        weight.grad = bias.grad = None
    return weight, bias

# %% right learning_rate_sweep: bias folded into the matrix, gradient by hand
def learning_rate_sweep(X, y, rates, num_steps):
    A = torch.cat([X, torch.ones_like(y)], 1)
    finals = []
    for eta in rates:
        theta = A.new_zeros(A.shape[1], 1)
        for _ in range(num_steps):
            theta = theta - eta * (A.T @ (A @ theta - y) / len(A))
        finals.append(float((A @ theta - y).square().mean() / 2))
    return finals

# %% wrong learning_rate_sweep carried-over: the start is aliased and changed in place, so later rates continue from earlier ones
def learning_rate_sweep(X, y, rates, num_steps):
    w0, b0 = torch.zeros(X.shape[1], 1), torch.zeros(1)
    results = []
    for lr in rates:
        w, b = w0, b0
        for _ in range(num_steps):
            gw, gb = linreg_gradient(X, y, w, b)
            w -= lr * gw
            b -= lr * gb
        results.append(squared_loss(linreg(X, w, b), y).mean().item())
    return results

# %% wrong learning_rate_sweep too-early: reports the loss from before the last step
def learning_rate_sweep(X, y, rates, num_steps):
    ans = []
    for rate in rates:
        w = torch.zeros(X.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        for t in range(num_steps):
            L = squared_loss(linreg(X, w, b), y).mean()
            L.backward()
            sgd([w, b], rate, 1)
        ans.append(L.item())
    return ans

# %% wrong learning_rate_sweep random-start: starts from init_linreg's random weights
def learning_rate_sweep(X, y, rates, num_steps):
    n, d = X.shape
    return [train_linreg(X, y, *init_linreg(d), r, n, num_steps)[-1] for r in rates]

# %% wrong learning_rate_sweep stray-draw: TWO minibatches of 10 for the full batch; best loss for the final one
def learning_rate_sweep(X, y, rates, num_steps):
    scores = []
    for lr in rates:
        w = torch.zeros((X.size(1), 1), requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        curve = train_linreg(X, y, w, b, lr, 10, num_steps)
        scores.append(min(curve))
    return scores

# %% right gradient_scatter: vectorised, by reshaping per-example gradients
def gradient_scatter(X, y, w, b, batch_size):
    each = X * (X @ w + b - y)
    per_batch = each.reshape(-1, batch_size, X.shape[1]).mean(1)
    return (per_batch - each.mean(0)).pow(2).sum(1).mean().sqrt().item()

# %% wrong gradient_scatter shuffled: data_iter shuffles the rows
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    sq = [((linreg_gradient(xb, yb, w, b)[0] - g) ** 2).sum().item() for xb, yb in data_iter(batch_size, X, y)]
    return (sum(sq) / len(sq)) ** 0.5

# %% wrong gradient_scatter per-entry: averages over the entries too, where the norm sums them
def gradient_scatter(X, y, w, b, batch_size):
    full, _ = linreg_gradient(X, y, w, b)
    parts = torch.stack([linreg_gradient(a, c, w, b)[0] for a, c in zip(X.split(batch_size), y.split(batch_size))])
    return torch.sqrt(torch.mean((parts - full) ** 2)).item()

# %% wrong gradient_scatter piece-number-as-row: slices start at k, not at k times the batch size
def gradient_scatter(X, y, w, b, batch_size):
    K = len(X) // batch_size
    g, _ = linreg_gradient(X, y, w, b)
    total = 0
    for k in range(K):
        gk, _ = linreg_gradient(X[k:k + batch_size], y[k:k + batch_size], w, b)
        total += torch.sum((gk - g) ** 2)
    return float(torch.sqrt(total / K))

# %% wrong gradient_scatter missing-square+wrong-size: TWO norm is not squared; divides by n, not by K
def gradient_scatter(X, y, w, b, batch_size):
    import math
    n = len(X)
    g = linreg_gradient(X, y, w, b)[0]
    acc = 0.0
    for i in range(0, n, batch_size):
        gk = linreg_gradient(X[i:i + batch_size], y[i:i + batch_size], w, b)[0]
        acc += torch.norm(gk - g).item()
    return math.sqrt(acc / n)

# %% right fit_under_noise: Python max over lists of errors
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + noise * sigma
    W, B = least_squares(X, y)
    gaps = (W - w).flatten().tolist() + (B - b).tolist()
    return squared_loss(linreg(X, W, B), y).mean().item(), max(map(abs, gaps))

# %% wrong fit_under_noise signed-error: absolute value taken after the maximum
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    w_hat, b_hat = least_squares(X, y)
    loss = squared_loss(X @ w_hat + b_hat, y).mean()
    errors = torch.cat([(w_hat - w).flatten(), b_hat - b])
    return loss.item(), abs(errors.max().item())

# %% wrong fit_under_noise loss-on-clean-labels: measures the loss against the clean labels
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b)
    fw, fb = least_squares(X, y + sigma * noise)
    L = squared_loss(linreg(X, fw, fb), y).mean().item()
    return L, max((fw - w).abs().max().item(), (fb - b).abs().item())

# %% wrong fit_under_noise changes-input: scales the caller's noise in place
def fit_under_noise(X, w, b, noise, sigma):
    noise *= sigma
    targets = X @ w + b + noise
    w2, b2 = least_squares(X, targets)
    loss = 0.5 * ((X @ w2 + b2 - targets) ** 2).mean()
    worst = torch.max(torch.abs(w2 - w).max(), torch.abs(b2 - b).max())
    return float(loss), float(worst)

# %% wrong fit_under_noise no-half+bias-ignored: TWO loss has no half; bias left out of the errors
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    w_fit, b_fit = least_squares(X, y)
    mse = ((X @ w_fit + b_fit - y) ** 2).mean()
    return mse.item(), (w_fit - w).abs().max().item()

# %% right standardise: std_mean, dividing by n
def standardise(X, X_train):
    s, mu = torch.std_mean(X_train, dim=0, correction=0, keepdim=True)
    return X.sub(mu).div(s)

# %% wrong standardise pooled: one mean and deviation for the whole matrix, a pandas habit
def standardise(X, X_train):
    return (X - X_train.mean()) / X_train.std()

# %% wrong standardise brackets: missing brackets, so only the mean is divided
def standardise(X, X_train):
    mu = X_train.mean(axis=0)
    sd = X_train.std(axis=0)
    return X - mu / sd

# %% wrong standardise changes-input: X[:] is a view, so the loop overwrites the argument
def standardise(X, X_train):
    Z = X[:]
    for j in range(X.shape[1]):
        col = X_train[:, j]
        Z[:, j] = (X[:, j] - col.mean()) / col.std()
    return Z

# %% wrong standardise own-statistics+variance-for-deviation: TWO mean of X itself; divides by the variance
def standardise(X, X_train):
    centred = X - torch.mean(X, 0)
    return centred / torch.var(X_train, 0)

# %% right load_array: explicit samplers
def load_array(data_arrays, batch_size, is_train=True):
    from torch.utils.data import RandomSampler, SequentialSampler
    ds = TensorDataset(data_arrays[0], data_arrays[1])
    order = RandomSampler(ds) if is_train else SequentialSampler(ds)
    return DataLoader(ds, batch_size=batch_size, sampler=order)

# %% wrong load_array no-dataset: gives the pair to DataLoader with no TensorDataset
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(data_arrays, batch_size=batch_size, shuffle=is_train)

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

# %% wrong linear_net tuple-not-unpacked: layers passed as a list, as in Keras
def linear_net(num_inputs, num_outputs):
    model = nn.Sequential([nn.Linear(num_inputs, num_outputs)])
    return model

# %% wrong linear_net sizes-swapped: sizes given in the order of the stored weight
def linear_net(num_inputs, num_outputs):
    # W has shape (q, d)
    layer = nn.Linear(num_outputs, num_inputs, bias=True)
    return nn.Sequential(layer)

# %% wrong linear_net extra-layers: adds an activation after the layer
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(
        nn.Linear(in_features=num_inputs, out_features=num_outputs),
        nn.ReLU(),
    )

# %% wrong linear_net bare-layer+fixed-size: TWO bare layer with no Sequential; one output whatever is asked
def linear_net(num_inputs, num_outputs):
    net = nn.Linear(num_inputs, 1)
    return net

# %% right init_net: apply with an inner function
def init_net(net, sd):
    @torch.no_grad()
    def fill(m):
        if isinstance(m, nn.Linear):
            m.weight.copy_(sd * torch.randn_like(m.weight))
            m.bias.zero_()
    net.apply(fill)

# %% wrong init_net sd-as-mean: sd passed in the position of the mean
def init_net(net, sd):
    nn.init.normal_(net[0].weight, sd)
    nn.init.zeros_(net[0].bias)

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

# %% right read_parameters: clones from the state_dict
def read_parameters(net):
    state = net[0].state_dict()
    return state["weight"].t().clone(), state["bias"].clone()

# %% wrong read_parameters reshape-for-transpose: reshapes where a transpose is needed
def read_parameters(net):
    layer = net[0]
    w = layer.weight.detach().clone().reshape(layer.in_features, layer.out_features)
    return w, layer.bias.detach().clone()

# %% wrong read_parameters shares-memory: copies w, but b still shares the layer's memory
def read_parameters(net):
    W, b = net.parameters()
    return W.data.T.clone(), b.data

# %% wrong read_parameters frozen: switches off the network's own gradients to get untracked copies
def read_parameters(net):
    w = net[0].weight.requires_grad_(False).clone()
    b = net[0].bias.requires_grad_(False).clone()
    return w.T, b

# %% wrong read_parameters stored-layout+still-tracked: TWO no transpose; clones are not detached
def read_parameters(net):
    return net[0].weight.clone(), net[0].bias.clone()

# %% wrong mean_and_sum_loss class-called-on-data: passes the tensors to the constructor
def mean_and_sum_loss(y_hat, y):
    y = y.reshape(y_hat.shape)
    return nn.MSELoss(y_hat, y, reduction="mean"), nn.MSELoss(y_hat, y, reduction="sum")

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

# %% right read_gradients: autograd.grad
def read_gradients(net, loss, X, y):
    return torch.autograd.grad(loss(net(X), y), [net[0].weight, net[0].bias])

# %% wrong read_gradients gradients-pile-up: clears the gradients after the backward pass and not before
def read_gradients(net, loss, X, y):
    loss(net(X), y).backward()
    gw, gb = net[0].weight.grad.clone(), net[0].bias.grad.clone()
    net.zero_grad()
    return gw, gb

# %% wrong read_gradients no-gradient-yet: zero_ on gradients that are None in a fresh network
def read_gradients(net, loss, X, y):
    for p in net.parameters():
        p.grad.zero_()
    l = loss(net(X), y)
    l.backward()
    return net[0].weight.grad.clone(), net[0].bias.grad.clone()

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

# %% right optimizer_step: closure passed to step
def optimizer_step(net, loss, optimizer, X, y):
    def closure():
        optimizer.zero_grad()
        value = loss(net(X), y)
        value.backward()
        return value
    return optimizer.step(closure).item()

# %% wrong optimizer_step cleared-before-use: zero_grad between backward and step
def optimizer_step(net, loss, optimizer, X, y):
    l = loss(net(X), y)
    l.backward()
    optimizer.zero_grad()
    optimizer.step()
    return l.item()

# %% wrong optimizer_step loss-after-step: computes the returned loss anew, after the update
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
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

# %% wrong matching_lr brackets: missing brackets multiply by the batch size
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return scratch_lr / 2
    return scratch_lr / 2 * batch_size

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

# %% right repaired_regression: flattens the output and uses optimizer_step
def repaired_regression(net, batches, lr, num_epochs):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    def criterion(out, targets):
        return nn.functional.mse_loss(out[:, 0], targets)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            optimizer_step(net, criterion, trainer, inputs, targets)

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

# %% wrong repaired_regression gradients-pile-up: TWO gradients still cleared once per epoch; sum divided by the number of batches
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for inputs, targets in batches:
            cost = criterion(net(inputs), targets.view(-1, 1)) / len(batches)
            cost.backward()
            trainer.step()

# %% right huber_loss: clamp in place of where
def huber_loss(y_hat, y, delta):
    size = (y_hat - y.reshape(-1, 1)).abs()
    inner = size.clamp(max=delta)
    return inner * (size - inner / 2)

# %% wrong huber_loss signed-error: the condition has no absolute value
def huber_loss(y_hat, y, delta):
    e = y_hat - y.reshape(y_hat.shape)
    return torch.where(e <= delta, e ** 2 / 2, delta * (e.abs() - delta / 2))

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

# %% right one_hot: broadcast comparison
def one_hot(y, num_classes):
    return torch.where(y.unsqueeze(1) == torch.arange(num_classes), 1.0, 0.0)

# %% wrong one_hot whole-columns: a colon for the rows fills whole columns
def one_hot(y, num_classes):
    Y = torch.zeros(len(y), num_classes)
    Y[:, y] = 1
    return Y

# %% wrong one_hot one-row-repeated: list multiplication makes all the rows one list
def one_hot(y, num_classes):
    rows = [[0.0] * num_classes] * len(y)
    for i, c in enumerate(y.tolist()):
        rows[i][c] = 1.0
    return torch.tensor(rows)

# %% wrong one_hot width-from-labels+not-floats: TWO width taken from the largest label; integer result
def one_hot(y, num_classes):
    k = int(y.max()) + 1
    return torch.eye(k, dtype=y.dtype)[y]

# %% right softmax: exponential of scores minus logsumexp, in double
def softmax(X):
    Z = X.double()
    return torch.exp(Z - Z.logsumexp(-1, keepdim=True)).to(X.dtype)

# %% wrong softmax one-shift-for-all: subtracts the whole matrix's maximum, so low rows underflow
def softmax(X):
    e = torch.exp(X - torch.max(X))
    return e / e.sum(dim=1, keepdim=True)

# %% wrong softmax max-returns-pair: max with an axis returns a pair, unlike NumPy's
def softmax(X):
    shifted = X - X.max(axis=1, keepdims=True)
    exps = torch.exp(shifted)
    return exps / exps.sum(axis=1, keepdims=True)

# %% wrong softmax squashes-scores: clamps the scores in place of shifting them
def softmax(X):
    X_exp = X.clamp(-80, 80).exp()  # avoid overflow
    partition = X_exp.sum(1, keepdim=True)
    return X_exp / partition

# %% wrong softmax lost-axis+changes-input: TWO shifts X in place; sum has no keepdim
def softmax(X):
    X -= X.amax(1, keepdim=True)
    return X.exp() / X.exp().sum(1)

# %% wrong tempered_softmax scales-probabilities: divides the probabilities, not the scores
def tempered_softmax(X, temperature):
    return softmax(X) / temperature

# %% wrong tempered_softmax function-scope: divides after the exponential, so the temperature cancels
def tempered_softmax(X, temperature):
    z = X - X.amax(dim=1, keepdim=True)
    e = torch.exp(z) / temperature
    return e / e.sum(dim=1, keepdim=True)

# %% wrong tempered_softmax power-underflows: raises the probabilities to a power, which underflows to 0/0 for even rows at low temperature
def tempered_softmax(X, temperature):
    p = softmax(X) ** (1 / temperature)
    return p / p.sum(1, keepdim=True)

# %% wrong tempered_softmax multiplies+overflow: TWO multiplies by the temperature; no shift against overflow
def tempered_softmax(X, temperature):
    powers = (X * temperature).exp()
    return powers / powers.sum(-1, keepdim=True)

# %% right one_hot_likelihood_steps: helper with sympy.prod
def one_hot_likelihood_steps(p, n, y):
    def chance(counts):
        return sympy.prod([pj ** c for pj, c in zip(p, counts)])
    return tuple(chance(c) for c in ([2, 0, 1], n, y, [0, 1, 0]))

# %% wrong one_hot_likelihood_steps counts-orders: multinomial coefficient, though one particular sequence is asked for
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    f = sympy.factorial
    ways = f(n1 + n2 + n3) / (f(n1) * f(n2) * f(n3))
    return p1 * p3 * p1, ways * p1**n1 * p2**n2 * p3**n3, p1**y1 * p2**y2 * p3**y3, p2

# %% wrong one_hot_likelihood_steps wrong-index: takes the dog for the second class
def one_hot_likelihood_steps(p, n, y):
    cat_dog_cat = p[0] * p[1] * p[0]
    sequence = p[0] ** n[0] * p[1] ** n[1] * p[2] ** n[2]
    single = p[0] ** y[0] * p[1] ** y[1] * p[2] ** y[2]
    return cat_dog_cat, sequence, single, p[1]

# %% wrong one_hot_likelihood_steps adds: adds the powers of the classes instead of multiplying them
def one_hot_likelihood_steps(p, n, y):
    a, b, c = p
    step1 = a**2 * c
    step2 = a**n[0] + b**n[1] + c**n[2]
    step3 = a**y[0] + b**y[1] + c**y[2]
    step4 = 1 + b + 1
    return step1, step2, step3, step4

# %% wrong one_hot_likelihood_steps counts-orders+power-zero: TWO counts any order in step 1; takes p to the power 0 as 0 in step 4
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    return (3 * p1**2 * p3,
            p1**n[0] * p2**n[1] * p3**n[2],
            p1**y[0] * p2**y[1] * p3**y[2],
            0 * p2 * 0)

# %% right label_likelihood: loop over the classes
def label_likelihood(y_hat, Y):
    result = torch.ones_like(y_hat[:, 0])
    for j in range(Y.shape[1]):
        result = result * y_hat[:, j] ** Y[:, j]
    return result

# %% wrong label_likelihood zero-times-log-zero: goes through logarithms, which gives nan at probability 0
def label_likelihood(y_hat, Y):
    return torch.exp((Y * torch.log(y_hat)).sum(dim=1))

# %% wrong label_likelihood only-one-hot: masked sum, which fails for counts
def label_likelihood(y_hat, Y):
    return torch.einsum("ij,ij->i", y_hat, Y.to(y_hat.dtype))

# %% wrong label_likelihood caret-for-power: caret for the power
def label_likelihood(y_hat, Y):
    factors = y_hat ^ Y
    return factors.prod(dim=1)

# %% wrong label_likelihood wrong-axis+zero-factor: TWO base and exponent swapped; product over the examples
def label_likelihood(y_hat, Y):
    return torch.prod(torch.pow(Y, y_hat), 0)

# %% wrong data_log_likelihood underflow: multiplies before the logarithm, which underflows
def data_log_likelihood(y_hat, Y):
    joint = label_likelihood(y_hat, Y).double().prod()
    return torch.log(joint)

# %% wrong data_log_likelihood adds-probabilities: adds the likelihoods, then takes the logarithm
def data_log_likelihood(y_hat, Y):
    return label_likelihood(y_hat, Y).sum().log()

# %% wrong data_log_likelihood extra-term: the binary formula, with terms for the wrong classes
def data_log_likelihood(y_hat, Y):
    ll = Y * torch.log(y_hat) + (1 - Y) * torch.log(1 - y_hat)
    return ll.sum().item()

# %% wrong data_log_likelihood wrong-sign+averages: TWO negative sign; mean in place of the sum
def data_log_likelihood(y_hat, Y):
    m = Y.shape[0]
    return -torch.sum(Y * y_hat.log()) / m

# %% right cross_entropy_steps: generators, with expand_log
def cross_entropy_steps(p, y, r, z):
    both = sympy.Mul(*[p[j] ** y[j] * r[j] ** z[j] for j in range(3)])
    first = sum(y[j] * sympy.log(1 / p[j]) for j in range(3))
    return both, sympy.expand_log(sympy.log(both), force=True), first, sympy.log(1 / p[2])

# %% wrong cross_entropy_steps minus-on-first-term: the minus sign reaches only the first term of step 3
def cross_entropy_steps(p, y, r, z):
    log = sympy.log
    p1, p2, p3 = p
    y1, y2, y3 = y
    L = p1**y1 * p2**y2 * p3**y3 * r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    loss = -y1*log(p1) + y2*log(p2) + y3*log(p3)
    return L, log(L), loss, -log(p3)

# %% wrong cross_entropy_steps multiplies-logarithms: step 2 multiplies the two examples' logarithms
def cross_entropy_steps(p, y, r, z):
    lik = sympy.prod(p[i] ** y[i] for i in range(3)) * sympy.prod(r[i] ** z[i] for i in range(3))
    a = sum(y[i] * sympy.log(p[i]) for i in range(3))
    b = sum(z[i] * sympy.log(r[i]) for i in range(3))
    return lik, a * b, -a, -sympy.log(p[2])

# %% wrong cross_entropy_steps symbol-left-in: step 4 keeps the symbol y3 instead of setting it to 1
def cross_entropy_steps(p, y, r, z):
    like, loglike, loss = 1, 0, 0
    for k in range(3):
        like *= p[k] ** y[k] * r[k] ** z[k]
        loglike += y[k] * sympy.log(p[k]) + z[k] * sympy.log(r[k])
        loss -= y[k] * sympy.log(p[k])
    return like, loglike, loss, -y[2] * sympy.log(p[2])

# %% wrong cross_entropy_steps one-label-for-both: TWO second example given the first one's label; loss has no minus sign
def cross_entropy_steps(p, y, r, z):
    first = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    second = r[0]**y[0] * r[1]**y[1] * r[2]**y[2]
    share = y[0]*sympy.log(p[0]) + y[1]*sympy.log(p[1]) + y[2]*sympy.log(p[2])
    return first * second, sympy.log(first * second), share, sympy.log(p[2])

# %% right cross_entropy: gather, returned as a column
def cross_entropy(y_hat, y):
    return y_hat.gather(1, y.view(-1, 1)).log().neg()

# %% wrong cross_entropy softmax-twice: applies softmax to what are already probabilities
def cross_entropy(y_hat, y):
    probs = softmax(y_hat)
    return -torch.log(probs[range(len(y)), y])

# %% wrong cross_entropy whole-columns: a colon for the rows gives an n by n table
def cross_entropy(y_hat, y):
    p_true = y_hat[:, y]
    return -p_true.log()

# %% wrong cross_entropy extra-factor: multiplies by the class index as if it were the one-hot entry
def cross_entropy(y_hat, y):
    n = y.shape[0]
    return -y * torch.log(y_hat[torch.arange(n), y])

# %% wrong cross_entropy one-number+predicted-class: TWO uses the predicted class's probability; averages the losses
def cross_entropy(y_hat, y):
    confidence, _ = y_hat.max(dim=1)
    return -torch.log(confidence).mean()

# %% right entropy: zeros replaced by ones inside the logarithm
def entropy(P):
    safe = P.masked_fill(P == 0, 1.0)
    return -(P * safe.log()).sum(-1)

# %% wrong entropy zero-times-log-zero: masks by multiplying, but nan times 0 is nan
def entropy(P):
    mask = (P > 0).float()
    return -(P * torch.log(P) * mask).sum(dim=1)

# %% wrong entropy changes-input: overwrites the zeros of the caller's P
def entropy(P):
    P[P == 0] = 1  # log 1 = 0
    return -torch.sum(P * torch.log(P), dim=1)

# %% wrong entropy mask-flattens: boolean indexing flattens the rows into one total
def entropy(P):
    p = P[P > 0]
    return -(p * p.log()).sum(-1)

# %% wrong entropy other-base+no-minus: TWO bits in place of nats; no minus sign
def entropy(P):
    terms = torch.nan_to_num(P * torch.log2(P))
    return terms.sum(1)

# %% right stable_logsumexp: row by row
def stable_logsumexp(X):
    return torch.stack([row.max() + (row - row.max()).exp().sum().log() for row in X])

# %% wrong stable_logsumexp shift-not-restored: never adds the shift back
def stable_logsumexp(X):
    c = X.amax(dim=1, keepdim=True)
    return torch.log(torch.exp(X - c).sum(dim=1))

# %% wrong stable_logsumexp low-rows-not-lifted: shifts by the largest absolute value, so negative rows underflow
def stable_logsumexp(X):
    big = X.abs().amax(1)
    return big + (X - big[:, None]).exp().sum(1).log()

# %% wrong stable_logsumexp broadcast+shift-too-small: TWO shifts by the mean, which can overflow; column plus flat vector broadcasts
def stable_logsumexp(X):
    c = X.mean(1, keepdim=True)
    s = torch.exp(X - c).sum(1)
    return c + torch.log(s)

# %% right loss_from_scores: subtracts the true score first
def loss_from_scores(O, y):
    return stable_logsumexp(O - O.gather(1, y[:, None]))

# %% wrong loss_from_scores through-probabilities: forms the probability and guards it with an epsilon, which caps the loss
def loss_from_scores(O, y):
    p = softmax(O)[torch.arange(len(y)), y]
    return -torch.log(p + 1e-12)

# %% wrong loss_from_scores broadcast: flat logsumexp minus a gathered column broadcasts
def loss_from_scores(O, y):
    true_score = torch.gather(O, 1, y.unsqueeze(1))
    return stable_logsumexp(O) - true_score

# %% wrong loss_from_scores shift-in-one-term: shifts the logsumexp but not the true score
def loss_from_scores(O, y):
    shifted = O - O.max(dim=1, keepdim=True).values
    lse = shifted.exp().sum(1).log()
    return lse - O[range(O.shape[0]), y]

# %% wrong loss_from_scores reversed+overflow: TWO unshifted exponentials overflow; sign reversed
def loss_from_scores(O, y):
    o_t = (O * one_hot(y, O.shape[1])).sum(1)
    return o_t - torch.log(torch.exp(O).sum(1))

# %% right softmax_gradient_steps: list comprehensions
def softmax_gradient_steps(o, y):
    e = [sympy.exp(v) for v in o]
    grad = [(ej - yj * sum(e)) / sum(e) for ej, yj in zip(e, y)]
    return e[0], e[0] / sum(e), y[0], grad[0], grad

# %% wrong softmax_gradient_steps no-chain-rule: forgets the inner derivative of log S
def softmax_gradient_steps(o, y):
    o1, o2, o3 = o
    y1, y2, y3 = y
    S = sympy.exp(o1) + sympy.exp(o2) + sympy.exp(o3)
    return sympy.exp(o1), 1 / S, y1, 1 / S - y1, [1 / S - y1, 1 / S - y2, 1 / S - y3]

# %% wrong softmax_gradient_steps first-probability-everywhere: step 5 copies the first score into every entry
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(o[k]) for k in range(3))
    dS = sympy.exp(o[0])
    dlogS = dS / S
    return dS, dlogS, y[0], dlogS - y[0], [dlogS - y[j] for j in range(3)]

# %% wrong softmax_gradient_steps every-term-varies: step 1 keeps all the terms of S
def softmax_gradient_steps(o, y):
    exp = sympy.exp
    S = exp(o[0]) + exp(o[1]) + exp(o[2])
    d1 = S  # exp is its own derivative
    g = [exp(o[i]) / S - y[i] for i in range(3)]
    return d1, exp(o[0]) / S, y[0], g[0], g

# %% wrong softmax_gradient_steps score-for-label: TWO derivative of T given as o1; steps 4 and 5 are label minus prediction
def softmax_gradient_steps(o, y):
    total = sympy.exp(o[0]) + sympy.exp(o[1]) + sympy.exp(o[2])
    yhat = [sympy.exp(s) / total for s in o]
    return sympy.exp(o[0]), yhat[0], o[0], y[0] - yhat[0], [y[i] - yhat[i] for i in range(3)]

# %% right score_gradient: subtracts 1 at the true class, CS231n style
def score_gradient(O, y):
    dscores = softmax(O).clone()
    dscores[range(len(y)), y] -= 1
    return dscores

# %% wrong score_gradient averages: divides by the batch size
def score_gradient(O, y):
    N, C = O.shape
    return (softmax(O) - one_hot(y, C)) / N

# %% wrong score_gradient indices-as-one-hot: subtracts the class index, not the one-hot label
def score_gradient(O, y):
    y_hat = softmax(O)
    return y_hat - y.reshape(-1, 1)

# %% wrong score_gradient wrong-size: counts the classes from the labels in the batch
def score_gradient(O, y):
    q = len(torch.unique(y))
    return softmax(O) - one_hot(y, q)

# %% wrong score_gradient true-class-only+overflow: TWO unshifted softmax overflows; zeroes the wrong classes' entries
def score_gradient(O, y):
    P = O.exp() / O.exp().sum(1, keepdim=True)
    Y = one_hot(y, O.size(1))
    return (P - 1) * Y

# %% right softmax_descent_step: einsum, with the division done once
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y) / len(y)
    return W - lr * torch.einsum("ik,ij->kj", X, G), b - lr * G.sum(0)

# %% wrong softmax_descent_step softmax-twice: passes probabilities to score_gradient, so softmax is applied twice
def softmax_descent_step(X, y, W, b, lr):
    y_hat = softmax(X @ W + b)
    G = score_gradient(y_hat, y)
    return W - lr * X.T @ G / len(X), b - lr * G.mean(0)

# %% wrong softmax_descent_step no-axis: the bias gradient is the mean of all entries, which is 0
def softmax_descent_step(X, y, W, b, lr):
    n = X.shape[0]
    G = score_gradient(torch.mm(X, W) + b, y)
    dW = torch.mm(X.t(), G) / n
    db = torch.sum(G) / n
    return W - lr * dW, b - lr * db

# %% wrong softmax_descent_step one-after-the-other: the bias gradient is computed with the already updated weights
def softmax_descent_step(X, y, W, b, lr):
    W = W - lr * (X.T @ score_gradient(X @ W + b, y)) / len(y)
    b = b - lr * score_gradient(X @ W + b, y).mean(dim=0)
    return W, b

# %% wrong softmax_descent_step scores-without-bias+changes-input: TWO scores leave out the bias; updates the arguments in place
def softmax_descent_step(X, y, W, b, lr):
    grad = score_gradient(X @ W, y)
    W -= lr * X.T @ grad / X.size(0)
    b -= lr * grad.mean(axis=0)
    return W, b

# %% wrong flatten_images scale-depends-on-data: divides by the largest pixel of the batch and not by 255
def flatten_images(images):
    flat = images.flatten(start_dim=1).to(torch.float32)
    return flat / flat.max()

# %% wrong flatten_images dtype: converts with Python's float as the dtype, which gives float64
def flatten_images(images):
    n, h, w = images.shape
    return images.reshape(n, h * w).to(float) / 255.0

# %% wrong flatten_images column-by-column: joins the columns end to end, so the image is read column by column
def flatten_images(images):
    pieces = []
    for j in range(images.shape[2]):
        pieces.append(images[:, :, j])
    return torch.cat(pieces, dim=1).float() / 255

# %% wrong flatten_images fixed-size+divides-by-256: TWO hard-codes 784 features; divides by 256
def flatten_images(images):
    x = images.view(-1, 28 * 28)
    x = x.type(torch.FloatTensor)
    return x / 256

# %% right class_scores: einsum with the bias as an explicit row
def class_scores(X, W, b):
    return torch.einsum("nd,dq->nq", X, W) + b[None, :]

# %% wrong class_scores probabilities-for-scores: returns log-probabilities, believing that these are the logits
def class_scores(X, W, b):
    o = torch.mm(X, W) + b
    logits = o - torch.logsumexp(o, dim=1, keepdim=True)
    return logits

# %% wrong class_scores dot-on-matrix: uses torch.dot for a matrix product, as in NumPy
def class_scores(X, W, b):
    Z = torch.dot(X, W) + b
    return Z

# %% wrong class_scores probabilities-for-scores+no-bias: TWO leaves out the bias; applies softmax to the scores
def class_scores(X, W, b):
    return F.softmax(torch.matmul(X.reshape((-1, W.shape[0])), W), dim=1)

# %% right first_loss: measures the loss of one row of zero scores
def first_loss(num_classes):
    no_opinion = torch.zeros(1, num_classes, dtype=torch.float64)
    return F.cross_entropy(no_opinion, torch.tensor([0])).item()

# %% wrong first_loss log-base: uses the logarithm to base 10
def first_loss(num_classes):
    p = 1 / num_classes
    return -math.log10(p)

# %% wrong first_loss every-class-counted: weights the one term by its probability, giving -p log p
def first_loss(num_classes):
    prob = 1.0 / num_classes
    ce = -prob * math.log(prob)
    return ce

# %% wrong first_loss not-a-tensor: passes a Python float to torch.log
def first_loss(num_classes):
    return -torch.log(1 / num_classes).item()

# %% right accuracy: plain Python over lists
def accuracy(y_hat, y):
    return sum(row.index(max(row)) == label for row, label in zip(y_hat.tolist(), y.tolist()))

# %% wrong accuracy broadcast: keepdim makes the comparison broadcast to n by n
def accuracy(y_hat, y):
    pred = y_hat.argmax(dim=1, keepdim=True)
    return pred.eq(y).sum().item()

# %% wrong accuracy half-as-threshold: counts a row as right only if the true class has more than 0.5
def accuracy(y_hat, y):
    of_truth = y_hat[range(len(y)), y]
    return int((of_truth > 0.5).sum())

# %% wrong accuracy wrong-start: the running maximum starts at 0, so rows of negative scores predict class 0
def accuracy(y_hat, y):
    correct = 0
    for i in range(len(y)):
        best, best_j = 0, 0
        for j in range(y_hat.shape[1]):
            if y_hat[i][j] > best:
                best, best_j = y_hat[i][j], j
        if best_j == y[i]:
            correct += 1
    return correct

# %% wrong accuracy not-the-best-class: TWO compares the highest scores and not their positions; returns a share and not a count
def accuracy(y_hat, y):
    predicted = torch.max(y_hat, 1)[0]
    return (predicted == y).float().mean().item()

# %% right evaluate_model: decorator, and all the scores joined before measuring
@torch.no_grad()
def evaluate_model(model, batches):
    outputs, labels = zip(*[(model(X), y) for X, y in batches])
    outputs, labels = torch.cat(outputs), torch.cat(labels)
    return F.cross_entropy(outputs, labels).item(), float(accuracy(outputs, labels)) / len(labels)

# %% wrong evaluate_model assumes-a-module: calls model.eval(), which a plain function does not have
def evaluate_model(model, batches):
    model.eval()
    test_loss, correct, total = 0.0, 0, 0
    with torch.no_grad():
        for inputs, targets in batches:
            outputs = model(inputs)
            test_loss += F.cross_entropy(outputs, targets, reduction="sum").item()
            correct += (outputs.argmax(1) == targets).sum().item()
            total += targets.size(0)
    return test_loss / total, correct / total

# %% wrong evaluate_model extra-factor: multiplies the count from accuracy by the batch size, as if it were a share
def evaluate_model(model, batches):
    L = A = N = 0
    with torch.no_grad():
        for X, y in batches:
            o, n = model(X), len(y)
            L += n * F.cross_entropy(o, y).item()
            A += n * float(accuracy(o, y))
            N += n
    return L / N, A / N

# %% wrong evaluate_model graph-recorded: torch.no_grad() is called as a statement, so autograd still records
def evaluate_model(model, batches):
    torch.no_grad()
    losses, hits = [], []
    for X, y in batches:
        scores = model(X)
        losses.extend(F.cross_entropy(scores, y, reduction="none").tolist())
        hits.extend((scores.argmax(-1) == y).tolist())
    return sum(losses) / len(losses), sum(hits) / len(hits)

# %% wrong evaluate_model mean-of-means+percentage: TWO averages the batches' mean losses without weights; gives the accuracy in percent
def evaluate_model(model, batches):
    running_loss, correct, seen = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            running_loss += F.cross_entropy(out, y).item()
            correct += int(accuracy(out, y))
            seen += len(y)
    return running_loss / len(batches), 100 * correct / seen

# %% right scratch_epoch: autograd.grad and sub_ with alpha
def scratch_epoch(W, b, batches, lr):
    record = []
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        dW, db = torch.autograd.grad(loss, [W, b])
        with torch.no_grad():
            W.sub_(dW, alpha=lr)
            b.sub_(db, alpha=lr)
        record.append((loss.item(), len(y)))
    return sum(m * n for m, n in record) / sum(n for _, n in record)

# %% wrong scratch_epoch rebinds: rebinds the loop variable, so W and b never change
def scratch_epoch(W, b, batches, lr):
    total, count = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(X @ W + b, y)
        l.backward()
        with torch.no_grad():
            for param in (W, b):
                step = lr * param.grad
                param.grad.zero_()
                param = param - step
        total += l.item() * len(y)
        count += len(y)
    return total / count

# %% wrong scratch_epoch gradients-pile-up: clears the gradient of W only, so that of b piles up
def scratch_epoch(W, b, batches, lr):
    loss_sum = 0
    n = 0
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad.zero_()
        loss_sum += loss.item() * X.shape[0]
        n += X.shape[0]
    return loss_sum / n

# %% wrong scratch_epoch summed-loss: steps on the summed loss without dividing by the batch size
def scratch_epoch(W, b, batches, lr):
    metric = [0.0, 0]
    for X, y in batches:
        l = F.cross_entropy(X @ W + b, y, reduction="none")
        l.sum().backward()
        with torch.no_grad():
            for p in [W, b]:
                p -= lr * p.grad
                p.grad = None
        metric[0] += l.sum().item()
        metric[1] += y.numel()
    return metric[0] / metric[1]

# %% wrong scratch_epoch divided-twice+last-batch-only: TWO divides the gradient of a mean by the batch size again; returns the last batch's loss only
def scratch_epoch(W, b, batches, lr):
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        loss.backward()
        with torch.no_grad():
            for p in (W, b):
                p -= lr * p.grad / len(X)
                p.grad.zero_()
    return loss.item()

# %% right train_classifier: a module class of its own, with the gradients cleared after the step
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    class SoftmaxRegression(nn.Module):
        def __init__(self):
            super().__init__()
            self.flat = nn.Flatten()
            self.fc = nn.Linear(num_inputs, num_classes)
            for p in self.fc.parameters():
                nn.init.constant_(p, 0.0)

        def forward(self, x):
            return self.fc(self.flat(x))

    model = SoftmaxRegression()
    criterion = nn.CrossEntropyLoss()
    opt = torch.optim.SGD(model.parameters(), lr)
    for _ in range(num_epochs):
        for xb, yb in batches:
            criterion(model(xb), yb).backward()
            opt.step()
            opt.zero_grad()
    return model

# %% wrong train_classifier no-flatten: flattens in the loop, so the returned network cannot take images
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Linear(num_inputs, num_classes)
    nn.init.zeros_(net.weight)
    nn.init.zeros_(net.bias)
    loss_fn = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            loss_fn(net(X.reshape(-1, num_inputs)), y).backward()
            optimizer.step()
    return net

# %% wrong train_classifier random-start: defines init_weights but never applies it, so the start is random
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    def init_weights(m):
        if type(m) == nn.Linear:
            nn.init.zeros_(m.weight)
            nn.init.zeros_(m.bias)

    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    loss = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            l = loss(net(X), y)
            trainer.zero_grad()
            l.backward()
            trainer.step()
    return net

# %% wrong train_classifier optimiser-options: keeps momentum=0.9 from a tutorial
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    with torch.no_grad():
        model[1].weight.zero_()
        model[1].bias.zero_()
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(model.parameters(), lr=lr, momentum=0.9)
    for epoch in range(num_epochs):
        for inputs, labels in batches:
            optimizer.zero_grad()
            loss = criterion(model(inputs), labels)
            loss.backward()
            optimizer.step()
    return model

# %% wrong train_classifier extra-softmax+round-too-few: TWO ends with a softmax layer as in Keras; range(1, num_epochs) runs one epoch too few
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    dense = nn.Linear(num_inputs, num_classes)
    nn.init.zeros_(dense.weight)
    nn.init.zeros_(dense.bias)
    model = nn.Sequential(nn.Flatten(), dense, nn.Softmax(dim=1))
    sgd = torch.optim.SGD(model.parameters(), lr=lr)
    ce = nn.CrossEntropyLoss()
    for epoch in range(1, num_epochs):
        for X, y in batches:
            sgd.zero_grad()
            ce(model(X), y).backward()
            sgd.step()
    return model

# %% wrong repaired_classifier gradients-pile-up: deletes zero_grad and does not move it, so the gradients pile up
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = flatten_images(pictures)
        cost = criterion(net(rows), answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier extra-division: divides by 255 after flatten_images has scaled already
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = flatten_images(pictures) / 255  # bug 1
        output = net(rows)  # bug 2
        cost = criterion(output, answers)
        trainer.zero_grad()  # bug 3
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: standardises each batch in place of dividing by 255
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        trainer.zero_grad()
        rows = pictures.reshape(len(pictures), -1).float()
        rows = (rows - rows.mean()) / rows.std()
        criterion(net(rows), answers).backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled+softmax-before-loss: TWO leaves the pixels unscaled; changes the softmax's dim and does not remove it
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        output = net(rows).softmax(dim=0)
        cost = criterion(output, answers.long())
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% right confusion_matrix: a product of two one-hot matrices
def confusion_matrix(predicted, y, num_classes):
    truth = F.one_hot(y.long(), num_classes)
    said = F.one_hot(predicted.long(), num_classes)
    return truth.T @ said

# %% wrong confusion_matrix repeats-counted-once: += with index tensors counts a repeated pair once
def confusion_matrix(predicted, y, num_classes):
    cm = torch.zeros((num_classes, num_classes), dtype=torch.int64)
    cm[y, predicted] += 1
    return cm

# %% wrong confusion_matrix one-row-repeated: multiplies a list, so all the rows are the same object
def confusion_matrix(predicted, y, num_classes):
    table = [[0] * num_classes] * num_classes
    for t, p in zip(y.tolist(), predicted.tolist()):
        table[t][p] += 1
    return torch.tensor(table)

# %% wrong confusion_matrix wrong-operator: counts the matches of row and column with or in place of and
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes)
    for i in range(num_classes):
        for j in range(num_classes):
            C[i, j] = ((y == i) | (predicted == j)).sum()
    return C

# %% wrong confusion_matrix width-from-labels+transposed: TWO rows are the predicted classes; bincount has no minlength, so it fails when the last class is absent
def confusion_matrix(predicted, y, num_classes):
    code = predicted * num_classes + y
    return torch.bincount(code).reshape(num_classes, num_classes)

# %% right worst_mistakes: Python's sorted with a key
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction="none").tolist()
    missed = [i for i in range(len(y)) if scores[i].argmax() != y[i]]
    return sorted(missed, key=lambda i: -loss[i])[:k]

# %% wrong worst_mistakes positions-among-mistakes: returns positions among the mistakes and not rows of scores
def worst_mistakes(scores, y, k):
    mask = scores.argmax(1) != y
    losses = F.cross_entropy(scores[mask], y[mask], reduction="none")
    return losses.argsort(descending=True)[:k]

# %% wrong worst_mistakes ranks-by-confidence: ranks by the confidence in the wrong guess and not by the loss
def worst_mistakes(scores, y, k):
    conf, guess = scores.softmax(dim=1).max(dim=1)
    rows = torch.where(guess != y)[0]
    order = torch.argsort(conf[rows], descending=True)
    return rows[order][:k]

# %% wrong worst_mistakes filtered-too-late: takes the k highest losses first and filters afterwards, so it can return too few
def worst_mistakes(scores, y, k):
    ce = F.cross_entropy(scores, y, reduction="none")
    top = ce.topk(min(k, len(y))).indices
    return [int(i) for i in top if scores[i].argmax() != y[i]]

# %% wrong worst_mistakes wrong-ranking+not-filtered: TWO never leaves out the right answers; the last k of a rising sort put the worst last
def worst_mistakes(scores, y, k):
    nll = -F.log_softmax(scores, dim=1)[torch.arange(len(y)), y]
    return nll.argsort()[-k:]

# %% right polynomial_features: a running product
def polynomial_features(x, degree):
    return x.repeat(1, degree).cumprod(dim=1)

# %% wrong polynomial_features dtype: fills a float32 matrix, so the dtype of x is lost
def polynomial_features(x, degree):
    out = torch.zeros(len(x), degree)
    for p in range(1, degree + 1):
        out[:, p - 1] = x[:, 0] ** p
    return out

# %% wrong polynomial_features squared-each-time: squares the last column each time, giving the powers 1, 2, 4, 8
def polynomial_features(x, degree):
    cols = [x]
    while len(cols) < degree:
        cols.append(cols[-1] * cols[-1])
    return torch.hstack(cols)

# %% wrong polynomial_features extra-axis+powers-from-zero: TWO the powers run from 0 to degree - 1; stack in place of cat adds an axis
def polynomial_features(x, degree):
    return torch.stack([x**i for i in range(degree)], dim=1)

# %% wrong bias_and_variance sample-variance: torch.var divides by runs - 1, unlike NumPy's
def bias_and_variance(predictions, truth):
    bias2 = ((predictions.mean(axis=0) - truth) ** 2).mean()
    var = predictions.var(axis=0).mean()
    return bias2.item(), var.item()

# %% wrong bias_and_variance squared-too-late: averages the bias over the points before squaring
def bias_and_variance(predictions, truth):
    f_bar = predictions.mean(0)
    bias = (f_bar - truth).mean()
    variance = (predictions - f_bar).pow(2).mean()
    return float(bias**2), float(variance)

# %% wrong bias_and_variance variance-over-points: the variance is taken over all entries and not at each point
def bias_and_variance(predictions, truth):
    avg = torch.mean(predictions, dim=0)
    return F.mse_loss(avg, truth), torch.var(predictions, unbiased=False)

# %% wrong bias_and_variance whole-error+deviation-for-variance: TWO the squared bias is the whole error of the single runs; gives the standard deviation for the variance
def bias_and_variance(predictions, truth):
    sq_bias = (predictions - truth).square().mean(0)
    spread = predictions.std(0, correction=0)
    return sq_bias.mean().item(), spread.mean().item()

# %% right validation_split: a boolean mask
def validation_split(X, y, num_valid):
    held = torch.randperm(len(X)) < num_valid
    return X[~held], y[~held], X[held], y[held]

# %% wrong validation_split order-of-results: returns the four parts in scikit-learn's order
def validation_split(X, y, num_valid):
    idx = torch.randperm(X.shape[0])
    X_train, X_val = X[idx[num_valid:]], X[idx[:num_valid]]
    y_train, y_val = y[idx[num_valid:]], y[idx[:num_valid]]
    return X_train, X_val, y_train, y_val

# %% wrong validation_split rows-repeat: draws the validation rows with replacement
def validation_split(X, y, num_valid):
    n = len(X)
    valid = torch.randint(0, n, (num_valid,)).tolist()
    train = [i for i in range(n) if i not in valid]
    return X[train], y[train], X[valid], y[valid]

# %% wrong validation_split not-shuffled: a fixed seed makes every call choose the same rows
def validation_split(X, y, num_valid):
    rng = torch.Generator().manual_seed(42)
    va, tr = torch.randperm(len(y), generator=rng).split([num_valid, len(y) - num_valid])
    return X[tr], y[tr], X[va], y[va]

# %% wrong validation_split sizes-swapped+labels-mixed-up: TWO shuffles X and y separately; gives num_valid rows to training
def validation_split(X, y, num_valid):
    X = X[torch.randperm(len(X))]
    y = y[torch.randperm(len(y))]
    return X[:num_valid], y[:num_valid], X[num_valid:], y[num_valid:]

# %% right k_fold_rows: deals random fold numbers like cards
def k_fold_rows(n, k):
    fold_of = torch.randperm(n) % k
    rows = torch.arange(n)
    return [(rows[fold_of != j], rows[fold_of == j]) for j in range(k)]

# %% wrong k_fold_rows remainder-in-one-fold: the last fold takes the whole remainder
def k_fold_rows(n, k):
    perm = torch.randperm(n)
    size = n // k
    pairs = []
    for j in range(k):
        start = j * size
        stop = n if j == k - 1 else start + size
        pairs.append((torch.cat([perm[:start], perm[stop:]]), perm[start:stop]))
    return pairs

# %% wrong k_fold_rows folds-drawn-apart: shuffles anew for every fold, so the folds overlap
def k_fold_rows(n, k):
    result = []
    for i in range(k):
        parts = list(torch.randperm(n).tensor_split(k))
        valid = parts.pop(i)
        result.append((torch.cat(parts), valid))
    return result

# %% wrong k_fold_rows number-of-folds: torch.split takes a size and not a number of parts
def k_fold_rows(n, k):
    shuffled = torch.randperm(n)
    folds = torch.split(shuffled, k)
    return [(shuffled[~torch.isin(shuffled, f)], f) for f in folds]

# %% wrong k_fold_rows rows-left-out+not-shuffled: TWO never shuffles; the remainder rows are in no fold
def k_fold_rows(n, k):
    fold_size = n // k
    out = []
    for j in range(k):
        valid = list(range(j * fold_size, (j + 1) * fold_size))
        train = [r for r in range(n) if r not in valid]
        out.append((torch.tensor(train), torch.tensor(valid)))
    return out

# %% right cross_validate: fills a column of out-of-fold predictions
def cross_validate(fit, X, y, folds):
    oof = torch.empty_like(y)
    for tr, va in folds:
        oof[va] = fit(X[tr], y[tr])(X[va])
    return ((oof - y) ** 2).mean().item()

# %% wrong cross_validate order-lost: joins the predictions in fold order and compares them with y in its own order
def cross_validate(fit, X, y, folds):
    preds = []
    for train_rows, valid_rows in folds:
        model = fit(X[train_rows], y[train_rows])
        preds.append(model(X[valid_rows]))
    return F.mse_loss(torch.cat(preds), y).item()

# %% wrong cross_validate weighted-by-training: weights each fold's error by the size of its training part
def cross_validate(fit, X, y, folds):
    total, weight = 0.0, 0
    for train, valid in folds:
        f = fit(X[train], y[train])
        total += error_of(f, X[valid], y[valid]) * len(train)
        weight += len(train)
    return total / weight

# %% wrong cross_validate return-in-loop: the return is inside the loop, so only the first fold counts
def cross_validate(fit, X, y, folds):
    sse = 0
    for a, b in folds:
        model = fit(X[a], y[a])
        sse += ((model(X[b]) - y[b]) ** 2).sum().item()
        return sse / len(X)

# %% wrong cross_validate halved+mean-of-means: TWO takes the plain mean of the folds' errors; includes the half
def cross_validate(fit, X, y, folds):
    scores = []
    for train_idx, val_idx in folds:
        reg = fit(X[train_idx], y[train_idx])
        scores.append(float(0.5 * (reg(X[val_idx]) - y[val_idx]).pow(2).mean()))
    return sum(scores) / len(scores)

# %% right gaussian_prior_steps: written with the variance
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    v = tau**2
    density = 1 / sympy.sqrt(2 * sympy.pi * v) * sympy.exp(-w * w / v / 2)
    prior = (d * sympy.log(2 * sympy.pi * v) + Q / v) / 2
    return density, prior, (2 * n * L * v + Q * sigma**2) / (2 * v * sigma**2), sigma**2 / v / n

# %% wrong gaussian_prior_steps constant-not-d-times: step 2 counts the constant once and not d times
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    step1 = sympy.exp(-w**2 / (2 * tau**2)) / c
    step2 = sympy.log(c) + Q / (2 * tau**2)
    step3 = n * L / sigma**2 + Q / (2 * tau**2)
    step4 = sigma**2 / (n * tau**2)
    return step1, step2, step3, step4

# %% wrong gaussian_prior_steps half-twice: halves L a second time in step 3, and carries that into lambda
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    from sympy import exp, log, pi, sqrt
    return (
        exp(-w**2 / (2 * tau**2)) / (tau * sqrt(2 * pi)),
        d * log(tau * sqrt(2 * pi)) + Q / (2 * tau**2),
        n * L / (2 * sigma**2) + Q / (2 * tau**2),
        2 * sigma**2 / (n * tau**2),
    )

# %% wrong gaussian_prior_steps brackets: missing brackets in step 4 put tau squared in the numerator
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    p = 1 / (tau * sympy.sqrt(2 * sympy.pi)) * sympy.exp(-(w / tau) ** 2 / 2)
    nlp = d * sympy.log(tau) + d * sympy.log(2 * sympy.pi) / 2 + Q / (2 * tau**2)
    objective = n / sigma**2 * L + Q / (2 * tau**2)
    lam = sigma**2 / n * tau**2
    return [p, nlp, objective, lam]

# %% wrong gaussian_prior_steps constant-sign+half-in-decay: TWO the constant of step 2 has the wrong sign; step 4 gives lambda / 2
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    front = 1 / (tau * sympy.sqrt(2 * sympy.pi))
    a = front * sympy.exp(-w**2 / (2 * tau**2))
    b = d * sympy.log(front) + Q / (2 * tau**2)
    c = n * L / sigma**2 + Q / (2 * tau**2)
    return a, b, c, sigma**2 / (2 * n * tau**2)

# %% wrong penalised_loss not-squared: uses the norm without squaring it
def penalised_loss(X, y, w, b, decay):
    data_term = F.mse_loss(X @ w + b, y) / 2
    return data_term + decay / 2 * torch.norm(w)

# %% wrong penalised_loss penalty-averaged: divides the penalty by the number of examples too, as in another course
def penalised_loss(X, y, w, b, decay):
    m = X.shape[0]
    h = X.mm(w) + b
    J = 1 / (2 * m) * torch.sum((h - y) ** 2) + decay / (2 * m) * torch.sum(w**2)
    return J

# %% wrong penalised_loss penalty-untracked: takes the penalty out with item(), so it has no gradient
def penalised_loss(X, y, w, b, decay):
    r = X @ w + b - y
    squared_length = (w.T @ w).item()
    return 0.5 * (r * r).mean() + 0.5 * decay * squared_length

# %% wrong penalised_loss bias-decays+half-missing: TWO the mean loss has no half; the bias is penalised
def penalised_loss(X, y, w, b, decay):
    mse = nn.MSELoss()(torch.matmul(X, w) + b, y)
    l2 = sum(p.pow(2).sum() for p in (w, b))
    return mse + decay * l2 / 2

# %% right ridge_solution: centres the data and finds the bias afterwards
def ridge_solution(X, y, decay):
    n, d = X.shape
    mx, my = X.mean(0), y.mean(0)
    Xc = X - mx
    w = torch.linalg.solve(Xc.T @ Xc / n + decay * torch.eye(d, dtype=X.dtype), Xc.T @ (y - my) / n)
    return w, my - mx @ w

# %% wrong ridge_solution split-at-other-end: puts the ones first, but takes the last entry for the bias
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([torch.ones(n, 1, dtype=X.dtype), X], dim=1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[d, d] = 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta[:d], theta[d]

# %% wrong ridge_solution added-to-every-row: D is a vector that is broadcast over the rows and not a diagonal matrix
def ridge_solution(X, y, decay):
    A = F.pad(X, (0, 1), value=1.0)
    D = torch.ones(A.shape[1], dtype=X.dtype)
    D[-1] = 0
    theta = torch.linalg.pinv(A.T @ A + len(X) * decay * D) @ A.T @ y
    return theta[:-1], theta[-1]

# %% wrong ridge_solution bias-shape: the slice leaves the bias with shape (1, 1)
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.hstack((X, torch.ones_like(y)))
    D = torch.diag(torch.tensor([1.0] * d + [0.0], dtype=X.dtype))
    theta = torch.linalg.solve(A.t() @ A + n * decay * D, A.t() @ y)
    w, b = theta[:d], theta[d:]
    return w, b

# %% wrong ridge_solution bias-decays+no-n: TWO leaves out the factor n; penalises the bias
def ridge_solution(X, y, decay):
    A = torch.cat((X, X.new_ones(len(X), 1)), 1)
    I = torch.eye(A.size(1), dtype=X.dtype)
    beta = torch.inverse(A.T @ A + decay * I) @ A.T @ y
    return beta[:-1], beta[-1]

# %% right decaying_sgd: one group for each parameter, told apart by its number of axes
def decaying_sgd(net, lr, decay):
    groups = [dict(params=[p], weight_decay=decay if p.ndim > 1 else 0.0) for p in net.parameters()]
    return torch.optim.SGD(groups, lr=lr)

# %% wrong decaying_sgd whole-text: compares the whole name with "bias", so "0.bias" is decayed
def decaying_sgd(net, lr, decay):
    weights, biases = [], []
    for name, param in net.named_parameters():
        if name == "bias":
            biases.append(param)
        else:
            weights.append(param)
    return torch.optim.SGD([{"params": weights, "weight_decay": decay}, {"params": biases}], lr=lr)

# %% wrong decaying_sgd parameter-left-out: the first comprehension uses up the generator, so the biases are never trained
def decaying_sgd(net, lr, decay):
    named = net.named_parameters()
    ws = [p for n, p in named if n.endswith("weight")]
    bs = [p for n, p in named if n.endswith("bias")]
    return torch.optim.SGD([{"params": ws, "weight_decay": decay}, {"params": bs, "weight_decay": 0}], lr=lr)

# %% wrong decaying_sgd other-rate+no-decay: TWO the group's key is "decay", which SGD ignores; the rate is the example's 0.1 and not lr
def decaying_sgd(net, lr, decay):
    params = dict(net.named_parameters())
    return torch.optim.SGD(
        [
            {"params": [params[k] for k in params if "weight" in k], "decay": decay},
            {"params": [params[k] for k in params if "bias" in k]},
        ],
        lr=0.1,
    )

# %% right NoisyLinear: old-style super, and an early return
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super(NoisyLinear, self).__init__()
        self.sd = noise
        self.linear = nn.Linear(in_features=num_inputs, out_features=num_outputs)

    def forward(self, X):
        if not self.training:
            return self.linear(X)
        return self.linear(X + torch.empty_like(X).normal_() * self.sd)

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

# %% wrong NoisyLinear changes-input: += adds the noise to the caller's X
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.noise = noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        if self.training:
            X += torch.randn(X.shape) * self.noise
        return self.linear(X)

# %% wrong NoisyLinear noise-shared: draws one row of noise that all the examples share
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.num_inputs, self.std = num_inputs, noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        eps = self.std * torch.randn(self.num_inputs) if self.training else 0
        return self.linear(X + eps)

# %% wrong NoisyLinear noise-on-outputs+uniform-noise: TWO the noise is uniform, from rand_like; it is added to the output
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        out = self.linear(X)
        if self.training:
            out = out + torch.rand_like(out) * self.noise
        return out

# %% right predictions_of: try and finally
def predictions_of(net, X):
    before = net.training
    try:
        with torch.no_grad():
            return net.eval()(X)
    finally:
        net.train(before)

# %% wrong predictions_of layers-not-restored: restores the flag of the outer module only, so its parts stay in evaluation mode
def predictions_of(net, X):
    mode = net.training
    net.eval()
    with torch.no_grad():
        y_hat = net(X)
    net.training = mode
    return y_hat

# %% wrong predictions_of mode-not-restored: reads the mode after calling eval(), so training mode is never restored
def predictions_of(net, X):
    net.eval()
    was_training = net.training
    with torch.no_grad():
        result = net(X)
    if was_training:
        net.train()
    return result

# %% wrong predictions_of recording+mode-not-restored: TWO detaches afterwards, so autograd records while the net runs; always ends in training mode
def predictions_of(net, X):
    net.eval()
    preds = net(X).detach()
    net.train()
    return preds

# %% right stop_early: keeps the number of the best epoch, and clones the state
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    history, best_at, saved = [], 0, None
    while len(history) < max_epochs:
        train_epoch()
        history.append(valid_error())
        if saved is None or history[-1] < history[best_at]:
            best_at = len(history) - 1
            saved = {k: v.clone() for k, v in net.state_dict().items()}
        elif len(history) - 1 - best_at >= patience:
            break
    if saved is not None:
        net.load_state_dict(saved)
    return history

# %% wrong stop_early keeps-last: restores the best epoch only when patience runs out, not at max_epochs
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, wait = [], float("inf"), 0
    for epoch in range(max_epochs):
        train_epoch()
        e = valid_error()
        errors.append(e)
        if e < best:
            best, wait = e, 0
            best_weights = copy.deepcopy(net.state_dict())
        else:
            wait += 1
            if wait >= patience:
                net.load_state_dict(best_weights)
                break
    return errors

# %% wrong stop_early keeps-last: rebinds net to the best copy, so the caller's network is not restored
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errs = []
    lowest = float("inf")
    left = patience
    for _ in range(max_epochs):
        train_epoch()
        errs.append(valid_error())
        if errs[-1] < lowest:
            lowest = errs[-1]
            best_net = copy.deepcopy(net)
            left = patience
        else:
            left -= 1
        if left == 0:
            break
    net = best_net
    return errs

# %% wrong stop_early count-not-reset: never resets the count of bad epochs after an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    val_losses, bad_epochs = [], 0
    for i in range(max_epochs):
        train_epoch()
        val = valid_error()
        if i == 0 or val < min(val_losses):
            checkpoint = copy.deepcopy(net.state_dict())
        else:
            bad_epochs += 1
        val_losses.append(val)
        if bad_epochs == patience:
            break
    net.load_state_dict(checkpoint)
    return val_losses

# %% wrong stop_early keeps-last+tie-counts-as-better: TWO the snapshot is a shallow copy; a tie counts as an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors = []
    counter = 0
    for epoch in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] == min(errors):
            state = net.state_dict().copy()
            counter = 0
        else:
            counter += 1
        if counter >= patience:
            break
    net.load_state_dict(state)
    return errors

# %% right best_classifier: centres, averages the validation curves of five folds, and trains again on everything
def best_classifier(X, y):
    def run(rows, labels, epochs, valid=None):
        mu = rows.mean(0)
        layer = nn.Linear(rows.shape[1], 10)
        nn.init.zeros_(layer.weight)
        nn.init.zeros_(layer.bias)
        opt = decaying_sgd(layer, 0.1, 0.01)
        centred, curve = rows - mu, []
        for _ in range(epochs):
            for idx in torch.randperm(len(rows)).split(100):
                opt.zero_grad()
                F.cross_entropy(layer(centred[idx]), labels[idx]).backward()
                opt.step()
            if valid is not None:
                curve.append(F.cross_entropy(predictions_of(layer, valid[0] - mu), valid[1]).item())
        return (lambda new: layer(new - mu)), curve

    curves = [run(X[tr], y[tr], 25, (X[va], y[va]))[1] for tr, va in k_fold_rows(len(X), 5)]
    epochs = int(torch.tensor(curves).mean(0).argmin()) + 1
    return run(X, y, epochs)[0]

# %% wrong best_classifier not-linear: centres new rows by their own mean and not by the training mean
def best_classifier(X, y):
    net = nn.Linear(784, 10)
    opt = decaying_sgd(net, 0.1, 0.02)

    def model(rows):
        return net(rows - rows.mean(0))

    for step in range(150):
        opt.zero_grad()
        F.cross_entropy(model(X), y).backward()
        opt.step()
    return model

# %% wrong best_classifier divides-by-zero: divides by each pixel's standard deviation, which is 0 for some, so the weights become nan
def best_classifier(X, y):
    net = nn.Sequential(Standardise(X), nn.Linear(784, 10))
    trainer = decaying_sgd(net, 0.01, 0.1)
    for epoch in range(15):
        for rows in torch.randperm(1000).split(100):
            trainer.zero_grad()
            F.cross_entropy(net(X[rows]), y[rows]).backward()
            trainer.step()
    return net

# %% wrong best_classifier global-variable: trains on the practice data and not on its arguments
def best_classifier(X, y):
    mean_image = practice_X.mean(0)
    clf = nn.Linear(784, 10)
    sgd = decaying_sgd(clf, 0.1, 0.02)
    for epoch in range(12):
        for i in range(0, 1000, 100):
            loss = F.cross_entropy(clf(practice_X[i:i + 100] - mean_image), practice_y[i:i + 100])
            sgd.zero_grad()
            loss.backward()
            sgd.step()
    return lambda rows: clf(rows - mean_image)

# %% wrong best_classifier classes-for-scores: TWO has a hidden layer with a ReLU, so it is not linear; returns class indices and not scores
def best_classifier(X, y):
    mu = X.mean(dim=0)
    model = nn.Sequential(nn.Linear(784, 64), nn.ReLU(), nn.Linear(64, 10))
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1, weight_decay=0.01)
    for epoch in range(20):
        for xb, yb in zip((X - mu).split(100), y.split(100)):
            optimizer.zero_grad()
            F.cross_entropy(model(xb), yb).backward()
            optimizer.step()

    def predict(rows):
        return predictions_of(model, rows - mu).argmax(dim=1)

    return predict

# %% wrong laplace_likelihood_steps sum-n-times: multiplies A by n in step 2, though it is a sum already, and carries that into step 3
def laplace_likelihood_steps(a, s, n, A):
    one = sympy.log(2 * s) + a / s
    everything = n * one.subs(a, A)
    return one, everything, sympy.solve(sympy.diff(everything, s), s)[0]

# %% wrong laplace_likelihood_steps two-lost: leaves out the constant log 2
def laplace_likelihood_steps(a, s, n, A):
    return sympy.log(s) + a / s, n * sympy.log(s) + A / s, A / n

# %% wrong laplace_likelihood_steps step-in-container: step 3 is the list that sympy.solve returns
def laplace_likelihood_steps(a, s, n, A):
    step1 = -sympy.log(sympy.exp(-a / s) / (2 * s))
    step2 = n * sympy.log(2 * s) + A / s
    step3 = sympy.solve(step2.diff(s), s)
    return step1, step2, step3

# %% wrong laplace_likelihood_steps log-likelihood+upside-down: TWO step 1 is the log density without the minus; step 3 is upside down
def laplace_likelihood_steps(a, s, n, A):
    first = -sympy.log(2 * s) - a / s
    second = n * sympy.log(2) + n * sympy.log(s) + A / s
    third = n / A
    return first, second, third

# %% right absolute_loss: the sum of two ReLUs
def absolute_loss(y_hat, y):
    r = y_hat - y.reshape(-1, 1)
    return F.relu(r) + F.relu(-r)

# %% wrong absolute_loss no-slope-at-zero: the root of the square has a nan gradient at zero
def absolute_loss(y_hat, y):
    diff = y_hat - y.view_as(y_hat)
    return torch.sqrt(diff**2)

# %% wrong absolute_loss broadcast: throws away the result of reshape, so a flat y broadcasts
def absolute_loss(y_hat, y):
    y.reshape(y_hat.shape)
    return abs(y_hat - y)

# %% wrong absolute_loss reduced-too-early+halved: TWO keeps the half of the squared loss; returns the mean and not each loss
def absolute_loss(y_hat, y):
    return (torch.abs(y_hat - y.reshape(y_hat.shape)) / 2).mean()

# %% right best_constant: tries every label as the constant
def best_constant(y):
    return min(y.tolist(), key=lambda c: (y.double() - c).abs().sum().item())

# %% wrong best_constant not-sorted: takes the middle entry without keeping the sorted tensor
def best_constant(y):
    y.sort()
    return y[len(y) // 2].item()

# %% wrong best_constant position-returned: returns the position of the best label and not the label
def best_constant(y):
    totals = (y[:, None] - y[None, :]).abs().sum(1)
    return totals.argmin().item()

# %% wrong best_constant repeats-dropped: takes the median of the different values, since unique drops repeats
def best_constant(y):
    ordered = torch.unique(y, sorted=True)
    m = len(ordered)
    if m % 2 == 1:
        return float(ordered[m // 2])
    return float(ordered[m // 2 - 1] + ordered[m // 2]) / 2

# %% right sigmoid: the exponential of minus logaddexp
def sigmoid(o):
    return torch.exp(-torch.logaddexp(torch.zeros_like(o), -o))

# %% wrong sigmoid overflow: exp(o) / (1 + exp(o)) is nan for large scores
def sigmoid(o):
    e = o.exp()
    return e / (e + 1)

# %% wrong sigmoid scores-shifted: shifts by the largest score of the whole tensor, which changes the probabilities
def sigmoid(o):
    z = o - o.max()  # the trick from softmax
    return torch.exp(z) / (1 + torch.exp(z))

# %% wrong sigmoid probability-of-no+changes-input: TWO the exponent has no minus; clamps the caller's tensor in place
def sigmoid(o):
    o.clamp_(-80, 80)
    return 1.0 / (1.0 + torch.exp(o))

# %% right logistic_steps: Bernoulli as a sum, and the derivative by hand
def logistic_steps(o, p, y):
    yes = sympy.exp(o) / (sympy.exp(0) + sympy.exp(o))
    return yes, y * p + (1 - y) * (1 - p), sympy.log(1 + sympy.exp(o)) - y * o, yes - y

# %% wrong logistic_steps label-minus-prediction: step 4 is label minus probability, the wrong sign
def logistic_steps(o, p, y):
    s = 1 / (1 + sympy.exp(-o))
    bernoulli = p**y * (1 - p) ** (1 - y)
    loss = -y * sympy.log(s) - (1 - y) * sympy.log(1 - s)
    return s, bernoulli, loss, y - s

# %% wrong logistic_steps p-for-score: steps 3 and 4 are left in terms of p
def logistic_steps(o, p, y):
    step1 = sympy.exp(o) / (1 + sympy.exp(o))
    step2 = p**y * (1 - p) ** (1 - y)
    step3 = -(y * sympy.log(p) + (1 - y) * sympy.log(1 - p))
    step4 = p - y
    return step1, step2, step3, step4

# %% wrong logistic_steps zero-in-logsumexp: takes exp(0) to be 0 in the loss's logsumexp, and differentiates that
def logistic_steps(o, p, y):
    prob = 1 / (1 + sympy.exp(-o))
    like = p**y * (1 - p) ** (1 - y)
    loss = sympy.log(0 + sympy.exp(o)) - y * o
    return prob, like, loss, sympy.diff(loss, o)

# %% wrong logistic_steps sum-or-product+only-yes: TWO step 2 adds the two powers; the loss has only the term for yes, and the derivative follows it
def logistic_steps(o, p, y):
    sig = 1 / (1 + sympy.exp(-o))
    label_prob = p**y + (1 - p) ** (1 - y)
    l = -y * sympy.log(sig)
    return sig, label_prob, l, sympy.simplify(l.diff(o))

# %% right logistic_loss: turns the label into a sign
def logistic_loss(o, y):
    margin = (2 * y - 1) * o
    return torch.logaddexp(o.new_zeros(()), -margin)

# %% wrong logistic_loss capped: clips the probability as Keras does, which caps the loss and kills the gradient
def logistic_loss(o, y):
    eps = 1e-7
    p = torch.clamp(sigmoid(o), eps, 1 - eps)
    return -(y * torch.log(p) + (1 - y) * torch.log(1 - p))

# %% wrong logistic_loss wrong-fill: gives logaddexp ones for the 1 in log(1 + exp(o))
def logistic_loss(o, y):
    return torch.logaddexp(torch.ones_like(o), o) - y * o

# %% wrong logistic_loss not-a-tensor: passes the plain number 0 to logaddexp, as NumPy allows
def logistic_loss(o, y):
    if_yes = torch.logaddexp(0, -o)
    if_no = torch.logaddexp(0, o)
    return y * if_yes + (1 - y) * if_no

# %% wrong logistic_loss reduced+overflow: TWO log1p(exp(o)) overflows; returns the mean and not each loss
def logistic_loss(o, y):
    losses = torch.log1p(torch.exp(o)) - o * y
    return losses.mean()

# %% right decide: stacks the two expected costs and takes the argmin
def decide(p, false_alarm_cost, miss_cost):
    return torch.stack([p * miss_cost, (1 - p) * false_alarm_cost]).argmin(0)

# %% wrong decide ratio-of-costs: the threshold is the ratio of the two costs
def decide(p, false_alarm_cost, miss_cost):
    threshold = false_alarm_cost / miss_cost
    return p > threshold

# %% wrong decide probabilities-swapped: pairs each cost with the probability of the other outcome
def decide(p, false_alarm_cost, miss_cost):
    cost_yes = p * false_alarm_cost
    cost_no = (1 - p) * miss_cost
    return cost_yes < cost_no

# %% wrong decide list-result+dearer-chosen: TWO says yes where it costs more; returns a list and not a tensor
def decide(p, false_alarm_cost, miss_cost):
    answers = []
    for q in p.tolist():
        answers.append((1 - q) * false_alarm_cost > q * miss_cost)
    return answers

# %% right cheapest_actions: broadcasting and a sum
def cheapest_actions(P, costs):
    expected = (P.unsqueeze(2) * costs.unsqueeze(0)).sum(dim=1)
    return expected.min(dim=1).indices

# %% wrong cheapest_actions likeliest-class-only: takes the cheapest action for the most probable class only
def cheapest_actions(P, costs):
    likely = P.argmax(dim=1)
    return costs[likely].argmin(dim=1)

# %% wrong cheapest_actions wrong-variable: applies softmax to rows that are probabilities already
def cheapest_actions(P, costs):
    probs = F.softmax(P, dim=-1)
    return torch.argmin(probs @ costs, dim=-1)

# %% wrong cheapest_actions transpose-misplaced+dearest-chosen: TWO transposes the costs; takes the argmax
def cheapest_actions(P, costs):
    E = torch.matmul(P, costs.T)
    return E.argmax(axis=1)

# %% right laplace_prior_steps: lets SymPy read off lambda
def laplace_prior_steps(tau, B, sigma, n, L):
    goal = n * L / sigma**2 + B / tau
    return goal, sympy.simplify(goal.diff(B) / goal.diff(L))

# %% wrong laplace_prior_steps half-in-prior: carries the density's factor 2 into the exponent, giving B / (2 tau)
def laplace_prior_steps(tau, B, sigma, n, L):
    return n * L / sigma**2 + B / (2 * tau), sigma**2 / (2 * n * tau)

# %% wrong laplace_prior_steps rescaled: step 1 is already divided by n / sigma squared, so it is not minus the log posterior
def laplace_prior_steps(tau, B, sigma, n, L):
    lam = sigma**2 / (n * tau)
    return L + lam * B, lam

# %% wrong laplace_prior_steps normal-prior+no-n: TWO forgets the factor n on the mean loss; squares tau as for the normal prior
def laplace_prior_steps(tau, B, sigma, n, L):
    likelihood = L / sigma**2
    prior = B / tau**2
    return likelihood + prior, sigma**2 / tau**2

# %% right soft_threshold: subtracts the clamped part
def soft_threshold(z, t):
    return z - z.clamp(min=-t, max=t)

# %% wrong soft_threshold large-ones-kept: a hard threshold, which does not shrink what it keeps
def soft_threshold(z, t):
    return torch.where(z.abs() > t, z, torch.zeros_like(z))

# %% wrong soft_threshold tested-after-shrinking: tests for the zero band after shrinking, so entries up to 2t become zero
def soft_threshold(z, t):
    w = z.clone()
    w[w > t] -= t
    w[w < -t] += t
    w[w.abs() <= t] = 0
    return w

# %% wrong soft_threshold negative-ones-lost+crosses-zero: TWO loses the sign; does not stop at zero
def soft_threshold(z, t):
    shrunk = torch.abs(z) - t
    return shrunk

# %% right lasso_step: autograd on copies
def lasso_step(X, y, w, b, lr, strength):
    w0, b0 = w.clone().requires_grad_(True), b.clone().requires_grad_(True)
    (F.mse_loss(X @ w0 + b0, y) / 2).backward()
    return soft_threshold(w - lr * w0.grad, lr * strength), b - lr * b0.grad

# %% wrong lasso_step threshold-without-rate: the threshold is strength, without the learning rate
def lasso_step(X, y, w, b, lr, strength):
    err = X @ w + b - y
    z = w - lr * X.T @ err / len(X)
    return soft_threshold(z, strength), b - lr * err.mean(0)

# %% wrong lasso_step bias-from-new-weights: the bias's gradient is taken at the new weights
def lasso_step(X, y, w, b, lr, strength):
    n = X.shape[0]
    w = soft_threshold(w - lr / n * X.t().mm(X.mm(w) + b - y), lr * strength)
    b = b - lr / n * (X.mm(w) + b - y).sum()
    return w, b

# %% wrong lasso_step penalty-twice: includes the penalty in the gradient step as well as thresholding
def lasso_step(X, y, w, b, lr, strength):
    w, b = w.detach().requires_grad_(), b.detach().requires_grad_()
    loss = ((X @ w + b - y) ** 2).mean() / 2 + strength * w.abs().sum()
    gw, gb = torch.autograd.grad(loss, (w, b))
    with torch.no_grad():
        return soft_threshold(w - lr * gw, lr * strength), b - lr * gb

# %% wrong lasso_step bias-penalised+summed: TWO the gradients are sums and not means; the bias is thresholded too
def lasso_step(X, y, w, b, lr, strength):
    residual = X @ w + b - y
    dw = X.T @ residual
    db = residual.sum(0)
    t = lr * strength
    return soft_threshold(w - lr * dw, t), soft_threshold(b - lr * db, t)

# %% right merge_layers: finds the bias by sending a zero input through both layers
def merge_layers(W1, b1, W2, b2):
    origin = W1.new_zeros(W1.shape[0])
    return W1.mm(W2), (origin @ W1 + b1) @ W2 + b2

# %% wrong merge_layers bias-from-other-side: multiplies b1 by W2 from the wrong side
def merge_layers(W1, b1, W2, b2):
    W = W1 @ W2
    b = W2 @ b1 + b2
    return W, b

# %% wrong merge_layers first-bias-lost: drops the first bias
def merge_layers(W1, b1, W2, b2):
    return torch.matmul(W1, W2), b2.clone()

# %% wrong merge_layers order-reversed+biases-added: TWO multiplies the matrices in the wrong order; just adds the biases
def merge_layers(W1, b1, W2, b2):
    weight = W2 @ W1
    bias = b1 + b2
    return weight, bias

# %% wrong fill_missing own-mean: fills with the mean of values and not of train_values
def fill_missing(values, train_values):
    gap = values.isnan()
    filled = torch.where(gap, values.nanmean(), values)
    return torch.stack((filled, gap.float()), dim=1).float()

# %% wrong fill_missing gaps-found-too-late: looks for the gaps after filling them, so the flag is always 0
def fill_missing(values, train_values):
    col = values.clone().float()
    col[col.isnan()] = train_values[~train_values.isnan()].mean().item()
    flag = col.isnan().float()
    return torch.column_stack([col, flag])

# %% wrong fill_missing gaps-counted: divides the sum of the known values by the number of all values
def fill_missing(values, train_values):
    mean = torch.nansum(train_values).item() / len(train_values)
    out = torch.zeros(len(values), 2)
    out[:, 0] = torch.nan_to_num(values, nan=mean)
    out[:, 1] = torch.isnan(values)
    return out

# %% wrong fill_missing result-transposed+changes-input: TWO writes into the caller's values; stacks along the first axis, giving (2, m)
def fill_missing(values, train_values):
    missing = torch.isnan(values)
    values[missing] = torch.nanmean(train_values)
    return torch.stack([values, missing.to(torch.float32)])

# %% right encode_categories: a dictionary of columns, and a loop
def encode_categories(words, train_words):
    column = {word: j for j, word in enumerate(sorted(set(train_words)))}
    hot = torch.zeros(len(words), len(column), dtype=torch.float32)
    for i, word in enumerate(words):
        if word in column:
            hot[i, column[word]] = 1
    return hot

# %% wrong encode_categories new-word-marked: an unseen word gets the index -1, which marks the last column
def encode_categories(words, train_words):
    vocab = {c: i for i, c in enumerate(sorted(set(train_words)))}
    ids = [vocab.get(word, -1) for word in words]
    return torch.eye(len(vocab))[ids]

# %% wrong encode_categories zero-is-false: the index 0 counts as false, so the first category is never marked
def encode_categories(words, train_words):
    cats = sorted(set(train_words))
    lookup = dict(zip(cats, range(len(cats))))
    M = torch.zeros((len(words), len(cats)))
    for r in range(len(words)):
        c = lookup.get(words[r])
        if c:
            M[r][c] = 1.0
    return M

# %% wrong encode_categories columns-from-new-rows: takes the columns from both lists together
def encode_categories(words, train_words):
    levels = sorted(set(train_words + words))
    codes = torch.tensor([levels.index(x) for x in words])
    return F.one_hot(codes, num_classes=len(levels)).float()

# %% wrong encode_categories not-sorted+dtype: TWO the columns are in order of first appearance; the result is int64
def encode_categories(words, train_words):
    unique = list(dict.fromkeys(train_words))
    return torch.tensor([[1 if w == u else 0 for u in unique] for w in words])

# %% right log_error: the norm of the log ratios
def log_error(predicted, prices):
    ratios = predicted.reshape(-1) / prices
    return float(ratios.log().norm()) / len(prices) ** 0.5

# %% wrong log_error broadcast: a column of predictions broadcasts against the flat prices
def log_error(predicted, prices):
    return torch.sqrt(torch.mean((torch.log(predicted) - torch.log(prices)) ** 2)).item()

# %% wrong log_error absolute-errors: takes the root before the mean, which gives the mean absolute difference
def log_error(predicted, prices):
    d = predicted.flatten().log() - prices.log()
    return d.square().sqrt().mean().item()

# %% wrong log_error no-root+base-ten: TWO uses the logarithm to base 10; forgets the root
def log_error(predicted, prices):
    a = torch.log10(predicted.view(-1))
    b = torch.log10(prices)
    return F.mse_loss(a, b).item()

# %% right first_prices: least squares on log area and year, in float64
def first_prices(train, new):
    def design(t):
        area, year = t["living_area"].double().log(), t["year_built"].double()
        return torch.stack([area - 7, (year - 1970) / 30, torch.ones_like(area)], dim=1)

    theta = torch.linalg.lstsq(design(train), train["price"].double().log()[:, None]).solution
    return (design(new) @ theta).exp().float()

# %% wrong first_prices logarithms-returned: returns log prices and not dollars
def first_prices(train, new):
    x, y = train["living_area"].log(), train["price"].log()
    slope = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()
    return y.mean() + slope * (new["living_area"].log() - x.mean())

# %% wrong first_prices diverges: runs SGD on the raw area, which diverges
def first_prices(train, new):
    X = train["living_area"].reshape(-1, 1)
    y = train["price"].log().reshape(-1, 1)
    net = nn.Linear(1, 1)
    opt = torch.optim.SGD(net.parameters(), lr=0.01)
    for epoch in range(200):
        opt.zero_grad()
        F.mse_loss(net(X), y).backward()
        opt.step()
    return net(new["living_area"].reshape(-1, 1)).exp().detach()

# %% wrong first_prices no-bias: fits the log price on the raw area with no bias
def first_prices(train, new):
    A = train["living_area"].unsqueeze(1)
    w = torch.linalg.lstsq(A, torch.log(train["price"]).unsqueeze(1)).solution
    return torch.exp(new["living_area"].unsqueeze(1) @ w)

# %% wrong first_prices global-variable: TWO fits on the global houses and not on train; predicts for the training houses and not the new ones
def first_prices(train, new):
    def with_ones(table):
        x = table["living_area"].log()
        return torch.stack([x, torch.ones_like(x)], 1)

    coef = torch.linalg.lstsq(with_ones(houses), houses["price"].log().reshape(-1, 1)).solution
    return (with_ones(train) @ coef).exp()

# %% right final_prices: ridge in float64 on all the columns, with log areas
def final_prices(train, new):
    def features(t):
        blocks = [fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS]
        blocks += [fill_missing(t[c].log1p(), train[c].log1p())[:, :1] for c in NUMBER_COLUMNS if "area" in c]
        blocks += [encode_categories(t[c], train[c]) for c in WORD_COLUMNS]
        return torch.cat(blocks, 1).double()

    X, Z = features(train), features(new)
    mu, sd = X.mean(0), X.std(0)
    sd[sd < 1e-9] = 1
    X, Z = (X - mu) / sd, (Z - mu) / sd
    y = train["price"].double().log()
    w = torch.linalg.solve(X.T @ X + 5 * torch.eye(X.shape[1], dtype=X.dtype), X.T @ (y - y.mean()))
    return (Z @ w + y.mean()).exp().float()

# %% wrong final_prices divides-by-zero: divides by a standard deviation of 0 in the flag columns, so all the prices are nan
def final_prices(train, new):
    def matrix(table):
        numbers = [fill_missing(table[name], train[name]) for name in NUMBER_COLUMNS]
        words = [encode_categories(table[name], train[name]) for name in WORD_COLUMNS]
        return torch.hstack(numbers + words)

    raw = matrix(train)
    X, X_new = (raw - raw.mean(0)) / raw.std(0), (matrix(new) - raw.mean(0)) / raw.std(0)
    y = train["price"].log()
    w = torch.zeros(X.shape[1])
    for _ in range(500):
        w -= 0.1 * X.T @ (X @ w + y.mean() - y) / len(X)
    return torch.exp(X_new @ w + y.mean())

# %% wrong final_prices prepared-differently: standardises the training rows but not the new ones
def final_prices(train, new):
    def prep(df):
        cols = [fill_missing(df[c], train[c]) for c in NUMBER_COLUMNS]
        cols += [encode_categories(df[c], train[c]) for c in WORD_COLUMNS]
        return torch.cat(cols, dim=1).double()

    X_train = prep(train)
    X_train = (X_train - X_train.mean(0)) / (X_train.std(0) + 1e-8)
    target = train["price"].log().double()
    gram = X_train.T @ X_train + torch.eye(X_train.shape[1]).double()
    coef = torch.linalg.solve(gram, X_train.T @ (target - target.mean()))
    return torch.exp(prep(new) @ coef + target.mean())

# %% wrong final_prices mean-not-added: centres the log price and never adds its mean back
def final_prices(train, new):
    both = []
    for t in (train, new):
        parts = [fill_missing(t[k].log1p(), train[k].log1p()) for k in NUMBER_COLUMNS]
        parts += [encode_categories(t[k], train[k]) for k in WORD_COLUMNS]
        both.append(torch.cat(parts, 1).double())
    m, s = both[0].mean(0), both[0].std(0).clamp(min=1e-3)
    A, B = [(M - m) / s for M in both]
    logp = train["price"].double().log()
    logp = logp - logp.mean()
    w = torch.linalg.solve(A.T @ A + 3 * torch.eye(A.shape[1], dtype=A.dtype), A.T @ logp)
    return (B @ w).exp()

# %% wrong final_prices own-categories: TWO encodes each table with its own categories, so the columns need not match; returns log prices
def final_prices(train, new):
    def get_features(table):
        out = [fill_missing(table[c], train[c]) for c in NUMBER_COLUMNS]
        out += [encode_categories(table[c], table[c]) for c in WORD_COLUMNS]
        return torch.cat(out, 1).double()

    X = get_features(train)
    mean, std = X.mean(0), X.std(0) + 1e-6
    X = (X - mean) / std
    y = torch.log(train["price"]).double()
    w = torch.inverse(X.T @ X + 10 * torch.eye(len(mean), dtype=torch.float64)) @ X.T @ (y - y.mean())
    return (get_features(new) - mean) / std @ w + y.mean()
