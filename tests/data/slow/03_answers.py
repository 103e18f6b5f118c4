"""Answers whose verdicts and causes `make test-all` asserts. They are model-written and model-labelled."""

# %% right one_hot: compares with a row of class numbers
def one_hot(y, num_classes):
    return torch.eq(y.unsqueeze(1), torch.arange(num_classes)).to(torch.float32)

# %% right one_hot: compares each label with every class number
def one_hot(y, num_classes):
    slots = torch.arange(num_classes)
    return torch.where(y.unsqueeze(1) == slots, 1.0, 0.0)

# %% right one_hot: compares with the class numbers by broadcasting
def one_hot(y, num_classes):
    classes = torch.arange(num_classes)
    return y.unsqueeze(1).eq(classes).to(torch.float32)

# %% right one_hot: one indicator column per class, bound side by side
def one_hot(y, num_classes):
    dummies = [torch.where(y == level, 1.0, 0.0) for level in range(num_classes)]
    return torch.column_stack(dummies)

# %% right one_hot: a triangular bump around each class index
def one_hot(y, num_classes):
    return (1.0 - (y[:, None] - torch.arange(num_classes)).abs()).clamp(min=0)

# %% right one_hot: broadcast comparison
def one_hot(y, num_classes):
    return torch.where(y.unsqueeze(1) == torch.arange(num_classes), 1.0, 0.0)

# %% right one_hot: broadcast comparison
def one_hot(y, num_classes):
    return (y[:, None] == torch.arange(num_classes)).float()

# %% right one_hot: compares with a range
def one_hot(y, num_classes):
    return (y[:, None] == torch.arange(num_classes)) * 1.0

# %% right one_hot: comparison with arange
def one_hot(y, num_classes):
    return (y.unsqueeze(-1) == torch.arange(num_classes)) * 1.0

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

# %% wrong one_hot counts-from-one: subtracts 1, as if classes counted from 1
def one_hot(y, num_classes):
    identity = torch.eye(num_classes)
    return identity[y - 1]

# %% wrong one_hot width-from-labels+not-floats: TWO takes the width from the largest label; and returns integers
def one_hot(y, num_classes):
    q = int(y.max()) + 1
    out = y.new_zeros((y.shape[0], q))
    out.scatter_(1, y.view(-1, 1), 1)
    return out

# %% wrong one_hot one-row-repeated: multiplying the list makes every row the same list
def one_hot(y, num_classes):
    table = [[0.0] * num_classes] * len(y)
    for i, label in enumerate(y.tolist()):
        table[i][label] = 1.0
    return torch.tensor(table)

# %% wrong one_hot counts-from-one: counts the classes from 1, as in MATLAB
def one_hot(y, num_classes):
    classes = torch.arange(1, num_classes + 1)
    return (y.reshape(-1, 1) == classes).float()

# %% wrong one_hot width-from-labels: makes columns only for the classes that occur in the batch
def one_hot(y, num_classes):
    levels, codes = torch.unique(y, return_inverse=True)
    return torch.eye(len(levels))[codes]

# %% wrong one_hot not-floats: new_zeros inherits the integer type of y
def one_hot(y, num_classes):
    Y = y.new_zeros((y.shape[0], num_classes))
    Y[range(y.shape[0]), y] = 1.0
    return Y

# %% wrong one_hot transposed+not-floats: TWO has one column per example instead of one row; and the result is boolean
def one_hot(y, num_classes):
    return torch.arange(num_classes)[:, None] == y[None, :]

# %% wrong one_hot counts-from-one: subtracts 1 because the formulas count from 1
def one_hot(y, num_classes):
    Y = torch.zeros(len(y), num_classes)
    Y[torch.arange(len(y)), y - 1] = 1
    return Y

# %% wrong one_hot one-row-repeated: list multiplication makes every row the same list
def one_hot(y, num_classes):
    rows = [[0.0] * num_classes] * len(y)
    for i, label in enumerate(y.tolist()):
        rows[i][label] = 1.0
    return torch.tensor(rows)

# %% wrong one_hot result-unused: scatter without the underscore, result thrown away
def one_hot(y, num_classes):
    Y = torch.zeros(len(y), num_classes)
    Y.scatter(1, y.unsqueeze(1), 1.0)
    return Y

# %% wrong one_hot transposed: picks columns of the identity, giving the transpose
def one_hot(y, num_classes):
    return torch.eye(num_classes)[:, y]

# %% wrong one_hot width-from-labels+not-floats: TWO columns only for the classes that occur; and the result is boolean
def one_hot(y, num_classes):
    return y.reshape(-1, 1) == y.unique()

# %% wrong one_hot width-from-labels+not-floats: TWO width taken from the largest label; integer result
def one_hot(y, num_classes):
    k = int(y.max()) + 1
    return torch.eye(k, dtype=y.dtype)[y]

# %% wrong one_hot width-from-labels+not-floats: TWO width taken from the largest label; integer dtype
def one_hot(y, num_classes):
    q = int(y.max()) + 1
    return torch.eye(q, dtype=y.dtype)[y]

# %% wrong one_hot width-from-labels+not-floats: TWO width taken from the largest label; integer result
def one_hot(y, num_classes):
    rows = []
    for label in y.tolist():
        row = [0] * (int(y.max()) + 1)
        row[label] = 1
        rows.append(row)
    return torch.tensor(rows)

# %% wrong one_hot width-from-labels+not-floats: TWO the width comes from the largest label; the result is an integer tensor
def one_hot(y, num_classes):
    return torch.eye(int(y.max()) + 1, dtype=torch.long)[y]

# %% right softmax: row by row
def softmax(X):
    rows = []
    for scores in X:
        e = torch.exp(scores - scores.max())
        rows.append(e / e.sum())
    return torch.stack(rows)

# %% right softmax: a helper for one row, then stack
def _row_probabilities(scores):
    powers = torch.exp(scores - scores.max())
    return powers / powers.sum()


def softmax(X):
    return torch.stack([_row_probabilities(row) for row in X])

# %% right softmax: the reciprocal of the summed exponentials of all the gaps
def softmax(X):
    gaps = X[:, None, :] - X[:, :, None]
    return 1 / gaps.exp().sum(dim=2)

# %% right softmax: reciprocal of the summed exponentials of pairwise gaps
def softmax(X):
    gaps = X[:, None, :] - X[:, :, None]
    return gaps.exp().sum(-1).reciprocal()

# %% right softmax: exponential of scores minus logsumexp, in double
def softmax(X):
    Z = X.double()
    return torch.exp(Z - Z.logsumexp(-1, keepdim=True)).to(X.dtype)

# %% right softmax: exp of the scores minus logsumexp, in double precision
def softmax(X):
    Z = X.double()
    return (Z - Z.logsumexp(1, keepdim=True)).exp().to(X.dtype)

# %% right softmax: row by row, then stack
def softmax(X):
    rows = []
    for o in X:
        e = torch.exp(o - o.max())
        rows.append(e / e.sum())
    return torch.stack(rows)

# %% right softmax: row by row, then stacked
def softmax(X):
    out = []
    for row in X:
        e = torch.exp(row - row.max())
        out.append(e / e.sum())
    return torch.stack(out)

# %% right softmax: through logsumexp
def softmax(X):
    return (X - X.logsumexp(-1).unsqueeze(-1)).exp()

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

# %% wrong softmax one-shift-for-all: subtracts the maximum of the whole matrix
def softmax(X):
    """The probabilities for each row of scores."""
    X_exp = torch.exp(X - torch.max(X))
    partition = X_exp.sum(1, keepdim=True)
    return X_exp / partition

# %% wrong softmax lost-axis: the denominator has no keepdim
def softmax(X):
    m, _ = X.max(dim=1, keepdim=True)
    numer = (X - m).exp()
    denom = numer.sum(dim=1)
    return numer / denom

# %% wrong softmax squashes-scores: clamps the scores instead of shifting them
def softmax(X):
    safe = torch.clamp(X, min=-80, max=80)
    powers = safe.exp()
    return powers / powers.sum(-1, keepdim=True)

# %% wrong softmax normalises-columns+changes-input: TWO shifts X in place; and normalises the columns
def softmax(X):
    X -= X.amax(1, keepdim=True)
    E = torch.exp(X)
    return E / E.sum(0, keepdim=True)

# %% wrong softmax shift-too-small: subtracts the row's mean, which does not prevent overflow
def softmax(X):
    centred = X - X.mean(dim=1, keepdim=True)
    E = centred.exp()
    return E / E.sum(dim=1, keepdim=True)

# %% wrong softmax squashes-scores: clips the scores to avoid overflow, which changes their gaps
def softmax(X):
    z = torch.exp(torch.clip(X, -80, 80))
    return z / z.sum(axis=1)[:, None]

# %% wrong softmax changes-input: each row is a view, so the in-place shift changes X
def softmax(X):
    rows = []
    for row in X:
        row -= max(row.tolist())
        powers = row.exp()
        rows.append(powers / sum(powers))
    return torch.stack(rows)

# %% wrong softmax normalises-columns+one-shift-for-all: TWO subtracts the maximum of the whole matrix; and normalises the columns
def softmax(X):
    E = torch.exp(X - torch.max(X))
    return E / torch.sum(E, 0)

# %% wrong softmax squashes-scores: clamps the scores instead of shifting them
def softmax(X):
    E = X.clamp(-80, 80).exp()
    return E / E.sum(1, keepdim=True)

# %% wrong softmax shift-too-small: shifts by the row's mean, which still overflows
def softmax(X):
    E = torch.exp(X - X.mean(1, keepdim=True))
    return E / E.sum(1, keepdim=True)

# %% wrong softmax not-normalised+overflow: only the numerator is shifted
def softmax(X):
    m = X.amax(1, keepdim=True)
    return torch.exp(X - m) / torch.exp(X).sum(1, keepdim=True)

# %% wrong softmax max-returns-pair: max with a dim returns values and indices, not a tensor
def softmax(X):
    E = torch.exp(X - X.max(dim=1, keepdim=True))
    return E / E.sum(dim=1, keepdim=True)

# %% wrong softmax normalises-everything+changes-input: TWO shifts X in place; and normalises by the sum of the whole matrix
def softmax(X):
    X -= X.amax(1, keepdim=True)
    E = X.exp()
    return E / E.sum()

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

# %% wrong softmax max-returns-pair: max with a dim returns values and indices, unlike NumPy
def softmax(X):
    shifted = X - X.max(axis=1, keepdims=True)
    ex = shifted.exp()
    return ex / ex.sum(axis=1, keepdims=True)

# %% wrong softmax squashes-scores: clips the scores instead of shifting them
def softmax(X):
    safe = torch.clamp(X, -80, 80)  # exp overflows at 88
    numer = safe.exp()
    return numer / numer.sum(1, keepdim=True)

# %% wrong softmax lost-axis+changes-input: TWO shifts X in place; row sums without keepdim
def softmax(X):
    X -= X.amax(1, keepdim=True)
    X_exp = X.exp()
    return X_exp / X_exp.sum(1)

# %% wrong softmax one-shift-for-all: subtracts the maximum of the whole matrix
def softmax(X):
    """The probabilities for each row of scores."""
    X_exp = torch.exp(X - X.max())
    return X_exp / X_exp.sum(1, keepdim=True)

# %% wrong softmax max-returns-pair: max with an axis returns a pair, unlike NumPy's
def softmax(X):
    m = X.max(axis=1, keepdims=True)
    e = (X - m).exp()
    return e / e.sum(axis=1, keepdims=True)

# %% wrong softmax lost-axis+overflow: TWO no shift, so it overflows; sum without keepdim
def softmax(X):
    top = torch.exp(X)
    bottom = torch.sum(top, dim=1)
    return top / bottom

# %% wrong softmax one-shift-for-all: subtracts the maximum of the whole matrix
def softmax(X):
    X_exp = torch.exp(X - torch.max(X))
    partition = X_exp.sum(1, keepdim=True)
    return X_exp / partition

# %% wrong softmax one-shift-for-all: subtracts the maximum of the whole matrix, not of each row
def softmax(X):
    E = torch.exp(X - X.max())
    return E / E.sum(1, keepdim=True)

# %% wrong softmax max-returns-pair: max with a dim returns a pair, used as a tensor
def softmax(X):
    E = torch.exp(X - X.max(axis=1, keepdims=True))
    return E / E.sum(axis=1, keepdims=True)

# %% wrong softmax normalises-columns+overflow: TWO no shift, so it overflows; normalises the columns
def softmax(X):
    E = X.exp()
    return E / E.sum(0, keepdim=True)

# %% right tempered_softmax: shifts, divides and normalises by itself
def tempered_softmax(X, temperature):
    E = ((X - X.amax(-1, keepdim=True)) / temperature).exp()
    return E / E.sum(-1, keepdim=True)

# %% right tempered_softmax: shifts first, then scales by the inverse temperature
def tempered_softmax(X, temperature):
    beta = 1.0 / temperature
    energy = X.max(dim=1, keepdim=True).values - X
    boltzmann = torch.exp(-beta * energy)
    Z = boltzmann.sum(dim=1, keepdim=True)
    return boltzmann / Z

