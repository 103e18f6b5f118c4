# Right and wrong answers to chapter 05, as learners write them (model-labelled).
# Each is headed "right EXERCISE: remark" or "wrong EXERCISE MISTAKE: remark".

# %% right polynomial_features: a list of columns
def polynomial_features(x, degree):
    return torch.cat([x**k for k in range(1, degree + 1)], dim=1)

# %% right polynomial_features: a running product
def polynomial_features(x, degree):
    return x.repeat(1, degree).cumprod(1)

# %% wrong polynomial_features column-of-ones: starts at the power 0
def polynomial_features(x, degree):
    return x ** torch.arange(degree + 1)

# %% wrong polynomial_features powers-from-zero: range(degree)
def polynomial_features(x, degree):
    return torch.cat([x**k for k in range(degree)], dim=1)

# %% wrong polynomial_features highest-power-missing: the end is excluded
def polynomial_features(x, degree):
    return x ** torch.arange(1, degree)

# %% wrong polynomial_features multiples: one star
def polynomial_features(x, degree):
    return x * torch.arange(1, degree + 1)

# %% wrong polynomial_features highest-first: as in NumPy's vander
def polynomial_features(x, degree):
    return x ** torch.arange(degree, 0, -1)

# %% wrong polynomial_features joined-along-rows: cat's default axis
def polynomial_features(x, degree):
    return torch.cat([x**k for k in range(1, degree + 1)])

# %% wrong polynomial_features extra-axis: stack
def polynomial_features(x, degree):
    return torch.stack([x**k for k in range(1, degree + 1)], dim=1)

# %% wrong polynomial_features dtype: fills a float32 table
def polynomial_features(x, degree):
    table = torch.zeros(len(x), degree)
    for k in range(degree):
        table[:, k] = x[:, 0] ** (k + 1)
    return table

# %% right bias_and_variance: var, as tensors
def bias_and_variance(predictions, truth):
    return ((predictions.mean(0) - truth) ** 2).mean(), predictions.var(0, correction=0).mean()

# %% right bias_and_variance: the variance is what the bias leaves
def bias_and_variance(predictions, truth):
    bias = F.mse_loss(predictions.mean(0), truth).item()
    return bias, ((predictions - truth) ** 2).mean().item() - bias

# %% wrong bias_and_variance swapped: the variance first
def bias_and_variance(predictions, truth):
    return predictions.var(0, correction=0).mean(), ((predictions.mean(0) - truth) ** 2).mean()

# %% wrong bias_and_variance sample-variance: var's default
def bias_and_variance(predictions, truth):
    return ((predictions.mean(0) - truth) ** 2).mean(), predictions.var(0).mean()

# %% wrong bias_and_variance whole-error: no average model
def bias_and_variance(predictions, truth):
    return ((predictions - truth) ** 2).mean(), predictions.var(0, correction=0).mean()

# %% wrong bias_and_variance squared-too-late: the mean of everything
def bias_and_variance(predictions, truth):
    return (predictions - truth).mean() ** 2, predictions.var(0, correction=0).mean()

# %% wrong bias_and_variance bias-not-squared: the absolute value
def bias_and_variance(predictions, truth):
    return (predictions.mean(0) - truth).abs().mean(), predictions.var(0, correction=0).mean()

# %% wrong bias_and_variance variance-over-points: no axis
def bias_and_variance(predictions, truth):
    return ((predictions.mean(0) - truth) ** 2).mean(), predictions.var(correction=0)

# %% wrong bias_and_variance deviation-for-variance: the second number is a standard deviation
def bias_and_variance(predictions, truth):
    m = predictions.mean(0)
    B = ((m - truth) ** 2).mean()
    V = predictions.std(0, correction=0).mean()
    return B, V

# %% wrong bias_and_variance variance-of-average: the second number is how much the average model differs from one point to the next
def bias_and_variance(predictions, truth):
    m = predictions.mean(0)
    B = ((m - truth) ** 2).mean()
    V = m.var(correction=0)
    return B, V

# %% wrong bias_and_variance summed-over-points: the values at the points are added up
def bias_and_variance(predictions, truth):
    m = predictions.mean(0)
    B = ((m - truth) ** 2).sum()
    V = ((predictions - m) ** 2).sum()
    return B, V

# %% right validation_split: Python's shuffle, validation last
def validation_split(X, y, num_valid):
    import random
    rows = list(range(len(X)))
    random.shuffle(rows)
    cut = len(X) - num_valid
    return X[rows[:cut]], y[rows[:cut]], X[rows[cut:]], y[rows[cut:]]

# %% right validation_split: a mask keeps the stored order
def validation_split(X, y, num_valid):
    mask = torch.zeros(len(X), dtype=torch.bool)
    mask[torch.multinomial(torch.ones(len(X)), num_valid)] = True
    return [X[~mask], y[~mask], X[mask], y[mask]]

# %% wrong validation_split order-of-results: scikit-learn's order
def validation_split(X, y, num_valid):
    rows = torch.randperm(len(X))
    return X[rows[num_valid:]], X[rows[:num_valid]], y[rows[num_valid:]], y[rows[:num_valid]]

# %% wrong validation_split sizes-swapped: trains on the small part
def validation_split(X, y, num_valid):
    rows = torch.randperm(len(X))
    return X[rows[:num_valid]], y[rows[:num_valid]], X[rows[num_valid:]], y[rows[num_valid:]]

# %% wrong validation_split labels-mixed-up: two shuffles
def validation_split(X, y, num_valid):
    X, y = X[torch.randperm(len(X))], y[torch.randperm(len(y))]
    return X[num_valid:], y[num_valid:], X[:num_valid], y[:num_valid]

# %% wrong validation_split rows-repeat: draws with replacement
def validation_split(X, y, num_valid):
    rows = torch.randint(len(X), (len(X),))
    return X[rows[num_valid:]], y[rows[num_valid:]], X[rows[:num_valid]], y[rows[:num_valid]]

# %% wrong validation_split rows-repeat: trains on everything
def validation_split(X, y, num_valid):
    rows = torch.randperm(len(X))[:num_valid]
    return X, y, X[rows], y[rows]

# %% wrong validation_split not-shuffled: the last rows
def validation_split(X, y, num_valid):
    return X[:-num_valid], y[:-num_valid], X[-num_valid:], y[-num_valid:]

# %% wrong validation_split neighbours-held-out: a block at a random place
def validation_split(X, y, num_valid):
    rows = torch.arange(len(X)).roll(int(torch.randint(len(X), ())))
    return X[rows[num_valid:]], y[rows[num_valid:]], X[rows[:num_valid]], y[rows[:num_valid]]

# %% wrong validation_split no-return: only computes
def validation_split(X, y, num_valid):
    rows = torch.randperm(len(X))
    X[rows[num_valid:]], y[rows[num_valid:]], X[rows[:num_valid]], y[rows[:num_valid]]

# %% wrong validation_split nested-pairs: the results are packed into two pairs
def validation_split(X, y, num_valid):
    p = torch.randperm(len(X))
    v, t = p[:num_valid], p[num_valid:]
    return (X[t], y[t]), (X[v], y[v])

# %% wrong validation_split negative-index: takes a negative index to mean all the others, as in R
def validation_split(X, y, num_valid):
    idx = torch.randperm(X.shape[0])[:num_valid]
    return X[-idx], y[-idx], X[idx], y[idx]

# %% wrong validation_split size-left-to-chance: tosses a coin for each row, so the size is right only on average
def validation_split(X, y, num_valid):
    mask = torch.rand(len(X)) < num_valid / len(X)
    return X[~mask], y[~mask], X[mask], y[mask]

