"""Answers that a model wrote from the students' notebooks alone. Another model labelled the causes."""

# %% right linreg: einsum, then the bias
def linreg(X, w, b):
    return torch.einsum("nd,dk->nk", X, w) + b

# %% wrong linreg dot-on-matrix: torch.dot used like np.dot, but it takes only flat vectors
def linreg(X, w, b):
    return torch.dot(X, w) + b

# %% wrong linreg bias-per-feature: the bias is added to every term before the sum, so it counts d times
def linreg(X, w, b):
    terms = X * w.T + b
    return terms.sum(dim=1, keepdim=True)

# %% wrong linreg cuts-gradient: rebuilds the result with torch.tensor from Python numbers, which cuts the graph
def linreg(X, w, b):
    preds = []
    for row in X:
        preds.append([(row @ w + b).item()])
    return torch.tensor(preds)

# %% wrong linreg lost-axis+no-bias: TWO the bias is left out; and the sum has no keepdim, so the result is flat
def linreg(X, w, b):
    return (X * w.T).sum(1)

# %% right synthetic_data: torch.normal around the exact labels
def synthetic_data(w, b, num_examples):
    X = torch.empty(num_examples, w.numel()).normal_()
    exact = torch.mv(X, w) + b
    return X, torch.normal(exact, 0.01).unsqueeze(1)

# %% wrong synthetic_data uniform-noise: the noise comes from rand_like, so it is uniform and not normal
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    y = X @ w[:, None] + b
    return X, y + 0.01 * torch.rand_like(y)

# %% wrong synthetic_data dtype: NumPy draws are converted without a cast, so X and y are float64
import numpy as np

def synthetic_data(w, b, num_examples):
    X = np.random.randn(num_examples, len(w))
    y = X.dot(w.numpy()) + b + np.random.normal(0, 0.01, num_examples)
    return torch.from_numpy(X), torch.from_numpy(y.reshape(-1, 1))

# %% wrong synthetic_data broadcast: a column of noise is added to flat labels, so y broadcasts to (n, n)
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, w.shape[0])
    eps = torch.randn(num_examples, 1) * 0.01
    y = X @ w + b + eps
    return X, y

# %% wrong synthetic_data uniform-features+variance-for-deviation: TWO the features are uniform (rand); and the noise is scaled by the variance 0.0001
def synthetic_data(w, b, num_examples):
    sigma = 0.01
    X = torch.rand(num_examples, len(w))
    y = X @ w.reshape(-1, 1) + b + sigma**2 * torch.randn(num_examples, 1)
    return X, y

# %% right squared_loss: an explicit test for flat labels
def squared_loss(y_hat, y):
    if y.dim() == 1:
        y = y[:, None]
    r = y_hat - y
    return r * r / 2

# %% wrong squared_loss broadcast: the result of reshape is thrown away, so flat labels broadcast to (n, n)
def squared_loss(y_hat, y):
    y.reshape(y_hat.shape)
    return 0.5 * (y_hat - y) ** 2

# %% wrong squared_loss half-inside-square: the half is inside the square, which gives a quarter
def squared_loss(y_hat, y):
    return torch.square(0.5 * (y_hat - y.view(-1, 1)))

# %% wrong squared_loss caret-for-power: writes ^ for the power, as in R, which is XOR and fails on floats
def squared_loss(y_hat, y):
    res = y_hat - y.reshape(-1, 1)
    return (res ^ 2) / 2

# %% wrong squared_loss both-flattened+no-half: TWO the half is missing; and both are flattened, so the result is (n,)
def squared_loss(y_hat, y):
    return (y_hat.flatten() - y.flatten()).pow(2)

# %% right gaussian_likelihood_steps: written with the variance
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    var = sigma**2
    p = sympy.exp(-(y - y_hat)**2 / (2 * var)) / sympy.sqrt(2 * sympy.pi * var)
    const = sympy.log(2 * sympy.pi * var) / 2
    return p, const + (y - y_hat)**2 / (2 * var), n * const + S / (2 * var), sympy.sqrt(S / n)

# %% wrong gaussian_likelihood_steps sample-deviation: step 4 divides by n - 1, as for the sample deviation
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    dens = sympy.exp(-(y - y_hat)**2 / (2 * sigma**2)) / c
    nll = n * sympy.log(c) + S / (2 * sigma**2)
    return dens, -sympy.log(dens), nll, sympy.sqrt(S / (n - 1))

# %% wrong gaussian_likelihood_steps brackets: step 1 lacks brackets, so sqrt(2 pi) multiplies instead of dividing
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    from sympy import exp, log, pi, sqrt
    step1 = 1 / sigma * sqrt(2 * pi) * exp(-(y - y_hat)**2 / (2 * sigma**2))
    step2 = log(sigma * sqrt(2 * pi)) + (y - y_hat)**2 / (2 * sigma**2)
    step3 = n * log(sigma * sqrt(2 * pi)) + S / (2 * sigma**2)
    return step1, step2, step3, sqrt(S / n)

# %% wrong gaussian_likelihood_steps squares-counted-n-times: step 3 multiplies the S term by n too, though S is already a sum
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    k = sympy.sqrt(2 * sympy.pi) * sigma
    q = (y_hat - y)**2 / (2 * sigma**2)
    return sympy.exp(-q) / k, sympy.log(k) + q, n * (sympy.log(k) + S / (2 * sigma**2)), sympy.sqrt(S / n)

# %% wrong gaussian_likelihood_steps two-pi-dropped+best-variance: TWO step 2 drops the constant log sqrt(2 pi); and step 4 gives the variance, with no root
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    a = sympy.exp(-(y - y_hat)**2 / (2 * sigma**2)) / (sigma * sympy.sqrt(2 * sympy.pi))
    b = sympy.log(sigma) + (y - y_hat)**2 / (2 * sigma**2)
    c = n * sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + S / (2 * sigma**2)
    d = S / n
    return a, b, c, d

# %% right normal_equation_steps: the Gram matrix, with SymPy's star as the product
def normal_equation_steps(A, y, theta):
    G, v = A.T * A, A.T * y
    r = A * theta - y
    return r, r.T * r / 2, G * theta - v, G.inv() * v

# %% wrong normal_equation_steps not-square: step 4 inverts A itself, which is not square
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r.T @ r / 2, A.T @ r, A.inv() @ y

# %% wrong normal_equation_steps no-half: step 3 keeps the factor 2 that the half cancels
def normal_equation_steps(A, y, theta):
    e = A @ theta - y
    J = sum(ei**2 for ei in e) / 2
    grad = 2 * A.T @ e
    return e, J, grad, (A.T @ A).inv() @ A.T @ y

# %% wrong normal_equation_steps product-reversed: step 2 is the outer product r r^T, an n by n matrix
def normal_equation_steps(A, y, theta):
    res = A @ theta - y
    loss = res @ res.T / 2
    return res, loss, A.T @ res, (A.T @ A).inv() @ (A.T @ y)

# %% wrong normal_equation_steps sign: TWO the residuals are label minus prediction; and the loss has no half
def normal_equation_steps(A, y, theta):
    e = y - A @ theta
    rss = e.T @ e
    return e, rss, -A.T @ e, (A.T @ A).inv() @ A.T @ y

# %% right least_squares: centres the data, then recovers the intercept from the means
def least_squares(X, y):
    xbar, ybar = X.mean(0, keepdim=True), y.mean()
    Xc = X - xbar
    w = torch.linalg.solve(Xc.T @ Xc, Xc.T @ (y - ybar))
    return w, (ybar - xbar @ w).item()

# %% wrong least_squares bias-misplaced: the ones are the first column, but the bias is read from the last entry
def least_squares(X, y):
    design = torch.cat([torch.ones(len(X), 1), X], dim=1)
    beta = torch.linalg.solve(design.T @ design, design.T @ y)
    return beta[:-1], beta[-1]

# %% wrong least_squares no-normal-equation: calls solve on the tall matrix A, like MATLAB's backslash, without the normal equation
def least_squares(X, y):
    n, d = X.shape
    A = torch.hstack((X, torch.ones(n, 1)))
    theta = torch.linalg.solve(A, y)
    return theta[:d], theta[d]

# %% wrong least_squares no-ones: fits w without centring or a column of ones, and takes b as the mean residual afterwards
def least_squares(X, y):
    w = torch.linalg.solve(X.T @ X, X.T @ y)
    b = (y - X @ w).mean()
    return w, b

# %% wrong least_squares ready-made+not-a-column: TWO uses the refused pinv; and returns w flat instead of as a column
def least_squares(X, y):
    A = torch.cat([X, torch.ones(X.shape[0], 1)], 1)
    coef = (torch.linalg.pinv(A) @ y).flatten()
    return coef[:-1], coef[-1]

# %% right init_linreg: fills first, and switches tracking on afterwards
def init_linreg(num_features):
    w, b = torch.empty(num_features, 1).normal_(0, 0.01), torch.zeros(1)
    for p in (w, b):
        p.requires_grad = True
    return w, b

# %% wrong init_linreg not-a-leaf: divides after requires_grad, so w is not a leaf
def init_linreg(num_features):
    w = torch.randn((num_features, 1), requires_grad=True) / 100
    b = torch.tensor([0.0], requires_grad=True)
    return w, b

# %% wrong init_linreg dtype: the bias is an integer tensor, which cannot require a gradient
def init_linreg(num_features):
    w = torch.normal(0, 0.01, (num_features, 1), requires_grad=True)
    b = torch.tensor([0], requires_grad=True)
    return w, b

# %% wrong init_linreg: takes 0.01 as the variance, so the deviation is 0.1 [effect spread]
def init_linreg(num_features):
    w = 0.01**0.5 * torch.randn(num_features, 1)
    return w.requires_grad_(), torch.zeros(1).requires_grad_()

# %% wrong init_linreg untracked+uniform: TWO the weights are uniform (rand); and the bias does not require a gradient
def init_linreg(num_features):
    weights = (torch.rand(num_features, 1) * 0.01).requires_grad_(True)
    bias = torch.zeros(1)
    return weights, bias

# %% right linreg_gradient: column means of feature times residual
def linreg_gradient(X, y, w, b):
    r = linreg(X, w, b) - y
    return (X * r).mean(dim=0).reshape(w.shape), r.mean()

# %% wrong linreg_gradient summed: the bias gradient is summed and not divided by n
def linreg_gradient(X, y, w, b):
    m = X.shape[0]
    dz = X @ w + b - y
    dw = (1 / m) * X.T @ dz
    db = torch.sum(dz)
    return dw, db

# %% wrong linreg_gradient wrong-size: divides by the number of features instead of the number of examples
def linreg_gradient(X, y, w, b):
    n = X.size(1)
    err = X.mm(w) + b - y
    return X.t().mm(err) / n, err.sum() / n

# %% wrong linreg_gradient loss-for-residual: uses the squared loss where the residual belongs
def linreg_gradient(X, y, w, b):
    l = squared_loss(linreg(X, w, b), y)
    return X.T @ l / len(X), l.mean()

# %% wrong linreg_gradient subtraction-reversed+factor-two: TWO the residual is label minus prediction, so the sign is flipped; and a factor 2 stays, as if the loss had no half
def linreg_gradient(X, y, w, b):
    e = y - (X @ w + b)
    return 2 * X.T @ e / len(y), 2 * e.mean()

# %% right data_iter: a list of pairs from a split permutation
def data_iter(batch_size, features, labels):
    return [(features[i], labels[i]) for i in torch.randperm(len(labels)).split(batch_size)]

# %% wrong data_iter wrong-function: chunk takes the number of pieces, not their size
def data_iter(batch_size, features, labels):
    for idx in torch.randperm(len(features)).chunk(batch_size):
        yield features[idx], labels[idx]

# %% wrong data_iter shuffles-blocks: only the order of the batches is shuffled, so the same rows always share a batch
import random

def data_iter(batch_size, features, labels):
    starts = list(range(0, len(features), batch_size))
    random.shuffle(starts)
    for s in starts:
        yield features[s:s + batch_size], labels[s:s + batch_size]

# %% wrong data_iter count-off-by-one: the slice end is treated as inclusive, so each full batch loses one row
def data_iter(batch_size, features, labels):
    n = features.shape[0]
    p = torch.randperm(n)
    for first in range(0, n, batch_size):
        last = first + batch_size - 1
        yield features[p[first:last]], labels[p[first:last]]

# %% wrong data_iter unpaired+drops-last: TWO features and labels get separate permutations; and the short last batch is dropped
def data_iter(batch_size, features, labels):
    n = len(features)
    X = features[torch.randperm(n)]
    y = labels[torch.randperm(n)]
    for k in range(n // batch_size):
        yield X[k * batch_size:(k + 1) * batch_size], y[k * batch_size:(k + 1) * batch_size]

# %% right sgd: no_grad as a decorator, add_ with alpha, gradients set to None
@torch.no_grad()
def sgd(params, lr, batch_size):
    for p in params:
        p.add_(p.grad, alpha=-lr / batch_size)
        p.grad = None

# %% wrong sgd gradient-kept: the clearing is outside the loop, so only the last gradient is cleared
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for param in params:
            param -= lr * param.grad / batch_size
        param.grad.zero_()

# %% wrong sgd rebinds: puts new tensors into the list instead of changing the same objects
def sgd(params, lr, batch_size):
    for i in range(len(params)):
        new = params[i] - lr * params[i].grad / batch_size
        params[i].grad.zero_()
        params[i] = new.detach().requires_grad_()

# %% wrong sgd tracked-update: the in-place update of a tracked leaf is not inside no_grad
def sgd(params, lr, batch_size):
    step = lr / batch_size
    for theta in params:
        theta -= step * theta.grad
        theta.grad.zero_()

# %% wrong sgd no-division+not-called: TWO does not divide by batch_size; and zero_ is named without being called, so gradients stay
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p.sub_(lr * p.grad)
            p.grad.zero_

# %% right train_linreg: a local helper for the losses
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def losses(X, y):
        return squared_loss(linreg(X, w, b), y)

    history = []
    while len(history) < num_epochs:
        for X, y in data_iter(batch_size, features, labels):
            losses(X, y).sum().backward()
            sgd([w, b], lr, X.shape[0])
        history.append(losses(features, labels).mean().item())
    return history

# %% wrong train_linreg: the generator is made once, so it is empty after the first epoch [not generator-used-up]
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    batches = data_iter(batch_size, features, labels)
    out = []
    for epoch in range(num_epochs):
        for X, y in batches:
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(X))
        out.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return out

# %% wrong train_linreg stale-loss: reports the running mean of the losses during the epoch, as Keras does, not the loss at its end
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    history = []
    for _ in range(num_epochs):
        total = 0.0
        for xb, yb in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(xb, w, b), yb).sum()
            loss.backward()
            sgd([w, b], lr, len(xb))
            total += loss.item()
        history.append(total / len(features))
    return history

