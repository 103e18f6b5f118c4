# Sample answers to 01-linear-regression-scratch, right and wrong (model-labelled).
# The audit puts each to its check, in place of the answer cell.

# %% right linreg: mm
def linreg(X, w, b):
    return X.mm(w) + b

# %% wrong linreg no-bias: no bias
def linreg(X, w, b):
    return X @ w

# %% wrong linreg cuts-gradient: cuts the gradient
def linreg(X, w, b):
    return (X @ w + b).detach()

# %% right linreg: multiplies and sums by rows
def linreg(X, w, b):
    return (X * w.T).sum(1, keepdim=True) + b

# %% right linreg: copies the features first
def linreg(X, w, b):
    return torch.tensor(X, dtype=torch.float32) @ w + b

# %% wrong linreg elementwise-product: never sums
def linreg(X, w, b):
    return X * w.T + b

# %% wrong linreg elementwise-product: * for @
def linreg(X, w, b):
    return X * w + b

# %% wrong linreg bias-subtracted: minus b
def linreg(X, w, b):
    return X.mm(w) - b

# %% wrong linreg bias-on-weights: misplaced bracket
def linreg(X, w, b):
    return X.mm(w + b)

# %% wrong linreg not-a-column: squeezes
def linreg(X, w, b):
    return X.mm(w).squeeze() + b

# %% wrong linreg product-reversed: factors the wrong way round
def linreg(X, w, b):
    return w @ X + b

# %% wrong linreg ready-made: F.linear
def linreg(X, w, b):
    return torch.nn.functional.linear(X, w.T, b)

# %% wrong linreg bias-per-feature: b inside the sum
def linreg(X, w, b):
    return (X * w.T + b).sum(1, keepdim=True)

# %% wrong linreg dot-on-matrix: as in NumPy
def linreg(X, w, b):
    return torch.dot(X, w) + b

# %% right synthetic_data: randn and the @ operator
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    return X, (X @ w + b + 0.01 * torch.randn(num_examples)).unsqueeze(1)

# %% right synthetic_data: NumPy's generator, cast to float32
def synthetic_data(w, b, num_examples):
    import numpy as np
    X = torch.tensor(np.random.normal(size=(num_examples, len(w))), dtype=torch.float32)
    noise = torch.tensor(np.random.normal(0, 0.01, (num_examples, 1)), dtype=torch.float32)
    return X, X @ w.reshape(-1, 1) + b + noise

# %% wrong synthetic_data variance-for-deviation: takes 0.01 for the variance
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    return X, (X @ w + b + 0.1 * torch.randn(num_examples)).unsqueeze(1)

# %% wrong synthetic_data uniform-features: uniform features
def synthetic_data(w, b, num_examples):
    X = torch.rand(num_examples, len(w))
    return X, (X @ w + b + 0.01 * torch.randn(num_examples)).unsqueeze(1)

# %% wrong synthetic_data flat-labels: labels left flat
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    return X, X @ w + b + 0.01 * torch.randn(num_examples)

# %% right synthetic_data: torch.normal, noise added in place
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, (num_examples, len(w)))
    y = X.mv(w) + b
    y += torch.normal(0, 0.01, y.shape)
    return X, y[:, None]

# %% right synthetic_data: a generator of its own, seeded by a default argument
def synthetic_data(w, b, n, noise=0.01, seed=0):
    g = torch.Generator().manual_seed(seed)
    X = torch.randn(n, len(w), generator=g)
    return X, (X @ w + b + noise * torch.randn(n, generator=g))[:, None]

# %% wrong synthetic_data broadcast: a column of noise on flat labels
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, (num_examples, len(w)))
    y = X.mv(w) + b
    y = y + torch.normal(0, 0.01, (num_examples, 1))
    return X, y

# %% wrong synthetic_data fixed-size: always two features
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, (num_examples, 2))
    y = X.mv(w) + b
    y += torch.normal(0, 0.01, y.shape)
    return X, y[:, None]

# %% wrong synthetic_data fixed-size: always 1,000 examples
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, (1000, len(w)))
    y = X.mv(w) + b
    y += torch.normal(0, 0.01, y.shape)
    return X, y[:, None]

# %% wrong synthetic_data feature-spread: scales the features like the noise
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 0.01, (num_examples, len(w)))
    y = X.mv(w) + b
    y += torch.normal(0, 0.01, y.shape)
    return X, y[:, None]

# %% wrong synthetic_data uniform-features: uniform with variance 1
def synthetic_data(w, b, num_examples):
    X = (torch.rand(num_examples, len(w)) - 0.5) * 12**0.5
    y = X.mv(w) + b
    y += torch.normal(0, 0.01, y.shape)
    return X, y[:, None]

# %% wrong synthetic_data noise-from-features: a feature serves as the noise
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    return X, (X.mv(w) + b + 0.01 * X[:, 0])[:, None]

# %% wrong synthetic_data same-feature: one column repeated
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, 1).repeat(1, len(w))
    y = X.mv(w) + b
    y += torch.normal(0, 0.01, y.shape)
    return X, y[:, None]

# %% wrong synthetic_data no-bias: forgets b
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, (num_examples, len(w)))
    y = X.mv(w)
    y += torch.normal(0, 0.01, y.shape)
    return X, y[:, None]

# %% wrong synthetic_data no-noise: throws the sum away
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, (num_examples, len(w)))
    y = X.mv(w) + b
    y + torch.normal(0, 0.01, y.shape)
    return X, y[:, None]

# %% wrong synthetic_data shared-noise: one draw for all
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, (num_examples, len(w)))
    y = X.mv(w) + b
    y += torch.normal(0, 0.01, (1,))
    return X, y[:, None]

# %% wrong synthetic_data variance-for-deviation: passes the variance
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, (num_examples, len(w)))
    y = X.mv(w) + b
    y += torch.normal(0, 0.01**2, y.shape)
    return X, y[:, None]

# %% wrong synthetic_data noise-spread: unscaled noise
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, (num_examples, len(w)))
    y = X.mv(w) + b
    y += torch.randn_like(y)
    return X, y[:, None]

# %% wrong synthetic_data uniform-noise: rand_like
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, (num_examples, len(w)))
    y = X.mv(w) + b
    y += 0.01 * torch.rand_like(y)
    return X, y[:, None]

# %% wrong synthetic_data dtype: float64
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, (num_examples, len(w)))
    y = X.mv(w) + b
    y += torch.normal(0, 0.01, y.shape)
    return X.double(), y[:, None].double()

# %% wrong synthetic_data swapped: labels first
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    return (X @ w + b + 0.01 * torch.randn(num_examples))[:, None], X

# %% wrong synthetic_data other-bias: the bias of the worked example
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    return X, (X @ w + 4.2 + 0.01 * torch.randn(num_examples))[:, None]

# %% wrong synthetic_data uniform-noise: between -0.01 and 0.01
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    return X, (X @ w + b + torch.empty(num_examples).uniform_(-0.01, 0.01))[:, None]

# %% wrong synthetic_data noisy-features: the noise goes on the features
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    return X + 0.01 * torch.randn_like(X), (X @ w + b)[:, None]

# %% wrong synthetic_data shared-noise: one unscaled draw
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    return X, (X @ w + b + torch.randn(1))[:, None]

# %% right squared_loss: view_as and square
def squared_loss(y_hat, y):
    return 0.5 * (y.view_as(y_hat) - y_hat).square()

# %% wrong squared_loss broadcast: flat labels broadcast to n by n
def squared_loss(y_hat, y):
    return 0.5 * (y_hat - y).square()

# %% wrong squared_loss no-half: no half
def squared_loss(y_hat, y):
    return (y_hat - y.view_as(y_hat)).square()

# %% wrong squared_loss reduced: takes the mean, which sgd then divides again
def squared_loss(y_hat, y):
    return 0.5 * (y_hat - y.view_as(y_hat)).square().mean()

# %% right squared_loss: works flat, then restores the shape
def squared_loss(y_hat, y):
    gap = y_hat.flatten() - y.flatten()
    return (gap * gap / 2).view(y_hat.shape)

# %% wrong squared_loss other-shape: stays flat
def squared_loss(y_hat, y):
    gap = y_hat.flatten() - y.flatten()
    return (gap * gap / 2)

# %% wrong squared_loss half-inside-square: halves first
def squared_loss(y_hat, y):
    gap = y_hat.flatten() - y.flatten()
    return ((gap / 2) ** 2).view(y_hat.shape)

# %% wrong squared_loss not-squared: absolute error
def squared_loss(y_hat, y):
    gap = y_hat.flatten() - y.flatten()
    return (gap.abs() / 2).view(y_hat.shape)