# %% wrong validation_split other-size: the validation set does not have num_valid rows
def validation_split(X, y, num_valid):
    p = torch.randperm(len(X))
    v, t = p[: len(X) // 2], p[len(X) // 2 :]
    return X[t], y[t], X[v], y[v]

# %% wrong validation_split labels-reshaped: the labels are given another shape than that of y
def validation_split(X, y, num_valid):
    p = torch.randperm(len(X))
    v, t = p[:num_valid], p[num_valid:]
    return X[t], y[t].reshape(-1, 1), X[v], y[v].reshape(-1, 1)

# %% wrong validation_split rows-lost: skips the row at the cut
def validation_split(X, y, num_valid):
    order = torch.randperm(len(X))
    a, b = order[num_valid + 1:], order[:num_valid]
    return X[a], y[a], X[b], y[b]

# %% wrong validation_split labels-of-other-rows: the validation labels twice
def validation_split(X, y, num_valid):
    held = torch.randperm(len(X)) < num_valid
    return X[~held], y[held], X[held], y[held]

# %% right k_fold_rows: deals the rows out
def k_fold_rows(n, k):
    rows = torch.randperm(n)
    return [(rows[torch.arange(n) % k != j], rows[j::k]) for j in range(k)]

# %% right k_fold_rows: deals the rows out, from a generator
def k_fold_rows(n, k):
    rows = torch.randperm(n)
    for j in range(k):
        yield rows[torch.arange(n) % k != j], rows[j::k]

# %% right k_fold_rows: computed edges, in lists
def k_fold_rows(n, k):
    rows = torch.randperm(n).tolist()
    edges = [j * n // k for j in range(k + 1)]
    return [(rows[:a] + rows[b:], rows[a:b]) for a, b in zip(edges, edges[1:])]

# %% wrong k_fold_rows number-of-folds: split takes a size
def k_fold_rows(n, k):
    parts = torch.randperm(n).split(k)
    return [(torch.cat(parts[:j] + parts[j + 1:]), parts[j]) for j in range(len(parts))]

# %% wrong k_fold_rows pair-swapped: the fold first
def k_fold_rows(n, k):
    parts = torch.randperm(n).tensor_split(k)
    return [(parts[j], torch.cat(parts[:j] + parts[j + 1:])) for j in range(k)]

# %% wrong k_fold_rows folds-drawn-apart: shuffles inside the loop
def k_fold_rows(n, k):
    pairs = []
    for j in range(k):
        parts = torch.randperm(n).tensor_split(k)
        pairs.append((torch.cat(parts[:j] + parts[j + 1:]), parts[j]))
    return pairs

# %% wrong k_fold_rows rows-left-out: n // k in each
def k_fold_rows(n, k):
    rows, size = torch.randperm(n), n // k
    return [(torch.cat([rows[:j * size], rows[(j + 1) * size:]]), rows[j * size:(j + 1) * size]) for j in range(k)]

# %% wrong k_fold_rows remainder-in-one-fold: the last takes the remainder
def k_fold_rows(n, k):
    parts = torch.randperm(n).split([n // k] * (k - 1) + [n // k + n % k])
    return [(torch.cat(parts[:j] + parts[j + 1:]), parts[j]) for j in range(k)]

# %% wrong k_fold_rows leak: j for j + 1
def k_fold_rows(n, k):
    parts = torch.randperm(n).tensor_split(k)
    return [(torch.cat(parts[:j] + parts[j:]), parts[j]) for j in range(k)]

# %% wrong k_fold_rows training-incomplete: one other fold
def k_fold_rows(n, k):
    parts = torch.randperm(n).tensor_split(k)
    return [(parts[j].new_tensor(parts[j - 1].tolist()[1:]), parts[j]) for j in range(k)]

# %% wrong k_fold_rows not-shuffled: the stored order
def k_fold_rows(n, k):
    parts = torch.arange(n).tensor_split(k)
    return [(torch.cat(parts[:j] + parts[j + 1:]), parts[j]) for j in range(k)]

# %% wrong k_fold_rows neighbours-held-out: the stored order, from a random start
def k_fold_rows(n, k):
    parts = torch.arange(n).roll(int(torch.randint(n, ()))).tensor_split(k)
    return [(torch.cat(parts[:j] + parts[j + 1:]), parts[j]) for j in range(k)]

# %% wrong k_fold_rows no-return: builds the list only
def k_fold_rows(n, k):
    parts = torch.randperm(n).tensor_split(k)
    pairs = [(torch.cat(parts[:j] + parts[j + 1:]), parts[j]) for j in range(k)]

# %% wrong k_fold_rows folds-alone: only the folds are returned
def k_fold_rows(n, k):
    f = torch.randperm(n).tensor_split(k)
    return [f[j] for j in range(k)]

# %% wrong k_fold_rows two-lists: there are two lists of k items
def k_fold_rows(n, k):
    f = torch.randperm(n).tensor_split(k)
    return [torch.cat(f[:j] + f[j + 1:]) for j in range(k)], list(f)

# %% wrong k_fold_rows masks-for-rows: these are masks of True and False
def k_fold_rows(n, k):
    a = torch.randperm(n) % k
    return [(a != j, a == j) for j in range(k)]

# %% wrong k_fold_rows rows-as-floats: joins onto an empty float tensor, so the training rows are floats
def k_fold_rows(n, k):
    order, answer = torch.randperm(n), []
    for i in range(k):
        train = torch.tensor([])
        for j in range(k):
            if j != i:
                train = torch.cat((train, order[j::k]))
        answer.append((train, order[i::k]))
    return answer

# %% wrong k_fold_rows rows-not-flat: the row numbers are not in one flat tensor
def k_fold_rows(n, k):
    a = torch.randperm(n) % k
    return [((a != j).nonzero(), (a == j).nonzero()) for j in range(k)]

# %% wrong k_fold_rows pieces-not-joined: the row numbers are left in a list or tuple of tensors
def k_fold_rows(n, k):
    f = torch.randperm(n).tensor_split(k)
    return [(f[:j] + f[j + 1:], f[j]) for j in range(k)]

# %% wrong k_fold_rows sizes-left-to-chance: each row draws its fold independently, so the sizes are uneven
def k_fold_rows(n, k):
    fold_id = torch.randint(0, k, (n,))
    return [(torch.where(fold_id != j)[0], torch.where(fold_id == j)[0]) for j in range(k)]

# %% wrong k_fold_rows folds-overlap: each fold starts one row after the last
def k_fold_rows(n, k):
    rows, size = torch.randperm(n), n // k
    return [(torch.cat([rows[:j], rows[j + size:]]), rows[j:j + size]) for j in range(k)]

# %% wrong k_fold_rows size-rounded-up: rounds the size up
def k_fold_rows(n, k):
    rows = torch.randperm(n)
    return [(rows[~torch.isin(rows, part)], part) for part in (rows[j * -(-n // k):][: -(-n // k)] for j in range(k))]

# %% wrong k_fold_rows uneven-folds: cuts off single rows
def k_fold_rows(n, k):
    rows = torch.randperm(n)
    return [(rows[~torch.isin(rows, part)], part) for part in rows.tensor_split(list(range(1, k)))]

# %% wrong k_fold_rows other-order: masks shuffled places by row numbers, so training and validation overlap
def k_fold_rows(n, k):
    order, pairs = torch.randperm(n), []
    for valid in order.tensor_split(k):
        keep = torch.ones(n, dtype=torch.bool)
        keep[valid] = False
        pairs.append((order[keep], valid))
    return pairs

# %% right cross_validate: one table of predictions
def cross_validate(fit, X, y, folds):
    predictions = torch.zeros_like(y)
    for train, valid in folds:
        predictions[valid] = fit(X[train], y[train])(X[valid])
    return F.mse_loss(predictions, y)

# %% right cross_validate: weighted means
def cross_validate(fit, X, y, folds):
    return sum(len(b) * F.mse_loss(fit(X[a], y[a])(X[b]), y[b]).item() for a, b in folds) / len(X)

# %% wrong cross_validate mean-of-means: averages the folds
def cross_validate(fit, X, y, folds):
    return sum(F.mse_loss(fit(X[a], y[a])(X[b]), y[b]).item() for a, b in folds) / len(folds)

# %% wrong cross_validate fitted-on-all: fits once
def cross_validate(fit, X, y, folds):
    model = fit(X, y)
    return sum(((model(X[b]) - y[b]) ** 2).sum() for _, b in folds) / len(X)

# %% wrong cross_validate training-error: measures where it fitted
def cross_validate(fit, X, y, folds):
    return torch.cat([(fit(X[a], y[a])(X[a]) - y[a]) ** 2 for a, _ in folds]).mean()

# %% wrong cross_validate pair-swapped: unpacks the other way
def cross_validate(fit, X, y, folds):
    return torch.cat([(fit(X[a], y[a])(X[b]) - y[b]) ** 2 for b, a in folds]).mean()

# %% wrong cross_validate halved: chapter 01's loss
def cross_validate(fit, X, y, folds):
    return torch.cat([(fit(X[a], y[a])(X[b]) - y[b]) ** 2 / 2 for a, b in folds]).mean()

# %% wrong cross_validate divided-by-folds: sums, then divides by k
def cross_validate(fit, X, y, folds):
    return sum(((fit(X[a], y[a])(X[b]) - y[b]) ** 2).sum() for a, b in folds) / len(folds)


# %% wrong cross_validate one-for-each-fold: a list of errors
def cross_validate(fit, X, y, folds):
    return [((fit(X[t], y[t])(X[v]) - y[v]) ** 2).mean().item() for t, v in folds]


# %% wrong cross_validate measured-on-all: predicts all rows
def cross_validate(fit, X, y, folds):
    total = 0.0
    for tr, va in folds:
        model = fit(X[tr], y[tr])
        total += ((model(X) - y) ** 2).sum().item()
    return total / len(y)


# %% wrong cross_validate order-lost: compares predictions in fold order with labels in row order
def cross_validate(fit, X, y, folds):
    preds = torch.vstack([fit(X[tr], y[tr])(X[va]) for tr, va in folds])
    return F.mse_loss(preds, y).item()

# %% wrong cross_validate first-model-only: the model of the first pair is used for every fold
def cross_validate(fit, X, y, folds):
    T = 0
    m = fit(X[folds[0][0]], y[folds[0][0]])
    for a, v in folds:
        pass
        T += ((m(X[v]) - y[v]) ** 2).sum().item()
    return T / len(y)

# %% wrong cross_validate root-taken: the square root is taken
def cross_validate(fit, X, y, folds):
    T = 0
    for a, v in folds:
        m = fit(X[a], y[a])
        T += ((m(X[v]) - y[v]) ** 2).sum().item()
    return (T / len(y)) ** 0.5

# %% wrong cross_validate absolute-errors: the sizes of the errors are averaged
def cross_validate(fit, X, y, folds):
    T = 0
    for a, v in folds:
        m = fit(X[a], y[a])
        T += (m(X[v]) - y[v]).abs().sum().item()
    return T / len(y)

# %% wrong cross_validate last-fold-only: TWO unpacks each pair the wrong way round; overwrites the total
def cross_validate(fit, X, y, folds):
    total, count = 0, 0
    for valid, train in folds:
        model = fit(X[train], y[train])
        total = (model(X[valid]) - y[valid]).square().sum().item()
        count += len(valid)
    return total / count

# %% wrong cross_validate best-fold-only: this is the error of the best fold alone
def cross_validate(fit, X, y, folds):
    return min(F.mse_loss(fit(X[a], y[a])(X[v]), y[v]).item() for a, v in folds)

# %% wrong cross_validate weighted-by-training: weights each fold by its number of training rows
def cross_validate(fit, X, y, folds):
    mse = torch.tensor([F.mse_loss(fit(X[a], y[a])(X[b]), y[b]) for a, b in folds])
    weights = torch.tensor([len(a) for a, b in folds])
    return float((mse * weights).sum() / weights.sum())

# %% wrong cross_validate last-model-only: late binding models
def cross_validate(fit, X, y, folds):
    for a, b in folds:
        model = fit(X[a], y[a])
    return sum(((model(X[b]) - y[b]) ** 2).sum().item() for a, b in folds) / len(y)

# %% wrong cross_validate means-added: adds the folds' means
def cross_validate(fit, X, y, folds):
    return sum(F.mse_loss(fit(X[a], y[a])(X[b]), y[b]).item() for a, b in folds)

# %% wrong cross_validate divided-twice: sum of fold means over n
def cross_validate(fit, X, y, folds):
    return sum(F.mse_loss(fit(X[a], y[a])(X[b]), y[b]).item() for a, b in folds) / len(y)

# %% right needs_more_data: in lower case
needs_more_data = "c"

# %% wrong needs_more_data a: the run that is still learning
needs_more_data = "A"

# %% wrong needs_more_data b: the run that underfits
needs_more_data = "B"

# %% right needs_more_features: as asked
needs_more_features = "B"

# %% wrong needs_more_features a: the run that is still learning
needs_more_features = "A"

# %% wrong needs_more_features c: the run that overfits
needs_more_features = "C"

# %% right gaussian_prior_steps: through the variance
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    v = tau**2
    return (
        (2 * sympy.pi * v) ** -0.5 * sympy.exp(-0.5 * w * w / v),
        (d * sympy.log(2 * sympy.pi * v) + Q / v) / 2,
        n / sigma**2 * (L + sigma**2 / (2 * n * v) * Q),
        (sigma / tau) ** 2 / n,
    )

# %% wrong gaussian_prior_steps noise-for-prior: copies chapter 01
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    root = sympy.sqrt(2 * sympy.pi)
    one = sympy.exp(-w**2 / (2 * sigma**2)) / (sigma * root)
    prior = d * sympy.log(tau * root) + Q / (2 * tau**2)
    return one, prior, n * L / sigma**2 + Q / (2 * tau**2), sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps variance-for-deviation: no square in the exponent
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    root = sympy.sqrt(2 * sympy.pi)
    one = sympy.exp(-w**2 / (2 * tau)) / (tau * root)
    prior = d * sympy.log(tau * root) + Q / (2 * tau**2)
    return one, prior, n * L / sigma**2 + Q / (2 * tau**2), sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps not-normalised: the exponential alone
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    root = sympy.sqrt(2 * sympy.pi)
    one = sympy.exp(-w**2 / (2 * tau**2))
    prior = d * sympy.log(tau * root) + Q / (2 * tau**2)
    return one, prior, n * L / sigma**2 + Q / (2 * tau**2), sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps constant-not-d-times: one constant
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    root = sympy.sqrt(2 * sympy.pi)
    one = sympy.exp(-w**2 / (2 * tau**2)) / (tau * root)
    prior = sympy.log(tau * root) + Q / (2 * tau**2)
    return one, prior, n * L / sigma**2 + Q / (2 * tau**2), sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps sign: the log-prior itself
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    root = sympy.sqrt(2 * sympy.pi)
    one = sympy.exp(-w**2 / (2 * tau**2)) / (tau * root)
    prior = d * sympy.log(tau * root) + Q / (2 * tau**2)
    return one, -prior, n * L / sigma**2 + Q / (2 * tau**2), sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps sum-squared-again: Q in the place of w
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    root = sympy.sqrt(2 * sympy.pi)
    one = sympy.exp(-w**2 / (2 * tau**2)) / (tau * root)
    prior = d * sympy.log(tau * root) + Q**2 / (2 * tau**2)
    return one, prior, n * L / sigma**2 + Q**2 / (2 * tau**2), sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps constants-kept: adds the whole of step 2
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    root = sympy.sqrt(2 * sympy.pi)
    one = sympy.exp(-w**2 / (2 * tau**2)) / (tau * root)
    prior = d * sympy.log(tau * root) + Q / (2 * tau**2)
    return one, prior, n * L / sigma**2 + prior, sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps half-twice: L in place of S
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    root = sympy.sqrt(2 * sympy.pi)
    one = sympy.exp(-w**2 / (2 * tau**2)) / (tau * root)
    prior = d * sympy.log(tau * root) + Q / (2 * tau**2)
    return one, prior, n * L / (2 * sigma**2) + Q / (2 * tau**2), sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps no-n: as for a summed loss
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    root = sympy.sqrt(2 * sympy.pi)
    one = sympy.exp(-w**2 / (2 * tau**2)) / (tau * root)
    prior = d * sympy.log(tau * root) + Q / (2 * tau**2)
    return one, prior, n * L / sigma**2 + Q / (2 * tau**2), sigma**2 / tau**2

# %% wrong gaussian_prior_steps half-in-decay: the factor of Q
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    root = sympy.sqrt(2 * sympy.pi)
    one = sympy.exp(-w**2 / (2 * tau**2)) / (tau * root)
    prior = d * sympy.log(tau * root) + Q / (2 * tau**2)
    return one, prior, n * L / sigma**2 + Q / (2 * tau**2), sigma**2 / (2 * n * tau**2)

# %% wrong gaussian_prior_steps upside-down: the inverse ratio
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    root = sympy.sqrt(2 * sympy.pi)
    one = sympy.exp(-w**2 / (2 * tau**2)) / (tau * root)
    prior = d * sympy.log(tau * root) + Q / (2 * tau**2)
    return one, prior, n * L / sigma**2 + Q / (2 * tau**2), tau**2 / (n * sigma**2)

# %% wrong gaussian_prior_steps rescaled: the step is divided by the factor in front of L already
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    from sympy import exp, log, sqrt, pi
    s1 = exp(-w**2 / (2 * tau**2)) / (tau * sqrt(2 * pi))
    s2 = d * log(tau * sqrt(2 * pi)) + Q / (2 * tau**2)
    s3 = L + sigma**2 * Q / (2 * n * tau**2)
    s4 = sigma**2 / (n * tau**2)
    return s1, s2, s3, s4

# %% wrong gaussian_prior_steps plain-loss: the labels' part is L alone
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    from sympy import exp, log, sqrt, pi
    s1 = exp(-w**2 / (2 * tau**2)) / (tau * sqrt(2 * pi))
    s2 = d * log(tau * sqrt(2 * pi)) + Q / (2 * tau**2)
    s3 = L + Q / (2 * tau**2)
    s4 = sigma**2 / (n * tau**2)
    return s1, s2, s3, s4

# %% wrong gaussian_prior_steps deviation-not-squared: a standard deviation stands where its square
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    from sympy import exp, log, sqrt, pi
    s1 = exp(-w**2 / (2 * tau**2)) / (tau * sqrt(2 * pi))
    s2 = d * log(tau * sqrt(2 * pi)) + Q / (2 * tau**2)
    s3 = n * L / sigma**2 + Q / (2 * tau**2)
    s4 = sigma / (n * tau)
    return s1, s2, s3, s4

# %% wrong gaussian_prior_steps exponent-sign: the density's exponent has no minus sign
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    from sympy import exp, log, sqrt, pi
    s1 = exp(w**2 / (2 * tau**2)) / (tau * sqrt(2 * pi))
    s2 = d * log(tau * sqrt(2 * pi)) + Q / (2 * tau**2)
    s3 = n * L / sigma**2 + Q / (2 * tau**2)
    s4 = sigma**2 / (n * tau**2)
    return s1, s2, s3, s4

# %% wrong gaussian_prior_steps no-logarithm: step 2 is the density of all the weights
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    from sympy import exp, log, sqrt, pi
    s1 = exp(-w**2 / (2 * tau**2)) / (tau * sqrt(2 * pi))
    s2 = exp(-Q / (2 * tau**2)) / (tau * sqrt(2 * pi))**d
    s3 = n * L / sigma**2 + Q / (2 * tau**2)
    s4 = sigma**2 / (n * tau**2)
    return s1, s2, s3, s4

# %% wrong gaussian_prior_steps constant-sign: the logarithm of the normalising factor has the wrong sign
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    from sympy import exp, log, sqrt, pi
    s1 = exp(-w**2 / (2 * tau**2)) / (tau * sqrt(2 * pi))
    s2 = -d * log(tau * sqrt(2 * pi)) + Q / (2 * tau**2)
    s3 = n * L / sigma**2 + Q / (2 * tau**2)
    s4 = sigma**2 / (n * tau**2)
    return s1, s2, s3, s4

# %% wrong gaussian_prior_steps root-lost: the logarithm of the normalising factor has lost the half that comes from the square root
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    from sympy import exp, log, sqrt, pi
    s1 = exp(-w**2 / (2 * tau**2)) / (tau * sqrt(2 * pi))
    s2 = d * log(2 * pi * tau**2) + Q / (2 * tau**2)
    s3 = n * L / sigma**2 + Q / (2 * tau**2)
    s4 = sigma**2 / (n * tau**2)
    return s1, s2, s3, s4

# %% wrong gaussian_prior_steps constant-incomplete: a part of the normalising factor is missing from its logarithm
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    from sympy import exp, log, sqrt, pi
    s1 = exp(-w**2 / (2 * tau**2)) / (tau * sqrt(2 * pi))
    s2 = d * log(tau) + Q / (2 * tau**2)
    s3 = n * L / sigma**2 + Q / (2 * tau**2)
    s4 = sigma**2 / (n * tau**2)
    return s1, s2, s3, s4

# %% wrong gaussian_prior_steps not-rescaled: reads lambda from the penalty without dividing by the factor of L
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    prior = sympy.exp(-(w / tau) ** 2 / 2) / sympy.sqrt(2 * sympy.pi) / tau
    nlp = d * sympy.log(tau) + d * sympy.log(2 * sympy.pi) / 2 + Q / tau**2 / 2
    objective = L * n / sigma**2 + Q / tau**2 / 2
    return [prior, nlp, objective, 1 / tau**2]

# %% wrong gaussian_prior_steps half-lost: no half throughout
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    return sympy.exp(-w**2 / tau**2) / c, d * sympy.log(c) + Q / tau**2, n * L / sigma**2 + Q / tau**2, 2 * sigma**2 / (n * tau**2)

# %% right penalised_loss: the ready-made loss
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) / 2 + decay / 2 * (w**2).sum()

# %% right penalised_loss: a matrix product, of shape (1, 1)
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) / 2 + decay / 2 * w.T @ w

# %% right penalised_loss: the norm, squared
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) / 2 + decay / 2 * w.norm() ** 2

# %% wrong penalised_loss bias-decays: all the parameters
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) / 2 + decay / 2 * ((w**2).sum() + (b**2).sum())

# %% wrong penalised_loss half-missing: the mean squared error
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) + decay / 2 * (w**2).sum()

# %% wrong penalised_loss half-missing: the plain penalty
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) / 2 + decay * (w**2).sum()

# %% wrong penalised_loss summed-loss: sums the batch
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y, reduction="sum") / 2 + decay / 2 * (w**2).sum()

# %% wrong penalised_loss penalty-averaged: the mean of the squares
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) / 2 + decay / 2 * (w**2).mean()

