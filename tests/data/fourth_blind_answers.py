# These answers are model-written and model-labelled. The checks have since been tuned on them.
# They were written from the student notebooks alone. The remark of one with two mistakes begins TWO.


# %% right linreg: einsum
def linreg(X, w, b):
    return torch.einsum("nd,dk->nk", X, w) + b


# %% wrong linreg elementwise-product: multiplies entry by entry with w.T and never sums
def linreg(X, w, b):
    return X * w.T + b


# %% wrong linreg dot-on-matrix: torch.dot on matrices, as in NumPy
def linreg(X, w, b):
    return torch.dot(X, w) + b


# %% wrong linreg not-a-column+no-bias: TWO the bias is left out; the result is flattened
def linreg(X, w, b):
    return (X @ w).squeeze()


# %% right synthetic_data: NumPy generator, converted
def synthetic_data(w, b, num_examples):
    import numpy as np
    rng = np.random.default_rng()
    X = torch.from_numpy(rng.standard_normal((num_examples, len(w)))).float()
    return X, torch.normal(X.mv(w) + b, 0.01)[:, None]


# %% wrong synthetic_data shared-noise: one noise draw is shared by all labels
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    y = X @ w + b + 0.01 * torch.randn(1)
    return X, y.reshape(-1, 1)


# %% wrong synthetic_data broadcast: a column of noise is added to flat labels and broadcasts to (n, n)
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    y = X @ w + b + 0.01 * torch.randn(num_examples, 1)
    return X, y


# %% wrong synthetic_data uniform-features+variance-for-deviation: TWO features are uniform (rand); the noise has the variance as its deviation
def synthetic_data(w, b, num_examples):
    X = torch.rand(num_examples, len(w))
    y = X @ w.reshape(-1, 1) + b
    return X, y + torch.normal(0, 0.01**2, y.shape)


# %% wrong squared_loss broadcast: the reshaped labels are thrown away, so flat labels broadcast
def squared_loss(y_hat, y):
    y.reshape(y_hat.shape)
    return (y_hat - y) ** 2 / 2


# %% wrong squared_loss half-inside-square: the half is inside the square
def squared_loss(y_hat, y):
    return (0.5 * (y_hat - y.view_as(y_hat))) ** 2


# %% wrong squared_loss reduced+no-half: TWO no half; takes the mean
def squared_loss(y_hat, y):
    return ((y_hat - y.reshape(-1, 1)) ** 2).mean()


# %% wrong gaussian_likelihood_steps best-variance: step 4 gives the variance, without the root
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = sympy.exp(-(y - y_hat) ** 2 / (2 * sigma**2)) / (sigma * sympy.sqrt(2 * sympy.pi))
    return p, -sympy.log(p), n * sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + S / (2 * sigma**2), S / n


# %% wrong gaussian_likelihood_steps exponent-brackets: missing brackets in step 1 multiply by sigma squared
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = sympy.exp(-(y - y_hat) ** 2 / 2 * sigma**2) / (sigma * sympy.sqrt(2 * sympy.pi))
    return p, -sympy.log(p), n * sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + S / (2 * sigma**2), sympy.sqrt(S / n)


# %% wrong normal_equation_steps no-half: the gradient keeps a factor 2 that the half cancels
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r.T @ r / 2, 2 * A.T @ r, (A.T @ A).inv() @ A.T @ y


# %% right least_squares: centres the data in place of a column of ones
def least_squares(X, y):
    Xc = X - X.mean(0)
    w = torch.linalg.solve(Xc.T @ Xc, Xc.T @ (y - y.mean()))
    return w, y.mean(0) - X.mean(0) @ w


# %% wrong least_squares bias-misplaced: the ones come first but the bias is read from the end
def least_squares(X, y):
    A = torch.cat([torch.ones(len(X), 1), X], dim=1)
    theta = torch.linalg.solve(A.T @ A, A.T @ y)
    return theta[:-1], theta[-1]


# %% wrong least_squares no-normal-equation: solves A theta = y directly, not the normal equation
def least_squares(X, y):
    A = torch.cat([X, torch.ones(len(X), 1)], dim=1)
    theta = torch.linalg.solve(A, y)
    return theta[:-1], theta[-1]


# %% wrong init_linreg not-a-leaf: scaling after requires_grad makes w no leaf
def init_linreg(num_features):
    w = torch.randn(num_features, 1, requires_grad=True) * 0.01
    return w, torch.zeros(1, requires_grad=True)


# %% wrong init_linreg untracked+spread: TWO the weights are not scaled to 0.01; the bias requires no gradient
def init_linreg(num_features):
    return torch.randn(num_features, 1, requires_grad=True), torch.zeros(1)


# %% wrong linreg_gradient summed: the bias gradient is summed and not divided by n
def linreg_gradient(X, y, w, b):
    r = X @ w + b - y
    return X.T @ r / len(X), r.sum(dim=0)


# %% wrong linreg_gradient subtraction-reversed+summed: TWO the residual has the wrong sign; neither gradient is divided by n
def linreg_gradient(X, y, w, b):
    r = y - linreg(X, w, b)
    return X.T @ r, r.sum(0)


# %% right data_iter: a list from split
def data_iter(batch_size, features, labels):
    return [(features[rows], labels[rows]) for rows in torch.rand(len(labels)).argsort().split(batch_size)]


# %% wrong data_iter not-pairs: return in place of yield gives only the first batch
def data_iter(batch_size, features, labels):
    order = torch.randperm(len(features))
    for i in range(0, len(features), batch_size):
        rows = order[i : i + batch_size]
        return features[rows], labels[rows]


