# Sample answers to 03-softmax-mle, right and wrong, as learners write them. They are model-labelled.
# Each replaces its exercise's answer cell; a wrong one names the mistake that the check must report.

# %% right one_hot: rows of the identity
def one_hot(y, num_classes):
    return torch.eye(num_classes)[y]

# %% right one_hot: a comparison, in float64
def one_hot(y, num_classes):
    return (y[:, None] == torch.arange(num_classes)).double()

# %% right one_hot: nested lists
def one_hot(y, num_classes):
    return torch.tensor([[float(j == label) for j in range(num_classes)] for label in y])

# %% wrong one_hot ready-made: calls torch's
def one_hot(y, num_classes):
    return torch.nn.functional.one_hot(y, num_classes).float()

# %% wrong one_hot width-from-labels: as wide as the largest label
def one_hot(y, num_classes):
    return torch.eye(int(y.max()) + 1)[y]

# %% wrong one_hot transposed: columns of the identity
def one_hot(y, num_classes):
    return torch.eye(num_classes)[:, y]

# %% wrong one_hot whole-columns: a colon for the rows
def one_hot(y, num_classes):
    Y = torch.zeros(len(y), num_classes)
    Y[:, y] = 1
    return Y

# %% wrong one_hot counts-from-one: subtracts 1 from each label
def one_hot(y, num_classes):
    Y = torch.zeros(len(y), num_classes)
    Y[range(len(y)), y - 1] = 1
    return Y

# %% wrong one_hot labels-as-rows: one index only
def one_hot(y, num_classes):
    Y = torch.zeros(len(y), num_classes)
    Y[y] = 1
    return Y

# %% wrong one_hot not-floats: booleans
def one_hot(y, num_classes):
    return y[:, None] == torch.arange(num_classes)

# %% right softmax: row maximum
def softmax(X):
    e = (X - X.amax(-1, keepdim=True)).exp()
    return e / e.sum(-1, keepdim=True)

# %% right softmax: through logsumexp
def softmax(X):
    return torch.exp(X - torch.logsumexp(X, 1, keepdim=True))

# %% right softmax: a loop over the rows, in float64
def softmax(X):
    rows = [(row - row.max()).exp() for row in X.double()]
    return torch.stack([row / row.sum() for row in rows])

# %% right softmax: in place, on a copy
def softmax(X):
    X = X.clone()
    X -= X.max(1, keepdim=True)[0]
    X.exp_()
    X /= X.sum(1, keepdim=True) + 1e-12
    return X

# %% right softmax: pairwise gaps
def softmax(X):
    return 1 / (X[:, None, :] - X[:, :, None]).exp().sum(2)

# %% wrong softmax overflow: overflows on large scores
def softmax(X):
    return X.exp() / X.exp().sum(1, keepdim=True)

# %% wrong softmax overflow: hopes that float64 is enough
def softmax(X):
    e = (X.double()).exp()
    return e / e.sum(-1, keepdim=True)

# %% wrong softmax one-shift-for-all: the maximum of the whole matrix
def softmax(X):
    e = (X - X.max()).exp()
    return e / e.sum(-1, keepdim=True)

# %% wrong softmax shift-too-small: subtracts the row mean
def softmax(X):
    e = (X - X.mean(1, keepdim=True)).exp()
    return e / e.sum(-1, keepdim=True)

# %% wrong softmax max-returns-pair: subtracts the pair
def softmax(X):
    e = (X - X.max(1, keepdim=True)).exp()
    return e / e.sum(-1, keepdim=True)

# %% wrong softmax lost-axis: no keepdim
def softmax(X):
    e = (X - X.amax(1, keepdim=True)).exp()
    return e / e.sum(1)

# %% wrong softmax normalises-columns: normalises the columns
def softmax(X):
    e = (X - X.amax(0, keepdim=True)).exp()
    return e / e.sum(0, keepdim=True)

# %% wrong softmax normalises-everything: sum with no axis
def softmax(X):
    e = (X - X.amax(1, keepdim=True)).exp()
    return e / e.sum()

# %% wrong softmax no-exponential: divides the scores by their sum
def softmax(X):
    return X / X.sum(1, keepdim=True)

# %% wrong softmax not-normalised: shifts only the numerator
def softmax(X):
    return (X - X.amax(1, keepdim=True)).exp() / X.exp().sum(1, keepdim=True)

# %% wrong softmax log-probabilities: stops before exp
def softmax(X):
    return X - X.logsumexp(1, keepdim=True)

# %% wrong softmax squashes-scores: clamps the scores
def softmax(X):
    e = (X.clamp(-80, 80)).exp()
    return e / e.sum(-1, keepdim=True)

# %% wrong softmax changes-input: shifts in place
def softmax(X):
    X -= X.amax(1, keepdim=True)
    return X.exp() / X.exp().sum(1, keepdim=True)

# %% wrong softmax ready-made: calls the function that it was to write
def softmax(X):
    return torch.softmax(X, dim=1)

# %% wrong softmax ready-made: exponentiates the log-softmax
def softmax(X):
    return torch.nn.LogSoftmax(dim=1)(X).exp()

# %% wrong softmax shifts-columns: the maximum along the wrong axis
def softmax(X):
    e = (X - X.amax(0)).exp()
    return e / e.sum(1, keepdim=True)

# %% wrong softmax one-shift-for-all: an epsilon hides the nan
def softmax(X):
    e = (X - X.max()).exp()
    return e / (e.sum(1, keepdim=True) + 1e-12)

# %% wrong softmax ready-made: behind functools.partial
import functools
softmax = functools.partial(torch.softmax, dim=1)

# %% wrong softmax low-rows-not-lifted: never shifts upwards
def softmax(X):
    e = (X - X.amax(1, keepdim=True).clamp(min=0)).exp()
    return e / e.sum(1, keepdim=True)