# %% wrong penalised_loss not-squared: the norm
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) / 2 + decay / 2 * w.norm()

# %% wrong penalised_loss square-of-sum: the brackets
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) / 2 + decay / 2 * w.sum() ** 2

# %% wrong penalised_loss no-bias: TWO the prediction has no bias; the penalty is a mean
def penalised_loss(X, y, w, b, decay):
    return 0.5 * torch.mean((X @ w - y) ** 2) + 0.5 * decay * torch.mean(w * w)

# %% wrong penalised_loss penalty-untracked: takes the penalty out of autograd with item
def penalised_loss(X, y, w, b, decay):
    size = 0
    for weight in w:
        size += weight.item() ** 2
    return ((X @ w + b - y) ** 2).mean() / 2 + decay / 2 * size

# %% wrong penalised_loss terms-not-added: the two terms are returned separately
def penalised_loss(X, y, w, b, decay):
    L = ((X @ w + b - y) ** 2).mean() / 2
    return L, decay / 2 * (w**2).sum()

# %% right ridge_solution: centres the data, so that the bias drops out
def ridge_solution(X, y, decay):
    Z = X - X.mean(0)
    w = torch.linalg.inv(Z.T @ Z / len(X) + decay * torch.eye(X.shape[1])) @ Z.T @ y / len(X)
    return w, y.mean(0) - X.mean(0) @ w