# %% wrong data_iter drops-last+no-shuffle: TWO the shuffled order is never used; the short last batch is dropped
def data_iter(batch_size, features, labels):
    order = torch.randperm(len(features))
    for i in range(len(features) // batch_size):
        yield features[i * batch_size : (i + 1) * batch_size], labels[i * batch_size : (i + 1) * batch_size]


# %% right sgd: sub_ with alpha, gradient set to None
def sgd(params, lr, batch_size):
    with torch.set_grad_enabled(False):
        for p in params:
            p.sub_(p.grad, alpha=lr / batch_size)
            p.grad = None


# %% wrong sgd gradient-kept: zero_ is named but not called, so gradients stay
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p -= lr * p.grad / batch_size
            p.grad.zero_


# %% wrong sgd no-division+gradient-kept: TWO no division by the batch size; gradients are not cleared
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p -= lr * p.grad


# %% right train_linreg: while loop, and a mean loss with batch size 1
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    history = []
    while len(history) < num_epochs:
        for batch in data_iter(batch_size, features, labels):
            squared_loss(linreg(batch[0], w, b), batch[1]).mean().backward()
            sgd([w, b], lr, 1)
        history += [squared_loss(linreg(features, w, b), labels).detach().mean().item()]
    return history


# %% wrong train_linreg divided-twice: backward on the mean, and sgd divides by the batch size again
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).mean().backward()
            sgd([w, b], lr, len(X))
        losses.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return losses


# %% wrong train_linreg generator-used-up: the generator is made once and is empty after the first epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    batches = data_iter(batch_size, features, labels)
    for epoch in range(num_epochs):
        for X, y in batches:
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(X))
        losses.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return losses


# %% wrong repaired_descent gradient-kept: the bias's gradient is never cleared
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.reshape(-1, 1)
        (error**2 / 2).mean().backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
            weight.grad.zero_()
    return weight, bias


# %% wrong learning_rate_sweep carried-over: the parameters are not reset between rates
def learning_rate_sweep(X, y, rates, num_steps):
    w, b = torch.zeros(X.shape[1], 1), torch.zeros(1)
    out = []
    for lr in rates:
        for _ in range(num_steps):
            gw, gb = linreg_gradient(X, y, w, b)
            w, b = w - lr * gw, b - lr * gb
        out.append(squared_loss(linreg(X, w, b), y).mean().item())
    return out


# %% wrong gradient_scatter mean-distance: the mean of the distances, not their root mean square
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    d = [(linreg_gradient(Xk, yk, w, b)[0] - g).norm().item() for Xk, yk in zip(X.split(batch_size), y.split(batch_size))]
    return sum(d) / len(d)


# %% wrong fit_under_noise loss-of-truth: the loss is of the true model, not the fitted one
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    w2, b2 = least_squares(X, y)
    return squared_loss(linreg(X, w, b), y).mean().item(), max((w2 - w).abs().max().item(), (b2 - b).abs().item())


# %% right standardise: std_mean with the population deviation
def standardise(X, X_train):
    s, m = torch.std_mean(X_train, 0, correction=0)
    return X.sub(m).div(s)


# %% wrong standardise brackets: missing brackets divide only the mean
def standardise(X, X_train):
    return X - X_train.mean(0) / X_train.std(0)


# %% wrong standardise own-statistics: TWO uses the statistics of X itself; divides by the variance
def standardise(X, X_train):
    return (X - X.mean(0)) / X.var(0)


# %% right load_array: a list of pairs as the data set
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(list(zip(*data_arrays)), batch_size, bool(is_train))


# %% wrong load_array tuple-not-unpacked: the pair is not unpacked into TensorDataset
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(TensorDataset(data_arrays), batch_size, shuffle=is_train)


# %% wrong load_array no-dataset: the pair of tensors is given to DataLoader with no TensorDataset
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(data_arrays, batch_size=batch_size, shuffle=is_train)


# %% wrong load_array drops-last+shuffles-test-data: TWO always shuffles; drops the short last batch
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(TensorDataset(*data_arrays), batch_size=batch_size, shuffle=True, drop_last=True)


# %% right linear_net: append to an empty Sequential
def linear_net(num_inputs, num_outputs):
    net = nn.Sequential()
    net.append(nn.Linear(out_features=num_outputs, in_features=num_inputs))
    return net


# %% wrong linear_net tuple-not-unpacked: a list of layers, as in Keras
def linear_net(num_inputs, num_outputs):
    return nn.Sequential([nn.Linear(num_inputs, num_outputs)])


# %% wrong linear_net fixed-value: the number of outputs is fixed at 1
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.Linear(num_inputs, 1))


# %% right init_net: copy_ over named parameters
def init_net(net, sd):
    with torch.no_grad():
        for name, p in net.named_parameters():
            p.copy_(torch.randn_like(p) * (sd if "weight" in name else 0))


# %% wrong init_net sd-as-mean: sd is passed in the place of the mean
def init_net(net, sd):
    nn.init.normal_(net[0].weight, sd)
    nn.init.zeros_(net[0].bias)


# %% wrong init_net container-not-layer: asks the Sequential for the weight, not its layer
def init_net(net, sd):
    nn.init.normal_(net.weight, 0, sd)
    nn.init.zeros_(net.bias)


# %% wrong init_net bias-not-zero+sd-not-used: TWO the deviation is fixed at 0.01; the bias is not zeroed
def init_net(net, sd):
    nn.init.normal_(net[0].weight, mean=0, std=0.01)


# %% right read_parameters: through Python lists
def read_parameters(net):
    weight, bias = (torch.tensor(p.tolist(), dtype=p.dtype) for p in net.parameters())
    return weight.t(), bias


# %% wrong read_parameters reshape-for-transpose: reshape in place of a transpose
def read_parameters(net):
    q, d = net[0].weight.shape
    return net[0].weight.detach().clone().reshape(d, q), net[0].bias.detach().clone()