# %% right tempered_softmax: torch's softmax
def tempered_softmax(X, temperature):
    return torch.softmax(X * (1 / temperature), dim=-1)

# %% right tempered_softmax: shifts first
def tempered_softmax(X, temperature):
    e = ((X - X.amax(1, keepdim=True)) / temperature).exp()
    return e / e.sum(-1, keepdim=True)

# %% wrong tempered_softmax multiplies: times the temperature
def tempered_softmax(X, temperature):
    return softmax(X * temperature)

# %% wrong tempered_softmax scales-probabilities: divides afterwards
def tempered_softmax(X, temperature):
    return softmax(X) / temperature

# %% wrong tempered_softmax no-effect: divides the exponentials
def tempered_softmax(X, temperature):
    e = X.exp() / temperature
    return e / e.sum(1, keepdim=True)

# %% wrong tempered_softmax overflow: the formula with no shift
def tempered_softmax(X, temperature):
    e = (X / temperature).exp()
    return e / e.sum(-1, keepdim=True)

# %% wrong tempered_softmax one-shift-for-all: the largest score of the matrix
def tempered_softmax(X, temperature):
    e = ((X - X.max()) / temperature).exp()
    return e / e.sum(1, keepdim=True)

# %% wrong tempered_softmax power-underflows: a power of the probabilities
def tempered_softmax(X, temperature):
    p = softmax(X) ** (1 / temperature)
    return p / p.sum(1, keepdim=True)

# %% right one_hot_likelihood_steps: substitutes into the general form
def one_hot_likelihood_steps(p, n, y):
    general = sympy.prod([base**count for base, count in zip(p, n)])
    return [general.subs(dict(zip(n, counts))) for counts in ([2, 0, 1], n, y, [0, 1, 0])]

# %% right one_hot_likelihood_steps: forms that agree on every real label
def one_hot_likelihood_steps(p, n, y):
    a, b, c = p
    return (
        a**2 * c,
        sympy.exp(n.dot(p.applyfunc(sympy.log))),
        p.dot(y),
        1 - a - c,
    )

# %% wrong one_hot_likelihood_steps whole-vector: a column to the power of a column
def one_hot_likelihood_steps(p, n, y):
    return p[0] ** 2 * p[2], sympy.prod(p**n), None, None

# %% wrong one_hot_likelihood_steps caret: a caret for the power
def one_hot_likelihood_steps(p, n, y):
    return p[0] ^ 2 * p[2], None, None, None

# %% wrong one_hot_likelihood_steps adds: adds the three chances
def one_hot_likelihood_steps(p, n, y):
    return p[0] + p[2] + p[0], None, None, None

# %% wrong one_hot_likelihood_steps counts-orders: the multinomial coefficient
def one_hot_likelihood_steps(p, n, y):
    return 3 * p[0] ** 2 * p[2], None, None, None

# %% wrong one_hot_likelihood_steps count-as-factor: count times probability
def one_hot_likelihood_steps(p, n, y):
    a, b, c = p
    return (
        a**2 * c,
        n[0] * a * n[1] * b * n[2] * c,
        a ** y[0] * b ** y[1] * c ** y[2],
        b,
    )

# %% wrong one_hot_likelihood_steps base-and-exponent: the count as the base
def one_hot_likelihood_steps(p, n, y):
    a, b, c = p
    return (
        a**2 * c,
        n[0] ** a * n[1] ** b * n[2] ** c,
        a ** y[0] * b ** y[1] * c ** y[2],
        b,
    )

# %% wrong one_hot_likelihood_steps zero-factor: label times probability
def one_hot_likelihood_steps(p, n, y):
    a, b, c = p
    return (
        a**2 * c,
        a ** n[0] * b ** n[1] * c ** n[2],
        y[0] * a * y[1] * b * y[2] * c,
        b,
    )

# %% wrong one_hot_likelihood_steps power-zero: takes the zeroth power for 0
def one_hot_likelihood_steps(p, n, y):
    a, b, c = p
    return (
        a**2 * c,
        a ** n[0] * b ** n[1] * c ** n[2],
        a ** y[0] * b ** y[1] * c ** y[2],
        0 * b * 0,
    )

# %% right label_likelihood: a loop over the classes
def label_likelihood(y_hat, Y):
    result = torch.ones(len(Y))
    for j in range(Y.shape[1]):
        result = result * y_hat[:, j].pow(Y[:, j])
    return result

# %% right label_likelihood: logarithms with an epsilon
def label_likelihood(y_hat, Y):
    return torch.exp((Y * torch.log(y_hat + 1e-12)).sum(1))

# %% wrong label_likelihood impossible-label: replaces the zeros by ones
def label_likelihood(y_hat, Y):
    return (y_hat.masked_fill(y_hat == 0, 1.0) ** Y).prod(1)

# %% wrong label_likelihood one-number: multiplies everything
def label_likelihood(y_hat, Y):
    return (y_hat**Y).prod()

# %% wrong label_likelihood wrong-axis: multiplies down the columns
def label_likelihood(y_hat, Y):
    return (y_hat**Y).prod(0)

# %% wrong label_likelihood every-class: stops at the factors
def label_likelihood(y_hat, Y):
    return y_hat**Y

# %% wrong label_likelihood kept-axis: keepdim
def label_likelihood(y_hat, Y):
    return (y_hat**Y).prod(1, keepdim=True)

# %% wrong label_likelihood zero-factor: times for power
def label_likelihood(y_hat, Y):
    return (y_hat * Y).prod(1)

# %% wrong label_likelihood zero-factor: the label as the base
def label_likelihood(y_hat, Y):
    return (Y**y_hat).prod(1)

