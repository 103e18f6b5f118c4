"""Answers that a model wrote from the students' notebooks alone. Another model labelled the causes."""

# %% right linreg: einsum with named axes
def linreg(X, w, b):
    """The predictions for the rows of X, as a column."""
    # n = examples, d = features, o = the single output
    weighted = torch.einsum("nd,do->no", X, w)
    return weighted + b

# %% wrong linreg bias-per-feature: bias added inside the loop, once for every feature
def linreg(X, w, b):
    numRows, numCols = X.shape
    result = torch.zeros(numRows, 1)
    for j in range(numCols):
        result = result + X[:, j:j + 1] * w[j] + b
    return result

# %% wrong linreg not-a-column: row sums without keepdim, so the result is flat
def linreg(X, w, b):
    """The predictions for the rows of X, as a column."""
    # like SUMPRODUCT on every row
    products = X * w.T
    return products.sum(dim=1) + b

# %% wrong linreg cuts-gradient: rebuilds the result with torch.tensor, which cuts the graph
def linreg(X, w, b):
    preds = []
    for row in X:
        preds.append([(row @ w + b).item()])
    return torch.tensor(preds)

# %% wrong linreg missing-transpose+no-bias: TWO the bias is left out; and the result is a row instead of a column
def linreg(X, w, b):
    # w^T x from the lecture
    yhat = torch.matmul(w.t(), X.t())
    return yhat

# %% right synthetic_data: numpy generator, converted at the end
import numpy as np

def synthetic_data(w, b, num_examples):
    rng = np.random.default_rng()
    beta = np.array(w.tolist())
    design = rng.standard_normal((num_examples, beta.size))
    response = design @ beta + b + rng.normal(loc=0.0, scale=0.01, size=num_examples)
    return torch.from_numpy(design).float(), torch.from_numpy(response[:, None]).float()

# %% wrong synthetic_data shared-noise: one noise draw shared by all the labels
import random

def synthetic_data(w, b, num_examples):
    """Random features X, and a column y of labels that follow the model up to noise."""
    X = torch.randn(num_examples, len(w))
    epsilon = random.gauss(0, 0.01)
    y = X @ w + b + epsilon
    return X, y.reshape(num_examples, 1)

# %% wrong synthetic_data variance-for-deviation: passes the variance where torch.normal wants the standard deviation
def synthetic_data(w, b, num_examples):
    sigma = 0.01
    d = w.numel()
    X = torch.normal(0.0, 1.0, (num_examples, d))   # N(0, 1)
    eps = torch.normal(0.0, sigma**2, (num_examples, 1))   # N(0, sigma^2)
    return X, linreg(X, w.view(d, 1), b) + eps

# %% wrong synthetic_data broadcast: flat clean labels plus column noise broadcast to n by n
def synthetic_data(w, b, num_examples):
    inputs = torch.randn(num_examples, w.shape[0])
    clean = torch.mv(inputs, w) + b
    jitter = torch.randn(num_examples, 1) / 100
    return inputs, clean + jitter

# %% wrong synthetic_data flat-labels+uniform-features: TWO features are uniform from torch.rand; and the labels are left flat
def synthetic_data(w, b, num_examples):
    """Random features X, and a column y of labels that follow the model up to noise."""
    X = torch.rand((num_examples, len(w)))
    y = torch.matmul(X, w) + b
    y += torch.normal(0, 0.01, y.shape)
    return X, y

