"""Answers whose verdicts and causes `make test` asserts. They are model-written and model-labelled."""

# %% right polynomial_features: cumulative product
def polynomial_features(x, degree):
    return x.expand(-1, degree).cumprod(dim=1)

# %% wrong polynomial_features powers-from-zero: range(degree) gives the powers 0 to degree - 1
def polynomial_features(x, degree):
    return torch.cat([x**i for i in range(degree)], dim=1)

# %% wrong polynomial_features extra-axis: stack in place of cat adds an axis
def polynomial_features(x, degree):
    cols = []
    for p in range(1, degree + 1):
        cols.append(x.pow(p))
    return torch.stack(cols, dim=1)

# %% wrong polynomial_features dtype: fills a float32 matrix, losing the dtype of x
def polynomial_features(x, degree):
    out = torch.zeros(len(x), degree)
    for j in range(degree):
        out[:, j] = x[:, 0] ** (j + 1)
    return out

# %% wrong polynomial_features highest-first: np.vander habit, the powers are in falling order
def polynomial_features(x, degree):
    return torch.vander(x.flatten(), N=degree + 1)[:, :-1]

# %% wrong polynomial_features default-axis+powers-from-zero: TWO starts at power 0; joined along rows
def polynomial_features(x, degree):
    return torch.cat([x**j for j in range(degree)])

# %% wrong polynomial_features squared-each-time: squares repeatedly
def polynomial_features(x, degree):
    cols = [x]
    for _ in range(degree - 1):
        cols.append(cols[-1] * cols[-1])
    return torch.cat(cols, 1)

# %% wrong polynomial_features in-place: in-place product changes the earlier columns
def polynomial_features(x, degree):
    cols, p = [], torch.ones_like(x)
    for _ in range(degree):
        p *= x
        cols.append(p)
    return torch.cat(cols, 1)

# %% wrong polynomial_features: TWO multiplies by the exponent instead of raising to it; and the range stops at degree - 1
def polynomial_features(x, degree):
    powers = torch.arange(1, degree, dtype=x.dtype)
    return x * powers

# %% wrong polynomial_features counts-from-one+dtype: TWO skips the first column; and fills a float32 matrix
def polynomial_features(x, degree):
    out = torch.zeros(x.shape[0], degree)
    for j in range(1, degree):
        out[:, j] = x[:, 0] ** (j + 1)
    return out

# %% wrong polynomial_features columns-stacked: TWO stack adds a third axis; the highest power is missing
def polynomial_features(x, degree):
    return torch.stack([x.pow(d) for d in range(1, degree)], dim=1)

# %% wrong bias_and_variance sample-variance: var divides by runs - 1
def bias_and_variance(predictions, truth):
    f_bar = predictions.mean(0)
    return ((f_bar - truth) ** 2).mean().item(), predictions.var(dim=0).mean().item()

# %% wrong bias_and_variance squared-too-late: averages over the points before squaring the bias
def bias_and_variance(predictions, truth):
    avg = predictions.mean(dim=0)
    bias = (avg - truth).mean()
    variance = ((predictions - avg) ** 2).mean()
    return bias ** 2, variance

# %% wrong bias_and_variance bias-not-squared+sample-variance: TWO absolute bias, not squared; variance divides by runs - 1
def bias_and_variance(predictions, truth):
    return (predictions.mean(0) - truth).abs().mean().item(), predictions.var(0).mean().item()

# %% wrong bias_and_variance swapped+variance-over-points: TWO wrong axis for the variance; swapped
def bias_and_variance(predictions, truth):
    bias = ((predictions.mean(0) - truth) ** 2).mean().item()
    return predictions.var(1, unbiased=False).mean().item(), bias

# %% wrong bias_and_variance whole-error: variance around the truth
def bias_and_variance(predictions, truth):
    return ((predictions.mean(0) - truth) ** 2).mean().item(), ((predictions - truth) ** 2).mean().item()

# %% wrong bias_and_variance: squares the mean standard deviation instead of averaging the variances
def bias_and_variance(predictions, truth):
    sd = predictions.std(axis=0, unbiased=False).mean()
    return (predictions.mean(axis=0) - truth).pow(2).mean(), sd ** 2

# %% wrong bias_and_variance wrong-axis+variance-over-points: TWO averages over the points and not the runs; and takes one variance of all entries
def bias_and_variance(predictions, truth):
    return ((predictions.mean(1) - truth) ** 2).mean(), predictions.var(unbiased=False)

# %% wrong bias_and_variance squared-too-late+variance-over-points: TWO the bias is averaged before it is squared; the variance is taken across the points
def bias_and_variance(predictions, truth):
    bias = (predictions.mean(0) - truth).mean()
    var = predictions.var(dim=1, unbiased=False).mean()
    return float(bias**2), float(var)

