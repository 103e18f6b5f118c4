"""Answers whose verdicts and causes `make test-all` asserts. They are model-written and model-labelled."""

# %% right polynomial_features: a running product along repeated columns
def polynomial_features(x, degree):
    return x.repeat(1, degree).cumprod(dim=1)

# %% right polynomial_features: cumulative product
def polynomial_features(x, degree):
    return torch.cumprod(x.repeat(1, degree), dim=1)

# %% right polynomial_features: cumprod
def polynomial_features(x, degree):
    return x.expand(-1, degree).cumprod(1)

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

# %% wrong polynomial_features powers-from-zero: the powers run from 0 to degree - 1
def polynomial_features(x, degree):
    """The powers 1 to degree of the column x, side by side."""
    return torch.cat([x**i for i in range(degree)], dim=1)

# %% wrong polynomial_features dtype: fills a float32 buffer, losing the dtype of x
def polynomial_features(x, degree):
    n = x.shape[0]
    features = torch.zeros(n, degree)
    for d in range(1, degree + 1):
        features[:, d - 1] = x[:, 0] ** d
    return features

# %% wrong polynomial_features squared-each-time: squares the last column instead of multiplying it by x
def polynomial_features(x, degree):
    cols = [x]
    while len(cols) < degree:
        cols.append(cols[-1] * cols[-1])
    return torch.hstack(cols)

# %% wrong polynomial_features columns-stacked: TWO the range stops one power short; and stack adds a third axis
def polynomial_features(x, degree):
    powers = []
    for p in range(1, degree):
        powers.append(torch.pow(x, p))
    return torch.stack(powers, dim=1)

# %% wrong polynomial_features highest-first: highest power first, as in MATLAB's polyfit
def polynomial_features(x, degree):
    return torch.hstack([x**p for p in range(degree, 0, -1)])

# %% wrong polynomial_features squared-each-time: squares the previous column each time
def polynomial_features(x, degree):
    cols = [x]
    while len(cols) < degree:
        cols.append(cols[-1] * cols[-1])
    return torch.cat(cols, 1)

# %% wrong polynomial_features dtype: the preallocated matrix is always float32
def polynomial_features(x, degree):
    P = torch.zeros(len(x), degree)
    for j in range(1, degree + 1):
        P[:, j - 1] = x[:, 0] ** j
    return P

# %% wrong polynomial_features powers-jumbled: stacks the powers end to end and reshapes, as if column-major
def polynomial_features(x, degree):
    long_vector = torch.cat([x.pow(p + 1) for p in range(degree)])
    return long_vector.reshape(len(x), degree)

# %% wrong polynomial_features powers-from-zero+dtype: TWO powers run from 0 to degree - 1; and the result is forced to float32
def polynomial_features(x, degree):
    return torch.pow(x, torch.arange(degree)).float()

# %% wrong polynomial_features extra-division: divides by factorials, as the book does
def polynomial_features(x, degree):
    import math

    return torch.cat([x**i / math.factorial(i) for i in range(1, degree + 1)], dim=1)

# %% wrong polynomial_features squared-each-time: squares the previous column each time
def polynomial_features(x, degree):
    columns = [x]
    for _ in range(degree - 1):
        columns.append(columns[-1] * columns[-1])
    return torch.hstack(columns)

# %% wrong polynomial_features extra-axis: stack adds a third dimension
def polynomial_features(x, degree):
    return torch.stack([x**i for i in range(1, degree + 1)], dim=1)

# %% wrong polynomial_features powers-from-zero+dtype: TWO powers start at 0; and the result is always float32
def polynomial_features(x, degree):
    out = torch.zeros(len(x), degree)
    for i in range(degree):
        out[:, i] = x[:, 0] ** i
    return out

# %% wrong polynomial_features dtype: fills a float32 matrix, so the dtype of x is lost
def polynomial_features(x, degree):
    out = torch.zeros(len(x), degree)
    for p in range(1, degree + 1):
        out[:, p - 1] = x[:, 0] ** p
    return out

# %% wrong polynomial_features extra-axis+powers-from-zero: TWO the powers run from 0 to degree - 1; stack in place of cat adds an axis
def polynomial_features(x, degree):
    return torch.stack([x**i for i in range(degree)], dim=1)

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

# %% wrong polynomial_features: TWO divides by factorials as in the book; arange stops one power short
def polynomial_features(x, degree):
    powers = torch.arange(1, degree)
    return torch.pow(x, powers) / powers.cumprod(0)

# %% wrong polynomial_features off-by-one+dtype: TWO result is always float32; last column never filled
def polynomial_features(x, degree):
    out = torch.zeros(len(x), degree)
    for p in range(1, degree):
        out[:, p - 1] = x[:, 0] ** p
    return out

# %% wrong polynomial_features extra-axis: stack adds an axis where cat was needed
def polynomial_features(x, degree):
    powers = []
    for k in range(1, degree + 1):
        powers.append(x.pow(k))
    return torch.stack(powers, dim=1)

# %% wrong polynomial_features powers-from-zero: powers run from 0 to degree minus one
def polynomial_features(x, degree):
    cols = [x**i for i in range(degree)]
    return torch.cat(cols, dim=1)

# %% wrong polynomial_features dtype: fills a float32 matrix and loses the dtype
def polynomial_features(x, degree):
    out = torch.zeros(len(x), degree)
    for k in range(degree):
        out[:, k] = x[:, 0] ** (k + 1)
    return out

# %% wrong polynomial_features powers-from-zero: the powers run from 0 to degree - 1
def polynomial_features(x, degree):
    return torch.cat([x**k for k in range(degree)], dim=1)

# %% wrong polynomial_features extra-axis: stack in place of cat adds an axis
def polynomial_features(x, degree):
    return torch.stack([x**k for k in range(1, degree + 1)], dim=1)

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

# %% right bias_and_variance: point by point with the statistics module
import statistics


def bias_and_variance(predictions, truth):
    sq_bias, var = [], []
    for column, t in zip(predictions.T.tolist(), truth.tolist()):
        sq_bias.append((statistics.fmean(column) - t) ** 2)
        var.append(statistics.pvariance(column))
    return statistics.fmean(sq_bias), statistics.fmean(var)

# %% right bias_and_variance: var_mean with no correction, and mse_loss
def bias_and_variance(predictions, truth):
    spread, average = torch.var_mean(predictions, dim=0, correction=0)
    return F.mse_loss(average, truth).item(), spread.mean().item()

# %% right bias_and_variance: point by point with the statistics module
def bias_and_variance(predictions, truth):
    import statistics

    columns = predictions.T.tolist()
    b2 = [(statistics.fmean(col) - t) ** 2 for col, t in zip(columns, truth.tolist())]
    v = [statistics.pvariance(col) for col in columns]
    return statistics.fmean(b2), statistics.fmean(v)

# %% right bias_and_variance: var_mean of the misses
def bias_and_variance(predictions, truth):
    spread, miss = torch.var_mean(predictions - truth, dim=0, correction=0)
    return (miss @ miss).item() / len(truth), spread.mean().item()

# %% right bias_and_variance: var_mean with correction 0
def bias_and_variance(predictions, truth):
    v, m = torch.var_mean(predictions, dim=0, correction=0)
    return F.mse_loss(m, truth).item(), v.mean().item()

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

# %% wrong bias_and_variance sample-variance: var divides by runs - 1
def bias_and_variance(predictions, truth):
    """The squared bias and the variance, averaged over the points."""
    bias2 = ((predictions.mean(0) - truth) ** 2).mean()
    variance = predictions.var(0).mean()
    return bias2, variance

# %% wrong bias_and_variance squared-too-late: averages the bias over the points before squaring
def bias_and_variance(predictions, truth):
    f_bar = torch.mean(predictions, dim=0)
    bias = torch.mean(f_bar - truth)
    var = torch.mean((predictions - f_bar) ** 2)
    return bias.item() ** 2, var.item()

# %% wrong bias_and_variance whole-error: measures the variance around the truth, not around the mean prediction
def bias_and_variance(predictions, truth):
    runs, m = predictions.shape
    b, v = 0.0, 0.0
    for j in range(m):
        column = predictions[:, j]
        b += float(column.mean() - truth[j]) ** 2
        v += float((column - truth[j]).square().sum()) / runs
    return b / m, v / m

# %% wrong bias_and_variance bias-not-squared+variance-over-points: TWO the bias is an absolute value, not a square; and the variance is pooled over all entries
def bias_and_variance(predictions, truth):
    mean_pred = predictions.mean(dim=0)
    return (mean_pred - truth).abs().mean(), predictions.var(unbiased=False)

# %% wrong bias_and_variance squared-too-late: averages over the points before squaring the bias
def bias_and_variance(predictions, truth):
    fbar = predictions.mean(0)
    bias = (fbar - truth).mean()
    return bias**2, ((predictions - fbar) ** 2).mean()

# %% wrong bias_and_variance variance-over-points: the variance is taken about the grand mean, as np.var does
def bias_and_variance(predictions, truth):
    P, t = predictions.numpy(), truth.numpy()
    return float(((P.mean(axis=0) - t) ** 2).mean()), float(P.var())

# %% wrong bias_and_variance whole-error: the spread is measured from the truth, not from the mean prediction
def bias_and_variance(predictions, truth):
    miss = predictions - truth
    return miss.mean(0).square().mean().item(), miss.square().mean(0).mean().item()

# %% wrong bias_and_variance function-scope: averages the standard deviations and squares afterwards
def bias_and_variance(predictions, truth):
    sd, mu = torch.std_mean(predictions, dim=0, correction=0)
    return F.mse_loss(mu, truth), sd.mean() ** 2

# %% wrong bias_and_variance bias-not-squared+sample-variance: TWO the bias is an absolute value, not a square; and the variance divides by runs - 1
def bias_and_variance(predictions, truth):
    bias = (predictions.mean(dim=0) - truth).abs().mean()
    variance = predictions.var(dim=0).mean()
    return bias.item(), variance.item()

# %% wrong bias_and_variance squared-too-late: averages the bias over the points before squaring
def bias_and_variance(predictions, truth):
    mean = predictions.mean(0)
    return (mean - truth).mean() ** 2, ((predictions - mean) ** 2).mean()

# %% wrong bias_and_variance variance-over-points: one variance over all runs and points together
def bias_and_variance(predictions, truth):
    return ((predictions.mean(0) - truth) ** 2).mean(), predictions.var(unbiased=False)

# %% wrong bias_and_variance whole-error: the variance is measured around the truth
def bias_and_variance(predictions, truth):
    return ((predictions.mean(0) - truth) ** 2).mean(), ((predictions - truth) ** 2).mean()

# %% wrong bias_and_variance deviation-for-variance: the standard deviation in place of the variance
def bias_and_variance(predictions, truth):
    return F.mse_loss(predictions.mean(0), truth), predictions.std(0, unbiased=False).mean()

# %% wrong bias_and_variance bias-not-squared+sample-variance: TWO the bias is absolute and not squared; and the variance divides by runs - 1
def bias_and_variance(predictions, truth):
    return (predictions.mean(0) - truth).abs().mean(), predictions.var(0).mean()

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

# %% wrong bias_and_variance sample-variance: torch's var divides by runs - 1, unlike NumPy's
def bias_and_variance(predictions, truth):
    bias2 = ((predictions.mean(axis=0) - truth) ** 2).mean()
    return bias2, predictions.var(axis=0).mean()

# %% wrong bias_and_variance whole-error+variance-over-points: TWO total squared error taken as the bias; variance across the points instead of the runs
def bias_and_variance(predictions, truth):
    b = torch.mean((predictions - truth) ** 2)
    v = torch.mean(torch.var(predictions, dim=1, unbiased=False))
    return b.item(), v.item()

# %% wrong bias_and_variance sample-variance: variance divides by runs minus one
def bias_and_variance(predictions, truth):
    f_bar = predictions.mean(0)
    return ((f_bar - truth) ** 2).mean().item(), predictions.var(0).mean().item()

# %% wrong bias_and_variance squared-too-late+variance-over-points: TWO averages the bias before squaring; variance taken across the points
def bias_and_variance(predictions, truth):
    bias2 = (predictions.mean(dim=0) - truth).mean() ** 2
    variance = predictions.var(dim=1, unbiased=False).mean()
    return float(bias2), float(variance)

# %% wrong bias_and_variance sample-variance: the variance divides by runs minus one
def bias_and_variance(predictions, truth):
    f_bar = predictions.mean(axis=0)
    bias2 = ((f_bar - truth) ** 2).mean()
    variance = predictions.var(axis=0).mean()
    return bias2.item(), variance.item()

# %% wrong bias_and_variance sample-variance: var divides by runs - 1
def bias_and_variance(predictions, truth):
    return ((predictions.mean(0) - truth) ** 2).mean().item(), predictions.var(0).mean().item()

# %% wrong bias_and_variance squared-too-late+variance-over-points: TWO the bias is averaged before squaring; the variance is over the points
def bias_and_variance(predictions, truth):
    return (predictions.mean(0) - truth).mean().item() ** 2, predictions.var(1, unbiased=False).mean().item()

# %% right validation_split: a Boolean mask from a random sample, as in R
def validation_split(X, y, num_valid):
    held = torch.zeros(len(X), dtype=torch.bool)
    held[torch.randperm(len(X))[:num_valid]] = True
    return X[~held], y[~held], X[held], y[held]

# %% right validation_split: a boolean mask from random ranks
def validation_split(X, y, num_valid):
    held_out = torch.rand(len(X)).argsort() < num_valid
    return X[~held_out], y[~held_out], X[held_out], y[held_out]

# %% right validation_split: boolean mask from random.sample
import random


def validation_split(X, y, num_valid):
    held_out = torch.zeros(len(X), dtype=torch.bool)
    held_out[random.sample(range(len(X)), num_valid)] = True
    return X[~held_out], y[~held_out], X[held_out], y[held_out]

# %% right validation_split: R habit, a logical vector from a sample without replacement
def validation_split(X, y, num_valid):
    held = torch.rand(len(X)).argsort() < num_valid
    return X[~held], y[~held], X[held], y[held]

# %% right validation_split: a shuffled Boolean mask
def validation_split(X, y, num_valid):
    held = torch.randperm(len(y)) < num_valid
    return X[~held], y[~held], X[held], y[held]

# %% right validation_split: a boolean mask
def validation_split(X, y, num_valid):
    held = torch.randperm(len(X)) < num_valid
    return X[~held], y[~held], X[held], y[held]