# %% wrong read_parameters stored-layout+shares-memory: TWO no transpose; no clone, so they share memory with the net
def read_parameters(net):
    return net[0].weight.data, net[0].bias.data


# %% wrong mean_and_sum_loss class-called-on-data: the tensors go to the constructor of MSELoss
def mean_and_sum_loss(y_hat, y):
    y = y.reshape(y_hat.shape)
    return nn.MSELoss(y_hat, y), nn.MSELoss(y_hat, y, reduction="sum")


# %% wrong mean_and_sum_loss axis-added-twice: unsqueeze also when y is a column already, which broadcasts
def mean_and_sum_loss(y_hat, y):
    y = y.unsqueeze(1)
    return nn.MSELoss()(y_hat, y), nn.MSELoss(reduction="sum")(y_hat, y)


# %% wrong mean_and_sum_loss cuts-gradient+broadcast: TWO flat labels are not reshaped; item() loses the gradient
def mean_and_sum_loss(y_hat, y):
    return nn.MSELoss()(y_hat, y).item(), nn.MSELoss(reduction="sum")(y_hat, y).item()


# %% right read_gradients: autograd.grad
def read_gradients(net, loss, X, y):
    return torch.autograd.grad(loss(net(X), y), list(net.parameters()))


# %% wrong read_gradients no-gradient-yet: backward is never called
def read_gradients(net, loss, X, y):
    net.zero_grad()
    l = loss(net(X), y)
    return net[0].weight.grad, net[0].bias.grad


# %% wrong read_gradients transposed-gradient+gradients-pile-up: TWO old gradients are not cleared; the weight's gradient is transposed
def read_gradients(net, loss, X, y):
    loss(net(X), y).backward()
    return net[0].weight.grad.T, net[0].bias.grad


# %% right optimizer_step: a closure
def optimizer_step(net, loss, optimizer, X, y):
    def closure():
        optimizer.zero_grad()
        value = loss(net(X), y)
        value.backward()
        return value
    return optimizer.step(closure).item()


# %% wrong optimizer_step not-called: step is named but not called
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(net(X), y)
    l.backward()
    optimizer.step
    return l.item()


# %% wrong optimizer_step gradients-pile-up+loss-after-step: TWO gradients are not cleared; returns the loss after the update
def optimizer_step(net, loss, optimizer, X, y):
    loss(net(X), y).backward()
    optimizer.step()
    return loss(net(X), y).item()


# %% wrong train_concise last-batch-loss: reports the last batch's loss and not that of all the data
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr)
    history = []
    for epoch in range(num_epochs):
        for X, y in loader:
            l = optimizer_step(net, loss, opt, X, y)
        history.append(l)
    return history


# %% wrong train_concise one-epoch: the return is indented inside the epoch loop
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr)
    history = []
    for epoch in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, opt, X, y)
        with torch.no_grad():
            history.append(loss(net(features), labels).item())
        return history


# %% wrong train_concise fixed-value+loss-as-tensor: TWO the rate is fixed at 0.03; the list holds tensors, not floats
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=0.03)
    history = []
    for epoch in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, opt, X, y)
        history.append(loss(net(features), labels))
    return history


# %% right matching_lr: a dictionary
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr / {"mean": 2, "sum": 2 * batch_size}[reduction]


# %% wrong matching_lr brackets: missing brackets multiply by the batch size for the sum
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return scratch_lr / 2
    return scratch_lr / 2 * batch_size


# %% wrong matching_lr forgets-the-half: the factor 2 is forgotten
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr if reduction == "mean" else scratch_lr / batch_size


# %% wrong repaired_regression broadcast: the flat labels still broadcast
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            criterion(net(inputs), targets).backward()
            trainer.step()


# %% wrong repaired_regression gradients-pile-up: TWO the loss is still a sum; gradients are still cleared once an epoch
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        trainer.zero_grad()
        for inputs, targets in batches:
            criterion(net(inputs).squeeze(1), targets).backward()
            trainer.step()


# %% right huber_loss: clamp, with no where
def huber_loss(y_hat, y, delta):
    size = (y_hat - y.view(-1, 1)).abs()
    inner = size.clamp(max=delta)
    return inner * (size - inner / 2)


# %% wrong huber_loss signed-error: the condition lacks the absolute value
def huber_loss(y_hat, y, delta):
    e = y_hat - y.reshape(y_hat.shape)
    return torch.where(e <= delta, e**2 / 2, delta * (e.abs() - delta / 2))


# %% wrong huber_loss if-on-tensor: a Python if on a whole tensor
def huber_loss(y_hat, y, delta):
    e = (y_hat - y.reshape(y_hat.shape)).abs()
    if e <= delta:
        return e**2 / 2
    return delta * (e - delta / 2)


# %% wrong outlier_damage bias-left-out: the bias is left out of the distance
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    fits = []
    for y in (clean, spoiled):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0.0)
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
        fits.append(read_parameters(net)[0])
    return (fits[0] - fits[1]).norm().item()


# %% right one_hot: comparison with arange
def one_hot(y, num_classes):
    return (y[:, None] == torch.arange(num_classes)) * 1.0


# %% wrong one_hot whole-columns: a colon in place of row numbers sets whole columns
def one_hot(y, num_classes):
    Y = torch.zeros(len(y), num_classes)
    Y[:, y] = 1
    return Y


# %% wrong one_hot width-from-labels+not-floats: TWO the width comes from the largest label; the result is an integer tensor
def one_hot(y, num_classes):
    return torch.eye(int(y.max()) + 1, dtype=torch.long)[y]