# %% wrong label_likelihood adds-factors: sum for product
def label_likelihood(y_hat, Y):
    return (y_hat**Y).sum(1)

# %% wrong label_likelihood takes-logarithm: the log-likelihood
def label_likelihood(y_hat, Y):
    return (Y * y_hat.log()).sum(1)

# %% wrong label_likelihood only-one-hot: a weighted sum
def label_likelihood(y_hat, Y):
    return (y_hat * Y).sum(1)

# %% wrong label_likelihood zero-times-log-zero: exp of the log-likelihood
def label_likelihood(y_hat, Y):
    return (Y * y_hat.log()).sum(1).exp()

# %% right data_log_likelihood: one sum over the matrix
def data_log_likelihood(y_hat, Y):
    return (Y * torch.log(y_hat)).sum()

# %% right data_log_likelihood: plain Python
def data_log_likelihood(y_hat, Y):
    import math
    return sum(math.log(row[label.index(1)]) for row, label in zip(y_hat.tolist(), Y.tolist()))

# %% wrong data_log_likelihood underflow: multiplies first
def data_log_likelihood(y_hat, Y):
    return label_likelihood(y_hat, Y).prod().log()

# %% wrong data_log_likelihood underflow: multiplies first, in float64 with an epsilon
def data_log_likelihood(y_hat, Y):
    return (label_likelihood(y_hat, Y).double().prod() + 1e-30).log()

# %% wrong data_log_likelihood underflow: multiplies first, with math.log
def data_log_likelihood(y_hat, Y):
    import math
    return math.log(math.prod(label_likelihood(y_hat, Y).tolist()))

# %% wrong data_log_likelihood negated: the loss
def data_log_likelihood(y_hat, Y):
    return -(Y * y_hat.log()).sum()

# %% wrong data_log_likelihood averages: the mean
def data_log_likelihood(y_hat, Y):
    return label_likelihood(y_hat, Y).log().mean()

# %% wrong data_log_likelihood adds-probabilities: sum before log
def data_log_likelihood(y_hat, Y):
    return label_likelihood(y_hat, Y).sum().log()

# %% wrong data_log_likelihood no-logarithm: the likelihood
def data_log_likelihood(y_hat, Y):
    return label_likelihood(y_hat, Y).prod()

# %% wrong data_log_likelihood per-example: never sums
def data_log_likelihood(y_hat, Y):
    return label_likelihood(y_hat, Y).log()

# %% right cross_entropy_steps: lets SymPy expand the logarithm
def cross_entropy_steps(p, y, r, z):
    from sympy import log
    first = p[0] ** y[0] * p[1] ** y[1] * p[2] ** y[2]
    second = r[0] ** z[0] * r[1] ** z[1] * r[2] ** z[2]
    loss = -sympy.expand_log(log(first))
    return first * second, sympy.expand_log(log(first * second)), loss, loss.subs(zip(y, [0, 0, 1]))

# %% right cross_entropy_steps: matrix products
def cross_entropy_steps(p, y, r, z):
    a, b = y.T * p.applyfunc(sympy.log), z.T * r.applyfunc(sympy.log)
    return [p.dot(y) * r.dot(z), a + b, -a, sympy.log(1 / p[2])]

# %% wrong cross_entropy_steps whole-vector: a column times a column
def cross_entropy_steps(p, y, r, z):
    return sympy.prod(p * y), None, None, None

# %% wrong cross_entropy_steps caret: carets for the powers
def cross_entropy_steps(p, y, r, z):
    return sympy.prod((p[j] ^ y[j]) * (r[j] ^ z[j]) for j in range(3)), None, None, None

# %% wrong cross_entropy_steps adds-examples: adds the likelihoods
def cross_entropy_steps(p, y, r, z):
    from sympy import log
    first = p[0] ** y[0] * p[1] ** y[1] * p[2] ** y[2]
    second = r[0] ** z[0] * r[1] ** z[1] * r[2] ** z[2]
    return first + second, None, None, None

# %% wrong cross_entropy_steps multiplies-logarithms: a product of logarithms
def cross_entropy_steps(p, y, r, z):
    from sympy import log
    first = p[0] ** y[0] * p[1] ** y[1] * p[2] ** y[2]
    second = r[0] ** z[0] * r[1] ** z[1] * r[2] ** z[2]
    return first * second, log(first) * log(second), None, None

# %% wrong cross_entropy_steps negates-early: the minus sign in step 2
def cross_entropy_steps(p, y, r, z):
    from sympy import log
    first = p[0] ** y[0] * p[1] ** y[1] * p[2] ** y[2]
    second = r[0] ** z[0] * r[1] ** z[1] * r[2] ** z[2]
    return first * second, -log(first) - log(second), None, None

# %% wrong cross_entropy_steps no-minus: never changes the sign
def cross_entropy_steps(p, y, r, z):
    from sympy import log
    first = p[0] ** y[0] * p[1] ** y[1] * p[2] ** y[2]
    second = r[0] ** z[0] * r[1] ** z[1] * r[2] ** z[2]
    return first * second, log(first) + log(second), log(first), log(p[2])

# %% wrong cross_entropy_steps both-examples: the loss of both
def cross_entropy_steps(p, y, r, z):
    from sympy import log
    first = p[0] ** y[0] * p[1] ** y[1] * p[2] ** y[2]
    second = r[0] ** z[0] * r[1] ** z[1] * r[2] ** z[2]
    return first * second, log(first) + log(second), -log(first) - log(second), None

