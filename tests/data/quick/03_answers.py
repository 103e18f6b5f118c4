"""Answers whose verdicts and causes `make test` asserts. They are model-written and model-labelled."""

# %% right one_hot: index assignment
def one_hot(y, num_classes):
    Y = torch.zeros(len(y), num_classes)
    Y[range(len(y)), y] = 1
    return Y

# %% right one_hot: local variable named one_hot, scatter
def one_hot(y: torch.Tensor, num_classes: int) -> torch.Tensor:
    one_hot = torch.zeros(y.size(0), num_classes, dtype=torch.float32, device=y.device)
    return one_hot.scatter_(1, y.long().unsqueeze(1), 1.0)

# %% wrong one_hot fixed-value: hard-coded 3 classes
def one_hot(y, num_classes):
    return torch.eye(3)[y]

# %% wrong one_hot whole-columns: a colon for the rows sets whole columns
def one_hot(y, num_classes):
    Y = torch.zeros(len(y), num_classes)
    Y[:, y] = 1.0
    return Y

# %% wrong one_hot counts-from-one: subtracts 1 as though the classes counted from 1
def one_hot(y, num_classes):
    out = torch.zeros((y.shape[0], num_classes))
    for i, c in enumerate(y):
        out[i][c - 1] = 1
    return out

# %% wrong one_hot width-from-labels+whole-columns: TWO whole columns; width from the labels
def one_hot(y, num_classes):
    out = torch.zeros(len(y), int(y.max()) + 1)
    out[:, y] = 1
    return out

# %% wrong one_hot counts-from-one: labels counted from 1
def one_hot(y, num_classes):
    return torch.eye(num_classes)[y - 1]

# %% wrong one_hot width-from-labels+not-floats: TWO the width comes from the largest label; the result is an integer tensor
def one_hot(y, num_classes):
    rows = []
    for label in y:
        row = [0] * (int(y.max()) + 1)
        row[label] = 1
        rows.append(row)
    return torch.tensor(rows)

# %% right softmax: numpy
import numpy as np
def softmax(X):
    a = X.detach().numpy().astype(np.float64)
    e = np.exp(a - a.max(axis=1, keepdims=True))
    return torch.from_numpy(e / e.sum(axis=1, keepdims=True))

# %% right softmax: row by row with Python's math
def softmax(X):
    import math
    rows = []
    for row in X.tolist():
        top = max(row)
        e = [math.exp(v - top) for v in row]
        rows.append([v / sum(e) for v in e])
    return torch.tensor(rows)

# %% wrong softmax max-returns-pair: max(dim) returns a pair; .values forgotten
def softmax(X):
    e = torch.exp(X - X.max(dim=1, keepdim=True))
    return e / e.sum(1, keepdim=True)

# %% wrong softmax not-normalised: shift only in the numerator [effect overflow]
def softmax(X):
    return torch.exp(X - X.amax(1, keepdim=True)) / torch.exp(X).sum(1, keepdim=True)

# %% wrong softmax one-shift-for-all: subtracts the maximum of the whole matrix, not of each row
def softmax(X):
    e = torch.exp(X - X.max())
    return e / e.sum(dim=1, keepdim=True)

# %% wrong softmax max-returns-pair: max with dim returns a (values, indices) pair
def softmax(X):
    m = X.max(dim=1, keepdim=True)
    ex = (X - m).exp()
    return ex / ex.sum(dim=1, keepdim=True)

# %% wrong softmax lost-axis: the sum lacks keepdim, so it broadcasts along the wrong axis
def softmax(X):
    shifted = X - X.amax(1, keepdim=True)
    num = torch.exp(shifted)
    den = num.sum(1)
    return num / den

# %% wrong softmax changes-input: shifts X in place, changing the argument
def softmax(X):
    X -= X.amax(dim=-1, keepdim=True)
    X_exp = X.exp()
    partition = X_exp.sum(-1, keepdim=True)
    return X_exp / partition

# %% wrong softmax max-returns-pair: NumPy habit, X.max(dim) returns a pair of values and indices
def softmax(X):
    e = torch.exp(X - X.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)

# %% wrong softmax squashes-scores: clamps the scores to avoid overflow instead of shifting
def softmax(X):
    e = torch.exp(torch.clamp(X, -80, 80))
    return e / e.sum(dim=1, keepdim=True)

