# Right and wrong answers to chapter 06, as learners write them (model-labelled).
# Each is headed "right EXERCISE: remark" or "wrong EXERCISE MISTAKE: remark".

# %% right laplace_likelihood_steps: from the density, with solve
def laplace_likelihood_steps(a, s, n, A):
    one = -sympy.log(sympy.exp(-a / s) / (2 * s))
    total = n * sympy.log(2) + n * sympy.log(s) + A / s
    return one, total, sympy.solve(sympy.diff(total, s), s)[0]

# %% right laplace_likelihood_steps: a list, with the reciprocal in the logarithm
def laplace_likelihood_steps(a, s, n, A):
    return [a / s - sympy.log(1 / (2 * s)), A / s - n * sympy.log(1 / (2 * s)), A / n]

# %% wrong laplace_likelihood_steps density-itself: starts as in chapter 01
def laplace_likelihood_steps(a, s, n, A):
    return sympy.exp(-a / s) / (2 * s), n * sympy.log(2 * s) + A / s, A / n

# %% wrong laplace_likelihood_steps constant-left-out: keeps what depends on the weights
def laplace_likelihood_steps(a, s, n, A):
    return a / s, A / s, A / n

# %% wrong laplace_likelihood_steps two-lost: log s
def laplace_likelihood_steps(a, s, n, A):
    return sympy.log(s) + a / s, n * sympy.log(s) + A / s, A / n

# %% wrong laplace_likelihood_steps constant-not-n-times: replaces a by A
def laplace_likelihood_steps(a, s, n, A):
    return sympy.log(2 * s) + a / s, sympy.log(2 * s) + A / s, A / n

# %% wrong laplace_likelihood_steps sum-n-times: multiplies everything by n
def laplace_likelihood_steps(a, s, n, A):
    return sympy.log(2 * s) + a / s, n * (sympy.log(2 * s) + A / s), A

# %% wrong laplace_likelihood_steps root-as-for-normal: remembers sigma
def laplace_likelihood_steps(a, s, n, A):
    return sympy.log(2 * s) + a / s, n * sympy.log(2 * s) + A / s, sympy.sqrt(A / n)

# %% wrong laplace_likelihood_steps log-likelihood: this is the logarithm itself
def laplace_likelihood_steps(a, s, n, A):
    return -sympy.log(2 * s) - a / s, -n * sympy.log(2 * s) - A / s, A / n

# %% wrong laplace_likelihood_steps constant-sign: the logarithm of the normalising factor has the wrong sign
def laplace_likelihood_steps(a, s, n, A):
    from sympy import log, exp
    s1 = log(1 / (2 * s)) + a / s
    s2 = n * log(1 / (2 * s)) + A / s
    s3 = A / n
    return s1, s2, s3

# %% wrong laplace_likelihood_steps residual-sign: the residual's term has the wrong sign
def laplace_likelihood_steps(a, s, n, A):
    from sympy import log, exp
    s1 = log(2 * s) - a / s
    s2 = n * log(2 * s) + A / s
    s3 = n / A
    return s1, s2, s3

# %% wrong laplace_likelihood_steps squared-as-for-normal: the residual is squared
def laplace_likelihood_steps(a, s, n, A):
    from sympy import log, exp
    s1 = log(2 * s) + a**2 / (2 * s**2)
    s2 = n * log(2 * s) + A / s
    s3 = A / n
    return s1, s2, s3

# %% wrong laplace_likelihood_steps mean-for-sum: step 2 is the mean over the examples
def laplace_likelihood_steps(a, s, n, A):
    from sympy import log, exp
    s1 = log(2 * s) + a / s
    s2 = log(2 * s) + A / (n * s)
    s3 = A / n
    return s1, s2, s3

# %% wrong laplace_likelihood_steps n-in-logarithm: n stands inside the logarithm
def laplace_likelihood_steps(a, s, n, A):
    from sympy import log, exp
    s1 = log(2 * s) + a / s
    s2 = log(2 * n * s) + A / s
    s3 = A / n
    return s1, s2, s3

# %% wrong laplace_likelihood_steps upside-down: gives the rate where the scale is asked for
def laplace_likelihood_steps(a, s, n, A):
    c = sympy.log(2 * s)
    return c + a / s, n * c + A / s, n / A

# %% wrong laplace_likelihood_steps not-solved: step 3 is the derivative of step 2
def laplace_likelihood_steps(a, s, n, A):
    from sympy import log, exp
    s1 = log(2 * s) + a / s
    s2 = n * log(2 * s) + A / s
    s3 = sympy.diff(s2, s)
    return s1, s2, s3

# %% wrong laplace_likelihood_steps lowest-value: step 3 is the lowest value of step 2
def laplace_likelihood_steps(a, s, n, A):
    from sympy import log, exp
    s1 = log(2 * s) + a / s
    s2 = n * log(2 * s) + A / s
    s3 = s2.subs(s, A / n)
    return s1, s2, s3

# %% right absolute_loss: the built-in abs
def absolute_loss(y_hat, y):
    return abs(y.view(-1, 1) - y_hat)

# %% right absolute_loss: with where
def absolute_loss(y_hat, y):
    r = y_hat - y.reshape(-1, 1)
    return torch.where(r > 0, r, -r)

# %% wrong absolute_loss squared: the loss of chapter 01
def absolute_loss(y_hat, y):
    return (y_hat - y.reshape(y_hat.shape)) ** 2 / 2

# %% wrong absolute_loss broadcast: no reshape
def absolute_loss(y_hat, y):
    return (y_hat - y).abs()

# %% wrong absolute_loss reduced: the mean
def absolute_loss(y_hat, y):
    return (y_hat - y.reshape(-1, 1)).abs().mean()

# %% wrong absolute_loss signed: no abs
def absolute_loss(y_hat, y):
    return y_hat - y.reshape(-1, 1)

# %% wrong absolute_loss no-slope-at-zero: the root of the square
def absolute_loss(y_hat, y):
    return (y_hat - y.reshape(-1, 1)).square().sqrt()

# %% wrong absolute_loss halved: keeps the half
def absolute_loss(y_hat, y):
    return (y_hat - y.reshape(-1, 1)).abs() / 2

# %% wrong absolute_loss sizes-subtracted: the sizes of the prediction and the label are subtracted
def absolute_loss(y_hat, y):
    return y_hat.abs() - y.reshape(-1, 1).abs()

# %% wrong absolute_loss shape-of-labels: the result is flat like y
def absolute_loss(y_hat, y):
    return torch.abs(y - y_hat.reshape(y.shape))

# %% wrong absolute_loss smoothed: smooths the corner with an epsilon, so small residuals have the wrong loss
def absolute_loss(y_hat, y):
    eps = 1e-4
    return ((y_hat - y.reshape(-1, 1)) ** 2 + eps) ** 0.5

# %% wrong absolute_loss signs-returned: sign
def absolute_loss(y_hat, y):
    return (y_hat - y.view_as(y_hat)).sign()

# %% wrong absolute_loss huber: huber
def absolute_loss(y_hat, y):
    return F.smooth_l1_loss(y_hat, y.view_as(y_hat), reduction="none")

