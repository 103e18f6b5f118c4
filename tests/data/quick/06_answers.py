"""Answers whose verdicts and causes `make test` asserts. They are model-written and model-labelled."""

# %% wrong laplace_likelihood_steps log-likelihood: log not negated
def laplace_likelihood_steps(a, s, n, A):
    return -sympy.log(2 * s) - a / s, -n * sympy.log(2 * s) - A / s, A / n

# %% wrong laplace_likelihood_steps two-lost+root-as-for-normal: TWO drops the 2 from the normalising constant; takes a root as in the Gaussian case
def laplace_likelihood_steps(a, s, n, A):
    return sympy.log(s) + a / s, n * sympy.log(s) + A / s, sympy.sqrt(A / n)

# %% wrong absolute_loss halved+broadcast: TWO flat labels are not reshaped; keeps the half of the squared loss
def absolute_loss(y_hat, y):
    return (y_hat - y).abs() / 2

# %% wrong absolute_loss no-slope-at-zero: root of the square has a nan gradient at a zero residual
def absolute_loss(y_hat, y):
    diff = y_hat - y.view(-1, 1)
    return torch.sqrt(diff**2)

# %% wrong best_constant square-or-size: TWO searches whole numbers only; and judges them by the squared loss
def best_constant(y):
    return min(range(int(y.min()), int(y.max()) + 1), key=lambda c: float(((y - c) ** 2).sum()))

# %% wrong best_constant wrong-index: even case averages the wrong pair, off by one
def best_constant(y):
    v = sorted(y.tolist())
    m = len(v) // 2
    if len(v) % 2 == 1:
        return v[m]
    return (v[m] + v[m + 1]) / 2

# %% wrong sigmoid tensor-as-condition: if
def sigmoid(o):
    if o >= 0:
        return 1 / (1 + torch.exp(-o))
    return torch.exp(o) / (1 + torch.exp(o))

# %% wrong sigmoid scores-shifted: shifts the score of yes by the maximum but not the score of no
def sigmoid(o):
    e = (o - o.clamp(min=0)).exp()
    return e / (1 + e)

# %% wrong logistic_steps minus-on-first-term: minus on first only
def logistic_steps(o, p, y):
    s1 = 1 / (1 + sympy.exp(-o))
    s2 = p**y * (1 - p)**(1 - y)
    s3 = -y * sympy.log(s1) + (1 - y) * sympy.log(1 - s1)
    s4 = s1 - y
    return s1, s2, s3, s4

# %% wrong logistic_steps symbol-compared: if on symbol
def logistic_steps(o, p, y):
    s1 = 1 / (1 + sympy.exp(-o))
    s2 = p if y == 1 else 1 - p
    s3 = -y * sympy.log(s1) - (1 - y) * sympy.log(1 - s1)
    s4 = s1 - y
    return s1, s2, s3, s4

# %% wrong logistic_steps sum-or-product+label-minus-prediction: TWO adds the two Bernoulli factors; the derivative has the wrong sign
def logistic_steps(o, p, y):
    sig = 1 / (1 + sympy.exp(-o))
    return sig, p**y + (1 - p) ** (1 - y), sympy.log(1 + sympy.exp(o)) - y * o, y - sig

# %% wrong logistic_loss reduced+overflow: TWO the exponential overflows; returns the mean
def logistic_loss(o, y):
    losses = torch.log(1 + torch.exp(o)) - y * o
    return losses.mean()

# %% wrong decide times-or-divided+ratio-of-costs: TWO multiplies the two costs; and takes their ratio for the threshold
def decide(p, false_alarm_cost, miss_cost):
    ratio = false_alarm_cost * miss_cost
    return torch.where(p > ratio, 1, 0)

# %% wrong laplace_prior_steps constants-kept+not-rescaled: TWO keeps a constant term in step 1; and reads lambda off without rescaling L
def laplace_prior_steps(tau, B, sigma, n, L):
    neg_log_prior = sympy.log(2 * tau) + B / tau
    neg_log_post = n * L / sigma**2 + neg_log_prior
    lambda_ = 1 / tau
    return neg_log_post, lambda_