# %% right softmax: through logsumexp
def softmax(X):
    return (X - X.logsumexp(-1).unsqueeze(-1)).exp()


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


# %% wrong softmax lost-axis+changes-input: TWO changes X in place; the sum lacks keepdim
def softmax(X):
    X -= X.amax(1, keepdim=True)
    return X.exp() / X.exp().sum(1)


# %% wrong tempered_softmax scales-probabilities: divides the probabilities and not the scores
def tempered_softmax(X, temperature):
    return softmax(X) / temperature


# %% right one_hot_likelihood_steps: a helper with sympy.prod
def one_hot_likelihood_steps(p, n, y):
    def chance(counts):
        return sympy.prod(base**power for base, power in zip(p, counts))
    return [chance(c) for c in ((2, 0, 1), n, y, (0, 1, 0))]


# %% wrong one_hot_likelihood_steps count-as-factor: step 2 multiplies by the counts in place of powers
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    return p1 * p3 * p1, n1 * p1 * n2 * p2 * n3 * p3, p1**y1 * p2**y2 * p3**y3, p2


# %% wrong one_hot_likelihood_steps caret-for-power: the caret is used for powers
def one_hot_likelihood_steps(p, n, y):
    p1, p2, p3 = p
    n1, n2, n3 = n
    y1, y2, y3 = y
    return p1 * p3 * p1, (p1^n1) * (p2^n2) * (p3^n3), (p1^y1) * (p2^y2) * (p3^y3), p2


# %% wrong label_likelihood adds-factors: sums the powers in place of multiplying them
def label_likelihood(y_hat, Y):
    return (y_hat**Y).sum(dim=1)


# %% wrong label_likelihood one-number+zero-factor: TWO base and exponent are swapped; the product runs over everything
def label_likelihood(y_hat, Y):
    return torch.prod(Y**y_hat)


# %% right data_log_likelihood: a boolean mask
def data_log_likelihood(y_hat, Y):
    return y_hat[Y.bool()].log().sum()


# %% wrong data_log_likelihood underflow: the product comes before the logarithm and underflows
def data_log_likelihood(y_hat, Y):
    return torch.log(label_likelihood(y_hat, Y).prod())


# %% wrong data_log_likelihood mean-for-sum+negated: TWO the sign is negative; a mean in place of the sum
def data_log_likelihood(y_hat, Y):
    return -label_likelihood(y_hat, Y).log().mean()


# %% wrong cross_entropy_steps other-class: step 4 takes the chicken's slot for the dog
def cross_entropy_steps(p, y, r, z):
    both = sympy.prod(p[j] ** y[j] * r[j] ** z[j] for j in range(3))
    return both, sympy.log(both), -sum(y[j] * sympy.log(p[j]) for j in range(3)), -sympy.log(p[1])


# %% right cross_entropy: gather, as a column
def cross_entropy(y_hat, y):
    return y_hat.gather(1, y.unsqueeze(1)).log().neg()


# %% wrong cross_entropy softmax-twice: applies softmax to what are probabilities already
def cross_entropy(y_hat, y):
    return -torch.log(softmax(y_hat)[range(len(y)), y])


# %% wrong cross_entropy whole-columns: a colon picks whole columns
def cross_entropy(y_hat, y):
    return -torch.log(y_hat[:, y])


# %% wrong cross_entropy one-number+no-minus: TWO no minus sign; takes the mean
def cross_entropy(y_hat, y):
    return torch.log(y_hat[torch.arange(len(y)), y]).mean()


# %% right entropy: zeros replaced by ones inside the logarithm
def entropy(P):
    return -(P * P.masked_fill(P == 0, 1).log()).sum(-1)


# %% wrong entropy mask-flattens: the mask flattens the rows, so one total comes back
def entropy(P):
    P = P[P > 0]
    return -(P * P.log()).sum(-1)


# %% wrong entropy other-base+zero-times-log-zero: TWO bits in place of nats; zero probabilities give nan
def entropy(P):
    return -(P * torch.log2(P)).sum(1)


# %% wrong stable_logsumexp shift-not-restored: the maximum is not added back
def stable_logsumexp(X):
    m = X.amax(1, keepdim=True)
    return (X - m).exp().sum(1).log()


# %% wrong stable_logsumexp broadcast: a column of maxima plus a flat vector broadcasts to (n, n)
def stable_logsumexp(X):
    m = X.amax(1, keepdim=True)
    return m + (X - m).exp().sum(1).log()


# %% wrong loss_from_scores through-probabilities: goes through the probabilities, with an epsilon
def loss_from_scores(O, y):
    return -torch.log(softmax(O)[torch.arange(len(y)), y] + 1e-12)


# %% wrong softmax_gradient_steps no-chain-rule: step 2 forgets the inner derivative
def softmax_gradient_steps(o, y):
    S = sum(sympy.exp(v) for v in o)
    return sympy.exp(o[0]), 1 / S, y[0], 1 / S - y[0], [1 / S - y[j] for j in range(3)]


# %% right score_gradient: a loop that subtracts one
def score_gradient(O, y):
    G = softmax(O).clone()
    for i, t in enumerate(y.tolist()):
        G[i, t] -= 1
    return G


# %% wrong score_gradient indices-as-one-hot: subtracts the class indices and not one-hot labels
def score_gradient(O, y):
    return softmax(O) - y.reshape(-1, 1)


# %% wrong score_gradient subtraction-reversed+averages: TWO label minus prediction; divides by n
def score_gradient(O, y):
    return (one_hot(y, O.shape[1]) - softmax(O)) / len(y)


# %% wrong softmax_descent_step no-axis: the bias gradient is the mean of all entries, not of each column
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    return W - lr * X.T @ G / len(X), b - lr * G.mean()


