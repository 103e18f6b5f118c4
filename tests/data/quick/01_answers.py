"""Answers whose verdicts and causes `make test` asserts. They are model-written and model-labelled."""

# %% right linreg: book
def linreg(X, w, b):
    return torch.matmul(X, w) + b

# %% right linreg: typed and defensive with asserts
def linreg(X: torch.Tensor, w: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    assert X.ndim == 2 and w.shape == (X.shape[1], 1) and b.shape == (1,)
    print("X", X.shape)
    return torch.addmm(b, X, w)

# %% right linreg: einsum, physicist's habit
def linreg(X, w, b):
    return torch.einsum("nd,dk->nk", X, w).add(b)

# %% wrong linreg product-reversed: transposes w as in the formula w^T x
def linreg(X, w, b):
    return w.T @ X + b

# %% wrong linreg dot-on-matrix: torch.dot used for a matrix product
def linreg(X, w, b):
    return torch.dot(X, w) + b

# %% wrong linreg elementwise-product: elementwise * in place of the matrix product
def linreg(X, w, b):
    y_hat = X * w + b
    return y_hat

# %% wrong linreg no-return: computes the result but has no return
def linreg(X, w, b):
    """The predictions for the rows of X, as a column."""
    out = torch.mm(X, w) + b

# %% wrong linreg elementwise-product+bias-subtracted: TWO * for @; bias subtracted
def linreg(X, w, b):
    return X * w - b

# %% wrong linreg product-reversed+no-bias: TWO factors reversed; bias left out
def linreg(X, w, b):
    return w @ X

# %% wrong linreg not-a-column: sums X*w over the wrong shape, flat result
def linreg(X, w, b):
    return (X * w.T).sum(dim=1) + b

# %% wrong linreg mv-on-column: uses torch.mv with a column
def linreg(X, w, b):
    return torch.mv(X, w) + b

# %% wrong linreg overwrites-total: loop keeps only the last feature
def linreg(X, w, b):
    out = b
    for j in range(X.shape[1]):
        out = X[:, j:j + 1] * w[j] + b
    return out

# %% wrong linreg lost-axis: TWO averages over the features instead of summing; and the result is flat
def linreg(X, w, b):
    return (X * w.flatten()).mean(1) + b

# %% wrong linreg product-transposed+no-bias: TWO the result is a row, not a column; and the bias is left out
def linreg(X, w, b):
    yhat = w.T @ X.T
    return yhat

# %% right synthetic_data: numpy generator
def synthetic_data(w, b, num_examples):
    import numpy as np
    rng = np.random.default_rng()
    X = rng.standard_normal((num_examples, w.numel()))
    y = X @ w.numpy() + b + rng.normal(scale=0.01, size=num_examples)
    return torch.from_numpy(X).float(), torch.from_numpy(y).float().unsqueeze(1)

# %% wrong synthetic_data global-variable: uses global true_w and true_b
true_w, true_b = torch.tensor([2, -3.4]), 4.2
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(true_w))
    y = X @ true_w + true_b + 0.01 * torch.randn(num_examples)
    return X, y.reshape(-1, 1)

# %% wrong synthetic_data broadcast: flat prediction + column noise broadcasts to n*n, then reshaped
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    y = X @ w + b + 0.01 * torch.randn(num_examples, 1)
    return X, y.reshape(-1, 1)

# %% wrong synthetic_data uniform-features: torch.rand (uniform) for the features in place of randn
def synthetic_data(w, b, num_examples):
    d = w.shape[0]
    X = torch.rand(num_examples, d)
    eps = torch.randn(num_examples, 1) * 0.01
    return X, X @ w.view(d, 1) + b + eps

# %% wrong synthetic_data variance-for-deviation: passes the variance to torch.normal as the standard deviation
def synthetic_data(w, b, num_examples):
    sigma = 0.01
    X = torch.normal(0, 1, (num_examples, len(w)))
    y = torch.mv(X, w) + b
    y += torch.normal(0, sigma**2, y.shape)
    return X, y.unsqueeze(1)

# %% wrong synthetic_data shared-noise: one noise draw shared by all the labels
def synthetic_data(w, b, num_examples):
    X = torch.randn((num_examples, w.numel()))
    noise = 0.01 * torch.randn(1)
    y = (X @ w + b + noise).reshape(num_examples, 1)
    return X, y

# %% wrong synthetic_data uniform-features+variance-for-deviation: TWO features uniform (rand); noise has standard deviation 0.1
def synthetic_data(w, b, num_examples):
    X = torch.rand(num_examples, len(w))
    y = (X @ w + b).reshape(-1, 1)
    return X, y + torch.normal(0, 0.1, y.shape)

# %% wrong synthetic_data flat-labels+no-bias: TWO bias left out; labels flat
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    return X, X @ w + 0.01 * torch.randn(num_examples)

# %% wrong synthetic_data fixed-value+no-noise: TWO 1000 hard-coded; no noise
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, (1000, len(w)))
    y = torch.matmul(X, w) + b
    return X, y.reshape(-1, 1)

# %% wrong synthetic_data call-arguments: torch.normal with a plain int size
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, num_examples, len(w))
    return X, (X @ w + b + torch.normal(0, 0.01, (num_examples,))).reshape(-1, 1)

# %% wrong synthetic_data missing-transpose: features transposed
def synthetic_data(w, b, num_examples):
    X = torch.randn(len(w), num_examples)
    y = w @ X + b + 0.01 * torch.randn(num_examples)
    return X, y.reshape(-1, 1)

# %% wrong synthetic_data noise-spread: noise multiplies
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    y = (X @ w + b) * (1 + 0.01 * torch.randn(num_examples))
    return X, y.reshape(-1, 1)

# %% wrong synthetic_data uniform-features+variance-for-deviation: TWO features are uniform because of rand; the variance is used as the noise's standard deviation
def synthetic_data(w, b, num_examples):
    sigma = 0.01
    X = torch.rand(num_examples, len(w))
    y = X @ w.reshape(-1, 1) + b
    y = y + torch.normal(0, sigma**2, size=(num_examples, 1))
    return X, y

# %% right squared_loss: book
def squared_loss(y_hat, y):
    return (y_hat - y.reshape(y_hat.shape)) ** 2 / 2