# %% wrong squared_loss not-squared: * 2 for ** 2
def squared_loss(y_hat, y):
    gap = y_hat.flatten() - y.flatten()
    return (gap * 2 / 2).view(y_hat.shape)

# %% wrong squared_loss ready-made: mse_loss
def squared_loss(y_hat, y):
    return torch.nn.functional.mse_loss(y_hat, y.view_as(y_hat), reduction="none") / 2

# %% wrong squared_loss extra-axis: always unsqueezes
def squared_loss(y_hat, y):
    return (y_hat - y.unsqueeze(1)) ** 2 / 2

# %% wrong squared_loss divided-by-count: the 1/n of the mean
def squared_loss(y_hat, y):
    return (y_hat - y.view(-1, 1)) ** 2 / (2 * len(y))

# %% wrong squared_loss squared-before-subtracting: no brackets
def squared_loss(y_hat, y):
    return y_hat - y.view(-1, 1) ** 2 / 2

# %% wrong squared_loss caret-for-power: ^ for **
def squared_loss(y_hat, y):
    return ((y_hat - y.view(-1, 1)) ^ 2) / 2

# %% right gaussian_likelihood_steps: lets SymPy take the logarithm and solve
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = sympy.exp(-(((y_hat - y) / sigma) ** 2) / 2) / sympy.sqrt(2 * sympy.pi * sigma**2)
    total = n * sympy.log(2 * sympy.pi * sigma**2) / 2 + S / sigma**2 / 2
    return [p, -sympy.log(p), total, sympy.solve(total.diff(sigma), sigma)[0]]

# %% right gaussian_likelihood_steps: floats for the constants
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    import math
    c = sympy.log(sigma) + 0.5 * math.log(2 * math.pi)
    q = 0.5 * (y - y_hat) ** 2 / sigma**2
    p = sympy.exp(-q) / (sigma * math.sqrt(2 * math.pi))
    return p, c + q, n * c + 0.5 * S / sigma**2, (S / n) ** 0.5

# %% wrong gaussian_likelihood_steps variance-for-deviation: sigma unsquared in the exponent
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    import math
    c = sympy.log(sigma) + 0.5 * math.log(2 * math.pi)
    q = 0.5 * (y - y_hat) ** 2 / sigma
    p = sympy.exp(-q) / (sigma * math.sqrt(2 * math.pi))
    return p, c + q, n * c + 0.5 * S / sigma**2, (S / n) ** 0.5

# %% wrong gaussian_likelihood_steps not-normalised: the bell alone
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    import math
    c = sympy.log(sigma) + 0.5 * math.log(2 * math.pi)
    q = 0.5 * (y - y_hat) ** 2 / sigma**2
    p = sympy.exp(-q)
    return p, c + q, n * c + 0.5 * S / sigma**2, (S / n) ** 0.5

# %% wrong gaussian_likelihood_steps exponent-sign: no minus sign
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    import math
    c = sympy.log(sigma) + 0.5 * math.log(2 * math.pi)
    q = 0.5 * (y - y_hat) ** 2 / sigma**2
    p = sympy.exp(q) / (sigma * math.sqrt(2 * math.pi))
    return p, c + q, n * c + 0.5 * S / sigma**2, (S / n) ** 0.5

# %% wrong gaussian_likelihood_steps exponent-brackets: multiplies by the variance
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    import math
    c = sympy.log(sigma) + 0.5 * math.log(2 * math.pi)
    q = (y - y_hat) ** 2 / 2 * sigma**2
    p = sympy.exp(-q) / (sigma * math.sqrt(2 * math.pi))
    return p, c + q, n * c + 0.5 * S / sigma**2, (S / n) ** 0.5

# %% wrong gaussian_likelihood_steps sign: the logarithm itself
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    import math
    c = sympy.log(sigma) + 0.5 * math.log(2 * math.pi)
    q = 0.5 * (y - y_hat) ** 2 / sigma**2
    p = sympy.exp(-q) / (sigma * math.sqrt(2 * math.pi))
    return p, -c - q, n * c + 0.5 * S / sigma**2, (S / n) ** 0.5

# %% wrong gaussian_likelihood_steps constant-dropped: keeps only the square
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    import math
    c = sympy.log(sigma) + 0.5 * math.log(2 * math.pi)
    q = 0.5 * (y - y_hat) ** 2 / sigma**2
    p = sympy.exp(-q) / (sigma * math.sqrt(2 * math.pi))
    return p, q, n * c + 0.5 * S / sigma**2, (S / n) ** 0.5

# %% wrong gaussian_likelihood_steps constant-once: no n
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    import math
    c = sympy.log(sigma) + 0.5 * math.log(2 * math.pi)
    q = 0.5 * (y - y_hat) ** 2 / sigma**2
    p = sympy.exp(-q) / (sigma * math.sqrt(2 * math.pi))
    return p, c + q, c + 0.5 * S / sigma**2, (S / n) ** 0.5

# %% wrong gaussian_likelihood_steps best-variance: no root
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    import math
    c = sympy.log(sigma) + 0.5 * math.log(2 * math.pi)
    q = 0.5 * (y - y_hat) ** 2 / sigma**2
    p = sympy.exp(-q) / (sigma * math.sqrt(2 * math.pi))
    return p, c + q, n * c + 0.5 * S / sigma**2, S / n

# %% wrong gaussian_likelihood_steps numeric-function-on-symbol: math.exp
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    import math
    c = sympy.log(sigma) + 0.5 * math.log(2 * math.pi)
    q = 0.5 * (y - y_hat) ** 2 / sigma**2
    p = math.exp(-q) / (sigma * math.sqrt(2 * math.pi))
    return p, c + q, n * c + 0.5 * S / sigma**2, (S / n) ** 0.5

# %% wrong gaussian_likelihood_steps two-pi-dropped: keeps only log sigma
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    k, q = sigma * sympy.sqrt(2 * sympy.pi), (y - y_hat) ** 2 / (2 * sigma**2)
    c = sympy.log(sigma)
    return sympy.exp(-q) / k, c + q, n * c + S / (2 * sigma**2), sympy.sqrt(S / n)

# %% wrong gaussian_likelihood_steps negative-root: the negative root
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    k, q = sigma * sympy.sqrt(2 * sympy.pi), (y - y_hat) ** 2 / (2 * sigma**2)
    c = sympy.log(k)
    return sympy.exp(-q) / k, c + q, n * c + S / (2 * sigma**2), -sympy.sqrt(S / n)

# %% wrong gaussian_likelihood_steps exponent-half: no half in the exponent
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    return sympy.exp(-((y - y_hat) / sigma) ** 2) / sympy.sqrt(2 * sympy.pi) / sigma, None, None, None

# %% right normal_equation_steps: lets SymPy differentiate and solve
def normal_equation_steps(A, y, theta):
    errors = A * theta - y
    J = sum(error**2 for error in errors) / 2
    slopes = [J.diff(entry) for entry in theta]
    return errors, J, slopes, theta.subs(sympy.solve(slopes, list(theta)))

# %% right normal_equation_steps: multiplied out
def normal_equation_steps(A, y, theta):
    e = A * theta - y
    G = A.T * A
    return e, 0.5 * e.dot(e), G * theta - A.T * y, G**-1 * A.T * y

# %% wrong normal_equation_steps missing-transpose: loses the last transpose
def normal_equation_steps(A, y, theta):
    e = A * theta - y
    G = A.T * A
    return e, 0.5 * e.dot(e), G * theta - A.T * y, G**-1 * A * y

# %% wrong normal_equation_steps not-square: inverts A
def normal_equation_steps(A, y, theta):
    e = A * theta - y
    G = A.T * A
    return e, 0.5 * e.dot(e), G * theta - A.T * y, A.inv() * y

# %% wrong normal_equation_steps sign: label minus prediction
def normal_equation_steps(A, y, theta):
    e = y - A * theta
    G = A.T * A
    return e, 0.5 * e.dot(e), G * theta - A.T * y, G**-1 * A.T * y

# %% wrong normal_equation_steps no-half: the plain sum of squares
def normal_equation_steps(A, y, theta):
    e = A * theta - y
    G = A.T * A
    return e, e.dot(e), G * theta - A.T * y, G**-1 * A.T * y

# %% wrong normal_equation_steps no-half: keeps the 2 in the gradient
def normal_equation_steps(A, y, theta):
    e = A * theta - y
    G = A.T * A
    return e, 0.5 * e.dot(e), 2 * A.T * e, G**-1 * A.T * y