# %% wrong softmax_descent_step softmax-twice: passes probabilities to score_gradient, so softmax is applied twice
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(softmax(X @ W + b), y)
    return W - lr * X.T @ G / len(X), b - lr * G.mean(0)


# %% wrong softmax_descent_step sums+changes-input: TWO changes W and b in place; no division by n
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    W -= lr * X.T @ G
    b -= lr * G.sum(0)
    return W, b


# %% right flatten_images: a stack of rows
def flatten_images(images):
    return torch.stack([image.ravel() for image in images]).to(torch.float32).div(255)


# %% wrong flatten_images numpy-name: NumPy's astype on a tensor
def flatten_images(images):
    return images.reshape(len(images), -1).astype("float32") / 255


# %% wrong flatten_images scale-depends-on-data: divides by the largest pixel and not by 255
def flatten_images(images):
    X = images.flatten(1).float()
    return X / X.max()


# %% wrong flatten_images fixed-size+divides-by-256: TWO the width is fixed at 784; divides by 256
def flatten_images(images):
    return images.reshape(-1, 784).float() / 256


# %% right class_scores: addmm
def class_scores(X, W, b):
    return torch.addmm(b, X, W)


# %% wrong class_scores probabilities-for-scores: returns probabilities and not raw scores
def class_scores(X, W, b):
    return torch.softmax(X @ W + b, dim=1)


# %% wrong class_scores transpose-misplaced: transposes W as nn.Linear does
def class_scores(X, W, b):
    return X @ W.T + b


# %% right first_loss: measured on zero scores
def first_loss(num_classes):
    return F.cross_entropy(torch.zeros(1, num_classes), torch.tensor([0])).item()


# %% wrong first_loss not-a-tensor: torch.log of a Python number
def first_loss(num_classes):
    return -torch.log(1 / num_classes)


# %% wrong first_loss sign+log-base: TWO base 10; no minus sign
def first_loss(num_classes):
    return math.log10(1 / num_classes)


# %% right accuracy: a Python sum over rows
def accuracy(y_hat, y):
    return sum(int(row.argmax()) == int(label) for row, label in zip(y_hat, y))


# %% wrong accuracy values-or-positions: compares the highest scores and not their positions
def accuracy(y_hat, y):
    return (y_hat.max(dim=1)[0] == y).sum().item()


# %% wrong accuracy broadcast: keepdim makes the comparison broadcast to (n, n)
def accuracy(y_hat, y):
    return (y_hat.argmax(dim=1, keepdim=True) == y).sum().item()


# %% wrong accuracy no-axis+fraction: TWO argmax has no axis; returns a share and not a count
def accuracy(y_hat, y):
    return (y_hat.argmax() == y).float().mean().item()


# %% right evaluate_model: joins all the scores, under inference_mode
def evaluate_model(model, batches):
    with torch.inference_mode():
        scores, labels = map(torch.cat, zip(*[(model(X), y) for X, y in batches]))
        return F.cross_entropy(scores, labels).item(), int(accuracy(scores, labels)) / len(labels)


# %% wrong evaluate_model divided-twice: adds up batch means and divides by the number of examples
def evaluate_model(model, batches):
    total, right, n = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            total += F.cross_entropy(o, y).item()
            right += int(accuracy(o, y))
            n += len(y)
    return total / n, right / n


# %% wrong evaluate_model assumes-a-module: calls eval() on a model that may be a plain function
def evaluate_model(model, batches):
    model.eval()
    total, right, n = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            total += F.cross_entropy(o, y, reduction="sum").item()
            right += int(accuracy(o, y))
            n += len(y)
    return total / n, right / n


# %% wrong evaluate_model mean-of-means+graph-recorded: TWO autograd records; averages the batch means without weights
def evaluate_model(model, batches):
    losses, shares = [], []
    for X, y in batches:
        o = model(X)
        losses.append(F.cross_entropy(o, y).item())
        shares.append(int(accuracy(o, y)) / len(y))
    return sum(losses) / len(losses), sum(shares) / len(shares)


# %% right scratch_epoch: autograd.grad and a list of losses
def scratch_epoch(W, b, batches, lr):
    seen = []
    for X, y in batches:
        losses = F.cross_entropy(X @ W + b, y, reduction="none")
        seen.extend(losses.tolist())
        for p, g in zip((W, b), torch.autograd.grad(losses.mean(), (W, b))):
            with torch.no_grad():
                p.add_(-lr * g)
    return sum(seen) / len(seen)


# %% wrong scratch_epoch divided-twice: divides the mean's gradient by the batch size again
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            for p in (W, b):
                p -= lr * p.grad / len(y)
                p.grad.zero_()
        total += l.item() * len(y)
        n += len(y)
    return total / n


# %% wrong scratch_epoch rebinds+gradients-pile-up: TWO rebinds W and b in place of updating them; gradients are never cleared
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            W = W - lr * W.grad
            b = b - lr * b.grad
        total += l.item() * len(y)
        n += len(y)
    return total / n


# %% wrong scratch_epoch gradients-pile-up+mean-of-means: TWO gradients are not cleared; batch losses are averaged without weights
def scratch_epoch(W, b, batches, lr):
    losses = []
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        losses.append(l.item())
    return sum(losses) / len(losses)


# %% wrong train_classifier double-softmax: a softmax layer ends the network, as in Keras
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes), nn.Softmax(dim=1))
    for p in net.parameters():
        nn.init.zeros_(p)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            nn.CrossEntropyLoss()(net(X), y).backward()
            opt.step()
    return net


# %% wrong train_classifier swapped: labels come before the scores in the loss, as in Keras
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    for p in net.parameters():
        nn.init.zeros_(p)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            nn.CrossEntropyLoss()(y, net(X)).backward()
            opt.step()
    return net


