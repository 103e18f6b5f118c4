"""Right answers to chapter 05's closing task and to chapter 06, in ten styles each.

They are model-written, from the student notebooks alone, before their writer saw or ran a check or a solution.
"""


# %% right laplace_likelihood_steps: as on paper
def laplace_likelihood_steps(a, s, n, A):
    return sympy.log(2 * s) + a / s, n * sympy.log(2 * s) + A / s, A / n


# %% right laplace_likelihood_steps: the logarithm left whole
def laplace_likelihood_steps(a, s, n, A):
    return [-sympy.log(sympy.exp(-a / s) / (2 * s)), -sympy.log(sympy.exp(-A / s) / (2 * s) ** n), A / n]


# %% right laplace_likelihood_steps: solved by SymPy
def laplace_likelihood_steps(a, s, n, A):
    total = n * sympy.log(2 * s) + A / s
    return a / s + sympy.log(2 * s), total, sympy.solve(sympy.diff(total, s), s)[0]


# %% right laplace_likelihood_steps: logarithms apart
def laplace_likelihood_steps(a, s, n, A):
    constant = sympy.log(2) + sympy.log(s)
    return constant + a / s, n * constant + A / s, A / n


# %% right laplace_likelihood_steps: minus the logarithm of the factor
def laplace_likelihood_steps(a, s, n, A):
    return -sympy.log(1 / (2 * s)) + a / s, -n * sympy.log(1 / (2 * s)) + A / s, (1 / n) * A


# %% right laplace_likelihood_steps: a decimal half
def laplace_likelihood_steps(a, s, n, A):
    return a / s - sympy.log(0.5 / s), A / s - n * sympy.log(0.5 / s), A / n


# %% right laplace_likelihood_steps: by substitution
def laplace_likelihood_steps(a, s, n, A):
    one = sympy.log(2 * s) + a / s
    return one, n * one.subs(a, A / n), A / n


# %% right laplace_likelihood_steps: over one denominator
def laplace_likelihood_steps(a, s, n, A):
    return (a + s * sympy.log(2 * s)) / s, (A + n * s * sympy.log(2 * s)) / s, A * n**-1


# %% right laplace_likelihood_steps: simplified
def laplace_likelihood_steps(a, s, n, A):
    density = 1 / (2 * s) * sympy.exp(-a / s)
    return sympy.simplify(-sympy.log(density)), sympy.expand(n * sympy.log(2 * s) + A / s), A / n


# %% right laplace_likelihood_steps: with the sign for size
def laplace_likelihood_steps(a, s, n, A):
    return sympy.ln(2 * s) + abs(a) / s, sympy.ln((2 * s) ** n) + A / s, A / n


# %% right absolute_loss: reshaped
def absolute_loss(y_hat, y):
    return (y_hat - y.reshape(y_hat.shape)).abs()


# %% right absolute_loss: the function
def absolute_loss(y_hat, y):
    return torch.abs(y.view(-1, 1) - y_hat)


# %% right absolute_loss: the built-in
def absolute_loss(y_hat, y):
    return abs(y_hat - y.view_as(y_hat))


# %% right absolute_loss: a branch on the axes
def absolute_loss(y_hat, y):
    if y.dim() == 1:
        y = y.unsqueeze(1)
    return torch.abs(y_hat - y)


# %% right absolute_loss: where
def absolute_loss(y_hat, y):
    r = y_hat - y.reshape(-1, 1)
    return torch.where(r >= 0, r, -r)


# %% right absolute_loss: the larger of two
def absolute_loss(y_hat, y):
    r = y_hat - y.reshape_as(y_hat)
    return torch.maximum(r, -r)


# %% right absolute_loss: flat, then a column
def absolute_loss(y_hat, y):
    return (y_hat.flatten() - y.flatten()).abs()[:, None]


# %% right absolute_loss: times the sign
def absolute_loss(y_hat, y):
    r = y_hat - y.reshape(len(y), 1)
    return r * r.sign()


# %% right absolute_loss: two clamps
def absolute_loss(y_hat, y):
    r = y_hat - y.reshape(-1, 1)
    return r.clamp(min=0) - r.clamp(max=0)


# %% right absolute_loss: a loop
def absolute_loss(y_hat, y):
    return torch.stack([abs(guess - label) for guess, label in zip(y_hat, y, strict=True)])


# %% right best_constant: the median
def best_constant(y):
    return y.median()


# %% right best_constant: a float
def best_constant(y):
    return torch.median(y).item()


# %% right best_constant: a quantile
def best_constant(y):
    return torch.quantile(y, 0.5)