# %% wrong softmax normalises-columns+overflow: TWO no shift, overflows; normalises down the columns
def softmax(X):
    return torch.exp(X) / torch.sum(torch.exp(X), axis=0)

# %% wrong softmax lost-axis+overflow: TWO no keepdim; no shift
def softmax(X):
    e = X.exp()
    return e / e.sum(1)

# %% wrong softmax normalises-everything: sum without dim
def softmax(X):
    e = (X - X.amax(1, keepdim=True)).exp()
    return e / e.sum()

# %% wrong softmax shift-too-small: subtracts the mean, overflows
def softmax(X):
    e = (X - X.mean(1, keepdim=True)).exp()
    return e / e.sum(1, keepdim=True)

# %% wrong softmax missing-exponential: divides by the sum of the scores
def softmax(X):
    Z = X - X.amax(1, keepdim=True)
    return Z.exp() / Z.sum(1, keepdim=True)

# %% wrong softmax lost-axis+changes-input: TWO shifts X in place; the row sums lack keepdim
def softmax(X):
    X -= X.amax(1, keepdim=True)
    top = X.exp()
    return top / top.sum(1)

# %% right tempered_softmax: plain
def tempered_softmax(X, temperature):
    return softmax(X / temperature)

# %% wrong tempered_softmax changes-input: in-place /= on X
def tempered_softmax(X, temperature):
    X /= temperature
    return softmax(X)

# %% wrong tempered_softmax scales-probabilities: divides the probabilities, not the scores
def tempered_softmax(X, temperature):
    return softmax(X) / temperature

# %% wrong tempered_softmax wrong-axis: TWO applies softmax to the scores before scaling them as well; and the last softmax runs over the columns
def tempered_softmax(X, temperature):
    P = softmax(X)
    return torch.softmax(P / temperature, dim=0)

# %% wrong tempered_softmax overflow: subtracts the unscaled maximum from the scaled scores
def tempered_softmax(X, temperature):
    c = X.amax(1, keepdim=True)
    e = torch.exp(X / temperature - c)
    return e / e.sum(1, keepdim=True)

# %% right one_hot_likelihood_steps: plain
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p; n1, n2, n3 = n; y1, y2, y3 = y
    return p1 * p3 * p1, p1**n1 * p2**n2 * p3**n3, p1**y1 * p2**y2 * p3**y3, p2

# %% right one_hot_likelihood_steps: step 3 as the sum y.p, equal for every one-hot label
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p; n1, n2, n3 = n; y1, y2, y3 = y
    return p1 * p3 * p1, p1**n1 * p2**n2 * p3**n3, y1 * p1 + y2 * p2 + y3 * p3, p2

# %% wrong one_hot_likelihood_steps wrong-variable: dog taken as class 2 in step 1
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p; n1, n2, n3 = n; y1, y2, y3 = y
    return p1 * p2 * p1, p1**n1 * p2**n2 * p3**n3, p1**y1 * p2**y2 * p3**y3, p2

# %% wrong one_hot_likelihood_steps caret: ^ for powers
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p; n1, n2, n3 = n; y1, y2, y3 = y
    return p1 * p3 * p1, p1^n1 * p2^n2 * p3^n3, None, None

# %% wrong one_hot_likelihood_steps count-as-factor: step 2 multiplies by the counts instead of raising to them
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    return p1*p3*p1, n1*p1 * n2*p2 * n3*p3, p1**y1 * p2**y2 * p3**y3, p2

# %% wrong one_hot_likelihood_steps wrong-index: step 1 takes the dog as the second class
def one_hot_likelihood_steps(p, n, y):
    a = p[0]**2 * p[1]
    b = p[0]**n[0] * p[1]**n[1] * p[2]**n[2]
    c = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    return a, b, c, p[1]

# %% wrong one_hot_likelihood_steps counts-orders: step 2 has the multinomial coefficient
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    f = sympy.factorial
    ways = f(n1 + n2 + n3) / (f(n1) * f(n2) * f(n3))
    return p1 * p3 * p1, ways * p1**n1 * p2**n2 * p3**n3, p1**y1 * p2**y2 * p3**y3, p2