# %% right ridge_solution: follows the text
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1)], dim=1)
    D = torch.eye(d + 1)
    D[-1, -1] = 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong ridge_solution bias-decays: the whole identity
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1)], dim=1)
    D = torch.eye(d + 1)
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong ridge_solution no-n: as in most books
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1)], dim=1)
    D = torch.eye(d + 1)
    D[-1, -1] = 0
    theta = torch.linalg.solve(A.T @ A + decay * D, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong ridge_solution factor-of-two: keeps the half
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1)], dim=1)
    D = torch.eye(d + 1)
    D[-1, -1] = 0
    theta = torch.linalg.solve(A.T @ A + n * decay / 2 * D, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong ridge_solution dtype: fills a float32 matrix
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.ones(n, d + 1)
    A[:, :d] = X
    D = torch.eye(d + 1)
    D[-1, -1] = 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta[:-1], theta[-1]


# %% wrong ridge_solution bias-shape: slices the last row
def ridge_solution(X, y, decay):
    A = F.pad(X, (0, 1), value=1.0)
    D = torch.diag(F.pad(torch.ones_like(X[0]), (0, 1)))
    both = torch.linalg.solve(A.T @ A + len(X) * decay * D, A.T @ y)
    return both[:-1], both[-1:]

# %% wrong ridge_solution no-ones: the mean label as the bias
def ridge_solution(X, y, decay):
    n, d = X.shape
    w = torch.linalg.solve(X.T @ X + n * decay * torch.eye(d, dtype=X.dtype), X.T @ y)
    return w, y.mean(0)


# %% wrong ridge_solution not-split: returns theta whole
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1, dtype=X.dtype)], dim=1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[-1, -1] = 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta


# %% wrong ridge_solution added-to-every-entry: no D
def ridge_solution(X, y, decay):
    A = F.pad(X, (0, 1), value=1)
    t = torch.linalg.solve(A.T @ A + len(X) * decay, A.T @ y)
    return t[:-1], t[-1]


# %% wrong ridge_solution added-to-every-row: adds a vector to every row in place of a diagonal matrix
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = F.pad(X, (0, 1), value=1.0)
    D = torch.tensor([1] * d + [0], dtype=X.dtype)
    theta = torch.linalg.pinv(A.T @ A + n * decay * D) @ A.T @ y
    return theta[:d], theta[d]

# %% wrong ridge_solution wrong-entry-free: puts the ones first but frees the last entry of D
def ridge_solution(X, y, decay):
    n, p = X.shape
    A = torch.column_stack([X.new_ones(n), X])
    D = torch.eye(p + 1, dtype=X.dtype)
    D[-1, -1] = 0
    beta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return beta[1:], beta[0]

# %% wrong ridge_solution mean-as-bias: centres, and then takes the mean label as the bias
def ridge_solution(X, y, decay):
    Z = X - X.mean(0)
    w = torch.linalg.solve(Z.T @ Z / len(X) + decay * torch.eye(X.shape[1], dtype=X.dtype), Z.T @ y / len(X))
    return w, y.mean(0)

# %% wrong ridge_solution one-side-divided: divides only the left side by n
def ridge_solution(X, y, decay):
    A = torch.cat((X, torch.ones_like(y)), 1)
    D = torch.eye(A.shape[1], dtype=X.dtype)
    D[-1] = 0
    theta = torch.inverse(A.T @ A / len(A) + decay * D) @ (A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong ridge_solution split-at-other-end: puts the ones first, but takes the last entry for the bias
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([torch.ones(n, 1, dtype=X.dtype), X], dim=1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[d, d] = 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta[:d], theta[d]

# %% wrong ridge_solution not-solved: the right side is multiplied by the matrix
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1, dtype=X.dtype)], 1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[-1, -1] = 0
    t = (A.T @ A + n * decay * D) @ A.T @ y
    return t[:-1], t[-1]

# %% wrong ridge_solution only-bias-decays: D[-1][-1] on ones
def ridge_solution(X, y, decay):
    A = F.pad(X, (0, 1), value=1); D = torch.zeros(A.shape[1], A.shape[1], dtype=X.dtype); D[-1, -1] = 1
    t = torch.linalg.pinv(A.T @ A + len(X) * decay * D) @ A.T @ y
    return t[:-1], t[-1]

# %% right decaying_sgd: the decay as the default, by the number of axes
def decaying_sgd(net, lr, decay):
    flat = [p for p in net.parameters() if p.dim() == 1]
    others = [p for p in net.parameters() if p.dim() > 1]
    return torch.optim.SGD([{"params": others}, {"params": flat, "weight_decay": 0}], lr, weight_decay=decay)

# %% right decaying_sgd: layer by layer
def decaying_sgd(net, lr, decay):
    layers = [part for part in net.modules() if isinstance(part, nn.Linear)]
    weights = {"params": [layer.weight for layer in layers], "weight_decay": decay}
    biases = {"params": [layer.bias for layer in layers]}
    return torch.optim.SGD([weights, biases], lr=lr)

# %% wrong decaying_sgd bias-decays: the decay as the default too
def decaying_sgd(net, lr, decay):
    layers = [part for part in net.modules() if isinstance(part, nn.Linear)]
    weights = {"params": [layer.weight for layer in layers], "weight_decay": decay}
    biases = {"params": [layer.bias for layer in layers]}
    return torch.optim.SGD([weights, biases], lr=lr, weight_decay=decay)

# %% wrong decaying_sgd no-decay: the wrong key
def decaying_sgd(net, lr, decay):
    layers = [part for part in net.modules() if isinstance(part, nn.Linear)]
    weights = {"params": [layer.weight for layer in layers], "decay": decay}
    biases = {"params": [layer.bias for layer in layers]}
    return torch.optim.SGD([weights, biases], lr=lr)

# %% wrong decaying_sgd groups-swapped: the other way round
def decaying_sgd(net, lr, decay):
    layers = [part for part in net.modules() if isinstance(part, nn.Linear)]
    weights = {"params": [layer.bias for layer in layers], "weight_decay": decay}
    biases = {"params": [layer.weight for layer in layers]}
    return torch.optim.SGD([weights, biases], lr=lr)

# %% wrong decaying_sgd parameter-left-out: the weights alone
def decaying_sgd(net, lr, decay):
    layers = [part for part in net.modules() if isinstance(part, nn.Linear)]
    weights = {"params": [layer.weight for layer in layers], "weight_decay": decay}
    biases = {"params": [layer.bias for layer in layers]}
    return torch.optim.SGD([weights], lr=lr)

# %% wrong decaying_sgd one-layout: the first layer, as in chapter 02
def decaying_sgd(net, lr, decay):
    layers = [net[0]]
    weights = {"params": [layer.weight for layer in layers], "weight_decay": decay}
    biases = {"params": [layer.bias for layer in layers]}
    return torch.optim.SGD([weights, biases], lr=lr)

# %% wrong decaying_sgd parameter-left-out: one generator for both lists
def decaying_sgd(net, lr, decay):
    named = net.named_parameters()
    decayed = [part for name, part in named if "weight" in name]
    others = [part for name, part in named if "bias" in name]
    return torch.optim.SGD([dict(params=decayed, weight_decay=decay), dict(params=others)], lr)


# %% wrong decaying_sgd other-optimiser: Adam
def decaying_sgd(net, lr, decay):
    ws = [p for name, p in net.named_parameters() if "weight" in name]
    bs = [p for name, p in net.named_parameters() if "bias" in name]
    return torch.optim.Adam([{"params": ws, "weight_decay": decay}, {"params": bs}], lr=lr)


# %% wrong decaying_sgd momentum: the decay as the third argument
def decaying_sgd(net, lr, decay):
    return torch.optim.SGD(net.parameters(), lr, decay)


# %% wrong decaying_sgd other-rate: lr in the first group only
def decaying_sgd(net, lr, decay):
    ws = [p for name, p in net.named_parameters() if "weight" in name]
    bs = [p for name, p in net.named_parameters() if "bias" in name]
    return torch.optim.SGD([{"params": ws, "weight_decay": decay, "lr": lr}, {"params": bs}])


# %% wrong decaying_sgd frozen: a parameter is frozen
def decaying_sgd(net, lr, decay):
    W = [p for k, p in net.named_parameters() if "weight" in k]
    B = [p for k, p in net.named_parameters() if "bias" in k]
    [p.requires_grad_(False) for p in B]
    return torch.optim.SGD([{"params": W, "weight_decay": decay}, {"params": B}], lr=lr)

# %% wrong decaying_sgd two-optimisers: there are two optimisers
def decaying_sgd(net, lr, decay):
    W = [p for k, p in net.named_parameters() if "weight" in k]
    B = [p for k, p in net.named_parameters() if "bias" in k]
    return torch.optim.SGD(W, lr=lr, weight_decay=decay), torch.optim.SGD(B, lr=lr)

# %% wrong decaying_sgd in-two-groups: a parameter is put into two groups
def decaying_sgd(net, lr, decay):
    W = [p for k, p in net.named_parameters() if "weight" in k]
    B = [p for k, p in net.named_parameters() if "bias" in k]
    return torch.optim.SGD([{"params": W, "weight_decay": decay}, {"params": net.parameters()}], lr=lr)

# %% wrong decaying_sgd no-params-key: a group has no key "params"
def decaying_sgd(net, lr, decay):
    W = [p for k, p in net.named_parameters() if "weight" in k]
    B = [p for k, p in net.named_parameters() if "bias" in k]
    return torch.optim.SGD([{"parameters": W, "weight_decay": decay}, {"parameters": B}], lr=lr)

# %% wrong decaying_sgd by-position: the parameters are told apart by their positions
def decaying_sgd(net, lr, decay):
    W = list(net.parameters())[:1]
    B = list(net.parameters())[1:]
    return torch.optim.SGD([{"params": W, "weight_decay": decay}, {"params": B}], lr=lr)

# %% wrong decaying_sgd decay-rescaled: doubles the decay; and keeps the example's learning rate
def decaying_sgd(net, lr, decay):
    weights = [p for name, p in net.named_parameters() if "weight" in name]
    biases = [p for name, p in net.named_parameters() if "bias" in name]
    return torch.optim.SGD([{"params": weights, "weight_decay": 2 * decay}, {"params": biases}], lr=0.1)