# %% wrong normal_equation_steps averaged: divides by n
def normal_equation_steps(A, y, theta):
    e = A * theta - y
    G = A.T * A
    return e, 0.5 * e.dot(e) / A.rows, G * theta - A.T * y, G**-1 * A.T * y

# %% wrong normal_equation_steps not-solved: no inverse
def normal_equation_steps(A, y, theta):
    e = A * theta - y
    G = A.T * A
    return e, 0.5 * e.dot(e), G * theta - A.T * y, G * A.T * y

# %% wrong normal_equation_steps sum-before-square: squares the sum
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, sum(r) ** 2 / 2, A.T @ r, (A.T @ A).inv() @ A.T @ y

# %% right least_squares: centres the data, in float64
def least_squares(X, y):
    X, y = X.double(), y.double()
    C = X - X.mean(0)
    w = torch.linalg.solve(C.T @ C, C.T @ y)
    return w, (y - X @ w).mean().item()

# %% right least_squares: ones first, and an explicit inverse
def least_squares(X, y):
    D = torch.hstack([torch.ones_like(y), X])
    fit = torch.inverse(D.T @ D) @ D.T @ y
    return fit[1:], fit[0]

# %% wrong least_squares no-ones: fits through the origin
def least_squares(X, y):
    return torch.linalg.solve(X.T @ X, X.T @ y), torch.zeros(1)

# %% wrong least_squares bias-misplaced: ones first, bias read last
def least_squares(X, y):
    D = torch.hstack([torch.ones_like(y), X])
    fit = torch.inverse(D.T @ D) @ D.T @ y
    return fit[:-1], fit[-1]

# %% wrong least_squares not-split: one column
def least_squares(X, y):
    D = torch.hstack([torch.ones_like(y), X])
    fit = torch.inverse(D.T @ D) @ D.T @ y
    return fit

# %% wrong least_squares not-a-column: flat weights
def least_squares(X, y):
    D = torch.hstack([torch.ones_like(y), X])
    fit = torch.inverse(D.T @ D) @ D.T @ y
    return fit[1:, 0], fit[0]

# %% wrong least_squares transpose-misplaced: loses the last transpose
def least_squares(X, y):
    D = torch.hstack([torch.ones_like(y), X])
    fit = torch.inverse(D.T @ D) @ D @ y
    return fit[1:], fit[0]

# %% wrong least_squares missing-transpose: solves against y itself
def least_squares(X, y):
    D = torch.hstack([torch.ones_like(y), X])
    fit = torch.linalg.solve(D.T @ D, y)
    return fit[1:], fit[0]

# %% wrong least_squares ones-misshapen: joins along the rows
def least_squares(X, y):
    D = torch.cat([torch.ones_like(y), X])
    fit = torch.inverse(D.T @ D) @ D.T @ y
    return fit[1:], fit[0]

# %% wrong least_squares ready-made: lstsq
def least_squares(X, y):
    D = torch.hstack([torch.ones_like(y), X])
    fit = torch.linalg.lstsq(D, y).solution
    return fit[1:], fit[0]

# %% right init_linreg: Parameters, from NumPy's generator
def init_linreg(num_features):
    import numpy as np
    draws = np.random.default_rng().normal(0, 0.01, (num_features, 1)).astype("float32")
    return [torch.nn.Parameter(torch.from_numpy(draws)), torch.nn.Parameter(torch.zeros(1))]

# %% right init_linreg: torch.normal
def init_linreg(num_features):
    w = torch.normal(0, 0.01, (num_features, 1), requires_grad=True)
    b = torch.zeros(1, requires_grad=True)
    return w, b

# %% wrong init_linreg not-a-column: flat weights
def init_linreg(num_features):
    w = torch.normal(0, 0.01, (num_features,), requires_grad=True)
    b = torch.zeros(1, requires_grad=True)
    return w, b

# %% wrong init_linreg untracked: bias without a gradient
def init_linreg(num_features):
    w = torch.normal(0, 0.01, (num_features, 1), requires_grad=True)
    b = torch.zeros(1)
    return w, b

# %% wrong init_linreg not-a-leaf: scales after tracking starts
def init_linreg(num_features):
    w = torch.randn(num_features, 1, requires_grad=True) * 0.01
    b = torch.zeros(1, requires_grad=True)
    return w, b

# %% wrong init_linreg bias-not-zero: ones
def init_linreg(num_features):
    w = torch.normal(0, 0.01, (num_features, 1), requires_grad=True)
    b = torch.ones(1, requires_grad=True)
    return w, b

# %% wrong init_linreg equal-weights: zeros
def init_linreg(num_features):
    w = torch.zeros(num_features, 1, requires_grad=True)
    b = torch.zeros(1, requires_grad=True)
    return w, b

# %% wrong init_linreg spread: takes 0.01 for the variance
def init_linreg(num_features):
    w = torch.normal(0, 0.1, (num_features, 1), requires_grad=True)
    b = torch.zeros(1, requires_grad=True)
    return w, b

# %% wrong init_linreg uniform: rand
def init_linreg(num_features):
    w = (torch.rand(num_features, 1) / 100).requires_grad_()
    b = torch.zeros(1, requires_grad=True)
    return w, b

# %% right linreg_gradient: one example at a time
def linreg_gradient(X, y, w, b):
    dw, db = torch.zeros_like(w), 0.0
    for row, label in zip(X, y):
        miss = (row @ w + b - label).item()
        dw += miss * row[:, None] / len(X)
        db += miss / len(X)
    return dw, db

# %% right linreg_gradient: broadcasts and averages
def linreg_gradient(X, y, w, b):
    e = X.mm(w) + b - y
    return (e * X).mean(0)[:, None], e.mean()

# %% wrong linreg_gradient summed: sums
def linreg_gradient(X, y, w, b):
    e = X.mm(w) + b - y
    return (e * X).sum(0)[:, None], e.sum()

# %% wrong linreg_gradient downhill: label minus prediction
def linreg_gradient(X, y, w, b):
    e = y - X.mm(w) - b
    return (e * X).mean(0)[:, None], e.mean()

# %% wrong linreg_gradient factor-two: keeps the 2
def linreg_gradient(X, y, w, b):
    e = 2 * (X.mm(w) + b - y)
    return (e * X).mean(0)[:, None], e.mean()

# %% wrong linreg_gradient residual-without-bias: no b
def linreg_gradient(X, y, w, b):
    e = X.mm(w) - y
    return (e * X).mean(0)[:, None], e.mean()

# %% wrong linreg_gradient not-a-column: flat
def linreg_gradient(X, y, w, b):
    e = X.mm(w) + b - y
    return (e * X).mean(0), e.mean()

# %% wrong linreg_gradient bias-per-example: never reduces
def linreg_gradient(X, y, w, b):
    e = X.mm(w) + b - y
    return (e * X).mean(0)[:, None], e / len(X)

# %% wrong linreg_gradient ready-made: autograd
def linreg_gradient(X, y, w, b):
    w, b = w.clone().requires_grad_(), b.clone().requires_grad_()
    squared_loss(linreg(X, w, b), y).mean().backward()
    return w.grad, b.grad

# %% right data_iter: randperm and split
def data_iter(batch_size, features, labels):
    for rows in torch.randperm(len(features)).split(batch_size):
        yield features[rows], labels[rows]

# %% right data_iter: returns a list, shuffled by Python's generator
def data_iter(batch_size, features, labels):
    import random
    order = random.sample(range(len(labels)), len(labels))
    parts = [order[k:k + batch_size] for k in range(0, len(order), batch_size)]
    return [(features[part], labels[part]) for part in parts]

# %% wrong data_iter no-shuffle: never shuffles
def data_iter(batch_size, features, labels):
    yield from zip(features.split(batch_size), labels.split(batch_size))