# %% right tempered_softmax: in log space, with logsumexp
def tempered_softmax(X, temperature):
    z = (X - X.amax(dim=1, keepdim=True)) / temperature
    return torch.exp(z - z.logsumexp(dim=1, keepdim=True))

# %% right tempered_softmax: shifts first, multiplies by the inverse temperature, and normalises by hand
def tempered_softmax(X, temperature):
    beta = 1 / temperature
    energy = X.max(dim=1).values.unsqueeze(1) - X
    boltzmann = torch.exp(-beta * energy)
    return boltzmann / boltzmann.sum(1).unsqueeze(1)

# %% right tempered_softmax: shifted in log space with logsumexp
def tempered_softmax(X, temperature):
    Z = (X - X.amax(-1, keepdim=True)).div(temperature)
    return Z.sub(Z.logsumexp(-1, keepdim=True)).exp()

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

# %% wrong tempered_softmax scales-probabilities: divides the probabilities, not the scores
def tempered_softmax(X, temperature):
    """The probabilities for each row of scores, at this temperature."""
    return softmax(X) / temperature

# %% wrong tempered_softmax overflow: no shift, so it overflows at low temperatures
def tempered_softmax(X, temperature):
    e = torch.exp(X / temperature)
    total = torch.sum(e, dim=1, keepdim=True)
    return e / total

# %% wrong tempered_softmax overflow: subtracts the maximum of the unscaled scores from the scaled ones
def tempered_softmax(X, temperature):
    top = X.max(1, keepdim=True).values
    scaled = X / temperature
    weights = (scaled - top).exp()
    return weights / weights.sum(1, keepdim=True)

# %% wrong tempered_softmax multiplies+changes-input: TWO multiplies by the temperature; and changes X in place
def tempered_softmax(X, temperature):
    X *= temperature
    probs = softmax(X)
    return probs

# %% wrong tempered_softmax function-scope: divides the exponentials by the temperature, where it cancels
def tempered_softmax(X, temperature):
    E = torch.exp(X - X.amax(1, keepdim=True)) / temperature
    return E / E.sum(1, keepdim=True)

# %% wrong tempered_softmax overflow: subtracts the unscaled maximum from the scaled scores, so it overflows
def tempered_softmax(X, temperature):
    top = X.amax(dim=1, keepdim=True)
    e = (X / temperature - top).exp()
    return e / e.sum(dim=1, keepdim=True)

# %% wrong tempered_softmax wrong-variable: applies softmax twice, scaling the probabilities instead of the scores
def tempered_softmax(X, temperature):
    probs = softmax(X)
    return softmax(probs / temperature)

# %% wrong tempered_softmax power-not-normalised: raises the probabilities to 1 / temperature and does not normalise again
def tempered_softmax(X, temperature):
    return softmax(X) ** (1 / temperature)

# %% wrong tempered_softmax multiplies+changes-input: TWO multiplies by the temperature; and does so in place, changing X
def tempered_softmax(X, temperature):
    X *= temperature
    return softmax(X)

# %% wrong tempered_softmax overflow: subtracts the unscaled maximum from the scaled scores
def tempered_softmax(X, temperature):
    E = torch.exp(X / temperature - X.amax(1, keepdim=True))
    return E / E.sum(1, keepdim=True)

# %% wrong tempered_softmax wrong-variable: applies softmax before and after the temperature
def tempered_softmax(X, temperature):
    probabilities = softmax(X)
    return softmax(probabilities / temperature)

# %% wrong tempered_softmax multiplies+overflow: TWO multiplies by the temperature; and no shift against overflow
def tempered_softmax(X, temperature):
    E = torch.exp(X * temperature)
    return E / E.sum(1, keepdim=True)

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

# %% wrong tempered_softmax power-underflows: raises probabilities to 1/temperature, which underflows at low temperature
def tempered_softmax(X, temperature):
    p = softmax(X) ** (1 / temperature)
    return p / p.sum(dim=1, keepdim=True)

# %% wrong tempered_softmax scales-probabilities: divides the probabilities instead of the scores
def tempered_softmax(X, temperature):
    probs = softmax(X)
    return probs / temperature

# %% wrong tempered_softmax multiplies+overflow: TWO multiplies by the temperature; no shift, so large scores overflow
def tempered_softmax(X, temperature):
    top = torch.exp(X * temperature)
    return top / top.sum(1).reshape(-1, 1)

# %% wrong tempered_softmax overflow: shifts the undivided maximum after dividing
def tempered_softmax(X, temperature):
    e = torch.exp(X / temperature - X.amax(1, keepdim=True))
    return e / e.sum(1, keepdim=True)

# %% wrong tempered_softmax overflow: no shift, so it overflows at low temperatures
def tempered_softmax(X, temperature):
    z = torch.exp(X / temperature)
    return z / z.sum(dim=1, keepdim=True)

# %% right one_hot_likelihood_steps: one helper for every step
def one_hot_likelihood_steps(p, n, y):
    def chance(counts):
        return sympy.prod([pj**c for pj, c in zip(p, counts)])

    return chance([2, 0, 1]), chance(n), chance(y), chance([0, 1, 0])

# %% right one_hot_likelihood_steps: one helper for all four counts
def one_hot_likelihood_steps(p, n, y):
    def chance(counts):
        return sympy.Mul(*[pj**cj for pj, cj in zip(p, counts)])

    return chance([2, 0, 1]), chance(n), chance(y), chance([0, 1, 0])

# %% right one_hot_likelihood_steps: one helper applied to four vectors of counts
def one_hot_likelihood_steps(p, n, y):
    def chance(counts):
        return sympy.prod([base**k for base, k in zip(p, counts)])

    return chance((2, 0, 1)), chance(n), chance(y), chance((0, 1, 0))

# %% right one_hot_likelihood_steps: one helper for any counts, used four times
def one_hot_likelihood_steps(p, n, y):
    def chance(counts):
        return sympy.Mul(*map(sympy.Pow, p, counts))

    return [chance(counts) for counts in ([2, 0, 1], n, y, [0, 1, 0])]

# %% right one_hot_likelihood_steps: one helper applied to four sets of counts
def one_hot_likelihood_steps(p, n, y):
    def chance(counts):
        return sympy.Mul(*map(sympy.Pow, p, counts))

    return [chance(counts) for counts in ((2, 0, 1), n, y, (0, 1, 0))]

# %% right one_hot_likelihood_steps: helper with sympy.prod
def one_hot_likelihood_steps(p, n, y):
    def chance(counts):
        return sympy.prod([pj ** c for pj, c in zip(p, counts)])
    return tuple(chance(c) for c in ([2, 0, 1], n, y, [0, 1, 0]))

# %% right one_hot_likelihood_steps: one helper for all four steps
def one_hot_likelihood_steps(p, n, y):
    def chance(counts):
        return sympy.Mul(*[base**k for base, k in zip(p, counts)])
    return chance([2, 0, 1]), chance(n), chance(y), chance([0, 1, 0])

# %% right one_hot_likelihood_steps: one helper for all four steps
def one_hot_likelihood_steps(p, n, y):
    def chance(counts):
        out = 1
        for j in range(3):
            out = out * p[j] ** counts[j]
        return out

    return chance([2, 0, 1]), chance(n), chance(y), chance([0, 1, 0])

# %% right one_hot_likelihood_steps: a helper for the product
def one_hot_likelihood_steps(p, n, y):
    def prob(counts):
        return sympy.prod([p[j] ** counts[j] for j in range(3)])

    return prob([2, 0, 1]), prob(n), prob(y), prob([0, 1, 0])

# %% right one_hot_likelihood_steps: a helper with sympy.prod
def one_hot_likelihood_steps(p, n, y):
    def chance(counts):
        return sympy.prod(base**power for base, power in zip(p, counts))
    return [chance(c) for c in ((2, 0, 1), n, y, (0, 1, 0))]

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

# %% wrong one_hot_likelihood_steps counts-orders: includes the multinomial coefficient in step 2
def one_hot_likelihood_steps(p, n, y):
    """The probability of: cat, dog, cat; a sequence with counts n; the label y; the label chicken."""
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    f = sympy.factorial
    ways = f(n1 + n2 + n3) / (f(n1) * f(n2) * f(n3))
    return p1 * p3 * p1, ways * p1**n1 * p2**n2 * p3**n3, p1**y1 * p2**y2 * p3**y3, p2

# %% wrong one_hot_likelihood_steps wrong-index: takes the dog for the second class in step 1
def one_hot_likelihood_steps(p, n, y):
    a = p[0] ** 2 * p[1]
    b = p[0] ** n[0] * p[1] ** n[1] * p[2] ** n[2]
    c = p[0] ** y[0] * p[1] ** y[1] * p[2] ** y[2]
    d = c.subs({y[0]: 0, y[1]: 1, y[2]: 0})
    return a, b, c, d

# %% wrong one_hot_likelihood_steps adds: adds the powers instead of multiplying them
def one_hot_likelihood_steps(p, n, y):
    cat, chicken, dog = p
    step1 = cat * dog * cat
    step2 = sum(p[j] ** n[j] for j in range(3))
    step3 = sum(p[j] ** y[j] for j in range(3))
    step4 = cat**0 + chicken**1 + dog**0
    return step1, step2, step3, step4

# %% wrong one_hot_likelihood_steps count-as-factor+power-zero: TWO multiplies by the counts in step 2; and takes p to the power 0 as 0 in step 4
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    three = p1**2 * p3
    many = (n1 * p1) * (n2 * p2) * (n3 * p3)
    single = p1**y1 * p2**y2 * p3**y3
    chicken = 0 * p2 * 0
    return three, many, single, chicken

# %% wrong one_hot_likelihood_steps counts-orders: step 2 includes the multinomial coefficient, though the order is fixed
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    f = sympy.factorial
    dmultinom = f(n1 + n2 + n3) / (f(n1) * f(n2) * f(n3)) * p1**n1 * p2**n2 * p3**n3
    return p1 * p3 * p1, dmultinom, p1**y1 * p2**y2 * p3**y3, p2

# %% wrong one_hot_likelihood_steps wrong-variable: step 1 takes the dog for the second class
def one_hot_likelihood_steps(p, n, y):
    cat, dog, chicken = p
    first = cat * dog * cat
    second = sympy.prod([p[j] ** n[j] for j in range(3)])
    third = sympy.prod([p[j] ** y[j] for j in range(3)])
    return first, second, third, p[0] ** 0 * p[1] ** 1 * p[2] ** 0

# %% wrong one_hot_likelihood_steps extra-factor: step 3 gives each absent class a factor of 1 - p, as for independent coins
def one_hot_likelihood_steps(p, n, y):
    sequence, single = 1, 1
    for j in range(3):
        sequence *= p[j] ** n[j]
        single *= p[j] ** y[j] * (1 - p[j]) ** (1 - y[j])
    return p[0] ** 2 * p[2], sequence, single, single.subs({y[0]: 0, y[1]: 1, y[2]: 0})

# %% wrong one_hot_likelihood_steps power-zero: step 4 takes a zeroth power to be 0
def one_hot_likelihood_steps(p, n, y):
    a = p[0] * p[2] * p[0]
    b = p[0]**n[0] * p[1]**n[1] * p[2]**n[2]
    c = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    d = 0 * p[1] * 0
    return a, b, c, d

# %% wrong one_hot_likelihood_steps adds+count-as-factor: TWO step 1 adds the probabilities; and step 2 multiplies by the counts instead of raising to them
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    return (
        p1 + p3 + p1,
        (n1 * p1) * (n2 * p2) * (n3 * p3),
        p1**y1 * p2**y2 * p3**y3,
        p2,
    )

# %% wrong one_hot_likelihood_steps counts-orders: includes the multinomial coefficient in step 2
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    f = sympy.factorial
    ways = f(n1 + n2 + n3) / (f(n1) * f(n2) * f(n3))
    return p1**2 * p3, ways * p1**n1 * p2**n2 * p3**n3, p1**y1 * p2**y2 * p3**y3, p2

# %% wrong one_hot_likelihood_steps extra-factor: step 3 multiplies Bernoulli factors from logistic regression
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    one = sympy.prod([pj**yj * (1 - pj) ** (1 - yj) for pj, yj in zip(p, y)])
    return p1 * p3 * p1, p1**n1 * p2**n2 * p3**n3, one, (1 - p1) * p2 * (1 - p3)

# %% wrong one_hot_likelihood_steps caret-for-power: writes powers with a caret
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    return p1 * p3 * p1, (p1^n1) * (p2^n2) * (p3^n3), (p1^y1) * (p2^y2) * (p3^y3), p2

# %% wrong one_hot_likelihood_steps count-as-factor+power-zero: TWO step 2 multiplies by the counts instead of raising to them; and step 4 takes a zeroth power as 0
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    return p1 * p3 * p1, (n1 * p1) * (n2 * p2) * (n3 * p3), p1**y1 * p2**y2 * p3**y3, 0 * p2 * 0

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

# %% wrong one_hot_likelihood_steps wrong-index: takes the dog for the second class in step 1
def one_hot_likelihood_steps(p, n, y):
    first = p[0] * p[1] * p[0]
    second = p[0]**n[0] * p[1]**n[1] * p[2]**n[2]
    third = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    fourth = p[0]**0 * p[1]**1 * p[2]**0
    return first, second, third, fourth