# %% wrong train_linreg round-too-few: range(1, num_epochs) runs one epoch too few
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    L = []
    for ep in range(1, num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            J = torch.sum(squared_loss(linreg(X, w, b), y))
            J.backward()
            sgd([w, b], lr, len(y))
        with torch.no_grad():
            L.append(torch.mean(squared_loss(linreg(features, w, b), labels)).item())
    return L

# %% wrong train_linreg divided-twice: TWO backward is called on the mean, so sgd divides a second time; and the reported loss is of the last batch only
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            l = squared_loss(linreg(X, w, b), y).mean()
            l.backward()
            sgd([w, b], lr, len(X))
        losses.append(l.item())
    return losses

# %% right repaired_descent: flat errors, and the earlier sgd with a batch size of 1
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = (X @ weight + bias).squeeze(1) - y
        (error**2 / 2).mean().backward()
        sgd([weight, bias], lr, 1)
    return weight, bias

# %% wrong repaired_descent gradient-kept: the bias's gradient is never cleared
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

# %% wrong repaired_descent broadcast: transposing flat labels does nothing, so the error still broadcasts to (n, n)
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.t()
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            for p in (weight, bias):
                p -= lr * p.grad
                p.grad = None
    return weight, bias

# %% wrong repaired_descent other-loss: passes n to sgd although the cost is already a mean, so steps are n times too small
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        cost = squared_loss(X @ weight + bias, y).mean()
        cost.backward()
        sgd([weight, bias], lr, len(X))
    return weight, bias

# %% wrong repaired_descent one-parameter-only+other-loss: TWO the bias is never updated; and the half was removed from the cost
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y[:, None]
        cost = (error**2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
        weight.grad.zero_()
        bias.grad.zero_()
    return weight, bias

# %% right learning_rate_sweep: all rates at once, one column each
def learning_rate_sweep(X, y, rates, num_steps):
    eta = torch.tensor(rates, dtype=X.dtype)
    W, B = X.new_zeros(X.shape[1], len(rates)), X.new_zeros(len(rates))
    for _ in range(num_steps):
        R = X @ W + B - y
        W = W - eta * (X.T @ R) / len(X)
        B = B - eta * R.mean(0)
    return ((X @ W + B - y) ** 2).mean(0) / 2

# %% wrong learning_rate_sweep carried-over: the parameters are not reset between rates
def learning_rate_sweep(X, y, rates, num_steps):
    w, b = torch.zeros(X.shape[1], 1), torch.zeros(1)
    result = []
    for lr in rates:
        for _ in range(num_steps):
            dw, db = linreg_gradient(X, y, w, b)
            w, b = w - lr * dw, b - lr * db
        result.append(squared_loss(linreg(X, w, b), y).mean().item())
    return result

# %% wrong learning_rate_sweep too-early: records the loss from before the last step
def learning_rate_sweep(X, y, rates, num_steps):
    finals = []
    for rate in rates:
        w = torch.zeros(X.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        for _ in range(num_steps):
            loss = squared_loss(linreg(X, w, b), y).mean()
            loss.backward()
            sgd([w, b], rate, 1)
        finals.append(loss.item())
    return finals

# %% wrong learning_rate_sweep random-start: starts from init_linreg's random weights instead of zeros
def learning_rate_sweep(X, y, rates, num_steps):
    n, d = X.shape
    return [train_linreg(X, y, *init_linreg(d), r, n, num_steps)[-1] for r in rates]

# %% wrong learning_rate_sweep missing-half+bias-frozen: TWO the bias is never updated; and the reported loss has no half
def learning_rate_sweep(X, y, rates, num_steps):
    out = torch.zeros(len(rates))
    for i, alpha in enumerate(rates):
        w, b = torch.zeros(X.shape[1], 1), torch.zeros(1)
        for k in range(num_steps):
            w -= alpha * linreg_gradient(X, y, w, b)[0]
        out[i] = ((X @ w + b - y) ** 2).mean()
    return out

# %% right gradient_scatter: per-example gradients, reshaped into batches
def gradient_scatter(X, y, w, b, batch_size):
    each = X * (X @ w + b - y)
    gk = each.reshape(-1, batch_size, X.shape[1]).mean(1)
    return (gk - each.mean(0)).square().sum(1).mean().sqrt().item()

# %% wrong gradient_scatter mean-distance: takes the mean of the distances, not their root mean square
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    dists = [torch.norm(linreg_gradient(Xk, yk, w, b)[0] - g) for Xk, yk in zip(X.split(batch_size), y.split(batch_size))]
    return sum(dists) / len(dists)

# %% wrong gradient_scatter shuffled: uses data_iter, which shuffles, instead of the stored order
def gradient_scatter(X, y, w, b, batch_size):
    full, _ = linreg_gradient(X, y, w, b)
    sq = []
    for Xb, yb in data_iter(batch_size, X, y):
        gb, _ = linreg_gradient(Xb, yb, w, b)
        sq.append(((gb - full) ** 2).sum())
    return torch.stack(sq).mean().sqrt()

# %% wrong gradient_scatter per-entry: averages over the gradient's entries too, instead of summing them
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    G = torch.stack([linreg_gradient(X[i:i + batch_size], y[i:i + batch_size], w, b)[0] for i in range(0, len(X), batch_size)])
    return torch.sqrt(torch.mean((G - g) ** 2))

# %% wrong gradient_scatter no-root+other-count: TWO divides by n instead of the number of batches; and the square root is missing
def gradient_scatter(X, y, w, b, batch_size):
    n = len(X)
    g = linreg_gradient(X, y, w, b)[0]
    total = 0
    for s in range(0, n, batch_size):
        gk = linreg_gradient(X[s:s + batch_size], y[s:s + batch_size], w, b)[0]
        total += ((gk - g) ** 2).sum().item()
    return total / n

# %% right fit_under_noise: Python lists for the errors
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    w_fit, b_fit = least_squares(X, y)
    b_fit = float(b_fit)
    errors = (w_fit - w).flatten().tolist() + [b_fit - b.item()]
    return ((X @ w_fit + b_fit - y) ** 2).mean().item() / 2, max(map(abs, errors))

# %% wrong fit_under_noise signed-error: takes the absolute value after the maximum, so large negative errors are missed
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    w2, b2 = least_squares(X, y)
    diff = torch.cat([(w2 - w).flatten(), (b2 - b).flatten()])
    return squared_loss(X @ w2 + b2, y).mean(), diff.max().abs()

# %% wrong fit_under_noise loss-on-clean-labels: measures the loss against the clean labels, not the noisy ones
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b
    w_hat, b_hat = least_squares(X, y + noise * sigma)
    loss = squared_loss(X @ w_hat + b_hat, y).mean().item()
    return loss, max((w_hat - w).abs().max().item(), (b_hat - b).abs().item())

# %% wrong fit_under_noise stray-draw: draws its own noise instead of using the given column
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * torch.randn(noise.shape)
    W, B = least_squares(X, y)
    L = 0.5 * torch.mean((X @ W + B - y) ** 2)
    return L, max(torch.abs(W - w).max().item(), torch.abs(B - b).item())

# %% wrong fit_under_noise no-half+bias-ignored: TWO the loss has no half; and the bias is left out of the largest error
def fit_under_noise(X, w, b, noise, sigma):
    target = linreg(X, w, b) + sigma * noise
    coef, intercept = least_squares(X, target)
    mse = (X @ coef + intercept - target).pow(2).mean()
    return mse.item(), (coef - w).abs().max().item()

# %% right standardise: column by column, dividing by n
def standardise(X, X_train):
    cols = []
    for new, old in zip(X.T, X_train.T):
        mu = old.mean()
        cols.append((new - mu) / ((old - mu) ** 2).mean().sqrt())
    return torch.stack(cols, dim=1)

# %% wrong standardise pooled: mean and std have no axis, so they cover the whole table and not each column
def standardise(X, X_train):
    return (X - torch.mean(X_train)) / torch.std(X_train)

# %% wrong standardise brackets: brackets are missing, so only the mean is divided by the deviation
def standardise(X, X_train):
    mu = X_train.mean(axis=0)
    sd = X_train.std(axis=0)
    return X - mu / sd

# %% wrong standardise changes-input: Z is only another name for X, so the argument is overwritten
def standardise(X, X_train):
    m, s = X_train.mean(0), X_train.std(0)
    Z = X
    for j in range(X.shape[1]):
        Z[:, j] = (X[:, j] - m[j]) / s[j]
    return Z

# %% wrong standardise own-statistics+variance-for-deviation: TWO the mean comes from X instead of X_train; and it divides by the variance
def standardise(X, X_train):
    centred = X - X.mean(dim=0)
    return centred / X_train.var(dim=0)

# %% right load_array: unpacks the pair, with every option named
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    options = dict(batch_size=batch_size, shuffle=bool(is_train), drop_last=False)
    return DataLoader(dataset=TensorDataset(X, y), **options)

# %% wrong load_array no-dataset: the pair goes to DataLoader directly, with no TensorDataset
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(data_arrays, batch_size=batch_size, shuffle=is_train)

# %% wrong load_array shuffles-once: shuffles once when the loader is made, so every epoch has the same batches
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    if is_train:
        order = torch.randperm(len(X))
        X, y = X[order], y[order]
    return DataLoader(TensorDataset(X, y), batch_size)

# %% wrong load_array global-variable: uses the notebook's global features and labels instead of data_arrays
def load_array(data_arrays, batch_size, is_train=True):
    ds = TensorDataset(features, labels)
    return DataLoader(ds, batch_size, shuffle=is_train)

# %% wrong load_array drops-last+shuffles-test-data: TWO always shuffles; and drops the short last batch
def load_array(data_arrays, batch_size, is_train=True):
    data = TensorDataset(data_arrays[0], data_arrays[1])
    return DataLoader(data, batch_size=batch_size, shuffle=True, drop_last=True)

# %% right linear_net: an empty container, then append, in the Keras manner
def linear_net(num_inputs, num_outputs):
    model = nn.Sequential()
    model.append(nn.Linear(in_features=num_inputs, out_features=num_outputs))
    return model

# %% wrong linear_net tuple-not-unpacked: passes the layers as a list, as in Keras
def linear_net(num_inputs, num_outputs):
    return nn.Sequential([nn.Linear(num_inputs, num_outputs)])

# %% wrong linear_net sizes-swapped: the sizes are swapped, following the weight's shape
def linear_net(num_inputs, num_outputs):
    layer = nn.Linear(num_outputs, num_inputs, bias=True)
    return nn.Sequential(layer)

# %% wrong linear_net extra-layers: adds a ReLU after the layer
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.Linear(num_inputs, num_outputs), nn.ReLU())

# %% wrong linear_net bare-layer: TWO returns a bare layer with no Sequential; and the number of outputs is fixed at 1 [effect fixed-size]
def linear_net(num_inputs, num_outputs):
    net = nn.Linear(num_inputs, 1)
    return net

# %% right init_net: copy_ inside no_grad
def init_net(net, sd):
    w, b = net.parameters()
    with torch.no_grad():
        w.copy_(sd * torch.randn_like(w))
        b.zero_()

# %% wrong init_net sd-as-mean: sd is passed in the place of the mean
def init_net(net, sd):
    nn.init.normal_(net[0].weight, sd)
    nn.init.zeros_(net[0].bias)

# %% wrong init_net new-parameters: replaces the parameters with new objects
def init_net(net, sd):
    layer = net[0]
    layer.weight = nn.Parameter(torch.randn(layer.weight.shape) * sd)
    layer.bias = nn.Parameter(torch.zeros(layer.bias.shape))

# %% wrong init_net bias-other-values: fills every parameter with noise, the bias too
def init_net(net, sd):
    for p in net.parameters():
        nn.init.normal_(p, mean=0.0, std=sd)

# %% wrong init_net bias-not-zero: TWO passes the variance as std; and leaves the bias as it was [not sd-as-variance]
def init_net(net, sd):
    torch.nn.init.normal_(net[0].weight, 0, sd**2)

# %% right read_parameters: clones from the state_dict
def read_parameters(net):
    W, b = net.state_dict().values()
    return W.t().clone(), b.clone()

# %% wrong read_parameters reshape-for-transpose: reshapes the weight instead of transposing it
def read_parameters(net):
    q, d = net[0].weight.shape
    return net[0].weight.detach().clone().reshape(d, q), net[0].bias.detach().clone()

# %% wrong read_parameters shares-memory: the bias is detached but not copied, so it follows later training
def read_parameters(net):
    layer = net[0]
    w = layer.weight.detach().clone().T
    b = layer.bias.detach()
    return w, b

# %% wrong read_parameters shares-memory: the round trip through NumPy shares memory, so neither is a snapshot
def read_parameters(net):
    w, b = [p.detach().numpy() for p in net.parameters()]
    return torch.from_numpy(w.T), torch.from_numpy(b)

# %% wrong read_parameters stored-layout+still-tracked: TWO the weight is not transposed; and the clones are not detached
def read_parameters(net):
    return net[0].weight.clone(), net[0].bias.clone()

# %% right mean_and_sum_loss: one unreduced loss, reduced twice
def mean_and_sum_loss(y_hat, y):
    each = nn.MSELoss(reduction="none")(y_hat.flatten(), y.flatten())
    return each.mean(), each.sum()

# %% wrong mean_and_sum_loss class-called-on-data: passes the tensors to the constructor instead of calling a loss object
def mean_and_sum_loss(y_hat, y):
    y = y.reshape(-1, 1)
    return nn.MSELoss(y_hat, y, reduction="mean"), nn.MSELoss(y_hat, y, reduction="sum")

# %% wrong mean_and_sum_loss broadcast: only y_hat is squeezed, so column labels broadcast to (n, n)
def mean_and_sum_loss(y_hat, y):
    pred = y_hat.squeeze(1)
    return tuple(nn.MSELoss(reduction=r)(pred, y) for r in ("mean", "sum"))

# %% wrong mean_and_sum_loss default-is-mean: takes the default reduction for a sum, so both results are n times too small
def mean_and_sum_loss(y_hat, y):
    total = nn.MSELoss()(y_hat, y.view_as(y_hat))
    return total / len(y), total

# %% wrong mean_and_sum_loss result-halved: TWO keeps chapter 01's half; and item() makes both plain floats, not differentiable
def mean_and_sum_loss(y_hat, y):
    sq = (y_hat - y.reshape(y_hat.shape)) ** 2 / 2
    return sq.mean().item(), sq.sum().item()

# %% right read_gradients: autograd.grad, which leaves .grad alone
def read_gradients(net, loss, X, y):
    return torch.autograd.grad(loss(net(X), y), [net[0].weight, net[0].bias])

# %% wrong read_gradients gradients-pile-up: clears the gradients after backward instead of before, so old ones are included
def read_gradients(net, loss, X, y):
    loss(net(X), y).backward()
    grads = tuple(p.grad.clone() for p in net.parameters())
    net.zero_grad()
    return grads

# %% wrong read_gradients no-gradient-yet: calls zero_ on .grad, which is None in a fresh network
def read_gradients(net, loss, X, y):
    for p in net.parameters():
        p.grad.zero_()
    l = loss(net(X), y)
    l.backward()
    return net[0].weight.grad.clone(), net[0].bias.grad.clone()

# %% wrong read_gradients argument-overwritten: ignores the given loss and makes its own MSELoss
def read_gradients(net, loss, X, y):
    net.zero_grad()
    loss = nn.MSELoss()
    loss(net(X), y).backward()
    return net[0].weight.grad, net[0].bias.grad

# %% wrong read_gradients transposed-gradient+gradients-pile-up: TWO old gradients are not cleared; and the weight's gradient is transposed
def read_gradients(net, loss, X, y):
    out = loss(net(X), y)
    out.backward()
    layer = net[0]
    return layer.weight.grad.T, layer.bias.grad

# %% right optimizer_step: forward first, and clears just before backward
def optimizer_step(net, loss, optimizer, X, y):
    cost = loss(net(X), y)
    before = cost.item()
    optimizer.zero_grad(set_to_none=True)
    cost.backward()
    optimizer.step()
    return before

# %% wrong optimizer_step cleared-before-use: clears between backward and step, so nothing moves
def optimizer_step(net, loss, optimizer, X, y):
    l = loss(net(X), y)
    l.backward()
    optimizer.zero_grad()
    optimizer.step()
    return l.item()

# %% wrong optimizer_step loss-after-step: recomputes the loss after the update and returns that
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    loss(net(X), y).backward()
    optimizer.step()
    return loss(net(X), y).item()

# %% wrong optimizer_step gradients-pile-up: zero_grad is named but not called, so gradients add up
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad
    y_pred = net(X)
    error = loss(y_pred, y)
    error.backward()
    optimizer.step()
    return error.item()

# %% wrong optimizer_step no-step+loss-as-tensor: TWO never calls step; and returns a tensor instead of a float
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    value = loss(net(X), y)
    value.backward()
    return value.detach()

# %% right train_concise: a local function for one epoch
def train_concise(net, loader, features, labels, lr, num_epochs):
    mse, opt = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr)

    def epoch():
        for batch in loader:
            optimizer_step(net, mse, opt, *batch)
        with torch.no_grad():
            return mse(net(features), labels).item()

    return [epoch() for _ in range(num_epochs)]

# %% wrong train_concise own-start-or-rate: initialises the network again instead of starting from its parameters
def train_concise(net, loader, features, labels, lr, num_epochs):
    init_net(net, 0.01)
    loss = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    hist = []
    for e in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, trainer, X, y)
        hist.append(loss(net(features), labels).item())
    return hist

