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

# %% wrong linreg not-a-column: the row sums lose their axis, so the result is flat and not a column
def linreg(X, w, b):
    sumproduct = torch.sum(X * w.flatten(), axis=1)
    return sumproduct + b

# %% wrong linreg no-bias: TWO the bias is left out; and the result is a row (1, n), not a column [not product-reversed]
def linreg(X, w, b):
    yhat = w.T @ X.T
    return yhat

# %% right synthetic_data: labels drawn around the exact values with torch.normal
def synthetic_data(w, b, num_examples):
    X = torch.empty(num_examples, w.numel()).normal_()
    exact = torch.mv(X, w.float()) + b
    return X, torch.normal(exact, 0.01).unsqueeze(1)

# %% wrong synthetic_data uniform-noise: the noise is uniform (rand_like), not normal
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    y = X @ w.view(-1, 1) + b
    y = y + 0.01 * torch.rand_like(y)
    return X, y

# %% wrong synthetic_data dtype: NumPy's float64 is kept, not float32
import numpy as np

def synthetic_data(w, b, num_examples):
    X = np.random.normal(size=(num_examples, len(w)))
    y = X.dot(w.numpy()) + b + np.random.normal(0, 0.01, num_examples)
    return torch.from_numpy(X), torch.from_numpy(y[:, None])

# %% wrong synthetic_data broadcast: flat labels plus a column of noise broadcast to (n, n)
def synthetic_data(w, b, num_examples):
    n, d = num_examples, w.shape[0]
    X = torch.randn(n, d)
    eps = torch.randn(n, 1) / 100
    return X, X @ w + b + eps

# %% wrong synthetic_data flat-labels+variance-for-deviation: TWO the noise is scaled by the variance 0.0001, not the deviation; and y stays flat
def synthetic_data(w, b, num_examples):
    sigma = 0.01
    X = torch.randn((num_examples, len(w)))
    y = torch.matmul(X, w) + b + sigma**2 * torch.randn(num_examples)
    return X, y

# %% right squared_loss: residual times itself, labels through reshape_as
def squared_loss(y_hat, y):
    r = y_hat.sub(y.reshape_as(y_hat))
    return r * r * 0.5

# %% wrong squared_loss caret-for-power: ^ used for the power, as in MATLAB or R
def squared_loss(y_hat, y):
    r = y_hat - y.reshape(-1, 1)
    return 0.5 * (r ^ 2)

# %% wrong squared_loss broadcast: the result of reshape is thrown away, so flat labels broadcast to (n, n)
def squared_loss(y_hat, y):
    if y.ndim == 1:
        y.reshape(-1, 1)
    return (y_hat - y) ** 2 / 2

# %% wrong squared_loss half-inside-square: the half is inside the square, which gives a quarter
def squared_loss(y_hat, y):
    return torch.square(0.5 * (y_hat - y.view(-1, 1)))

# %% wrong squared_loss reduced+no-half: TWO the half is missing; and the losses are averaged to one number
def squared_loss(y_hat, y):
    y_true = y.reshape(y_hat.shape)
    return torch.mean(torch.square(y_true - y_hat))

# %% right gaussian_likelihood_steps: written with the variance
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    from sympy import exp, log, pi, sqrt
    var = sigma**2
    pdf = exp(-(y - y_hat)**2 / (2 * var)) / sqrt(2 * pi * var)
    one = (log(2 * pi * var) + (y - y_hat)**2 / var) / 2
    total = (n * log(2 * pi * var) + S / var) / 2
    return pdf, one, total, sqrt(S / n)

# %% wrong gaussian_likelihood_steps exponent-brackets: no brackets round 2*sigma**2 in step 1, so the exponent is multiplied by the variance
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    step1 = 1 / c * sympy.exp(-(y - y_hat)**2 / 2 * sigma**2)
    step2 = sympy.log(c) + (y - y_hat)**2 / (2 * sigma**2)
    step3 = n * sympy.log(c) + S / (2 * sigma**2)
    step4 = sympy.sqrt(S / n)
    return step1, step2, step3, step4

# %% wrong gaussian_likelihood_steps sample-deviation: step 4 divides by n - 1, the sample deviation and not the likelihood's minimiser
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    dnorm = sympy.exp(-((y - y_hat) / sigma)**2 / 2) / (sigma * sympy.sqrt(2 * sympy.pi))
    nll = n * sympy.log(sigma) + n * sympy.log(2 * sympy.pi) / 2 + S / (2 * sigma**2)
    sd = sympy.sqrt(S / (n - 1))
    return dnorm, -sympy.log(dnorm), nll, sd

# %% wrong gaussian_likelihood_steps squares-counted-n-times: step 3 multiplies S by n as well, though S is already a sum
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    root = sympy.sqrt(2 * sympy.pi)
    a = sympy.exp(-(y_hat - y)**2 / (2 * sigma**2)) / (root * sigma)
    b = sympy.log(root * sigma) + (y_hat - y)**2 / (2 * sigma**2)
    c = n * (sympy.log(root * sigma) + S / (2 * sigma**2))
    d = sympy.sqrt(S / n)
    return [a, b, c, d]

# %% wrong gaussian_likelihood_steps two-pi-dropped+best-variance: TWO step 2 drops the constant log sqrt(2 pi); and step 4 gives the variance, with no root
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = sympy.exp(-(y - y_hat)**2 / (2 * sigma**2)) / (sigma * sympy.sqrt(2 * sympy.pi))
    neg_log = sympy.log(sigma) + (y - y_hat)**2 / (2 * sigma**2)
    nll = n * sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + S / (2 * sigma**2)
    return p, neg_log, nll, S / n

# %% right normal_equation_steps: scalar loss, gradient as a row, solved by LU
def normal_equation_steps(A, y, theta):
    r = A * theta - y
    J = sum(entry**2 for entry in r) / 2
    return r, J, r.T * A, (A.T * A).LUsolve(A.T * y)

# %% wrong normal_equation_steps sign: the residual is label minus prediction
def normal_equation_steps(A, y, theta):
    e = y - A @ theta
    return e, e.T @ e / 2, -A.T @ e, (A.T @ A).inv() @ A.T @ y

# %% wrong normal_equation_steps no-half: the gradient keeps a factor 2 that the half cancels
def normal_equation_steps(A, y, theta):
    res = A @ theta - y
    J = (res.T @ res) / 2
    grad = 2 * A.T @ A @ theta - 2 * A.T @ y
    best = (A.T @ A).inv() @ (A.T @ y)
    return res, J, grad, best

# %% wrong normal_equation_steps not-square: step 4 inverts A itself, which is not square
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r.T @ r / 2, A.T @ r, A.inv() @ y

# %% wrong normal_equation_steps averaged+not-solved: TWO J is divided by n, a mean and not a sum; and step 4 lacks the inverse
def normal_equation_steps(A, y, theta):
    m = A.shape[0]
    r = A @ theta - y
    J = r.T @ r / (2 * m)
    g = A.T @ r
    return r, J, g, (A.T @ A) @ A.T @ y

# %% right least_squares: centres the data, and finds the intercept from the means
def least_squares(X, y):
    xbar, ybar = X.mean(0, keepdim=True), y.mean()
    Xc = X - xbar
    w = torch.linalg.solve(Xc.T @ Xc, Xc.T @ (y - ybar))
    return w, (ybar - xbar @ w).item()

# %% wrong least_squares bias-misplaced: the ones come first, but the bias is read from the last entry
def least_squares(X, y):
    design = torch.cat([torch.ones(len(X), 1), X], dim=1)
    beta = torch.linalg.solve(design.T @ design, design.T @ y)
    return beta[:-1], beta[-1]

# %% wrong least_squares no-normal-equation: solve is given the non-square A, like MATLAB's backslash, not the normal equation
def least_squares(X, y):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1)], dim=1)
    theta = torch.linalg.solve(A, y)
    return theta[:d], theta[d]

# %% wrong least_squares no-ones: w is fitted with no column of ones, and b is the mean residual afterwards
def least_squares(X, y):
    slope = torch.linalg.solve(X.t().mm(X), X.t().mm(y))
    intercept = (y - X.mm(slope)).mean()
    return slope, intercept

# %% wrong least_squares ready-made+not-a-column: TWO uses the refused pinv; and w comes back flat
def least_squares(X, y):
    A = torch.hstack((X, torch.ones(X.shape[0], 1)))
    coef = (torch.linalg.pinv(A) @ y).flatten()
    return coef[:-1], coef[-1]

# %% right init_linreg: fills first, switches tracking on afterwards
def init_linreg(num_features):
    w = torch.empty(num_features, 1).normal_(std=0.01)
    b = torch.tensor([0.0])
    for p in (w, b):
        p.requires_grad = True
    return w, b

# %% wrong init_linreg not-a-leaf: dividing after requires_grad makes w a non-leaf
def init_linreg(num_features):
    W = torch.randn((num_features, 1), requires_grad=True) / 100
    B = torch.zeros((1,), requires_grad=True)
    return W, B

# %% wrong init_linreg dtype: the bias is an integer tensor, which cannot require a gradient
def init_linreg(num_features):
    w = torch.normal(0, 0.01, (num_features, 1), requires_grad=True)
    b = torch.tensor([0], requires_grad=True)
    return w, b

# %% wrong init_linreg uniform: the weights are uniform (rand), not normal
def init_linreg(num_features):
    w = 0.01 * torch.rand(num_features, 1)
    return w.requires_grad_(), torch.zeros(1).requires_grad_()

# %% wrong init_linreg untracked+spread: TWO the weights have deviation 1, not 0.01; and the bias requires no gradient
def init_linreg(num_features):
    weights = torch.randn(num_features, 1, requires_grad=True)
    bias = torch.zeros(1)
    return weights, bias

# %% right linreg_gradient: column means of residual times feature
def linreg_gradient(X, y, w, b):
    resid = linreg(X, w, b) - y
    return (resid * X).mean(0).unsqueeze(1), resid.mean().item()

# %% wrong linreg_gradient summed: the bias gradient is summed, not averaged
def linreg_gradient(X, y, w, b):
    m = len(y)
    dz = X @ w + b - y
    dw = 1 / m * X.T @ dz
    db = dz.sum()
    return dw, db

# %% wrong linreg_gradient residual-without-bias: the prediction leaves out the bias
def linreg_gradient(X, y, w, b):
    err = torch.mm(X, w) - y
    return torch.mm(X.t(), err) / X.size(0), torch.mean(err)

# %% wrong linreg_gradient wrong-size: divides by the number of features, not of examples
def linreg_gradient(X, y, w, b):
    n = X.shape[1]
    r = linreg(X, w, b) - y
    return X.T @ r / n, r.sum() / n

# %% wrong linreg_gradient subtraction-reversed+factor-two: TWO the residual is label minus prediction, so the sign is flipped; and a factor 2 ignores the half
def linreg_gradient(X, y, w, b):
    N = X.shape[0]
    error = y - (X @ w + b)
    return (2 / N) * (X.T @ error), (2 / N) * error.sum()

# %% right data_iter: a list from a split permutation
def data_iter(batch_size, features, labels):
    groups = torch.rand(len(labels)).argsort().split(batch_size)
    return [(features.index_select(0, g), labels.index_select(0, g)) for g in groups]

# %% wrong data_iter with-replacement: rows are drawn with replacement, so some repeat and some are missed
import numpy as np

def data_iter(batch_size, features, labels):
    n = len(features)
    idx = np.random.choice(n, n)
    for i in range(0, n, batch_size):
        rows = idx[i:i + batch_size]
        yield features[rows], labels[rows]

# %% wrong data_iter wrong-function: chunk takes the number of batches, not their size
def data_iter(batch_size, features, labels):
    for rows in torch.randperm(features.shape[0]).chunk(batch_size):
        yield features[rows], labels[rows]

# %% wrong data_iter count-off-by-one: the slice ends one early, as if its end were included, so each full batch loses a row
def data_iter(batch_size, features, labels):
    N = features.shape[0]
    p = torch.randperm(N)
    for first in range(0, N, batch_size):
        last = first + batch_size - 1
        yield features[p[first:last], :], labels[p[first:last]]

# %% wrong data_iter unpaired+drops-last: TWO features and labels are shuffled separately; and the short last batch is dropped
def data_iter(batch_size, features, labels):
    n = len(features)
    X = features[torch.randperm(n)]
    y = labels[torch.randperm(n)]
    batches = []
    for k in range(n // batch_size):
        batches.append((X[k * batch_size:(k + 1) * batch_size], y[k * batch_size:(k + 1) * batch_size]))
    return batches

# %% right sgd: a no_grad decorator and add_ with alpha
@torch.no_grad()
def sgd(params, lr, batch_size):
    for p in params:
        p.add_(p.grad, alpha=-lr / batch_size)
        p.grad = None

# %% wrong sgd rebinds: the update makes a new local tensor, so the parameters never move
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for theta in params:
            g = theta.grad.clone()
            theta.grad.zero_()
            theta = theta - lr * g / batch_size

# %% wrong sgd gradient-kept: zero_ is named but not called, so the gradients stay
def sgd(params, lr, batch_size):
    for i in range(len(params)):
        params[i].data -= lr / batch_size * params[i].grad
        params[i].grad.zero_

# %% wrong sgd gradient-kept: the clearing is outside the loop, so only the last gradient is cleared
def sgd(params, lr, batch_size):
    step = lr / batch_size
    with torch.no_grad():
        for param in params:
            param -= step * param.grad
        param.grad.zero_()

# %% wrong sgd wrong-sign+no-division: TWO it steps along the gradient, not against it; and it does not divide by the batch size
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for weight in params:
            weight += lr * weight.grad
            weight.grad.zero_()

# %% right train_linreg: an inner function for one epoch, and a comprehension
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def one_epoch():
        for xb, yb in data_iter(batch_size, features, labels):
            torch.sum(squared_loss(linreg(xb, w, b), yb)).backward()
            sgd([w, b], lr, xb.size(0))
        return squared_loss(linreg(features, w, b), labels).mean().item()

    return [one_epoch() for _ in range(num_epochs)]

# %% wrong train_linreg divided-twice: backward on the mean, and sgd divides by the batch size again
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    history = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(X, w, b), y).mean()
            loss.backward()
            sgd([w, b], lr, len(X))
        history.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return history

# %% wrong train_linreg stale-loss: reports the running mean of the batch losses, as Keras does, not the loss at the epoch's end
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    history = {"loss": []}
    for _ in range(num_epochs):
        running = 0.0
        for x_batch, y_batch in data_iter(batch_size, features, labels):
            total = squared_loss(linreg(x_batch, w, b), y_batch).sum()
            total.backward()
            sgd([w, b], lr, len(y_batch))
            running += total.item()
        history["loss"].append(running / len(labels))
    return history["loss"]