# %% right validation_split: boolean mask from random.sample, order kept
def validation_split(X, y, num_valid):
    import random
    mask = torch.zeros(len(X), dtype=torch.bool)
    mask[random.sample(range(len(X)), num_valid)] = True
    return X[~mask], y[~mask], X[mask], y[mask]

# %% wrong validation_split order-of-results: returns in scikit-learn's order
def validation_split(X, y, num_valid):
    perm = torch.randperm(len(X))
    va, tr = perm[:num_valid], perm[num_valid:]
    return X[tr], X[va], y[tr], y[va]

# %% wrong validation_split labels-mixed-up: shuffles X and y by separate permutations
def validation_split(X, y, num_valid):
    n = X.shape[0]
    X = X[torch.randperm(n)]
    y = y[torch.randperm(n)]
    return X[num_valid:], y[num_valid:], X[:num_valid], y[:num_valid]

# %% wrong validation_split rows-repeat: randint draws the validation rows with replacement
def validation_split(X, y, num_valid):
    valid_idx = torch.randint(0, len(X), (num_valid,))
    mask = torch.ones(len(X), dtype=torch.bool)
    mask[valid_idx] = False
    return X[mask], y[mask], X[valid_idx], y[valid_idx]

# %% wrong validation_split order-of-results: scikit-learn's return order
def validation_split(X, y, num_valid):
    idx = torch.randperm(len(X))
    va, tr = idx[:num_valid], idx[num_valid:]
    return X[tr], X[va], y[tr], y[va]

# %% wrong validation_split sizes-swapped+not-shuffled: TWO no shuffle; sizes swapped
def validation_split(X, y, num_valid):
    return X[:num_valid], y[:num_valid], X[num_valid:], y[num_valid:]

# %% wrong validation_split labels-mixed-up: two permutations
def validation_split(X, y, num_valid):
    X, y = X[torch.randperm(len(X))], y[torch.randperm(len(y))]
    return X[num_valid:], y[num_valid:], X[:num_valid], y[:num_valid]

# %% wrong validation_split not-shuffled: the seed is the default of a parameter of its own
def validation_split(X, y, num_valid, seed=42):
    order = torch.randperm(len(X), generator=torch.Generator().manual_seed(seed))
    kept, held = order[num_valid:], order[:num_valid]
    return X[kept], y[kept], X[held], y[held]

# %% wrong validation_split sizes-swapped+fixed-seed: TWO a fixed seed gives the same split in each call; num_valid rows go to training
def validation_split(X, y, num_valid):
    torch.manual_seed(42)
    p = torch.randperm(len(y))
    X, y = X[p], y[p]
    return X[:num_valid], y[:num_valid], X[num_valid:], y[num_valid:]

# %% right k_fold_rows: R style, a shuffled fold label for each row
def k_fold_rows(n, k):
    fold_id = torch.randperm(n) % k
    return [(torch.where(fold_id != j)[0], torch.where(fold_id == j)[0]) for j in range(k)]

# %% wrong k_fold_rows rows-left-out: folds of n // k rows, so the remainder is never validated
def k_fold_rows(n, k):
    idx = torch.randperm(n)
    size = n // k
    pairs = []
    for j in range(k):
        lo, hi = j * size, (j + 1) * size
        pairs.append((torch.cat([idx[:lo], idx[hi:]]), idx[lo:hi]))
    return pairs

# %% wrong k_fold_rows number-of-folds: chunk gives folds whose sizes differ by more than one, or too few folds
def k_fold_rows(n, k):
    parts = torch.randperm(n).chunk(k)
    return [(torch.cat(parts[:i] + parts[i + 1:]), part) for i, part in enumerate(parts)]

# %% wrong k_fold_rows folds-drawn-apart: shuffles again for each fold, so the folds overlap
def k_fold_rows(n, k):
    result = []
    for j in range(k):
        folds = list(torch.tensor_split(torch.randperm(n), k))
        valid = folds.pop(j)
        result.append((torch.cat(folds), valid))
    return result

# %% wrong k_fold_rows number-of-folds: torch.chunk is not array_split, the sizes are uneven or the folds too few
def k_fold_rows(n, k):
    folds = torch.randperm(n).chunk(k)
    return [(torch.cat(folds[:j] + folds[j + 1:]), folds[j]) for j in range(len(folds))]

# %% wrong k_fold_rows rows-left-out+not-shuffled: TWO the book's n // k drops the remainder; no shuffling
def k_fold_rows(n, k):
    fold_size = n // k
    parts = [torch.arange(j * fold_size, (j + 1) * fold_size) for j in range(k)]
    return [(torch.cat(parts[:i] + parts[i + 1:]), parts[i]) for i in range(k)]

# %% wrong k_fold_rows pair-swapped+not-shuffled: TWO pair swapped; no shuffle
def k_fold_rows(n, k):
    parts = torch.arange(n).tensor_split(k)
    return [(parts[j], torch.cat(parts[:j] + parts[j + 1:])) for j in range(k)]