# %% right validation_split: a mask from random.sample
def validation_split(X, y, num_valid):
    import random
    held = torch.zeros(len(X), dtype=torch.bool)
    held[random.sample(range(len(X)), num_valid)] = True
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

# %% wrong validation_split order-of-results: returns in scikit-learn's order
def validation_split(X, y, num_valid):
    idx = torch.randperm(X.shape[0])
    val_idx, train_idx = idx[:num_valid], idx[num_valid:]
    X_train, X_valid = X[train_idx], X[val_idx]
    y_train, y_valid = y[train_idx], y[val_idx]
    return X_train, X_valid, y_train, y_valid

# %% wrong validation_split not-shuffled: seeds inside, so every call makes the same choice
def validation_split(X, y, num_valid):
    """X_train, y_train, X_valid, y_valid, with num_valid random examples for validation."""
    torch.manual_seed(42)
    order = torch.randperm(len(y))
    X, y = X[order], y[order]
    cut = len(y) - num_valid
    return X[:cut], y[:cut], X[cut:], y[cut:]

# %% wrong validation_split rows-repeat: draws the validation rows with replacement
def validation_split(X, y, num_valid):
    n = len(X)
    valid = torch.randint(0, n, (num_valid,)).tolist()
    train = [i for i in range(n) if i not in valid]
    return X[train], y[train], X[valid], y[valid]

# %% wrong validation_split sizes-swapped+labels-mixed-up: TWO shuffles X and y separately; and gives num_valid rows to training
def validation_split(X, y, num_valid):
    n = X.size(0)
    Xs = X[torch.randperm(n)]
    ys = y[torch.randperm(n)]
    return Xs[:num_valid], ys[:num_valid], Xs[num_valid:], ys[num_valid:]

# %% wrong validation_split negative-index: R's negative indexing, meant to drop the validation rows
def validation_split(X, y, num_valid):
    idx = torch.randperm(len(X))[:num_valid]
    return X[-idx], y[-idx], X[idx], y[idx]

# %% wrong validation_split size-left-to-chance: a coin for each row, so the size is only right on average
def validation_split(X, y, num_valid):
    n = X.shape[0]
    valid = torch.rand(n) < num_valid / n
    return X[~valid], y[~valid], X[valid], y[valid]

# %% wrong validation_split neighbours-held-out: a block of neighbouring rows at a random place
def validation_split(X, y, num_valid):
    start = int(torch.randint(len(X) - num_valid + 1, (1,)))
    stop = start + num_valid
    return torch.cat([X[:start], X[stop:]]), torch.cat([y[:start], y[stop:]]), X[start:stop], y[start:stop]

# %% wrong validation_split labels-reshaped: glues y to X to shuffle, which loses the dtype and the flat shape of y
def validation_split(X, y, num_valid):
    frame = torch.column_stack([X, y])
    frame = frame[torch.randperm(len(frame))]
    valid, train = frame[:num_valid], frame[num_valid:]
    return train[:, :-1], train[:, -1:], valid[:, :-1], valid[:, -1:]

# %% wrong validation_split order-of-results+fixed-seed: TWO a fixed seed gives the same split each time; and returns in scikit-learn's order
def validation_split(X, y, num_valid):
    rng = torch.Generator().manual_seed(42)
    order = torch.randperm(len(X), generator=rng)
    va, tr = order[:num_valid], order[num_valid:]
    return X[tr], X[va], y[tr], y[va]

# %% wrong validation_split rows-repeat: draws the validation rows with replacement
def validation_split(X, y, num_valid):
    valid = torch.randint(len(X), (num_valid,))
    keep = torch.ones(len(X), dtype=torch.bool)
    keep[valid] = False
    return X[keep], y[keep], X[valid], y[valid]

# %% wrong validation_split negative-index: ~ on integer indices is not the complement
def validation_split(X, y, num_valid):
    valid = torch.randperm(len(X))[:num_valid]
    return X[~valid], y[~valid], X[valid], y[valid]

# %% wrong validation_split not-shuffled: a fixed seed gives the same split in each call
def validation_split(X, y, num_valid):
    order = torch.randperm(len(X), generator=torch.Generator().manual_seed(42))
    valid, train = order[:num_valid], order[num_valid:]
    return X[train], y[train], X[valid], y[valid]

# %% wrong validation_split size-left-to-chance: each row is drawn by chance, so the size varies
def validation_split(X, y, num_valid):
    held = torch.rand(len(X)) < num_valid / len(X)
    return X[~held], y[~held], X[held], y[held]

# %% wrong validation_split order-of-results+labels-mixed-up: TWO shuffles X but not y; and returns in scikit-learn's order
def validation_split(X, y, num_valid):
    X = X[torch.randperm(len(X))]
    return X[num_valid:], X[:num_valid], y[num_valid:], y[:num_valid]

# %% wrong validation_split order-of-results: returns the four parts in scikit-learn's order
def validation_split(X, y, num_valid):
    idx = torch.randperm(X.shape[0])
    X_train, X_val = X[idx[num_valid:]], X[idx[:num_valid]]
    y_train, y_val = y[idx[num_valid:]], y[idx[:num_valid]]
    return X_train, X_val, y_train, y_val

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

# %% wrong validation_split order-of-results: scikit-learn's return order
def validation_split(X, y, num_valid):
    perm = torch.randperm(X.size(0))
    val, tr = perm[:num_valid], perm[num_valid:]
    return X[tr], X[val], y[tr], y[val]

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

# %% wrong validation_split: validation rows drawn with replacement [effect rows-repeat]
import numpy as np

def validation_split(X, y, num_valid):
    valid = np.random.choice(len(X), num_valid).tolist()
    train = [i for i in range(len(X)) if i not in valid]
    return X[train], y[train], X[valid], y[valid]

# %% wrong validation_split sizes-swapped+fixed-seed: TWO fixed seed gives the same split each call; num_valid rows go to training
def validation_split(X, y, num_valid):
    torch.manual_seed(42)
    perm = torch.randperm(len(y))
    X, y = X[perm], y[perm]
    return X[:num_valid], y[:num_valid], X[num_valid:], y[num_valid:]

# %% wrong validation_split order-of-results: returns the parts in scikit-learn's order
def validation_split(X, y, num_valid):
    perm = torch.randperm(X.shape[0])
    val, tr = perm[:num_valid], perm[num_valid:]
    return X[tr], X[val], y[tr], y[val]

# %% wrong validation_split rows-repeat: draws the validation rows with replacement
def validation_split(X, y, num_valid):
    n = len(X)
    valid_idx = torch.randint(0, n, (num_valid,))
    train_idx = [i for i in range(n) if i not in valid_idx]
    return X[train_idx], y[train_idx], X[valid_idx], y[valid_idx]

# %% wrong validation_split order-of-results: scikit-learn's order of results
def validation_split(X, y, num_valid):
    order = torch.randperm(len(X))
    valid, train = order[:num_valid], order[num_valid:]
    return X[train], X[valid], y[train], y[valid]

# %% right k_fold_rows: a generator over shuffled fold numbers, as in R
def k_fold_rows(n, k):
    fold_id = torch.randperm(n) % k
    rows = torch.arange(n)
    for j in range(k):
        yield rows[fold_id != j], rows[fold_id == j]

# %% right k_fold_rows: deals a shuffled list out like cards, from a generator
def k_fold_rows(n, k):
    deck = torch.randperm(n).tolist()
    for player in range(k):
        hand = deck[player::k]
        yield sorted(set(deck) - set(hand)), hand

# %% right k_fold_rows: generator, with a random fold number for every row
def k_fold_rows(n, k):
    fold_of = torch.randperm(n) % k
    rows = torch.arange(n)
    for j in range(k):
        yield rows[fold_of != j], rows[fold_of == j]

# %% right k_fold_rows: R habit, a shuffled vector of fold labels
def k_fold_rows(n, k):
    fold_id = torch.randperm(n) % k
    rows = torch.arange(n)
    return [(rows[fold_id != j], rows[fold_id == j]) for j in range(k)]

# %% right k_fold_rows: gives each row a random fold number
def k_fold_rows(n, k):
    fold, rows = torch.randperm(n) % k, torch.arange(n)
    return [(rows[fold != j], rows[fold == j]) for j in range(k)]

# %% right k_fold_rows: deals random fold numbers like cards
def k_fold_rows(n, k):
    fold_of = torch.randperm(n) % k
    rows = torch.arange(n)
    return [(rows[fold_of != j], rows[fold_of == j]) for j in range(k)]

# %% right k_fold_rows: deals out fold numbers with a modulus
def k_fold_rows(n, k):
    fold = torch.randperm(n) % k
    rows = torch.arange(n)
    return [(rows[fold != j], rows[fold == j]) for j in range(k)]

# %% right k_fold_rows: a random fold number for each row
def k_fold_rows(n, k):
    fold = torch.randperm(n) % k
    return [((fold != j).nonzero().flatten(), (fold == j).nonzero().flatten()) for j in range(k)]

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

# %% wrong k_fold_rows remainder-in-one-fold: the last fold takes the whole remainder
def k_fold_rows(n, k):
    """For each of k random folds, the pair (row numbers to train on, row numbers to validate on)."""
    perm = torch.randperm(n)
    fold_size = n // k
    result = []
    for j in range(k):
        start = j * fold_size
        end = n if j == k - 1 else start + fold_size
        result.append((torch.cat([perm[:start], perm[end:]]), perm[start:end]))
    return result

# %% wrong k_fold_rows folds-drawn-apart: shuffles again for every fold, so the folds overlap
import random


def k_fold_rows(n, k):
    indices = list(range(n))
    pairs = []
    for i in range(k):
        random.shuffle(indices)
        valid = indices[i::k]
        train = [r for r in indices if r not in valid]
        pairs.append((train, valid))
    return pairs

# %% wrong k_fold_rows number-of-folds: chunk gives uneven folds, and sometimes fewer than k
def k_fold_rows(n, k):
    parts = torch.randperm(n).chunk(k)
    return [(torch.cat(parts[:j] + parts[j + 1 :]), part) for j, part in enumerate(parts)]

# %% wrong k_fold_rows rows-left-out+not-shuffled: TWO never shuffles; and the remainder rows are in no fold
def k_fold_rows(n, k):
    size = n // k
    rows = list(range(n))
    out = []
    for f in range(k):
        lo, hi = f * size, (f + 1) * size
        out.append((rows[:lo] + rows[hi:], rows[lo:hi]))
    return out

# %% wrong k_fold_rows sizes-left-to-chance: each row draws its fold independently, so the sizes are uneven
def k_fold_rows(n, k):
    fold_id = torch.randint(0, k, (n,))
    return [(torch.where(fold_id != j)[0], torch.where(fold_id == j)[0]) for j in range(k)]

# %% wrong k_fold_rows folds-drawn-apart: reshuffles for each fold, so the folds overlap
def k_fold_rows(n, k):
    def one_pair(j):
        parts = torch.randperm(n).tensor_split(k)
        return torch.cat(parts[:j] + parts[j + 1:]), parts[j]

    return list(map(one_pair, range(k)))