# %% wrong soft_threshold negative-ones-lost+crosses-zero: TWO no sign; no clamp
def soft_threshold(z, t):
    return z.abs() - t

# %% wrong soft_threshold zero-by-zero: gets the sign by dividing by the size, which is nan at zero
def soft_threshold(z, t):
    return z / z.abs() * (z.abs() - t).clamp_min(0)

# %% wrong soft_threshold large-ones-kept+alias-for-copy: TWO large entries are not shrunk; z is changed in place
def soft_threshold(z, t):
    w = z
    w[torch.abs(z) <= t] = 0
    return w

# %% wrong lasso_step uphill+bias-penalised: TWO ascent; bias penalised
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    return soft_threshold(w + lr * X.T @ r / len(X), lr * strength), soft_threshold(b + lr * r.mean(), lr * strength)

# %% wrong lasso_step bias-penalised+summed: TWO gradients are not divided by n; the bias is thresholded too
def lasso_step(X, y, w, b, lr, strength):
    err = X @ w + b - y
    t = lr * strength
    w_new = soft_threshold(w - lr * (X.T @ err), t)
    b_new = soft_threshold(b - lr * err.sum(), t)
    return w_new, b_new

# %% wrong merge_layers needs-other-shape: the bias stays a row of shape (1, q)
def merge_layers(W1, b1, W2, b2):
    return torch.mm(W1, W2), torch.mm(b1.unsqueeze(0), W2) + b2

# %% wrong merge_layers: scales the rows of W2 by b1 but never sums them
def merge_layers(W1, b1, W2, b2):
    return W1 @ W2, b1[:, None] * W2 + b2

# %% wrong merge_layers needs-other-shape: the bias stays a row of shape (1, q)
def merge_layers(W1, b1, W2, b2):
    return W1.mm(W2), b1.unsqueeze(0).mm(W2) + b2

# %% wrong fill_missing nan-compared: == nan
def fill_missing(values, train_values):
    gap = values == float("nan")
    mean = train_values.nanmean()
    filled = torch.where(gap, mean, values)
    return torch.stack([filled, gap.float()], dim=1)

# %% wrong fill_missing mean-of-gaps+result-transposed: TWO the plain mean is nan; and the result is (2, m)
def fill_missing(values, train_values):
    x = values.clone()
    missing = x.isnan()
    x[missing] = train_values.mean()
    return torch.stack([x, missing.float()]).float()

# %% wrong fill_missing default-axis+own-mean: TWO uses the mean of values instead of the training values; stacks as rows
def fill_missing(values, train_values):
    missing = torch.isnan(values)
    filled = values.clone()
    filled[missing] = values[~missing].mean()
    return torch.stack([filled, missing.float()])

# %% wrong encode_categories new-word-skipped: skips unknown rows
def encode_categories(words, train_words):
    cats = sorted(set(train_words))
    return torch.tensor([[float(w == c) for c in cats] for w in words if w in cats])

# %% wrong encode_categories zero-is-false: tests the index for truth, so the first category is never marked
def encode_categories(words, train_words):
    index = {c: j for j, c in enumerate(sorted(set(train_words)))}
    M = torch.zeros(len(words), len(index))
    for i, word in enumerate(words):
        if j := index.get(word):
            M[i, j] = 1.0
    return M

# %% wrong encode_categories not-sorted+dtype: TWO columns are in order of first appearance; the result is an integer tensor
def encode_categories(words, train_words):
    categories = []
    for w in train_words:
        if w not in categories:
            categories.append(w)
    return torch.tensor([[1 if w == c else 0 for c in categories] for w in words])

# %% wrong encode_categories part-of-text: substring test instead of equality
def encode_categories(words, train_words):
    vocab = sorted(set(train_words))
    return torch.tensor([[1.0 if v in word else 0.0 for v in vocab] for word in words])