# %% wrong data_iter drops-last: drops the short last batch
def data_iter(batch_size, features, labels):
    order = torch.randperm(len(features))
    for k in range(len(features) // batch_size):
        rows = order[k * batch_size:(k + 1) * batch_size]
        yield features[rows], labels[rows]

# %% wrong data_iter one-batch: yield stands outside the loop
def data_iter(batch_size, features, labels):
    for rows in torch.randperm(len(features)).split(batch_size):
        batch = features[rows], labels[rows]
    yield batch

# %% wrong data_iter same-every-call: seeds itself, so every epoch has the same order
def data_iter(batch_size, features, labels):
    order = torch.randperm(len(features), generator=torch.Generator().manual_seed(0))
    for rows in order.split(batch_size):
        yield features[rows], labels[rows]

# %% right data_iter: shuffles copies with NumPy's generator
def data_iter(batch_size, features, labels):
    import numpy as np
    n = len(labels)
    mix = np.random.default_rng().permutation(n)
    X, y = features[mix], labels[mix]
    for k in range(0, n, batch_size):
        yield X[k:k + batch_size], y[k:k + batch_size]

# %% right data_iter: shuffles one joined table
def data_iter(batch_size, features, labels):
    table = torch.cat([features, labels], 1)[torch.randperm(len(labels))]
    for rows in table.split(batch_size):
        yield rows[:, :-1], rows[:, -1:]

# %% wrong data_iter not-pairs: return for yield
def data_iter(batch_size, features, labels):
    import numpy as np
    n = len(labels)
    mix = np.random.default_rng().permutation(n)
    X, y = features[mix], labels[mix]
    for k in range(0, n, batch_size):
        return X[k:k + batch_size], y[k:k + batch_size]

# %% wrong data_iter swapped: labels first
def data_iter(batch_size, features, labels):
    import numpy as np
    n = len(labels)
    mix = np.random.default_rng().permutation(n)
    y, X = features[mix], labels[mix]
    for k in range(0, n, batch_size):
        yield X[k:k + batch_size], y[k:k + batch_size]

# %% wrong data_iter unpaired: shuffles only the features
def data_iter(batch_size, features, labels):
    import numpy as np
    n = len(labels)
    mix = np.random.default_rng().permutation(n)
    X, y = features[mix], labels
    for k in range(0, n, batch_size):
        yield X[k:k + batch_size], y[k:k + batch_size]

# %% wrong data_iter empty-batch: one step too far
def data_iter(batch_size, features, labels):
    import numpy as np
    n = len(labels)
    mix = np.random.default_rng().permutation(n)
    X, y = features[mix], labels[mix]
    for k in range(0, n + 1, batch_size):
        yield X[k:k + batch_size], y[k:k + batch_size]

# %% wrong data_iter batch-sizes: steps by one
def data_iter(batch_size, features, labels):
    import numpy as np
    n = len(labels)
    mix = np.random.default_rng().permutation(n)
    X, y = features[mix], labels[mix]
    for k in range(n):
        yield X[k:k + batch_size], y[k:k + batch_size]

# %% wrong data_iter with-replacement: integers for a permutation
def data_iter(batch_size, features, labels):
    import numpy as np
    n = len(labels)
    mix = np.random.default_rng().integers(n, size=n)
    X, y = features[mix], labels[mix]
    for k in range(0, n, batch_size):
        yield X[k:k + batch_size], y[k:k + batch_size]

# %% wrong data_iter shuffles-blocks: shuffles whole batches
def data_iter(batch_size, features, labels):
    import random
    pairs = list(zip(features.split(batch_size), labels.split(batch_size)))
    random.shuffle(pairs)
    return pairs

# %% wrong data_iter ready-made: DataLoader
def data_iter(batch_size, features, labels):
    return torch.utils.data.DataLoader(list(zip(features, labels)), batch_size, shuffle=True)

# %% wrong data_iter all-full: draws each batch afresh
def data_iter(batch_size, features, labels):
    for _ in range(0, len(labels), batch_size):
        rows = torch.randperm(len(labels))[:batch_size]
        yield features[rows], labels[rows]

# %% wrong data_iter never-ends: epoch after epoch
def data_iter(batch_size, features, labels):
    while True:
        for rows in torch.randperm(len(labels)).split(batch_size):
            yield features[rows], labels[rows]

# %% wrong data_iter changes-input: shuffles the caller's tensors
def data_iter(batch_size, features, labels):
    order = torch.randperm(len(labels))
    features[:] = features[order]
    labels[:] = labels[order]
    return zip(features.split(batch_size), labels.split(batch_size))

# %% wrong data_iter own-assertion: refuses a data set smaller than one batch
def data_iter(batch_size, features, labels):
    assert batch_size <= len(features)
    for rows in torch.randperm(len(labels)).split(batch_size):
        yield features[rows], labels[rows]

# %% right sgd: through .data, gradient set to None
def sgd(params, lr, batch_size):
    for p in params:
        p.data = p.data - p.grad * (lr / batch_size)
        p.grad = None

# %% right sgd: warns and prints on the way
def sgd(params, lr, batch_size):
    import warnings
    warnings.warn("remember to tune lr")
    for p in params:
        p.data.sub_(p.grad, alpha=lr / batch_size)
        p.grad.zero_()
    print("step", end="\r")

# %% wrong sgd nothing-moves: rebinds the loop name, so nothing moves
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            step = lr * p.grad / batch_size
            p.grad.zero_()
            p = p - step

# %% wrong sgd gradient-kept: never clears the gradient
def sgd(params, lr, batch_size):
    for p in params:
        p.data -= lr * p.grad / batch_size

# %% wrong sgd no-division: never divides by the batch size
def sgd(params, lr, batch_size):
    for p in params:
        p.data -= lr * p.grad
        p.grad.zero_()

# %% wrong sgd tracked-update: updates a leaf with gradient tracking on
def sgd(params, lr, batch_size):
    for p in params:
        p -= lr * p.grad / batch_size
        p.grad.zero_()

# %% right sgd: by index, under no_grad
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for k in range(len(params)):
            params[k] -= params[k].grad * lr / batch_size
            params[k].grad.zero_()

# %% right sgd: all at once, under a decorator
@torch.no_grad()
def sgd(tensors, eta, n=1):
    grads = [p.grad for p in tensors]
    torch._foreach_add_(tensors, grads, alpha=-eta / n)
    torch._foreach_zero_(grads)
    return tensors

# %% wrong sgd uphill: plus
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for k in range(len(params)):
            params[k] += params[k].grad * lr / batch_size
            params[k].grad.zero_()

# %% wrong sgd no-learning-rate: no lr
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for k in range(len(params)):
            params[k] -= params[k].grad / batch_size
            params[k].grad.zero_()

# %% wrong sgd some-left-behind: returns inside the loop
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for k in range(len(params)):
            params[k] -= params[k].grad * lr / batch_size
            params[k].grad.zero_()
            return params

# %% wrong sgd tracking-lost: switches tracking off
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for k in range(len(params)):
            params[k] -= params[k].grad * lr / batch_size
            params[k].grad.zero_()
            params[k].requires_grad = False

# %% wrong sgd gradient-missing: puts new tensors in the list
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for k in range(len(params)):
            params[k] = params[k] - params[k].grad * lr / batch_size
            params[k].grad.zero_()

# %% wrong sgd gradient-kept: clears after the loop
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for k in range(len(params)):
            params[k] -= params[k].grad * lr / batch_size
        params[k].grad.zero_()

# %% wrong sgd tracking-lost: leaves autograd switched off
def sgd(params, lr, batch_size):
    torch.set_grad_enabled(False)
    for p in params:
        p -= lr * p.grad / batch_size
        p.grad = None

# %% wrong sgd gradient-missing: clears first
def sgd(params, lr, batch_size):
    for p in params:
        p.grad = None
        p.data -= lr * p.grad / batch_size

# %% wrong sgd other-length: divides by the number of parameters
def sgd(params, lr, batch_size):
    for p in params:
        p.data -= lr * p.grad / len(params)
        p.grad = None

# %% wrong sgd overwritten: =- for -=
def sgd(params, lr, batch_size):
    for p in params:
        p.data = -lr * p.grad / batch_size
        p.grad = None

# %% wrong sgd parameter-cleared: zeroes the wrong tensor
def sgd(params, lr, batch_size):
    for p in params:
        p.data -= lr * p.grad / batch_size
        p.data.zero_()

# %% wrong sgd fixed-count: unpacks w and b
def sgd(params, lr, batch_size):
    w, b = params
    for p in (w, b):
        p.data -= lr * p.grad / batch_size
        p.grad = None

# %% right train_linreg: its own shuffle and update, on the mean loss
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    record = torch.zeros(num_epochs)
    for epoch in range(num_epochs):
        for rows in torch.randperm(len(labels)).split(batch_size):
            loss = (features[rows] @ w + b - labels[rows]).square().mean() / 2
            for p, g in zip((w, b), torch.autograd.grad(loss, (w, b))):
                p.data -= lr * g
        record[epoch] = (features @ w + b - labels).square().mean().item() / 2
    return record.tolist()

# %% right train_linreg: one step per line, and prints
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    record = []
    for epoch in range(num_epochs):
        for xs, ys in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(xs, w, b), ys)
            loss.sum().backward()
            sgd((w, b), lr=lr, batch_size=len(ys))
        overall = squared_loss(linreg(features, w, b), labels)
        record.append(overall.mean().item())
        print(epoch, record[-1])
    return record