# %% right squared_loss: unsqueezes flat labels in a branch, multiplies the residual by itself
def squared_loss(y_hat: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    target = y.unsqueeze(1) if y.ndim == 1 else y
    resid = y_hat - target
    return resid * resid * 0.5

# %% wrong squared_loss broadcast: the result of reshape is thrown away
def squared_loss(y_hat, y):
    """Half the squared error of each example, in the shape of y_hat."""
    if y.shape != y_hat.shape:
        y.reshape(y_hat.shape)
    return (y_hat - y) ** 2 / 2

# %% wrong squared_loss half-inside-square: the half is inside the square
def squared_loss(y_hat, y):
    diff = y_hat - y.view(-1, 1)
    return torch.square(1 / 2 * diff)

# %% wrong squared_loss changes-input: reshapes the caller's labels in place
def squared_loss(y_hat, y):
    # labels have to be a column too
    if len(y.size()) == 1:
        y.unsqueeze_(1)
    fehler = y_hat - y
    return 0.5 * fehler.pow(2)

# %% wrong squared_loss reduced: TWO no half; and averages over the examples
def squared_loss(y_hat, y):
    n = len(y)
    errors = y_hat.flatten() - y.flatten()
    SSE = torch.sum(errors ** 2)
    return SSE / n

# %% right gaussian_likelihood_steps: lets SymPy take the log and solve for sigma
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    from sympy import exp, log, pi, sqrt

    z = (y - y_hat) / sigma
    pdf = exp(-z**2 / 2) / (sigma * sqrt(2 * pi))
    surprise = -log(pdf)
    nll = n * log(2 * pi * sigma**2) / 2 + S / (2 * sigma**2)
    v = sympy.Dummy("v", positive=True)
    best_variance = sympy.solve(sympy.diff(nll.subs(sigma, sqrt(v)), v), v)[0]
    return pdf, surprise, nll, sqrt(best_variance)

# %% wrong gaussian_likelihood_steps constant-once: the log term is not multiplied by n in step 3
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    """One density, minus its log, the negative log-likelihood of n examples, the best sigma."""
    c = sigma * sympy.sqrt(2 * sympy.pi)
    step1 = 1 / c * sympy.exp(-(y - y_hat)**2 / (2 * sigma**2))
    step2 = sympy.log(c) + (y - y_hat)**2 / (2 * sigma**2)
    step3 = sympy.log(c) + S / (2 * sigma**2)
    step4 = sympy.sqrt(S / n)
    return step1, step2, step3, step4

# %% wrong gaussian_likelihood_steps sample-deviation: gives the sample deviation with n - 1 from memory
import sympy as sp

def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    var = sigma**2
    e = y - y_hat
    f = sp.exp(-e**2 / (2 * var)) / sp.sqrt(2 * sp.pi * var)
    minus_ln_f = sp.log(2 * sp.pi * var) / 2 + e**2 / (2 * var)
    minus_ln_L = n * sp.log(2 * sp.pi * var) / 2 + S / (2 * var)
    s = sp.sqrt(S / (n - 1))
    return [f, minus_ln_f, minus_ln_L, s]

# %% wrong gaussian_likelihood_steps exponent-brackets: missing brackets multiply by sigma squared in the exponent
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    a = 1/(sigma*sympy.sqrt(2*sympy.pi)) * sympy.exp(-(y_hat-y)**2 / 2*sigma**2)
    b = -sympy.log(a)
    c = n*sympy.log(sigma*sympy.sqrt(2*sympy.pi)) + S/(2*sigma**2)
    d = sympy.sqrt(S/n)
    return a, b, c, d

# %% wrong gaussian_likelihood_steps two-pi-dropped+best-variance: TWO drops the 2 pi constant after the log; and returns the variance as the best sigma
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    """One density, minus its log, the negative log-likelihood of n examples, the best sigma."""
    r2 = (y_hat - y) ** 2
    density = sympy.exp(-r2 / (2 * sigma ** 2)) / (sympy.sqrt(2 * sympy.pi) * sigma)
    one_example = sympy.log(sigma) + r2 / (2 * sigma ** 2)
    all_examples = n * sympy.log(sigma) + S / (2 * sigma ** 2)
    best = S / n
    return density, one_example, all_examples, best

# %% right normal_equation_steps: scalar sum, gradient from the Gram matrix, star products
def normal_equation_steps(A, y, theta):
    G = A.T * A
    h = A.T * y
    r = A * theta - y
    J = sum(entry**2 for entry in r) / 2
    return r, J, G * theta - h, G.inv() * h

# %% wrong normal_equation_steps no-half: keeps the factor 2 that the half cancels
def normal_equation_steps(A, y, theta):
    """The residuals, the summed loss, its gradient, and the theta that minimises it."""
    res = A @ theta - y
    loss = (res.T @ res) / 2
    grad = 2 * A.T @ A @ theta - 2 * A.T @ y
    theta_star = (A.T @ A).inv() @ A.T @ y
    return res, loss, grad, theta_star

# %% wrong normal_equation_steps not-square: inverts A itself, which is not square
def normal_equation_steps(A, y, theta):
    one = A @ theta - y
    two = sympy.Rational(1, 2) * one.T @ one
    three = A.T @ one
    # set to zero and solve for theta
    four = A.inv() @ y
    return one, two, three, four

# %% wrong normal_equation_steps sign: residual is label minus prediction
def normal_equation_steps(A, y, theta):
    fitted = A @ theta
    u = y - fitted
    rss_half = u.T @ u / 2
    score = -A.T @ u
    ols = (A.T @ A).inv() @ (A.T @ y)
    return (u, rss_half, score, ols)

# %% wrong normal_equation_steps averaged+not-solved: TWO uses the mean loss instead of the sum; and forgets the inverse in the solution
def normal_equation_steps(A, y, theta):
    """The residuals, the summed loss, its gradient, and the theta that minimises it."""
    m = A.shape[0]
    At = A.T
    r = A @ theta - y
    J = r.T @ r / (2 * m)
    dJ = At @ r / m
    solution = (At @ A) @ At @ y
    return r, J, dJ, solution

# %% right least_squares: centres the data, solves for the slopes, then recovers the intercept
def least_squares(X, y):
    x_bar, y_bar = X.mean(dim=0, keepdim=True), y.mean()
    Xc, yc = X - x_bar, y - y_bar
    slopes = torch.linalg.solve(Xc.T @ Xc, Xc.T @ yc)
    intercept = y_bar - x_bar @ slopes
    return slopes, intercept.item()

# %% wrong least_squares bias-misplaced: puts the ones first but reads the bias from the end
def least_squares(X, y):
    """The w and b with the smallest squared loss on X and y."""
    const = torch.ones(X.size(0), 1)
    A = torch.cat([const, X], dim=1)
    beta = torch.linalg.solve(A.T @ A, A.T @ y)
    return beta[:-1], beta[-1]

# %% wrong least_squares no-ones: fits through the origin, then takes the mean residual as bias
def least_squares(X, y):
    XtX = X.t().mm(X)
    Xty = X.t().mm(y)
    w = torch.linalg.solve(XtX, Xty)
    leftover = y - X.mm(w)
    b = leftover.mean()
    return w, b

# %% wrong least_squares ready-made: uses the refused pseudo-inverse
def least_squares(X, y):
    m, k = X.shape
    Xaug = torch.hstack((X, torch.ones(m, 1)))
    theta = torch.linalg.pinv(Xaug.T @ Xaug) @ Xaug.T @ y
    return theta[0:k], theta[k]

# %% wrong least_squares not-a-column: TWO hard-codes two features when splitting theta; and returns flat weights
def least_squares(X, y):
    """The w and b with the smallest squared loss on X and y."""
    A = torch.cat([X, torch.ones(len(X), 1)], dim=1)
    M = A.T @ A
    v = A.T @ y
    answer = torch.linalg.solve(M, v).flatten()
    w = answer[:2]
    b = answer[2]
    return w, b

# %% right init_linreg: fills in place and switches tracking on afterwards
def init_linreg(num_features):
    params = torch.empty(num_features, 1).normal_(mean=0.0, std=0.01), torch.tensor([0.0])
    for p in params:
        p.requires_grad = True
    return params

# %% wrong init_linreg not-a-leaf: scales after requires_grad, so w is not a leaf
def init_linreg(num_features):
    """Small random weights and a zero bias, both tracked by autograd."""
    STD = 0.01
    weights = STD * torch.randn((num_features, 1), requires_grad=True)
    bias = torch.zeros((1,), requires_grad=True)
    return weights, bias

# %% wrong init_linreg untracked: the bias is not tracked
def init_linreg(num_features):
    w = torch.normal(0, 0.01, size=(num_features, 1), requires_grad=True)
    b = torch.zeros(1)
    return w, b

# %% wrong init_linreg bias-shape: the bias is a scalar without an axis
def init_linreg(num_features):
    w0 = (torch.randn(num_features, 1) / 100).requires_grad_()
    b0 = torch.tensor(0., requires_grad=True)
    return (w0, b0)

# %% wrong init_linreg bias-shape+spread: TWO weights have standard deviation 1; and the bias has one entry per feature
def init_linreg(num_features):
    """Small random weights and a zero bias, both tracked by autograd."""
    d = num_features
    return torch.randn(d, 1, requires_grad=True), torch.zeros(d, requires_grad=True)

# %% right linreg_gradient: accumulates example by example
def linreg_gradient(X, y, w, b):
    count = X.shape[0]
    gradW = torch.zeros_like(w)
    gradB = 0.0
    for i in range(count):
        xi = X[i].reshape(-1, 1)
        ri = (xi * w).sum() + b[0] - y[i, 0]
        gradW = gradW + ri * xi
        gradB = gradB + ri.item()
    return gradW / count, gradB / count

# %% wrong linreg_gradient summed: the bias gradient is summed, not averaged
def linreg_gradient(X, y, w, b):
    """The gradient of the mean loss with respect to w and to b."""
    r = linreg(X, w, b) - y
    dw = X.T @ r / len(X)
    db = r.sum()
    return dw, db

# %% wrong linreg_gradient factor-two: differentiates the mean squared error, without the half
def linreg_gradient(X, y, w, b):
    N = y.shape[0]
    y_pred = X @ w + b
    D_w = (-2 / N) * (X.T @ (y - y_pred))
    D_b = (-2 / N) * torch.sum(y - y_pred)
    return D_w, D_b

# %% wrong linreg_gradient loss-for-residual: uses the squared loss in place of the residual
def linreg_gradient(X, y, w, b):
    """The gradient of the mean loss with respect to w and to b."""
    err = squared_loss(linreg(X, w, b), y)
    # chain rule
    return (err * X).mean(dim=0).reshape(w.shape), err.mean()

# %% wrong linreg_gradient needs-other-shape+downhill: TWO the residual has the wrong sign; and the weight gradient is flat
def linreg_gradient(X, y, w, b):
    miss = y - (X @ w + b)
    slope_w = torch.mean(X * miss, 0)
    slope_b = torch.mean(miss)
    return slope_w, slope_b

# %% right data_iter: orders by random keys and returns a list
def data_iter(batch_size, features, labels):
    lottery = torch.rand(len(features)).argsort()
    return [(features[chunk], labels[chunk]) for chunk in lottery.split(batch_size)]

# %% wrong data_iter shuffles-blocks: shuffles the order of fixed batches only
import random

def data_iter(batch_size, features, labels):
    """One epoch of shuffled minibatches, as pairs of features and labels."""
    starts = list(range(0, len(labels), batch_size))
    random.shuffle(starts)
    for s in starts:
        yield features[s:s + batch_size], labels[s:s + batch_size]

# %% wrong data_iter drops-last: the leftover rows are never handed out
def data_iter(batch_size, features, labels):
    batches = []
    current = []
    for idx in torch.randperm(features.shape[0]).tolist():
        current.append(idx)
        if len(current) == batch_size:
            batches.append((features[current], labels[current]))
            current = []
    return batches

# %% wrong data_iter same-every-call: seeds its generator anew, so every call shuffles alike
import numpy as np

def data_iter(batch_size, features, labels):
    rs = np.random.RandomState(42)
    n_obs = len(features)
    order = torch.as_tensor(rs.permutation(n_obs))
    pos = 0
    while pos < n_obs:
        take = order[pos:pos + batch_size]
        pos += batch_size
        yield features[take], labels[take]

# %% wrong data_iter unpaired+drops-last: TWO features and labels get separate shuffles; and floor division drops the short batch
def data_iter(batch_size, features, labels):
    """One epoch of shuffled minibatches, as pairs of features and labels."""
    n = len(features)
    mixed_X = features[torch.randperm(n)]
    mixed_y = labels[torch.randperm(n)]
    for k in range(n // batch_size):
        lo, hi = k * batch_size, (k + 1) * batch_size
        yield mixed_X[lo:hi], mixed_y[lo:hi]

# %% right sgd: no_grad as a decorator, add_ with alpha
@torch.no_grad()
def sgd(params, lr, batch_size):
    for tensor in params:
        tensor.add_(tensor.grad, alpha=-lr / batch_size)
        tensor.grad = None

# %% wrong sgd gradient-kept: clears only the last parameter's gradient, by indentation
def sgd(params, lr, batch_size):
    """One step of minibatch stochastic gradient descent, in place."""
    with torch.no_grad():
        for p in params:
            p -= lr * p.grad / batch_size
        p.grad.zero_()

# %% wrong sgd rebinds: puts new tensors into the list instead of changing the old ones
def sgd(params, lr, batch_size):
    for i in range(len(params)):
        old = params[i]
        new = old - lr * old.grad / batch_size
        old.grad.zero_()
        params[i] = new.detach().requires_grad_(True)

# %% wrong sgd changed-every-round: the rate is divided by the batch size again for every parameter
def sgd(params, lr, batch_size):
    for theta in params:
        lr /= batch_size
        theta.data -= lr * theta.grad.data
        theta.grad.data.zero_()

# %% wrong sgd no-division+not-called: TWO no division by the batch size; and zero_ is named but not called
def sgd(params, lr, batch_size):
    """One step of minibatch stochastic gradient descent, in place."""
    for param in params:
        change = lr * param.grad
        with torch.no_grad():
            param -= change
        param.grad.zero_

# %% right train_linreg: small inner helpers and a comprehension
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def losses_on(inputs, targets):
        return squared_loss(linreg(inputs, w, b), targets)

    def run_epoch():
        for xb, yb in data_iter(batch_size, features, labels):
            losses_on(xb, yb).sum().backward()
            sgd([w, b], lr, xb.size(0))
        return losses_on(features, labels).detach().mean()

    return [run_epoch() for _ in range(num_epochs)]

# %% wrong train_linreg stale-loss: reports the running average of the batch losses
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    """Trains w and b in place, and returns the mean loss after each epoch."""
    history = []
    for epoch in range(num_epochs):
        running_loss = 0.0
        for X, y in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(X, w, b), y).sum()
            loss.backward()
            sgd([w, b], lr, len(X))
            running_loss += loss.item()
        history.append(running_loss / len(features))
    return history

# %% wrong train_linreg divided-twice: backward on the mean, and sgd divides again
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    out = []
    ep = 0
    while ep < num_epochs:
        for bx, by in data_iter(batch_size, features, labels):
            pred = linreg(bx, w, b)
            L = torch.mean(squared_loss(pred, by))
            L.backward()
            sgd([w, b], lr, by.shape[0])
        with torch.no_grad():
            out.append(torch.mean(squared_loss(linreg(features, w, b), labels)).item())
        ep += 1
    return out

# %% wrong train_linreg overwritten-in-loop: overwrites batch_size with the short last batch's size
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    """Trains w and b in place, and returns the mean loss after each epoch."""
    epochLosses = []
    for e in range(num_epochs):
        for batchX, batchY in data_iter(batch_size, features, labels):
            batch_size = len(batchX)
            squared_loss(linreg(batchX, w, b), batchY).sum().backward()
            sgd([w, b], lr, batch_size)
        full = squared_loss(linreg(features, w, b), labels)
        epochLosses.append(full.mean().item())
    return epochLosses

# %% wrong train_linreg short-batch: TWO shuffles once for all epochs; and tells sgd the nominal batch size
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    net, loss = linreg, squared_loss
    minibatches = list(data_iter(batch_size, features, labels))
    record = []
    for epoch in range(num_epochs):
        for X, y in minibatches:
            l = loss(net(X, w, b), y)
            l.sum().backward()
            sgd([w, b], lr, batch_size)
        with torch.no_grad():
            train_l = loss(net(features, w, b), labels)
            record.append(float(train_l.mean()))
    return record

# %% right repaired_descent: flattens the predictions and uses autograd.grad
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for _ in range(num_steps):
        error = (X @ weight + bias).squeeze(1) - y
        cost = (error**2 / 2).mean()
        g_w, g_b = torch.autograd.grad(cost, [weight, bias])
        with torch.no_grad():
            weight -= lr * g_w
            bias -= lr * g_b
    return weight.detach(), bias.item()

# %% wrong repaired_descent gradient-kept: the bias's gradient is never cleared
def repaired_descent(X, y, lr, num_steps):
    """The weights and the bias after num_steps steps of gradient descent from zero."""
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.reshape(-1, 1)  # fix 1
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            weight.grad.zero_()  # fix 2
            bias -= lr * bias.grad  # fix 3
    return weight, bias

# %% wrong repaired_descent broadcast: transposing flat labels does nothing, so they still broadcast
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    y_col = y.t()
    for step in range(num_steps):
        weight.grad = bias.grad = None
        error = X @ weight + bias - y_col
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            for p in (weight, bias):
                p -= lr * p.grad
    return weight, bias

# %% wrong repaired_descent other-loss: hands the mean loss to sgd, which divides by n again
def repaired_descent(X, y, lr, num_steps):
    """The weights and the bias after num_steps steps of gradient descent from zero."""
    n, d = X.shape
    weight = torch.zeros(d, 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        cost = squared_loss(linreg(X, weight, bias), y).mean()
        cost.backward()
        sgd([weight, bias], lr, n)
    return weight, bias

# %% wrong repaired_descent one-parameter-only+other-loss: TWO the bias is still not updated; and the mean was changed into a sum
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y[:, None]
        cost = (error**2 / 2).sum()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
        weight.grad.zero_()
        bias.grad.zero_()
    return weight, bias

# %% right learning_rate_sweep: augmented matrix with the gradient by hand, a flat tensor
def learning_rate_sweep(X, y, rates, num_steps):
    n = len(X)
    A = torch.cat([X, X.new_ones(n, 1)], 1)

    def final_loss(eta):
        theta = A.new_zeros(A.shape[1], 1)
        for _ in range(num_steps):
            theta = theta - eta * (A.T @ (A @ theta - y)) / n
        return (A @ theta - y).square().mean() / 2

    return torch.stack(list(map(final_loss, rates)))

# %% wrong learning_rate_sweep carried-over: parameters carry over from one rate to the next
def learning_rate_sweep(X, y, rates, num_steps):
    """The mean loss after num_steps full-batch steps from zero, for each rate."""
    w_start = torch.zeros(X.shape[1], 1)
    b_start = torch.zeros(1)
    results = []
    for rate in rates:
        w, b = w_start, b_start
        for i in range(num_steps):
            dw, db = linreg_gradient(X, y, w, b)
            w -= rate * dw
            b -= rate * float(db)
        results.append(squared_loss(linreg(X, w, b), y).mean().item())
    return results

# %% wrong learning_rate_sweep too-early: reports the loss from before the last step
def learning_rate_sweep(X, y, rates, num_steps):
    finals = []
    for alpha in rates:
        W = torch.zeros((X.size(1), 1), requires_grad=True)
        B = torch.zeros(1, requires_grad=True)
        for it in range(num_steps):
            J = squared_loss(linreg(X, W, B), y).mean()
            J.backward()
            sgd([W, B], alpha, 1)
        finals.append(J.item())
    return finals

# %% wrong learning_rate_sweep random-start: starts from init_linreg's random weights
def learning_rate_sweep(X, y, rates, num_steps):
    """The mean loss after num_steps full-batch steps from zero, for each rate."""
    n, d = X.shape
    return [train_linreg(X, y, *init_linreg(d), lr, n, num_steps)[-1] for lr in rates]

# %% wrong learning_rate_sweep round-too-few+result-doubled: TWO one step too few; and the reported loss has no half
def learning_rate_sweep(X, y, rates, num_steps):
    table = []
    for k in range(len(rates)):
        w = torch.zeros(X.shape[1], 1)
        b = torch.zeros(1)
        for t in range(1, num_steps):
            e = X @ w + b - y
            w = w - rates[k] * X.T @ e / X.shape[0]
            b = b - rates[k] * e.mean()
        e = X @ w + b - y
        table.append(float((e ** 2).mean()))
    return table

# %% right gradient_scatter: per-example gradients reshaped into batches, no loop
def gradient_scatter(X, y, w, b, batch_size):
    per_example = X * (X @ w + b - y)                                    # (n, d)
    per_batch = per_example.reshape(-1, batch_size, X.shape[1]).mean(1)  # (K, d)
    deviation = per_batch - per_example.mean(0)
    return deviation.pow(2).sum(1).mean().sqrt()

# %% wrong gradient_scatter mean-distance: mean distance instead of root mean square
def gradient_scatter(X, y, w, b, batch_size):
    """The root mean square distance of the batches' gradients for w from the full gradient."""
    g, _ = linreg_gradient(X, y, w, b)
    distances = []
    for Xk, yk in zip(X.split(batch_size), y.split(batch_size)):
        gk, _ = linreg_gradient(Xk, yk, w, b)
        distances.append(torch.sqrt(((gk - g) ** 2).sum()).item())
    return sum(distances) / len(distances)

# %% wrong gradient_scatter shuffled: shuffled batches from data_iter, not the stored order
import math

def gradient_scatter(X, y, w, b, batch_size):
    fullGrad = linreg_gradient(X, y, w, b)[0]
    total = 0
    K = 0
    for bx, by in data_iter(batch_size, X, y):
        total += torch.norm(linreg_gradient(bx, by, w, b)[0] - fullGrad).item() ** 2
        K += 1
    return math.sqrt(total / K)

# %% wrong gradient_scatter wrong-function: chunk takes the number of batches, not their size
def gradient_scatter(X, y, w, b, batch_size):
    g_all = linreg_gradient(X, y, w, b)[0]
    pieces = zip(torch.chunk(X, batch_size), torch.chunk(y, batch_size))
    sq = [(linreg_gradient(xs, ys, w, b)[0] - g_all).square().sum() for xs, ys in pieces]
    return torch.stack(sq).mean().sqrt().item()

# %% wrong gradient_scatter piece-number-as-row+no-root: TWO batches start at k instead of k times the batch size; and no square root
def gradient_scatter(X, y, w, b, batch_size):
    """The root mean square distance of the batches' gradients for w from the full gradient."""
    K = len(X) // batch_size
    g = linreg_gradient(X, y, w, b)[0]
    s = 0.0
    for k in range(K):
        g_k = linreg_gradient(X[k:k + batch_size], y[k:k + batch_size], w, b)[0]
        s = s + torch.sum((g_k - g) ** 2)
    return s / K

# %% right fit_under_noise: plain Python lists for the parameter errors
def fit_under_noise(X, w, b, noise, sigma):
    observed = X @ w + b + noise * sigma
    w_est, b_est = least_squares(X, observed)
    b_est = float(b_est)
    resid = X @ w_est + b_est - observed
    truth = w.flatten().tolist() + [b.item()]
    estimate = w_est.flatten().tolist() + [b_est]
    return 0.5 * resid.pow(2).mean().item(), max(abs(t - e) for t, e in zip(truth, estimate))

# %% wrong fit_under_noise loss-on-clean-labels: measures the loss against the clean labels
def fit_under_noise(X, w, b, noise, sigma):
    """The loss of the least-squares fit to noisy labels, and its largest parameter error."""
    y = linreg(X, w, b)
    y_noisy = y + sigma * noise
    w2, b2 = least_squares(X, y_noisy)
    loss = squared_loss(X @ w2 + b2, y).mean()
    biggest = max((w2 - w).abs().max().item(), abs(float(b2) - float(b)))
    return loss.item(), biggest

# %% wrong fit_under_noise signed-error: takes the absolute value after the maximum
def fit_under_noise(X, w, b, noise, sigma):
    Y = X @ w + b + sigma * noise
    wHat, bHat = least_squares(X, Y)
    L = torch.mean(squared_loss(X @ wHat + bHat, Y))
    delta = torch.cat([(wHat - w).reshape(-1), (bHat - b).reshape(-1)])
    return L, torch.abs(torch.max(delta))

# %% wrong fit_under_noise bias-ignored: leaves the bias out of the largest error
def fit_under_noise(X, w, b, noise, sigma):
    """The loss of the least-squares fit to noisy labels, and its largest parameter error."""
    targets = linreg(X, w, b) + sigma * noise
    coef, intercept = least_squares(X, targets)
    fitted = X @ coef + intercept
    return squared_loss(fitted, targets).mean().item(), (coef - w).abs().max().item()

# %% wrong fit_under_noise no-half+argument-overwritten: TWO draws its own noise; and the loss has no half
def fit_under_noise(X, w, b, noise, sigma):
    noise = torch.randn(len(X), 1)
    y = X @ w + b + sigma * noise
    fit = least_squares(X, y)
    mse = ((X @ fit[0] + fit[1] - y) ** 2).mean()
    err_w = float(torch.max(torch.abs(fit[0] - w)))
    err_b = float(torch.abs(fit[1] - b))
    if err_w > err_b:
        return float(mse), err_w
    else:
        return float(mse), err_b

# %% right standardise: column by column, population deviation by hand
def standardise(X, X_train):
    columns = []
    for new, ref in zip(X.T, X_train.T):
        centre = ref.sum() / len(ref)
        spread = (((ref - centre) ** 2).sum() / len(ref)) ** 0.5
        columns.append((new - centre) / spread)
    return torch.stack(columns, dim=1)

# %% wrong standardise pooled: one mean and deviation for the whole table
def standardise(X, X_train):
    """X, with each column shifted and scaled by the statistics of X_train."""
    avg = X_train.mean()
    stdev = X_train.std()
    z_scores = (X - avg) / stdev
    return z_scores

# %% wrong standardise changes-input: writes into X through an alias
def standardise(X, X_train):
    mu = torch.mean(X_train, axis=0)
    sd = torch.std(X_train, axis=0)
    X_scaled = X
    for col in range(X.shape[1]):
        X_scaled[:, col] = (X[:, col] - mu[col]) / sd[col]
    return X_scaled

# %% wrong standardise swapped: unpacks std_mean in the wrong order
def standardise(X, X_train):
    mean, std = torch.std_mean(X_train, dim=0, keepdim=True)
    return (X - mean) / std

# %% wrong standardise own-statistics+variance-for-deviation: TWO centres with the mean of X itself; and divides by the variance
def standardise(X, X_train):
    """X, with each column shifted and scaled by the statistics of X_train."""
    centred = X - X.mean(0)
    s = X_train.var(0)
    return centred / s

# %% right load_array: explicit samplers
from torch.utils.data import RandomSampler, SequentialSampler

def load_array(data_arrays, batch_size, is_train=True):
    inputs, targets = data_arrays
    ds = TensorDataset(inputs, targets)
    sampler = RandomSampler(ds) if is_train else SequentialSampler(ds)
    return DataLoader(ds, sampler=sampler, batch_size=batch_size)

# %% wrong load_array no-dataset: gives the pair straight to DataLoader, with no data set
def load_array(data_arrays, batch_size, is_train=True):
    """A DataLoader over the rows of the tensors in data_arrays."""
    loader = DataLoader(data_arrays, batch_size=batch_size, shuffle=is_train, drop_last=False)
    return loader

# %% wrong load_array drops-last: drops the short batch when training
def load_array(data_arrays, batch_size, is_train=True):
    myData = TensorDataset(data_arrays[0], data_arrays[1])
    if is_train == True:
        return DataLoader(myData, batch_size, shuffle=True, drop_last=True)
    else:
        return DataLoader(myData, batch_size, shuffle=False, drop_last=False)

# %% wrong load_array shuffles-once: shuffles once by hand, so all epochs have the same batches
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    if is_train:
        perm = torch.randperm(len(X))
        X, y = X[perm], y[perm]
    return DataLoader(TensorDataset(X, y), batch_size=batch_size)

# %% wrong load_array global-variable: TWO uses the notebook's global features and labels; and always shuffles
def load_array(data_arrays, batch_size, is_train=True):
    """A DataLoader over the rows of the tensors in data_arrays."""
    train_set = TensorDataset(features, labels)
    train_dl = DataLoader(dataset=train_set, batch_size=batch_size, shuffle=True)
    return train_dl

# %% right linear_net: appends to an empty container, as in Keras
def linear_net(num_inputs, num_outputs):
    model = nn.Sequential()
    model.append(nn.Linear(in_features=num_inputs, out_features=num_outputs, bias=True))
    return model

# %% wrong linear_net bare-layer: returns the bare layer
def linear_net(num_inputs, num_outputs):
    """A network of one fully connected layer."""
    net = torch.nn.Linear(num_inputs, num_outputs, bias=True)
    return net

# %% wrong linear_net sizes-swapped: sizes given in the order of the weight's shape
def linear_net(num_inputs, num_outputs):
    q, d = num_outputs, num_inputs
    return nn.Sequential(nn.Linear(q, d))

# %% wrong linear_net tuple-not-unpacked: passes a list to Sequential
def linear_net(num_inputs, num_outputs):
    layers = [
        nn.Linear(num_inputs, num_outputs),
    ]
    return nn.Sequential(layers)

# %% wrong linear_net extra-layers+fixed-size: TWO the output size is fixed at 1; and an activation is added
def linear_net(num_inputs, num_outputs):
    """A network of one fully connected layer."""
    network = nn.Sequential(
        nn.Linear(num_inputs, 1),
        nn.ReLU(),
    )
    return network

# %% right init_net: net.apply with a type test
def init_net(net, sd):
    def reset(module):
        if isinstance(module, nn.Linear):
            with torch.no_grad():
                module.weight.copy_(sd * torch.randn_like(module.weight))
                module.bias.zero_()

    net.apply(reset)

# %% wrong init_net sd-as-mean: sd is passed in the place of the mean
def init_net(net, sd):
    """Overwrite the layer's weight with normal noise and its bias with zeros."""
    nn.init.normal_(net[0].weight, sd)
    nn.init.constant_(net[0].bias, 0)

# %% wrong init_net new-parameters: replaces the parameter objects
def init_net(net, sd):
    fc = net[0]
    fc.weight = nn.Parameter(torch.normal(0.0, sd, size=(fc.out_features, fc.in_features)))
    fc.bias = nn.Parameter(torch.zeros(fc.out_features))

# %% wrong init_net weights-untouched: only rebinds local names, so the layer is unchanged
def init_net(net, sd):
    W, b = net.parameters()
    with torch.no_grad():
        W = torch.randn(W.shape) * sd
        b = torch.zeros(b.shape)
    return net

# %% wrong init_net bias-other-values+sd-not-used: TWO the deviation is fixed at 0.01; and the bias gets noise too
def init_net(net, sd):
    """Overwrite the layer's weight with normal noise and its bias with zeros."""
    for param in net.parameters():
        nn.init.normal_(param, mean=0, std=0.01)

# %% right read_parameters: deep copy of the state dict
from copy import deepcopy

def read_parameters(net):
    saved = deepcopy(net[0].state_dict())
    return saved["weight"].transpose(0, 1), saved["bias"]

# %% wrong read_parameters reshape-for-transpose: reshapes instead of transposing
def read_parameters(net):
    """Snapshots (w, b) of the layer's parameters, with w of shape (inputs, outputs)."""
    layer = net[0]
    q, d = layer.weight.shape
    w = layer.weight.detach().clone().reshape(d, q)
    b = layer.bias.detach().clone()
    return w, b

# %% wrong read_parameters shares-memory: the bias is detached but not copied
def read_parameters(net):
    weights = net[0].weight.data.clone().t()
    bias = net[0].bias.data
    return weights, bias

# %% wrong read_parameters still-tracked: the result of detach is thrown away, so the copies are tracked
def read_parameters(net):
    wCopy = torch.clone(net[0].weight.T)
    bCopy = torch.clone(net[0].bias)
    wCopy.detach()
    bCopy.detach()
    return (wCopy, bCopy)

# %% wrong read_parameters stored-layout+shares-memory: TWO no transpose; and no copy, so both share the layer's memory
def read_parameters(net):
    """Snapshots (w, b) of the layer's parameters, with w of shape (inputs, outputs)."""
    w, b = [p.detach() for p in net.parameters()]
    return w, b

# %% right mean_and_sum_loss: one unreduced loss, reduced twice
def mean_and_sum_loss(y_hat, y):
    each = nn.MSELoss(reduction="none")(y_hat.flatten(), y.flatten())
    total = each.sum()
    return total / each.numel(), total

# %% wrong mean_and_sum_loss half: keeps the half from chapter 01
def mean_and_sum_loss(y_hat, y):
    """The squared error of a batch, as (mean, sum)."""
    l = (y_hat - y.reshape(y_hat.shape)) ** 2 / 2
    return l.mean(), l.sum()

# %% wrong mean_and_sum_loss broadcast: squeezes the predictions only, so column labels broadcast
import torch.nn.functional as F

def mean_and_sum_loss(y_hat, y):
    preds = y_hat.squeeze(-1)
    return F.mse_loss(preds, y), F.mse_loss(preds, y, reduction="sum")

# %% wrong mean_and_sum_loss cuts-gradient: packs the two into a new tensor, which cuts the graph
def mean_and_sum_loss(y_hat, y):
    actual = y.view(-1, 1)
    crit_mean = nn.MSELoss(reduction='mean')
    crit_sum = nn.MSELoss(reduction='sum')
    both = torch.tensor([crit_mean(y_hat, actual).item(), crit_sum(y_hat, actual).item()])
    return both[0], both[1]

# %% wrong mean_and_sum_loss default-is-mean: TWO believes the default reduction sums; and flat labels are not reshaped
def mean_and_sum_loss(y_hat, y):
    """The squared error of a batch, as (mean, sum)."""
    mse = nn.MSELoss()
    total = mse(y_hat, y)
    average = total / len(y)
    return average, total

# %% right read_gradients: autograd.grad, never touches .grad
def read_gradients(net, loss, X, y):
    (layer,) = net
    return torch.autograd.grad(outputs=loss(net(X), y), inputs=(layer.weight, layer.bias))

# %% wrong read_gradients gradients-pile-up: clears afterwards instead of before
def read_gradients(net, loss, X, y):
    """The gradients of the loss on this batch alone, as (for the weight, for the bias)."""
    l = loss(net(X), y)
    l.backward()
    gw = net[0].weight.grad.clone()
    gb = net[0].bias.grad.clone()
    net.zero_grad()
    return gw, gb

# %% wrong read_gradients no-gradient-yet: zeroes .grad while it can still be None
def read_gradients(net, loss, X, y):
    lin = net[0]
    lin.weight.grad.zero_()
    lin.bias.grad.zero_()
    output = net(X)
    loss(output, y).backward()
    return lin.weight.grad.clone(), lin.bias.grad.clone()

# %% wrong read_gradients transposed-gradient: transposes the weight's gradient as in read_parameters
def read_gradients(net, loss, X, y):
    for p in net.parameters():
        p.grad = None
    cost = loss(net(X), y)
    cost.backward()
    dW = net[0].weight.grad.detach().clone().T
    db = net[0].bias.grad.detach().clone()
    return dW, db

# %% wrong read_gradients takes-a-step+ignores-loss: TWO ignores the given loss; and takes an optimiser step
def read_gradients(net, loss, X, y):
    """The gradients of the loss on this batch alone, as (for the weight, for the bias)."""
    criterion = nn.MSELoss()
    opt = torch.optim.SGD(net.parameters(), lr=0.03)
    opt.zero_grad()
    criterion(net(X), y).backward()
    opt.step()
    return net[0].weight.grad, net[0].bias.grad

# %% right optimizer_step: forward first, then clear, backward and step
def optimizer_step(net, loss, optimizer, X, y) -> float:
    objective = loss(net(X), y)
    before = float(objective.detach())

    net.zero_grad(set_to_none=True)
    torch.autograd.backward(objective)
    optimizer.step()

    return before

# %% wrong optimizer_step cleared-before-use: clears between backward and step
def optimizer_step(net, loss, optimizer, X, y):
    """Take one training step, and return the loss before it as a float."""
    prediction = net(X)
    error = loss(prediction, y)
    error.backward()
    optimizer.zero_grad()
    optimizer.step()
    return error.item()

# %% wrong optimizer_step loss-after-step: returns the loss after the update
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()      # 1
    L = loss(net(X), y)        # 2
    L.backward()               # 3
    optimizer.step()           # 4
    with torch.no_grad():
        return loss(net(X), y).item()

# %% wrong optimizer_step extra-division: divides the loss by the batch size for the gradient
def optimizer_step(net, loss, optimizer, X, y):
    batchSize = X.shape[0]
    optimizer.zero_grad()
    batchLoss = loss(net(X), y)
    (batchLoss / batchSize).backward()
    optimizer.step()
    return batchLoss.item()

# %% wrong optimizer_step gradients-pile-up+loss-as-tensor: TWO zero_grad is named but not called; and returns a tensor
def optimizer_step(net, loss, optimizer, X, y):
    """Take one training step, and return the loss before it as a float."""
    optimizer.zero_grad
    out = net(X)
    l = loss(out, y)
    l.backward()
    optimizer.step()
    return l.detach()

# %% right train_concise: preallocated list, train and eval modes, reuses optimizer_step
def train_concise(net, loader, features, labels, lr, num_epochs):
    mse = nn.MSELoss()
    opt = torch.optim.SGD(params=net.parameters(), lr=lr)
    curve = [0.0] * num_epochs
    for e in range(num_epochs):
        net.train()
        for batch in loader:
            optimizer_step(net, mse, opt, *batch)
        net.eval()
        with torch.no_grad():
            curve[e] = (net(features) - labels).square().mean().item()
    net.train()
    return curve

# %% wrong train_concise own-start-or-rate: reinitialises the network before training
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

# %% wrong train_concise loop-shadows: the loop variables hide labels and features, so it measures the last batch
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss_fn = nn.MSELoss()
    optimiser = torch.optim.SGD(net.parameters(), lr)
    log = []
    for _ in range(num_epochs):
        for i, (features, labels) in enumerate(loader):
            optimiser.zero_grad()
            loss_fn(net(features), labels).backward()
            optimiser.step()
        with torch.no_grad():
            epoch_loss = loss_fn(net(features), labels)
        log.append(epoch_loss.item())
    return log

# %% wrong train_concise wrong-option: adds momentum, copied from a tutorial
import torch.optim as optim

def train_concise(net, loader, features, labels, lr, num_epochs):
    criterion = nn.MSELoss()
    optimizer = optim.SGD(net.parameters(), lr=lr, momentum=0.9)
    train_losses = []
    for epoch in range(num_epochs):  # loop over the dataset multiple times
        for data in loader:
            inputs, targets = data
            optimizer_step(net, criterion, optimizer, inputs, targets)
        with torch.no_grad():
            train_losses.append(criterion(net(features), labels).item())
    return train_losses

# %% wrong train_concise fixed-value: TWO the rate is fixed at 0.03; and a loss is recorded after every batch [effect not-one-loss-per-epoch]
def train_concise(net, loader, features, labels, lr, num_epochs):
    """Train net in place, and return the loss on all the data after each epoch."""
    MSE = nn.MSELoss()
    SGD = torch.optim.SGD(net.parameters(), lr=0.03)
    my_list = []
    for n in range(num_epochs):
        for a, b in loader:
            optimizer_step(net, MSE, SGD, a, b)
            with torch.no_grad():
                my_list.append(MSE(net(features), labels).item())
    return my_list

# %% right matching_lr: a table of gradient ratios
def matching_lr(scratch_lr, batch_size, reduction):
    # how many times longer torch's gradient is than ours
    ratio = {"mean": 2, "sum": 2 * batch_size}
    return scratch_lr / ratio[reduction]

# %% wrong matching_lr brackets: missing brackets multiply by the batch size
def matching_lr(scratch_lr, batch_size, reduction):
    """The concise learning rate that reproduces the scratch version's steps."""
    if reduction == "mean":
        new_lr = scratch_lr / 2
    elif reduction == "sum":
        new_lr = scratch_lr / 2*batch_size
    return new_lr

# %% wrong matching_lr forgets-the-half: overlooks the missing half
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr if reduction == "mean" else scratch_lr / batch_size

# %% wrong matching_lr batch-size-misplaced: divides by the batch size for the mean instead of the sum
def matching_lr(scratch_lr, batch_size, reduction):
    eta = 0.5 * scratch_lr
    if reduction == 'mean':
        eta /= batch_size
    return eta

# %% wrong matching_lr wrong-direction: TWO doubles instead of halving; and the batch size is fixed at 10
def matching_lr(scratch_lr, batch_size, reduction):
    """The concise learning rate that reproduces the scratch version's steps."""
    n = 10
    match reduction:
        case "mean":
            return 2 * scratch_lr
        case "sum":
            return 2 * scratch_lr / n
        case _:
            raise ValueError("unknown reduction: " + reduction)

# %% right repaired_regression: flattens the predictions and delegates the step
def repaired_regression(net, batches, lr, num_epochs):
    def flat_mse(predicted, targets):
        return nn.functional.mse_loss(predicted[:, 0], targets)

    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for inputs, targets in batches:
            optimizer_step(net, flat_mse, trainer, inputs, targets)

# %% wrong repaired_regression broadcast: unsqueezes the labels into a row, so they still broadcast
def repaired_regression(net, batches, lr, num_epochs):
    """Minibatch SGD on the mean squared error, for batches with flat labels."""
    criterion = nn.MSELoss(reduction="mean")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            cost = criterion(net(inputs), targets.unsqueeze(0))
            cost.backward()
            trainer.step()

# %% wrong repaired_regression wrong-size: divides the sum by the number of batches instead of examples
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    n = len(batches)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            guess = net(inputs)
            cost = criterion(guess, targets.view_as(guess)) / n
            cost.backward()
            trainer.step()

# %% wrong repaired_regression belongs-in-loop: moves the step out to the epoch instead of moving zero_grad in
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()  # changed
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for inputs, targets in batches:
            cost = criterion(net(inputs), targets.reshape(-1, 1))  # changed
            cost.backward()
        trainer.step()  # changed

# %% wrong repaired_regression gradients-pile-up: TWO gradients are still cleared once per epoch; and the rate is halved
def repaired_regression(net, batches, lr, num_epochs):
    """Minibatch SGD on the mean squared error, for batches with flat labels."""
    criterion = nn.MSELoss(reduction="mean")
    rate = matching_lr(lr, len(batches[0][0]), "mean")
    trainer = torch.optim.SGD(net.parameters(), lr=rate)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for inputs, targets in batches:
            targets = targets[:, None]
            cost = criterion(net(inputs), targets)
            cost.backward()
            trainer.step()

# %% right huber_loss: splits the error with clamp, no where
def huber_loss(y_hat, y, delta):
    size = (y_hat - y.reshape_as(y_hat)).abs()
    inside = size.clamp(max=delta)
    excess = size - inside
    return inside**2 / 2 + delta * excess

# %% wrong huber_loss signed-error: tests the signed error against delta
def huber_loss(y_hat, y, delta):
    """The Huber loss of each example, in the shape of y_hat."""
    e = y_hat - y.reshape(-1, 1)
    parabola = e ** 2 / 2
    line = delta * (abs(e) - delta / 2)
    return torch.where(e <= delta, parabola, line)

# %% wrong huber_loss books-version: the book's version, divided by delta
def huber_loss(y_hat, y, delta):
    sigma = delta
    d = torch.abs(y.view(y_hat.shape) - y_hat)
    return torch.where(d > sigma, d - sigma / 2, d * d / (2 * sigma))

# %% wrong huber_loss one-choice-for-all: one branch is chosen for the whole batch
def huber_loss(y_hat, y, delta):
    if y.dim() == 1:
        y = y.unsqueeze(1)
    absErr = torch.abs(y_hat - y)
    if (absErr <= delta).all():
        return 0.5 * absErr ** 2
    else:
        return delta * (absErr - 0.5 * delta)

# %% wrong huber_loss pieces-do-not-meet+broadcast: TWO flat labels are not reshaped; and the line lacks the parabola's height
def huber_loss(y_hat, y, delta):
    """The Huber loss of each example, in the shape of y_hat."""
    residual = (y_hat - y).abs()
    small = residual <= delta
    return small * (residual.pow(2) / 2) + (~small) * (delta * (residual - delta))

# %% right outlier_damage: one packed parameter vector, no layer
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    A = torch.hstack([features, torch.ones_like(clean)])
    fits = []
    for target in (clean, spoiled):
        theta = torch.zeros(A.shape[1], 1, dtype=A.dtype, requires_grad=True)
        opt = torch.optim.SGD([theta], lr=lr)
        for _ in range(num_steps):
            opt.zero_grad()
            loss(A @ theta, target).backward()
            opt.step()
        fits.append(theta.detach())
    return torch.dist(*fits).item()

# %% wrong outlier_damage second-fit-continues: the second fit continues from the first
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    """How far the spoiled labels move the fitted parameters."""
    net = linear_net(features.shape[1], 1)
    init_net(net, 0.0)
    opt = torch.optim.SGD(net.parameters(), lr=lr)

    for i in range(num_steps):
        optimizer_step(net, loss, opt, features, clean)
    w1, b1 = read_parameters(net)

    for i in range(num_steps):
        optimizer_step(net, loss, opt, features, spoiled)
    w2, b2 = read_parameters(net)

    return float((((w1 - w2) ** 2).sum() + ((b1 - b2) ** 2).sum()) ** 0.5)

# %% wrong outlier_damage lengths-added: adds the weights' distance and the bias's distance
def _fit_from_zero(X, y, loss, lr, steps):
    model = linear_net(X.size(1), 1)
    for p in model.parameters():
        nn.init.zeros_(p)
    sgd_opt = torch.optim.SGD(model.parameters(), lr=lr)
    for _ in range(steps):
        optimizer_step(model, loss, sgd_opt, X, y)
    return read_parameters(model)


def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    w_good, b_good = _fit_from_zero(features, clean, loss, lr, num_steps)
    w_bad, b_bad = _fit_from_zero(features, spoiled, loss, lr, num_steps)
    return (torch.norm(w_good - w_bad) + torch.norm(b_good - b_bad)).item()

# %% wrong outlier_damage ignores-loss: reuses train_concise, which ignores the given loss
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    n, d = features.shape
    vectors = {}
    for name, ys in {"clean": clean, "spoiled": spoiled}.items():
        net = linear_net(d, 1)
        init_net(net, 0)
        whole = load_array((features, ys), n, is_train=False)
        train_concise(net, whole, features, ys, lr, num_steps)
        w, b = read_parameters(net)
        vectors[name] = torch.cat([w.flatten(), b])
    return torch.linalg.norm(vectors["clean"] - vectors["spoiled"]).item()

# %% wrong outlier_damage random-start: TWO starts from random weights; and leaves the bias out of the distance
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    """How far the spoiled labels move the fitted parameters."""
    netA = linear_net(features.shape[1], 1)
    netB = linear_net(features.shape[1], 1)
    init_net(netA, 0.01)
    init_net(netB, 0.01)
    optA = torch.optim.SGD(netA.parameters(), lr=lr)
    optB = torch.optim.SGD(netB.parameters(), lr=lr)
    for step in range(num_steps):
        optimizer_step(netA, loss, optA, features, clean)
        optimizer_step(netB, loss, optB, features, spoiled)
    gap = netA[0].weight - netB[0].weight
    return gap.norm().item()

# %% right one_hot: compares each label with every class number
def one_hot(y, num_classes):
    slots = torch.arange(num_classes)
    return torch.where(y.unsqueeze(1) == slots, 1.0, 0.0)

# %% wrong one_hot whole-columns: a colon for the rows sets whole columns
def one_hot(y, num_classes):
    """The one-hot labels for the class indices y, one row per example."""
    Y = torch.zeros(len(y), num_classes)
    Y[:, y] = 1
    return Y

# %% wrong one_hot not-floats: builds from Python integers, so the result is not floating-point
def one_hot(y, num_classes):
    rows = []
    for label in y.tolist():
        row = [0] * num_classes
        row[label] = 1
        rows.append(row)
    return torch.tensor(rows)

# %% wrong one_hot width-from-labels: one column per class present in the batch
def one_hot(y, num_classes):
    # same idea as get_dummies
    levels = torch.unique(y)
    dummies = [(y == level).float() for level in levels]
    return torch.stack(dummies, dim=1)

# %% wrong one_hot transposed+counts-from-one: TWO takes the labels to count from 1; and the result is transposed
def one_hot(y, num_classes):
    m = y.size(0)
    T = torch.zeros(num_classes, m)
    for i in range(m):
        T[y[i] - 1, i] = 1.0
    return T

# %% right softmax: a helper for one row, then stack
def _row_probabilities(scores):
    powers = torch.exp(scores - scores.max())
    return powers / powers.sum()


def softmax(X):
    return torch.stack([_row_probabilities(row) for row in X])

# %% wrong softmax one-shift-for-all: subtracts the maximum of the whole matrix
def softmax(X):
    """The probabilities for each row of scores."""
    e_x = torch.exp(X - torch.max(X))  # for numerical stability
    return e_x / e_x.sum(dim=1, keepdim=True)

# %% wrong softmax squashes-scores: clamps the scores instead of shifting them
def softmax(X):
    LIMIT = 80
    safe = X.clamp(-LIMIT, LIMIT)
    top = safe.exp()
    bottom = top.sum(1, keepdim=True)
    return top / bottom

# %% wrong softmax shift-too-small: shifts by the row mean, which still overflows
def softmax(X):
    centred = X - X.mean(dim=1, keepdim=True)
    odds = torch.exp(centred)
    return odds / odds.sum(dim=1).reshape(-1, 1)

# %% wrong softmax lost-axis+changes-input: TWO shifts X in place; and the row sums lack keepdim
def softmax(X):
    """The probabilities for each row of scores."""
    X -= X.amax(1, keepdim=True)
    X_exp = X.exp()
    partition = X_exp.sum(1)
    return X_exp / partition

# %% right tempered_softmax: shifts first, then scales by the inverse temperature
def tempered_softmax(X, temperature):
    beta = 1.0 / temperature
    energy = X.max(dim=1, keepdim=True).values - X
    boltzmann = torch.exp(-beta * energy)
    Z = boltzmann.sum(dim=1, keepdim=True)
    return boltzmann / Z

# %% wrong tempered_softmax scales-probabilities: divides the probabilities instead of the scores
def tempered_softmax(X, temperature):
    """The probabilities for each row of scores, at this temperature."""
    probs = softmax(X)
    return probs / temperature

# %% wrong tempered_softmax overflow: no shift, so low temperatures overflow
def tempered_softmax(X, temperature):
    a = torch.exp(X / temperature)
    return a / torch.sum(a, 1, keepdim=True)

# %% wrong tempered_softmax function-scope: the temperature is outside the exponential and cancels
def tempered_softmax(X, temperature):
    shifted = X - X.amax(dim=1, keepdim=True)
    numer = torch.exp(shifted) / temperature
    denom = numer.sum(dim=1, keepdim=True)
    return numer / denom

# %% wrong tempered_softmax wrong-axis+multiplies: TWO multiplies by the temperature; and normalises down the columns
def tempered_softmax(X, temperature):
    """The probabilities for each row of scores, at this temperature."""
    Z = X * temperature
    E = (Z - Z.amax(0, keepdim=True)).exp()
    return E / E.sum(0, keepdim=True)

# %% right one_hot_likelihood_steps: one helper for all four counts
def one_hot_likelihood_steps(p, n, y):
    def chance(counts):
        return sympy.Mul(*[pj**cj for pj, cj in zip(p, counts)])

    return chance([2, 0, 1]), chance(n), chance(y), chance([0, 1, 0])

# %% wrong one_hot_likelihood_steps counts-orders: includes the multinomial coefficient for one particular sequence
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    f = sympy.factorial
    ways = f(n1 + n2 + n3) / (f(n1) * f(n2) * f(n3))
    return p1 * p3 * p1, ways * p1**n1 * p2**n2 * p3**n3, p1**y1 * p2**y2 * p3**y3, p2

# %% wrong one_hot_likelihood_steps wrong-index: takes the dog to be the second class
def one_hot_likelihood_steps(p, n, y):
    """The probability of: cat, dog, cat; a sequence with counts n; the label y; the label chicken."""
    first = p[0] * p[1] * p[0]
    second = p[0]**n[0] * p[1]**n[1] * p[2]**n[2]
    third = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    fourth = p[0]**0 * p[1]**1 * p[2]**0
    return first, second, third, fourth

# %% wrong one_hot_likelihood_steps power-zero: thinks a power of 0 gives 0
def one_hot_likelihood_steps(p, n, y):
    cat, chicken, dog = p
    q1 = cat**2 * dog
    q2 = cat**n[0] * chicken**n[1] * dog**n[2]
    q3 = cat**y[0] * chicken**y[1] * dog**y[2]
    q4 = 0 * chicken * 0
    return q1, q2, q3, q4

# %% wrong one_hot_likelihood_steps adds+count-as-factor: TWO adds the probabilities in step 1; and multiplies by the counts in step 2
def one_hot_likelihood_steps(p, n, y):
    """The probability of: cat, dog, cat; a sequence with counts n; the label y; the label chicken."""
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    cat_dog_cat = p1 + p3 + p1
    sequence = (n1 * p1) * (n2 * p2) * (n3 * p3)
    single = p1**y1 * p2**y2 * p3**y3
    chicken = single.subs({y1: 0, y2: 1, y3: 0})
    return cat_dog_cat, sequence, single, chicken

# %% right label_likelihood: a running product over the classes
def label_likelihood(y_hat, Y):
    numExamples, numClasses = y_hat.shape
    product = torch.ones(numExamples, dtype=y_hat.dtype)
    for j in range(numClasses):
        product = product * torch.pow(y_hat[:, j], Y[:, j])
    return product

# %% wrong label_likelihood only-one-hot: looks the class up, which fails for counts
def label_likelihood(y_hat, Y):
    """The probability that each row of y_hat gives to the matching row of Y."""
    true_class = Y.argmax(dim=1)
    return y_hat[torch.arange(len(Y)), true_class]

# %% wrong label_likelihood zero-times-log-zero: goes through logarithms, giving nan at zero probabilities
def label_likelihood(y_hat, Y):
    loglik = torch.sum(Y * torch.log(y_hat), axis=1)
    return torch.exp(loglik)

# %% wrong label_likelihood one-number: multiplies over the examples as well
def label_likelihood(y_hat, Y):
    factors = y_hat ** Y
    return torch.prod(factors)

# %% wrong label_likelihood kept-axis+zero-factor: TWO base and exponent are swapped; and keepdim leaves a column
def label_likelihood(y_hat, Y):
    """The probability that each row of y_hat gives to the matching row of Y."""
    return Y.pow(y_hat).prod(1, keepdim=True)

# %% right data_log_likelihood: boolean mask and a Python sum
import math

def data_log_likelihood(y_hat, Y):
    chosen = y_hat[Y == 1].tolist()
    return math.fsum(math.log(prob) for prob in chosen)

# %% wrong data_log_likelihood underflow: takes the log after the product, which underflows
def data_log_likelihood(y_hat, Y):
    """The logarithm of the probability of all the labels together."""
    per_example = label_likelihood(y_hat, Y)
    together = per_example.prod()
    return together.log()

# %% wrong data_log_likelihood adds-probabilities: the log of the sum instead of the sum of the logs
def data_log_likelihood(y_hat, Y):
    return torch.log(torch.sum(label_likelihood(y_hat, Y)))

# %% wrong data_log_likelihood other-base: uses the base-10 logarithm
import math

def data_log_likelihood(y_hat, Y):
    total = 0
    for L in label_likelihood(y_hat, Y):
        total = total + math.log10(L)
    return total

# %% wrong data_log_likelihood extra-factor: TWO the sign is flipped; and it averages over the examples
def data_log_likelihood(y_hat, Y):
    m = Y.shape[0]
    ll = -(1 / m) * (Y * y_hat.log()).sum()
    return ll.item()

# %% right cross_entropy_steps: products and sums over zipped pairs
def cross_entropy_steps(p, y, r, z):
    first, second = list(zip(p, y)), list(zip(r, z))
    joint = sympy.prod([base**power for base, power in first + second])
    log_joint = sum(power * sympy.log(base) for base, power in first + second)
    loss = sum(-power * sympy.log(base) for base, power in first)
    return joint, log_joint, loss, loss.subs(dict(zip(y, (0, 0, 1))))

# %% wrong cross_entropy_steps no-minus: the loss keeps the log-likelihood's sign
def cross_entropy_steps(p, y, r, z):
    """The likelihood of both; its logarithm; the first example's loss; that loss for a dog."""
    ln = sympy.log
    both = p[0]**y[0] * p[1]**y[1] * p[2]**y[2] * r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    part1 = y[0]*ln(p[0]) + y[1]*ln(p[1]) + y[2]*ln(p[2])
    part2 = z[0]*ln(r[0]) + z[1]*ln(r[1]) + z[2]*ln(r[2])
    return both, part1 + part2, part1, ln(p[2])

# %% wrong cross_entropy_steps minus-on-first-term: the minus sign reaches only the first term
def cross_entropy_steps(p, y, r, z):
    from sympy import log
    p1, p2, p3 = p
    y1, y2, y3 = y
    r1, r2, r3 = r
    z1, z2, z3 = z
    s1 = (p1**y1 * p2**y2 * p3**y3) * (r1**z1 * r2**z2 * r3**z3)
    s2 = y1*log(p1) + y2*log(p2) + y3*log(p3) + z1*log(r1) + z2*log(r2) + z3*log(r3)
    s3 = -y1*log(p1) + y2*log(p2) + y3*log(p3)
    s4 = -log(p3)
    return s1, s2, s3, s4

# %% wrong cross_entropy_steps adds-examples: adds the two examples' likelihoods
def cross_entropy_steps(p, y, r, z):
    La, Lb, loss = 1, 1, 0
    for j in range(3):
        La *= p[j] ** y[j]
        Lb *= r[j] ** z[j]
        loss -= y[j] * sympy.log(p[j])
    L = La + Lb
    return L, sympy.log(L), loss, -sympy.log(p[2])

# %% wrong cross_entropy_steps multiplies-logarithms: TWO the log of a product becomes a product of logs; and the dog's loss keeps y3
def cross_entropy_steps(p, y, r, z):
    """The likelihood of both; its logarithm; the first example's loss; that loss for a dog."""
    likelihood = sympy.prod([p[i] ** y[i] * r[i] ** z[i] for i in range(3)])
    log_first = sum(y[i] * sympy.log(p[i]) for i in range(3))
    log_second = sum(z[i] * sympy.log(r[i]) for i in range(3))
    log_likelihood = log_first * log_second
    dog = -y[2] * sympy.log(p[2])
    return likelihood, log_likelihood, -log_first, dog

# %% right cross_entropy: gather, returning a column
def cross_entropy(y_hat, y):
    p_true = torch.gather(y_hat, dim=1, index=y.view(-1, 1))
    return p_true.log().neg()

# %% wrong cross_entropy whole-columns: a colon for the rows gives an n by n table
def cross_entropy(y_hat, y):
    """The loss of each example, from its probabilities and its class index."""
    picked = y_hat[:, y]
    return -torch.log(picked)

# %% wrong cross_entropy softmax-twice: gives probabilities to torch's loss, which applies softmax again
def cross_entropy(y_hat, y):
    criterion = torch.nn.CrossEntropyLoss(reduction="none")
    return criterion(y_hat, y)

# %% wrong cross_entropy predicted-class: takes the predicted class's probability, not the true one's
def cross_entropy(y_hat, y):
    losses = torch.zeros(len(y))
    for i, probs in enumerate(y_hat):
        k = torch.argmax(probs)
        losses[i] = -torch.log(probs[k])
    return losses

# %% wrong cross_entropy one-number: TWO base-2 logarithm; and averages over the batch
def cross_entropy(y_hat, y):
    """The loss of each example, from its probabilities and its class index."""
    n = y_hat.shape[0]
    correct = y_hat[range(n), y]
    return -torch.log2(correct).sum() / n

# %% right entropy: replaces zeros by ones before the log
def entropy(P):
    # log(1) = 0, so impossible outcomes add nothing
    surprise = -P.masked_fill(P == 0, 1.0).log()
    return torch.einsum("ij,ij->i", P, surprise)

# %% wrong entropy zero-times-log-zero: zero times log zero gives nan
def entropy(P):
    """The entropy of each row, in nats."""
    plogp = P * torch.log(P)
    H = -plogp.sum(dim=1)
    return H

# %% wrong entropy mask-flattens: masking flattens the matrix, so all rows are summed together
def entropy(P):
    nonzero = P[P > 0]
    return -(nonzero * nonzero.log()).sum(-1)

# %% wrong entropy break-or-continue: stops reading a row at its first zero
import math

def entropy(P):
    answer = []
    for dist in P.tolist():
        h = 0.0
        for p in dist:
            if p == 0:
                break
            h -= p * math.log(p)
        answer.append(h)
    return torch.tensor(answer)

# %% wrong entropy other-base+no-minus: TWO bits instead of nats; and the minus sign is missing
def entropy(P):
    eps = 1e-12
    return torch.sum(P * torch.log2(P + eps), dim=1)

# %% right stable_logsumexp: sorts each row and uses log1p
def stable_logsumexp(X):
    ordered, _ = X.sort(dim=1, descending=True)
    largest, others = ordered[:, 0], ordered[:, 1:]
    return largest + torch.log1p(torch.exp(others - largest[:, None]).sum(dim=1))

# %% wrong stable_logsumexp shift-not-restored: never adds the shift back
def stable_logsumexp(X):
    """The logarithm of the sum of the exponentials of each row."""
    shifted = X - X.amax(1, keepdim=True)
    return shifted.exp().sum(1).log()

# %% wrong stable_logsumexp broadcast: a column of maxima plus flat logs broadcasts to n by n
def stable_logsumexp(X):
    c, _ = torch.max(X, dim=1, keepdim=True)
    return c + torch.log(torch.sum(torch.exp(X - c), dim=1))

# %% wrong stable_logsumexp low-rows-not-lifted: shifts by the largest absolute value, so negative rows underflow
def stable_logsumexp(X):
    big = X.abs().amax(dim=1)
    S = torch.exp(X - big.reshape(-1, 1)).sum(dim=1)
    return torch.log(S) + big

# %% wrong stable_logsumexp shift-not-restored: TWO one maximum for the whole matrix; and it is subtracted again instead of added
def stable_logsumexp(X):
    """The logarithm of the sum of the exponentials of each row."""
    M = X.max()
    total = torch.exp(X - M).sum(1)
    return torch.log(total) - M

# %% right loss_from_scores: logsumexp of the gaps to the true score
def loss_from_scores(O, y):
    true_score = O.take_along_dim(y[:, None], dim=1)
    return stable_logsumexp(O - true_score)

# %% wrong loss_from_scores through-probabilities: forms the probability and guards the log with an epsilon
def loss_from_scores(O, y):
    """The loss of each example, from its scores and its class index."""
    probs = softmax(O)
    p_true = probs[torch.arange(O.shape[0]), y]
    return -torch.log(p_true + 1e-30)

# %% wrong loss_from_scores broadcast: flat logsumexp minus a gathered column broadcasts
def loss_from_scores(O, y):
    lse = stable_logsumexp(O)
    o_t = O.gather(1, y.unsqueeze(1))
    return lse - o_t

# %% wrong loss_from_scores shift-in-one-term: the logsumexp is shifted but the true score is not
def loss_from_scores(O, y):
    rowMax = O.amax(dim=1, keepdim=True)
    logDenominator = (O - rowMax).exp().sum(dim=1).log()
    target = (O * one_hot(y, O.size(1))).sum(dim=1)
    return logDenominator - target

# %% wrong loss_from_scores one-number+reversed: TWO the subtraction is reversed; and the losses are averaged
def loss_from_scores(O, y):
    """The loss of each example, from its scores and its class index."""
    idx = list(range(len(y)))
    loss = O[idx, y] - stable_logsumexp(O)
    return loss.mean()

# %% right softmax_gradient_steps: builds the probabilities as a list first
def softmax_gradient_steps(o, y):
    powers = [sympy.exp(score) for score in o]
    y_hat = [power / sum(powers) for power in powers]
    gradient = [prob - label for prob, label in zip(y_hat, y)]
    return powers[0], y_hat[0], y[0], gradient[0], gradient

# %% wrong softmax_gradient_steps no-chain-rule: forgets the inner derivative of log S
def softmax_gradient_steps(o, y):
    """The derivatives of S, log S, T and the loss by the first score; then the loss's whole gradient."""
    o1, o2, o3 = o
    y1, y2, y3 = y
    S = sympy.exp(o1) + sympy.exp(o2) + sympy.exp(o3)
    dS = sympy.exp(o1)
    dlogS = 1 / S
    dT = y1
    return dS, dlogS, dT, dlogS - dT, [1 / S - y1, 1 / S - y2, 1 / S - y3]

# %% wrong softmax_gradient_steps first-label-everywhere: copies y1 into every entry of the gradient
def softmax_gradient_steps(o, y):
    e = sympy.exp
    S = e(o[0]) + e(o[1]) + e(o[2])
    a1 = e(o[0])
    a2 = e(o[0]) / S
    a3 = y[0]
    a4 = e(o[0]) / S - y[0]
    a5 = [e(o[0]) / S - y[0],
          e(o[1]) / S - y[0],
          e(o[2]) / S - y[0]]
    return a1, a2, a3, a4, a5

# %% wrong softmax_gradient_steps ready-made: lets SymPy differentiate, through the refused jacobian
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(k) for k in o)
    T = sum(a * b for a, b in zip(y, o))
    J = sympy.Matrix([S, sympy.log(S), T, sympy.log(S) - T]).jacobian(list(o))
    return J[0, 0], J[1, 0], J[2, 0], J[3, 0], list(J[3, :])

# %% wrong softmax_gradient_steps every-term-varies+reversed: TWO takes S to be its own derivative in step 1; and uses label minus prediction
def softmax_gradient_steps(o, y):
    """The derivatives of S, log S, T and the loss by the first score; then the loss's whole gradient."""
    S = sympy.exp(o[0]) + sympy.exp(o[1]) + sympy.exp(o[2])
    step1 = S
    step2 = sympy.exp(o[0]) / S  # softmax!
    step3 = y[0]
    step4 = step3 - step2
    step5 = [y[j] - sympy.exp(o[j]) / S for j in range(3)]
    return step1, step2, step3, step4, step5

# %% right score_gradient: subtracts 1 at the true class, row by row
def score_gradient(O, y):
    G = softmax(O).clone()
    for row, true_class in enumerate(y.tolist()):
        G[row, true_class] -= 1
    return G

# %% wrong score_gradient averages: already divides by the number of examples
def score_gradient(O, y):
    N = O.shape[0]
    dscores = softmax(O)
    dscores[range(N), y] -= 1
    dscores /= N
    return dscores

# %% wrong score_gradient indices-as-one-hot: subtracts the class indices instead of one-hot labels
def score_gradient(O, y):
    """The gradient of each example's loss with respect to its row of scores."""
    y_hat = softmax(O)
    return y_hat - y.reshape(-1, 1)

# %% wrong score_gradient width-from-labels: infers the number of classes from the labels
def score_gradient(O, y):
    n_classes = int(y.max()) + 1
    return softmax(O) - one_hot(y, n_classes)

# %% wrong score_gradient reversed+overflow: TWO unshifted exponentials overflow; and label minus prediction
def score_gradient(O, y):
    """The gradient of each example's loss with respect to its row of scores."""
    S = torch.exp(O).sum(1, keepdim=True)
    predicted = torch.exp(O) / S
    actual = one_hot(y, O.shape[1])
    return actual - predicted

# %% right softmax_descent_step: bias packed in as a last row of weights
def softmax_descent_step(X, y, W, b, lr):
    A = torch.cat((X, X.new_ones(len(X), 1)), dim=1)
    Theta = torch.vstack((W, b))
    G = score_gradient(A @ Theta, y)
    Theta = Theta - (lr / len(X)) * torch.einsum("ik,ij->kj", A, G)
    return Theta[:-1], Theta[-1]

# %% wrong softmax_descent_step no-axis: the bias gradient is averaged over all entries
def softmax_descent_step(X, y, W, b, lr):
    """The weights and the biases after one step down the mean loss."""
    G = score_gradient(X @ W + b, y)
    grad_W = X.T @ G / len(y)
    grad_b = G.mean()
    return W - lr * grad_W, b - lr * grad_b

# %% wrong softmax_descent_step softmax-twice: passes probabilities to score_gradient
def softmax_descent_step(X, y, W, b, lr):
    m = X.shape[0]
    # forward
    Z = torch.mm(X, W) + b
    A = softmax(Z)
    # backward
    dZ = score_gradient(A, y)
    dW = (1 / m) * torch.mm(X.t(), dZ)
    db = (1 / m) * torch.sum(dZ, dim=0)
    return W - lr * dW, b - lr * db

# %% wrong softmax_descent_step one-after-the-other: the bias step uses the already updated weights
def softmax_descent_step(X, y, W, b, lr):
    def G(weights, biases):
        return score_gradient(X @ weights + biases, y)

    W = W - lr * X.T @ G(W, b) / len(X)
    b = b - lr * G(W, b).mean(dim=0)
    return W, b

# %% wrong softmax_descent_step sums+changes-input: TWO updates the arguments in place; and the weight gradient is not divided by n
def softmax_descent_step(X, y, W, b, lr):
    """The weights and the biases after one step down the mean loss."""
    scores = X @ W + b
    grads = score_gradient(scores, y)
    W -= lr * (X.T @ grads)
    b -= lr * grads.mean(0)
    return W, b

# %% right flatten_images: stacks one picture at a time, then converts and divides
def flatten_images(images):
    pics = [img.reshape(-1) for img in images]
    table = torch.stack(pics).type(torch.FloatTensor)
    return torch.div(table, 255)

# %% wrong flatten_images scale-depends-on-data: min-max scales each picture by its own range instead of the fixed 255
def flatten_images(images):
    flat = images.flatten(start_dim=1).float()
    lo = flat.min(dim=1, keepdim=True).values
    hi = flat.max(dim=1, keepdim=True).values
    return (flat - lo) / (hi - lo + 1e-8)

# %% wrong flatten_images wrong-size: assumes square pictures, using the height twice
def flatten_images(images):
    N = images.size(0)
    side = images.size(1)
    out = images.reshape(N, side ** 2)
    out = out.to(torch.float32) / 255.
    return out

# %% wrong flatten_images dtype: goes through NumPy, whose division gives float64
def flatten_images(images):
    arr = images.numpy()
    arr = arr.reshape(arr.shape[0], -1) / 255.0
    return torch.from_numpy(arr)

# %% wrong flatten_images: TWO reads the picture column by column; and divides by 256
def flatten_images(images):
    [n, h, w] = images.shape
    A = torch.zeros(n, h * w)
    for j in range(w):
        A[:, j * h:(j + 1) * h] = images[:, :, j]
    return A / 2 ** 8

# %% right class_scores: one regression per class, stacked as columns
def class_scores(X, W, b):
    per_class = []
    for j in range(W.shape[1]):
        per_class.append(torch.mv(X, W[:, j]) + b[j])
    return torch.stack(per_class, dim=1)

# %% wrong class_scores probabilities-for-scores: returns log-probabilities, taking them for logits
def class_scores(X, W, b):
    o = torch.matmul(X, W) + b
    logits = o - o.logsumexp(dim=1, keepdim=True)
    return logits

# %% wrong class_scores broadcast: makes the bias a column, so it is added along the wrong axis
def class_scores(X, W, b):
    bias = b.reshape(-1, 1)
    return X.mm(W) + bias

# %% wrong class_scores cuts-gradient: rewraps the result in torch.tensor, which cuts the graph
def class_scores(X, W, b):
    result = X @ W + b
    return torch.tensor(result, requires_grad=True)

# %% wrong class_scores transpose-misplaced+probabilities-for-scores: TWO transposes W as if it were stored like nn.Linear's; and applies softmax
def class_scores(X, W, b):
    z = X @ W.t() + b
    a = torch.softmax(z, dim=-1)
    return a

# %% right first_loss: measures it on a row of equal scores
def first_loss(num_classes):
    same = torch.zeros(1, num_classes, dtype=torch.float64)
    any_label = torch.tensor([0])
    return F.cross_entropy(same, any_label).item()

# %% wrong first_loss every-class-counted: takes only one term of the entropy sum, -p log p
def first_loss(num_classes):
    p = 1 / num_classes
    return -p * math.log(p)

# %% wrong first_loss log-base: uses the calculator's base-10 logarithm
def first_loss(num_classes):
    chance = 1.0 / num_classes
    return -math.log10(chance)

# %% wrong first_loss probability-for-loss: gives the error rate of guessing instead of the cross-entropy
def first_loss(num_classes):
    wrong_classes = num_classes - 1
    return wrong_classes / num_classes

# %% wrong first_loss sign+log-base: TWO measures in bits; and forgets the minus sign
def first_loss(num_classes):
    prob = 1 / num_classes
    H = math.log(prob, 2)
    return H

# %% right accuracy: plain Python lists and a counter
def accuracy(y_hat, y):
    hits = 0
    for row, label in zip(y_hat.tolist(), y.tolist()):
        if row.index(max(row)) == label:
            hits += 1
    return hits

# %% wrong accuracy half-as-threshold: counts rows whose label's entry is above 0.5, not the highest
def accuracy(y_hat, y):
    at_label = y_hat[range(len(y)), y]
    return int((at_label > 0.5).sum())

# %% wrong accuracy broadcast: keepdim makes the comparison broadcast to n by n
def accuracy(y_hat, y):
    pred = y_hat.argmax(dim=1, keepdim=True)
    correct = pred.eq(y).sum().item()
    return correct

# %% wrong accuracy counts-all: takes the length of the mask instead of counting its True entries
def accuracy(y_hat, y):
    _, guessed = torch.max(y_hat, 1)
    matches = guessed == y
    return len(matches)

# %% wrong accuracy not-the-best-class: TWO compares the highest values instead of their positions; and returns a share instead of a count
def accuracy(y_hat, y):
    best = torch.max(y_hat, dim=1)[0]
    nCorrect = torch.sum(best == y)
    return nCorrect / y.shape[0]

# %% right evaluate_model: decorator, gathers all the scores and measures once
@torch.no_grad()
def evaluate_model(model, batches):
    outputs, targets = zip(*[(model(X), y) for X, y in batches])
    outputs, targets = torch.cat(outputs), torch.cat(targets)
    return F.cross_entropy(outputs, targets).item(), float(accuracy(outputs, targets)) / len(targets)

# %% wrong evaluate_model assumes-a-module: calls model.eval(), which a plain function does not have
def evaluate_model(model, batches):
    model.eval()
    test_loss, correct, total = 0.0, 0, 0
    with torch.no_grad():
        for inputs, labels in batches:
            outputs = model(inputs)
            test_loss += F.cross_entropy(outputs, labels, reduction='sum').item()
            correct += (outputs.argmax(1) == labels).sum().item()
            total += labels.size(0)
    return test_loss / total, correct / total

# %% wrong evaluate_model batches-taken-as-equal: counts the examples as number of batches times the size of the first
def evaluate_model(model, batches):
    batches = list(batches)
    batch_size = len(batches[0][1])
    n = batch_size * len(batches)
    L = 0
    A = 0
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            L = L + F.cross_entropy(o, y).item() * len(y)
            A = A + float(accuracy(o, y))
    return L / n, A / n

# %% wrong evaluate_model not-averaged: weights the count from accuracy by the batch size again
def evaluate_model(model, batches):
    records = []
    with torch.no_grad():
        for X, y in batches:
            s = model(X)
            records.append({"n": len(y), "loss": F.cross_entropy(s, y).item(), "acc": float(accuracy(s, y))})
    n = sum(r["n"] for r in records)
    return tuple(sum(r["n"] * r[key] for r in records) / n for key in ("loss", "acc"))

# %% wrong evaluate_model divided-twice+recording-left-off: TWO switches autograd off and never on again; and divides a sum of batch means by the number of examples
def evaluate_model(model, batches):
    torch.set_grad_enabled(False)
    loss_sum = 0.
    right = 0.
    seen = 0
    for xb, yb in batches:
        preds = model(xb)
        loss_sum += F.cross_entropy(preds, yb).item()
        right += float(accuracy(preds, yb))
        seen += len(xb)
    return loss_sum / seen, right / seen

# %% right scratch_epoch: autograd.grad on the summed loss, with the rate divided by the batch size
def scratch_epoch(W, b, batches, lr):
    sums, sizes = [], []
    for X, y in batches:
        summed = F.cross_entropy(class_scores(X, W, b), y, reduction="sum")
        dW, db = torch.autograd.grad(summed, [W, b])
        with torch.no_grad():
            W.add_(dW, alpha=-lr / len(y))
            b.add_(db, alpha=-lr / len(y))
        sums.append(summed.item())
        sizes.append(len(y))
    return sum(sums) / sum(sizes)

# %% wrong scratch_epoch divided-twice: reuses chapter 01's sgd, dividing a mean loss's gradient by the batch size again
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for param in params:
            param -= lr * param.grad / batch_size
            param.grad.zero_()


def scratch_epoch(W, b, batches, lr):
    metric = [0.0, 0]
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        sgd([W, b], lr, X.shape[0])
        metric[0] += l.item() * y.numel()
        metric[1] += y.numel()
    return metric[0] / metric[1]

# %% wrong scratch_epoch rebinds: the loop variable is rebound, so W and b never change
def scratch_epoch(W, b, batches, lr):
    running = 0
    count = 0
    for images, labels in batches:
        loss = F.cross_entropy(images @ W + b, labels)
        loss.backward()
        with torch.no_grad():
            for p in (W, b):
                g = p.grad.clone()
                p.grad.zero_()
                p = p - lr * g
        running += loss.item() * len(labels)
        count += len(labels)
    return running / count

# %% wrong scratch_epoch return-in-loop: the return is indented inside the loop, so only the first batch is used
def scratch_epoch(W, b, batches, lr):
    tot = 0.0
    n = 0
    for (X, y) in batches:
        W.grad = None
        b.grad = None
        ce = F.cross_entropy(class_scores(X, W, b), y)
        ce.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        tot += ce.item() * X.shape[0]
        n += X.shape[0]
        return tot / n

# %% wrong scratch_epoch gradients-pile-up+mean-of-means: TWO never clears the bias's gradient; and averages the batch means without their sizes
def scratch_epoch(W, b, batches, lr):
    history = []
    for batch in batches:
        cost = F.cross_entropy(class_scores(batch[0], W, b), batch[1])
        history.append(cost.item())
        cost.backward()
        with torch.no_grad():
            W.sub_(lr * W.grad)
            b.sub_(lr * b.grad)
        W.grad.zero_()
    return sum(history) / len(history)

# %% right train_classifier: its own Module subclass, gradients cleared after the step
class SoftmaxRegression(nn.Module):
    def __init__(self, d, q):
        super().__init__()
        self.fc = nn.Linear(d, q)
        for p in self.fc.parameters():
            nn.init.constant_(p, 0.0)

    def forward(self, x):
        return self.fc(torch.flatten(x, 1))


def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = SoftmaxRegression(num_inputs, num_classes)
    opt = torch.optim.SGD(model.parameters(), lr)
    for _ in range(num_epochs):
        for xb, yb in batches:
            F.cross_entropy(model(xb), yb).backward()
            opt.step()
            opt.zero_grad()
    return model

# %% wrong train_classifier no-flatten: flattens in the loop, so the returned network cannot take pictures
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Linear(num_inputs, num_classes)
    nn.init.zeros_(net.weight)
    nn.init.zeros_(net.bias)
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            X = X.reshape(-1, num_inputs)
            optimizer.zero_grad()
            criterion(net(X), y).backward()
            optimizer.step()
    return net

# %% wrong train_classifier optimiser-options: adds momentum out of habit, so it is not plain SGD
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    with torch.no_grad():
        model[1].weight.fill_(0)
        model[1].bias.fill_(0)
    loss_fn = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(model.parameters(), lr=lr, momentum=0.9)
    for epoch in range(num_epochs):
        for i, (inputs, labels) in enumerate(batches):
            optimizer.zero_grad()
            loss = loss_fn(model(inputs), labels)
            loss.backward()
            optimizer.step()
    return model

# %% wrong train_classifier parameter-not-held: replaces the parameters after the optimiser was given the old ones
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    layer = nn.Linear(num_inputs, num_classes)
    network = nn.Sequential(nn.Flatten(), layer)
    trainer = torch.optim.SGD(network.parameters(), lr=lr)
    loss = nn.CrossEntropyLoss()

    layer.weight = nn.Parameter(torch.zeros(num_classes, num_inputs))
    layer.bias = nn.Parameter(torch.zeros(num_classes))

    for e in range(num_epochs):
        for X, y in batches:
            trainer.zero_grad()
            loss(network(X), y).backward()
            trainer.step()
    return network

# %% wrong train_classifier random-start+epoch-missing: TWO leaves the bias at its random start; and runs one epoch too few
def init_weights(m):
    if type(m) == nn.Linear:
        nn.init.zeros_(m.weight)


def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    net.apply(init_weights)
    loss = nn.CrossEntropyLoss(reduction='none')
    updater = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(1, num_epochs):
        for X, y in batches:
            l = loss(net(X), y)
            updater.zero_grad()
            l.mean().backward()
            updater.step()
    return net

# %% right repaired_classifier: log_softmax with NLLLoss, and the earlier flatten_images
def repaired_classifier(net, batches, lr):
    nll = nn.NLLLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        net.zero_grad()
        log_p = net(flatten_images(pictures)).log_softmax(dim=1)
        nll(log_p, answers).backward()
        trainer.step()

# %% wrong repaired_classifier gradients-pile-up: moves zero_grad out of the loop, so the gradients pile up
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    trainer.zero_grad()
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float() / 255
        output = net(rows)
        cost = criterion(output, answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier extra-line: divides by 255 again after flatten_images
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = flatten_images(pictures)
        rows = rows / 255.0
        trainer.zero_grad()
        cost = criterion(net(rows), answers)
        cost.backward()
        trainer.step()
    return net

# %% wrong repaired_classifier not-scaled: standardises each batch instead of scaling by 255
def repaired_classifier(net, batches, lr):
    ce = nn.CrossEntropyLoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for x, y in batches:
        x = x.flatten(1).float()
        x = (x - x.mean()) / x.std()
        opt.zero_grad()
        ce(net(x), y).backward()
        opt.step()

# %% wrong repaired_classifier not-scaled+softmax-before-loss: TWO keeps the softmax before the loss; and shrinks the learning rate instead of scaling the pixels
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr / 255)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        output = F.softmax(net(rows), dim=-1)
        cost = criterion(output, answers)
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% right confusion_matrix: a product of two one-hot matrices
def confusion_matrix(predicted, y, num_classes):
    I = torch.eye(num_classes)
    return (I[y].T @ I[predicted]).long()

# %% wrong confusion_matrix repeats-counted-once: indexed += counts a repeated pair only once
def confusion_matrix(predicted, y, num_classes):
    cm = torch.zeros((num_classes, num_classes), dtype=torch.long)
    cm[y, predicted] += 1
    return cm

# %% wrong confusion_matrix one-row-repeated: the rows of the nested list are all the same list
def confusion_matrix(predicted, y, num_classes):
    grid = [[0] * num_classes] * num_classes
    for k in range(len(y)):
        actual = int(y[k])
        guess = int(predicted[k])
        grid[actual][guess] += 1
    return torch.tensor(grid)

# %% wrong confusion_matrix size-from-data: a crosstab of only the classes that occur
def confusion_matrix(predicted, y, num_classes):
    levels = sorted(set(y.tolist()) | set(predicted.tolist()))
    tab = [[((y == i) & (predicted == j)).sum().item() for j in levels] for i in levels]
    return torch.tensor(tab)

# %% wrong confusion_matrix width-from-labels+transposed: TWO puts the predictions in the rows; and bincount has no minlength
def confusion_matrix(predicted, y, num_classes):
    cell = predicted * num_classes + y
    return torch.bincount(cell).view(num_classes, num_classes)

# %% right worst_mistakes: sorts everything by loss, then filters and slices a list
def worst_mistakes(scores, y, k):
    losses = F.cross_entropy(scores, y, reduction="none").tolist()
    said = scores.argmax(1).tolist()
    ranking = sorted(range(len(losses)), key=losses.__getitem__, reverse=True)
    return [i for i in ranking if said[i] != int(y[i])][:k]

# %% wrong worst_mistakes ranks-by-confidence: ranks by the confidence in the wrong class instead of the loss
def worst_mistakes(scores, y, k):
    conf, pred = scores.softmax(dim=1).max(dim=1)
    bad = torch.where(pred != y)[0]
    order = conf[bad].argsort(descending=True)
    return bad[order][:k]

# %% wrong worst_mistakes positions-among-mistakes: returns positions among the mistakes, not rows of scores
def worst_mistakes(scores, y, k):
    mask = scores.argmax(dim=1) != y
    ce = nn.CrossEntropyLoss(reduction="none")(scores, y)[mask]
    return torch.topk(ce, min(k, len(ce))).indices

# %% wrong worst_mistakes right-ones-fill-up: zeroes the right answers' losses, so they fill up the list when mistakes are few
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction='none')
    loss[scores.argmax(1) == y] = 0
    vals, idx = torch.sort(loss, descending=True)
    return idx[:k].tolist()