# %% right NoisyLinear: the older super, and torch.normal
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super(NoisyLinear, self).__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.sd = noise

    def forward(self, X):
        if self.training:
            return self.linear(torch.normal(X, self.sd))
        return self.linear(X)

# %% right NoisyLinear: the deviation in a buffer
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.register_buffer("sd", torch.tensor(noise))

    def forward(self, X):
        if self.training:
            return self.linear(X + self.sd * torch.randn(X.shape))
        return self.linear(X)

# %% wrong NoisyLinear no-super-init: begins with the layer
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.sd = noise

    def forward(self, X):
        if self.training:
            return self.linear(X + self.sd * torch.randn(X.shape))
        return self.linear(X)

# %% wrong NoisyLinear no-forward: another name
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.sd = noise

    def foward(self, X):
        if self.training:
            return self.linear(X + self.sd * torch.randn(X.shape))
        return self.linear(X)

# %% wrong NoisyLinear not-a-module: a plain class
class NoisyLinear:
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.sd = noise

    def forward(self, X):
        if self.training:
            return self.linear(X + self.sd * torch.randn(X.shape))
        return self.linear(X)

# %% wrong NoisyLinear layer-not-registered: a local variable
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        linear = nn.Linear(num_inputs, num_outputs)
        self.sd = noise

    def forward(self, X):
        if self.training:
            return self.linear(X + self.sd * torch.randn(X.shape))
        return self.linear(X)

# %% wrong NoisyLinear attribute-name: calls it layer
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.layer = nn.Linear(num_inputs, num_outputs)
        self.sd = noise

    def forward(self, X):
        if self.training:
            return self.layer(X + self.sd * torch.randn(X.shape))
        return self.layer(X)

# %% wrong NoisyLinear modes-swapped: not training
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.sd = noise

    def forward(self, X):
        if not self.training:
            return self.linear(X + self.sd * torch.randn(X.shape))
        return self.linear(X)

# %% wrong NoisyLinear noise-when-evaluating: the method for the attribute
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.sd = noise

    def forward(self, X):
        if self.train:
            return self.linear(X + self.sd * torch.randn(X.shape))
        return self.linear(X)

# %% wrong NoisyLinear no-noise: the noisy input is not used
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.sd = noise

    def forward(self, X):
        if self.training:
            noisy = X + self.sd * torch.randn(X.shape)
        return self.linear(X)

# %% wrong NoisyLinear noise-repeats: adds the deviation itself
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.sd = noise

    def forward(self, X):
        if self.training:
            return self.linear(X + self.sd)
        return self.linear(X)

# %% wrong NoisyLinear noise-on-outputs: after the layer
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.sd = noise

    def forward(self, X):
        if self.training:
            return torch.normal(self.linear(X), self.sd)
        return self.linear(X)

# %% wrong NoisyLinear noise-shared: one draw for each feature
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.sd = noise

    def forward(self, X):
        if self.training:
            return self.linear(X + self.sd * torch.randn(X.shape[1]))
        return self.linear(X)

# %% wrong NoisyLinear noise-shared: one draw for each row
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.sd = noise

    def forward(self, X):
        if self.training:
            return self.linear(X + self.sd * torch.randn(len(X), 1))
        return self.linear(X)

# %% wrong NoisyLinear uniform-noise: rand
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.sd = noise

    def forward(self, X):
        if self.training:
            return self.linear(X + self.sd * torch.rand(X.shape))
        return self.linear(X)

# %% wrong NoisyLinear noise-squared: the variance
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.sd = noise

    def forward(self, X):
        if self.training:
            return self.linear(X + self.sd**2 * torch.randn(X.shape))
        return self.linear(X)

# %% wrong NoisyLinear changes-input: adds in place
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.sd = noise

    def forward(self, X):
        if self.training:
            X += self.sd * torch.randn(X.shape)
        return self.linear(X)


# %% wrong NoisyLinear noise-not-added: the noise multiplies X
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise
    def forward(self, X):
        if self.training:
            X = X * (1 + self.noise * torch.randn_like(X))
        return self.linear(X)


# %% wrong NoisyLinear no-init: single underscores
class NoisyLinear(nn.Module):
    def _init_(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise
    def forward(self, X):
        if self.training:
            X = X + self.noise * torch.randn_like(X)
        return self.linear(X)


# %% wrong NoisyLinear arguments-for-super: passes the sizes on
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__(num_inputs, num_outputs)
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise
    def forward(self, X):
        if self.training:
            X = X + self.noise * torch.randn_like(X)
        return self.linear(X)


# %% wrong NoisyLinear not-stored: noise not stored
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
    def forward(self, X):
        if self.training:
            X = X + self.noise * torch.randn_like(X)
        return self.linear(X)


# %% wrong NoisyLinear layer-skipped: returns X when evaluating
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise
    def forward(self, X):
        if self.training:
            return self.linear(X + self.noise * torch.randn_like(X))
        return X


# %% wrong NoisyLinear no-bias: the layer is made without a bias
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs, bias=False)
        self.noise = noise
    def forward(self, X):
        return self.linear(X + self.training * self.noise * torch.randn_like(X))

# %% wrong NoisyLinear extra-parameter: the module has a parameter besides the layer's weight and bias
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = nn.Parameter(torch.tensor(noise))
    def forward(self, X):
        if self.training:
            X = X + self.noise * torch.randn_like(X)
        return self.linear(X)

# %% wrong NoisyLinear layer-skipped-in-training: in training mode the noisy X is returned without passing through the layer
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise
    def forward(self, X):
        if self.training:
            return X + self.noise * torch.randn_like(X)
        return self.linear(X)

# %% wrong NoisyLinear layer-not-called: forward returns the layer itself
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise
    def forward(self, X):
        if self.training:
            X = X + self.noise * torch.randn_like(X)
        return self.linear

# %% wrong NoisyLinear noise-as-variance: the root
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear, self.noise = nn.Linear(num_inputs, num_outputs), noise

    def forward(self, X):
        return self.linear(X + self.noise**0.5 * torch.randn_like(X) if self.training else X)

# %% wrong NoisyLinear noise-unscaled: standard draws
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear, self.noise = nn.Linear(num_inputs, num_outputs), noise

    def forward(self, X):
        return self.linear(X + torch.randn_like(X) if self.training else X)

# %% wrong NoisyLinear not-normal: uniform, with the right deviation
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear, self.noise = nn.Linear(num_inputs, num_outputs), noise

    def forward(self, X):
        return self.linear(X + self.noise * 12**0.5 * (torch.rand_like(X) - 0.5) if self.training else X)

# %% wrong NoisyLinear noise-size: a fixed deviation
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear, self.noise = nn.Linear(num_inputs, num_outputs), noise

    def forward(self, X):
        return self.linear(X + 5 * torch.randn_like(X) if self.training else X)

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

# %% wrong NoisyLinear noise-mean: adds the deviation
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear, self.noise = nn.Linear(num_inputs, num_outputs), noise

    def forward(self, X):
        return self.linear(X + self.noise + torch.randn_like(X) if self.training else X)

# %% wrong NoisyLinear noise-on-weights: noise on the weights
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__(); self.linear = nn.Linear(num_inputs, num_outputs); self.noise = noise
    def forward(self, X):
        W = self.linear.weight
        if self.training: W = W + self.noise * torch.randn_like(W)
        return X @ W.T + self.linear.bias

# %% wrong NoisyLinear input-replaced: noise only
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__(); self.linear = nn.Linear(num_inputs, num_outputs); self.noise = noise
    def forward(self, X):
        return self.linear(self.noise * torch.randn_like(X) if self.training else X)

# %% right predictions_of: a decorator, and a finally
@torch.inference_mode()
def predictions_of(net, X):
    mode = net.training
    try:
        return net.eval()(X)
    finally:
        net.train(mode)

# %% right predictions_of: switches back only if needed
def predictions_of(net, X):
    before = net.training
    net.eval()
    with torch.no_grad():
        result = net(X)
    if before:
        net.train()
    return result

# %% wrong predictions_of training-mode: no_grad alone
def predictions_of(net, X):
    before = net.training
    with torch.no_grad():
        result = net(X)
    if before:
        net.train()
    return result

# %% wrong predictions_of outer-mode-only: sets the attribute
def predictions_of(net, X):
    before = net.training
    net.training = False
    with torch.no_grad():
        result = net(X)
    if before:
        net.train()
    return result