# %% wrong one_hot_likelihood_steps wrong-index+counts-orders: TWO takes the dog for the second class; counts all orders with a multinomial coefficient
def one_hot_likelihood_steps(p, n, y):
    f = sympy.factorial
    s1 = p[0] * p[1] * p[0]
    s2 = f(n[0] + n[1] + n[2]) / (f(n[0]) * f(n[1]) * f(n[2])) * p[0]**n[0] * p[1]**n[1] * p[2]**n[2]
    s3 = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    s4 = p[1]
    return s1, s2, s3, s4

# %% right label_likelihood: loops
def label_likelihood(y_hat, Y):
    out = torch.ones(len(Y))
    for i in range(Y.shape[0]):
        for j in range(Y.shape[1]):
            out[i] *= y_hat[i][j] ** Y[i][j]
    return out

# %% wrong label_likelihood one-number: prod without dim
def label_likelihood(y_hat, Y):
    return torch.prod(y_hat ** Y)

# %% wrong label_likelihood zero-factor: base and exponent swapped
def label_likelihood(y_hat, Y):
    return torch.pow(Y, y_hat).prod(dim=1)

# %% wrong label_likelihood adds-factors: sums the factors instead of multiplying them
def label_likelihood(y_hat, Y):
    factors = y_hat ** Y
    return factors.sum(axis=1)

# %% wrong label_likelihood wrong-axis+zero-factor: TWO product over examples; Y ** y_hat
def label_likelihood(y_hat, Y):
    return (Y**y_hat).prod(0)

# %% wrong label_likelihood zero-factor: product of y_hat * Y
def label_likelihood(y_hat, Y):
    return (y_hat * Y).prod(1)

# %% wrong label_likelihood wrong-axis+zero-factor: TWO base and exponent are swapped; multiplies down the columns
def label_likelihood(y_hat, Y):
    factors = torch.pow(Y, y_hat)
    return torch.prod(factors, 0)

# %% right data_log_likelihood: plain
def data_log_likelihood(y_hat, Y):
    return label_likelihood(y_hat, Y).log().sum()

# %% right data_log_likelihood: typed and defensive with clamp
def data_log_likelihood(y_hat, Y):
    return torch.sum(Y * torch.log(y_hat.clamp_min(1e-12))).item()

# %% wrong data_log_likelihood mean-for-sum+negated: two at once: negative and mean
def data_log_likelihood(y_hat, Y):
    return -label_likelihood(y_hat, Y).log().mean()

# %% wrong data_log_likelihood function-scope: log(y_hat * Y): log of zeros
def data_log_likelihood(y_hat, Y):
    return torch.log(y_hat * Y).sum()

# %% wrong data_log_likelihood underflow: multiplies before the logarithm, which underflows
def data_log_likelihood(y_hat, Y):
    return torch.log(torch.prod(label_likelihood(y_hat, Y)))

# %% wrong data_log_likelihood negated: returns the negative log-likelihood
def data_log_likelihood(y_hat, Y):
    ll = -(Y * y_hat.log()).sum()
    return ll.item()

# %% wrong data_log_likelihood other-base: base-10 logarithm
def data_log_likelihood(y_hat, Y):
    return torch.log10(label_likelihood(y_hat, Y)).sum()

# %% wrong data_log_likelihood other-base+averages: TWO base 2; mean
def data_log_likelihood(y_hat, Y):
    return torch.log2(label_likelihood(y_hat, Y)).mean()

# %% wrong data_log_likelihood adds-probabilities: log of the sum
def data_log_likelihood(y_hat, Y):
    return label_likelihood(y_hat, Y).sum().log()

# %% wrong data_log_likelihood sum-or-product: takes logarithms but still multiplies over the examples
def data_log_likelihood(y_hat, Y):
    return (Y * y_hat.log()).sum(1).prod()

# %% wrong data_log_likelihood mean-for-sum+negated: TWO the sign is flipped; takes the mean instead of the sum
def data_log_likelihood(y_hat, Y):
    return -torch.log(label_likelihood(y_hat, Y)).mean()

# %% right cross_entropy_steps: unexpanded logs
def cross_entropy_steps(p, y, r, z):
    a = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    c = r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    return [a * c, sympy.log(a * c), -y.dot(p.applyfunc(sympy.log)), sympy.log(1 / p[2])]