# %% wrong worst_mistakes ranks-by-raw-score: TWO takes minus the raw score as the loss; and sorts the mildest first
def worst_mistakes(scores, y, k):
    errors = []
    for i in range(len(y)):
        if torch.argmax(scores[i]) != y[i]:
            loss_i = -scores[i, y[i]].item()
            errors.append((loss_i, i))
    errors.sort()
    return [i for loss_i, i in errors[:k]]

# %% right polynomial_features: a running product along repeated columns
def polynomial_features(x, degree):
    return x.repeat(1, degree).cumprod(dim=1)

# %% wrong polynomial_features dtype: fills a float32 matrix, losing the dtype of x
def polynomial_features(x, degree):
    n = x.shape[0]
    Phi = torch.zeros(n, degree)
    for p in range(1, degree + 1):
        Phi[:, p - 1] = x[:, 0] ** p
    return Phi

# %% wrong polynomial_features squared-each-time: squares the last column instead of multiplying it by x
def polynomial_features(x, degree):
    cols = [x]
    while len(cols) < degree:
        last = cols[-1]
        cols.append(last * last)
    return torch.hstack(cols)

# %% wrong polynomial_features highest-first: vander's powers come highest first
def polynomial_features(x, degree):
    V = torch.vander(x.flatten(), N=degree + 1)
    return V[:, :-1]