# %% wrong one_hot_likelihood_steps adds: adds the powers of the classes instead of multiplying them
def one_hot_likelihood_steps(p, n, y):
    cat, chicken, dog = p
    seq = cat**n[0] + chicken**n[1] + dog**n[2]
    single = cat**y[0] + chicken**y[1] + dog**y[2]
    return cat**2 * dog, seq, single, 1 + chicken + 1

# %% wrong one_hot_likelihood_steps count-as-factor+power-zero: TWO step 2 multiplies by the counts instead of raising to them; step 4 takes a zeroth power as 0
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    return (p1**2 * p3,
            (n1 * p1) * (n2 * p2) * (n3 * p3),
            p1**y1 * p2**y2 * p3**y3,
            0 * p2 * 0)

# %% wrong one_hot_likelihood_steps count-as-factor: counts multiply where they should be exponents
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    return p1 * p3 * p1, (n1 * p1) * (n2 * p2) * (n3 * p3), p1**y1 * p2**y2 * p3**y3, p2

# %% wrong one_hot_likelihood_steps wrong-index+power-zero: TWO takes the dog for the second class; thinks a power of zero is zero
def one_hot_likelihood_steps(p, n, y):
    s1 = p[0] * p[1] * p[0]
    s2 = p[0]**n[0] * p[1]**n[1] * p[2]**n[2]
    s3 = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    s4 = 0 * p[1] * 0
    return s1, s2, s3, s4

# %% wrong one_hot_likelihood_steps count-as-factor: counts multiply the probabilities instead of being exponents
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    return p1 * p3 * p1, n1 * p1 + n2 * p2 + n3 * p3, y1 * p1 + y2 * p2 + y3 * p3, p2

# %% right label_likelihood: a running product over the classes
def label_likelihood(y_hat, Y):
    result = torch.ones_like(y_hat[:, 0])
    for j in range(Y.shape[1]):
        result = result * y_hat[:, j] ** Y[:, j]
    return result

# %% right label_likelihood: a running product over the classes
def label_likelihood(y_hat, Y):
    numExamples, numClasses = y_hat.shape
    product = torch.ones(numExamples, dtype=y_hat.dtype)
    for j in range(numClasses):
        product = product * torch.pow(y_hat[:, j], Y[:, j])
    return product

# %% right label_likelihood: a running product over the columns
def label_likelihood(y_hat, Y):
    result = torch.ones_like(y_hat[:, 0])
    for probs, counts in zip(y_hat.T, Y.T):
        result = result * torch.pow(probs, counts)
    return result

# %% right label_likelihood: reduce over the columns
from functools import reduce

def label_likelihood(y_hat, Y):
    factors = map(torch.pow, y_hat.unbind(1), Y.unbind(1))
    return reduce(torch.mul, factors)

# %% right label_likelihood: math.prod over the columns of factors
import math

def label_likelihood(y_hat, Y):
    return math.prod(p.pow(k) for p, k in zip(y_hat.T, Y.T))

# %% right label_likelihood: loop over the classes
def label_likelihood(y_hat, Y):
    result = torch.ones_like(y_hat[:, 0])
    for j in range(y_hat.shape[1]):
        result = result * y_hat[:, j].pow(Y[:, j])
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

# %% wrong label_likelihood zero-times-log-zero: goes through logarithms, which gives nan at probability 0
def label_likelihood(y_hat, Y):
    """The probability that each row of y_hat gives to the matching row of Y."""
    log_p = (Y * torch.log(y_hat)).sum(dim=1)
    return log_p.exp()

# %% wrong label_likelihood only-one-hot: looks up the largest slot, which fails for counts
def label_likelihood(y_hat, Y):
    true_class = Y.argmax(dim=1)
    return y_hat[range(len(Y)), true_class]

# %% wrong label_likelihood zero-factor: base and exponent are swapped
def label_likelihood(y_hat, Y):
    return torch.prod(torch.pow(Y, y_hat), 1)

# %% wrong label_likelihood kept-axis+zero-factor: TWO multiplies by Y instead of raising to it; and keeps the axis, giving (n, 1)
def label_likelihood(y_hat, Y):
    factors = y_hat * Y
    return factors.prod(dim=1, keepdim=True)

# %% wrong label_likelihood only-one-hot: treats the counts as on or off, so a class counts at most once
def label_likelihood(y_hat, Y):
    F = y_hat.clone()
    F[Y == 0] = 1
    return torch.prod(F, 1)

# %% wrong label_likelihood once-for-all-rounds: the running product is not reset for each row
def label_likelihood(y_hat, Y):
    answer = []
    product = 1.0
    for probs, counts in zip(y_hat.tolist(), Y.tolist()):
        for prob, count in zip(probs, counts):
            product *= prob ** count
        answer.append(product)
    return torch.tensor(answer)

# %% wrong label_likelihood zero-factor: base and exponent are swapped
def label_likelihood(y_hat, Y):
    return Y.pow(y_hat).prod(dim=-1)

# %% wrong label_likelihood kept-axis+adds-factors: TWO adds the factors instead of multiplying them; and returns a column
def label_likelihood(y_hat, Y):
    factors = y_hat ** Y
    return factors.sum(1, keepdim=True)

# %% wrong label_likelihood zero-times-log-zero: goes through logarithms, giving nan for zero probabilities
def label_likelihood(y_hat, Y):
    return torch.exp((Y * torch.log(y_hat)).sum(dim=1))

# %% wrong label_likelihood only-one-hot: treats the counts as on or off
def label_likelihood(y_hat, Y):
    return torch.where(Y > 0, y_hat, torch.ones_like(y_hat)).prod(dim=1)

# %% wrong label_likelihood: the product binds to Y before the power [effect every-class]
def label_likelihood(y_hat, Y):
    return y_hat ** Y.prod(dim=1, keepdim=True)

# %% wrong label_likelihood wrong-axis+zero-factor: TWO multiplies by Y instead of raising to it; and reduces over the examples
def label_likelihood(y_hat, Y):
    return (y_hat * Y).prod(dim=0)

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

# %% wrong label_likelihood zero-factor: base and exponent swapped
def label_likelihood(y_hat, Y):
    factors = torch.pow(Y, y_hat)
    return torch.prod(factors, 1)

# %% wrong label_likelihood only-one-hot: looks up the argmax class, which fails for counts
def label_likelihood(y_hat, Y):
    true = Y.argmax(1)
    return y_hat[range(len(Y)), true]

# %% wrong label_likelihood only-one-hot: weighted sum works only for one-hot labels, not counts
def label_likelihood(y_hat, Y):
    return (y_hat * Y).sum(dim=1)

# %% wrong label_likelihood wrong-axis: product taken over the examples
def label_likelihood(y_hat, Y):
    """The probability that each row of y_hat gives to the matching row of Y."""
    factors = torch.pow(y_hat, Y)
    return torch.prod(factors, 0)

# %% wrong label_likelihood zero-factor: base and exponent swapped
def label_likelihood(y_hat, Y):
    return (Y ** y_hat).prod(dim=1)

# %% wrong label_likelihood zero-times-log-zero: goes through logarithms, giving nan for zero probabilities
def label_likelihood(y_hat, Y):
    logs = Y * torch.log(y_hat)
    return torch.exp(logs.sum(1))

# %% wrong label_likelihood adds-factors: sums the powers in place of multiplying them
def label_likelihood(y_hat, Y):
    return (y_hat**Y).sum(dim=1)

# %% wrong label_likelihood one-number+zero-factor: TWO base and exponent are swapped; the product runs over everything
def label_likelihood(y_hat, Y):
    return torch.prod(Y**y_hat)

# %% right data_log_likelihood: a mask picks the true classes
def data_log_likelihood(y_hat, Y):
    return y_hat[Y == 1].log().sum()

# %% right data_log_likelihood: boolean mask and a Python sum
import math

def data_log_likelihood(y_hat, Y):
    chosen = y_hat[Y == 1].tolist()
    return math.fsum(math.log(prob) for prob in chosen)

# %% right data_log_likelihood: Python floats, with math.fsum
import math

def data_log_likelihood(y_hat, Y):
    return math.fsum(math.log(p) for p in label_likelihood(y_hat, Y).tolist())

# %% right data_log_likelihood: the trace of a matrix product
def data_log_likelihood(y_hat, Y):
    logs = torch.log(y_hat)
    return torch.trace(Y.to(logs.dtype).T @ logs)

# %% right data_log_likelihood: a boolean mask and an exact Python sum
import math

def data_log_likelihood(y_hat, Y):
    return torch.tensor(math.fsum(map(math.log, y_hat[Y.bool()].tolist())))

# %% right data_log_likelihood: boolean mask picks the true classes
def data_log_likelihood(y_hat, Y):
    return y_hat[Y == 1].log().sum().item()

# %% right data_log_likelihood: a boolean mask
def data_log_likelihood(y_hat, Y):
    return y_hat[Y.bool()].log().sum()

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

# %% wrong data_log_likelihood underflow: multiplies before taking the log, which underflows
def data_log_likelihood(y_hat, Y):
    """The logarithm of the probability of all the labels together."""
    each = label_likelihood(y_hat, Y)
    return torch.log(torch.prod(each))

# %% wrong data_log_likelihood per-example: sums over the classes only, giving one number per example
def data_log_likelihood(y_hat, Y):
    logs = torch.log(y_hat)
    ll = torch.sum(Y * logs, dim=-1)
    return ll

# %% wrong data_log_likelihood wrong-sign+averages: TWO returns the negative; and averages over the examples
def data_log_likelihood(y_hat, Y):
    n = Y.shape[0]
    total = 0.0
    for i in range(n):
        total -= torch.dot(Y[i].float(), y_hat[i].float().log()).item()
    return total / n

# %% wrong data_log_likelihood other-classes-counted: sums the whole matrix product, not only its diagonal
def data_log_likelihood(y_hat, Y):
    M = Y.T @ torch.log(y_hat)
    return M.sum()

# %% wrong data_log_likelihood adds-probabilities: the logarithm of the sum instead of the sum of the logarithms
def data_log_likelihood(y_hat, Y):
    lik = label_likelihood(y_hat, Y)
    return torch.log(sum(lik))

# %% wrong data_log_likelihood wrong-start: the running sum starts at 1, left over from a product
import math

def data_log_likelihood(y_hat, Y):
    total = 1
    for chance in label_likelihood(y_hat, Y).tolist():
        total += math.log(chance)
    return torch.tensor(total)

# %% wrong data_log_likelihood underflow: multiplies first and adds an epsilon, so many examples underflow to log(epsilon)
def data_log_likelihood(y_hat, Y):
    eps = 1e-30
    joint = torch.prod(y_hat ** Y)
    return torch.log(joint + eps)

# %% wrong data_log_likelihood mean-for-sum+negated: TWO returns the negative; and averages instead of summing
def data_log_likelihood(y_hat, Y):
    picked = y_hat[Y == 1]
    return -picked.log().mean()

# %% wrong data_log_likelihood underflow: trusts float64 to hold the product before the logarithm
def data_log_likelihood(y_hat, Y):
    return label_likelihood(y_hat.double(), Y.double()).prod().log()

# %% wrong data_log_likelihood adds-probabilities: logarithm of the sum instead of sum of the logarithms
def data_log_likelihood(y_hat, Y):
    return torch.log(label_likelihood(y_hat, Y).sum())

# %% wrong data_log_likelihood sum-or-product: still multiplies after taking logarithms
def data_log_likelihood(y_hat, Y):
    return torch.prod(torch.log(label_likelihood(y_hat, Y)))

# %% wrong data_log_likelihood mean-for-sum+negated: TWO returns the negative; and averages over the examples
def data_log_likelihood(y_hat, Y):
    return -(Y * y_hat.log()).sum(1).mean()

# %% wrong data_log_likelihood underflow: multiplies before the logarithm, which underflows
def data_log_likelihood(y_hat, Y):
    joint = label_likelihood(y_hat, Y).double().prod()
    return torch.log(joint)

# %% wrong data_log_likelihood extra-term: the binary formula, with terms for the wrong classes
def data_log_likelihood(y_hat, Y):
    ll = Y * torch.log(y_hat) + (1 - Y) * torch.log(1 - y_hat)
    return ll.sum().item()

# %% wrong data_log_likelihood wrong-sign+averages: TWO negative sign; mean in place of the sum
def data_log_likelihood(y_hat, Y):
    m = Y.shape[0]
    return -torch.sum(Y * y_hat.log()) / m

# %% wrong data_log_likelihood underflow: logarithm after the product, which underflows
def data_log_likelihood(y_hat, Y):
    per_example = label_likelihood(y_hat, Y)
    return torch.log(torch.prod(per_example))

# %% wrong data_log_likelihood overwrites-total: = instead of += keeps only the last example
import math
def data_log_likelihood(y_hat, Y):
    total = 0.0
    for p in label_likelihood(y_hat, Y):
        total = math.log(p)
    return total

# %% wrong data_log_likelihood wrong-sign+averages: TWO negates the result; averages over the examples
def data_log_likelihood(y_hat, Y):
    m = Y.shape[0]
    return -torch.sum(Y * torch.log(y_hat)) / m

# %% wrong data_log_likelihood underflow: multiplies before the logarithm, so it underflows
def data_log_likelihood(y_hat, Y):
    P = label_likelihood(y_hat, Y).prod()
    return torch.log(P)