# %% wrong k_fold_rows loop-shadows: the loop variable shadows k
def k_fold_rows(n, k):
    order, out = torch.randperm(n), []
    for k in range(k):
        mask = torch.arange(n) % k == k
        out.append((order[~mask], order[mask]))
    return out

# %% wrong k_fold_rows alias-for-copy: removes from the list that it reuses
def k_fold_rows(n, k):
    folds = list(torch.randperm(n).tensor_split(k))
    out = []
    for j in range(k):
        rest = folds
        valid = rest.pop(j)
        out.append((torch.cat(rest), valid))
    return out

# %% wrong k_fold_rows leak: a set of 0-d tensors removes nothing, so training includes the fold
def k_fold_rows(n, k):
    result = []
    for valid in torch.tensor_split(torch.randperm(n), k):
        train = sorted(set(range(n)) - set(valid))
        result.append((torch.tensor(train), valid))
    return result

# %% wrong cross_validate mean-of-means: averages the folds' means without weighting by size
def cross_validate(fit, X, y, folds):
    errs = [F.mse_loss(fit(X[tr], y[tr])(X[va]), y[va]).item() for tr, va in folds]
    return sum(errs) / len(errs)

# %% wrong cross_validate fitted-on-all: fits on all the data, validation rows included
def cross_validate(fit, X, y, folds):
    sse = 0.0
    for train_rows, valid_rows in folds:
        model = fit(X, y)
        sse += ((model(X[valid_rows]) - y[valid_rows]) ** 2).sum().item()
    return sse / len(X)

# %% wrong cross_validate fitted-on-all: fits once on all the data, outside the loop
def cross_validate(fit, X, y, folds):
    model = fit(X, y)
    sse = 0.0
    for train_rows, valid_rows in folds:
        sse += ((model(X[valid_rows]) - y[valid_rows]) ** 2).sum().item()
    return sse / len(X)

# %% wrong cross_validate keras-name: scikit-learn habit, calls model.predict
def cross_validate(fit, X, y, folds):
    total = 0
    for tr, va in folds:
        model = fit(X[tr], y[tr])
        total += ((model.predict(X[va]) - y[va]) ** 2).sum()
    return float(total / len(y))

# %% wrong cross_validate training-error+mean-of-means: TWO mean of fold means; scores on training rows
def cross_validate(fit, X, y, folds):
    errors = []
    for tr, va in folds:
        model = fit(X[tr], y[tr])
        errors.append(((model(X[tr]) - y[tr]) ** 2).mean().item())
    return sum(errors) / len(errors)

# %% wrong cross_validate overwritten-in-loop: X and y are overwritten in the loop
def cross_validate(fit, X, y, folds):
    total, n = 0.0, len(y)
    for tr, va in folds:
        Xv, yv = X[va], y[va]
        X, y = X[tr], y[tr]
        total += ((fit(X, y)(Xv) - yv) ** 2).sum().item()
    return total / n

# %% wrong cross_validate divided-by-folds: divides by the number of folds
def cross_validate(fit, X, y, folds):
    t = 0
    for tr, va in folds:
        t += ((fit(X[tr], y[tr])(X[va]) - y[va]) ** 2).sum().item()
    return t / len(folds)

# %% wrong cross_validate halved: uses squared_loss's half
def cross_validate(fit, X, y, folds):
    t = 0
    for tr, va in folds:
        t += ((fit(X[tr], y[tr])(X[va]) - y[va]) ** 2 / 2).sum().item()
    return t / len(y)

# %% wrong cross_validate halved+fitted-on-all: TWO half; fitted on all
def cross_validate(fit, X, y, folds):
    total = 0.0
    for tr, va in folds:
        model = fit(X, y)
        total += ((model(X[va]) - y[va]) ** 2).sum().item() / 2
    return total / len(y)

# %% wrong cross_validate fitted-on-all+last-fold-only: TWO fits on all the rows; the total is overwritten in each fold
def cross_validate(fit, X, y, folds):
    total = 0
    for train, valid in folds:
        model = fit(X, y)
        total = ((model(X[valid]) - y[valid]) ** 2).sum().item()
    return total / len(X)

# %% wrong gaussian_prior_steps no-n: step 4 leaves out n
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    one = sympy.exp(-w**2 / (2 * tau**2)) / c
    two = d * sympy.log(c) + Q / (2 * tau**2)
    three = n / sigma**2 * L + Q / (2 * tau**2)
    four = sigma**2 / tau**2
    return one, two, three, four

# %% wrong gaussian_prior_steps brackets: step 2 multiplies the Q term by d as well
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    from sympy import exp, log, pi, sqrt
    return (
        exp(-w**2 / (2*tau**2)) / sqrt(2*pi*tau**2),
        d * (log(tau) + log(2*pi)/2 + Q / (2*tau**2)),
        n*L/sigma**2 + d*Q/(2*tau**2),
        d*sigma**2/(n*tau**2),
    )