# %% wrong polynomial_features extra-axis+powers-from-zero: TWO the powers start at 0; and stack adds a third axis
def polynomial_features(x, degree):
    feats = [torch.pow(x, i) for i in range(degree)]
    return torch.stack(feats, dim=1)

# %% right bias_and_variance: point by point with the statistics module
import statistics


def bias_and_variance(predictions, truth):
    sq_bias, var = [], []
    for column, t in zip(predictions.T.tolist(), truth.tolist()):
        sq_bias.append((statistics.fmean(column) - t) ** 2)
        var.append(statistics.pvariance(column))
    return statistics.fmean(sq_bias), statistics.fmean(var)

# %% wrong bias_and_variance sample-variance: torch.var divides by runs - 1
def bias_and_variance(predictions, truth):
    var, mean = torch.var_mean(predictions, dim=0)
    return F.mse_loss(mean, truth).item(), var.mean().item()

# %% wrong bias_and_variance squared-too-late: averages the bias over the points before squaring
def bias_and_variance(predictions, truth):
    f_bar = predictions.mean(axis=0)
    bias = (f_bar - truth).mean()
    variance = ((predictions - f_bar) ** 2).mean()
    return bias ** 2, variance

# %% wrong bias_and_variance whole-error: measures the variance around the truth
def bias_and_variance(predictions, truth):
    runs, m = predictions.shape
    avg = predictions.sum(0) / runs
    b2 = ((avg - truth) ** 2).sum() / m
    v = ((predictions - truth) ** 2).sum() / (runs * m)
    return float(b2), float(v)