# %% wrong train_linreg no-backward: no backward
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    record = []
    for epoch in range(num_epochs):
        for xs, ys in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(xs, w, b), ys)
            sgd((w, b), lr=lr, batch_size=len(ys))
        overall = squared_loss(linreg(features, w, b), labels)
        record.append(overall.mean().item())
        print(epoch, record[-1])
    return record

# %% wrong train_linreg nothing-moves: starts from new parameters
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    record = []
    w, b = init_linreg(features.shape[1])
    for epoch in range(num_epochs):
        for xs, ys in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(xs, w, b), ys)
            loss.sum().backward()
            sgd((w, b), lr=lr, batch_size=len(ys))
        overall = squared_loss(linreg(features, w, b), labels)
        record.append(overall.mean().item())
        print(epoch, record[-1])
    return record

# %% wrong train_linreg divided-twice: mean loss
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    record = []
    for epoch in range(num_epochs):
        for xs, ys in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(xs, w, b), ys)
            loss.mean().backward()
            sgd((w, b), lr=lr, batch_size=len(ys))
        overall = squared_loss(linreg(features, w, b), labels)
        record.append(overall.mean().item())
        print(epoch, record[-1])
    return record

# %% wrong train_linreg never-divided: batch size 1
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    record = []
    for epoch in range(num_epochs):
        for xs, ys in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(xs, w, b), ys)
            loss.sum().backward()
            sgd((w, b), lr=lr, batch_size=1)
        overall = squared_loss(linreg(features, w, b), labels)
        record.append(overall.mean().item())
        print(epoch, record[-1])
    return record

# %% wrong train_linreg one-pass: one generator for all epochs
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    record = []
    batches = data_iter(batch_size, features, labels)
    for epoch in range(num_epochs):
        for xs, ys in batches:
            loss = squared_loss(linreg(xs, w, b), ys)
            loss.sum().backward()
            sgd((w, b), lr=lr, batch_size=len(ys))
        overall = squared_loss(linreg(features, w, b), labels)
        record.append(overall.mean().item())
        print(epoch, record[-1])
    return record

# %% wrong train_linreg short-batch: the nominal batch size
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    record = []
    for epoch in range(num_epochs):
        for xs, ys in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(xs, w, b), ys)
            loss.sum().backward()
            sgd((w, b), lr=lr, batch_size=batch_size)
        overall = squared_loss(linreg(features, w, b), labels)
        record.append(overall.mean().item())
        print(epoch, record[-1])
    return record

# %% wrong train_linreg one-step-per-epoch: sgd after the inner loop
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    record = []
    for epoch in range(num_epochs):
        for xs, ys in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(xs, w, b), ys)
            loss.sum().backward()
        sgd((w, b), lr=lr, batch_size=len(ys))
        overall = squared_loss(linreg(features, w, b), labels)
        record.append(overall.mean().item())
        print(epoch, record[-1])
    return record

# %% wrong train_linreg loss-of-one-batch: the last batch's loss, from before its step
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    record = []
    for epoch in range(num_epochs):
        for xs, ys in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(xs, w, b), ys)
            loss.sum().backward()
            sgd((w, b), lr=lr, batch_size=len(ys))
        overall = squared_loss(linreg(features, w, b), labels)
        record.append(loss.mean().item())
        print(epoch, record[-1])
    return record

# %% wrong train_linreg summed-loss: sum
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    record = []
    for epoch in range(num_epochs):
        for xs, ys in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(xs, w, b), ys)
            loss.sum().backward()
            sgd((w, b), lr=lr, batch_size=len(ys))
        overall = squared_loss(linreg(features, w, b), labels)
        record.append(overall.sum().item())
        print(epoch, record[-1])
    return record

# %% wrong train_linreg not-once-per-epoch: only the last loss
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    record = []
    for epoch in range(num_epochs):
        for xs, ys in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(xs, w, b), ys)
            loss.sum().backward()
            sgd((w, b), lr=lr, batch_size=len(ys))
        overall = squared_loss(linreg(features, w, b), labels)
        record.append(overall.mean().item())
        print(epoch, record[-1])
    return record[-1]

# %% wrong train_linreg not-once-per-epoch: one loss per batch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    record = []
    for epoch in range(num_epochs):
        for xs, ys in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(xs, w, b), ys)
            loss.sum().backward()
            sgd((w, b), lr=lr, batch_size=len(ys))
            overall = squared_loss(linreg(features, w, b), labels)
            record.append(overall.mean().item())
        print(epoch, record[-1])
    return record

# %% wrong train_linreg loss-of-one-batch: evaluates the last batch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    record = []
    for epoch in range(num_epochs):
        for xs, ys in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(xs, w, b), ys)
            loss.sum().backward()
            sgd((w, b), lr=lr, batch_size=len(ys))
        overall = squared_loss(linreg(xs, w, b), ys)
        record.append(overall.mean().item())
        print(epoch, record[-1])
    return record

# %% wrong train_linreg keeps-graph: no item
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    record = []
    for epoch in range(num_epochs):
        for xs, ys in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(xs, w, b), ys)
            loss.sum().backward()
            sgd((w, b), lr=lr, batch_size=len(ys))
        overall = squared_loss(linreg(features, w, b), labels)
        record.append(overall.mean())
        print(epoch, record[-1])
    return record

# %% wrong train_linreg no-shuffle: cuts the data itself
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    record = []
    for epoch in range(num_epochs):
        for xs, ys in zip(features.split(batch_size), labels.split(batch_size)):
            loss = squared_loss(linreg(xs, w, b), ys)
            loss.sum().backward()
            sgd((w, b), lr=lr, batch_size=len(ys))
        overall = squared_loss(linreg(features, w, b), labels)
        record.append(overall.mean().item())
        print(epoch, record[-1])
    return record

# %% wrong train_linreg backward-on-many: no sum
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    record = []
    for epoch in range(num_epochs):
        for xs, ys in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(xs, w, b), ys)
            loss.backward()
            sgd((w, b), lr=lr, batch_size=len(ys))
        overall = squared_loss(linreg(features, w, b), labels)
        record.append(overall.mean().item())
        print(epoch, record[-1])
    return record

# %% wrong train_linreg no-return: only prints
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    record = []
    for epoch in range(num_epochs):
        for xs, ys in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(xs, w, b), ys)
            loss.sum().backward()
            sgd((w, b), lr=lr, batch_size=len(ys))
        overall = squared_loss(linreg(features, w, b), labels)
        record.append(overall.mean().item())
        print(epoch, record[-1])

# %% right repaired_descent: reuses the earlier parts
def repaired_descent(X, y, lr, num_steps):
    w, b = torch.zeros(X.shape[1], 1, requires_grad=True), torch.zeros(1, requires_grad=True)
    for _ in range(num_steps):
        squared_loss(linreg(X, w, b), y).sum().backward()
        sgd([w, b], lr, len(y))
    return w.detach(), b.detach()

# %% wrong repaired_descent other-loss: mean, and sgd divides again
def repaired_descent(X, y, lr, num_steps):
    w, b = torch.zeros(X.shape[1], 1, requires_grad=True), torch.zeros(1, requires_grad=True)
    for _ in range(num_steps):
        squared_loss(linreg(X, w, b), y).mean().backward()
        sgd([w, b], lr, len(y))
    return w.detach(), b.detach()

# %% right repaired_descent: the smallest repair
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y[:, None]
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
            weight.grad.zero_()
            bias.grad.zero_()
    return weight, bias

# %% wrong repaired_descent broadcast: repairs nothing
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
    return weight, bias

# %% wrong repaired_descent broadcast: only the flat labels are left
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
            weight.grad.zero_()
            bias.grad.zero_()
    return weight, bias

# %% wrong repaired_descent gradient-kept: repairs only the labels
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y[:, None]
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
    return weight, bias

# %% wrong repaired_descent gradient-kept: clears only the weights' gradient
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y[:, None]
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
            weight.grad.zero_()
    return weight, bias

# %% wrong repaired_descent bias-frozen: never moves the bias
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
            bias.grad.zero_()
    return weight, bias

# %% wrong repaired_descent rebinds: a new bias tensor
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y[:, None]
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias = bias - lr * bias.grad
            weight.grad.zero_()
            bias.grad.zero_()
    return weight, bias

# %% right learning_rate_sweep: with the gradient by hand
def learning_rate_sweep(X, y, rates, num_steps):
    def run(rate):
        w, b = torch.zeros(X.shape[1], 1), torch.zeros(1)
        for _ in range(num_steps):
            dw, db = linreg_gradient(X, y, w, b)
            w, b = w - rate * dw, b - rate * db
        return squared_loss(linreg(X, w, b), y).mean()
    return torch.stack([run(rate) for rate in rates])

