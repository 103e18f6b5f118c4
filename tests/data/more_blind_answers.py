# Answers written from the exercises' text alone, before any check was seen (model-written, model-labelled).
# Each is headed "wrong FUNCTION CAUSE: the true cause", and replaces that function's answer cell.
# CAUSE is the name of the message that a model judged to state that cause, or, for the last answer, to list it.
# Where there is no CAUSE, none may be named.

# %% wrong linreg elementwise-product: elementwise * in place of the matrix product
def linreg(X, w, b):
    y_hat = X * w + b
    return y_hat

# %% wrong linreg no-return: computes the result but has no return
def linreg(X, w, b):
    """The predictions for the rows of X, as a column."""
    out = torch.mm(X, w) + b

# %% wrong synthetic_data uniform-features: torch.rand (uniform) for the features in place of randn
def synthetic_data(w, b, num_examples):
    d = w.shape[0]
    X = torch.rand(num_examples, d)
    eps = torch.randn(num_examples, 1) * 0.01
    return X, X @ w.view(d, 1) + b + eps

# %% wrong synthetic_data variance-for-deviation: passes the variance to torch.normal as the standard deviation
def synthetic_data(w, b, num_examples):
    sigma = 0.01
    X = torch.normal(0, 1, (num_examples, len(w)))
    y = torch.mv(X, w) + b
    y += torch.normal(0, sigma**2, y.shape)
    return X, y.unsqueeze(1)

# %% wrong synthetic_data shared-noise: one noise draw shared by all the labels
def synthetic_data(w, b, num_examples):
    X = torch.randn((num_examples, w.numel()))
    noise = 0.01 * torch.randn(1)
    y = (X @ w + b + noise).reshape(num_examples, 1)
    return X, y

# %% wrong squared_loss broadcast: labels not reshaped, so flat labels broadcast to n by n
def squared_loss(y_hat, y):
    r = y_hat - y
    return 0.5 * r * r

# %% wrong squared_loss caret-for-power: ^ used for the power
def squared_loss(y_hat, y):
    return (y_hat - y.reshape(-1, 1)) ^ 2 / 2

# %% wrong gaussian_likelihood_steps constant-once: step 3 does not multiply the constant term by n
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    from sympy import exp, log, pi, sqrt
    p = exp(-(y - y_hat)**2 / (2*sigma**2)) / (sigma*sqrt(2*pi))
    nll = log(sigma*sqrt(2*pi)) + (y - y_hat)**2 / (2*sigma**2)
    total = log(sigma*sqrt(2*pi)) + S / (2*sigma**2)
    return p, nll, total, sqrt(S)

# %% wrong gaussian_likelihood_steps exponent-brackets: step 1 divides by 2 and then multiplies by sigma squared (missing brackets)
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    s1 = 1 / (sigma * sympy.sqrt(2 * sympy.pi)) * sympy.exp(-(y - y_hat)**2 / 2 * sigma**2)
    s2 = -sympy.log(s1)
    s3 = n * sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + S / (2 * sigma**2)
    s4 = sympy.sqrt(S / n)
    return s1, s2, s3, s4

# %% wrong normal_equation_steps no-half: the gradient has a factor 2 although the loss has the half
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    J = r.T @ r / 2
    grad = 2 * A.T @ r
    return r, J, grad, (A.T @ A).inv() @ A.T @ y