# %% wrong bias_and_variance bias-not-squared+variance-over-points: TWO takes the absolute bias instead of its square; and one variance over the whole matrix
def bias_and_variance(predictions, truth):
    meanPred = torch.mean(predictions, 0)
    bias = torch.mean(torch.abs(meanPred - truth))
    variance = torch.var(predictions, unbiased=False)
    return bias.item(), variance.item()

# %% right validation_split: a boolean mask from random ranks
def validation_split(X, y, num_valid):
    held_out = torch.rand(len(X)).argsort() < num_valid
    return X[~held_out], y[~held_out], X[held_out], y[held_out]

# %% wrong validation_split order-of-results: returns the four parts in scikit-learn's order
def validation_split(X, y, num_valid):
    idx = torch.randperm(X.shape[0])
    val_idx, train_idx = idx[:num_valid], idx[num_valid:]
    X_train, X_val = X[train_idx], X[val_idx]
    y_train, y_val = y[train_idx], y[val_idx]
    return X_train, X_val, y_train, y_val

# %% wrong validation_split rows-repeat: draws the validation rows with replacement
def validation_split(X, y, num_valid):
    n = len(y)
    picked = torch.randint(0, n, (num_valid,)).tolist()
    rest = [i for i in range(n) if i not in picked]
    return X[rest], y[rest], X[picked], y[picked]