# %% right best_constant: the upper middle
def best_constant(y):
    return y.sort().values[len(y) // 2]


# %% right best_constant: as at school
def best_constant(y):
    ordered, n = sorted(y.tolist()), len(y)
    return ordered[n // 2] if n % 2 else (ordered[n // 2 - 1] + ordered[n // 2]) / 2


# %% right best_constant: every label tried
def best_constant(y):
    return y[(y[:, None] - y).abs().sum(1).argmin()]


# %% right best_constant: the k-th value
def best_constant(y):
    return y.kthvalue((len(y) + 1) // 2).values


# %% right best_constant: the standard library
def best_constant(y):
    import statistics

    return statistics.median(y.tolist())


# %% right best_constant: NumPy
def best_constant(y):
    import numpy as np

    return np.median(y.numpy())


# %% right best_constant: min with a key
def best_constant(y):
    return min(y, key=lambda c: (y - c).abs().sum().item())


# %% right logistic_steps: as on paper
def logistic_steps(o, p, y):
    q = 1 / (1 + sympy.exp(-o))
    return q, p**y * (1 - p) ** (1 - y), -y * sympy.log(q) - (1 - y) * sympy.log(1 - q), q - y


# %% right logistic_steps: from softmax
def logistic_steps(o, p, y):
    q = sympy.exp(o) / (sympy.exp(0) + sympy.exp(o))
    return [q, p**y * (1 - p) ** (1 - y), sympy.log(1 + sympy.exp(o)) - y * o, q - y]


# %% right logistic_steps: a sum for the two labels
def logistic_steps(o, p, y):
    q = sympy.exp(o) / (1 + sympy.exp(o))
    chance = y * p + (1 - y) * (1 - p)
    loss = -sympy.log(chance.subs(p, q))
    return q, chance, loss, sympy.diff(loss, o)


# %% right logistic_steps: substituted and differentiated
def logistic_steps(o, p, y):
    q = 1 / (1 + sympy.exp(-o))
    chance = p**y * (1 - p) ** (1 - y)
    loss = -sympy.log(chance).subs(p, q)
    return q, chance, loss, loss.diff(o)


# %% right logistic_steps: labels as signs
def logistic_steps(o, p, y):
    sign = 2 * y - 1
    return (
        1 / (1 + sympy.exp(-o)),
        1 - y + sign * p,
        sympy.log(1 + sympy.exp(-sign * o)),
        -sign / (1 + sympy.exp(sign * o)),
    )


# %% right logistic_steps: a distance
def logistic_steps(o, p, y):
    q = 1 - 1 / (1 + sympy.exp(o))
    return q, 1 - abs(y - p), (1 - y) * o + sympy.log(1 + sympy.exp(-o)), q - y


# %% right logistic_steps: two softplus terms
def logistic_steps(o, p, y):
    loss = y * sympy.log(1 + sympy.exp(-o)) + (1 - y) * sympy.log(1 + sympy.exp(o))
    return (1 + sympy.exp(-o)) ** -1, (1 - p) ** (1 - y) * p**y, loss, sympy.simplify(sympy.diff(loss, o))


# %% right logistic_steps: powers of E
def logistic_steps(o, p, y):
    e = sympy.E**o
    return e / (e + 1), (1 - p) * (p / (1 - p)) ** y, -sympy.log(e**y / (e + 1)), e / (e + 1) - y


# %% right logistic_steps: the hyperbolic tangent
def logistic_steps(o, p, y):
    q = (1 + sympy.tanh(o / 2)) / 2
    return q, p**y * (1 - p) ** (1 - y), -(y * sympy.log(q) + (1 - y) * sympy.log(1 - q)), q - y


# %% right logistic_steps: a sum, then a short derivative
def logistic_steps(o, p, y):
    q = 1 / (1 + sympy.exp(-o))
    return q, p * y + (1 - p) * (1 - y), -sympy.log(q * y + (1 - q) * (1 - y)), q - y


# %% right sigmoid: the formula
def sigmoid(o):
    return 1 / (1 + torch.exp(-o))


# %% right sigmoid: a reciprocal
def sigmoid(o):
    return (1 + (-o).exp()).reciprocal()


# %% right sigmoid: the hyperbolic tangent
def sigmoid(o):
    return 0.5 * (1 + torch.tanh(o / 2))


# %% right sigmoid: two branches
def sigmoid(o):
    small = torch.exp(-o.abs())
    return torch.where(o >= 0, 1 / (1 + small), small / (1 + small))


# %% right sigmoid: the maximum subtracted
def sigmoid(o):
    top = o.clamp(min=0)
    return (o - top).exp() / ((o - top).exp() + (-top).exp())


# %% right sigmoid: through logaddexp
def sigmoid(o):
    return torch.exp(o - torch.logaddexp(torch.zeros_like(o), o))


# %% right sigmoid: clamped
def sigmoid(o):
    e = o.clamp(-80, 80).exp()
    return e / (1 + e)


# %% right sigmoid: masks
def sigmoid(o):
    out, positive = torch.empty_like(o), o >= 0
    out[positive] = 1 / (1 + torch.exp(-o[positive]))
    out[~positive] = torch.exp(o[~positive]) / (1 + torch.exp(o[~positive]))
    return out


# %% right sigmoid: one minus no
def sigmoid(o):
    return 1 - 1 / (1 + torch.exp(o))


# %% right sigmoid: a power of e
def sigmoid(o):
    return (1 + torch.e**-o) ** -1


# %% right logistic_loss: logaddexp
def logistic_loss(o, y):
    return torch.logaddexp(torch.zeros_like(o), o) - y * o


# %% right logistic_loss: one term for each label
def logistic_loss(o, y):
    zero = torch.zeros_like(o)
    return y * torch.logaddexp(zero, -o) + (1 - y) * torch.logaddexp(zero, o)


# %% right logistic_loss: labels as signs
def logistic_loss(o, y):
    return torch.logaddexp(torch.tensor(0.0), (1 - 2 * y) * o)


# %% right logistic_loss: where
def logistic_loss(o, y):
    return torch.logaddexp(0 * o, torch.where(y == 1, -o, o))


# %% right logistic_loss: softplus
def logistic_loss(o, y):
    return F.softplus(o) - o * y


# %% right logistic_loss: logsumexp
def logistic_loss(o, y):
    return torch.stack([torch.zeros(len(o)), o], dim=1).logsumexp(1) - y * o


# %% right logistic_loss: the usual stable form
def logistic_loss(o, y):
    return o.clamp(min=0) - o * y + torch.log1p(torch.exp(-o.abs()))


# %% right logistic_loss: the maximum subtracted
def logistic_loss(o, y):
    top = torch.maximum(o, torch.zeros_like(o))
    return top + torch.log(torch.exp(-top) + torch.exp(o - top)) - y * o


# %% right logistic_loss: from the side of no
def logistic_loss(o, y):
    return (1 - y) * o + torch.logaddexp(-o, torch.zeros(1))


# %% right logistic_loss: a loop
def logistic_loss(o, y):
    zero = torch.tensor(0.0)
    return torch.stack([torch.logaddexp(zero, -o[i] if y[i] == 1 else o[i]) for i in range(len(o))])


# %% right decide: both costs
def decide(p, false_alarm_cost, miss_cost):
    return (1 - p) * false_alarm_cost < p * miss_cost


# %% right decide: a limit
def decide(p, false_alarm_cost, miss_cost):
    return p > false_alarm_cost / (false_alarm_cost + miss_cost)


# %% right decide: integers
def decide(p, false_alarm_cost, miss_cost):
    return (p * miss_cost > (1 - p) * false_alarm_cost).int()


# %% right decide: floats
def decide(p, false_alarm_cost, miss_cost):
    return (p >= 1 / (1 + miss_cost / false_alarm_cost)).float()


# %% right decide: argmin
def decide(p, false_alarm_cost, miss_cost):
    return torch.stack([p * miss_cost, (1 - p) * false_alarm_cost]).argmin(0)


# %% right decide: the odds
def decide(p, false_alarm_cost, miss_cost):
    return p / (1 - p) > false_alarm_cost / miss_cost


# %% right decide: where
def decide(p, false_alarm_cost, miss_cost):
    return torch.where(miss_cost * p - false_alarm_cost * (1 - p) > 0, 1, 0)


# %% right decide: a loop
def decide(p, false_alarm_cost, miss_cost):
    return torch.tensor([(1 - q) * false_alarm_cost < q * miss_cost for q in p.tolist()])


# %% right decide: a mask
def decide(p, false_alarm_cost, miss_cost):
    says_yes = torch.zeros_like(p)
    says_yes[p * (miss_cost + false_alarm_cost) > false_alarm_cost] = 1
    return says_yes


# %% right decide: not no
def decide(p, false_alarm_cost, miss_cost):
    return ~torch.lt(p * miss_cost, (1 - p) * false_alarm_cost)


# %% right cheapest_actions: a product
def cheapest_actions(P, costs):
    return (P @ costs).argmin(dim=1)


# %% right cheapest_actions: functions
def cheapest_actions(P, costs):
    return torch.argmin(torch.matmul(P, costs), -1)


# %% right cheapest_actions: einsum
def cheapest_actions(P, costs):
    return torch.einsum("nq,qk->nk", P, costs).argmin(1)


# %% right cheapest_actions: broadcasting
def cheapest_actions(P, costs):
    return (P[:, :, None] * costs).sum(1).argmin(1)


# %% right cheapest_actions: min
def cheapest_actions(P, costs):
    return torch.mm(P, costs).min(dim=1).indices


# %% right cheapest_actions: the largest gain
def cheapest_actions(P, costs):
    return (-P @ costs).argmax(axis=1)


# %% right cheapest_actions: a loop over rows
def cheapest_actions(P, costs):
    return torch.tensor([(row @ costs).argmin().item() for row in P])


# %% right cheapest_actions: transposed
def cheapest_actions(P, costs):
    return (costs.T @ P.T).argmin(0)


# %% right cheapest_actions: sorted
def cheapest_actions(P, costs):
    return (P @ costs).argsort(1)[:, 0]


# %% right cheapest_actions: a loop over actions
def cheapest_actions(P, costs):
    return torch.stack([(P * costs[:, j]).sum(1) for j in range(costs.shape[1])], 1).argmin(1)


# %% right laplace_prior_steps: as on paper
def laplace_prior_steps(tau, B, sigma, n, L):
    return n * L / sigma**2 + B / tau, sigma**2 / (n * tau)


# %% right laplace_prior_steps: a list
def laplace_prior_steps(tau, B, sigma, n, L):
    return [n / sigma**2 * L + 1 / tau * B, sigma**2 / n / tau]


# %% right laplace_prior_steps: a ratio of coefficients
def laplace_prior_steps(tau, B, sigma, n, L):
    total = n * L / sigma**2 + B / tau
    return total, total.coeff(B) / total.coeff(L)


# %% right laplace_prior_steps: a ratio of derivatives
def laplace_prior_steps(tau, B, sigma, n, L):
    total = B / tau + L * n * sigma**-2
    return total, sympy.diff(total, B) / sympy.diff(total, L)


# %% right laplace_prior_steps: from the sum of squares
def laplace_prior_steps(tau, B, sigma, n, L):
    S = 2 * n * L
    return S / (2 * sigma**2) + B / tau, (1 / tau) / (n / sigma**2)


# %% right laplace_prior_steps: factored
def laplace_prior_steps(tau, B, sigma, n, L):
    strength = sigma**2 / (tau * n)
    return n / sigma**2 * (L + strength * B), strength


# %% right laplace_prior_steps: over one denominator
def laplace_prior_steps(tau, B, sigma, n, L):
    return (n * L * tau + B * sigma**2) / (sigma**2 * tau), sigma * sigma / (n * tau)


# %% right laplace_prior_steps: solved
def laplace_prior_steps(tau, B, sigma, n, L):
    strength = sympy.Symbol("strength")
    return n * L / sigma**2 + B / tau, sympy.solve(n / sigma**2 * strength - 1 / tau, strength)[0]


# %% right laplace_prior_steps: a decimal half
def laplace_prior_steps(tau, B, sigma, n, L):
    return 0.5 * (2 * n * L) / sigma**2 + B / tau, sigma**2 * (n * tau) ** -1


# %% right laplace_prior_steps: from the densities
def laplace_prior_steps(tau, B, sigma, n, L):
    return -sympy.log(sympy.exp(-n * L / sigma**2) * sympy.exp(-B / tau)), sigma**2 / (n * tau)


# %% right soft_threshold: sign and size
def soft_threshold(z, t):
    return z.sign() * (z.abs() - t).clamp(min=0)


# %% right soft_threshold: minus the clamp
def soft_threshold(z, t):
    return z - z.clamp(-t, t)


# %% right soft_threshold: nested where
def soft_threshold(z, t):
    return torch.where(z > t, z - t, torch.where(z < -t, z + t, 0.0))


# %% right soft_threshold: two ReLUs
def soft_threshold(z, t):
    return F.relu(z - t) - F.relu(-z - t)


# %% right soft_threshold: masks
def soft_threshold(z, t):
    w = torch.zeros_like(z)
    w[z > t] = z[z > t] - t
    w[z < -t] = z[z < -t] + t
    return w


# %% right soft_threshold: maximum
def soft_threshold(z, t):
    return torch.sign(z) * torch.maximum(torch.abs(z) - t, torch.tensor(0.0))


# %% right soft_threshold: times truth values
def soft_threshold(z, t):
    return (z - t) * (z > t) + (z + t) * (z < -t)


# %% right soft_threshold: a loop
def soft_threshold(z, t):
    values = [v - t if v > t else v + t if v < -t else 0.0 for v in z.flatten().tolist()]
    return torch.tensor(values).reshape(z.shape)


# %% right soft_threshold: copysign
def soft_threshold(z, t):
    return torch.copysign((z.abs() - t).relu(), z)


# %% right soft_threshold: shifted, then cleared
def soft_threshold(z, t):
    return (z - t * z.sign()).masked_fill(z.abs() <= t, 0)


# %% right lasso_step: by hand
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    return soft_threshold(w - lr * X.T @ r / len(X), lr * strength), b - lr * r.mean()


# %% right lasso_step: backward
def lasso_step(X, y, w, b, lr, strength):
    w, b = w.clone().requires_grad_(), b.clone().requires_grad_()
    ((X @ w + b - y) ** 2 / 2).mean().backward()
    with torch.no_grad():
        return soft_threshold(w - lr * w.grad, lr * strength), b - lr * b.grad


# %% right lasso_step: autograd.grad
def lasso_step(X, y, w, b, lr, strength):
    pair = [w.detach().requires_grad_(), b.detach().requires_grad_()]
    dw, db = torch.autograd.grad(F.mse_loss(X @ pair[0] + pair[1], y) / 2, pair)
    return soft_threshold(w - lr * dw, strength * lr), b - lr * db


# %% right lasso_step: an optimiser
def lasso_step(X, y, w, b, lr, strength):
    w, b = nn.Parameter(w.clone()), nn.Parameter(b.clone())
    optimiser = torch.optim.SGD([w, b], lr=lr)
    (0.5 * F.mse_loss(X @ w + b, y)).backward()
    optimiser.step()
    return soft_threshold(w.detach(), lr * strength), b.detach()


# %% right lasso_step: the threshold written out
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    z = w - lr * (X * r).mean(0).unsqueeze(1)
    return z.sign() * (z.abs() - lr * strength).clamp(min=0), b - lr * r.mean(0)


# %% right lasso_step: a column of ones
def lasso_step(X, y, w, b, lr, strength):
    A, theta = torch.cat([X, torch.ones(len(X), 1)], 1), torch.cat([w, b[:, None]])
    theta = theta - lr * A.T @ (A @ theta - y) / len(A)
    return soft_threshold(theta[:-1], lr * strength), theta[-1]


# %% right lasso_step: copies changed in place
def lasso_step(X, y, w, b, lr, strength):
    miss, new_w, new_b = y - X.mm(w) - b, w.clone(), b.clone()
    new_w += lr / X.shape[0] * X.t().mm(miss)
    new_b += lr / X.shape[0] * miss.sum()
    return [soft_threshold(new_w, lr * strength), new_b]


# %% right lasso_step: a loop over examples
def lasso_step(X, y, w, b, lr, strength):
    dw, db = torch.zeros_like(w), torch.zeros_like(b)
    for row, label in zip(X, y, strict=True):
        r = row @ w + b - label
        dw, db = dw + r * row[:, None], db + r
    return soft_threshold(w - lr * dw / len(y), lr * strength), b - lr * db / len(y)


# %% right lasso_step: torch.func
def lasso_step(X, y, w, b, lr, strength):
    dw, db = torch.func.grad(lambda w, b: (X @ w + b - y).square().mean() / 2, (0, 1))(w, b)
    return soft_threshold(w - lr * dw, lr * strength), b - lr * db


# %% right lasso_step: a layer
def lasso_step(X, y, w, b, lr, strength):
    layer = nn.Linear(X.shape[1], 1)
    layer.load_state_dict({"weight": w.T, "bias": b})
    (nn.MSELoss()(layer(X), y) / 2).backward()
    return soft_threshold(w - lr * layer.weight.grad.T, lr * strength), b - lr * layer.bias.grad


# %% right merge_layers: as on paper
def merge_layers(W1, b1, W2, b2):
    return W1 @ W2, b1 @ W2 + b2


# %% right merge_layers: transposed
def merge_layers(W1, b1, W2, b2):
    return torch.mm(W1, W2), W2.T @ b1 + b2


# %% right merge_layers: einsum
def merge_layers(W1, b1, W2, b2):
    return torch.einsum("dh,hq->dq", W1, W2), torch.einsum("h,hq->q", b1, W2) + b2


# %% right merge_layers: a row
def merge_layers(W1, b1, W2, b2):
    return W1.matmul(W2), (b1.reshape(1, -1) @ W2).flatten() + b2


# %% right merge_layers: addmv
def merge_layers(W1, b1, W2, b2):
    return [W1.mm(W2), torch.addmv(b2, W2.t(), b1)]


# %% right merge_layers: read off the outputs
def merge_layers(W1, b1, W2, b2):
    b = (torch.zeros(len(W1)) @ W1 + b1) @ W2 + b2
    return (torch.eye(len(W1)) @ W1 + b1) @ W2 + b2 - b, b


# %% right merge_layers: the bias as a row of weights
def merge_layers(W1, b1, W2, b2):
    both = torch.vstack([W1, b1]) @ W2
    return both[:-1], both[-1] + b2


# %% right merge_layers: broadcasting
def merge_layers(W1, b1, W2, b2):
    return (W1[:, :, None] * W2).sum(1), (b1[:, None] * W2).sum(0) + b2


# %% right merge_layers: F.linear
def merge_layers(W1, b1, W2, b2):
    return F.linear(W1, W2.T), F.linear(b1, W2.T, b2)


# %% right merge_layers: a loop over hidden numbers
def merge_layers(W1, b1, W2, b2):
    return sum(torch.outer(W1[:, j], W2[j]) for j in range(len(b1))), b2 + sum(
        b1[j] * W2[j] for j in range(len(b1))
    )


# %% right fill_missing: where
def fill_missing(values, train_values):
    gaps = values.isnan()
    return torch.stack([torch.where(gaps, train_values.nanmean(), values), gaps.float()], dim=1)


# %% right fill_missing: a copy
def fill_missing(values, train_values):
    filled = values.clone()
    filled[values.isnan()] = train_values[~train_values.isnan()].mean()
    return torch.stack((filled, values.isnan().float()), 1)


# %% right fill_missing: nan_to_num
def fill_missing(values, train_values):
    return torch.column_stack([values.nan_to_num(torch.nanmean(train_values).item()), values.isnan()])


# %% right fill_missing: masked_fill
def fill_missing(values, train_values):
    gaps = torch.isnan(values)
    return torch.vstack([values.masked_fill(gaps, train_values.nanmean()), gaps]).T


# %% right fill_missing: a loop
def fill_missing(values, train_values):
    mean = train_values.nanmean().item()
    return torch.tensor([[mean, 1.0] if v.isnan() else [v.item(), 0.0] for v in values])


# %% right fill_missing: an empty table
def fill_missing(values, train_values):
    out = torch.zeros(len(values), 2)
    out[:, 0], out[:, 1] = values, values.isnan()
    out[values.isnan(), 0] = train_values.nansum() / (~train_values.isnan()).sum()
    return out


# %% right fill_missing: unequal to itself
def fill_missing(values, train_values):
    gaps = (values != values).float()[:, None]
    return torch.cat([values.nan_to_num()[:, None] + gaps * train_values.nanmean(), gaps], dim=1)


# %% right fill_missing: NumPy
def fill_missing(values, train_values):
    import numpy as np

    v = values.numpy()
    return torch.tensor(
        np.c_[np.where(np.isnan(v), np.nanmean(train_values.numpy()), v), np.isnan(v)]
    ).float()


# %% right fill_missing: plain Python
def fill_missing(values, train_values):
    import math

    known = [v for v in train_values.tolist() if not math.isnan(v)]
    rows = [(sum(known) / len(known), 1) if math.isnan(v) else (v, 0) for v in values.tolist()]
    return torch.tensor(rows, dtype=torch.float32)


# %% right fill_missing: the finite ones
def fill_missing(values, train_values):
    column, mean = values.reshape(-1, 1), train_values[train_values.isfinite()].double().mean()
    return torch.hstack([column.where(column.isfinite(), mean), column.isnan()]).to(torch.float32)


# %% right encode_categories: a comprehension
def encode_categories(words, train_words):
    return torch.tensor([[float(word == name) for name in sorted(set(train_words))] for word in words])


# %% right encode_categories: a dictionary
def encode_categories(words, train_words):
    columns = {name: j for j, name in enumerate(sorted(set(train_words)))}
    out = torch.zeros(len(words), len(columns))
    for i, word in enumerate(words):
        if word in columns:
            out[i, columns[word]] = 1
    return out


# %% right encode_categories: one_hot with a spare column
def encode_categories(words, train_words):
    names = sorted(set(train_words))
    places = torch.tensor([names.index(word) if word in names else len(names) for word in words])
    return F.one_hot(places, len(names) + 1)[:, :-1].float()


# %% right encode_categories: column by column
def encode_categories(words, train_words):
    return torch.stack(
        [torch.tensor([word == name for word in words]) for name in sorted({*train_words})], 1
    ).float()


# %% right encode_categories: rows of the identity
def encode_categories(words, train_words):
    names = sorted(set(train_words))
    return torch.eye(len(names) + 1, len(names))[
        [names.index(word) if word in names else -1 for word in words]
    ]


# %% right encode_categories: NumPy
def encode_categories(words, train_words):
    import numpy as np

    return torch.from_numpy(np.array(words)[:, None] == np.unique(train_words)).float()


# %% right encode_categories: broadcasting
def encode_categories(words, train_words):
    number = {name: j for j, name in enumerate(sorted(set(train_words)))}
    return (
        torch.tensor([number.get(word, -1) for word in words])[:, None] == torch.arange(len(number))
    ).float()


# %% right encode_categories: lists
def encode_categories(words, train_words):
    names, rows = sorted(dict.fromkeys(train_words)), []
    for word in words:
        rows.append([1 if name == word else 0 for name in names])
    return torch.tensor(rows, dtype=torch.float32)


# %% right encode_categories: two loops
def encode_categories(words, train_words):
    names = sorted(set(train_words))
    out = torch.zeros((len(words), len(names)))
    for i in range(len(words)):
        for j in range(len(names)):
            out[i][j] = words[i] == names[j]
    return out


# %% right encode_categories: transposed
def encode_categories(words, train_words):
    return torch.Tensor([[word == name for word in words] for name in sorted(set(train_words))]).T


# %% right log_error: methods
def log_error(predicted, prices):
    return (predicted.flatten().log() - prices.log()).square().mean().sqrt()


# %% right log_error: a float
def log_error(predicted, prices):
    return torch.sqrt(torch.mean((torch.log(predicted.reshape(-1)) - torch.log(prices)) ** 2)).item()


# %% right log_error: a ratio
def log_error(predicted, prices):
    return ((predicted.view(-1) / prices).log() ** 2).mean() ** 0.5


# %% right log_error: mse_loss
def log_error(predicted, prices):
    return F.mse_loss(predicted.log().reshape(prices.shape), prices.log()).sqrt()


# %% right log_error: a norm
def log_error(predicted, prices):
    return (predicted.squeeze().log() - prices.log()).norm() / len(prices) ** 0.5


# %% right log_error: plain Python
def log_error(predicted, prices):
    import math

    pairs = zip(predicted.flatten().tolist(), prices.tolist(), strict=True)
    return math.sqrt(sum((math.log(a) - math.log(b)) ** 2 for a, b in pairs) / len(prices))


# %% right log_error: columns
def log_error(predicted, prices):
    return float((predicted.reshape(-1, 1).log() - prices[:, None].log()).pow(2).mean().sqrt())


# %% right log_error: a dot product
def log_error(predicted, prices):
    r = prices.log() - predicted.ravel().log()
    return (r @ r / r.numel()).sqrt()


# %% right log_error: float64
def log_error(predicted, prices):
    if predicted.ndim == 2:
        predicted = predicted[:, 0]
    return nn.MSELoss()(predicted.double().log(), prices.double().log()).item() ** 0.5


# %% right log_error: NumPy
def log_error(predicted, prices):
    import numpy as np

    return np.sqrt(np.mean(np.log(predicted.detach().numpy().ravel() / prices.numpy()) ** 2))


# %% right first_prices: lstsq on the logarithm of the area
def first_prices(train, new):
    def rows(table):
        return torch.stack([table["living_area"].log(), torch.ones(len(table["living_area"]))], 1)

    return (rows(new) @ torch.linalg.lstsq(rows(train), train["price"].log()[:, None]).solution).exp()


# %% right first_prices: slope and offset, on the plain area
def first_prices(train, new):
    x, y = train["living_area"], train["price"].log()
    slope = ((x - x.mean()) * (y - y.mean())).sum() / (x - x.mean()).square().sum()
    return (y.mean() + slope * (new["living_area"] - x.mean())).exp()


# %% right first_prices: a training loop
def first_prices(train, new):
    spread, centre = torch.std_mean(train["living_area"])
    net = nn.Linear(1, 1)
    optimiser = torch.optim.SGD(net.parameters(), lr=0.1)
    for _ in range(100):
        optimiser.zero_grad()
        F.mse_loss(
            net((train["living_area"][:, None] - centre) / spread), train["price"].log()[:, None]
        ).backward()
        optimiser.step()
    return net((new["living_area"][:, None] - centre) / spread).exp()


# %% right first_prices: the normal equation, with two features
def first_prices(train, new):
    def rows(table):
        area = table["living_area"]
        return torch.stack([area.log(), table["year_built"], torch.ones_like(area)], 1).double()

    A = rows(train)
    return (rows(new) @ torch.linalg.solve(A.T @ A, A.T @ train["price"].double().log())).exp()


# %% right first_prices: polyfit
def first_prices(train, new):
    import numpy as np

    line = np.polyfit(np.log(train["living_area"].numpy()), np.log(train["price"].numpy()), 1)
    return torch.tensor(np.exp(np.polyval(line, np.log(new["living_area"].numpy()))))


# %% right first_prices: the neighbourhood alone
def first_prices(train, new):
    words, y = train["neighbourhood"], train["price"].log()
    A = encode_categories(words, words)
    return (
        encode_categories(new["neighbourhood"], words) @ (A.T @ (y - y.mean()) / A.sum(0)) + y.mean()
    ).exp()


# %% right first_prices: a straight line in dollars
def first_prices(train, new):
    x, y = train["living_area"], train["price"]
    slope = torch.cov(torch.stack([x, y]))[0, 1] / x.var()
    return y.mean() + slope * (new["living_area"] - x.mean())


# %% right first_prices: ridge on all the numbers
def first_prices(train, new):
    def rows(table):
        return torch.stack([fill_missing(table[name], train[name])[:, 0] for name in NUMBER_COLUMNS], 1)

    spread, centre = torch.std_mean(rows(train), 0)
    A, y = (rows(train) - centre) / spread, train["price"].log()
    w = torch.linalg.solve(A.T @ A + torch.eye(A.shape[1]), A.T @ (y - y.mean()))
    return ((rows(new) - centre) / spread @ w + y.mean()).exp()


# %% right first_prices: descent by hand
def first_prices(train, new):
    x, y, w, b = train["living_area"].log(), train["price"].log(), 0.0, 0.0
    z = (x - x.mean()) / x.std()
    for _ in range(50):
        r = w * z + b - y
        w, b = w - 0.5 * (r * z).mean(), b - 0.5 * r.mean()
    return torch.exp(w * (new["living_area"].log() - x.mean()) / x.std() + b)


# %% right first_prices: a price for each square foot
def first_prices(train, new):
    return (train["price"] / train["living_area"]).log().mean().exp() * new["living_area"]


# %% right final_prices: ridge, with everything standardised
def final_prices(train, new):
    def rows(table):
        parts = []
        for name in NUMBER_COLUMNS:
            filled = fill_missing(table[name], train[name])
            if name.endswith("area"):
                filled = filled.log1p()
            parts.append(filled)
        parts += [encode_categories(table[name], train[name]) for name in WORD_COLUMNS]
        return torch.cat(parts, dim=1)

    X, X_new = rows(train), rows(new)
    centre, spread = X.mean(0), X.std(0).clamp(min=1e-6)
    X, X_new = (X - centre) / spread, (X_new - centre) / spread
    y = train["price"].log().reshape(-1, 1)
    A = F.pad(X, (0, 1), value=1)
    D = torch.eye(A.shape[1], dtype=A.dtype)
    D[-1, -1] = 0
    theta = torch.linalg.solve(A.T @ A + len(A) * 0.01 * D, A.T @ y)
    return (X_new @ theta[:-1] + theta[-1]).exp()


# %% right final_prices: ridge in float64, with only the numbers standardised
def final_prices(train, new):
    def rows(table):
        parts = []
        for name in NUMBER_COLUMNS:
            filled = fill_missing(table[name], train[name])
            if name in ("living_area", "lot_area"):
                filled[:, 0] = filled[:, 0].log()
            parts.append(filled)
        return torch.hstack(parts).double()

    def words(table):
        return torch.hstack([encode_categories(table[name], train[name]) for name in WORD_COLUMNS])

    spread, centre = torch.std_mean(rows(train), 0)
    spread[spread == 0] = 1
    X, X_new = (torch.hstack([(rows(table) - centre) / spread, words(table)]) for table in (train, new))
    y = train["price"].log().reshape(-1, 1).double()
    A = F.pad(X, (0, 1), value=1)
    D = torch.eye(A.shape[1], dtype=A.dtype)
    D[-1, -1] = 0
    theta = torch.linalg.solve(A.T @ A + len(A) * 0.001 * D, A.T @ y)
    return (X_new @ theta[:-1] + theta[-1]).exp()


# %% right final_prices: lstsq, with no scaling
def final_prices(train, new):
    def rows(table):
        parts = []
        for name in NUMBER_COLUMNS:
            filled = fill_missing(table[name], train[name])
            if "area" in name:
                parts.append((filled[:, :1] + 1).log())
            parts.append(filled)
        parts += [encode_categories(table[name], train[name]) for name in WORD_COLUMNS]
        return torch.cat(parts, dim=1).double()

    X, X_new = rows(train), rows(new)
    y = train["price"].log().reshape(-1, 1).double()
    w = torch.linalg.lstsq(X - X.mean(0), y - y.mean(), driver="gelsd").solution
    return ((X_new - X.mean(0)) @ w + y.mean()).exp().flatten()


# %% right final_prices: gradient descent
def final_prices(train, new):
    def rows(table):
        parts = []
        for name in NUMBER_COLUMNS:
            filled = fill_missing(table[name], train[name])
            if name in ("living_area", "lot_area"):
                filled[:, 0] = filled[:, 0].log()
            parts.append(filled)
        parts += [encode_categories(table[name], train[name]) for name in WORD_COLUMNS]
        return torch.cat(parts, dim=1)

    X, X_new = rows(train), rows(new)
    centre, spread = X.mean(0), X.std(0).clamp(min=1e-6)
    X, X_new = (X - centre) / spread, (X_new - centre) / spread
    y = train["price"].log().reshape(-1, 1)
    net = nn.Linear(X.shape[1], 1)
    nn.init.zeros_(net.weight)
    nn.init.zeros_(net.bias)
    optimiser = torch.optim.SGD(net.parameters(), lr=0.05, weight_decay=0.001)
    for _ in range(300):
        optimiser.zero_grad()
        F.mse_loss(net(X), y - y.mean()).backward()
        optimiser.step()
    return (net(X_new).detach() + y.mean()).exp()


# %% right final_prices: the absolute loss, with Adam
def final_prices(train, new):
    def rows(table):
        parts = []
        for name in NUMBER_COLUMNS:
            filled = fill_missing(table[name], train[name])
            if name in ("living_area", "lot_area"):
                filled[:, 0] = filled[:, 0].log()
            parts.append(filled)
        return torch.hstack(parts)

    def words(table):
        return torch.hstack([encode_categories(table[name], train[name]) for name in WORD_COLUMNS])

    spread, centre = torch.std_mean(rows(train), 0)
    spread[spread == 0] = 1
    X, X_new = (torch.hstack([(rows(table) - centre) / spread, words(table)]) for table in (train, new))
    y = train["price"].log().reshape(-1, 1)
    net = nn.Linear(X.shape[1], 1)
    nn.init.zeros_(net.weight)
    nn.init.zeros_(net.bias)
    optimiser = torch.optim.Adam(net.parameters(), lr=0.005)
    for _ in range(300):
        optimiser.zero_grad()
        absolute_loss(net(X), y - y.mean()).mean().backward()
        optimiser.step()
    return (net(X_new).detach() + y.mean()).exp()


# %% right final_prices: the lasso
def final_prices(train, new):
    def rows(table):
        parts = []
        for name in NUMBER_COLUMNS:
            filled = fill_missing(table[name], train[name])
            if "area" in name:
                parts.append((filled[:, :1] + 1).log())
            parts.append(filled)
        parts += [encode_categories(table[name], train[name]) for name in WORD_COLUMNS]
        return torch.cat(parts, dim=1)

    X, X_new = rows(train), rows(new)
    centre, spread = X.mean(0), X.std(0).clamp(min=1e-6)
    X, X_new = (X - centre) / spread, (X_new - centre) / spread
    y = train["price"].log().reshape(-1, 1)
    w, b = torch.zeros(X.shape[1], 1), y.mean(0)
    for _ in range(400):
        w, b = lasso_step(X, y, w, b, 0.1, 0.001)
    return torch.exp(X_new @ w + b)


# %% right final_prices: minibatches
def final_prices(train, new):
    def rows(table):
        parts = []
        for name in NUMBER_COLUMNS:
            filled = fill_missing(table[name], train[name])[:, :1]
            if name.endswith("area"):
                filled = filled.log1p()
            parts.append(filled)
        parts += [encode_categories(table[name], train[name]) for name in WORD_COLUMNS]
        return torch.cat(parts, dim=1)

    X, X_new = rows(train), rows(new)
    centre, spread = X.mean(0), X.std(0).clamp(min=1e-6)
    X, X_new = (X - centre) / spread, (X_new - centre) / spread
    y = train["price"].log().reshape(-1, 1)
    w = torch.zeros(X.shape[1], 1, requires_grad=True)
    optimiser = torch.optim.SGD([w], lr=0.02)
    for _ in range(25):
        for batch in torch.randperm(len(X)).split(100):
            optimiser.zero_grad()
            F.mse_loss(X[batch] @ w + y.mean(), y[batch]).backward()
            optimiser.step()
    return (X_new @ w + y.mean()).exp()


# %% right final_prices: the decay chosen by validation
def final_prices(train, new):
    def rows(table):
        parts = []
        for name in NUMBER_COLUMNS:
            filled = fill_missing(table[name], train[name])[:, :1]
            if name in ("living_area", "lot_area"):
                filled[:, 0] = filled[:, 0].log()
            parts.append(filled)
        parts += [encode_categories(table[name], train[name]) for name in WORD_COLUMNS]
        return torch.cat(parts, dim=1)

    X, X_new = rows(train), rows(new)
    centre, spread = X.mean(0), X.std(0).clamp(min=1e-6)
    X, X_new = (X - centre) / spread, (X_new - centre) / spread
    y = train["price"].log().reshape(-1, 1)

    def ridge(X, y, decay):
        centred = X - X.mean(0)
        w = torch.linalg.solve(
            centred.T @ centred + len(X) * decay * torch.eye(X.shape[1]), centred.T @ (y - y.mean())
        )
        return lambda rows: (rows - X.mean(0)) @ w + y.mean()

    held, kept = torch.randperm(len(X)).tensor_split([300])
    best = min(
        [1e-4, 1e-3, 1e-2, 0.1],
        key=lambda decay: F.mse_loss(ridge(X[kept], y[kept], decay)(X[held]), y[held]),
    )
    return ridge(X, y, best)(X_new).exp()


# %% right final_prices: the Huber loss
def final_prices(train, new):
    def rows(table):
        parts = []
        for name in NUMBER_COLUMNS:
            filled = fill_missing(table[name], train[name])
            if "area" in name:
                parts.append((filled[:, :1] + 1).log())
            parts.append(filled)
        return torch.hstack(parts)

    def words(table):
        return torch.hstack([encode_categories(table[name], train[name]) for name in WORD_COLUMNS])

    spread, centre = torch.std_mean(rows(train), 0)
    spread[spread == 0] = 1
    X, X_new = (torch.hstack([(rows(table) - centre) / spread, words(table)]) for table in (train, new))
    y = train["price"].log().reshape(-1, 1)
    net = nn.Linear(X.shape[1], 1)
    nn.init.zeros_(net.weight)
    nn.init.zeros_(net.bias)
    optimiser = torch.optim.Adam(net.parameters(), lr=0.01)
    for _ in range(300):
        optimiser.zero_grad()
        F.huber_loss(net(X), y - y.mean(), delta=0.1).backward()
        optimiser.step()
    return (net(X_new).detach() + y.mean()).exp()


# %% right final_prices: the pseudo-inverse
def final_prices(train, new):
    def rows(table):
        parts = []
        for name in NUMBER_COLUMNS:
            filled = fill_missing(table[name], train[name])
            if name.endswith("area"):
                filled = filled.log1p()
            parts.append(filled)
        parts += [encode_categories(table[name], train[name]) for name in WORD_COLUMNS]
        return torch.cat(parts, dim=1).double()

    X, X_new = rows(train), rows(new)
    centre, spread = X.mean(0), X.std(0).clamp(min=1e-6)
    X, X_new = (X - centre) / spread, (X_new - centre) / spread
    y = train["price"].log().reshape(-1, 1).double()
    return (X_new @ (torch.linalg.pinv(X, rtol=1e-8) @ (y - y.mean())) + y.mean()).exp().float()


# %% right best_classifier: the three steps, to the letter
def best_classifier(X, y):
    X_train, y_train, X_valid, y_valid = validation_split(X, y, 200)
    centre = X.mean(0)

    def start(rows, labels):
        net = nn.Linear(784, 10)
        optimiser = torch.optim.SGD(net.parameters(), lr=0.1)

        def train_epoch():
            for batch in torch.randperm(len(rows)).split(100):
                optimiser.zero_grad()
                F.cross_entropy(net(rows[batch] - centre), labels[batch]).backward()
                optimiser.step()

        return net, train_epoch

    net, train_epoch = start(X_train, y_train)

    def valid_error():
        return F.cross_entropy(predictions_of(net, X_valid - centre), y_valid).item()

    errors = stop_early(net, train_epoch, valid_error, 10, 100)
    final, train_epoch = start(X, y)
    for _ in range(errors.index(min(errors)) + 1):
        train_epoch()
    return lambda rows: final(rows - centre)


# %% right best_classifier: small batches, and the centre of the training part
def best_classifier(X, y):
    X_train, y_train, X_valid, y_valid = validation_split(X, y, 200)
    centre = X_train.mean(0)

    def start(rows, labels):
        net = nn.Linear(784, 10)
        nn.init.normal_(net.weight, std=0.01)
        optimiser = torch.optim.SGD(net.parameters(), lr=0.05)

        def train_epoch():
            for batch in torch.randperm(len(rows)).split(50):
                optimiser.zero_grad()
                F.cross_entropy(net(rows[batch] - centre), labels[batch]).backward()
                optimiser.step()

        return net, train_epoch

    net, train_epoch = start(X_train, y_train)

    def valid_error():
        return F.cross_entropy(predictions_of(net, X_valid - centre), y_valid).item()

    errors = stop_early(net, train_epoch, valid_error, 10, 100)
    final, train_epoch = start(X, y)
    for _ in range(errors.index(min(errors)) + 1):
        train_epoch()
    return lambda rows: final(rows - centre)


# %% right best_classifier: early stopping and a little decay
def best_classifier(X, y):
    X_train, y_train, X_valid, y_valid = validation_split(X, y, 150)
    centre = X.mean(0)

    def start(rows, labels):
        net = nn.Linear(784, 10)
        optimiser = decaying_sgd(net, 0.1, 0.01)

        def train_epoch():
            for batch in torch.randperm(len(rows)).split(64):
                optimiser.zero_grad()
                F.cross_entropy(net(rows[batch] - centre), labels[batch]).backward()
                optimiser.step()

        return net, train_epoch

    net, train_epoch = start(X_train, y_train)

    def valid_error():
        return F.cross_entropy(predictions_of(net, X_valid - centre), y_valid).item()

    errors = stop_early(net, train_epoch, valid_error, 10, 60)
    final, train_epoch = start(X, y)
    for _ in range(errors.index(min(errors)) + 1):
        train_epoch()
    return lambda rows: final(rows - centre)


# %% right best_classifier: a lower rate, and less patience
def best_classifier(X, y):
    X_train, y_train, X_valid, y_valid = validation_split(X, y, 250)
    centre = X.mean(0)

    def start(rows, labels):
        net = nn.Linear(784, 10)
        optimiser = torch.optim.SGD(net.parameters(), lr=0.03)

        def train_epoch():
            for batch in torch.randperm(len(rows)).split(32):
                optimiser.zero_grad()
                F.cross_entropy(net(rows[batch] - centre), labels[batch]).backward()
                optimiser.step()

        return net, train_epoch

    net, train_epoch = start(X_train, y_train)

    def valid_error():
        return F.cross_entropy(predictions_of(net, X_valid - centre), y_valid).item()

    errors = stop_early(net, train_epoch, valid_error, 5, 100)
    final, train_epoch = start(X, y)
    for _ in range(errors.index(min(errors)) + 1):
        train_epoch()
    return lambda rows: final(rows - centre)


# %% right best_classifier: a class, and a DataLoader
def best_classifier(X, y):
    from torch.utils.data import DataLoader, TensorDataset

    class Centred(nn.Module):
        def __init__(self, rows):
            super().__init__()
            self.register_buffer("centre", rows.mean(0))
            self.linear = nn.Linear(784, 10)

        def forward(self, rows):
            return self.linear(rows - self.centre)

    def epoch(net, rows, labels):
        optimiser = torch.optim.SGD(net.parameters(), lr=0.1)
        for batch, answers in DataLoader(TensorDataset(rows, labels), 100, shuffle=True):
            optimiser.zero_grad()
            nn.CrossEntropyLoss()(net(batch), answers).backward()
            optimiser.step()

    Xt, yt, Xv, yv = validation_split(X, y, 200)
    net, final = Centred(Xt), Centred(X)
    errors = stop_early(net, lambda: epoch(net, Xt, yt), lambda: F.cross_entropy(net(Xv), yv).item(), 10, 200)
    for _ in range(torch.tensor(errors).argmin() + 1):
        epoch(final, X, y)
    return final.eval()


# %% right best_classifier: the decay chosen by validation
def best_classifier(X, y):
    centre = X.mean(0)

    def fit(rows, labels, decay):
        net = nn.Linear(784, 10)
        optimiser = decaying_sgd(net, 0.1, decay)
        for _ in range(20):
            for batch in torch.randperm(len(rows)).split(100):
                optimiser.zero_grad()
                F.cross_entropy(net(rows[batch] - centre), labels[batch]).backward()
                optimiser.step()
        return lambda images: net(images - centre)

    Xt, yt, Xv, yv = validation_split(X, y, 200)
    losses = {decay: F.cross_entropy(fit(Xt, yt, decay)(Xv), yv).item() for decay in (0.001, 0.01, 0.1, 1)}
    return fit(X, y, min(losses, key=losses.get))


# %% right best_classifier: from scratch, with its own patience
def best_classifier(X, y):
    centre = X.mean(0)
    Z, targets = X - centre, F.one_hot(y, 10).float()

    def epoch(W, b, rows):
        for batch in rows[torch.randperm(len(rows))].split(100):
            miss = (Z[batch] @ W + b).softmax(1) - targets[batch]
            W -= 0.1 * Z[batch].T @ miss / len(batch)
            b -= 0.1 * miss.mean(0)

    kept, held = torch.randperm(1000).split([800, 200])
    W, b, lowest, best = torch.zeros(784, 10), torch.zeros(10), float("inf"), 0
    for count in range(1, 101):
        epoch(W, b, kept)
        loss = F.cross_entropy(Z[held] @ W + b, y[held])
        if loss < lowest:
            lowest, best = loss, count
        elif count - best >= 10:
            break
    W, b = torch.zeros(784, 10), torch.zeros(10)
    for _ in range(best):
        epoch(W, b, torch.arange(1000))
    return lambda rows: (rows - centre) @ W + b


# %% right best_classifier: full batches, with the centre folded into the bias
def best_classifier(X, y):
    centre = X.mean(0)

    def step(net, rows, labels):
        net.zero_grad()
        F.cross_entropy(net(rows), labels).backward()
        with torch.no_grad():
            for parameter in net.parameters():
                parameter -= 0.1 * parameter.grad

    Xt, yt, Xv, yv = validation_split(X - centre, y, 200)
    net, final, centred = nn.Linear(784, 10), nn.Linear(784, 10), X - centre
    errors = stop_early(net, lambda: step(net, Xt, yt), lambda: F.cross_entropy(net(Xv), yv).item(), 20, 400)
    for _ in range(errors.index(min(errors)) + 1):
        step(final, centred, y)
    with torch.no_grad():
        final.bias -= final.weight @ centre
    return final


# %% right best_classifier: noisy inputs and early stopping
def best_classifier(X, y):
    X_train, y_train, X_valid, y_valid = validation_split(X, y, 200)
    centre = X.mean(0)

    def start(rows, labels):
        net = NoisyLinear(784, 10, 0.3)
        optimiser = torch.optim.SGD(net.parameters(), lr=0.1)

        def train_epoch():
            for batch in torch.randperm(len(rows)).split(100):
                optimiser.zero_grad()
                F.cross_entropy(net(rows[batch] - centre), labels[batch]).backward()
                optimiser.step()

        return net, train_epoch

    net, train_epoch = start(X_train, y_train)

    def valid_error():
        return F.cross_entropy(predictions_of(net, X_valid - centre), y_valid).item()

    errors = stop_early(net, train_epoch, valid_error, 10, 100)
    final, train_epoch = start(X, y)
    for _ in range(errors.index(min(errors)) + 1):
        train_epoch()
    final.eval()
    return lambda rows: final(rows - centre)


# %% right best_classifier: the epochs chosen by three folds
def best_classifier(X, y):
    centre = X.mean(0)
    Z = X - centre

    def epochs(rows, count):
        net = nn.Linear(784, 10)
        optimiser = torch.optim.SGD(net.parameters(), lr=0.1)
        for _ in range(count):
            for batch in rows[torch.randperm(len(rows))].split(100):
                optimiser.zero_grad()
                F.cross_entropy(net(Z[batch]), y[batch]).backward()
                optimiser.step()
            yield net

    curves = [
        [F.cross_entropy(net(Z[held]), y[held]).item() for net in epochs(kept, 20)]
        for kept, held in k_fold_rows(1000, 3)
    ]
    *_, final = epochs(torch.arange(1000), torch.tensor(curves).mean(0).argmin().item() + 1)
    return lambda rows: final(rows - centre)