# %% right squared_loss: float64 inside, branch
def squared_loss(y_hat, y):
    if y.dim() == 1:
        y = y[:, None]
    d = y_hat.double() - y.double()
    return (d * d / 2).to(y_hat.dtype)

# %% wrong squared_loss broadcast: result of reshape thrown away
def squared_loss(y_hat, y):
    y.reshape(y_hat.shape)
    return (y_hat - y) ** 2 / 2

# %% wrong squared_loss broadcast: labels not reshaped, so flat labels broadcast to n by n
def squared_loss(y_hat, y):
    r = y_hat - y
    return 0.5 * r * r

# %% wrong squared_loss caret-for-power: ^ used for the power
def squared_loss(y_hat, y):
    return (y_hat - y.reshape(-1, 1)) ^ 2 / 2

# %% wrong squared_loss squared-before-subtracting: precedence, only y is squared
def squared_loss(y_hat, y):
    return 0.5 * (y_hat - y.reshape(y_hat.shape) ** 2)

# %% wrong squared_loss broadcast+no-half: TWO no half; no reshape
def squared_loss(y_hat, y):
    return (y_hat - y) ** 2

# %% wrong squared_loss reduced+no-half: TWO mean taken; no half
def squared_loss(y_hat, y):
    return ((y_hat - y.reshape(y_hat.shape)) ** 2).mean()

# %% wrong squared_loss caret-for-power+broadcast: TWO caret; no reshape
def squared_loss(y_hat, y):
    return (y_hat - y) ^ 2 / 2

# %% wrong squared_loss other-shape: reshapes the prediction to the label
def squared_loss(y_hat, y):
    return (y_hat.reshape(y.shape) - y) ** 2 / 2

# %% wrong squared_loss rounds-down: // 2
def squared_loss(y_hat, y):
    return (y_hat - y.view_as(y_hat)) ** 2 // 2

# %% wrong squared_loss rounds-down: 1 // 2 is 0
def squared_loss(y_hat, y):
    return 1 // 2 * (y_hat - y.view_as(y_hat)) ** 2

# %% wrong squared_loss reduced+result-unused: TWO the result of reshape is thrown away; takes the mean instead of one loss per example
def squared_loss(y_hat, y):
    y.reshape(y_hat.shape)
    loss = (y_hat - y) ** 2 / 2
    return loss.mean()

# %% right gaussian_likelihood_steps: floats and math.pi
import math
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    a = (2 * math.pi * sigma**2) ** -0.5 * math.e ** (-0.5 * ((y - y_hat) / sigma) ** 2)
    b = 0.5 * math.log(2 * math.pi) + sympy.ln(sigma) + 0.5 * (y - y_hat)**2 / sigma**2
    c = n / 2 * sympy.log(2 * math.pi * sigma**2) + S / 2 / sigma**2
    return [a, b, c, (S / n) ** (1 / 2)]

# %% right gaussian_likelihood_steps: lets SymPy solve for sigma, variance form
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    from sympy import exp, log, pi, sqrt, Rational
    p = (2 * pi * sigma**2) ** Rational(-1, 2) * exp(-(y - y_hat) ** 2 / (2 * sigma**2))
    nll = n / 2 * log(2 * pi * sigma**2) + S / (2 * sigma**2)
    return [p, -log(p), nll, sqrt(S) / sqrt(n)]

# %% wrong gaussian_likelihood_steps exponent-brackets: precedence: / 2 * sigma**2 multiplies by the variance
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = sympy.exp(-(y - y_hat)**2 / 2 * sigma**2) / (sigma * sympy.sqrt(2 * sympy.pi))
    return p, -sympy.log(p), None, None

# %% wrong gaussian_likelihood_steps constant-once: step 3 does not multiply the constant term by n
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    from sympy import exp, log, pi, sqrt
    p = exp(-(y - y_hat)**2 / (2*sigma**2)) / (sigma*sqrt(2*pi))
    nll = log(sigma*sqrt(2*pi)) + (y - y_hat)**2 / (2*sigma**2)
    total = log(sigma*sqrt(2*pi)) + S / (2*sigma**2)
    return p, nll, total, sqrt(S)

# %% wrong gaussian_likelihood_steps exponent-brackets: step 1 divides by 2 and then multiplies by sigma squared (missing brackets)
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    s1 = 1 / (sigma * sympy.sqrt(2 * sympy.pi)) * sympy.exp(-(y - y_hat)**2 / 2 * sigma**2)
    s2 = -sympy.log(s1)
    s3 = n * sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + S / (2 * sigma**2)
    s4 = sympy.sqrt(S / n)
    return s1, s2, s3, s4

# %% wrong gaussian_likelihood_steps constant-once: step 3 does not multiply the constant term by n
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = sympy.exp(-(y - y_hat) ** 2 / (2 * sigma**2)) / (sigma * sympy.sqrt(2 * sympy.pi))
    one = sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + (y - y_hat) ** 2 / (2 * sigma**2)
    every = sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + S / (2 * sigma**2)
    return p, one, every, sympy.sqrt(S)

# %% wrong gaussian_likelihood_steps exponent-half+best-variance: TWO density lacks the 2 in the exponent; best sigma is the variance
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = sympy.exp(-(y - y_hat) ** 2 / sigma**2) / (sigma * sympy.sqrt(2 * sympy.pi))
    one = sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + (y - y_hat) ** 2 / (2 * sigma**2)
    every = n * sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + S / (2 * sigma**2)
    return p, one, every, S / n

# %% wrong gaussian_likelihood_steps variance-for-deviation: sigma not under the root correctly
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = sympy.exp(-(y - y_hat) ** 2 / (2 * sigma**2)) / sympy.sqrt(2 * sympy.pi * sigma)
    return p, -sympy.log(p), n * sympy.log(2 * sympy.pi * sigma) / 2 + S / (2 * sigma**2), sympy.sqrt(S / n)

# %% wrong gaussian_likelihood_steps sample-deviation: step 4 uses n - 1
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = sympy.exp(-(y - y_hat) ** 2 / (2 * sigma**2)) / sympy.sqrt(2 * sympy.pi * sigma**2)
    return p, -sympy.log(p), n * sympy.log(2 * sympy.pi * sigma**2) / 2 + S / (2 * sigma**2), sympy.sqrt(S / (n - 1))