# %% wrong train_classifier random-start+epoch-missing: TWO the bias does not start at zero; one epoch too few
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    nn.init.zeros_(net[1].weight)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(1, num_epochs):
        for X, y in batches:
            opt.zero_grad()
            nn.CrossEntropyLoss()(net(X), y).backward()
            opt.step()
    return net


# %% wrong repaired_classifier extra-division: divides by 255 after flatten_images has scaled already
def repaired_classifier(net, batches, lr):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = flatten_images(pictures) / 255
        trainer.zero_grad()
        F.cross_entropy(net(rows), answers).backward()
        trainer.step()


# %% wrong repaired_classifier not-scaled+not-cleared: TWO the pixels are still not scaled; zero_grad was deleted, so gradients add up
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        criterion(net(rows), answers).backward()
        trainer.step()


# %% right confusion_matrix: a product of one-hot matrices
def confusion_matrix(predicted, y, num_classes):
    return F.one_hot(y, num_classes).T @ F.one_hot(predicted, num_classes)


# %% wrong confusion_matrix repeats-counted-once: indexed += counts a repeated pair only once
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes)
    C[y, predicted] += 1
    return C


# %% wrong confusion_matrix one-row-repeated: the rows of the list are one shared list
def confusion_matrix(predicted, y, num_classes):
    C = [[0] * num_classes] * num_classes
    for t, p in zip(y, predicted):
        C[t][p] += 1
    return torch.tensor(C)


# %% wrong confusion_matrix operator-reversed+transposed: TWO rows and columns are swapped; =+ assigns in place of adding
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes)
    for p, t in zip(predicted, y):
        C[p, t] =+ 1
    return C


# %% wrong worst_mistakes positions-among-mistakes: returns positions among the mistakes, not row numbers
def worst_mistakes(scores, y, k):
    wrong = scores.argmax(1) != y
    return F.cross_entropy(scores[wrong], y[wrong], reduction="none").argsort(descending=True)[:k]


# %% wrong worst_mistakes fewer-than-k: topk fails when there are fewer than k mistakes
def worst_mistakes(scores, y, k):
    rows = torch.where(scores.argmax(1) != y)[0]
    return rows[F.cross_entropy(scores, y, reduction="none")[rows].topk(k).indices]


# %% wrong worst_mistakes not-filtered+wrong-ranking: TWO rightly classified rows are not left out; sorts by rising loss
def worst_mistakes(scores, y, k):
    return F.cross_entropy(scores, y, reduction="none").argsort()[:k]


# %% right polynomial_features: cumprod
def polynomial_features(x, degree):
    return x.expand(-1, degree).cumprod(1)


# %% wrong polynomial_features powers-from-zero: the powers run from 0 to degree - 1
def polynomial_features(x, degree):
    return torch.cat([x**k for k in range(degree)], dim=1)


# %% wrong polynomial_features extra-axis: stack in place of cat adds an axis
def polynomial_features(x, degree):
    return torch.stack([x**k for k in range(1, degree + 1)], dim=1)


# %% wrong bias_and_variance sample-variance: var divides by runs - 1
def bias_and_variance(predictions, truth):
    return ((predictions.mean(0) - truth) ** 2).mean().item(), predictions.var(0).mean().item()


# %% wrong bias_and_variance squared-too-late+variance-over-points: TWO the bias is averaged before squaring; the variance is over the points
def bias_and_variance(predictions, truth):
    return (predictions.mean(0) - truth).mean().item() ** 2, predictions.var(1, unbiased=False).mean().item()


# %% right validation_split: a mask from random.sample
def validation_split(X, y, num_valid):
    import random
    held = torch.zeros(len(X), dtype=torch.bool)
    held[random.sample(range(len(X)), num_valid)] = True
    return X[~held], y[~held], X[held], y[held]


# %% wrong validation_split order-of-results: scikit-learn's order of results
def validation_split(X, y, num_valid):
    order = torch.randperm(len(X))
    valid, train = order[:num_valid], order[num_valid:]
    return X[train], X[valid], y[train], y[valid]


# %% wrong validation_split labels-mixed-up: X and y are shuffled separately
def validation_split(X, y, num_valid):
    X, y = X[torch.randperm(len(X))], y[torch.randperm(len(y))]
    return X[num_valid:], y[num_valid:], X[:num_valid], y[:num_valid]


# %% right k_fold_rows: a random fold number for each row
def k_fold_rows(n, k):
    fold = torch.randperm(n) % k
    return [((fold != j).nonzero().flatten(), (fold == j).nonzero().flatten()) for j in range(k)]


# %% wrong k_fold_rows rows-left-out: the remainder rows are in no validation fold
def k_fold_rows(n, k):
    order, size = torch.randperm(n), n // k
    return [(torch.cat([order[: j * size], order[(j + 1) * size :]]), order[j * size : (j + 1) * size]) for j in range(k)]


# %% wrong k_fold_rows pair-swapped+not-shuffled: TWO no shuffle; each pair is (valid, train)
def k_fold_rows(n, k):
    parts = torch.arange(n).tensor_split(k)
    return [(parts[j], torch.cat(parts[:j] + parts[j + 1 :])) for j in range(k)]


# %% right cross_validate: fills a column of held-out predictions
def cross_validate(fit, X, y, folds):
    guess = torch.empty_like(y)
    for train, valid in folds:
        guess[valid] = fit(X[train], y[train])(X[valid])
    return (guess - y).square().mean()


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


# %% wrong gaussian_prior_steps constant-not-d-times: step 2 has the constant once and not d times
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    return sympy.exp(-(w**2) / (2 * tau**2)) / c, sympy.log(c) + Q / (2 * tau**2), n * L / sigma**2 + Q / (2 * tau**2), sigma**2 / (n * tau**2)