# %% wrong train_concise all-data-for-batch: each step trains on all the data instead of the batch
def train_concise(net, loader, features, labels, lr, num_epochs):
    criterion = nn.MSELoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    losses = []
    for _ in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, criterion, optimizer, features, labels)
        with torch.no_grad():
            losses.append(criterion(net(features), labels).item())
    return losses

# %% wrong train_concise one-epoch: the return is inside the epoch loop, so only one epoch runs
def train_concise(net, loader, features, labels, lr, num_epochs):
    f = nn.MSELoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    results = []
    for i in range(num_epochs):
        for X, y in loader:
            opt.zero_grad()
            f(net(X), y).backward()
            opt.step()
        results.append(f(net(features), labels).item())
        return results

# %% wrong train_concise wrong-function+running-loss: TWO uses Adam instead of SGD; and reports the mean of the batch losses, not the loss at the epoch's end
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss_fn = nn.MSELoss()
    opt = torch.optim.Adam(net.parameters(), lr=lr)
    history = []
    for epoch in range(num_epochs):
        seen = [optimizer_step(net, loss_fn, opt, xb, yb) for xb, yb in loader]
        history.append(sum(seen) / len(seen))
    return history

# %% right matching_lr: a table of divisors
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr / {"mean": 2, "sum": 2 * batch_size}[reduction]

# %% wrong matching_lr brackets: brackets are missing, so the sum's rate is multiplied by the batch size
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "sum":
        return scratch_lr / 2 * batch_size
    return scratch_lr / 2

# %% wrong matching_lr batch-size-misplaced: the mean and sum cases are swapped
def matching_lr(scratch_lr, batch_size, reduction):
    half = 0.5 * scratch_lr
    return half / batch_size if reduction == "mean" else half

# %% wrong matching_lr wrong-direction: doubles the rate instead of halving it
def matching_lr(scratch_lr, batch_size, reduction):
    eta = 2 * scratch_lr
    if reduction == "sum":
        eta /= batch_size
    return eta

# %% wrong matching_lr forgets-the-half+wrong-direction: TWO the factor 2 is forgotten; and the sum's rate is multiplied by the batch size instead of divided
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return scratch_lr
    elif reduction == "sum":
        return scratch_lr * batch_size

# %% right repaired_regression: flat predictions, through optimizer_step
def repaired_regression(net, batches, lr, num_epochs):
    def criterion(out, targets):
        return nn.functional.mse_loss(out[:, 0], targets)

    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            optimizer_step(net, criterion, trainer, inputs, targets)

# %% wrong repaired_regression broadcast: the result of unsqueeze is thrown away, so the labels still broadcast
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            targets.unsqueeze(1)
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
            cost = criterion(net(inputs), targets.view(-1, 1)) / len(batches)
            cost.backward()
            trainer.step()

# %% wrong repaired_regression belongs-in-loop: step was moved out of the batch loop, so there is one update per epoch
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="mean")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for inputs, targets in batches:
            cost = criterion(net(inputs).flatten(), targets)
            cost.backward()
        trainer.step()

# %% wrong repaired_regression gradients-pile-up: TWO the loss is still a sum; and gradients are still cleared only once per epoch
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        net.zero_grad()
        for inputs, targets in batches:
            cost = criterion(net(inputs), targets[:, None])
            cost.backward()
            trainer.step()

# %% right huber_loss: clamp in place of where
def huber_loss(y_hat, y, delta):
    size = (y_hat - y.reshape(y_hat.shape)).abs()
    inner = size.clamp(max=delta)
    return inner**2 / 2 + delta * (size - inner)

# %% wrong huber_loss signed-error: the condition has no absolute value, so large negative errors stay quadratic
def huber_loss(y_hat, y, delta):
    e = y_hat - y.reshape(-1, 1)
    return torch.where(e <= delta, e**2 / 2, delta * (e.abs() - delta / 2))

# %% wrong huber_loss if-on-tensor: a Python if on a whole tensor
def huber_loss(y_hat, y, delta):
    e = abs(y_hat - y.reshape(-1, 1))
    if e <= delta:
        return 0.5 * e**2
    else:
        return delta * (e - 0.5 * delta)

# %% wrong huber_loss brackets: the outer piece subtracts delta / 2 instead of delta squared / 2
def huber_loss(y_hat, y, delta):
    a = torch.abs(y.view_as(y_hat) - y_hat)
    small = a <= delta
    return small * (a**2 / 2) + (~small) * (delta * a - delta / 2)

# %% wrong huber_loss reduced+broadcast: TWO flat labels are not reshaped; and it returns the mean instead of one loss per example
def huber_loss(y_hat, y, delta):
    err = (y_hat - y).abs()
    return torch.where(err < delta, 0.5 * err**2, delta * (err - 0.5 * delta)).mean()

# %% right outlier_damage: a helper, parameters_to_vector and dist
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(y):
        net = linear_net(features.shape[1], 1)
        for p in net.parameters():
            nn.init.zeros_(p)
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
        return nn.utils.parameters_to_vector(net.parameters()).detach()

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

# %% wrong outlier_damage lengths-added: adds the weights' distance and the bias's distance instead of taking one norm
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def train(y):
        model = linear_net(features.size(1), 1)
        init_net(model, 0)
        sgd = torch.optim.SGD(model.parameters(), lr)
        for step in range(num_steps):
            optimizer_step(model, loss, sgd, features, y)
        return read_parameters(model)

    (w1, b1), (w2, b2) = train(clean), train(spoiled)
    return float(torch.norm(w1 - w2) + torch.norm(b1 - b2))

# %% wrong outlier_damage ignores-loss: trains with train_concise, which always uses MSELoss and ignores the given loss
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    thetas = []
    for y in [clean, spoiled]:
        net = linear_net(features.shape[1], 1)
        init_net(net, 0.0)
        train_concise(net, [(features, y)], features, y, lr, num_steps)
        thetas.append(torch.cat([p.flatten() for p in read_parameters(net)]))
    return torch.linalg.norm(thetas[1] - thetas[0]).item()

# %% wrong outlier_damage random-start: TWO starts from the layer's random default instead of zero; and the bias is left out of the distance
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    ws = []
    for target in (clean, spoiled):
        net = linear_net(features.shape[1], 1)
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for i in range(num_steps):
            optimizer_step(net, loss, opt, features, target)
        ws.append(read_parameters(net)[0])
    return ((ws[0] - ws[1]) ** 2).sum().sqrt().item()

# %% right one_hot: compares with a row of class numbers
def one_hot(y, num_classes):
    return torch.eq(y.unsqueeze(1), torch.arange(num_classes)).to(torch.float32)

# %% wrong one_hot whole-columns: a colon in place of the row numbers sets whole columns
def one_hot(y, num_classes):
    Y = torch.zeros(len(y), num_classes)
    Y[:, y] = 1
    return Y

# %% wrong one_hot counts-from-one: subtracts 1 from the class index, as if it counted from 1
def one_hot(y, num_classes):
    I = torch.eye(num_classes)
    return I[y - 1, :]

# %% wrong one_hot one-row-repeated: list multiplication makes every row the same list
def one_hot(y, num_classes):
    rows = [[0.0] * num_classes] * len(y)
    for i, c in enumerate(y.tolist()):
        rows[i][c] = 1.0
    return torch.tensor(rows)

# %% wrong one_hot width-from-labels+not-floats: TWO the width comes from the largest label, not num_classes; and the result is boolean
def one_hot(y, num_classes):
    classes = torch.arange(int(y.max()) + 1)
    return y[:, None] == classes

# %% right softmax: row by row
def softmax(X):
    rows = []
    for scores in X:
        e = torch.exp(scores - scores.max())
        rows.append(e / e.sum())
    return torch.stack(rows)

# %% wrong softmax one-shift-for-all: subtracts the maximum of the whole matrix, so low rows underflow to 0 / 0
def softmax(X):
    e = torch.exp(X - torch.max(X))
    return e / e.sum(axis=1, keepdims=True)

# %% wrong softmax max-returns-pair: max with a dim returns values and indices, and the pair is subtracted
def softmax(X):
    z = (X - X.max(dim=1, keepdim=True)).exp()
    return z / z.sum(dim=1, keepdim=True)

# %% wrong softmax squashes-scores: clamps the scores instead of shifting them, which destroys the gaps between large scores
def softmax(X):
    E = X.clamp(-80, 80).exp()
    return E / E.sum(1)[:, None]

# %% wrong softmax normalises-columns+changes-input: TWO shifts X in place; and normalises down the columns
def softmax(X):
    X -= X.amax(1, keepdim=True)
    E = torch.exp(X)
    return E / E.sum(0)

# %% right tempered_softmax: shifts, divides and normalises by itself
def tempered_softmax(X, temperature):
    E = ((X - X.amax(-1, keepdim=True)) / temperature).exp()
    return E / E.sum(-1, keepdim=True)

# %% wrong tempered_softmax scales-probabilities: divides the probabilities instead of the scores
def tempered_softmax(X, temperature):
    return softmax(X) / temperature

# %% wrong tempered_softmax overflow: subtracts the undivided maximum from the divided scores, so low temperatures overflow
def tempered_softmax(X, temperature):
    top = X.max(1, keepdim=True).values
    E = torch.exp(X / temperature - top)
    return E / E.sum(1, keepdim=True)

# %% wrong tempered_softmax function-scope: divides after the exponential, so the temperature cancels
def tempered_softmax(X, temperature):
    num = torch.exp(X - X.amax(1, keepdim=True)) / temperature
    return num / num.sum(1, keepdim=True)

# %% wrong tempered_softmax multiplies+overflow: TWO multiplies by the temperature; and has no shift against overflow
def tempered_softmax(X, temperature):
    e = torch.exp(X * temperature)
    return e / e.sum(dim=1).reshape(-1, 1)

# %% right one_hot_likelihood_steps: one helper for every step
def one_hot_likelihood_steps(p, n, y):
    def chance(counts):
        return sympy.prod([pj**c for pj, c in zip(p, counts)])

    return chance([2, 0, 1]), chance(n), chance(y), chance([0, 1, 0])

# %% wrong one_hot_likelihood_steps counts-orders: step 2 includes the multinomial coefficient, though the order is fixed
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    f = sympy.factorial
    ways = f(n1 + n2 + n3) / (f(n1) * f(n2) * f(n3))
    return p1 * p3 * p1, ways * p1**n1 * p2**n2 * p3**n3, p1**y1 * p2**y2 * p3**y3, p2

# %% wrong one_hot_likelihood_steps wrong-index: step 1 takes the dog for the second class
def one_hot_likelihood_steps(p, n, y):
    cat, dog = p[0], p[1]
    seq = p[0]**n[0] * p[1]**n[1] * p[2]**n[2]
    single = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    return cat * dog * cat, seq, single, p[1]

# %% wrong one_hot_likelihood_steps count-as-factor: step 2 multiplies by the counts instead of raising to them
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    return p1**2 * p3, (n1 * p1) * (n2 * p2) * (n3 * p3), p1**y1 * p2**y2 * p3**y3, p2

# %% wrong one_hot_likelihood_steps adds+power-zero: TWO step 1 adds the probabilities; and step 4 takes a zeroth power to be 0
def one_hot_likelihood_steps(p, n, y):
    a, b, c = p
    s1 = a + c + a
    s2 = a**n[0] * b**n[1] * c**n[2]
    s3 = a**y[0] * b**y[1] * c**y[2]
    s4 = 0 * b * 0
    return s1, s2, s3, s4

# %% right label_likelihood: a running product over the classes
def label_likelihood(y_hat, Y):
    result = torch.ones_like(y_hat[:, 0])
    for j in range(Y.shape[1]):
        result = result * y_hat[:, j] ** Y[:, j]
    return result

# %% wrong label_likelihood only-one-hot: a sum of products, like SUMPRODUCT, which fails for counts
def label_likelihood(y_hat, Y):
    return torch.sum(y_hat * Y, dim=1)