# %% wrong gaussian_likelihood_steps exponent-brackets+best-variance: TWO missing brackets multiply the exponent by sigma squared; gives the best variance instead of sigma
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    dens = sympy.exp(-(y - y_hat)**2 / 2*sigma**2) / (sigma*sympy.sqrt(2*sympy.pi))
    nll1 = -sympy.log(dens)
    nll = n*sympy.log(sigma*sympy.sqrt(2*sympy.pi)) + S/(2*sigma**2)
    return dens, nll1, nll, S/n

# %% right normal_equation_steps: plain
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r.T @ r / 2, A.T @ r, (A.T @ A).inv() @ A.T @ y

# %% right normal_equation_steps: expanded, floats, norm
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, 0.5 * r.dot(r), A.T @ A @ theta - A.T @ y, (A.T @ A) ** -1 @ (A.T @ y)

# %% wrong normal_equation_steps product-reversed: outer product r r^T for the loss
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r @ r.T / 2, A.T @ r, (A.T @ A).inv() @ A.T @ y

# %% wrong normal_equation_steps not-square: inverts A as if it were square
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r.T @ r / 2, A.T @ r, A.inv() @ y

# %% wrong normal_equation_steps no-half: the gradient has a factor 2 although the loss has the half
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    J = r.T @ r / 2
    grad = 2 * A.T @ r
    return r, J, grad, (A.T @ A).inv() @ A.T @ y

# %% wrong normal_equation_steps no-half: the gradient keeps a factor 2 although J has the half
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, (r.T @ r) / 2, 2 * A.T @ r, (A.T @ A).inv() @ A.T @ y

# %% wrong normal_equation_steps no-half+not-solved: TWO loss without half; minimiser without the inverse
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r.T @ r, A.T @ r, (A.T @ A) @ A.T @ y

# %% wrong normal_equation_steps not-square: r**2 on a matrix
def normal_equation_steps(A, y, theta):
    r = A * theta - y
    return r, r**2 / 2, A.T * r, (A.T * A).inv() * A.T * y

# %% right least_squares: numpy float64, ones first
def least_squares(X, y):
    import numpy as np
    A = np.c_[np.ones(len(X)), X.numpy()]
    t = np.linalg.solve(A.T @ A, A.T @ y.numpy())
    t = torch.tensor(t, dtype=torch.float32)
    return t[1:], t[0]

# %% right least_squares: statistician centres the data, no column of ones
def least_squares(X, y):
    xbar, ybar = X.mean(0, keepdim=True), y.mean()
    Sxx = (X - xbar).T @ (X - xbar)
    Sxy = (X - xbar).T @ (y - ybar)
    beta = torch.linalg.solve(Sxx, Sxy)
    return beta, (ybar - xbar @ beta).reshape(1)