# %% wrong data_log_likelihood mean-for-sum+negated: TWO sign flipped; mean in place of the sum
def data_log_likelihood(y_hat, Y):
    return -torch.mean(torch.log(label_likelihood(y_hat, Y)))

# %% wrong data_log_likelihood underflow: the product underflows before the logarithm
def data_log_likelihood(y_hat, Y):
    total = torch.prod(label_likelihood(y_hat, Y))
    return torch.log(total)

# %% wrong data_log_likelihood underflow: the product comes before the logarithm and underflows
def data_log_likelihood(y_hat, Y):
    return torch.log(label_likelihood(y_hat, Y).prod())

# %% right cross_entropy_steps: comprehensions, and subs for the dog
def cross_entropy_steps(p, y, r, z):
    both = sympy.prod([p[j]**y[j] * r[j]**z[j] for j in range(3)])
    first = sum(y[j] * sympy.log(p[j]) for j in range(3))
    second = sum(z[j] * sympy.log(r[j]) for j in range(3))
    return both, first + second, -first, (-first).subs(dict(zip(y, (0, 0, 1))))

# %% right cross_entropy_steps: products and sums over zipped pairs
def cross_entropy_steps(p, y, r, z):
    first, second = list(zip(p, y)), list(zip(r, z))
    joint = sympy.prod([base**power for base, power in first + second])
    log_joint = sum(power * sympy.log(base) for base, power in first + second)
    loss = sum(-power * sympy.log(base) for base, power in first)
    return joint, log_joint, loss, loss.subs(dict(zip(y, (0, 0, 1))))

# %% right cross_entropy_steps: dot products with columns of logarithms
def cross_entropy_steps(p, y, r, z):
    first = sum(k * sympy.log(q) for q, k in zip(p, y))
    second = sum(k * sympy.log(q) for q, k in zip(r, z))
    both = sympy.Mul(*[p[j] ** y[j] * r[j] ** z[j] for j in range(3)])
    return both, first + second, -first, sympy.log(1 / p[2])

# %% right cross_entropy_steps: dot products with columns of logarithms, and a substitution
def cross_entropy_steps(p, y, r, z):
    def loglik(probs, label):
        return sympy.Matrix(label).dot(sympy.Matrix(probs).applyfunc(sympy.log))

    both = sympy.prod(base**power for base, power in zip([*p, *r], [*y, *z]))
    first = -loglik(p, y)
    return both, loglik(p, y) + loglik(r, z), first, first.subs(list(zip(y, (0, 0, 1))))

# %% right cross_entropy_steps: a loss helper, with surprises written as log of a reciprocal
def cross_entropy_steps(p, y, r, z):
    def loss(probabilities, label):
        return sum(k * sympy.log(1 / q) for q, k in zip(probabilities, label))

    both = sympy.prod([q**k for q, k in zip([*p, *r], [*y, *z])])
    return both, -loss(p, y) - loss(r, z), loss(p, y), loss(p, (0, 0, 1))

# %% right cross_entropy_steps: generators, with expand_log
def cross_entropy_steps(p, y, r, z):
    both = sympy.Mul(*[p[j] ** y[j] * r[j] ** z[j] for j in range(3)])
    first = sum(y[j] * sympy.log(1 / p[j]) for j in range(3))
    return both, sympy.expand_log(sympy.log(both), force=True), first, sympy.log(1 / p[2])

# %% right cross_entropy_steps: sums over zipped symbols
def cross_entropy_steps(p, y, r, z):
    pairs = list(zip(p, y)) + list(zip(r, z))
    likelihood = sympy.prod([a**k for a, k in pairs])
    terms = [k * sympy.log(a) for a, k in pairs]
    return likelihood, sum(terms), -sum(terms[:3]), sympy.log(1 / p[2])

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

# %% wrong cross_entropy_steps minus-on-first-term: the minus sign reaches only the first term of step 3
def cross_entropy_steps(p, y, r, z):
    """The likelihood of both; its logarithm; the first example's loss; that loss for a dog."""
    log = sympy.log
    p1, p2, p3 = p
    y1, y2, y3 = y
    r1, r2, r3 = r
    z1, z2, z3 = z
    like = p1**y1 * p2**y2 * p3**y3 * r1**z1 * r2**z2 * r3**z3
    loss = -y1 * log(p1) + y2 * log(p2) + y3 * log(p3)
    return like, log(like), loss, -log(p3)

# %% wrong cross_entropy_steps symbol-left-in: step 4 keeps the symbol y3
def cross_entropy_steps(p, y, r, z):
    L, logL, loss = 1, 0, 0
    for j in range(3):
        L *= p[j] ** y[j] * r[j] ** z[j]
        logL += y[j] * sympy.log(p[j]) + z[j] * sympy.log(r[j])
        loss -= y[j] * sympy.log(p[j])
    dog = -y[2] * sympy.log(p[2])
    return L, logL, loss, dog

# %% wrong cross_entropy_steps adds-examples: adds the two examples' likelihoods
def cross_entropy_steps(p, y, r, z):
    A = p[0] ** y[0] * p[1] ** y[1] * p[2] ** y[2]
    B = r[0] ** z[0] * r[1] ** z[1] * r[2] ** z[2]
    together = A + B
    return together, sympy.log(together), -sympy.log(A), -sympy.log(p[2])

# %% wrong cross_entropy_steps negates-early+other-class: TWO step 2 is already negated; and the dog is taken for the second class
from sympy import log

def cross_entropy_steps(p, y, r, z):
    s1 = sympy.prod([p[i] ** y[i] for i in range(3)]) * sympy.prod([r[i] ** z[i] for i in range(3)])
    s2 = -sum(y[i] * log(p[i]) + z[i] * log(r[i]) for i in range(3))
    s3 = -sum(y[i] * log(p[i]) for i in range(3))
    s4 = s3.subs([(y[0], 0), (y[1], 1), (y[2], 0)])
    return s1, s2, s3, s4

# %% wrong cross_entropy_steps both-examples: step 3 reads "share" as half of the total
def cross_entropy_steps(p, y, r, z):
    L = sympy.prod([p[j]**y[j] * r[j]**z[j] for j in range(3)])
    ll = sum(y[j] * sympy.log(p[j]) + z[j] * sympy.log(r[j]) for j in range(3))
    return L, ll, -ll / 2, -sympy.log(p[2])

# %% wrong cross_entropy_steps minus-on-first-term: in step 3 the minus sign reaches only the first term
from sympy import log

def cross_entropy_steps(p, y, r, z):
    p1, p2, p3 = p
    y1, y2, y3 = y
    r1, r2, r3 = r
    z1, z2, z3 = z
    both = p1**y1 * p2**y2 * p3**y3 * r1**z1 * r2**z2 * r3**z3
    loss = -y1 * log(p1) + y2 * log(p2) + y3 * log(p3)
    return both, log(both), loss, -log(p3)

# %% wrong cross_entropy_steps counts-from-one: the loops start at 1, so the cat is left out
def cross_entropy_steps(p, y, r, z):
    lik, first, second = 1, 0, 0
    for j in range(1, 3):
        lik = lik * p[j]**y[j] * r[j]**z[j]
        first = first + y[j] * sympy.log(p[j])
        second = second + z[j] * sympy.log(r[j])
    return lik, first + second, -first, -sympy.log(p[2])

# %% wrong cross_entropy_steps multiplies-logarithms: step 2 multiplies the two examples' logarithms
def cross_entropy_steps(p, y, r, z):
    def like(a, c):
        return a[0]**c[0] * a[1]**c[1] * a[2]**c[2]

    def loglike(a, c):
        return sum(cj * sympy.log(aj) for aj, cj in zip(a, c))

    return like(p, y) * like(r, z), loglike(p, y) * loglike(r, z), -loglike(p, y), -loglike(p, (0, 0, 1))

# %% wrong cross_entropy_steps adds-examples+other-class: TWO step 1 adds the two likelihoods; and step 4 takes p2 for the dog
def cross_entropy_steps(p, y, r, z):
    p1, p2, p3 = p
    one = p1**y[0] * p2**y[1] * p3**y[2]
    two = r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    return one + two, sympy.log(one) + sympy.log(two), -sympy.log(one), -sympy.log(p2)

# %% wrong cross_entropy_steps minus-on-first-term: the minus sign reaches only the first term of step 3
def cross_entropy_steps(p, y, r, z):
    log = sympy.log
    both = sympy.prod([p[j] ** y[j] * r[j] ** z[j] for j in range(3)])
    loss = -y[0] * log(p[0]) + y[1] * log(p[1]) + y[2] * log(p[2])
    return both, log(both), loss, -log(p[2])

# %% wrong cross_entropy_steps extra-division: reads the first example's share as half of its loss
def cross_entropy_steps(p, y, r, z):
    both = sympy.prod([p[j] ** y[j] * r[j] ** z[j] for j in range(3)])
    first = sum(y[j] * sympy.log(p[j]) for j in range(3))
    second = sum(z[j] * sympy.log(r[j]) for j in range(3))
    return both, first + second, -first / 2, -sympy.log(p[2]) / 2

# %% wrong cross_entropy_steps symbol-left-in: leaves y3 in the dog's loss
def cross_entropy_steps(p, y, r, z):
    both = sympy.prod([p[j] ** y[j] * r[j] ** z[j] for j in range(3)])
    first = sum(y[j] * sympy.log(p[j]) for j in range(3))
    second = sum(z[j] * sympy.log(r[j]) for j in range(3))
    return both, first + second, -first, -y[2] * sympy.log(p[2])

# %% wrong cross_entropy_steps multiplies-logarithms: multiplies the two examples' logarithms
def cross_entropy_steps(p, y, r, z):
    both = sympy.prod([p[j] ** y[j] * r[j] ** z[j] for j in range(3)])
    first = sum(y[j] * sympy.log(p[j]) for j in range(3))
    second = sum(z[j] * sympy.log(r[j]) for j in range(3))
    return both, first * second, -first, -sympy.log(p[2])

# %% wrong cross_entropy_steps one-label-for-both+other-class: TWO the second example is given the label y; and the dog's index 2 is read as p2
def cross_entropy_steps(p, y, r, z):
    p1, p2, p3 = p
    r1, r2, r3 = r
    y1, y2, y3 = y
    both = p1**y1 * p2**y2 * p3**y3 * r1**y1 * r2**y2 * r3**y3
    loss = -(y1 * sympy.log(p1) + y2 * sympy.log(p2) + y3 * sympy.log(p3))
    return both, sympy.log(both), loss, -sympy.log(p2)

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

# %% wrong cross_entropy_steps adds-examples: adds the two examples' likelihoods
def cross_entropy_steps(p, y, r, z):
    L1 = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    L2 = r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    L = L1 + L2
    return L, sympy.log(L), -sympy.log(L1), -sympy.log(p[2])

# %% wrong cross_entropy_steps symbol-left-in: step 4 leaves the symbol y3 in instead of setting it to 1
def cross_entropy_steps(p, y, r, z):
    lik = 1
    for j in range(3):
        lik *= p[j]**y[j] * r[j]**z[j]
    ll = sum(y[j] * sympy.log(p[j]) + z[j] * sympy.log(r[j]) for j in range(3))
    first = -sum(y[j] * sympy.log(p[j]) for j in range(3))
    return lik, ll, first, -y[2] * sympy.log(p[2])

# %% wrong cross_entropy_steps one-label-for-both+other-class: TWO the second example is given the first label y; step 4 reads the chicken's slot
def cross_entropy_steps(p, y, r, z):
    p1, p2, p3 = p
    r1, r2, r3 = r
    y1, y2, y3 = y
    s1 = (p1**y1 * p2**y2 * p3**y3) * (r1**y1 * r2**y2 * r3**y3)
    s3 = -(y1 * sympy.log(p1) + y2 * sympy.log(p2) + y3 * sympy.log(p3))
    return s1, sympy.log(s1), s3, -sympy.log(p2)

# %% wrong cross_entropy_steps no-minus: the loss has no minus sign
def cross_entropy_steps(p, y, r, z):
    like = sympy.prod(p[i]**y[i] * r[i]**z[i] for i in range(3))
    first = sum(y[i] * sympy.log(p[i]) for i in range(3))
    second = sum(z[i] * sympy.log(r[i]) for i in range(3))
    return like, first + second, first, sympy.log(p[2])

# %% wrong cross_entropy_steps adds-examples: adds the two examples' likelihoods
def cross_entropy_steps(p, y, r, z):
    p1, p2, p3 = p
    y1, y2, y3 = y
    r1, r2, r3 = r
    z1, z2, z3 = z
    both = p1**y1 * p2**y2 * p3**y3 + r1**z1 * r2**z2 * r3**z3
    loss = -(y1 * sympy.log(p1) + y2 * sympy.log(p2) + y3 * sympy.log(p3))
    return both, sympy.log(both), loss, -sympy.log(p3)

# %% wrong cross_entropy_steps no-minus: the loss lacks its minus sign
def cross_entropy_steps(p, y, r, z):
    like = sympy.prod([p[i] ** y[i] * r[i] ** z[i] for i in range(3)])
    first = sum(y[i] * sympy.log(p[i]) for i in range(3))
    second = sum(z[i] * sympy.log(r[i]) for i in range(3))
    return like, first + second, first, sympy.log(p[2])