# %% wrong label_likelihood zero-times-log-zero: goes through logarithms, so a zero probability gives 0 times -inf, which is nan
def label_likelihood(y_hat, Y):
    logs = Y * y_hat.log()
    return logs.sum(1).exp()

# %% wrong label_likelihood one-number: the product has no dim, so it runs over the whole batch
def label_likelihood(y_hat, Y):
    return torch.prod(torch.pow(y_hat, Y))

# %% wrong label_likelihood kept-axis+zero-factor: TWO base and exponent are swapped; and keepdim leaves a column
def label_likelihood(y_hat, Y):
    return (Y ** y_hat).prod(dim=1, keepdim=True)

# %% right data_log_likelihood: a mask picks the true classes
def data_log_likelihood(y_hat, Y):
    return y_hat[Y == 1].log().sum()

# %% wrong data_log_likelihood underflow: multiplies before taking the logarithm, which underflows
def data_log_likelihood(y_hat, Y):
    likelihood = label_likelihood(y_hat, Y).prod()
    return torch.log(likelihood)

# %% wrong data_log_likelihood other-base: uses the base-10 logarithm, like a spreadsheet's LOG
def data_log_likelihood(y_hat, Y):
    return torch.sum(torch.log10(label_likelihood(y_hat, Y)))

# %% wrong data_log_likelihood function-scope: the label is inside the logarithm, so wrong classes give log 0
def data_log_likelihood(y_hat, Y):
    return torch.log(Y * y_hat).sum()

# %% wrong data_log_likelihood wrong-sign+averages: TWO the sign is flipped; and it averages over the examples instead of summing
def data_log_likelihood(y_hat, Y):
    per_row = (Y * torch.log(y_hat)).sum(1)
    return -per_row.mean()

# %% right cross_entropy_steps: comprehensions, and subs for the dog
def cross_entropy_steps(p, y, r, z):
    both = sympy.prod([p[j]**y[j] * r[j]**z[j] for j in range(3)])
    first = sum(y[j] * sympy.log(p[j]) for j in range(3))
    second = sum(z[j] * sympy.log(r[j]) for j in range(3))
    return both, first + second, -first, (-first).subs(dict(zip(y, (0, 0, 1))))

# %% wrong cross_entropy_steps minus-on-first-term: in step 3 the minus sign reaches only the first term
def cross_entropy_steps(p, y, r, z):
    log = sympy.log
    L = p[0]**y[0] * p[1]**y[1] * p[2]**y[2] * r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    loss = -y[0] * log(p[0]) + y[1] * log(p[1]) + y[2] * log(p[2])
    return L, log(L), loss, -log(p[2])

# %% wrong cross_entropy_steps multiplies-logarithms: step 2 multiplies the two examples' logarithms instead of adding them
def cross_entropy_steps(p, y, r, z):
    like = sympy.prod([a**k for a, k in zip([*p, *r], [*y, *z])])
    l1 = sum(k * sympy.log(a) for a, k in zip(p, y))
    l2 = sum(k * sympy.log(a) for a, k in zip(r, z))
    return like, l1 * l2, -l1, -sympy.log(p[2])

# %% wrong cross_entropy_steps symbol-left-in: step 4 keeps the symbol y3 instead of setting it to 1
def cross_entropy_steps(p, y, r, z):
    p1, p2, p3 = p
    y1, y2, y3 = y
    first = p1**y1 * p2**y2 * p3**y3
    second = r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    return first * second, sympy.log(first) + sympy.log(second), -sympy.log(first), -y3 * sympy.log(p3)

# %% wrong cross_entropy_steps adds-examples+other-class: TWO step 1 adds the two likelihoods; and step 4 takes the chicken's slot for the dog
def cross_entropy_steps(p, y, r, z):
    A = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    B = r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    return A + B, sympy.log(A) + sympy.log(B), -sympy.log(A), -sympy.log(p[1])

# %% right cross_entropy: gather, which gives a column
def cross_entropy(y_hat, y):
    return y_hat.gather(1, y.view(-1, 1)).log().neg()

# %% wrong cross_entropy whole-columns: a colon in place of the row numbers gives an (n, n) table
def cross_entropy(y_hat, y):
    return -torch.log(y_hat[:, y])

# %% wrong cross_entropy softmax-twice: applies softmax to what are already probabilities
def cross_entropy(y_hat, y):
    probs = softmax(y_hat)
    return -probs[range(len(y)), y].log()

# %% wrong cross_entropy predicted-class: takes the largest probability instead of the true class's
def cross_entropy(y_hat, y):
    confidence, predicted = torch.max(y_hat, 1)
    return -torch.log(confidence)

# %% wrong cross_entropy one-number+no-minus: TWO the minus sign is missing; and the losses are averaged
def cross_entropy(y_hat, y):
    picked = y_hat[torch.arange(y.shape[0]), y]
    return torch.mean(torch.log(picked))

# %% right entropy: zeros become ones before the logarithm
def entropy(P):
    safe = P.masked_fill(P == 0, 1.0)
    return -torch.sum(P * safe.log(), dim=-1)

# %% wrong entropy zero-times-log-zero: masks by multiplying, which does not remove the nan from 0 times log 0
def entropy(P):
    terms = P * torch.log(P) * (P > 0)
    return -terms.sum(1)

# %% wrong entropy mask-flattens: a boolean mask flattens the rows, so the result is one total
def entropy(P):
    p = P[P > 0]
    return -(p * p.log()).sum(-1)

# %% wrong entropy: the guard 1e-100 rounds to 0 in float32, so zeros still give nan [effect zero-times-log-zero]
def entropy(P):
    eps = 1e-100
    return -(P * torch.log(P + eps)).sum(axis=1)

# %% wrong entropy other-base+zero-times-log-zero: TWO uses base 2, which gives bits; and zeros are not handled
def entropy(P):
    return -torch.sum(P * torch.log2(P), 1)

# %% right stable_logsumexp: transposes, so that the flat maxima broadcast
def stable_logsumexp(X):
    c, _ = X.max(dim=1)
    return c + (X.T - c).exp().sum(0).log()

# %% wrong stable_logsumexp shift-not-restored: the maximum is not added back
def stable_logsumexp(X):
    shifted = X - X.amax(1, keepdim=True)
    return torch.log(torch.exp(shifted).sum(1))

# %% wrong stable_logsumexp broadcast: adds a column of maxima to flat logarithms, which gives (n, n)
def stable_logsumexp(X):
    m = X.amax(dim=1, keepdim=True)
    return m + torch.log(torch.sum(torch.exp(X - m), dim=1))

# %% wrong stable_logsumexp shift-too-small: shifts by the row's mean, so widely spread scores overflow
def stable_logsumexp(X):
    c = X.mean(1)
    return (X - c[:, None]).exp().sum(1).log() + c

# %% wrong stable_logsumexp shift-not-restored+changes-input: TWO shifts X in place; and subtracts the maximum again instead of adding it back
def stable_logsumexp(X):
    c = X.amax(1)
    X -= c.reshape(-1, 1)
    return X.exp().sum(1).log() - c

# %% right loss_from_scores: the logsumexp of the gaps to the true score
def loss_from_scores(O, y):
    return stable_logsumexp(O - O.gather(1, y[:, None]))

# %% wrong loss_from_scores through-probabilities: forms clipped probabilities, as Keras does, so large losses are capped
def loss_from_scores(O, y):
    P = softmax(O).clamp(min=1e-7)
    return -torch.log(P[torch.arange(len(y)), y])

# %% wrong loss_from_scores broadcast: subtracts a column from a flat vector, which gives (n, n)
def loss_from_scores(O, y):
    true_score = torch.gather(O, 1, y.unsqueeze(1))
    return stable_logsumexp(O) - true_score

# %% wrong loss_from_scores shift-in-one-term: the logsumexp is of shifted scores, but the true score is not shifted
def loss_from_scores(O, y):
    Z = O - O.amax(1, keepdim=True)
    return Z.exp().sum(1).log() - O[range(len(O)), y]

# %% wrong loss_from_scores reversed+overflow: TWO the subtraction is the wrong way round; and the exponentials have no shift against overflow
def loss_from_scores(O, y):
    T = (O * one_hot(y, O.shape[1])).sum(1)
    return T - torch.log(torch.exp(O).sum(1))

# %% right softmax_gradient_steps: builds the list of probabilities first
def softmax_gradient_steps(o, y):
    powers = [sympy.exp(s) for s in o]
    probs = [e / sum(powers) for e in powers]
    grad = [pj - yj for pj, yj in zip(probs, y)]
    return powers[0], probs[0], y[0], grad[0], grad

# %% wrong softmax_gradient_steps no-chain-rule: step 2 leaves out the chain rule's inner derivative
def softmax_gradient_steps(o, y):
    S = sympy.exp(o[0]) + sympy.exp(o[1]) + sympy.exp(o[2])
    g = [sympy.exp(o[j]) / S - y[j] for j in range(3)]
    return sympy.exp(o[0]), 1 / S, y[0], g[0], g

# %% wrong softmax_gradient_steps first-probability-everywhere: step 5 keeps the first score's numerator in all three entries
def softmax_gradient_steps(o, y):
    o1, o2, o3 = o
    y1, y2, y3 = y
    e1 = sympy.exp(o1)
    S = e1 + sympy.exp(o2) + sympy.exp(o3)
    return e1, e1 / S, y1, e1 / S - y1, [e1 / S - y1, e1 / S - y2, e1 / S - y3]

# %% wrong softmax_gradient_steps ready-made: uses the refused diff
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    T = sum(a * b for a, b in zip(y, o))
    loss = sympy.log(S) - T
    return S.diff(o[0]), sympy.log(S).diff(o[0]), T.diff(o[0]), loss.diff(o[0]), [loss.diff(v) for v in o]

# %% wrong softmax_gradient_steps every-term-varies+reversed: TWO step 1 gives S itself as its derivative; and steps 4 and 5 are label minus prediction
def softmax_gradient_steps(o, y):
    from sympy import exp
    S = exp(o[0]) + exp(o[1]) + exp(o[2])
    whole = [y[k] - exp(o[k]) / S for k in range(3)]
    return S, exp(o[0]) / S, y[0], whole[0], whole

# %% right score_gradient: subtracts 1 at each true class, in a loop
def score_gradient(O, y):
    G = softmax(O).clone()
    for i, t in enumerate(y):
        G[i, t] -= 1
    return G

# %% wrong score_gradient indices-as-one-hot: subtracts the class indices instead of one-hot labels
def score_gradient(O, y):
    return softmax(O) - y.reshape(-1, 1)

# %% wrong score_gradient averages: divides by n, which gives the mean loss's gradient
def score_gradient(O, y):
    N = O.shape[0]
    dscores = softmax(O)
    dscores[range(N), y] -= 1
    dscores /= N
    return dscores

# %% wrong score_gradient fixed-size: the number of classes is fixed at 3
def score_gradient(O, y):
    y_hat = softmax(O)
    Y = one_hot(y, 3)
    return y_hat - Y

# %% wrong score_gradient reversed+overflow: TWO label minus prediction; and its own softmax has no shift against overflow
def score_gradient(O, y):
    P = O.exp() / O.exp().sum(1, keepdim=True)
    return one_hot(y, O.size(1)) - P

# %% right softmax_descent_step: scales G once, then einsum
def softmax_descent_step(X, y, W, b, lr):
    step = score_gradient(torch.addmm(b, X, W), y) * (lr / len(X))
    return W - torch.einsum("ik,ij->kj", X, step), b - step.sum(0)

# %% wrong softmax_descent_step no-axis: the bias gradient is the mean of all of G, which is 0, so b never moves
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    return W - lr * X.T @ G / len(y), b - lr * torch.mean(G)

# %% wrong softmax_descent_step softmax-twice: passes probabilities to score_gradient, so softmax is applied twice
def softmax_descent_step(X, y, W, b, lr):
    y_hat = softmax(X @ W + b)
    G = score_gradient(y_hat, y)
    dW, db = X.T @ G / X.shape[0], G.mean(0)
    return W - lr * dW, b - lr * db

# %% wrong softmax_descent_step scores-without-bias: the bias is left out of the scores
def softmax_descent_step(X, y, W, b, lr):
    n = X.size(0)
    G = score_gradient(X.mm(W), y)
    W_new = W - (lr / n) * X.t().mm(G)
    b_new = b - (lr / n) * G.sum(dim=0)
    return W_new, b_new

# %% wrong softmax_descent_step sums+changes-input: TWO updates W and b in place; and the gradients are not divided by n
def softmax_descent_step(X, y, W, b, lr):
    grad = score_gradient(X @ W + b, y)
    W -= lr * (X.T @ grad)
    b -= lr * grad.sum(axis=0)
    return W, b

# %% right flatten_images: by way of NumPy, with astype
def flatten_images(images):
    arr = images.numpy().astype("float32")
    n, h, w = arr.shape
    return torch.from_numpy(arr.reshape(n, h * w) / 255)

# %% wrong flatten_images scale-depends-on-data: divides by the largest pixel of the batch instead of 255
def flatten_images(images):
    x = torch.flatten(images, start_dim=1).to(torch.float32)
    return x / x.max()

# %% wrong flatten_images column-by-column: reads each image column by column, as MATLAB does
def flatten_images(images):
    N = images.size(0)
    A = images.permute(0, 2, 1).reshape(N, -1)
    return A.float() / 255

# %% wrong flatten_images fixed-size: the row length 784 is hard-coded, so other image sizes fail
def flatten_images(images):
    x_train = images.reshape(images.shape[0], 784)
    x_train = x_train.type(torch.float32)
    x_train /= 255.0
    return x_train

# %% wrong flatten_images divides-by-256+dtype: TWO divides by 256 instead of 255; and returns float64
def flatten_images(images):
    rows = [img.flatten().double() / 256 for img in images]
    return torch.stack(rows)

# %% right class_scores: einsum with the bias as a row
def class_scores(X, W, b):
    return torch.einsum("nd,dq->nq", X, W) + b[None, :]

# %% wrong class_scores probabilities-for-scores: applies softmax, so returns probabilities instead of raw scores
def class_scores(X, W, b):
    dense = torch.matmul(X, W) + b
    return F.softmax(dense, dim=-1)

# %% wrong class_scores dot-on-matrix: uses torch.dot, which takes only vectors, for the matrix product
def class_scores(X, W, b):
    return X.dot(W) + b

# %% wrong class_scores broadcast: makes the bias a column, so it goes along the examples instead of the classes
def class_scores(X, W, b):
    O = torch.mm(X, W)
    O = O + b.reshape(-1, 1)
    return O

# %% wrong class_scores no-bias: TWO leaves out the bias; and detaches the result, so it is not differentiable
def class_scores(X, W, b):
    result = X @ W
    return result.detach()