# %% wrong cross_entropy_steps log-of-label: swaps label and prediction
def cross_entropy_steps(p, y, r, z):
    from sympy import log
    first = p[0] ** y[0] * p[1] ** y[1] * p[2] ** y[2]
    second = r[0] ** z[0] * r[1] ** z[1] * r[2] ** z[2]
    return first * second, sum(p[j] * log(y[j]) + r[j] * log(z[j]) for j in range(3)), None, None

# %% right cross_entropy: gather, giving a column
def cross_entropy(y_hat, y):
    return -y_hat.gather(1, y[:, None]).log()

# %% right cross_entropy: a tiny epsilon
def cross_entropy(y_hat, y):
    return -(y_hat[torch.arange(len(y)), y] + 1e-12).log()

# %% right cross_entropy: a larger epsilon
def cross_entropy(y_hat, y):
    return -(y_hat[torch.arange(len(y)), y] + 1e-5).log()

# %% right cross_entropy: a clamp
def cross_entropy(y_hat, y):
    return -torch.log(y_hat.clamp(1e-7, 1 - 1e-7))[range(len(y)), y]

# %% right cross_entropy: the sum over a one-hot label
def cross_entropy(y_hat, y):
    return -(one_hot(y, y_hat.shape[1]) * y_hat.log()).sum(1)

# %% right cross_entropy: the largest epsilon that passes
def cross_entropy(y_hat, y):
    return -(y_hat[range(len(y)), y] + 1e-5).log()

# %% wrong cross_entropy no-minus: no minus sign
def cross_entropy(y_hat, y):
    return y_hat[torch.arange(len(y)), y].log()

# %% wrong cross_entropy whole-columns: selects whole columns
def cross_entropy(y_hat, y):
    return -y_hat[:, y].log()

# %% wrong cross_entropy softmax-twice: applies softmax a second time
def cross_entropy(y_hat, y):
    return y_hat.logsumexp(1) - y_hat[torch.arange(len(y)), y]

# %% wrong cross_entropy softmax-twice: hands probabilities to torch
def cross_entropy(y_hat, y):
    return torch.nn.functional.cross_entropy(y_hat, y, reduction="none")

# %% wrong cross_entropy one-number: the mean
def cross_entropy(y_hat, y):
    return -y_hat[torch.arange(len(y)), y].log().mean()

# %% wrong cross_entropy labels-as-rows: one index only
def cross_entropy(y_hat, y):
    return -y_hat[y].log()

# %% wrong cross_entropy every-class: never sums over the classes
def cross_entropy(y_hat, y):
    return -one_hot(y, y_hat.shape[1]) * y_hat.log()

# %% wrong cross_entropy no-logarithm: minus the probability
def cross_entropy(y_hat, y):
    return -y_hat[torch.arange(len(y)), y]

# %% wrong cross_entropy predicted-class: the largest probability
def cross_entropy(y_hat, y):
    return -y_hat.max(1).values.log()

# %% wrong cross_entropy labels-as-one-hot: the formula with indices for y
def cross_entropy(y_hat, y):
    return -(y * y_hat.log()).sum(1)

# %% wrong cross_entropy other-base: bits
def cross_entropy(y_hat, y):
    return -y_hat[torch.arange(len(y)), y].log2()

# %% wrong cross_entropy large-epsilon: clamps at 0.001
def cross_entropy(y_hat, y):
    return -y_hat[range(len(y)), y].clamp(min=1e-3).log()

# %% wrong cross_entropy counts-from-one: y - 1
def cross_entropy(y_hat, y):
    return -y_hat[range(len(y)), y - 1].log()

# %% wrong cross_entropy divided: the mean over the classes
def cross_entropy(y_hat, y):
    return -(one_hot(y, y_hat.shape[1]) * y_hat.log()).mean(1)

# %% wrong cross_entropy weighted-by-prediction: p log p
def cross_entropy(y_hat, y):
    p = y_hat[range(len(y)), y]
    return -p * p.log()

# %% wrong cross_entropy width-from-labels: one_hot with no number of classes
def cross_entropy(y_hat, y):
    return -(torch.nn.functional.one_hot(y) * y_hat.log()).sum(1)

# %% wrong cross_entropy list-result: a comprehension
def cross_entropy(y_hat, y):
    return [-row[label].log() for row, label in zip(y_hat, y)]

# %% wrong cross_entropy call-arguments: the logarithm of None, which is no SymPy symbol
def cross_entropy(y_hat, y):
    chosen = print(y_hat[range(len(y)), y])
    return -torch.log(chosen)

# %% right entropy: xlogy
def entropy(P):
    return -torch.xlogy(P, P).sum(-1)

# %% right entropy: an epsilon
def entropy(P):
    return -(P * (P + 1e-8).log()).sum(1)

# %% right entropy: leaves out the zeros, row by row
def entropy(P):
    return torch.stack([-(row[row > 0] @ row[row > 0].log()) for row in P])

# %% wrong entropy ready-made: asks a distribution
def entropy(P):
    return torch.distributions.Categorical(P).entropy()

# %% wrong entropy one-number: sums everything
def entropy(P):
    return -(P * P.log()).nansum()

# %% wrong entropy wrong-axis: sums down the columns
def entropy(P):
    return -(P * P.log()).nansum(0)

# %% wrong entropy every-class: never sums
def entropy(P):
    return -torch.xlogy(P, P)

# %% wrong entropy kept-axis: keepdim
def entropy(P):
    return -(P * P.log()).nansum(1, keepdim=True)

# %% wrong entropy zero-times-log-zero: the bare formula
def entropy(P):
    return -(P * P.log()).sum(1)

# %% wrong entropy no-minus: no minus sign
def entropy(P):
    return (P * P.log()).nansum(1)

# %% wrong entropy unweighted: the plain mean of the surprises
def entropy(P):
    return -P.log().mean(1)

# %% wrong entropy other-base: bits
def entropy(P):
    return -(P * P.log2()).nansum(1)