# %% wrong k_fold_rows remainder-in-one-fold: the last fold takes the whole remainder
def k_fold_rows(n, k):
    order = torch.randperm(n)
    edges = [j * (n // k) for j in range(k)] + [n]
    return [(torch.cat([order[:a], order[b:]]), order[a:b]) for a, b in zip(edges, edges[1:])]

# %% wrong k_fold_rows other-order: the training rows are taken from the unshuffled numbers, so they overlap the fold
def k_fold_rows(n, k):
    shuffled = torch.randperm(n)
    pairs = []
    for j in range(k):
        keep = [i for i in range(n) if i % k != j]
        pairs.append((torch.tensor(keep), shuffled[j::k]))
    return pairs

# %% wrong k_fold_rows pair-swapped+not-shuffled: TWO never shuffles; and each pair has the validation rows first
def k_fold_rows(n, k):
    result = []
    for j in range(k):
        valid = list(range(j, n, k))
        train = sorted(set(range(n)) - set(valid))
        result.append((torch.tensor(valid), torch.tensor(train)))
    return result

# %% wrong k_fold_rows remainder-in-one-fold: the last fold takes the whole remainder
def k_fold_rows(n, k):
    order, size, pairs = torch.randperm(n), n // k, []
    for j in range(k):
        start, end = j * size, n if j == k - 1 else (j + 1) * size
        pairs.append((torch.cat([order[:start], order[end:]]), order[start:end]))
    return pairs

# %% wrong k_fold_rows folds-drawn-apart: shuffles again for every fold
def k_fold_rows(n, k):
    pairs = []
    for j in range(k):
        parts = torch.randperm(n).tensor_split(k)
        pairs.append((torch.cat(parts[:j] + parts[j + 1 :]), parts[j]))
    return pairs

# %% wrong k_fold_rows number-of-folds: split takes the size of a part, not the number of parts
def k_fold_rows(n, k):
    order = torch.randperm(n)
    return [(order[~torch.isin(order, part)], part) for part in order.split(k)]

# %% wrong k_fold_rows other-order: masks shuffled places by row numbers, so training and validation overlap
def k_fold_rows(n, k):
    order, pairs = torch.randperm(n), []
    for valid in order.tensor_split(k):
        keep = torch.ones(n, dtype=torch.bool)
        keep[valid] = False
        pairs.append((order[keep], valid))
    return pairs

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

# %% wrong k_fold_rows folds-drawn-apart: reshuffles for every fold, so the folds overlap
def k_fold_rows(n, k):
    pairs = []
    for j in range(k):
        order = torch.randperm(n)
        lo, hi = j * n // k, (j + 1) * n // k
        pairs.append((torch.cat([order[:lo], order[hi:]]), order[lo:hi]))
    return pairs

# %% wrong k_fold_rows rows-left-out+not-shuffled: TWO never shuffles; the remainder rows are never validated
def k_fold_rows(n, k):
    fold_size = n // k
    idx = torch.arange(n)
    out = []
    for i in range(k):
        a, b = i * fold_size, (i + 1) * fold_size
        out.append((torch.cat((idx[:a], idx[b:])), idx[a:b]))
    return out

# %% wrong k_fold_rows number-of-folds: chunk gives uneven or too few folds
def k_fold_rows(n, k):
    folds = list(torch.randperm(n).chunk(k))
    pairs = []
    for j, valid in enumerate(folds):
        pairs.append((torch.cat(folds[:j] + folds[j + 1:]), valid))
    return pairs

# %% wrong k_fold_rows folds-drawn-apart: shuffles again for each fold
def k_fold_rows(n, k):
    result = []
    for j in range(k):
        perm = torch.randperm(n)
        lo, hi = j * n // k, (j + 1) * n // k
        result.append((torch.cat([perm[:lo], perm[hi:]]), perm[lo:hi]))
    return result

# %% wrong k_fold_rows rows-left-out+not-shuffled: TWO no shuffle; leftover rows are never validated
def k_fold_rows(n, k):
    rows = torch.arange(n)
    fold_size = n // k
    out = []
    for i in range(k):
        start = i * fold_size
        end = start + fold_size
        out.append((torch.cat((rows[:start], rows[end:])), rows[start:end]))
    return out

# %% wrong k_fold_rows remainder-in-one-fold: the last fold takes the whole remainder
def k_fold_rows(n, k):
    perm = torch.randperm(n)
    size = n // k
    pairs = []
    for j in range(k):
        lo = j * size
        hi = n if j == k - 1 else lo + size
        pairs.append((torch.cat([perm[:lo], perm[hi:]]), perm[lo:hi]))
    return pairs

# %% wrong k_fold_rows folds-drawn-apart: reshuffles for every fold, so the folds overlap
def k_fold_rows(n, k):
    result = []
    for j in range(k):
        parts = list(torch.tensor_split(torch.randperm(n), k))
        valid = parts.pop(j)
        result.append((torch.cat(parts), valid))
    return result

# %% wrong k_fold_rows not-shuffled: the rows are not shuffled
def k_fold_rows(n, k):
    folds = torch.arange(n).tensor_split(k)
    return [(torch.cat(folds[:i] + folds[i + 1:]), folds[i]) for i in range(k)]

# %% wrong k_fold_rows rows-left-out: the remainder rows are in no validation fold
def k_fold_rows(n, k):
    order, size = torch.randperm(n), n // k
    return [(torch.cat([order[: j * size], order[(j + 1) * size :]]), order[j * size : (j + 1) * size]) for j in range(k)]

# %% right cross_validate: fills a column of out-of-fold predictions
def cross_validate(fit, X, y, folds):
    oof = torch.empty_like(y)
    for tr, va in folds:
        oof[va] = fit(X[tr], y[tr])(X[va])
    return torch.mean((oof - y) ** 2).item()

# %% right cross_validate: fills one column of out-of-fold predictions
def cross_validate(fit, X, y, folds):
    oof = torch.zeros_like(y)
    for tr, va in folds:
        oof[va] = fit(X[tr], y[tr])(X[va])
    return torch.mean((oof - y) ** 2).item()

# %% right cross_validate: fills one column of out-of-fold predictions
def cross_validate(fit, X, y, folds):
    out_of_fold = torch.empty_like(y)
    for learn, held in folds:
        out_of_fold[held] = fit(X[learn], y[learn])(X[held])
    return (out_of_fold - y).pow(2).mean().item()

# %% right cross_validate: joins the out-of-fold residuals and takes one inner product
def cross_validate(fit, X, y, folds):
    r = torch.vstack([y[va] - fit(X[tr], y[tr])(X[va]) for tr, va in folds])
    return (r.T @ r).item() / len(r)

# %% right cross_validate: fills one column of out-of-fold predictions
def cross_validate(fit, X, y, folds):
    predicted = torch.full_like(y, float("nan"))
    for seen, held in folds:
        predicted[held] = fit(X[seen], y[seen])(X[held]).to(y.dtype)
    return torch.dist(predicted, y).item() ** 2 / len(y)

# %% right cross_validate: fills a column of out-of-fold predictions
def cross_validate(fit, X, y, folds):
    oof = torch.empty_like(y)
    for tr, va in folds:
        oof[va] = fit(X[tr], y[tr])(X[va])
    return ((oof - y) ** 2).mean().item()

# %% right cross_validate: fills a column of out-of-fold predictions
def cross_validate(fit, X, y, folds):
    oof = torch.empty_like(y)
    for tr, va in folds:
        oof[va] = fit(X[tr], y[tr])(X[va])
    return F.mse_loss(oof, y).item()

# %% right cross_validate: fills one column of held-out predictions
def cross_validate(fit, X, y, folds):
    held_out = torch.empty_like(y)
    for tr, va in folds:
        held_out[va] = fit(X[tr], y[tr])(X[va])
    return (held_out - y).square().mean().item()

# %% right cross_validate: fills one column of held-out predictions
def cross_validate(fit, X, y, folds):
    guess = torch.empty_like(y)
    for tr, va in folds:
        guess[va] = fit(X[tr], y[tr])(X[va])
    return F.mse_loss(guess, y).item()

# %% right cross_validate: fills a column of held-out predictions
def cross_validate(fit, X, y, folds):
    guess = torch.empty_like(y)
    for train, valid in folds:
        guess[valid] = fit(X[train], y[train])(X[valid])
    return (guess - y).square().mean()

# %% wrong cross_validate mean-of-means: averages the folds' errors without weighting them by size
def error_of(model, X, y):
    return F.mse_loss(model(X), y).item()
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

# %% wrong cross_validate weighted-by-training: weights each fold's error by the size of its training part
def error_of(model, X, y):
    return F.mse_loss(model(X), y).item()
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

# %% wrong cross_validate mean-of-means: plain mean of the folds' errors, whatever their sizes
def error_of(model, X, y):
    return F.mse_loss(model(X), y).item()
def cross_validate(fit, X, y, folds):
    errors = [error_of(fit(X[tr], y[tr]), X[va], y[va]) for tr, va in folds]
    return sum(errors) / len(errors)

# %% wrong cross_validate fitted-on-all: fits on all the rows, including the validation fold
def cross_validate(fit, X, y, folds):
    """The mean squared error when each example is predicted by the model that did not train on it."""
    sse = 0.0
    for train_rows, valid_rows in folds:
        model = fit(X, y)
        pred = model(X[valid_rows])
        sse += ((pred - y[valid_rows]) ** 2).sum().item()
    return sse / len(X)

# %% wrong cross_validate halved: keeps the half of chapter 01's loss
def squared_loss(y_hat, y):
    return (y_hat - y.reshape(y_hat.shape)) ** 2 / 2


def cross_validate(fit, X, y, folds):
    losses = []
    for fold in folds:
        net = fit(X[fold[0]], y[fold[0]])
        losses.append(squared_loss(net(X[fold[1]]), y[fold[1]]))
    return float(torch.cat(losses).mean())

# %% wrong cross_validate pair-swapped+root-taken: TWO unpacks each pair the wrong way round; and returns the root of the error
def error_of(model, X, y):
    return F.mse_loss(model(X), y).item()
def cross_validate(fit, X, y, folds):
    total, count = 0, 0
    for valid, train in folds:
        model = fit(X[train], y[train])
        total += error_of(model, X[valid], y[valid]) * len(valid)
        count += len(valid)
    return (total / count) ** 0.5

# %% wrong cross_validate weighted-by-training: weights each fold's error by the size of its training part
def error_of(model, X, y):
    return F.mse_loss(model(X), y).item()
def cross_validate(fit, X, y, folds):
    errs = [error_of(fit(X[tr], y[tr]), X[va], y[va]) for tr, va in folds]
    weights = [len(tr) for tr, va in folds]
    return sum(e * w for e, w in zip(errs, weights)) / sum(weights)

# %% wrong cross_validate order-lost: compares predictions in fold order with labels in the original order
def cross_validate(fit, X, y, folds):
    preds = []
    for tr, va in folds:
        model = fit(X[tr], y[tr])
        preds.append(model(X[va]))
    return F.mse_loss(torch.cat(preds), y).item()

# %% wrong cross_validate fixed-function: ignores the function it is given and always calls fit_linear
def error_of(model, X, y):
    return F.mse_loss(model(X), y).item()
def fit_linear(X, y):
    centre, level = X.mean(0), y.mean()
    w = torch.linalg.lstsq(X - centre, y - level, driver="gelsd").solution
    return lambda rows: (rows - centre) @ w + level
def cross_validate(fit, X, y, folds):
    sse = 0.0
    for tr, va in folds:
        sse += len(va) * error_of(fit_linear(X[tr], y[tr]), X[va], y[va])
    return sse / len(y)

# %% wrong cross_validate broadcast: a flat vector of predictions is broadcast against the column y
def cross_validate(fit, X, y, folds):
    yhat = torch.zeros(len(y), dtype=y.dtype)
    for tr, va in folds:
        yhat[va] = fit(X[tr], y[tr])(X[va]).flatten()
    return ((yhat - y) ** 2).mean().item()

# %% wrong cross_validate fitted-on-all+halved: TWO fits once on all the rows; and halves the squared error
def cross_validate(fit, X, y, folds):
    model = fit(X, y)
    total = 0.0
    for _, va in folds:
        total += (0.5 * (model(X[va]) - y[va]) ** 2).sum().item()
    return total / len(X)

# %% wrong cross_validate order-lost: compares predictions in fold order with y in its own order
def cross_validate(fit, X, y, folds):
    predictions = [fit(X[train], y[train])(X[valid]) for train, valid in folds]
    return F.mse_loss(torch.cat(predictions), y).item()

# %% wrong cross_validate fixed-function: calls fit_linear and ignores the argument fit
def error_of(model, X, y):
    return F.mse_loss(model(X), y).item()
def fit_linear(X, y):
    centre, level = X.mean(0), y.mean()
    w = torch.linalg.lstsq(X - centre, y - level, driver="gelsd").solution
    return lambda rows: (rows - centre) @ w + level
def cross_validate(fit, X, y, folds):
    total = 0.0
    for train, valid in folds:
        model = fit_linear(X[train], y[train])
        total += error_of(model, X[valid], y[valid]) * len(valid)
    return total / len(y)

# %% wrong cross_validate weighted-by-training: weights each fold by the size of its training part
def error_of(model, X, y):
    return F.mse_loss(model(X), y).item()
def cross_validate(fit, X, y, folds):
    total, count = 0.0, 0
    for train, valid in folds:
        total += error_of(fit(X[train], y[train]), X[valid], y[valid]) * len(train)
        count += len(train)
    return total / count

# %% wrong cross_validate divided-by-folds: divides the sum of squares by the number of folds
def cross_validate(fit, X, y, folds):
    total = 0.0
    for train, valid in folds:
        total += ((fit(X[train], y[train])(X[valid]) - y[valid]) ** 2).sum().item()
    return total / len(folds)

# %% wrong cross_validate fitted-on-all+halved: TWO fits on all the rows; and keeps chapter 01's half
def cross_validate(fit, X, y, folds):
    total = 0.0
    for train, valid in folds:
        model = fit(X, y)
        total += ((model(X[valid]) - y[valid]) ** 2 / 2).sum().item()
    return total / len(y)

# %% wrong cross_validate order-lost: joins the predictions in fold order and compares them with y in its own order
def cross_validate(fit, X, y, folds):
    preds = []
    for train_rows, valid_rows in folds:
        model = fit(X[train_rows], y[train_rows])
        preds.append(model(X[valid_rows]))
    return F.mse_loss(torch.cat(preds), y).item()

# %% wrong cross_validate weighted-by-training: weights each fold's error by the size of its training part
def error_of(model, X, y):
    return F.mse_loss(model(X), y).item()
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

# %% wrong cross_validate order-lost: compares predictions in fold order with y in its original order
def cross_validate(fit, X, y, folds):
    preds = []
    for train_rows, valid_rows in folds:
        model = fit(X[train_rows], y[train_rows])
        preds.append(model(X[valid_rows]))
    return ((torch.cat(preds) - y) ** 2).mean().item()

# %% wrong cross_validate fixed-function: calls fit_linear and ignores the fit argument
def fit_linear(X, y):
    centre, level = X.mean(0), y.mean()
    w = torch.linalg.lstsq(X - centre, y - level, driver="gelsd").solution
    return lambda rows: (rows - centre) @ w + level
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

# %% wrong cross_validate mean-of-means: unweighted mean of unequal folds
def cross_validate(fit, X, y, folds):
    scores = []
    for train_rows, valid_rows in folds:
        model = fit(X[train_rows], y[train_rows])
        scores.append(F.mse_loss(model(X[valid_rows]), y[valid_rows]).item())
    return sum(scores) / len(scores)

# %% wrong cross_validate fitted-on-all+last-fold-only: TWO fits on all the rows; total overwritten in each fold
def cross_validate(fit, X, y, folds):
    total = 0
    for train, valid in folds:
        model = fit(X, y)
        total = ((model(X[valid]) - y[valid]) ** 2).sum()
    return float(total / len(X))

# %% wrong cross_validate fitted-on-all: fits on all the rows
def cross_validate(fit, X, y, folds):
    total = 0.0
    for train, valid in folds:
        model = fit(X, y)
        total += ((model(X[valid]) - y[valid]) ** 2).sum().item()
    return total / len(X)

# %% wrong cross_validate halved+mean-of-means: TWO keeps the half; averages the folds without weights
def cross_validate(fit, X, y, folds):
    errors = []
    for train, valid in folds:
        model = fit(X[train], y[train])
        errors.append(((model(X[valid]) - y[valid]) ** 2 / 2).mean().item())
    return sum(errors) / len(errors)

# %% right gaussian_prior_steps: written with the variance as a named quantity
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    v = tau**2
    density = sympy.exp(-w**2 / (2 * v)) / sympy.sqrt(2 * sympy.pi * v)
    minus_log = d * sympy.log(2 * sympy.pi * v) / 2 + Q / (2 * v)
    objective = n * L / sigma**2 + Q / (2 * v)
    return density, minus_log, objective, (sigma / tau) ** 2 / n

# %% right gaussian_prior_steps: written through the two variances, with lambda as a ratio
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    from sympy import exp, log, pi, sqrt

    prior_var, noise_var = tau**2, sigma**2
    density = exp(-w**2 / prior_var / 2) / sqrt(2 * pi * prior_var)
    minus_log = (d * log(2 * pi * prior_var) + Q / prior_var) / 2
    c = n / noise_var
    return density, minus_log, c * L + Q / prior_var / 2, (1 / prior_var) / c

# %% right gaussian_prior_steps: written with the variance, logarithms split
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    v = tau**2
    half = sympy.Rational(1, 2)
    penalty = half * Q / v
    return [
        sympy.exp(-half * w**2 / v) / (tau * sympy.sqrt(2 * sympy.pi)),
        d * sympy.log(tau) + half * d * sympy.log(2 * sympy.pi) + penalty,
        penalty + L * n / sigma**2,
        sigma**2 / v / n,
    ]

# %% right gaussian_prior_steps: works with the variance, and lets SymPy read off lambda
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    half, v = sympy.Rational(1, 2), tau**2
    density = sympy.exp(-half * w**2 / v) / (tau * sympy.sqrt(2 * sympy.pi))
    minus_log = half * (d * sympy.log(2 * sympy.pi * v) + Q / v)
    target = n * L / sigma**2 + half * Q / v
    return density, minus_log, target, 2 * target.diff(Q) / target.diff(L)

# %% right gaussian_prior_steps: written with the precision
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    precision = tau**-2
    density = sympy.sqrt(precision / (2 * sympy.pi)) * sympy.exp(-precision * w * w / 2)
    prior = (precision * Q + d * sympy.log(2 * sympy.pi)) / 2 + d * sympy.log(tau)
    return [density, prior, n * L * sigma**-2 + precision * Q / 2, precision * sigma**2 / n]

# %% right gaussian_prior_steps: written with the variance
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    v = tau**2
    density = 1 / sympy.sqrt(2 * sympy.pi * v) * sympy.exp(-w * w / v / 2)
    prior = (d * sympy.log(2 * sympy.pi * v) + Q / v) / 2
    return density, prior, (2 * n * L * v + Q * sigma**2) / (2 * v * sigma**2), sigma**2 / v / n

# %% right gaussian_prior_steps: written with the variance, in a list
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    v = tau**2
    return [
        sympy.exp(-w**2 / (2 * v)) / sympy.sqrt(2 * sympy.pi * v),
        (d * sympy.log(2 * sympy.pi * v) + Q / v) / 2,
        n * L / sigma**2 + Q / (2 * v),
        sigma**2 / (n * v),
    ]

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

# %% wrong gaussian_prior_steps constant-not-d-times: the constant of step 2 is not multiplied by d
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    """One weight's density, minus the log of the whole prior, what we minimise, and lambda."""
    step1 = 1 / (tau * sympy.sqrt(2 * sympy.pi)) * sympy.exp(-(w**2) / (2 * tau**2))
    step2 = sympy.log(tau * sympy.sqrt(2 * sympy.pi)) + Q / (2 * tau**2)
    step3 = n / sigma**2 * L + Q / (2 * tau**2)
    step4 = sigma**2 / (n * tau**2)
    return step1, step2, step3, step4

# %% wrong gaussian_prior_steps half-in-decay: lambda keeps the half that belongs to the penalty
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    from sympy import exp, log, pi, sqrt

    c = tau * sqrt(2 * pi)
    density = exp(-w * w / (2 * tau * tau)) / c
    neg_log_prior = d * log(c) + Q / (2 * tau * tau)
    objective = n * L / sigma**2 + Q / (2 * tau * tau)
    lam = sigma**2 / (2 * n * tau**2)
    return density, neg_log_prior, objective, lam

# %% wrong gaussian_prior_steps brackets: missing brackets put tau squared in the numerator of the density's exponent
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    a = sympy.exp(-w**2 / 2 * tau**2) / (sympy.sqrt(2 * sympy.pi) * tau)
    b = d * sympy.log(sympy.sqrt(2 * sympy.pi) * tau) + Q / (2 * tau**2)
    c = (n * L) / (sigma**2) + Q / (2 * tau**2)
    e = (sigma / tau) ** 2 / n
    return a, b, c, e

# %% wrong gaussian_prior_steps constants-kept+upside-down: TWO step 3 keeps the prior's constant; and lambda is upside down
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    norm = tau * sympy.sqrt(2 * sympy.pi)
    prior = sympy.exp(-(w**2) / (2 * tau**2)) / norm
    nlp = Q / (2 * tau**2) + d * sympy.log(norm)
    total = n * L / sigma**2 + nlp
    return prior, nlp, total, n * tau**2 / sigma**2

# %% wrong gaussian_prior_steps constant-not-d-times: the normalising constant is counted once, not d times
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    pen = Q / (2 * tau**2)
    return sympy.exp(-w**2 / (2 * tau**2)) / c, sympy.log(c) + pen, n * L / sigma**2 + pen, sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps half-twice: halves the likelihood term again, although L has its half
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    step1 = sympy.exp(-w**2 / (2 * tau**2)) / c
    step2 = d * sympy.log(c) + Q / (2 * tau**2)
    step3 = n * L / (2 * sigma**2) + Q / (2 * tau**2)
    step4 = 2 * sigma**2 / (n * tau**2)
    return step1, step2, step3, step4

# %% wrong gaussian_prior_steps not-rescaled: reads lambda from the penalty without dividing by the factor of L
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    prior = sympy.exp(-(w / tau) ** 2 / 2) / sympy.sqrt(2 * sympy.pi) / tau
    nlp = d * sympy.log(tau) + d * sympy.log(2 * sympy.pi) / 2 + Q / tau**2 / 2
    objective = L * n / sigma**2 + Q / tau**2 / 2
    return [prior, nlp, objective, 1 / tau**2]

# %% wrong gaussian_prior_steps constant-incomplete+upside-down: TWO step 2 drops the 2 pi term; and lambda is upside down
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    one = sympy.exp(-w**2 / (2 * tau**2)) / (tau * sympy.sqrt(2 * sympy.pi))
    two = d * sympy.log(tau) + Q / (2 * tau**2)
    three = n * L / sigma**2 + Q / (2 * tau**2)
    return one, two, three, n * tau**2 / sigma**2

# %% wrong gaussian_prior_steps brackets: step 2 multiplies the Q term by d too
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    density = sympy.exp(-(w**2) / (2 * tau**2)) / c
    prior = d * (sympy.log(c) + Q / (2 * tau**2))
    return density, prior, n * L / sigma**2 + Q / (2 * tau**2), sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps sum-squared-again: squares Q, which is a sum of squares already
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    density = sympy.exp(-(w**2) / (2 * tau**2)) / c
    penalty = Q**2 / (2 * tau**2)
    return density, d * sympy.log(c) + penalty, n * L / sigma**2 + penalty, sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps brackets: no brackets around the exponent's denominator
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    density = sympy.exp(-w**2 / 2 * tau**2) / c
    penalty = Q / (2 * tau**2)
    return density, d * sympy.log(c) + penalty, n * L / sigma**2 + penalty, sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps half-twice: halves L a second time, and carries that into lambda
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    density = sympy.exp(-(w**2) / (2 * tau**2)) / c
    penalty = Q / (2 * tau**2)
    return density, d * sympy.log(c) + penalty, n * L / (2 * sigma**2) + penalty, 2 * sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps constant-not-d-times+no-n: TWO step 2's constant is not multiplied by d; and lambda lacks n
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    density = sympy.exp(-(w**2) / (2 * tau**2)) / c
    penalty = Q / (2 * tau**2)
    return density, sympy.log(c) + penalty, n * L / sigma**2 + penalty, sigma**2 / tau**2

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

# %% wrong gaussian_prior_steps constant-sign+half-in-decay: TWO sign of the constant in step 2; lambda keeps the half
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    norm = 1 / (tau * sympy.sqrt(2 * sympy.pi))
    prior = norm * sympy.exp(-w**2 / (2 * tau**2))
    neg_log = d * sympy.log(norm) + Q / (2 * tau**2)
    objective = n * L / sigma**2 + Q / (2 * tau**2)
    lam = sigma**2 / (2 * n * tau**2)
    return prior, neg_log, objective, lam

# %% wrong gaussian_prior_steps no-n: lambda lacks the division by n
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    one = sympy.exp(-w**2 / (2 * tau**2)) / (tau * sympy.sqrt(2 * sympy.pi))
    two = d * sympy.log(tau * sympy.sqrt(2 * sympy.pi)) + Q / (2 * tau**2)
    three = n * L / sigma**2 + Q / (2 * tau**2)
    four = sigma**2 / tau**2
    return one, two, three, four

# %% wrong gaussian_prior_steps constant-not-d-times+half-twice: TWO prior's constant left out of step 2; halves L a second time
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    density = 1 / (tau * sympy.sqrt(2 * sympy.pi)) * sympy.exp(-w**2 / (2 * tau**2))
    prior = Q / (2 * tau**2)
    objective = n * L / (2 * sigma**2) + prior
    return density, prior, objective, 2 * sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps no-n: lambda lacks the division by n
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    norm = tau * sympy.sqrt(2 * sympy.pi)
    one = sympy.exp(-w**2 / (2 * tau**2)) / norm
    two = d * sympy.log(norm) + Q / (2 * tau**2)
    three = n * L / sigma**2 + Q / (2 * tau**2)
    four = sigma**2 / tau**2
    return one, two, three, four

# %% wrong gaussian_prior_steps constant-not-d-times: step 2 has the constant once and not d times
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    return sympy.exp(-(w**2) / (2 * tau**2)) / c, sympy.log(c) + Q / (2 * tau**2), n * L / sigma**2 + Q / (2 * tau**2), sigma**2 / (n * tau**2)

# %% right penalised_loss: inner products, as in MATLAB
def penalised_loss(X, y, w, b, decay):
    m = X.shape[0]
    r = X @ w + b - y
    J = r.T @ r / (2 * m) + decay / 2 * (w.T @ w)
    return J.squeeze()

# %% right penalised_loss: two dot products, halved together
def penalised_loss(X, y, w, b, decay):
    r = (X @ w + b - y).flatten()
    v = w.flatten()
    return 0.5 * (r.dot(r) / r.numel() + decay * v.dot(v))

# %% right penalised_loss: one half in front of both terms
def penalised_loss(X, y, w, b, decay):
    fit_term = F.mse_loss(torch.addmm(b, X, w), y)
    flat = w.flatten()
    return 0.5 * (fit_term + decay * flat.dot(flat))

# %% right penalised_loss: MATLAB-like inner products, with the half taken out
def penalised_loss(X, y, w, b, decay):
    r = X @ w + b - y
    J = (r.T @ r / X.shape[0] + decay * (w.T @ w)) / 2
    return J.squeeze()

# %% right penalised_loss: inner products, and one half for both terms
def penalised_loss(X, y, w, b, decay):
    r = torch.addmm(b, X, w) - y
    return (r.T @ r / len(r) + decay * w.T @ w).squeeze() / 2

# %% right penalised_loss: inner products, one common half
def penalised_loss(X, y, w, b, decay):
    r = X @ w + b - y
    return 0.5 * (r.T @ r / len(X) + decay * w.T @ w).squeeze()

# %% right penalised_loss: mse_loss and a dot product, halved together
def penalised_loss(X, y, w, b, decay):
    v = w.flatten()
    return (F.mse_loss(X @ w + b, y) + decay * torch.dot(v, v)) / 2

# %% right penalised_loss: mse_loss, with one half for both terms
def penalised_loss(X, y, w, b, decay):
    return (F.mse_loss(X @ w + b, y) + decay * w.square().sum()) / 2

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

# %% wrong penalised_loss half-missing: the data term has no half
def penalised_loss(X, y, w, b, decay):
    """The mean loss, plus the penalty on the weights."""
    loss = nn.MSELoss()
    return loss(X @ w + b, y) + decay / 2 * torch.sum(w**2)

# %% wrong penalised_loss not-squared: the norm is not squared
def penalised_loss(X, y, w, b, decay):
    y_hat = torch.matmul(X, w) + b
    L = ((y_hat - y) ** 2 / 2).mean()
    penalty = (decay / 2) * torch.norm(w)
    return L + penalty

# %% wrong penalised_loss penalty-averaged: divides the penalty by n too
def penalised_loss(X, y, w, b, decay):
    m = len(y)
    err = X @ w + b - y
    return (err.pow(2).sum() + decay * w.pow(2).sum()) / (2 * m)

# %% wrong penalised_loss bias-decays+summed-loss: TWO sums the data term instead of averaging; and penalises the bias
def l2_penalty(params):
    return sum(p.pow(2).sum() for p in params) / 2


def penalised_loss(X, y, w, b, decay):
    residual = y - (X @ w + b)
    return 0.5 * residual.square().sum() + decay * l2_penalty([w, b])

# %% wrong penalised_loss penalty-averaged: divides the penalty by n too, as another course does
def penalised_loss(X, y, w, b, decay):
    m = len(y)
    return (torch.sum((X @ w + b - y) ** 2) + decay * torch.sum(w**2)) / (2 * m)

# %% wrong penalised_loss off-by-one: skips the first weight, as if it were the intercept
def penalised_loss(X, y, w, b, decay):
    fit = F.mse_loss(X @ w + b, y) / 2
    return fit + decay / 2 * w[1:].square().sum()

# %% wrong penalised_loss penalty-untracked: the penalty is a Python number, so it has no gradient
def penalised_loss(X, y, w, b, decay):
    Q = sum(v * v for v in w.flatten().tolist())
    return 0.5 * ((X @ w + b - y) ** 2).mean() + 0.5 * decay * Q

# %% wrong penalised_loss square-of-sum: squares the sum of the weights instead of summing the squares
def penalised_loss(X, y, w, b, decay):
    e = y - (X.mm(w) + b)
    return torch.mean(e**2) / 2 + decay / 2 * torch.sum(w) ** 2

# %% wrong penalised_loss half-missing+not-squared: TWO the data loss has no half; and the norm is not squared
def penalised_loss(X, y, w, b, decay):
    return nn.MSELoss()(X @ w + b, y) + decay / 2 * torch.linalg.norm(w)

# %% wrong penalised_loss not-squared: the norm is not squared
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) / 2 + decay / 2 * torch.norm(w, 2)

# %% wrong penalised_loss square-of-sum: squares the sum of the weights
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) / 2 + decay / 2 * torch.sum(w) ** 2