# %% right first_loss: asks F.cross_entropy about one row of equal scores
def first_loss(num_classes):
    same = torch.ones(1, num_classes, dtype=torch.float64)
    return F.cross_entropy(same, torch.tensor([0])).item()

# %% wrong first_loss log-base: uses the base-10 logarithm, like a spreadsheet's LOG
def first_loss(num_classes):
    chance = 1 / num_classes
    return -math.log10(chance)

# %% wrong first_loss sign: the minus sign is missing
def first_loss(num_classes):
    return math.log(1.0 / num_classes)

# %% wrong first_loss every-class-counted: multiplies the logarithm by the probability 1/q, giving one term of the entropy
def first_loss(num_classes):
    p = 1 / num_classes
    return -p * math.log(p)

# %% wrong first_loss log-base+fixed-size: TWO ignores num_classes and assumes ten classes; and uses the base-2 logarithm
def first_loss(num_classes):
    p = 0.1
    return -math.log2(p)

# %% right accuracy: a plain loop over Python lists
def accuracy(y_hat, y):
    hits = 0
    for row, label in zip(y_hat.tolist(), y.tolist()):
        if row.index(max(row)) == label:
            hits += 1
    return hits

# %% wrong accuracy fraction: returns the share of right predictions instead of their count
def accuracy(y_hat, y):
    y_pred = torch.argmax(y_hat, axis=-1)
    return torch.eq(y_pred, y).float().mean().item()

# %% wrong accuracy values-or-positions: compares the highest scores themselves, not their positions, with the labels
def accuracy(y_hat, y):
    pred, _ = torch.max(y_hat, 1)
    return int(sum(pred == y))

# %% wrong accuracy broadcast: the predictions stay a column, so the comparison broadcasts to n by n
def accuracy(y_hat, y):
    top = y_hat.topk(1, dim=1).indices
    return (top == y).sum().item()

# %% wrong accuracy wrong-axis+fraction: TWO takes argmax down the columns; and returns a share instead of a count
def accuracy(y_hat, y):
    idx = y_hat.argmax(0)
    return (idx == y).sum() / len(y)

# %% right evaluate_model: no_grad as a decorator, joins all the scores and measures once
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
            logits = model(inputs)
            test_loss += F.cross_entropy(logits, targets, reduction="sum").item()
            correct += int(accuracy(logits, targets))
            total += targets.size(0)
    return test_loss / total, correct / total

# %% wrong evaluate_model mean-of-means: averages the batches' mean losses without weighting them by size
def evaluate_model(model, batches):
    losses = []
    right = 0
    n = 0
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            losses.append(F.cross_entropy(o, y).item())
            right = right + float(accuracy(o, y))
            n = n + len(y)
    return sum(losses) / len(losses), right / n

# %% wrong evaluate_model recording-left-off: switches autograd off and never switches it on again
def evaluate_model(model, batches):
    torch.set_grad_enabled(False)
    L = A = N = 0.0
    for X, y in batches:
        S = model(X)
        L += F.cross_entropy(S, y).item() * len(y)
        A += float(accuracy(S, y))
        N += len(y)
    return L / N, A / N

# %% wrong evaluate_model percentage+graph-recorded: TWO autograd records while the model runs; and the accuracy is a percentage
def evaluate_model(model, batches):
    stats = {"loss": 0.0, "correct": 0, "seen": 0}
    for X, y in batches:
        out = model(X)
        stats["loss"] += F.cross_entropy(out, y, reduction="sum").item()
        stats["correct"] += (out.argmax(1) == y).sum().item()
        stats["seen"] += len(X)
    return stats["loss"] / stats["seen"], 100 * stats["correct"] / stats["seen"]

# %% right scratch_epoch: autograd.grad like a gradient tape, with a list of all the losses
def scratch_epoch(W, b, batches, lr):
    history = []
    for X, y in batches:
        each = F.cross_entropy(class_scores(X, W, b), y, reduction="none")
        grads = torch.autograd.grad(each.mean(), [W, b])
        with torch.no_grad():
            for var, grad in zip([W, b], grads):
                var.sub_(lr * grad)
        history.extend(each.tolist())
    return sum(history) / len(history)

# %% wrong scratch_epoch divided-twice: divides the step by the batch size although the loss is a mean already
def scratch_epoch(W, b, batches, lr):
    total, count = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(X @ W + b, y)
        l.backward()
        with torch.no_grad():
            for param in [W, b]:
                param -= lr * param.grad / len(y)
                param.grad.zero_()
        total += l.item() * len(y)
        count += len(y)
    return total / count

# %% wrong scratch_epoch gradients-pile-up: clears only the gradient of W, so that of b accumulates
def scratch_epoch(W, b, batches, lr):
    loss_sum = 0
    n = 0
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad = None
        loss_sum += loss.item() * X.shape[0]
        n += X.shape[0]
    return loss_sum / n

# %% wrong scratch_epoch rebinds: rebinds W and b to new tensors, so the caller's are never updated
def scratch_epoch(W, b, batches, lr):
    J, m = 0.0, 0
    for X, y in batches:
        cost = F.cross_entropy(X @ W + b, y)
        dW, db = torch.autograd.grad(cost, (W, b))
        W = (W - lr * dW).detach().requires_grad_()
        b = (b - lr * db).detach().requires_grad_()
        J += cost.item() * len(y)
        m += len(y)
    return J / m

# %% wrong scratch_epoch gradients-pile-up+mean-of-means: TWO never clears the gradients; and averages the batch losses without weighting by size
def scratch_epoch(W, b, batches, lr):
    losses = []
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        losses.append(loss.item())
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
    return sum(losses) / len(losses)

# %% right train_classifier: its own Module subclass, zeroed with nn.init
class SoftmaxRegression(nn.Module):
    def __init__(self, d, q):
        super().__init__()
        self.dense = nn.Linear(d, q)
        nn.init.constant_(self.dense.weight, 0.0)
        nn.init.constant_(self.dense.bias, 0.0)

    def forward(self, x):
        return self.dense(x.flatten(1))


def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = SoftmaxRegression(num_inputs, num_classes)
    opt = torch.optim.SGD(model.parameters(), lr=lr)
    for _ in range(num_epochs):
        for xb, yb in batches:
            F.cross_entropy(model(xb), yb).backward()
            opt.step()
            opt.zero_grad()
    return model

# %% wrong train_classifier double-softmax: the network ends in a softmax layer, as in Keras
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes), nn.Softmax(dim=1))
    for p in model.parameters():
        nn.init.zeros_(p)
    loss_fn = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(model.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            loss_fn(model(X), y).backward()
            optimizer.step()
    return model

# %% wrong train_classifier random-start: zeroes only the weight, so the bias starts at random
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    layer = nn.Linear(num_inputs, num_classes)
    layer.weight.data.fill_(0)
    net = nn.Sequential(nn.Flatten(), layer)
    loss = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            l = loss(net(X), y)
            trainer.zero_grad()
            l.backward()
            trainer.step()
    return net

# %% wrong train_classifier epoch-missing: range(1, num_epochs) trains one epoch too few
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    mdl = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    nn.init.zeros_(mdl[1].weight)
    nn.init.zeros_(mdl[1].bias)
    opt = torch.optim.SGD(mdl.parameters(), lr=lr)
    for ep in range(1, num_epochs):
        for X, y in batches:
            opt.zero_grad()
            F.cross_entropy(mdl(X), y).backward()
            opt.step()
    return mdl

# %% wrong train_classifier random-start+optimiser-options: TWO keeps the random initial parameters; and uses momentum instead of plain SGD
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr, momentum=0.9)
    for epoch in range(num_epochs):
        for inputs, labels in batches:
            optimizer.zero_grad()
            loss = criterion(net(inputs), labels)
            loss.backward()
            optimizer.step()
    return net

# %% right repaired_classifier: reuses flatten_images and clears the gradients through the network
def repaired_classifier(net, batches, lr):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        net.zero_grad()
        F.cross_entropy(net(flatten_images(pictures)), answers).backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: the pixels are still not divided by 255
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.flatten(1).to(torch.float32)
        cost = criterion(net(rows), answers)
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier gradients-pile-up: zero_grad was deleted instead of moved, so the gradients accumulate
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float() / 255
        output = net(rows)
        cost = criterion(output, answers)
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
        cost = criterion(net(rows), answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier softmax-before-loss: TWO softmax is still applied before the loss; and flatten_images' rows are divided by 255 again
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = flatten_images(pictures) / 255.0
        output = torch.softmax(net(rows), dim=-1)
        cost = criterion(output, answers)
        cost.backward()
        trainer.step()
        trainer.zero_grad()

# %% right confusion_matrix: one count per cell, like COUNTIFS
def confusion_matrix(predicted, y, num_classes):
    classes = range(num_classes)
    return torch.tensor([[int(((y == i) & (predicted == j)).sum()) for j in classes] for i in classes])

# %% wrong confusion_matrix repeats-counted-once: += with index tensors counts a repeated pair only once
def confusion_matrix(predicted, y, num_classes):
    cm = torch.zeros((num_classes, num_classes), dtype=torch.int64)
    cm[y, predicted] += 1
    return cm

# %% wrong confusion_matrix transposed: transposed, with the predicted class in the rows as in R's caret
def confusion_matrix(predicted, y, num_classes):
    tab = torch.zeros(num_classes, num_classes)
    for k in range(len(y)):
        tab[predicted[k], y[k]] += 1
    return tab

# %% wrong confusion_matrix width-from-labels: bincount has no minlength, so the reshape fails when the last cell is empty
def confusion_matrix(predicted, y, num_classes):
    codes = y * num_classes + predicted
    return torch.bincount(codes).reshape(num_classes, num_classes)

# %% wrong confusion_matrix size-from-data+shares-for-counts: TWO takes the size from the data instead of num_classes; and divides each row by its sum instead of returning counts
def confusion_matrix(predicted, y, num_classes):
    size = int(max(y.max(), predicted.max())) + 1
    C = torch.zeros(size, size)
    for actual, guess in zip(y, predicted):
        C[actual][guess] += 1
    return C / C.sum(1, keepdim=True).clamp(min=1)

# %% right worst_mistakes: a Python list sorted with a key
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction="none").tolist()
    missed = [i for i in range(len(y)) if scores[i].argmax() != y[i]]
    missed.sort(key=lambda i: -loss[i])
    return missed[:k]

# %% wrong worst_mistakes positions-among-mistakes: returns positions among the mistakes instead of row numbers in scores
def worst_mistakes(scores, y, k):
    mask = scores.argmax(axis=1) != y
    losses = F.cross_entropy(scores[mask], y[mask], reduction="none")
    return torch.argsort(-losses)[:k]

# %% wrong worst_mistakes fewer-than-k: topk raises an error when there are fewer than k mistakes
def worst_mistakes(scores, y, k):
    rows = torch.where(scores.argmax(1) != y)[0]
    ce = F.cross_entropy(scores, y, reduction="none")
    return rows[ce[rows].topk(k).indices]

# %% wrong worst_mistakes ranks-by-confidence: ranks by the confidence in the predicted class instead of by the loss
def worst_mistakes(scores, y, k):
    conf, pred = scores.softmax(dim=1).max(dim=1)
    order = conf.argsort(descending=True)
    return [int(i) for i in order if pred[i] != y[i]][:k]

# %% wrong worst_mistakes wrong-ranking+not-filtered: TWO does not leave out the rightly classified examples; and lists the worst last
def worst_mistakes(scores, y, k):
    L = F.cross_entropy(scores, y, reduction="none")
    _, idx = torch.sort(L)
    return idx[-k:]

# %% right polynomial_features: a running product along repeated columns
def polynomial_features(x, degree):
    return x.repeat(1, degree).cumprod(dim=1)

# %% wrong polynomial_features highest-power-missing: arange(1, degree) leaves out the highest power
def polynomial_features(x, degree):
    p = torch.arange(1, degree)
    return torch.pow(x, p)

# %% wrong polynomial_features dtype: fills a float32 matrix, so the dtype of x is lost
def polynomial_features(x, degree):
    M = torch.zeros(len(x), degree)
    for j in range(1, degree + 1):
        M[:, j - 1] = x[:, 0] ** j
    return M

# %% wrong polynomial_features extra-axis: stack instead of cat gives the shape (n, degree, 1)
def polynomial_features(x, degree):
    cols = [x ** (i + 1) for i in range(degree)]
    return torch.stack(cols, dim=1)

# %% wrong polynomial_features: TWO includes a column of ones; and the powers are in falling order
def polynomial_features(x, degree):
    return torch.vander(x.flatten(), N=degree + 1)

# %% right bias_and_variance: a loop over the points, with Python floats
def bias_and_variance(predictions, truth):
    runs, m = predictions.shape
    bias2 = var = 0.0
    for j in range(m):
        column = predictions[:, j]
        avg = column.sum() / runs
        bias2 += float((avg - truth[j]) ** 2)
        var += float(((column - avg) ** 2).sum() / runs)
    return bias2 / m, var / m

# %% wrong bias_and_variance sample-variance: torch's var divides by runs - 1, unlike NumPy's
def bias_and_variance(predictions, truth):
    f_bar = predictions.mean(axis=0)
    return ((f_bar - truth) ** 2).mean(), predictions.var(axis=0).mean()

# %% wrong bias_and_variance squared-too-late: averages the bias over the points before squaring it
def bias_and_variance(predictions, truth):
    bias = torch.mean(predictions.mean(0) - truth)
    variance = torch.var(predictions, dim=0, unbiased=False).mean()
    return bias.item() ** 2, variance.item()

# %% wrong bias_and_variance whole-error: measures the variance around the truth instead of the mean prediction
def bias_and_variance(predictions, truth):
    avg = predictions.mean(dim=0)
    b2 = (avg - truth).pow(2).mean()
    v = (predictions - truth).pow(2).mean(dim=0).mean()
    return b2, v

# %% wrong bias_and_variance bias-not-squared+variance-over-points: TWO takes the size of the bias instead of its square; and takes the variance of all entries together instead of at each point
def bias_and_variance(predictions, truth):
    bias = abs(predictions.mean(0) - truth).mean()
    variance = predictions.var(correction=0)
    return float(bias), float(variance)

# %% right validation_split: a Boolean mask from a random sample, as in R
def validation_split(X, y, num_valid):
    held = torch.zeros(len(X), dtype=torch.bool)
    held[torch.randperm(len(X))[:num_valid]] = True
    return X[~held], y[~held], X[held], y[held]

# %% wrong validation_split order-of-results: returns scikit-learn's order, both X parts first
def validation_split(X, y, num_valid):
    idx = torch.randperm(X.shape[0])
    val, tr = idx[:num_valid], idx[num_valid:]
    return X[tr], X[val], y[tr], y[val]