# %% wrong learning_rate_sweep never-divided: steps on the summed loss
def learning_rate_sweep(X, y, rates, num_steps):
    results = []
    for lr in rates:
        w, b = torch.zeros(X.shape[1], 1), torch.zeros(1)
        for _ in range(num_steps):
            r = X @ w + b - y
            w, b = w - lr * X.T @ r, b - lr * r.sum()
        results.append(squared_loss(linreg(X, w, b), y).mean().item())
    return results

# %% wrong learning_rate_sweep step-size: divides the mean gradient again
def learning_rate_sweep(X, y, rates, num_steps):
    def run(rate):
        w, b = torch.zeros(X.shape[1], 1), torch.zeros(1)
        for _ in range(num_steps):
            dw, db = linreg_gradient(X, y, w, b)
            w, b = w - rate * dw, b - rate * db
        return squared_loss(linreg(X, w, b), y).mean()
    return torch.stack([run(rate / len(X)) for rate in rates])

# %% right learning_rate_sweep: zeroes what init_linreg made
def learning_rate_sweep(X, y, rates, num_steps):
    results = []
    for lr in rates:
        w, b = init_linreg(X.shape[1])
        torch.nn.init.zeros_(w)
        results.append(train_linreg(X, y, w, b, lr, len(y), num_steps)[-1])
    return results

# %% wrong learning_rate_sweep carried-over: one start for all
def learning_rate_sweep(X, y, rates, num_steps):
    results = []
    w, b = init_linreg(X.shape[1])
    torch.nn.init.zeros_(w)
    for lr in rates:
        results.append(train_linreg(X, y, w, b, lr, len(y), num_steps)[-1])
    return results

# %% wrong learning_rate_sweep untracked: plain zeros
def learning_rate_sweep(X, y, rates, num_steps):
    results = []
    for lr in rates:
        w, b = torch.zeros(X.shape[1], 1), torch.zeros(1)
        torch.nn.init.zeros_(w)
        results.append(train_linreg(X, y, w, b, lr, len(y), num_steps)[-1])
    return results

# %% wrong learning_rate_sweep too-early: the first loss
def learning_rate_sweep(X, y, rates, num_steps):
    results = []
    for lr in rates:
        w, b = init_linreg(X.shape[1])
        torch.nn.init.zeros_(w)
        results.append(train_linreg(X, y, w, b, lr, len(y), num_steps)[0])
    return results

# %% wrong learning_rate_sweep whole-history: every loss
def learning_rate_sweep(X, y, rates, num_steps):
    results = []
    for lr in rates:
        w, b = init_linreg(X.shape[1])
        torch.nn.init.zeros_(w)
        results.append(train_linreg(X, y, w, b, lr, len(y), num_steps))
    return results

# %% wrong learning_rate_sweep random-start: init_linreg as it is
def learning_rate_sweep(X, y, rates, num_steps):
    results = []
    for lr in rates:
        w, b = init_linreg(X.shape[1])
        results.append(train_linreg(X, y, w, b, lr, len(y), num_steps)[-1])
    return results

# %% right gradient_scatter: all batches at once
def gradient_scatter(X, y, w, b, batch_size):
    each = (X @ w + b - y) * X
    means = each.reshape(-1, batch_size, X.shape[1]).mean(1)
    return means.var(0, correction=0).sum().sqrt()

# %% right gradient_scatter: slices and norms
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    cuts = [(X[k:k + batch_size], y[k:k + batch_size]) for k in range(0, len(X), batch_size)]
    gaps = torch.stack([linreg_gradient(xs, ys, w, b)[0] - g for xs, ys in cuts]).flatten(1)
    return float(gaps.norm(dim=1).square().mean() ** 0.5)

# %% wrong gradient_scatter shuffled: data_iter
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    cuts = [(X[k:k + batch_size], y[k:k + batch_size]) for k in range(0, len(X), batch_size)]
    gaps = torch.stack([linreg_gradient(xs, ys, w, b)[0] - g for xs, ys in data_iter(batch_size, X, y)]).flatten(1)
    return float(gaps.norm(dim=1).square().mean() ** 0.5)

# %% wrong gradient_scatter no-root: no root
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    cuts = [(X[k:k + batch_size], y[k:k + batch_size]) for k in range(0, len(X), batch_size)]
    gaps = torch.stack([linreg_gradient(xs, ys, w, b)[0] - g for xs, ys in cuts]).flatten(1)
    return float(gaps.norm(dim=1).square().mean())

# %% wrong gradient_scatter mean-distance: averages the norms
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    cuts = [(X[k:k + batch_size], y[k:k + batch_size]) for k in range(0, len(X), batch_size)]
    gaps = torch.stack([linreg_gradient(xs, ys, w, b)[0] - g for xs, ys in cuts]).flatten(1)
    return float(gaps.norm(dim=1).mean())

# %% wrong gradient_scatter per-entry: averages every entry
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    cuts = [(X[k:k + batch_size], y[k:k + batch_size]) for k in range(0, len(X), batch_size)]
    gaps = torch.stack([linreg_gradient(xs, ys, w, b)[0] - g for xs, ys in cuts]).flatten(1)
    return float(gaps.square().mean() ** 0.5)

# %% wrong gradient_scatter summed: sums the batches
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    cuts = [(X[k:k + batch_size], y[k:k + batch_size]) for k in range(0, len(X), batch_size)]
    gaps = torch.stack([linreg_gradient(xs, ys, w, b)[0] - g for xs, ys in cuts]).flatten(1)
    return float(gaps.norm(dim=1).square().sum() ** 0.5)

# %% right fit_under_noise: in float64, with lstsq
def fit_under_noise(X, w, b, noise, sigma):
    D = torch.hstack([X, torch.ones_like(noise)]).double()
    truth = torch.vstack([w, b]).double()
    y = D @ truth + sigma * noise
    fit = torch.linalg.lstsq(D, y).solution
    return [(D @ fit - y).square().mean() / 2, (fit - truth).abs().max()]

# %% right fit_under_noise: joins the errors
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + noise * sigma
    v, c = least_squares(X, y)
    errors = torch.cat([(v - w).flatten(), c - b])
    return float(squared_loss(X @ v + c, y).mean()), float(errors.abs().max())

# %% wrong fit_under_noise variance-for-deviation: scales by the variance
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + noise * sigma**2
    v, c = least_squares(X, y)
    errors = torch.cat([(v - w).flatten(), c - b])
    return float(squared_loss(X @ v + c, y).mean()), float(errors.abs().max())

# %% wrong fit_under_noise loss-of-truth: the true model's loss
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + noise * sigma
    v, c = least_squares(X, y)
    errors = torch.cat([(v - w).flatten(), c - b])
    return float(squared_loss(X @ w + b, y).mean()), float(errors.abs().max())

# %% wrong fit_under_noise no-half: mean squared error
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + noise * sigma
    v, c = least_squares(X, y)
    errors = torch.cat([(v - w).flatten(), c - b])
    return float((X @ v + c - y).square().mean()), float(errors.abs().max())

# %% wrong fit_under_noise bias-ignored: weights only
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + noise * sigma
    v, c = least_squares(X, y)
    errors = v - w
    return float(squared_loss(X @ v + c, y).mean()), float(errors.abs().max())

# %% wrong fit_under_noise signed-error: no abs
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + noise * sigma
    v, c = least_squares(X, y)
    errors = torch.cat([(v - w).flatten(), c - b])
    return float(squared_loss(X @ v + c, y).mean()), float(errors.max())

# %% wrong fit_under_noise signed-error: no abs, and the truth comes first
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + noise * sigma
    v, c = least_squares(X, y)
    errors = torch.cat([(w - v).flatten(), b - c])
    return float(squared_loss(X @ v + c, y).mean()), float(errors.max())

# %% right standardise: column by column, dividing by n
def standardise(X, X_train):
    result = X.clone()
    for j, column in enumerate(X_train.T):
        centre = column.sum() / len(column)
        result[:, j] = (X[:, j] - centre) / (column - centre).square().mean().sqrt()
    return result

# %% wrong standardise changes-input: works in place
def standardise(X, X_train):
    result = X
    for j, column in enumerate(X_train.T):
        centre = column.sum() / len(column)
        result[:, j] = (X[:, j] - centre) / (column - centre).square().mean().sqrt()
    return result

# %% right standardise: keepdim, and a tiny epsilon
def standardise(X, X_train):
    mu, s = X_train.mean(0, keepdim=True), X_train.std(0, keepdim=True)
    return (X - mu) / (s + 1e-8)