# %% wrong penalised_loss penalty-averaged: divides the penalty by n too, as another course does
def penalised_loss(X, y, w, b, decay):
    return (((X @ w + b - y) ** 2).sum() + decay * (w**2).sum()) / (2 * len(X))

# %% wrong penalised_loss penalty-untracked: the penalty uses w.data and gets no gradient
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) / 2 + decay / 2 * w.data.pow(2).sum()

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

# %% wrong penalised_loss not-squared: uses the norm without squaring it
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) / 2 + decay / 2 * torch.norm(w)

# %% wrong penalised_loss penalty-averaged: averages the squared weights instead of summing them
def penalised_loss(X, y, w, b, decay):
    data_term = torch.mean((X @ w + b - y) ** 2) / 2
    reg_term = torch.mean(w**2) / 2
    return data_term + decay * reg_term

# %% wrong penalised_loss penalty-untracked: item() cuts the penalty out of the gradient
def penalised_loss(X, y, w, b, decay):
    Q = w.pow(2).sum().item()
    L = 0.5 * (torch.matmul(X, w) + b - y).pow(2).mean()
    return L + 0.5 * decay * Q

# %% wrong penalised_loss half-missing+bias-decays: TWO no half on the mean loss; penalises the bias too
def penalised_loss(X, y, w, b, decay):
    l2 = sum((p**2).sum() for p in (w, b))
    return nn.MSELoss()(X @ w + b, y) + decay * l2 / 2