# %% wrong least_squares bias-misplaced: the ones column is put first but the bias is read from the last entry
def least_squares(X, y):
    ones = torch.ones(X.shape[0], 1)
    A = torch.cat([ones, X], dim=1)
    theta = torch.linalg.solve(A.T @ A, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong least_squares default-axis: torch.cat without dim=1 joins along the rows
def least_squares(X, y):
    n, d = X.shape
    A = torch.cat((X, torch.ones(n, 1)))
    th = torch.linalg.solve(A.t() @ A, A.t() @ y)
    return th[:d], th[d]

# %% wrong init_linreg not-a-leaf: scales after requires_grad, so w is not a leaf
def init_linreg(num_features):
    w = torch.randn(num_features, 1, requires_grad=True) * 0.01
    b = torch.zeros(1, requires_grad=True)
    return w, b

# %% wrong linreg_gradient summed: the weight's gradient is summed, not divided by n
def linreg_gradient(X, y, w, b):
    err = linreg(X, w, b) - y
    dw = X.T @ err
    db = err.mean(dim=0)
    return dw, db

# %% wrong linreg_gradient downhill: residual is label minus prediction, so the sign is reversed
def linreg_gradient(X, y, w, b):
    n = len(X)
    res = y - (X @ w + b)
    return X.T @ res / n, res.sum(0) / n

# %% wrong data_iter drops-last: integer division drops the short last batch
def data_iter(batch_size, features, labels):
    idx = torch.randperm(len(features))
    n_batches = len(features) // batch_size
    for k in range(n_batches):
        j = idx[k * batch_size:(k + 1) * batch_size]
        yield features[j], labels[j]

# %% wrong data_iter no-shuffle: shuffles the indices but slices the data without them
def data_iter(batch_size, features, labels):
    import random
    indices = list(range(len(features)))
    random.shuffle(indices)
    for i in range(0, len(indices), batch_size):
        yield features[i:i + batch_size], labels[i:i + batch_size]

# %% wrong data_iter not-pairs: return in place of yield, so only the first batch comes
def data_iter(batch_size, features, labels):
    order = torch.randperm(features.shape[0])
    for start in range(0, len(order), batch_size):
        rows = order[start:start + batch_size]
        return features[rows], labels[rows]

# %% wrong sgd rebinds: rebinds the loop variable, so the parameters never change
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            g = p.grad
            p = p - lr * g / batch_size
            g.zero_()

# %% wrong sgd gradient-kept: zero_ is named but not called, so gradients stay
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for param in params:
            param -= (lr / batch_size) * param.grad
            param.grad.zero_

# %% wrong train_linreg divided-twice: backward on the mean and sgd divides by the batch size again
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    history = []
    for _ in range(num_epochs):
        for Xb, yb in data_iter(batch_size, features, labels):
            squared_loss(linreg(Xb, w, b), yb).mean().backward()
            sgd([w, b], lr, len(Xb))
        with torch.no_grad():
            history.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return history

# %% wrong train_linreg generator-used-up: the generator is made once, so it is empty after the first epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    batches = data_iter(batch_size, features, labels)
    out = []
    for ep in range(num_epochs):
        for X, y in batches:
            l = squared_loss(linreg(X, w, b), y)
            l.sum().backward()
            sgd([w, b], lr, X.shape[0])
        out.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return out

# %% wrong train_linreg loss-of-one-batch: reports the last batch's loss, not the loss on all the data
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(X, w, b), y)
            loss.sum().backward()
            sgd([w, b], lr, len(y))
        losses.append(loss.mean().item())
        print("epoch", epoch, losses[-1])
    return losses

# %% wrong repaired_descent gradient-kept: clears the weight's gradient but not the bias's
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.reshape(-1, 1)  # bug 1
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad  # bug 2
            weight.grad.zero_()  # bug 3
    return weight, bias

# %% wrong repaired_descent broadcast: the result of reshape is thrown away, so flat labels still broadcast
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    y.reshape(-1, 1)
    for step in range(num_steps):
        error = X @ weight + bias - y
        cost = (error**2 / 2).mean()
        cost.backward()
        sgd([weight, bias], lr, 1)
    return weight, bias

# %% wrong learning_rate_sweep carried-over: parameters are not reset between the rates
def learning_rate_sweep(X, y, rates, num_steps):
    w, b = torch.zeros(X.shape[1], 1), torch.zeros(1)
    results = []
    for lr in rates:
        for _ in range(num_steps):
            gw, gb = linreg_gradient(X, y, w, b)
            w, b = w - lr * gw, b - lr * gb
        results.append(squared_loss(linreg(X, w, b), y).mean().item())
    return results

# %% wrong gradient_scatter mean-distance: mean of the distances, not the root of the mean square
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    dists = [torch.norm(linreg_gradient(a, c, w, b)[0] - g).item() for a, c in zip(X.split(batch_size), y.split(batch_size))]
    return sum(dists) / len(dists)

# %% wrong fit_under_noise loss-of-truth: the loss is that of the true parameters, not the fitted ones
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    w_hat, b_hat = least_squares(X, y)
    L = squared_loss(linreg(X, w, b), y).mean()
    err = max((w_hat - w).abs().max(), (b_hat - b).abs().max())
    return float(L), float(err)