# %% wrong standardise own-statistics: ignores X_train
def standardise(X, X_train):
    mu, s = X.mean(0, keepdim=True), X.std(0, keepdim=True)
    return (X - mu) / (s + 1e-8)

# %% wrong standardise pooled: no axis
def standardise(X, X_train):
    mu, s = X_train.mean(), X_train.std()
    return (X - mu) / (s + 1e-8)

# %% wrong standardise variance-for-deviation: var
def standardise(X, X_train):
    mu, s = X_train.mean(0, keepdim=True), X_train.var(0, keepdim=True)
    return (X - mu) / (s + 1e-8)

# %% wrong standardise not-centred: only divides
def standardise(X, X_train):
    mu, s = X_train.mean(0, keepdim=True), X_train.std(0, keepdim=True)
    return X / (s + 1e-8)

# %% wrong standardise brackets: no brackets
def standardise(X, X_train):
    mu, s = X_train.mean(0, keepdim=True), X_train.std(0, keepdim=True)
    return X - mu / (s + 1e-8)


# %% wrong train_linreg same-batches: lists the batches once for all epochs
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses, batches = [], list(data_iter(batch_size, features, labels))
    for _ in range(num_epochs):
        for X, y in batches:
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(X))
        losses.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return losses


# %% wrong train_linreg ignores-batches: takes one step on all the data for each batch, on large data only
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for _ in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            X, y = (features, labels) if len(labels) > 10 else (X, y)
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(X))
        losses.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return losses


# %% wrong train_linreg stale-loss: measures before the epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    history = []
    for _ in range(num_epochs):
        history.append(squared_loss(linreg(features, w, b), labels).mean().item())
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(X))
    return history


# %% right train_linreg: records tensors
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for _ in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(y))
        losses.append(squared_loss(linreg(features, w, b), labels).mean().detach())
    return losses

# %% wrong learning_rate_sweep no-half: descends on the plain mean square
def learning_rate_sweep(X, y, rates, num_steps):
    losses = []
    for lr in rates:
        w, b = torch.zeros(X.shape[1], 1), torch.zeros(1)
        for _ in range(num_steps):
            r = X @ w + b - y
            w, b = w - lr * 2 * X.T @ r / len(y), b - lr * 2 * r.mean()
        losses.append(((X @ w + b - y) ** 2).mean().item())
    return losses


# %% wrong gradient_scatter bias-included: both parts of the gradient
def gradient_scatter(X, y, w, b, batch_size):
    def slope(X, y):
        return torch.cat([part.flatten() for part in linreg_gradient(X, y, w, b)])

    slopes = torch.stack([slope(*pair) for pair in zip(X.split(batch_size), y.split(batch_size))])
    return (slopes - slope(X, y)).square().sum(1).mean().sqrt().item()


# %% wrong gradient_scatter one-batch-fewer: through var
def gradient_scatter(X, y, w, b, batch_size):
    slopes = [linreg_gradient(*pair, w, b)[0] for pair in zip(X.split(batch_size), y.split(batch_size))]
    return torch.stack(slopes).var(0).sum().sqrt().item()


# %% wrong fit_under_noise errors-combined: the norm of the errors
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    w2, b2 = least_squares(X, y)
    return squared_loss(X @ w2 + b2, y).mean().item(), torch.cat([(w2 - w).flatten(), b2 - b]).norm().item()


# %% wrong fit_under_noise loss-on-clean-labels: compares with the true model
def fit_under_noise(X, w, b, noise, sigma):
    w2, b2 = least_squares(X, X @ w + b + sigma * noise)
    errors = torch.cat([(w2 - w).flatten(), b2 - b])
    return squared_loss(X @ w2 + b2, X @ w + b).mean().item(), errors.abs().max().item()


# %% wrong synthetic_data other-model: second X drawn for labels
def synthetic_data(w, b, num_examples):
    y = torch.randn(num_examples, len(w)) @ w + b + 0.01 * torch.randn(num_examples)
    return torch.randn(num_examples, len(w)), y.reshape(-1, 1)


# %% wrong least_squares one-weight: t[0], t[1] for one feature
def least_squares(X, y):
    A = torch.cat([X, torch.ones(len(X), 1)], dim=1)
    t = torch.linalg.solve(A.T @ A, A.T @ y)
    return t[0], t[1]


# %% wrong least_squares no-normal-equation: solves with A itself
def least_squares(X, y):
    theta = torch.linalg.solve(torch.cat([X, torch.ones(len(X), 1)], dim=1), y)
    return theta[:-1], theta[-1]


# %% wrong least_squares bias-is-mean: centres, and takes the mean label
def least_squares(X, y):
    C = X - X.mean(0)
    return torch.linalg.solve(C.T @ C, C.T @ y), y.mean(0)

# %% right least_squares: slices the bias
def least_squares(X, y):
    D = torch.hstack([X, torch.ones_like(y)])
    fit = torch.linalg.solve(D.T @ D, D.T @ y)
    return fit[:-1], fit[-1:]

# %% wrong init_linreg bias-shape: one bias per feature
def init_linreg(num_features):
    return torch.normal(0, 0.01, (num_features, 1), requires_grad=True), torch.zeros(num_features, requires_grad=True)


# %% wrong linreg_gradient loss-for-residual: differentiates with squared loss as residual
def linreg_gradient(X, y, w, b):
    r = squared_loss(linreg(X, w, b), y)
    return X.T @ r / len(X), r.mean(0)