# %% wrong penalised_loss not-squared: norm is not squared
def penalised_loss(X, y, w, b, decay):
    """The mean loss, plus the penalty on the weights."""
    L = ((X @ w + b - y) ** 2 / 2).mean()
    return L + decay / 2 * torch.norm(w)

# %% wrong penalised_loss undefined-name: calls chapter 1's functions, which this notebook does not have
def penalised_loss(X, y, w, b, decay):
    return squared_loss(linreg(X, w, b), y).mean() + 0.5 * decay * w.pow(2).sum()

# %% wrong penalised_loss bias-decays+half-missing: TWO mean loss has no half; bias penalised too
def penalised_loss(X, y, w, b, decay):
    mse = F.mse_loss(X @ w + b, y)
    penalty = (w**2).sum() + (b**2).sum()
    return mse + (decay / 2) * penalty

# %% wrong penalised_loss not-squared: the norm is not squared
def penalised_loss(X, y, w, b, decay):
    L = (0.5 * (X @ w + b - y) ** 2).mean()
    return L + decay / 2 * torch.norm(w)

# %% wrong penalised_loss penalty-averaged: the penalty is a mean instead of a sum
def penalised_loss(X, y, w, b, decay):
    r = X @ w + b - y
    return torch.mean(r**2) / 2 + decay * torch.mean(w**2) / 2

# %% wrong penalised_loss not-squared: the norm is not squared
def penalised_loss(X, y, w, b, decay):
    return ((X @ w + b - y) ** 2).mean() / 2 + decay / 2 * torch.norm(w)

# %% wrong penalised_loss bias-decays+half-missing: TWO the loss has no half; the bias is penalised
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) + decay / 2 * ((w**2).sum() + (b**2).sum())

# %% right ridge_solution: centres the data, then recovers the bias from the means
def ridge_solution(X, y, decay):
    n, d = X.shape
    xbar, ybar = X.mean(0), y.mean(0)
    Z = X - xbar
    w = torch.linalg.solve(Z.T @ Z + n * decay * torch.eye(d, dtype=X.dtype), Z.T @ (y - ybar))
    return w, ybar - xbar @ w

# %% right ridge_solution: centres the data, and recovers the bias from the means
def ridge_solution(X, y, decay):
    n, d = X.shape
    xbar, ybar = X.mean(0), y.mean(0)
    Xc = X - xbar
    S = Xc.T @ Xc / n
    beta = torch.linalg.solve(S + decay * torch.eye(d, dtype=X.dtype), Xc.T @ (y - ybar) / n)
    return beta, ybar - xbar @ beta

# %% right ridge_solution: centres the data and recovers the bias from the means
def ridge_solution(X, y, decay):
    x_bar, y_bar = X.mean(dim=0), y.mean(dim=0)
    Z = X - x_bar
    gram = Z.T @ Z / len(X)
    gram.diagonal().add_(decay)
    w = torch.linalg.solve(gram, Z.T @ (y - y_bar) / len(X))
    return w, y_bar - x_bar @ w

# %% right ridge_solution: centres the data and shrinks the singular values
def ridge_solution(X, y, decay):
    xbar, ybar = X.mean(0), y.mean(0)
    U, s, Vh = torch.linalg.svd(X - xbar, full_matrices=False)
    shrink = s / (s**2 + len(X) * decay)
    w = Vh.T @ (shrink[:, None] * (U.T @ (y - ybar)))
    return w, ybar - xbar @ w

# %% right ridge_solution: the SVD of the centred features
def ridge_solution(X, y, decay):
    U, s, Vh = torch.linalg.svd(X - X.mean(0), full_matrices=False)
    w = Vh.T @ ((s / (s * s + len(X) * decay))[:, None] * (U.T @ (y - y.mean())))
    return w, (y - X @ w).mean(0)

# %% right ridge_solution: centres the data and finds the bias afterwards
def ridge_solution(X, y, decay):
    n, d = X.shape
    mx, my = X.mean(0), y.mean(0)
    Xc = X - mx
    w = torch.linalg.solve(Xc.T @ Xc / n + decay * torch.eye(d, dtype=X.dtype), Xc.T @ (y - my) / n)
    return w, my - mx @ w

# %% right ridge_solution: centres the data and recovers the bias from the means
def ridge_solution(X, y, decay):
    n, d = X.shape
    mu, ybar = X.mean(0), y.mean(0)
    Z = X - mu
    w = torch.linalg.solve(Z.T @ Z / n + decay * torch.eye(d, dtype=X.dtype), Z.T @ (y - ybar) / n)
    return w, ybar - mu @ w

# %% right ridge_solution: centres the data instead of adding ones
def ridge_solution(X, y, decay):
    n, d = X.shape
    Xc = X - X.mean(0)
    w = torch.linalg.solve(Xc.T @ Xc / n + decay * torch.eye(d, dtype=X.dtype), Xc.T @ (y - y.mean()) / n)
    return w, y.mean(0) - X.mean(0) @ w

# %% right ridge_solution: least squares on added rows
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.vstack([F.pad(X, (0, 1), value=1.0), (n * decay) ** 0.5 * torch.eye(d, d + 1, dtype=X.dtype)])
    theta = torch.linalg.solve(A.T @ A, A[:n].T @ y)
    return theta[:d], theta[d]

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

# %% wrong ridge_solution no-n: leaves out the factor n
def ridge_solution(X, y, decay):
    """The w and b with the smallest penalised loss."""
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1, dtype=X.dtype)], dim=1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[d, d] = 0
    theta = torch.linalg.solve(A.T @ A + decay * D, A.T @ y)
    return theta[:d], theta[d]

# %% wrong ridge_solution wrong-entry-free: zeroes the first diagonal entry although the ones are the last column
def ridge_solution(X, y, decay):
    A = torch.hstack((X, torch.ones_like(y)))
    D = torch.eye(A.shape[1]).to(X.dtype)
    D[0][0] = 0.0
    lhs = A.t().mm(A) + len(X) * decay * D
    rhs = A.t().mm(y)
    theta = torch.inverse(lhs).mm(rhs)
    w = theta[:-1]
    b = theta[-1]
    return w, b

# %% wrong ridge_solution bias-shape: b has shape (1, 1)
def ridge_solution(X, y, decay):
    n, d = X.size()
    A = F.pad(X, (0, 1), value=1.0)
    D = torch.diag(torch.tensor([1.0] * d + [0.0], dtype=X.dtype))
    w, b = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y).split([d, 1])
    return w, b

# %% wrong ridge_solution bias-decays: TWO penalises the bias; and converts everything to float32
def ridge_solution(X, y, decay):
    X, y = X.float(), y.float()
    n = X.shape[0]
    A = torch.cat((X, torch.ones(n, 1)), 1)
    I = torch.eye(A.shape[1])
    sol = torch.linalg.solve(A.T @ A + n * decay * I, A.T @ y)
    return sol[:-1], sol[-1]

# %% wrong ridge_solution wrong-entry-free: the ones come first, but the last diagonal entry is the one set to zero
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.hstack([X.new_ones(n, 1), X])
    D = torch.eye(d + 1, dtype=X.dtype)
    D[-1, -1] = 0
    beta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return beta[1:], beta[0]

# %% wrong ridge_solution mean-as-bias: centres, but returns the mean label as the bias
def ridge_solution(X, y, decay):
    n, d = X.shape
    Xc, yc = X - X.mean(0), y - y.mean()
    w = torch.linalg.solve(Xc.T @ Xc / n + decay * torch.eye(d, dtype=X.dtype), Xc.T @ yc / n)
    return w, y.mean(0)

# %% wrong ridge_solution added-to-every-row: D is a vector, which is broadcast onto every row
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = F.pad(X, (0, 1), value=1.0)
    D = torch.tensor([1.0] * d + [0.0], dtype=X.dtype)
    theta = torch.linalg.pinv(A.T @ A + n * decay * D) @ A.T @ y
    return theta[:d], theta[d]

# %% wrong ridge_solution missing-root: the extra rows for least squares lack the square root
def ridge_solution(X, y, decay):
    n, d = X.shape
    top = torch.cat([X, X.new_ones(n, 1)], 1)
    bottom = n * decay * torch.eye(d, d + 1, dtype=X.dtype)
    rhs = torch.cat([y, y.new_zeros(d, 1)])
    theta = torch.linalg.lstsq(torch.cat([top, bottom]), rhs).solution
    return theta[:-1], theta[-1]

# %% wrong ridge_solution bias-decays+no-n: TWO leaves out the factor n; and penalises the bias
def ridge_solution(X, y, decay):
    A = torch.column_stack([X, torch.ones_like(y)])
    I = torch.eye(A.shape[1], dtype=A.dtype)
    theta = torch.inverse(A.T @ A + decay * I) @ (A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong ridge_solution wrong-entry-free: D[-1:] with the ones in the first column frees the wrong parameter
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X.new_ones(n, 1), X], 1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[-1:] = 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta[1:], theta[0]

# %% wrong ridge_solution added-to-every-row: D is a vector, and is added to every row
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, X.new_ones(n, 1)], 1)
    D = torch.ones(d + 1, dtype=X.dtype)
    D[-1] = 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong ridge_solution one-side-divided: divides only the left side by n
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, X.new_ones(n, 1)], 1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[-1, -1] = 0
    theta = torch.linalg.solve(A.T @ A / n + decay * D, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong ridge_solution no-ones: solves without centring, and fits the bias afterwards
def ridge_solution(X, y, decay):
    n, d = X.shape
    w = torch.linalg.solve(X.T @ X + n * decay * torch.eye(d, dtype=X.dtype), X.T @ y)
    return w, (y - X @ w).mean(0)

# %% wrong ridge_solution bias-decays+no-n: TWO the factor n is missing; and the bias is penalised
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, X.new_ones(n, 1)], 1)
    theta = torch.inverse(A.T @ A + decay * torch.eye(d + 1, dtype=X.dtype)) @ A.T @ y
    return theta[:-1], theta[-1]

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

# %% wrong ridge_solution no-n: textbook formula without the factor n
def ridge_solution(X, y, decay):
    A = torch.cat([X, torch.ones_like(y)], 1)
    D = torch.eye(A.shape[1], dtype=X.dtype)
    D[-1, -1] = 0
    theta = torch.inverse(A.T @ A + decay * D) @ A.T @ y
    return theta[:-1], theta[-1]

# %% wrong ridge_solution wrong-entry-free: ones column is first but D frees the last entry
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.hstack((torch.ones(n, 1, dtype=X.dtype), X))
    D = torch.diag(torch.tensor([1.0] * d + [0.0], dtype=X.dtype))
    beta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return beta[1:], beta[0]

# %% wrong ridge_solution mean-as-bias: takes the mean label as bias without correcting for the feature means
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

# %% wrong ridge_solution no-n: decay not multiplied by n
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1, dtype=X.dtype)], 1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[d, d] = 0
    theta = torch.linalg.solve(A.T @ A + decay * D, A.T @ y)
    return theta[:d], theta[d]

# %% wrong ridge_solution bias-decays: bias penalised, because == was typed for =
def ridge_solution(X, y, decay):
    """The w and b with the smallest penalised loss."""
    A = torch.hstack([X, torch.ones_like(y)])
    D = torch.eye(A.shape[1], dtype=X.dtype)
    D[-1, -1] == 0
    theta = torch.linalg.solve(A.T @ A + len(X) * decay * D, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong ridge_solution bias-decays: D[-1, -1] is compared with zero instead of set, so the bias is penalised
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1, dtype=X.dtype)], dim=1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[-1, -1] == 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta[:d], theta[d]

# %% wrong ridge_solution wrong-entry-free: D has its zero in the wrong corner, so the first weight is spared and the bias penalised
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1, dtype=X.dtype)], 1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[0, 0] = 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta[:-1], theta[-1]

# %% right decaying_sgd: one group for each parameter, chosen by its number of axes
def decaying_sgd(net, lr, decay):
    groups = [dict(params=[p], weight_decay=decay if p.ndim > 1 else 0.0) for p in net.parameters()]
    return torch.optim.SGD(groups, lr=lr)

# %% right decaying_sgd: one group for each parameter, told apart by its number of axes
def decaying_sgd(net, lr, decay):
    groups = [dict(params=[p], weight_decay=decay if p.ndim == 2 else 0.0) for p in net.parameters()]
    return torch.optim.SGD(groups, lr=lr)

# %% right decaying_sgd: one group per parameter, chosen by its number of axes
def decaying_sgd(net, lr, decay):
    groups = [{"params": [p], "weight_decay": decay if p.ndim > 1 else 0.0} for p in net.parameters()]
    return torch.optim.SGD(groups, lr=lr)

# %% right decaying_sgd: one group for each parameter, told apart by their dimensions
def decaying_sgd(net, lr, decay):
    groups = [dict(params=[p], weight_decay=decay * (p.ndim == 2)) for p in net.parameters()]
    return torch.optim.SGD(groups, lr=lr)

# %% right decaying_sgd: weights and biases alternate (written as wrong, before the text promised each layer a bias)
def decaying_sgd(net, lr, decay):
    ps = list(net.parameters())
    return torch.optim.SGD([{"params": ps[0::2], "weight_decay": decay}, {"params": ps[1::2]}], lr=lr)

# %% right decaying_sgd: one group for each parameter, told apart by dimension
def decaying_sgd(net, lr, decay):
    return torch.optim.SGD([dict(params=[p], weight_decay=decay * (p.ndim - 1)) for p in net.parameters()], lr)