# %% wrong train_linreg round-too-few: range(1, num_epochs) runs one epoch too few
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    L = []
    for k in range(1, num_epochs):
        for Xb, yb in data_iter(batch_size, features, labels):
            squared_loss(linreg(Xb, w, b), yb).sum().backward()
            sgd([w, b], lr, Xb.shape[0])
        with torch.no_grad():
            L.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return L

# %% wrong train_linreg short-batch: TWO the batches are shuffled once and reused; and sgd gets the nominal batch size for the short batch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    batches = list(data_iter(batch_size, features, labels))
    out = []
    for e in range(num_epochs):
        for X, y in batches:
            l = squared_loss(linreg(X, w, b), y)
            l.sum().backward()
            sgd([w, b], lr, batch_size)
        out.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return out

# %% right repaired_descent: flat predictions, and autograd.grad so that nothing accumulates
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = (X @ weight).squeeze(1) + bias - y
        gw, gb = torch.autograd.grad((error**2 / 2).mean(), [weight, bias])
        with torch.no_grad():
            weight -= lr * gw
            bias -= lr * gb
    return weight, bias

# %% wrong repaired_descent gradient-kept: the bias's gradient is never cleared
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

# %% wrong repaired_descent broadcast: transposing flat labels does nothing, so the error still broadcasts to (n, n)
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.t()
        cost = (error**2 / 2).mean()
        cost.backward()
        sgd([weight, bias], lr, 1)
    return weight, bias

# %% wrong repaired_descent other-loss: sgd divides the gradient of the mean by n a second time
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for _ in range(num_steps):
        squared_loss(linreg(X, weight, bias), y).mean().backward()
        sgd([weight, bias], lr, len(X))
    return weight, bias.item()

# %% wrong repaired_descent one-parameter-only+other-loss: TWO the bias is never updated; and the half was removed from the loss
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    y = y.reshape(-1, 1)
    for step in range(num_steps):
        error = X @ weight + bias - y
        cost = (error**2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
        weight.grad = None
        bias.grad = None
    return weight, bias

# %% right learning_rate_sweep: one parameter vector, gradient by hand
def learning_rate_sweep(X, y, rates, num_steps):
    A = torch.cat([X, torch.ones_like(y)], dim=1)
    final = torch.zeros(len(rates))
    for i, eta in enumerate(rates):
        theta = A.new_zeros(A.shape[1], 1)
        for _ in range(num_steps):
            theta = theta - eta * (A.T @ (A @ theta - y)) / len(A)
        final[i] = (A @ theta - y).square().mean() / 2
    return final

# %% wrong learning_rate_sweep carried-over: the starting tensors are changed in place, so each rate continues from the last
def learning_rate_sweep(X, y, rates, num_steps):
    w0, b0 = torch.zeros(X.shape[1], 1), torch.zeros(1)
    results = []
    for rate in rates:
        w, b = w0, b0
        for _ in range(num_steps):
            dw, db = linreg_gradient(X, y, w, b)
            w -= rate * dw
            b -= rate * float(db)
        results.append(squared_loss(linreg(X, w, b), y).mean().item())
    return results

# %% wrong learning_rate_sweep random-start: starts from init_linreg's random weights, not from zero
def learning_rate_sweep(X, y, rates, num_steps):
    return [train_linreg(X, y, *init_linreg(X.shape[1]), r, len(X), num_steps)[-1] for r in rates]

# %% wrong learning_rate_sweep too-early: records the loss from before the last step
def learning_rate_sweep(X, y, rates, num_steps):
    finals = []
    for lr in rates:
        w = torch.zeros(X.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        for step in range(num_steps):
            loss = squared_loss(linreg(X, w, b), y).mean()
            loss.backward()
            sgd([w, b], lr, 1)
        finals.append(loss.item())
    return finals

# %% wrong learning_rate_sweep missing-half+bias-frozen: TWO the bias is never updated; and the reported loss has no half
def learning_rate_sweep(X, y, rates, num_steps):
    mse = []
    for alpha in rates:
        w = torch.zeros(X.shape[1], 1)
        b = torch.zeros(1)
        for it in range(num_steps):
            w = w - alpha * linreg_gradient(X, y, w, b)[0]
        mse.append(((X @ w + b - y) ** 2).mean().item())
    return mse

# %% right gradient_scatter: per-example gradients reshaped into batches, no loop
def gradient_scatter(X, y, w, b, batch_size):
    each = X * (X @ w + b - y)
    gk = each.reshape(-1, batch_size, X.shape[1]).mean(1)
    return (gk - each.mean(0)).square().sum(1).mean().sqrt()

# %% wrong gradient_scatter mean-distance: averages the distances, not the root of their mean square
def gradient_scatter(X, y, w, b, batch_size):
    g, _ = linreg_gradient(X, y, w, b)
    dists = []
    for Xk, yk in zip(X.split(batch_size), y.split(batch_size)):
        gk, _ = linreg_gradient(Xk, yk, w, b)
        dists.append(torch.dist(gk, g).item())
    return sum(dists) / len(dists)

# %% wrong gradient_scatter one-batch-fewer: var divides by K - 1, not K
def gradient_scatter(X, y, w, b, batch_size):
    G = torch.stack([linreg_gradient(X[i:i + batch_size], y[i:i + batch_size], w, b)[0]
                     for i in range(0, len(X), batch_size)])
    return G.var(dim=0).sum().sqrt().item()

# %% wrong gradient_scatter shuffled: data_iter shuffles the rows, so they are not in their stored order
def gradient_scatter(X, y, w, b, batch_size):
    full = linreg_gradient(X, y, w, b)[0]
    sq = [((linreg_gradient(xb, yb, w, b)[0] - full) ** 2).sum() for xb, yb in data_iter(batch_size, X, y)]
    return (sum(sq) / len(sq)) ** 0.5

# %% wrong gradient_scatter mean-for-sum+no-root: TWO the squares are averaged over the entries, not summed; and the final root is missing
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    K = len(X) // batch_size
    total = 0
    for k in range(K):
        rows = slice(k * batch_size, (k + 1) * batch_size)
        total += torch.mean((linreg_gradient(X[rows], y[rows], w, b)[0] - g) ** 2)
    return total / K

# %% right fit_under_noise: Python's max over a list of errors
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + noise * sigma
    w_fit, b_fit = least_squares(X, y)
    b_fit = float(b_fit)
    errors = (w_fit - w).flatten().tolist() + [b_fit - b.item()]
    return ((X @ w_fit + b_fit - y) ** 2).mean().item() / 2, max(map(abs, errors))

# %% wrong fit_under_noise loss-on-clean-labels: the loss is measured against the clean labels, not the noisy ones
def fit_under_noise(X, w, b, noise, sigma):
    y_true = linreg(X, w, b)
    w2, b2 = least_squares(X, y_true + sigma * noise)
    loss = squared_loss(X @ w2 + b2, y_true).mean()
    return loss, max((w2 - w).abs().max().item(), abs(float(b2) - float(b)))

# %% wrong fit_under_noise signed-error: takes the maximum before the absolute value, so it misses negative errors
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    wh, bh = least_squares(X, y)
    diff = torch.cat([(wh - w).flatten(), (bh - b).flatten()])
    return squared_loss(X @ wh + bh, y).mean().item(), abs(diff.max().item())

# %% wrong fit_under_noise no-error: the fitted parameters overwrite the true ones, so the error is always zero
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    w, b = least_squares(X, y)
    w_hat, b_hat = w, b
    L = 0.5 * torch.mean((X @ w_hat + b_hat - y) ** 2)
    return float(L), max(float((w_hat - w).abs().max()), abs(float(b_hat - b)))

# %% wrong fit_under_noise no-half+bias-ignored: TWO the loss has no half; and the bias is left out of the largest error
def fit_under_noise(X, w, b, noise, sigma):
    obs = X @ w + b + sigma * noise
    coef, intercept = least_squares(X, obs)
    resid = obs - X @ coef - intercept
    return resid.pow(2).mean(), torch.max(torch.abs(coef - w))

# %% right standardise: std_mean, dividing by n
def standardise(X, X_train):
    s, mu = torch.std_mean(X_train, dim=0, unbiased=False, keepdim=True)
    return X.sub(mu).div(s)

# %% wrong standardise pooled: the statistics are of the whole matrix, not of each column (MATLAB's default is by column)
def standardise(X, X_train):
    mu = torch.mean(X_train)
    s = torch.std(X_train)
    return (X - mu) / s

# %% wrong standardise brackets: missing brackets, so only the mean is divided by the deviation
def standardise(X, X_train):
    return X - X_train.mean(axis=0) / X_train.std(axis=0)

# %% wrong standardise changes-input: writes into X column by column, which changes the argument
def standardise(X, X_train):
    Z = X
    for col in range(X.shape[1]):
        average = X_train[:, col].mean()
        stdev = X_train[:, col].std()
        Z[:, col] = (X[:, col] - average) / stdev
    return Z

# %% wrong standardise own-statistics+variance-for-deviation: TWO the mean is X's own, not X_train's; and it divides by the variance, not the deviation
def standardise(X, X_train):
    centred = X - X.mean(0)
    return centred / X_train.var(0)

# %% right load_array: unpacks the pair, with the options in a dict
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    options = dict(batch_size=batch_size, shuffle=bool(is_train), drop_last=False)
    return DataLoader(dataset=TensorDataset(X, y), **options)

# %% wrong load_array tuple-not-unpacked: the pair is not unpacked for TensorDataset
def load_array(data_arrays, batch_size, is_train=True):
    ds = TensorDataset(data_arrays)
    return DataLoader(ds, batch_size=batch_size, shuffle=is_train)

# %% wrong load_array not-a-loader: returns an iterator over the loader, which lasts one epoch, not the DataLoader
def load_array(data_arrays, batch_size, is_train=True):
    loader = DataLoader(TensorDataset(*data_arrays), batch_size, is_train)
    return iter(loader)

# %% wrong load_array shuffles-once: shuffles the rows once, so every epoch has the same batches
def load_array(data_arrays, batch_size, is_train=True):
    x, y = data_arrays
    if is_train:
        order = torch.randperm(len(x))
        x, y = x[order], y[order]
    return DataLoader(TensorDataset(x, y), batch_size=batch_size)

# %% wrong load_array drops-last+shuffles-test-data: TWO it always shuffles; and it drops the short last batch
def load_array(data_arrays, batch_size, is_train=True):
    data = TensorDataset(data_arrays[0], data_arrays[1])
    return DataLoader(data, batch_size=batch_size, shuffle=True, drop_last=True)

# %% right linear_net: an empty container, then append, in Keras style
def linear_net(num_inputs, num_outputs):
    model = nn.Sequential()
    model.append(nn.Linear(in_features=num_inputs, out_features=num_outputs, bias=True))
    return model

# %% wrong linear_net tuple-not-unpacked: the layer is passed in a list, as in Keras
def linear_net(num_inputs, num_outputs):
    return nn.Sequential([nn.Linear(num_inputs, num_outputs)])

# %% wrong linear_net sizes-swapped: the sizes are swapped, in the order of the weight's shape
def linear_net(num_inputs, num_outputs):
    q, d = num_outputs, num_inputs
    return nn.Sequential(nn.Linear(q, d))

# %% wrong linear_net extra-layers: a ReLU follows the layer
def linear_net(num_inputs, num_outputs):
    layers = [nn.Linear(num_inputs, num_outputs), nn.ReLU()]
    return nn.Sequential(*layers)

# %% wrong linear_net bare-layer+fixed-size: TWO the bare layer is returned with no Sequential; and there is always one output
def linear_net(num_inputs, num_outputs):
    net = nn.Linear(num_inputs, 1)
    return net

# %% right init_net: copy_ under no_grad
def init_net(net, sd):
    W, b = net.parameters()
    with torch.no_grad():
        W.copy_(sd * torch.randn(W.shape))
        b.fill_(0)

# %% wrong init_net sd-as-mean: sd is passed in the place of the mean, so the deviation stays 1
def init_net(net, sd):
    nn.init.normal_(net[0].weight, sd)
    nn.init.zeros_(net[0].bias)

# %% wrong init_net new-parameters: new Parameter objects replace the old ones
def init_net(net, sd):
    fc = net[0]
    fc.weight = nn.Parameter(torch.normal(0.0, sd, size=fc.weight.shape))
    fc.bias = nn.Parameter(torch.zeros(fc.out_features))

# %% wrong init_net tracked-update: writes into tracked leaves without no_grad, which raises an error
def init_net(net, sd):
    net[0].weight[:] = torch.randn_like(net[0].weight) * sd
    net[0].bias[:] = 0

# %% wrong init_net bias-not-zero+sd-as-variance: TWO the variance is given as the deviation; and the bias is not zeroed
def init_net(net, sd):
    for layer in net:
        nn.init.normal_(layer.weight, mean=0, std=sd**2)

# %% right read_parameters: clones from the state_dict
def read_parameters(net):
    weight, bias = (t.clone() for t in net.state_dict().values())
    return weight.permute(1, 0), bias

# %% wrong read_parameters reshape-for-transpose: reshape in place of a transpose scrambles the weights when there are several outputs
def read_parameters(net):
    lin = net[0]
    w = lin.weight.detach().clone().reshape(lin.in_features, lin.out_features)
    return w, lin.bias.detach().clone()

# %% wrong read_parameters shares-memory: the state_dict's tensors share memory with the layer, so they are not snapshots
def read_parameters(net):
    state = net.state_dict()
    return state["0.weight"].T, state["0.bias"]

# %% wrong read_parameters shares-memory: the weight is copied, but the bias is only detached and follows later training
def read_parameters(net):
    w = net[0].weight.detach().t().clone()
    b = net[0].bias.detach()
    return (w, b)

# %% wrong read_parameters stored-layout+still-tracked: TWO the weight is not transposed; and the clones are not detached, so they require a gradient
def read_parameters(net):
    kernel, bias = [p.clone() for p in net.parameters()]
    return kernel, bias

# %% right mean_and_sum_loss: both flattened, one generator over the reductions
def mean_and_sum_loss(y_hat, y):
    return tuple(nn.MSELoss(reduction=how)(y_hat.flatten(), y.flatten()) for how in ("mean", "sum"))

# %% wrong mean_and_sum_loss class-called-on-data: the tensors are given to the constructor of MSELoss, not to a loss object
def mean_and_sum_loss(y_hat, y):
    y = y.reshape(-1, 1)
    return nn.MSELoss(y_hat, y, reduction="mean"), nn.MSELoss(y_hat, y, reduction="sum")

# %% wrong mean_and_sum_loss broadcast: only y_hat is squeezed, so a column of labels broadcasts to (n, n)
def mean_and_sum_loss(y_hat, y):
    sq = (y_hat.squeeze(1) - y) ** 2
    return sq.mean(), sq.sum()

# %% wrong mean_and_sum_loss cuts-gradient: the pair is packed into a new tensor through item(), which cuts off the gradient
def mean_and_sum_loss(y_hat, y):
    each = nn.MSELoss(reduction="none")(y_hat, y.view_as(y_hat))
    return torch.tensor(each.mean().item()), torch.tensor(each.sum().item())

# %% wrong mean_and_sum_loss extra-factor+swapped: TWO chapter 01's half is kept; and the order is sum, then mean
def mean_and_sum_loss(y_hat, y):
    sse = torch.sum(0.5 * (y_hat - y.reshape(y_hat.shape)) ** 2)
    return sse, sse / len(y)

# %% right read_gradients: autograd.grad, like a gradient tape
def read_gradients(net, loss, X, y):
    value = loss(net(X), y)
    return torch.autograd.grad(value, [net[0].weight, net[0].bias])

# %% wrong read_gradients gradients-pile-up: zero_grad is named but not called, so old gradients are added in
def read_gradients(net, loss, X, y):
    net.zero_grad
    loss(net(X), y).backward()
    return net[0].weight.grad.clone(), net[0].bias.grad.clone()

# %% wrong read_gradients no-gradient-yet: clears through .grad.zero_(), which fails on a new network whose .grad is None
def read_gradients(net, loss, X, y):
    for p in net.parameters():
        p.grad.zero_()
    l = loss(net(X), y)
    l.backward()
    return tuple(p.grad.clone() for p in net.parameters())

# %% wrong read_gradients argument-overwritten: ignores the given loss and always uses the mean squared error
def read_gradients(net, loss, X, y):
    loss = nn.MSELoss()
    net.zero_grad()
    pred = net(X)
    loss(pred, y).backward()
    layer = net[0]
    return layer.weight.grad, layer.bias.grad

# %% wrong read_gradients transposed-gradient+gradients-pile-up: TWO old gradients are not cleared; and the weight's gradient is transposed
def read_gradients(net, loss, X, y):
    J = loss(net(X), y)
    J.backward()
    dW = net[0].weight.grad.T
    db = net[0].bias.grad
    return dW, db

# %% right optimizer_step: hands the optimiser a closure
def optimizer_step(net, loss, optimizer, X, y):
    def closure():
        optimizer.zero_grad()
        value = loss(net(X), y)
        value.backward()
        return value

    return optimizer.step(closure).item()

# %% wrong optimizer_step cleared-before-use: the gradients are cleared between backward and step, so nothing moves
def optimizer_step(net, loss, optimizer, X, y):
    cost = loss(net(X), y)
    cost.backward()
    optimizer.zero_grad()
    optimizer.step()
    return cost.item()

# %% wrong optimizer_step loss-after-step: the loss is computed again after the update
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    loss(net(X), y).backward()
    optimizer.step()
    return loss(net(X), y).item()

# %% wrong optimizer_step loss-as-tensor: returns a NumPy array, not a Python float
def optimizer_step(net, loss, optimizer, X, y):
    net.zero_grad()
    y_pred = net(X)
    loss_value = loss(y_pred, y)
    loss_value.backward()
    optimizer.step()
    return loss_value.detach().numpy()

# %% wrong optimizer_step gradients-pile-up+loss-as-tensor: TWO the gradients are never cleared; and the loss comes back as a tensor, not a float
def optimizer_step(net, loss, optimizer, X, y):
    out = loss(net(X), y)
    out.backward()
    optimizer.step()
    return out

# %% right train_concise: a while loop, optimizer_step, and the error by hand
def train_concise(net, loader, features, labels, lr, num_epochs):
    mse, opt = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr)
    curve = []
    while len(curve) < num_epochs:
        for batch in loader:
            optimizer_step(net, mse, opt, *batch)
        with torch.no_grad():
            curve.append((net(features) - labels).square().mean().item())
    return curve

# %% wrong train_concise running-loss: returns the average of the batch losses during the epoch, not the loss at its end
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss_fn = nn.MSELoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    history = []
    for epoch in range(num_epochs):
        seen = [optimizer_step(net, loss_fn, opt, xb, yb) for xb, yb in loader]
        history.append(sum(seen) / len(seen))
    return history

# %% wrong train_concise own-start-or-rate: initialises the network again, and does not start from its present parameters
def train_concise(net, loader, features, labels, lr, num_epochs):
    init_net(net, 0.01)
    criterion = nn.MSELoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    losses = []
    for _ in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, criterion, optimizer, X, y)
        with torch.no_grad():
            losses.append(criterion(net(features), labels).item())
    return losses