# %% wrong least_squares bias-misplaced: ones put first but bias read from the end
def least_squares(X, y):
    A = torch.cat([torch.ones(len(X), 1), X], dim=1)
    theta = torch.linalg.solve(A.T @ A, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong least_squares bias-misplaced: the ones column is put first but the bias is read from the last entry
def least_squares(X, y):
    ones = torch.ones(X.shape[0], 1)
    A = torch.cat([ones, X], dim=1)
    theta = torch.linalg.solve(A.T @ A, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong least_squares default-axis: torch.cat without dim=1 joins along the rows
def least_squares(X, y):
    n, d = X.shape
    A = torch.cat((X, torch.ones(n, 1)))
    th = torch.linalg.solve(A.t() @ A, A.t() @ y)
    return th[:d], th[d]

# %% wrong least_squares wrong-axis+bias-misplaced: TWO ones put first but bias read last; joined along the rows
def least_squares(X, y):
    A = torch.cat([torch.ones(len(X), 1), X], dim=0)
    theta = torch.linalg.solve(A.T @ A, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong least_squares no-ones+bias-is-mean: no column of ones, bias is the mean label
def least_squares(X, y):
    w = torch.linalg.solve(X.T @ X, X.T @ y)
    return w, y.mean(0)

# %% wrong least_squares ones-misshapen: ones of length d
def least_squares(X, y):
    A = torch.cat([X, torch.ones(X.shape[1], 1)], 1)
    t = torch.inverse(A.T @ A) @ A.T @ y
    return t[:-1], t[-1]

# %% wrong least_squares swapped: TWO divides only the left side of the equation by n; and returns b before w
def least_squares(X, y):
    n = len(X)
    A = torch.cat([X, torch.ones(n, 1)], dim=1)
    theta = torch.linalg.solve(A.T @ A / n, A.T @ y)
    return theta[-1], theta[:-1]

# %% right init_linreg: book
def init_linreg(num_features):
    w = torch.normal(0, 0.01, size=(num_features, 1), requires_grad=True)
    b = torch.zeros(1, requires_grad=True)
    return w, b

# %% right init_linreg: old Chinese port, numpy
import numpy as np
def init_linreg(num_inputs):
    w = torch.tensor(np.random.normal(0, 0.01, (num_inputs, 1)), dtype=torch.float32)
    b = torch.zeros(1, dtype=torch.float32)
    w.requires_grad_(requires_grad=True)
    b.requires_grad_(requires_grad=True)
    return [w, b]

# %% wrong init_linreg not-a-leaf: scaled after tracking: not a leaf
def init_linreg(num_features):
    return torch.randn(num_features, 1, requires_grad=True) / 100, torch.zeros(1, requires_grad=True)

# %% wrong init_linreg bias-shape: torch.zeros(0) for a zero bias
def init_linreg(num_features):
    return torch.normal(0, 0.01, (num_features, 1), requires_grad=True), torch.zeros(0, requires_grad=True)

# %% wrong init_linreg not-a-leaf: scales after requires_grad, so w is not a leaf
def init_linreg(num_features):
    w = torch.randn(num_features, 1, requires_grad=True) * 0.01
    b = torch.zeros(1, requires_grad=True)
    return w, b

# %% wrong init_linreg not-a-leaf: scaling after requires_grad makes w a non-leaf
def init_linreg(num_features):
    w = torch.randn(num_features, 1, requires_grad=True) / 100
    b = torch.zeros(1, requires_grad=True)
    return w, b

# %% wrong init_linreg untracked+spread: TWO sd 1; bias untracked
def init_linreg(num_features):
    return torch.randn(num_features, 1, requires_grad=True), torch.zeros(1)

# %% wrong init_linreg not-a-column+bias-not-zero: TWO flat w; bias of ones
def init_linreg(num_features):
    w = torch.normal(0, 0.01, size=(num_features,), requires_grad=True)
    return w, torch.ones(1, requires_grad=True)

# %% wrong init_linreg value-called: requires_grad called without underscore
def init_linreg(num_features):
    w = torch.randn(num_features, 1) * 0.01
    b = torch.zeros(1)
    w.requires_grad(True)
    b.requires_grad(True)
    return w, b

# %% wrong init_linreg untracked+spread: TWO weights have standard deviation 1; the bias is not tracked
def init_linreg(num_features):
    w = torch.randn(num_features, 1, requires_grad=True)
    b = torch.zeros(1)
    return w, b

# %% right linreg_gradient: loop
def linreg_gradient(X, y, w, b):
    gw, gb = torch.zeros_like(w), torch.zeros_like(b)
    for xi, yi in zip(X, y):
        r = xi @ w + b - yi
        gw += (r * xi).unsqueeze(1)
        gb += r
    return gw / len(X), gb / len(X)

# %% wrong linreg_gradient residual-without-bias: bias left out of the residual
def linreg_gradient(X, y, w, b):
    r = X @ w - y
    return X.T @ r / len(X), r.mean(0)

# %% wrong linreg_gradient wrong-size: divides by d, not n
def linreg_gradient(X, y, w, b):
    r = X @ w + b - y
    n = X.shape[1]
    return X.T @ r / n, r.sum(0) / n

# %% wrong linreg_gradient summed: the weight's gradient is summed, not divided by n
def linreg_gradient(X, y, w, b):
    err = linreg(X, w, b) - y
    dw = X.T @ err
    db = err.mean(dim=0)
    return dw, db

# %% wrong linreg_gradient downhill: residual is label minus prediction, so the sign is reversed
def linreg_gradient(X, y, w, b):
    n = len(X)
    res = y - (X @ w + b)
    return X.T @ res / n, res.sum(0) / n

# %% wrong linreg_gradient subtraction-reversed+summed: TWO residual reversed; not averaged
def linreg_gradient(X, y, w, b):
    r = y - (X @ w + b)
    return X.T @ r, r.sum(0)

# %% wrong linreg_gradient subtraction-reversed+factor-two: TWO residual has the wrong sign; factor 2 as if the loss had no half
def linreg_gradient(X, y, w, b):
    m = len(X)
    diff = y - (X @ w + b)
    grad_w = (2 / m) * X.T @ diff
    grad_b = (2 / m) * diff.sum().reshape(1)
    return grad_w, grad_b

# %% wrong linreg_gradient extra-factor+residual-without-bias: TWO keeps the factor 2 that the half cancels; bias left out of the prediction
def linreg_gradient(X, y, w, b):
    N = X.size(0)
    delta = torch.matmul(X, w) - y
    return 2 / N * X.t() @ delta, 2 / N * delta.sum(0)

# %% right data_iter: book
import random
def data_iter(batch_size, features, labels):
    num_examples = len(features)
    indices = list(range(num_examples))
    random.shuffle(indices)
    for i in range(0, num_examples, batch_size):
        batch_indices = torch.tensor(indices[i: min(i + batch_size, num_examples)])
        yield features[batch_indices], labels[batch_indices]

# %% right data_iter: iterator class
class data_iter:
    def __init__(self, batch_size, features, labels):
        self.bs, self.X, self.y = batch_size, features, labels
        self.order, self.at = torch.randperm(len(features)), 0
    def __iter__(self):
        return self
    def __next__(self):
        if self.at >= len(self.order):
            raise StopIteration
        rows = self.order[self.at:self.at + self.bs]
        self.at += self.bs
        return self.X[rows], self.y[rows]

# %% wrong data_iter range-without-step: range without a step: overlapping batches
def data_iter(batch_size, features, labels):
    idx = torch.randperm(len(features))
    for i in range(0, len(features)):
        rows = idx[i:i + batch_size]
        yield features[rows], labels[rows]

# %% wrong data_iter drops-last: integer division drops the short last batch
def data_iter(batch_size, features, labels):
    idx = torch.randperm(len(features))
    n_batches = len(features) // batch_size
    for k in range(n_batches):
        j = idx[k * batch_size:(k + 1) * batch_size]
        yield features[j], labels[j]

# %% wrong data_iter no-shuffle: shuffles the indices but slices the data without them
def data_iter(batch_size, features, labels):
    import random
    indices = list(range(len(features)))
    random.shuffle(indices)
    for i in range(0, len(indices), batch_size):
        yield features[i:i + batch_size], labels[i:i + batch_size]

# %% wrong data_iter not-pairs: return in place of yield, so only the first batch comes
def data_iter(batch_size, features, labels):
    order = torch.randperm(features.shape[0])
    for start in range(0, len(order), batch_size):
        rows = order[start:start + batch_size]
        return features[rows], labels[rows]

# %% wrong data_iter: shuffles a temporary list, so the indices stay in order [effect no-shuffle]
def data_iter(batch_size, features, labels):
    import random
    indices = range(len(features))
    random.shuffle(list(indices))
    for i in range(0, len(features), batch_size):
        j = torch.tensor(indices[i:i + batch_size])
        yield features[j], labels[j]

# %% wrong data_iter drops-last+no-shuffle: TWO drops the short last batch; never shuffles
def data_iter(batch_size, features, labels):
    steps_per_epoch = len(features) // batch_size
    for i in range(steps_per_epoch):
        yield features[i * batch_size:(i + 1) * batch_size], labels[i * batch_size:(i + 1) * batch_size]

# %% wrong data_iter not-pairs: TWO return for yield; no shuffle
def data_iter(batch_size, features, labels):
    for i in range(0, len(features), batch_size):
        return features[i:i + batch_size], labels[i:i + batch_size]

# %% wrong data_iter unpaired: TWO slice end; labels not shuffled along
def data_iter(batch_size, features, labels):
    idx = torch.randperm(len(features))
    for i in range(0, len(features), batch_size):
        yield features[idx[i:batch_size]], labels[i:batch_size]

# %% wrong data_iter count-off-by-one: min with n - 1 loses the last example
def data_iter(batch_size, features, labels):
    n = len(features)
    idx = torch.randperm(n)
    for i in range(0, n, batch_size):
        j = idx[i:min(i + batch_size, n - 1)]
        yield features[j], labels[j]

# %% wrong data_iter no-shuffle: shuffles the indices but slices the data directly
def data_iter(batch_size, features, labels):
    idx = torch.randperm(len(features))
    for i in range(0, len(features), batch_size):
        yield features[i:i + batch_size], labels[i:i + batch_size]

# %% wrong data_iter unpaired: TWO features and labels are shuffled separately; the slice ends one row early
def data_iter(batch_size, features, labels):
    n = features.shape[0]
    Xs = features[torch.randperm(n)]
    ys = labels[torch.randperm(n)]
    for start in range(0, n, batch_size):
        end = start + batch_size - 1
        yield Xs[start:end], ys[start:end]

# %% right sgd: typed and defensive
@torch.no_grad()
def sgd(params: list[torch.Tensor], lr: float, batch_size: int) -> None:
    if batch_size <= 0:
        raise ValueError("batch_size must be positive")
    for p in params:
        if p.grad is None:
            continue
        p.add_(p.grad, alpha=-lr / batch_size)
        p.grad = None

# %% right sgd: old-style .data with alpha
def sgd(params, lr, batch_size):
    for p in params:
        if p.grad is None:
            continue
        p.data.add_(p.grad.data, alpha=-lr / batch_size)
        p.grad = None

# %% wrong sgd gradient-kept: zero_ indented outside the loop: only last gradient cleared
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for param in params:
            param -= lr * param.grad / batch_size
        param.grad.zero_()

# %% wrong sgd not-called: torch.no_grad without brackets
def sgd(params, lr, batch_size):
    with torch.no_grad:
        for param in params:
            param -= lr * param.grad / batch_size
            param.grad.zero_()

# %% wrong sgd rebinds: rebinds the loop variable, so the parameters never change
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            g = p.grad
            p = p - lr * g / batch_size
            g.zero_()

# %% wrong sgd gradient-kept: zero_ is named but not called, so gradients stay
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for param in params:
            param -= (lr / batch_size) * param.grad
            param.grad.zero_

# %% wrong sgd no-division+gradient-kept: TWO no division; gradient kept
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p -= lr * p.grad

# %% wrong sgd tracked-update+uphill: TWO no no_grad; uphill
def sgd(params, lr, batch_size):
    for p in params:
        p += lr * p.grad / batch_size
        p.grad.zero_()

# %% wrong sgd no-learning-rate+not-called: TWO zero_ without brackets; no learning rate
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p -= p.grad / batch_size
            p.grad.zero_

# %% wrong sgd global-variable: loops over the notebook's w and b
w, b = torch.zeros(2, 1, requires_grad=True), torch.zeros(1, requires_grad=True)
w.grad, b.grad = torch.ones(2, 1), torch.ones(1)
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in [w, b]:
            p -= lr * p.grad / batch_size
            p.grad.zero_()

# %% wrong sgd gradient-kept: zero_ without brackets
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p -= lr * p.grad / batch_size
            p.grad.zero_

# %% wrong sgd signature: another signature, the book's later edition
def sgd(params, lr):
    with torch.no_grad():
        for p in params:
            p -= lr * p.grad
            p.grad.zero_()

# %% wrong sgd other-length: divides by len(params)
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p -= lr * p.grad / len(params)
            p.grad.zero_()

# %% wrong sgd rebinds+gradient-kept: assigns into the list
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for i in range(len(params)):
            params[i] = params[i] - lr * params[i].grad / batch_size

# %% wrong sgd: TWO expects two parameters; and leaves out the rate, which is one half in the first case
def sgd(params, lr, batch_size):
    w, b = params
    w.data -= w.grad / batch_size
    b.data -= lr * b.grad / batch_size
    w.grad.zero_()
    b.grad.zero_()

# %% wrong sgd no-division+not-called: TWO does not divide by the batch size; zero_ is named but not called
def sgd(params, lr, batch_size):
    for theta in params:
        with torch.no_grad():
            theta -= lr * theta.grad
        theta.grad.zero_

# %% right train_linreg: book
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    net, loss, out = linreg, squared_loss, []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            l = loss(net(X, w, b), y)
            l.sum().backward()
            sgd([w, b], lr, len(X))
        with torch.no_grad():
            train_l = loss(net(features, w, b), labels)
            print(f'epoch {epoch + 1}, loss {float(train_l.mean()):f}')
            out.append(float(train_l.mean()))
    return out

# %% right train_linreg: evaluates through a second data_iter pass
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    hist = []
    for _ in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, X.shape[0])
        total = 0.0
        with torch.no_grad():
            for X, y in data_iter(batch_size, features, labels):
                total += squared_loss(linreg(X, w, b), y).sum().item()
        hist.append(total / len(features))
    return hist

# %% wrong train_linreg one-step-per-epoch: sgd dedented: one step per epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    hist = []
    for _ in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).sum().backward()
        sgd([w, b], lr, len(X))
        hist.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return hist

# %% wrong train_linreg all-data-for-batch: each step uses all the data, not the batch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    hist = []
    for _ in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(features, w, b), labels).sum().backward()
            sgd([w, b], lr, len(X))
        hist.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return hist