# %% wrong gaussian_prior_steps not-rescaled: lambda is read off without dividing by n / sigma^2
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    """One weight's density, minus the log of the whole prior, what we minimise, and lambda."""
    Z = sympy.sqrt(2 * sympy.pi) * tau
    penalty = Q / tau**2 / 2
    return sympy.exp(-(w / tau) ** 2 / 2) / Z, d * sympy.log(Z) + penalty, n * L / sigma**2 + penalty, 1 / tau**2

# %% wrong gaussian_prior_steps sum-squared-again: step 2 squares Q again
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    p = sympy.exp(-w**2 / (2 * tau**2)) / sympy.sqrt(2 * sympy.pi * tau**2)
    return p, d / 2 * sympy.log(2 * sympy.pi * tau**2) + Q**2 / (2 * tau**2), n * L / sigma**2 + Q**2 / (2 * tau**2), sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps no-n: lambda lacks n
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    p = sympy.exp(-w**2 / (2 * tau**2)) / sympy.sqrt(2 * sympy.pi * tau**2)
    return p, d / 2 * sympy.log(2 * sympy.pi * tau**2) + Q / (2 * tau**2), n * L / sigma**2 + Q / (2 * tau**2), sigma**2 / tau**2

# %% wrong gaussian_prior_steps half-twice: step 3 halves the loss again
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    p = sympy.exp(-w**2 / (2 * tau**2)) / sympy.sqrt(2 * sympy.pi * tau**2)
    return p, d / 2 * sympy.log(2 * sympy.pi * tau**2) + Q / (2 * tau**2), n * L / (2 * sigma**2) + Q / (2 * tau**2), sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps symbol-missing: step 3 has no sigma
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    s1 = sympy.exp(-w**2 / (2 * tau**2)) / (tau * sympy.sqrt(2 * sympy.pi))
    s2 = d * sympy.log(tau * sympy.sqrt(2 * sympy.pi)) + Q / (2 * tau**2)
    s3 = n * L + Q / (2 * tau**2)
    s4 = sigma**2 / (n * tau**2)
    return s1, s2, s3, s4

# %% wrong gaussian_prior_steps exponent-sign+no-n: TWO no minus in exponent; no n in lambda
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    s1 = sympy.exp(w**2 / (2 * tau**2)) / (tau * sympy.sqrt(2 * sympy.pi))
    s2 = d * sympy.log(tau * sympy.sqrt(2 * sympy.pi)) + Q / (2 * tau**2)
    s3 = n * L / sigma**2 + Q / (2 * tau**2)
    s4 = sigma**2 / tau**2
    return s1, s2, s3, s4

# %% wrong gaussian_prior_steps constant-not-d-times+half-twice: TWO step 2 leaves out the constant; the half in L is counted twice
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    prior = 1 / (tau * sympy.sqrt(2 * sympy.pi)) * sympy.exp(-w**2 / (2 * tau**2))
    neg_log = Q / (2 * tau**2)
    objective = n * L / (2 * sigma**2) + neg_log
    return prior, neg_log, objective, 2 * sigma**2 / (n * tau**2)

# %% wrong penalised_loss not-squared: uses the norm without squaring it
def penalised_loss(X, y, w, b, decay):
    L = 0.5 * ((X @ w + b - y) ** 2).mean()
    return L + decay / 2 * torch.norm(w)

# %% wrong penalised_loss half-missing: mse_loss without the half
def penalised_loss(X, y, w, b, decay):
    penalty = w.pow(2).sum() / 2
    return F.mse_loss(X @ w + b, y) + decay * penalty

# %% wrong penalised_loss penalty-averaged: Coursera's formula, the penalty is also divided by n
def penalised_loss(X, y, w, b, decay):
    m = X.shape[0]
    return (((X @ w + b - y) ** 2).sum() + decay * (w**2).sum()) / (2 * m)

# %% wrong penalised_loss bias-decays+half-missing: TWO no half on the data loss; the bias is penalised too
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) + decay / 2 * sum(p.pow(2).sum() for p in (w, b))

# %% wrong penalised_loss summed-loss+not-squared: TWO norm not squared; summed data loss
def penalised_loss(X, y, w, b, decay):
    return ((X @ w + b - y) ** 2).sum() / 2 + decay / 2 * w.norm()

# %% wrong penalised_loss: parameters in another order, under other names
def penalised_loss(weights, bias, inputs, targets, decay):
    return ((inputs @ weights + bias - targets) ** 2).mean() / 2 + decay * (weights**2).sum() / 2

# %% wrong penalised_loss wrong-sign: penalty subtracted
def penalised_loss(X, y, w, b, decay):
    return ((X @ w + b - y) ** 2).mean() / 2 - decay / 2 * (w**2).sum()

# %% wrong penalised_loss penalty-untracked: penalty detached by item
def penalised_loss(X, y, w, b, decay):
    return ((X @ w + b - y) ** 2).mean() / 2 + decay / 2 * (w**2).sum().item()

