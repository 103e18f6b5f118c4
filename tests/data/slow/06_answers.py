"""Answers whose verdicts and causes `make test-all` asserts. They are model-written and model-labelled."""

# %% right laplace_likelihood_steps: lets SymPy solve for the scale
def laplace_likelihood_steps(a, s, n, A):
    single = a / s + sympy.log(2) + sympy.log(s)
    nll = A / s + n * (sympy.log(2) + sympy.log(s))
    return single, nll, sympy.solve(sympy.diff(nll, s), s)[0]

# %% right laplace_likelihood_steps: substitutes the mean size, and lets SymPy solve for the scale
def laplace_likelihood_steps(a, s, n, A):
    single = sympy.log(2) + sympy.log(s) + a / s
    total = sympy.expand(n * single.subs(a, A / n))
    s_hat = sympy.solve(sympy.diff(total, s), s)[0]
    return single, total, s_hat

# %% right laplace_likelihood_steps: lets SymPy solve for the scale
def laplace_likelihood_steps(a, s, n, A):
    constant = sympy.log(2) + sympy.log(s)
    nll = n * constant + A / s
    (best,) = sympy.solve(sympy.diff(nll, s), s)
    return constant + a / s, nll, best

# %% right laplace_likelihood_steps: puts in the mean residual, and lets SymPy solve for the scale
def laplace_likelihood_steps(a, s, n, A):
    single = sympy.log(2) + sympy.log(s) + a / s
    whole = sympy.expand(n * single.subs(a, A / n))
    return [single, whole, sympy.solve(whole.diff(s), s)[0]]

# %% right laplace_likelihood_steps: lets SymPy solve for the scale
def laplace_likelihood_steps(a, s, n, A):
    one = sympy.log(2) + sympy.log(s) + a / s
    whole = n * one.subs(a, A / n)
    return [one, whole, sympy.solve(sympy.diff(whole, s), s)[0]]

# %% right laplace_likelihood_steps: lets SymPy solve for the scale
def laplace_likelihood_steps(a, s, n, A):
    one = sympy.log(2) + sympy.log(s) + a / s
    everything = n * one.subs(a, A / n)
    return one, everything, sympy.solve(sympy.diff(everything, s), s)[0]

# %% right laplace_likelihood_steps: splits the logarithm and solves with SymPy
def laplace_likelihood_steps(a, s, n, A):
    c = sympy.log(2) + sympy.log(s)
    nll = n * c + A / s
    return c + a / s, nll, sympy.solve(sympy.diff(nll, s), s)[0]

# %% right laplace_likelihood_steps: lets SymPy solve for the scale
def laplace_likelihood_steps(a, s, n, A):
    one = sympy.log(2) + sympy.log(s) + a / s
    every = n * sympy.log(2 * s) + A / s
    return one, every, sympy.solve(sympy.diff(every, s), s)[0]

# %% right laplace_likelihood_steps: solves for the scale with SymPy
def laplace_likelihood_steps(a, s, n, A):
    total = n * (sympy.log(2) + sympy.log(s)) + A / s
    return total.subs({n: 1, A: a}), total, sympy.solve(total.diff(s), s)[0]

# %% wrong laplace_likelihood_steps two-lost: leaves out the constant log 2 in steps 1 and 2
def laplace_likelihood_steps(a, s, n, A):
    return sympy.log(s) + a / s, n * sympy.log(s) + A / s, A / n

# %% wrong laplace_likelihood_steps sum-n-times: step 2 multiplies A by n although A is a sum already
def laplace_likelihood_steps(a, s, n, A):
    step1 = sympy.log(2 * s) + a / s
    step2 = n * step1.subs(a, A)
    step3 = A / n
    return step1, step2, step3

# %% wrong laplace_likelihood_steps upside-down: the best scale is upside down, n / A
def laplace_likelihood_steps(a, s, n, A):
    c = sympy.log(2 * s)
    s_hat = n / A
    return [c + a / s, n * c + A / s, s_hat]

# %% wrong laplace_likelihood_steps log-likelihood+root-as-for-normal: TWO step 1 is the log density without the minus; and step 3 takes a square root, as for sigma
def laplace_likelihood_steps(a, s, n, A):
    first = -sympy.log(2 * s) - a / s
    second = n * sympy.log(2 * s) + A / s
    third = sympy.sqrt(A / n)
    return first, second, third

# %% wrong laplace_likelihood_steps two-lost: drops the log 2 as a constant
def laplace_likelihood_steps(a, s, n, A):
    step1 = sympy.log(s) + a / s
    step2 = n * sympy.log(s) + A / s
    step3 = A / n
    return step1, step2, step3

# %% wrong laplace_likelihood_steps sum-n-times: multiplies the sum A by n as well, and carries that on
def laplace_likelihood_steps(a, s, n, A):
    nll_one = sympy.log(2 * s) + a / s
    nll_all = n * (sympy.log(2 * s) + A / s)
    best = A
    return (nll_one, nll_all, best)

# %% wrong laplace_likelihood_steps extra-factor: differentiates log(2s) as 1/(2s), so the scale is doubled
def laplace_likelihood_steps(a, s, n, A):
    ln = sympy.log
    return [a / s + ln(2 * s), A / s + n * ln(2 * s), 2 * A / n]

# %% wrong laplace_likelihood_steps log-likelihood+root-as-for-normal: TWO step 1 is the log density without the minus; and the scale has the normal case's square root
def laplace_likelihood_steps(a, s, n, A):
    pdf = sympy.exp(-a / s) / (2 * s)
    first = sympy.log(pdf)
    second = n * sympy.log(2 * s) + A / s
    third = sympy.sqrt(A / n)
    return first, second, third

# %% wrong laplace_likelihood_steps two-lost: drops the 2 of the normalising constant
def laplace_likelihood_steps(a, s, n, A):
    """Minus the log of one density, the negative log-likelihood of n examples, and the best scale."""
    one = sympy.log(s) + a / s
    all_n = n * sympy.log(s) + A / s
    best_s = A / n
    return one, all_n, best_s

# %% wrong laplace_likelihood_steps extra-factor: differentiates log(2s) as 2/s, giving half the best scale
def laplace_likelihood_steps(a, s, n, A):
    step1 = -sympy.log(sympy.exp(-a / s) / (2 * s))
    step2 = n * sympy.log(2 * s) + A / s
    step3 = A / (2 * n)
    return step1, step2, step3

# %% wrong laplace_likelihood_steps sum-n-times: multiplies the sum A by n again in step 2
def laplace_likelihood_steps(a, s, n, A):
    return (
        a / s + sympy.log(2 * s),
        n * (A / s + sympy.log(2 * s)),
        A / n,
    )

# %% wrong laplace_likelihood_steps log-likelihood+upside-down: TWO step 1 is the log density without the minus; and the best scale is upside down
def laplace_likelihood_steps(a, s, n, A):
    log = sympy.log
    e1 = log(1 / (2 * s)) - a / s
    e2 = A / s + n * log(2 * s)
    e3 = n / A
    return [e1, e2, e3]

# %% wrong laplace_likelihood_steps sum-n-times: reads A as the mean size, not the sum
def laplace_likelihood_steps(a, s, n, A):
    one = sympy.log(2 * s) + a / s
    return one, n * one.subs(a, A), A

# %% wrong laplace_likelihood_steps brackets: writes 1/2*s for 1/(2s) in the density
def laplace_likelihood_steps(a, s, n, A):
    constant = 1 / 2 * s
    return -sympy.log(constant) + a / s, -n * sympy.log(constant) + A / s, A / n

# %% wrong laplace_likelihood_steps root-as-for-normal: takes a square root for the scale, as for the normal distribution
def laplace_likelihood_steps(a, s, n, A):
    nll_1 = a / s + sympy.log(2 * s)
    nll_n = A / s + n * sympy.log(2 * s)
    s_hat = sympy.sqrt(A / n)
    return nll_1, nll_n, s_hat

# %% wrong laplace_likelihood_steps extra-factor: differentiates log(2s) as 1/(2s)
def laplace_likelihood_steps(a, s, n, A):
    c = sympy.log(2 * s)
    slope = n / (2 * s) - A / s**2
    return c + a / s, n * c + A / s, sympy.solve(slope, s)[0]

# %% wrong laplace_likelihood_steps two-lost+upside-down: TWO leaves out the constant log 2; and the best scale is upside down
def laplace_likelihood_steps(a, s, n, A):
    return sympy.log(s) + a / s, n * sympy.log(s) + A / s, n / A

# %% wrong laplace_likelihood_steps brackets: reads 1/2s as s/2, and carries it through
def laplace_likelihood_steps(a, s, n, A):
    return -sympy.log(1 / 2 * s) + a / s, -n * sympy.log(1 / 2 * s) + A / s, -A / n

# %% wrong laplace_likelihood_steps sum-n-times: takes A for the mean, and multiplies it by n
def laplace_likelihood_steps(a, s, n, A):
    return sympy.log(2 * s) + a / s, n * (sympy.log(2 * s) + A / s), A

# %% wrong laplace_likelihood_steps extra-factor: differentiates log(2s) as 1/(2s)
def laplace_likelihood_steps(a, s, n, A):
    return sympy.log(2 * s) + a / s, n * sympy.log(2 * s) + A / s, 2 * A / n

# %% wrong laplace_likelihood_steps sum-n-times: multiplies A by n in step 2, though it is a sum already, and carries that into step 3
def laplace_likelihood_steps(a, s, n, A):
    one = sympy.log(2 * s) + a / s
    everything = n * one.subs(a, A)
    return one, everything, sympy.solve(sympy.diff(everything, s), s)[0]

# %% wrong laplace_likelihood_steps step-in-container: step 3 is the list that sympy.solve returns
def laplace_likelihood_steps(a, s, n, A):
    step1 = -sympy.log(sympy.exp(-a / s) / (2 * s))
    step2 = n * sympy.log(2 * s) + A / s
    step3 = sympy.solve(step2.diff(s), s)
    return step1, step2, step3

# %% wrong laplace_likelihood_steps log-likelihood+upside-down: TWO step 1 is the log density without the minus; step 3 is upside down
def laplace_likelihood_steps(a, s, n, A):
    first = -sympy.log(2 * s) - a / s
    second = n * sympy.log(2) + n * sympy.log(s) + A / s
    third = n / A
    return first, second, third

# %% wrong laplace_likelihood_steps sum-n-times: multiplies the summed residuals by n too, and carries that into the scale
def laplace_likelihood_steps(a, s, n, A):
    first = sympy.log(2 * s) + a / s
    second = n * (sympy.log(2 * s) + A / s)
    third = A
    return first, second, third

# %% wrong laplace_likelihood_steps log-likelihood: TWO step 1 is the log-density without the minus; derivative of log(2s) taken as 1/(2s)
def laplace_likelihood_steps(a, s, n, A):
    s1 = -sympy.log(2 * s) - a / s
    s2 = n * sympy.log(2 * s) + A / s
    # n/(2s) - A/s^2 = 0
    s3 = 2 * A / n
    return s1, s2, s3

# %% wrong laplace_likelihood_steps sum-n-times+root-as-for-normal: TWO multiplies the summed residuals by n; square root copied from the Gaussian case
def laplace_likelihood_steps(a, s, n, A):
    step1 = sympy.log(2 * s) + a / s
    step2 = n * (sympy.log(2 * s) + A / s)
    step3 = sympy.sqrt(A / n)
    return step1, step2, step3

# %% wrong laplace_likelihood_steps sum-n-times: multiplies the summed residuals by n as well
def laplace_likelihood_steps(a, s, n, A):
    step1 = sympy.log(2 * s) + a / s
    step2 = n * (sympy.log(2 * s) + A / s)
    return step1, step2, A

# %% right absolute_loss: the residual's positive part plus its negative part
def absolute_loss(y_hat, y):
    e = y_hat - y.reshape(-1, 1)
    return torch.relu(e) + torch.relu(-e)

# %% right absolute_loss: the positive part plus the negative part
def absolute_loss(y_hat, y):
    gap = y_hat - y.reshape(-1, 1)
    return torch.relu(gap) + torch.relu(-gap)

# %% right absolute_loss: the two one-sided parts added up
def absolute_loss(y_hat, y):
    r = y_hat - y.view_as(y_hat)
    return F.relu(r) + F.relu(-r)

# %% right absolute_loss: positive part plus negative part
def absolute_loss(y_hat, y):
    r = y_hat - y.reshape_as(y_hat)
    return r.relu() + (-r).relu()

# %% right absolute_loss: the sum of two ReLUs
def absolute_loss(y_hat, y):
    gap = y_hat - y.reshape_as(y_hat)
    return gap.relu() + (-gap).relu()

# %% right absolute_loss: the sum of two ReLUs
def absolute_loss(y_hat, y):
    r = y_hat - y.reshape(-1, 1)
    return F.relu(r) + F.relu(-r)

# %% right absolute_loss: built-in abs, with an if for flat labels
def absolute_loss(y_hat, y):
    if y.ndim == 1:
        y = y[:, None]
    return abs(y - y_hat)

# %% right absolute_loss: the built-in abs
def absolute_loss(y_hat, y):
    if y.dim() == 1:
        y = y[:, None]
    return abs(y - y_hat)

# %% wrong absolute_loss broadcast: flat labels are not reshaped, so the result broadcasts to n by n
def absolute_loss(y_hat, y):
    return abs(y - y_hat)

# %% wrong absolute_loss no-slope-at-zero: the root of the square has a nan gradient where the residual is zero
def absolute_loss(y_hat, y):
    diff = y_hat - y.view_as(y_hat)
    return torch.sqrt(diff**2)

# %% wrong absolute_loss reduced: returns the mean instead of each example's loss
def absolute_loss(y_hat, y):
    mae = torch.mean(torch.abs(y_hat.flatten() - y.flatten()))
    return mae

# %% wrong absolute_loss both-flattened+halved: TWO halves the loss; and returns a flat tensor instead of the shape of y_hat
def absolute_loss(y_hat, y):
    r = y_hat.ravel() - y.ravel()
    return 0.5 * r.abs()

# %% wrong absolute_loss no-slope-at-zero: the root of the square has a nan gradient at zero
def absolute_loss(y_hat, y):
    err = y_hat - y.view_as(y_hat)
    return torch.sqrt(err ** 2)

# %% wrong absolute_loss broadcast: the result of reshape is thrown away, so flat labels broadcast
def absolute_loss(y_hat, y):
    y.reshape(y_hat.shape)
    return abs(y - y_hat)

# %% wrong absolute_loss needs-other-shape: flattens both, so the result is not in the shape of y_hat
def absolute_loss(y_hat, y):
    pred = y_hat.flatten()
    obs = y.flatten()
    return (obs - pred).abs()

# %% wrong absolute_loss axis-added-twice+reduced: TWO always unsqueezes y, even a column; and returns the mean
def absolute_loss(y_hat, y):
    target = y.unsqueeze(1)
    mae = torch.mean(torch.abs(y_hat - target))
    return mae

# %% wrong absolute_loss broadcast: a flat y broadcasts to n by n
def absolute_loss(y_hat, y):
    """The size of each residual, in the shape of y_hat."""
    return torch.abs(y_hat - y)

# %% wrong absolute_loss no-slope-at-zero: the root of the square has a nan gradient at zero
def absolute_loss(y_hat, y):
    diff = y_hat - y.reshape(-1, 1)
    return torch.sqrt(diff**2)

# %% wrong absolute_loss needs-other-shape: squeezes both, so the result is flat
def absolute_loss(y_hat, y):
    y_hat = y_hat.squeeze()
    y = y.squeeze()
    return (y - y_hat).abs()

# %% wrong absolute_loss reduced-too-early+halved: TWO keeps the half; and returns the mean
def absolute_loss(y_hat, y):
    l = abs(y_hat - y.reshape(y_hat.shape)) / 2
    return l.mean()

# %% wrong absolute_loss axis-added-twice: always adds an axis to y, also when it is a column already
def absolute_loss(y_hat, y):
    return abs(y_hat - y[:, None])

# %% wrong absolute_loss both-flattened: flattens both, so the result is not a column
def absolute_loss(y_hat, y):
    return torch.abs(y_hat.ravel() - y.ravel())

# %% wrong absolute_loss sizes-subtracted: the difference of the sizes, not the size of the difference
def absolute_loss(y_hat, y):
    target = y.view(-1, 1)
    return y_hat.abs() - target.abs()

# %% wrong absolute_loss smoothed: smooths the corner with an epsilon, so small residuals have the wrong loss
def absolute_loss(y_hat, y):
    eps = 1e-4
    return ((y_hat - y.reshape(-1, 1)) ** 2 + eps) ** 0.5

# %% wrong absolute_loss reduced+no-slope-at-zero: TWO the root of the square has a nan gradient at zero; and returns the mean
def absolute_loss(y_hat, y):
    diff = y_hat - y.reshape(y_hat.shape)
    return torch.sqrt(diff * diff).mean()

# %% wrong absolute_loss no-slope-at-zero: the root of the square has a nan gradient at zero
def absolute_loss(y_hat, y):
    return ((y_hat - y.reshape(-1, 1)) ** 2) ** 0.5

# %% wrong absolute_loss sizes-subtracted: the difference of the absolute values
def absolute_loss(y_hat, y):
    return y_hat.abs() - y.reshape(y_hat.shape).abs()

# %% wrong absolute_loss axis-added-twice: unsqueezes y even when it is a column
def absolute_loss(y_hat, y):
    return (y_hat - y.unsqueeze(1)).abs()

# %% wrong absolute_loss broadcast: the result of reshape is thrown away
def absolute_loss(y_hat, y):
    y.reshape(y_hat.shape)
    return torch.abs(y_hat - y)

# %% wrong absolute_loss reduced-too-early+halved: TWO keeps the half; and returns the mean
def absolute_loss(y_hat, y):
    return ((y_hat - y.reshape(y_hat.shape)).abs() / 2).mean()

# %% wrong absolute_loss broadcast: throws away the result of reshape, so a flat y broadcasts
def absolute_loss(y_hat, y):
    y.reshape(y_hat.shape)
    return abs(y_hat - y)

# %% wrong absolute_loss reduced-too-early+halved: TWO keeps the half of the squared loss; returns the mean and not each loss
def absolute_loss(y_hat, y):
    return (torch.abs(y_hat - y.reshape(y_hat.shape)) / 2).mean()

# %% wrong absolute_loss broadcast: flat labels broadcast to n by n
def absolute_loss(y_hat, y):
    return abs(y_hat - y)

# %% wrong absolute_loss both-flattened: flattens both and returns shape (n,)
def absolute_loss(y_hat, y):
    return torch.abs(y_hat.flatten() - y.flatten())

# %% wrong absolute_loss reduced-too-early+halved: TWO keeps the half of the squared loss; returns the mean
def absolute_loss(y_hat, y):
    l = (y_hat - y.reshape(y_hat.shape)).abs() / 2
    return l.mean()

# %% wrong absolute_loss reduced-too-early+halved: TWO keeps the half from the squared loss; sums over the examples
def absolute_loss(y_hat, y):
    return ((y_hat - y.reshape(y_hat.shape)).abs() / 2).sum()

# %% wrong absolute_loss both-flattened: flattens both, so the result is not a column
def absolute_loss(y_hat, y):
    return torch.abs(y_hat.squeeze() - y.squeeze())

# %% wrong absolute_loss both-flattened: flattens both, so the result is flat
def absolute_loss(y_hat, y):
    return (y_hat.flatten() - y.flatten()).abs()

# %% wrong absolute_loss halved+broadcast: TWO keeps a half; flat labels broadcast
def absolute_loss(y_hat, y):
    return 0.5 * torch.abs(y_hat - y)

# %% right best_constant: tries every label and keeps the cheapest
def best_constant(y):
    labels = y.tolist()
    return min(labels, key=lambda c: sum(abs(c - v) for v in labels))

# %% right best_constant: tries every label as the constant
def best_constant(y):
    return min(y.tolist(), key=lambda c: (y.double() - c).abs().sum().item())

# %% right best_constant: tries every label as the constant
def best_constant(y):
    return min(y.tolist(), key=lambda c: (y - c).abs().sum().item())

# %% right best_constant: tries every label as the constant
def best_constant(y):
    labels = y.tolist()
    return min(labels, key=lambda c: sum(abs(c - label) for label in labels))

# %% right best_constant: tries every label as the constant
def best_constant(y):
    totals = (y[:, None] - y[None, :]).abs().sum(dim=1)
    return y[totals.argmin()].item()

# %% wrong best_constant not-sorted: takes the middle entry without sorting
def best_constant(y):
    middle = len(y) // 2
    return y[middle].item()