# %% wrong cross_entropy_steps minus-on-first-term: the minus reaches only the first term
def cross_entropy_steps(p, y, r, z):
    p1, p2, p3 = p
    y1, y2, y3 = y
    r1, r2, r3 = r
    z1, z2, z3 = z
    ln = sympy.log
    both = p1**y1 * p2**y2 * p3**y3 * r1**z1 * r2**z2 * r3**z3
    loss = -y1*ln(p1) + y2*ln(p2) + y3*ln(p3)
    return both, ln(both), loss, -ln(p3)

# %% wrong cross_entropy_steps adds-examples: adds the two likelihoods instead of multiplying them
def cross_entropy_steps(p, y, r, z):
    a = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    b = r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    return a + b, sympy.log(a + b), -sympy.log(a), -sympy.log(p[2])

# %% wrong cross_entropy_steps other-class: step 4 takes the chicken's slot for the dog
def cross_entropy_steps(p, y, r, z):
    both = sympy.prod(p[j] ** y[j] * r[j] ** z[j] for j in range(3))
    return both, sympy.log(both), -sum(y[j] * sympy.log(p[j]) for j in range(3)), -sympy.log(p[1])

# %% right cross_entropy: gather, which gives a column
def cross_entropy(y_hat, y):
    return y_hat.gather(1, y.view(-1, 1)).log().neg()

# %% right cross_entropy: gather, returning a column
def cross_entropy(y_hat, y):
    p_true = torch.gather(y_hat, dim=1, index=y.view(-1, 1))
    return p_true.log().neg()

# %% right cross_entropy: gather, returning a column
def cross_entropy(y_hat, y):
    return y_hat.gather(dim=1, index=y.reshape(-1, 1)).log().neg()

# %% right cross_entropy: linear indexing, like sub2ind, returned as a column
def cross_entropy(y_hat, y):
    n, q = y_hat.shape
    ind = torch.arange(n) * q + y
    return torch.take(y_hat, ind).log().neg().reshape(n, 1)

# %% right cross_entropy: take_along_dim and a chain of methods, as a column
def cross_entropy(y_hat, y):
    return y_hat.take_along_dim(y[:, None], dim=1).log().neg()

# %% right cross_entropy: gather, as a column
def cross_entropy(y_hat, y):
    return y_hat.gather(1, y.unsqueeze(1)).log().neg()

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

# %% wrong cross_entropy softmax-twice: applies softmax to what are already probabilities
def cross_entropy(y_hat, y):
    """The loss of each example, from its probabilities and its class index."""
    probs = softmax(y_hat)
    return -torch.log(probs[torch.arange(len(y)), y])

# %% wrong cross_entropy no-logarithm: nll_loss is given probabilities, so the log is missing
import torch.nn.functional as F

def cross_entropy(y_hat, y):
    return F.nll_loss(y_hat, y, reduction="none")

# %% wrong cross_entropy divided: averages over the classes instead of summing
def cross_entropy(y_hat, y):
    n, q = y_hat.shape
    Y = one_hot(y, q)
    terms = -torch.xlogy(Y, y_hat)
    return terms.mean(dim=1)

# %% wrong cross_entropy whole-columns+no-minus: TWO indexes with a colon, giving n by n; and has no minus sign
def cross_entropy(y_hat, y):
    p_true = y_hat[:, y]
    losses = torch.log(p_true)
    return losses

# %% wrong cross_entropy other-entries: the linear index is column-major, as in MATLAB
def cross_entropy(y_hat, y):
    n = y_hat.shape[0]
    ind = y * n + torch.arange(n)
    return -torch.log(y_hat.flatten()[ind])

# %% wrong cross_entropy predicted-class: takes the largest probability, not the true class's
def cross_entropy(y_hat, y):
    confidence, predicted = y_hat.max(dim=1)
    return -confidence.log()

# %% wrong cross_entropy function-scope: masks before the logarithm, so the zeros give infinity
def cross_entropy(y_hat, y):
    Y = one_hot(y, y_hat.shape[1])
    return -torch.log(Y * y_hat).sum(dim=1)

# %% wrong cross_entropy extra-term: adds the log(1 - p) terms of binary cross-entropy for the other classes
def cross_entropy(y_hat, y):
    T = one_hot(y, y_hat.size(1))
    J = -T * torch.log(y_hat) - (1 - T) * torch.log(1 - y_hat)
    return J.sum(1)

# %% wrong cross_entropy one-number: TWO uses base 10 for the logarithm; and averages over the examples
def cross_entropy(y_hat, y):
    losses = [-torch.log10(row[label]) for row, label in zip(y_hat, y)]
    return sum(losses) / len(losses)

# %% wrong cross_entropy no-logarithm: nll_loss is given probabilities instead of their logarithms
def cross_entropy(y_hat, y):
    return torch.nn.functional.nll_loss(y_hat, y, reduction="none")

# %% wrong cross_entropy predicted-class: takes the most probable class instead of the true one
def cross_entropy(y_hat, y):
    return -torch.log(y_hat.max(dim=1).values)

# %% wrong cross_entropy divided: averages over the classes instead of summing
def cross_entropy(y_hat, y):
    Y = one_hot(y, y_hat.shape[1])
    return -(Y * y_hat.log()).mean(dim=1)

# %% wrong cross_entropy extra-factor: multiplies by the class index as if it were a one-hot entry
def cross_entropy(y_hat, y):
    return -y * torch.log(y_hat[range(len(y)), y])

# %% wrong cross_entropy one-number+softmax-twice: TWO applies softmax to the probabilities; and sums the losses
def cross_entropy(y_hat, y):
    return -softmax(y_hat)[range(len(y)), y].log().sum()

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

# %% wrong cross_entropy softmax-twice: torch's loss applies softmax to the probabilities again
def cross_entropy(y_hat, y):
    return torch.nn.functional.cross_entropy(y_hat, y, reduction="none")

# %% wrong cross_entropy predicted-class: reads the predicted class's probability instead of the true one's
def cross_entropy(y_hat, y):
    p, _ = y_hat.max(dim=1)
    return -torch.log(p)

# %% wrong cross_entropy whole-columns+no-minus: TWO a colon picks whole columns; no minus sign
def cross_entropy(y_hat, y):
    picked = y_hat[:, y]
    return torch.log(picked)

# %% wrong cross_entropy whole-columns: a colon takes whole columns, giving n by n
def cross_entropy(y_hat, y):
    """The loss of each example, from its probabilities and its class index."""
    return -torch.log(y_hat[:, y])

# %% wrong cross_entropy one-number: TWO no minus sign; averages the losses
def cross_entropy(y_hat, y):
    n = y.shape[0]
    picked = y_hat[torch.arange(n), y]
    return torch.log(picked).sum() / n

# %% wrong cross_entropy whole-columns: a colon picks whole columns
def cross_entropy(y_hat, y):
    p_true = y_hat[:, y]
    return -torch.log(p_true)

# %% wrong cross_entropy softmax-twice: applies softmax to what are probabilities already
def cross_entropy(y_hat, y):
    return -torch.log(softmax(y_hat)[range(len(y)), y])

# %% wrong cross_entropy one-number+no-minus: TWO no minus sign; takes the mean
def cross_entropy(y_hat, y):
    return torch.log(y_hat[torch.arange(len(y)), y]).mean()

# %% right entropy: zeros become ones before the logarithm
def entropy(P):
    safe = P.masked_fill(P == 0, 1.0)
    return -torch.sum(P * safe.log(), dim=-1)

# %% right entropy: replaces zeros by ones before the log
def entropy(P):
    # log(1) = 0, so impossible outcomes add nothing
    surprise = -P.masked_fill(P == 0, 1.0).log()
    return torch.einsum("ij,ij->i", P, surprise)

# %% right entropy: replaces zeros by ones before the log
def entropy(P):
    safe = P.masked_fill(P == 0, 1.0)
    return -torch.einsum("ij,ij->i", P, safe.log())

# %% right entropy: minus the logarithm of P to the power P, since 0 ** 0 is 1
def entropy(P):
    return -torch.log(P ** P).sum(dim=1)

# %% right entropy: minus the logarithm of P to the power P, using that 0 to the 0 is 1
def entropy(P):
    return P.pow(P).log().sum(-1).neg()

# %% right entropy: zeros replaced by ones inside the logarithm
def entropy(P):
    safe = P.masked_fill(P == 0, 1.0)
    return -(P * safe.log()).sum(-1)

# %% right entropy: zeros are replaced by ones inside the logarithm
def entropy(P):
    safe = P.clone()
    safe[safe == 0] = 1
    return -(P * safe.log()).sum(-1)

# %% right entropy: zeros replaced by ones inside the logarithm
def entropy(P):
    return -(P * P.masked_fill(P == 0, 1).log()).sum(-1)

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

# %% wrong entropy zero-times-log-zero: masks by multiplying, so the nan at zero survives
def entropy(P):
    """The entropy of each row, in nats."""
    mask = (P > 0).float()
    return -(mask * P * torch.log(P)).sum(dim=1)

# %% wrong entropy mask-flattens: boolean indexing flattens the rows into one total
def entropy(P):
    nonzero = P[P > 0]
    return -torch.sum(nonzero * nonzero.log(), dim=-1)

# %% wrong entropy once-for-all-rounds: the accumulator is not reset for each row
import math

def entropy(P):
    answers = []
    h = 0.0
    for row in P.tolist():
        for p in row:
            if p > 0:
                h -= p * math.log(p)
        answers.append(h)
    return torch.tensor(answers)

# %% wrong entropy other-base+changes-input: TWO uses base 2; and overwrites the zeros of the caller's P
def entropy(P):
    P[P == 0] = 1
    surprise = -torch.log2(P)
    return (P * surprise).sum(1)

# %% wrong entropy zero-times-log-zero: multiplying by a mask does not remove the nan from 0 log 0
def entropy(P):
    H = -(P > 0).float() * P * torch.log(P)
    return H.sum(1)

# %% wrong entropy changes-input: replaces the zeros by ones in the caller's tensor
def entropy(P):
    Q = P
    Q[Q == 0] = 1
    return -(Q * Q.log()).sum(axis=1)

# %% wrong entropy break-or-continue: break in place of continue ignores everything after the first zero
import math

def entropy(P):
    result = []
    for row in P.tolist():
        h = 0.0
        for prob in row:
            if prob == 0:
                break
            h -= prob * math.log(prob)
        result.append(h)
    return torch.tensor(result)

# %% wrong entropy unweighted: a plain mean of the surprises, not weighted by the probabilities
def entropy(P):
    return torch.stack([(-row[row > 0].log()).mean() for row in P])

# %% wrong entropy other-base+no-minus: TWO in bits instead of nats; and the minus sign is missing
def entropy(P):
    terms = P * torch.log2(P)
    return torch.nansum(terms, dim=1)

# %% wrong entropy zero-times-log-zero: masks by multiplying, but 0 times nan is still nan
def entropy(P):
    return -((P > 0) * (P * P.log())).sum(1)

# %% wrong entropy unweighted: plain mean of the surprises, not weighted by P
def entropy(P):
    surprise = torch.where(P > 0, -P.log(), torch.zeros_like(P))
    return surprise.mean(dim=1)

# %% wrong entropy other-base+no-minus: TWO in bits; and the minus sign is missing
def entropy(P):
    return torch.nansum(P * torch.log2(P), dim=1)

# %% wrong entropy zero-times-log-zero: masks by multiplying, but nan times 0 is nan
def entropy(P):
    mask = (P > 0).float()
    return -(P * torch.log(P) * mask).sum(dim=1)

# %% wrong entropy changes-input: overwrites the zeros of the caller's P
def entropy(P):
    P[P == 0] = 1  # log 1 = 0
    return -torch.sum(P * torch.log(P), dim=1)

# %% wrong entropy other-base+no-minus: TWO bits in place of nats; no minus sign
def entropy(P):
    terms = torch.nan_to_num(P * torch.log2(P))
    return terms.sum(1)

# %% wrong entropy changes-input: overwrites the zeros of its argument
def entropy(P):
    P[P == 0] = 1  # log 1 = 0, so these add nothing
    return -(P * torch.log(P)).sum(dim=1)

# %% wrong entropy zero-times-log-zero: multiplying by a mask does not remove the nan
def entropy(P):
    terms = -P * torch.log(P)
    return (terms * (P > 0)).sum(1)

# %% wrong entropy mean-for-sum+other-base: TWO base 2 gives bits; mean over the classes instead of the sum
def entropy(P):
    eps = 1e-12
    return -(P * torch.log2(P + eps)).mean(axis=1)

# %% wrong entropy zero-times-log-zero: zero probabilities give nan
def entropy(P):
    return -(P * torch.log(P)).sum(dim=1)

# %% wrong entropy no-minus: no minus sign
def entropy(P):
    terms = torch.where(P > 0, P * P.log(), 0.0)
    return terms.sum(dim=1)

# %% wrong entropy zero-times-log-zero: zero probabilities give nan
def entropy(P):
    H = -torch.sum(P * torch.log(P), dim=1)
    return H

# %% wrong entropy other-base+zero-times-log-zero: TWO bits in place of nats; zero probabilities give nan
def entropy(P):
    return -(P * torch.log2(P)).sum(1)