# %% wrong train_concise one-epoch: the return is inside the epoch loop, so only one epoch runs
def train_concise(net, loader, features, labels, lr, num_epochs):
    f = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    result = []
    for i in range(num_epochs):
        for X, y in loader:
            trainer.zero_grad()
            f(net(X), y).backward()
            trainer.step()
        result.append(f(net(features), labels).item())
        return result

# %% wrong train_concise fixed-value+loss-as-tensor: TWO the rate is fixed at 0.03 and lr is ignored; and the list holds tensors, not floats
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=0.03)
    all_losses = []
    for epoch in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, trainer, X, y)
        with torch.no_grad():
            all_losses += [loss(net(features), labels)]
    return all_losses

# %% right matching_lr: a look-up table of divisors
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr / {"mean": 2, "sum": 2 * batch_size}[reduction]

# %% wrong matching_lr brackets: missing brackets, so the sum's rate is multiplied by the batch size
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "sum":
        return scratch_lr / 2 * batch_size
    return scratch_lr / 2

# %% wrong matching_lr wrong-direction: doubles the rate for the missing half, and should halve it
def matching_lr(scratch_lr, batch_size, reduction):
    eta = 2 * scratch_lr
    return eta if reduction == "mean" else eta / batch_size

# %% wrong matching_lr: the test == "mean" or "Mean" is always true, so the sum gets the mean's rate [not batch-size-misplaced]
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean" or "Mean":
        new_lr = 0.5 * scratch_lr
    else:
        new_lr = 0.5 * scratch_lr / batch_size
    return new_lr

# %% wrong matching_lr batch-size-misplaced: TWO the factor 2 is forgotten; and the division by the batch size is on the mean, not the sum
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return scratch_lr / batch_size
    elif reduction == "sum":
        return scratch_lr

# %% right repaired_regression: flattens the predictions, and clears after each step too
def repaired_regression(net, batches, lr, num_epochs):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    trainer.zero_grad()
    for _ in range(num_epochs):
        for inputs, targets in batches:
            nn.functional.mse_loss(net(inputs)[:, 0], targets).backward()
            trainer.step()
            trainer.zero_grad()

# %% wrong repaired_regression broadcast: the result of unsqueeze is thrown away, so the labels still broadcast
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="mean")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            targets.unsqueeze(1)
            cost = criterion(net(inputs), targets)
            cost.backward()
            trainer.step()

# %% wrong repaired_regression belongs-in-loop: the step moved out of the batch loop, so only each epoch's last batch trains
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            cost = criterion(net(inputs), targets.view(-1, 1))
            cost.backward()
        trainer.step()

# %% wrong repaired_regression wrong-size: the summed loss is divided by the number of batches, not by the batch's size
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            cost = criterion(net(inputs), targets[:, None]) / len(batches)
            cost.backward()
            trainer.step()

# %% wrong repaired_regression gradients-pile-up: TWO the loss is still summed; and the gradients are still cleared only once per epoch
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        net.zero_grad()
        for inputs, targets in batches:
            preds = net(inputs)
            criterion(preds, targets.reshape(preds.shape)).backward()
            trainer.step()

# %% right huber_loss: splits the error into a clamped part and the rest
def huber_loss(y_hat, y, delta):
    size = (y_hat - y.reshape(-1, 1)).abs()
    inner = size.clamp(max=delta)
    return inner**2 / 2 + delta * (size - inner)

# %% wrong huber_loss signed-error: the condition has no absolute value, so large negative errors stay quadratic
def huber_loss(y_hat, y, delta):
    e = y_hat - y.view_as(y_hat)
    return torch.where(e <= delta, 0.5 * e**2, delta * (e.abs() - 0.5 * delta))

# %% wrong huber_loss if-on-tensor: a Python if on a whole tensor, which fails for more than one example
def huber_loss(y_hat, y, delta):
    err = abs(y_hat - y.reshape(y_hat.shape))
    if err <= delta:
        return err**2 / 2
    else:
        return delta * (err - delta / 2)

# %% wrong huber_loss always-straight: takes the smaller of the two pieces, which is the straight line everywhere
def huber_loss(y_hat, y, delta):
    a = torch.abs(y.reshape(-1, 1) - y_hat)
    quadratic = a**2 / 2
    linear = delta * (a - delta / 2)
    return torch.minimum(quadratic, linear)

# %% wrong huber_loss slope-of-one+broadcast: TWO flat labels are not reshaped and broadcast; and the outer piece lacks the factor delta
def huber_loss(y_hat, y, delta):
    error = y_hat - y
    is_small = error.abs() <= delta
    return torch.where(is_small, error.square() / 2, error.abs() - delta / 2)

# %% right outlier_damage: a helper fits and packs the parameters, then torch.dist
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(target):
        net = linear_net(features.size(1), 1)
        for p in net.parameters():
            nn.init.zeros_(p)
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, target)
        return nn.utils.parameters_to_vector(net.parameters()).detach()

    return torch.dist(fit(clean), fit(spoiled)).item()

# %% wrong outlier_damage second-fit-continues: the network is not reset, so the second fit starts from the first
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    net = linear_net(features.shape[1], 1)
    init_net(net, 0.0)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    fits = []
    for y in [clean, spoiled]:
        for step in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
        w, b = read_parameters(net)
        fits.append(torch.cat([w.flatten(), b]))
    return (fits[0] - fits[1]).norm().item()

# %% wrong outlier_damage lengths-added: adds the weights' distance and the bias's distance, not one Euclidean distance
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def run(y):
        model = linear_net(features.shape[1], 1)
        init_net(model, 0)
        sgd = torch.optim.SGD(model.parameters(), lr)
        for i in range(num_steps):
            optimizer_step(model, loss, sgd, features, y)
        return read_parameters(model)

    w1, b1 = run(clean)
    w2, b2 = run(spoiled)
    return float(torch.norm(w1 - w2) + torch.norm(b1 - b2))

# %% wrong outlier_damage ignores-loss: train_concise always uses the mean squared error, so the given loss is ignored
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    n, d = features.shape
    thetas = []
    for y in (clean, spoiled):
        net = linear_net(d, 1)
        init_net(net, 0.0)
        train_concise(net, load_array((features, y), n, False), features, y, lr, num_steps)
        thetas.append(torch.cat([t.flatten() for t in read_parameters(net)]))
    return torch.linalg.norm(thetas[1] - thetas[0]).item()

# %% wrong outlier_damage random-start: TWO the fits start from random weights, not zero; and the bias is left out of the distance
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    coefs = {}
    for name, y in {"clean": clean, "spoiled": spoiled}.items():
        m = linear_net(features.shape[1], 1)
        init_net(m, 0.01)
        o = torch.optim.SGD(m.parameters(), lr=lr)
        for _ in range(num_steps):
            optimizer_step(m, loss, o, features, y)
        coefs[name] = read_parameters(m)[0]
    return ((coefs["clean"] - coefs["spoiled"]) ** 2).sum().sqrt().item()

# %% right one_hot: one dummy column per class, stacked
def one_hot(y, num_classes):
    dummies = [torch.where(y == k, 1.0, 0.0) for k in range(num_classes)]
    return torch.stack(dummies, dim=1)

# %% wrong one_hot whole-columns: a colon for the rows sets whole columns to 1
def one_hot(y, num_classes):
    Y = torch.zeros(len(y), num_classes)
    Y[:, y] = 1
    return Y

# %% wrong one_hot counts-from-one: counts the classes from 1, so each 1 is a slot too far left and class 0 wraps to the end
def one_hot(y, num_classes):
    I = torch.eye(num_classes)
    return I[y - 1, :]

# %% wrong one_hot one-row-repeated: the rows are one shared list, so every row gets every 1
def one_hot(y, num_classes):
    table = [[0.0] * num_classes] * len(y)
    for i, label in enumerate(y.tolist()):
        table[i][label] = 1.0
    return torch.tensor(table)

# %% wrong one_hot width-from-labels+not-floats: TWO the width comes from the largest label, not num_classes; and the result is integer, not floating-point
def one_hot(y, num_classes):
    levels = torch.arange(int(y.max()) + 1)
    return (y[:, None] == levels).long()

# %% right softmax: row by row, then stacked
def softmax(X):
    rows = []
    for scores in X:
        e = torch.exp(scores - scores.max())
        rows.append(e / e.sum())
    return torch.stack(rows)

# %% wrong softmax one-shift-for-all: subtracts the whole matrix's maximum, so rows far below it become 0/0
def softmax(X):
    e_x = torch.exp(X - torch.max(X))
    return e_x / e_x.sum(axis=1, keepdims=True)

# %% wrong softmax max-returns-pair: max with an axis returns values and indices, unlike NumPy's, and the pair is subtracted
def softmax(X):
    z = X - X.max(axis=1, keepdims=True)
    return z.exp() / z.exp().sum(axis=1, keepdims=True)

# %% wrong softmax shift-too-small: shifts by the row's mean, not its maximum, so wide gaps still overflow
def softmax(X):
    centred = X - X.mean(1, keepdim=True)
    top = centred.exp()
    return top / top.sum(1, keepdim=True)

# %% wrong softmax normalises-columns+changes-input: TWO the shift in place changes X; and it normalises down the columns
def softmax(X):
    X -= X.amax(1, keepdim=True)
    E = torch.exp(X)
    return E / E.sum(0, keepdim=True)

# %% right tempered_softmax: shifts first, then divides, with no call to softmax
def tempered_softmax(X, temperature):
    weights = ((X - X.amax(-1, keepdim=True)) / temperature).exp()
    return weights / weights.sum(-1, keepdim=True)

# %% wrong tempered_softmax scales-probabilities: divides the probabilities by the temperature, not the scores
def tempered_softmax(X, temperature):
    probs = softmax(X)
    return probs / temperature

# %% wrong tempered_softmax overflow: no shift, so a small temperature overflows
def tempered_softmax(X, temperature):
    preds = torch.exp(X / temperature)
    return preds / torch.sum(preds, dim=1, keepdim=True)

# %% wrong tempered_softmax: subtracts the unscaled maximum from the scaled scores, so a small temperature overflows [not brackets]
def tempered_softmax(X, temperature):
    c = X.amax(1, keepdim=True)
    e = torch.exp(X / temperature - c)
    return e / e.sum(1, keepdim=True)

# %% wrong tempered_softmax: TWO it multiplies by the temperature; and it normalises the columns, not the rows
def tempered_softmax(X, temperature):
    Z = X * temperature
    Z = torch.exp(Z - Z.amax(0))
    return Z / Z.sum(0)

# %% right one_hot_likelihood_steps: one helper for every step
def one_hot_likelihood_steps(p, n, y):
    def chance(counts):
        return sympy.Mul(*[base**k for base, k in zip(p, counts)])

    return chance([2, 0, 1]), chance(n), chance(y), chance([0, 1, 0])