# %% wrong penalised_loss not-squared: the norm is not squared
def penalised_loss(X, y, w, b, decay):
    return ((X @ w + b - y) ** 2).mean() / 2 + decay / 2 * torch.norm(w)


# %% wrong penalised_loss bias-decays+half-missing: TWO the loss has no half; the bias is penalised
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) + decay / 2 * ((w**2).sum() + (b**2).sum())


# %% right ridge_solution: least squares on added rows
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.vstack([F.pad(X, (0, 1), value=1.0), (n * decay) ** 0.5 * torch.eye(d, d + 1, dtype=X.dtype)])
    theta = torch.linalg.solve(A.T @ A, A[:n].T @ y)
    return theta[:d], theta[d]


# %% wrong ridge_solution wrong-entry-free: D has its zero in the wrong corner, so the first weight is spared and the bias penalised
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1, dtype=X.dtype)], 1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[0, 0] = 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta[:-1], theta[-1]


# %% wrong ridge_solution bias-decays+no-n: TWO the factor n is missing; the bias is penalised
def ridge_solution(X, y, decay):
    A = torch.cat([X, torch.ones(len(X), 1, dtype=X.dtype)], 1)
    theta = torch.linalg.solve(A.T @ A + decay * torch.eye(A.shape[1], dtype=X.dtype), A.T @ y)
    return theta[:-1], theta[-1]


# %% right decaying_sgd: one group for each parameter, by its number of axes
def decaying_sgd(net, lr, decay):
    return torch.optim.SGD([dict(params=[p], weight_decay=decay * (p.ndim > 1)) for p in net.parameters()], lr)


# %% wrong decaying_sgd whole-text: compares the whole name with "bias", so biases decay too
def decaying_sgd(net, lr, decay):
    weights = [p for name, p in net.named_parameters() if name != "bias"]
    biases = [p for name, p in net.named_parameters() if name == "bias"]
    return torch.optim.SGD([{"params": weights, "weight_decay": decay}, {"params": biases}], lr=lr)


# %% wrong decaying_sgd one-layout: only the first layer is trained
def decaying_sgd(net, lr, decay):
    return torch.optim.SGD([{"params": net[0].weight, "weight_decay": decay}, {"params": net[0].bias}], lr=lr)


# %% wrong NoisyLinear no-super-init: super().__init__() is not called
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        return self.linear(X + self.noise * torch.randn_like(X) if self.training else X)


# %% wrong NoisyLinear noise-when-evaluating: tests the method self.train, so noise is added in evaluation mode too
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.train:
            X = X + self.noise * torch.randn_like(X)
        return self.linear(X)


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


# %% right predictions_of: evaluates a deep copy
def predictions_of(net, X):
    with torch.no_grad():
        return copy.deepcopy(net).eval()(X)


# %% wrong predictions_of mode-not-restored: reads the mode after eval(), so it is not restored
def predictions_of(net, X):
    net.eval()
    was_training = net.training
    with torch.no_grad():
        out = net(X)
    net.train(was_training)
    return out


# %% wrong predictions_of recording: TWO autograd records; always ends in training mode [effect mode-not-restored]
def predictions_of(net, X):
    net.eval()
    out = net(X)
    net.train()
    return out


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


# %% right laplace_likelihood_steps: solves for the scale with SymPy
def laplace_likelihood_steps(a, s, n, A):
    total = n * (sympy.log(2) + sympy.log(s)) + A / s
    return total.subs({n: 1, A: a}), total, sympy.solve(total.diff(s), s)[0]


# %% wrong laplace_likelihood_steps sum-n-times: step 2 multiplies the sum A by n too
def laplace_likelihood_steps(a, s, n, A):
    return sympy.log(2 * s) + a / s, n * (sympy.log(2 * s) + A / s), A


# %% wrong absolute_loss both-flattened: flattens both, so the result is flat
def absolute_loss(y_hat, y):
    return (y_hat.flatten() - y.flatten()).abs()


# %% wrong absolute_loss halved+broadcast: TWO keeps a half; flat labels broadcast
def absolute_loss(y_hat, y):
    return 0.5 * torch.abs(y_hat - y)


# %% right best_constant: tries every label
def best_constant(y):
    return min(y.tolist(), key=lambda c: (y - c).abs().sum().item())