# %% right stable_logsumexp: transposes, so that the flat maxima broadcast
def stable_logsumexp(X):
    c, _ = X.max(dim=1)
    return c + (X.T - c).exp().sum(0).log()

# %% right stable_logsumexp: sorts each row and uses log1p
def stable_logsumexp(X):
    ordered, _ = X.sort(dim=1, descending=True)
    largest, others = ordered[:, 0], ordered[:, 1:]
    return largest + torch.log1p(torch.exp(others - largest[:, None]).sum(dim=1))

# %% right stable_logsumexp: transposes so that the flat maxima broadcast
def stable_logsumexp(X):
    c = X.max(dim=1).values
    return c + (X.T - c).exp().sum(dim=0).log()

# %% right stable_logsumexp: sorts each row, and uses log1p for all but the largest score
def stable_logsumexp(X):
    ordered = torch.sort(X, dim=1, descending=True).values
    rest = torch.exp(ordered[:, 1:] - ordered[:, :1])
    return ordered[:, 0] + torch.log1p(rest.sum(dim=1))

# %% right stable_logsumexp: sorts each row and uses log1p on the rest
def stable_logsumexp(X):
    ranked = X.sort(dim=1, descending=True).values
    return ranked[:, 0] + (ranked[:, 1:] - ranked[:, :1]).exp().sum(1).log1p()

# %% right stable_logsumexp: row by row
def stable_logsumexp(X):
    return torch.stack([row.max() + (row - row.max()).exp().sum().log() for row in X])

# %% right stable_logsumexp: transposes so that no keepdim is needed
def stable_logsumexp(X):
    c, _ = torch.max(X, 1)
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

# %% wrong stable_logsumexp shift-not-restored: never adds the shift back
def stable_logsumexp(X):
    """The logarithm of the sum of the exponentials of each row."""
    shifted = X - X.amax(1, keepdim=True)
    return shifted.exp().sum(1).log()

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

# %% wrong stable_logsumexp shift-not-restored: never adds the shift back
def stable_logsumexp(X):
    """The logarithm of the sum of the exponentials of each row."""
    shifted = X - X.amax(1, keepdim=True)
    return torch.log(torch.exp(shifted).sum(1))

# %% wrong stable_logsumexp broadcast: a column of maxima plus a flat vector broadcasts to n by n
def stable_logsumexp(X):
    m = torch.max(X, dim=1, keepdim=True)[0]
    s = torch.sum(torch.exp(X - m), dim=1)
    return m + torch.log(s)

# %% wrong stable_logsumexp shift-too-small: shifts by the row's mean, which still overflows
def stable_logsumexp(X):
    centre = X.mean(dim=1)
    total = (X - centre[:, None]).exp().sum(dim=1)
    return total.log() + centre

# %% wrong stable_logsumexp extra-factor: adds the maximum back once per class
def stable_logsumexp(X):
    n, q = X.shape
    c = X.amax(1)
    return torch.log(torch.exp(X - c[:, None]).sum(1)) + q * c

# %% wrong stable_logsumexp low-rows-not-lifted: shifts by the largest absolute value, so very negative scores make it underflow
def stable_logsumexp(X):
    big = X.abs().amax(dim=1)
    return big + (X - big.unsqueeze(1)).exp().sum(dim=1).log()

# %% wrong stable_logsumexp broadcast: TWO adds a column of maxima to a flat vector; and squeezes every axis
def stable_logsumexp(X):
    m = torch.amax(X, axis=1, keepdims=True)
    s = torch.sum(torch.exp(X - m), axis=1)
    return (m + torch.log(s)).squeeze()

# %% wrong stable_logsumexp wrong-start: the hand-made maximum starts at 0, so a row of very negative scores underflows
def stable_logsumexp(X):
    out = torch.zeros(len(X), dtype=X.dtype)
    for i in range(len(X)):
        biggest = 0
        for score in X[i]:
            if score > biggest:
                biggest = score
        out[i] = biggest + torch.log(torch.exp(X[i] - biggest).sum())
    return out

# %% wrong stable_logsumexp shift-not-restored+changes-input: TWO shifts X in place; and never adds the maximum back
def stable_logsumexp(X):
    X -= X.amax(1, keepdim=True)
    return X.exp().sum(1).log()

# %% wrong stable_logsumexp function-scope: adds the maximum back inside the logarithm
def stable_logsumexp(X):
    c = X.amax(1)
    return torch.log(torch.exp(X - c[:, None]).sum(1) + c)

# %% wrong stable_logsumexp broadcast: a column maximum plus a flat logarithm broadcasts to n by n
def stable_logsumexp(X):
    c = X.amax(1, keepdim=True)
    return c + (X - c).exp().sum(1).log()

# %% wrong stable_logsumexp low-rows-not-lifted: shifts by the largest absolute score, which underflows for negative ones
def stable_logsumexp(X):
    c = X.abs().amax(1)
    return c + (X - c[:, None]).exp().sum(1).log()

# %% wrong stable_logsumexp extra-factor: adds the shift back once per class
def stable_logsumexp(X):
    c = X.amax(1)
    return (X - c[:, None]).exp().sum(1).log() + X.shape[1] * c

# %% wrong stable_logsumexp shift-not-restored+one-shift-for-all: TWO one maximum for the whole matrix; and it is subtracted again instead of added back
def stable_logsumexp(X):
    c = X.max()
    return (X - c).exp().sum(1).log() - c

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

# %% wrong stable_logsumexp broadcast: column of maxima plus flat logs broadcasts to n by n
def stable_logsumexp(X):
    m = X.max(1, keepdim=True).values
    s = (X - m).exp().sum(1)
    return m + s.log()

# %% wrong stable_logsumexp shift-too-small: shifts by the mean, so spread-out rows overflow
def stable_logsumexp(X):
    centre = X.mean(1)
    return centre + torch.exp(X - centre[:, None]).sum(1).log()

# %% wrong stable_logsumexp kept-axis+shift-not-restored: TWO subtracts the shift again instead of adding it; result stays a column
def stable_logsumexp(X):
    top = X.amax(1, keepdim=True)
    total = torch.exp(X - top).sum(1, keepdim=True)
    return torch.log(total) - top

# %% wrong stable_logsumexp shift-not-restored: the maximum is not added back
def stable_logsumexp(X):
    """The logarithm of the sum of the exponentials of each row."""
    c = X.amax(1, keepdim=True)
    return torch.log(torch.exp(X - c).sum(1))

# %% wrong stable_logsumexp broadcast: column of maxima plus flat sums broadcasts to n by n
def stable_logsumexp(X):
    m = X.max(dim=1, keepdim=True).values
    s = (X - m).exp().sum(dim=1)
    return m + s.log()

# %% wrong stable_logsumexp kept-axis+changes-input: TWO shifts X in place; result left as a column
def stable_logsumexp(X):
    c = X.amax(dim=1, keepdim=True)
    X -= c
    return X.exp().sum(dim=1, keepdim=True).log() + c

# %% wrong stable_logsumexp broadcast: a column of maxima plus a flat vector broadcasts to a square
def stable_logsumexp(X):
    m, _ = torch.max(X, dim=1, keepdim=True)
    s = torch.sum(torch.exp(X - m), dim=1)
    return m + torch.log(s)

# %% wrong stable_logsumexp shift-not-restored: subtracts the maximum again instead of adding it back
def stable_logsumexp(X):
    c = X.amax(dim=1)
    shifted = X - c[:, None]
    return torch.log(torch.exp(shifted).sum(dim=1)) - c

# %% wrong stable_logsumexp shift-not-restored: the maximum is not added back
def stable_logsumexp(X):
    m = X.amax(1, keepdim=True)
    return (X - m).exp().sum(1).log()

# %% right loss_from_scores: the logsumexp of the gaps to the true score
def loss_from_scores(O, y):
    return stable_logsumexp(O - O.gather(1, y[:, None]))

# %% right loss_from_scores: logsumexp of the gaps to the true score
def loss_from_scores(O, y):
    true_score = O.take_along_dim(y[:, None], dim=1)
    return stable_logsumexp(O - true_score)

# %% right loss_from_scores: logsumexp of the gaps to the true score
def loss_from_scores(O, y):
    gaps = O - O.gather(1, y[:, None])
    return stable_logsumexp(gaps)

# %% right loss_from_scores: the logsumexp of the gaps to the true score
def loss_from_scores(O, y):
    true_score = torch.take_along_dim(O, y[:, None], dim=1)
    return stable_logsumexp(O - true_score)

# %% right loss_from_scores: logsumexp of the gaps to the true score
def loss_from_scores(O, y):
    return stable_logsumexp(O - O.gather(1, y.view(-1, 1)))

# %% right loss_from_scores: logsumexp of the gaps to the true score
def loss_from_scores(O, y):
    true_score = O.gather(1, y[:, None])
    return stable_logsumexp(O - true_score)

# %% right loss_from_scores: subtracts the true score first
def loss_from_scores(O, y):
    true = O[torch.arange(O.size(0)), y]
    return stable_logsumexp(O - true[:, None])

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

# %% wrong loss_from_scores through-probabilities: forms the probabilities, with an epsilon that caps the loss
def loss_from_scores(O, y):
    """The loss of each example, from its scores and its class index."""
    eps = 1e-12
    p = softmax(O)[torch.arange(O.shape[0]), y]
    return -torch.log(p + eps)

# %% wrong loss_from_scores broadcast: flat logsumexp minus a gathered column broadcasts to n by n
def loss_from_scores(O, y):
    lse = stable_logsumexp(O)
    o_t = torch.gather(O, 1, y.unsqueeze(1))
    return lse - o_t

# %% wrong loss_from_scores shift-in-one-term: shifts the scores in the logsumexp but not the true score
def loss_from_scores(O, y):
    Z = O - O.amax(dim=1, keepdim=True)
    log_norm = Z.exp().sum(dim=1).log()
    correct = O[range(len(y)), y]
    return log_norm - correct

# %% wrong loss_from_scores one-number+reversed: TWO the sign is reversed; and it returns the mean
def loss_from_scores(O, y):
    T = (O * one_hot(y, O.size(1))).sum(1)
    loss = T - stable_logsumexp(O)
    return loss.mean()

# %% wrong loss_from_scores through-probabilities: clamps the probability before the logarithm, which caps the loss
def loss_from_scores(O, y):
    P = softmax(O).clamp(min=1e-30)
    return cross_entropy(P, y)

# %% wrong loss_from_scores shift-in-one-term: the true score is shifted by the maximum, but the logsumexp is not
def loss_from_scores(O, y):
    shifted = O - O.amax(1, keepdim=True)
    return stable_logsumexp(O) - shifted[torch.arange(len(O)), y]

# %% wrong loss_from_scores label-as-score: subtracts the class index itself instead of that class's score
def loss_from_scores(O, y):
    lse = stable_logsumexp(O)
    o_t = y.float()
    return lse - o_t

# %% wrong loss_from_scores wrong-function: takes the true score as the maximum of the masked row, which is 0 when that score is negative
def loss_from_scores(O, y):
    masked = O * one_hot(y, O.shape[1])
    return stable_logsumexp(O) - masked.amax(dim=1)

# %% wrong loss_from_scores reversed+overflow: TWO the exponentials are unshifted and overflow; and the sign is reversed
def loss_from_scores(O, y):
    picked = torch.stack([O[i, y[i]] for i in range(len(y))])
    return picked - torch.log(torch.exp(O).sum(1))

# %% wrong loss_from_scores through-probabilities: softmax plus an epsilon caps the loss of a badly wrong model
def loss_from_scores(O, y):
    return -torch.log(softmax(O)[range(len(y)), y] + 1e-12)

# %% wrong loss_from_scores broadcast: gather's column broadcasts against the flat logsumexp
def loss_from_scores(O, y):
    return stable_logsumexp(O) - O.gather(1, y.unsqueeze(1))

# %% wrong loss_from_scores label-as-score: subtracts the class index instead of its score
def loss_from_scores(O, y):
    return stable_logsumexp(O) - y

# %% wrong loss_from_scores reversed+overflow: TWO the sign is reversed; and the logsumexp is not stabilised
def loss_from_scores(O, y):
    return O[torch.arange(len(y)), y] - O.exp().sum(1).log()

# %% wrong loss_from_scores through-probabilities: forms the probability and guards it with an epsilon, which caps the loss
def loss_from_scores(O, y):
    p = softmax(O)[torch.arange(len(y)), y]
    return -torch.log(p + 1e-12)

# %% wrong loss_from_scores shift-in-one-term: shifts the logsumexp but not the true score
def loss_from_scores(O, y):
    shifted = O - O.max(dim=1, keepdim=True).values
    lse = shifted.exp().sum(1).log()
    return lse - O[range(O.shape[0]), y]

# %% wrong loss_from_scores reversed+overflow: TWO unshifted exponentials overflow; sign reversed
def loss_from_scores(O, y):
    o_t = (O * one_hot(y, O.shape[1])).sum(1)
    return o_t - torch.log(torch.exp(O).sum(1))

# %% wrong loss_from_scores through-probabilities: clamps the probability, Keras style, which caps large losses
def loss_from_scores(O, y):
    p = softmax(O)[torch.arange(len(y)), y]
    return -torch.log(p.clamp(min=1e-7))