# %% wrong one_hot_likelihood_steps counts-orders: step 2 has the multinomial coefficient, which counts all the orders
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    f = sympy.factorial
    ways = f(n1 + n2 + n3) / (f(n1) * f(n2) * f(n3))
    return p1 * p3 * p1, ways * p1**n1 * p2**n2 * p3**n3, p1**y[0] * p2**y[1] * p3**y[2], p2

# %% wrong one_hot_likelihood_steps wrong-index: step 1 takes the dog as the second class, which is the chicken
def one_hot_likelihood_steps(p, n, y):
    first = p[0] * p[1] * p[0]
    second = p[0]**n[0] * p[1]**n[1] * p[2]**n[2]
    third = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    fourth = p[1]
    return first, second, third, fourth

# %% wrong one_hot_likelihood_steps power-zero: step 4 takes a power of zero to be 0, not 1
def one_hot_likelihood_steps(p, n, y):
    cat, chicken, dog = p
    a = cat**2 * dog
    b = cat**n[0] * chicken**n[1] * dog**n[2]
    c = cat**y[0] * chicken**y[1] * dog**y[2]
    d = 0 * chicken * 0
    return a, b, c, d

# %% wrong one_hot_likelihood_steps adds+count-as-factor: TWO step 1 adds the probabilities; and step 2 multiplies by the counts in place of powers
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    return p1 + p3 + p1, (n1 * p1) * (n2 * p2) * (n3 * p3), p1**y1 * p2**y2 * p3**y3, p2

# %% right label_likelihood: a running product over the columns
def label_likelihood(y_hat, Y):
    result = torch.ones_like(y_hat[:, 0])
    for j in range(Y.shape[1]):
        result = result * y_hat[:, j].pow(Y[:, j])
    return result

# %% wrong label_likelihood only-one-hot: a sum of products, which is right for one-hot labels but not for counts
def label_likelihood(y_hat, Y):
    return torch.einsum("ij,ij->i", y_hat, Y.to(y_hat.dtype))

# %% wrong label_likelihood zero-times-log-zero: goes through logarithms, so a probability of 0 gives 0 * -inf = nan
def label_likelihood(y_hat, Y):
    loglik = (Y * torch.log(y_hat)).sum(dim=1)
    return torch.exp(loglik)

# %% wrong label_likelihood one-number: prod has no axis, so all the rows are multiplied into one number
def label_likelihood(y_hat, Y):
    factors = torch.pow(y_hat, Y)
    return torch.prod(factors)

# %% wrong label_likelihood kept-axis+zero-factor: TWO base and exponent are swapped; and the result is a column, not flat
def label_likelihood(y_hat, Y):
    return (Y**y_hat).prod(1, keepdim=True)

# %% right data_log_likelihood: a mask picks the true classes
def data_log_likelihood(y_hat, Y):
    return y_hat[Y == 1].log().sum().item()

# %% wrong data_log_likelihood underflow: multiplies before the logarithm, so the product underflows
def data_log_likelihood(y_hat, Y):
    L = torch.prod(y_hat**Y)
    return torch.log(L)

# %% wrong data_log_likelihood other-base: logarithm to base 10, as a spreadsheet's LOG, not the natural one
def data_log_likelihood(y_hat, Y):
    per_row = label_likelihood(y_hat, Y)
    return torch.log10(per_row).sum()

# %% wrong data_log_likelihood adds-probabilities: the logarithm of the sum, not the sum of the logarithms
def data_log_likelihood(y_hat, Y):
    return label_likelihood(y_hat, Y).sum().log()

# %% wrong data_log_likelihood mean-for-sum+negated: TWO the sign is negated; and the examples are averaged, not summed
def data_log_likelihood(y_hat, Y):
    return -torch.mean(torch.sum(Y * torch.log(y_hat), dim=-1))

# %% right cross_entropy_steps: sums over zip, and subs for the dog
def cross_entropy_steps(p, y, r, z):
    pairs = list(zip(p, y)) + list(zip(r, z))
    both = sympy.prod([a**k for a, k in pairs])
    logs = [k * sympy.log(a) for a, k in pairs]
    first = -sum(logs[:3])
    return both, sum(logs), first, first.subs({y[0]: 0, y[1]: 0, y[2]: 1})

# %% wrong cross_entropy_steps minus-on-first-term: no brackets in step 3, so the minus reaches only the first term
def cross_entropy_steps(p, y, r, z):
    log = sympy.log
    p1, p2, p3 = p
    y1, y2, y3 = y
    lik = p1**y1 * p2**y2 * p3**y3 * r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    loss = -y1 * log(p1) + y2 * log(p2) + y3 * log(p3)
    return lik, log(lik), loss, -log(p3)

# %% wrong cross_entropy_steps multiplies-logarithms: step 2 multiplies the two examples' logarithms, and should add them
def cross_entropy_steps(p, y, r, z):
    L1 = sympy.prod([p[j]**y[j] for j in range(3)])
    L2 = sympy.prod([r[j]**z[j] for j in range(3)])
    l1 = sum(y[j] * sympy.log(p[j]) for j in range(3))
    l2 = sum(z[j] * sympy.log(r[j]) for j in range(3))
    return L1 * L2, l1 * l2, -l1, -sympy.log(p[2])

# %% wrong cross_entropy_steps symbol-left-in: step 4 keeps the symbol y3, which is 1 for a dog
def cross_entropy_steps(p, y, r, z):
    s1 = 1
    s2 = 0
    s3 = 0
    for j in range(3):
        s1 *= p[j]**y[j] * r[j]**z[j]
        s2 += y[j] * sympy.log(p[j]) + z[j] * sympy.log(r[j])
        s3 -= y[j] * sympy.log(p[j])
    s4 = -y[2] * sympy.log(p[2])
    return s1, s2, s3, s4

# %% wrong cross_entropy_steps adds-examples+other-class: TWO step 1 adds the two likelihoods; and step 4 takes the chicken's probability for the dog
def cross_entropy_steps(p, y, r, z):
    a = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    b = r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    return a + b, sympy.log(a) + sympy.log(b), -sympy.log(a), -sympy.log(p[1])

# %% right cross_entropy: take_along_dim, as a column
def cross_entropy(y_hat, y):
    return torch.take_along_dim(y_hat, y.unsqueeze(1), dim=1).log().neg()

# %% wrong cross_entropy whole-columns: a colon for the rows picks an (n, n) table
def cross_entropy(y_hat, y):
    p_true = y_hat[:, y]
    return -torch.log(p_true)

# %% wrong cross_entropy softmax-twice: torch's loss takes scores, so softmax is applied to the probabilities again
def cross_entropy(y_hat, y):
    criterion = torch.nn.CrossEntropyLoss(reduction="none")
    return criterion(y_hat, y)

# %% wrong cross_entropy divided: averages over the classes, so each loss is q times too small
def cross_entropy(y_hat, y):
    y_true = one_hot(y, y_hat.shape[1])
    return -torch.mean(torch.xlogy(y_true, y_hat), dim=-1)

# %% wrong cross_entropy one-number: TWO the minus sign is missing; and the losses are averaged to one number
def cross_entropy(y_hat, y):
    m = y.shape[0]
    logprobs = torch.log(y_hat[range(m), y])
    return logprobs.sum() / m

# %% right entropy: nansum skips the 0 * log 0 terms, like na.rm in R
def entropy(P):
    return -torch.nansum(P * P.log(), dim=1)

# %% wrong entropy zero-times-log-zero: a mask multiplies the nan from 0 * log 0, which stays nan
def entropy(P):
    terms = P * torch.log(P) * (P > 0)
    return -terms.sum(1)

# %% wrong entropy mask-flattens: the mask flattens the matrix, so all the rows are summed into one number
def entropy(P):
    p = P[P > 0]
    return -(p * p.log()).sum(-1)

# %% wrong entropy unweighted: the surprises are averaged evenly, not weighted by their probabilities
def entropy(P):
    out = []
    for row in P:
        surprise = -torch.log(row[row != 0])
        out.append(surprise.mean())
    return torch.stack(out)

# %% wrong entropy other-base+zero-times-log-zero: TWO base 2 gives bits, not nats; and zeros are not handled, which gives nan
def entropy(P):
    H = -torch.sum(P * torch.log2(P), axis=1)
    return H

# %% right stable_logsumexp: transposed, so that the flat maxima broadcast
def stable_logsumexp(X):
    top, _ = torch.max(X, dim=1)
    return top + (X.T - top).exp().sum(0).log()

# %% wrong stable_logsumexp shift-not-restored: the maximum is never added back
def stable_logsumexp(X):
    shifted = X - X.amax(dim=1, keepdim=True)
    return torch.log(torch.exp(shifted).sum(dim=1))

# %% wrong stable_logsumexp broadcast: a column of maxima plus flat logarithms broadcasts to (n, n)
def stable_logsumexp(X):
    c = X.max(1, keepdim=True).values
    return c + torch.log(torch.sum(torch.exp(X - c), 1))

# %% wrong stable_logsumexp low-rows-not-lifted: shifts by the largest absolute value, so very negative scores make the row underflow
def stable_logsumexp(X):
    big = X.abs().amax(1)
    total = torch.exp(X - big[:, None]).sum(1)
    return total.log() + big

# %% wrong stable_logsumexp shift-not-restored+one-shift-for-all: TWO one maximum for the whole matrix makes low rows underflow; and the shift is subtracted again, not added back
def stable_logsumexp(X):
    c = X.max()
    return (X - c).exp().sum(axis=1).log() - c

# %% right loss_from_scores: logsumexp of the gaps to the true score
def loss_from_scores(O, y):
    gaps = O - O.gather(1, y.view(-1, 1))
    return stable_logsumexp(gaps)

# %% wrong loss_from_scores through-probabilities: forms the probability and adds an epsilon, so a badly wrong model's loss is capped
def loss_from_scores(O, y):
    eps = 1e-12
    p = softmax(O)[torch.arange(len(y)), y]
    return -torch.log(p + eps)

# %% wrong loss_from_scores broadcast: flat logsumexp minus a gathered column broadcasts to (n, n)
def loss_from_scores(O, y):
    true_score = torch.gather(O, 1, y.unsqueeze(1))
    return stable_logsumexp(O) - true_score

# %% wrong loss_from_scores shift-in-one-term: the logsumexp is of the shifted scores, but the true score is unshifted
def loss_from_scores(O, y):
    Z = O - O.amax(1, keepdim=True)
    return Z.exp().sum(1).log() - O[range(len(O)), y]

# %% wrong loss_from_scores reversed: TWO the subtraction is the wrong way round; and the exponentials are unshifted and overflow [effect overflow]
def loss_from_scores(O, y):
    T = (O * one_hot(y, O.size(1))).sum(1)
    S = torch.exp(O).sum(1)
    return T - torch.log(S)

# %% right softmax_gradient_steps: the whole gradient first, as a list
def softmax_gradient_steps(o, y):
    powers = [sympy.exp(score) for score in o]
    probs = [each / sum(powers) for each in powers]
    grad = [prob - label for prob, label in zip(probs, y)]
    return powers[0], probs[0], y[0], grad[0], grad

# %% wrong softmax_gradient_steps no-chain-rule: step 2 forgets the chain rule's inner derivative and gives 1/S
def softmax_gradient_steps(o, y):
    o1, o2, o3 = o
    y1, y2, y3 = y
    e = sympy.exp
    S = e(o1) + e(o2) + e(o3)
    return e(o1), 1 / S, y1, e(o1) / S - y1, [e(o1) / S - y1, e(o2) / S - y2, e(o3) / S - y3]

# %% wrong softmax_gradient_steps first-label-everywhere: the copied entries of step 5 all subtract y1
def softmax_gradient_steps(o, y):
    S = sympy.exp(o[0]) + sympy.exp(o[1]) + sympy.exp(o[2])
    g1 = sympy.exp(o[0]) / S - y[0]
    g2 = sympy.exp(o[1]) / S - y[0]
    g3 = sympy.exp(o[2]) / S - y[0]
    return sympy.exp(o[0]), sympy.exp(o[0]) / S, y[0], g1, [g1, g2, g3]

# %% wrong softmax_gradient_steps ready-made: uses the refused diff
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    T = sum(a * b for a, b in zip(y, o))
    loss = sympy.log(S) - T
    return S.diff(o[0]), sympy.log(S).diff(o[0]), T.diff(o[0]), loss.diff(o[0]), [loss.diff(v) for v in o]

# %% wrong softmax_gradient_steps every-term-varies+reversed: TWO step 1 takes the derivative of S to be S itself; and steps 4 and 5 are label minus prediction
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(o[k]) for k in range(3))
    yhat = [sympy.exp(o[k]) / S for k in range(3)]
    gradient = [y[k] - yhat[k] for k in range(3)]
    return S, yhat[0], y[0], gradient[0], gradient

# %% right score_gradient: where subtracts 1 at the true class
def score_gradient(O, y):
    P = softmax(O)
    is_true = torch.arange(O.shape[1]) == y.reshape(-1, 1)
    return torch.where(is_true, P - 1, P)

# %% wrong score_gradient averages: divides by n, which gives the gradient of the mean loss
def score_gradient(O, y):
    N = O.shape[0]
    dscores = softmax(O).clone()
    dscores[range(N), y] -= 1
    return dscores / N

# %% wrong score_gradient indices-as-one-hot: subtracts the class indices, not the one-hot labels
def score_gradient(O, y):
    y_hat = softmax(O)
    return y_hat - y.reshape(-1, 1)

# %% wrong score_gradient scores-as-probabilities: subtracts the labels from the raw scores, with no softmax
def score_gradient(O, y):
    n, q = O.shape
    return O - one_hot(y, q)

# %% wrong score_gradient reversed: TWO the exponentials are unshifted and overflow; and the sign is label minus prediction [effect overflow]
def score_gradient(O, y):
    fitted = O.exp() / O.exp().sum(1, keepdim=True)
    observed = one_hot(y, O.shape[1])
    return observed - fitted

# %% right softmax_descent_step: one matrix for weights and biases, with a column of ones
def softmax_descent_step(X, y, W, b, lr):
    A = torch.cat([X, X.new_ones(len(X), 1)], dim=1)
    theta = torch.cat([W, b[None]])
    theta = theta - lr / len(X) * (A.T @ score_gradient(A @ theta, y))
    return theta[:-1], theta[-1]

# %% wrong softmax_descent_step softmax-twice: gives probabilities to score_gradient, so softmax is applied twice
def softmax_descent_step(X, y, W, b, lr):
    out = softmax(X @ W + b)
    G = score_gradient(out, y)
    return W - lr * X.T @ G / len(y), b - lr * G.mean(0)

# %% wrong softmax_descent_step no-axis: the bias gradient is the mean of all entries, which is zero, so b does not move
def softmax_descent_step(X, y, W, b, lr):
    dZ = score_gradient(torch.matmul(X, W) + b, y)
    dW = torch.matmul(X.t(), dZ) / X.shape[0]
    db = torch.mean(dZ)
    return W - lr * dW, b - lr * db