# %% right stable_logsumexp: columns throughout
def stable_logsumexp(X):
    c = X.max(1, keepdim=True).values
    return (c + (X - c).exp().sum(1, keepdim=True).log()).squeeze(1)

# %% right stable_logsumexp: from the largest probability
def stable_logsumexp(X):
    return X.amax(1) - softmax(X).amax(1).log()

# %% wrong stable_logsumexp ready-made: calls torch's
def stable_logsumexp(X):
    return X.logsumexp(1)

# %% wrong stable_logsumexp overflow: no shift
def stable_logsumexp(X):
    return X.exp().sum(1).log()

# %% wrong stable_logsumexp one-shift-for-all: the maximum of the whole matrix
def stable_logsumexp(X):
    c = X.max()
    return (c + (X - c).exp().sum(1, keepdim=True).log()).squeeze(1)

# %% wrong stable_logsumexp shift-too-small: the row minimum
def stable_logsumexp(X):
    c = X.amin(1, keepdim=True)
    return (c + (X - c).exp().sum(1, keepdim=True).log()).squeeze(1)

# %% wrong stable_logsumexp max-returns-pair: subtracts the pair
def stable_logsumexp(X):
    c = torch.max(X, dim=1, keepdim=True)
    return (c + (X - c).exp().sum(1, keepdim=True).log()).squeeze(1)

# %% wrong stable_logsumexp lost-axis: a flat maximum
def stable_logsumexp(X):
    c = X.amax(1)
    return c + (X - c).exp().sum(1).log()

# %% wrong stable_logsumexp one-number: the whole matrix at once
def stable_logsumexp(X):
    return X.max() + (X - X.max()).exp().sum().log()

# %% wrong stable_logsumexp wrong-axis: down the columns
def stable_logsumexp(X):
    c = X.amax(0)
    return c + (X - c).exp().sum(0).log()

# %% wrong stable_logsumexp kept-axis: a column
def stable_logsumexp(X):
    c = X.amax(1, keepdim=True)
    return c + (X - c).exp().sum(1, keepdim=True).log()

# %% wrong stable_logsumexp shift-not-restored: shifts as in softmax
def stable_logsumexp(X):
    c = X.amax(1, keepdim=True)
    return (X - c).exp().sum(1).log()

# %% wrong stable_logsumexp broadcast: a column plus a flat vector
def stable_logsumexp(X):
    c = X.amax(1, keepdim=True)
    return c + (X - c).exp().sum(1).log()

# %% wrong stable_logsumexp log-inside-sum: log before sum
def stable_logsumexp(X):
    c = X.amax(1, keepdim=True)
    return c[:, 0] + (X - c).exp().log().sum(1)

# %% wrong stable_logsumexp low-rows-not-lifted: shifts by the largest absolute value
def stable_logsumexp(X):
    big = X.abs().amax(1)
    return big + (X - big[:, None]).exp().sum(1).log()

# %% right loss_from_scores: columns, with torch's logsumexp
def loss_from_scores(O, y):
    return O.logsumexp(1, keepdim=True) - O.gather(1, y[:, None])

# %% right loss_from_scores: measures every score from the true one
def loss_from_scores(O, y):
    return stable_logsumexp(O - O[range(len(y)), y][:, None])

# %% wrong loss_from_scores shift-in-one-term: the logsumexp is shifted, and the true score is not
def loss_from_scores(O, y):
    top = O.amax(1, keepdim=True)
    return (O - top).exp().sum(1).log() - O[range(len(y)), y]

# %% wrong loss_from_scores ready-made: calls torch's
def loss_from_scores(O, y):
    return torch.nn.CrossEntropyLoss(reduction="none")(O, y)

# %% wrong loss_from_scores one-number: the mean
def loss_from_scores(O, y):
    return (stable_logsumexp(O) - O[range(len(y)), y]).mean()

# %% wrong loss_from_scores labels-as-rows: the indices swapped
def loss_from_scores(O, y):
    return stable_logsumexp(O) - O[y, range(len(y))]

# %% wrong loss_from_scores overflow: an unshifted logsumexp
def loss_from_scores(O, y):
    return O.exp().sum(1).log() - O[range(len(y)), y]

# %% wrong loss_from_scores through-probabilities: softmax, then the logarithm
def loss_from_scores(O, y):
    return cross_entropy(softmax(O), y)

# %% wrong loss_from_scores through-probabilities: softmax with an epsilon
def loss_from_scores(O, y):
    return cross_entropy(softmax(O) + 1e-12, y)

# %% wrong loss_from_scores broadcast: flat minus a column
def loss_from_scores(O, y):
    return stable_logsumexp(O) - O.gather(1, y[:, None])

# %% wrong loss_from_scores reversed: true score minus logsumexp
def loss_from_scores(O, y):
    return O[range(len(y)), y] - stable_logsumexp(O)

# %% wrong loss_from_scores no-normaliser: minus the true score
def loss_from_scores(O, y):
    return -O[range(len(y)), y]

# %% right softmax_gradient_steps: a matrix for the gradient
def softmax_gradient_steps(o, y):
    e = o.applyfunc(sympy.exp)
    S = sum(e)
    return e[0], e[0] / S, y[0], e[0] / S - y[0], e / S - y

# %% right softmax_gradient_steps: in terms of gaps, simplified
def softmax_gradient_steps(o, y):
    p = [1 / sum(sympy.exp(other - own) for other in o) for own in o]
    g = [p[j] * sum(y) - y[j] for j in range(3)]
    return [sympy.E ** o[0], sympy.simplify(p[0]), y[0], g[0], tuple(g)]