# %% wrong loss_from_scores broadcast: flat logsumexp minus a gathered column broadcasts
def loss_from_scores(O, y):
    o_t = torch.gather(O, 1, y.unsqueeze(1))
    return stable_logsumexp(O) - o_t

# %% wrong loss_from_scores shift-in-one-term: logsumexp of shifted scores minus the unshifted true score
def loss_from_scores(O, y):
    shifted = O - O.amax(1, keepdim=True)
    lse = shifted.exp().sum(1).log()
    return lse - O[range(len(O)), y]

# %% wrong loss_from_scores one-number+reversed: TWO sign reversed; averaged over the batch
def loss_from_scores(O, y):
    n = O.shape[0]
    correct = O[torch.arange(n), y]
    return (correct - stable_logsumexp(O)).mean()

# %% wrong loss_from_scores broadcast: gathered column against flat logsumexp broadcasts
def loss_from_scores(O, y):
    true_score = O.gather(1, y.unsqueeze(1))
    return stable_logsumexp(O) - true_score

# %% wrong loss_from_scores reversed: subtraction the wrong way round
def loss_from_scores(O, y):
    rows = list(range(O.shape[0]))
    return O[rows, y] - stable_logsumexp(O)

# %% wrong loss_from_scores through-probabilities: forms the probabilities and adds an epsilon
def loss_from_scores(O, y):
    eps = 1e-12
    return cross_entropy(softmax(O) + eps, y)

# %% wrong loss_from_scores through-probabilities: goes through the probabilities, with an epsilon
def loss_from_scores(O, y):
    return -torch.log(softmax(O)[torch.arange(len(y)), y] + 1e-12)

# %% right softmax_gradient_steps: builds the list of probabilities first
def softmax_gradient_steps(o, y):
    powers = [sympy.exp(s) for s in o]
    probs = [e / sum(powers) for e in powers]
    grad = [pj - yj for pj, yj in zip(probs, y)]
    return powers[0], probs[0], y[0], grad[0], grad

# %% right softmax_gradient_steps: builds the probabilities as a list first
def softmax_gradient_steps(o, y):
    powers = [sympy.exp(score) for score in o]
    y_hat = [power / sum(powers) for power in powers]
    gradient = [prob - label for prob, label in zip(y_hat, y)]
    return powers[0], y_hat[0], y[0], gradient[0], gradient

# %% right softmax_gradient_steps: the gradient first, over a common denominator
def softmax_gradient_steps(o, y):
    e = [sympy.exp(score) for score in o]
    S = sympy.Add(*e)
    gradient = [(ej - yj * S) / S for ej, yj in zip(e, y)]
    return e[0], sympy.exp(o[0] - sympy.log(S)), y[0], gradient[0], gradient

# %% right softmax_gradient_steps: probabilities written with the gaps between the scores
def softmax_gradient_steps(o, y):
    probs = [1 / sum(sympy.exp(other - own) for other in o) for own in o]
    gradient = [prob - label for prob, label in zip(probs, y)]
    return sympy.E ** o[0], probs[0], y[0], gradient[0], gradient

# %% right softmax_gradient_steps: probabilities written through the gaps between scores
def softmax_gradient_steps(o, y):
    share = [1 / sum(sympy.exp(other - own) for other in o) for own in o]
    slopes = [s - label for s, label in zip(share, y)]
    return sympy.E ** o[0], share[0], y[0], slopes[0], slopes

# %% right softmax_gradient_steps: list comprehensions
def softmax_gradient_steps(o, y):
    e = [sympy.exp(v) for v in o]
    grad = [(ej - yj * sum(e)) / sum(e) for ej, yj in zip(e, y)]
    return e[0], e[0] / sum(e), y[0], grad[0], grad

# %% right softmax_gradient_steps: list of probabilities first
def softmax_gradient_steps(o, y):
    powers = [sympy.exp(score) for score in o]
    probs = [e / sum(powers) for e in powers]
    grad = [a - b for a, b in zip(probs, y)]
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

# %% wrong softmax_gradient_steps first-probability-everywhere: reuses the first probability in every entry of the gradient
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    first = sympy.exp(o[0])
    prob = first / S
    whole = [prob - y[j] for j in range(3)]
    return first, prob, y[0], prob - y[0], whole

# %% wrong softmax_gradient_steps ready-made: lets SymPy's refused diff do the work
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(o[k]) for k in range(3))
    T = sum(y[k] * o[k] for k in range(3))
    loss = sympy.log(S) - T
    steps = [f.diff(o[0]) for f in (S, sympy.log(S), T, loss)]
    return (*steps, [loss.diff(v) for v in o])

# %% wrong softmax_gradient_steps every-term-varies+reversed: TWO the derivative of S is given as S itself; and the loss's derivatives are label minus prediction
def softmax_gradient_steps(o, y):
    exp = sympy.exp
    S = exp(o[0]) + exp(o[1]) + exp(o[2])
    step1 = S
    step2 = exp(o[0]) / S
    step3 = y[0]
    step4 = step3 - step2
    step5 = [y[0] - exp(o[0]) / S, y[1] - exp(o[1]) / S, y[2] - exp(o[2]) / S]
    return step1, step2, step3, step4, step5

# %% wrong softmax_gradient_steps no-chain-rule: the derivative of log S lacks the inner derivative
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    dS = sympy.exp(o[0])
    dlogS = 1 / S
    return dS, dlogS, y[0], dlogS - y[0], [dlogS - y[j] for j in range(3)]

# %% wrong softmax_gradient_steps wrong-index: differentiates by o[1], which is the second score
def softmax_gradient_steps(o, y):
    E = [sympy.exp(v) for v in o]
    S = E[0] + E[1] + E[2]
    g = [E[k] / S - y[k] for k in range(3)]
    return E[1], E[1] / S, y[1], g[1], g

# %% wrong softmax_gradient_steps assumes-true-class: assumes that the first class is the true one
def softmax_gradient_steps(o, y):
    o1, o2, o3 = o
    a, b, c = sympy.exp(o1), sympy.exp(o2), sympy.exp(o3)
    S = a + b + c
    return a, a / S, 1, a / S - 1, [a / S - 1, b / S, c / S]

# %% wrong softmax_gradient_steps ready-made: uses SymPy's jacobian for the whole gradient, which is refused
def softmax_gradient_steps(o, y):
    S = sum(map(sympy.exp, o))
    T = sum(a * b for a, b in zip(y, o))
    whole = sympy.Matrix([sympy.log(S) - T]).jacobian(list(o))
    first = sympy.exp(o[0])
    return first, first / S, y[0], first / S - y[0], list(whole)

# %% wrong softmax_gradient_steps every-term-varies+reversed: TWO step 1 takes S for its own derivative; and the gradient is label minus prediction
def softmax_gradient_steps(o, y):
    S = sympy.exp(o[0]) + sympy.exp(o[1]) + sympy.exp(o[2])
    yhat = [sympy.exp(score) / S for score in o]
    grad = [y[j] - yhat[j] for j in range(3)]
    return S, yhat[0], y[0], grad[0], grad

# %% wrong softmax_gradient_steps no-chain-rule: forgets the chain rule's inner derivative in log S
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    return sympy.exp(o[0]), 1 / S, y[0], 1 / S - y[0], [1 / S - y[j] for j in range(3)]

# %% wrong softmax_gradient_steps assumes-true-class: assumes that the first class is the true one
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    p = [sympy.exp(v) / S for v in o]
    return sympy.exp(o[0]), p[0], 1, p[0] - 1, [p[0] - 1, p[1], p[2]]

# %% wrong softmax_gradient_steps first-probability-everywhere: copies the first numerator into all three entries
def softmax_gradient_steps(o, y):
    o1, o2, o3 = o
    y1, y2, y3 = y
    S = sympy.exp(o1) + sympy.exp(o2) + sympy.exp(o3)
    p = sympy.exp(o1) / S
    return sympy.exp(o1), p, y1, p - y1, [p - y1, p - y2, p - y3]

# %% wrong softmax_gradient_steps wrong-index: reads o_1 as Python's index 1
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    p = [sympy.exp(v) / S for v in o]
    return sympy.exp(o[1]), p[1], y[1], p[1] - y[1], [p[j] - y[j] for j in range(3)]

# %% wrong softmax_gradient_steps every-term-varies+reversed: TWO thinks that S is its own derivative; and the gradient is label minus prediction
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    p = [sympy.exp(v) / S for v in o]
    return S, p[0], y[0], y[0] - p[0], [y[j] - p[j] for j in range(3)]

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

# %% wrong softmax_gradient_steps first-probability-everywhere: the gradient reuses the first probability in all three entries
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(k) for k in o)
    dS = sympy.exp(o[0])
    dlogS = dS / S
    dT = y[0]
    return dS, dlogS, dT, dlogS - dT, [dlogS - y[j] for j in range(3)]

# %% wrong softmax_gradient_steps wrong-index: counts from 1, so differentiates by the second score
def softmax_gradient_steps(o, y):
    e = sympy.exp
    S = e(o[0]) + e(o[1]) + e(o[2])
    whole = [e(a) / S - b for a, b in zip(o, y)]
    return e(o[1]), e(o[1]) / S, y[1], e(o[1]) / S - y[1], whole

# %% wrong softmax_gradient_steps every-term-varies+reversed: TWO step 1 says S is its own derivative; steps 4 and 5 are label minus prediction
def softmax_gradient_steps(o, y):
    S = sympy.exp(o[0]) + sympy.exp(o[1]) + sympy.exp(o[2])
    yhat = [sympy.exp(o[i]) / S for i in range(3)]
    g = [y[i] - yhat[i] for i in range(3)]
    return S, yhat[0], y[0], g[0], g

# %% wrong softmax_gradient_steps no-chain-rule: derivative of log S lacks the chain rule's factor
def softmax_gradient_steps(o, y):
    S = sympy.exp(o[0]) + sympy.exp(o[1]) + sympy.exp(o[2])
    return sympy.exp(o[0]), 1 / S, y[0], 1 / S - y[0], [1 / S - y[j] for j in range(3)]

# %% wrong softmax_gradient_steps first-probability-everywhere: first score copied into all three entries of the gradient
def softmax_gradient_steps(o, y):
    o1, o2, o3 = o
    y1, y2, y3 = y
    e = sympy.exp
    S = e(o1) + e(o2) + e(o3)
    grad = [e(o1) / S - y1, e(o1) / S - y2, e(o1) / S - y3]
    return e(o1), e(o1) / S, y1, e(o1) / S - y1, grad

# %% wrong softmax_gradient_steps every-term-varies+reversed: TWO derivative of S taken to be S; loss's derivative is label minus prediction
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    g = [y[k] - sympy.exp(o[k]) / S for k in range(3)]
    return S, sympy.exp(o[0]) / S, y[0], g[0], g

# %% wrong softmax_gradient_steps first-probability-everywhere: the gradient repeats the first probability in all entries
def softmax_gradient_steps(o, y):
    o1, o2, o3 = o
    y1, y2, y3 = y
    S = sympy.exp(o1) + sympy.exp(o2) + sympy.exp(o3)
    g = [sympy.exp(o1) / S - y1, sympy.exp(o1) / S - y2, sympy.exp(o1) / S - y3]
    return sympy.exp(o1), sympy.exp(o1) / S, y1, g[0], g

# %% wrong softmax_gradient_steps no-chain-rule: forgets the chain rule in the derivative of log S
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    dS = sympy.exp(o[0])
    dlogS = 1 / S
    dT = y[0]
    return dS, dlogS, dT, dlogS - dT, [1 / S - y[j] for j in range(3)]

# %% right score_gradient: subtracts 1 at each true class, in a loop
def score_gradient(O, y):
    G = softmax(O).clone()
    for i, t in enumerate(y):
        G[i, t] -= 1
    return G

# %% right score_gradient: subtracts 1 at the true class, row by row
def score_gradient(O, y):
    G = softmax(O).clone()
    for row, true_class in enumerate(y.tolist()):
        G[row, true_class] -= 1
    return G

# %% right score_gradient: subtracts 1 from a copy of the probabilities, in a loop
def score_gradient(O, y):
    G = softmax(O).clone()
    for i, t in enumerate(y.tolist()):
        G[i, t] -= 1.0
    return G

# %% right score_gradient: chooses between p - 1 and p with where
def score_gradient(O, y):
    P = softmax(O)
    is_true = torch.arange(O.shape[1]).expand_as(O) == y.view(-1, 1)
    return torch.where(is_true, P - 1, P)

# %% right score_gradient: where on a comparison mask, with no one-hot matrix
def score_gradient(O, y):
    P = softmax(O)
    return torch.where(torch.arange(O.size(1)) == y[:, None], P - 1, P)

# %% right score_gradient: subtracts 1 at the true class, CS231n style
def score_gradient(O, y):
    dscores = softmax(O).clone()
    dscores[range(len(y)), y] -= 1
    return dscores

# %% right score_gradient: subtracts one in a loop
def score_gradient(O, y):
    G = softmax(O)
    for i, t in enumerate(y.tolist()):
        G[i][t] -= 1
    return G

# %% right score_gradient: a loop that subtracts one
def score_gradient(O, y):
    G = softmax(O).clone()
    for i, t in enumerate(y.tolist()):
        G[i, t] -= 1
    return G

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