# %% wrong cross_entropy_steps symbol-left-in: step 4 keeps y3 unsubstituted
def cross_entropy_steps(p, y, r, z):
    a = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    c = r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    return a * c, sympy.log(a * c), -sympy.log(a), -y[2] * sympy.log(p[2])

# %% wrong cross_entropy_steps minus-on-first-term: minus sign on the first term only
def cross_entropy_steps(p, y, r, z):
    from sympy import log
    a = p[0]**y[0] * p[1]**y[1] * p[2]**y[2]
    c = r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    return a * c, log(a * c), -y[0] * log(p[0]) + y[1] * log(p[1]) + y[2] * log(p[2]), -log(p[2])

# %% wrong cross_entropy_steps minus-on-first-term: step 3's minus sign covers only the first term
def cross_entropy_steps(p, y, r, z):
    log = sympy.log
    like = sympy.prod(p[j]**y[j] * r[j]**z[j] for j in range(3))
    ll = sum(y[j]*log(p[j]) + z[j]*log(r[j]) for j in range(3))
    loss = -y[0]*log(p[0]) + y[1]*log(p[1]) + y[2]*log(p[2])
    return like, ll, loss, -log(p[2])

# %% wrong cross_entropy_steps adds-examples: step 1 adds the two examples' likelihoods
def cross_entropy_steps(p, y, r, z):
    p1, p2, p3 = p; y1, y2, y3 = y
    r1, r2, r3 = r; z1, z2, z3 = z
    first = p1**y1 * p2**y2 * p3**y3
    second = r1**z1 * r2**z2 * r3**z3
    both = first + second
    return both, sympy.log(both), -sympy.log(first), -sympy.log(p3)

# %% wrong cross_entropy_steps minus-on-first-term: the minus sign covers only the first term of step 3, and step 4 follows
def cross_entropy_steps(p, y, r, z):
    log = sympy.log
    p1, p2, p3 = p
    y1, y2, y3 = y
    both = p1**y1 * p2**y2 * p3**y3 * r[0]**z[0] * r[1]**z[1] * r[2]**z[2]
    loss = -y1 * log(p1) + y2 * log(p2) + y3 * log(p3)
    return both, log(both), loss, loss.subs({y1: 0, y2: 0, y3: 1})

# %% right cross_entropy: typed and defensive, gather and clamp at 1e-12
def cross_entropy(y_hat: torch.Tensor, y: torch.Tensor, eps: float = 1e-12) -> torch.Tensor:
    assert torch.allclose(y_hat.sum(1), torch.ones(len(y)), atol=1e-4), "rows must be probabilities"
    return -y_hat.gather(1, y.view(-1, 1)).clamp_min(eps).log()

# %% wrong cross_entropy labels-as-rows: y_hat[y] picks rows
def cross_entropy(y_hat, y):
    return -torch.log(y_hat[y])

# %% wrong cross_entropy whole-columns: a colon for the rows gives an n by n table
def cross_entropy(y_hat, y):
    return -torch.log(y_hat[:, y])

# %% wrong cross_entropy softmax-twice: applies softmax to what are probabilities already
def cross_entropy(y_hat, y):
    probs = softmax(y_hat)
    return -probs[torch.arange(len(y)), y].log()

# %% wrong cross_entropy indices-as-one-hot: uses the class indices as though they were one-hot labels
def cross_entropy(y_hat, y):
    return -(y * torch.log(y_hat)).sum(dim=1)

# %% wrong cross_entropy extra-term: binary cross-entropy formula summed over the classes
def cross_entropy(y_hat, y):
    Y = one_hot(y, y_hat.shape[1])
    return -(Y * torch.log(y_hat) + (1 - Y) * torch.log(1 - y_hat)).sum(1)

# %% wrong cross_entropy one-number+no-minus: TWO no minus; mean
def cross_entropy(y_hat, y):
    return torch.log(y_hat[range(len(y)), y]).mean()

# %% wrong cross_entropy whole-columns+no-minus: TWO whole columns; no minus
def cross_entropy(y_hat, y):
    return torch.log(y_hat[:, y])

# %% wrong cross_entropy index-axes: gather with a flat index
def cross_entropy(y_hat, y):
    return -y_hat.gather(1, y).log()