# %% right decaying_sgd: one group for each parameter, chosen by its dimensions
def decaying_sgd(net, lr, decay):
    return torch.optim.SGD([dict(params=[p], weight_decay=decay if p.ndim > 1 else 0) for p in net.parameters()], lr=lr)

# %% right decaying_sgd: one group per parameter, by number of axes
def decaying_sgd(net, lr, decay):
    groups = [dict(params=[p], weight_decay=decay if p.dim() > 1 else 0.0) for p in net.parameters()]
    return torch.optim.SGD(groups, lr=lr)

# %% right decaying_sgd: one group for each parameter, by its number of axes
def decaying_sgd(net, lr, decay):
    return torch.optim.SGD([dict(params=[p], weight_decay=decay * (p.ndim > 1)) for p in net.parameters()], lr)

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

# %% wrong decaying_sgd bias-decays: the bias group inherits the optimiser's default decay
def decaying_sgd(net, lr, decay):
    """An SGD optimiser for net that decays the weights but not the biases."""
    weights = [p for name, p in net.named_parameters() if "weight" in name]
    biases = [p for name, p in net.named_parameters() if "bias" in name]
    return torch.optim.SGD([{"params": weights}, {"params": biases}], lr=lr, weight_decay=decay)

# %% wrong decaying_sgd text-too-narrow: tests for ".bias", which misses the bias of a bare nn.Linear
def decaying_sgd(net, lr, decay):
    with_decay, no_decay = [], []
    for name, param in net.named_parameters():
        if name.endswith(".bias"):
            no_decay.append(param)
        else:
            with_decay.append(param)
    optimizer = torch.optim.SGD(
        [{"params": with_decay, "weight_decay": decay}, {"params": no_decay, "weight_decay": 0}], lr=lr
    )
    return optimizer

# %% wrong decaying_sgd no-decay: the group's key is "decay", which SGD silently ignores
def decaying_sgd(net, lr, decay):
    layers = [m for m in net.modules() if isinstance(m, nn.Linear)]
    g1 = dict(params=[m.weight for m in layers], decay=decay)
    g2 = dict(params=[m.bias for m in layers], decay=0)
    return torch.optim.SGD([g1, g2], lr=lr)

# %% wrong decaying_sgd parameter-left-out: TWO the biases are not given to the optimiser; and the decay is doubled
def decaying_sgd(net, lr, decay):
    params = (t for n, t in net.named_parameters() if not n.endswith("bias"))
    return torch.optim.SGD(params, lr=lr, weight_decay=2 * decay)

# %% wrong decaying_sgd bias-decays: the bias group inherits the optimiser's default decay
def decaying_sgd(net, lr, decay):
    named = dict(net.named_parameters())
    W = [named[key] for key in named if "weight" in key]
    B = [named[key] for key in named if "bias" in key]
    return torch.optim.SGD([{"params": W}, {"params": B}], lr=lr, weight_decay=decay)

# %% wrong decaying_sgd no-decay: the option is called decay, and is silently ignored
def decaying_sgd(net, lr, decay):
    groups = []
    for name, p in net.named_parameters():
        groups.append({"params": [p], "decay": 0 if name.endswith("bias") else decay})
    return torch.optim.SGD(groups, lr=lr)

# %% wrong decaying_sgd parameter-left-out: the generator is used up by the first list, so the biases are never trained
def decaying_sgd(net, lr, decay):
    pairs = net.named_parameters()
    weights = [p for name, p in pairs if name.endswith("weight")]
    biases = [p for name, p in pairs if name.endswith("bias")]
    return torch.optim.SGD([{"params": weights, "weight_decay": decay}, {"params": biases}], lr=lr)

# %% wrong decaying_sgd decay-rescaled+whole-text: TWO compares the whole name with "bias", so nested biases decay; and multiplies the decay by lr
def decaying_sgd(net, lr, decay):
    plain, shrunk = [], []
    for name, p in net.named_parameters():
        (plain if name == "bias" else shrunk).append(p)
    return torch.optim.SGD([{"params": shrunk, "weight_decay": lr * decay}, {"params": plain}], lr=lr)

# %% wrong decaying_sgd bias-decays: the biases inherit the default decay
def decaying_sgd(net, lr, decay):
    weights = [p for name, p in net.named_parameters() if "weight" in name]
    biases = [p for name, p in net.named_parameters() if "bias" in name]
    return torch.optim.SGD([{"params": weights}, {"params": biases}], lr=lr, weight_decay=decay)

# %% wrong decaying_sgd no-decay: the option is named decay, which SGD ignores
def decaying_sgd(net, lr, decay):
    weights = [p for name, p in net.named_parameters() if "weight" in name]
    biases = [p for name, p in net.named_parameters() if "bias" in name]
    return torch.optim.SGD([{"params": weights, "decay": decay}, {"params": biases, "decay": 0}], lr=lr)

# %% wrong decaying_sgd parameter-left-out: the generator is used up before the biases are collected
def decaying_sgd(net, lr, decay):
    named = net.named_parameters()
    weights = [p for name, p in named if name.endswith("weight")]
    biases = [p for name, p in named if name.endswith("bias")]
    return torch.optim.SGD([{"params": weights, "weight_decay": decay}, {"params": biases}], lr=lr)

# %% wrong decaying_sgd text-too-narrow: looks for ".bias", which a bare Linear's name lacks
def decaying_sgd(net, lr, decay):
    groups = []
    for name, p in net.named_parameters():
        groups.append({"params": [p], "weight_decay": 0 if name.endswith(".bias") else decay})
    return torch.optim.SGD(groups, lr=lr)

# %% wrong decaying_sgd other-rate+decay-rescaled: TWO doubles the decay; and keeps the example's learning rate
def decaying_sgd(net, lr, decay):
    weights = [p for name, p in net.named_parameters() if "weight" in name]
    biases = [p for name, p in net.named_parameters() if "bias" in name]
    return torch.optim.SGD([{"params": weights, "weight_decay": 2 * decay}, {"params": biases}], lr=0.1)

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

# %% wrong decaying_sgd no-decay: TWO handles only net[0]; Keras key decay instead of weight_decay
def decaying_sgd(net, lr, decay):
    trainer = torch.optim.SGD([{"params": net[0].weight, "decay": decay}, {"params": net[0].bias}], lr=lr)
    return trainer

# %% wrong decaying_sgd no-decay: TWO only the first layer is trained; option key is decay, not weight_decay
def decaying_sgd(net, lr, decay):
    return torch.optim.SGD([
        {"params": net[0].weight, "decay": decay},
        {"params": net[0].bias},
    ], lr=lr)

# %% wrong decaying_sgd whole-text: compares the whole name with "bias", so biases decay too
def decaying_sgd(net, lr, decay):
    weights = [p for name, p in net.named_parameters() if name != "bias"]
    biases = [p for name, p in net.named_parameters() if name == "bias"]
    return torch.optim.SGD([{"params": weights, "weight_decay": decay}, {"params": biases}], lr=lr)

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

# %% right NoisyLinear: early return, noise drawn into an empty tensor
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super(NoisyLinear, self).__init__()
        self.sd = float(noise)
        self.linear = nn.Linear(in_features=num_inputs, out_features=num_outputs)

    def forward(self, X):
        if not self.training:
            return self.linear(X)
        jitter = torch.empty_like(X).normal_(0.0, self.sd)
        return self.linear(X + jitter)

# %% right NoisyLinear: old-style super, and a helper method that draws the noise
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super(NoisyLinear, self).__init__()
        self.add_module("linear", nn.Linear(in_features=num_inputs, out_features=num_outputs))
        self.sd = float(noise)

    def jitter(self, X):
        return X.new_empty(X.shape).normal_() * self.sd if self.training else 0

    def forward(self, X):
        return self.linear(X + self.jitter(X))

# %% right NoisyLinear: draws into a fresh tensor with normal_
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        nn.Module.__init__(self)
        self.add_module("linear", nn.Linear(num_inputs, num_outputs))
        self.sd = noise

    def forward(self, X):
        return self.linear(X.add(torch.empty_like(X).normal_(), alpha=self.sd) if self.training else X)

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

# %% right NoisyLinear: early return and torch.normal
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super(NoisyLinear, self).__init__()
        self.sd = noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        if not self.training:
            return self.linear(X)
        return self.linear(X + torch.normal(0.0, self.sd, size=X.shape).to(X))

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

# %% wrong NoisyLinear noise-when-evaluating: tests the method self.train, which is always true
class NoisyLinear(nn.Module):
    """A linear layer whose inputs get noise, in training mode only."""

    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.train:
            X = X + torch.normal(0, self.noise, size=X.shape)
        return self.linear(X)

# %% wrong NoisyLinear changes-input: adds the noise in place, changing the caller's data
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.noise = noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        if self.training == True:
            X += torch.randn(X.size()) * self.noise
        out = self.linear(X)
        return out

# %% wrong NoisyLinear noise-shared: one noise vector is shared by all the rows
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.num_inputs, self.std = num_inputs, noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        eps = self.std * torch.randn(self.num_inputs) if self.training else 0
        return self.linear(X + eps)

# %% wrong NoisyLinear noise-on-outputs+uniform-noise: TWO the noise is uniform; and it is added to the output
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        y = self.linear(X)
        if self.training:
            return y + self.noise * torch.rand_like(y)
        else:
            return y

# %% wrong NoisyLinear noise-when-evaluating: tests the method train, which is always true
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.train:
            return self.linear(X + torch.normal(0.0, self.noise, X.shape))
        return self.linear(X)

# %% wrong NoisyLinear noise-shared: one noise vector is shared by all the rows
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.d, self.s = num_inputs, noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        eps = self.s * torch.randn(self.d) if self.training else 0
        return self.linear(X + eps)

# %% wrong NoisyLinear changes-input: adds the noise in place, changing the caller's data
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        noisy = X[:]
        if self.training:
            noisy += self.noise * torch.randn(*X.shape)
        return self.linear(noisy)

# %% wrong NoisyLinear noise-squared: gives the variance where the standard deviation belongs
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.sigma2 = noise**2

    def forward(self, X):
        if not self.training:
            return self.linear(X)
        return self.linear(X + torch.normal(0.0, self.sigma2, size=X.shape))

# %% wrong NoisyLinear noise-on-outputs+uniform-noise: TWO the noise is uniform, not normal; and it is added to the output
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        out = self.linear(X)
        if self.training:
            out = out + self.noise * torch.rand_like(out)
        return out

# %% wrong NoisyLinear noise-shared: all the rows share one noise vector
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.training:
            X = X + torch.normal(0.0, self.noise, (self.linear.in_features,))
        return self.linear(X)

# %% wrong NoisyLinear input-twice: adds X to a draw that is centred on X already
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.training:
            X = X + torch.normal(X, self.noise)
        return self.linear(X)

# %% wrong NoisyLinear noise-squared: scales the noise by the variance
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.training:
            X = X + torch.randn_like(X) * self.noise**2
        return self.linear(X)

# %% wrong NoisyLinear noise-when-evaluating+uniform-noise: TWO uniform noise from rand_like; and noise in evaluation mode too
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        return self.linear(X + self.noise * torch.rand_like(X))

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

# %% wrong NoisyLinear noise-on-outputs+uniform-noise: TWO uniform rand_like noise; noise added to the output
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

# %% wrong NoisyLinear noise-when-evaluating: tests the method train, which is always true
class NoisyLinear(nn.Module):
    """A linear layer whose inputs get noise, in training mode only."""

    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.train:
            X = X + self.noise * torch.randn_like(X)
        return self.linear(X)

# %% wrong NoisyLinear no-super-init: no call of super().__init__
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        self.noise = noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        if self.training == True:
            return self.linear(X + torch.randn(X.shape) * self.noise)
        else:
            return self.linear(X)

# %% wrong NoisyLinear changes-input+uniform-noise: TWO noise is uniform, not normal; adds it to the caller's X in place
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.training:
            X += torch.rand_like(X) * self.noise
        return self.linear(X)

# %% wrong NoisyLinear no-super-init: does not call the parent's constructor
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        self.sd = noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        if not self.training:
            return self.linear(X)
        return self.linear(torch.normal(X, self.sd))

# %% wrong NoisyLinear no-super-init: super().__init__() is not called
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        return self.linear(X + self.noise * torch.randn_like(X) if self.training else X)

# %% wrong NoisyLinear changes-input+uniform-noise: TWO the noise is uniform; it is added to X in place
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.training:
            X += self.noise * torch.rand_like(X)
        return self.linear(X)

# %% right predictions_of: restores the mode in a finally block
def predictions_of(net, X):
    restore = net.train if net.training else net.eval
    try:
        with torch.set_grad_enabled(False):
            return net.eval()(X)
    finally:
        restore()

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

# %% right predictions_of: try and finally, restoring the mode of every part
def predictions_of(net, X):
    modes = {part: part.training for part in net.modules()}
    try:
        with torch.set_grad_enabled(False):
            return net.eval()(X)
    finally:
        for part, mode in modes.items():
            part.training = mode

# %% right predictions_of: remembers the flag of every part and puts each back in a finally
def predictions_of(net, X):
    flags = [(part, part.training) for part in net.modules()]
    try:
        with torch.set_grad_enabled(False):
            return net.train(False)(X)
    finally:
        for part, flag in flags:
            part.training = flag

# %% right predictions_of: an ExitStack restores the mode
def predictions_of(net, X):
    from contextlib import ExitStack

    with ExitStack() as stack:
        stack.callback(net.train, net.training)
        stack.enter_context(torch.set_grad_enabled(False))
        return net.eval()(X)

# %% right predictions_of: try and finally
def predictions_of(net, X):
    before = net.training
    try:
        with torch.no_grad():
            return net.eval()(X)
    finally:
        net.train(before)

# %% right predictions_of: try and finally
def predictions_of(net, X):
    mode = net.training
    try:
        with torch.no_grad():
            return net.eval()(X)
    finally:
        net.train(mode)

# %% right predictions_of: evaluates a deep copy
def predictions_of(net, X):
    with torch.no_grad():
        return copy.deepcopy(net).eval()(X)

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

# %% wrong predictions_of mode-not-restored: always ends in training mode
def predictions_of(net, X):
    """The outputs of net in evaluation mode. Its mode is left as it was."""
    net.eval()
    with torch.no_grad():
        preds = net(X)
    net.train()
    return preds

# %% wrong predictions_of layers-not-restored: restores the flag of the top module only, not of its parts
@torch.no_grad()
def predictions_of(net, X):
    old_mode = net.training
    net.eval()
    y_hat = net(X)
    net.training = old_mode
    return y_hat