# %% wrong score_gradient averages: divides by the batch size
def score_gradient(O, y):
    """The gradient of each example's loss with respect to its row of scores."""
    N = O.shape[0]
    dscores = softmax(O)
    dscores[range(N), y] -= 1
    dscores /= N
    return dscores

# %% wrong score_gradient indices-as-one-hot: subtracts the class indices instead of one-hot labels
def score_gradient(O, y):
    y_hat = softmax(O)
    return y_hat - y.reshape(-1, 1)

# %% wrong score_gradient: counts the classes from the labels that are in the batch
def score_gradient(O, y):
    num_classes = len(torch.unique(y))
    Y = one_hot(y, num_classes)
    return softmax(O) - Y

# %% wrong score_gradient reversed+overflow: TWO its own softmax has no shift and overflows; and label minus prediction
def score_gradient(O, y):
    E = O.exp()
    P = E / E.sum(dim=1, keepdim=True)
    target = torch.eye(O.shape[1])[y]
    return target - P

# %% wrong score_gradient whole-columns: a colon and a list subtract 1 from whole columns
def score_gradient(O, y):
    G = softmax(O)
    G[:, y] = G[:, y] - 1
    return G

# %% wrong score_gradient true-class-only: keeps only the true class's entry, as if the others had no gradient
def score_gradient(O, y):
    Y = one_hot(y, O.shape[1])
    return Y * (softmax(O) - 1)

# %% wrong score_gradient width-from-labels: guesses the number of classes from the largest label
def score_gradient(O, y):
    K = int(y.max()) + 1
    return softmax(O) - one_hot(y, K)

# %% wrong score_gradient extra-factor: multiplies by p(1 - p) as well, as for a squared error through a sigmoid
def score_gradient(O, y):
    A = softmax(O)
    T = torch.eye(O.size(1))[y]
    delta = (A - T) * A * (1 - A)
    return delta

# %% wrong score_gradient averages+overflow: TWO the exponentials are unshifted and overflow; and the result is divided by n
def score_gradient(O, y):
    N = O.shape[0]
    exps = torch.exp(O)
    dscores = exps / exps.sum(axis=1, keepdims=True)
    dscores[range(N), y] -= 1
    return dscores / N

# %% wrong score_gradient true-class-only: keeps only the true class's entry
def score_gradient(O, y):
    return (softmax(O) - 1) * one_hot(y, O.shape[1])

# %% wrong score_gradient extra-factor: multiplies by the sigmoid-style derivative as well
def score_gradient(O, y):
    P = softmax(O)
    return (P - one_hot(y, O.shape[1])) * P * (1 - P)

# %% wrong score_gradient fixed-size: hard-codes three classes
def score_gradient(O, y):
    return softmax(O) - one_hot(y, 3)

# %% wrong score_gradient indices-as-one-hot+averages: TWO subtracts the class indices instead of one-hot labels; and divides by n
def score_gradient(O, y):
    return (softmax(O) - y.reshape(-1, 1)) / len(y)

# %% wrong score_gradient averages: divides by the batch size
def score_gradient(O, y):
    N, C = O.shape
    return (softmax(O) - one_hot(y, C)) / N

# %% wrong score_gradient wrong-size: counts the classes from the labels in the batch
def score_gradient(O, y):
    q = len(torch.unique(y))
    return softmax(O) - one_hot(y, q)

# %% wrong score_gradient true-class-only+overflow: TWO unshifted softmax overflows; zeroes the wrong classes' entries
def score_gradient(O, y):
    P = O.exp() / O.exp().sum(1, keepdim=True)
    Y = one_hot(y, O.size(1))
    return (P - 1) * Y

# %% wrong score_gradient reversed+overflow: TWO softmax without the shift overflows; label minus prediction
def score_gradient(O, y):
    E = O.exp()
    P = E / E.sum(1, keepdim=True)
    return one_hot(y, O.size(1)) - P

# %% wrong score_gradient averages+fixed-size: TWO three classes hard-coded; divides by the number of examples
def score_gradient(O, y):
    """The gradient of each example's loss with respect to its row of scores."""
    return (softmax(O) - one_hot(y, 3)) / len(y)

# %% wrong score_gradient averages: divides by the batch size
def score_gradient(O, y):
    n, q = O.shape
    return (softmax(O) - one_hot(y, q)) / n

# %% right softmax_descent_step: scales G once, then einsum
def softmax_descent_step(X, y, W, b, lr):
    step = score_gradient(torch.addmm(b, X, W), y) * (lr / len(X))
    return W - torch.einsum("ik,ij->kj", X, step), b - step.sum(0)

# %% right softmax_descent_step: bias packed in as a last row of weights
def softmax_descent_step(X, y, W, b, lr):
    A = torch.cat((X, X.new_ones(len(X), 1)), dim=1)
    Theta = torch.vstack((W, b))
    G = score_gradient(A @ Theta, y)
    Theta = Theta - (lr / len(X)) * torch.einsum("ik,ij->kj", A, G)
    return Theta[:-1], Theta[-1]

# %% right softmax_descent_step: averages outer products, steps with torch.add
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(torch.addmm(b, X, W), y)
    outer = X[:, :, None] * G[:, None, :]
    return torch.add(W, outer.mean(0), alpha=-lr), torch.add(b, G.mean(0), alpha=-lr)

# %% right softmax_descent_step: the bias as a last row of the weights, and a mean of outer products
def softmax_descent_step(X, y, W, b, lr):
    A = torch.cat([X, X.new_ones(len(X), 1)], dim=1)
    Theta = torch.vstack([W, b])
    G = score_gradient(A @ Theta, y)
    Theta = Theta - lr * (A[:, :, None] * G[:, None, :]).mean(0)
    return Theta[:-1], Theta[-1]

# %% right softmax_descent_step: the mean of per-example outer products
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(torch.addmm(b, X, W), y)
    outer = X[:, :, None] * G[:, None, :]
    return W.sub(outer.mean(0), alpha=lr), b.sub(G.mean(0), alpha=lr)

# %% right softmax_descent_step: einsum, with the division done once
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y) / len(y)
    return W - lr * torch.einsum("ik,ij->kj", X, G), b - lr * G.sum(0)

# %% right softmax_descent_step: einsum and a scaled step
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(torch.addmm(b, X, W), y)
    eta = lr / len(y)
    return W - eta * torch.einsum("ik,ij->kj", X, G), b - eta * G.sum(0)

# %% right softmax_descent_step: einsum
def softmax_descent_step(X, y, W, b, lr):
    step = score_gradient(X @ W + b, y) * (lr / len(y))
    return W - torch.einsum("ik,ij->kj", X, step), b - torch.einsum("ij->j", step)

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

# %% wrong softmax_descent_step softmax-twice: passes probabilities to score_gradient, so softmax is applied twice
def softmax_descent_step(X, y, W, b, lr):
    """The weights and the biases after one step down the mean loss."""
    y_hat = softmax(X @ W + b)
    G = score_gradient(y_hat, y)
    n = len(y)
    return W - lr * X.T @ G / n, b - lr * G.sum(0) / n

# %% wrong softmax_descent_step no-axis: averages the bias's gradient over all entries, which gives zero
def softmax_descent_step(X, y, W, b, lr):
    logits = torch.matmul(X, W) + b
    grad = score_gradient(logits, y)
    dW = torch.matmul(X.t(), grad) / X.size(0)
    db = torch.mean(grad)
    W_new = W - lr * dW
    b_new = b - lr * db
    return W_new, b_new

# %% wrong softmax_descent_step one-after-the-other: the bias's gradient is computed with the already updated W
def softmax_descent_step(X, y, W, b, lr):
    n = X.shape[0]
    W = W - lr / n * X.T @ score_gradient(X @ W + b, y)
    b = b - lr / n * score_gradient(X @ W + b, y).sum(dim=0)
    return W, b

# %% wrong softmax_descent_step sums+changes-input: TWO the weights' gradient is not divided by n; and the arguments are updated in place
def softmax_descent_step(X, y, W, b, lr):
    O = X.mm(W) + b
    delta = softmax(O) - one_hot(y, W.shape[1])
    W -= lr * X.T.mm(delta)
    b -= lr * delta.mean(axis=0)
    return W, b

# %% wrong softmax_descent_step softmax-twice: passes probabilities to score_gradient, so softmax is applied twice
def softmax_descent_step(X, y, W, b, lr):
    y_hat = softmax(X @ W + b)
    G = score_gradient(y_hat, y) / len(y)
    return W - lr * X.T @ G, b - lr * G.sum(0)

# %% wrong softmax_descent_step no-axis: sums G over everything, unlike MATLAB's sum, so the bias never moves
def softmax_descent_step(X, y, W, b, lr):
    m = X.shape[0]
    G = score_gradient(X @ W + b, y)
    dW = X.t() @ G / m
    db = torch.sum(G) / m
    return W - lr * dW, b - lr * db

# %% wrong softmax_descent_step step-per-example: takes one small step per example instead of one step on the mean
def softmax_descent_step(X, y, W, b, lr):
    n = len(X)
    for i in range(n):
        g = score_gradient(X[i:i + 1] @ W + b, y[i:i + 1])[0]
        W = W - lr / n * torch.outer(X[i], g)
        b = b - lr / n * g
    return W, b

# %% wrong softmax_descent_step changes-input: the new names are not copies, so the arguments are changed
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(torch.matmul(X, W) + b, y)
    W_new, b_new = W, b
    W_new -= lr * torch.matmul(X.T, G) / len(X)
    b_new -= lr * G.mean(axis=0)
    return W_new, b_new

# %% wrong softmax_descent_step scores-without-bias+sums: TWO the scores leave out the bias; and the weights' gradient is not divided by n
def softmax_descent_step(X, y, W, b, lr):
    resid = softmax(X @ W) - one_hot(y, len(b))
    step = {"W": X.T @ resid, "b": resid.mean(0)}
    return W - lr * step["W"], b - lr * step["b"]

# %% wrong softmax_descent_step softmax-twice: passes probabilities to score_gradient
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(softmax(X @ W + b), y)
    return W - lr * X.T @ G / len(X), b - lr * G.mean(0)

# %% wrong softmax_descent_step mean-for-sum: G is divided by n and then averaged again for the bias
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y) / len(X)
    return W - lr * X.T @ G, b - lr * G.mean(0)

# %% wrong softmax_descent_step changes-input: detach is taken for a copy, so the arguments change
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    new_W, new_b = W.detach(), b.detach()
    new_W -= lr * X.T @ G / len(X)
    new_b -= lr * G.mean(0)
    return new_W, new_b

# %% wrong softmax_descent_step scores-without-bias+sums: TWO the scores leave out the bias; and the gradients are not divided by n
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W, y)
    return W - lr * X.T @ G, b - lr * G.sum(0)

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

# %% wrong softmax_descent_step no-axis: the bias gradient is a mean over all entries, so the bias never moves
def softmax_descent_step(X, y, W, b, lr):
    n = X.shape[0]
    G = score_gradient(X @ W + b, y)
    dW = X.T @ G / n
    db = torch.sum(G) / n
    return W - lr * dW, b - lr * db

# %% wrong softmax_descent_step changes-input: -= on aliases changes the arguments
def softmax_descent_step(X, y, W, b, lr):
    new_W, new_b = W, b
    grad = score_gradient(X.mm(W) + b, y) / len(y)
    new_W -= lr * X.t().mm(grad)
    new_b -= lr * grad.sum(dim=0)
    return new_W, new_b

# %% wrong softmax_descent_step scores-without-bias+sums: TWO bias left out of the scores; the weights' gradient is not divided by n
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W, y)
    W_next = W - lr * (X.T @ G)
    b_next = b - lr * G.mean(dim=0)
    return W_next, b_next

# %% wrong softmax_descent_step no-axis: bias gradient averaged over all entries
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    dW = X.T @ G / X.shape[0]
    db = G.mean()
    return W - lr * dW, b - lr * db

# %% wrong softmax_descent_step softmax-twice: passes probabilities to score_gradient
def softmax_descent_step(X, y, W, b, lr):
    """The weights and the biases after one step down the mean loss."""
    y_hat = softmax(X @ W + b)
    G = score_gradient(y_hat, y)
    new_W = W - lr * (X.T @ G) / len(X)
    new_b = b - lr * G.mean(dim=0)
    return new_W, new_b

# %% wrong softmax_descent_step sums+changes-input: TWO updates its arguments in place; gradients not divided by n
def softmax_descent_step(X, y, W, b, lr):
    O = torch.matmul(X, W) + b
    G = score_gradient(O, y)
    W -= lr * torch.matmul(X.T, G)
    b -= lr * G.sum(0)
    return W, b

# %% wrong softmax_descent_step changes-input: updates the arguments in place
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    W -= lr * (X.T @ G) / len(X)
    b -= lr * G.mean(0)
    return W, b

# %% wrong softmax_descent_step no-axis: the bias's gradient is averaged over all entries
def softmax_descent_step(X, y, W, b, lr):
    n = X.shape[0]
    G = score_gradient(torch.matmul(X, W) + b, y)
    dW = torch.matmul(X.T, G) / n
    db = torch.sum(G) / n
    return W - lr * dW, b - lr * db