# %% wrong penalised_loss bias-decays+half-missing: TWO the data loss has no half; the bias is penalised
def penalised_loss(X, y, w, b, decay):
    penalty = (w**2).sum() + (b**2).sum()
    return F.mse_loss(X @ w + b, y) + 0.5 * decay * penalty

# %% right ridge_solution: centred data, dual (kernel) form
def ridge_solution(X, y, decay):
    n = len(X)
    Xc, yc = X - X.mean(0), y - y.mean()
    alpha = torch.linalg.solve(Xc @ Xc.T + n * decay * torch.eye(n, dtype=X.dtype), yc)
    w = Xc.T @ alpha
    return w, y.mean(0) - X.mean(0) @ w

# %% wrong ridge_solution no-n: leaves out the factor n before lambda
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1, dtype=X.dtype)], 1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[-1, -1] = 0
    theta = torch.linalg.solve(A.T @ A + decay * D, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong ridge_solution wrong-entry-free: zeroes the first diagonal entry, though the ones column is last
def ridge_solution(X, y, decay):
    A = torch.hstack([X, torch.ones_like(y)])
    D = torch.eye(A.shape[1]).to(X)
    D[0, 0] = 0  # no penalty on the bias
    sol = torch.linalg.solve(A.T @ A + len(X) * decay * D, A.T @ y)
    return sol[:-1], sol[-1]

# %% wrong ridge_solution bias-decays+no-n: TWO bias penalised; no n
def ridge_solution(X, y, decay):
    A = torch.cat([X, torch.ones(len(X), 1, dtype=X.dtype)], 1)
    theta = torch.linalg.solve(A.T @ A + decay * torch.eye(A.shape[1], dtype=X.dtype), A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong ridge_solution added-to-every-entry: decay added to every entry
def ridge_solution(X, y, decay):
    Xc, yc = X - X.mean(0), y - y.mean()
    w = torch.linalg.solve(Xc.T @ Xc + len(X) * decay, Xc.T @ yc)
    return w, y.mean(0) - X.mean(0) @ w

# %% wrong ridge_solution mean-as-bias: centred, but the bias is just the mean label
def ridge_solution(X, y, decay):
    Xc, yc = X - X.mean(0), y - y.mean()
    w = torch.linalg.solve(Xc.T @ Xc + len(X) * decay * torch.eye(X.shape[1], dtype=X.dtype), Xc.T @ yc)
    return w, y.mean(0)

# %% wrong ridge_solution extra-operation: bias item
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1, dtype=X.dtype)], dim=1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[-1, -1] = 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta[:-1], theta[-1].item()

# %% wrong ridge_solution no-n+bias-shape: TWO the penalty lacks the factor n; the bias has shape (1, 1)
def ridge_solution(X, y, decay):
    A = torch.hstack([X, torch.ones_like(y)])
    D = torch.eye(A.shape[1], dtype=X.dtype)
    D[-1][-1] = 0
    theta = torch.inverse(A.T @ A + decay * D) @ A.T @ y
    return theta[:-1], theta[-1:]

# %% wrong decaying_sgd whole-text: compares the whole name with "bias", so biases are decayed too
def decaying_sgd(net, lr, decay):
    weights, biases = [], []
    for name, p in net.named_parameters():
        if name == "bias":
            biases.append(p)
        else:
            weights.append(p)
    return torch.optim.SGD([{"params": weights, "weight_decay": decay}, {"params": biases}], lr=lr)

# %% wrong decaying_sgd one-layout: handles only the first layer
def decaying_sgd(net, lr, decay):
    return torch.optim.SGD([
        {"params": net[0].weight, "weight_decay": decay},
        {"params": net[0].bias}], lr=lr)

# %% wrong decaying_sgd bias-decays: default weight_decay is inherited by the bias group
def decaying_sgd(net, lr, decay):
    weights = [p for name, p in net.named_parameters() if name.endswith("weight")]
    biases = [p for name, p in net.named_parameters() if name.endswith("bias")]
    return torch.optim.SGD([{"params": weights}, {"params": biases}], lr=lr, weight_decay=decay)

# %% wrong decaying_sgd other-optimiser: TWO bias decays; Adam
def decaying_sgd(net, lr, decay):
    return torch.optim.Adam(net.parameters(), lr=lr, weight_decay=decay)

# %% wrong decaying_sgd: loops over parameters() as pairs [effect unpacking]
def decaying_sgd(net, lr, decay):
    ws = [p for n, p in net.parameters() if "weight" in n]
    bs = [p for n, p in net.parameters() if "bias" in n]
    return torch.optim.SGD([{"params": ws, "weight_decay": decay}, {"params": bs}], lr=lr)

# %% wrong decaying_sgd other-rate: no lr given
def decaying_sgd(net, lr, decay):
    ws = [p for n, p in net.named_parameters() if "weight" in n]
    bs = [p for n, p in net.named_parameters() if "bias" in n]
    return torch.optim.SGD([{"params": ws, "weight_decay": decay}, {"params": bs}])