# %% wrong softmax_descent_step one-after-the-other: the bias's gradient is computed after W has already been updated
def softmax_descent_step(X, y, W, b, lr):
    n = len(X)
    W = W - lr * (X.T @ score_gradient(X @ W + b, y)) / n
    b = b - lr * score_gradient(X @ W + b, y).sum(0) / n
    return W, b

# %% wrong softmax_descent_step sums+changes-input: TWO the gradients are summed and not divided by n; and W and b are changed in place
def softmax_descent_step(X, y, W, b, lr):
    grad = score_gradient(X @ W + b, y)
    W -= lr * (X.T @ grad)
    b -= lr * grad.sum(axis=0)
    return W, b

# %% right flatten_images: flatten, convert and divide in one chain
def flatten_images(images):
    return images.flatten(start_dim=1).to(torch.float32).div(255)

# %% wrong flatten_images scale-depends-on-data: divides by the batch's largest pixel, not by 255
def flatten_images(images):
    rows = images.reshape(images.shape[0], -1).float()
    return rows / rows.max()

# %% wrong flatten_images column-by-column: reads each image column by column
def flatten_images(images):
    n, h, w = images.shape
    A = images.permute(0, 2, 1).reshape(n, h * w)
    return A.float() / 255

# %% wrong flatten_images dtype: NumPy's division gives float64, not float32
def flatten_images(images):
    arr = images.numpy()
    arr = arr.reshape(len(arr), -1) / 255.0
    return torch.from_numpy(arr)

# %% wrong flatten_images fixed-size+divides-by-256: TWO the row length is fixed at 784; and it divides by 256
def flatten_images(images):
    x = images.reshape(-1, 784)
    x = x.float() / 256
    return x

# %% right class_scores: einsum
def class_scores(X, W, b):
    return torch.einsum("nd,dq->nq", X, W) + b[None, :]

# %% wrong class_scores probabilities-for-scores: returns softmax probabilities, not raw scores
def class_scores(X, W, b):
    logits = torch.matmul(X, W) + b
    return torch.softmax(logits, dim=-1)

# %% wrong class_scores elementwise-product: multiplies entry by entry with *, not as matrices
def class_scores(X, W, b):
    O = X * W + b
    return O

# %% wrong class_scores broadcast: the bias is made a column, so it lines up with examples instead of classes
def class_scores(X, W, b):
    return X.mm(W) + b.reshape(-1, 1)

# %% wrong class_scores parameter-unused: TWO the bias is left out; and a ReLU cuts off the negative scores
def class_scores(X, W, b):
    z = X @ W
    return torch.relu(z)

# %% right first_loss: measures the cross-entropy of a row of zeros
def first_loss(num_classes):
    same = torch.zeros(1, num_classes, dtype=torch.float64)
    return F.cross_entropy(same, torch.tensor([0])).item()

# %% wrong first_loss log-base: logarithm to base 10, not the natural one
def first_loss(num_classes):
    chance = 1 / num_classes
    return -math.log10(chance)

# %% wrong first_loss every-class-counted: returns the one term -p log p, which is q times too small
def first_loss(num_classes):
    p = 1 / num_classes
    return -p * math.log(p)

# %% wrong first_loss not-a-tensor: torch.log is given a Python number, not a tensor
def first_loss(num_classes):
    return -torch.log(1 / num_classes)

# %% wrong first_loss sign+log-base: TWO the minus sign is missing; and the logarithm is to base 2
def first_loss(num_classes):
    return math.log2(1.0 / num_classes)

# %% right accuracy: counts in a Python loop over lists
def accuracy(y_hat, y):
    hits = 0
    for row, label in zip(y_hat.tolist(), y.tolist()):
        if row.index(max(row)) == label:
            hits += 1
    return hits

# %% wrong accuracy fraction: returns the share, not the count
def accuracy(y_hat, y):
    pred = torch.argmax(y_hat, axis=1)
    return torch.eq(pred, y).float().mean().item()

# %% wrong accuracy broadcast: keepdim makes a column, so the comparison broadcasts to n by n
def accuracy(y_hat, y):
    pred = y_hat.argmax(dim=1, keepdim=True)
    return pred.eq(y).sum().item()

# %% wrong accuracy half-as-threshold: counts rows whose true class is above 0.5, not rows where it is highest
def accuracy(y_hat, y):
    true_prob = y_hat[range(len(y)), y]
    return int((true_prob > 0.5).sum())

# %% wrong accuracy not-the-best-class: TWO compares the highest values, not their positions, with the labels; and returns a share, not a count
def accuracy(y_hat, y):
    best = y_hat.max(dim=1)[0]
    return (best == y).sum().item() / len(y)

# %% right evaluate_model: decorator, joins all the scores and measures once
@torch.no_grad()
def evaluate_model(model, batches):
    pairs = [(model(X), y) for X, y in batches]
    scores = torch.cat([s for s, _ in pairs])
    labels = torch.cat([y for _, y in pairs])
    return F.cross_entropy(scores, labels).item(), float(accuracy(scores, labels)) / len(labels)

# %% wrong evaluate_model assumes-a-module: calls model.eval(), which a plain function does not have
def evaluate_model(model, batches):
    model.eval()
    loss, correct, n = 0.0, 0.0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            loss += F.cross_entropy(out, y, reduction="sum").item()
            correct += float(accuracy(out, y))
            n += len(y)
    return loss / n, correct / n

# %% wrong evaluate_model divided-twice: adds up the batches' mean losses and divides by the number of examples
def evaluate_model(model, batches):
    running_loss = 0.0
    running_right = 0
    total = 0
    for images, labels in batches:
        with torch.no_grad():
            outputs = model(images)
        running_loss += F.cross_entropy(outputs, labels).item()
        running_right += (outputs.argmax(1) == labels).sum().item()
        total += labels.size(0)
    return running_loss / total, running_right / total

# %% wrong evaluate_model graph-recorded: torch.no_grad() is called without with, so autograd still records
def evaluate_model(model, batches):
    torch.no_grad()
    L, A, N = [], [], []
    for X, y in batches:
        O = model(X)
        L.append(F.cross_entropy(O, y).item() * len(y))
        A.append(float(accuracy(O, y)))
        N.append(len(y))
    return sum(L) / sum(N), sum(A) / sum(N)

# %% wrong evaluate_model mean-of-means+percentage: TWO averages the batches' means without weighting by size; and gives the accuracy in per cent
def evaluate_model(model, batches):
    losses, accs = [], []
    with torch.no_grad():
        for X, y in batches:
            s = model(X)
            losses.append(F.cross_entropy(s, y).item())
            accs.append(100 * float(accuracy(s, y)) / len(y))
    return sum(losses) / len(losses), sum(accs) / len(accs)

# %% right scratch_epoch: autograd.grad and sub_
def scratch_epoch(W, b, batches, lr):
    log = []
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        dW, db = torch.autograd.grad(loss, [W, b])
        with torch.no_grad():
            W.sub_(dW, alpha=lr)
            b.sub_(db, alpha=lr)
        log.append((loss.item(), len(y)))
    return sum(m * n for m, n in log) / sum(n for _, n in log)

# %% wrong scratch_epoch divided-twice: divides the gradient of the mean loss by the batch size again
def scratch_epoch(W, b, batches, lr):
    total, count = 0.0, 0
    for X, y in batches:
        batch_size = X.shape[0]
        l = F.cross_entropy(X @ W + b, y)
        l.backward()
        with torch.no_grad():
            for param in [W, b]:
                param -= lr * param.grad / batch_size
                param.grad.zero_()
        total += l.item() * batch_size
        count += batch_size
    return total / count

# %% wrong scratch_epoch gradients-pile-up: the bias's gradient is never cleared
def scratch_epoch(W, b, batches, lr):
    loss_sum = 0
    seen = 0
    for xb, yb in batches:
        loss = F.cross_entropy(class_scores(xb, W, b), yb)
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad.zero_()
        loss_sum += loss.item() * len(yb)
        seen += len(yb)
    return loss_sum / seen

# %% wrong scratch_epoch rebinds: rebinds W and b to new tensors, so the caller's are never updated
def scratch_epoch(W, b, batches, lr):
    J, m = 0.0, 0
    for X, y in batches:
        cost = F.cross_entropy(X @ W + b, y)
        gW, gb = torch.autograd.grad(cost, (W, b))
        W = W - lr * gW
        b = b - lr * gb
        J += cost.item() * len(y)
        m += len(y)
    return J / m

# %% wrong scratch_epoch double-softmax+mean-of-means: TWO softmax is applied before cross_entropy; and the batch losses are averaged without weighting by size
def scratch_epoch(W, b, batches, lr):
    history = []
    for X, y in batches:
        probs = F.softmax(class_scores(X, W, b), dim=1)
        loss = F.cross_entropy(probs, y)
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad = None
        b.grad = None
        history.append(loss.item())
    return sum(history) / len(history)