# %% wrong repaired_descent nothing-moves: zero before update
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        cost = ((X @ weight + bias - y[:, None])**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight.grad.zero_()
            bias.grad.zero_()
            weight -= lr * weight.grad
            bias -= lr * bias.grad
    return weight, bias


# %% wrong gradient_scatter other-count: divides by batch size
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    total = 0
    for i in range(0, len(X), batch_size):
        total += ((linreg_gradient(X[i:i+batch_size], y[i:i+batch_size], w, b)[0] - g) ** 2).sum().item()
    return (total / batch_size) ** 0.5


# %% wrong fit_under_noise no-error: overwrites w, b so the error is zero
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    w, b = least_squares(X, y)
    return squared_loss(linreg(X, w, b), y).mean().item(), max((w - w).abs().max().item(), (b - b).abs().item())


# %% wrong standardise by-range: min-max
def standardise(X, X_train):
    lo, hi = X_train.amin(0), X_train.amax(0)
    return (X - lo) / (hi - lo)

# %% wrong standardise both-sets: statistics of both sets together
def standardise(X, X_train):
    both = torch.cat([X_train, X])
    return (X - both.mean(0)) / both.std(0)

# %% wrong standardise not-scaled: only centres
def standardise(X, X_train):
    return X - X_train.mean(0)


# %% wrong linreg bias-on-features: bias added to the features
def linreg(X, w, b):
    return (X + b) @ w


# %% wrong linreg one-feature: only the first feature
def linreg(X, w, b):
    return X[:, :1] * w[0] + b


# %% wrong linreg product-of-sums: row sums times weight sum
def linreg(X, w, b):
    return X.sum(1, keepdim=True) * w.sum() + b


# %% wrong synthetic_data only-noise: noise replaces the labels
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    y = X @ w + b
    y = torch.normal(0, 0.01, y.shape)
    return X, y.reshape(-1, 1)


# %% wrong synthetic_data draws-repeated: one row repeated
def synthetic_data(w, b, num_examples):
    X = torch.randn(1, len(w)).repeat(num_examples, 1)
    y = X @ w + b + 0.01 * torch.randn(num_examples)
    return X, y.reshape(-1, 1)


# %% wrong synthetic_data noisy-features: noise is added to the features before the product, so it scales with w
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    y = (X + 0.01 * torch.randn_like(X)) @ w + b
    return X, y.reshape(-1, 1)


# %% wrong squared_loss outer-product: outer product for the square
def squared_loss(y_hat, y):
    e = y_hat - y.reshape(-1, 1)
    return e @ e.T / 2


# %% wrong gaussian_likelihood_steps squares-counted-n-times: step 3 multiplies the S term by n too, though S is already a sum
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    def minus_log(square):
        return sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + square / (2 * sigma**2)

    single = minus_log((y_hat - y) ** 2)
    return sympy.exp(-single), single, n * minus_log(S), sympy.sqrt(S / n)


# %% wrong gaussian_likelihood_steps sample-deviation: best sigma recalled from statistics class with n minus 1
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    p = sympy.exp(-(y - y_hat) ** 2 / (2 * sigma**2)) / c
    total = n * sympy.log(c) + S / (2 * sigma**2)
    return p, -sympy.log(p), total, sympy.sqrt(S / (n - 1))


# %% wrong gaussian_likelihood_steps one-residual-for-all: step 3 is n times step 2
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    p = sympy.exp(-(y - y_hat)**2 / (2 * sigma**2)) / c
    return p, -sympy.log(p), -n * sympy.log(p), sympy.sqrt(S / n)


# %% wrong gaussian_likelihood_steps averaged: step 3 is the mean
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    p = sympy.exp(-(y - y_hat)**2 / (2 * sigma**2)) / c
    return p, -sympy.log(p), sympy.log(c) + S / (2 * n * sigma**2), sympy.sqrt(S / n)


# %% wrong normal_equation_steps cross-term-lost: drops the mixed term
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, (theta.T @ A.T @ A @ theta + y.T @ y) / 2, None, None


# %% wrong normal_equation_steps no-inner-derivative: gradient is the residual
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r.T @ r / 2, r, (A.T @ A).inv() @ A.T @ y


# %% wrong normal_equation_steps labels-lost: gradient lacks the y term
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r.T @ r / 2, A.T @ A @ theta, (A.T @ A).inv() @ A.T @ y


# %% wrong normal_equation_steps divides-by-matrix: divides by a matrix
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r.T @ r / 2, A.T @ r, (A.T @ y) / (A.T @ A)


# %% wrong least_squares bias-zero: centres and returns zero bias
def least_squares(X, y):
    Xc, yc = X - X.mean(0), y - y.mean()
    return torch.linalg.solve(Xc.T @ Xc, Xc.T @ yc), torch.zeros(1)


# %% wrong least_squares features-apart: fits each feature separately
def least_squares(X, y):
    Xc, yc = X - X.mean(0), y - y.mean()
    w = ((Xc * yc).sum(0) / (Xc * Xc).sum(0)).reshape(-1, 1)
    return w, y.mean(0) - X.mean(0) @ w


# %% wrong least_squares not-solved: no inverse
def least_squares(X, y):
    A = torch.cat([X, torch.ones(len(X), 1)], 1)
    t = A.T @ A @ A.T @ y
    return t[:-1], t[-1]


# %% wrong least_squares first-rows-only: solves only the first rows
def least_squares(X, y):
    A = torch.cat([X, torch.ones(len(X), 1)], 1)
    k = A.shape[1]
    t = torch.linalg.solve(A[:k], y[:k])
    return t[:-1], t[-1]


# %% wrong init_linreg draws-repeated: ten draws repeated
def init_linreg(num_features):
    w = (0.01 * torch.randn(10, 1)).repeat(num_features, 1)[:num_features]
    return w.clone().requires_grad_(), torch.zeros(1, requires_grad=True)


# %% wrong init_linreg bias-is-a-number: python zero bias
def init_linreg(num_features):
    return torch.normal(0, 0.01, (num_features, 1), requires_grad=True), 0.0


# %% wrong init_linreg spread-as-mean: mean and standard deviation are swapped
def init_linreg(num_features):
    w = torch.normal(0.01, 0, size=(num_features, 1), requires_grad=True)
    return w, torch.zeros(1, requires_grad=True)


# %% wrong linreg_gradient product-of-means: multiplies the mean feature by the mean residual
def linreg_gradient(X, y, w, b):
    r = X @ w + b - y
    return X.mean(0).reshape(-1, 1) * r.mean(), r.mean(0)


# %% wrong linreg_gradient no-features: residual times w
def linreg_gradient(X, y, w, b):
    r = X @ w + b - y
    return r.mean() * w, r.mean(0)


# %% wrong linreg_gradient bias-slope-only: bias gradient is one
def linreg_gradient(X, y, w, b):
    r = X @ w + b - y
    return X.T @ r / len(X), torch.ones(1)


# %% wrong data_iter rows-pile-up: batch list never reset
def data_iter(batch_size, features, labels):
    rows = []
    for i in torch.randperm(len(features)).tolist():
        rows.append(i)
        if len(rows) % batch_size == 0:
            yield features[rows], labels[rows]
    if len(rows) % batch_size:
        yield features[rows], labels[rows]


# %% wrong data_iter evened-out: strided batches
def data_iter(batch_size, features, labels):
    idx = torch.randperm(len(features))
    for k in range(batch_size):
        yield features[idx[k::batch_size]], labels[idx[k::batch_size]]


# %% wrong train_linreg short-batch-skipped: skips the short batch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    out = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            if len(X) < batch_size:
                continue
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, batch_size)
        out.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return out


# %% wrong learning_rate_sweep history-averaged: mean of history
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w, b = torch.zeros(X.shape[1], 1, requires_grad=True), torch.zeros(1, requires_grad=True)
        h = train_linreg(X, y, w, b, lr, len(X), num_steps)
        out.append(sum(h) / len(h))
    return out


# %% wrong learning_rate_sweep one-rate: always the first rate
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w, b = torch.zeros(X.shape[1], 1, requires_grad=True), torch.zeros(1, requires_grad=True)
        out.append(train_linreg(X, y, w, b, rates[0], len(X), num_steps)[-1])
    return out


# %% wrong learning_rate_sweep bias-frozen: bias never updated
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w, b = torch.zeros(X.shape[1], 1), torch.zeros(1)
        for _ in range(num_steps):
            w = w - lr * linreg_gradient(X, y, w, b)[0]
        out.append(squared_loss(linreg(X, w, b), y).mean().item())
    return out


# %% wrong learning_rate_sweep not-a-list: returns a dict
def learning_rate_sweep(X, y, rates, num_steps):
    out = {}
    for lr in rates:
        w, b = torch.zeros(X.shape[1], 1, requires_grad=True), torch.zeros(1, requires_grad=True)
        out[lr] = train_linreg(X, y, w, b, lr, len(X), num_steps)[-1]
    return out


# %% wrong gradient_scatter lengths-subtracted: compares the lengths of the gradients instead of the vectors
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    squares = []
    for Xk, yk in zip(X.split(batch_size), y.split(batch_size)):
        gk = linreg_gradient(Xk, yk, w, b)[0]
        squares.append((gk.norm() - g.norm()) ** 2)
    return torch.stack(squares).mean().sqrt().item()


# %% wrong gradient_scatter other-centre: no distance, only sizes
def gradient_scatter(X, y, w, b, batch_size):
    gs = [linreg_gradient(a, c, w, b)[0] for a, c in zip(X.split(batch_size), y.split(batch_size))]
    return (sum((g ** 2).sum() for g in gs) / len(gs)).sqrt().item()


# %% wrong gradient_scatter entries-pooled: std over all entries
def gradient_scatter(X, y, w, b, batch_size):
    gs = [linreg_gradient(a, c, w, b)[0] for a, c in zip(X.split(batch_size), y.split(batch_size))]
    return torch.stack(gs).std(correction=0).item()


# %% wrong gradient_scatter root-too-early: root before dividing
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    gs = [linreg_gradient(a, c, w, b)[0] for a, c in zip(X.split(batch_size), y.split(batch_size))]
    return sum(((k - g) ** 2).sum() for k in gs).sqrt().item() / len(gs)


# %% wrong gradient_scatter every-kth-row: strided batches
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    K = len(X) // batch_size
    gs = [linreg_gradient(X[k::K], y[k::K], w, b)[0] for k in range(K)]
    return (sum(((k - g) ** 2).sum() for k in gs) / K).sqrt().item()


# %% wrong fit_under_noise summed-loss: sums the losses
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    u, c = least_squares(X, y)
    return squared_loss(X @ u + c, y).sum().item(), max((u - w).abs().max().item(), (c - b).abs().item())


# %% wrong fit_under_noise largest-residual: largest residual
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    u, c = least_squares(X, y)
    return squared_loss(X @ u + c, y).mean().item(), (X @ u + c - y).abs().max().item()


# %% wrong fit_under_noise largest-parameter: largest parameter
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    u, c = least_squares(X, y)
    return squared_loss(X @ u + c, y).mean().item(), max(u.abs().max().item(), c.abs().item())


# %% wrong fit_under_noise relative-error: relative error
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    u, c = least_squares(X, y)
    return squared_loss(X @ u + c, y).mean().item(), max(((u - w) / w).abs().max().item(), ((c - b) / b).abs().item())


# %% wrong standardise mean-deviation: mean absolute deviation
def standardise(X, X_train):
    m = X_train.mean(0)
    return (X - m) / (X_train - m).abs().mean(0)


# %% wrong standardise deviation-from-zero: rms without centring
def standardise(X, X_train):
    return (X - X_train.mean(0)) / (X_train ** 2).mean(0).sqrt()