# %% wrong decaying_sgd other-optimiser: AdamW
def decaying_sgd(net, lr, decay):
    return torch.optim.AdamW([{"params": [p], "weight_decay": decay * (p.ndim > 1)} for p in net.parameters()], lr=lr)

# %% wrong decaying_sgd text-too-narrow: looks for ".bias", which misses the bias of a bare nn.Linear
def decaying_sgd(net, lr, decay):
    groups = [{"params": [], "weight_decay": decay}, {"params": [], "weight_decay": 0.0}]
    for name, tensor in net.named_parameters():
        if name.endswith(".bias"):
            groups[1]["params"].append(tensor)
        else:
            groups[0]["params"].append(tensor)
    return torch.optim.SGD(groups, lr=lr)

# %% right NoisyLinear: old-style super, torch.normal centred on X
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super(NoisyLinear, self).__init__()
        self.register_buffer("stddev", torch.tensor(float(noise)))
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        return self.linear(torch.normal(X, self.stddev.item()) if self.training else X)

# %% wrong NoisyLinear noise-when-evaluating: tests the method self.train, which is always true, not self.training
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.train:
            X = X + self.noise * torch.randn_like(X)
        return self.linear(X)

# %% wrong NoisyLinear no-super-init: does not call super().__init__()
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        self.sd = noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        return self.linear(X + torch.randn(X.shape) * self.sd if self.training else X)

# %% wrong NoisyLinear changes-input: += adds the noise to the caller's tensor
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super(NoisyLinear, self).__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.training:
            X += torch.normal(0.0, self.noise, size=X.shape)
        return self.linear(X)

# %% wrong NoisyLinear training-argument: Keras habit, a training=False argument instead of self.training
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X, training=False):
        if training:
            X = X + self.noise * torch.randn_like(X)
        return self.linear(X)

# %% wrong NoisyLinear noise-when-evaluating+noise-on-outputs: TWO noise added to the output; noise also in evaluation mode
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        out = self.linear(X)
        return out + torch.randn_like(out) * self.noise

# %% wrong NoisyLinear no-super-init+uniform-noise: TWO no super init; uniform noise
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.training:
            X = X + self.noise * torch.rand_like(X)
        return self.linear(X)

# %% wrong NoisyLinear changes-input: TWO in place; noise size ignored
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.training:
            X += torch.randn_like(X)
        return self.linear(X)

# %% wrong NoisyLinear no-forward: Keras's call
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def call(self, X):
        return self.linear(X + self.noise * torch.randn_like(X) if self.training else X)

# %% wrong NoisyLinear training-argument: training=True argument
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X, training=True):
        return self.linear(X + self.noise * torch.randn_like(X) if training else X)

# %% wrong NoisyLinear missing-self: noise without self
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.training:
            X = X + noise * torch.randn_like(X)
        return self.linear(X)

# %% wrong NoisyLinear signature: another signature
class NoisyLinear(nn.Module):
    def __init__(self, num_outputs, noise):
        super().__init__()
        self.linear = nn.LazyLinear(num_outputs)
        self.noise = noise

    def forward(self, X):
        return self.linear(X)

# %% wrong NoisyLinear part-is-none: returns only in the training branch
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear, self.noise = nn.Linear(num_inputs, num_outputs), noise

    def forward(self, X):
        if self.training:
            return self.linear(X + self.noise * torch.randn_like(X))

# %% wrong NoisyLinear signature: forward without self
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear, self.noise = nn.Linear(num_inputs, num_outputs), noise

    def forward(X):
        return self.linear(X + self.noise * torch.randn_like(X) * self.training)

# %% wrong NoisyLinear noise-when-evaluating: tests torch.is_grad_enabled
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear, self.noise = nn.Linear(num_inputs, num_outputs), noise

    def forward(self, X):
        if torch.is_grad_enabled():
            X = X + self.noise * torch.randn_like(X)
        return self.linear(X)