# %% wrong log_error no-root+summed: TWO sums the squares; and takes no root
def log_error(predicted, prices):
    return F.mse_loss(predicted.flatten().log(), prices.log(), reduction="sum").item()

# %% wrong log_error no-root+base-ten: TWO uses base ten; forgets the root
def log_error(predicted, prices):
    return F.mse_loss(predicted.flatten().log10(), prices.log10()).item()

# %% wrong first_prices level-not-reached: too few steps
def first_prices(train, new):
    m, s = train["living_area"].mean(), train["living_area"].std()
    x, y = ((train["living_area"] - m) / s).reshape(-1, 1), train["price"].log().reshape(-1, 1)
    net = nn.Linear(1, 1)
    opt = torch.optim.SGD(net.parameters(), lr=0.01)
    for _ in range(100):
        opt.zero_grad()
        F.mse_loss(net(x), y).backward()
        opt.step()
    return net(((new["living_area"] - m) / s).reshape(-1, 1)).exp().detach()

# %% wrong first_prices pair-used-whole: no solution
def first_prices(train, new):
    def design(t):
        x = t["living_area"].log().reshape(-1, 1)
        return torch.cat([x, torch.ones_like(x)], dim=1)
    y = train["price"].log().reshape(-1, 1)
    theta = torch.linalg.lstsq(design(train), y)
    return (design(new) @ theta).exp()

# %% wrong first_prices prices-of-train: TWO predicts for the training houses; never undoes the logarithm
def first_prices(train, new):
    area = train["living_area"] / 1000
    A = torch.stack([area, torch.ones(len(area))], 1)
    theta = torch.linalg.solve(A.T @ A, A.T @ torch.log(train["price"]))
    return A @ theta

# %% wrong final_prices logarithms-returned: no exp
def final_prices(train, new):
    def design(t):
        cols = [fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS] + [encode_categories(t[c], train[c]) for c in WORD_COLUMNS]
        return torch.cat(cols, dim=1).double()
    A = design(train)
    m, s = A.mean(0), A.std(0) + 1e-8
    A, B = (A - m) / s, (design(new) - m) / s
    y = train["price"].double().log()
    w = torch.linalg.solve(A.T @ A + 1.0 * torch.eye(A.shape[1]), A.T @ (y - y.mean()))
    return (B @ w + y.mean())

# %% wrong final_prices own-categories: TWO new houses are encoded with their own categories; the mean log price is not added back
def final_prices(train, new):
    def prepare(table):
        cols = []
        for name in NUMBER_COLUMNS:
            ref = fill_missing(train[name], train[name])[:, :1]
            cols.append((fill_missing(table[name], train[name])[:, :1] - ref.mean()) / ref.std())
        for name in WORD_COLUMNS:
            cols.append(encode_categories(table[name], table[name]))
        return torch.hstack(cols)

    X = prepare(train)
    y = train["price"].log()
    w = torch.linalg.solve(X.T @ X + torch.eye(X.shape[1]), X.T @ (y - y.mean()))
    return torch.exp(prepare(new) @ w)

# %% wrong soft_threshold negative-ones-lost+crosses-zero: TWO no sign; no stop at zero
def soft_threshold(z, t):
    return z.abs() - t

# %% wrong first_prices level-not-reached: only 10 steps, with the gradient by hand
def first_prices(train, new):
    centre, spread = train["living_area"].log().mean(), train["living_area"].log().std()
    
    def design(table):
        x = (table["living_area"].log() - centre) / spread
        return torch.stack([x, torch.ones_like(x)], 1)
    
    A, target = design(train), train["price"].log()
    w = torch.zeros(2)
    for _ in range(10):
        w -= 0.1 * A.T @ (A @ w - target) / len(A)
    return (design(new) @ w).exp()

# %% wrong first_prices bias-penalised: a decay of 0.08 on the bias too
def first_prices(train, new):
    centre, spread = train["living_area"].log().mean(), train["living_area"].log().std()
    
    def design(table):
        x = (table["living_area"].log() - centre) / spread
        return torch.stack([x, torch.ones_like(x)], 1)
    
    A, target = design(train), train["price"].log()
    w = torch.linalg.solve(A.T @ A + 0.08 * len(A) * torch.eye(2), A.T @ target)
    return (design(new) @ w).exp()