# %% right train_classifier: adds modules one by one, clears gradients after the step
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = nn.Sequential()
    model.add_module("flatten", nn.Flatten())
    model.add_module("dense", nn.Linear(num_inputs, num_classes))
    for p in model.parameters():
        nn.init.constant_(p, 0.0)
    opt = torch.optim.SGD(model.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            F.cross_entropy(model(X), y).backward()
            opt.step()
            model.zero_grad()
    return model

# %% wrong train_classifier double-softmax: the network ends in a softmax layer
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    dense = nn.Linear(num_inputs, num_classes)
    nn.init.zeros_(dense.weight)
    nn.init.zeros_(dense.bias)
    model = nn.Sequential(nn.Flatten(), dense, nn.Softmax(dim=1))
    loss_fn = nn.CrossEntropyLoss()
    opt = torch.optim.SGD(model.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            loss_fn(model(X), y).backward()
            opt.step()
    return model

# %% wrong train_classifier random-start: the bias keeps its random start
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    def init_weights(m):
        if type(m) == nn.Linear:
            nn.init.zeros_(m.weight)

    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    net.apply(init_weights)
    loss = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            l = loss(net(X), y)
            trainer.zero_grad()
            l.backward()
            trainer.step()
    return net

# %% wrong train_classifier epoch-missing: range(1, num_epochs) runs one epoch too few
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    fit = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    with torch.no_grad():
        fit[1].weight.fill_(0)
        fit[1].bias.fill_(0)
    sgd = torch.optim.SGD(fit.parameters(), lr=lr)
    for i in range(1, num_epochs):
        for X, y in batches:
            sgd.zero_grad()
            nn.CrossEntropyLoss()(fit(X), y).backward()
            sgd.step()
    return fit

# %% wrong train_classifier not-cleared+scaled-again: TWO gradients are cleared once per epoch, not per batch; and the scaled inputs are divided by 255 again
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    for p in net.parameters():
        nn.init.zeros_(p)
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        optimizer.zero_grad()
        for X, y in batches:
            criterion(net(X / 255), y).backward()
            optimizer.step()
    return net

# %% right repaired_classifier: reuses flatten_images, log_softmax with nll_loss
def repaired_classifier(net, batches, lr):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        trainer.zero_grad()
        log_p = net(flatten_images(pictures)).log_softmax(dim=1)
        F.nll_loss(log_p, answers).backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: the pixels are still not scaled
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        trainer.zero_grad()
        cost = criterion(net(pictures.flatten(1).float()), answers)
        cost.backward()
        trainer.step()
    return net

# %% wrong repaired_classifier gradients-pile-up: zero_grad was deleted instead of moved, so gradients pile up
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
        cost = criterion(net(rows), answers)
        cost.backward()
        trainer.step()
        trainer.zero_grad()

# %% wrong repaired_classifier not-called+double-softmax: TWO softmax is still applied before the loss; and step has no parentheses, so it is never called
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = flatten_images(pictures)
        output = F.softmax(net(rows), dim=-1)
        cost = criterion(output, answers)
        trainer.zero_grad()
        cost.backward()
        trainer.step

# %% right confusion_matrix: like COUNTIFS in every cell
def confusion_matrix(predicted, y, num_classes):
    classes = range(num_classes)
    return torch.tensor([[int(((y == i) & (predicted == j)).sum()) for j in classes] for i in classes])

# %% wrong confusion_matrix repeats-counted-once: += with index tensors counts a repeated pair only once
def confusion_matrix(predicted, y, num_classes):
    cm = torch.zeros((num_classes, num_classes), dtype=torch.long)
    cm[y, predicted] += 1
    return cm

# %% wrong confusion_matrix transposed: rows are predictions and columns are true classes
def confusion_matrix(predicted, y, num_classes):
    tab = F.one_hot(predicted, num_classes).float().T @ F.one_hot(y, num_classes).float()
    return tab.long()

# %% wrong confusion_matrix: bincount has no minlength, so the reshape fails when the last cell is empty [not width-from-labels]
def confusion_matrix(predicted, y, num_classes):
    cells = y * num_classes + predicted
    return torch.bincount(cells).reshape(num_classes, num_classes)

# %% wrong confusion_matrix counts-from-one+transposed: TWO the loop starts at 1 and skips the first example; and rows and columns are swapped
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes)
    for k in range(1, len(y)):
        C[predicted[k], y[k]] = C[predicted[k], y[k]] + 1
    return C

# %% right worst_mistakes: sorts a Python list of the wrong rows
def worst_mistakes(scores, y, k):
    losses = F.cross_entropy(scores, y, reduction="none").tolist()
    bad = [i for i in range(len(y)) if scores[i].argmax() != y[i]]
    return sorted(bad, key=lambda i: -losses[i])[:k]

# %% wrong worst_mistakes positions-among-mistakes: returns positions among the mistakes, not row numbers in scores
def worst_mistakes(scores, y, k):
    mask = scores.argmax(1) != y
    loss = F.cross_entropy(scores, y, reduction="none")[mask]
    return torch.argsort(-loss)[:k]

# %% wrong worst_mistakes fewer-than-k: topk fails when there are fewer than k mistakes
def worst_mistakes(scores, y, k):
    rows = torch.where(scores.argmax(dim=1) != y)[0]
    loss = F.cross_entropy(scores, y, reduction="none")
    return rows[loss[rows].topk(k).indices]

# %% wrong worst_mistakes ranks-by-confidence: ranks by confidence in the predicted class, not by cross-entropy
def worst_mistakes(scores, y, k):
    conf, pred = scores.softmax(1).max(1)
    wrong = (pred != y).nonzero().flatten()
    order = conf[wrong].argsort(descending=True)
    return wrong[order][:k].tolist()

# %% wrong worst_mistakes not-filtered+wrong-ranking: TWO rightly classified rows are not left out; and it sorts by rising loss
def worst_mistakes(scores, y, k):
    each = nn.CrossEntropyLoss(reduction="none")(scores, y)
    values, idx = torch.sort(each)
    return idx[:k]

# %% right polynomial_features: running product along repeated columns
def polynomial_features(x, degree):
    return x.repeat(1, degree).cumprod(dim=1)

# %% wrong polynomial_features powers-from-zero: the powers run from 0 to degree - 1
def polynomial_features(x, degree):
    return torch.vander(x.flatten(), N=degree, increasing=True)

# %% wrong polynomial_features dtype: fills a float32 matrix, so the dtype of x is lost
def polynomial_features(x, degree):
    out = torch.zeros(len(x), degree)
    for j in range(degree):
        out[:, j] = x[:, 0] ** (j + 1)
    return out

# %% wrong polynomial_features caret-for-power: uses ^ for the power, which is exclusive or in Python
def polynomial_features(x, degree):
    return torch.hstack([x ^ p for p in range(1, degree + 1)])

# %% wrong polynomial_features default-axis+off-by-one: TWO the highest power is left out; and the columns are joined along the rows
def polynomial_features(x, degree):
    cols = [x]
    for p in range(2, degree):
        cols.append(x**p)
    return torch.cat(cols)

# %% right bias_and_variance: var_mean with no correction
def bias_and_variance(predictions, truth):
    var, centre = torch.var_mean(predictions, dim=0, correction=0)
    return F.mse_loss(centre, truth).item(), var.mean().item()

# %% wrong bias_and_variance sample-variance: torch's var divides by runs - 1
def bias_and_variance(predictions, truth):
    bias2 = ((predictions.mean(axis=0) - truth) ** 2).mean()
    return bias2, predictions.var(axis=0).mean()

# %% wrong bias_and_variance squared-too-late: averages the bias over the points before squaring it
def bias_and_variance(predictions, truth):
    f_bar = predictions.mean(0)
    bias = (f_bar - truth).mean()
    variance = (predictions - f_bar).pow(2).mean()
    return bias**2, variance

# %% wrong bias_and_variance whole-error: the variance is measured around the truth, not around the mean prediction
def bias_and_variance(predictions, truth):
    miss = predictions - truth
    return miss.mean(0).square().mean(), miss.square().mean(0).mean()

# %% wrong bias_and_variance bias-not-squared+variance-over-points: TWO the bias is absolute, not squared; and the variance is taken over all entries, not at each point
def bias_and_variance(predictions, truth):
    b = torch.abs(torch.mean(predictions, 0) - torch.as_tensor(truth)).mean()
    v = torch.var(predictions, unbiased=False)
    return float(b), float(v)

# %% right validation_split: a Boolean mask from a permutation
def validation_split(X, y, num_valid):
    held = torch.randperm(len(X)) < num_valid
    return X[~held], y[~held], X[held], y[held]

# %% wrong validation_split order-of-results: returns in scikit-learn's order, X_train, X_valid, y_train, y_valid
def validation_split(X, y, num_valid):
    idx = torch.randperm(X.shape[0])
    val, tr = idx[:num_valid], idx[num_valid:]
    return X[tr], X[val], y[tr], y[val]

# %% wrong validation_split rows-repeat: draws validation rows with replacement
def validation_split(X, y, num_valid):
    n = len(X)
    picked = torch.randint(0, n, (num_valid,))
    keep = torch.ones(n, dtype=torch.bool)
    keep[picked] = False
    return X[keep], y[keep], X[picked], y[picked]

# %% wrong validation_split not-shuffled: sets the seed inside, so every call makes the same choice
def validation_split(X, y, num_valid):
    torch.manual_seed(42)
    order = torch.randperm(len(y))
    X, y = X[order], y[order]
    cut = len(y) - num_valid
    return X[:cut], y[:cut], X[cut:], y[cut:]

# %% wrong validation_split sizes-swapped+labels-mixed-up: TWO X and y are shuffled separately; and num_valid rows go to training instead of validation
def validation_split(X, y, num_valid):
    Xs = X[torch.randperm(len(X))]
    ys = y[torch.randperm(len(y))]
    return Xs[:num_valid], ys[:num_valid], Xs[num_valid:], ys[num_valid:]

# %% right k_fold_rows: a generator, with a shuffled fold label for each row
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
    for i in range(k):
        start = i * size
        stop = n if i == k - 1 else start + size
        pairs.append((rows[:start] + rows[stop:], rows[start:stop]))
    return pairs

# %% wrong k_fold_rows folds-drawn-apart: shuffles again for every fold, so the validation folds overlap
def k_fold_rows(n, k):
    result = []
    for j in range(k):
        parts = torch.randperm(n).tensor_split(k)
        result.append((torch.cat(parts[:j] + parts[j + 1:]), parts[j]))
    return result

# %% wrong k_fold_rows sizes-left-to-chance: draws each row's fold independently, so the sizes are uneven
def k_fold_rows(n, k):
    group = torch.randint(k, (n,))
    return [(torch.where(group != g)[0], torch.where(group == g)[0]) for g in range(k)]

# %% wrong k_fold_rows pair-swapped+not-shuffled: TWO the rows are never shuffled; and each pair has the validation rows first
def k_fold_rows(n, k):
    out = []
    for j in range(k):
        valid = list(range(j, n, k))
        train = [i for i in range(n) if i not in valid]
        out.append((valid, train))
    return out

# %% right cross_validate: fills a column of held-out predictions
def cross_validate(fit, X, y, folds):
    oof = torch.zeros_like(y)
    for tr, va in folds:
        oof[va] = fit(X[tr], y[tr])(X[va])
    return F.mse_loss(oof, y).item()

# %% wrong cross_validate mean-of-means: averages the folds' errors without weighting by size
def cross_validate(fit, X, y, folds):
    scores = [error_of(fit(X[a], y[a]), X[b], y[b]) for a, b in folds]
    return sum(scores) / len(scores)

# %% wrong cross_validate fitted-on-all: fits on all the rows, the validation rows included
def cross_validate(fit, X, y, folds):
    sse = 0.0
    for train_rows, valid_rows in folds:
        model = fit(X, y)
        sse += ((model(X[valid_rows]) - y[valid_rows]) ** 2).sum().item()
    return sse / len(X)

# %% wrong cross_validate fixed-function: calls fit_linear and ignores the fit argument
def cross_validate(fit, X, y, folds):
    residuals = []
    for train, test in folds:
        lm = fit_linear(X[train, :], y[train, :])
        residuals.append(y[test, :] - lm(X[test, :]))
    return torch.cat(residuals).square().mean()

# %% wrong cross_validate halved: TWO the squared errors are halved; and the total is overwritten, so only the last fold counts [effect last-fold-only]
def cross_validate(fit, X, y, folds):
    total = 0
    for tr, va in folds:
        y_hat = fit(X[tr], y[tr])(X[va])
        total = ((y_hat - y[va]) ** 2 / 2).sum()
    return float(total / len(y))

# %% right gaussian_prior_steps: written with the variance
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    v = tau**2
    density = sympy.exp(-w * w / (2 * v)) / (tau * sympy.sqrt(2 * sympy.pi))
    prior = d * sympy.log(tau) + d * sympy.log(2 * sympy.pi) / 2 + Q / (2 * v)
    return [density, prior, (n * L / sigma**2 + Q / v / 2), sigma**2 / v / n]

# %% wrong gaussian_prior_steps constant-not-d-times: step 2 counts the constant once, not d times
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    one = sympy.exp(-w**2 / (2 * tau**2)) / c
    two = sympy.log(c) + Q / (2 * tau**2)
    three = n / sigma**2 * L + Q / (2 * tau**2)
    return one, two, three, sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps half-in-decay: step 4 keeps the half, so lambda is half as large as it should be
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    from sympy import exp, log, pi, sqrt
    return (
        exp(-(w / tau) ** 2 / 2) / (sqrt(2 * pi) * tau),
        d * log(sqrt(2 * pi) * tau) + Q / (2 * tau**2),
        n * L / sigma**2 + Q / (2 * tau**2),
        sigma**2 / (2 * n * tau**2),
    )

# %% wrong gaussian_prior_steps brackets: missing parentheses in step 1 multiply the exponent by tau squared
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    step1 = 1 / (tau * sympy.sqrt(2 * sympy.pi)) * sympy.exp(-w**2 / 2 * tau**2)
    step2 = d * sympy.log(tau * sympy.sqrt(2 * sympy.pi)) + Q / (2 * tau**2)
    step3 = n * L / sigma**2 + Q / (2 * tau**2)
    step4 = sigma**2 / (n * tau**2)
    return step1, step2, step3, step4

# %% wrong gaussian_prior_steps constants-kept+upside-down: TWO step 3 keeps the prior's constant; and lambda is upside down
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    norm = tau * sympy.sqrt(2 * sympy.pi)
    p = sympy.exp(-w**2 / (2 * tau**2)) / norm
    neg_log_prior = d * sympy.log(norm) + Q / (2 * tau**2)
    lam = n * tau**2 / sigma**2
    return p, neg_log_prior, n * L / sigma**2 + neg_log_prior, lam

# %% right penalised_loss: dot products of flat vectors
def penalised_loss(X, y, w, b, decay):
    r, v = (X @ w + b - y).flatten(), w.flatten()
    return 0.5 * (r.dot(r) / len(r) + decay * v.dot(v))

# %% wrong penalised_loss not-squared: the penalty uses the norm, not its square
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) / 2 + decay / 2 * torch.linalg.norm(w)

# %% wrong penalised_loss penalty-averaged: the penalty is divided by the number of examples too
def penalised_loss(X, y, w, b, decay):
    m = X.shape[0]
    h = X @ w + b
    J = 1 / (2 * m) * torch.sum((h - y) ** 2) + decay / (2 * m) * torch.sum(w**2)
    return J

# %% wrong penalised_loss half-missing: the mean loss has no half
def penalised_loss(X, y, w, b, decay):
    data_loss = nn.MSELoss()(torch.matmul(X, w) + b, y)
    reg = 0.5 * decay * w.pow(2).sum()
    return data_loss + reg

# %% wrong penalised_loss bias-decays+summed-loss: TWO the losses are summed, not averaged; and the bias is penalised
def penalised_loss(X, y, w, b, decay):
    err = X @ w + b - y
    return (err**2).sum() / 2 + decay * ((w**2).sum() + (b**2).sum()) / 2

# %% right ridge_solution: centres the data and recovers the bias from the means
def ridge_solution(X, y, decay):
    n, d = X.shape
    Xc, yc = X - X.mean(0), y - y.mean()
    w = torch.linalg.solve(Xc.T @ Xc + n * decay * torch.eye(d, dtype=X.dtype), Xc.T @ yc)
    return w, y.mean(0) - X.mean(0) @ w

# %% wrong ridge_solution no-n: the penalty lacks the factor n
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, X.new_ones(n, 1)], 1)
    D = torch.diag(torch.tensor([1.0] * d + [0.0], dtype=X.dtype))
    beta = torch.linalg.solve(A.T @ A + decay * D, A.T @ y)
    return beta[:d], beta[d]

# %% wrong ridge_solution wrong-entry-free: the ones are the last column, but the first entry of D is zeroed
def ridge_solution(X, y, decay):
    A = torch.hstack((X, torch.ones_like(y)))
    D = torch.eye(A.shape[1], dtype=A.dtype)
    D[0, 0] = 0
    theta = torch.linalg.solve(A.T @ A + len(X) * decay * D, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong ridge_solution bias-shape: b has shape (1, 1), not (1,)
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = F.pad(X, (0, 1), value=1.0)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[d, d] = 0
    w, b = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y).split([d, 1])
    return w, b

# %% wrong ridge_solution bias-decays: TWO the bias is penalised; and the result is float32 whatever the dtype of X
def ridge_solution(X, y, decay):
    X, y = X.float(), y.float()
    n, d = X.shape
    A = torch.cat((X, torch.ones(n, 1)), dim=1)
    theta = torch.inverse(A.T @ A + n * decay * torch.eye(d + 1)) @ A.T @ y
    return theta[:-1], theta[-1]

# %% right decaying_sgd: one group per parameter, chosen by its number of dimensions
def decaying_sgd(net, lr, decay):
    groups = [dict(params=[p], weight_decay=decay if p.ndim == 2 else 0.0) for p in net.parameters()]
    return torch.optim.SGD(groups, lr=lr)

# %% wrong decaying_sgd bias-decays: the bias group inherits the optimiser's weight decay
def decaying_sgd(net, lr, decay):
    ws = [p for name, p in net.named_parameters() if "weight" in name]
    bs = [p for name, p in net.named_parameters() if "bias" in name]
    return torch.optim.SGD([{"params": ws}, {"params": bs}], lr=lr, weight_decay=decay)

# %% wrong decaying_sgd no-decay: the group's key is decay, not weight_decay, so nothing decays
def decaying_sgd(net, lr, decay):
    layers = [m for m in net.modules() if isinstance(m, nn.Linear)]
    return torch.optim.SGD(
        [{"params": [m.weight for m in layers], "decay": decay}, {"params": [m.bias for m in layers]}],
        lr=lr,
    )

# %% wrong decaying_sgd parameter-left-out: the generator is used up by the weights, so the biases are not trained
def decaying_sgd(net, lr, decay):
    named = net.named_parameters()
    weights = [p for n, p in named if n.endswith("weight")]
    biases = [p for n, p in named if n.endswith("bias")]
    return torch.optim.SGD([{"params": weights, "weight_decay": decay}, {"params": biases}], lr=lr)

# %% wrong decaying_sgd other-rate+whole-text: TWO compares the whole name with "bias", so "0.bias" is decayed; and the rate is fixed at 0.1
def decaying_sgd(net, lr, decay):
    yes, no = [], []
    for name, param in net.named_parameters():
        if name == "bias":
            no.append(param)
        else:
            yes.append(param)
    return torch.optim.SGD([{"params": yes, "weight_decay": decay}, {"params": no}], lr=0.1)

# %% right NoisyLinear: early return in evaluation mode, noise from normal_
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super(NoisyLinear, self).__init__()
        self.stddev = noise
        self.linear = nn.Linear(in_features=num_inputs, out_features=num_outputs)

    def forward(self, X):
        if not self.training:
            return self.linear(X)
        return self.linear(X + torch.empty_like(X).normal_(0, self.stddev))

# %% wrong NoisyLinear noise-when-evaluating: tests the method self.train, which is always true, so evaluation is noisy too
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.train:
            X = X + self.noise * torch.randn_like(X)
        return self.linear(X)

# %% wrong NoisyLinear training-argument: training is an argument of forward, as in Keras, so the mode is ignored and no noise is added
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.noise = noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X, training=False):
        inputs = X + torch.randn(X.shape) * self.noise if training else X
        return self.linear(inputs)

# %% wrong NoisyLinear noise-shared: one noise vector is shared by all the rows
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.d, self.s = num_inputs, noise

    def forward(self, X):
        eps = self.s * torch.randn(self.d) if self.training else 0
        return self.linear(X + eps)

# %% wrong NoisyLinear noise-on-outputs+uniform-noise: TWO the noise is uniform, not normal; and it is added to the output, not the input
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        out = self.linear(X)
        if self.training == True:
            out = out + torch.rand_like(out) * self.noise
        return out