# %% wrong standardise pooled: mean and deviation of the whole matrix, not of each column
def standardise(X, X_train):
    mu = torch.mean(X_train)
    s = torch.std(X_train)
    return (X - mu) / s

# %% wrong standardise brackets: missing brackets, so only the mean is divided
def standardise(X, X_train):
    return X - X_train.mean(axis=0) / X_train.std(axis=0)

# %% wrong load_array tuple-not-unpacked: the pair is not unpacked for TensorDataset
def load_array(data_arrays, batch_size, is_train=True):
    ds = TensorDataset(data_arrays)
    return DataLoader(ds, batch_size=batch_size, shuffle=is_train)

# %% wrong load_array shuffles-test-data: always shuffles, ignoring is_train
def load_array(data_arrays, batch_size, is_train=True):
    X, y = data_arrays
    return DataLoader(TensorDataset(X, y), batch_size=batch_size, shuffle=True, drop_last=False)

# %% wrong load_array no-dataset: gives the pair straight to DataLoader with no TensorDataset
def load_array(data_arrays, batch_size, is_train=True):
    loader = DataLoader(data_arrays, batch_size, shuffle=is_train)
    return loader

# %% wrong linear_net sizes-swapped: inputs and outputs swapped, following the weight's shape
def linear_net(num_inputs, num_outputs):
    # W is q x d
    return nn.Sequential(nn.Linear(num_outputs, num_inputs, bias=True))

# %% wrong linear_net tuple-not-unpacked: passes a list to nn.Sequential
def linear_net(num_inputs, num_outputs):
    layers = [nn.Linear(num_inputs, num_outputs)]
    return nn.Sequential(layers)

# %% wrong init_net sd-as-mean: sd is passed in the position of the mean
def init_net(net, sd):
    nn.init.normal_(net[0].weight, sd)
    nn.init.zeros_(net[0].bias)

# %% wrong init_net container-not-layer: asks the container for weight, without [0]
def init_net(net, sd):
    nn.init.normal_(net.weight, mean=0.0, std=sd)
    nn.init.constant_(net.bias, 0)

# %% wrong init_net new-parameters: replaces the parameter objects instead of filling them
def init_net(net, sd):
    layer = net[0]
    layer.weight = nn.Parameter(sd * torch.randn_like(layer.weight))
    layer.bias = nn.Parameter(torch.zeros_like(layer.bias))

# %% wrong read_parameters shares-memory: detach without clone, so the results share memory with the layer
def read_parameters(net):
    W, b = net.parameters()
    return W.data.t(), b.data

# %% wrong read_parameters reshape-for-transpose: reshape in place of transpose
def read_parameters(net):
    lin = net[0]
    w = lin.weight.detach().clone().reshape(lin.in_features, lin.out_features)
    b = lin.bias.detach().clone()
    return (w, b)

# %% wrong mean_and_sum_loss class-called-on-data: passes the tensors to the loss's constructor
def mean_and_sum_loss(y_hat, y):
    y = y.reshape(y_hat.shape)
    return nn.MSELoss(y_hat, y, reduction="mean"), nn.MSELoss(y_hat, y, reduction="sum")

# %% wrong mean_and_sum_loss half: keeps chapter 01's half
def mean_and_sum_loss(y_hat, y):
    sq = (y_hat - y.view(-1, 1)).pow(2) / 2
    return sq.mean(), sq.sum()

# %% wrong mean_and_sum_loss axis-added-twice: always unsqueezes the labels, so a column becomes three-dimensional
def mean_and_sum_loss(y_hat, y):
    target = y.unsqueeze(1)
    m = nn.MSELoss()(y_hat, target)
    s = nn.MSELoss(reduction='sum')(y_hat, target)
    return m, s

# %% wrong read_gradients gradients-pile-up: old gradients are not cleared first
def read_gradients(net, loss, X, y):
    l = loss(net(X), y)
    l.backward()
    gw, gb = net[0].weight.grad.clone(), net[0].bias.grad.clone()
    net.zero_grad()
    return gw, gb