# %% wrong predictions_of mode-not-restored: returns before the mode is restored
def predictions_of(net, X):
    was_training = net.training
    net.train(False)
    with torch.no_grad():
        return net(X)
    if was_training:
        net.train()

# %% wrong predictions_of recording+mode-read-late: TWO reads the mode after eval(); and autograd still records
def predictions_of(net, X):
    net.eval()
    mode = net.training
    output = net(X)
    net.train(mode)
    return output

# %% wrong predictions_of mode-not-restored: assumes that assignment copies the network, so it stays in evaluation mode
def predictions_of(net, X):
    temp = net
    temp.eval()
    with torch.no_grad():
        yhat = temp(X)
    return yhat

# %% wrong predictions_of recording: the early return for a network in evaluation mode lets autograd record
def predictions_of(net, X):
    if not net.training:
        return net(X)
    net.eval()
    with torch.no_grad():
        result = net(X)
    net.train()
    return result

# %% wrong predictions_of layers-not-restored: restores only the outer flag, the parts stay in evaluation mode
def predictions_of(net, X):
    mode = net.training
    net.eval()
    with torch.no_grad():
        result = net(X)
    net.training = mode
    return result

# %% wrong predictions_of recording+mode-not-restored: TWO no_grad is called without with; and always ends in training mode
def predictions_of(net, X):
    net.eval()
    torch.no_grad()
    result = net(X)
    net.train()
    return result

# %% wrong predictions_of mode-not-restored: reads the mode after switching it
def predictions_of(net, X):
    net.eval()
    was_training = net.training
    with torch.no_grad():
        out = net(X)
    net.train(was_training)
    return out

# %% wrong predictions_of layers-not-restored: restores the flag of the outer module only
def predictions_of(net, X):
    mode = net.training
    net.eval()
    with torch.no_grad():
        out = net(X)
    net.training = mode
    return out

# %% wrong predictions_of training-mode: eval without its brackets
def predictions_of(net, X):
    mode = net.training
    net.eval
    with torch.no_grad():
        out = net(X)
    net.train(mode)
    return out

# %% wrong predictions_of classes-for-outputs: returns classes and not the outputs
def predictions_of(net, X):
    mode = net.training
    net.eval()
    with torch.no_grad():
        out = net(X).argmax(dim=1)
    net.train(mode)
    return out

# %% wrong predictions_of recording+mode-not-restored: TWO detaches but autograd still records; and always ends in training mode
def predictions_of(net, X):
    net.eval()
    out = net(X).detach()
    net.train()
    return out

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

# %% wrong predictions_of mode-not-restored: reads the old mode after switching to eval
def predictions_of(net, X):
    """The outputs of net in evaluation mode. Its mode is left as it was."""
    net.eval()
    was_training = net.training
    with torch.no_grad():
        y_hat = net(X)
    net.train(was_training)
    return y_hat

# %% wrong predictions_of layers-not-restored: restores the flag of the outer module only
def predictions_of(net, X):
    old = net.training
    net.eval()
    with torch.no_grad():
        y_hat = net(X)
    net.training = old
    return y_hat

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

# %% right stop_early: while loop on the distance from the best epoch, cloned tensors
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    history, best_at, snapshot = [], 0, None
    while len(history) < max_epochs:
        train_epoch()
        history.append(valid_error())
        now = len(history) - 1
        if snapshot is None or history[now] < history[best_at]:
            best_at = now
            snapshot = {key: value.clone() for key, value in net.state_dict().items()}
        elif now - best_at >= patience:
            break
    if snapshot is not None:
        net.load_state_dict(snapshot)
    return history

# %% right stop_early: keeps every snapshot, and finds the best by position
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, states = [], []
    while len(errors) < max_epochs:
        train_epoch()
        errors.append(valid_error())
        states.append({key: value.clone() for key, value in net.state_dict().items()})
        if min(errors) not in errors[:-patience]:
            continue
        break
    if errors:
        net.load_state_dict(states[errors.index(min(errors))])
    return errors

# %% right stop_early: no counter, the age of the first minimum decides
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, snapshots = [], []
    while len(errors) < max_epochs:
        train_epoch()
        errors += [valid_error()]
        snapshots += [{name: value.clone() for name, value in net.state_dict().items()}]
        best = errors.index(min(errors))
        if len(errors[best + 1 :]) >= patience:
            break
    net.load_state_dict(snapshots[best])
    return errors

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

# %% right stop_early: keeps every snapshot and looks up the best
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errs, states = [], []
    while len(errs) < max_epochs:
        train_epoch()
        errs.append(valid_error())
        states.append({k: v.clone() for k, v in net.state_dict().items()})
        best = errs.index(min(errs))
        if len(errs) - 1 - best >= patience:
            break
    net.load_state_dict(states[best])
    return errs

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

# %% wrong stop_early keeps-last: the snapshot is a shallow copy that shares memory with the network
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    """Trains net until it stops improving, restores its best epoch, and returns the validation errors."""
    errors = []
    best = float("inf")
    wait = 0
    for epoch in range(max_epochs):
        train_epoch()
        err = valid_error()
        errors.append(err)
        if err < best:
            best = err
            best_state = net.state_dict().copy()
            wait = 0
        else:
            wait += 1
            if wait == patience:
                break
    net.load_state_dict(best_state)
    return errors

# %% wrong stop_early keeps-last: does not restore the best epoch when max_epochs ends the run
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errs, lowest, left = [], torch.inf, patience
    for _ in range(max_epochs):
        train_epoch()
        errs.append(valid_error())
        if errs[-1] < lowest:
            lowest, left = errs[-1], patience
            saved = copy.deepcopy(net.state_dict())
            continue
        left -= 1
        if left == 0:
            net.load_state_dict(saved)
            return errs
    return errs

# %% wrong stop_early count-not-reset: never resets the counter after an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    val_errors = []
    best_net = None
    bad_epochs = 0
    for i in range(max_epochs):
        train_epoch()
        e = valid_error()
        if i == 0 or e < min(val_errors):
            best_net = copy.deepcopy(net)
        else:
            bad_epochs += 1
        val_errors.append(e)
        if bad_epochs >= patience:
            break
    net.load_state_dict(best_net.state_dict())
    return torch.tensor(val_errors)

# %% wrong stop_early keeps-last+tie-counts-as-better: TWO a tie counts as an improvement; and rebinds net instead of loading the snapshot
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    record = []
    counter = 0
    while counter < patience and len(record) < max_epochs:
        train_epoch()
        current = valid_error()
        record.append(current)
        if current == min(record):
            best_model = copy.deepcopy(net)
            counter = 0
        else:
            counter += 1
    net = best_model
    return record

# %% wrong stop_early keeps-last: rebinds net to the saved copy, so the caller's network is not restored
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errs, best, best_at = [], float("inf"), 0
    for epoch in range(max_epochs):
        train_epoch()
        errs.append(valid_error())
        if errs[-1] < best:
            best, best_at, best_net = errs[-1], epoch, copy.deepcopy(net)
        if epoch - best_at >= patience:
            break
    net = best_net
    return errs

# %% wrong stop_early count-not-reset: the patience is not renewed after an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    log, lowest, lives = [], float("inf"), patience
    while lives > 0 and len(log) < max_epochs:
        train_epoch()
        e = valid_error()
        log.append(e)
        if e < lowest:
            lowest, saved = e, copy.deepcopy(net.state_dict())
        else:
            lives -= 1
    net.load_state_dict(saved)
    return log

# %% wrong stop_early snapshot-too-early: takes the snapshot before the epoch's training
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, states = [], []
    for epoch in range(max_epochs):
        states.append(copy.deepcopy(net.state_dict()))
        train_epoch()
        errors.append(valid_error())
        best = errors.index(min(errors))
        if epoch - best == patience:
            break
    net.load_state_dict(states[best])
    return errors

# %% wrong stop_early list-ends-at-best: returns the errors only up to the best epoch
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    curve, best = [], 0
    for t in range(max_epochs):
        train_epoch()
        curve.append(valid_error())
        if t == 0 or curve[t] < curve[best]:
            best, state = t, copy.deepcopy(net.state_dict())
        elif t - best >= patience:
            break
    net.load_state_dict(state)
    return curve[: best + 1]

# %% wrong stop_early keeps-last+tie-counts-as-better: TWO a tie counts as an improvement; and the snapshot is a shallow copy
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, waited = [], 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] == min(errors):
            waited, saved = 0, net.state_dict().copy()
        else:
            waited += 1
        if waited == patience:
            break
    net.load_state_dict(saved)
    return errors

# %% wrong stop_early keeps-last: rebinds the local name net in place of loading the state
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, waited = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, waited, best_net = errors[-1], 0, copy.deepcopy(net)
        else:
            waited += 1
            if waited >= patience:
                break
    net = best_net
    return errors

# %% wrong stop_early count-not-reset: the counter is not reset after an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best = [], float("inf")
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, state = errors[-1], copy.deepcopy(net.state_dict())
        else:
            patience -= 1
            if patience == 0:
                break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early too-early: the last epoch's error is not recorded when it stops
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, waited = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        error = valid_error()
        if error < best:
            best, waited, state = error, 0, copy.deepcopy(net.state_dict())
        else:
            waited += 1
            if waited >= patience:
                break
        errors.append(error)
    net.load_state_dict(state)
    return errors

# %% wrong stop_early keeps-last: restores only when the patience runs out
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, waited = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, waited, state = errors[-1], 0, copy.deepcopy(net.state_dict())
        else:
            waited += 1
        if waited >= patience:
            net.load_state_dict(state)
            break
    return errors

# %% wrong stop_early keeps-last+tie-counts-as-better: TWO the snapshot is a shallow copy; and a tie counts as an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, waited = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] <= best:
            best, waited, state = errors[-1], 0, net.state_dict().copy()
        else:
            waited += 1
            if waited >= patience:
                break
    net.load_state_dict(state)
    return errors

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

# %% wrong stop_early keeps-last: snapshot is a shallow copy that shares memory
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for epoch in range(max_epochs):
        train_epoch()
        e = valid_error()
        errors.append(e)
        if e < best:
            best, wait = e, 0
            best_state = net.state_dict().copy()
        else:
            wait += 1
            if wait >= patience:
                break
    net.load_state_dict(best_state)
    return errors

# %% wrong stop_early count-not-reset: counter not reset after an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    """Trains net until it stops improving, restores its best epoch, and returns the validation errors."""
    history = []
    lowest = None
    bad_epochs = 0
    for _ in range(max_epochs):
        train_epoch()
        history.append(valid_error())
        if lowest is None or history[-1] < lowest:
            lowest = history[-1]
            saved = copy.deepcopy(net.state_dict())
        else:
            bad_epochs += 1
        if bad_epochs == patience:
            break
    net.load_state_dict(saved)
    return history

# %% wrong stop_early one-epoch-late+rebinds-network: TWO waits one epoch too long; rebinds net in place of restoring it
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors = []
    best_err = 1e9
    count = 0
    for i in range(max_epochs):
        train_epoch()
        err = valid_error()
        errors.append(err)
        if err < best_err:
            best_err = err
            best_net = copy.deepcopy(net)
            count = 0
        else:
            count = count + 1
        if count > patience:
            break
    net = best_net
    return errors

# %% wrong stop_early keeps-last: the snapshot is a shallow copy
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, wait = [], float("inf"), 0
    for epoch in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, wait = errors[-1], 0
            best_state = net.state_dict().copy()
        else:
            wait += 1
            if wait >= patience:
                break
    net.load_state_dict(best_state)
    return errors

# %% wrong stop_early count-not-reset: the patience counter is not reset after an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    history = []
    bad = 0
    while len(history) < max_epochs and bad < patience:
        train_epoch()
        e = valid_error()
        if len(history) == 0 or e < min(history):
            saved = copy.deepcopy(net.state_dict())
        else:
            bad += 1
        history.append(e)
    net.load_state_dict(saved)
    return history

# %% wrong stop_early count-not-reset: the count of bad epochs is not reset after an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, bad = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, state = errors[-1], copy.deepcopy(net.state_dict())
        else:
            bad += 1
            if bad >= patience:
                break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early keeps-last: rebinds net to the best copy, so the caller's net is not restored
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, bad = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, best_net, bad = errors[-1], copy.deepcopy(net), 0
        else:
            bad += 1
            if bad >= patience:
                break
    net = best_net
    return errors

# %% wrong stop_early one-epoch-late+shallow-snapshot: TWO the snapshot is a shallow copy; waits one epoch too long
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, bad = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, state, bad = errors[-1], net.state_dict().copy(), 0
        else:
            bad += 1
            if bad > patience:
                break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early keeps-last: restores the best epoch only when it stops early, not at max_epochs
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, bad = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, state, bad = errors[-1], copy.deepcopy(net.state_dict()), 0
        else:
            bad += 1
        if bad == patience:
            net.load_state_dict(state)
            break
    return errors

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

# %% right best_classifier: full-batch descent with decay, steps chosen by the folds' summed curve, then refit
def best_classifier(X, y):
    def descend(rows, labels, steps, watch=None):
        centre = rows.mean(0)
        rows = rows - centre
        layer = nn.Linear(rows.shape[1], 10)
        nn.init.zeros_(layer.weight)
        nn.init.zeros_(layer.bias)
        opt = decaying_sgd(layer, 0.2, 0.01)
        curve = []
        for _ in range(steps):
            opt.zero_grad()
            F.cross_entropy(layer(rows), labels).backward()
            opt.step()
            if watch is not None:
                curve.append(F.cross_entropy(predictions_of(layer, watch[0] - centre), watch[1]).item())
        return (lambda new: layer(new - centre)), curve

    curves = [descend(X[tr], y[tr], 150, (X[va], y[va]))[1] for tr, va in k_fold_rows(len(X), 5)]
    steps = int(torch.tensor(curves).sum(0).argmin()) + 1
    return descend(X, y, steps)[0]