# %% right predictions_of: try and finally
def predictions_of(net, X):
    before = net.training
    try:
        with torch.set_grad_enabled(False):
            return net.eval()(X)
    finally:
        net.train(mode=before)

# %% wrong predictions_of mode-not-restored: reads the mode after eval(), so the network stays in evaluation mode
def predictions_of(net, X):
    net.eval()
    was_training = net.training
    with torch.no_grad():
        out = net(X)
    net.train(was_training)
    return out

# %% wrong predictions_of recording: detaches the result, but autograd records while the network runs
def predictions_of(net, X):
    mode = net.training
    net.eval()
    preds = net(X).detach()
    if mode:
        net.train()
    return preds

# %% wrong predictions_of outer-mode-only: sets training on the outer module only, so its parts stay in training mode
def predictions_of(net, X):
    old = net.training
    net.training = False
    with torch.no_grad():
        result = net(X)
    net.training = old
    return result

# %% wrong predictions_of recording+mode-not-restored: TWO there is no no_grad; and it always ends in training mode
def predictions_of(net, X):
    net.eval()
    y_pred = net(X)
    net.train()
    return y_pred

# %% right stop_early: keeps a snapshot of every epoch and looks up the first best
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, states = [], []
    while len(errors) < max_epochs:
        train_epoch()
        errors.append(valid_error())
        states.append({k: v.clone() for k, v in net.state_dict().items()})
        best = errors.index(min(errors))
        if len(errors) - 1 - best >= patience:
            break
    net.load_state_dict(states[best])
    return errors

# %% wrong stop_early keeps-last: the snapshot is a shallow copy that shares memory with the network
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    history, best, wait = [], float("inf"), 0
    for epoch in range(max_epochs):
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

# %% wrong stop_early keeps-last: restores the best epoch only when patience runs out, not at max_epochs
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errs = []
    lowest, best_epoch = float("inf"), 0
    for i in range(max_epochs):
        train_epoch()
        e = valid_error()
        errs.append(e)
        if e < lowest:
            lowest, best_epoch, saved = e, i, copy.deepcopy(net.state_dict())
        elif i - best_epoch == patience:
            net.load_state_dict(saved)
            return errs
    return errs

# %% wrong stop_early count-not-reset: the count of bad epochs is not reset after an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    values = []
    strikes = 0
    while strikes < patience and len(values) < max_epochs:
        train_epoch()
        now = valid_error()
        if not values or now < min(values):
            snapshot = copy.deepcopy(net.state_dict())
        else:
            strikes = strikes + 1
        values.append(now)
    net.load_state_dict(snapshot)
    return torch.tensor(values)

# %% wrong stop_early tie-counts-as-better: TWO a tie counts as an improvement; and net is only rebound to the best copy, so the caller's is not restored [effect keeps-last]
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best_error, counter = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        error = valid_error()
        errors.append(error)
        if error <= best_error:
            best_error, counter, best_net = error, 0, copy.deepcopy(net)
        else:
            counter += 1
        if counter == patience:
            break
    net = best_net
    return errors

# %% right best_classifier: centres, chooses the epochs by averaged fold curves, trains again on everything
def best_classifier(X, y):
    mu = X.mean(0)
    Z = X - mu

    def run(rows, epochs, held=None):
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
            if held is not None:
                curve.append(F.cross_entropy(predictions_of(net, Z[held]), y[held]).item())
        return net, curve

    curves = [run(torch.as_tensor(a), 30, torch.as_tensor(b))[1] for a, b in k_fold_rows(len(X), 5)]
    final, _ = run(torch.arange(len(X)), int(torch.tensor(curves).mean(0).argmin()) + 1)
    return lambda rows: final(rows - mu)

# %% wrong best_classifier overfits: trains with no decay or stopping until it memorises the wrong labels
def best_classifier(X, y):
    mean = X.mean(0)
    Z = X - mean
    model = nn.Linear(784, 10)
    opt = torch.optim.Adam(model.parameters(), lr=0.02)
    for epoch in range(500):
        opt.zero_grad()
        F.cross_entropy(model(Z), y).backward()
        opt.step()
    return lambda rows: model(rows - mean)

# %% wrong best_classifier classes-for-scores: the classifier returns class indices, not scores
def best_classifier(X, y):
    centre = X.mean(0)
    net = nn.Linear(784, 10)
    opt = decaying_sgd(net, 0.1, 0.03)
    for _ in range(15):
        for rows in torch.randperm(len(X)).split(100):
            opt.zero_grad()
            F.cross_entropy(net(X[rows] - centre), y[rows]).backward()
            opt.step()

    def predict(new):
        return net(new - centre).argmax(dim=1)

    return predict

# %% wrong best_classifier global-variable: learns from practice_X and practice_y, not from its arguments
def best_classifier(X, y):
    m = practice_X.mean(0)
    Xc = practice_X - m
    layer = nn.Linear(784, 10)
    sgd = decaying_sgd(layer, 0.1, 0.03)
    for step in range(150):
        sgd.zero_grad()
        F.cross_entropy(layer(Xc), practice_y).backward()
        sgd.step()
    return lambda A: layer(A - m)

# %% wrong best_classifier not-linear: TWO a hidden ReLU layer makes it non-linear; and new images are not centred as the training images were
def best_classifier(X, y):
    X = X - X.mean(dim=0)
    model = nn.Sequential(nn.Linear(784, 64), nn.ReLU(), nn.Linear(64, 10))
    opt = decaying_sgd(model, 0.1, 0.01)
    for epoch in range(20):
        for xb, yb in zip(X.split(100), y.split(100)):
            opt.zero_grad()
            F.cross_entropy(model(xb), yb).backward()
            opt.step()
    return model

# %% right laplace_likelihood_steps: lets SymPy solve for the scale
def laplace_likelihood_steps(a, s, n, A):
    nll = n * (sympy.log(2) + sympy.log(s)) + A / s
    return sympy.log(2) + sympy.log(s) + a / s, nll, sympy.solve(sympy.diff(nll, s), s)[0]

# %% wrong laplace_likelihood_steps constant-not-n-times: step 2 counts log(2s) once, not n times
def laplace_likelihood_steps(a, s, n, A):
    c = sympy.log(2 * s)
    return c + a / s, c + A / s, A / n

# %% wrong laplace_likelihood_steps two-lost: the constant log 2 is left out of steps 1 and 2
def laplace_likelihood_steps(a, s, n, A):
    step1 = a / s + sympy.log(s)
    step2 = A / s + n * sympy.log(s)
    step3 = A / n
    return step1, step2, step3

# %% wrong laplace_likelihood_steps root-as-for-normal: step 3 takes a square root, as for the normal distribution
def laplace_likelihood_steps(a, s, n, A):
    return [sympy.log(2 * s) + a / s, n * sympy.log(2 * s) + A / s, sympy.sqrt(A / n)]

# %% wrong laplace_likelihood_steps log-likelihood+upside-down: TWO step 1 is the log density without the minus; and step 3 is upside down
def laplace_likelihood_steps(a, s, n, A):
    one = sympy.log(1 / (2 * s)) - a / s
    total = n * sympy.log(2 * s) + A / s
    s_hat = n / A
    return one, total, s_hat

# %% right absolute_loss: built-in abs and view_as
def absolute_loss(y_hat, y):
    return abs(y.view_as(y_hat) - y_hat)

# %% wrong absolute_loss no-slope-at-zero: the root of the square has a nan gradient at a zero residual
def absolute_loss(y_hat, y):
    diff = y_hat - y.reshape(-1, 1)
    return torch.sqrt(diff**2)

# %% wrong absolute_loss reduced: returns the mean, not the loss of each example
def absolute_loss(y_hat, y):
    mae = torch.mean(torch.abs(y_hat - y.reshape(y_hat.shape)))
    return mae

# %% wrong absolute_loss both-flattened: the result is flat, not in the shape of y_hat
def absolute_loss(y_hat, y):
    return (y_hat.ravel() - y.ravel()).abs()

# %% wrong absolute_loss halved+broadcast: TWO a flat y broadcasts to n by n; and the loss is halved
def absolute_loss(y_hat, y):
    return 0.5 * torch.abs(y_hat - y)

# %% right best_constant: tries every label as the constant
def best_constant(y):
    labels = y.tolist()
    return min(labels, key=lambda c: sum(abs(c - v) for v in labels))

# %% wrong best_constant not-sorted: takes the middle entry without sorting
def best_constant(y):
    middle = len(y) // 2
    return y[middle].item()

# %% wrong best_constant loss-returned: returns the smallest loss, not the constant that has it
def best_constant(y):
    totals = (y[:, None] - y[None, :]).abs().sum(1)
    return totals.min()