# %% wrong read_gradients no-gradient-yet: never calls backward
def read_gradients(net, loss, X, y):
    net.zero_grad()
    value = loss(net(X), y)
    return net[0].weight.grad, net[0].bias.grad

# %% wrong optimizer_step gradients-pile-up: gradients are never cleared
def optimizer_step(net, loss, optimizer, X, y):
    pred = net(X)
    L = loss(pred, y)
    L.backward()
    optimizer.step()
    return L.item()

# %% wrong optimizer_step backward-on-number: calls backward on the loss object, not on its value
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(net(X), y)
    loss.backward()
    optimizer.step()
    return l.item()

# %% wrong optimizer_step not-called: item is not called, so a method is returned
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    batch_loss = loss(net(X), y)
    batch_loss.backward()
    optimizer.step()
    return batch_loss.item

# %% wrong train_concise running-loss: reports the average of the batches' losses, not the loss at the end of the epoch
def train_concise(net, loader, features, labels, lr, num_epochs):
    crit = nn.MSELoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    hist = []
    for e in range(num_epochs):
        running = 0.0
        for xb, yb in loader:
            running += optimizer_step(net, crit, opt, xb, yb)
        hist.append(running / len(loader))
    return hist

# %% wrong train_concise one-epoch: the return is indented inside the epoch loop
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr)
    losses = []
    for epoch in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, trainer, X, y)
        with torch.no_grad():
            losses.append(loss(net(features), labels).item())
        return losses

# %% wrong train_concise all-data-for-batch: each step uses the whole data set, not the batch
def train_concise(net, loader, features, labels, lr, num_epochs):
    mse, sgd_ = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr)
    res = []
    for _ in range(num_epochs):
        for X, y in loader:
            sgd_.zero_grad()
            mse(net(features), labels).backward()
            sgd_.step()
        with torch.no_grad():
            res.append(mse(net(features), labels).item())
    return res

# %% wrong train_concise fixed-value: the learning rate is hard-coded as 0.03
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss_fn = nn.MSELoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=0.03)
    epoch_losses = []
    for epoch in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss_fn, optimizer, X, y)
        with torch.no_grad():
            epoch_losses.append(loss_fn(net(features), labels).item())
    return epoch_losses

# %% wrong matching_lr wrong-direction: doubles the rate where it should halve it
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return 2 * scratch_lr
    return 2 * scratch_lr / batch_size

# %% wrong matching_lr brackets: missing brackets, so the sum's rate is multiplied by the batch size
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr / 2 if reduction == "mean" else scratch_lr / 2 * batch_size

# %% wrong repaired_regression summed-loss: leaves reduction="sum"
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            trainer.zero_grad()
            cost = criterion(net(inputs).squeeze(1), targets)
            cost.backward()
            trainer.step()

# %% wrong repaired_regression cleared-before-use: zero_grad moved between backward and step, so nothing is learned
def repaired_regression(net, batches, lr, num_epochs):
    criterion = nn.MSELoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for inputs, targets in batches:
            cost = criterion(net(inputs), targets.reshape(-1, 1))
            cost.backward()
            trainer.zero_grad()
            trainer.step()

# %% wrong huber_loss signed-error: the condition tests the error, not its absolute value
def huber_loss(y_hat, y, delta):
    e = y_hat - y.reshape(y_hat.shape)
    return torch.where(e <= delta, e**2 / 2, delta * (e.abs() - delta / 2))

# %% wrong huber_loss if-on-tensor: Python if on a whole tensor
def huber_loss(y_hat, y, delta):
    a = torch.abs(y_hat - y.view_as(y_hat))
    if a <= delta:
        return 0.5 * a**2
    else:
        return delta * (a - 0.5 * delta)

# %% wrong outlier_damage bias-left-out: the distance leaves out the bias
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    def fit(y):
        net = linear_net(features.shape[1], 1)
        init_net(net, 0.0)
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
        return read_parameters(net)
    (w1, b1), (w2, b2) = fit(clean), fit(spoiled)
    return (w1 - w2).norm().item()

# %% wrong outlier_damage second-fit-continues: one network for both fits, so the second starts where the first ended
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    net = linear_net(features.size(1), 1)
    init_net(net, 0)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    vecs = []
    for target in [clean, spoiled]:
        for i in range(num_steps):
            optimizer_step(net, loss, opt, features, target)
        w, b = read_parameters(net)
        vecs.append(torch.cat([w.flatten(), b]))
    return torch.dist(vecs[0], vecs[1]).item()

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