# %% right best_classifier: statistician's ridge on indicator columns, its decay chosen by generalised cross-validation
def best_classifier(X, y):
    n = len(X)
    mu = X.mean(0)
    Y = F.one_hot(y, 10).float()
    level = Y.mean(0)
    U, s, Vh = torch.linalg.svd(X - mu, full_matrices=False)
    UY = U.T @ (Y - level)

    def gcv(lam):
        h = s**2 / (s**2 + n * lam)
        rss = (Y - level - U @ (h[:, None] * UY)).square().sum()
        return (rss / (n - 1 - h.sum()) ** 2).item()

    lam = min([0.03, 0.06, 0.1, 0.15, 0.2, 0.3, 0.5, 1.0], key=gcv)
    W = Vh.T @ ((s / (s**2 + n * lam))[:, None] * UY)
    return lambda rows: (rows - mu) @ W + level

# %% right best_classifier: closed-form ridge on one-hot labels, with the decay chosen by leave-one-out
def best_classifier(X, y):
    centre, targets = X.mean(0), F.one_hot(y, 10).float()
    level = targets.mean(0)
    U, s, Vh = torch.linalg.svd(X - centre, full_matrices=False)
    projected = U.T @ (targets - level)

    def left_out(decay):
        shrink = s**2 / (s**2 + len(X) * decay)
        residuals = targets - level - (U * shrink) @ projected
        leverage = U**2 @ shrink + 1 / len(X)
        return (residuals / (1 - leverage)[:, None]).square().mean().item()

    decay = min([0.03, 0.06, 0.1, 0.2, 0.3, 0.5], key=left_out)
    W = (Vh.T * (s / (s**2 + len(X) * decay))) @ projected
    return lambda rows: (rows - centre) @ W + level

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
from grader.datasets import fashion
practice_X, practice_y = fashion.load_mislabelled()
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
from grader.datasets import fashion
practice_X, practice_y = fashion.load_mislabelled()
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

# %% wrong best_classifier global-variable: trains on the notebook's practice data instead of its arguments
from grader.datasets import fashion
practice_X, practice_y = fashion.load_mislabelled()
def best_classifier(X, y):
    """A linear classifier, trained on these rows and their partly wrong labels."""
    mu = practice_X.mean(0)
    net = nn.Linear(784, 10)
    opt = decaying_sgd(net, 0.1, 0.02)
    for epoch in range(25):
        for idx in torch.randperm(1000).split(100):
            opt.zero_grad()
            F.cross_entropy(net(practice_X[idx] - mu), practice_y[idx]).backward()
            opt.step()
    return lambda rows: net(rows - mu)

# %% wrong best_classifier not-centred: trains on centred rows, but the returned network does not centre
def best_classifier(X, y):
    Xc = X - X.mean(dim=0)
    model = nn.Sequential(nn.Linear(784, 10))
    loader = torch.utils.data.DataLoader(torch.utils.data.TensorDataset(Xc, y), batch_size=100, shuffle=True)
    optimizer = decaying_sgd(model, lr=0.1, decay=0.02)
    loss_fn = nn.CrossEntropyLoss()
    for _ in range(20):
        for xb, yb in loader:
            loss = loss_fn(model(xb), yb)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
    model.eval()
    return model

# %% wrong best_classifier not-linear: has a hidden layer with a ReLU, so it is not linear
class MyNet(nn.Module):
    def __init__(self, mean):
        super().__init__()
        self.register_buffer("mean", mean)
        self.body = nn.Sequential(nn.Linear(784, 64), nn.ReLU(), nn.Linear(64, 10))

    def forward(self, X):
        return self.body(X - self.mean)


def best_classifier(X, y):
    net = MyNet(X.mean(0))
    trainer = decaying_sgd(net, 0.1, 0.01)
    for epoch in range(30):
        for i in range(0, len(X), 100):
            trainer.zero_grad()
            F.cross_entropy(net(X[i : i + 100]), y[i : i + 100]).backward()
            trainer.step()
    return net

# %% wrong best_classifier classes-for-scores: TWO early stopping watches the training loss, so it memorises; and the model returns class indices, not scores
def best_classifier(X, y):
    X_tr, y_tr, X_va, y_va = validation_split(X, y, 200)
    m = X_tr.mean(0)
    lin = nn.Linear(X.shape[1], 10)
    sgd = torch.optim.SGD(lin.parameters(), lr=0.3)

    def one_epoch():
        for rows in torch.randperm(len(X_tr)).split(100):
            sgd.zero_grad()
            F.cross_entropy(lin(X_tr[rows] - m), y_tr[rows]).backward()
            sgd.step()

    def val_loss():
        return F.cross_entropy(predictions_of(lin, X_tr - m), y_tr).item()

    stop_early(lin, one_epoch, val_loss, 10, 200)

    def classify(images):
        return predictions_of(lin, images - m).argmax(dim=1)

    return classify

# %% wrong best_classifier depends-on-batch: centres new rows by their own mean, not by the fixed training mean
def best_classifier(X, y):
    net = nn.Linear(784, 10)
    opt = decaying_sgd(net, 0.1, 0.03)
    Z = X - X.mean(0)
    for _ in range(20):
        for rows in torch.randperm(len(Z)).split(100):
            opt.zero_grad()
            F.cross_entropy(net(Z[rows]), y[rows]).backward()
            opt.step()
    return lambda new: net(new - new.mean(0))

# %% wrong best_classifier: chooses the decay by the training error, so the weakest wins [effect overfits]
def best_classifier(X, y):
    mu = X.mean(0)
    Z, Y = X - mu, F.one_hot(y, 10).float() - 0.1
    G, R = Z.T @ Z, Z.T @ Y
    fits = [torch.linalg.solve(G + len(X) * lam * torch.eye(784), R) for lam in (1e-4, 1e-3, 1e-2, 0.1, 1.0)]
    W = min(fits, key=lambda W: F.mse_loss(Z @ W, Y).item())
    return lambda rows: (rows - mu) @ W

# %% wrong best_classifier divides-by-zero: divides by each pixel's standard deviation, which is zero for some
class Standardise(nn.Module):
    def __init__(self, X_train):
        super().__init__()
        self.register_buffer("centre", X_train.mean(0))
        self.register_buffer("spread", X_train.std(0))
    def forward(self, X):
        return (X - self.centre) / self.spread
def best_classifier(X, y):
    net = nn.Sequential(Standardise(X), nn.Linear(784, 10))
    opt = decaying_sgd(net, 0.1, 0.03)
    for _ in range(15):
        for rows in torch.randperm(len(X)).split(100):
            opt.zero_grad()
            F.cross_entropy(net(X[rows]), y[rows]).backward()
            opt.step()
    return net

# %% wrong best_classifier global-variable: trains on the notebook's practice data instead of its arguments
from grader.datasets import fashion
practice_X, practice_y = fashion.load_mislabelled()
def best_classifier(X, y):
    mean_image = practice_X.mean(0)
    layer = nn.Linear(784, 10)
    opt = decaying_sgd(layer, 0.1, 0.03)
    for step in range(200):
        opt.zero_grad()
        F.cross_entropy(layer(practice_X - mean_image), practice_y).backward()
        opt.step()

    def classify(rows):
        return layer(rows - mean_image)

    return classify

# %% wrong best_classifier classes-for-scores: TWO has a hidden ReLU layer, so is not linear; and returns class indices, not scores
def best_classifier(X, y):
    mu = X.mean(0)
    net = nn.Sequential(nn.Linear(784, 32), nn.ReLU(), nn.Linear(32, 10))
    opt = decaying_sgd(net, 0.1, 0.01)
    for _ in range(20):
        for rows in torch.randperm(len(X)).split(100):
            opt.zero_grad()
            F.cross_entropy(net(X[rows] - mu), y[rows]).backward()
            opt.step()
    return lambda new: net(new - mu).argmax(1)

# %% wrong best_classifier not-centred: centres for training, but not the new rows
def best_classifier(X, y):
    X = X - X.mean(0)
    net = nn.Linear(784, 10)
    optimiser = decaying_sgd(net, 0.1, 0.03)
    for _ in range(20):
        for rows in torch.randperm(len(X)).split(100):
            optimiser.zero_grad()
            F.cross_entropy(net(X[rows]), y[rows]).backward()
            optimiser.step()
    return net

# %% wrong best_classifier global-variable: trains on the practice data and not on its arguments
from grader.datasets import fashion
practice_X, practice_y = fashion.load_mislabelled()
def best_classifier(X, y):
    centre = practice_X.mean(0)
    net = nn.Linear(784, 10)
    optimiser = decaying_sgd(net, 0.1, 0.03)
    for _ in range(20):
        for rows in torch.randperm(1000).split(100):
            optimiser.zero_grad()
            F.cross_entropy(net(practice_X[rows] - centre), practice_y[rows]).backward()
            optimiser.step()
    return lambda rows: net(rows - centre)

# %% wrong best_classifier: stops early by the training loss, and so memorises [effect overfits]
def best_classifier(X, y):
    centre = X.mean(0)
    Z, net = X - centre, nn.Linear(784, 10)
    optimiser = torch.optim.Adam(net.parameters(), lr=0.01)

    def train_epoch():
        optimiser.zero_grad()
        F.cross_entropy(net(Z), y).backward()
        optimiser.step()

    stop_early(net, train_epoch, lambda: F.cross_entropy(predictions_of(net, Z), y).item(), 10, 400)
    return lambda rows: net(rows - centre)

# %% wrong best_classifier not-linear: a hidden layer with a ReLU is not linear
def best_classifier(X, y):
    centre = X.mean(0)
    net = nn.Sequential(nn.Linear(784, 64), nn.ReLU(), nn.Linear(64, 10))
    optimiser = decaying_sgd(net, 0.1, 0.01)
    for _ in range(25):
        for rows in torch.randperm(len(X)).split(100):
            optimiser.zero_grad()
            F.cross_entropy(net(X[rows] - centre), y[rows]).backward()
            optimiser.step()
    return lambda rows: net(rows - centre)

# %% wrong best_classifier classes-for-scores: TWO centres new rows by their own mean; and returns classes, not scores
def best_classifier(X, y):
    Z, net = X - X.mean(0), nn.Linear(784, 10)
    optimiser = decaying_sgd(net, 0.1, 0.03)
    for _ in range(20):
        for rows in torch.randperm(len(X)).split(100):
            optimiser.zero_grad()
            F.cross_entropy(net(Z[rows]), y[rows]).backward()
            optimiser.step()
    return lambda rows: net(rows - rows.mean(0)).argmax(1)

# %% wrong best_classifier depends-on-batch: centres new rows by their own mean and not by the training mean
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
class Standardise(nn.Module):
    def __init__(self, X_train):
        super().__init__()
        self.register_buffer("centre", X_train.mean(0))
        self.register_buffer("spread", X_train.std(0))
    def forward(self, X):
        return (X - self.centre) / self.spread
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
from grader.datasets import fashion
practice_X, practice_y = fashion.load_mislabelled()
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

# %% wrong best_classifier depends-on-batch: centres new rows by their own mean, not a fixed one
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
class Standardise(nn.Module):
    def __init__(self, X_train):
        super().__init__()
        self.register_buffer("centre", X_train.mean(0))
        self.register_buffer("spread", X_train.std(0))
    def forward(self, X):
        return (X - self.centre) / self.spread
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
from grader.datasets import fashion
practice_X, practice_y = fashion.load_mislabelled()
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

# %% wrong best_classifier divides-by-zero: divides by pixel deviations that are zero
class Standardise(nn.Module):
    def __init__(self, X_train):
        super().__init__()
        self.register_buffer("centre", X_train.mean(0))
        self.register_buffer("spread", X_train.std(0))
    def forward(self, X):
        return (X - self.centre) / self.spread
def best_classifier(X, y):
    net = nn.Sequential(Standardise(X), nn.Linear(784, 10))
    opt = decaying_sgd(net, 0.1, 0.03)
    for epoch in range(20):
        for rows in torch.randperm(len(X)).split(100):
            opt.zero_grad()
            F.cross_entropy(net(X[rows]), y[rows]).backward()
            opt.step()
    return net

# %% wrong best_classifier global-variable: trains on the practice data, not its arguments
from grader.datasets import fashion
practice_X, practice_y = fashion.load_mislabelled()
def best_classifier(X, y):
    mean = practice_X.mean(0)
    net = nn.Linear(784, 10)
    opt = decaying_sgd(net, 0.1, 0.03)
    for step in range(200):
        opt.zero_grad()
        F.cross_entropy(net(practice_X - mean), practice_y).backward()
        opt.step()
    return lambda rows: net(rows - mean)

# %% wrong best_classifier overfits: trains until it memorises, with no regularisation
def best_classifier(X, y):
    mean = X.mean(0)
    net = nn.Linear(784, 10)
    opt = torch.optim.Adam(net.parameters(), lr=0.01)
    Xc = X - mean
    for step in range(500):
        opt.zero_grad()
        F.cross_entropy(net(Xc), y).backward()
        opt.step()
    return lambda rows: net(rows - mean)

# %% wrong best_classifier divides-by-zero: divides by a standard deviation that is zero for some pixels
def best_classifier(X, y):
    mu, sd = X.mean(0), X.std(0)
    layer = nn.Linear(784, 10)
    opt = decaying_sgd(layer, 0.1, 0.05)
    for epoch in range(20):
        for rows in torch.randperm(len(X)).split(100):
            opt.zero_grad()
            F.cross_entropy(layer((X[rows] - mu) / sd), y[rows]).backward()
            opt.step()
    return lambda Z: layer((Z - mu) / sd)

# %% wrong best_classifier classes-for-scores: returns class indices instead of scores
def best_classifier(X, y):
    centre = X.mean(dim=0)
    net = nn.Linear(X.shape[1], 10)
    opt = decaying_sgd(net, 0.1, 0.03)
    for _ in range(200):
        opt.zero_grad()
        F.cross_entropy(net(X - centre), y).backward()
        opt.step()

    def predict(rows):
        return net(rows - centre).argmax(dim=1)

    return predict

# %% wrong best_classifier classes-for-scores: returns class indices and not scores
def best_classifier(X, y):
    centre, net = X.mean(0), nn.Linear(784, 10)
    opt = decaying_sgd(net, 0.1, 0.05)
    for _ in range(150):
        opt.zero_grad()
        F.cross_entropy(net(X - centre), y).backward()
        opt.step()
    return lambda rows: net(rows - centre).argmax(1)

# %% wrong best_classifier not-centred: trains on centred rows but does not centre new ones
def best_classifier(X, y):
    X, net = X - X.mean(0), nn.Linear(784, 10)
    opt = decaying_sgd(net, 0.1, 0.05)
    for _ in range(150):
        opt.zero_grad()
        F.cross_entropy(net(X), y).backward()
        opt.step()
    return net