# %% wrong validation_split not-shuffled: a fixed seed gives the same choice in every call
def validation_split(X, y, num_valid):
    rng = torch.Generator().manual_seed(42)
    order = torch.randperm(len(y), generator=rng)
    X, y = X[order], y[order]
    return X[num_valid:], y[num_valid:], X[:num_valid], y[:num_valid]

# %% wrong validation_split rows-repeat: draws the validation rows with replacement
def validation_split(X, y, num_valid):
    n = len(X)
    picked = torch.randint(0, n, (num_valid,)).tolist()
    rest = [i for i in range(n) if i not in picked]
    return X[rest], y[rest], X[picked], y[picked]

# %% wrong validation_split sizes-swapped+labels-mixed-up: TWO shuffles X and y separately; and gives num_valid rows to training instead of validation
def validation_split(X, y, num_valid):
    Xs = X[torch.randperm(len(X))]
    ys = y[torch.randperm(len(y))]
    X_train, X_valid = Xs[:num_valid], Xs[num_valid:]
    y_train, y_valid = ys[:num_valid], ys[num_valid:]
    return X_train, y_train, X_valid, y_valid

# %% right k_fold_rows: a generator over shuffled fold numbers, as in R
def k_fold_rows(n, k):
    fold_id = torch.randperm(n) % k
    rows = torch.arange(n)
    for j in range(k):
        yield rows[fold_id != j], rows[fold_id == j]

# %% wrong k_fold_rows remainder-in-one-fold: the last fold takes the whole remainder, so sizes can differ by more than one
def k_fold_rows(n, k):
    rows = torch.randperm(n).tolist()
    size = n // k
    pairs = []
    for j in range(k):
        start = j * size
        stop = n if j == k - 1 else start + size
        pairs.append((rows[:start] + rows[stop:], rows[start:stop]))
    return pairs

# %% wrong k_fold_rows folds-drawn-apart: reshuffles for every fold, so the validation folds overlap
def k_fold_rows(n, k):
    out = []
    for i in range(k):
        parts = torch.tensor_split(torch.randperm(n), k)
        out.append((torch.cat(parts[:i] + parts[i + 1:]), parts[i]))
    return out

# %% wrong k_fold_rows masks-for-rows: returns Boolean masks instead of row numbers
def k_fold_rows(n, k):
    group = (torch.arange(n) % k)[torch.randperm(n)]
    return [(group != g, group == g) for g in range(k)]

# %% wrong k_fold_rows pair-swapped+not-shuffled: TWO never shuffles; and each pair has the validation rows first
def k_fold_rows(n, k):
    result = []
    for j in range(k):
        valid = list(range(j, n, k))
        train = [i for i in range(n) if i not in valid]
        result.append((valid, train))
    return result

# %% right cross_validate: fills a column of out-of-fold predictions
def cross_validate(fit, X, y, folds):
    oof = torch.empty_like(y)
    for tr, va in folds:
        oof[va] = fit(X[tr], y[tr])(X[va])
    return torch.mean((oof - y) ** 2).item()

# %% wrong cross_validate mean-of-means: averages the folds' errors without weighting them by size
def cross_validate(fit, X, y, folds):
    scores = [error_of(fit(X[a], y[a]), X[b], y[b]) for a, b in folds]
    return sum(scores) / len(scores)

# %% wrong cross_validate fitted-on-all: fits on all the rows, the validation rows included
def cross_validate(fit, X, y, folds):
    sse = 0
    for train_rows, valid_rows in folds:
        model = fit(X, y)
        sse += ((model(X[valid_rows]) - y[valid_rows]) ** 2).sum()
    return float(sse / len(y))

# %% wrong cross_validate broadcast: flat predictions minus a column of labels broadcast to a matrix
def cross_validate(fit, X, y, folds):
    total = 0.0
    for train_idx, test_idx in folds:
        reg = fit(X[train_idx], y[train_idx])
        y_pred = reg(X[test_idx]).ravel()
        total += ((y_pred - y[test_idx]) ** 2).mean().item() * len(test_idx)
    return total / X.shape[0]

# %% wrong cross_validate training-error+root-taken: TWO measures on the training rows; and returns the root of the mean squared error
def cross_validate(fit, X, y, folds):
    resid = []
    for train, valid in folds:
        lm = fit(X[train], y[train])
        resid.append(y[train] - lm(X[train]))
    return torch.cat(resid).square().mean().sqrt().item()

# %% right gaussian_prior_steps: written with the variance as a named quantity
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    v = tau**2
    density = sympy.exp(-w**2 / (2 * v)) / sympy.sqrt(2 * sympy.pi * v)
    minus_log = d * sympy.log(2 * sympy.pi * v) / 2 + Q / (2 * v)
    objective = n * L / sigma**2 + Q / (2 * v)
    return density, minus_log, objective, (sigma / tau) ** 2 / n

# %% wrong gaussian_prior_steps constant-not-d-times: step 2 counts the constant once instead of d times
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    s1 = sympy.exp(-w**2 / (2 * tau**2)) / c
    s2 = sympy.log(c) + Q / (2 * tau**2)
    s3 = n / sigma**2 * L + Q / (2 * tau**2)
    s4 = sigma**2 / (n * tau**2)
    return s1, s2, s3, s4

# %% wrong gaussian_prior_steps brackets: missing brackets in step 4 put tau squared in the numerator
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    return (
        1 / (tau * sympy.sqrt(2 * sympy.pi)) * sympy.exp(-w**2 / (2 * tau**2)),
        d * sympy.log(tau * sympy.sqrt(2 * sympy.pi)) + Q / (2 * tau**2),
        n * L / sigma**2 + Q / (2 * tau**2),
        sigma**2 / n * tau**2,
    )

# %% wrong gaussian_prior_steps constants-kept: step 3 keeps the prior's constant, which does not depend on the weights
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    from sympy import exp, log, pi, sqrt
    prior = exp(-(w / tau) ** 2 / 2) / (tau * sqrt(2 * pi))
    nlp = d * log(tau) + d * log(2 * pi) / 2 + Q / (2 * tau**2)
    return [prior, nlp, n * L / sigma**2 + nlp, sigma**2 / (n * tau**2)]

# %% wrong gaussian_prior_steps exponent-sign+no-n: TWO the exponent of step 1 has no minus sign; and lambda lacks the division by n
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    root = sympy.sqrt(2 * sympy.pi)
    one = sympy.exp(w**2 / (2 * tau**2)) / (tau * root)
    two = d * sympy.log(tau * root) + Q / (2 * tau**2)
    three = n * L / sigma**2 + Q / (2 * tau**2)
    four = sigma**2 / tau**2
    return one, two, three, four

# %% right penalised_loss: inner products, as in MATLAB
def penalised_loss(X, y, w, b, decay):
    m = X.shape[0]
    r = X @ w + b - y
    J = r.T @ r / (2 * m) + decay / 2 * (w.T @ w)
    return J.squeeze()

# %% wrong penalised_loss half-missing: the mean loss lacks its half
def penalised_loss(X, y, w, b, decay):
    mse = nn.MSELoss()(X @ w + b, y)
    return mse + 0.5 * decay * torch.sum(w**2)

# %% wrong penalised_loss not-squared: the norm of w is not squared
def penalised_loss(X, y, w, b, decay):
    y_hat = torch.matmul(X, w) + b
    return ((y_hat - y) ** 2 / 2).mean() + decay / 2 * torch.linalg.norm(w)

# %% wrong penalised_loss penalty-averaged: divides the penalty by n too
def penalised_loss(X, y, w, b, decay):
    m = len(y)
    h = X @ w + b
    return (((h - y) ** 2).sum() + decay * (w * w).sum()) / (2 * m)

# %% wrong penalised_loss bias-decays+summed-loss: TWO penalises the bias too; and sums the loss instead of averaging it
def penalised_loss(X, y, w, b, decay):
    fit_term = 0.5 * (y - X @ w - b).square().sum()
    l2 = sum(p.square().sum() for p in (w, b))
    return fit_term + decay * l2 / 2

# %% right ridge_solution: centres the data, then recovers the bias from the means
def ridge_solution(X, y, decay):
    n, d = X.shape
    xbar, ybar = X.mean(0), y.mean(0)
    Z = X - xbar
    w = torch.linalg.solve(Z.T @ Z + n * decay * torch.eye(d, dtype=X.dtype), Z.T @ (y - ybar))
    return w, ybar - xbar @ w

# %% wrong ridge_solution no-n: the factor n is missing from the penalty
def ridge_solution(X, y, decay):
    A = torch.hstack([X, torch.ones_like(y)])
    D = torch.eye(A.shape[1], dtype=X.dtype)
    D[-1, -1] = 0
    beta = torch.linalg.inv(A.T @ A + decay * D) @ A.T @ y
    return beta[:-1], beta[-1]