# %% wrong tempered_softmax scales-probabilities: divides the probabilities, not the scores
def tempered_softmax(X, temperature):
    return softmax(X) / temperature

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

# %% wrong label_likelihood zero-factor: base and exponent swapped
def label_likelihood(y_hat, Y):
    return torch.pow(Y, y_hat).prod(dim=1)

# %% wrong label_likelihood adds-factors: sums the factors instead of multiplying them
def label_likelihood(y_hat, Y):
    factors = y_hat ** Y
    return factors.sum(axis=1)

# %% wrong data_log_likelihood underflow: multiplies before the logarithm, which underflows
def data_log_likelihood(y_hat, Y):
    return torch.log(torch.prod(label_likelihood(y_hat, Y)))

# %% wrong data_log_likelihood negated: returns the negative log-likelihood
def data_log_likelihood(y_hat, Y):
    ll = -(Y * y_hat.log()).sum()
    return ll.item()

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

# %% wrong entropy zero-times-log-zero: 0 times log 0 gives nan
def entropy(P):
    surprise = -P.log()
    return (P * surprise).sum(1)

# %% wrong entropy mask-flattens: masks out the zeros, which flattens the matrix and sums over all rows
def entropy(P):
    p = P[P > 0]
    return -torch.sum(p * torch.log(p), dim=-1)

# %% wrong stable_logsumexp shift-not-restored: does not add the maximum back
def stable_logsumexp(X):
    c = X.amax(1, keepdim=True)
    return (X - c).exp().sum(1).log()

# %% wrong stable_logsumexp broadcast: adds a column of maxima to a flat result, giving n by n
def stable_logsumexp(X):
    c, _ = torch.max(X, dim=1, keepdim=True)
    return c + torch.log(torch.sum(torch.exp(X - c), dim=1))

# %% wrong loss_from_scores through-probabilities: goes through the probabilities, which underflow
def loss_from_scores(O, y):
    return cross_entropy(softmax(O), y)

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

# %% wrong score_gradient indices-as-one-hot: subtracts the class indices, not one-hot labels
def score_gradient(O, y):
    return softmax(O) - y.reshape(-1, 1)

# %% wrong score_gradient averages: divides by the number of examples
def score_gradient(O, y):
    n = O.shape[0]
    G = softmax(O)
    G[range(n), y] -= 1
    return G / n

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

# %% wrong flatten_images fixed-size: 784 is hard-coded
def flatten_images(images):
    return images.view(-1, 28 * 28).to(torch.float32) / 255.0

# %% wrong flatten_images divides-by-256: divides by 256
def flatten_images(images):
    n, h, w = images.shape
    return images.reshape(n, h * w).float() / 256

# %% wrong flatten_images images-merged: flatten() also merges the batch axis
def flatten_images(images):
    x = images.float() / 255
    return torch.flatten(x)

# %% wrong flatten_images in-place: in-place division on a uint8 tensor
def flatten_images(images):
    rows = images.reshape(len(images), -1).clone()
    rows /= 255
    return rows.float()

# %% wrong class_scores probabilities-for-scores: applies softmax, so returns probabilities
def class_scores(X, W, b):
    return F.softmax(X @ W + b, dim=1)

# %% wrong class_scores transpose-misplaced: transposes W as nn.Linear does
def class_scores(X, W, b):
    return X.matmul(W.T) + b

# %% wrong first_loss sign: missing minus sign
def first_loss(num_classes):
    p = 1 / num_classes
    return math.log(p)

# %% wrong first_loss not-a-tensor: torch.log on a Python number
def first_loss(num_classes):
    return -torch.log(1 / num_classes)

# %% wrong accuracy fraction: returns the share, not the count
def accuracy(y_hat, y):
    preds = y_hat.argmax(dim=1)
    return (preds == y).float().mean().item()

# %% wrong accuracy no-axis: argmax without dim gives one index into the whole matrix
def accuracy(y_hat, y):
    return int((torch.argmax(y_hat) == y).sum())