# %% wrong validation_split not-shuffled: a fixed seed gives the same split in each call
def validation_split(X, y, num_valid, seed=42):
    gen = torch.Generator().manual_seed(seed)
    order = torch.randperm(len(X), generator=gen)
    cut = len(X) - num_valid
    Xs, ys = X[order], y[order]
    return Xs[:cut], ys[:cut], Xs[cut:], ys[cut:]

# %% wrong validation_split sizes-swapped+labels-mixed-up: TWO shuffles X and y separately; and gives num_valid rows to training
def shuffled(t):
    return t[torch.randperm(t.size(0))]


def validation_split(X, y, num_valid):
    X = shuffled(X)
    y = shuffled(y)
    X_train, X_valid = X[:num_valid], X[num_valid:]
    y_train, y_valid = y[:num_valid], y[num_valid:]
    return X_train, y_train, X_valid, y_valid

# %% right k_fold_rows: deals a shuffled list out like cards, from a generator
def k_fold_rows(n, k):
    deck = torch.randperm(n).tolist()
    for player in range(k):
        hand = deck[player::k]
        yield sorted(set(deck) - set(hand)), hand

# %% wrong k_fold_rows remainder-in-one-fold: the last fold takes the whole remainder
def k_fold_rows(n, k):
    perm = torch.randperm(n)
    fold_size = n // k
    result = []
    for i in range(k):
        start = i * fold_size
        stop = n if i == k - 1 else start + fold_size
        result.append((torch.cat([perm[:start], perm[stop:]]), perm[start:stop]))
    return result

# %% wrong k_fold_rows folds-drawn-apart: reshuffles for every fold, so the folds overlap
def k_fold_rows(n, k):
    for j in range(k):
        rows = torch.randperm(n)
        a, b = j * n // k, (j + 1) * n // k
        yield torch.cat((rows[:a], rows[b:])), rows[a:b]

# %% wrong k_fold_rows sizes-left-to-chance: draws each row's fold independently, so the sizes are uneven
def k_fold_rows(n, k):
    fold_id = torch.randint(k, (n,))
    ids = torch.arange(n)
    return [(ids[fold_id != f], ids[fold_id == f]) for f in range(k)]

# %% wrong k_fold_rows pair-swapped+not-shuffled: TWO never shuffles; and the pair has the validation rows first
def k_fold_rows(n, k):
    parts = torch.tensor_split(torch.arange(n), k)
    pairs = []
    for j, fold in enumerate(parts):
        others = torch.cat(parts[:j] + parts[j + 1:])
        pairs.append((fold, others))
    return pairs

# %% right cross_validate: fills one column of out-of-fold predictions
def cross_validate(fit, X, y, folds):
    oof = torch.zeros_like(y)
    for tr, va in folds:
        oof[va] = fit(X[tr], y[tr])(X[va])
    return torch.mean((oof - y) ** 2).item()

# %% wrong cross_validate weighted-by-training: weights each fold's error by the size of its training part
def cross_validate(fit, X, y, folds):
    errs, sizes = [], []
    for train_rows, valid_rows in folds:
        model = fit(X[train_rows], y[train_rows])
        errs.append(error_of(model, X[valid_rows], y[valid_rows]))
        sizes.append(len(train_rows))
    return sum(e * s for e, s in zip(errs, sizes)) / sum(sizes)

# %% wrong cross_validate order-lost: compares predictions in fold order with labels in their original order
def cross_validate(fit, X, y, folds):
    all_preds = []
    for train_idx, test_idx in folds:
        reg = fit(X[train_idx], y[train_idx])
        all_preds.append(reg(X[test_idx]))
    y_pred = torch.cat(all_preds, dim=0)
    return F.mse_loss(y_pred, y).item()

# %% wrong cross_validate fitted-on-all: fits once on all the rows
def cross_validate(fit, X, y, folds):
    model = fit(X, y)
    SSE = 0
    for fold in folds:
        rows = fold[1]
        resid = y[rows] - model(X[rows])
        SSE += (resid ** 2).sum().item()
    return SSE / len(y)

# %% wrong cross_validate halved+mean-of-means: TWO keeps chapter 01's half; and averages the folds' means without their sizes
def cross_validate(fit, X, y, folds):
    def one_fold(t, v):
        y_hat = fit(X[t], y[t])(X[v])
        return ((y_hat - y[v]) ** 2 / 2).mean()

    return torch.stack([one_fold(t, v) for t, v in folds]).mean().item()

# %% right gaussian_prior_steps: written through the two variances, with lambda as a ratio
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    from sympy import exp, log, pi, sqrt

    prior_var, noise_var = tau**2, sigma**2
    density = exp(-w**2 / prior_var / 2) / sqrt(2 * pi * prior_var)
    minus_log = (d * log(2 * pi * prior_var) + Q / prior_var) / 2
    c = n / noise_var
    return density, minus_log, c * L + Q / prior_var / 2, (1 / prior_var) / c

# %% wrong gaussian_prior_steps constant-not-d-times: counts the normalising constant once instead of d times
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    Z = tau * sympy.sqrt(2 * sympy.pi)
    step1 = sympy.exp(-w**2 / (2 * tau**2)) / Z
    step2 = sympy.log(Z) + Q / (2 * tau**2)
    step3 = n * L / sigma**2 + Q / (2 * tau**2)
    step4 = sigma**2 / (n * tau**2)
    return step1, step2, step3, step4

# %% wrong gaussian_prior_steps half-in-decay: reads off the whole coefficient of Q, which is lambda / 2
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    p = 1 / (tau * sympy.sqrt(2 * sympy.pi)) * sympy.exp(-(w / tau)**2 / 2)
    nlp = d * sympy.log(tau) + d * sympy.log(2 * sympy.pi) / 2 + Q / (2 * tau**2)
    J = n / sigma**2 * L + Q / (2 * tau**2)
    lam = sympy.expand(J * sigma**2 / n).coeff(Q)
    return [p, nlp, J, lam]

# %% wrong gaussian_prior_steps brackets: missing brackets put tau squared in the exponent's numerator
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    return (
        1 / (tau * sympy.sqrt(2 * sympy.pi)) * sympy.exp(-w**2 / 2 * tau**2),
        d * sympy.log(tau * sympy.sqrt(2 * sympy.pi)) + Q / (2 * tau**2),
        (n / sigma**2) * L + Q / (2 * tau**2),
        sigma**2 / (n * tau**2),
    )

# %% wrong gaussian_prior_steps constant-sign+upside-down: TWO the constant in step 2 has the wrong sign; and lambda is upside down
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    front = 1 / (tau * sympy.sqrt(2 * sympy.pi))
    one = front * sympy.exp(-w * w / (2 * tau * tau))
    two = d * sympy.log(front) + Q / (2 * tau * tau)
    three = L * n / (sigma * sigma) + Q / (2 * tau * tau)
    four = n * tau * tau / (sigma * sigma)
    return one, two, three, four

# %% right penalised_loss: two dot products, halved together
def penalised_loss(X, y, w, b, decay):
    r = (X @ w + b - y).flatten()
    v = w.flatten()
    return 0.5 * (r.dot(r) / r.numel() + decay * v.dot(v))

# %% wrong penalised_loss not-squared: the norm is not squared
def penalised_loss(X, y, w, b, decay):
    data_term = F.mse_loss(X @ w + b, y) / 2
    reg_term = decay / 2 * torch.norm(w, p=2)
    return data_term + reg_term

# %% wrong penalised_loss penalty-averaged: divides the penalty by the number of examples too
def penalised_loss(X, y, w, b, decay):
    m = X.shape[0]
    h = torch.matmul(X, w) + b
    J = 1 / (2 * m) * torch.sum((h - y) ** 2) + decay / (2 * m) * torch.sum(w ** 2)
    return J

# %% wrong penalised_loss not-reduced: returns one value per example, as in the book
def l2_penalty(w):
    return torch.sum(w.pow(2)) / 2


def penalised_loss(X, y, w, b, decay):
    y_hat = X @ w + b
    l = (y_hat - y.reshape(y_hat.shape)) ** 2 / 2
    return l + decay * l2_penalty(w)

# %% wrong penalised_loss bias-decays+half-missing: TWO the mean loss has no half; and the bias is penalised
def penalised_loss(X, y, w, b, decay):
    mse = nn.MSELoss()
    l2 = sum(p.square().sum() for p in [w, b])
    return mse(X @ w + b, y) + 0.5 * decay * l2

# %% right ridge_solution: centres the data, and recovers the bias from the means
def ridge_solution(X, y, decay):
    n, d = X.shape
    xbar, ybar = X.mean(0), y.mean(0)
    Xc = X - xbar
    S = Xc.T @ Xc / n
    beta = torch.linalg.solve(S + decay * torch.eye(d, dtype=X.dtype), Xc.T @ (y - ybar) / n)
    return beta, ybar - xbar @ beta