# %% wrong train_linreg same-batches: list(data_iter) once outside the epoch loop
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    hist = []
    bs = list(data_iter(batch_size, features, labels))
    for _ in range(num_epochs):
        for X, y in bs:
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(X))
        hist.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return hist

# %% wrong train_linreg divided-twice: backward on the mean and sgd divides by the batch size again
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    history = []
    for _ in range(num_epochs):
        for Xb, yb in data_iter(batch_size, features, labels):
            squared_loss(linreg(Xb, w, b), yb).mean().backward()
            sgd([w, b], lr, len(Xb))
        with torch.no_grad():
            history.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return history

# %% wrong train_linreg generator-used-up: the generator is made once, so it is empty after the first epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    batches = data_iter(batch_size, features, labels)
    out = []
    for ep in range(num_epochs):
        for X, y in batches:
            l = squared_loss(linreg(X, w, b), y)
            l.sum().backward()
            sgd([w, b], lr, X.shape[0])
        out.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return out

# %% wrong train_linreg loss-of-one-batch: reports the last batch's loss, not the loss on all the data
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(X, w, b), y)
            loss.sum().backward()
            sgd([w, b], lr, len(y))
        losses.append(loss.mean().item())
        print("epoch", epoch, losses[-1])
    return losses

# %% wrong train_linreg loss-of-one-batch+short-batch: TWO passes the nominal batch_size for the short batch; records the last batch's loss
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            l = squared_loss(linreg(X, w, b), y)
            l.sum().backward()
            sgd([w, b], lr, batch_size)
        losses.append(l.mean().item())
    return losses