# %% wrong accuracy values-or-positions: compares the highest scores, not their positions, with the labels
def accuracy(y_hat, y):
    best = y_hat.max(1)[0]
    return best.eq(y).sum().item()

# %% wrong evaluate_model divided-twice: adds the batches' mean losses and divides by the number of examples
def evaluate_model(model, batches):
    total_loss, correct, n = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            total_loss += F.cross_entropy(out, y).item()
            correct += accuracy(out, y)
            n += len(y)
    return total_loss / n, float(correct) / n

# %% wrong evaluate_model mean-of-means: averages the batches' means without weighting by size
@torch.no_grad()
def evaluate_model(model, batches):
    ls, accs = [], []
    for X, y in batches:
        s = model(X)
        ls.append(F.cross_entropy(s, y).item())
        accs.append(float(accuracy(s, y)) / len(y))
    return sum(ls) / len(ls), sum(accs) / len(accs)

# %% wrong evaluate_model assumes-a-module: calls model.eval(), which a plain function lacks
def evaluate_model(model, batches):
    model.eval()
    L = A = N = 0
    with torch.no_grad():
        for X, y in batches:
            logits = model(X)
            L += F.cross_entropy(logits, y, reduction="sum").item()
            A += float(accuracy(logits, y))
            N += y.numel()
    return L / N, A / N

# %% wrong evaluate_model overwrites-total: = in place of += keeps only the last batch's count of right answers
def evaluate_model(model, batches):
    loss_sum = 0
    right = 0
    seen = 0
    with torch.no_grad():
        for X, y in batches:
            scores = model(X)
            loss_sum += F.cross_entropy(scores, y).item() * len(X)
            right = float(accuracy(scores, y))
            seen += len(X)
    return loss_sum / seen, right / seen

# %% wrong scratch_epoch divided-twice: divides the mean loss's gradient by the batch size again
def scratch_epoch(W, b, batches, lr):
    tot, cnt = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            for p in (W, b):
                p -= lr * p.grad / len(y)
                p.grad.zero_()
        tot += l.item() * len(y)
        cnt += len(y)
    return tot / cnt

# %% wrong scratch_epoch gradients-pile-up: gradients are cleared only after the loop
def scratch_epoch(W, b, batches, lr):
    total = 0
    n = 0
    for X, y in batches:
        loss = F.cross_entropy(X @ W + b, y)
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        total += loss.item() * X.shape[0]
        n += X.shape[0]
    W.grad.zero_()
    b.grad.zero_()
    return total / n

# %% wrong scratch_epoch tracked-update: updates in place outside no_grad
def scratch_epoch(W, b, batches, lr):
    s, m = 0., 0
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        loss.backward()
        W -= lr * W.grad
        b -= lr * b.grad
        W.grad = b.grad = None
        s += len(y) * loss.item(); m += len(y)
    return s / m

# %% wrong scratch_epoch batches-for-examples: divides the total loss by the number of batches
def scratch_epoch(W, b, batches, lr):
    running_loss = 0.0
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        loss.backward()
        with torch.no_grad():
            W.sub_(lr * W.grad)
            b.sub_(lr * b.grad)
        W.grad.zero_()
        b.grad.zero_()
        running_loss += loss.item() * X.size(0)
    return running_loss / len(batches)

# %% wrong train_classifier random-start: zeroes the weight but leaves the bias at its random default
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    def init_weights(m):
        if type(m) == nn.Linear:
            nn.init.zeros_(m.weight)
    net.apply(init_weights)
    loss = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            trainer.zero_grad()
            loss(net(X), y).backward()
            trainer.step()
    return net

# %% wrong train_classifier wrong-index: initialises net[0], which is the Flatten layer
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    nn.init.zeros_(model[0].weight)
    nn.init.zeros_(model[0].bias)
    opt = torch.optim.SGD(model.parameters(), lr)
    ce = nn.CrossEntropyLoss()
    for epoch in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            ce(model(X), y).backward()
            opt.step()
    return model

# %% wrong train_classifier no-flatten: flattens in the loop, so the returned network cannot take images
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Linear(num_inputs, num_classes))
    for p in net.parameters():
        nn.init.constant_(p, 0)
    criterion, optimizer = nn.CrossEntropyLoss(), torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            l = criterion(net(X.reshape(-1, num_inputs)), y)
            l.backward()
            optimizer.step()
    return net