# %% wrong ridge_solution split-at-other-end: puts the ones first, but frees and reads the last entry as the bias
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([torch.ones(n, 1, dtype=X.dtype), X], dim=1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[d, d] = 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta[:d], theta[d]

# %% wrong ridge_solution no-n: the textbook formula, without the factor n
def ridge_solution(X, y, decay):
    A = F.pad(X, (0, 1), value=1.0)
    D = torch.diag(torch.tensor([1.0] * X.shape[1] + [0.0], dtype=X.dtype))
    coef = torch.inverse(A.t() @ A + decay * D) @ A.t() @ y
    w = coef[:-1]
    b = coef[-1]
    return w, b

# %% wrong ridge_solution bias-shape: the bias comes back with shape (1, 1)
def ridge_solution(X, y, decay):
    rows, cols = X.size()
    A = torch.hstack((X, torch.ones_like(y)))
    D = torch.eye(cols + 1).to(X.dtype)
    D[-1][-1] = 0
    lhs = A.T.mm(A) + rows * decay * D
    rhs = A.T.mm(y)
    w, b = torch.linalg.solve(lhs, rhs).split([cols, 1])
    return w, b

# %% wrong ridge_solution bias-decays: TWO penalises the bias with a full identity; and casts everything to float32
def ridge_solution(X, y, decay):
    X = X.float()
    y = y.float()
    N = len(X)
    X1 = torch.column_stack([X, torch.ones(N)])
    I = torch.eye(X1.shape[1])
    sol = torch.linalg.solve(X1.T @ X1 + N * decay * I, X1.T @ y)
    return sol[:-1, :], sol[-1, :]

# %% right decaying_sgd: one group for each parameter, told apart by its number of axes
def decaying_sgd(net, lr, decay):
    groups = [dict(params=[p], weight_decay=decay if p.ndim == 2 else 0.0) for p in net.parameters()]
    return torch.optim.SGD(groups, lr=lr)

# %% wrong decaying_sgd text-too-narrow: looks for ".bias", which a bare nn.Linear's name does not contain
def decaying_sgd(net, lr, decay):
    with_decay, no_decay = [], []
    for name, param in net.named_parameters():
        if name.endswith(".bias"):
            no_decay.append(param)
        else:
            with_decay.append(param)
    return torch.optim.SGD([{"params": with_decay, "weight_decay": decay}, {"params": no_decay}], lr=lr)

# %% wrong decaying_sgd bias-decays: the bias group inherits the optimiser's default decay
def decaying_sgd(net, lr, decay):
    named = dict(net.named_parameters())
    ws = [named[k] for k in named if 'weight' in k]
    bs = [named[k] for k in named if 'bias' in k]
    optimizer = torch.optim.SGD([{'params': ws}, {'params': bs}], lr=lr, weight_decay=decay)
    return optimizer

# %% wrong decaying_sgd no-decay: the group's key is "decay", which SGD ignores
def decaying_sgd(net, lr, decay):
    layers = [m for m in net.modules() if isinstance(m, nn.Linear)]
    group1 = {"params": [m.weight for m in layers], "decay": decay}
    group2 = {"params": [m.bias for m in layers], "decay": 0}
    return torch.optim.SGD([group1, group2], lr=lr)

# %% wrong decaying_sgd momentum: TWO leaves the biases out of the optimiser; and passes the decay in momentum's position
def decaying_sgd(net, lr, decay):
    weights = [t for n, t in net.named_parameters() if "bias" not in n]
    return torch.optim.SGD(weights, lr, decay)

# %% right NoisyLinear: old-style super, an early return, and torch.normal centred on zeros
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super(NoisyLinear, self).__init__()
        self.sd = float(noise)
        self.linear = nn.Linear(in_features=num_inputs, out_features=num_outputs)

    def forward(self, X):
        if not self.training:
            return self.linear(X)
        jitter = torch.normal(torch.zeros_like(X), self.sd)
        return self.linear(X + jitter)

# %% wrong NoisyLinear noise-when-evaluating: tests the method self.train, which is always true
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.train:
            X = X + torch.randn_like(X) * self.noise
        return self.linear(X)

# %% wrong NoisyLinear noise-shared: one noise vector is shared by all the rows
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.num_inputs = num_inputs
        self.num_outputs = num_outputs
        self.noise = noise
        self.linear = nn.Linear(self.num_inputs, self.num_outputs)

    def forward(self, X):
        if self.training == True:
            eps = torch.normal(0.0, self.noise, size=(self.num_inputs,))
            out = self.linear(X + eps)
        else:
            out = self.linear(X)
        return out

# %% wrong NoisyLinear changes-input: adds the noise in place, changing the caller's X
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear, self.sigma = nn.Linear(num_inputs, num_outputs), noise

    def forward(self, X):
        if self.training:
            X += self.sigma * torch.randn(X.shape)
        return self.linear(X)

# %% wrong NoisyLinear noise-on-outputs+uniform-noise: TWO the noise is uniform; and it is added to the outputs
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.noise_level = noise
        self.linear = torch.nn.Linear(num_inputs, num_outputs)

    def forward(self, x):
        x = self.linear(x)
        if self.training:
            x = x + self.noise_level * torch.rand_like(x)
        return x

# %% right predictions_of: a context manager that puts the mode back
from contextlib import contextmanager


@contextmanager
def evaluating(module):
    before = module.training
    try:
        yield module.eval()
    finally:
        module.train(before)


def predictions_of(net, X):
    with evaluating(net) as m, torch.no_grad():
        return m(X)

# %% wrong predictions_of layers-not-restored: restores only the top module's flag, leaving its parts in evaluation mode
def predictions_of(net, X):
    old_mode = net.training
    net.eval()
    with torch.no_grad():
        out = net(X)
    net.training = old_mode
    return out

# %% wrong predictions_of mode-not-restored: reads the mode after it has been switched
def predictions_of(net, X):
    net.eval()
    was_training = net.training
    with torch.no_grad():
        preds = net(X)
    if was_training:
        net.train()
    return preds

# %% wrong predictions_of recording: no_grad is called without with, so autograd records
def predictions_of(net, X):
    mode = net.training
    net.train(False)
    torch.no_grad()
    y_hat = net(X)
    net.train(mode)
    return y_hat

# %% wrong predictions_of recording+mode-not-restored: TWO detaches afterwards instead of pausing autograd; and always ends in training mode
def predictions_of(net, X):
    net.eval()
    result = net(X).detach()
    net.train()
    return result

# %% right stop_early: keeps a snapshot of each epoch, and finds the best by its index
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    curve, snapshots = [], []
    while len(curve) < max_epochs:
        train_epoch()
        curve.append(valid_error())
        snapshots.append({k: v.clone() for k, v in net.state_dict().items()})
        best = curve.index(min(curve))
        if len(curve) - 1 - best >= patience:
            break
    net.load_state_dict(snapshots[best])
    return curve

# %% wrong stop_early keeps-last: dict.copy is shallow, so the snapshot follows the network
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    val_losses = []
    best_loss = float('inf')
    counter = 0
    for epoch in range(max_epochs):
        train_epoch()
        val_loss = valid_error()
        val_losses.append(val_loss)
        if val_loss < best_loss:
            best_loss = val_loss
            best_weights = net.state_dict().copy()
            counter = 0
        else:
            counter += 1
            if counter >= patience:
                break
    net.load_state_dict(best_weights)
    return val_losses

# %% wrong stop_early keeps-last: rebinds the name net to the best copy instead of loading it
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors = []
    bestNet, bestEpoch = None, 0
    for ep in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if bestNet is None or errors[ep] < errors[bestEpoch]:
            bestNet, bestEpoch = copy.deepcopy(net), ep
        if ep - bestEpoch == patience:
            break
    net = bestNet
    return errors

# %% wrong stop_early count-not-reset: the patience is not refilled after an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    log = []
    lives = patience
    while lives > 0 and len(log) < max_epochs:
        train_epoch()
        e = valid_error()
        if not log or e < min(log):
            saved = copy.deepcopy(net.state_dict())
        else:
            lives -= 1
        log.append(e)
    net.load_state_dict(saved)
    return torch.tensor(log)

# %% wrong stop_early tie-counts-as-better+only-before-break: TWO a tie counts as an improvement; and the best state is restored only on an early stop
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    hist = []
    lowest = 1e30
    wait = 0
    for _ in range(max_epochs):
        train_epoch()
        err = valid_error()
        hist += [err]
        if err > lowest:
            wait += 1
        else:
            lowest, wait = err, 0
            checkpoint = copy.deepcopy(net.state_dict())
        if wait == patience:
            net.load_state_dict(checkpoint)
            return hist
    return hist

# %% right best_classifier: full-batch descent on centred rows, the decay chosen by cross-validated loss, then a refit
def _descend(rows, labels, decay):
    mu = rows.mean(0)
    Z, T = rows - mu, F.one_hot(labels, 10).float()
    W, b = torch.zeros(rows.shape[1], 10), torch.zeros(10)
    for _ in range(150):
        G = ((Z @ W + b).softmax(1) - T) / len(Z)
        W -= 0.3 * (Z.T @ G + decay * W)
        b -= 0.3 * G.sum(0)
    return lambda new: (new - mu) @ W + b


def best_classifier(X, y):
    folds = list(k_fold_rows(len(X), 4))

    def cv_loss(decay):
        return sum(F.cross_entropy(_descend(X[t], y[t], decay)(X[v]), y[v]).item() for t, v in folds)

    return _descend(X, y, min([0.02, 0.05, 0.1], key=cv_loss))

# %% wrong best_classifier depends-on-batch: centres new images by their own batch's mean, not the training mean
def best_classifier(X, y):
    def centre(batch):
        return batch - batch.mean(dim=0)

    lin = nn.Linear(784, 10)
    opt = decaying_sgd(lin, 0.1, 0.05)
    Xc = centre(X)
    for epoch in range(30):
        for idx in torch.randperm(len(X)).split(100):
            opt.zero_grad()
            F.cross_entropy(lin(Xc[idx]), y[idx]).backward()
            opt.step()
    return lambda rows: lin(centre(rows))

# %% wrong best_classifier: early stopping watches the training rows, so the model memorises the labels [effect overfits]
def best_classifier(X, y):
    mean_img = X.mean(0)
    X_tr, y_tr, X_va, y_va = validation_split(X - mean_img, y, 200)
    model = nn.Linear(784, 10)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)

    def train_epoch():
        for s in range(0, len(X_tr), 100):
            optimizer.zero_grad()
            F.cross_entropy(model(X_tr[s:s + 100]), y_tr[s:s + 100]).backward()
            optimizer.step()

    def valid_error():
        return F.cross_entropy(predictions_of(model, X_tr), y_tr).item()

    stop_early(model, train_epoch, valid_error, 10, 100)

    def classify(images):
        return model(images - mean_img)

    return classify

# %% wrong best_classifier global-variable: learns from the notebook's practice data instead of its arguments
def best_classifier(X, y):
    avg = practice_X.mean(0)
    inputs = practice_X - avg
    clf = nn.Linear(784, 10)
    trainer = decaying_sgd(clf, lr=0.2, decay=0.05)
    for step in range(200):
        loss = F.cross_entropy(clf(inputs), practice_y)
        trainer.zero_grad()
        loss.backward()
        trainer.step()
    return lambda A: clf(A - avg)

# %% wrong best_classifier classes-for-scores: TWO has a hidden ReLU layer, so it is not linear; and returns class indices instead of scores
def best_classifier(X, y):
    m = X.mean(0, keepdim=True)
    net = nn.Sequential(nn.Linear(784, 64), nn.ReLU(), nn.Linear(64, 10))
    opt = decaying_sgd(net, 0.1, 0.01)
    loader = torch.utils.data.DataLoader(torch.utils.data.TensorDataset(X - m, y), batch_size=100, shuffle=True)
    for _ in range(20):
        for xb, yb in loader:
            opt.zero_grad()
            F.cross_entropy(net(xb), yb).backward()
            opt.step()

    def predict(rows):
        return predictions_of(net, rows - m).argmax(dim=1)

    return predict

# %% right laplace_likelihood_steps: substitutes the mean size, and lets SymPy solve for the scale
def laplace_likelihood_steps(a, s, n, A):
    single = sympy.log(2) + sympy.log(s) + a / s
    total = sympy.expand(n * single.subs(a, A / n))
    s_hat = sympy.solve(sympy.diff(total, s), s)[0]
    return single, total, s_hat

# %% wrong laplace_likelihood_steps two-lost: drops the log 2 as a constant
def laplace_likelihood_steps(a, s, n, A):
    step1 = sympy.log(s) + a / s
    step2 = n * sympy.log(s) + A / s
    step3 = A / n
    return step1, step2, step3

# %% wrong laplace_likelihood_steps sum-n-times: multiplies the sum A by n as well, and carries that on
def laplace_likelihood_steps(a, s, n, A):
    nll_one = sympy.log(2 * s) + a / s
    nll_all = n * (sympy.log(2 * s) + A / s)
    best = A
    return (nll_one, nll_all, best)

# %% wrong laplace_likelihood_steps extra-factor: differentiates log(2s) as 1/(2s), so the scale is doubled
def laplace_likelihood_steps(a, s, n, A):
    ln = sympy.log
    return [a / s + ln(2 * s), A / s + n * ln(2 * s), 2 * A / n]

# %% wrong laplace_likelihood_steps log-likelihood+root-as-for-normal: TWO step 1 is the log density without the minus; and the scale has the normal case's square root
def laplace_likelihood_steps(a, s, n, A):
    pdf = sympy.exp(-a / s) / (2 * s)
    first = sympy.log(pdf)
    second = n * sympy.log(2 * s) + A / s
    third = sympy.sqrt(A / n)
    return first, second, third

# %% right absolute_loss: the positive part plus the negative part
def absolute_loss(y_hat, y):
    gap = y_hat - y.reshape(-1, 1)
    return torch.relu(gap) + torch.relu(-gap)

# %% wrong absolute_loss no-slope-at-zero: the root of the square has a nan gradient at zero
def absolute_loss(y_hat, y):
    err = y_hat - y.view_as(y_hat)
    return torch.sqrt(err ** 2)

# %% wrong absolute_loss broadcast: the result of reshape is thrown away, so flat labels broadcast
def absolute_loss(y_hat, y):
    y.reshape(y_hat.shape)
    return abs(y - y_hat)

# %% wrong absolute_loss needs-other-shape: flattens both, so the result is not in the shape of y_hat
def absolute_loss(y_hat, y):
    pred = y_hat.flatten()
    obs = y.flatten()
    return (obs - pred).abs()

# %% wrong absolute_loss axis-added-twice+reduced: TWO always unsqueezes y, even a column; and returns the mean
def absolute_loss(y_hat, y):
    target = y.unsqueeze(1)
    mae = torch.mean(torch.abs(y_hat - target))
    return mae

# %% right best_constant: tries every label as the constant
def best_constant(y):
    return min(y.tolist(), key=lambda c: (y.double() - c).abs().sum().item())

# %% wrong best_constant not-sorted: takes the middle entry without keeping the sorted tensor
def best_constant(y):
    y.sort()
    mid = len(y) // 2
    if len(y) % 2 == 1:
        return y[mid].item()
    else:
        return (y[mid - 1] + y[mid]).item() / 2

# %% wrong best_constant loss-returned: returns the smallest sum instead of the constant that reaches it
def best_constant(y):
    totals = (y[:, None] - y[None, :]).abs().sum(dim=1)
    return totals.min().item()

# %% wrong best_constant middle-of-range: takes the midpoint of the range for the median
def best_constant(y):
    lowest, highest = y.min(), y.max()
    return float(lowest + highest) / 2