# %% wrong NoisyLinear no-init: _init_ with single underscores
class NoisyLinear(nn.Module):
    def _init_(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear, self.noise = nn.Linear(num_inputs, num_outputs), noise

    def forward(self, X):
        return self.linear(X + self.noise * torch.randn_like(X) * self.training)

# %% wrong NoisyLinear changes-input+uniform-noise: TWO the noise is uniform because of rand_like; X is changed in place
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super(NoisyLinear, self).__init__()
        self.noise = noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        if self.training == True:
            X += torch.rand_like(X) * self.noise
        return self.linear(X)

# %% wrong predictions_of mode-not-restored: always returns to training mode
def predictions_of(net, X):
    net.eval()
    with torch.no_grad():
        out = net(X)
    net.train()
    return out

# %% wrong predictions_of outer-mode-only: sets net.training directly, which does not reach the parts
def predictions_of(net, X):
    before = net.training
    net.training = False
    with torch.no_grad():
        out = net(X)
    net.training = before
    return out

# %% wrong predictions_of recording+mode-not-restored: TWO no no_grad; mode not restored
def predictions_of(net, X):
    net.eval()
    return net(X)

# %% wrong predictions_of training-mode: eval without brackets
def predictions_of(net, X):
    was = net.training
    net.eval
    with torch.no_grad():
        out = net(X)
    net.train(was)
    return out

# %% wrong predictions_of keras-name: Keras's training=False in the call
def predictions_of(net, X):
    with torch.no_grad():
        return net(X, training=False)

# %% wrong predictions_of mode-not-restored: remembers net.train, the method
def predictions_of(net, X):
    was = net.train
    net.eval()
    with torch.no_grad():
        out = net(X)
    if was:
        net.train()
    return out

# %% wrong predictions_of: restores after the return [effect mode-not-restored]
def predictions_of(net, X):
    was = net.training
    net.eval()
    with torch.no_grad():
        return net(X)
    net.train(was)

# %% wrong predictions_of: reads the mode after eval [effect mode-not-restored]
def predictions_of(net, X):
    net.eval()
    was = net.training
    with torch.no_grad():
        out = net(X)
    net.train(was)
    return out

# %% right stop_early: keeps every snapshot, argmin of the history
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
    errors, best, waited = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, waited, state = errors[-1], 0, net.state_dict().copy()
        else:
            waited += 1
            if waited >= patience:
                break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early count-not-reset: the counter is not reset after an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    history = []
    best_err = 1e9
    bad_epochs = 0
    while len(history) < max_epochs and bad_epochs < patience:
        train_epoch()
        err = valid_error()
        history.append(err)
        if err < best_err:
            best_err = err
            best_state = copy.deepcopy(net.state_dict())
        else:
            bad_epochs += 1
    net.load_state_dict(best_state)
    return history

# %% wrong stop_early keeps-last: restores the best epoch only when it stops early, not at max_epochs
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errs = []
    for epoch in range(max_epochs):
        train_epoch()
        e = valid_error()
        if not errs or e < min(errs):
            best_epoch, saved = epoch, copy.deepcopy(net.state_dict())
        errs.append(e)
        if epoch - best_epoch == patience:
            net.load_state_dict(saved)
            break
    return errs

# %% wrong stop_early keeps-last: rebinds the local name net to the best copy instead of loading it
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for epoch in range(max_epochs):
        train_epoch()
        e = valid_error()
        errors.append(e)
        if e < best:
            best, wait, best_net = e, 0, copy.deepcopy(net)
        else:
            wait += 1
        if wait == patience:
            break
    net = best_net
    return errors

# %% wrong stop_early keeps-last+tie-counts-as-better: TWO a tie counts as an improvement; the snapshot is not copied
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for epoch in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] <= best:
            best, wait, state = errors[-1], 0, net.state_dict()
        else:
            wait += 1
            if wait >= patience:
                break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early keeps-last+count-not-reset: TWO count not reset; never restores
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best = errors[-1]
        else:
            wait += 1
        if wait == patience:
            break
    return errors

# %% wrong stop_early one-epoch-late+shallow-snapshot: TWO one epoch late; shallow snapshot
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, wait, state = errors[-1], 0, net.state_dict()
        else:
            wait += 1
        if wait > patience:
            break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early keeps-last: best_net = net is no copy
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, wait = errors[-1], 0
            best_net = net
        else:
            wait += 1
        if wait == patience:
            break
    net.load_state_dict(best_net.state_dict())
    return errors