# %% wrong predictions_of recording: detaches afterwards
def predictions_of(net, X):
    before = net.training
    net.eval()
    result = net(X).detach()
    if before:
        net.train()
    return result

# %% wrong predictions_of mode-not-restored: always back to training
def predictions_of(net, X):
    before = net.training
    net.eval()
    with torch.no_grad():
        result = net(X)
    net.train()
    return result

# %% wrong predictions_of mode-not-restored: stays in evaluation
def predictions_of(net, X):
    before = net.training
    net.eval()
    with torch.no_grad():
        result = net(X)
    return result

# %% wrong predictions_of layers-not-restored: assigns the attribute
def predictions_of(net, X):
    before = net.training
    net.eval()
    with torch.no_grad():
        result = net(X)
    net.training = before
    return result

# %% wrong predictions_of recording-left-off: autograd is switched off and never on again
def predictions_of(net, X):
    was = net.training
    net.eval()
    torch.set_grad_enabled(False)
    o = net(X)
    net.train(was)
    return o

# %% wrong predictions_of classes-for-outputs: the function returns each row's best class
def predictions_of(net, X):
    was = net.training
    net.eval()
    with torch.no_grad():
        o = net(X)
    net.train(was)
    return o.argmax(1)

# %% wrong predictions_of frozen: freezes and no_grad
def predictions_of(net, X):
    m = net.training; net.eval(); net.requires_grad_(False)
    with torch.no_grad(): o = net(X)
    net.train(m)
    return o

# %% right stop_early: measures first, clones, and loops with while
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, states = [], []
    valid_error()
    while len(errors) < max_epochs:
        train_epoch()
        errors.append(valid_error())
        states.append({name: value.clone() for name, value in net.state_dict().items()})
        best = errors.index(min(errors))
        if len(errors) - best > patience:
            break
    net.load_state_dict(states[best])
    return errors

# %% right stop_early: a counter
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, waited = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, state, waited = errors[-1], copy.deepcopy(net.state_dict()), 0
        else:
            waited += 1
        if waited >= patience:
            break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early keeps-last: no copy
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, waited = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, state, waited = errors[-1], net.state_dict(), 0
        else:
            waited += 1
        if waited >= patience:
            break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early keeps-last: restores only when patience runs out
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, waited = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, state, waited = errors[-1], copy.deepcopy(net.state_dict()), 0
        else:
            waited += 1
        if waited >= patience:
            net.load_state_dict(state)
            break
    return errors

# %% wrong stop_early tie-counts-as-better: less or equal
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, waited = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] <= best:
            best, state, waited = errors[-1], copy.deepcopy(net.state_dict()), 0
        else:
            waited += 1
        if waited >= patience:
            break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early one-epoch-late: greater than
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, waited = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, state, waited = errors[-1], copy.deepcopy(net.state_dict()), 0
        else:
            waited += 1
        if waited > patience:
            break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early count-not-reset: never back to zero
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, waited = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, state = errors[-1], copy.deepcopy(net.state_dict())
        else:
            waited += 1
        if waited >= patience:
            break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early compares-with-previous: the last error for the best
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, waited = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, state, waited = errors[-1], copy.deepcopy(net.state_dict()), 0
        else:
            waited += 1
        best = errors[-1]
        if waited >= patience:
            break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early never-stops: no break
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, waited = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, state, waited = errors[-1], copy.deepcopy(net.state_dict()), 0
        else:
            waited += 1
    net.load_state_dict(state)
    return errors

# %% wrong stop_early past-the-limit: while True
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, waited = [], float("inf"), 0
    while True:
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, state, waited = errors[-1], copy.deepcopy(net.state_dict()), 0
        else:
            waited += 1
        if waited >= patience:
            break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early only-the-lowest: returns the best
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, waited = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, state, waited = errors[-1], copy.deepcopy(net.state_dict()), 0
        else:
            waited += 1
        if waited >= patience:
            break
    net.load_state_dict(state)
    return best


# %% wrong stop_early highest-as-best: greater is better
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, bad = [], -float("inf"), 0
    for epoch in range(max_epochs):
        train_epoch()
        e = valid_error()
        errors.append(e)
        if e > best:
            best = e
            state = copy.deepcopy(net.state_dict())
            bad = 0
        else:
            bad += 1
        if bad >= patience:
            break
    net.load_state_dict(state)
    return errors


# %% wrong stop_early errors-left-out: appends only improvements
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, bad = [], float("inf"), 0
    for epoch in range(max_epochs):
        train_epoch()
        e = valid_error()
        if e < best:
            best = e
            errors.append(e)
            state = copy.deepcopy(net.state_dict())
            bad = 0
        else:
            bad += 1
        if bad >= patience:
            break
    net.load_state_dict(state)
    return errors


# %% wrong stop_early list-ends-at-best: the list ends at the best epoch
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    E, best, wait = [], float("inf"), 0
    for e in range(max_epochs):
        train_epoch()
        v = valid_error()
        E.append(v)
        if v < best:
            best, wait = v, 0
            S = copy.deepcopy(net.state_dict())
        else:
            wait += 1
        if wait >= patience:
            break
    net.load_state_dict(S)
    return E[:E.index(best) + 1]

# %% wrong stop_early last-error-missing: the error of the epoch at which training stops is not in the list
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    E, best, wait = [], float("inf"), 0
    for e in range(max_epochs):
        train_epoch()
        v = valid_error()
        pass
        if v < best:
            best, wait = v, 0
            S = copy.deepcopy(net.state_dict())
        else:
            wait += 1
        if wait >= patience:
            break
        E.append(v)
    net.load_state_dict(S)
    return E

# %% wrong stop_early error-before-training: the list begins with the error from before the first epoch
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    E, best, wait = [valid_error()], float("inf"), 0
    for e in range(max_epochs):
        train_epoch()
        v = valid_error()
        E.append(v)
        if v < best:
            best, wait = v, 0
            S = copy.deepcopy(net.state_dict())
        else:
            wait += 1
        if wait >= patience:
            break
    net.load_state_dict(S)
    return E

# %% wrong stop_early keeps-start: the network gets back the parameters that it had before any training
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    E, best, wait = [], float("inf"), 0
    S = copy.deepcopy(net.state_dict())
    for e in range(max_epochs):
        train_epoch()
        v = valid_error()
        E.append(v)
        if v < best:
            best, wait = v, 0
            pass
        else:
            wait += 1
        if wait >= patience:
            break
    net.load_state_dict(S)
    return E

# %% wrong stop_early returns-network: the function returns the network
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    E, best, wait = [], float("inf"), 0
    for e in range(max_epochs):
        train_epoch()
        v = valid_error()
        E.append(v)
        if v < best:
            best, wait = v, 0
            S = copy.deepcopy(net.state_dict())
        else:
            wait += 1
        if wait >= patience:
            break
    net.load_state_dict(S)
    return net

# %% right stop_early: the errors are in a tensor or an array
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    E, best, wait = [], float("inf"), 0
    for e in range(max_epochs):
        train_epoch()
        v = valid_error()
        E.append(v)
        if v < best:
            best, wait = v, 0
            S = copy.deepcopy(net.state_dict())
        else:
            wait += 1
        if wait >= patience:
            break
    net.load_state_dict(S)
    return torch.tensor(E)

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

# %% wrong stop_early never-improves: compares with min including itself
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    E, bad, s = [], 0, copy.deepcopy(net.state_dict())
    for _ in range(max_epochs):
        train_epoch(); E.append(valid_error())
        if E[-1] < min(E): bad, s = 0, copy.deepcopy(net.state_dict())
        else: bad += 1
        if bad >= patience: break
    net.load_state_dict(s)
    return E

# %% wrong stop_early back-too-soon: rolls back at each miss
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    E, best, bad = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch(); E.append(valid_error())
        if E[-1] < best: best, bad, s = E[-1], 0, copy.deepcopy(net.state_dict())
        else:
            bad += 1
            net.load_state_dict(s)
        if bad >= patience: break
    return E

# %% right best_classifier: ridge regression on one-hot labels
def best_classifier(X, y):
    Z, Y = X - X.mean(0), F.one_hot(y, 10).float()
    W = Z.T @ torch.linalg.solve(Z @ Z.T + 200 * torch.eye(len(X)), Y)
    return lambda rows: (rows - X.mean(0)) @ W + Y.mean(0)