# %% wrong cross_entropy swapped: indices in the other order
def cross_entropy(y_hat, y):
    return -y_hat[y, range(len(y))].log()

# %% wrong cross_entropy function-scope: minus inside
def cross_entropy(y_hat, y):
    return torch.log(-y_hat[range(len(y)), y])

# %% wrong cross_entropy one-number: TWO applies softmax to probabilities; averages the losses
def cross_entropy(y_hat, y):
    probs = softmax(y_hat)
    n = len(y)
    return -torch.log(probs[range(n), y]).sum() / n

# %% right entropy: epsilon
def entropy(P):
    return -(P * torch.log(P + 1e-12)).sum(dim=1)

# %% right entropy: log of P to the power P
def entropy(P):
    return -torch.log(P**P).sum(axis=-1)

# %% wrong entropy changes-input: overwrites the zeros of P in place
def entropy(P):
    P[P == 0] = 1
    return -(P * P.log()).sum(1)

# %% wrong entropy zero-times-log-zero: 0 times log 0 gives nan
def entropy(P):
    surprise = -P.log()
    return (P * surprise).sum(1)

# %% wrong entropy mask-flattens: masks out the zeros, which flattens the matrix and sums over all rows
def entropy(P):
    p = P[P > 0]
    return -torch.sum(p * torch.log(p), dim=-1)

# %% wrong entropy mask-flattens: boolean mask flattens the matrix, so one number for all rows
def entropy(P):
    P = P[P > 0]
    return -(P * P.log()).sum(-1)

# %% wrong entropy other-base+zero-times-log-zero: TWO base-2 logarithm; nan at zero probabilities
def entropy(P):
    return -torch.sum(P * torch.log2(P), dim=1)

# %% wrong entropy one-number+no-minus: TWO no minus; no dim
def entropy(P):
    return (P * torch.log(P.clamp_min(1e-30))).sum()

# %% wrong entropy unweighted: forgets to weight by P
def entropy(P):
    return -torch.where(P > 0, P.log(), 0).sum(1)

# %% wrong entropy mask-flattens+other-base: TWO uses bits instead of nats; the mask flattens all rows into one total
def entropy(P):
    nonzero = P[P > 0]
    return -(nonzero * torch.log2(nonzero)).sum(-1)

# %% right stable_logsumexp: plain
def stable_logsumexp(X):
    m = X.amax(1)
    return m + (X - m[:, None]).exp().sum(1).log()

# %% wrong stable_logsumexp broadcast: keepdim max added to flat sum: (n, n)
def stable_logsumexp(X):
    m = X.amax(1, keepdim=True)
    return m + (X - m).exp().sum(1).log()

# %% wrong stable_logsumexp shift-not-restored: max subtracted again rather than added
def stable_logsumexp(X):
    m = X.amax(1)
    return (X - m[:, None]).exp().sum(1).log() - m

# %% wrong stable_logsumexp shift-not-restored: does not add the maximum back
def stable_logsumexp(X):
    c = X.amax(1, keepdim=True)
    return (X - c).exp().sum(1).log()

# %% wrong stable_logsumexp broadcast: adds a column of maxima to a flat result, giving n by n
def stable_logsumexp(X):
    c, _ = torch.max(X, dim=1, keepdim=True)
    return c + torch.log(torch.sum(torch.exp(X - c), dim=1))

# %% wrong stable_logsumexp max-returns-pair+shift-not-restored: TWO shift not added back; max pair
def stable_logsumexp(X):
    m = X.max(dim=1, keepdim=True)
    return (X - m).exp().sum(1).log()

# %% wrong stable_logsumexp shift-not-restored: TWO shifts by the global maximum; and subtracts the shift again instead of adding it
def stable_logsumexp(X):
    c = X.max()
    exps = torch.exp(X - c)
    return torch.log(exps.sum(axis=1)) - c

# %% right loss_from_scores: plain
def loss_from_scores(O, y):
    return stable_logsumexp(O) - O[torch.arange(len(y)), y]

# %% right loss_from_scores: torch.logsumexp and one_hot
def loss_from_scores(O, y):
    return torch.logsumexp(O, 1) - (O * one_hot(y, O.shape[1])).sum(1)

# %% wrong loss_from_scores through-probabilities: softmax then log with an epsilon
def loss_from_scores(O, y):
    return -torch.log(softmax(O)[range(len(y)), y] + 1e-9)