# %% wrong softmax_gradient_steps ready-made: lets SymPy differentiate
def softmax_gradient_steps(o, y):
    e = o.applyfunc(sympy.exp)
    S = sum(e)
    return S.diff(o[0]), sympy.diff(sympy.log(S), o[0]), None, None, None

# %% wrong softmax_gradient_steps ready-made: an unevaluated derivative
def softmax_gradient_steps(o, y):
    e = o.applyfunc(sympy.exp)
    S = sum(e)
    return sympy.Derivative(S, o[0]), None, None, None, None

# %% wrong softmax_gradient_steps whole-vector: exp of the column
def softmax_gradient_steps(o, y):
    return o.exp()[0], None, None, None, None

# %% wrong softmax_gradient_steps caret: a caret for the power
def softmax_gradient_steps(o, y):
    return sympy.E ^ o[0], None, None, None, None

# %% wrong softmax_gradient_steps every-term-varies: exp is its own derivative, so S is too
def softmax_gradient_steps(o, y):
    e = o.applyfunc(sympy.exp)
    S = sum(e)
    return S, None, None, None, None

# %% wrong softmax_gradient_steps no-chain-rule: one over S
def softmax_gradient_steps(o, y):
    e = o.applyfunc(sympy.exp)
    S = sum(e)
    return e[0], 1 / S, None, None, None

# %% wrong softmax_gradient_steps log-cancels-exp: takes log S for the sum of the scores
def softmax_gradient_steps(o, y):
    e = o.applyfunc(sympy.exp)
    S = sum(e)
    return e[0], 1, None, None, None

# %% wrong softmax_gradient_steps assumes-true-class: takes class 1 for the true one
def softmax_gradient_steps(o, y):
    e = o.applyfunc(sympy.exp)
    S = sum(e)
    return e[0], e[0] / S, 1, e[0] / S - 1, None

# %% wrong softmax_gradient_steps reversed: label minus prediction
def softmax_gradient_steps(o, y):
    e = o.applyfunc(sympy.exp)
    S = sum(e)
    return e[0], e[0] / S, y[0], y[0] - e[0] / S, y - e / S

# %% wrong softmax_gradient_steps power-rule: the power rule
def softmax_gradient_steps(o, y):
    p = [sympy.exp(v) / sum(sympy.exp(u) for u in o) for v in o]
    return o[0] * sympy.exp(o[0] - 1), p[0], y[0], p[0] - y[0], [p[j] - y[j] for j in range(3)]

# %% wrong softmax_gradient_steps score-for-label: differentiates T by the label
def softmax_gradient_steps(o, y):
    p = [sympy.exp(v) / sum(sympy.exp(u) for u in o) for v in o]
    return sympy.exp(o[0]), p[0], o[0], p[0] - y[0], [p[j] - y[j] for j in range(3)]

# %% wrong softmax_gradient_steps first-probability-everywhere: copies the first probability
def softmax_gradient_steps(o, y):
    p = [sympy.exp(v) / sum(sympy.exp(u) for u in o) for v in o]
    return sympy.exp(o[0]), p[0], y[0], p[0] - y[0], [p[0] - y[j] for j in range(3)]

# %% right score_gradient: subtracts 1 in place
def score_gradient(O, y):
    G = softmax(O)
    G[range(len(y)), y] -= 1
    return G

# %% right score_gradient: torch's parts, under no_grad
def score_gradient(O, y):
    with torch.no_grad():
        return O.softmax(-1) - torch.eye(O.size(1))[y]

# %% wrong score_gradient ready-made: autograd
def score_gradient(O, y):
    O = O.clone().requires_grad_()
    cross_entropy(softmax(O), y).sum().backward()
    return O.grad

# %% wrong score_gradient overflow: an unshifted softmax
def score_gradient(O, y):
    return O.exp() / O.exp().sum(1, keepdim=True) - one_hot(y, O.shape[1])

# %% wrong score_gradient labels-as-rows: one index only
def score_gradient(O, y):
    G = softmax(O)
    G[y] -= 1
    return G

# %% wrong score_gradient reversed: label minus prediction
def score_gradient(O, y):
    return one_hot(y, O.shape[1]) - softmax(O)

# %% wrong score_gradient averages: divides by n
def score_gradient(O, y):
    return (softmax(O) - one_hot(y, O.shape[1])) / len(y)

# %% wrong score_gradient scores-as-probabilities: no softmax
def score_gradient(O, y):
    return O - one_hot(y, O.shape[1])

# %% wrong score_gradient indices-as-one-hot: the formula with indices for y
def score_gradient(O, y):
    return softmax(O) - y

# %% wrong score_gradient indices-as-one-hot: the indices as a column
def score_gradient(O, y):
    return softmax(O) - y[:, None]

# %% wrong score_gradient width-from-labels: lets torch guess the width
def score_gradient(O, y):
    return softmax(O) - torch.nn.functional.one_hot(y)

# %% wrong score_gradient true-class-only: masks the other classes
def score_gradient(O, y):
    return (softmax(O) - 1) * one_hot(y, O.shape[1])

# %% right softmax_descent_step: example by example, on copies
def softmax_descent_step(X, y, W, b, lr):
    new_W, new_b = W.clone(), b.clone()
    for x, g in zip(X, softmax(X @ W + b) - one_hot(y, len(b))):
        new_W -= lr / len(X) * torch.outer(x, g)
        new_b -= lr / len(X) * g
    return [new_W, new_b]

# %% right softmax_descent_step: the bias as a column of ones, under no_grad
def softmax_descent_step(X, y, W, b, lr):
    with torch.no_grad():
        A, V = torch.cat([X, torch.ones(len(X), 1)], 1), torch.cat([W, b[None]])
        V = V - lr * A.T.mm(score_gradient(A @ V, y)) / len(A)
    return V[:-1], V[-1]