# %% right best_constant: the upper of the middle two
def best_constant(y):
    return sorted(y.tolist())[len(y) // 2]

# %% right best_constant: between the middle two
def best_constant(y):
    return torch.quantile(y, 0.5)

# %% right best_constant: tries every label
def best_constant(y):
    return min(y.tolist(), key=lambda c: (y - c).abs().sum())

# %% wrong best_constant mean: the mean
def best_constant(y):
    return y.mean().item()

# %% wrong best_constant not-sorted: the middle entry
def best_constant(y):
    return y[len(y) // 2].item()

# %% wrong best_constant middle-of-range: halfway
def best_constant(y):
    return (y.max() + y.min()) / 2

# %% wrong best_constant loss-returned: min without key
def best_constant(y):
    return min((y - c).abs().sum() for c in y)


# %% wrong best_constant position-returned: the position of the best label
def best_constant(y):
    return (y[:, None] - y).abs().sum(1).argmin().item()


# %% wrong best_constant repeats-dropped: takes the median of the different values only
def best_constant(y):
    ordered = torch.unique(y, sorted=True)
    return ordered[len(ordered) // 2]

# %% wrong best_constant commonest: this is the commonest label
def best_constant(y):
    return y.mode().values.item()

# %% wrong best_constant nearest-to-mean: this is the label nearest to the mean
def best_constant(y):
    return y[(y - y.mean()).abs().argmin()]

# %% wrong best_constant middle-position: this is the number of the middle position
def best_constant(y):
    return len(y) // 2

# %% wrong best_constant only-near: the constant is only near the best one
def best_constant(y):
    g = torch.linspace(y.min(), y.max(), 100)
    return g[(g[:, None] - y).abs().sum(1).argmin()]

# %% wrong best_constant position-for-squares: squares the residuals in the search; and returns the position, not the label
def best_constant(y):
    costs = torch.stack([((c - y) ** 2).sum() for c in y])
    return costs.argmin().item()

# %% right logistic_steps: the usual form
def logistic_steps(o, p, y):
    s = 1 / (1 + sympy.exp(-o))
    loss = -y * sympy.log(s) - (1 - y) * sympy.log(1 - s)
    return s, p**y * (1 - p) ** (1 - y), loss, sympy.diff(loss, o)

# %% right logistic_steps: a sum in place of the product
def logistic_steps(o, p, y):
    s = 1 / (1 + sympy.exp(-o))
    loss = -y * sympy.log(s) - (1 - y) * sympy.log(1 - s)
    return s, y * p + (1 - y) * (1 - p), -sympy.log(y * s + (1 - y) * (1 - s)), s - y

# %% wrong logistic_steps probability-of-no: the sign in the exponent
def logistic_steps(o, p, y):
    return 1 / (1 + sympy.exp(o)), None, None, None

# %% wrong logistic_steps zero-for-its-exponential: adds 0
def logistic_steps(o, p, y):
    return sympy.exp(o) / (0 + sympy.exp(o)), None, None, None

# %% wrong logistic_steps no-factor-for-no: one factor
def logistic_steps(o, p, y):
    s = 1 / (1 + sympy.exp(-o))
    loss = -y * sympy.log(s) - (1 - y) * sympy.log(1 - s)
    return s, p**y, loss, s - y

# %% wrong logistic_steps labels-swapped: exponents swapped
def logistic_steps(o, p, y):
    s = 1 / (1 + sympy.exp(-o))
    loss = -y * sympy.log(s) - (1 - y) * sympy.log(1 - s)
    return s, p ** (1 - y) * (1 - p) ** y, loss, s - y

# %% wrong logistic_steps log-likelihood: no minus
def logistic_steps(o, p, y):
    s = 1 / (1 + sympy.exp(-o))
    loss = -y * sympy.log(s) - (1 - y) * sympy.log(1 - s)
    return s, p**y * (1 - p) ** (1 - y), -loss, y - s

# %% wrong logistic_steps p-for-score: stays with p
def logistic_steps(o, p, y):
    s = 1 / (1 + sympy.exp(-o))
    loss = -y * sympy.log(s) - (1 - y) * sympy.log(1 - s)
    return s, p**y * (1 - p) ** (1 - y), -y * sympy.log(p) - (1 - y) * sympy.log(1 - p), p - y

# %% wrong logistic_steps label-minus-prediction: y - s
def logistic_steps(o, p, y):
    s = 1 / (1 + sympy.exp(-o))
    loss = -y * sympy.log(s) - (1 - y) * sympy.log(1 - s)
    return s, p**y * (1 - p) ** (1 - y), loss, y - s


# %% wrong logistic_steps only-yes: no term for no
def logistic_steps(o, p, y):
    s1 = 1 / (1 + sympy.exp(-o))
    s2 = p**y * (1 - p)**(1 - y)
    s3 = -y * sympy.log(s1)
    s4 = s1 - y
    return s1, s2, s3, s4


# %% wrong logistic_steps slope-of-sigmoid: differentiates the sigmoid
def logistic_steps(o, p, y):
    s1 = 1 / (1 + sympy.exp(-o))
    s2 = p**y * (1 - p)**(1 - y)
    s3 = -y * sympy.log(s1) - (1 - y) * sympy.log(1 - s1)
    s4 = s1 * (1 - s1)
    return s1, s2, s3, s4


# %% wrong logistic_steps not-normalised: step 1 is the exponential of the score alone
def logistic_steps(o, p, y):
    from sympy import log, exp
    s1 = exp(o)
    s2 = p**y * (1 - p) ** (1 - y)
    s3 = log(1 + exp(o)) - y * o
    s4 = s1 - y
    return s1, s2, s3, s4

# %% wrong logistic_steps factors-for-exponents: in step 2 the labels multiply the probabilities
def logistic_steps(o, p, y):
    from sympy import log, exp
    s1 = 1 / (1 + exp(-o))
    s2 = p * y * (1 - p) * (1 - y)
    s3 = log(1 + exp(o)) - y * o
    s4 = s1 - y
    return s1, s2, s3, s4

# %% wrong logistic_steps logarithm-too-early: step 2 is a logarithm already
def logistic_steps(o, p, y):
    from sympy import log, exp
    s1 = 1 / (1 + exp(-o))
    s2 = y * log(p) + (1 - y) * log(1 - p)
    s3 = log(1 + exp(o)) - y * o
    s4 = s1 - y
    return s1, s2, s3, s4

# %% wrong logistic_steps plus-minus-labels: uses the loss for labels of -1 and 1
def logistic_steps(o, p, y):
    l = sympy.log(1 + sympy.exp(-y * o))
    return 1 / (1 + sympy.exp(-o)), p**y * (1 - p) ** (1 - y), l, l.diff(o)

# %% wrong logistic_steps label-ignored: step 3 is the loss for the label yes
def logistic_steps(o, p, y):
    from sympy import log, exp
    s1 = 1 / (1 + exp(-o))
    s2 = p**y * (1 - p) ** (1 - y)
    s3 = -log(s1)
    s4 = s1 - y
    return s1, s2, s3, s4

# %% wrong logistic_steps loss-of-other-label: step 3 is the loss that the other label would have
def logistic_steps(o, p, y):
    from sympy import log, exp
    s1 = 1 / (1 + exp(-o))
    s2 = p**y * (1 - p) ** (1 - y)
    s3 = -y * log(1 - s1) - (1 - y) * log(s1)
    s4 = s1 - y
    return s1, s2, s3, s4

# %% wrong logistic_steps zero-in-logsumexp: takes exp(0) to be 0 in the loss's logsumexp, and differentiates that
def logistic_steps(o, p, y):
    prob = 1 / (1 + sympy.exp(-o))
    like = p**y * (1 - p) ** (1 - y)
    loss = sympy.log(0 + sympy.exp(o)) - y * o
    return prob, like, loss, sympy.diff(loss, o)

# %% wrong logistic_steps slope-by-probability: step 4 is the derivative with respect to the probability
def logistic_steps(o, p, y):
    from sympy import log, exp
    s1 = 1 / (1 + exp(-o))
    s2 = p**y * (1 - p) ** (1 - y)
    s3 = log(1 + exp(o)) - y * o
    s4 = -y / s1 + (1 - y) / (1 - s1)
    return s1, s2, s3, s4

# %% wrong logistic_steps sigmoid-slope-twice: step 4 has the slope of the sigmoid as a factor too many
def logistic_steps(o, p, y):
    from sympy import log, exp
    s1 = 1 / (1 + exp(-o))
    s2 = p**y * (1 - p) ** (1 - y)
    s3 = log(1 + exp(o)) - y * o
    s4 = (s1 - y) * s1 * (1 - s1)
    return s1, s2, s3, s4

# %% wrong logistic_steps other-score-for-no: uses the scores -o and o instead of 0 and o
def logistic_steps(o, p, y):
    yes = sympy.exp(o) / (sympy.exp(o) + sympy.exp(-o))
    bern = p**y * (1 - p) ** (1 - y)
    loss = -y * sympy.log(yes) - (1 - y) * sympy.log(1 - yes)
    return yes, bern, loss, sympy.diff(loss, o)

# %% right sigmoid: by the sign of the score
def sigmoid(o):
    e = torch.exp(-o.abs())
    return torch.where(o >= 0, 1 / (1 + e), e / (1 + e))

# %% right sigmoid: through tanh
def sigmoid(o):
    return (1 + torch.tanh(o / 2)) / 2

# %% wrong sigmoid probability-of-no: no minus
def sigmoid(o):
    return 1 / (1 + o.exp())

# %% wrong sigmoid overflow: as derived
def sigmoid(o):
    return o.exp() / (1 + o.exp())

# %% wrong sigmoid across-examples: softmax over the batch
def sigmoid(o):
    e = (o - o.max()).exp()
    return e / e.sum()

# %% wrong sigmoid scores-shifted: shifts by the largest score of the whole tensor, which changes the probabilities
def sigmoid(o):
    z = o - o.max()  # the trick from softmax
    return torch.exp(z) / (1 + torch.exp(z))

# %% wrong sigmoid nan-made-zero: for a large score the exponential overflows
def sigmoid(o):
    return (o.exp() / (1 + o.exp())).nan_to_num()

# %% wrong sigmoid decisions: these are decisions
def sigmoid(o):
    return (1 / (1 + torch.exp(-o)) > 0.5).float()

# %% wrong sigmoid both-classes: the result holds the probabilities of both classes
def sigmoid(o):
    return torch.stack([1 / (1 + o.exp()), 1 / (1 + (-o).exp())], -1)

# %% wrong sigmoid tanh: this is tanh
def sigmoid(o):
    return torch.tanh(o)

# %% wrong sigmoid math-overflows: for a large score Python's math.exp raises an error
def sigmoid(o):
    import math
    return torch.tensor([1 / (1 + math.exp(-v)) for v in o.flatten()]).reshape(o.shape)

# %% right logistic_loss: with clamp and log1p
def logistic_loss(o, y):
    return o.clamp(min=0) - o * y + torch.log1p(torch.exp(-o.abs()))

# %% right logistic_loss: a term for each label
def logistic_loss(o, y):
    zero = torch.tensor(0.0)
    return y * torch.logaddexp(zero, -o) + (1 - y) * torch.logaddexp(zero, o)

# %% right logistic_loss: logsumexp of two columns
def logistic_loss(o, y):
    return torch.stack([0 * o, o], dim=1).logsumexp(1) - y * o

# %% wrong logistic_loss reduced: the mean
def logistic_loss(o, y):
    return (torch.logaddexp(0 * o, o) - y * o).mean()

# %% wrong logistic_loss log-likelihood: the sign
def logistic_loss(o, y):
    return y * o - torch.logaddexp(0 * o, o)

# %% wrong logistic_loss labels-swapped: 1 - y
def logistic_loss(o, y):
    return torch.logaddexp(0 * o, o) - (1 - y) * o

# %% wrong logistic_loss only-yes: one term
def logistic_loss(o, y):
    return y * torch.logaddexp(0 * o, -o)

# %% wrong logistic_loss overflow: through the probability
def logistic_loss(o, y):
    p = sigmoid(o)
    return -y * p.log() - (1 - y) * (1 - p).log()

# %% wrong logistic_loss overflow: a plain exponential
def logistic_loss(o, y):
    return torch.log(1 + o.exp()) - y * o

# %% wrong logistic_loss capped: a clamp
def logistic_loss(o, y):
    p = torch.sigmoid(o).clamp(1e-7, 1 - 1e-7)
    return -y * p.log() - (1 - y) * (1 - p).log()


# %% wrong logistic_loss plus-minus-labels: the formula for labels of -1 and 1
def logistic_loss(o, y):
    return torch.logaddexp(torch.zeros_like(o), -y * o)


# %% wrong logistic_loss scores-as-probabilities: the score for the probability
def logistic_loss(o, y):
    return -(y * o.log() + (1 - y) * (1 - o).log())


# %% wrong logistic_loss slope-for-loss: this is the derivative of the loss
def logistic_loss(o, y):
    return sigmoid(o) - y

# %% wrong logistic_loss squared-error: this is the squared error of the probability
def logistic_loss(o, y):
    return (sigmoid(o) - y) ** 2

# %% wrong logistic_loss maximum-for-logsumexp: the larger of the two scores stands in place of their logsumexp
def logistic_loss(o, y):
    return o.clamp(min=0) - y * o

# %% wrong logistic_loss probabilities-as-scores: the sigmoid is applied first
def logistic_loss(o, y):
    p = sigmoid(o)
    return torch.logaddexp(torch.zeros_like(o), p) - y * p

# %% wrong logistic_loss maximum-not-added: the stable formula without its max term
def logistic_loss(o, y):
    return torch.log1p(torch.exp(-o.abs())) - y * o

# %% wrong logistic_loss labels-ignored: the loss of yes for all
def logistic_loss(o, y):
    return torch.logaddexp(torch.zeros_like(o), -o)

# %% wrong logistic_loss across-examples: logsumexp over batch
def logistic_loss(o, y):
    return torch.logsumexp(o, 0) - y * o

# %% right decide: a limit, as integers
def decide(p, false_alarm_cost, miss_cost):
    return (p >= false_alarm_cost / (false_alarm_cost + miss_cost)).long()

# %% right decide: by the odds
def decide(p, false_alarm_cost, miss_cost):
    return p / (1 - p) > false_alarm_cost / miss_cost

# %% wrong decide costs-ignored: one half
def decide(p, false_alarm_cost, miss_cost):
    return p > 0.5

# %% wrong decide dearer-chosen: the comparison
def decide(p, false_alarm_cost, miss_cost):
    return (1 - p) * false_alarm_cost > p * miss_cost

# %% wrong decide costs-swapped: the other cost on top
def decide(p, false_alarm_cost, miss_cost):
    return p > miss_cost / (false_alarm_cost + miss_cost)

# %% wrong decide ratio-of-costs: no 1 - p
def decide(p, false_alarm_cost, miss_cost):
    return p * miss_cost > false_alarm_cost


# %% wrong decide probabilities-swapped: p and 1 - p exchanged
def decide(p, false_alarm_cost, miss_cost):
    return p * false_alarm_cost < (1 - p) * miss_cost


# %% wrong decide probability-cancels: p on both sides
def decide(p, false_alarm_cost, miss_cost):
    return p * false_alarm_cost < p * miss_cost


# %% wrong decide costs-returned: the difference of the costs
def decide(p, false_alarm_cost, miss_cost):
    return p * miss_cost - (1 - p) * false_alarm_cost


# %% wrong decide must-be-likelier: also demands that yes is the more probable
def decide(p, false_alarm_cost, miss_cost):
    cheaper = (1 - p) * false_alarm_cost < p * miss_cost
    return (p > 0.5) & cheaper

# %% wrong decide one-cost-unweighted: only one of the two costs is multiplied by its probability
def decide(p, false_alarm_cost, miss_cost):
    return miss_cost > (1 - p) * false_alarm_cost

# %% wrong decide squashed-again: p is passed through the sigmoid
def decide(p, false_alarm_cost, miss_cost):
    p = sigmoid(p)
    return p * miss_cost > (1 - p) * false_alarm_cost

# %% wrong decide words-returned: the decisions are words
def decide(p, false_alarm_cost, miss_cost):
    return ["yes" if q * miss_cost > (1 - q) * false_alarm_cost else "no" for q in p]

# %% wrong decide ratio-upside-down: the ratio, upside down
def decide(p, false_alarm_cost, miss_cost):
    return p > miss_cost / false_alarm_cost

# %% wrong decide minus-one-for-no: plus minus one
def decide(p, false_alarm_cost, miss_cost):
    return (p * miss_cost - (1 - p) * false_alarm_cost).sign()

# %% wrong decide positions-returned: indices
def decide(p, false_alarm_cost, miss_cost):
    return torch.where(p * miss_cost > (1 - p) * false_alarm_cost)[0]

# %% right cheapest_actions: a loop
def cheapest_actions(P, costs):
    return torch.tensor([int((row[:, None] * costs).sum(0).argmin()) for row in P])

# %% wrong cheapest_actions counted-from-one: adds 1, as in R
def cheapest_actions(P, costs):
    return (P @ costs).argmin(1) + 1

# %% wrong cheapest_actions costs-returned: min for argmin
def cheapest_actions(P, costs):
    return (P @ costs).min(dim=1).values

# %% wrong cheapest_actions dearest-chosen: argmax
def cheapest_actions(P, costs):
    return (P @ costs).argmax(1)

# %% wrong cheapest_actions likeliest-class-only: classifies first
def cheapest_actions(P, costs):
    return costs[P.argmax(1)].argmin(1)

# %% wrong cheapest_actions actions-left-out: tries only as many actions as there are classes
def cheapest_actions(P, costs):
    chosen = []
    for row in P:
        expected = [float((row * costs[:, j]).sum()) for j in range(len(costs))]
        chosen.append(expected.index(min(expected)))
    return torch.tensor(chosen)

# %% wrong cheapest_actions largest-term-only: each action is judged by its largest term alone
def cheapest_actions(P, costs):
    return (P[:, :, None] * costs).amax(1).argmin(1)

# %% wrong cheapest_actions beliefs-ignored: ignores P
def cheapest_actions(P, costs):
    return costs.sum(0).argmin().repeat(len(P))

# %% right laplace_prior_steps: over one denominator
def laplace_prior_steps(tau, B, sigma, n, L):
    return (n * L * tau + B * sigma**2) / (sigma**2 * tau), sigma**2 / n / tau

# %% wrong laplace_prior_steps normal-prior: copies chapter 05
def laplace_prior_steps(tau, B, sigma, n, L):
    return n * L / sigma**2 + B / (2 * tau**2), sigma**2 / (2 * n * tau**2)

# %% wrong laplace_prior_steps sign: the log of the prior
def laplace_prior_steps(tau, B, sigma, n, L):
    return n * L / sigma**2 - B / tau, sigma**2 / (n * tau)

# %% wrong laplace_prior_steps half-twice: another half
def laplace_prior_steps(tau, B, sigma, n, L):
    return n * L / (2 * sigma**2) + B / tau, 2 * sigma**2 / (n * tau)

# %% wrong laplace_prior_steps no-n: L as a sum
def laplace_prior_steps(tau, B, sigma, n, L):
    return L / sigma**2 + B / tau, sigma**2 / tau


# %% wrong laplace_prior_steps constants-kept: constants kept
def laplace_prior_steps(tau, B, sigma, n, L):
    return n * L / sigma**2 + B / tau + n * sympy.log(sigma) + sympy.log(2 * tau), sigma**2 / (n * tau)


# %% wrong laplace_prior_steps rescaled: gives the rescaled objective as step 1
def laplace_prior_steps(tau, B, sigma, n, L):
    lam = sigma**2 / n / tau
    return L + lam * B, lam

# %% wrong laplace_prior_steps plain-loss: the labels' part is L alone
def laplace_prior_steps(tau, B, sigma, n, L):
    s1 = L + B / tau
    s2 = sigma**2 / (n * tau)
    return s1, s2

# %% wrong laplace_prior_steps deviation-not-squared: a standard deviation stands where its square
def laplace_prior_steps(tau, B, sigma, n, L):
    s1 = n * L / sigma + B / tau
    s2 = sigma / (n * tau)
    return s1, s2

# %% wrong laplace_prior_steps half-in-prior: carries the density's factor 2 into the exponent, giving B / (2 tau)
def laplace_prior_steps(tau, B, sigma, n, L):
    return n * L / sigma**2 + B / (2 * tau), sigma**2 / (2 * n * tau)

# %% wrong laplace_prior_steps half-as-for-decay: lambda is doubled
def laplace_prior_steps(tau, B, sigma, n, L):
    s1 = n * L / sigma**2 + B / tau
    s2 = 2 * sigma**2 / (n * tau)
    return s1, s2

# %% wrong laplace_prior_steps log-posterior: this is the logarithm itself
def laplace_prior_steps(tau, B, sigma, n, L):
    s1 = -n * L / sigma**2 - B / tau
    s2 = sigma**2 / (n * tau)
    return s1, s2

# %% wrong laplace_prior_steps scales-swapped: sigma and tau have changed places
def laplace_prior_steps(tau, B, sigma, n, L):
    s1 = n * L / tau**2 + B / sigma
    s2 = sigma**2 / (n * tau)
    return s1, s2

# %% wrong laplace_prior_steps upside-down: TWO keeps a constant of the prior; lambda is upside down
def laplace_prior_steps(tau, B, sigma, n, L):
    return n * L / sigma**2 + B / tau + sympy.log(2 * tau), n * tau / sigma**2

# %% wrong laplace_prior_steps not-rescaled: the factor in front of B
def laplace_prior_steps(tau, B, sigma, n, L):
    return n * L / sigma**2 + B / tau, 1 / tau

# %% wrong laplace_prior_steps labels-sign: subtracts the loss
def laplace_prior_steps(tau, B, sigma, n, L):
    return B / tau - n * L / sigma**2, sigma**2 / (n * tau)

# %% right soft_threshold: three cases
def soft_threshold(z, t):
    return torch.where(z > t, z - t, torch.where(z < -t, z + t, 0.0))

# %% right soft_threshold: two ReLUs
def soft_threshold(z, t):
    return torch.relu(z - t) - torch.relu(-z - t)

# %% wrong soft_threshold tested-after-shrinking: zeroes the small ones last
def soft_threshold(z, t):
    w = z.clone()
    w[z > t] -= t
    w[z < -t] += t
    w[w.abs() <= t] = 0
    return w

# %% wrong soft_threshold large-ones-kept+negative-ones-lost: two mistakes
def soft_threshold(z, t):
    return torch.where(z > t, z, 0.0)

# %% wrong soft_threshold crosses-zero: no third case
def soft_threshold(z, t):
    return z - t * torch.sign(z)

# %% wrong soft_threshold large-ones-kept: a hard threshold
def soft_threshold(z, t):
    return torch.where(z.abs() > t, z, 0.0)

# %% wrong soft_threshold negative-ones-lost: the positive case only
def soft_threshold(z, t):
    return (z - t).clamp(min=0)

# %% wrong soft_threshold weight-decay: the formula in the text
def soft_threshold(z, t):
    return z / (1 + t)


# %% wrong soft_threshold negative-ones-pushed-away: minus t on both sides
def soft_threshold(z, t):
    return torch.where(z.abs() > t, z - t, 0)


# %% wrong soft_threshold small-ones-kept: small ones kept
def soft_threshold(z, t):
    w = z.clone()
    w[z > t] -= t
    w[z < -t] += t
    return w


# %% wrong soft_threshold no-stop-at-zero: the size of z minus t is not stopped at zero
def soft_threshold(z, t):
    return z.sign() * (z.abs() - t).abs()

# %% wrong soft_threshold other-threshold: z is moved by half of t
def soft_threshold(z, t):
    return z.sign() * (z.abs() - t / 2).clamp(min=0)

# %% wrong soft_threshold z-for-its-sign: the reduced size is multiplied by z itself
def soft_threshold(z, t):
    return z * (z.abs() - t).clamp(min=0)

# %% wrong soft_threshold pushed-outwards: t is added to the size of z
def soft_threshold(z, t):
    return z.sign() * (z.abs() + t)

# %% wrong soft_threshold clipped: z is cut off at -t and t. That is the part to remove
def soft_threshold(z, t):
    return z.clamp(-t, t)

# %% wrong soft_threshold value-of-f: this is the lowest value of f
def soft_threshold(z, t):
    w = z - z.clamp(-t, t)
    return (w - z) ** 2 / 2 + t * w.abs()

# %% wrong soft_threshold zero-by-zero: divides by the size of z, which gives nan at 0
def soft_threshold(z, t):
    return z / z.abs() * (z.abs() - t).clamp(min=0)

# %% wrong soft_threshold zero-by-zero: the shrink factor is 0/0 where z and t are both zero
def soft_threshold(z, t):
    return z * (1 - t / z.abs()).clamp(min=0)

# %% right lasso_step: with autograd
def lasso_step(X, y, w, b, lr, strength):
    w, b = w.clone().requires_grad_(), b.clone().requires_grad_()
    (F.mse_loss(X @ w + b, y) / 2).backward()
    with torch.no_grad():
        return soft_threshold(w - lr * w.grad, lr * strength), b - lr * b.grad

# %% right lasso_step: by hand
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    gw, gb = X.T @ r / len(X), r.mean(0)
    return [F.softshrink(w - lr * gw, lr * strength), b - lr * gb]

# %% wrong lasso_step threshold-without-rate+bias-stays: two mistakes
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    return soft_threshold(w - lr * X.T @ r / len(X), strength), b

# %% wrong lasso_step bias-from-new-weights: one after the other
def lasso_step(X, y, w, b, lr, strength):
    w = w - lr * X.T @ (X @ w + b - y) / len(X)
    b = b - lr * (X @ w + b - y).mean()
    return soft_threshold(w, lr * strength), b

# %% wrong lasso_step threshold-without-rate: t is the strength
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    gw, gb = X.T @ r / len(X), r.mean(0)
    return soft_threshold(w - lr * gw, strength), b - lr * gb

# %% wrong lasso_step bias-penalised: both alike
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    gw, gb = X.T @ r / len(X), r.mean(0)
    return soft_threshold(w - lr * gw, lr * strength), soft_threshold(b - lr * gb, lr * strength)

# %% wrong lasso_step penalty-in-gradient: the sign as a gradient
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    gw, gb = X.T @ r / len(X), r.mean(0)
    return w - lr * (gw + strength * w.sign()), b - lr * gb

# %% wrong lasso_step threshold-first: the parts swapped
def lasso_step(X, y, w, b, lr, strength):
    w = soft_threshold(w, lr * strength)
    r = X @ w + b - y
    gw, gb = X.T @ r / len(X), r.mean(0)
    return w - lr * gw, b - lr * gb

# %% wrong lasso_step summed: no division
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    return soft_threshold(w - lr * X.T @ r, lr * strength), b - lr * r.sum()

# %% wrong lasso_step no-half: a factor of 2
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    gw, gb = X.T @ r / len(X), r.mean(0)
    return soft_threshold(w - 2 * lr * gw, lr * strength), b - 2 * lr * gb

# %% wrong lasso_step uphill: TWO ascent; bias penalised
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    return soft_threshold(w + lr * X.T @ r / len(X), lr * strength), soft_threshold(b + lr * r.mean(), lr * strength)

# %% wrong lasso_step no-penalty: this is a plain gradient step
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    z = w - lr * X.T @ r / len(X)
    return z, b - lr * r.mean()

# %% wrong lasso_step squared-penalty: the weights shrink in proportion to their size
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    z = w - lr * X.T @ r / len(X)
    return z - lr * strength * w, b - lr * r.mean()

# %% wrong lasso_step large-ones-kept: small values become zero
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    z = w - lr * X.T @ r / len(X)
    return z * (z.abs() > lr * strength), b - lr * r.mean()

# %% wrong lasso_step penalty-twice: has the penalty in the gradient too
def lasso_step(X, y, w, b, lr, strength):
    w, b = w.clone().requires_grad_(), b.clone().requires_grad_()
    l = F.mse_loss(X @ w + b, y) / 2 + strength * w.abs().sum()
    l.backward()
    with torch.no_grad():
        return soft_threshold(w - lr * w.grad, lr * strength), b - lr * b.grad

# %% wrong lasso_step step-thresholded: thresholds the gradient
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    return w - lr * soft_threshold(X.T @ r / len(X), strength), b - lr * r.mean(0)

# %% right merge_layers: the bias as a column
def merge_layers(W1, b1, W2, b2):
    return torch.matmul(W1, W2), W2.T @ b1 + b2

# %% wrong merge_layers order-reversed+biases-added: two mistakes
def merge_layers(W1, b1, W2, b2):
    return W2 @ W1, b1 + b2

# %% wrong merge_layers biases-added: b1 + b2
def merge_layers(W1, b1, W2, b2):
    return W1 @ W2, b1 + b2

# %% wrong merge_layers first-bias-lost: b2 alone
def merge_layers(W1, b1, W2, b2):
    return W1 @ W2, b2

# %% wrong merge_layers second-bias-lost: no b2
def merge_layers(W1, b1, W2, b2):
    return W1 @ W2, b1 @ W2

# %% wrong merge_layers order-reversed: as for columns
def merge_layers(W1, b1, W2, b2):
    return W2 @ W1, b1 @ W2 + b2


# %% wrong merge_layers both-biases-carried: both biases through W2
def merge_layers(W1, b1, W2, b2):
    return W1 @ W2, (b1 + b2) @ W2


# %% wrong merge_layers elementwise-product+biases-added: * for @, and the biases added
def merge_layers(W1, b1, W2, b2):
    return W1 * W2, b1 + b2


# %% wrong merge_layers bias-in-weights: reads off the weights with the identity, but leaves the bias in them
def merge_layers(W1, b1, W2, b2):
    def net(X):
        return (X @ W1 + b1) @ W2 + b2

    return net(torch.eye(len(W1), dtype=W1.dtype)), net(W1.new_zeros(len(W1)))

# %% wrong merge_layers weights-transposed: TWO transposes the weights, as nn.Linear does; leaves out b2
def merge_layers(W1, b1, W2, b2):
    return W2.T @ W1.T, W2.T @ b1

# %% wrong merge_layers bias-first: TWO leaves out the first bias; returns the bias first
def merge_layers(W1, b1, W2, b2):
    slope = torch.einsum("dh,hq->dq", W1, W2)
    return b2.clone(), slope

# %% wrong merge_layers bias-from-other-side: multiplies the bias from the wrong side
def merge_layers(W1, b1, W2, b2):
    return W1.mm(W2), W2.mv(b1) + b2

# %% wrong merge_layers bias-through-first-layer: the first bias is multiplied by the first layer's weights
def merge_layers(W1, b1, W2, b2):
    return W1 @ W2, W1 @ b1 + b2

# %% wrong merge_layers second-bias-repeated: adds b2 once for every hidden number
def merge_layers(W1, b1, W2, b2):
    b = torch.zeros_like(b2)
    for i in range(len(b1)):
        b = b + b1[i] * W2[i] + b2
    return W1 @ W2, b

# %% right fill_missing: a copy and a mask
def fill_missing(values, train_values):
    filled, gap = values.clone(), torch.isnan(values)
    filled[gap] = train_values[~torch.isnan(train_values)].mean()
    return torch.stack([filled, gap.to(filled.dtype)]).T

# %% right fill_missing: with nan_to_num
def fill_missing(values, train_values):
    return torch.column_stack([values.nan_to_num(train_values.nanmean()), values != values])

# %% wrong fill_missing own-mean+known-ones-marked: two mistakes
def fill_missing(values, train_values):
    known = ~values.isnan()
    return torch.stack([torch.where(known, values, values.nanmean()), known.float()], dim=1)

# %% wrong fill_missing still-nan: a plain mean
def fill_missing(values, train_values):
    gap = values.isnan()
    return torch.stack([torch.where(gap, train_values.mean(), values), gap.float()], dim=1)

# %% wrong fill_missing own-mean: the mean of the new values
def fill_missing(values, train_values):
    gap = values.isnan()
    return torch.stack([torch.where(gap, values.nanmean(), values), gap.float()], dim=1)

# %% wrong fill_missing gaps-counted: divides by all
def fill_missing(values, train_values):
    gap = values.isnan()
    return torch.stack([torch.where(gap, train_values.nansum() / len(train_values), values), gap.float()], dim=1)

# %% wrong fill_missing zero-filled: zeros
def fill_missing(values, train_values):
    gap = values.isnan()
    return torch.stack([torch.where(gap, 0.0, values), gap.float()], dim=1)

# %% wrong fill_missing gaps-found-too-late: looks afterwards
def fill_missing(values, train_values):
    values = values.nan_to_num(train_values.nanmean())
    return torch.stack([values, values.isnan().float()], dim=1)

# %% wrong fill_missing changes-input: fills the argument
def fill_missing(values, train_values):
    gap = values.isnan()
    values[gap] = train_values.nanmean()
    return torch.stack([values, gap.float()], dim=1)

# %% wrong fill_missing pooled-mean: takes the mean over training and new values together, as the book does
def fill_missing(values, train_values):
    all_features = torch.cat((train_values, values))
    gap = values.isnan()
    return torch.stack([torch.where(gap, all_features.nanmean(), values), gap.float()]).T.float()

# %% wrong fill_missing median-filled: the gaps are filled with the median
def fill_missing(values, train_values):
    g = values.isnan()
    m = train_values.nanmedian()
    return torch.stack([torch.where(g, m, values), g.float()], 1)

# %% wrong fill_missing known-ones-dropped: the mean leaves out training values that are 0 or negative
def fill_missing(values, train_values):
    g = values.isnan()
    m = train_values[train_values > 0].mean()
    return torch.stack([torch.where(g, m, values), g.float()], 1)

# %% wrong fill_missing all-replaced: every value is replaced by the mean
def fill_missing(values, train_values):
    g = values.isnan()
    m = train_values.nanmean()
    return torch.stack([m.expand(len(values)), g.float()], 1)

# %% wrong fill_missing zero-as-gap: a value of 0 is taken for a gap
def fill_missing(values, train_values):
    values = values.nan_to_num()
    g = values == 0
    m = train_values.nanmean()
    return torch.stack([torch.where(g, m, values), g.float()], 1)

# %% wrong fill_missing one-column-only: only the filled values are returned
def fill_missing(values, train_values):
    g = values.isnan()
    m = train_values.nanmean()
    return torch.where(g, m, values)

# %% wrong fill_missing columns-end-to-end: reshapes two joined columns in place of stacking them
def fill_missing(values, train_values):
    gap = values.isnan()
    filled = values.masked_fill(gap, train_values.nanmean().item())
    return torch.cat([filled.float(), gap.float()]).reshape(-1, 2)

# %% wrong fill_missing dtype: float64
def fill_missing(values, train_values):
    return torch.stack([values.nan_to_num(train_values.nanmean()), values.isnan()], 1).double()

# %% right encode_categories: a loop
def encode_categories(words, train_words):
    names = sorted(set(train_words))
    rows = torch.zeros(len(words), len(names))
    for i, word in enumerate(words):
        if word in names:
            rows[i, names.index(word)] = 1
    return rows

# %% wrong encode_categories new-word: index fails
def encode_categories(words, train_words):
    names = sorted(set(train_words))
    rows = torch.zeros(len(words), len(names))
    for i, word in enumerate(words):
        rows[i, names.index(word)] = 1
    return rows

# %% wrong encode_categories new-word-marked: the first column by default
def encode_categories(words, train_words):
    names = sorted(set(train_words))
    rows = torch.zeros(len(words), len(names))
    for i, word in enumerate(words):
        rows[i, names.index(word) if word in names else 0] = 1
    return rows

# %% wrong encode_categories columns-from-new-rows: the wrong list
def encode_categories(words, train_words):
    return torch.tensor([[word == name for name in sorted(set(words))] for word in words]).float()

# %% wrong encode_categories repeated-columns: no set
def encode_categories(words, train_words):
    return torch.tensor([[word == name for name in sorted(train_words)] for word in words]).float()

# %% wrong encode_categories not-sorted: in order of appearance
def encode_categories(words, train_words):
    return torch.tensor([[word == name for name in dict.fromkeys(train_words)] for word in words]).float()


# %% wrong encode_categories numbers-for-columns: numbers the categories
def encode_categories(words, train_words):
    cats = sorted(set(train_words))
    return torch.tensor([cats.index(w) if w in cats else -1 for w in words], dtype=torch.float32)


# %% wrong encode_categories first-column-dropped: drops the first level, as R does
def encode_categories(words, train_words):
    levels = sorted(set(train_words))[1:]
    return torch.tensor([[w == level for level in levels] for w in words]).float()

# %% wrong encode_categories column-for-new-words: there is an extra column for words that training never saw
def encode_categories(words, train_words):
    c = sorted(set(train_words))
    words = [w if w in c else "?" for w in words]
    c.append("?")
    return torch.tensor([[float(w == k) for k in c] for w in words])

# %% wrong encode_categories rows-for-different-words: there is a row for each different word
def encode_categories(words, train_words):
    c = sorted(set(train_words))
    return torch.tensor([[float(w == k) for k in c] for w in sorted(set(words))])

# %% wrong encode_categories not-sorted+dtype: columns in order of first appearance; and the result is int64
def encode_categories(words, train_words):
    categories = list(dict.fromkeys(train_words))
    return torch.tensor([[1 if word == c else 0 for c in categories] for word in words])

# %% wrong encode_categories new-word-skipped: skips the rows of unseen words
def encode_categories(words, train_words):
    names = sorted(set(train_words))
    codes = [names.index(w) for w in words if w in names]
    return F.one_hot(torch.tensor(codes, dtype=torch.long), len(names)).float()

# %% wrong encode_categories repeats-not-marked: first occurrence only
def encode_categories(words, train_words):
    c = sorted(set(train_words)); M = torch.zeros(len(words), len(c))
    for j, k in enumerate(c):
        if k in words: M[words.index(k), j] = 1
    return M

# %% right log_error: a tensor, from mse_loss
def log_error(predicted, prices):
    return F.mse_loss(predicted.log().view(-1), prices.log()).sqrt()

# %% wrong log_error no-root: the mean square
def log_error(predicted, prices):
    return (predicted.flatten().log() - prices.log()).square().mean()

# %% wrong log_error no-logarithm: in dollars
def log_error(predicted, prices):
    return (predicted.flatten() - prices).square().mean().sqrt()

# %% wrong log_error summed: the norm
def log_error(predicted, prices):
    return (predicted.flatten().log() - prices.log()).norm()

# %% wrong log_error base-ten: log10
def log_error(predicted, prices):
    return (predicted.flatten().log10() - prices.log10()).square().mean().sqrt()

# %% wrong log_error broadcast: no flatten
def log_error(predicted, prices):
    return (predicted.log() - prices.log()).square().mean().sqrt()


# %% wrong log_error absolute-errors: the mean of the sizes
def log_error(predicted, prices):
    return (predicted.flatten().log() - prices.log()).abs().mean().item()


# %% wrong log_error log-of-difference: the logarithm is taken of the difference
def log_error(predicted, prices):
    p = predicted.flatten()
    return (((p - prices).abs().log()) ** 2).mean().sqrt().item()

# %% wrong log_error log-taken-last: the logarithm is taken last
def log_error(predicted, prices):
    p = predicted.flatten()
    return ((p - prices) ** 2).mean().sqrt().log().item()

# %% wrong log_error relative-errors: these are relative errors
def log_error(predicted, prices):
    p = predicted.flatten()
    return (((p - prices) / prices) ** 2).mean().sqrt().item()

# %% wrong log_error spread-only: takes the standard deviation, which ignores a common factor
def log_error(predicted, prices):
    resid = torch.log(prices) - torch.log(predicted.ravel())
    return resid.std(unbiased=False)

# %% wrong log_error divided-outside-root: divides by n outside the root
def log_error(predicted, prices):
    total = 0
    for guess, price in zip(predicted.flatten(), prices):
        total += (guess.log() - price.log()) ** 2
    return float(total**0.5 / len(prices))

# %% wrong log_error one-fewer: TWO uses relative errors in place of logarithms; divides by n minus 1
def log_error(predicted, prices):
    rel = (predicted.flatten() - prices) / prices
    return float((rel.square().sum() / (len(rel) - 1)).sqrt())

# %% wrong log_error averaged-first: the differences are averaged before they are squared
def log_error(predicted, prices):
    return ((predicted.flatten().log() - prices.log()).mean() ** 2).sqrt()

# %% right first_prices: a line through the logarithms
def first_prices(train, new):
    x, y = train["living_area"].log(), train["price"].log()
    slope = ((x - x.mean()) * (y - y.mean())).mean() / x.var()
    return (y.mean() + slope * (new["living_area"].log() - x.mean())).exp()

# %% right first_prices: the mean of each neighbourhood
def first_prices(train, new):
    E, N = (encode_categories(t["neighbourhood"], train["neighbourhood"]) for t in (train, new))
    y = train["price"].log()
    return (y.mean() + N @ (E.T @ (y - y.mean()) / E.sum(0))).exp()

# %% right first_prices: a training loop
def first_prices(train, new):
    spread, centre = torch.std_mean(train["living_area"])
    net = nn.Linear(1, 1)
    optimiser = torch.optim.SGD(net.parameters(), lr=0.2)
    for _ in range(30):
        optimiser.zero_grad()
        F.mse_loss(net((train["living_area"][:, None] - centre) / spread), train["price"].log()[:, None]).backward()
        optimiser.step()
    return net((new["living_area"][:, None] - centre) / spread).exp()

# %% wrong first_prices prepared-differently: takes the logarithm of the training areas only
def first_prices(train, new):
    A = torch.stack([train["living_area"].log(), torch.ones(len(train["price"]))], 1)
    w = torch.linalg.lstsq(A, train["price"].log()[:, None]).solution
    return torch.exp(new["living_area"] * w[0] + w[1])

# %% wrong first_prices logarithms-returned: no exp
def first_prices(train, new):
    x, y = train["living_area"].log(), train["price"].log()
    slope = ((x - x.mean()) * (y - y.mean())).mean() / x.var()
    return (y.mean() + slope * (new["living_area"].log() - x.mean()))

# %% wrong first_prices notebook-table: fits to houses
def first_prices(train, new):
    x, y = houses["living_area"].log(), houses["price"].log()
    slope = ((x - x.mean()) * (y - y.mean())).mean() / x.var()
    return (y.mean() + slope * (new["living_area"].log() - x.mean())).exp()

# %% wrong first_prices features-unused: the baseline
def first_prices(train, new):
    return train["price"].median().repeat(len(new["living_area"]))

# %% wrong first_prices gaps-not-filled: a column with gaps
def first_prices(train, new):
    x, y = train["lot_frontage"].log(), train["price"].log()
    slope = ((x - x.mean()) * (y - y.mean())).mean() / x.var()
    return (y.mean() + slope * (new["lot_frontage"].log() - x.mean())).exp()

# %% wrong first_prices not-positive: forgets the mean price
def first_prices(train, new):
    x, y = train["living_area"], train["price"]
    return ((x - x.mean()) * y).mean() / x.var() * (new["living_area"] - x.mean())

# %% wrong first_prices price-of-new: counts the rows by the label
def first_prices(train, new):
    return train["price"].mean().repeat(len(new["price"]))


# %% wrong first_prices no-bias: no column of ones
def first_prices(train, new):
    def design(t):
        x = t["living_area"].log().reshape(-1, 1)
        return x
    y = train["price"].log().reshape(-1, 1)
    theta = torch.linalg.lstsq(design(train), y).solution
    return (design(new) @ theta).exp()


# %% wrong first_prices weak-features: the area of the lot alone
def first_prices(train, new):
    def design(t):
        x = t["lot_area"].log().reshape(-1, 1)
        return torch.cat([x, torch.ones_like(x)], dim=1)
    y = train["price"].log().reshape(-1, 1)
    theta = torch.linalg.lstsq(design(train), y).solution
    return (design(new) @ theta).exp()


# %% wrong first_prices log-of-zero: the logarithm of an area of 0
def first_prices(train, new):
    x, y = train["basement_area"].log(), train["price"].log()
    slope = ((x - x.mean()) * (y - y.mean())).mean() / x.var()
    return (y.mean() + slope * (new["basement_area"].log() - x.mean())).exp()


# %% wrong first_prices prices-of-train: predicts train
def first_prices(train, new):
    def design(t):
        x = t["living_area"].log().reshape(-1, 1)
        return torch.cat([x, torch.ones_like(x)], dim=1)
    y = train["price"].log().reshape(-1, 1)
    theta = torch.linalg.lstsq(design(train), y).solution
    return (design(train) @ theta).exp()


# %% right final_prices: ridge regression in float32
def final_prices(train, new):
    def numbers(table):
        return torch.stack([fill_missing(table[c], train[c])[:, 0] for c in NUMBER_COLUMNS], dim=1)

    def matrix(table):
        scaled = (numbers(table) - numbers(train).mean(0)) / numbers(train).std(0)
        return torch.cat([scaled] + [encode_categories(table[c], train[c]) for c in WORD_COLUMNS], dim=1)

    X, y = matrix(train), train["price"].log().reshape(-1, 1)
    A = F.pad(X, (0, 1), value=1)
    theta = torch.linalg.solve(A.T @ A + torch.eye(A.shape[1]), A.T @ (y - y.mean()))
    return (F.pad(matrix(new), (0, 1), value=1) @ theta + y.mean()).exp()

# %% right final_prices: least squares that allows collinear columns
def final_prices(train, new):
    def numbers(table):
        return torch.stack([fill_missing(table[c], train[c])[:, 0] for c in NUMBER_COLUMNS], dim=1)

    def matrix(table):
        scaled = (numbers(table) - numbers(train).mean(0)) / numbers(train).std(0)
        return torch.cat([scaled] + [encode_categories(table[c], train[c]) for c in WORD_COLUMNS], dim=1)

    X, y = matrix(train), train["price"].log().reshape(-1, 1)
    w = torch.linalg.lstsq(X.double(), y.double(), driver="gelsd").solution
    return (matrix(new).double() @ w).exp()

# %% right final_prices: the lasso
def final_prices(train, new):
    def numbers(table):
        return torch.stack([fill_missing(table[c], train[c])[:, 0] for c in NUMBER_COLUMNS], dim=1)

    def matrix(table):
        scaled = (numbers(table) - numbers(train).mean(0)) / numbers(train).std(0)
        return torch.cat([scaled] + [encode_categories(table[c], train[c]) for c in WORD_COLUMNS], dim=1)

    X, y = matrix(train), train["price"].log().reshape(-1, 1)
    w, b = torch.zeros(X.shape[1], 1), y.mean(0)
    for _ in range(300):
        w, b = lasso_step(X, y, w, b, 0.3, 0.0002)
    return (matrix(new) @ w + b).exp()

# %% right final_prices: minibatch SGD
def final_prices(train, new):
    def numbers(table):
        return torch.stack([fill_missing(table[c], train[c])[:, 0] for c in NUMBER_COLUMNS], dim=1)

    def matrix(table):
        scaled = (numbers(table) - numbers(train).mean(0)) / numbers(train).std(0)
        return torch.cat([scaled] + [encode_categories(table[c], train[c]) for c in WORD_COLUMNS], dim=1)

    X, y = matrix(train), train["price"].log().reshape(-1, 1)
    net = nn.Linear(X.shape[1], 1)
    nn.init.zeros_(net.weight)
    nn.init.constant_(net.bias, y.mean().item())
    for rate in [0.1] * 15 + [0.01] * 3:
        optimiser = torch.optim.SGD(net.parameters(), lr=rate)
        for rows in torch.randperm(len(X)).split(100):
            optimiser.zero_grad()
            F.mse_loss(net(X[rows]), y[rows]).backward()
            optimiser.step()
    return net(matrix(new)).exp().detach()


# %% wrong final_prices gaps-not-filled: the frontage as it is
def final_prices(train, new):
    return new["lot_frontage"] * (train["price"] / train["lot_frontage"]).nanmedian()


# %% wrong final_prices logarithms-returned: no exp
def final_prices(train, new):
    return (new["living_area"] * (train["price"] / train["living_area"]).median()).log()


# %% wrong final_prices features-unused: the baseline
def final_prices(train, new):
    return train["price"].median().expand(len(new["living_area"]))


# %% wrong final_prices no-bias: a line through the origin
def final_prices(train, new):
    x, y = train["living_area"].log(), train["price"].log()
    return (new["living_area"].log() * (x @ y) / (x @ x)).exp()


# %% wrong final_prices weak-features: one feature
def final_prices(train, new):
    return first_prices(train, new)


# %% wrong final_prices log-of-zero: the logarithm of an area of 0
def final_prices(train, new):
    x = train["basement_area"].log()
    return train["price"].median() * (new["basement_area"].log() - x.mean()) / x.std()


# %% wrong final_prices infinite: exp of dollars
def final_prices(train, new):
    return (new["living_area"] * (train["price"] / train["living_area"]).median()).exp()


# %% wrong final_prices not-positive: forgets the mean price
def final_prices(train, new):
    return (new["living_area"] - train["living_area"].mean()) * (train["price"] / train["living_area"]).median()


# %% wrong final_prices prices-of-train: predicts train
def final_prices(train, new):
    return train["living_area"] * (train["price"] / train["living_area"]).median()


# %% wrong final_prices price-of-new: reads the new prices
def final_prices(train, new):
    return new["living_area"] * (new["price"] / new["living_area"]).median()

# %% wrong first_prices divides-by-zero: standardises the column of ones
def first_prices(train, new):
    ones = torch.ones(len(new["living_area"]))
    return ((ones - ones.mean()) / ones.std() + new["living_area"].log()).exp()

# %% wrong first_prices not-finite: the root of a centred area
def first_prices(train, new):
    return train["price"].mean() + (new["living_area"] - train["living_area"].mean()).sqrt()

# %% wrong first_prices diverges: gradient descent on areas that are not scaled
def first_prices(train, new):
    w, area = torch.zeros(1), train["living_area"]
    for _ in range(50):
        w -= 0.03 * (area * (w * area - train["price"].log())).mean()
    return (w * new["living_area"]).exp()

# %% wrong first_prices own-categories: encodes the new houses by their own words
def first_prices(train, new):
    def features(table):
        words = table["neighbourhood"]
        return torch.tensor([[float(word == known) for known in sorted(set(words))] for word in words])

    w = torch.linalg.pinv(features(train)) @ train["price"].log()
    return (features(new) @ w).exp()

# %% wrong first_prices held-back: the prices stay too close to the average
def first_prices(train, new):
    x, y = train["living_area"].log(), train["price"].log()
    z = x - x.mean()
    w = z @ (y - y.mean()) / (z @ z + 500)
    return (y.mean() + w * (new["living_area"].log() - x.mean())).exp()

# %% wrong first_prices no-logarithm: the model is fitted to the prices themselves
def first_prices(train, new):
    def f(t):
        return torch.stack([t["living_area"].log(), torch.ones(len(t["living_area"]))], 1)
    w = torch.linalg.lstsq(f(train), train["price"][:, None]).solution
    return (f(new) @ w).exp()

# %% wrong first_prices fitted-in-dollars: the model is fitted to the prices in dollars
def first_prices(train, new):
    def f(t):
        return torch.stack([t["lot_area"], torch.ones(len(t["living_area"]))], 1).double()
    A, y = f(train), train["price"].double()
    w = torch.linalg.solve(A.T @ A, A.T @ y)
    return (f(new) @ w)

# %% wrong first_prices other-base: the logarithm and the power that undoes it have different bases
def first_prices(train, new):
    def f(t):
        return torch.stack([t["living_area"].log(), torch.ones(len(t["living_area"]))], 1)
    w = torch.linalg.lstsq(f(train), train["price"].log()[:, None]).solution
    return 10 ** (f(new) @ w)

# %% wrong first_prices other-unit: the prices are in thousands
def first_prices(train, new):
    def f(t):
        return torch.stack([t["living_area"].log(), torch.ones(len(t["living_area"]))], 1)
    w = torch.linalg.lstsq(f(train), (train["price"] / 1000).log()[:, None]).solution
    return (f(new) @ w).exp()

# %% wrong first_prices mean-not-added: the mean is subtracted from the log prices
def first_prices(train, new):
    def f(t):
        return torch.stack([t["living_area"].log(), torch.ones(len(t["living_area"]))], 1)
    y = train["price"].log()
    w = torch.linalg.lstsq(f(train), (y - y.mean())[:, None]).solution
    return (f(new) @ w).exp()

# %% wrong first_prices bias-penalised: the penalty acts on the bias too
def first_prices(train, new):
    x, y = train["living_area"].log(), train["price"].log()
    A = torch.stack([x - x.mean(), torch.ones_like(x)], 1)
    w = torch.linalg.solve(A.T @ A + 60 * torch.eye(2), A.T @ y)
    return (w[0] * (new["living_area"].log() - x.mean()) + w[1]).exp()

# %% wrong first_prices level-not-reached: the training ends before the bias has grown to the level of the log prices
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

# %% wrong first_prices collinear: the matrix that you solve with has no inverse
def first_prices(train, new):
    def f(t):
        return torch.stack([t["living_area"].log(), torch.ones(len(t["living_area"])), torch.ones(len(t["living_area"]))], 1).double()
    A, y = f(train), train["price"].log().double()
    w = torch.linalg.solve(A.T @ A, A.T @ y)
    return (f(new) @ w).exp()

# %% wrong first_prices depends-on-order: a house's price depends on the order of the new houses
def first_prices(train, new):
    def f(t):
        return torch.stack([t["living_area"].log(), torch.ones(len(t["living_area"]))], 1)
    w = torch.linalg.lstsq(f(train), train["price"].log()[:, None]).solution
    return (f(train)[:400] @ w).exp()

# %% wrong first_prices prepared-differently: fits to the log area, but predicts from the plain area
def first_prices(train, new):
    x, y = train["living_area"].log(), train["price"].log()
    slope = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()
    return torch.exp(y.mean() + slope * (new["living_area"] - x.mean()))

# %% wrong final_prices divides-by-zero: standardises the column of ones
def final_prices(train, new):
    ones = torch.ones(len(new["living_area"]))
    return ((ones - ones.mean()) / ones.std() + new["living_area"].log()).exp()

# %% wrong final_prices not-finite: the root of a centred area
def final_prices(train, new):
    return train["price"].mean() + (new["living_area"] - train["living_area"].mean()).sqrt()

# %% wrong final_prices diverges: gradient descent on areas that are not scaled
def final_prices(train, new):
    w, area = torch.zeros(1), train["living_area"]
    for _ in range(50):
        w -= 0.03 * (area * (w * area - train["price"].log())).mean()
    return (w * new["living_area"]).exp()

# %% wrong final_prices own-categories: encodes the new houses by their own words
def final_prices(train, new):
    def features(table):
        words = table["neighbourhood"]
        return torch.tensor([[float(word == known) for known in sorted(set(words))] for word in words])

    w = torch.linalg.pinv(features(train)) @ train["price"].log()
    return (features(new) @ w).exp()

# %% wrong final_prices columns-unused: the fit is sound
def final_prices(train, new):
    def f(t):
        return torch.cat([fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS] , 1).double()
    A, B = f(train), f(new)
    m, s = A.mean(0), A.std(0) + 1e-6
    A = (A - m) / s
    B = (B - m) / s
    y = train["price"].log().double()
    w = torch.linalg.solve(A.T @ A + 1.0 * torch.eye(A.shape[1]), A.T @ (y - y.mean()))
    return (B @ w + y.mean()).exp()

# %% wrong final_prices held-back: the prices stay too close to the average
def final_prices(train, new):
    def f(t):
        return torch.cat([fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS] + [encode_categories(t[c], train[c]) for c in WORD_COLUMNS], 1).double()
    A, B = f(train), f(new)
    m, s = A.mean(0), A.std(0) + 1e-6
    A = (A - m) / s
    B = (B - m) / s
    y = train["price"].log().double()
    w = torch.linalg.solve(A.T @ A + 16000 * torch.eye(A.shape[1]), A.T @ (y - y.mean()))
    return (B @ w + y.mean()).exp()

# %% wrong final_prices mean-not-added: centres the log price and never adds its mean back
def final_prices(train, new):
    both = []
    for t in (train, new):
        parts = [fill_missing(t[k].log1p(), train[k].log1p()) for k in NUMBER_COLUMNS]
        parts += [encode_categories(t[k], train[k]) for k in WORD_COLUMNS]
        both.append(torch.cat(parts, 1).double())
    m, s = both[0].mean(0), both[0].std(0).clamp(min=1e-3)
    A, B = [(M - m) / s for M in both]
    logp = train["price"].double().log()
    logp = logp - logp.mean()
    w = torch.linalg.solve(A.T @ A + 3 * torch.eye(A.shape[1], dtype=A.dtype), A.T @ logp)
    return (B @ w).exp()

# %% wrong final_prices bias-penalised: penalises the bias, which pulls every price down
def final_prices(train, new):
    def prep(t):
        cols = []
        for c in NUMBER_COLUMNS:
            ref = fill_missing(train[c], train[c])[:, :1]
            cols.append((fill_missing(t[c], train[c])[:, :1] - ref.mean()) / ref.std())
        for c in WORD_COLUMNS:
            cols.append(encode_categories(t[c], train[c]) - encode_categories(train[c], train[c]).mean(0))
        return F.pad(torch.cat(cols, 1), (0, 1), value=1.0).double()

    A, y = prep(train), train["price"].log().double()
    theta = torch.linalg.solve(A.T @ A + len(A) * 0.02 * torch.eye(A.shape[1]), A.T @ y)
    return (prep(new) @ theta).exp()

# %% wrong final_prices collinear: the matrix that you solve with has no inverse
def final_prices(train, new):
    def f(t):
        return torch.cat([fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS] + [encode_categories(t[c], train[c]) for c in WORD_COLUMNS], 1).double()
    A, B = f(train), f(new)
    m, s = A.mean(0), A.std(0) + 1e-6
    A = (A - m) / s
    B = (B - m) / s
    y = train["price"].log().double()
    w = torch.linalg.solve(A.T @ A , A.T @ (y - y.mean()))
    return (B @ w + y.mean()).exp()

# %% wrong final_prices prepared-differently: standardises the training rows but not the new ones
def final_prices(train, new):
    def mm(t):
        numbers = [fill_missing(t[c], train[c])[:, :1] for c in NUMBER_COLUMNS]
        return torch.hstack(numbers + [encode_categories(t[c], train[c]) for c in WORD_COLUMNS]).double()

    X, y = mm(train), train["price"].double().log()
    X = (X - X.mean(0)) / X.std(0).clamp(min=1e-6)
    beta = torch.linalg.solve(X.T @ X + 5 * torch.eye(X.shape[1]), X.T @ (y - y.mean()))
    return torch.exp(mm(new) @ beta + y.mean())

# %% wrong final_prices no-logarithm: the model is fitted to the prices themselves
def final_prices(train, new):
    def f(t):
        return torch.stack([t["living_area"].log(), torch.ones(len(t["living_area"]))], 1)
    w = torch.linalg.lstsq(f(train), train["price"][:, None]).solution
    return (f(new) @ w).exp()

# %% wrong final_prices fitted-in-dollars: the model is fitted to the prices in dollars
def final_prices(train, new):
    def f(t):
        return torch.stack([t["lot_area"], torch.ones(len(t["living_area"]))], 1).double()
    A, y = f(train), train["price"].double()
    w = torch.linalg.solve(A.T @ A, A.T @ y)
    return (f(new) @ w)

# %% wrong final_prices other-base: the logarithm and the power that undoes it have different bases
def final_prices(train, new):
    def f(t):
        return torch.stack([t["living_area"].log(), torch.ones(len(t["living_area"]))], 1)
    w = torch.linalg.lstsq(f(train), train["price"].log()[:, None]).solution
    return 10 ** (f(new) @ w)

# %% wrong final_prices other-unit: the prices are in thousands
def final_prices(train, new):
    def f(t):
        return torch.stack([t["living_area"].log(), torch.ones(len(t["living_area"]))], 1)
    w = torch.linalg.lstsq(f(train), (train["price"] / 1000).log()[:, None]).solution
    return (f(new) @ w).exp()

# %% wrong final_prices level-not-reached: the training ends before the bias has grown to the level of the log prices
def final_prices(train, new):
    m, s = train["living_area"].mean(), train["living_area"].std()
    x, y = ((train["living_area"] - m) / s).reshape(-1, 1), train["price"].log().reshape(-1, 1)
    net = nn.Linear(1, 1)
    opt = torch.optim.SGD(net.parameters(), lr=0.01)
    for _ in range(100):
        opt.zero_grad()
        F.mse_loss(net(x), y).backward()
        opt.step()
    return net(((new["living_area"] - m) / s).reshape(-1, 1)).exp().detach()

# %% wrong final_prices depends-on-order: a house's price depends on the order of the new houses
def final_prices(train, new):
    def f(t):
        return torch.stack([t["living_area"].log(), torch.ones(len(t["living_area"]))], 1)
    w = torch.linalg.lstsq(f(train), train["price"].log()[:, None]).solution
    return (f(train)[:400] @ w).exp()

# %% wrong final_prices overshoots: standardised label sd not undone
def final_prices(train, new):
    y = train["price"].log(); f = lambda t: F.pad(t["living_area"].log()[:, None], (0, 1), value=1)
    w = torch.linalg.lstsq(f(train), ((y - y.mean()) / y.std())[:, None]).solution
    return (f(new) @ w + y.mean()).exp()

# %% wrong first_prices infinite: a slope that is far too steep
def first_prices(train, new):
    return torch.exp(new["living_area"] * train["price"].log().mean())

# %% wrong first_prices overshoots: standardised label sd not undone
def first_prices(train, new):
    y = train["price"].log(); f = lambda t: F.pad(t["living_area"].log()[:, None], (0, 1), value=1)
    w = torch.linalg.lstsq(f(train), ((y - y.mean()) / y.std())[:, None]).solution
    return (f(new) @ w + y.mean()).exp()