# %% wrong ridge_solution wrong-entry-free: puts the ones first but zeroes D's last entry, so the bias is penalised and the last weight is not
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat((X.new_ones(n, 1), X), 1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[d, d] = 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta[1:], theta[0]

# %% wrong ridge_solution bias-shape: the slice leaves b with the shape (1, 1)
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = F.pad(X, (0, 1), value=1.0)
    D = torch.diag(torch.tensor([1.0] * d + [0.0], dtype=X.dtype))
    theta = torch.linalg.solve(A.t() @ A + n * decay * D, A.t() @ y)
    return theta[:d], theta[d:]

# %% wrong ridge_solution bias-decays: TWO uses the whole identity, which penalises the bias; and casts to float32, losing the dtype of X
def ridge_solution(X, y, decay):
    X, y = X.float(), y.float()
    n = len(X)
    A = torch.cat([X, torch.ones(n, 1)], dim=1)
    I = torch.eye(A.size(1))
    coef = torch.linalg.solve(A.T @ A + n * decay * I, A.T @ y)
    return coef[:-1], coef[-1]

# %% right decaying_sgd: one group for each parameter, chosen by its number of axes
def decaying_sgd(net, lr, decay):
    groups = [dict(params=[p], weight_decay=decay if p.ndim > 1 else 0.0) for p in net.parameters()]
    return torch.optim.SGD(groups, lr=lr)

# %% wrong decaying_sgd bias-decays: the bias group inherits the optimiser's default decay
def decaying_sgd(net, lr, decay):
    kernels = [p for name, p in net.named_parameters() if "weight" in name]
    biases = [p for name, p in net.named_parameters() if "bias" in name]
    return torch.optim.SGD([{"params": kernels}, {"params": biases}], lr=lr, weight_decay=decay)

# %% wrong decaying_sgd whole-text: name == "bias" misses names such as "0.bias", so those biases decay
def decaying_sgd(net, lr, decay):
    with_decay = []
    without = []
    for name, tensor in net.named_parameters():
        if name == "bias":
            without.append(tensor)
        else:
            with_decay.append(tensor)
    return torch.optim.SGD([{"params": with_decay, "weight_decay": decay}, {"params": without}], lr=lr)

# %% wrong decaying_sgd no-decay: the group's key is "decay" instead of "weight_decay", so nothing decays
def decaying_sgd(net, lr, decay):
    layers = [m for m in net.modules() if isinstance(m, nn.Linear)]
    return torch.optim.SGD(
        [{"params": [m.weight for m in layers], "decay": decay}, {"params": [m.bias for m in layers]}],
        lr=lr,
    )

# %% wrong decaying_sgd other-rate: TWO leaves the biases out of the optimiser; and hard-codes the rate 0.1
def decaying_sgd(net, lr, decay):
    ws = [v for k, v in net.named_parameters() if k.endswith("weight")]
    return torch.optim.SGD([{"params": ws, "weight_decay": decay}], lr=0.1)

# %% right NoisyLinear: old-style super, early return, and torch.normal for the noise
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super(NoisyLinear, self).__init__()
        self.stddev = noise
        self.linear = nn.Linear(in_features=num_inputs, out_features=num_outputs)

    def forward(self, X):
        if not self.training:
            return self.linear(X)
        eps = torch.normal(torch.zeros_like(X), 1.0)
        return self.linear(X + self.stddev * eps)

# %% wrong NoisyLinear noise-when-evaluating: tests the method self.train, which is always true, so there is noise in evaluation mode too
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.train:
            X = X + torch.randn_like(X) * self.noise
        return self.linear(X)

# %% wrong NoisyLinear uniform-noise: rand_like gives uniform noise instead of normal noise
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.sd = noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        inputs = X + self.sd * torch.rand_like(X) if self.training else X
        return self.linear(inputs)

# %% wrong NoisyLinear noise-shared: draws one row of noise, which all the examples share
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.d, self.s = num_inputs, noise

    def forward(self, X):
        if self.training == True:
            return self.linear(X + self.s * torch.randn(self.d))
        else:
            return self.linear(X)

# %% wrong NoisyLinear changes-input: TWO adds the noise in place, changing the caller's X; and scales it by the variance instead of the standard deviation
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.var = noise**2

    def forward(self, X):
        if self.training:
            X += self.var * torch.randn(X.shape)
        return self.linear(X)

# %% right predictions_of: restores the mode in a finally block
def predictions_of(net, X):
    restore = net.train if net.training else net.eval
    try:
        with torch.set_grad_enabled(False):
            return net.eval()(X)
    finally:
        restore()

# %% wrong predictions_of mode-not-restored: always ends in training mode, whatever the mode was
def predictions_of(net, X):
    net.eval()
    with torch.no_grad():
        preds = net(X)
    net.train()
    return preds

# %% wrong predictions_of outer-mode-only: sets training on the outer module only, so its parts stay in training mode
def predictions_of(net, X):
    old = net.training
    net.training = False
    with torch.no_grad():
        out = net(X)
    net.training = old
    return out

# %% wrong predictions_of mode-not-restored: reads the mode after eval(), so the network always stays in evaluation mode
@torch.no_grad()
def predictions_of(net, X):
    net.eval()
    mode = net.training
    y_hat = net(X)
    net.train(mode)
    return y_hat

# %% wrong predictions_of recording+mode-not-restored: TWO autograd records, as there is no no_grad; and the mode is never restored
def predictions_of(net, X):
    net.train(False)
    return net(X)

# %% right stop_early: a while loop that finds the best epoch in the list of errors
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, snapshots = [], []
    best = 0
    while len(errors) < max_epochs:
        train_epoch()
        errors.append(valid_error())
        snapshots.append({key: value.clone() for key, value in net.state_dict().items()})
        best = errors.index(min(errors))
        if len(errors) - 1 - best >= patience:
            break
    net.load_state_dict(snapshots[best])
    return errors

# %% wrong stop_early keeps-last: the snapshot is a shallow copy that shares its tensors with the network
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    history, best, wait = [], float("inf"), 0
    for epoch in range(max_epochs):
        train_epoch()
        val_loss = valid_error()
        history.append(val_loss)
        if val_loss < best:
            best, wait = val_loss, 0
            best_weights = net.state_dict().copy()
        else:
            wait += 1
            if wait >= patience:
                break
    net.load_state_dict(best_weights)
    return history

# %% wrong stop_early count-not-reset: the count of bad epochs is not reset after an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errs = []
    lowest = float("inf")
    fails = 0
    for i in range(max_epochs):
        train_epoch()
        e = valid_error()
        errs.append(e)
        if e < lowest:
            lowest = e
            saved = copy.deepcopy(net.state_dict())
        else:
            fails = fails + 1
        if fails == patience:
            break
    net.load_state_dict(saved)
    return errs

# %% wrong stop_early keeps-last: rebinds the name net to the best copy, so the caller's network is not restored
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    curve, best_epoch = [], 0
    for epoch in range(max_epochs):
        train_epoch()
        curve.append(valid_error())
        if epoch == 0 or curve[-1] < curve[best_epoch]:
            best_epoch, best_net = epoch, copy.deepcopy(net)
        if epoch - best_epoch >= patience:
            break
    net = best_net
    return curve

# %% wrong stop_early tie-counts-as-better+only-before-break: TWO counts a tie as an improvement; and does not restore the best epoch when max_epochs is reached
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    log, record, left = [], float("inf"), patience
    for _ in range(max_epochs):
        train_epoch()
        log.append(valid_error())
        if log[-1] <= record:
            record, left = log[-1], patience
            state = copy.deepcopy(net.state_dict())
        else:
            left -= 1
        if left == 0:
            net.load_state_dict(state)
            break
    return log

# %% right best_classifier: centres, chooses the epochs by the mean validation curve of five folds, and retrains on everything
def best_classifier(X, y):
    mu = X.mean(0)
    Z = X - mu

    def run(rows, epochs, valid=None):
        net = nn.Linear(784, 10)
        for p in net.parameters():
            nn.init.zeros_(p)
        opt = decaying_sgd(net, 0.1, 0.01)
        curve = []
        for _ in range(epochs):
            for part in rows[torch.randperm(len(rows))].split(100):
                opt.zero_grad()
                F.cross_entropy(net(Z[part]), y[part]).backward()
                opt.step()
            if valid is not None:
                curve.append(F.cross_entropy(predictions_of(net, Z[valid]), y[valid]).item())
        return net, curve

    curves = [run(torch.as_tensor(tr), 30, torch.as_tensor(va))[1] for tr, va in k_fold_rows(len(X), 5)]
    epochs = int(torch.tensor(curves).mean(0).argmin()) + 1
    final, _ = run(torch.arange(len(X)), epochs)
    return lambda rows: final(rows - mu)

# %% wrong best_classifier classes-for-scores: returns class indices instead of scores
def best_classifier(X, y):
    mean = X.mean(0)
    clf = nn.Linear(784, 10)
    opt = decaying_sgd(clf, 0.1, 0.03)
    for epoch in range(20):
        for idx in torch.randperm(len(X)).split(100):
            opt.zero_grad()
            F.cross_entropy(clf(X[idx] - mean), y[idx]).backward()
            opt.step()

    def predict(rows):
        return clf(rows - mean).argmax(dim=1)

    return predict

# %% wrong best_classifier global-variable: trains on practice_X and practice_y instead of its arguments
def best_classifier(X, y):
    centre = practice_X.mean(0)
    net = nn.Linear(784, 10)
    trainer = decaying_sgd(net, 0.1, 0.03)
    for _ in range(20):
        for rows in torch.randperm(1000).split(100):
            loss = F.cross_entropy(net(practice_X[rows] - centre), practice_y[rows])
            trainer.zero_grad()
            loss.backward()
            trainer.step()
    return lambda images: net(images - centre)

# %% wrong best_classifier depends-on-batch: centres new images by their own mean instead of the fixed training mean
def best_classifier(X, y):
    def centred(M):
        return M - M.mean(dim=0)

    Xc = centred(X)
    model = nn.Linear(784, 10)
    opt = decaying_sgd(model, 0.1, 0.03)
    for it in range(200):
        opt.zero_grad()
        F.cross_entropy(model(Xc), y).backward()
        opt.step()
    return lambda M: model(centred(M))

# %% wrong best_classifier not-linear: TWO a hidden ReLU layer makes it non-linear; and it trains on centred rows but does not centre new ones
def best_classifier(X, y):
    X = X - X.mean(0)
    model = nn.Sequential(nn.Linear(784, 64), nn.ReLU(), nn.Linear(64, 10))
    optimizer = decaying_sgd(model, 0.1, 0.01)
    for epoch in range(20):
        for batch in torch.randperm(len(X)).split(100):
            optimizer.zero_grad()
            F.cross_entropy(model(X[batch]), y[batch]).backward()
            optimizer.step()
    return model

# %% right laplace_likelihood_steps: lets SymPy solve for the scale
def laplace_likelihood_steps(a, s, n, A):
    single = a / s + sympy.log(2) + sympy.log(s)
    nll = A / s + n * (sympy.log(2) + sympy.log(s))
    return single, nll, sympy.solve(sympy.diff(nll, s), s)[0]

# %% wrong laplace_likelihood_steps two-lost: leaves out the constant log 2 in steps 1 and 2
def laplace_likelihood_steps(a, s, n, A):
    return sympy.log(s) + a / s, n * sympy.log(s) + A / s, A / n

# %% wrong laplace_likelihood_steps sum-n-times: step 2 multiplies A by n although A is a sum already
def laplace_likelihood_steps(a, s, n, A):
    step1 = sympy.log(2 * s) + a / s
    step2 = n * step1.subs(a, A)
    step3 = A / n
    return step1, step2, step3

# %% wrong laplace_likelihood_steps upside-down: the best scale is upside down, n / A
def laplace_likelihood_steps(a, s, n, A):
    c = sympy.log(2 * s)
    s_hat = n / A
    return [c + a / s, n * c + A / s, s_hat]

# %% wrong laplace_likelihood_steps log-likelihood+root-as-for-normal: TWO step 1 is the log density without the minus; and step 3 takes a square root, as for sigma
def laplace_likelihood_steps(a, s, n, A):
    first = -sympy.log(2 * s) - a / s
    second = n * sympy.log(2 * s) + A / s
    third = sympy.sqrt(A / n)
    return first, second, third

# %% right absolute_loss: the residual's positive part plus its negative part
def absolute_loss(y_hat, y):
    e = y_hat - y.reshape(-1, 1)
    return torch.relu(e) + torch.relu(-e)

# %% wrong absolute_loss broadcast: flat labels are not reshaped, so the result broadcasts to n by n
def absolute_loss(y_hat, y):
    return abs(y - y_hat)

# %% wrong absolute_loss no-slope-at-zero: the root of the square has a nan gradient where the residual is zero
def absolute_loss(y_hat, y):
    diff = y_hat - y.view_as(y_hat)
    return torch.sqrt(diff**2)

# %% wrong absolute_loss reduced: returns the mean instead of each example's loss
def absolute_loss(y_hat, y):
    mae = torch.mean(torch.abs(y_hat.flatten() - y.flatten()))
    return mae

# %% wrong absolute_loss both-flattened+halved: TWO halves the loss; and returns a flat tensor instead of the shape of y_hat
def absolute_loss(y_hat, y):
    r = y_hat.ravel() - y.ravel()
    return 0.5 * r.abs()

# %% right best_constant: tries every label and keeps the cheapest
def best_constant(y):
    labels = y.tolist()
    return min(labels, key=lambda c: sum(abs(c - v) for v in labels))

# %% wrong best_constant not-sorted: takes the middle entry without sorting
def best_constant(y):
    middle = len(y) // 2
    return y[middle].item()

# %% wrong best_constant count-off-by-one: uses the 1-based position of the median, one place too high for an odd count
def best_constant(y):
    ys = sorted(y.tolist())
    n = len(ys)
    return ys[(n + 1) // 2]

# %% wrong best_constant loss-returned: returns the smallest sum instead of the constant that reaches it
def best_constant(y):
    sums = (y[:, None] - y[None, :]).abs().sum(axis=1)
    return sums.min()

# %% wrong best_constant: TWO takes the mean instead of the median; and drops the labels' signs first
def best_constant(y):
    return float(torch.abs(y).sum() / len(y))

# %% right logistic_steps: the label's probability as a weighted sum, and sympy.diff for the slope
def logistic_steps(o, p, y):
    yes = sympy.exp(o) / (sympy.exp(0) + sympy.exp(o))
    loss = sympy.log(1 + sympy.exp(o)) - y * o
    return yes, y * p + (1 - y) * (1 - p), loss, sympy.diff(loss, o)

# %% wrong logistic_steps label-minus-prediction: the derivative has the wrong sign, label minus probability
def logistic_steps(o, p, y):
    mu = 1 / (1 + sympy.exp(-o))
    lik = p**y * (1 - p) ** (1 - y)
    nll = -y * sympy.log(mu) - (1 - y) * sympy.log(1 - mu)
    return mu, lik, nll, y - mu

# %% wrong logistic_steps p-for-score: step 3 is in terms of p instead of o
def logistic_steps(o, p, y):
    h = 1 / (1 + sympy.exp(-o))
    bernoulli = p**y * (1 - p) ** (1 - y)
    bce = -(y * sympy.log(p) + (1 - y) * sympy.log(1 - p))
    return h, bernoulli, bce, h - y

# %% wrong logistic_steps sum-or-product: step 2 adds the two powers instead of multiplying them
def logistic_steps(o, p, y):
    E = sympy.exp(o)
    return (
        E / (1 + E),
        p**y + (1 - p) ** (1 - y),
        sympy.log(1 + E) - o * y,
        E / (1 + E) - y,
    )

# %% wrong logistic_steps probability-of-no: TWO step 1 is the probability of no; and step 2 uses a Python if on the symbol y [not labels-swapped]
def logistic_steps(o, p, y):
    a1 = 1 / (1 + sympy.exp(o))
    a2 = p if y == 1 else 1 - p
    a3 = sympy.log(1 + sympy.exp(o)) - y * o
    a4 = sympy.diff(a3, o)
    return a1, a2, a3, a4

# %% right sigmoid: two stable branches from one exponential
def sigmoid(o):
    e = torch.exp(-torch.abs(o))
    return torch.where(o >= 0, 1 / (1 + e), e / (1 + e))

# %% wrong sigmoid overflow: exp(o) / (1 + exp(o)) is inf / inf, so nan, for large scores
def sigmoid(o):
    odds = o.exp()
    return odds / (odds + 1)

# %% wrong sigmoid brackets: the brackets around the denominator are missing
def sigmoid(o):
    return 1 / 1 + torch.exp(-o)

# %% wrong sigmoid tensor-as-condition: a Python if on the whole tensor fails for more than one score
def sigmoid(o):
    if o >= 0:
        return 1 / (1 + torch.exp(-o))
    else:
        return torch.exp(o) / (1 + torch.exp(o))

# %% wrong sigmoid probability-of-no: TWO the exponent lacks its minus sign; and the result is flattened
def sigmoid(o):
    values = [1 / (1 + torch.exp(score)) for score in o.flatten()]
    return torch.stack(values)

# %% right logistic_loss: flips the score by the label, then one logaddexp
def logistic_loss(o, y):
    margin = (2 * y - 1) * o
    return torch.logaddexp(-margin, torch.zeros_like(margin))

# %% wrong logistic_loss capped: clips the probability, so the loss is capped and its gradient zero when the model is badly wrong
def logistic_loss(o, y):
    eps = 1e-7
    y_pred = torch.clip(sigmoid(o), eps, 1 - eps)
    return -(y * torch.log(y_pred) + (1 - y) * torch.log(1 - y_pred))

# %% wrong logistic_loss overflow: exp(o) overflows for large scores
def logistic_loss(o, y):
    return torch.log1p(torch.exp(o)) - y * o

# %% wrong logistic_loss wrong-fill: passes ones to logaddexp, which gives log(e + exp(o))
def logistic_loss(o, y):
    one = torch.ones_like(o)
    return torch.logaddexp(one, o) - o * y

# %% wrong logistic_loss reduced-too-early+plus-minus-labels: TWO uses the formula for labels of -1 and 1; and returns the mean instead of each loss
def logistic_loss(o, y):
    losses = torch.logaddexp(torch.zeros(len(o)), -y * o)
    return losses.mean()

# %% right decide: a table of both expected costs, and argmin
def decide(p, false_alarm_cost, miss_cost):
    table = torch.stack([p * miss_cost, (1 - p) * false_alarm_cost], dim=1)
    return table.argmin(dim=1)

# %% wrong decide costs-swapped: the two costs are swapped in the threshold
def decide(p, false_alarm_cost, miss_cost):
    cutoff = miss_cost / (miss_cost + false_alarm_cost)
    return p > cutoff

# %% wrong decide ratio-of-costs: compares the probability, not the odds, with the ratio of the costs
def decide(p, false_alarm_cost, miss_cost):
    ratio = false_alarm_cost / miss_cost
    return torch.where(p > ratio, 1, 0)

# %% wrong decide dearer-chosen: says yes where yes has the higher expected cost
def decide(p, false_alarm_cost, miss_cost):
    cost_yes = (1 - p) * false_alarm_cost
    cost_no = p * miss_cost
    return cost_yes > cost_no

# %% wrong decide list-result+costs-ignored: TWO ignores the costs and cuts at 0.5; and returns a list instead of a tensor
def decide(p, false_alarm_cost, miss_cost):
    answers = []
    for chance in p:
        answers.append(True if chance > 0.5 else False)
    return answers

# %% right cheapest_actions: broadcasts and sums over the classes
def cheapest_actions(P, costs):
    expected = (P[:, :, None] * costs[None, :, :]).sum(axis=1)
    return expected.min(dim=1).indices

# %% wrong cheapest_actions likeliest-class-only: takes the cheapest action for the most probable class only
def cheapest_actions(P, costs):
    likely = P.argmax(dim=1)
    return costs[likely].argmin(dim=1)

# %% wrong cheapest_actions transpose-misplaced: multiplies by the transposed cost matrix
def cheapest_actions(P, costs):
    return torch.argmin(P.mm(costs.t()), 1)

# %% wrong cheapest_actions costs-returned: returns the lowest expected costs instead of their indices
def cheapest_actions(P, costs):
    E = P @ costs
    best, _ = torch.min(E, 1)
    return best

# %% wrong cheapest_actions dearest-chosen: TWO takes argmax instead of argmin; and keeps a column of shape (n, 1) [effect result-shape]
def cheapest_actions(P, costs):
    risk = torch.matmul(P, costs)
    return risk.argmax(dim=-1, keepdim=True)

# %% right laplace_prior_steps: lambda as the ratio of the two coefficients
def laplace_prior_steps(tau, B, sigma, n, L):
    on_data, on_prior = n / sigma**2, 1 / tau
    return on_data * L + on_prior * B, on_prior / on_data

# %% wrong laplace_prior_steps half-twice: halves the data term again although L holds the half
def laplace_prior_steps(tau, B, sigma, n, L):
    objective = n * L / (2 * sigma**2) + B / tau
    lam = 2 * sigma**2 / (n * tau)
    return objective, lam

# %% wrong laplace_prior_steps normal-prior: squares tau, as for the normal prior
def laplace_prior_steps(tau, B, sigma, n, L):
    return n / sigma**2 * L + B / tau**2, sigma**2 / (n * tau**2)

# %% wrong laplace_prior_steps upside-down: lambda is upside down
def laplace_prior_steps(tau, B, sigma, n, L):
    step1 = B / tau + L * n / sigma**2
    step2 = n * tau / sigma**2
    return step1, step2

# %% wrong laplace_prior_steps constants-kept+no-n: TWO treats L as a sum, so n is missing; and keeps the constant log(2 tau)
def laplace_prior_steps(tau, B, sigma, n, L):
    likelihood = L / sigma**2
    prior = sympy.log(2 * tau) + B / tau
    return likelihood + prior, sigma**2 / tau

# %% right soft_threshold: z minus its clipped self
def soft_threshold(z, t):
    return z - z.clip(-t, t)

# %% wrong soft_threshold large-ones-kept: a hard threshold, which does not shrink the large entries
def soft_threshold(z, t):
    w = z.clone()
    w[abs(z) <= t] = 0
    return w

# %% wrong soft_threshold crosses-zero: does not stop at zero, so small entries cross to the other sign
def soft_threshold(z, t):
    return z - t * torch.sign(z)

# %% wrong soft_threshold negative-ones-pushed-away: the negative branch subtracts t instead of adding it
def soft_threshold(z, t):
    return torch.where(z > t, z - t, torch.where(z < -t, z - t, torch.zeros_like(z)))

# %% wrong soft_threshold negative-ones-lost+other-threshold: TWO loses the sign of z; and shrinks by t / 2 instead of t
def soft_threshold(z, t):
    size = torch.abs(z) - t / 2
    return torch.clamp(size, min=0)

# %% right lasso_step: autograd on copies of the parameters
def lasso_step(X, y, w, b, lr, strength):
    w0, b0 = w.clone().requires_grad_(True), b.clone().requires_grad_(True)
    (0.5 * F.mse_loss(X @ w0 + b0, y)).backward()
    return soft_threshold(w - lr * w0.grad, lr * strength), b - lr * b0.grad

# %% wrong lasso_step threshold-without-rate: the threshold is strength instead of lr times strength
def lasso_step(X, y, w, b, lr, strength):
    m = X.shape[0]
    err = X @ w + b - y
    z = w - (lr / m) * X.T @ err
    return soft_threshold(z, strength), b - lr * err.mean()

# %% wrong lasso_step bias-from-new-weights: computes the bias's gradient with the new weights instead of the old
def lasso_step(X, y, w, b, lr, strength):
    w = w - lr * X.t() @ (X @ w + b - y) / len(y)
    w = soft_threshold(w, lr * strength)
    b = b - lr * torch.mean(X @ w + b - y)
    return w, b

# %% wrong lasso_step changes-input: -= changes the caller's w and b
def lasso_step(X, y, w, b, lr, strength):
    residual = X @ w + b - y
    dw = (X * residual).mean(axis=0).reshape(-1, 1)
    db = residual.mean(axis=0)
    w -= lr * dw
    b -= lr * db
    return soft_threshold(w, strength * lr), b

# %% wrong lasso_step summed+bias-penalised: TWO sums the gradients instead of averaging them; and thresholds the bias too
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    t = lr * strength
    new_w = soft_threshold(w - lr * (X.T @ r), t)
    new_b = soft_threshold(b - lr * r.sum(0), t)
    return new_w, new_b

# %% right merge_layers: stacks the bias under the weights and multiplies once
def merge_layers(W1, b1, W2, b2):
    M = torch.vstack([W1, b1]) @ W2
    return M[:-1], M[-1] + b2

# %% wrong merge_layers biases-added: adds the biases without sending b1 through W2
def merge_layers(W1, b1, W2, b2):
    W = torch.matmul(W1, W2)
    b = b1 + b2
    return W, b

# %% wrong merge_layers needs-other-shape: the bias stays a row of shape (1, q)
def merge_layers(W1, b1, W2, b2):
    return W1.mm(W2), b1.unsqueeze(0).mm(W2) + b2

# %% wrong merge_layers elementwise-product: multiplies the weights entry by entry with *, which is the matrix product in MATLAB
def merge_layers(W1, b1, W2, b2):
    W = W1 * W2
    b = torch.mv(W2.T, b1) + b2
    return W, b

# %% wrong merge_layers order-reversed+second-bias-lost: TWO multiplies the weights in the reverse order; and leaves out b2
def merge_layers(W1, b1, W2, b2):
    kernel = W2 @ W1
    bias = b1 @ W2
    return kernel, bias

# %% right fill_missing: nanmean, masked_fill and column_stack
def fill_missing(values, train_values):
    na = torch.isnan(values)
    filled = values.masked_fill(na, torch.nanmean(train_values).item())
    return torch.column_stack((filled.float(), na.float()))

# %% wrong fill_missing own-mean: fills with the mean of values instead of train_values
def fill_missing(values, train_values):
    gaps = values.isnan()
    average = values[~gaps].mean()
    return torch.stack([torch.where(gaps, average, values), gaps.float()], 1).float()

# %% wrong fill_missing gaps-found-too-late: looks for the gaps after filling them, so the second column is all zero
def fill_missing(values, train_values):
    values = torch.nan_to_num(values, nan=float(train_values.nanmean()))
    flag = values.isnan().float()
    return torch.stack((values, flag), dim=1).float()

# %% wrong fill_missing gaps-counted: divides the sum of the known training values by the count of all of them
def fill_missing(values, train_values):
    mean = train_values.nansum() / len(train_values)
    out = torch.zeros(len(values), 2)
    for i, v in enumerate(values):
        if v.isnan():
            out[i, 0] = mean
            out[i, 1] = 1
        else:
            out[i, 0] = v
    return out

# %% wrong fill_missing mean-of-gaps+result-transposed: TWO a plain mean of train_values is nan when they have gaps; and the result has the shape (2, m)
def fill_missing(values, train_values):
    missing = values.isnan()
    x = values.clone()
    x[missing] = train_values.mean()
    return torch.stack([x, missing.float()]).float()

# %% right encode_categories: looks up rows of an identity matrix that has a spare zero row
def encode_categories(words, train_words):
    levels = {word: j for j, word in enumerate(sorted(set(train_words)))}
    lookup = torch.eye(len(levels) + 1, len(levels))
    return lookup[[levels.get(word, len(levels)) for word in words]]

# %% wrong encode_categories first-column-dropped: drops the first category as a reference level, as R does
def encode_categories(words, train_words):
    levels = sorted(set(train_words))[1:]
    return torch.tensor([[float(w == level) for level in levels] for w in words])

# %% wrong encode_categories not-sorted: the columns are in order of first appearance instead of sorted
def encode_categories(words, train_words):
    seen = []
    for w in train_words:
        if w not in seen:
            seen.append(w)
    table = torch.zeros(len(words), len(seen))
    for i in range(len(words)):
        if words[i] in seen:
            table[i, seen.index(words[i])] = 1
    return table

# %% wrong encode_categories new-word-marked: an unseen word gets the index -1, which marks the last column
def encode_categories(words, train_words):
    vocab = {w: i for i, w in enumerate(sorted(set(train_words)))}
    ids = [vocab.get(w, -1) for w in words]
    return torch.eye(len(vocab))[ids]

# %% wrong encode_categories columns-from-new-rows+dtype: TWO takes the categories from words instead of train_words; and returns int64
def encode_categories(words, train_words):
    cats = sorted(set(words))
    codes = torch.tensor([cats.index(w) for w in words])
    return F.one_hot(codes, len(cats))

# %% right log_error: the norm of the log ratios over the root of n
def log_error(predicted, prices):
    ratios = predicted.reshape(-1) / prices
    return ratios.log().norm().item() / len(prices) ** 0.5

# %% wrong log_error broadcast: a column of predictions broadcasts against the flat prices
def log_error(predicted, prices):
    d = torch.log(predicted) - torch.log(prices)
    return torch.sqrt(torch.mean(d**2))

# %% wrong log_error base-ten: uses base-10 logarithms
def log_error(predicted, prices):
    squares = (predicted.flatten().log10() - prices.log10()) ** 2
    return float(squares.mean() ** 0.5)

# %% wrong log_error absolute-errors: takes the root before the mean, which gives the mean absolute difference
def log_error(predicted, prices):
    gap = predicted.view(-1).log() - prices.log()
    return gap.square().sqrt().mean().item()

# %% wrong log_error no-root+one-fewer: TWO leaves out the root; and divides by n - 1
def log_error(predicted, prices):
    n = prices.numel()
    res = prices.log() - predicted.ravel().log()
    return (res @ res / (n - 1)).item()

# %% right first_prices: SLOPE and INTERCEPT by hand, for the log price on the log area
def first_prices(train, new):
    x, y = train["living_area"].log(), train["price"].log()
    slope = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()
    intercept = y.mean() - slope * x.mean()
    return torch.exp(intercept + slope * new["living_area"].log())

# %% wrong first_prices logarithms-returned: returns the logarithms of the prices instead of dollars
def first_prices(train, new):
    def design(t):
        a = t["living_area"].double().log()
        return torch.column_stack([torch.ones_like(a), a])

    beta = torch.linalg.lstsq(design(train), train["price"].double().log()[:, None]).solution
    return design(new) @ beta

# %% wrong first_prices prepared-differently: fits on the log area but predicts from the raw area
def first_prices(train, new):
    x = train["living_area"].log()
    A = torch.stack([x, torch.ones(len(x))], 1)
    w, b = torch.linalg.lstsq(A, train["price"].log().unsqueeze(1)).solution.flatten()
    return (w * new["living_area"] + b).exp()

# %% wrong first_prices global-variable: learns from the global houses instead of train
def first_prices(train, new):
    area, target = houses["living_area"].log(), houses["price"].log()
    C = torch.cov(torch.stack([area, target]))
    k = C[0, 1] / C[0, 0]
    return torch.exp(target.mean() + k * (new["living_area"].log() - area.mean()))

# %% wrong first_prices prices-of-train: TWO fits the log price on the raw area with no bias; and predicts for train instead of new
def first_prices(train, new):
    X = train["living_area"].reshape(-1, 1)
    Y = train["price"].log().reshape(-1, 1)
    theta = torch.linalg.lstsq(X, Y).solution
    return torch.exp(X @ theta)

# %% right final_prices: ridge in float64 on all the columns, with the areas also as logarithms
def final_prices(train, new):
    def features(table):
        blocks = []
        for name in NUMBER_COLUMNS:
            versions = [(table[name], train[name])]
            if name.endswith("area"):
                versions.append((table[name].log1p(), train[name].log1p()))
            for values, reference in versions:
                pair, base = fill_missing(values, reference), fill_missing(reference, reference)[:, 0]
                blocks += [(pair[:, :1] - base.mean()) / base.std(), pair[:, 1:]]
        blocks += [encode_categories(table[name], train[name]) for name in WORD_COLUMNS]
        return torch.hstack(blocks).double()

    X, y = features(train), train["price"].double().log()
    mu = X.mean(0)
    Z = X - mu
    w = torch.linalg.solve(Z.T @ Z + torch.eye(Z.shape[1], dtype=Z.dtype), Z.T @ (y - y.mean()))
    return ((features(new) - mu) @ w + y.mean()).exp().float()

# %% wrong final_prices divides-by-zero: divides by the zero standard deviation of constant gap columns, which gives nan
def final_prices(train, new):
    def matrix(t):
        num = [fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS]
        cat = [encode_categories(t[c], train[c]) for c in WORD_COLUMNS]
        return torch.cat(num + cat, dim=1).double()

    X, X_new = matrix(train), matrix(new)
    mean, std = X.mean(0), X.std(0)
    X, X_new = (X - mean) / std, (X_new - mean) / std
    y = train["price"].log().double()
    w = torch.linalg.solve(X.T @ X + 5 * torch.eye(X.shape[1]).double(), X.T @ (y - y.mean()))
    return torch.exp(X_new @ w + y.mean())

# %% wrong final_prices log-of-zero: takes the plain logarithm of basement areas that are 0, which gives -inf and then nan
def final_prices(train, new):
    def prepare(df):
        cols = []
        for c in NUMBER_COLUMNS:
            v = fill_missing(df[c], train[c])[:, :1]
            cols.append(v.log() if "area" in c else v)
        for c in WORD_COLUMNS:
            cols.append(encode_categories(df[c], train[c]))
        return torch.hstack(cols).double()

    A = prepare(train)
    centre = A.mean(0)
    A = A - centre
    target = train["price"].double().log()
    coef = torch.linalg.solve(A.T @ A + torch.eye(A.shape[1], dtype=A.dtype), A.T @ (target - target.mean()))
    return ((prepare(new) - centre) @ coef + target.mean()).exp()

# %% wrong final_prices mean-not-added: centres the log price but never adds its mean back, so all prices are near 1
def final_prices(train, new):
    def build(t):
        parts = [fill_missing(t[k], train[k]) for k in NUMBER_COLUMNS]
        parts += [encode_categories(t[k], train[k]) for k in WORD_COLUMNS]
        return torch.cat(parts, 1).double()

    X = build(train)
    m, s = X.mean(0), X.std(0)
    s[s == 0] = 1
    X = (X - m) / s
    y = torch.log(train["price"]).double()
    y = y - y.mean()
    theta = torch.inverse(X.T @ X + 10 * torch.eye(X.size(1)).double()) @ X.T @ y
    return torch.exp(((build(new) - m) / s) @ theta)

# %% wrong final_prices own-categories: TWO encodes each table by its own categories, so the columns need not match; and returns log prices instead of dollars
def final_prices(train, new):
    def get_dummies(table):
        pieces = []
        for col in NUMBER_COLUMNS:
            ref = fill_missing(train[col], train[col])[:, 0]
            pieces.append((fill_missing(table[col], train[col])[:, :1] - ref.mean()) / ref.std())
        pieces += [encode_categories(table[col], table[col]) for col in WORD_COLUMNS]
        return torch.cat(pieces, dim=1).double()

    X_train, X_test = get_dummies(train), get_dummies(new)
    y_train = train["price"].double().log()
    level = y_train.mean()
    gram = X_train.T @ X_train + torch.eye(X_train.shape[1], dtype=torch.float64)
    return X_test @ torch.linalg.solve(gram, X_train.T @ (y_train - level)) + level