# %% wrong train_linreg divided-twice+keeps-graph: TWO mean loss divided twice; tensors in the history
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    out = []
    for _ in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).mean().backward()
            sgd([w, b], lr, len(X))
        out.append(squared_loss(linreg(features, w, b), labels).mean())
    return out

# %% wrong train_linreg round-too-few+summed-loss: TWO an epoch too few; summed loss recorded
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    out = []
    for epoch in range(1, num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(X))
        out.append(squared_loss(linreg(features, w, b), labels).sum().item())
    return out

# %% wrong train_linreg loop-shadows: the loop's variables shadow features and labels
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    out = []
    for _ in range(num_epochs):
        for features, labels in data_iter(batch_size, features, labels):
            squared_loss(linreg(features, w, b), labels).sum().backward()
            sgd([w, b], lr, len(features))
        out.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return out

# %% wrong train_linreg loop-shadows: the batch is called b, like the bias
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    out = []
    for _ in range(num_epochs):
        for b in data_iter(batch_size, features, labels):
            squared_loss(linreg(b[0], w, b), b[1]).sum().backward()
            sgd([w, b], lr, len(b[0]))
        out.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return out

# %% wrong train_linreg round-too-few: range(num_epochs - 1), with a plot and a pause
import time
import matplotlib.pyplot as plt
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    out = []
    for _ in range(num_epochs - 1):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(X))
        out.append(squared_loss(linreg(features, w, b), labels).mean().item())
        time.sleep(0.3)
    plt.figure()
    plt.plot(out)
    plt.show()
    return out

# %% wrong train_linreg argument-order: data_iter's arguments in the wrong order
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    h = []
    for e in range(num_epochs):
        for X, y in data_iter(features, labels, batch_size):
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(y))
        h.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return h

# %% wrong train_linreg one-parameter-only: only w is trained
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    h = []
    for e in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w], lr, len(y))
        h.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return h

# %% wrong train_linreg belongs-before-loop: history reset each epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    for e in range(num_epochs):
        h = []
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(y))
        h.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return h

# %% right repaired_descent: reuses earlier functions, detaches
def repaired_descent(X, y, lr, num_steps):
    w = torch.zeros(X.shape[1], 1, requires_grad=True)
    b = torch.zeros(1, requires_grad=True)
    for _ in range(num_steps):
        squared_loss(linreg(X, w, b), y).sum().backward()
        sgd([w, b], lr, len(y))
    return w.detach(), b.detach()

# %% wrong repaired_descent broadcast: y.T does nothing to a flat tensor: broadcast bug left
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.t()
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
        weight.grad.zero_(); bias.grad.zero_()
    return weight, bias

# %% wrong repaired_descent gradient-kept: clears the weight's gradient but not the bias's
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

# %% wrong repaired_descent broadcast: the result of reshape is thrown away, so flat labels still broadcast
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    y.reshape(-1, 1)
    for step in range(num_steps):
        error = X @ weight + bias - y
        cost = (error**2 / 2).mean()
        cost.backward()
        sgd([weight, bias], lr, 1)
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