# %% wrong softmax_descent_step ready-made: autograd
def softmax_descent_step(X, y, W, b, lr):
    W, b = W.clone().requires_grad_(), b.clone().requires_grad_()
    dW, db = torch.autograd.grad(cross_entropy(softmax(X @ W + b), y).mean(), [W, b])
    return W - lr * dW, b - lr * db

# %% wrong softmax_descent_step climbs: adds the gradient
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    return W + lr * X.T @ G / len(X), b + lr * G.mean(0)

# %% wrong softmax_descent_step sums: never divides by n
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    return W - lr * X.T @ G, b - lr * G.sum(0)

# %% wrong softmax_descent_step no-learning-rate: no lr
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    return W - X.T @ G / len(X), b - G.mean(0)

# %% wrong softmax_descent_step bias-stays: mean with no axis
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    return W - lr * X.T @ G / len(X), b - lr * G.mean()

# %% wrong softmax_descent_step bias-sums: divides only the weights' gradient
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    return W - lr * X.T @ G / len(X), b - lr * G.sum(0)

# %% wrong softmax_descent_step scores-without-bias: no bias in the scores
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W, y)
    return W - lr * X.T @ G / len(X), b - lr * G.mean(0)

# %% wrong softmax_descent_step one-after-the-other: recomputes the gradient
def softmax_descent_step(X, y, W, b, lr):
    W = W - lr * X.T @ score_gradient(X @ W + b, y) / len(X)
    return W, b - lr * score_gradient(X @ W + b, y).mean(0)

# %% wrong softmax_descent_step softmax-twice: probabilities for scores
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(softmax(X @ W + b), y)
    return W - lr * X.T @ G / len(X), b - lr * G.mean(0)

# %% wrong softmax_descent_step changes-input: updates in place
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    W -= lr * X.T @ G / len(X)
    b -= lr * G.mean(0)
    return W, b

# %% wrong softmax_descent_step transpose-misplaced: no transpose
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    return W - lr * X @ G / len(X), b - lr * G.mean(0)


# %% wrong loss_from_scores predicted-class: subtracts the row's maximum
def loss_from_scores(O, y):
    return stable_logsumexp(O) - O.amax(1)


# %% wrong one_hot label-as-value: identity pattern
def one_hot(y, num_classes):
    Y = torch.zeros(len(y), num_classes)
    for i in range(len(y)):
        Y[i, y[i]] = y[i]
    return Y


# %% wrong loss_from_scores label-as-score: label itself subtracted
def loss_from_scores(O, y):
    return stable_logsumexp(O) - y


# %% wrong loss_from_scores scores-as-probabilities: treats scores as probabilities
def loss_from_scores(O, y):
    return cross_entropy(O, y)


# %% wrong score_gradient label-missing: minus 1 everywhere
def score_gradient(O, y):
    return softmax(O) - 1


# %% wrong softmax_descent_step returns-the-change: returns gradients
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    return X.T @ G / len(X), G.mean(0)


# %% wrong one_hot one-row: counts in one vector
def one_hot(y, num_classes):
    out = torch.zeros(num_classes)
    out[y] = 1
    return out


# %% wrong one_hot first-occurrence: uses index of the label
def one_hot(y, num_classes):
    out = torch.zeros(len(y), num_classes)
    ys = y.tolist()
    for c in ys:
        out[ys.index(c), c] = 1
    return out


# %% wrong softmax scores-negated: negative scores
def softmax(X):
    Z = X.amin(1, keepdim=True) - X
    return Z.exp() / Z.exp().sum(1, keepdim=True)


# %% wrong softmax sigmoids: sigmoid normalised
def softmax(X):
    E = X.sigmoid()
    return E / E.sum(1, keepdim=True)


# %% wrong tempered_softmax power-not-normalised: raises the probabilities to 1 / temperature and does not normalise again
def tempered_softmax(X, temperature):
    return softmax(X) ** (1 / temperature)


# %% wrong tempered_softmax not-normalised: numerator only
def tempered_softmax(X, temperature):
    Z = X - X.amax(1, keepdim=True)
    return (Z / temperature).exp() / Z.exp().sum(1, keepdim=True)


# %% wrong one_hot_likelihood_steps one-exponent: total count as one exponent
def one_hot_likelihood_steps(p, n, y):
    return p[0]**2 * p[2], (p[0] * p[1] * p[2]) ** (n[0] + n[1] + n[2]), None, None


# %% wrong one_hot_likelihood_steps power-zero-kept: p to the 0 is p
def one_hot_likelihood_steps(p, n, y):
    s = p[0]**n[0] * p[1]**n[1] * p[2]**n[2]
    return p[0]**2 * p[2], s, p[0]**y[0] * p[1]**y[1] * p[2]**y[2], p[0] * p[1] * p[2]


# %% wrong label_likelihood one-exponent: ignores Y
def label_likelihood(y_hat, Y):
    return y_hat.prod(1)


# %% wrong data_log_likelihood other-classes-counted: columns by label
def data_log_likelihood(y_hat, Y):
    return y_hat[:, Y.argmax(1)].log().sum()


# %% wrong cross_entropy_steps one-label-for-both: gives both examples the label y
def cross_entropy_steps(p, y, r, z):
    return sympy.prod([p[j]**y[j] * r[j]**y[j] for j in range(3)]), None, None, None


# %% wrong cross_entropy_steps other-class: takes the second class for the dog
def cross_entropy_steps(p, y, r, z):
    L = sympy.prod([p[j]**y[j] * r[j]**z[j] for j in range(3)])
    return L, sympy.log(L), -sum(y[j] * sympy.log(p[j]) for j in range(3)), -sympy.log(p[1])