# %% wrong first_prices weak-features: lot area alone, fitted on a part of train
def first_prices(train, new):
    centre, spread = train["lot_area"].log().mean(), train["lot_area"].log().std()
    
    def design(table):
        x = (table["lot_area"].log() - centre) / spread
        return torch.stack([x, torch.ones_like(x)], 1)
    
    A, target = design(train)[:1000], train["price"][:1000].log()
    w = torch.linalg.solve(A.T @ A, A.T @ target)
    return (design(new) @ w).exp()

# %% wrong first_prices weak-features: lot area alone, with NumPy
def first_prices(train, new):
    import numpy as np
    
    line = np.polyfit(np.log(train["lot_area"].numpy()), np.log(train["price"].numpy()), 1)
    return torch.tensor(np.exp(np.polyval(line, np.log(new["lot_area"].numpy()))))

# %% wrong first_prices weak-features: lot area alone, fitted on 30 random houses
def first_prices(train, new):
    centre, spread = train["lot_area"].log().mean(), train["lot_area"].log().std()
    
    def design(table):
        x = (table["lot_area"].log() - centre) / spread
        return torch.stack([x, torch.ones_like(x)], 1)
    
    A, target = design(train), train["price"].log()
    rows = torch.randperm(len(A))[:30]
    w = torch.linalg.solve(A[rows].T @ A[rows], A[rows].T @ target[rows])
    return (design(new) @ w).exp()

# %% wrong fill_missing: fills with the first training value
def fill_missing(values, train_values):
    gaps = values.isnan()
    return torch.stack([torch.where(gaps, train_values[0], values), (gaps).float()], 1)

# %% wrong first_prices other-base: undoes log with a power of 2
def first_prices(train, new):
    centre, spread = train["living_area"].log().mean(), train["living_area"].log().std()
    
    def design(table):
        x = (table["living_area"].log() - centre) / spread
        return torch.stack([x, torch.ones_like(x)], 1)
    
    A, t = design(train), train["price"].log()
    w = torch.linalg.pinv(A) @ t
    return 2 ** (design(new) @ w)

# %% wrong first_prices level-not-reached: a short training ends near the level that base 10 would give
def first_prices(train, new):
    centre, spread = train["living_area"].log().mean(), train["living_area"].log().std()
    
    def design(table):
        x = (table["living_area"].log() - centre) / spread
        return torch.stack([x, torch.ones_like(x)], 1)
    
    A, t = design(train), train["price"].log()
    w = torch.zeros(2, requires_grad=True)
    for _ in range(11):
        w.grad = None
        ((A @ w - t) ** 2).mean().backward()
        w.data -= 0.025 * w.grad
    return (design(new) @ w).exp()

# %% wrong first_prices: TWO new areas are not logged; and log10 of the price is undone with exp [effect infinite]
def first_prices(train, new):
    x, y = train["living_area"].log(), train["price"].log10()
    C = torch.cov(torch.stack([x, y]))
    k = C[0, 1] / C[0, 0]
    return torch.exp(y.mean() + k * (new["living_area"] - x.mean()))

# %% wrong final_prices log-of-zero: the logarithm of a zero basement area
def final_prices(train, new):
    def design(t):
        parts = [fill_missing(t[c].log(), train[c].log()) if "area" in c else fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS]
        return torch.cat(parts + [encode_categories(t[c], train[c]) for c in WORD_COLUMNS], 1).double()
    X, y = design(train), train["price"].log().double()
    Z = X - X.mean(0)
    w = torch.linalg.solve(Z.T @ Z + torch.eye(Z.shape[1]), Z.T @ y)
    return ((design(new) - X.mean(0)) @ w + y.mean()).exp()

# %% wrong soft_threshold crosses-zero: small values cross zero instead of stopping there
def soft_threshold(z, t):
    return torch.where(z > 0, z - t, z + t)