# %% wrong repaired_classifier not-scaled: pixels are still not scaled
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        trainer.zero_grad()
        rows = pictures.flatten(1).float()
        cost = criterion(net(rows), answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier extra-division: scales twice, by flatten_images and by 255
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = flatten_images(pictures) / 255
        output = net(rows)
        cost = criterion(output, answers)
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% wrong confusion_matrix repeats-counted-once: indexed += counts a repeated pair only once
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes, dtype=torch.long)
    C[y, predicted] += 1
    return C

# %% wrong confusion_matrix transposed: rows are the predicted classes
def confusion_matrix(predicted, y, num_classes):
    cm = torch.zeros((num_classes, num_classes))
    for i, j in zip(predicted, y):
        cm[i, j] += 1
    return cm

# %% wrong confusion_matrix width-from-labels: bincount without minlength fails when the last class is absent
def confusion_matrix(predicted, y, num_classes):
    return torch.bincount(y * num_classes + predicted).reshape(num_classes, num_classes)

# %% wrong worst_mistakes positions-among-mistakes: returns positions among the mistakes, not row numbers in scores
def worst_mistakes(scores, y, k):
    wrong = scores.argmax(1) != y
    losses = F.cross_entropy(scores[wrong], y[wrong], reduction="none")
    return losses.argsort(descending=True)[:k]

# %% wrong worst_mistakes wrong-ranking: sorts in rising order, so gives the mildest mistakes
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction='none')
    bad = [i for i in range(len(y)) if scores[i].argmax() != y[i]]
    bad.sort(key=lambda i: loss[i].item())
    return bad[:k]

# %% wrong worst_mistakes fewer-than-k: topk fails when there are fewer than k mistakes
def worst_mistakes(scores, y, k):
    idx = torch.where(scores.argmax(dim=1) != y)[0]
    ce = F.cross_entropy(scores, y, reduction="none")[idx]
    return idx[ce.topk(k).indices]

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

# %% wrong penalised_loss not-squared: uses the norm without squaring it
def penalised_loss(X, y, w, b, decay):
    L = 0.5 * ((X @ w + b - y) ** 2).mean()
    return L + decay / 2 * torch.norm(w)

# %% wrong penalised_loss half-missing: mse_loss without the half
def penalised_loss(X, y, w, b, decay):
    penalty = w.pow(2).sum() / 2
    return F.mse_loss(X @ w + b, y) + decay * penalty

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

# %% wrong predictions_of mode-not-restored: always returns to training mode
def predictions_of(net, X):
    net.eval()
    with torch.no_grad():
        out = net(X)
    net.train()
    return out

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

# %% wrong best_classifier overfits: trains long with no regularisation, so it memorises the wrong labels
def best_classifier(X, y):
    net = nn.Linear(784, 10)
    opt = torch.optim.Adam(net.parameters(), lr=0.01)
    for step in range(400):
        opt.zero_grad()
        F.cross_entropy(net(X), y).backward()
        opt.step()
    return net

# %% wrong train_concise all-data-for-batch: each step uses all the data instead of the batch
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss = nn.MSELoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    losses = []
    for i in range(num_epochs):
        for batch in loader:
            optimizer_step(net, loss, optimizer, features, labels)
        with torch.no_grad():
            losses.append(loss(net(features), labels).item())
    return losses

# %% wrong gaussian_prior_steps not-rescaled: lambda is read off without dividing by n / sigma^2
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    """One weight's density, minus the log of the whole prior, what we minimise, and lambda."""
    Z = sympy.sqrt(2 * sympy.pi) * tau
    penalty = Q / tau**2 / 2
    return sympy.exp(-(w / tau) ** 2 / 2) / Z, d * sympy.log(Z) + penalty, n * L / sigma**2 + penalty, 1 / tau**2

# %% wrong best_classifier learns-too-little: weight decay far too strong, so it underfits
def best_classifier(X, y):
    model = nn.Sequential(nn.Linear(X.shape[1], 10))
    optimiser = decaying_sgd(model, 0.03, 3)  # same as in section 6
    for _ in range(300):
        optimiser.zero_grad()
        loss = F.cross_entropy(model(X), y)
        loss.backward()
        optimiser.step()
    return model