# %% wrong best_constant count-off-by-one: uses the 1-based position of the median, one too high for an odd count
def best_constant(y):
    ordered = torch.sort(y).values
    return ordered[(len(y) + 1) // 2]

# %% wrong best_constant: TWO takes the mean, not the median; and drops the labels' signs first
def best_constant(y):
    return y.abs().sum() / y.numel()

# %% right logistic_steps: softmax form, a linear Bernoulli formula, and diff
def logistic_steps(o, p, y):
    e = sympy.exp(o)
    loss = sympy.log(1 + e) - y * o
    return e / (1 + e), y * p + (1 - y) * (1 - p), loss, sympy.diff(loss, o)

# %% wrong logistic_steps label-minus-prediction: the derivative has the wrong sign
def logistic_steps(o, p, y):
    mu = 1 / (1 + sympy.exp(-o))
    lik = p**y * (1 - p) ** (1 - y)
    nll = -y * sympy.log(mu) - (1 - y) * sympy.log(1 - mu)
    return mu, lik, nll, y - mu

# %% wrong logistic_steps p-for-score: step 3 is in terms of p, not o
def logistic_steps(o, p, y):
    step1 = sympy.exp(o) / (1 + sympy.exp(o))
    step2 = p**y * (1 - p) ** (1 - y)
    step3 = -(y * sympy.log(p) + (1 - y) * sympy.log(1 - p))
    step4 = step1 - y
    return step1, step2, step3, step4

# %% wrong logistic_steps sum-or-product: step 2 adds the two powers instead of multiplying them
def logistic_steps(o, p, y):
    sig = 1 / (1 + sympy.exp(-o))
    return sig, p**y + (1 - p) ** (1 - y), sympy.log(1 + sympy.exp(o)) - o * y, sig - y

# %% wrong logistic_steps probability-of-no+log-likelihood: TWO step 1 is the probability of no; and step 3 is the log-likelihood without the minus
def logistic_steps(o, p, y):
    yes = 1 / (1 + sympy.exp(o))
    bern = p**y * (1 - p) ** (1 - y)
    loss = y * o - sympy.log(1 + sympy.exp(o))
    slope = sympy.exp(o) / (1 + sympy.exp(o)) - y
    return yes, bern, loss, slope

# %% right sigmoid: two branches that share exp(-|o|)
def sigmoid(o):
    e = torch.exp(-o.abs())
    return torch.where(o >= 0, 1 / (1 + e), e / (1 + e))

# %% wrong sigmoid overflow: exp(o) overflows, and inf / inf is nan
def sigmoid(o):
    odds = o.exp()
    return odds / (odds + 1)

# %% wrong sigmoid brackets: the parentheses around the denominator are missing
def sigmoid(o):
    return 1 / 1 + torch.exp(-o)

# %% wrong sigmoid tensor-as-condition: a Python if on a whole tensor fails for more than one score
def sigmoid(o):
    if o >= 0:
        return 1 / (1 + torch.exp(-o))
    else:
        return torch.exp(o) / (1 + torch.exp(o))

# %% wrong sigmoid probability-of-no: TWO the exponent lacks its minus; and the result is flattened
def sigmoid(o):
    z = o.reshape(-1)
    return 1.0 / (1.0 + torch.exp(z))

# %% right logistic_loss: flips the score's sign by the label
def logistic_loss(o, y):
    margin = (2 * y - 1) * o
    return torch.logaddexp(o.new_zeros(o.shape), -margin)

# %% wrong logistic_loss capped: clips the probability, so a large loss is capped and its gradient lost
def logistic_loss(o, y):
    eps = 1e-7
    p = torch.clip(sigmoid(o), eps, 1 - eps)
    return -(y * p.log() + (1 - y) * (1 - p).log())

# %% wrong logistic_loss overflow: exp(o) overflows inside log1p
def logistic_loss(o, y):
    return torch.log1p(torch.exp(o)) - y * o

# %% wrong logistic_loss wrong-fill: gives logaddexp ones instead of zeros, so it computes log(e + exp(o))
def logistic_loss(o, y):
    one = torch.ones_like(o)
    return torch.logaddexp(one, o) - o * y

# %% wrong logistic_loss reduced-too-early+labels-swapped: TWO the two labels' terms are swapped; and it returns the mean
def logistic_loss(o, y):
    zero = torch.zeros_like(o)
    losses = y * torch.logaddexp(zero, o) + (1 - y) * torch.logaddexp(zero, -o)
    return losses.mean()

# %% right decide: argmin over the two expected costs
def decide(p, false_alarm_cost, miss_cost):
    table = torch.stack([p * miss_cost, (1 - p) * false_alarm_cost], dim=1)
    return table.argmin(dim=1)

# %% wrong decide costs-swapped: the two costs are swapped in the threshold
def decide(p, false_alarm_cost, miss_cost):
    cutoff = miss_cost / (miss_cost + false_alarm_cost)
    return p > cutoff

# %% wrong decide ratio-of-costs: compares the probability with the ratio of the costs, which is the threshold for the odds
def decide(p, false_alarm_cost, miss_cost):
    return torch.where(p > false_alarm_cost / miss_cost, 1, 0)

# %% wrong decide dearer-chosen: says yes where yes costs more
def decide(p, false_alarm_cost, miss_cost):
    cost_yes = (1 - p) * false_alarm_cost
    cost_no = p * miss_cost
    return cost_yes > cost_no

# %% wrong decide list-result+ratio-of-costs: TWO the false alarm's cost is not weighted by 1 - p; and it returns a list, not a tensor
def decide(p, false_alarm_cost, miss_cost):
    answers = []
    for prob in p.tolist():
        answers.append(prob * miss_cost > false_alarm_cost)
    return answers

# %% right cheapest_actions: broadcasting and a sum over the classes
def cheapest_actions(P, costs):
    expected = (P[:, :, None] * costs[None, :, :]).sum(dim=1)
    return expected.min(dim=1).indices

# %% wrong cheapest_actions likeliest-class-only: takes the cheapest action for the most probable class only
def cheapest_actions(P, costs):
    likely = P.argmax(1)
    return costs[likely].argmin(1)

# %% wrong cheapest_actions costs-returned: returns the lowest costs, not the actions
def cheapest_actions(P, costs):
    M, I = torch.min(P @ costs, 1)
    return M

# %% wrong cheapest_actions transpose-misplaced: the cost matrix is transposed
def cheapest_actions(P, costs):
    return torch.argmin(torch.matmul(P, costs.T), axis=1)

# %% wrong cheapest_actions wrong-axis+dearest-chosen: TWO takes the highest cost; and searches over the examples, not the actions
def cheapest_actions(P, costs):
    risk = P.mm(costs)
    return risk.argmax(dim=0)

# %% right laplace_prior_steps: lambda as the ratio of two coefficients
def laplace_prior_steps(tau, B, sigma, n, L):
    on_loss, on_size = n / sigma**2, 1 / tau
    return on_loss * L + on_size * B, on_size / on_loss

# %% wrong laplace_prior_steps half-twice: halves the likelihood term although L has its half already
def laplace_prior_steps(tau, B, sigma, n, L):
    objective = n * L / (2 * sigma**2) + B / tau
    return objective, 2 * sigma**2 / (n * tau)

# %% wrong laplace_prior_steps no-n: treats L as a sum, so the factor n is missing
def laplace_prior_steps(tau, B, sigma, n, L):
    return L / sigma**2 + B / tau, sigma**2 / tau

# %% wrong laplace_prior_steps brackets: missing parentheses put tau in lambda's numerator
def laplace_prior_steps(tau, B, sigma, n, L):
    first = n / sigma**2 * L + B / tau
    lam = sigma**2 / n * tau
    return first, lam

# %% wrong laplace_prior_steps constants-kept+upside-down: TWO step 1 keeps the constant log(2 tau); and lambda is upside down
def laplace_prior_steps(tau, B, sigma, n, L):
    post = n * L / sigma**2 + sympy.log(2 * tau) + B / tau
    return post, (n * tau) / sigma**2

# %% right soft_threshold: z minus its clipped self
def soft_threshold(z, t):
    return z - torch.clip(z, -t, t)

# %% wrong soft_threshold large-ones-kept: a hard threshold, which does not shrink the large entries
def soft_threshold(z, t):
    w = z.clone()
    w[z.abs() <= t] = 0
    return w

# %% wrong soft_threshold crosses-zero: small entries cross zero instead of stopping there
def soft_threshold(z, t):
    return torch.where(z > 0, z - t, torch.where(z < 0, z + t, 0.0))

# %% wrong soft_threshold number-as-axis: torch.max(tensor, 0) reduces over dimension 0 instead of comparing with zero
def soft_threshold(z, t):
    return torch.sign(z) * torch.max(torch.abs(z) - t, 0)

# %% wrong soft_threshold negative-ones-lost+other-threshold: TWO the sign of z is lost; and it shrinks by t / 2
def soft_threshold(z, t):
    size = z.abs() - t / 2
    return size.clamp(min=0)

# %% right lasso_step: autograd on copies
def lasso_step(X, y, w, b, lr, strength):
    w0, b0 = w.clone().requires_grad_(), b.clone().requires_grad_()
    (F.mse_loss(X @ w0 + b0, y) / 2).backward()
    return soft_threshold(w - lr * w0.grad, lr * strength), b - lr * b0.grad

# %% wrong lasso_step threshold-without-rate: the threshold is strength, not lr times strength
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    z = w - lr * X.T @ r / len(y)
    return soft_threshold(z, strength), b - lr * r.mean()

# %% wrong lasso_step bias-from-new-weights: the bias's gradient is computed with the new weights
def lasso_step(X, y, w, b, lr, strength):
    n = X.shape[0]
    w = soft_threshold(w - lr / n * (X.t() @ (X @ w + b - y)), lr * strength)
    b = b - lr / n * torch.sum(X @ w + b - y)
    return w, b

# %% wrong lasso_step changes-input: -= changes the arguments w and b
def lasso_step(X, y, w, b, lr, strength):
    error = X @ w + b - y
    w -= lr * (X * error).mean(0).reshape(-1, 1)
    b -= lr * error.mean()
    return soft_threshold(w, lr * strength), b

# %% wrong lasso_step summed+bias-penalised: TWO the gradients are sums, not means; and the bias is thresholded too
def lasso_step(X, y, w, b, lr, strength):
    res = X @ w + b - y
    dw, db = X.T @ res, res.sum(0)
    t = lr * strength
    return soft_threshold(w - lr * dw, t), soft_threshold(b - lr * db, t)

# %% right merge_layers: the bias is the output for a zero input
def merge_layers(W1, b1, W2, b2):
    at_zero = torch.mv(W2.t(), b1) + b2
    return torch.mm(W1, W2), at_zero

# %% wrong merge_layers biases-added: the first bias does not pass through W2
def merge_layers(W1, b1, W2, b2):
    W = W1 @ W2
    b = b1 + b2
    return W, b

# %% wrong merge_layers needs-other-shape: the bias has shape (1, q), not (q,)
def merge_layers(W1, b1, W2, b2):
    return W1.mm(W2), b1.unsqueeze(0).mm(W2) + b2

# %% wrong merge_layers bias-from-other-side: W2 multiplies b1 from the left
def merge_layers(W1, b1, W2, b2):
    return torch.matmul(W1, W2), torch.matmul(W2, b1) + b2

# %% wrong merge_layers order-reversed+second-bias-lost: TWO the matrices are multiplied in the wrong order; and b2 is left out
def merge_layers(W1, b1, W2, b2):
    weights = W2 @ W1
    bias = b1 @ W2
    return weights, bias

# %% right fill_missing: fills a ready matrix, with nanmean
def fill_missing(values, train_values):
    gaps = values.isnan()
    out = torch.zeros(len(values), 2)
    out[:, 0] = values
    out[gaps, 0] = train_values.nanmean().item()
    out[gaps, 1] = 1
    return out

# %% wrong fill_missing own-mean: fills with the mean of values, not of train_values
def fill_missing(values, train_values):
    na = torch.isnan(values)
    filled = torch.where(na, values[~na].mean(), values)
    return torch.column_stack((filled, na.float())).float()

# %% wrong fill_missing gaps-found-too-late: looks for the gaps after filling them, so the second column is all zero
def fill_missing(values, train_values):
    values = torch.nan_to_num(values, nan=float(torch.nanmean(train_values)))
    flag = values.isnan().float()
    return torch.stack([values, flag], dim=1).float()

# %% wrong fill_missing gaps-counted: divides the known values' sum by the number of all training rows
def fill_missing(values, train_values):
    average = train_values.nansum() / len(train_values)
    blank = values.isnan()
    return torch.stack((values.masked_fill(blank, average), blank.float()), 1).float()

# %% wrong fill_missing result-transposed: TWO the plain mean is nan when training has gaps; and the result is (2, m), not (m, 2) [not mean-of-gaps]
def fill_missing(values, train_values):
    x = values.clone()
    missing = x.isnan()
    x[missing] = train_values.mean()
    return torch.stack([x, missing.float()]).float()

# %% right encode_categories: fills one column per level
def encode_categories(words, train_words):
    levels = sorted(dict.fromkeys(train_words))
    dummies = torch.zeros(len(words), len(levels))
    for j, level in enumerate(levels):
        dummies[:, j] = torch.tensor([word == level for word in words])
    return dummies

# %% wrong encode_categories first-column-dropped: drops the first category as a reference level
def encode_categories(words, train_words):
    levels = sorted(set(train_words))[1:]
    return torch.tensor([[float(w == l) for l in levels] for w in words])

# %% wrong encode_categories: an unseen word gets index -1 and marks the last column [effect new-word-marked]
def encode_categories(words, train_words):
    lookup = {word: i for i, word in enumerate(sorted(set(train_words)))}
    M = torch.zeros(len(words), len(lookup))
    for row, word in enumerate(words):
        M[row, lookup.get(word, -1)] = 1.0
    return M

# %% wrong encode_categories columns-from-new-rows: the new words add columns of their own
def encode_categories(words, train_words):
    vocab = sorted(set(train_words + words))
    ids = torch.tensor([vocab.index(w) for w in words])
    return F.one_hot(ids, len(vocab)).float()

# %% wrong encode_categories not-sorted+dtype: TWO the columns are in order of first appearance, not sorted; and the result is int64
def encode_categories(words, train_words):
    seen = []
    for w in train_words:
        if w not in seen:
            seen.append(w)
    return torch.tensor([[1 if w == c else 0 for c in seen] for w in words])

# %% right log_error: the norm of the log ratios
def log_error(predicted, prices):
    ratios = predicted.reshape(-1) / prices
    return (ratios.log().norm() / len(prices) ** 0.5).item()

# %% wrong log_error broadcast: a column of predictions broadcasts against the flat prices
def log_error(predicted, prices):
    return torch.sqrt(torch.mean((torch.log(predicted) - torch.log(prices)) ** 2))

# %% wrong log_error base-ten: logarithms to base 10
def log_error(predicted, prices):
    gap = torch.log10(predicted.flatten()) - torch.log10(prices)
    return float(gap.pow(2).mean().sqrt())

# %% wrong log_error absolute-errors: takes the root before the mean, which gives the mean absolute difference
def log_error(predicted, prices):
    d = predicted.view(-1).log() - prices.log()
    return d.square().sqrt().mean().item()

# %% wrong log_error summed: TWO the squares are summed, not averaged; and the root is missing [not no-root]
def log_error(predicted, prices):
    return F.mse_loss(predicted.flatten().log(), prices.log(), reduction="sum").item()

# %% right first_prices: slope and intercept on logarithmic axes, with the year too
def first_prices(train, new):
    def design(t):
        area = t["living_area"].double().log()
        return torch.column_stack([torch.ones_like(area), area, (t["year_built"].double() - 1970) / 30])

    A = design(train)
    coef = torch.linalg.solve(A.T @ A, A.T @ train["price"].double().log())
    return (design(new) @ coef).exp().float()

# %% wrong first_prices logarithms-returned: returns log prices, not dollars
def first_prices(train, new):
    x, y = train["living_area"].log(), train["price"].log()
    slope = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()
    intercept = y.mean() - slope * x.mean()
    return intercept + slope * new["living_area"].log()

# %% wrong first_prices no-bias: the fit of the log price has no intercept
def first_prices(train, new):
    A = train["living_area"].reshape(-1, 1)
    w = torch.linalg.lstsq(A, train["price"].log().reshape(-1, 1)).solution
    return torch.exp(new["living_area"].reshape(-1, 1) @ w)

# %% wrong first_prices diverges: gradient descent on the unscaled area diverges
def first_prices(train, new):
    X, y = train["living_area"][:, None], train["price"].log()[:, None]
    net = nn.Linear(1, 1)
    opt = torch.optim.SGD(net.parameters(), lr=0.01)
    for epoch in range(200):
        opt.zero_grad()
        F.mse_loss(net(X), y).backward()
        opt.step()
    return net(new["living_area"][:, None]).exp().detach()

# %% wrong first_prices global-variable: TWO learns from houses, not from train; and undoes a base-10 logarithm with exp
def first_prices(train, new):
    x, y = houses["living_area"].log10(), houses["price"].log10()
    m = torch.cov(torch.stack([x, y]))[0, 1] / x.var()
    c = y.mean() - m * x.mean()
    return torch.exp(m * new["living_area"].log10() + c)

# %% right final_prices: ridge in float64 on all columns, with logarithms of the areas added
def final_prices(train, new):
    def numbers(t):
        cols = [fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS]
        cols += [fill_missing(t[c].log1p(), train[c].log1p())[:, :1] for c in ("living_area", "lot_area", "basement_area")]
        return torch.hstack(cols).double()

    base = numbers(train)
    mu, sd = base.mean(0), base.std(0)
    sd[sd == 0] = 1

    def design(t):
        return torch.hstack([(numbers(t) - mu) / sd] + [encode_categories(t[c], train[c]).double() for c in WORD_COLUMNS])

    X, y = design(train), train["price"].double().log()
    centre = X.mean(0)
    Z = X - centre
    w = torch.linalg.solve(Z.T @ Z + torch.eye(Z.shape[1], dtype=Z.dtype), Z.T @ (y - y.mean()))
    return ((design(new) - centre) @ w + y.mean()).exp().float()

# %% wrong final_prices divides-by-zero: divides by the zero standard deviation of constant gap columns, which gives nan
def final_prices(train, new):
    def features(t):
        parts = [fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS]
        parts += [encode_categories(t[c], train[c]) for c in WORD_COLUMNS]
        return torch.cat(parts, dim=1).double()

    X, X_new = features(train), features(new)
    mean, std = X.mean(0), X.std(0)
    X, X_new = (X - mean) / std, (X_new - mean) / std
    y = train["price"].log().double()
    w = torch.linalg.solve(X.T @ X + 5 * torch.eye(X.shape[1]), X.T @ (y - y.mean()))
    return torch.exp(X_new @ w + y.mean())

# %% wrong final_prices own-categories: each table is encoded with its own categories, so the columns do not match
def final_prices(train, new):
    def prepare(df):
        num = [fill_missing(df[c].log1p(), train[c].log1p()) for c in NUMBER_COLUMNS]
        cat = [encode_categories(df[c], df[c]) for c in WORD_COLUMNS]
        return torch.hstack(num + cat).double()

    A, B = prepare(train), prepare(new)
    m, s = A.mean(0), A.std(0).clamp(min=0.01)
    A, B = (A - m) / s, (B - m) / s
    t = train["price"].double().log()
    beta = torch.linalg.solve(A.T @ A + 3 * torch.eye(A.shape[1]), A.T @ (t - t.mean()))
    return (B @ beta + t.mean()).exp()

# %% wrong final_prices log-of-zero: the logarithm of a basement area of 0 is minus infinity
def final_prices(train, new):
    def matrix(table):
        blocks = []
        for name in NUMBER_COLUMNS:
            column = fill_missing(table[name], train[name])[:, :1]
            if name.endswith("area"):
                column = torch.log(column)
            blocks.append(column)
        for name in WORD_COLUMNS:
            blocks.append(encode_categories(table[name], train[name]))
        return torch.cat(blocks, 1).double()

    X = matrix(train)
    centre = X.mean(0)
    X = X - centre
    y = train["price"].double().log()
    w = torch.linalg.solve(X.T @ X + 0.5 * torch.eye(len(centre)), X.T @ (y - y.mean()))
    return torch.exp((matrix(new) - centre) @ w + y.mean())

# %% wrong final_prices mean-not-added: TWO the word columns are not used; and the mean log price is not added back
def final_prices(train, new):
    X = torch.hstack([fill_missing(train[c], train[c]) for c in NUMBER_COLUMNS]).double()
    N = torch.hstack([fill_missing(new[c], train[c]) for c in NUMBER_COLUMNS]).double()
    mu, sd = X.mean(0), X.std(0) + 1e-6
    X, N = (X - mu) / sd, (N - mu) / sd
    y = train["price"].double().log()
    y = y - y.mean()
    w = torch.linalg.solve(X.T @ X + torch.eye(X.shape[1]), X.T @ y)
    return (N @ w).exp()