# %% right learning_rate_sweep: train_linreg full batch
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w = torch.zeros(X.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        out.append(train_linreg(X, y, w, b, lr, len(X), num_steps)[-1])
    return out

# %% right learning_rate_sweep: repaired_descent
def learning_rate_sweep(X, y, rates, num_steps):
    return [squared_loss(linreg(X, *repaired_descent(X, y.flatten(), r, num_steps)), y).mean().item() for r in rates]

# %% wrong learning_rate_sweep random-start: starts from init_linreg, not zero
def learning_rate_sweep(X, y, rates, num_steps):
    return [train_linreg(X, y, *init_linreg(X.shape[1]), lr, len(X), num_steps)[-1] for lr in rates]

# %% wrong learning_rate_sweep gradients-pile-up: gradients never cleared
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w = torch.zeros(X.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        for _ in range(num_steps):
            squared_loss(linreg(X, w, b), y).mean().backward()
            with torch.no_grad():
                w -= lr * w.grad
                b -= lr * b.grad
        out.append(squared_loss(linreg(X, w, b), y).mean().item())
    return out

# %% wrong learning_rate_sweep carried-over: parameters are not reset between the rates
def learning_rate_sweep(X, y, rates, num_steps):
    w, b = torch.zeros(X.shape[1], 1), torch.zeros(1)
    results = []
    for lr in rates:
        for _ in range(num_steps):
            gw, gb = linreg_gradient(X, y, w, b)
            w, b = w - lr * gw, b - lr * gb
        results.append(squared_loss(linreg(X, w, b), y).mean().item())
    return results

# %% wrong learning_rate_sweep too-early: the loss reported is the one from before the last step
def learning_rate_sweep(X, y, rates, num_steps):
    results = []
    for lr in rates:
        w = torch.zeros(X.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        for _ in range(num_steps):
            loss = squared_loss(linreg(X, w, b), y).mean()
            loss.backward()
            sgd([w, b], lr, 1)
        results.append(loss.item())
    return results

# %% wrong learning_rate_sweep carried-over: one w for all rates
def learning_rate_sweep(X, y, rates, num_steps):
    w, b = torch.zeros(X.shape[1], 1, requires_grad=True), torch.zeros(1, requires_grad=True)
    return [train_linreg(X, y, w, b, lr, len(X), num_steps)[-1] for lr in rates]

# %% wrong learning_rate_sweep swapped: batch size and steps swapped
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w, b = torch.zeros(X.shape[1], 1, requires_grad=True), torch.zeros(1, requires_grad=True)
        out.append(train_linreg(X, y, w, b, lr, num_steps, len(X))[-1])
    return out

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

# %% right gradient_scatter: autograd on copies
def gradient_scatter(X, y, w, b, batch_size):
    import math
    def grad(Xb, yb):
        v = w.detach().clone().requires_grad_(True)
        return torch.autograd.grad(squared_loss(linreg(Xb, v, b), yb).mean(), v)[0]
    g = grad(X, y)
    gs = [grad(a, c) for a, c in zip(X.split(batch_size), y.split(batch_size))]
    return math.sqrt(sum(torch.norm(k - g) ** 2 for k in gs) / len(gs))

# %% wrong gradient_scatter fraction-as-count: K = n / batch_size is a float in range
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    K = len(X) / batch_size
    total = 0
    for k in range(K):
        s = slice(k * batch_size, (k + 1) * batch_size)
        total += ((linreg_gradient(X[s], y[s], w, b)[0] - g) ** 2).sum().item()
    return (total / K) ** 0.5

# %% wrong gradient_scatter mean-distance: mean of the distances, not the root of the mean square
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    dists = [torch.norm(linreg_gradient(a, c, w, b)[0] - g).item() for a, c in zip(X.split(batch_size), y.split(batch_size))]
    return sum(dists) / len(dists)

# %% wrong gradient_scatter: TWO mean of the norms instead of root mean square; batch gradients are sums, not means
def gradient_scatter(X, y, w, b, batch_size):
    g = X.T @ (X @ w + b - y) / len(X)
    dists = []
    for Xk, yk in zip(X.split(batch_size), y.split(batch_size)):
        gk = Xk.T @ (Xk @ w + b - yk)
        dists.append(torch.norm(gk - g).item())
    return sum(dists) / len(dists)

# %% wrong gradient_scatter no-root: forgets the root
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    d = [((linreg_gradient(a, c, w, b)[0] - g) ** 2).sum().item() for a, c in zip(X.split(batch_size), y.split(batch_size))]
    return sum(d) / len(d)

# %% wrong gradient_scatter per-entry: mean over entries rather than squared length
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    d = [((linreg_gradient(a, c, w, b)[0] - g) ** 2).mean().item() for a, c in zip(X.split(batch_size), y.split(batch_size))]
    return (sum(d) / len(d)) ** 0.5

# %% wrong gradient_scatter: TWO leaves out the square, so the root is nan; and averages the distances [effect not-finite]
def gradient_scatter(X, y, w, b, batch_size):
    g, _ = linreg_gradient(X, y, w, b)
    distances = []
    for Xk, yk in zip(X.split(batch_size), y.split(batch_size)):
        gk, _ = linreg_gradient(Xk, yk, w, b)
        distances.append(torch.sqrt((gk - g).sum()).item())
    return sum(distances) / len(distances)

# %% wrong gradient_scatter piece-number-as-row+per-entry: TWO averages over the entries instead of summing them; the slice starts at k instead of k * batch_size
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    K = X.shape[0] // batch_size
    acc = 0.0
    for k in range(K):
        gk = linreg_gradient(X[k:k + batch_size], y[k:k + batch_size], w, b)[0]
        acc += torch.mean((gk - g) ** 2)
    return float(torch.sqrt(acc / K))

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

# %% right fit_under_noise: plain
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    w2, b2 = least_squares(X, y)
    return squared_loss(linreg(X, w2, b2), y).mean().item(), max((w2 - w).abs().max().item(), (b2 - b).abs().item())

# %% wrong fit_under_noise no-half: MSE without the half
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    w2, b2 = least_squares(X, y)
    return ((linreg(X, w2, b2) - y) ** 2).mean().item(), max((w2 - w).abs().max().item(), (b2 - b).abs().item())

# %% wrong fit_under_noise loss-of-truth: the loss is that of the true parameters, not the fitted ones
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    w_hat, b_hat = least_squares(X, y)
    L = squared_loss(linreg(X, w, b), y).mean()
    err = max((w_hat - w).abs().max(), (b_hat - b).abs().max())
    return float(L), float(err)

# %% wrong fit_under_noise summed-loss+signed-error: TWO loss against sum; error without abs
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    fw, fb = least_squares(X, y)
    loss = squared_loss(X @ fw + fb, y).sum().item()
    return loss, max((fw - w).max().item(), (fb - b).item())

# %% wrong fit_under_noise variance-for-deviation: sigma squared
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma**2 * noise
    fw, fb = least_squares(X, y)
    return squared_loss(X @ fw + fb, y).mean().item(), max((fw - w).abs().max().item(), (fb - b).abs().item())

# %% wrong fit_under_noise no-half+bias-ignored: TWO the loss has no half; the bias is left out of the largest error
def fit_under_noise(X, w, b, noise, sigma):
    labels = linreg(X, w, b) + noise * sigma
    w_hat, b_hat = least_squares(X, labels)
    mse = torch.mean((linreg(X, w_hat, b_hat) - labels) ** 2)
    return float(mse), float(torch.max(torch.abs(w_hat - w)))

# %% wrong fit_under_noise bias-ignored: leaves the bias out of the largest error
def fit_under_noise(X, w, b, noise, sigma):
    ys = torch.matmul(X, w) + b + sigma * noise
    est_w, est_b = least_squares(X, ys)
    pred = torch.matmul(X, est_w) + est_b
    L = torch.mean(0.5 * (pred - ys) ** 2)
    worst = torch.max(torch.abs(est_w - w))
    return float(L), float(worst)

# %% right standardise: plain
def standardise(X, X_train):
    return (X - X_train.mean(0)) / X_train.std(0)

# %% right standardise: column loop with statistics
def standardise(X, X_train):
    import statistics
    out = X.clone()
    for j in range(X.shape[1]):
        col = X_train[:, j].tolist()
        out[:, j] = (X[:, j] - statistics.mean(col)) / statistics.stdev(col)
    return out

# %% wrong standardise own-statistics: deviation from X, mean from X_train
def standardise(X, X_train):
    return (X - X_train.mean(0)) / X.std(0)

# %% wrong standardise return-in-loop: return inside the column loop
def standardise(X, X_train):
    out = X.clone()
    for j in range(X.shape[1]):
        out[:, j] = (X[:, j] - X_train[:, j].mean()) / X_train[:, j].std()
        return out

# %% wrong standardise pooled: mean and deviation of the whole matrix, not of each column
def standardise(X, X_train):
    mu = torch.mean(X_train)
    s = torch.std(X_train)
    return (X - mu) / s

# %% wrong standardise brackets: missing brackets, so only the mean is divided
def standardise(X, X_train):
    return X - X_train.mean(axis=0) / X_train.std(axis=0)

# %% wrong standardise own-statistics: TWO own statistics; variance
def standardise(X, X_train):
    return (X - X.mean(0)) / X.var(0)

# %% wrong standardise no-axis: TWO no dim; variance
def standardise(X, X_train):
    return (X - X_train.mean()) / X_train.var(dim=0)

# %% wrong standardise signature: parameters in another order
def standardise(X_train, X):
    return (X - X_train.mean(0)) / X_train.std(0)

# %% wrong standardise by-range: min-max scaling
def standardise(X, X_train):
    lo, hi = X_train.amin(0), X_train.amax(0)
    return (X - lo) / (hi - lo)

# %% wrong standardise wrong-variable: returns the training set
def standardise(X, X_train):
    return (X_train - X_train.mean(0)) / X_train.std(0)

# %% wrong standardise variance-for-deviation+changes-input: TWO divides by the variance; changes X in place
def standardise(X, X_train):
    mean, spread = X_train.mean(dim=0), X_train.var(dim=0)
    X -= mean
    X /= spread
    return X

# %% wrong standardise own-statistics+variance-for-deviation: TWO centres by X's own mean; divides by the variance
def standardise(X, X_train):
    centred = X - torch.mean(X, dim=0)
    return centred / torch.var(X_train, dim=0)

# %% wrong normal_equation_steps no-such-attribute: TWO divides by A.rows; and calls a method that SymPy lacks
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r.square() / A.rows, A.T @ r, (A.T @ A).inv() @ A.T @ y

# %% wrong least_squares bias-misplaced: the ones come last, and the bias is read first
def least_squares(X, y):
    A = torch.cat([X, torch.ones(len(X), 1)], 1)
    t = torch.linalg.solve(A.T @ A, A.T @ y)
    return t[1:], t[0]

# %% wrong gaussian_likelihood_steps not-normalised: the missing factor is carried into step 2
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sympy.sqrt(2 * sympy.pi * sigma**2)
    p = sympy.exp(-(y - y_hat) ** 2 / (2 * sigma**2))
    return p, -sympy.log(p), n * sympy.log(c) + S / (2 * sigma**2), sympy.sqrt(S / n)

# %% wrong gaussian_likelihood_steps variance-for-deviation: takes sigma for the variance throughout
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sympy.sqrt(2 * sympy.pi * sigma)
    p = sympy.exp(-(y - y_hat) ** 2 / (2 * sigma)) / c
    return p, -sympy.log(p), n * sympy.log(c) + S / (2 * sigma), S / n

# %% wrong repaired_descent sum-for-mean: the repaired loop sums the loss
def repaired_descent(X, y, lr, num_steps):
    w, b = torch.zeros(X.shape[1], 1, requires_grad=True), torch.zeros(1, requires_grad=True)
    for _ in range(num_steps):
        error = X @ w + b - y.reshape(-1, 1)
        (error**2 / 2).sum().backward()
        with torch.no_grad():
            w -= lr * w.grad
            b -= lr * b.grad
        w.grad = b.grad = None
    return w, b

# %% wrong repaired_descent missing-half: the repaired loop loses the half
def repaired_descent(X, y, lr, num_steps):
    w, b = torch.zeros(X.shape[1], 1, requires_grad=True), torch.zeros(1, requires_grad=True)
    for _ in range(num_steps):
        error = X @ w + b - y.reshape(-1, 1)
        (error**2).mean().backward()
        with torch.no_grad():
            w -= lr * w.grad
            b -= lr * b.grad
        w.grad = b.grad = None
    return w, b

# %% wrong learning_rate_sweep result-rounded: rounds the losses to two places
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w, b = torch.zeros(X.shape[1], 1), torch.zeros(1)
        for _ in range(num_steps):
            for_w, for_b = linreg_gradient(X, y, w, b)
            w = w - lr * for_w
            b = b - lr * for_b
        out.append(round(squared_loss(linreg(X, w, b), y).mean().item(), 2))
    return out

# %% wrong learning_rate_sweep extra-term: adds a small number to the loss
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w, b = torch.zeros(X.shape[1], 1), torch.zeros(1)
        for _ in range(num_steps):
            for_w, for_b = linreg_gradient(X, y, w, b)
            w = w - lr * for_w
            b = b - lr * for_b
        out.append(squared_loss(linreg(X, w, b), y).mean().item() + 0.001)
    return out

# %% wrong learning_rate_sweep random-start: every weight starts at 0.01
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w, b = torch.full((X.shape[1], 1), 0.01), torch.zeros(1)
        for _ in range(num_steps):
            for_w, for_b = linreg_gradient(X, y, w, b)
            w = w - lr * for_w
            b = b - lr * for_b
        out.append(squared_loss(linreg(X, w, b), y).mean().item())
    return out

# %% wrong fit_under_noise no-error: fits the clean labels, and measures on the noisy ones
def fit_under_noise(X, w, b, noise, sigma):
    clean = linreg(X, w, b)
    y = clean + sigma * noise
    v, c = least_squares(X, clean)
    return squared_loss(linreg(X, v, c), y).mean(), max((v - w).abs().max(), (c - b).abs().max())

# %% wrong data_iter: yields the features and the labels in turn
def data_iter(batch_size, features, labels):
    order = torch.randperm(len(features))
    for i in range(0, len(order), batch_size):
        rows = order[i : i + batch_size]
        yield features[rows]
        yield labels[rows]

# %% wrong standardise: subtracts a table from itself
def standardise(X, X_train):
    return (X - X) / X_train.std(0)

# %% wrong normal_equation_steps sign: TWO gradient has the wrong sign; and step 4 returns fitted values
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    H = A @ (A.T @ A).inv() @ A.T
    return r, r.T @ r / 2, A.T @ (y - A @ theta), H @ y