# %% wrong best_constant not-sorted: takes the middle entry without sorting
def best_constant(y):
    return y[len(y) // 2].item()


# %% wrong best_constant position-returned: returns the best label's position, not the label
def best_constant(y):
    return (y[:, None] - y).abs().sum(1).argmin().item()


# %% wrong logistic_steps label-minus-prediction: step 4 has the wrong sign
def logistic_steps(o, p, y):
    q = 1 / (1 + sympy.exp(-o))
    return q, p**y * (1 - p) ** (1 - y), -y * sympy.log(q) - (1 - y) * sympy.log(1 - q), y - q


# %% right sigmoid: through tanh
def sigmoid(o):
    return 0.5 + 0.5 * torch.tanh(o / 2)


# %% wrong sigmoid overflow: exp(o) overflows and gives nan
def sigmoid(o):
    return o.exp() / (1 + o.exp())


# %% wrong sigmoid brackets: missing brackets around the denominator
def sigmoid(o):
    return 1 / 1 + torch.exp(-o)


# %% right logistic_loss: flips the score's sign by the label
def logistic_loss(o, y):
    return torch.logaddexp(o.new_zeros(()), (1 - 2 * y) * o)


# %% wrong logistic_loss capped: clamps the probability, which caps the loss
def logistic_loss(o, y):
    p = sigmoid(o).clamp(1e-7, 1 - 1e-7)
    return -(y * p.log() + (1 - y) * (1 - p).log())


# %% wrong logistic_loss wrong-fill: gives logaddexp ones, where the score of no is 0
def logistic_loss(o, y):
    return torch.logaddexp(torch.ones_like(o), o) - y * o


# %% wrong logistic_loss reduced+overflow: TWO exp overflows; takes the mean
def logistic_loss(o, y):
    return (torch.log(1 + torch.exp(o)) - y * o).mean()


# %% right decide: compares the odds
def decide(p, false_alarm_cost, miss_cost):
    return (p / (1 - p) > false_alarm_cost / miss_cost).long()


# %% wrong decide costs-swapped: the two costs are swapped
def decide(p, false_alarm_cost, miss_cost):
    return p > miss_cost / (false_alarm_cost + miss_cost)


# %% wrong decide ratio-of-costs: the threshold is the ratio of the costs
def decide(p, false_alarm_cost, miss_cost):
    return p > false_alarm_cost / miss_cost


# %% wrong cheapest_actions likeliest-class-only: picks the cheapest action for the most probable class
def cheapest_actions(P, costs):
    return costs[P.argmax(1)].argmin(1)


# %% wrong cheapest_actions wrong-axis+dearest-chosen: TWO argmax in place of argmin; over the examples' axis
def cheapest_actions(P, costs):
    return (P @ costs).argmax(0)


# %% wrong laplace_prior_steps half-twice: halves L again in step 1
def laplace_prior_steps(tau, B, sigma, n, L):
    return n * L / (2 * sigma**2) + B / tau, 2 * sigma**2 / (n * tau)


# %% right soft_threshold: z minus its clamp
def soft_threshold(z, t):
    return z - z.clip(-t, t)


# %% wrong soft_threshold large-ones-kept: hard thresholding, which does not shrink what it keeps
def soft_threshold(z, t):
    return torch.where(z.abs() > t, z, 0.0)


# %% wrong soft_threshold not-a-tensor: torch.maximum with a number, as np.maximum allows
def soft_threshold(z, t):
    return torch.sign(z) * torch.maximum(z.abs() - t, 0)


# %% wrong lasso_step threshold-without-rate: the threshold is not multiplied by the rate
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    return soft_threshold(w - lr * X.T @ r / len(X), strength), b - lr * r.mean(0)


# %% wrong lasso_step bias-penalised+summed: TWO the gradients are summed and not averaged; the bias is thresholded too
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    return soft_threshold(w - lr * X.T @ r, lr * strength), soft_threshold(b - lr * r.sum(0), lr * strength)


# %% wrong merge_layers second-bias-lost: the second bias is left out
def merge_layers(W1, b1, W2, b2):
    return W1 @ W2, b1 @ W2


# %% right fill_missing: nan_to_num and column_stack
def fill_missing(values, train_values):
    return torch.column_stack((values.nan_to_num(train_values.nanmean().item()), values != values)).float()


# %% wrong fill_missing mean-of-gaps: the mean includes the gaps and is nan
def fill_missing(values, train_values):
    gaps = values.isnan()
    return torch.stack([torch.where(gaps, train_values.mean(), values), gaps.float()], dim=1)


# %% wrong fill_missing own-mean: TWO fills with the mean of values itself; looks for the gaps after filling them [effect gaps-found-too-late]
def fill_missing(values, train_values):
    filled = torch.where(values.isnan(), values.nanmean(), values)
    return torch.stack([filled, filled.isnan().float()], dim=1)


# %% wrong encode_categories new-word: index fails on a word that training never saw
def encode_categories(words, train_words):
    names = sorted(set(train_words))
    return F.one_hot(torch.tensor([names.index(word) for word in words]), len(names)).float()


# %% wrong encode_categories dtype+repeated-columns: TWO repeated training words keep their columns; the result is boolean
def encode_categories(words, train_words):
    return torch.tensor([[word == name for name in sorted(train_words)] for word in words])


# %% wrong log_error absolute-errors: takes the root before the mean
def log_error(predicted, prices):
    return ((predicted.flatten().log() - prices.log()) ** 2).sqrt().mean().item()


# %% wrong log_error no-root+broadcast: TWO no root; a column of predictions broadcasts
def log_error(predicted, prices):
    return ((predicted.log() - prices.log()) ** 2).mean().item()


# %% right first_prices: a line in the logarithms, by covariance
def first_prices(train, new):
    x, y = train["living_area"].log(), train["price"].log()
    slope = torch.cov(torch.stack([x, y]))[0, 1] / x.var()
    return (y.mean() + slope * (new["living_area"].log() - x.mean())).exp()


# %% wrong first_prices logarithms-returned: returns the logarithms and not dollars
def first_prices(train, new):
    def design(t):
        return torch.stack([t["living_area"].log(), torch.ones(len(t["living_area"]))], 1)
    return design(new) @ torch.linalg.lstsq(design(train), train["price"].log()[:, None]).solution


# %% wrong final_prices gaps-not-filled: the gaps are not filled, so the predictions are nan
def final_prices(train, new):
    X, Z = (torch.stack([t[name] for name in ("living_area", "lot_frontage", "year_built")], 1) for t in (train, new))
    m, s, y = X.mean(0), X.std(0), train["price"].log()
    X, Z = (X - m) / s, (Z - m) / s
    return (Z @ torch.linalg.solve(X.T @ X + torch.eye(3), X.T @ (y - y.mean())) + y.mean()).exp()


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


# %% wrong scratch_epoch tracked-update: updates the leaves in place outside no_grad
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        for p in (W, b):
            p -= lr * p.grad
            p.grad.zero_()
        total += l.item() * len(y)
        n += len(y)
    return total / n