# %% wrong loss_from_scores predicted-class: subtracts the row max for the true score
def loss_from_scores(O, y):
    return stable_logsumexp(O) - O.amax(1)

# %% wrong loss_from_scores through-probabilities: goes through the probabilities, which underflow
def loss_from_scores(O, y):
    return cross_entropy(softmax(O), y)

# %% wrong loss_from_scores shift-in-one-term: shifts the scores in logsumexp but subtracts the unshifted true score
def loss_from_scores(O, y):
    shifted = O - O.amax(1, keepdim=True)
    return shifted.exp().sum(1).log() - O[range(len(y)), y]

# %% wrong loss_from_scores one-number+reversed: TWO sign; mean
def loss_from_scores(O, y):
    return (O[range(len(y)), y] - stable_logsumexp(O)).mean()

# %% right softmax_gradient_steps: Matrix result, E**, variable named diff
def softmax_gradient_steps(o, y):
    e = o.applyfunc(lambda v: sympy.E**v)
    diff = e / sum(e) - y
    return [e[0], 1 / (1 + sympy.exp(o[1] - o[0]) + sympy.exp(o[2] - o[0])), y[0], diff[0], diff]

# %% right softmax_gradient_steps: comprehension, logistic form of the probabilities
def softmax_gradient_steps(o, y):
    p = [1 / sum(sympy.exp(ok - oj) for ok in o) for oj in o]
    return sympy.E ** o[0], p[0], y[0], p[0] - y[0], sympy.Matrix([pj - yj for pj, yj in zip(p, y)])

# %% wrong softmax_gradient_steps first-label-everywhere: copy-paste: y[0] in all three entries
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(k) for k in o)
    g = [sympy.exp(o[j]) / S - y[0] for j in range(3)]
    return sympy.exp(o[0]), sympy.exp(o[0]) / S, y[0], g[0], g

# %% wrong softmax_gradient_steps no-chain-rule: step 2 lacks the chain rule's inner derivative
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(k) for k in o)
    dS = sympy.exp(o[0])
    dlogS = 1 / S
    dT = y[0]
    return dS, dlogS, dT, dlogS - dT, [1 / S - y[j] for j in range(3)]

# %% wrong softmax_gradient_steps first-probability-everywhere: step 5 reuses the first score's exponential in every entry
def softmax_gradient_steps(o, y):
    o1, o2, o3 = o
    y1, y2, y3 = y
    e = sympy.exp
    S = e(o1) + e(o2) + e(o3)
    return e(o1), e(o1)/S, y1, e(o1)/S - y1, [e(o1)/S - y1, e(o1)/S - y2, e(o1)/S - y3]

# %% wrong softmax_gradient_steps every-term-varies+reversed: TWO takes S for its own derivative; label minus prediction
def softmax_gradient_steps(o, y):
    e = [sympy.exp(k) for k in o]
    S = e[0] + e[1] + e[2]
    grad = [y[i] - e[i] / S for i in range(3)]
    return S, e[0] / S, y[0], grad[0], grad

# %% right score_gradient: plain
def score_gradient(O, y):
    return softmax(O) - one_hot(y, O.shape[1])

# %% right score_gradient: logsumexp and F.one_hot
import torch.nn.functional as F
def score_gradient(O, y):
    return (O - stable_logsumexp(O)[:, None]).exp() - F.one_hot(y, O.shape[-1])

# %% wrong score_gradient indices-as-one-hot: subtracts class indices
def score_gradient(O, y):
    return softmax(O) - y.reshape(-1, 1)

# %% wrong score_gradient wrong-size: len(O) as the class count
def score_gradient(O, y):
    return softmax(O) - one_hot(y, len(O))

# %% wrong score_gradient whole-columns: colon indexing subtracts 1 from whole columns
def score_gradient(O, y):
    G = softmax(O)
    G[:, y] -= 1
    return G

# %% wrong score_gradient averages: divides by the number of examples
def score_gradient(O, y):
    n = O.shape[0]
    G = softmax(O)
    G[range(n), y] -= 1
    return G / n

# %% wrong score_gradient subtraction-reversed+averages: TWO reversed; divided by n
def score_gradient(O, y):
    return (one_hot(y, O.shape[1]) - softmax(O)) / len(y)