# %% wrong stop_early not-called: train_epoch without brackets
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for _ in range(max_epochs):
        train_epoch
        errors.append(valid_error())
        if errors[-1] < best:
            best, wait, state = errors[-1], 0, copy.deepcopy(net.state_dict())
        else:
            wait += 1
        if wait == patience:
            break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early round-too-few: an epoch too few
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for epoch in range(1, max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, wait, state = errors[-1], 0, copy.deepcopy(net.state_dict())
        else:
            wait += 1
        if wait == patience:
            break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early never-improves: best starts at 0
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors, state = 0, 0, [], copy.deepcopy(net.state_dict())
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, wait, state = errors[-1], 0, copy.deepcopy(net.state_dict())
        else:
            wait += 1
        if wait >= patience:
            break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early too-early: measures before training
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for _ in range(max_epochs):
        errors.append(valid_error())
        train_epoch()
        if errors[-1] < best:
            best, wait, state = errors[-1], 0, copy.deepcopy(net.state_dict())
        else:
            wait += 1
        if wait >= patience:
            break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early best-never-updated: best is never updated
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            wait, state = 0, copy.deepcopy(net.state_dict())
        else:
            wait += 1
        if wait >= patience:
            break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early too-early: appends after the break
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for _ in range(max_epochs):
        train_epoch()
        e = valid_error()
        if e < best:
            best, wait, state = e, 0, copy.deepcopy(net.state_dict())
        else:
            wait += 1
        if wait >= patience:
            break
        errors.append(e)
    net.load_state_dict(state)
    return errors

# %% wrong stop_early keeps-last: state_dict().copy()
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, wait, state = errors[-1], 0, net.state_dict().copy()
        else:
            wait += 1
        if wait >= patience:
            break
    net.load_state_dict(state)
    return errors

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

# %% wrong stop_early one-epoch-late+rebinds-network: TWO waits one epoch too long; rebinds net instead of restoring its parameters
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errs = []
    lowest = 1e18
    counter = 0
    for i in range(max_epochs):
        train_epoch()
        err = valid_error()
        errs.append(err)
        if err < lowest:
            lowest = err
            best_net = copy.deepcopy(net)
            counter = 0
        else:
            counter += 1
        if counter > patience:
            break
    net = best_net
    return errs

# %% wrong validation_split extra-line: standardises the features as well
def validation_split(X, y, num_valid):
    rows = torch.randperm(len(X))
    X = (X - X.mean(0)) / X.std(0)
    held, kept = rows[:num_valid], rows[num_valid:]
    return X[kept], y[kept], X[held], y[held]

# %% wrong validation_split wrong-variable: takes the training labels from X
def validation_split(X, y, num_valid):
    rows = torch.randperm(len(X))
    held, kept = rows[:num_valid], rows[num_valid:]
    return X[kept], X[kept], X[held], y[held]

# %% wrong k_fold_rows leak: leaves out of the training a run that starts at j
def k_fold_rows(n, k):
    rows, pairs, start = torch.randperm(n), [], 0
    for j in range(k):
        size = n // k + (j < n % k)
        pairs.append((torch.cat([rows[:j], rows[j + size :]]), rows[start : start + size]))
        start += size
    return pairs

# %% wrong k_fold_rows: returns the training rows alone
def k_fold_rows(n, k):
    parts = torch.randperm(n).tensor_split(k)
    return [torch.cat(parts[:j] + parts[j + 1 :]) for j in range(k)]

# %% wrong k_fold_rows uneven-folds: every inner cut is one row late
def k_fold_rows(n, k):
    parts = torch.randperm(n).tensor_split([j * n // k + 1 for j in range(1, k)])
    return [(torch.cat(parts[:j] + parts[j + 1 :]), parts[j]) for j in range(k)]

# %% wrong NoisyLinear extra-factor: scales the noise by the spread of X
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.training:
            X = X + self.noise * X.std() * torch.randn_like(X)
        return self.linear(X)

# %% wrong NoisyLinear noise-on-outputs: TWO noise on the outputs; one draw for all of them
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        out = self.linear(X)
        if self.training:
            out = out + self.noise * torch.randn(1)
        return out

# %% wrong stop_early tie-counts-as-better: a tie neither improves nor counts
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, lowest, waited, best = [], float("inf"), 0, copy.deepcopy(net.state_dict())
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < lowest:
            lowest, waited, best = errors[-1], 0, copy.deepcopy(net.state_dict())
        elif errors[-1] > lowest:
            waited += 1
        if waited >= patience:
            break
    net.load_state_dict(best)
    return errors

# %% wrong NoisyLinear noise-when-evaluating+noise-on-outputs: TWO one draw is added to all the outputs; in both modes
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        return self.linear(X) + self.noise * torch.randn(1)

# %% wrong stop_early never-improves: the lowest error includes the new one
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, lowest, waited, best = [], float("inf"), 0, copy.deepcopy(net.state_dict())
    for epoch in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < min(errors):
            lowest, waited, best = errors[-1], 0, copy.deepcopy(net.state_dict())
        else:
            waited += 1
        if waited >= patience:
            break
    net.load_state_dict(best)
    return errors

# %% wrong stop_early fixed-value: the patience is fixed at 2
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, lowest, waited, best = [], float("inf"), 0, copy.deepcopy(net.state_dict())
    for epoch in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < lowest:
            lowest, waited, best = errors[-1], 0, copy.deepcopy(net.state_dict())
        else:
            waited += 1
        if waited >= 2:
            break
    net.load_state_dict(best)
    return errors

# %% wrong stop_early: compares with the error from patience epochs before
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, lowest, waited, best = [], float("inf"), 0, copy.deepcopy(net.state_dict())
    for epoch in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < lowest:
            lowest, waited, best = errors[-1], 0, copy.deepcopy(net.state_dict())
        else:
            waited += 1
        if len(errors) > patience and errors[-1] >= errors[-1 - patience]:
            break
    net.load_state_dict(best)
    return errors

# %% wrong validation_split no-such-axis: y indexed with two axes fails when flat
def validation_split(X, y, num_valid):
    idx = torch.randperm(X.size(0))
    a, c = idx[num_valid:], idx[:num_valid]
    return X[a, :], y[a, :], X[c, :], y[c, :]