# %% right best_classifier: a fixed decay
def best_classifier(X, y):
    net, centre = nn.Linear(784, 10), X.mean(0)
    optimiser, Z = decaying_sgd(net, 0.4, 0.05), X - centre
    for _ in range(40):
        optimiser.zero_grad()
        F.cross_entropy(net(Z), y).backward()
        optimiser.step()
    return lambda rows: net(rows - centre)

# %% right best_classifier: centred, stopped early by the loss, and trained again
def best_classifier(X, y):
    centre = X.mean(0)
    def epoch(net, rows, labels):
        optimiser = torch.optim.SGD(net.parameters(), lr=0.1)
        for chosen in torch.randperm(len(rows)).split(100):
            optimiser.zero_grad()
            F.cross_entropy(net(rows[chosen]), labels[chosen]).backward()
            optimiser.step()
    Xt, yt, Xv, yv = validation_split(X - centre, y, 200)
    net, final = nn.Linear(784, 10), nn.Linear(784, 10)
    losses = stop_early(net, lambda: epoch(net, Xt, yt), lambda: F.cross_entropy(net(Xv), yv).item(), 10, 100)
    for _ in range(losses.index(min(losses)) + 1):
        epoch(final, X - centre, y)
    return lambda rows: final(rows - centre)

# %% right best_classifier: centred in place, the decay chosen by the loss, and trained again
def best_classifier(X, y):
    centre = X.mean(0)
    X -= centre
    def trained(rows, labels, decay):
        net = nn.Linear(784, 10)
        optimiser = decaying_sgd(net, 0.1, decay)
        for _ in range(12):
            for chosen in torch.randperm(len(rows)).split(100):
                optimiser.zero_grad()
                F.cross_entropy(net(rows[chosen]), labels[chosen]).backward()
                optimiser.step()
        return net
    Xt, yt, Xv, yv = validation_split(X, y, 200)
    best = min([0.003, 0.03, 0.3], key=lambda decay: F.cross_entropy(trained(Xt, yt, decay)(Xv), yv).item())
    net = trained(X, y, best)
    return lambda rows: net(rows - centre)

# %% wrong best_classifier only-guesses: returns a network that was never trained
def best_classifier(X, y):
    mean, net = X.mean(0), nn.Linear(784, 10)
    return lambda rows: net(rows - mean)

# %% wrong best_classifier overfits: Adam, and no decay
def best_classifier(X, y):
    net, centre = nn.Linear(784, 10), X.mean(0)
    optimiser, Z = torch.optim.Adam(net.parameters(), 0.05), X - centre
    for _ in range(40):
        optimiser.zero_grad()
        F.cross_entropy(net(Z), y).backward()
        optimiser.step()
    return lambda rows: net(rows - centre)

# %% wrong best_classifier learns-too-little: ten small steps
def best_classifier(X, y):
    net, centre = nn.Linear(784, 10), X.mean(0)
    optimiser, Z = decaying_sgd(net, 0.02, 0.05), X - centre
    for _ in range(10):
        optimiser.zero_grad()
        F.cross_entropy(net(Z), y).backward()
        optimiser.step()
    return lambda rows: net(rows - centre)

# %% wrong best_classifier probabilities-for-scores: returns probabilities
def best_classifier(X, y):
    net, centre = nn.Linear(784, 10), X.mean(0)
    optimiser, Z = decaying_sgd(net, 0.4, 0.05), X - centre
    for _ in range(40):
        optimiser.zero_grad()
        F.cross_entropy(net(Z), y).backward()
        optimiser.step()
    return lambda rows: net(rows - centre).softmax(1)

# %% wrong best_classifier divides-by-zero: divides by a deviation of zero
def best_classifier(X, y):
    net, centre = nn.Linear(784, 10), X.mean(0)
    optimiser, Z = decaying_sgd(net, 0.4, 0.05), (X - centre) / X.std(0)
    for _ in range(2):
        optimiser.zero_grad()
        F.cross_entropy(net(Z), y).backward()
        optimiser.step()
    return lambda rows: net(rows - centre)

# %% wrong best_classifier other-data: trains on the notebook's images
def best_classifier(X, y):
    from grader.datasets import fashion
    X, y = fashion.load_mislabelled()
    net, centre = nn.Linear(784, 10), X.mean(0)
    optimiser, Z = decaying_sgd(net, 0.4, 0.05), X - centre
    for _ in range(40):
        optimiser.zero_grad()
        F.cross_entropy(net(Z), y).backward()
        optimiser.step()
    return lambda rows: net(rows - centre)


# %% wrong best_classifier not-centred: new rows not centred
def best_classifier(X, y):
    mean = X.mean(0)
    Xc = X - mean
    net = nn.Linear(784, 10)
    opt = decaying_sgd(net, 0.1, 0.05)
    for _ in range(150):
        opt.zero_grad()
        F.cross_entropy(net(Xc), y).backward()
        opt.step()
    return net


# %% wrong best_classifier classes-for-scores: returns classes
def best_classifier(X, y):
    mean = X.mean(0)
    Xc = X - mean
    net = nn.Linear(784, 10)
    opt = decaying_sgd(net, 0.1, 0.05)
    for _ in range(3):
        opt.zero_grad()
        F.cross_entropy(net(Xc), y).backward()
        opt.step()
    return lambda Z: net(Z - mean).argmax(1)


# %% wrong best_classifier new-rows-ignored: lambda ignores its input
def best_classifier(X, y):
    mean = X.mean(0)
    Xc = X - mean
    net = nn.Linear(784, 10)
    opt = decaying_sgd(net, 0.1, 0.05)
    for _ in range(3):
        opt.zero_grad()
        F.cross_entropy(net(Xc), y).backward()
        opt.step()
    return lambda Z: net(X - mean)


# %% wrong best_classifier scores-for-model: returns scores
def best_classifier(X, y):
    mean = X.mean(0)
    Xc = X - mean
    net = nn.Linear(784, 10)
    opt = decaying_sgd(net, 0.1, 0.05)
    for _ in range(3):
        opt.zero_grad()
        F.cross_entropy(net(Xc), y).backward()
        opt.step()
    return net(Xc)


# %% wrong best_classifier depends-on-batch: centres each batch by its own mean
def best_classifier(X, y):
    mean = X.mean(0)
    Xc = X - mean
    net = nn.Linear(784, 10)
    opt = decaying_sgd(net, 0.1, 0.05)
    for _ in range(3):
        opt.zero_grad()
        F.cross_entropy(net(Xc), y).backward()
        opt.step()
    return lambda Z: net(Z - Z.mean(0))

# %% wrong polynomial_features columns-stacked: stacks the columns, and stops a power early
def polynomial_features(x, degree):
    return torch.stack([x**power for power in range(1, degree)], dim=1)

# %% wrong polynomial_features one-power-only: only the highest power is computed
def polynomial_features(x, degree):
    return torch.cat([x**degree for i in range(degree)], 1)

# %% wrong polynomial_features squared-each-time: squares the last column each time
def polynomial_features(x, degree):
    columns = [x]
    while len(columns) < degree:
        columns.append(columns[-1] * columns[-1])
    return torch.hstack(columns)

# %% wrong polynomial_features powers-jumbled: the powers are laid end to end and then reshaped
def polynomial_features(x, degree):
    return torch.cat([x**i for i in range(1, degree + 1)]).reshape(len(x), degree)

# %% wrong polynomial_features powers-added: summed
def polynomial_features(x, degree):
    return sum(x**k for k in range(1, degree + 1))

# %% wrong polynomial_features powers-from-two: starts at square
def polynomial_features(x, degree):
    cur, cols = x, []
    for _ in range(degree):
        cur = cur * x
        cols.append(cur)
    return torch.cat(cols, 1)

# %% wrong best_classifier log-of-zero: the logarithm of black pixels
def best_classifier(X, y):
    W = X.log().T @ torch.eye(10)[y]
    return lambda rows: rows @ W

# %% wrong best_classifier not-finite: the root of centred pixels
def best_classifier(X, y):
    W = (X - X.mean(0)).sqrt().T @ torch.eye(10)[y]
    return lambda rows: rows @ W

# %% wrong best_classifier diverges: least squares with far too high a rate
def best_classifier(X, y):
    W = torch.zeros(784, 10)
    for _ in range(30):
        W -= 10 * X.T @ (X @ W - torch.eye(10)[y])
    return lambda rows: rows @ W

# %% wrong best_classifier not-linear: a ReLU on the scores
def best_classifier(X, y):
    W = (X - X.mean(0)).T @ F.one_hot(y).float()
    return lambda rows: (rows @ W).relu()