# %% wrong best_constant count-off-by-one: uses the 1-based position of the median, one place too high for an odd count
def best_constant(y):
    ys = sorted(y.tolist())
    n = len(ys)
    return ys[(n + 1) // 2]

# %% wrong best_constant loss-returned: returns the smallest sum instead of the constant that reaches it
def best_constant(y):
    sums = (y[:, None] - y[None, :]).abs().sum(axis=1)
    return sums.min()

# %% wrong best_constant: TWO takes the mean instead of the median; and drops the labels' signs first
def best_constant(y):
    return float(torch.abs(y).sum() / len(y))

# %% wrong best_constant not-sorted: takes the middle entry without keeping the sorted tensor
def best_constant(y):
    y.sort()
    mid = len(y) // 2
    if len(y) % 2 == 1:
        return y[mid].item()
    else:
        return (y[mid - 1] + y[mid]).item() / 2

# %% wrong best_constant loss-returned: returns the smallest sum instead of the constant that reaches it
def best_constant(y):
    totals = (y[:, None] - y[None, :]).abs().sum(dim=1)
    return totals.min().item()

# %% wrong best_constant middle-of-range: takes the midpoint of the range for the median
def best_constant(y):
    lowest, highest = y.min(), y.max()
    return float(lowest + highest) / 2

# %% wrong best_constant count-off-by-one+repeats-dropped: TWO removes repeated labels; and uses the 1-based position of the median
def best_constant(y):
    ordered = sorted(set(y.tolist()))
    n = len(ordered)
    return ordered[(n + 1) // 2]

# %% wrong best_constant not-sorted: takes the middle entry without sorting
def best_constant(y):
    """The constant prediction with the smallest absolute loss."""
    n = len(y)
    if n % 2 == 1:
        return y[n // 2].item()
    return ((y[n // 2 - 1] + y[n // 2]) / 2).item()

# %% wrong best_constant position-returned: returns the position of the best label, not its value
def best_constant(y):
    totals = (y[:, None] - y[None, :]).abs().sum(dim=1)
    return totals.argmin().item()

# %% wrong best_constant count-off-by-one: uses the one-based position of the median as an index
def best_constant(y):
    ordered, _ = torch.sort(y)
    middle = (y.numel() + 1) // 2
    return float(ordered[middle])

# %% wrong best_constant: TWO takes the mean, not the median; and takes absolute values of the labels
def best_constant(y):
    c = torch.abs(y).sum() / len(y)
    return c

# %% wrong best_constant not-sorted: takes the middle entry, as the result of sort is thrown away
def best_constant(y):
    values = y.clone()
    values.sort()
    return values[len(values) // 2].item()

# %% wrong best_constant count-off-by-one: the 1-based formula for the middle position
def best_constant(y):
    ordered = sorted(y.tolist())
    return ordered[(len(ordered) + 1) // 2]

# %% wrong best_constant repeats-dropped: sorts with unique, which drops repeated labels
def best_constant(y):
    ordered = torch.unique(y, sorted=True)
    return ordered[len(ordered) // 2]

# %% wrong best_constant loss-returned: returns the smallest sum, not the constant that reaches it
def best_constant(y):
    sums = (y[:, None] - y[None, :]).abs().sum(1)
    return sums.min().item()

# %% wrong best_constant position-for-squares: TWO squares the residuals in the search; and returns the position, not the label
def best_constant(y):
    costs = torch.stack([((c - y) ** 2).sum() for c in y])
    return costs.argmin().item()

# %% wrong best_constant not-sorted: the middle entry, without sorting
def best_constant(y):
    torch.sort(y)
    return y[len(y) // 2].item()

# %% wrong best_constant loss-returned: returns the smallest loss and not the constant
def best_constant(y):
    return (y - y.median()).abs().sum().item()

# %% wrong best_constant repeats-dropped: the median of the distinct values
def best_constant(y):
    values = sorted(set(y.tolist()))
    return values[len(values) // 2]

# %% wrong best_constant count-off-by-one: the textbook position (n + 1) / 2, counted from zero
def best_constant(y):
    return y.sort().values[(len(y) + 1) // 2].item()

# %% wrong best_constant position-for-squares: TWO minimises the squared loss; and returns the index, not the value
def best_constant(y):
    return ((y[:, None] - y[None, :]) ** 2).sum(1).argmin().item()

# %% wrong best_constant not-sorted: takes the middle entry without keeping the sorted tensor
def best_constant(y):
    y.sort()
    return y[len(y) // 2].item()

# %% wrong best_constant position-returned: returns the position of the best label and not the label
def best_constant(y):
    totals = (y[:, None] - y[None, :]).abs().sum(1)
    return totals.argmin().item()

# %% wrong best_constant repeats-dropped: takes the median of the different values, since unique drops repeats
def best_constant(y):
    ordered = torch.unique(y, sorted=True)
    m = len(ordered)
    if m % 2 == 1:
        return float(ordered[m // 2])
    return float(ordered[m // 2 - 1] + ordered[m // 2]) / 2

# %% wrong best_constant loss-returned: returns the smallest sum instead of the constant
def best_constant(y):
    return min(torch.sum(torch.abs(c - y)).item() for c in y)

# %% wrong best_constant loss-returned: returns the smallest loss, not the constant
def best_constant(y):
    """The constant prediction with the smallest absolute loss."""
    sums = [torch.abs(c - y).sum().item() for c in y]
    return min(sums)

# %% wrong best_constant mean: the mean in place of the median
def best_constant(y):
    c = torch.mean(y)
    return c.item()

# %% wrong best_constant mean: returns the mean
def best_constant(y):
    c = y.sum() / len(y)
    return c.item()

# %% wrong best_constant not-sorted: takes the middle entry without sorting
def best_constant(y):
    return y[len(y) // 2].item()

# %% wrong best_constant position-returned: returns the best label's position, not the label
def best_constant(y):
    return (y[:, None] - y).abs().sum(1).argmin().item()

# %% right sigmoid: two stable branches from one exponential
def sigmoid(o):
    e = torch.exp(-torch.abs(o))
    return torch.where(o >= 0, 1 / (1 + e), e / (1 + e))

# %% right sigmoid: two branches that share exp(-|o|)
def sigmoid(o):
    small = torch.exp(-o.abs())
    return torch.where(o >= 0, 1 / (1 + small), small / (1 + small))

# %% right sigmoid: two branches from the exponential of minus the size
def sigmoid(o):
    positive = o >= 0
    e = torch.exp(torch.where(positive, -o, o))
    return torch.where(positive, 1 / (1 + e), e / (1 + e))

# %% right sigmoid: one quotient whose exponents are never positive
def sigmoid(o):
    return o.clamp(max=0).exp() / (1 + (-o.abs()).exp())

# %% right sigmoid: through logaddexp
def sigmoid(o):
    return torch.logaddexp(torch.zeros_like(o), -o).neg().exp()

# %% right sigmoid: the exponential of minus logaddexp
def sigmoid(o):
    return torch.exp(-torch.logaddexp(torch.zeros_like(o), -o))

# %% right sigmoid: two branches built on exp of minus the size
def sigmoid(o):
    e = torch.exp(-o.abs())
    return torch.where(o >= 0, 1 / (1 + e), e / (1 + e))

# %% right sigmoid: through tanh
def sigmoid(o):
    return 0.5 + 0.5 * torch.tanh(o / 2)

# %% wrong sigmoid overflow: exp(o) / (1 + exp(o)) is inf / inf, so nan, for large scores
def sigmoid(o):
    odds = o.exp()
    return odds / (odds + 1)

# %% wrong sigmoid brackets: the brackets around the denominator are missing
def sigmoid(o):
    return 1 / 1 + torch.exp(-o)

# %% wrong sigmoid tensor-as-condition: a Python if on the whole tensor fails for more than one score
def sigmoid(o):
    if o >= 0:
        return 1 / (1 + torch.exp(-o))
    else:
        return torch.exp(o) / (1 + torch.exp(o))

# %% wrong sigmoid probability-of-no: TWO the exponent lacks its minus sign; and the result is flattened
def sigmoid(o):
    values = [1 / (1 + torch.exp(score)) for score in o.flatten()]
    return torch.stack(values)

# %% wrong sigmoid tensor-as-condition: a Python if on a whole tensor
def sigmoid(o):
    if o >= 0:
        return 1 / (1 + torch.exp(-o))
    z = torch.exp(o)
    return z / (1 + z)

# %% wrong sigmoid extra-operation: shifts by the whole tensor's maximum, so the other entries become 0 / 0
def sigmoid(o):
    m = o.max().clamp(min=0)
    yes = torch.exp(o - m)
    no = torch.exp(-m)
    return yes / (yes + no)

# %% wrong sigmoid probability-of-no: TWO the exponent has no minus; and the result is flattened
def sigmoid(o):
    scores = o.reshape(-1)
    denom = 1.0 + torch.exp(scores)
    return denom.reciprocal()

# %% wrong sigmoid overflow: exp(o) / (1 + exp(o)) is nan for large scores
def sigmoid(o):
    """The probability of yes, for each score."""
    exp_o = o.exp()
    return exp_o / (1 + exp_o)

# %% wrong sigmoid probability-of-no: no minus in the exponent, so it is the probability of no
def sigmoid(o):
    return 1.0 / (1.0 + torch.exp(o))

# %% wrong sigmoid ready-made: uses the ready-made softmax
def sigmoid(o):
    both = torch.stack([torch.zeros_like(o), o], dim=-1)
    return torch.softmax(both, dim=-1)[..., 1]

# %% wrong sigmoid brackets+scores-shifted: TWO subtracts the largest score as for softmax; and lacks the brackets round the denominator
def sigmoid(o):
    z = o - o.max()
    return 1 / 1 + torch.exp(-z)

# %% wrong sigmoid nan-made-zero: replaces the overflow's nan by zero, so huge scores get probability 0
def sigmoid(o):
    odds = torch.exp(o)
    return torch.nan_to_num(odds / (1 + odds))

# %% wrong sigmoid extra-operation: subtracts the maximum of the whole tensor, so small scores give 0/0
def sigmoid(o):
    m = o.max().clamp(min=0)
    yes, no = torch.exp(o - m), torch.exp(-m)
    return yes / (yes + no)

# %% wrong sigmoid missing-half: the tanh form without halving the score
def sigmoid(o):
    return (torch.tanh(o) + 1) / 2

# %% wrong sigmoid probability-of-no: TWO no minus in the exponent; and flattens the result
def sigmoid(o):
    values = [1 / (1 + torch.exp(v)) for v in o.flatten()]
    return torch.stack(values)

# %% wrong sigmoid missing-half: the tanh identity without halving the score
def sigmoid(o):
    return (1 + torch.tanh(o)) / 2

# %% wrong sigmoid scores-shifted: subtracts the largest score, as for softmax
def sigmoid(o):
    o = o - o.max()
    return torch.exp(o) / (1 + torch.exp(o))

# %% wrong sigmoid overflow: blends two branches by multiplying, so nan gets through
def sigmoid(o):
    return (o >= 0) / (1 + torch.exp(-o)) + (o < 0) * torch.exp(o) / (1 + torch.exp(o))

# %% wrong sigmoid probability-of-no: TWO the exponent has the wrong sign; and the result is flattened
def sigmoid(o):
    return 1 / (1 + torch.exp(o.flatten()))

# %% wrong sigmoid overflow: exp(o) / (1 + exp(o)) is nan for large scores
def sigmoid(o):
    e = o.exp()
    return e / (e + 1)

# %% wrong sigmoid scores-shifted: shifts by the largest score of the whole tensor, which changes the probabilities
def sigmoid(o):
    z = o - o.max()  # the trick from softmax
    return torch.exp(z) / (1 + torch.exp(z))

# %% wrong sigmoid probability-of-no+changes-input: TWO the exponent has no minus; clamps the caller's tensor in place
def sigmoid(o):
    o.clamp_(-80, 80)
    return 1.0 / (1.0 + torch.exp(o))

# %% wrong sigmoid scores-shifted: subtracts the tensor's maximum as for softmax, without shifting the zero score
def sigmoid(o):
    o = o - o.max()  # for stability
    return 1 / (1 + torch.exp(-o))

# %% wrong sigmoid overflow: inf over inf gives nan for large scores
def sigmoid(o):
    """The probability of yes, for each score."""
    e = torch.exp(o)
    return e / (1 + e)

# %% wrong sigmoid many-for-one: math.exp on a tensor
import math

def sigmoid(o):
    return 1 / (1 + math.exp(-o))

# %% wrong sigmoid overflow: exp(o) overflows and gives nan
def sigmoid(o):
    return o.exp() / (1 + o.exp())

# %% right logistic_steps: the label's probability as a weighted sum, and sympy.diff for the slope
def logistic_steps(o, p, y):
    yes = sympy.exp(o) / (sympy.exp(0) + sympy.exp(o))
    loss = sympy.log(1 + sympy.exp(o)) - y * o
    return yes, y * p + (1 - y) * (1 - p), loss, sympy.diff(loss, o)

# %% right logistic_steps: Bernoulli as a mixture, loss in softplus form, derivative by SymPy
def logistic_steps(o, p, y):
    e = sympy.exp(o)
    loss = sympy.log(1 + e) - y * o
    return e / (sympy.exp(0) + e), y * p + (1 - y) * (1 - p), loss, loss.diff(o)

# %% right logistic_steps: builds each step on the last, with subs and diff
def logistic_steps(o, p, y):
    yes = sympy.exp(o) / (sympy.exp(0) + sympy.exp(o))
    bernoulli = p**y * (1 - p) ** (1 - y)
    loss = -(y * sympy.log(p) + (1 - y) * sympy.log(1 - p)).subs(p, yes)
    return yes, bernoulli, loss, sympy.simplify(loss.diff(o))

# %% right logistic_steps: the odds, and the loss in its softplus form
def logistic_steps(o, p, y):
    odds = sympy.exp(o)
    loss = sympy.log(1 + odds) - y * o
    return odds / (1 + odds), y * p + (1 - y) * (1 - p), loss, loss.diff(o)

# %% right logistic_steps: a linear mix for the label, and SymPy's derivative
def logistic_steps(o, p, y):
    loss = sympy.log(1 + sympy.exp(-o)) + (1 - y) * o
    return 1 - 1 / (1 + sympy.exp(o)), y * p + (1 - y) * (1 - p), loss, loss.diff(o)

# %% right logistic_steps: Bernoulli as a sum, and the derivative by hand
def logistic_steps(o, p, y):
    yes = sympy.exp(o) / (sympy.exp(0) + sympy.exp(o))
    return yes, y * p + (1 - y) * (1 - p), sympy.log(1 + sympy.exp(o)) - y * o, yes - y

# %% right logistic_steps: mixture form of the Bernoulli probability, simplified loss
def logistic_steps(o, p, y):
    e = sympy.exp(o)
    loss = sympy.log(1 + e) - y * o
    return e / (1 + e), y * p + (1 - y) * (1 - p), loss, loss.diff(o)

# %% wrong logistic_steps label-minus-prediction: the derivative has the wrong sign, label minus probability
def logistic_steps(o, p, y):
    mu = 1 / (1 + sympy.exp(-o))
    lik = p**y * (1 - p) ** (1 - y)
    nll = -y * sympy.log(mu) - (1 - y) * sympy.log(1 - mu)
    return mu, lik, nll, y - mu

# %% wrong logistic_steps p-for-score: step 3 is in terms of p instead of o
def logistic_steps(o, p, y):
    h = 1 / (1 + sympy.exp(-o))
    bernoulli = p**y * (1 - p) ** (1 - y)
    bce = -(y * sympy.log(p) + (1 - y) * sympy.log(1 - p))
    return h, bernoulli, bce, h - y

# %% wrong logistic_steps sum-or-product: step 2 adds the two powers instead of multiplying them
def logistic_steps(o, p, y):
    E = sympy.exp(o)
    return (
        E / (1 + E),
        p**y + (1 - p) ** (1 - y),
        sympy.log(1 + E) - o * y,
        E / (1 + E) - y,
    )

# %% wrong logistic_steps probability-of-no+labels-swapped: TWO step 1 is the probability of no; and step 2 uses a Python if on the symbol y
def logistic_steps(o, p, y):
    a1 = 1 / (1 + sympy.exp(o))
    a2 = p if y == 1 else 1 - p
    a3 = sympy.log(1 + sympy.exp(o)) - y * o
    a4 = sympy.diff(a3, o)
    return a1, a2, a3, a4

# %% wrong logistic_steps label-minus-prediction: the derivative is label minus probability
def logistic_steps(o, p, y):
    sig = 1 / (1 + sympy.exp(-o))
    bern = p**y * (1 - p)**(1 - y)
    bce = -(y * sympy.log(sig) + (1 - y) * sympy.log(1 - sig))
    grad = y - sig
    return sig, bern, bce, grad

# %% wrong logistic_steps p-for-score: the loss is left in terms of p
def logistic_steps(o, p, y):
    s1 = sympy.exp(o) / (1 + sympy.exp(o))
    s2 = p**y * (1 - p)**(1 - y)
    s3 = -y * sympy.log(p) - (1 - y) * sympy.log(1 - p)
    s4 = s1 - y
    return s1, s2, s3, s4

# %% wrong logistic_steps probability-of-no: takes the probability of no for that of yes, and carries it on
def logistic_steps(o, p, y):
    p_yes = 1 / (1 + sympy.exp(o))
    lik = p**y * (1 - p)**(1 - y)
    nll = -y * sympy.log(p_yes) - (1 - y) * sympy.log(1 - p_yes)
    return p_yes, lik, nll, sympy.simplify(sympy.diff(nll, o))

# %% wrong logistic_steps sum-or-product+slope-of-sigmoid: TWO adds the two Bernoulli factors; and gives the sigmoid's derivative instead of the loss's
def logistic_steps(o, p, y):
    h = 1 / (1 + sympy.exp(-o))
    prob = p**y + (1 - p)**(1 - y)
    cost = y * sympy.log(1 + sympy.exp(-o)) + (1 - y) * sympy.log(1 + sympy.exp(o))
    slope = h * (1 - h)
    return h, prob, cost, slope

# %% wrong logistic_steps label-minus-prediction: the derivative has the wrong sign
def logistic_steps(o, p, y):
    """The probability of yes; that of the label y; the loss; its derivative by the score."""
    s1 = 1 / (1 + sympy.exp(-o))
    s2 = p**y * (1 - p) ** (1 - y)
    s3 = sympy.log(1 + sympy.exp(o)) - y * o
    s4 = y - s1
    return s1, s2, s3, s4

# %% wrong logistic_steps p-for-score: the loss is left in terms of p
def logistic_steps(o, p, y):
    prob_yes = sympy.exp(o) / (1 + sympy.exp(o))
    prob_label = y * p + (1 - y) * (1 - p)
    loss = -y * sympy.log(p) - (1 - y) * sympy.log(1 - p)
    grad = prob_yes - y
    return prob_yes, prob_label, loss, grad

# %% wrong logistic_steps sum-or-product: adds the two Bernoulli factors instead of multiplying them
def logistic_steps(o, p, y):
    from sympy import exp, log

    sig = 1 / (1 + exp(-o))
    return (
        sig,
        p**y + (1 - p) ** (1 - y),
        y * log(1 + exp(-o)) + (1 - y) * log(1 + exp(o)),
        sig - y,
    )

# %% wrong logistic_steps labels-swapped+sigmoid-slope-twice: TWO the Bernoulli exponents are swapped; and the derivative has an extra factor q(1 - q)
def logistic_steps(o, p, y):
    q = 1 / (1 + sympy.exp(-o))
    likelihood = p ** (1 - y) * (1 - p) ** y
    nll = -(y * sympy.log(q) + (1 - y) * sympy.log(1 - q))
    slope = (q - y) * q * (1 - q)
    return q, likelihood, nll, slope

# %% wrong logistic_steps other-score-for-no: uses the scores -o and o instead of 0 and o
def logistic_steps(o, p, y):
    yes = sympy.exp(o) / (sympy.exp(o) + sympy.exp(-o))
    bern = p**y * (1 - p) ** (1 - y)
    loss = -y * sympy.log(yes) - (1 - y) * sympy.log(1 - yes)
    return yes, bern, loss, sympy.diff(loss, o)

# %% wrong logistic_steps p-for-score: leaves the loss in terms of p
def logistic_steps(o, p, y):
    sig = 1 / (1 + sympy.exp(-o))
    lik = p**y * (1 - p) ** (1 - y)
    return sig, lik, -sympy.log(lik), sig - y

# %% wrong logistic_steps slope-by-probability: differentiates by p and forgets the chain rule
def logistic_steps(o, p, y):
    sig = 1 / (1 + sympy.exp(-o))
    nll = -(y * sympy.log(p) + (1 - y) * sympy.log(1 - p))
    return sig, p**y * (1 - p) ** (1 - y), nll.subs(p, sig), nll.diff(p).subs(p, sig)

# %% wrong logistic_steps plus-minus-labels: uses the loss for labels of -1 and 1
def logistic_steps(o, p, y):
    step1 = sympy.exp(o) / (1 + sympy.exp(o))
    step2 = p**y * (1 - p) ** (1 - y)
    step3 = sympy.log(1 + sympy.exp(-y * o))
    return step1, step2, step3, sympy.diff(step3, o)

# %% wrong logistic_steps sum-or-product+label-minus-prediction: TWO adds the two Bernoulli factors; and the derivative has the wrong sign
def logistic_steps(o, p, y):
    h = 1 / (1 + sympy.exp(-o))
    return h, p**y + (1 - p) ** (1 - y), sympy.log(1 + sympy.exp(o)) - y * o, y - h

# %% wrong logistic_steps zero-for-its-exponential: takes exp(0) for 0 in the denominator
def logistic_steps(o, p, y):
    yes = sympy.exp(o) / (0 + sympy.exp(o))
    return yes, p**y * (1 - p) ** (1 - y), sympy.log(1 + sympy.exp(o)) - y * o, yes - y

# %% wrong logistic_steps sum-or-product: adds the Bernoulli factors
def logistic_steps(o, p, y):
    yes = 1 / (1 + sympy.exp(-o))
    return yes, p**y + (1 - p) ** (1 - y), sympy.log(1 + sympy.exp(o)) - y * o, yes - y

# %% wrong logistic_steps minus-on-first-term: the minus covers only the first term of the loss
def logistic_steps(o, p, y):
    yes = 1 / (1 + sympy.exp(-o))
    loss = -y * sympy.log(yes) + (1 - y) * sympy.log(1 - yes)
    return yes, p**y * (1 - p) ** (1 - y), loss, sympy.diff(loss, o)

# %% wrong logistic_steps sigmoid-slope-twice: an extra factor of the sigmoid's slope in the derivative
def logistic_steps(o, p, y):
    yes = 1 / (1 + sympy.exp(-o))
    return yes, p**y * (1 - p) ** (1 - y), sympy.log(1 + sympy.exp(o)) - y * o, (yes - y) * yes * (1 - yes)

# %% wrong logistic_steps p-for-score: TWO the loss is left in terms of p; and the derivative has the wrong sign
def logistic_steps(o, p, y):
    yes = 1 / (1 + sympy.exp(-o))
    return yes, p**y * (1 - p) ** (1 - y), -y * sympy.log(p) - (1 - y) * sympy.log(1 - p), y - yes

# %% wrong logistic_steps label-minus-prediction: step 4 is label minus probability, the wrong sign
def logistic_steps(o, p, y):
    s = 1 / (1 + sympy.exp(-o))
    bernoulli = p**y * (1 - p) ** (1 - y)
    loss = -y * sympy.log(s) - (1 - y) * sympy.log(1 - s)
    return s, bernoulli, loss, y - s

# %% wrong logistic_steps p-for-score: steps 3 and 4 are left in terms of p
def logistic_steps(o, p, y):
    step1 = sympy.exp(o) / (1 + sympy.exp(o))
    step2 = p**y * (1 - p) ** (1 - y)
    step3 = -(y * sympy.log(p) + (1 - y) * sympy.log(1 - p))
    step4 = p - y
    return step1, step2, step3, step4

# %% wrong logistic_steps zero-in-logsumexp: takes exp(0) to be 0 in the loss's logsumexp, and differentiates that
def logistic_steps(o, p, y):
    prob = 1 / (1 + sympy.exp(-o))
    like = p**y * (1 - p) ** (1 - y)
    loss = sympy.log(0 + sympy.exp(o)) - y * o
    return prob, like, loss, sympy.diff(loss, o)

# %% wrong logistic_steps sum-or-product+only-yes: TWO step 2 adds the two powers; the loss has only the term for yes, and the derivative follows it
def logistic_steps(o, p, y):
    sig = 1 / (1 + sympy.exp(-o))
    label_prob = p**y + (1 - p) ** (1 - y)
    l = -y * sympy.log(sig)
    return sig, label_prob, l, sympy.simplify(l.diff(o))

# %% wrong logistic_steps label-minus-prediction: derivative has the sign of the log-likelihood's
def logistic_steps(o, p, y):
    sig = 1 / (1 + sympy.exp(-o))
    return sig, p**y * (1 - p) ** (1 - y), -y * sympy.log(sig) - (1 - y) * sympy.log(1 - sig), y - sig

# %% wrong logistic_steps p-for-score: leaves the loss and derivative in terms of p
def logistic_steps(o, p, y):
    step1 = sympy.exp(o) / (sympy.exp(0) + sympy.exp(o))
    step2 = p**y * (1 - p) ** (1 - y)
    step3 = -(y * sympy.log(p) + (1 - y) * sympy.log(1 - p))
    step4 = p - y
    return step1, step2, step3, step4

# %% wrong logistic_steps plus-minus-labels: uses the loss for labels of plus and minus 1
def logistic_steps(o, p, y):
    yes = 1 / (1 + sympy.exp(-o))
    bern = p**y * (1 - p) ** (1 - y)
    loss = sympy.log(1 + sympy.exp(-y * o))
    return yes, bern, loss, sympy.diff(loss, o)

# %% wrong logistic_steps sum-or-product+sigmoid-slope-twice: TWO adds the Bernoulli factors instead of multiplying; extra sigmoid slope in the derivative
def logistic_steps(o, p, y):
    q = 1 / (1 + sympy.exp(-o))
    likelihood = p**y + (1 - p) ** (1 - y)
    bce = -y * sympy.log(q) - (1 - y) * sympy.log(1 - q)
    return q, likelihood, bce, (q - y) * q * (1 - q)

# %% wrong logistic_steps probability-of-no: sigmoid has the wrong sign in its exponent
def logistic_steps(o, p, y):
    yes = 1 / (1 + sympy.exp(o))
    bern = p**y * (1 - p)**(1 - y)
    loss = -y * sympy.log(yes) - (1 - y) * sympy.log(1 - yes)
    return yes, bern, loss, sympy.diff(loss, o)

# %% wrong logistic_steps p-for-score: loss and derivative left in terms of p
def logistic_steps(o, p, y):
    s1 = sympy.exp(o) / (1 + sympy.exp(o))
    s2 = p**y * (1 - p)**(1 - y)
    s3 = -(y * sympy.log(p) + (1 - y) * sympy.log(1 - p))
    s4 = p - y
    return s1, s2, s3, s4

# %% wrong logistic_steps brackets+label-minus-prediction: TWO missing brackets round the exponent 1 - y; derivative has the wrong sign
def logistic_steps(o, p, y):
    sig = 1 / (1 + sympy.exp(-o))
    return sig, p**y * (1 - p)**1 - y, sympy.log(1 + sympy.exp(o)) - y * o, y - sig

# %% wrong logistic_steps p-for-score: the loss is left in terms of p
def logistic_steps(o, p, y):
    s = sympy.exp(o) / (1 + sympy.exp(o))
    lik = p**y * (1 - p) ** (1 - y)
    loss = -(y * sympy.log(p) + (1 - y) * sympy.log(1 - p))
    return s, lik, loss, s - y

# %% wrong logistic_steps label-minus-prediction: step 4 has the wrong sign
def logistic_steps(o, p, y):
    q = 1 / (1 + sympy.exp(-o))
    return q, p**y * (1 - p) ** (1 - y), -y * sympy.log(q) - (1 - y) * sympy.log(1 - q), y - q

# %% right logistic_loss: flips the score by the label, then one logaddexp
def logistic_loss(o, y):
    margin = (2 * y - 1) * o
    return torch.logaddexp(-margin, torch.zeros_like(margin))

# %% right logistic_loss: labels as signs, one logaddexp of the margin
def logistic_loss(o, y):
    margin = (2 * y - 1) * o
    return torch.logaddexp(o.new_zeros(o.shape), -margin)

# %% right logistic_loss: flips the score by the label, then one logaddexp
def logistic_loss(o, y):
    against = (1 - 2 * y) * o
    return torch.logaddexp(against, against.new_zeros(against.shape))

# %% right logistic_loss: logsumexp over two stacked scores, with the sign set by the label
def logistic_loss(o, y):
    against = (1 - 2 * y) * o
    return torch.stack([torch.zeros_like(o), against]).logsumexp(dim=0)

# %% right logistic_loss: logsumexp of zero and the signed score
def logistic_loss(o, y):
    against = o * (1 - 2 * y)
    return torch.stack([torch.zeros_like(against), against]).logsumexp(0)

# %% right logistic_loss: turns the label into a sign
def logistic_loss(o, y):
    margin = (2 * y - 1) * o
    return torch.logaddexp(o.new_zeros(()), -margin)

# %% right logistic_loss: flips the score's sign by the label
def logistic_loss(o, y):
    signed = (1 - 2 * y) * o
    return torch.logaddexp(signed, o.new_zeros(o.shape))

# %% right logistic_loss: flips the score's sign by the label
def logistic_loss(o, y):
    margin = (2 * y - 1) * o
    return torch.logaddexp(-margin, torch.zeros_like(o))

# %% right logistic_loss: flips the score's sign by the label
def logistic_loss(o, y):
    signed = (1 - 2 * y) * o
    return torch.logaddexp(signed, torch.zeros_like(signed))

# %% right logistic_loss: flips the score's sign by the label
def logistic_loss(o, y):
    return torch.logaddexp(o.new_zeros(()), (1 - 2 * y) * o)

# %% wrong logistic_loss capped: clips the probability, so the loss is capped and its gradient zero when the model is badly wrong
def logistic_loss(o, y):
    eps = 1e-7
    y_pred = torch.clip(sigmoid(o), eps, 1 - eps)
    return -(y * torch.log(y_pred) + (1 - y) * torch.log(1 - y_pred))

# %% wrong logistic_loss overflow: exp(o) overflows for large scores
def logistic_loss(o, y):
    return torch.log1p(torch.exp(o)) - y * o

# %% wrong logistic_loss wrong-fill: passes ones to logaddexp, which gives log(e + exp(o))
def logistic_loss(o, y):
    one = torch.ones_like(o)
    return torch.logaddexp(one, o) - o * y

# %% wrong logistic_loss reduced-too-early+plus-minus-labels: TWO uses the formula for labels of -1 and 1; and returns the mean instead of each loss
def logistic_loss(o, y):
    losses = torch.logaddexp(torch.zeros(len(o)), -y * o)
    return losses.mean()

# %% wrong logistic_loss capped: forms the probability with an epsilon, which caps the loss
def logistic_loss(o, y):
    eps = 1e-7
    p = sigmoid(o)
    return -(y * torch.log(p + eps) + (1 - y) * torch.log(1 - p + eps))

# %% wrong logistic_loss wrong-fill: gives logaddexp ones where it needs zeros
def logistic_loss(o, y):
    one = torch.ones_like(o)
    return torch.logaddexp(one, o) - y * o

# %% wrong logistic_loss labels-swapped: the two labels' terms are swapped
def logistic_loss(o, y):
    zero = torch.zeros_like(o)
    loss_if_yes = torch.logaddexp(zero, o)
    loss_if_no = torch.logaddexp(zero, -o)
    return torch.where(y == 1, loss_if_yes, loss_if_no)

# %% wrong logistic_loss reduced: TWO log1p of exp overflows; and it returns the mean
def logistic_loss(o, y):
    losses = torch.log1p(torch.exp(o)) - o * y
    return losses.sum() / len(y)

# %% wrong logistic_loss capped: forms the probability and adds an epsilon, which caps the loss
def logistic_loss(o, y):
    """The loss of each example, from its score and its label."""
    eps = 1e-12
    p = sigmoid(o)
    return -(y * torch.log(p + eps) + (1 - y) * torch.log(1 - p + eps))

# %% wrong logistic_loss overflow: log1p(exp(o)) overflows for large scores
def logistic_loss(o, y):
    return torch.log1p(torch.exp(o)) - o * y

# %% wrong logistic_loss wrong-fill: gives logaddexp ones where the score of no is zero
def logistic_loss(o, y):
    one = torch.ones_like(o)
    loss_if_yes = torch.logaddexp(one, -o)
    loss_if_no = torch.logaddexp(one, o)
    return y * loss_if_yes + (1 - y) * loss_if_no

# %% wrong logistic_loss reduced-too-early+wrong-sign: TWO adds y * o instead of subtracting it; and returns the mean
def logistic_loss(o, y):
    lse = torch.logaddexp(torch.zeros_like(o), o)
    losses = lse + y * o
    return losses.mean()

# %% wrong logistic_loss capped: clips the probability, so the loss is capped when the model is badly wrong
def logistic_loss(o, y):
    p = sigmoid(o).clamp(1e-7, 1 - 1e-7)
    return -(y * p.log() + (1 - y) * (1 - p).log())

# %% wrong logistic_loss wrong-fill: gives logaddexp a 1 in place of the score 0
def logistic_loss(o, y):
    return torch.logaddexp(torch.ones_like(o), o) - y * o

# %% wrong logistic_loss gradient-not-finite: where hides the overflow in the value, but the gradient is nan
def logistic_loss(o, y):
    soft = torch.where(o > 30, o, torch.log1p(torch.exp(o)))
    return soft - o * y

# %% wrong logistic_loss labels-swapped: the two labels' cases are swapped
def logistic_loss(o, y):
    zero = torch.zeros_like(o)
    cost_yes = torch.logaddexp(zero, o)
    cost_no = torch.logaddexp(zero, -o)
    return torch.where(y == 1, cost_yes, cost_no)

# %% wrong logistic_loss reduced: TWO exp overflows for large scores; and sums over the examples
def logistic_loss(o, y):
    return torch.log(1 + o.exp()).sum() - o.dot(y)

# %% wrong logistic_loss plus-minus-labels: the formula for labels -1 and 1
def logistic_loss(o, y):
    return torch.logaddexp(torch.zeros_like(o), -y * o)

# %% wrong logistic_loss capped: clamps the scores against overflow
def logistic_loss(o, y):
    o = o.clamp(-50, 50)
    return torch.log1p(torch.exp(o)) - y * o

# %% wrong logistic_loss maximum-not-added: the stable formula without its max term
def logistic_loss(o, y):
    return torch.log1p(torch.exp(-o.abs())) - y * o

# %% wrong logistic_loss reduced: TWO forms the probability with an epsilon; and returns the mean
def logistic_loss(o, y):
    p = sigmoid(o)
    return -(y * torch.log(p + 1e-7) + (1 - y) * torch.log(1 - p + 1e-7)).mean()

# %% wrong logistic_loss capped: clips the probability as Keras does, which caps the loss and kills the gradient
def logistic_loss(o, y):
    eps = 1e-7
    p = torch.clamp(sigmoid(o), eps, 1 - eps)
    return -(y * torch.log(p) + (1 - y) * torch.log(1 - p))

# %% wrong logistic_loss not-a-tensor: passes the plain number 0 to logaddexp, as NumPy allows
def logistic_loss(o, y):
    if_yes = torch.logaddexp(0, -o)
    if_no = torch.logaddexp(0, o)
    return y * if_yes + (1 - y) * if_no

# %% wrong logistic_loss reduced+overflow: TWO log1p(exp(o)) overflows; returns the mean and not each loss
def logistic_loss(o, y):
    losses = torch.log1p(torch.exp(o)) - o * y
    return losses.mean()

# %% wrong logistic_loss overflow: log1p of exp overflows for large scores
def logistic_loss(o, y):
    softplus = torch.log1p(torch.exp(o))
    return softplus - o * y

# %% wrong logistic_loss reduced-too-early+labels-swapped: TWO the two labels' terms are swapped; returns the mean
def logistic_loss(o, y):
    zero = torch.zeros_like(o)
    pos = torch.logaddexp(zero, o)
    neg = torch.logaddexp(zero, -o)
    return torch.mean(y * pos + (1 - y) * neg)

# %% wrong logistic_loss capped: forms the probability and clamps it
def logistic_loss(o, y):
    p = sigmoid(o).clamp(1e-7, 1 - 1e-7)
    return -(y * torch.log(p) + (1 - y) * torch.log(1 - p))

# %% wrong logistic_loss reduced+overflow: TWO exp overflows for large scores; returns the mean
def logistic_loss(o, y):
    """The loss of each example, from its score and its label."""
    losses = torch.log(1 + torch.exp(o)) - y * o
    return losses.mean()

# %% wrong logistic_loss capped: forms the probability and clips it
def logistic_loss(o, y):
    p = torch.clamp(sigmoid(o), 1e-7, 1 - 1e-7)
    return -(y * torch.log(p) + (1 - y) * torch.log(1 - p))

# %% wrong logistic_loss reduced+overflow: TWO exp overflows; takes the mean
def logistic_loss(o, y):
    return (torch.log(1 + torch.exp(o)) - y * o).mean()

# %% right decide: a table of both expected costs, and argmin
def decide(p, false_alarm_cost, miss_cost):
    table = torch.stack([p * miss_cost, (1 - p) * false_alarm_cost], dim=1)
    return table.argmin(dim=1)

# %% right decide: argmin over the two expected costs, giving 0 or 1
def decide(p, false_alarm_cost, miss_cost):
    expected = torch.stack([p * miss_cost, (1 - p) * false_alarm_cost])
    return expected.argmin(dim=0)

# %% right decide: stacks both expected costs and takes the cheaper
def decide(p, false_alarm_cost, miss_cost):
    expected = torch.stack((p * miss_cost, (1 - p) * false_alarm_cost))
    return expected.argmin(dim=0)

# %% right decide: a table of both expected costs, and the cheaper one's index
def decide(p, false_alarm_cost, miss_cost):
    if_no, if_yes = p * miss_cost, (1 - p) * false_alarm_cost
    return torch.stack([if_no, if_yes]).argmin(dim=0)

# %% right decide: compares the log odds with the log of the cost ratio
def decide(p, false_alarm_cost, miss_cost):
    import math

    return (torch.logit(p) > math.log(false_alarm_cost / miss_cost)).long()

# %% right decide: stacks the two expected costs and takes the argmin
def decide(p, false_alarm_cost, miss_cost):
    return torch.stack([p * miss_cost, (1 - p) * false_alarm_cost]).argmin(0)

# %% right decide: threshold, returned as zeros and ones
def decide(p, false_alarm_cost, miss_cost):
    cutoff = false_alarm_cost / (false_alarm_cost + miss_cost)
    return torch.where(p > cutoff, 1, 0)

# %% right decide: argmin of the stacked expected costs
def decide(p, false_alarm_cost, miss_cost):
    say_no = p * miss_cost
    say_yes = (1 - p) * false_alarm_cost
    return torch.stack([say_no, say_yes]).argmin(0)

# %% right decide: a threshold, returning integers
def decide(p, false_alarm_cost, miss_cost):
    threshold = false_alarm_cost / (false_alarm_cost + miss_cost)
    return torch.where(p > threshold, 1, 0)

# %% right decide: compares the odds
def decide(p, false_alarm_cost, miss_cost):
    return (p / (1 - p) > false_alarm_cost / miss_cost).long()

# %% wrong decide costs-swapped: the two costs are swapped in the threshold
def decide(p, false_alarm_cost, miss_cost):
    cutoff = miss_cost / (miss_cost + false_alarm_cost)
    return p > cutoff

# %% wrong decide ratio-of-costs: compares the probability, not the odds, with the ratio of the costs
def decide(p, false_alarm_cost, miss_cost):
    ratio = false_alarm_cost / miss_cost
    return torch.where(p > ratio, 1, 0)

# %% wrong decide dearer-chosen: says yes where yes has the higher expected cost
def decide(p, false_alarm_cost, miss_cost):
    cost_yes = (1 - p) * false_alarm_cost
    cost_no = p * miss_cost
    return cost_yes > cost_no

# %% wrong decide list-result+costs-ignored: TWO ignores the costs and cuts at 0.5; and returns a list instead of a tensor
def decide(p, false_alarm_cost, miss_cost):
    answers = []
    for chance in p:
        answers.append(True if chance > 0.5 else False)
    return answers

# %% wrong decide ratio-of-costs: compares the probability with the odds threshold
def decide(p, false_alarm_cost, miss_cost):
    ratio = false_alarm_cost / miss_cost
    return torch.where(p >= ratio, 1, 0)

# %% wrong decide must-be-likelier: also demands that yes is the more probable class
def decide(p, false_alarm_cost, miss_cost):
    answers = []
    for prob in p.tolist():
        cost_yes = (1 - prob) * false_alarm_cost
        cost_no = prob * miss_cost
        answers.append(prob > 0.5 and cost_yes < cost_no)
    return torch.tensor(answers)

# %% wrong decide: TWO the false alarm's cost is not weighted by its probability; and it picks the higher cost
def decide(p, false_alarm_cost, miss_cost):
    EV_yes = false_alarm_cost
    EV_no = p * miss_cost
    return (EV_yes > EV_no).int()

# %% wrong decide costs-swapped: the threshold has the wrong cost on top
def decide(p, false_alarm_cost, miss_cost):
    """For each probability, whether to say yes."""
    threshold = miss_cost / (false_alarm_cost + miss_cost)
    return p > threshold

# %% wrong decide ratio-of-costs: compares the probability with the ratio of the costs, as if it were the odds
def decide(p, false_alarm_cost, miss_cost):
    return torch.where(p > false_alarm_cost / miss_cost, 1, 0)

# %% wrong decide tensor-as-condition: uses a Python if on the whole tensor
def decide(p, false_alarm_cost, miss_cost):
    cost_yes = (1 - p) * false_alarm_cost
    cost_no = p * miss_cost
    if cost_yes < cost_no:
        return True
    else:
        return False

# %% wrong decide list-result+dearer-chosen: TWO says yes where it costs more; and returns a Python list
def decide(p, false_alarm_cost, miss_cost):
    answers = []
    for prob in p.tolist():
        yes = false_alarm_cost * (1 - prob)
        no = miss_cost * prob
        answers.append(yes > no)
    return answers

# %% wrong decide ratio-of-costs: compares the probability, not the odds, with the ratio of the costs
def decide(p, false_alarm_cost, miss_cost):
    cutoff = false_alarm_cost / miss_cost
    return p.gt(cutoff)

# %% wrong decide ratio-of-costs: charges the false alarm in full, whatever the truth
def decide(p, false_alarm_cost, miss_cost):
    answers = [1 if false_alarm_cost < miss_cost * q else 0 for q in p.tolist()]
    return torch.tensor(answers)

# %% wrong decide must-be-likelier: also demands that yes is the more probable class
def decide(p, false_alarm_cost, miss_cost):
    cheaper = (1 - p) * false_alarm_cost < p * miss_cost
    return cheaper & (p > 0.5)

# %% wrong decide changes-input: writes the decisions into p itself, destroying the caller's probabilities
def decide(p, false_alarm_cost, miss_cost):
    t = false_alarm_cost / (false_alarm_cost + miss_cost)
    out = p
    out[p > t] = 1
    out[p <= t] = 0
    return out

# %% wrong decide list-result+costs-swapped: TWO the threshold has the wrong cost on top; and returns a list, not a tensor
def decide(p, false_alarm_cost, miss_cost):
    t = miss_cost / (miss_cost + false_alarm_cost)
    return [q > t for q in p.tolist()]

# %% wrong decide ratio-of-costs: the ratio of the costs as a threshold on p
def decide(p, false_alarm_cost, miss_cost):
    return p > false_alarm_cost / miss_cost

# %% wrong decide ratio-of-costs: charges a false alarm even when yes is right
def decide(p, false_alarm_cost, miss_cost):
    cost_yes = torch.full_like(p, false_alarm_cost)
    cost_no = p * miss_cost
    return cost_yes < cost_no

# %% wrong decide: argmin gives 0 for yes [effect dearer-chosen]
def decide(p, false_alarm_cost, miss_cost):
    return torch.stack([(1 - p) * false_alarm_cost, p * miss_cost]).argmin(0)

# %% wrong decide tensor-as-condition: a Python if on a whole tensor
def decide(p, false_alarm_cost, miss_cost):
    if (1 - p) * false_alarm_cost < p * miss_cost:
        return torch.ones_like(p)
    return torch.zeros_like(p)

# %% wrong decide list-result+costs-swapped: TWO the costs are swapped; and it returns a list
def decide(p, false_alarm_cost, miss_cost):
    return [chance > miss_cost / (miss_cost + false_alarm_cost) for chance in p.tolist()]

# %% wrong decide ratio-of-costs: the threshold is the ratio of the two costs
def decide(p, false_alarm_cost, miss_cost):
    threshold = false_alarm_cost / miss_cost
    return p > threshold

# %% wrong decide probabilities-swapped: pairs each cost with the probability of the other outcome
def decide(p, false_alarm_cost, miss_cost):
    cost_yes = p * false_alarm_cost
    cost_no = (1 - p) * miss_cost
    return cost_yes < cost_no

# %% wrong decide list-result+dearer-chosen: TWO says yes where it costs more; returns a list and not a tensor
def decide(p, false_alarm_cost, miss_cost):
    answers = []
    for q in p.tolist():
        answers.append((1 - q) * false_alarm_cost > q * miss_cost)
    return answers

# %% wrong decide tensor-as-condition: Python if on a whole tensor
def decide(p, false_alarm_cost, miss_cost):
    if (1 - p) * false_alarm_cost < p * miss_cost:
        return torch.ones_like(p)
    else:
        return torch.zeros_like(p)

# %% wrong decide costs-swapped: the two costs are swapped in the threshold
def decide(p, false_alarm_cost, miss_cost):
    threshold = miss_cost / (false_alarm_cost + miss_cost)
    return p > threshold

# %% wrong decide costs-swapped: the two costs are swapped
def decide(p, false_alarm_cost, miss_cost):
    cost_yes = (1 - p) * miss_cost
    cost_no = p * false_alarm_cost
    return cost_yes < cost_no

# %% wrong decide costs-swapped: the two costs are swapped
def decide(p, false_alarm_cost, miss_cost):
    return p > miss_cost / (false_alarm_cost + miss_cost)

# %% right cheapest_actions: broadcasts and sums over the classes
def cheapest_actions(P, costs):
    expected = (P[:, :, None] * costs[None, :, :]).sum(axis=1)
    return expected.min(dim=1).indices

# %% right cheapest_actions: broadcasting and a sum over the classes
def cheapest_actions(P, costs):
    weighted = P.unsqueeze(2) * costs.unsqueeze(0)
    _, action = weighted.sum(dim=1).min(dim=1)
    return action

# %% right cheapest_actions: broadcasts and sums over the classes
def cheapest_actions(P, costs):
    weighted = P.unsqueeze(2) * costs.unsqueeze(0)  # (n, q, k)
    return weighted.sum(dim=1).min(dim=1).indices

# %% right cheapest_actions: one weighted sum for each action
def cheapest_actions(P, costs):
    per_action = [(P * column).sum(1) for column in costs.unbind(1)]
    return torch.stack(per_action).min(0).indices

# %% right cheapest_actions: broadcasts, and sorts the actions
def cheapest_actions(P, costs):
    return (P[:, :, None] * costs[None]).sum(1).argsort(dim=1, stable=True)[:, 0]

# %% right cheapest_actions: broadcasting and a sum
def cheapest_actions(P, costs):
    expected = (P.unsqueeze(2) * costs.unsqueeze(0)).sum(dim=1)
    return expected.min(dim=1).indices

# %% wrong cheapest_actions likeliest-class-only: takes the cheapest action for the most probable class only
def cheapest_actions(P, costs):
    likely = P.argmax(dim=1)
    return costs[likely].argmin(dim=1)

# %% wrong cheapest_actions transpose-misplaced: multiplies by the transposed cost matrix
def cheapest_actions(P, costs):
    return torch.argmin(P.mm(costs.t()), 1)

# %% wrong cheapest_actions costs-returned: returns the lowest expected costs instead of their indices
def cheapest_actions(P, costs):
    E = P @ costs
    best, _ = torch.min(E, 1)
    return best

# %% wrong cheapest_actions dearest-chosen: TWO takes argmax instead of argmin; and keeps a column of shape (n, 1) [effect result-shape]
def cheapest_actions(P, costs):
    risk = torch.matmul(P, costs)
    return risk.argmax(dim=-1, keepdim=True)

# %% wrong cheapest_actions missing-transpose: reads the cost table transposed
def cheapest_actions(P, costs):
    risk = torch.einsum("nq,kq->nk", P, costs)
    return risk.argmin(-1)

# %% wrong cheapest_actions actions-left-out: tries only as many actions as there are classes
def cheapest_actions(P, costs):
    n, q = P.shape
    chosen = torch.zeros(n, dtype=torch.long)
    for i in range(n):
        options = [float((P[i] * costs[:, j]).sum()) for j in range(q)]
        chosen[i] = options.index(min(options))
    return chosen

# %% wrong cheapest_actions wrong-variable: TWO applies softmax to what are probabilities already; and returns the costs instead of the indices
def cheapest_actions(P, costs):
    probs = F.softmax(P, dim=1)
    exp_cost = torch.mm(probs, costs)
    return torch.min(exp_cost, 1)[0]

# %% wrong cheapest_actions likeliest-class-only: picks the cheapest action for the most probable class only
def cheapest_actions(P, costs):
    """For each row of probabilities, the action with the lowest expected cost."""
    likely = P.argmax(dim=1)
    return costs[likely].argmin(dim=1)

# %% wrong cheapest_actions transpose-misplaced: transposes the costs
def cheapest_actions(P, costs):
    expected_cost = torch.matmul(P, costs.T)
    return torch.argmin(expected_cost, dim=-1)

# %% wrong cheapest_actions costs-returned: returns the lowest costs, not the actions
def cheapest_actions(P, costs):
    best, _ = torch.min(P @ costs, 1)
    return best

# %% wrong cheapest_actions wrong-axis+dearest-chosen: TWO argmax instead of argmin; and along the examples instead of the actions
def cheapest_actions(P, costs):
    E = P.mm(costs)
    return E.argmax(axis=0)

# %% wrong cheapest_actions likeliest-class-only: takes the cheapest action for the most probable class
def cheapest_actions(P, costs):
    best_for_class = costs.argmin(dim=1)
    return best_for_class[P.argmax(dim=1)]

# %% wrong cheapest_actions actions-left-out: considers only as many actions as there are classes
def cheapest_actions(P, costs):
    n, q = P.shape
    chosen = []
    for i in range(n):
        expected = [float((P[i] * costs[:, j]).sum()) for j in range(q)]
        chosen.append(expected.index(min(expected)))
    return torch.tensor(chosen)

# %% wrong cheapest_actions extra-softmax: applies softmax to rows that are probabilities already
def cheapest_actions(P, costs):
    return torch.argmin(F.softmax(P, dim=1) @ costs, dim=1)

# %% wrong cheapest_actions largest-term-only: takes the largest weighted cost of each action instead of their sum
def cheapest_actions(P, costs):
    risk = P[:, :, None] * costs[None, :, :]
    return risk.amax(dim=1).argmin(dim=1)

# %% wrong cheapest_actions largest-or-smallest: TWO takes the highest expected cost; and numbers the actions from 1
def cheapest_actions(P, costs):
    _, idx = torch.max(P.mm(costs), 1)
    return idx + 1

# %% wrong cheapest_actions likeliest-class-only: the cheapest action for the most probable class
def cheapest_actions(P, costs):
    return costs[P.argmax(1)].argmin(1)

# %% wrong cheapest_actions extra-softmax: applies softmax to probabilities
def cheapest_actions(P, costs):
    return (P.softmax(1) @ costs).argmin(1)

# %% wrong cheapest_actions costs-returned: returns the lowest cost, not its index
def cheapest_actions(P, costs):
    best, _ = torch.min(P @ costs, dim=1)
    return best

# %% wrong cheapest_actions actions-left-out: looks only at as many actions as there are classes
def cheapest_actions(P, costs):
    return torch.stack([P @ costs[:, j] for j in range(len(costs))], 1).argmin(1)

# %% wrong cheapest_actions wrong-axis+dearest-chosen: TWO argmax; and along the examples
def cheapest_actions(P, costs):
    return (P @ costs).argmax(dim=0)

# %% wrong cheapest_actions wrong-variable: applies softmax to rows that are probabilities already
def cheapest_actions(P, costs):
    probs = F.softmax(P, dim=-1)
    return torch.argmin(probs @ costs, dim=-1)

# %% wrong cheapest_actions transpose-misplaced+dearest-chosen: TWO transposes the costs; takes the argmax
def cheapest_actions(P, costs):
    E = torch.matmul(P, costs.T)
    return E.argmax(axis=1)

# %% wrong cheapest_actions missing-transpose: reads costs as action by class
def cheapest_actions(P, costs):
    return torch.einsum("nq,kq->nk", P, costs).argmin(1)

# %% wrong cheapest_actions wrong-axis+dearest-chosen: TWO argmax out of habit; reduces over the examples
def cheapest_actions(P, costs):
    expected = torch.mm(P, costs)
    return expected.argmax(axis=0)

# %% wrong cheapest_actions transpose-misplaced+dearest-chosen: TWO costs transposed; argmax in place of argmin
def cheapest_actions(P, costs):
    expected = P @ costs.T
    return torch.argmax(expected, dim=1)

# %% wrong cheapest_actions dearest-chosen: takes the highest expected cost instead of the lowest
def cheapest_actions(P, costs):
    expected = P @ costs
    return torch.argmax(expected, dim=1)

# %% wrong cheapest_actions wrong-axis+dearest-chosen: TWO argmax in place of argmin; over the examples' axis
def cheapest_actions(P, costs):
    return (P @ costs).argmax(0)

# %% right laplace_prior_steps: lambda as the ratio of the two coefficients
def laplace_prior_steps(tau, B, sigma, n, L):
    on_data, on_prior = n / sigma**2, 1 / tau
    return on_data * L + on_prior * B, on_prior / on_data

# %% right laplace_prior_steps: lambda as the ratio of two derivatives
def laplace_prior_steps(tau, B, sigma, n, L):
    objective = (n * tau * L + sigma**2 * B) / (tau * sigma**2)
    return objective, sympy.simplify(objective.diff(B) / objective.diff(L))

# %% right laplace_prior_steps: lambda as the ratio of the two coefficients
def laplace_prior_steps(tau, B, sigma, n, L):
    data_weight, prior_weight = n / sigma**2, 1 / tau
    return data_weight * L + prior_weight * B, prior_weight / data_weight

# %% right laplace_prior_steps: names the two coefficients and takes their ratio
def laplace_prior_steps(tau, B, sigma, n, L):
    coef = {L: n * sigma**-2, B: tau**-1}
    return sum(symbol * c for symbol, c in coef.items()), coef[B] / coef[L]

# %% right laplace_prior_steps: reads lambda off as a ratio of derivatives
def laplace_prior_steps(tau, B, sigma, n, L):
    objective = (n * L * tau + B * sigma**2) / (tau * sigma**2)
    return objective, sympy.simplify(objective.diff(B) / objective.diff(L))

# %% right laplace_prior_steps: lets SymPy read off lambda
def laplace_prior_steps(tau, B, sigma, n, L):
    goal = n * L / sigma**2 + B / tau
    return goal, sympy.simplify(goal.diff(B) / goal.diff(L))

# %% wrong laplace_prior_steps half-twice: halves the data term again although L holds the half
def laplace_prior_steps(tau, B, sigma, n, L):
    objective = n * L / (2 * sigma**2) + B / tau
    lam = 2 * sigma**2 / (n * tau)
    return objective, lam

# %% wrong laplace_prior_steps normal-prior: squares tau, as for the normal prior
def laplace_prior_steps(tau, B, sigma, n, L):
    return n / sigma**2 * L + B / tau**2, sigma**2 / (n * tau**2)

# %% wrong laplace_prior_steps upside-down: lambda is upside down
def laplace_prior_steps(tau, B, sigma, n, L):
    step1 = B / tau + L * n / sigma**2
    step2 = n * tau / sigma**2
    return step1, step2

# %% wrong laplace_prior_steps constants-kept+no-n: TWO treats L as a sum, so n is missing; and keeps the constant log(2 tau)
def laplace_prior_steps(tau, B, sigma, n, L):
    likelihood = L / sigma**2
    prior = sympy.log(2 * tau) + B / tau
    return likelihood + prior, sigma**2 / tau

# %% wrong laplace_prior_steps half-twice: halves the loss a second time, and carries that on
def laplace_prior_steps(tau, B, sigma, n, L):
    likelihood_part = n * L / (2 * sigma**2)
    prior_part = B / tau
    return likelihood_part + prior_part, 2 * sigma**2 / (n * tau)

# %% wrong laplace_prior_steps normal-prior: keeps the normal prior's tau squared
def laplace_prior_steps(tau, B, sigma, n, L):
    step1 = n / sigma**2 * L + B / tau**2
    step2 = sigma**2 / (n * tau**2)
    return step1, step2

# %% wrong laplace_prior_steps brackets: missing brackets multiply lambda by tau
def laplace_prior_steps(tau, B, sigma, n, L):
    post = L * n / sigma**2 + B / tau
    lam = sigma**2 / n * tau
    return [post, lam]

# %% wrong laplace_prior_steps half-twice: halves L again although it has its half
def laplace_prior_steps(tau, B, sigma, n, L):
    """What we minimise, and lambda."""
    objective = n * L / (2 * sigma**2) + B / tau
    lam = 2 * sigma**2 / (n * tau)
    return objective, lam

# %% wrong laplace_prior_steps brackets: missing brackets put tau in the numerator of lambda
def laplace_prior_steps(tau, B, sigma, n, L):
    step1 = (n / sigma**2) * L + (1 / tau) * B
    step2 = sigma**2 / n * tau
    return step1, step2

# %% wrong laplace_prior_steps constants-kept+no-n: TWO keeps a constant term of the prior; and lambda lacks the n
def laplace_prior_steps(tau, B, sigma, n, L):
    likelihood = n * L / sigma**2
    prior = B / tau + sympy.log(2 * tau)
    return likelihood + prior, sigma**2 / tau

# %% wrong laplace_prior_steps normal-prior: keeps the normal prior's 2 tau squared
def laplace_prior_steps(tau, B, sigma, n, L):
    J = n * L / sigma**2 + B / (2 * tau**2)
    return J, sigma**2 / (2 * n * tau**2)

# %% wrong laplace_prior_steps no-n: treats L as a sum, so n is missing
def laplace_prior_steps(tau, B, sigma, n, L):
    data_term, prior_term = L / sigma**2, B / tau
    return data_term + prior_term, sigma**2 / tau

# %% wrong laplace_prior_steps half-as-for-decay: solves for lambda / 2, as in chapter 05
def laplace_prior_steps(tau, B, sigma, n, L):
    J = n * L / sigma**2 + B / tau
    return J, 2 * J.coeff(B) / J.coeff(L)

# %% wrong laplace_prior_steps constants-kept: keeps a term that does not depend on the weights
def laplace_prior_steps(tau, B, sigma, n, L):
    prior = sympy.log(2 * tau) + B / tau
    return n / sigma**2 * L + prior, sigma**2 / (n * tau)

# %% wrong laplace_prior_steps sign+deviation-not-squared: TWO the prior's term has the wrong sign; and sigma is not squared
def laplace_prior_steps(tau, B, sigma, n, L):
    return n * L / sigma - B / tau, sigma / (n * tau)

# %% wrong laplace_prior_steps half-in-prior: moves the density's 2 into the exponent
def laplace_prior_steps(tau, B, sigma, n, L):
    return n * L / sigma**2 + B / (2 * tau), sigma**2 / (2 * n * tau)

# %% wrong laplace_prior_steps deviation-not-squared: treats the noise as Laplace too, so sigma is not squared
def laplace_prior_steps(tau, B, sigma, n, L):
    return n * L / sigma + B / tau, sigma / (n * tau)

# %% wrong laplace_prior_steps constants-kept: keeps the prior's constant
def laplace_prior_steps(tau, B, sigma, n, L):
    return n * L / sigma**2 + B / tau + sympy.log(2 * tau), sigma**2 / (n * tau)

# %% wrong laplace_prior_steps brackets: no brackets around lambda's denominator
def laplace_prior_steps(tau, B, sigma, n, L):
    return n * L / sigma**2 + B / tau, sigma**2 / n * tau

# %% wrong laplace_prior_steps normal-prior+no-n: TWO tau is squared; and n is missing
def laplace_prior_steps(tau, B, sigma, n, L):
    return L / sigma**2 + B / tau**2, sigma**2 / tau**2

# %% wrong laplace_prior_steps rescaled: step 1 is already divided by n / sigma squared, so it is not minus the log posterior
def laplace_prior_steps(tau, B, sigma, n, L):
    lam = sigma**2 / (n * tau)
    return L + lam * B, lam

# %% wrong laplace_prior_steps normal-prior+no-n: TWO forgets the factor n on the mean loss; squares tau as for the normal prior
def laplace_prior_steps(tau, B, sigma, n, L):
    likelihood = L / sigma**2
    prior = B / tau**2
    return likelihood + prior, sigma**2 / tau**2

# %% wrong laplace_prior_steps half-twice: counts the half again although L includes it
def laplace_prior_steps(tau, B, sigma, n, L):
    objective = n * L / (2 * sigma**2) + B / tau
    return objective, 2 * sigma**2 / (n * tau)

# %% wrong laplace_prior_steps no-n: treats L as the summed loss and loses n
def laplace_prior_steps(tau, B, sigma, n, L):
    return L / sigma**2 + B / tau, sigma**2 / tau

# %% wrong laplace_prior_steps normal-prior+upside-down: TWO tau squared carried over from the Gaussian prior; lambda is inverted
def laplace_prior_steps(tau, B, sigma, n, L):
    step1 = (n / sigma**2) * L + B / tau**2
    step2 = (n / sigma**2) / (1 / tau**2)
    return step1, step2

# %% wrong laplace_prior_steps normal-prior: tau squared, copied from the Gaussian prior
def laplace_prior_steps(tau, B, sigma, n, L):
    """What we minimise, and lambda."""
    return n * L / sigma**2 + B / tau**2, sigma**2 / (n * tau**2)

# %% wrong laplace_prior_steps brackets: missing brackets put tau in lambda's numerator
def laplace_prior_steps(tau, B, sigma, n, L):
    objective = n / sigma**2 * L + B / tau
    lam = sigma**2 / n * tau
    return objective, lam

# %% wrong laplace_prior_steps normal-prior: keeps the Gaussian prior's two tau squared
def laplace_prior_steps(tau, B, sigma, n, L):
    total = n / sigma**2 * L + B / (2 * tau**2)
    return total, sigma**2 / (2 * n * tau**2)

# %% wrong laplace_prior_steps upside-down: lambda is upside down
def laplace_prior_steps(tau, B, sigma, n, L):
    step1 = n * L / sigma**2 + B / tau
    lam = n * tau / sigma**2
    return step1, lam

# %% wrong laplace_prior_steps half-twice: halves L again in step 1
def laplace_prior_steps(tau, B, sigma, n, L):
    return n * L / (2 * sigma**2) + B / tau, 2 * sigma**2 / (n * tau)

# %% right soft_threshold: z minus its clipped self
def soft_threshold(z, t):
    return z - z.clip(-t, t)

# %% right soft_threshold: z minus its clipped self
def soft_threshold(z, t):
    return z - torch.clip(z, -t, t)

# %% right soft_threshold: the median of three candidates
def soft_threshold(z, t):
    return torch.stack([z - t, torch.zeros_like(z), z + t]).median(dim=0).values

# %% right soft_threshold: subtracts the clamped part
def soft_threshold(z, t):
    return z - z.clamp(min=-t, max=t)

# %% right soft_threshold: subtracts the clamped value
def soft_threshold(z, t):
    return z - z.clamp(-t, t)

# %% wrong soft_threshold large-ones-kept: a hard threshold, which does not shrink the large entries
def soft_threshold(z, t):
    w = z.clone()
    w[abs(z) <= t] = 0
    return w

# %% wrong soft_threshold crosses-zero: does not stop at zero, so small entries cross to the other sign
def soft_threshold(z, t):
    return z - t * torch.sign(z)

# %% wrong soft_threshold negative-ones-pushed-away: the negative branch subtracts t instead of adding it
def soft_threshold(z, t):
    return torch.where(z > t, z - t, torch.where(z < -t, z - t, torch.zeros_like(z)))

# %% wrong soft_threshold negative-ones-lost+other-threshold: TWO loses the sign of z; and shrinks by t / 2 instead of t
def soft_threshold(z, t):
    size = torch.abs(z) - t / 2
    return torch.clamp(size, min=0)

# %% wrong soft_threshold large-ones-kept: a hard threshold that does not shrink what is left
def soft_threshold(z, t):
    w = z.clone()
    w[z.abs() <= t] = 0
    return w

# %% wrong soft_threshold too-early: the three cases are applied one after another to entries that have changed
def soft_threshold(z, t):
    w = z.clone()
    w[w > t] -= t
    w[w < -t] += t
    w[(w >= -t) & (w <= t)] = 0
    return w

# %% wrong soft_threshold negative-ones-lost+other-threshold: TWO loses the sign; and thresholds at t / 2
def soft_threshold(z, t):
    magnitude = torch.abs(z) - t / 2
    return torch.maximum(magnitude, torch.zeros_like(z))

# %% wrong soft_threshold large-ones-kept: hard threshold, the surviving entries are not shrunk
def soft_threshold(z, t):
    """For each entry of z, the w that minimises (w - z)² / 2 + t |w|."""
    return torch.where(z.abs() > t, z, torch.zeros_like(z))

# %% wrong soft_threshold negative-ones-pushed-away: negative entries move away from zero
def soft_threshold(z, t):
    w = torch.zeros_like(z)
    pos = z > t
    neg = z < -t
    w[pos] = z[pos] - t
    w[neg] = z[neg] - t
    return w

# %% wrong soft_threshold too-early: tests for the dead zone after shrinking, so entries up to 2t become zero
def soft_threshold(z, t):
    w = z.clone()
    w[z > t] -= t
    w[z < -t] += t
    w[w.abs() <= t] = 0
    return w

# %% wrong soft_threshold negative-ones-lost+other-threshold: TWO loses the sign; and shrinks by t / 2
def soft_threshold(z, t):
    size = torch.abs(z) - t / 2
    return size.clamp(min=0)

# %% wrong soft_threshold too-early: the masks are taken from the changing result, so shrunk values are zeroed too
def soft_threshold(z, t):
    w = z.clone()
    w[w > t] -= t
    w[w < -t] += t
    w[w.abs() <= t] = 0
    return w

# %% wrong soft_threshold large-ones-kept: zeroes the small entries without shrinking the others
def soft_threshold(z, t):
    return z * (abs(z) > t)

# %% wrong soft_threshold wrong-sign: the negative case is tested against t instead of -t
def soft_threshold(z, t):
    def one(v):
        if v > t:
            return v - t
        elif v < t:
            return v + t
        return 0.0

    return torch.tensor([one(v) for v in z.flatten().tolist()], dtype=z.dtype).reshape(z.shape)

# %% wrong soft_threshold zero-by-zero: the shrink factor is 0/0 where z and t are both zero
def soft_threshold(z, t):
    return z * (1 - t / z.abs()).clamp(min=0)

# %% wrong soft_threshold negative-ones-lost+other-threshold: TWO shrinks by t / 2; and loses the sign
def soft_threshold(z, t):
    return torch.maximum(z.abs() - t / 2, torch.zeros_like(z))

# %% wrong soft_threshold small-ones-kept: leaves the small entries as they were
def soft_threshold(z, t):
    w = z.clone()
    w[z > t] -= t
    w[z < -t] += t
    return w

# %% wrong soft_threshold negative-ones-pushed-away: subtracts t on the negative side too
def soft_threshold(z, t):
    return torch.where(z.abs() > t, z - t, torch.zeros_like(z))

# %% wrong soft_threshold wrong-sign: the second condition is z < t in place of z < -t
def soft_threshold(z, t):
    return torch.where(z > t, z - t, torch.where(z < t, z + t, torch.zeros_like(z)))

# %% wrong soft_threshold negative-ones-lost+other-threshold: TWO the threshold is halved; and the sign is lost
def soft_threshold(z, t):
    return (z.abs() - t / 2).clamp(min=0)

# %% wrong soft_threshold large-ones-kept: a hard threshold, which does not shrink what it keeps
def soft_threshold(z, t):
    return torch.where(z.abs() > t, z, torch.zeros_like(z))

# %% wrong soft_threshold negative-ones-lost+crosses-zero: TWO loses the sign; does not stop at zero
def soft_threshold(z, t):
    shrunk = torch.abs(z) - t
    return shrunk

# %% wrong soft_threshold negative-ones-pushed-away+changes-input: TWO the negative branch subtracts t; writes into z
def soft_threshold(z, t):
    big, small = z > t, z < -t
    z[big] = z[big] - t
    z[small] = z[small] - t
    z[~(big | small)] = 0.0
    return z

# %% wrong soft_threshold number-as-axis: torch.max with 0 reads it as an axis
def soft_threshold(z, t):
    return torch.sign(z) * torch.max(z.abs() - t, 0)

# %% wrong soft_threshold negative-ones-lost: negative entries are all set to zero
def soft_threshold(z, t):
    """For each entry of z, the w that minimises (w - z)² / 2 + t |w|."""
    return torch.clamp(z - t, min=0)

# %% wrong soft_threshold large-ones-kept: hard thresholding, which does not shrink what it keeps
def soft_threshold(z, t):
    return torch.where(z.abs() > t, z, 0.0)

# %% wrong soft_threshold not-a-tensor: torch.maximum with a number, as np.maximum allows
def soft_threshold(z, t):
    return torch.sign(z) * torch.maximum(z.abs() - t, 0)

# %% right lasso_step: autograd on copies of the parameters
def lasso_step(X, y, w, b, lr, strength):
    w0, b0 = w.clone().requires_grad_(True), b.clone().requires_grad_(True)
    (0.5 * F.mse_loss(X @ w0 + b0, y)).backward()
    return soft_threshold(w - lr * w0.grad, lr * strength), b - lr * b0.grad

# %% right lasso_step: autograd on copies, results detached
def lasso_step(X, y, w, b, lr, strength):
    w0, b0 = (t.detach().clone().requires_grad_(True) for t in (w, b))
    (0.5 * F.mse_loss(X @ w0 + b0, y)).backward()
    return soft_threshold(w - lr * w0.grad, lr * strength), b - lr * b0.grad

# %% right lasso_step: autograd on detached copies
def lasso_step(X, y, w, b, lr, strength):
    leaves = [t.detach().clone().requires_grad_(True) for t in (w, b)]
    half_mse = F.mse_loss(X @ leaves[0] + leaves[1], y) / 2
    gw, gb = torch.autograd.grad(half_mse, leaves)
    return soft_threshold(w - lr * gw, lr * strength), b - lr * gb

# %% right lasso_step: one stacked parameter vector with a design matrix
def lasso_step(X, y, w, b, lr, strength):
    A = torch.hstack([torch.ones_like(y), X])
    theta = torch.vstack([b, w])
    theta = theta + lr / len(A) * A.T @ (y - A @ theta)
    return soft_threshold(theta[1:], lr * strength), theta[0]

# %% right lasso_step: torch.func.grad of the mean loss
def lasso_step(X, y, w, b, lr, strength):
    dw, db = torch.func.grad(lambda u, c: (X @ u + c - y).square().mean() / 2, argnums=(0, 1))(w, b)
    return soft_threshold(w - lr * dw, strength * lr), b - lr * db

# %% right lasso_step: autograd on copies
def lasso_step(X, y, w, b, lr, strength):
    w0, b0 = w.clone().requires_grad_(True), b.clone().requires_grad_(True)
    (F.mse_loss(X @ w0 + b0, y) / 2).backward()
    return soft_threshold(w - lr * w0.grad, lr * strength), b - lr * b0.grad

# %% right lasso_step: autograd on copies
def lasso_step(X, y, w, b, lr, strength):
    w_, b_ = w.clone().requires_grad_(True), b.clone().requires_grad_(True)
    (0.5 * F.mse_loss(X @ w_ + b_, y)).backward()
    return soft_threshold(w - lr * w_.grad, strength * lr), b - lr * b_.grad

# %% right lasso_step: autograd on tracked copies
def lasso_step(X, y, w, b, lr, strength):
    w1, b1 = w.clone().requires_grad_(), b.clone().requires_grad_()
    (F.mse_loss(X @ w1 + b1, y) / 2).backward()
    return soft_threshold(w - lr * w1.grad, strength * lr), b - lr * b1.grad

# %% right lasso_step: autograd on copies
def lasso_step(X, y, w, b, lr, strength):
    w1, b1 = w.clone().requires_grad_(), b.clone().requires_grad_()
    (F.mse_loss(X @ w1 + b1, y) / 2).backward()
    return soft_threshold(w - lr * w1.grad, lr * strength), b - lr * b1.grad

# %% wrong lasso_step threshold-without-rate: the threshold is strength instead of lr times strength
def lasso_step(X, y, w, b, lr, strength):
    m = X.shape[0]
    err = X @ w + b - y
    z = w - (lr / m) * X.T @ err
    return soft_threshold(z, strength), b - lr * err.mean()

# %% wrong lasso_step bias-from-new-weights: computes the bias's gradient with the new weights instead of the old
def lasso_step(X, y, w, b, lr, strength):
    w = w - lr * X.t() @ (X @ w + b - y) / len(y)
    w = soft_threshold(w, lr * strength)
    b = b - lr * torch.mean(X @ w + b - y)
    return w, b

# %% wrong lasso_step changes-input: -= changes the caller's w and b
def lasso_step(X, y, w, b, lr, strength):
    residual = X @ w + b - y
    dw = (X * residual).mean(axis=0).reshape(-1, 1)
    db = residual.mean(axis=0)
    w -= lr * dw
    b -= lr * db
    return soft_threshold(w, strength * lr), b

# %% wrong lasso_step summed+bias-penalised: TWO sums the gradients instead of averaging them; and thresholds the bias too
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    t = lr * strength
    new_w = soft_threshold(w - lr * (X.T @ r), t)
    new_b = soft_threshold(b - lr * r.sum(0), t)
    return new_w, new_b

# %% wrong lasso_step penalty-twice: the penalty is in the gradient step as well as in the threshold
def lasso_step(X, y, w, b, lr, strength):
    n = X.shape[0]
    residual = X @ w + b - y
    grad_w = X.T @ residual / n + strength * w.sign()
    grad_b = residual.mean(0)
    z = w - lr * grad_w
    return soft_threshold(z, lr * strength), b - lr * grad_b

# %% wrong lasso_step bias-from-new-weights: the bias's gradient is taken at the new weights
def lasso_step(X, y, w, b, lr, strength):
    def err():
        return X.mm(w) + b - y

    w = w - lr * X.t().mm(err()) / len(y)
    w = soft_threshold(w, strength * lr)
    b = b - lr * err().mean()
    return w, b

# %% wrong lasso_step changes-input: updates the arguments in place
def lasso_step(X, y, w, b, lr, strength):
    m = len(X)
    dz = torch.matmul(X, w) + b - y
    dw = (1 / m) * torch.matmul(X.T, dz)
    db = (1 / m) * torch.sum(dz)
    w -= lr * dw
    b -= lr * db
    return soft_threshold(w, lr * strength), b

# %% wrong lasso_step threshold-without-rate+bias-penalised: TWO the threshold is not multiplied by the learning rate; and the bias is thresholded too
def lasso_step(X, y, w, b, lr, strength):
    e = X @ w + b - y
    grads = (X * e).mean(0).unsqueeze(1), e.mean(0)
    new_w, new_b = [soft_threshold(p - lr * g, strength) for p, g in zip((w, b), grads)]
    return new_w, new_b

# %% wrong lasso_step threshold-without-rate: the threshold is not multiplied by the learning rate
def lasso_step(X, y, w, b, lr, strength):
    """The weights and the bias after one step of the lasso."""
    n = X.shape[0]
    r = X @ w + b - y
    z = w - lr * (X.T @ r) / n
    new_b = b - lr * r.mean(0)
    return soft_threshold(z, strength), new_b

# %% wrong lasso_step changes-input: updates the arguments in place
def lasso_step(X, y, w, b, lr, strength):
    error = torch.mm(X, w) + b - y
    grad_w = torch.mm(X.t(), error) / len(y)
    grad_b = error.mean()
    w -= lr * grad_w
    b -= lr * grad_b
    w = soft_threshold(w, lr * strength)
    return w, b

# %% wrong lasso_step penalty-twice: the penalty is in the gradient step as well as in the threshold
def lasso_step(X, y, w, b, lr, strength):
    w1 = w.clone().requires_grad_()
    b1 = b.clone().requires_grad_()
    loss = 0.5 * ((X @ w1 + b1 - y) ** 2).mean() + strength * w1.abs().sum()
    loss.backward()
    with torch.no_grad():
        z = w1 - lr * w1.grad
        return soft_threshold(z, strength * lr), b1 - lr * b1.grad

# %% wrong lasso_step no-half+bias-penalised: TWO the gradient is that of the loss without its half; and the bias is thresholded too
def lasso_step(X, y, w, b, lr, strength):
    res = X @ w + b - y
    dw = 2 * (X * res).mean(0).reshape(-1, 1)
    db = 2 * res.mean(0)
    t = lr * strength
    return tuple(soft_threshold(p - lr * g, t) for p, g in [(w, dw), (b, db)])

# %% wrong lasso_step bias-from-new-weights: the bias's gradient uses the new weights
def lasso_step(X, y, w, b, lr, strength):
    def residual():
        return X @ w + b - y

    w = soft_threshold(w - lr * X.T @ residual() / len(X), lr * strength)
    b = b - lr * residual().mean()
    return w, b

# %% wrong lasso_step penalty-twice: the penalty is in the gradient step as well as in the threshold
def lasso_step(X, y, w, b, lr, strength):
    u, c = w.clone().requires_grad_(), b.clone().requires_grad_()
    J = F.mse_loss(X @ u + c, y) / 2 + strength * u.abs().sum()
    J.backward()
    return soft_threshold(w - lr * u.grad, lr * strength), b - lr * c.grad

# %% wrong lasso_step threshold-first: thresholds first and takes the gradient step afterwards
def lasso_step(X, y, w, b, lr, strength):
    z = soft_threshold(w, lr * strength)
    e = X @ z + b - y
    return z - lr * X.T @ e / len(y), b - lr * e.mean(0)

# %% wrong lasso_step changes-input: updates the caller's bias in place
def lasso_step(X, y, w, b, lr, strength):
    e = X @ w + b - y
    z = w - lr * (X * e).mean(0).unsqueeze(1)
    b -= lr * e.mean()
    return soft_threshold(z, strength * lr), b

# %% wrong lasso_step threshold-without-rate+summed: TWO the threshold lacks the factor lr; and the gradients are sums, not means
def lasso_step(X, y, w, b, lr, strength):
    err = X.mm(w) + b - y
    grad_w, grad_b = X.t().mm(err), err.sum(0)
    return soft_threshold(w - lr * grad_w, strength), b - lr * grad_b

# %% wrong lasso_step threshold-first: thresholds first and steps afterwards
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    return soft_threshold(w, lr * strength) - lr * X.T @ r / len(X), b - lr * r.mean(0)

# %% wrong lasso_step penalty-twice: the penalty is in the gradient as well as in the threshold
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    z = w - lr * (X.T @ r / len(X) + strength * w.sign())
    return soft_threshold(z, lr * strength), b - lr * r.mean(0)

# %% wrong lasso_step bias-from-new-weights: the bias's gradient uses the new weights
def lasso_step(X, y, w, b, lr, strength):
    w = soft_threshold(w - lr * X.T @ (X @ w + b - y) / len(X), lr * strength)
    b = b - lr * (X @ w + b - y).mean(0)
    return w, b

# %% wrong lasso_step no-half: mse_loss without the half
def lasso_step(X, y, w, b, lr, strength):
    w, b = w.clone().requires_grad_(), b.clone().requires_grad_()
    F.mse_loss(X @ w + b, y).backward()
    with torch.no_grad():
        return soft_threshold(w - lr * w.grad, lr * strength), b - lr * b.grad

# %% wrong lasso_step threshold-without-rate+changes-input: TWO the threshold lacks lr; and b is changed in place
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    b -= lr * r.mean(0)
    return soft_threshold(w - lr * X.T @ r / len(X), strength), b

# %% wrong lasso_step threshold-without-rate: the threshold is strength, without the learning rate
def lasso_step(X, y, w, b, lr, strength):
    err = X @ w + b - y
    z = w - lr * X.T @ err / len(X)
    return soft_threshold(z, strength), b - lr * err.mean(0)

# %% wrong lasso_step bias-from-new-weights: the bias's gradient is taken at the new weights
def lasso_step(X, y, w, b, lr, strength):
    n = X.shape[0]
    w = soft_threshold(w - lr / n * X.t().mm(X.mm(w) + b - y), lr * strength)
    b = b - lr / n * (X.mm(w) + b - y).sum()
    return w, b

# %% wrong lasso_step penalty-twice: includes the penalty in the gradient step as well as thresholding
def lasso_step(X, y, w, b, lr, strength):
    w, b = w.detach().requires_grad_(), b.detach().requires_grad_()
    loss = ((X @ w + b - y) ** 2).mean() / 2 + strength * w.abs().sum()
    gw, gb = torch.autograd.grad(loss, (w, b))
    with torch.no_grad():
        return soft_threshold(w - lr * gw, lr * strength), b - lr * gb

# %% wrong lasso_step bias-penalised+summed: TWO the gradients are sums and not means; the bias is thresholded too
def lasso_step(X, y, w, b, lr, strength):
    residual = X @ w + b - y
    dw = X.T @ residual
    db = residual.sum(0)
    t = lr * strength
    return soft_threshold(w - lr * dw, t), soft_threshold(b - lr * db, t)

# %% wrong lasso_step threshold-without-rate: the threshold is not multiplied by the learning rate
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    z = w - lr * X.T @ r / len(X)
    return soft_threshold(z, strength), b - lr * r.mean(0)

# %% wrong lasso_step bias-from-new-weights: the bias's gradient uses the new weights
def lasso_step(X, y, w, b, lr, strength):
    n = X.shape[0]
    w = soft_threshold(w - lr / n * X.T @ (X @ w + b - y), lr * strength)
    b = b - lr / n * (X @ w + b - y).sum()
    return w, b

# %% wrong lasso_step penalty-twice: the penalty is in the gradient step as well as the threshold
def lasso_step(X, y, w, b, lr, strength):
    err = torch.matmul(X, w) + b - y
    dw = (X * err).mean(0).unsqueeze(1) + strength * torch.sign(w)
    db = err.mean()
    return soft_threshold(w - lr * dw, lr * strength), b - lr * db

# %% wrong lasso_step bias-penalised+summed: TWO gradient of the sum instead of the mean; thresholds the bias too
def lasso_step(X, y, w, b, lr, strength):
    residual = X @ w + b - y
    grads = X.t() @ residual, residual.sum(0)
    new_w, new_b = [soft_threshold(p - lr * g, lr * strength) for p, g in zip((w, b), grads)]
    return new_w, new_b

# %% wrong lasso_step threshold-without-rate: threshold not multiplied by the learning rate
def lasso_step(X, y, w, b, lr, strength):
    """The weights and the bias after one step of the lasso."""
    r = X @ w + b - y
    z = w - lr * X.T @ r / len(X)
    return soft_threshold(z, strength), b - lr * r.mean(0)

# %% wrong lasso_step bias-from-new-weights: bias gradient computed with the new weights
def lasso_step(X, y, w, b, lr, strength):
    n = X.shape[0]
    w = soft_threshold(w - lr / n * (X.T @ (X @ w + b - y)), lr * strength)
    b = b - lr / n * (X @ w + b - y).sum()
    return w, b

# %% wrong lasso_step bias-penalised+no-half: TWO gradient of the loss without the half; bias thresholded too
def lasso_step(X, y, w, b, lr, strength):
    err = X @ w + b - y
    gw = 2 * X.T @ err / len(y)
    gb = 2 * err.mean()
    t = lr * strength
    return soft_threshold(w - lr * gw, t), soft_threshold(b - lr * gb, t)

# %% wrong lasso_step nothing-tracked: calls backward although nothing requires a gradient
def lasso_step(X, y, w, b, lr, strength):
    L = ((X @ w + b - y) ** 2 / 2).mean()
    L.backward()
    with torch.no_grad():
        z = w - lr * w.grad
        new_b = b - lr * b.grad
    return soft_threshold(z, lr * strength), new_b

# %% wrong lasso_step threshold-without-rate: the threshold is not multiplied by the rate
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    return soft_threshold(w - lr * X.T @ r / len(X), strength), b - lr * r.mean(0)

# %% wrong lasso_step bias-penalised+summed: TWO the gradients are summed and not averaged; the bias is thresholded too
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    return soft_threshold(w - lr * X.T @ r, lr * strength), soft_threshold(b - lr * r.sum(0), lr * strength)

# %% right merge_layers: stacks the bias under the weights and multiplies once
def merge_layers(W1, b1, W2, b2):
    M = torch.vstack([W1, b1]) @ W2
    return M[:-1], M[-1] + b2

# %% right merge_layers: the bias is the output for a row of zeros
def merge_layers(W1, b1, W2, b2):
    def both(x):
        return (x @ W1 + b1) @ W2 + b2

    origin = W1.new_zeros(W1.shape[0])
    return torch.einsum("dh,hq->dq", W1, W2), both(origin)

# %% right merge_layers: treats b1 as one more row of W1
def merge_layers(W1, b1, W2, b2):
    merged = torch.vstack([W1, b1]) @ W2
    return merged[:-1], merged[-1] + b2

# %% right merge_layers: sends the stacked first layer through the second
def merge_layers(W1, b1, W2, b2):
    both = torch.vstack([W1, b1]) @ W2
    return both[:-1], both[-1] + b2

# %% right merge_layers: finds the bias by sending a zero input through both layers
def merge_layers(W1, b1, W2, b2):
    origin = W1.new_zeros(W1.shape[0])
    return W1.mm(W2), (origin @ W1 + b1) @ W2 + b2

# %% right merge_layers: einsum
def merge_layers(W1, b1, W2, b2):
    return torch.einsum("dh,hq->dq", W1, W2), b2 + torch.einsum("h,hq->q", b1, W2)

# %% wrong merge_layers biases-added: adds the biases without sending b1 through W2
def merge_layers(W1, b1, W2, b2):
    W = torch.matmul(W1, W2)
    b = b1 + b2
    return W, b

# %% wrong merge_layers elementwise-product: multiplies the weights entry by entry with *, which is the matrix product in MATLAB
def merge_layers(W1, b1, W2, b2):
    W = W1 * W2
    b = torch.mv(W2.T, b1) + b2
    return W, b

# %% wrong merge_layers order-reversed+second-bias-lost: TWO multiplies the weights in the reverse order; and leaves out b2
def merge_layers(W1, b1, W2, b2):
    kernel = W2 @ W1
    bias = b1 @ W2
    return kernel, bias

# %% wrong merge_layers needs-other-shape: the bias keeps an extra axis, (1, q)
def merge_layers(W1, b1, W2, b2):
    new_weights = torch.mm(W1, W2)
    new_bias = torch.mm(b1.unsqueeze(0), W2) + b2
    return new_weights, new_bias

# %% wrong merge_layers order-reversed: multiplies in the order for column vectors
def merge_layers(W1, b1, W2, b2):
    return W2 @ W1, W2 @ b1 + b2

# %% wrong merge_layers weights-transposed+second-bias-lost: TWO returns W transposed, as nn.Linear stores it; and forgets b2
def merge_layers(W1, b1, W2, b2):
    A, B = W1.T, W2.T
    weight = B @ A
    bias = B @ b1
    return weight, bias

# %% wrong merge_layers first-bias-lost: forgets the first bias
def merge_layers(W1, b1, W2, b2):
    """The weights and the bias of the one layer that does what these two do."""
    W = torch.matmul(W1, W2)
    b = b2
    return W, b

# %% wrong merge_layers bias-from-other-side: multiplies b1 from the wrong side
def merge_layers(W1, b1, W2, b2):
    return W1 @ W2, W2 @ b1 + b2

# %% wrong merge_layers needs-other-shape: the bias keeps a leading axis, shape (1, q)
def merge_layers(W1, b1, W2, b2):
    W_new = torch.mm(W1, W2)
    b_new = torch.mm(b1.unsqueeze(0), W2) + b2
    return W_new, b_new

# %% wrong merge_layers weights-transposed+second-bias-lost: TWO W comes out transposed; and b2 is left out
def merge_layers(W1, b1, W2, b2):
    weight = W2.T @ W1.T
    bias = W2.T @ b1
    return weight, bias

# %% wrong merge_layers bias-in-weights: probes with unit vectors, but does not take the bias out of the weights
def merge_layers(W1, b1, W2, b2):
    def net(X):
        return (X @ W1 + b1) @ W2 + b2

    d = len(W1)
    return net(torch.eye(d, dtype=W1.dtype)), net(W1.new_zeros(d))

# %% wrong merge_layers bias-from-other-side: the column convention for the bias
def merge_layers(W1, b1, W2, b2):
    return torch.mm(W1, W2), torch.mv(W2, b1) + b2

# %% wrong merge_layers second-bias-repeated: the second bias is inside the sum over the hidden units
def merge_layers(W1, b1, W2, b2):
    b = sum(b1[k] * W2[k] + b2 for k in range(len(b1)))
    return W1 @ W2, b

# %% wrong merge_layers needs-other-shape: the bias stays a row of shape (1, q)
def merge_layers(W1, b1, W2, b2):
    row = b1.reshape(1, -1)
    return W1.mm(W2), row.mm(W2) + b2

# %% wrong merge_layers weights-transposed+second-bias-lost: TWO the weights come out transposed; and the second bias is left out
def merge_layers(W1, b1, W2, b2):
    return W2.T @ W1.T, W2.T @ b1

# %% wrong merge_layers first-bias-lost: the first bias is dropped
def merge_layers(W1, b1, W2, b2):
    return W1 @ W2, b2

# %% wrong merge_layers second-bias-repeated: adds b2 inside the sum over the hidden units
def merge_layers(W1, b1, W2, b2):
    return W1 @ W2, (b1[:, None] * W2 + b2).sum(0)

# %% wrong merge_layers weights-transposed+second-bias-lost: TWO W is transposed, as in nn.Linear; and b2 is dropped
def merge_layers(W1, b1, W2, b2):
    return W2.T @ W1.T, b1 @ W2

# %% wrong merge_layers bias-from-other-side: multiplies b1 by W2 from the wrong side
def merge_layers(W1, b1, W2, b2):
    W = W1 @ W2
    b = W2 @ b1 + b2
    return W, b

# %% wrong merge_layers first-bias-lost: drops the first bias
def merge_layers(W1, b1, W2, b2):
    return torch.matmul(W1, W2), b2.clone()

# %% wrong merge_layers order-reversed+biases-added: TWO multiplies the matrices in the wrong order; just adds the biases
def merge_layers(W1, b1, W2, b2):
    weight = W2 @ W1
    bias = b1 + b2
    return weight, bias

# %% wrong merge_layers second-bias-lost: forgets the second bias
def merge_layers(W1, b1, W2, b2):
    return W1 @ W2, b1 @ W2

# %% wrong merge_layers bias-from-other-side: column-vector convention for the bias
def merge_layers(W1, b1, W2, b2):
    W = torch.matmul(W1, W2)
    b = torch.matmul(W2, b1) + b2
    return W, b

# %% wrong merge_layers biases-added: adds the biases without passing b1 through W2
def merge_layers(W1, b1, W2, b2):
    W = W1 @ W2
    b = b1 + b2
    return W, b

# %% wrong merge_layers second-bias-lost: the second bias is forgotten
def merge_layers(W1, b1, W2, b2):
    return torch.matmul(W1, W2), torch.matmul(b1, W2)

# %% wrong merge_layers bias-from-other-side: the first bias is multiplied on the wrong side
def merge_layers(W1, b1, W2, b2):
    return torch.matmul(W1, W2), torch.matmul(W2, b1) + b2

# %% right fill_missing: nanmean, masked_fill and column_stack
def fill_missing(values, train_values):
    na = torch.isnan(values)
    filled = values.masked_fill(na, torch.nanmean(train_values).item())
    return torch.column_stack((filled.float(), na.float()))

# %% right fill_missing: row by row in plain Python
import math


def fill_missing(values, train_values):
    known = [v for v in train_values.tolist() if not math.isnan(v)]
    average = sum(known) / len(known)
    rows = [[average, 1.0] if math.isnan(v) else [v, 0.0] for v in values.tolist()]
    return torch.tensor(rows, dtype=torch.float32).reshape(-1, 2)

# %% right fill_missing: masked_fill, nanmean and column_stack
def fill_missing(values, train_values):
    gaps = torch.isnan(values)
    filled = values.masked_fill(gaps, train_values.nanmean().item())
    return torch.column_stack((filled.float(), gaps.float()))

# %% right fill_missing: plain Python rows
def fill_missing(values, train_values):
    from math import isnan

    known = [v for v in train_values.tolist() if not isnan(v)]
    average = sum(known) / len(known)
    rows = [(average, 1) if isnan(v) else (v, 0) for v in values.tolist()]
    return torch.tensor(rows, dtype=torch.float32).reshape(-1, 2)

# %% right fill_missing: plain Python lists
def fill_missing(values, train_values):
    known = [v for v in train_values.tolist() if v == v]
    mean = sum(known) / len(known)
    rows = [[v, 0.0] if v == v else [mean, 1.0] for v in values.tolist()]
    return torch.tensor(rows, dtype=torch.float32).reshape(-1, 2)

# %% right fill_missing: nanmean and column_stack
def fill_missing(values, train_values):
    filled = torch.nan_to_num(values, nan=train_values.nanmean().item())
    return torch.column_stack([filled.float(), (values != values).float()])

# %% right fill_missing: plain Python lists
import math

def fill_missing(values, train_values):
    known = [v for v in train_values.tolist() if not math.isnan(v)]
    avg = sum(known) / len(known)
    rows = [[avg, 1.0] if math.isnan(v) else [v, 0.0] for v in values.tolist()]
    return torch.tensor(rows, dtype=torch.float32)

# %% right fill_missing: nan_to_num and column_stack
def fill_missing(values, train_values):
    filler = train_values.nanmean().item()
    return torch.column_stack([values.nan_to_num(nan=filler), values.isnan()]).float()

# %% right fill_missing: nan_to_num and column_stack
def fill_missing(values, train_values):
    return torch.column_stack((values.nan_to_num(train_values.nanmean().item()), values != values)).float()

# %% wrong fill_missing own-mean: fills with the mean of values instead of train_values
def fill_missing(values, train_values):
    gaps = values.isnan()
    average = values[~gaps].mean()
    return torch.stack([torch.where(gaps, average, values), gaps.float()], 1).float()

# %% wrong fill_missing gaps-found-too-late: looks for the gaps after filling them, so the second column is all zero
def fill_missing(values, train_values):
    values = torch.nan_to_num(values, nan=float(train_values.nanmean()))
    flag = values.isnan().float()
    return torch.stack((values, flag), dim=1).float()

# %% wrong fill_missing gaps-counted: divides the sum of the known training values by the count of all of them
def fill_missing(values, train_values):
    mean = train_values.nansum() / len(train_values)
    out = torch.zeros(len(values), 2)
    for i, v in enumerate(values):
        if v.isnan():
            out[i, 0] = mean
            out[i, 1] = 1
        else:
            out[i, 0] = v
    return out

# %% wrong fill_missing mean-of-gaps+result-transposed: TWO a plain mean of train_values is nan when they have gaps; and the result has the shape (2, m)
def fill_missing(values, train_values):
    missing = values.isnan()
    x = values.clone()
    x[missing] = train_values.mean()
    return torch.stack([x, missing.float()]).float()

# %% wrong fill_missing gaps-counted: the training gaps count as zeros in the mean
def fill_missing(values, train_values):
    mu = torch.nansum(train_values) / len(train_values)
    na = values.isnan()
    return torch.column_stack((torch.where(na, mu, values), na.float())).float()

# %% wrong fill_missing gaps-found-too-late: looks for the gaps after they have been filled
def fill_missing(values, train_values):
    mean = train_values.nanmean().item()
    values = torch.nan_to_num(values, nan=mean)
    flag = torch.isnan(values)
    return torch.stack([values.float(), flag.float()], dim=1)

# %% wrong fill_missing columns-end-to-end: joins the columns end to end and reshapes, which mixes them
def fill_missing(values, train_values):
    gaps = values.isnan()
    filled = values.clone().float()
    filled[gaps] = train_values[~train_values.isnan()].mean().item()
    return torch.cat([filled, gaps.float()]).reshape(len(values), 2)

# %% wrong fill_missing known-ones-marked+own-mean: TWO fills with the mean of values itself; and flags the known entries instead of the missing
def fill_missing(values, train_values):
    ok = ~torch.isnan(values)
    out = torch.zeros(len(values), 2)
    out[:, 0] = values
    out[~ok, 0] = values[ok].mean().item()
    out[:, 1] = ok
    return out

# %% wrong fill_missing own-mean: takes the mean from values, not from train_values
def fill_missing(values, train_values):
    """Two columns: the values with their gaps filled, and where the gaps were."""
    missing = values.isnan()
    mean = values[~missing].mean()
    return torch.stack([torch.where(missing, mean, values), missing.float()], dim=1)

# %% wrong fill_missing gaps-found-too-late: looks for the gaps after filling them, so the flag is always 0
def fill_missing(values, train_values):
    known = train_values[~train_values.isnan()]
    values = torch.nan_to_num(values, nan=known.mean().item())
    out = torch.zeros(len(values), 2)
    out[:, 0] = values
    out[:, 1] = values.isnan()
    return out

# %% wrong fill_missing gaps-counted: divides the sum of the known values by the count of all of them
def fill_missing(values, train_values):
    avg = float(train_values.nansum() / len(train_values))
    rows = []
    for v in values:
        rows.append([avg, 1.0] if v.isnan() else [float(v), 0.0])
    return torch.tensor(rows, dtype=torch.float32)

# %% wrong fill_missing mean-of-gaps+result-transposed: TWO the plain mean of train_values is nan; and stacks along axis 0
def fill_missing(values, train_values):
    mask = values.isnan()
    col1 = values.clone()
    col1[mask] = train_values.mean()
    col2 = mask.to(torch.float32)
    return torch.stack((col1, col2))

# %% wrong fill_missing gaps-counted: divides the sum of the known values by the count of all the values
def fill_missing(values, train_values):
    mu = train_values.nansum() / train_values.numel()
    na = values.isnan()
    return torch.column_stack([values.masked_fill(na, mu), na.float()]).float()

# %% wrong fill_missing gaps-found-too-late: looks for the gaps after filling them
def fill_missing(values, train_values):
    values = values.nan_to_num(nan=train_values.nanmean().item())
    return torch.stack([values, values.isnan().float()], 1).float()

# %% wrong fill_missing nan-times-zero: mixes by multiplying with the mask, and nan times zero is nan
def fill_missing(values, train_values):
    gap = values.isnan().float()
    filled = (1 - gap) * values + gap * train_values.nanmean()
    return torch.stack((filled, gap), dim=-1).float()

# %% wrong fill_missing pooled-mean: takes the mean of the new and the training values together
def fill_missing(values, train_values):
    everything = torch.cat([train_values, values])
    out = torch.zeros(len(values), 2)
    out[:, 0] = torch.where(values.isnan(), everything.nanmean(), values)
    out[:, 1] = values.isnan()
    return out

# %% wrong fill_missing known-ones-marked+median-filled: TWO fills with the median; and the flag marks the known values
def fill_missing(values, train_values):
    ok = ~values.isnan()
    filled = torch.where(ok, values, train_values.nanmedian())
    return torch.stack([filled, ok.float()], dim=1).float()

# %% wrong fill_missing gaps-counted: the gaps count as zeros in the mean
def fill_missing(values, train_values):
    mean = train_values.nansum() / len(train_values)
    return torch.stack([torch.where(values.isnan(), mean, values), values.isnan().float()], 1).float()

# %% wrong fill_missing gaps-found-too-late: looks for the gaps after filling them
def fill_missing(values, train_values):
    values = values.nan_to_num(train_values.nanmean().item())
    return torch.stack([values, values.isnan().float()], 1).float()

# %% wrong fill_missing median-filled: fills with the median
def fill_missing(values, train_values):
    gaps = values.isnan()
    return torch.column_stack([values.masked_fill(gaps, train_values.nanmedian()), gaps.float()]).float()

# %% wrong fill_missing nan-times-zero: fills by multiplying, and nan times zero is nan
def fill_missing(values, train_values):
    gaps = values.isnan().float()
    return torch.stack([values * (1 - gaps) + gaps * train_values.nanmean(), gaps], 1).float()

# %% wrong fill_missing known-ones-marked+own-mean: TWO the mean is taken from values; and the flag marks the known entries
def fill_missing(values, train_values):
    known = ~values.isnan()
    return torch.stack([torch.where(known, values, values[known].mean()), known.float()], 1).float()

# %% wrong fill_missing own-mean: fills with the mean of values and not of train_values
def fill_missing(values, train_values):
    gap = values.isnan()
    filled = torch.where(gap, values.nanmean(), values)
    return torch.stack((filled, gap.float()), dim=1).float()

# %% wrong fill_missing gaps-found-too-late: looks for the gaps after filling them, so the flag is always 0
def fill_missing(values, train_values):
    col = values.clone().float()
    col[col.isnan()] = train_values[~train_values.isnan()].mean().item()
    flag = col.isnan().float()
    return torch.column_stack([col, flag])

# %% wrong fill_missing gaps-counted: divides the sum of the known values by the number of all values
def fill_missing(values, train_values):
    mean = torch.nansum(train_values).item() / len(train_values)
    out = torch.zeros(len(values), 2)
    out[:, 0] = torch.nan_to_num(values, nan=mean)
    out[:, 1] = torch.isnan(values)
    return out

# %% wrong fill_missing result-transposed+changes-input: TWO writes into the caller's values; stacks along the first axis, giving (2, m)
def fill_missing(values, train_values):
    missing = torch.isnan(values)
    values[missing] = torch.nanmean(train_values)
    return torch.stack([values, missing.to(torch.float32)])

# %% wrong fill_missing mean-of-gaps: pandas habit, expects mean() to skip nan
def fill_missing(values, train_values):
    na = values.isnan()
    return torch.stack([torch.where(na, train_values.mean(), values), na.float()], dim=1).float()

# %% wrong fill_missing gaps-found-too-late: looks for the gaps after filling them
def fill_missing(values, train_values):
    known = train_values[~torch.isnan(train_values)]
    values = values.clone()
    values[torch.isnan(values)] = known.mean()
    flag = torch.isnan(values).float()
    return torch.stack((values.float(), flag), 1)

# %% wrong fill_missing gaps-counted: the mean counts the training gaps as zeros
def fill_missing(values, train_values):
    avg = train_values.nansum() / len(train_values)
    out = torch.zeros(len(values), 2)
    for i, v in enumerate(values):
        if v.isnan():
            out[i, 0], out[i, 1] = avg, 1
        else:
            out[i, 0] = v
    return out

# %% wrong fill_missing own-mean+changes-input: TWO mean of values instead of train_values; fills the argument in place
def fill_missing(values, train_values):
    mask = values.isnan()
    values[mask] = values[~mask].mean()
    return torch.cat([values[:, None], mask[:, None]], dim=1).float()

# %% wrong fill_missing mean-of-gaps: training mean includes the gaps, so it is nan
def fill_missing(values, train_values):
    missing = values.isnan()
    filled = torch.where(missing, train_values.mean(), values)
    return torch.stack([filled, missing.float()], dim=1)

# %% wrong fill_missing gaps-found-too-late: looks for the gaps after filling them
def fill_missing(values, train_values):
    """Two columns: the values with their gaps filled, and where the gaps were."""
    mean = train_values[~train_values.isnan()].mean().item()
    values = torch.nan_to_num(values, nan=mean)
    flag = values.isnan().float()
    return torch.column_stack((values, flag))

# %% wrong fill_missing default-axis+own-mean: TWO mean taken from values, not the training values; stacked as rows
def fill_missing(values, train_values):
    mask = torch.isnan(values)
    first = values.clone()
    first[mask] = values.nanmean()
    return torch.stack([first, mask.float()])

# %% wrong fill_missing mean-of-gaps: the training mean includes the gaps and is nan
def fill_missing(values, train_values):
    gaps = values.isnan()
    filled = torch.where(gaps, train_values.mean(), values)
    return torch.stack([filled, gaps.float()], dim=1)

# %% wrong fill_missing gaps-found-too-late: looks for the gaps after filling them
def fill_missing(values, train_values):
    v = values.clone()
    v[v.isnan()] = train_values[~train_values.isnan()].mean()
    flag = v.isnan().float()
    return torch.stack((v, flag), 1)

# %% wrong fill_missing changes-input: fills the gaps in the caller's tensor
def fill_missing(values, train_values):
    mask = values.isnan()
    values[mask] = torch.nanmean(train_values)
    return torch.cat([values.reshape(-1, 1), mask.float().reshape(-1, 1)], dim=1)

# %% wrong fill_missing mean-of-gaps: the mean includes the gaps and is nan
def fill_missing(values, train_values):
    gaps = values.isnan()
    return torch.stack([torch.where(gaps, train_values.mean(), values), gaps.float()], dim=1)

# %% wrong fill_missing own-mean: TWO fills with the mean of values itself; looks for the gaps after filling them [effect gaps-found-too-late]
def fill_missing(values, train_values):
    filled = torch.where(values.isnan(), values.nanmean(), values)
    return torch.stack([filled, filled.isnan().float()], dim=1)

# %% right encode_categories: looks up rows of an identity matrix that has a spare zero row
def encode_categories(words, train_words):
    levels = {word: j for j, word in enumerate(sorted(set(train_words)))}
    lookup = torch.eye(len(levels) + 1, len(levels))
    return lookup[[levels.get(word, len(levels)) for word in words]]

# %% right encode_categories: a spare column for unknown words, cut off at the end
def encode_categories(words, train_words):
    vocab = {word: i for i, word in enumerate(sorted(set(train_words)))}
    unk = len(vocab)
    ids = torch.tensor([vocab.get(word, unk) for word in words], dtype=torch.long)
    return F.one_hot(ids, unk + 1)[:, :unk].to(torch.float32)

# %% right encode_categories: one_hot with a spare last column that is cut off
def encode_categories(words, train_words):
    place = {word: j for j, word in enumerate(sorted(set(train_words)))}
    unknown = len(place)
    codes = torch.tensor([place.get(word, unknown) for word in words], dtype=torch.long)
    return F.one_hot(codes, unknown + 1)[:, :unknown].float()

# %% right encode_categories: looks up rows of an identity matrix with a spare row of zeros
def encode_categories(words, train_words):
    levels = {word: i for i, word in enumerate(sorted(set(train_words)))}
    k = len(levels)
    codes = torch.tensor([levels.get(word, k) for word in words], dtype=torch.long)
    return torch.eye(k + 1, k, dtype=torch.float32)[codes]

# %% right encode_categories: rows of an identity matrix with one spare row of zeros
def encode_categories(words, train_words):
    place = {word: i for i, word in enumerate(sorted({*train_words}))}
    q = len(place)
    return torch.eye(q + 1, q)[torch.tensor([place.get(word, q) for word in words], dtype=torch.long)]

# %% right encode_categories: a dictionary of columns, and a loop
def encode_categories(words, train_words):
    column = {word: j for j, word in enumerate(sorted(set(train_words)))}
    hot = torch.zeros(len(words), len(column), dtype=torch.float32)
    for i, word in enumerate(words):
        if word in column:
            hot[i, column[word]] = 1
    return hot

# %% right encode_categories: dictionary of positions with get
def encode_categories(words, train_words):
    column = {word: j for j, word in enumerate(sorted({*train_words}))}
    result = torch.zeros(len(words), len(column))
    for i, word in enumerate(words):
        if (j := column.get(word)) is not None:
            result[i, j] = 1
    return result

# %% right encode_categories: nested comprehension
def encode_categories(words, train_words):
    cats = sorted({*train_words})
    return torch.Tensor([[w == c for c in cats] for w in words]).reshape(len(words), len(cats))

# %% wrong encode_categories first-column-dropped: drops the first category as a reference level, as R does
def encode_categories(words, train_words):
    levels = sorted(set(train_words))[1:]
    return torch.tensor([[float(w == level) for level in levels] for w in words])

# %% wrong encode_categories not-sorted: the columns are in order of first appearance instead of sorted
def encode_categories(words, train_words):
    seen = []
    for w in train_words:
        if w not in seen:
            seen.append(w)
    table = torch.zeros(len(words), len(seen))
    for i in range(len(words)):
        if words[i] in seen:
            table[i, seen.index(words[i])] = 1
    return table

# %% wrong encode_categories new-word-marked: an unseen word gets the index -1, which marks the last column
def encode_categories(words, train_words):
    vocab = {w: i for i, w in enumerate(sorted(set(train_words)))}
    ids = [vocab.get(w, -1) for w in words]
    return torch.eye(len(vocab))[ids]

# %% wrong encode_categories columns-from-new-rows+dtype: TWO takes the categories from words instead of train_words; and returns int64
def encode_categories(words, train_words):
    cats = sorted(set(words))
    codes = torch.tensor([cats.index(w) for w in words])
    return F.one_hot(codes, len(cats))

# %% wrong encode_categories new-word-marked: an unseen word gets index -1, which is the last column
def encode_categories(words, train_words):
    cats = sorted(set(train_words))
    lookup = dict(zip(cats, range(len(cats))))
    M = torch.zeros(len(words), len(cats))
    for r, word in enumerate(words):
        M[r, lookup.get(word, -1)] = 1
    return M

# %% wrong encode_categories not-sorted: the columns are in order of first appearance
def encode_categories(words, train_words):
    seen = []
    for tw in train_words:
        if tw not in seen:
            seen.append(tw)
    sorted(seen)
    return torch.tensor([[1.0 if w == c else 0.0 for c in seen] for w in words])

# %% wrong encode_categories first-column-dropped: drops the first level, as for dummy variables
def encode_categories(words, train_words):
    levels = sorted(set(train_words))
    dummies = torch.zeros(len(words), len(levels) - 1)
    for j, level in enumerate(levels[1:]):
        dummies[:, j] = torch.tensor([w == level for w in words])
    return dummies

# %% wrong encode_categories dtype: TWO the new words get columns too; and the result is int64
def encode_categories(words, train_words):
    all_words = sorted(set(train_words + words))
    codes = torch.tensor([all_words.index(x) for x in words])
    return F.one_hot(codes, num_classes=len(all_words))

# %% wrong encode_categories not-sorted: the columns are in order of first appearance
def encode_categories(words, train_words):
    cats = list(dict.fromkeys(train_words))
    return torch.tensor([[float(w == c) for c in cats] for w in words])

# %% wrong encode_categories new-word-marked: an unseen word gets index -1 and so the last column
def encode_categories(words, train_words):
    """The one-hot rows for words, with the categories of train_words as columns."""
    vocab = sorted(set(train_words))
    word2idx = {w: i for i, w in enumerate(vocab)}
    result = torch.zeros(len(words), len(vocab))
    for row, w in enumerate(words):
        result[row, word2idx.get(w, -1)] = 1
    return result

# %% wrong encode_categories zero-is-false: "if j" skips column 0 along with the unseen words
def encode_categories(words, train_words):
    lookup = {name: number for number, name in enumerate(sorted(set(train_words)))}
    M = torch.zeros((len(words), len(lookup)), dtype=torch.float32)
    for i in range(len(words)):
        j = lookup.get(words[i])
        if j:
            M[i, j] = 1.0
    return M

# %% wrong encode_categories dtype: TWO the new words get columns too; and the result is int64
def encode_categories(words, train_words):
    categories = sorted(set(train_words + words))
    indices = torch.tensor([categories.index(w) for w in words])
    return F.one_hot(indices, num_classes=len(categories))

# %% wrong encode_categories first-column-dropped: drops the first level, as R's model.matrix does
def encode_categories(words, train_words):
    reference, *levels = sorted(set(train_words))
    return torch.tensor([[float(w == level) for level in levels] for w in words])

# %% wrong encode_categories new-word-marked: an unseen word gets the code -1, which is the last column
def encode_categories(words, train_words):
    position = {w: j for j, w in enumerate(sorted(set(train_words)))}
    M = torch.zeros(len(words), len(position))
    for i, w in enumerate(words):
        M[i, position.get(w, -1)] = 1
    return M

# %% wrong encode_categories part-of-text: tests for a substring instead of equality
def encode_categories(words, train_words):
    columns = [[name in word for word in words] for name in sorted(set(train_words))]
    return torch.tensor(columns, dtype=torch.float32).T

# %% wrong encode_categories new-word-skipped: skips the rows of unseen words
def encode_categories(words, train_words):
    names = sorted(set(train_words))
    codes = [names.index(w) for w in words if w in names]
    return F.one_hot(torch.tensor(codes, dtype=torch.long), len(names)).float()

# %% wrong encode_categories not-sorted+dtype: TWO columns in order of first appearance; and the result is int64
def encode_categories(words, train_words):
    seen = []
    for w in train_words:
        if w not in seen:
            seen.append(w)
    return torch.tensor([[1 if w == c else 0 for c in seen] for w in words])

# %% wrong encode_categories new-word-marked: an unknown word's index -1 marks the last column
def encode_categories(words, train_words):
    place = {word: i for i, word in enumerate(sorted(set(train_words)))}
    out = torch.zeros(len(words), len(place))
    for row, word in enumerate(words):
        out[row, place.get(word, -1)] = 1
    return out

# %% wrong encode_categories zero-is-false: index 0 is false, so the first category is never marked
def encode_categories(words, train_words):
    place = {word: i for i, word in enumerate(sorted(set(train_words)))}
    out = torch.zeros(len(words), len(place))
    for row, word in enumerate(words):
        column = place.get(word)
        if column:
            out[row, column] = 1
    return out

# %% wrong encode_categories columns-from-new-rows: takes the categories from both lists
def encode_categories(words, train_words):
    categories = sorted(set(train_words + words))
    return torch.tensor([[float(word == c) for c in categories] for word in words])

# %% wrong encode_categories first-column-dropped: drops the first column, as with dummy variables
def encode_categories(words, train_words):
    categories = sorted(set(train_words))[1:]
    return torch.tensor([[word == c for c in categories] for word in words]).float()

# %% wrong encode_categories not-sorted+dtype: TWO columns in order of first appearance; and the result is int64
def encode_categories(words, train_words):
    categories = list(dict.fromkeys(train_words))
    return torch.tensor([[1 if word == c else 0 for c in categories] for word in words])

# %% wrong encode_categories new-word-marked: an unseen word gets the index -1, which marks the last column
def encode_categories(words, train_words):
    vocab = {c: i for i, c in enumerate(sorted(set(train_words)))}
    ids = [vocab.get(word, -1) for word in words]
    return torch.eye(len(vocab))[ids]

# %% wrong encode_categories zero-is-false: the index 0 counts as false, so the first category is never marked
def encode_categories(words, train_words):
    cats = sorted(set(train_words))
    lookup = dict(zip(cats, range(len(cats))))
    M = torch.zeros((len(words), len(cats)))
    for r in range(len(words)):
        c = lookup.get(words[r])
        if c:
            M[r][c] = 1.0
    return M

# %% wrong encode_categories columns-from-new-rows: takes the columns from both lists together
def encode_categories(words, train_words):
    levels = sorted(set(train_words + words))
    codes = torch.tensor([levels.index(x) for x in words])
    return F.one_hot(codes, num_classes=len(levels)).float()

# %% wrong encode_categories not-sorted+dtype: TWO the columns are in order of first appearance; the result is int64
def encode_categories(words, train_words):
    unique = list(dict.fromkeys(train_words))
    return torch.tensor([[1 if w == u else 0 for u in unique] for w in words])

# %% wrong encode_categories zero-is-false: the truth test skips column 0
def encode_categories(words, train_words):
    lookup = {c: i for i, c in enumerate(sorted(set(train_words)))}
    M = torch.zeros(len(words), len(lookup))
    for r, w in enumerate(words):
        idx = lookup.get(w)
        if idx:
            M[r, idx] = 1.0
    return M

# %% wrong encode_categories new-word-marked: unseen words get index -1, the last column
def encode_categories(words, train_words):
    cats = sorted(set(train_words))
    codes = [cats.index(w) if w in cats else -1 for w in words]
    return torch.eye(len(cats))[codes]

# %% wrong encode_categories dtype: TWO columns include the new words; one_hot's int64 is returned
def encode_categories(words, train_words):
    levels = sorted(set(train_words + words))
    ids = torch.tensor([levels.index(x) for x in words])
    return F.one_hot(ids, num_classes=len(levels))

# %% wrong encode_categories new-word: an unseen word raises an error
def encode_categories(words, train_words):
    categories = sorted(set(train_words))
    out = torch.zeros(len(words), len(categories))
    for i, word in enumerate(words):
        out[i, categories.index(word)] = 1
    return out

# %% wrong encode_categories zero-is-false: index 0 counts as not found
def encode_categories(words, train_words):
    lookup = {w: j for j, w in enumerate(sorted(set(train_words)))}
    M = torch.zeros((len(words), len(lookup)), dtype=torch.float32)
    for i in range(len(words)):
        j = lookup.get(words[i])
        if j:
            M[i][j] = 1.0
    return M

# %% wrong encode_categories dtype+repeated-columns: TWO repeated training words are not removed; integer result
def encode_categories(words, train_words):
    columns = sorted(train_words)
    return torch.tensor([[1 if w == c else 0 for c in columns] for w in words])

# %% wrong encode_categories new-word: an unseen word raises an error
def encode_categories(words, train_words):
    column = {w: j for j, w in enumerate(sorted(set(train_words)))}
    out = torch.zeros(len(words), len(column))
    for i, w in enumerate(words):
        out[i, column[w]] = 1
    return out

# %% wrong encode_categories repeated-columns: repeated training words get repeated columns
def encode_categories(words, train_words):
    cats = sorted(train_words)
    return torch.tensor([[float(w == c) for c in cats] for w in words])

# %% wrong encode_categories new-word: index fails on a word that training never saw
def encode_categories(words, train_words):
    names = sorted(set(train_words))
    return F.one_hot(torch.tensor([names.index(word) for word in words]), len(names)).float()

# %% wrong encode_categories dtype+repeated-columns: TWO repeated training words keep their columns; the result is boolean
def encode_categories(words, train_words):
    return torch.tensor([[word == name for name in sorted(train_words)] for word in words])

# %% right log_error: the norm of the log ratios over the root of n
def log_error(predicted, prices):
    ratios = predicted.reshape(-1) / prices
    return ratios.log().norm().item() / len(prices) ** 0.5

# %% right log_error: the norm of the log ratios over the root of n
def log_error(predicted, prices):
    log_ratio = torch.log(predicted.reshape(-1) / prices)
    return (torch.linalg.norm(log_ratio) / len(prices) ** 0.5).item()

# %% right log_error: the norm of the log ratios over the root of n
def log_error(predicted, prices):
    log_ratio = torch.log(predicted.reshape(-1) / prices)
    return float(torch.linalg.vector_norm(log_ratio)) / len(prices) ** 0.5

# %% right log_error: the norm of the log ratios, over the root of n
def log_error(predicted, prices):
    ratios = predicted.reshape(-1) / prices
    return (torch.linalg.vector_norm(ratios.log()) / len(prices) ** 0.5).item()

# %% right log_error: the norm of the log ratios
def log_error(predicted, prices):
    return torch.linalg.vector_norm((predicted.flatten() / prices).log()).item() / len(prices) ** 0.5

# %% right log_error: the norm of the log ratios
def log_error(predicted, prices):
    ratios = predicted.reshape(-1) / prices
    return float(ratios.log().norm()) / len(prices) ** 0.5

# %% wrong log_error broadcast: a column of predictions broadcasts against the flat prices
def log_error(predicted, prices):
    d = torch.log(predicted) - torch.log(prices)
    return torch.sqrt(torch.mean(d**2))

# %% wrong log_error base-ten: uses base-10 logarithms
def log_error(predicted, prices):
    squares = (predicted.flatten().log10() - prices.log10()) ** 2
    return float(squares.mean() ** 0.5)

# %% wrong log_error absolute-errors: takes the root before the mean, which gives the mean absolute difference
def log_error(predicted, prices):
    gap = predicted.view(-1).log() - prices.log()
    return gap.square().sqrt().mean().item()

# %% wrong log_error no-root+one-fewer: TWO leaves out the root; and divides by n - 1
def log_error(predicted, prices):
    n = prices.numel()
    res = prices.log() - predicted.ravel().log()
    return (res @ res / (n - 1)).item()

# %% wrong log_error broadcast: a column of predictions broadcasts against the flat prices
def log_error(predicted, prices):
    diff = torch.log(predicted) - torch.log(prices)
    return diff.pow(2).mean().sqrt().item()

# %% wrong log_error absolute-errors: takes the root before the mean
def log_error(predicted, prices):
    sq = (predicted.flatten().log() - prices.log()) ** 2
    return float(torch.mean(torch.sqrt(sq)))

# %% wrong log_error spread-only: the standard deviation of the differences ignores a common offset
def log_error(predicted, prices):
    resid = prices.log() - predicted.view(-1).log()
    return resid.std(unbiased=False).item()

# %% wrong log_error no-root+base-ten: TWO uses base-10 logarithms; and leaves out the root
def log_error(predicted, prices):
    a = torch.log10(predicted.reshape(prices.shape))
    b = torch.log10(prices)
    rmse = F.mse_loss(a, b)
    return rmse.item()

# %% wrong log_error broadcast: a column of predictions broadcasts against the flat prices
def log_error(predicted, prices):
    """The root mean square of the differences between the logarithms."""
    return torch.sqrt(torch.mean((torch.log(predicted) - torch.log(prices)) ** 2)).item()

# %% wrong log_error no-root: no square root
def log_error(predicted, prices):
    return F.mse_loss(predicted.flatten().log(), prices.log()).item()

# %% wrong log_error absolute-errors: takes the root before the mean
def log_error(predicted, prices):
    d = predicted.view(-1).log() - prices.log()
    return d.pow(2).sqrt().mean()

# %% wrong log_error base-ten+divided-outside-root: TWO logarithms to base 10; and divides by n outside the root
def log_error(predicted, prices):
    n = prices.shape[0]
    diff = torch.log10(predicted.reshape(n)) - torch.log10(prices)
    rmse = torch.sqrt((diff**2).sum()) / n
    return rmse.item()

# %% wrong log_error spread-only: the standard deviation of the differences, which ignores a common factor
def log_error(predicted, prices):
    residuals = predicted.flatten().log() - prices.log()
    return residuals.std(correction=0).item()

# %% wrong log_error divided-outside-root: divides the norm by n, outside the root
def log_error(predicted, prices):
    return torch.dist(predicted.ravel().log(), prices.log()).item() / len(prices)

# %% wrong log_error absolute-errors: takes the root of each square before the mean
def log_error(predicted, prices):
    d = torch.log(predicted.view(-1)) - torch.log(prices)
    return float(d.pow(2).sqrt().mean())

# %% wrong log_error relative-errors: uses relative errors in place of logarithms
def log_error(predicted, prices):
    rel = (predicted.flatten() - prices) / prices
    return (rel**2).mean().sqrt()

# %% wrong log_error base-ten+broadcast: TWO logarithms to base 10; and a column is broadcast against the flat prices
def log_error(predicted, prices):
    return torch.sqrt(torch.mean((torch.log10(predicted) - torch.log10(prices)) ** 2))

# %% wrong log_error absolute-errors: the root is taken before the mean
def log_error(predicted, prices):
    return ((predicted.flatten().log() - prices.log()) ** 2).sqrt().mean()

# %% wrong log_error spread-only: the standard deviation ignores a constant offset
def log_error(predicted, prices):
    return (predicted.flatten().log() - prices.log()).std(unbiased=False)

# %% wrong log_error missing-logarithm: takes predicted for logarithms already
def log_error(predicted, prices):
    return F.mse_loss(predicted.flatten(), prices.log()).sqrt()

# %% wrong log_error divided-outside-root: divides by n outside the root
def log_error(predicted, prices):
    return torch.norm(predicted.flatten().log() - prices.log()) / len(prices)

# %% wrong log_error base-ten+broadcast: TWO logarithms to base 10; and a column broadcasts against the flat prices
def log_error(predicted, prices):
    return ((torch.log10(predicted) - torch.log10(prices)) ** 2).mean().sqrt()

# %% wrong log_error broadcast: a column of predictions broadcasts against the flat prices
def log_error(predicted, prices):
    return torch.sqrt(torch.mean((torch.log(predicted) - torch.log(prices)) ** 2)).item()

# %% wrong log_error absolute-errors: takes the root before the mean, which gives the mean absolute difference
def log_error(predicted, prices):
    d = predicted.flatten().log() - prices.log()
    return d.square().sqrt().mean().item()

# %% wrong log_error no-root+base-ten: TWO uses the logarithm to base 10; forgets the root
def log_error(predicted, prices):
    a = torch.log10(predicted.view(-1))
    b = torch.log10(prices)
    return F.mse_loss(a, b).item()

# %% wrong log_error base-ten+no-root: TWO base-10 logarithms; no square root
def log_error(predicted, prices):
    return F.mse_loss(torch.log10(predicted.view(-1)), torch.log10(prices)).item()

# %% wrong log_error broadcast: a column of predictions broadcasts against flat prices
def log_error(predicted, prices):
    diff = torch.log(predicted) - torch.log(prices)
    return torch.sqrt((diff**2).mean()).item()

# %% wrong log_error no-root+base-ten: TWO base-10 logarithm; no square root
def log_error(predicted, prices):
    """The root mean square of the differences between the logarithms."""
    return F.mse_loss(predicted.flatten().log10(), prices.log10()).item()

# %% wrong log_error broadcast: a column of predictions broadcasts against flat prices
def log_error(predicted, prices):
    diff = torch.log(predicted) - torch.log(prices)
    return torch.sqrt(torch.mean(diff**2)).item()

# %% wrong log_error absolute-errors: takes the root before the mean
def log_error(predicted, prices):
    d = predicted.reshape(-1).log() - prices.log()
    return (d**2).sqrt().mean().item()

# %% wrong log_error absolute-errors: takes the root before the mean
def log_error(predicted, prices):
    return ((predicted.flatten().log() - prices.log()) ** 2).sqrt().mean().item()

# %% wrong log_error no-root+broadcast: TWO no root; a column of predictions broadcasts
def log_error(predicted, prices):
    return ((predicted.log() - prices.log()) ** 2).mean().item()

# %% right first_prices: SLOPE and INTERCEPT by hand, for the log price on the log area
def first_prices(train, new):
    x, y = train["living_area"].log(), train["price"].log()
    slope = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()
    intercept = y.mean() - slope * x.mean()
    return torch.exp(intercept + slope * new["living_area"].log())

# %% right first_prices: a line in log-log by covariance over variance, plus the neighbourhood's mean residual
def first_prices(train, new):
    x, y = train["living_area"].log(), train["price"].log()
    beta = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()
    alpha = y.mean() - beta * x.mean()
    left_over = {}
    for place, r in zip(train["neighbourhood"], (y - alpha - beta * x).tolist()):
        left_over.setdefault(place, []).append(r)
    premium = {place: sum(rs) / (len(rs) + 1) for place, rs in left_over.items()}
    extra = torch.tensor([premium.get(place, 0.0) for place in new["neighbourhood"]])
    return torch.exp(alpha + beta * new["living_area"].log() + extra)

# %% right first_prices: float64 lstsq on log area and year, for the log price
def first_prices(train, new):
    def design(table):
        area = table["living_area"].double().log()
        age = (2010 - table["year_built"].double()) / 100
        return torch.stack([torch.ones_like(area), area, age], dim=1)

    target = train["price"].double().log().unsqueeze(1)
    theta = torch.linalg.lstsq(design(train), target).solution
    return (design(new) @ theta).exp().float()

# %% right first_prices: the textbook slope, on the logarithms, times a ratio for each neighbourhood
def first_prices(train, new):
    x, y = train["living_area"].log(), train["price"].log()
    C = torch.cov(torch.stack([x, y]))
    slope = C[0, 1] / C[0, 0]

    def line(table):
        return y.mean() + slope * (table["living_area"].log() - x.mean())

    left = {}
    for place, r in zip(train["neighbourhood"], (y - line(train)).tolist()):
        left.setdefault(place, []).append(r)
    shift = [sum(left.get(p, [])) / (1 + len(left.get(p, []))) for p in new["neighbourhood"]]
    return (line(new) + torch.tensor(shift)).exp()

# %% right first_prices: nearest neighbours by area and age
def first_prices(train, new):
    def place(table):
        return torch.stack([table["living_area"].log() / 0.3, (table["year_built"] - 1970) / 30], 1).nan_to_num()

    nearest = torch.cdist(place(new), place(train)).topk(15, largest=False).indices
    return train["price"].log()[nearest].mean(1).exp()

# %% right first_prices: least squares on log area and year, in float64
def first_prices(train, new):
    def design(t):
        area, year = t["living_area"].double().log(), t["year_built"].double()
        return torch.stack([area - 7, (year - 1970) / 30, torch.ones_like(area)], dim=1)

    theta = torch.linalg.lstsq(design(train), train["price"].double().log()[:, None]).solution
    return (design(new) @ theta).exp().float()

# %% right first_prices: least squares on log area and year, in float64
def first_prices(train, new):
    def design(t):
        area = t["living_area"].double().log()
        year = fill_missing(t["year_built"], train["year_built"])[:, 0].double()
        return torch.stack([torch.ones_like(area), area, (year - 1970) / 30], 1)

    theta = torch.linalg.lstsq(design(train), train["price"].double().log()[:, None]).solution
    return (design(new) @ theta).exp().float()

# %% right first_prices: least squares on log area and year, in float64
def first_prices(train, new):
    def design(t):
        area = t["living_area"].double().log()
        year = (t["year_built"].double() - 1970) / 30
        return torch.stack([area, year, torch.ones_like(area)], 1)

    A = design(train)
    theta = torch.linalg.solve(A.T @ A, A.T @ train["price"].double().log())
    return (design(new) @ theta).exp().float()

# %% right first_prices: a line through log area and log price, by covariance
def first_prices(train, new):
    x, t = train["living_area"].log(), train["price"].log()
    slope = ((x - x.mean()) * (t - t.mean())).sum() / ((x - x.mean()) ** 2).sum()
    return torch.exp(t.mean() + slope * (new["living_area"].log() - x.mean()))

# %% right first_prices: a line in the logarithms, by covariance
def first_prices(train, new):
    x, y = train["living_area"].log(), train["price"].log()
    slope = torch.cov(torch.stack([x, y]))[0, 1] / x.var()
    return (y.mean() + slope * (new["living_area"].log() - x.mean())).exp()

# %% wrong first_prices logarithms-returned: returns the logarithms of the prices instead of dollars
def first_prices(train, new):
    def design(t):
        a = t["living_area"].double().log()
        return torch.column_stack([torch.ones_like(a), a])

    beta = torch.linalg.lstsq(design(train), train["price"].double().log()[:, None]).solution
    return design(new) @ beta

# %% wrong first_prices prepared-differently: fits on the log area but predicts from the raw area
def first_prices(train, new):
    x = train["living_area"].log()
    A = torch.stack([x, torch.ones(len(x))], 1)
    w, b = torch.linalg.lstsq(A, train["price"].log().unsqueeze(1)).solution.flatten()
    return (w * new["living_area"] + b).exp()

# %% wrong first_prices global-variable: learns from the global houses instead of train
def first_prices(train, new):
    area, target = houses["living_area"].log(), houses["price"].log()
    C = torch.cov(torch.stack([area, target]))
    k = C[0, 1] / C[0, 0]
    return torch.exp(target.mean() + k * (new["living_area"].log() - area.mean()))

# %% wrong first_prices prices-of-train: TWO fits the log price on the raw area with no bias; and predicts for train instead of new
def first_prices(train, new):
    X = train["living_area"].reshape(-1, 1)
    Y = train["price"].log().reshape(-1, 1)
    theta = torch.linalg.lstsq(X, Y).solution
    return torch.exp(X @ theta)

# %% wrong first_prices logarithms-returned: returns the logarithms instead of dollars
def first_prices(train, new):
    def design(t):
        area = t["living_area"].double().log()
        return torch.stack([torch.ones_like(area), area, t["garage_cars"].double().nan_to_num()], dim=1)

    target = train["price"].double().log().unsqueeze(1)
    coef = torch.linalg.lstsq(design(train), target).solution
    return design(new) @ coef

# %% wrong first_prices diverges: gradient descent on the unscaled area diverges
def first_prices(train, new):
    X = train["living_area"].reshape(-1, 1)
    y = torch.log(train["price"]).reshape(-1, 1)
    model = nn.Linear(1, 1)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    for epoch in range(500):
        optimizer.zero_grad()
        loss = F.mse_loss(model(X), y)
        loss.backward()
        optimizer.step()
    with torch.no_grad():
        return torch.exp(model(new["living_area"].reshape(-1, 1)))

# %% wrong first_prices global-variable: fits on the notebook's houses instead of train
def first_prices(train, new):
    size = houses["living_area"].log()
    A = torch.column_stack([size, torch.ones(len(size))])
    m, c = torch.linalg.lstsq(A, houses["price"].log()[:, None]).solution.flatten()
    return (m * new["living_area"].log() + c).exp()

# %% wrong first_prices prices-of-train: TWO the model has no intercept; and it predicts for the training houses
def first_prices(train, new):
    sqft = train["living_area"].view(-1, 1)
    logPrice = train["price"].log().view(-1, 1)
    w = torch.linalg.lstsq(sqft, logPrice).solution
    estimate = sqft @ w
    return estimate.exp()

# %% wrong first_prices logarithms-returned: returns log prices, not dollars
def first_prices(train, new):
    """The prices of the new houses in dollars, from a simple model."""
    x = train["living_area"].log()
    y = train["price"].log()
    slope = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()
    intercept = y.mean() - slope * x.mean()
    return slope * new["living_area"].log() + intercept

# %% wrong first_prices diverges: gradient descent on the raw area diverges
def first_prices(train, new):
    X = train["living_area"].reshape(-1, 1)
    y = torch.log(train["price"]).reshape(-1, 1)
    net = nn.Linear(1, 1)
    optimizer = torch.optim.SGD(net.parameters(), lr=0.1)
    for step in range(300):
        optimizer.zero_grad()
        F.mse_loss(net(X), y).backward()
        optimizer.step()
    with torch.no_grad():
        return torch.exp(net(new["living_area"].reshape(-1, 1)))

# %% wrong first_prices no-bias: the model has no bias although its feature is centred
def first_prices(train, new):
    mu, sd = train["living_area"].mean(), train["living_area"].std()
    A = ((train["living_area"] - mu) / sd)[:, None]
    A_new = ((new["living_area"] - mu) / sd)[:, None]
    w = torch.linalg.lstsq(A, train["price"].log()[:, None]).solution
    return torch.exp(A_new @ w)

# %% wrong first_prices global-variable: TWO fits on the global houses instead of train; and the new areas are not put through the logarithm
def first_prices(train, new):
    area = houses["living_area"].log()
    A = torch.stack([area, torch.ones(len(area))], 1)
    w, b = torch.linalg.lstsq(A, houses["price"].log().reshape(-1, 1)).solution.flatten()
    prediction = w * new["living_area"] + b
    return prediction.exp()

# %% wrong first_prices other-base: fits log10 of the price and undoes it with exp
def first_prices(train, new):
    def design(t):
        x = t["living_area"].log10()
        return torch.stack([torch.ones_like(x), x], 1)

    beta = torch.linalg.lstsq(design(train), train["price"].log10()[:, None]).solution
    return torch.exp(design(new) @ beta)

# %% wrong first_prices no-bias: no intercept, as if lstsq added one like R's lm
def first_prices(train, new):
    X = train["living_area"].reshape(-1, 1)
    coef = torch.linalg.lstsq(X, train["price"].log().reshape(-1, 1)).solution
    return (new["living_area"].reshape(-1, 1) @ coef).exp()

# %% wrong first_prices prepared-differently: fits on the log of the area, but predicts from the raw area
def first_prices(train, new):
    x, y = train["living_area"].log(), train["price"].log()
    b1 = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()
    b0 = y.mean() - b1 * x.mean()
    return torch.exp(b0 + b1 * new["living_area"])

# %% wrong first_prices broadcast: the flat labels are broadcast against the column of predictions, so it learns a constant
def first_prices(train, new):
    area = train["living_area"].log()
    mu, sd = area.mean(), area.std()
    X, y = ((area - mu) / sd)[:, None], train["price"].log()
    net = nn.Linear(1, 1)
    opt = torch.optim.SGD(net.parameters(), lr=0.2)
    for _ in range(60):
        opt.zero_grad()
        ((net(X) - y) ** 2).mean().backward()
        opt.step()
    return net(((new["living_area"].log() - mu) / sd)[:, None]).exp().detach()

# %% wrong first_prices prices-of-train: TWO predicts for the training houses; and leaves the result as logarithms
def first_prices(train, new):
    x = train["living_area"].log()
    A = torch.column_stack([x, torch.ones(len(x))])
    theta = torch.linalg.pinv(A) @ train["price"].log()
    return A @ theta

# %% wrong first_prices prepared-differently: the new areas go in without their logarithm
def first_prices(train, new):
    x, y = train["living_area"].log(), train["price"].log()
    slope = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()
    return (y.mean() + slope * (new["living_area"] - x.mean())).exp()

# %% wrong first_prices no-bias: no intercept in a fit of log price on area
def first_prices(train, new):
    w = torch.linalg.lstsq(train["living_area"][:, None], train["price"].log()[:, None]).solution
    return (new["living_area"][:, None] @ w).exp()

# %% wrong first_prices diverges: SGD on unscaled areas diverges
def first_prices(train, new):
    net = nn.Linear(1, 1)
    optimiser = torch.optim.SGD(net.parameters(), lr=0.01)
    for _ in range(200):
        optimiser.zero_grad()
        F.mse_loss(net(train["living_area"][:, None]), train["price"].log()[:, None]).backward()
        optimiser.step()
    return net(new["living_area"][:, None]).detach().exp()

# %% wrong first_prices global-variable: fits on the global houses and not on train
def first_prices(train, new):
    x, y = houses["living_area"].log(), houses["price"].log()
    slope = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()
    return (y.mean() + slope * (new["living_area"].log() - x.mean())).exp()

# %% wrong first_prices prices-of-train: TWO predicts the training houses; and returns log prices
def first_prices(train, new):
    x = train["living_area"].log()
    A = torch.stack([x, torch.ones_like(x)], 1)
    return A @ torch.linalg.lstsq(A, train["price"].log()[:, None]).solution

# %% wrong first_prices logarithms-returned: returns log prices and not dollars
def first_prices(train, new):
    x, y = train["living_area"].log(), train["price"].log()
    slope = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()
    return y.mean() + slope * (new["living_area"].log() - x.mean())

# %% wrong first_prices diverges: runs SGD on the raw area, which diverges
def first_prices(train, new):
    X = train["living_area"].reshape(-1, 1)
    y = train["price"].log().reshape(-1, 1)
    net = nn.Linear(1, 1)
    opt = torch.optim.SGD(net.parameters(), lr=0.01)
    for epoch in range(200):
        opt.zero_grad()
        F.mse_loss(net(X), y).backward()
        opt.step()
    return net(new["living_area"].reshape(-1, 1)).exp().detach()

# %% wrong first_prices no-bias: fits the log price on the raw area with no bias
def first_prices(train, new):
    A = train["living_area"].unsqueeze(1)
    w = torch.linalg.lstsq(A, torch.log(train["price"]).unsqueeze(1)).solution
    return torch.exp(new["living_area"].unsqueeze(1) @ w)

# %% wrong first_prices global-variable: TWO fits on the global houses and not on train; predicts for the training houses and not the new ones
def first_prices(train, new):
    def with_ones(table):
        x = table["living_area"].log()
        return torch.stack([x, torch.ones_like(x)], 1)

    coef = torch.linalg.lstsq(with_ones(houses), houses["price"].log().reshape(-1, 1)).solution
    return (with_ones(train) @ coef).exp()

# %% wrong first_prices logarithms-returned: returns log prices, not dollars
def first_prices(train, new):
    x, t = train["living_area"].log(), train["price"].log()
    slope = ((x - x.mean()) * (t - t.mean())).sum() / ((x - x.mean()) ** 2).sum()
    return t.mean() + slope * (new["living_area"].log() - x.mean())

# %% wrong first_prices prepared-differently: trains on the log area but predicts from the raw area
def first_prices(train, new):
    A = torch.stack([train["living_area"].log(), torch.ones(len(train["price"]))], dim=1)
    w, b = torch.linalg.lstsq(A, train["price"].log().reshape(-1, 1)).solution
    return torch.exp(w * new["living_area"] + b)

# %% wrong first_prices diverges: TWO SGD on the unscaled area diverges; predicts the training houses instead of the new ones
def first_prices(train, new):
    X = train["living_area"].reshape(-1, 1)
    y = train["price"].log().reshape(-1, 1)
    net = nn.Linear(1, 1)
    opt = torch.optim.SGD(net.parameters(), lr=0.03)
    for _ in range(200):
        opt.zero_grad()
        F.mse_loss(net(X), y).backward()
        opt.step()
    return net(X).exp().detach()

# %% wrong first_prices logarithms-returned: returns log prices, not dollars
def first_prices(train, new):
    x = train["living_area"].log().reshape(-1, 1)
    A = torch.cat([x, torch.ones_like(x)], dim=1)
    theta = torch.linalg.lstsq(A, train["price"].log().reshape(-1, 1)).solution
    return new["living_area"].log().reshape(-1, 1) * theta[0] + theta[1]

# %% wrong first_prices diverges: SGD on the unscaled area diverges
def first_prices(train, new):
    """The prices of the new houses in dollars, from a simple model."""
    X = train["living_area"].reshape(-1, 1)
    y = train["price"].log().reshape(-1, 1)
    net = nn.Linear(1, 1)
    opt = torch.optim.SGD(net.parameters(), lr=0.03)
    for epoch in range(300):
        opt.zero_grad()
        F.mse_loss(net(X), y).backward()
        opt.step()
    return net(new["living_area"].reshape(-1, 1)).detach().exp()

# %% wrong first_prices counts-columns: len of the table counts columns, not houses
def first_prices(train, new):
    A = torch.stack([train["living_area"] / 1000, torch.ones(len(train))], dim=1)
    w = torch.linalg.lstsq(A, train["price"].log()[:, None]).solution
    B = torch.stack([new["living_area"] / 1000, torch.ones(len(new))], dim=1)
    return torch.exp(B @ w)

# %% wrong first_prices logarithms-returned: returns log prices instead of dollars
def first_prices(train, new):
    def design(table):
        a = table["living_area"].log()
        return torch.stack([a, torch.ones_like(a)], dim=1)

    theta = torch.linalg.lstsq(design(train), train["price"].log()[:, None]).solution
    return design(new) @ theta

# %% wrong first_prices diverges: SGD diverges on unscaled areas
def first_prices(train, new):
    X = train["living_area"].reshape(-1, 1)
    y = train["price"].log().reshape(-1, 1)
    net = nn.Linear(1, 1)
    opt = torch.optim.SGD(net.parameters(), lr=0.03)
    for epoch in range(200):
        opt.zero_grad()
        F.mse_loss(net(X), y).backward()
        opt.step()
    return net(new["living_area"].reshape(-1, 1)).exp().detach()

# %% wrong first_prices logarithms-returned: returns the logarithms and not dollars
def first_prices(train, new):
    def design(t):
        return torch.stack([t["living_area"].log(), torch.ones(len(t["living_area"]))], 1)
    return design(new) @ torch.linalg.lstsq(design(train), train["price"].log()[:, None]).solution

# %% right final_prices: ridge in float64 on all the columns, with the areas also as logarithms
def final_prices(train, new):
    def features(table):
        blocks = []
        for name in NUMBER_COLUMNS:
            versions = [(table[name], train[name])]
            if name.endswith("area"):
                versions.append((table[name].log1p(), train[name].log1p()))
            for values, reference in versions:
                pair, base = fill_missing(values, reference), fill_missing(reference, reference)[:, 0]
                blocks += [(pair[:, :1] - base.mean()) / base.std(), pair[:, 1:]]
        blocks += [encode_categories(table[name], train[name]) for name in WORD_COLUMNS]
        return torch.hstack(blocks).double()

    X, y = features(train), train["price"].double().log()
    mu = X.mean(0)
    Z = X - mu
    w = torch.linalg.solve(Z.T @ Z + torch.eye(Z.shape[1], dtype=Z.dtype), Z.T @ (y - y.mean()))
    return ((features(new) - mu) @ w + y.mean()).exp().float()

# %% right final_prices: a small estimator class, ridge in float64 on logs, squares and one-hot columns
class HouseModel:
    AREAS = ("living_area", "lot_area", "lot_frontage")

    def __init__(self, alpha=2.0):
        self.alpha = alpha

    def _numbers(self, table):
        blocks = []
        for name in NUMBER_COLUMNS:
            now, ref = table[name], self.train[name]
            if name in self.AREAS:
                now, ref = now.log1p(), ref.log1p()
            blocks.append(fill_missing(now, ref).double())
        return torch.cat(blocks, 1)

    def _design(self, table):
        Z = (self._numbers(table) - self.mu) / self.sd
        curved = 0.3 * Z[:, 0::2].clamp(-3, 3) ** 2
        words = [encode_categories(table[c], self.train[c]).double() for c in WORD_COLUMNS]
        return torch.cat([Z[:, 0::2], Z[:, 1::2] * self.sd[1::2], curved, *words], 1)

    def fit(self, train):
        self.train = train
        raw = self._numbers(train)
        self.mu, self.sd = raw.mean(0), raw.std(0).clamp(min=1e-6)
        X, y = self._design(train), train["price"].double().log()
        self.x_mean, self.y_mean = X.mean(0), y.mean()
        X = X - self.x_mean
        gram = X.T @ X + self.alpha * torch.eye(X.shape[1], dtype=X.dtype)
        self.w = torch.linalg.solve(gram, X.T @ (y - self.y_mean))
        return self

    def predict(self, table):
        return ((self._design(table) - self.x_mean) @ self.w + self.y_mean).exp().float()


def final_prices(train, new):
    return HouseModel().fit(train).predict(new)

# %% right final_prices: a small class, ridge in float64 on every column with log areas
class HouseModel:
    AREAS = ("living_area", "basement_area", "lot_area", "lot_frontage")

    def __init__(self, train, decay=0.003):
        self.train = train
        raw = self.columns(train)
        self.centre = raw.mean(0)
        spread = raw.std(0)
        self.spread = torch.where(spread > 1e-8, spread, torch.ones_like(spread))
        Z = (raw - self.centre) / self.spread
        target = train["price"].double().log()
        self.level = target.mean()
        n, d = Z.shape
        self.w = torch.linalg.solve(Z.T @ Z + n * decay * torch.eye(d, dtype=Z.dtype), Z.T @ (target - self.level))

    def columns(self, table):
        blocks = [fill_missing(table[c], self.train[c]) for c in NUMBER_COLUMNS]
        blocks += [fill_missing(table[c].log1p(), self.train[c].log1p())[:, :1] for c in self.AREAS]
        blocks += [encode_categories(table[c], self.train[c]) for c in WORD_COLUMNS]
        return torch.hstack(blocks).double()

    def __call__(self, table):
        return ((self.columns(table) - self.centre) / self.spread @ self.w + self.level).exp().float()


def final_prices(train, new):
    return HouseModel(train)(new)

# %% right final_prices: a scikit-learn-like class, with ridge regression in float64
class PriceModel:
    def matrix(self, table):
        blocks = []
        for name in NUMBER_COLUMNS:
            now, then = table[name], self.train[name]
            if name in ("living_area", "lot_area", "lot_frontage"):
                now, then = now.log(), then.log()
            both = fill_missing(now, then).double()
            reference = fill_missing(then, then)[:, 0].double()
            both[:, 0] = (both[:, 0] - reference.mean()) / reference.std()
            blocks.append(both)
        blocks += [encode_categories(table[name], self.train[name]).double() for name in WORD_COLUMNS]
        return torch.hstack(blocks)

    def fit(self, train):
        self.train = train
        X, y = self.matrix(train), train["price"].double().log()
        self.centre, self.level = X.mean(0), y.mean()
        Z = X - self.centre
        self.w = torch.linalg.solve(Z.T @ Z + torch.eye(Z.shape[1], dtype=Z.dtype), Z.T @ (y - self.level))
        return self

    def predict(self, table):
        return ((self.matrix(table) - self.centre) @ self.w + self.level).exp().float()


def final_prices(train, new):
    return PriceModel().fit(train).predict(new)

# %% right final_prices: ridge in its dual form, with each area both plain and as a logarithm
def final_prices(train, new):
    def features(table):
        parts = [fill_missing(table[c], train[c]) for c in NUMBER_COLUMNS]
        parts += [fill_missing(table[c].log1p(), train[c].log1p())[:, :1] for c in NUMBER_COLUMNS if "area" in c]
        parts += [encode_categories(table[c], train[c]) for c in WORD_COLUMNS]
        return torch.hstack(parts).double()

    X, Z, y = features(train), features(new), train["price"].double().log()
    spread, centre = torch.std_mean(X, 0)
    spread[spread == 0] = 1
    X, Z = (X - centre) / spread, (Z - centre) / spread
    alpha = torch.linalg.solve(X @ X.T + 5 * torch.eye(len(X), dtype=X.dtype), y - y.mean())
    return (Z @ (X.T @ alpha) + y.mean()).exp().float()

# %% right final_prices: ridge in float64 on all the columns, with log areas
def final_prices(train, new):
    def features(t):
        blocks = [fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS]
        blocks += [fill_missing(t[c].log1p(), train[c].log1p())[:, :1] for c in NUMBER_COLUMNS if "area" in c]
        blocks += [encode_categories(t[c], train[c]) for c in WORD_COLUMNS]
        return torch.cat(blocks, 1).double()

    X, Z = features(train), features(new)
    mu, sd = X.mean(0), X.std(0)
    sd[sd < 1e-9] = 1
    X, Z = (X - mu) / sd, (Z - mu) / sd
    y = train["price"].double().log()
    w = torch.linalg.solve(X.T @ X + 5 * torch.eye(X.shape[1], dtype=X.dtype), X.T @ (y - y.mean()))
    return (Z @ w + y.mean()).exp().float()

# %% right final_prices: ridge on all columns with log areas, training statistics only
def final_prices(train, new):
    def features(t):
        blocks = []
        for name in NUMBER_COLUMNS:
            f = fill_missing(t[name], train[name]).double()
            blocks.append(f)
            if name.endswith("area"):
                blocks.append(f[:, :1].log1p())
        blocks += [encode_categories(t[name], train[name]).double() for name in WORD_COLUMNS]
        return torch.cat(blocks, 1)

    X, X_new = features(train), features(new)
    mu, sd = X.mean(0), X.std(0)
    sd[sd == 0] = 1
    X, X_new = (X - mu) / sd, (X_new - mu) / sd
    t = train["price"].double().log()
    w = torch.linalg.solve(X.T @ X + 5 * torch.eye(X.shape[1], dtype=X.dtype), X.T @ (t - t.mean()))
    return (X_new @ w + t.mean()).exp().float()

# %% wrong final_prices divides-by-zero: divides by the zero standard deviation of constant gap columns, which gives nan
def final_prices(train, new):
    def matrix(t):
        num = [fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS]
        cat = [encode_categories(t[c], train[c]) for c in WORD_COLUMNS]
        return torch.cat(num + cat, dim=1).double()

    X, X_new = matrix(train), matrix(new)
    mean, std = X.mean(0), X.std(0)
    X, X_new = (X - mean) / std, (X_new - mean) / std
    y = train["price"].log().double()
    w = torch.linalg.solve(X.T @ X + 5 * torch.eye(X.shape[1]).double(), X.T @ (y - y.mean()))
    return torch.exp(X_new @ w + y.mean())

# %% wrong final_prices log-of-zero: takes the plain logarithm of basement areas that are 0, which gives -inf and then nan
def final_prices(train, new):
    def prepare(df):
        cols = []
        for c in NUMBER_COLUMNS:
            v = fill_missing(df[c], train[c])[:, :1]
            cols.append(v.log() if "area" in c else v)
        for c in WORD_COLUMNS:
            cols.append(encode_categories(df[c], train[c]))
        return torch.hstack(cols).double()

    A = prepare(train)
    centre = A.mean(0)
    A = A - centre
    target = train["price"].double().log()
    coef = torch.linalg.solve(A.T @ A + torch.eye(A.shape[1], dtype=A.dtype), A.T @ (target - target.mean()))
    return ((prepare(new) - centre) @ coef + target.mean()).exp()

# %% wrong final_prices mean-not-added: centres the log price but never adds its mean back, so all prices are near 1
def final_prices(train, new):
    def build(t):
        parts = [fill_missing(t[k], train[k]) for k in NUMBER_COLUMNS]
        parts += [encode_categories(t[k], train[k]) for k in WORD_COLUMNS]
        return torch.cat(parts, 1).double()

    X = build(train)
    m, s = X.mean(0), X.std(0)
    s[s == 0] = 1
    X = (X - m) / s
    y = torch.log(train["price"]).double()
    y = y - y.mean()
    theta = torch.inverse(X.T @ X + 10 * torch.eye(X.size(1)).double()) @ X.T @ y
    return torch.exp(((build(new) - m) / s) @ theta)

# %% wrong final_prices own-categories: TWO encodes each table by its own categories, so the columns need not match; and returns log prices instead of dollars
def final_prices(train, new):
    def get_dummies(table):
        pieces = []
        for col in NUMBER_COLUMNS:
            ref = fill_missing(train[col], train[col])[:, 0]
            pieces.append((fill_missing(table[col], train[col])[:, :1] - ref.mean()) / ref.std())
        pieces += [encode_categories(table[col], table[col]) for col in WORD_COLUMNS]
        return torch.cat(pieces, dim=1).double()

    X_train, X_test = get_dummies(train), get_dummies(new)
    y_train = train["price"].double().log()
    level = y_train.mean()
    gram = X_train.T @ X_train + torch.eye(X_train.shape[1], dtype=torch.float64)
    return X_test @ torch.linalg.solve(gram, X_train.T @ (y_train - level)) + level

# %% wrong final_prices divides-by-zero: standardises the all-zero gap columns, dividing 0 by 0
def make_features(table, train):
    nums = torch.cat([fill_missing(table[c], train[c]) for c in NUMBER_COLUMNS], dim=1)
    cats = torch.cat([encode_categories(table[c], train[c]) for c in WORD_COLUMNS], dim=1)
    return nums, cats


def final_prices(train, new):
    tr_num, tr_cat = make_features(train, train)
    te_num, te_cat = make_features(new, train)
    mean, std = tr_num.mean(0), tr_num.std(0)
    X_train = torch.cat([(tr_num - mean) / std, tr_cat], dim=1)
    X_test = torch.cat([(te_num - mean) / std, te_cat], dim=1)
    y = train["price"].log().reshape(-1, 1)

    net = nn.Linear(X_train.shape[1], 1)
    opt = torch.optim.SGD(net.parameters(), lr=0.05, weight_decay=1e-3)
    for i in range(1000):
        opt.zero_grad()
        F.mse_loss(net(X_train), y - y.mean()).backward()
        opt.step()
    return torch.exp(net(X_test) + y.mean()).detach()

# %% wrong final_prices prepared-differently: takes the logarithm of the areas for training only
def final_prices(train, new):
    train = dict(train)
    for col in ["living_area", "lot_area", "basement_area"]:
        train[col] = torch.log(train[col] + 1)

    def matrix(df):
        pieces = []
        for col in NUMBER_COLUMNS:
            x = fill_missing(df[col], train[col])[:, :1]
            ref = fill_missing(train[col], train[col])[:, :1]
            pieces.append((x - ref.mean()) / ref.std())
        for col in WORD_COLUMNS:
            pieces.append(encode_categories(df[col], train[col]))
        return torch.hstack(pieces).double()

    X, y = matrix(train), train["price"].double().log()
    w = torch.linalg.solve(X.T @ X + torch.eye(X.shape[1], dtype=X.dtype), X.T @ (y - y.mean()))
    return torch.exp(matrix(new) @ w + y.mean())

# %% wrong final_prices held-back: keeps a decay of 3 from chapter 05, far too strong here
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1, dtype=X.dtype)], 1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[-1, -1] = 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta[:-1], theta[-1]


def final_prices(train, new):
    old_cols, new_cols = [], []
    for key in NUMBER_COLUMNS:
        a = fill_missing(train[key], train[key])
        b = fill_missing(new[key], train[key])
        if key.endswith("area"):
            a, b = a.log1p(), b.log1p()
        centre, spread = a[:, 0].mean(), a[:, 0].std()
        old_cols.append((a[:, :1] - centre) / spread)
        new_cols.append((b[:, :1] - centre) / spread)
    for key in WORD_COLUMNS:
        old_cols.append(encode_categories(train[key], train[key]))
        new_cols.append(encode_categories(new[key], train[key]))
    w, b = ridge_solution(torch.cat(old_cols, 1).double(), train["price"].log().double()[:, None], 3)
    return (torch.cat(new_cols, 1).double() @ w + b).exp()

# %% wrong final_prices other-base: TWO numbers the words instead of one-hot, with each table's own list; and undoes log10 with exp
def prep(tbl, train):
    cols = [torch.ones(len(tbl["living_area"]))]
    for c in NUMBER_COLUMNS:
        v = fill_missing(tbl[c], train[c])[:, 0]
        cols.append(v / train[c].nanmean())
    for c in WORD_COLUMNS:
        names = sorted(set(tbl[c]))
        cols.append(torch.tensor([float(names.index(word)) for word in tbl[c]]))
    return torch.stack(cols, 1).double()


def final_prices(train, new):
    y = torch.log10(train["price"]).double().unsqueeze(1)
    beta = torch.linalg.pinv(prep(train, train)) @ y
    return torch.exp(prep(new, train) @ beta).squeeze(1)

# %% wrong final_prices divides-by-zero: divides constant columns by a standard deviation of 0, giving nan
def make_features(table, train):
    parts = []
    for name in NUMBER_COLUMNS:
        parts.append(fill_missing(table[name], train[name]))
    for name in WORD_COLUMNS:
        parts.append(encode_categories(table[name], train[name]))
    return torch.cat(parts, dim=1)


def final_prices(train, new):
    """The prices of the new houses in dollars, from your best model."""
    X, X_new = make_features(train, train), make_features(new, train)
    mean, std = X.mean(0), X.std(0)
    X, X_new = (X - mean) / std, (X_new - mean) / std
    y = train["price"].log().reshape(-1, 1)
    w = torch.linalg.solve(X.T @ X + 10 * torch.eye(X.shape[1]), X.T @ (y - y.mean()))
    return torch.exp(X_new @ w + y.mean())

# %% wrong final_prices own-categories: each table is encoded with its own categories, so the columns do not match
def preprocess(table, train):
    cols = []
    for c in NUMBER_COLUMNS:
        v, ref = table[c], train[c]
        if "area" in c:
            v, ref = torch.log(v + 1), torch.log(ref + 1)
        ref = fill_missing(ref, ref)[:, :1]
        cols.append((fill_missing(v, ref[:, 0])[:, :1] - ref.mean()) / ref.std())
    for c in WORD_COLUMNS:
        cols.append(encode_categories(table[c], table[c]))
    cols.append(torch.ones(len(cols[0]), 1))
    return torch.cat(cols, 1).double()


def final_prices(train, new):
    A = preprocess(train, train)
    D = torch.eye(A.shape[1], dtype=torch.float64)
    D[-1, -1] = 0
    theta = torch.linalg.solve(A.T @ A + len(A) * 0.001 * D, A.T @ train["price"].double().log())
    return (preprocess(new, train) @ theta).exp()

# %% wrong final_prices overshoots: standardises the log price and never multiplies its spread back in
def final_prices(train, new):
    def matrix(t):
        numbers = [fill_missing(t[k], train[k]) for k in NUMBER_COLUMNS]
        words = [encode_categories(t[k], train[k]) for k in WORD_COLUMNS]
        return torch.cat(numbers + words, dim=1)

    F_train, F_new = matrix(train), matrix(new)
    m, s = F_train.mean(0), F_train.std(0)
    s[s == 0] = 1
    logp = train["price"].log().unsqueeze(1)
    target = (logp - logp.mean()) / logp.std()
    inputs = (F_train - m) / s
    model = nn.Linear(inputs.shape[1], 1)
    opt = torch.optim.SGD(model.parameters(), lr=0.03, weight_decay=0.005)
    for _ in range(800):
        opt.zero_grad()
        F.mse_loss(model(inputs), target).backward()
        opt.step()
    out = model((F_new - m) / s).detach()
    return (out + logp.mean()).exp()

# %% wrong final_prices log-of-zero: TWO the logarithm of a basement area of 0 is infinite; and the prediction is never turned back into dollars
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1, dtype=X.dtype)], 1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[d, d] = 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta[:d], theta[d]


def final_prices(train, new):
    designs = []
    for table in (train, new):
        blocks = []
        for name in NUMBER_COLUMNS:
            column = fill_missing(table[name], train[name])[:, :1]
            blocks.append(column.log() if name.endswith("area") else column)
        blocks.extend(encode_categories(table[name], train[name]) for name in WORD_COLUMNS)
        designs.append(torch.hstack(blocks).double())
    w, b = ridge_solution(designs[0], train["price"].log().double().reshape(-1, 1), 1e-3)
    return designs[1] @ w + b

# %% wrong final_prices log-of-zero: the logarithm of a basement area of zero
def final_prices(train, new):
    def design(t):
        parts = [fill_missing(t[c], train[c])[:, :1] for c in NUMBER_COLUMNS]
        parts = [p.log() if c.endswith("area") else p for c, p in zip(NUMBER_COLUMNS, parts)]
        parts += [encode_categories(t[c], train[c]) for c in WORD_COLUMNS]
        return torch.hstack(parts).double()

    X, y = design(train), train["price"].double().log()
    mu = X.mean(0)
    Z = X - mu
    w = torch.linalg.solve(Z.T @ Z + torch.eye(Z.shape[1]), Z.T @ (y - y.mean()))
    return ((design(new) - mu) @ w + y.mean()).exp()

# %% wrong final_prices prepared-differently: standardises the training rows, but not the new ones
def final_prices(train, new):
    def design(t):
        numbers = [fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS]
        words = [encode_categories(t[c], train[c]) for c in WORD_COLUMNS]
        return torch.cat(numbers + words, 1).double()

    X, y = design(train), train["price"].double().log()
    X = (X - X.mean(0)) / (X.std(0) + 1e-8)
    w = torch.linalg.solve(X.T @ X + 5 * torch.eye(X.shape[1]), X.T @ (y - y.mean()))
    return torch.exp(design(new) @ w + y.mean())

# %% wrong final_prices bias-penalised: the penalty also shrinks the intercept, which is near 12
def final_prices(train, new):
    def raw(t):
        numbers = [fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS]
        return torch.hstack(numbers + [encode_categories(t[c], train[c]) for c in WORD_COLUMNS]).double()

    sd, mu = torch.std_mean(raw(train), dim=0)
    sd[sd == 0] = 1
    A, B = (F.pad((raw(t) - mu) / sd, (0, 1), value=1.0) for t in (train, new))
    penalty = len(A) * 0.03 * torch.eye(A.shape[1], dtype=A.dtype)
    theta = torch.linalg.solve(A.T @ A + penalty, A.T @ train["price"].double().log())
    return (B @ theta).exp()

# %% wrong final_prices own-categories: each table's own words decide its one-hot columns
def prepare(table, train):
    cols = []
    for name in NUMBER_COLUMNS:
        ref = fill_missing(train[name], train[name])[:, :1]
        cols.append((fill_missing(table[name], train[name])[:, :1] - ref.mean()) / ref.std())
    for name in WORD_COLUMNS:
        cols.append(encode_categories(table[name], table[name]))
    return torch.cat(cols, dim=1).double()


def final_prices(train, new):
    X, y = prepare(train, train), train["price"].double().log()
    w = torch.linalg.solve(X.T @ X + torch.eye(X.shape[1]), X.T @ (y - y.mean()))
    return (prepare(new, train) @ w + y.mean()).exp()

# %% wrong final_prices divides-by-zero: TWO divides by the zero deviation of the gap flags; and returns logarithms, not dollars
def final_prices(train, new):
    X, N = [], []
    for name in NUMBER_COLUMNS:
        a, b = fill_missing(train[name], train[name]), fill_missing(new[name], train[name])
        X.append((a - a.mean(0)) / a.std(0))
        N.append((b - a.mean(0)) / a.std(0))
    for name in WORD_COLUMNS:
        X.append(encode_categories(train[name], train[name]))
        N.append(encode_categories(new[name], train[name]))
    X, N, y = torch.hstack(X), torch.hstack(N), train["price"].log()
    w = torch.linalg.solve(X.T @ X + torch.eye(X.shape[1]), X.T @ (y - y.mean()))
    return N @ w + y.mean()

# %% wrong final_prices divides-by-zero: divides by a standard deviation of zero
def final_prices(train, new):
    def features(table):
        parts = [fill_missing(table[c], train[c]) for c in NUMBER_COLUMNS]
        return torch.hstack(parts + [encode_categories(table[c], train[c]) for c in WORD_COLUMNS]).double()

    X, Z, y = features(train), features(new), train["price"].double().log()
    spread, centre = torch.std_mean(X, 0)
    X, Z = (X - centre) / spread, (Z - centre) / spread
    w = torch.linalg.solve(X.T @ X + 5 * torch.eye(X.shape[1]), X.T @ (y - y.mean()))
    return (Z @ w + y.mean()).exp()

# %% wrong final_prices mean-not-added: the mean log price is not added back
def final_prices(train, new):
    def features(table):
        parts = [fill_missing(table[c], train[c]) for c in NUMBER_COLUMNS]
        return torch.hstack(parts + [encode_categories(table[c], train[c]) for c in WORD_COLUMNS]).double()

    X, Z, y = features(train), features(new), train["price"].double().log()
    spread, centre = X.std(0).clamp(min=0.01), X.mean(0)
    X, Z = (X - centre) / spread, (Z - centre) / spread
    w = torch.linalg.solve(X.T @ X + 5 * torch.eye(X.shape[1]), X.T @ (y - y.mean()))
    return (Z @ w).exp()

# %% wrong final_prices prepared-differently: scales the new rows by statistics of rows that were standardised already
def final_prices(train, new):
    def features(table):
        parts = [fill_missing(table[c], train[c]) for c in NUMBER_COLUMNS]
        return torch.hstack(parts + [encode_categories(table[c], train[c]) for c in WORD_COLUMNS]).double()

    X, Z, y = features(train), features(new), train["price"].double().log()
    X = (X - X.mean(0)) / X.std(0).clamp(min=0.01)
    Z = (Z - X.mean(0)) / X.std(0).clamp(min=0.01)
    w = torch.linalg.solve(X.T @ X + 5 * torch.eye(X.shape[1]), X.T @ (y - y.mean()))
    return (Z @ w + y.mean()).exp()

# %% wrong final_prices held-back: a far too strong decay underfits
def final_prices(train, new):
    def features(table):
        parts = [fill_missing(table[c], train[c]) for c in NUMBER_COLUMNS]
        return torch.hstack(parts + [encode_categories(table[c], train[c]) for c in WORD_COLUMNS]).double()

    X, Z, y = features(train), features(new), train["price"].double().log()
    spread, centre = X.std(0).clamp(min=0.01), X.mean(0)
    X, Z = (X - centre) / spread, (Z - centre) / spread
    w = torch.linalg.solve(X.T @ X + len(X) * 10 * torch.eye(X.shape[1]), X.T @ (y - y.mean()))
    return (Z @ w + y.mean()).exp()

# %% wrong final_prices own-categories: TWO each table makes its own categories; and log prices are returned
def final_prices(train, new):
    def features(table):
        parts = [fill_missing(table[c], train[c]) for c in NUMBER_COLUMNS]
        return torch.hstack(parts + [encode_categories(table[c], table[c]) for c in WORD_COLUMNS]).double()

    X, Z, y = features(train), features(new), train["price"].double().log()
    spread, centre = X.std(0).clamp(min=0.01), X.mean(0)
    X, Z = (X - centre) / spread, (Z - centre) / spread
    w = torch.linalg.solve(X.T @ X + 5 * torch.eye(X.shape[1]), X.T @ (y - y.mean()))
    return Z @ w + y.mean()

# %% wrong final_prices divides-by-zero: divides by a standard deviation of 0 in the flag columns, so all the prices are nan
def final_prices(train, new):
    def matrix(table):
        numbers = [fill_missing(table[name], train[name]) for name in NUMBER_COLUMNS]
        words = [encode_categories(table[name], train[name]) for name in WORD_COLUMNS]
        return torch.hstack(numbers + words)

    raw = matrix(train)
    X, X_new = (raw - raw.mean(0)) / raw.std(0), (matrix(new) - raw.mean(0)) / raw.std(0)
    y = train["price"].log()
    w = torch.zeros(X.shape[1])
    for _ in range(500):
        w -= 0.1 * X.T @ (X @ w + y.mean() - y) / len(X)
    return torch.exp(X_new @ w + y.mean())

# %% wrong final_prices prepared-differently: standardises the training rows but not the new ones
def final_prices(train, new):
    def prep(df):
        cols = [fill_missing(df[c], train[c]) for c in NUMBER_COLUMNS]
        cols += [encode_categories(df[c], train[c]) for c in WORD_COLUMNS]
        return torch.cat(cols, dim=1).double()

    X_train = prep(train)
    X_train = (X_train - X_train.mean(0)) / (X_train.std(0) + 1e-8)
    target = train["price"].log().double()
    gram = X_train.T @ X_train + torch.eye(X_train.shape[1]).double()
    coef = torch.linalg.solve(gram, X_train.T @ (target - target.mean()))
    return torch.exp(prep(new) @ coef + target.mean())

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

# %% wrong final_prices own-categories: TWO encodes each table with its own categories, so the columns need not match; returns log prices
def final_prices(train, new):
    def get_features(table):
        out = [fill_missing(table[c], train[c]) for c in NUMBER_COLUMNS]
        out += [encode_categories(table[c], table[c]) for c in WORD_COLUMNS]
        return torch.cat(out, 1).double()

    X = get_features(train)
    mean, std = X.mean(0), X.std(0) + 1e-6
    X = (X - mean) / std
    y = torch.log(train["price"]).double()
    w = torch.inverse(X.T @ X + 10 * torch.eye(len(mean), dtype=torch.float64)) @ X.T @ (y - y.mean())
    return (get_features(new) - mean) / std @ w + y.mean()

# %% wrong final_prices divides-by-zero: standardises constant gap columns, dividing by zero
def final_prices(train, new):
    def matrix(table):
        nums = [fill_missing(table[c], train[c]) for c in NUMBER_COLUMNS]
        cats = [encode_categories(table[c], train[c]) for c in WORD_COLUMNS]
        return torch.hstack(nums + cats).double()

    A, B = matrix(train), matrix(new)
    m, s = A.mean(0), A.std(0)
    A, B = (A - m) / s, (B - m) / s
    y = train["price"].log().double()
    w = torch.linalg.solve(A.T @ A + 10 * torch.eye(A.shape[1]), A.T @ (y - y.mean()))
    return torch.exp(B @ w + y.mean())

# %% wrong final_prices log-of-zero: takes the log of basement areas that are 0
def final_prices(train, new):
    def prep(tab):
        cols = []
        for c in NUMBER_COLUMNS:
            v = fill_missing(tab[c], train[c])[:, :1]
            cols.append(v.log() if "area" in c else v)
        for c in WORD_COLUMNS:
            cols.append(encode_categories(tab[c], train[c]))
        return torch.cat(cols, dim=1).double()

    Xtr = prep(train)
    mean, std = Xtr.mean(0), Xtr.std(0) + 1e-8
    Z = (Xtr - mean) / std
    target = train["price"].double().log()
    coef = torch.inverse(Z.T @ Z + 3 * torch.eye(Z.shape[1])) @ Z.T @ (target - target.mean())
    return (((prep(new) - mean) / std) @ coef + target.mean()).exp()

# %% wrong final_prices own-categories: TWO prepares the new table from its own rows and categories; never adds the mean log price back
def final_prices(train, new):
    def preprocess(df):
        num = torch.cat([fill_missing(df[k], df[k]) for k in NUMBER_COLUMNS], 1)
        cat = torch.cat([encode_categories(df[k], df[k]) for k in WORD_COLUMNS], 1)
        both = torch.cat([num, cat], 1).double()
        return (both - both.mean(0)) / both.std(0).clamp(min=1e-6)

    X = preprocess(train)
    y = train["price"].log().double()
    y = y - y.mean()
    w = torch.linalg.solve(X.T @ X + 10 * torch.eye(X.shape[1]), X.T @ y)
    return torch.exp(preprocess(new) @ w)

# %% wrong final_prices divides-by-zero: standardises constant missing-flag columns, giving nan
def final_prices(train, new):
    def build(t):
        parts = [fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS]
        parts += [encode_categories(t[c], train[c]) for c in WORD_COLUMNS]
        return torch.cat(parts, dim=1).double()

    X, Z = build(train), build(new)
    mu, sd = X.mean(0), X.std(0)
    X, Z = (X - mu) / sd, (Z - mu) / sd
    y = train["price"].double().log()
    w = torch.linalg.solve(X.T @ X + 5 * torch.eye(X.shape[1]), X.T @ (y - y.mean()))
    return (Z @ w + y.mean()).exp()

# %% wrong final_prices log-of-zero: TWO takes the log of basement areas of zero; no bias for centred features
def final_prices(train, new):
    """The prices of the new houses in dollars, from your best model."""
    def numbers(t):
        cols = []
        for name in NUMBER_COLUMNS:
            v = fill_missing(t[name], train[name])[:, 0]
            cols.append(v.log() if "area" in name else v)
        return torch.stack(cols, 1)

    raw = numbers(train)
    X = (raw - raw.mean(0)) / raw.std(0)
    X_new = (numbers(new) - raw.mean(0)) / raw.std(0)
    w = torch.linalg.solve(X.T @ X + torch.eye(X.shape[1]), X.T @ train["price"].log())
    return torch.exp(X_new @ w)

# %% wrong final_prices divides-by-zero: standardising a constant gap column divides by zero
def final_prices(train, new):
    def matrix(t):
        parts = [fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS]
        parts += [encode_categories(t[c], train[c]) for c in WORD_COLUMNS]
        return torch.cat(parts, dim=1).double()

    X, Z = matrix(train), matrix(new)
    mu, sd = X.mean(0), X.std(0)
    X, Z = (X - mu) / sd, (Z - mu) / sd
    y = train["price"].log().double()
    w = torch.linalg.solve(X.T @ X + 5 * torch.eye(X.shape[1]), X.T @ (y - y.mean()))
    return (Z @ w + y.mean()).exp()

# %% wrong final_prices gaps-not-filled: the gaps are not filled, so the predictions are nan
def final_prices(train, new):
    X, Z = (torch.stack([t[name] for name in ("living_area", "lot_frontage", "year_built")], 1) for t in (train, new))
    m, s, y = X.mean(0), X.std(0), train["price"].log()
    X, Z = (X - m) / s, (Z - m) / s
    return (Z @ torch.linalg.solve(X.T @ X + torch.eye(3), X.T @ (y - y.mean())) + y.mean()).exp()