# %% wrong cross_entropy_steps label-as-factor: label as factor
def cross_entropy_steps(p, y, r, z):
    L = sympy.prod([p[j] * y[j] * r[j] * z[j] for j in range(3)])
    return L, sympy.log(L), None, None


# %% wrong cross_entropy_steps one-example: only the first example
def cross_entropy_steps(p, y, r, z):
    L = sympy.prod([p[j]**y[j] for j in range(3)])
    return L, sympy.log(L), -sympy.log(L), -sympy.log(p[2])


# %% wrong cross_entropy_steps examples-mixed: merges the exponents
def cross_entropy_steps(p, y, r, z):
    L = sympy.prod([(p[j] * r[j])**(y[j] + z[j]) for j in range(3)])
    return L, sympy.log(L), None, None


# %% wrong cross_entropy_steps labels-dropped: step 3 drops y
def cross_entropy_steps(p, y, r, z):
    L = sympy.prod([p[j]**y[j] * r[j]**z[j] for j in range(3)])
    return L, sympy.log(L), -sum(sympy.log(p[j]) for j in range(3)), -sympy.log(p[2])


# %% wrong cross_entropy one-minus-probability: one minus p
def cross_entropy(y_hat, y):
    return 1 - y_hat[range(len(y)), y]


# %% wrong cross_entropy binary-formula: binary formula
def cross_entropy(y_hat, y):
    p = y_hat[range(len(y)), y]
    return -(y * p.log() + (1 - y) * (1 - p).log())


# %% wrong cross_entropy function-scope: masks before the logarithm, so the zeros give infinity
def cross_entropy(y_hat, y):
    Y = one_hot(y, y_hat.shape[1])
    return -torch.log(Y * y_hat).sum(dim=1)


# %% wrong cross_entropy other-entries: first row for all
def cross_entropy(y_hat, y):
    return -y_hat[0, y].log()


# %% wrong entropy row-dropped: nan_to_num after the sum
def entropy(P):
    return (-(P * P.log()).sum(1)).nan_to_num()


# %% wrong stable_logsumexp clamps-scores: clamps
def stable_logsumexp(X):
    return X.clamp(-80, 80).exp().sum(1).log()


# %% wrong stable_logsumexp only-the-maximum: returns the top score
def stable_logsumexp(X):
    return torch.tensor([max(row) for row in X.tolist()])


# %% wrong stable_logsumexp scaled-by-maximum: divides by the max
def stable_logsumexp(X):
    m = X.amax(1)
    return m * (X / m[:, None]).exp().sum(1).log()


# %% wrong loss_from_scores one-total-for-all: logsumexp over the batch
def loss_from_scores(O, y):
    return O.flatten().logsumexp(0) - O[range(len(y)), y]


# %% wrong loss_from_scores quotient-of-logarithms: divides
def loss_from_scores(O, y):
    return -O[range(len(y)), y] / stable_logsumexp(O)


# %% wrong softmax_gradient_steps first-label-everywhere: gradient keeps y1
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    p = [sympy.exp(v) / S for v in o]
    return sympy.exp(o[0]), p[0], y[0], p[0] - y[0], [q - y[0] for q in p]


# %% wrong softmax_gradient_steps first-entry-only: other entries are zero
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    p = sympy.exp(o[0]) / S
    return sympy.exp(o[0]), p, y[0], p - y[0], [p - y[0], 0, 0]


# %% wrong softmax_gradient_steps for-probability: step 4 is -y/p
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    p = sympy.exp(o[0]) / S
    return sympy.exp(o[0]), p, y[0], -y[0] / p, None


# %% wrong softmax_gradient_steps log-of-slope: log of the slope
def softmax_gradient_steps(o, y):
    return sympy.exp(o[0]), sympy.log(sympy.exp(o[0])), y[0], None, None


# %% wrong softmax_gradient_steps label-varies: product rule for T
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    return sympy.exp(o[0]), sympy.exp(o[0]) / S, y[0] + o[0], None, None


# %% wrong softmax_gradient_steps label-as-zero: slope of T zero
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    return sympy.exp(o[0]), sympy.exp(o[0]) / S, 0, None, None


# %% wrong score_gradient whole-columns: a colon for the rows lowers whole columns
def score_gradient(O, y):
    G = softmax(O)
    for label in y:
        G[:, label] -= 1
    return G


# %% wrong score_gradient for-probabilities: gradient for the probabilities
def score_gradient(O, y):
    return -one_hot(y, O.shape[1]) / softmax(O)


# %% wrong score_gradient hard-predictions: hard predictions
def score_gradient(O, y):
    return one_hot(O.argmax(1), O.shape[1]) - one_hot(y, O.shape[1])


# %% wrong score_gradient entry-overwritten: sets to minus one
def score_gradient(O, y):
    G = softmax(O)
    G[range(len(y)), y] = -1
    return G


# %% wrong softmax_descent_step step-per-example: takes one small step per example instead of one step on the mean
def softmax_descent_step(X, y, W, b, lr):
    n = len(X)
    for i in range(n):
        g = score_gradient(X[i:i + 1] @ W + b, y[i:i + 1])[0]
        W = W - lr / n * torch.outer(X[i], g)
        b = b - lr / n * g
    return W, b


# %% wrong softmax_descent_step product-of-means: product of means
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    return W - lr * torch.outer(X.mean(0), G.mean(0)), b - lr * G.mean(0)


# %% wrong softmax_descent_step no-features: no X in the weight's gradient
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    return W - lr * G.mean(0), b - lr * G.mean(0)


# %% wrong cross_entropy log-of-label: arguments of the formula swapped
def cross_entropy(y_hat, y):
    Y = one_hot(y, y_hat.shape[1])
    return -(y_hat * (Y + 1e-12).log()).sum(1)