# %% wrong best_constant count-off-by-one+repeats-dropped: TWO removes repeated labels; and uses the 1-based position of the median
def best_constant(y):
    ordered = sorted(set(y.tolist()))
    n = len(ordered)
    return ordered[(n + 1) // 2]

# %% right logistic_steps: Bernoulli as a mixture, loss in softplus form, derivative by SymPy
def logistic_steps(o, p, y):
    e = sympy.exp(o)
    loss = sympy.log(1 + e) - y * o
    return e / (sympy.exp(0) + e), y * p + (1 - y) * (1 - p), loss, loss.diff(o)

# %% wrong logistic_steps label-minus-prediction: the derivative is label minus probability
def logistic_steps(o, p, y):
    sig = 1 / (1 + sympy.exp(-o))
    bern = p**y * (1 - p)**(1 - y)
    bce = -(y * sympy.log(sig) + (1 - y) * sympy.log(1 - sig))
    grad = y - sig
    return sig, bern, bce, grad

# %% wrong logistic_steps p-for-score: the loss is left in terms of p
def logistic_steps(o, p, y):
    s1 = sympy.exp(o) / (1 + sympy.exp(o))
    s2 = p**y * (1 - p)**(1 - y)
    s3 = -y * sympy.log(p) - (1 - y) * sympy.log(1 - p)
    s4 = s1 - y
    return s1, s2, s3, s4

# %% wrong logistic_steps probability-of-no: takes the probability of no for that of yes, and carries it on
def logistic_steps(o, p, y):
    p_yes = 1 / (1 + sympy.exp(o))
    lik = p**y * (1 - p)**(1 - y)
    nll = -y * sympy.log(p_yes) - (1 - y) * sympy.log(1 - p_yes)
    return p_yes, lik, nll, sympy.simplify(sympy.diff(nll, o))

# %% wrong logistic_steps sum-or-product+slope-of-sigmoid: TWO adds the two Bernoulli factors; and gives the sigmoid's derivative instead of the loss's
def logistic_steps(o, p, y):
    h = 1 / (1 + sympy.exp(-o))
    prob = p**y + (1 - p)**(1 - y)
    cost = y * sympy.log(1 + sympy.exp(-o)) + (1 - y) * sympy.log(1 + sympy.exp(o))
    slope = h * (1 - h)
    return h, prob, cost, slope

# %% right sigmoid: two branches that share exp(-|o|)
def sigmoid(o):
    small = torch.exp(-o.abs())
    return torch.where(o >= 0, 1 / (1 + small), small / (1 + small))

# %% wrong sigmoid overflow: the softmax form overflows to inf / inf
def sigmoid(o):
    odds = o.exp()
    return odds / (odds + 1)

# %% wrong sigmoid tensor-as-condition: a Python if on a whole tensor
def sigmoid(o):
    if o >= 0:
        return 1 / (1 + torch.exp(-o))
    z = torch.exp(o)
    return z / (1 + z)

# %% wrong sigmoid extra-operation: shifts by the whole tensor's maximum, so the other entries become 0 / 0
def sigmoid(o):
    m = o.max().clamp(min=0)
    yes = torch.exp(o - m)
    no = torch.exp(-m)
    return yes / (yes + no)

# %% wrong sigmoid probability-of-no: TWO the exponent has no minus; and the result is flattened
def sigmoid(o):
    scores = o.reshape(-1)
    denom = 1.0 + torch.exp(scores)
    return denom.reciprocal()

# %% right logistic_loss: labels as signs, one logaddexp of the margin
def logistic_loss(o, y):
    margin = (2 * y - 1) * o
    return torch.logaddexp(o.new_zeros(o.shape), -margin)

# %% wrong logistic_loss capped: forms the probability with an epsilon, which caps the loss
def logistic_loss(o, y):
    eps = 1e-7
    p = sigmoid(o)
    return -(y * torch.log(p + eps) + (1 - y) * torch.log(1 - p + eps))

# %% wrong logistic_loss wrong-fill: gives logaddexp ones where it needs zeros
def logistic_loss(o, y):
    one = torch.ones_like(o)
    return torch.logaddexp(one, o) - y * o

# %% wrong logistic_loss labels-swapped: the two labels' terms are swapped
def logistic_loss(o, y):
    zero = torch.zeros_like(o)
    loss_if_yes = torch.logaddexp(zero, o)
    loss_if_no = torch.logaddexp(zero, -o)
    return torch.where(y == 1, loss_if_yes, loss_if_no)

# %% wrong logistic_loss reduced: TWO log1p of exp overflows; and it returns the mean
def logistic_loss(o, y):
    losses = torch.log1p(torch.exp(o)) - o * y
    return losses.sum() / len(y)

# %% right decide: argmin over the two expected costs, giving 0 or 1
def decide(p, false_alarm_cost, miss_cost):
    expected = torch.stack([p * miss_cost, (1 - p) * false_alarm_cost])
    return expected.argmin(dim=0)

# %% wrong decide costs-swapped: the threshold has the miss cost on top
def decide(p, false_alarm_cost, miss_cost):
    cutoff = miss_cost / (miss_cost + false_alarm_cost)
    return p > cutoff

# %% wrong decide ratio-of-costs: compares the probability with the odds threshold
def decide(p, false_alarm_cost, miss_cost):
    ratio = false_alarm_cost / miss_cost
    return torch.where(p >= ratio, 1, 0)

# %% wrong decide must-be-likelier: also demands that yes is the more probable class
def decide(p, false_alarm_cost, miss_cost):
    answers = []
    for prob in p.tolist():
        cost_yes = (1 - prob) * false_alarm_cost
        cost_no = prob * miss_cost
        answers.append(prob > 0.5 and cost_yes < cost_no)
    return torch.tensor(answers)

# %% wrong decide: TWO the false alarm's cost is not weighted by its probability; and it picks the higher cost
def decide(p, false_alarm_cost, miss_cost):
    EV_yes = false_alarm_cost
    EV_no = p * miss_cost
    return (EV_yes > EV_no).int()

# %% right cheapest_actions: broadcasting and a sum over the classes
def cheapest_actions(P, costs):
    weighted = P.unsqueeze(2) * costs.unsqueeze(0)
    _, action = weighted.sum(dim=1).min(dim=1)
    return action

# %% wrong cheapest_actions likeliest-class-only: picks the cheapest action for the most probable class only
def cheapest_actions(P, costs):
    likely = P.argmax(dim=1)
    return costs[likely].argmin(dim=1)

# %% wrong cheapest_actions missing-transpose: reads the cost table transposed
def cheapest_actions(P, costs):
    risk = torch.einsum("nq,kq->nk", P, costs)
    return risk.argmin(-1)

# %% wrong cheapest_actions actions-left-out: tries only as many actions as there are classes
def cheapest_actions(P, costs):
    n, q = P.shape
    chosen = torch.zeros(n, dtype=torch.long)
    for i in range(n):
        options = [float((P[i] * costs[:, j]).sum()) for j in range(q)]
        chosen[i] = options.index(min(options))
    return chosen

# %% wrong cheapest_actions wrong-variable+values-or-positions: TWO applies softmax to what are probabilities already; and returns the costs instead of the indices
def cheapest_actions(P, costs):
    probs = F.softmax(P, dim=1)
    exp_cost = torch.mm(probs, costs)
    return torch.min(exp_cost, 1)[0]

# %% right laplace_prior_steps: lambda as the ratio of two derivatives
def laplace_prior_steps(tau, B, sigma, n, L):
    objective = (n * tau * L + sigma**2 * B) / (tau * sigma**2)
    return objective, sympy.simplify(objective.diff(B) / objective.diff(L))

# %% wrong laplace_prior_steps half-twice: halves the loss a second time, and carries that on
def laplace_prior_steps(tau, B, sigma, n, L):
    likelihood_part = n * L / (2 * sigma**2)
    prior_part = B / tau
    return likelihood_part + prior_part, 2 * sigma**2 / (n * tau)

# %% wrong laplace_prior_steps normal-prior: keeps the normal prior's tau squared
def laplace_prior_steps(tau, B, sigma, n, L):
    step1 = n / sigma**2 * L + B / tau**2
    step2 = sigma**2 / (n * tau**2)
    return step1, step2

# %% wrong laplace_prior_steps brackets: missing brackets multiply lambda by tau
def laplace_prior_steps(tau, B, sigma, n, L):
    post = L * n / sigma**2 + B / tau
    lam = sigma**2 / n * tau
    return [post, lam]

# %% wrong laplace_prior_steps constants-kept+not-rescaled: TWO keeps a constant term in step 1; and reads lambda off without rescaling L
def laplace_prior_steps(tau, B, sigma, n, L):
    neg_log_prior = sympy.log(2 * tau) + B / tau
    neg_log_post = n * L / sigma**2 + neg_log_prior
    lambda_ = 1 / tau
    return neg_log_post, lambda_

# %% right soft_threshold: z minus its clipped self
def soft_threshold(z, t):
    return z - torch.clip(z, -t, t)

# %% wrong soft_threshold large-ones-kept: a hard threshold that does not shrink what is left
def soft_threshold(z, t):
    w = z.clone()
    w[z.abs() <= t] = 0
    return w

# %% wrong soft_threshold tested-after-shrinking: the three cases are applied one after another to entries that have changed
def soft_threshold(z, t):
    w = z.clone()
    w[w > t] -= t
    w[w < -t] += t
    w[(w >= -t) & (w <= t)] = 0
    return w

# %% wrong soft_threshold crosses-zero: sets the derivative to zero with sign(z), with no zone of zeros
def soft_threshold(z, t):
    return z - t * torch.sign(z)

# %% wrong soft_threshold negative-ones-lost+other-threshold: TWO loses the sign; and thresholds at t / 2
def soft_threshold(z, t):
    magnitude = torch.abs(z) - t / 2
    return torch.maximum(magnitude, torch.zeros_like(z))

# %% right lasso_step: autograd on copies, results detached
def lasso_step(X, y, w, b, lr, strength):
    w0, b0 = (t.detach().clone().requires_grad_(True) for t in (w, b))
    (0.5 * F.mse_loss(X @ w0 + b0, y)).backward()
    return soft_threshold(w - lr * w0.grad, lr * strength), b - lr * b0.grad

# %% wrong lasso_step penalty-twice: the penalty is in the gradient step as well as in the threshold
def lasso_step(X, y, w, b, lr, strength):
    n = X.shape[0]
    residual = X @ w + b - y
    grad_w = X.T @ residual / n + strength * w.sign()
    grad_b = residual.mean(0)
    z = w - lr * grad_w
    return soft_threshold(z, lr * strength), b - lr * grad_b

# %% wrong lasso_step bias-from-new-weights: the bias's gradient is taken at the new weights
def lasso_step(X, y, w, b, lr, strength):
    def err():
        return X.mm(w) + b - y

    w = w - lr * X.t().mm(err()) / len(y)
    w = soft_threshold(w, strength * lr)
    b = b - lr * err().mean()
    return w, b

# %% wrong lasso_step changes-input: updates the arguments in place
def lasso_step(X, y, w, b, lr, strength):
    m = len(X)
    dz = torch.matmul(X, w) + b - y
    dw = (1 / m) * torch.matmul(X.T, dz)
    db = (1 / m) * torch.sum(dz)
    w -= lr * dw
    b -= lr * db
    return soft_threshold(w, lr * strength), b

# %% wrong lasso_step threshold-without-rate+bias-penalised: TWO the threshold is not multiplied by the learning rate; and the bias is thresholded too
def lasso_step(X, y, w, b, lr, strength):
    e = X @ w + b - y
    grads = (X * e).mean(0).unsqueeze(1), e.mean(0)
    new_w, new_b = [soft_threshold(p - lr * g, strength) for p, g in zip((w, b), grads)]
    return new_w, new_b

# %% right merge_layers: the bias is the output for a row of zeros
def merge_layers(W1, b1, W2, b2):
    def both(x):
        return (x @ W1 + b1) @ W2 + b2

    origin = W1.new_zeros(W1.shape[0])
    return torch.einsum("dh,hq->dq", W1, W2), both(origin)

# %% wrong merge_layers biases-added: adds the two biases without passing the first through W2
def merge_layers(W1, b1, W2, b2):
    W = torch.matmul(W1, W2)
    b = b1 + b2
    return W, b

# %% wrong merge_layers needs-other-shape: the bias keeps an extra axis, (1, q)
def merge_layers(W1, b1, W2, b2):
    new_weights = torch.mm(W1, W2)
    new_bias = torch.mm(b1.unsqueeze(0), W2) + b2
    return new_weights, new_bias

# %% wrong merge_layers order-reversed: multiplies in the order for column vectors
def merge_layers(W1, b1, W2, b2):
    return W2 @ W1, W2 @ b1 + b2

# %% wrong merge_layers weights-transposed+second-bias-lost: TWO returns W transposed, as nn.Linear stores it; and forgets b2
def merge_layers(W1, b1, W2, b2):
    A, B = W1.T, W2.T
    weight = B @ A
    bias = B @ b1
    return weight, bias

# %% right fill_missing: row by row in plain Python
import math


def fill_missing(values, train_values):
    known = [v for v in train_values.tolist() if not math.isnan(v)]
    average = sum(known) / len(known)
    rows = [[average, 1.0] if math.isnan(v) else [v, 0.0] for v in values.tolist()]
    return torch.tensor(rows, dtype=torch.float32).reshape(-1, 2)

# %% wrong fill_missing gaps-counted: the training gaps count as zeros in the mean
def fill_missing(values, train_values):
    mu = torch.nansum(train_values) / len(train_values)
    na = values.isnan()
    return torch.column_stack((torch.where(na, mu, values), na.float())).float()

# %% wrong fill_missing gaps-found-too-late: looks for the gaps after they have been filled
def fill_missing(values, train_values):
    mean = train_values.nanmean().item()
    values = torch.nan_to_num(values, nan=mean)
    flag = torch.isnan(values)
    return torch.stack([values.float(), flag.float()], dim=1)

# %% wrong fill_missing columns-end-to-end: joins the columns end to end and reshapes, which mixes them
def fill_missing(values, train_values):
    gaps = values.isnan()
    filled = values.clone().float()
    filled[gaps] = train_values[~train_values.isnan()].mean().item()
    return torch.cat([filled, gaps.float()]).reshape(len(values), 2)

# %% wrong fill_missing known-ones-marked+own-mean: TWO fills with the mean of values itself; and flags the known entries instead of the missing
def fill_missing(values, train_values):
    ok = ~torch.isnan(values)
    out = torch.zeros(len(values), 2)
    out[:, 0] = values
    out[~ok, 0] = values[ok].mean().item()
    out[:, 1] = ok
    return out

# %% right encode_categories: a spare column for unknown words, cut off at the end
def encode_categories(words, train_words):
    vocab = {word: i for i, word in enumerate(sorted(set(train_words)))}
    unk = len(vocab)
    ids = torch.tensor([vocab.get(word, unk) for word in words], dtype=torch.long)
    return F.one_hot(ids, unk + 1)[:, :unk].to(torch.float32)

# %% wrong encode_categories new-word-marked: an unseen word gets index -1, which is the last column
def encode_categories(words, train_words):
    cats = sorted(set(train_words))
    lookup = dict(zip(cats, range(len(cats))))
    M = torch.zeros(len(words), len(cats))
    for r, word in enumerate(words):
        M[r, lookup.get(word, -1)] = 1
    return M

# %% wrong encode_categories not-sorted: the columns are in order of first appearance
def encode_categories(words, train_words):
    seen = []
    for tw in train_words:
        if tw not in seen:
            seen.append(tw)
    sorted(seen)
    return torch.tensor([[1.0 if w == c else 0.0 for c in seen] for w in words])

# %% wrong encode_categories first-column-dropped: drops the first level, as for dummy variables
def encode_categories(words, train_words):
    levels = sorted(set(train_words))
    dummies = torch.zeros(len(words), len(levels) - 1)
    for j, level in enumerate(levels[1:]):
        dummies[:, j] = torch.tensor([w == level for w in words])
    return dummies

# %% wrong encode_categories dtype: TWO the new words get columns too; and the result is int64
def encode_categories(words, train_words):
    all_words = sorted(set(train_words + words))
    codes = torch.tensor([all_words.index(x) for x in words])
    return F.one_hot(codes, num_classes=len(all_words))

# %% right log_error: the norm of the log ratios over the root of n
def log_error(predicted, prices):
    log_ratio = torch.log(predicted.reshape(-1) / prices)
    return (torch.linalg.norm(log_ratio) / len(prices) ** 0.5).item()

# %% wrong log_error broadcast: a column of predictions broadcasts against the flat prices
def log_error(predicted, prices):
    diff = torch.log(predicted) - torch.log(prices)
    return diff.pow(2).mean().sqrt().item()

# %% wrong log_error absolute-errors: takes the root before the mean
def log_error(predicted, prices):
    sq = (predicted.flatten().log() - prices.log()) ** 2
    return float(torch.mean(torch.sqrt(sq)))

# %% wrong log_error spread-only: the standard deviation of the differences ignores a common offset
def log_error(predicted, prices):
    resid = prices.log() - predicted.view(-1).log()
    return resid.std(unbiased=False).item()

# %% wrong log_error no-root+base-ten: TWO uses base-10 logarithms; and leaves out the root
def log_error(predicted, prices):
    a = torch.log10(predicted.reshape(prices.shape))
    b = torch.log10(prices)
    rmse = F.mse_loss(a, b)
    return rmse.item()

# %% right first_prices: a line in log-log by covariance over variance, plus the neighbourhood's mean residual
def first_prices(train, new):
    x, y = train["living_area"].log(), train["price"].log()
    beta = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()
    alpha = y.mean() - beta * x.mean()
    left_over = {}
    for place, r in zip(train["neighbourhood"], (y - alpha - beta * x).tolist()):
        left_over.setdefault(place, []).append(r)
    premium = {place: sum(rs) / (len(rs) + 1) for place, rs in left_over.items()}
    extra = torch.tensor([premium.get(place, 0.0) for place in new["neighbourhood"]])
    return torch.exp(alpha + beta * new["living_area"].log() + extra)

# %% wrong first_prices logarithms-returned: returns the logarithms instead of dollars
def first_prices(train, new):
    def design(t):
        area = t["living_area"].double().log()
        return torch.stack([torch.ones_like(area), area, t["garage_cars"].double().nan_to_num()], dim=1)

    target = train["price"].double().log().unsqueeze(1)
    coef = torch.linalg.lstsq(design(train), target).solution
    return design(new) @ coef

# %% wrong first_prices diverges: gradient descent on the unscaled area diverges
def first_prices(train, new):
    X = train["living_area"].reshape(-1, 1)
    y = torch.log(train["price"]).reshape(-1, 1)
    model = nn.Linear(1, 1)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    for epoch in range(500):
        optimizer.zero_grad()
        loss = F.mse_loss(model(X), y)
        loss.backward()
        optimizer.step()
    with torch.no_grad():
        return torch.exp(model(new["living_area"].reshape(-1, 1)))

# %% wrong first_prices global-variable: fits on the notebook's houses instead of train
def first_prices(train, new):
    size = houses["living_area"].log()
    A = torch.column_stack([size, torch.ones(len(size))])
    m, c = torch.linalg.lstsq(A, houses["price"].log()[:, None]).solution.flatten()
    return (m * new["living_area"].log() + c).exp()

# %% wrong first_prices prices-of-train: TWO the model has no intercept; and it predicts for the training houses
def first_prices(train, new):
    sqft = train["living_area"].view(-1, 1)
    logPrice = train["price"].log().view(-1, 1)
    w = torch.linalg.lstsq(sqft, logPrice).solution
    estimate = sqft @ w
    return estimate.exp()

# %% right final_prices: a small estimator class, ridge in float64 on logs, squares and one-hot columns
class HouseModel:
    AREAS = ("living_area", "lot_area", "lot_frontage")

    def __init__(self, alpha=2.0):
        self.alpha = alpha

    def _numbers(self, table):
        blocks = []
        for name in NUMBER_COLUMNS:
            now, ref = table[name], self.train[name]
            if name in self.AREAS:
                now, ref = now.log1p(), ref.log1p()
            blocks.append(fill_missing(now, ref).double())
        return torch.cat(blocks, 1)

    def _design(self, table):
        Z = (self._numbers(table) - self.mu) / self.sd
        curved = 0.3 * Z[:, 0::2].clamp(-3, 3) ** 2
        words = [encode_categories(table[c], self.train[c]).double() for c in WORD_COLUMNS]
        return torch.cat([Z[:, 0::2], Z[:, 1::2] * self.sd[1::2], curved, *words], 1)

    def fit(self, train):
        self.train = train
        raw = self._numbers(train)
        self.mu, self.sd = raw.mean(0), raw.std(0).clamp(min=1e-6)
        X, y = self._design(train), train["price"].double().log()
        self.x_mean, self.y_mean = X.mean(0), y.mean()
        X = X - self.x_mean
        gram = X.T @ X + self.alpha * torch.eye(X.shape[1], dtype=X.dtype)
        self.w = torch.linalg.solve(gram, X.T @ (y - self.y_mean))
        return self

    def predict(self, table):
        return ((self._design(table) - self.x_mean) @ self.w + self.y_mean).exp().float()


def final_prices(train, new):
    return HouseModel().fit(train).predict(new)

# %% wrong final_prices divides-by-zero: standardises the all-zero gap columns, dividing 0 by 0
def make_features(table, train):
    nums = torch.cat([fill_missing(table[c], train[c]) for c in NUMBER_COLUMNS], dim=1)
    cats = torch.cat([encode_categories(table[c], train[c]) for c in WORD_COLUMNS], dim=1)
    return nums, cats


def final_prices(train, new):
    tr_num, tr_cat = make_features(train, train)
    te_num, te_cat = make_features(new, train)
    mean, std = tr_num.mean(0), tr_num.std(0)
    X_train = torch.cat([(tr_num - mean) / std, tr_cat], dim=1)
    X_test = torch.cat([(te_num - mean) / std, te_cat], dim=1)
    y = train["price"].log().reshape(-1, 1)

    net = nn.Linear(X_train.shape[1], 1)
    opt = torch.optim.SGD(net.parameters(), lr=0.05, weight_decay=1e-3)
    for i in range(1000):
        opt.zero_grad()
        F.mse_loss(net(X_train), y - y.mean()).backward()
        opt.step()
    return torch.exp(net(X_test) + y.mean()).detach()

# %% wrong final_prices prepared-differently: takes the logarithm of the areas for training only
def final_prices(train, new):
    train = dict(train)
    for col in ["living_area", "lot_area", "basement_area"]:
        train[col] = torch.log(train[col] + 1)

    def matrix(df):
        pieces = []
        for col in NUMBER_COLUMNS:
            x = fill_missing(df[col], train[col])[:, :1]
            ref = fill_missing(train[col], train[col])[:, :1]
            pieces.append((x - ref.mean()) / ref.std())
        for col in WORD_COLUMNS:
            pieces.append(encode_categories(df[col], train[col]))
        return torch.hstack(pieces).double()

    X, y = matrix(train), train["price"].double().log()
    w = torch.linalg.solve(X.T @ X + torch.eye(X.shape[1], dtype=X.dtype), X.T @ (y - y.mean()))
    return torch.exp(matrix(new) @ w + y.mean())

# %% wrong final_prices held-back: keeps a decay of 3 from chapter 05, far too strong here
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1, dtype=X.dtype)], 1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[-1, -1] = 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta[:-1], theta[-1]


def final_prices(train, new):
    old_cols, new_cols = [], []
    for key in NUMBER_COLUMNS:
        a = fill_missing(train[key], train[key])
        b = fill_missing(new[key], train[key])
        if key.endswith("area"):
            a, b = a.log1p(), b.log1p()
        centre, spread = a[:, 0].mean(), a[:, 0].std()
        old_cols.append((a[:, :1] - centre) / spread)
        new_cols.append((b[:, :1] - centre) / spread)
    for key in WORD_COLUMNS:
        old_cols.append(encode_categories(train[key], train[key]))
        new_cols.append(encode_categories(new[key], train[key]))
    w, b = ridge_solution(torch.cat(old_cols, 1).double(), train["price"].log().double()[:, None], 3)
    return (torch.cat(new_cols, 1).double() @ w + b).exp()

# %% wrong final_prices other-base: TWO numbers the words instead of one-hot, with each table's own list; and undoes log10 with exp
def prep(tbl, train):
    cols = [torch.ones(len(tbl["living_area"]))]
    for c in NUMBER_COLUMNS:
        v = fill_missing(tbl[c], train[c])[:, 0]
        cols.append(v / train[c].nanmean())
    for c in WORD_COLUMNS:
        names = sorted(set(tbl[c]))
        cols.append(torch.tensor([float(names.index(word)) for word in tbl[c]]))
    return torch.stack(cols, 1).double()


def final_prices(train, new):
    y = torch.log10(train["price"]).double().unsqueeze(1)
    beta = torch.linalg.pinv(prep(train, train)) @ y
    return torch.exp(prep(new, train) @ beta).squeeze(1)