# %% wrong score_gradient label-missing: subtracts 1 from every entry
def score_gradient(O, y):
    return softmax(O) - 1

# %% right softmax_descent_step: outer products on clones
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    W2, b2 = W.clone(), b.clone()
    for x, g in zip(X, G):
        W2 -= lr / len(X) * torch.outer(x, g)
        b2 -= lr / len(X) * g
    return [W2, b2]

# %% wrong softmax_descent_step no-axis: G.mean() without dim: the bias never moves
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    return W - lr * X.T @ G / len(X), b - lr * G.mean()

# %% wrong softmax_descent_step no-axis: the bias's gradient is averaged over all entries, not per class
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    dW = X.T @ G / len(X)
    db = G.mean()
    return W - lr * dW, b - lr * db

# %% wrong softmax_descent_step changes-input: updates the arguments in place
def softmax_descent_step(X, y, W, b, lr):
    n = X.shape[0]
    G = score_gradient(torch.matmul(X, W) + b, y)
    W -= lr * (X.t() @ G) / n
    b -= lr * G.sum(0) / n
    return W, b

# %% wrong softmax_descent_step softmax-twice: passes probabilities to score_gradient, so softmax is applied twice
def softmax_descent_step(X, y, W, b, lr):
    y_hat = softmax(X @ W + b)
    G = score_gradient(y_hat, y)
    new_W = W - lr / len(y) * X.T @ G
    new_b = b - lr * G.mean(dim=0)
    return new_W, new_b

# %% wrong softmax_descent_step sums+changes-input: TWO not averaged; in place
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    W -= lr * X.T @ G
    b -= lr * G.sum(0)
    return W, b

# %% wrong softmax_descent_step changes-input: W_new = W is no copy
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    W_new = W
    b_new = b
    W_new -= lr * X.T @ G / len(y)
    b_new -= lr * G.mean(0)
    return W_new, b_new

# %% wrong softmax_descent_step scores-without-bias: scores without the bias
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W, y)
    return W - lr * X.T @ G / len(y), b - lr * G.mean(0)

# %% wrong softmax_descent_step softmax-twice: probabilities passed to score_gradient
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(softmax(X @ W + b), y)
    return W - lr * X.T @ G / len(y), b - lr * G.mean(0)

# %% wrong softmax_descent_step scores-without-bias+sums: TWO the scores leave out the bias; the weight gradient is not divided by n
def softmax_descent_step(X, y, W, b, lr):
    O = X @ W
    G = score_gradient(O, y)
    new_W = W - lr * (X.T @ G)
    new_b = b - lr * G.mean(dim=0)
    return new_W, new_b

# %% wrong softmax result-transposed: transposes to divide, and not back
def softmax(X):
    e = (X - X.amax(1, keepdim=True)).exp()
    return (e.T / e.sum(1))

# %% wrong softmax no-exponential: absolute values in place of exponentials
def softmax(X):
    e = X.abs()
    return e / e.sum(1, keepdim=True)

# %% wrong tempered_softmax scales-probabilities: multiplies the probabilities by the temperature
def tempered_softmax(X, temperature):
    return softmax(X) * temperature

# %% wrong data_log_likelihood adds-probabilities: the logarithm of the mean likelihood
def data_log_likelihood(y_hat, Y):
    return label_likelihood(y_hat, Y).mean().log()

# %% wrong one_hot squeezes-all: squeeze drops the row of a single example
def one_hot(y, num_classes):
    import numpy as np
    picked = np.identity(num_classes, dtype=np.float32)[y.numpy().reshape(-1, 1)]
    return torch.from_numpy(picked).squeeze()

# %% wrong loss_from_scores ready-made: TWO uses the refused log_softmax; and nll_loss averages the losses
def loss_from_scores(O, y):
    import torch.nn.functional as F
    return F.nll_loss(O.log_softmax(dim=1), y)

# %% wrong one_hot_likelihood_steps count-as-factor: counts multiply in place of being exponents
def one_hot_likelihood_steps(p, n, y):
    seq = sympy.prod(p[j] * n[j] for j in range(3))
    one = sympy.prod(p[j] * y[j] for j in range(3))
    return p[0] * p[2] * p[0], seq, one, p[1]
