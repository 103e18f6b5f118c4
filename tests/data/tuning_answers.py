# Wrong answers that the diagnoses were tuned on, many with two mistakes (model-written, model-labelled).
# Their writer knew the checks, so they guard against regressions and estimate nothing.
# benchmarks/diagnoses.py explains the headings.

# %% wrong linreg elementwise-product+bias-subtracted: TWO * for @; bias subtracted
def linreg(X, w, b):
    return X * w - b

# %% wrong linreg product-reversed+no-bias: TWO factors reversed; bias left out
def linreg(X, w, b):
    return w @ X

# %% wrong synthetic_data flat-labels+no-bias: TWO bias left out; labels flat
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    return X, X @ w + 0.01 * torch.randn(num_examples)

# %% wrong synthetic_data fixed-value+no-noise: TWO 1000 hard-coded; no noise
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, (1000, len(w)))
    y = torch.matmul(X, w) + b
    return X, y.reshape(-1, 1)

# %% wrong squared_loss broadcast+no-half: TWO no half; no reshape
def squared_loss(y_hat, y):
    return (y_hat - y) ** 2

# %% wrong squared_loss reduced+no-half: TWO mean taken; no half
def squared_loss(y_hat, y):
    return ((y_hat - y.reshape(y_hat.shape)) ** 2).mean()

# %% wrong squared_loss caret-for-power+broadcast: TWO caret; no reshape
def squared_loss(y_hat, y):
    return (y_hat - y) ^ 2 / 2

# %% wrong gaussian_likelihood_steps exponent-half+best-variance: TWO density lacks the 2 in the exponent; best sigma is the variance
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = sympy.exp(-(y - y_hat) ** 2 / sigma**2) / (sigma * sympy.sqrt(2 * sympy.pi))
    one = sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + (y - y_hat) ** 2 / (2 * sigma**2)
    every = n * sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + S / (2 * sigma**2)
    return p, one, every, S / n

# %% wrong normal_equation_steps no-half+not-solved: TWO loss without half; minimiser without the inverse
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r.T @ r, A.T @ r, (A.T @ A) @ A.T @ y

# %% wrong least_squares wrong-axis+bias-misplaced: TWO ones put first but bias read last; joined along the rows
def least_squares(X, y):
    A = torch.cat([torch.ones(len(X), 1), X], dim=0)
    theta = torch.linalg.solve(A.T @ A, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong init_linreg untracked+spread: TWO sd 1; bias untracked
def init_linreg(num_features):
    return torch.randn(num_features, 1, requires_grad=True), torch.zeros(1)

# %% wrong init_linreg not-a-column+bias-not-zero: TWO flat w; bias of ones
def init_linreg(num_features):
    w = torch.normal(0, 0.01, size=(num_features,), requires_grad=True)
    return w, torch.ones(1, requires_grad=True)

# %% wrong linreg_gradient subtraction-reversed+summed: TWO residual reversed; not averaged
def linreg_gradient(X, y, w, b):
    r = y - (X @ w + b)
    return X.T @ r, r.sum(0)

# %% wrong data_iter not-pairs: TWO return for yield; no shuffle
def data_iter(batch_size, features, labels):
    for i in range(0, len(features), batch_size):
        return features[i:i + batch_size], labels[i:i + batch_size]

# %% wrong data_iter unpaired: TWO slice end; labels not shuffled along
def data_iter(batch_size, features, labels):
    idx = torch.randperm(len(features))
    for i in range(0, len(features), batch_size):
        yield features[idx[i:batch_size]], labels[i:batch_size]

# %% wrong sgd no-division+gradient-kept: TWO no division; gradient kept
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p -= lr * p.grad

# %% wrong sgd tracked-update+uphill: TWO no no_grad; uphill
def sgd(params, lr, batch_size):
    for p in params:
        p += lr * p.grad / batch_size
        p.grad.zero_()

# %% wrong sgd no-learning-rate+not-called: TWO zero_ without brackets; no learning rate
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p -= p.grad / batch_size
            p.grad.zero_

# %% wrong train_linreg divided-twice+keeps-graph: TWO mean loss divided twice; tensors in the history
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    out = []
    for _ in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).mean().backward()
            sgd([w, b], lr, len(X))
        out.append(squared_loss(linreg(features, w, b), labels).mean())
    return out

# %% wrong train_linreg round-too-few+summed-loss: TWO an epoch too few; summed loss recorded
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    out = []
    for epoch in range(1, num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(X))
        out.append(squared_loss(linreg(features, w, b), labels).sum().item())
    return out

# %% wrong fit_under_noise summed-loss+signed-error: TWO loss against sum; error without abs
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    fw, fb = least_squares(X, y)
    loss = squared_loss(X @ fw + fb, y).sum().item()
    return loss, max((fw - w).max().item(), (fb - b).item())

# %% wrong standardise own-statistics: TWO own statistics; variance
def standardise(X, X_train):
    return (X - X.mean(0)) / X.var(0)

# %% wrong standardise no-axis+variance-or-deviation: TWO no dim; variance
def standardise(X, X_train):
    return (X - X_train.mean()) / X_train.var(dim=0)

# %% wrong load_array tuple-not-unpacked+shuffles-test-data: TWO no star; always shuffles
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(TensorDataset(data_arrays), batch_size, shuffle=True)

# %% wrong load_array drops-last+never-shuffles: TWO drops last; never shuffles
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(TensorDataset(*data_arrays), batch_size, drop_last=True)

# %% wrong linear_net no-bias+sizes-swapped: TWO sizes swapped; no bias
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.Linear(num_outputs, num_inputs, bias=False))

# %% wrong init_net bias-other-values+not-normal: TWO uniform; bias ones
def init_net(net, sd):
    nn.init.uniform_(net[0].weight, -sd, sd)
    nn.init.ones_(net[0].bias)

# %% wrong read_parameters stored-layout+shares-memory: TWO not transposed; not copied
def read_parameters(net):
    return net[0].weight.detach(), net[0].bias.detach()

# %% wrong mean_and_sum_loss swapped+broadcast: TWO swapped; flat labels
def mean_and_sum_loss(y_hat, y):
    return nn.MSELoss(reduction="sum")(y_hat, y), nn.MSELoss()(y_hat, y)

# %% wrong read_gradients container-not-layer+gradients-pile-up: TWO not cleared; container's weight
def read_gradients(net, loss, X, y):
    loss(net(X), y).backward()
    return net.weight.grad, net.bias.grad

# %% wrong optimizer_step not-called+loss-as-tensor: TWO step without brackets; returns a tensor
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(net(X), y)
    l.backward()
    optimizer.step
    return l

# %% wrong train_concise fixed-value+last-batch-loss: TWO lr hard-coded; last batch's loss
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt, hist = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=0.03), []
    for _ in range(num_epochs):
        for X, y in loader:
            l = optimizer_step(net, loss, opt, X, y)
        hist.append(l)
    return hist

# %% wrong matching_lr wrong-direction: TWO doubled for mean; multiplied by the batch size for sum
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean":
        return scratch_lr * 2
    return scratch_lr * batch_size / 2

# %% wrong huber_loss straight-part: TWO no abs; linear part lacks its offset
def huber_loss(y_hat, y, delta):
    e = y_hat - y.reshape(y_hat.shape)
    return torch.where(e <= delta, e**2 / 2, delta * e)

# %% wrong one_hot width-from-labels+whole-columns: TWO whole columns; width from the labels
def one_hot(y, num_classes):
    out = torch.zeros(len(y), int(y.max()) + 1)
    out[:, y] = 1
    return out

# %% wrong softmax lost-axis+overflow: TWO no keepdim; no shift
def softmax(X):
    e = X.exp()
    return e / e.sum(1)

# %% wrong label_likelihood wrong-axis+zero-factor: TWO product over examples; Y ** y_hat
def label_likelihood(y_hat, Y):
    return (Y**y_hat).prod(0)

# %% wrong data_log_likelihood other-base+averages: TWO base 2; mean
def data_log_likelihood(y_hat, Y):
    return torch.log2(label_likelihood(y_hat, Y)).mean()

# %% wrong cross_entropy one-number+no-minus: TWO no minus; mean
def cross_entropy(y_hat, y):
    return torch.log(y_hat[range(len(y)), y]).mean()

# %% wrong cross_entropy whole-columns+no-minus: TWO whole columns; no minus
def cross_entropy(y_hat, y):
    return torch.log(y_hat[:, y])

# %% wrong entropy one-number+no-minus: TWO no minus; no dim
def entropy(P):
    return (P * torch.log(P.clamp_min(1e-30))).sum()

# %% wrong stable_logsumexp max-returns-pair+shift-not-restored: TWO shift not added back; max pair
def stable_logsumexp(X):
    m = X.max(dim=1, keepdim=True)
    return (X - m).exp().sum(1).log()

# %% wrong loss_from_scores one-number+reversed: TWO sign; mean
def loss_from_scores(O, y):
    return (O[range(len(y)), y] - stable_logsumexp(O)).mean()

# %% wrong score_gradient subtraction-reversed+averages: TWO reversed; divided by n
def score_gradient(O, y):
    return (one_hot(y, O.shape[1]) - softmax(O)) / len(y)

# %% wrong softmax_descent_step sums+changes-input: TWO not averaged; in place
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    W -= lr * X.T @ G
    b -= lr * G.sum(0)
    return W, b

# %% wrong flatten_images images-merged+divides-by-256: TWO 256; flattens everything
def flatten_images(images):
    return images.flatten().float() / 256

# %% wrong accuracy wrong-axis+fraction: TWO wrong axis; fraction
def accuracy(y_hat, y):
    return (y_hat.argmax(0) == y).float().mean().item()

# %% wrong evaluate_model mean-of-means+percentage: TWO mean of batch means; accuracy in percent
def evaluate_model(model, batches):
    losses, right, n = [], 0, 0
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            losses.append(F.cross_entropy(o, y).item())
            right += accuracy(o, y)
            n += len(y)
    return sum(losses) / len(losses), 100 * right / n

# %% wrong scratch_epoch gradients-pile-up+total-not-divided: TWO never cleared; sum returned
def scratch_epoch(W, b, batches, lr):
    total = 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        total += l.item() * len(y)
    return total

# %% wrong train_classifier random-start+not-cleared: TWO random start; no zero_grad
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            F.cross_entropy(net(X), y).backward()
            opt.step()
    return net

# %% wrong confusion_matrix swapped+overwrites-total: TWO transposed; = for +=
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes, dtype=torch.long)
    for p, t in zip(predicted, y):
        C[p, t] = 1
    return C

# %% wrong worst_mistakes not-filtered+wrong-ranking: TWO right answers included; ascending
def worst_mistakes(scores, y, k):
    return F.cross_entropy(scores, y, reduction="none").argsort()[:k]

# %% wrong polynomial_features default-axis+powers-from-zero: TWO starts at power 0; joined along rows
def polynomial_features(x, degree):
    return torch.cat([x**j for j in range(degree)])

# %% wrong bias_and_variance swapped+variance-over-points: TWO wrong axis for the variance; swapped
def bias_and_variance(predictions, truth):
    bias = ((predictions.mean(0) - truth) ** 2).mean().item()
    return predictions.var(1, unbiased=False).mean().item(), bias

# %% wrong validation_split sizes-swapped+not-shuffled: TWO no shuffle; sizes swapped
def validation_split(X, y, num_valid):
    return X[:num_valid], y[:num_valid], X[num_valid:], y[num_valid:]

# %% wrong k_fold_rows pair-swapped+not-shuffled: TWO pair swapped; no shuffle
def k_fold_rows(n, k):
    parts = torch.arange(n).tensor_split(k)
    return [(parts[j], torch.cat(parts[:j] + parts[j + 1:])) for j in range(k)]

# %% wrong cross_validate training-error+mean-of-means: TWO mean of fold means; scores on training rows
def cross_validate(fit, X, y, folds):
    errors = []
    for tr, va in folds:
        model = fit(X[tr], y[tr])
        errors.append(((model(X[tr]) - y[tr]) ** 2).mean().item())
    return sum(errors) / len(errors)

# %% wrong penalised_loss summed-loss+not-squared: TWO norm not squared; summed data loss
def penalised_loss(X, y, w, b, decay):
    return ((X @ w + b - y) ** 2).sum() / 2 + decay / 2 * w.norm()

# %% wrong ridge_solution bias-decays+no-n: TWO bias penalised; no n
def ridge_solution(X, y, decay):
    A = torch.cat([X, torch.ones(len(X), 1, dtype=X.dtype)], 1)
    theta = torch.linalg.solve(A.T @ A + decay * torch.eye(A.shape[1], dtype=X.dtype), A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong decaying_sgd other-optimiser: TWO bias decays; Adam
def decaying_sgd(net, lr, decay):
    return torch.optim.Adam(net.parameters(), lr=lr, weight_decay=decay)

# %% wrong NoisyLinear no-super-init+uniform-noise: TWO no super init; uniform noise
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.training:
            X = X + self.noise * torch.rand_like(X)
        return self.linear(X)

# %% wrong NoisyLinear changes-input: TWO in place; noise size ignored
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.training:
            X += torch.randn_like(X)
        return self.linear(X)

# %% wrong predictions_of recording+mode-not-restored: TWO no no_grad; mode not restored
def predictions_of(net, X):
    net.eval()
    return net(X)

# %% wrong stop_early keeps-last+count-not-reset: TWO count not reset; never restores
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best = errors[-1]
        else:
            wait += 1
        if wait == patience:
            break
    return errors

# %% wrong stop_early one-epoch-late+shallow-snapshot: TWO one epoch late; shallow snapshot
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, wait, state = errors[-1], 0, net.state_dict()
        else:
            wait += 1
        if wait > patience:
            break
    net.load_state_dict(state)
    return errors

# %% wrong sgd global-variable: loops over the notebook's w and b
w, b = torch.zeros(2, 1, requires_grad=True), torch.zeros(1, requires_grad=True)
w.grad, b.grad = torch.ones(2, 1), torch.ones(1)
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in [w, b]:
            p -= lr * p.grad / batch_size
            p.grad.zero_()

# %% wrong sgd gradient-kept: zero_ without brackets
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p -= lr * p.grad / batch_size
            p.grad.zero_

# %% wrong sgd signature: another signature, the book's later edition
def sgd(params, lr):
    with torch.no_grad():
        for p in params:
            p -= lr * p.grad
            p.grad.zero_()

# %% wrong train_linreg loop-shadows: the loop's variables shadow features and labels
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    out = []
    for _ in range(num_epochs):
        for features, labels in data_iter(batch_size, features, labels):
            squared_loss(linreg(features, w, b), labels).sum().backward()
            sgd([w, b], lr, len(features))
        out.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return out

# %% wrong train_linreg loop-shadows: the batch is called b, like the bias
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    out = []
    for _ in range(num_epochs):
        for b in data_iter(batch_size, features, labels):
            squared_loss(linreg(b[0], w, b), b[1]).sum().backward()
            sgd([w, b], lr, len(b[0]))
        out.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return out

# %% wrong train_linreg round-too-few: range(num_epochs - 1), with a plot and a pause
import time
import matplotlib.pyplot as plt
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    out = []
    for _ in range(num_epochs - 1):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(X))
        out.append(squared_loss(linreg(features, w, b), labels).mean().item())
        time.sleep(0.3)
    plt.figure()
    plt.plot(out)
    plt.show()
    return out

# %% wrong train_concise loop-shadows: the loop's variables shadow features and labels
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt, hist = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr), []
    for _ in range(num_epochs):
        for features, labels in loader:
            optimizer_step(net, loss, opt, features, labels)
        hist.append(loss(net(features), labels).item())
    return hist

# %% wrong train_concise keras-name: Keras's compile and fit
def train_concise(net, loader, features, labels, lr, num_epochs):
    net.compile(optimizer="sgd", loss="mse")
    return net.fit(features, labels, epochs=num_epochs).history["loss"]

# %% wrong train_concise keras-name: Keras's learning_rate=
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt, hist = nn.MSELoss(), torch.optim.SGD(net.parameters(), learning_rate=lr), []
    for _ in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, opt, X, y)
        hist.append(loss(net(features), labels).item())
    return hist

# %% wrong train_concise not-called: parameters without brackets
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt, hist = nn.MSELoss(), torch.optim.SGD(net.parameters, lr=lr), []
    for _ in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, opt, X, y)
        hist.append(loss(net(features), labels).item())
    return hist

# %% wrong linear_net keras-name: Keras's Dense
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.Dense(num_outputs, input_shape=(num_inputs,)))

# %% wrong linear_net keras-name: Keras's add
def linear_net(num_inputs, num_outputs):
    net = nn.Sequential()
    net.add(nn.Linear(num_inputs, num_outputs))
    return net

# %% wrong linear_net tuple-not-unpacked: Keras's list of layers
def linear_net(num_inputs, num_outputs):
    return nn.Sequential([nn.Linear(num_inputs, num_outputs)])

# %% wrong read_parameters keras-name: Keras's get_weights
def read_parameters(net):
    w, b = net.get_weights()
    return w, b

# %% wrong optimizer_step not-called: item without brackets
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(net(X), y)
    l.backward()
    optimizer.step()
    return l.item

# %% wrong optimizer_step not-called: backward without brackets
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(net(X), y)
    l.backward
    optimizer.step()
    return l.item()

# %% wrong outlier_damage alias-for-copy: the second net is the first under another name
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    one = linear_net(features.shape[1], 1)
    init_net(one, 0)
    two = one
    for net, y in ((one, clean), (two, spoiled)):
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for _ in range(num_steps):
            optimizer_step(net, loss, opt, features, y)
    return torch.cat([(p - q).flatten() for p, q in zip(one.parameters(), two.parameters())]).norm().item()

# %% wrong softmax_descent_step changes-input: W_new = W is no copy
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W + b, y)
    W_new = W
    b_new = b
    W_new -= lr * X.T @ G / len(y)
    b_new -= lr * G.mean(0)
    return W_new, b_new

# %% wrong softmax normalises-everything: sum without dim
def softmax(X):
    e = (X - X.amax(1, keepdim=True)).exp()
    return e / e.sum()

# %% wrong accuracy no-axis: argmax without dim
def accuracy(y_hat, y):
    return (y_hat.argmax() == y).sum().item()

# %% wrong evaluate_model swapped: Keras's order, labels first
def evaluate_model(model, batches):
    total = right = n = 0
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            total += F.cross_entropy(y, o, reduction="sum").item()
            right += accuracy(o, y)
            n += len(y)
    return total / n, right / n

# %% wrong scratch_epoch rebinds: rebinds W and b
def scratch_epoch(W, b, batches, lr):
    total = n = 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            W = W - lr * W.grad
            b = b - lr * b.grad
        W.requires_grad_()
        b.requires_grad_()
        total += l.item() * len(y)
        n += len(y)
    return total / n

# %% wrong train_classifier epoch-missing: an epoch too few in a while loop
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    for p in net.parameters():
        nn.init.zeros_(p)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    epoch = 1
    while epoch < num_epochs:
        for X, y in batches:
            opt.zero_grad()
            F.cross_entropy(net(X), y).backward()
            opt.step()
        epoch += 1
    return net

# %% wrong k_fold_rows loop-shadows: the loop variable shadows k
def k_fold_rows(n, k):
    order, out = torch.randperm(n), []
    for k in range(k):
        mask = torch.arange(n) % k == k
        out.append((order[~mask], order[mask]))
    return out

# %% wrong cross_validate overwritten-in-loop: X and y are overwritten in the loop
def cross_validate(fit, X, y, folds):
    total, n = 0.0, len(y)
    for tr, va in folds:
        Xv, yv = X[va], y[va]
        X, y = X[tr], y[tr]
        total += ((fit(X, y)(Xv) - yv) ** 2).sum().item()
    return total / n

# %% wrong NoisyLinear no-forward: Keras's call
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def call(self, X):
        return self.linear(X + self.noise * torch.randn_like(X) if self.training else X)

# %% wrong NoisyLinear training-argument: training=True argument
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X, training=True):
        return self.linear(X + self.noise * torch.randn_like(X) if training else X)

# %% wrong NoisyLinear missing-self: noise without self
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.training:
            X = X + noise * torch.randn_like(X)
        return self.linear(X)

# %% wrong NoisyLinear signature: another signature
class NoisyLinear(nn.Module):
    def __init__(self, num_outputs, noise):
        super().__init__()
        self.linear = nn.LazyLinear(num_outputs)
        self.noise = noise

    def forward(self, X):
        return self.linear(X)

# %% wrong predictions_of training-mode: eval without brackets
def predictions_of(net, X):
    was = net.training
    net.eval
    with torch.no_grad():
        out = net(X)
    net.train(was)
    return out

# %% wrong predictions_of keras-name: Keras's training=False in the call
def predictions_of(net, X):
    with torch.no_grad():
        return net(X, training=False)

# %% wrong predictions_of mode-not-restored: remembers net.train, the method
def predictions_of(net, X):
    was = net.train
    net.eval()
    with torch.no_grad():
        out = net(X)
    if was:
        net.train()
    return out

# %% wrong stop_early keeps-last: best_net = net is no copy
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, wait = errors[-1], 0
            best_net = net
        else:
            wait += 1
        if wait == patience:
            break
    net.load_state_dict(best_net.state_dict())
    return errors

# %% wrong stop_early not-called: train_epoch without brackets
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for _ in range(max_epochs):
        train_epoch
        errors.append(valid_error())
        if errors[-1] < best:
            best, wait, state = errors[-1], 0, copy.deepcopy(net.state_dict())
        else:
            wait += 1
        if wait == patience:
            break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early round-too-few: an epoch too few
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for epoch in range(1, max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, wait, state = errors[-1], 0, copy.deepcopy(net.state_dict())
        else:
            wait += 1
        if wait == patience:
            break
    net.load_state_dict(state)
    return errors

# %% wrong penalised_loss: parameters in another order, under other names
def penalised_loss(weights, bias, inputs, targets, decay):
    return ((inputs @ weights + bias - targets) ** 2).mean() / 2 + decay * (weights**2).sum() / 2

# %% wrong standardise signature: parameters in another order
def standardise(X_train, X):
    return (X - X_train.mean(0)) / X_train.std(0)

# %% wrong linreg not-a-column: sums X*w over the wrong shape, flat result
def linreg(X, w, b):
    return (X * w.T).sum(dim=1) + b

# %% wrong linreg mv-on-column: uses torch.mv with a column
def linreg(X, w, b):
    return torch.mv(X, w) + b

# %% wrong linreg overwrites-total: loop keeps only the last feature
def linreg(X, w, b):
    out = b
    for j in range(X.shape[1]):
        out = X[:, j:j + 1] * w[j] + b
    return out

# %% wrong synthetic_data call-arguments: torch.normal with a plain int size
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, num_examples, len(w))
    return X, (X @ w + b + torch.normal(0, 0.01, (num_examples,))).reshape(-1, 1)

# %% wrong synthetic_data missing-transpose: features transposed
def synthetic_data(w, b, num_examples):
    X = torch.randn(len(w), num_examples)
    y = w @ X + b + 0.01 * torch.randn(num_examples)
    return X, y.reshape(-1, 1)

# %% wrong synthetic_data noise-spread: noise multiplies
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    y = (X @ w + b) * (1 + 0.01 * torch.randn(num_examples))
    return X, y.reshape(-1, 1)

# %% wrong squared_loss other-shape: reshapes the prediction to the label
def squared_loss(y_hat, y):
    return (y_hat.reshape(y.shape) - y) ** 2 / 2

# %% wrong squared_loss rounds-down: // 2
def squared_loss(y_hat, y):
    return (y_hat - y.view_as(y_hat)) ** 2 // 2

# %% wrong squared_loss rounds-down: 1 // 2 is 0
def squared_loss(y_hat, y):
    return 1 // 2 * (y_hat - y.view_as(y_hat)) ** 2

# %% wrong gaussian_likelihood_steps variance-for-deviation: sigma not under the root correctly
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = sympy.exp(-(y - y_hat) ** 2 / (2 * sigma**2)) / sympy.sqrt(2 * sympy.pi * sigma)
    return p, -sympy.log(p), n * sympy.log(2 * sympy.pi * sigma) / 2 + S / (2 * sigma**2), sympy.sqrt(S / n)

# %% wrong gaussian_likelihood_steps sample-deviation: step 4 uses n - 1
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = sympy.exp(-(y - y_hat) ** 2 / (2 * sigma**2)) / sympy.sqrt(2 * sympy.pi * sigma**2)
    return p, -sympy.log(p), n * sympy.log(2 * sympy.pi * sigma**2) / 2 + S / (2 * sigma**2), sympy.sqrt(S / (n - 1))

# %% wrong normal_equation_steps not-square: r**2 on a matrix
def normal_equation_steps(A, y, theta):
    r = A * theta - y
    return r, r**2 / 2, A.T * r, (A.T * A).inv() * A.T * y

# %% wrong least_squares no-ones+bias-is-mean: no column of ones, bias is the mean label
def least_squares(X, y):
    w = torch.linalg.solve(X.T @ X, X.T @ y)
    return w, y.mean(0)

# %% wrong least_squares ones-misshapen: ones of length d
def least_squares(X, y):
    A = torch.cat([X, torch.ones(X.shape[1], 1)], 1)
    t = torch.inverse(A.T @ A) @ A.T @ y
    return t[:-1], t[-1]

# %% wrong init_linreg value-called: requires_grad called without underscore
def init_linreg(num_features):
    w = torch.randn(num_features, 1) * 0.01
    b = torch.zeros(1)
    w.requires_grad(True)
    b.requires_grad(True)
    return w, b

# %% wrong linreg_gradient wrong-size: divides by the number of features
def linreg_gradient(X, y, w, b):
    r = X @ w + b - y
    n = X.shape[1]
    return X.T @ r / n, r.sum(0) / n

# %% wrong linreg_gradient residual-without-bias: forgets the bias in the prediction
def linreg_gradient(X, y, w, b):
    r = X @ w - y
    return X.T @ r / len(X), r.mean(0)

# %% wrong data_iter count-off-by-one: min with n - 1 loses the last example
def data_iter(batch_size, features, labels):
    n = len(features)
    idx = torch.randperm(n)
    for i in range(0, n, batch_size):
        j = idx[i:min(i + batch_size, n - 1)]
        yield features[j], labels[j]

# %% wrong data_iter no-shuffle: shuffles the indices but slices the data directly
def data_iter(batch_size, features, labels):
    idx = torch.randperm(len(features))
    for i in range(0, len(features), batch_size):
        yield features[i:i + batch_size], labels[i:i + batch_size]

# %% wrong sgd other-length: divides by len(params)
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p -= lr * p.grad / len(params)
            p.grad.zero_()

# %% wrong sgd rebinds+gradient-kept: assigns into the list
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for i in range(len(params)):
            params[i] = params[i] - lr * params[i].grad / batch_size

# %% wrong sgd rebinds: p = p - step, then clears
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            g = p.grad
            p = p - lr * g / batch_size
            g.zero_()

# %% wrong train_linreg argument-order: data_iter's arguments in the wrong order
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    h = []
    for e in range(num_epochs):
        for X, y in data_iter(features, labels, batch_size):
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(y))
        h.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return h

# %% wrong train_linreg one-parameter-only: only w is trained
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    h = []
    for e in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w], lr, len(y))
        h.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return h

# %% wrong train_linreg belongs-before-loop: history reset each epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    for e in range(num_epochs):
        h = []
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(y))
        h.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return h

# %% wrong learning_rate_sweep carried-over: one w for all rates
def learning_rate_sweep(X, y, rates, num_steps):
    w, b = torch.zeros(X.shape[1], 1, requires_grad=True), torch.zeros(1, requires_grad=True)
    return [train_linreg(X, y, w, b, lr, len(X), num_steps)[-1] for lr in rates]

# %% wrong learning_rate_sweep swapped: batch size and steps swapped
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w, b = torch.zeros(X.shape[1], 1, requires_grad=True), torch.zeros(1, requires_grad=True)
        out.append(train_linreg(X, y, w, b, lr, num_steps, len(X))[-1])
    return out

# %% wrong gradient_scatter no-root: forgets the root
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    d = [((linreg_gradient(a, c, w, b)[0] - g) ** 2).sum().item() for a, c in zip(X.split(batch_size), y.split(batch_size))]
    return sum(d) / len(d)

# %% wrong gradient_scatter per-entry: mean over entries rather than squared length
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    d = [((linreg_gradient(a, c, w, b)[0] - g) ** 2).mean().item() for a, c in zip(X.split(batch_size), y.split(batch_size))]
    return (sum(d) / len(d)) ** 0.5

# %% wrong fit_under_noise variance-for-deviation: sigma squared
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma**2 * noise
    fw, fb = least_squares(X, y)
    return squared_loss(X @ fw + fb, y).mean().item(), max((fw - w).abs().max().item(), (fb - b).abs().item())

# %% wrong standardise by-range: min-max scaling
def standardise(X, X_train):
    lo, hi = X_train.amin(0), X_train.amax(0)
    return (X - lo) / (hi - lo)

# %% wrong standardise wrong-variable: returns the training set
def standardise(X, X_train):
    return (X_train - X_train.mean(0)) / X_train.std(0)

# %% wrong load_array not-a-loader: returns iter(loader)
def load_array(data_arrays, batch_size, is_train=True):
    return iter(DataLoader(TensorDataset(*data_arrays), batch_size, shuffle=is_train))

# %% wrong load_array no-dataset: passes the tuple straight to DataLoader
def load_array(data_arrays, batch_size, is_train=True):
    return DataLoader(data_arrays, batch_size=batch_size, shuffle=is_train)

# %% wrong linear_net misspelt-name: lower-case linear
def linear_net(num_inputs, num_outputs):
    return nn.Sequential(nn.linear(num_inputs, num_outputs))

# %% wrong init_net misspelt-name: normal without the underscore
def init_net(net, sd):
    net[0].weight.data.normal(0, sd)
    net[0].bias.data.fill_(0)

# %% wrong init_net tracked-update: in place outside no_grad
def init_net(net, sd):
    net[0].weight.normal_(0, sd)
    net[0].bias.zero_()

# %% wrong init_net new-parameters: assigns a plain tensor to the weight
def init_net(net, sd):
    net[0].weight = torch.randn_like(net[0].weight) * sd
    net[0].bias = torch.zeros_like(net[0].bias)

# %% wrong read_parameters shares-memory: .data.T is no copy
def read_parameters(net):
    return net[0].weight.data.T, net[0].bias.data

# %% wrong mean_and_sum_loss default-is-mean: sum from mean times the wrong count
def mean_and_sum_loss(y_hat, y):
    m = nn.MSELoss()(y_hat, y.reshape(y_hat.shape))
    return m, m * y_hat.shape[1]

# %% wrong read_gradients values-for-gradients: returns the weights
def read_gradients(net, loss, X, y):
    net.zero_grad()
    loss(net(X), y).backward()
    return net[0].weight.data, net[0].bias.data

# %% wrong optimizer_step function-overwritten+loss-after-step: loss overwritten with its value
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    loss = loss(net(X), y)
    loss.backward()
    optimizer.step()
    return loss(net(X), y).item()

# %% wrong optimizer_step model-not-applied: loss of X itself
def optimizer_step(net, loss, optimizer, X, y):
    optimizer.zero_grad()
    l = loss(X, y)
    l.backward()
    optimizer.step()
    return l.item()

# %% wrong train_concise wrong-option: momentum added
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt, h = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr, momentum=0.9), []
    for _ in range(num_epochs):
        for X, y in loader:
            optimizer_step(net, loss, opt, X, y)
        h.append(loss(net(features), labels).item())
    return h

# %% wrong train_concise extra-operation: enumerate unpacked as X, y
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt, h = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr), []
    for _ in range(num_epochs):
        for X, y in enumerate(loader):
            optimizer_step(net, loss, opt, X, y)
        h.append(loss(net(features), labels).item())
    return h

# %% wrong train_concise first-batch-only: next(iter(loader)), one batch an epoch
def train_concise(net, loader, features, labels, lr, num_epochs):
    loss, opt, h = nn.MSELoss(), torch.optim.SGD(net.parameters(), lr=lr), []
    for _ in range(num_epochs):
        X, y = next(iter(loader))
        optimizer_step(net, loss, opt, X, y)
        h.append(loss(net(features), labels).item())
    return h

# %% wrong matching_lr branches-swapped: cases swapped
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr / 2 if reduction == "sum" else scratch_lr / (2 * batch_size)

# %% wrong huber_loss books-version: SmoothL1's scaling
def huber_loss(y_hat, y, delta):
    a = (y_hat - y.reshape(y_hat.shape)).abs()
    return torch.where(a < delta, 0.5 * a**2 / delta, a - 0.5 * delta)

# %% wrong huber_loss always-straight: minimum of the two pieces
def huber_loss(y_hat, y, delta):
    a = (y_hat - y.reshape(y_hat.shape)).abs()
    return torch.minimum(0.5 * a**2, delta * (a - 0.5 * delta))

# %% wrong one_hot counts-from-one: labels counted from 1
def one_hot(y, num_classes):
    return torch.eye(num_classes)[y - 1]

# %% wrong softmax shift-too-small: subtracts the mean, overflows
def softmax(X):
    e = (X - X.mean(1, keepdim=True)).exp()
    return e / e.sum(1, keepdim=True)

# %% wrong softmax missing-exponential: divides by the sum of the scores
def softmax(X):
    Z = X - X.amax(1, keepdim=True)
    return Z.exp() / Z.sum(1, keepdim=True)

# %% wrong tempered_softmax scales-probabilities: divides after the softmax
def tempered_softmax(X, temperature):
    return softmax(X) / temperature

# %% wrong label_likelihood zero-factor: product of y_hat * Y
def label_likelihood(y_hat, Y):
    return (y_hat * Y).prod(1)

# %% wrong data_log_likelihood adds-probabilities: log of the sum
def data_log_likelihood(y_hat, Y):
    return label_likelihood(y_hat, Y).sum().log()

# %% wrong cross_entropy index-axes: gather with a flat index
def cross_entropy(y_hat, y):
    return -y_hat.gather(1, y).log()

# %% wrong cross_entropy swapped: indices in the other order
def cross_entropy(y_hat, y):
    return -y_hat[y, range(len(y))].log()

# %% wrong entropy unweighted: forgets to weight by P
def entropy(P):
    return -torch.where(P > 0, P.log(), 0).sum(1)

# %% wrong stable_logsumexp broadcast: adds the column of maxima to a flat vector
def stable_logsumexp(X):
    m = X.amax(1, keepdim=True)
    return m + (X - m).exp().sum(1).log()

# %% wrong score_gradient label-missing: subtracts 1 from every entry
def score_gradient(O, y):
    return softmax(O) - 1

# %% wrong softmax_descent_step scores-without-bias: scores without the bias
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(X @ W, y)
    return W - lr * X.T @ G / len(y), b - lr * G.mean(0)

# %% wrong softmax_descent_step softmax-twice: probabilities passed to score_gradient
def softmax_descent_step(X, y, W, b, lr):
    G = score_gradient(softmax(X @ W + b), y)
    return W - lr * X.T @ G / len(y), b - lr * G.mean(0)

# %% wrong flatten_images scale-depends-on-data: divides by the maximum of the batch
def flatten_images(images):
    X = images.flatten(1).float()
    return X / X.max()

# %% wrong class_scores transpose-misplaced: W transposed as in nn.Linear
def class_scores(X, W, b):
    return X @ W.T + b

# %% wrong accuracy values-or-positions: max values compared with labels
def accuracy(y_hat, y):
    values, _ = y_hat.max(1)
    return (values == y).sum().item()

# %% wrong evaluate_model wrong-divisor: counter reset inside the loop
def evaluate_model(model, batches):
    total = right = 0
    with torch.no_grad():
        for X, y in batches:
            n = 0
            o = model(X)
            total += F.cross_entropy(o, y, reduction="sum").item()
            right += accuracy(o, y)
            n += len(y)
    return total / n, right / n

# %% wrong evaluate_model double-softmax: softmax before cross_entropy
def evaluate_model(model, batches):
    total = right = n = 0
    with torch.no_grad():
        for X, y in batches:
            o = model(X).softmax(1)
            total += F.cross_entropy(o, y, reduction="sum").item()
            right += accuracy(o, y)
            n += len(y)
    return total / n, right / n

# %% wrong scratch_epoch gradients-pile-up: b updated with W's gradient cleared twice
def scratch_epoch(W, b, batches, lr):
    total = n = 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
            W.grad.zero_()
            W.grad.zero_()
        total += l.item() * len(y)
        n += len(y)
    return total / n

# %% wrong train_classifier belongs-before-loop: the net is made anew in each epoch
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    for _ in range(num_epochs):
        net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
        for p in net.parameters():
            nn.init.zeros_(p)
        opt = torch.optim.SGD(net.parameters(), lr=lr)
        for X, y in batches:
            opt.zero_grad()
            F.cross_entropy(net(X), y).backward()
            opt.step()
    return net

# %% wrong confusion_matrix shares-for-counts: normalised by rows
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes)
    for t, p in zip(y, predicted):
        C[t, p] += 1
    return C / C.sum(1, keepdim=True)

# %% wrong worst_mistakes default-reduction: mean loss cannot be sorted
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y)
    bad = torch.nonzero(scores.argmax(1) != y).flatten()
    return bad[loss[bad].argsort(descending=True)][:k]

# %% wrong worst_mistakes ranks-by-confidence: ranks by confidence of the prediction
def worst_mistakes(scores, y, k):
    bad = torch.nonzero(scores.argmax(1) != y).flatten()
    return bad[scores.softmax(1).amax(1)[bad].argsort(descending=True)][:k]

# %% wrong polynomial_features squared-each-time: squares repeatedly
def polynomial_features(x, degree):
    cols = [x]
    for _ in range(degree - 1):
        cols.append(cols[-1] * cols[-1])
    return torch.cat(cols, 1)

# %% wrong polynomial_features in-place: in-place product changes the earlier columns
def polynomial_features(x, degree):
    cols, p = [], torch.ones_like(x)
    for _ in range(degree):
        p *= x
        cols.append(p)
    return torch.cat(cols, 1)

# %% wrong bias_and_variance whole-error: variance around the truth
def bias_and_variance(predictions, truth):
    return ((predictions.mean(0) - truth) ** 2).mean().item(), ((predictions - truth) ** 2).mean().item()

# %% wrong validation_split labels-mixed-up: two permutations
def validation_split(X, y, num_valid):
    X, y = X[torch.randperm(len(X))], y[torch.randperm(len(y))]
    return X[num_valid:], y[num_valid:], X[:num_valid], y[:num_valid]

# %% wrong k_fold_rows alias-for-copy: removes from the list that it reuses
def k_fold_rows(n, k):
    folds = list(torch.randperm(n).tensor_split(k))
    out = []
    for j in range(k):
        rest = folds
        valid = rest.pop(j)
        out.append((torch.cat(rest), valid))
    return out

# %% wrong cross_validate divided-by-folds: divides by the number of folds
def cross_validate(fit, X, y, folds):
    t = 0
    for tr, va in folds:
        t += ((fit(X[tr], y[tr])(X[va]) - y[va]) ** 2).sum().item()
    return t / len(folds)

# %% wrong cross_validate halved: uses squared_loss's half
def cross_validate(fit, X, y, folds):
    t = 0
    for tr, va in folds:
        t += ((fit(X[tr], y[tr])(X[va]) - y[va]) ** 2 / 2).sum().item()
    return t / len(y)

# %% wrong gaussian_prior_steps no-n: lambda lacks n
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    p = sympy.exp(-w**2 / (2 * tau**2)) / sympy.sqrt(2 * sympy.pi * tau**2)
    return p, d / 2 * sympy.log(2 * sympy.pi * tau**2) + Q / (2 * tau**2), n * L / sigma**2 + Q / (2 * tau**2), sigma**2 / tau**2

# %% wrong gaussian_prior_steps half-twice: step 3 halves the loss again
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    p = sympy.exp(-w**2 / (2 * tau**2)) / sympy.sqrt(2 * sympy.pi * tau**2)
    return p, d / 2 * sympy.log(2 * sympy.pi * tau**2) + Q / (2 * tau**2), n * L / (2 * sigma**2) + Q / (2 * tau**2), sigma**2 / (n * tau**2)

# %% wrong penalised_loss wrong-sign: penalty subtracted
def penalised_loss(X, y, w, b, decay):
    return ((X @ w + b - y) ** 2).mean() / 2 - decay / 2 * (w**2).sum()

# %% wrong penalised_loss penalty-untracked: penalty detached by item
def penalised_loss(X, y, w, b, decay):
    return ((X @ w + b - y) ** 2).mean() / 2 + decay / 2 * (w**2).sum().item()

# %% wrong ridge_solution added-to-every-entry: decay added to every entry
def ridge_solution(X, y, decay):
    Xc, yc = X - X.mean(0), y - y.mean()
    w = torch.linalg.solve(Xc.T @ Xc + len(X) * decay, Xc.T @ yc)
    return w, y.mean(0) - X.mean(0) @ w

# %% wrong ridge_solution mean-as-bias: centred, but the bias is just the mean label
def ridge_solution(X, y, decay):
    Xc, yc = X - X.mean(0), y - y.mean()
    w = torch.linalg.solve(Xc.T @ Xc + len(X) * decay * torch.eye(X.shape[1], dtype=X.dtype), Xc.T @ yc)
    return w, y.mean(0)

# %% wrong decaying_sgd: loops over parameters() as pairs [effect unpacking]
def decaying_sgd(net, lr, decay):
    ws = [p for n, p in net.parameters() if "weight" in n]
    bs = [p for n, p in net.parameters() if "bias" in n]
    return torch.optim.SGD([{"params": ws, "weight_decay": decay}, {"params": bs}], lr=lr)

# %% wrong decaying_sgd other-rate: no lr given
def decaying_sgd(net, lr, decay):
    ws = [p for n, p in net.named_parameters() if "weight" in n]
    bs = [p for n, p in net.named_parameters() if "bias" in n]
    return torch.optim.SGD([{"params": ws, "weight_decay": decay}, {"params": bs}])

# %% wrong NoisyLinear part-is-none: returns only in the training branch
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear, self.noise = nn.Linear(num_inputs, num_outputs), noise

    def forward(self, X):
        if self.training:
            return self.linear(X + self.noise * torch.randn_like(X))

# %% wrong NoisyLinear signature: forward without self
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear, self.noise = nn.Linear(num_inputs, num_outputs), noise

    def forward(X):
        return self.linear(X + self.noise * torch.randn_like(X) * self.training)

# %% wrong NoisyLinear noise-when-evaluating: tests torch.is_grad_enabled
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear, self.noise = nn.Linear(num_inputs, num_outputs), noise

    def forward(self, X):
        if torch.is_grad_enabled():
            X = X + self.noise * torch.randn_like(X)
        return self.linear(X)

# %% wrong NoisyLinear no-init: _init_ with single underscores
class NoisyLinear(nn.Module):
    def _init_(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear, self.noise = nn.Linear(num_inputs, num_outputs), noise

    def forward(self, X):
        return self.linear(X + self.noise * torch.randn_like(X) * self.training)

# %% wrong predictions_of: restores after the return [effect mode-not-restored]
def predictions_of(net, X):
    was = net.training
    net.eval()
    with torch.no_grad():
        return net(X)
    net.train(was)

# %% wrong predictions_of: reads the mode after eval [effect mode-not-restored]
def predictions_of(net, X):
    net.eval()
    was = net.training
    with torch.no_grad():
        out = net(X)
    net.train(was)
    return out

# %% wrong stop_early never-improves: best starts at 0
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors, state = 0, 0, [], copy.deepcopy(net.state_dict())
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, wait, state = errors[-1], 0, copy.deepcopy(net.state_dict())
        else:
            wait += 1
        if wait >= patience:
            break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early too-early: measures before training
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for _ in range(max_epochs):
        errors.append(valid_error())
        train_epoch()
        if errors[-1] < best:
            best, wait, state = errors[-1], 0, copy.deepcopy(net.state_dict())
        else:
            wait += 1
        if wait >= patience:
            break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early best-never-updated: best is never updated
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            wait, state = 0, copy.deepcopy(net.state_dict())
        else:
            wait += 1
        if wait >= patience:
            break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early too-early: appends after the break
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for _ in range(max_epochs):
        train_epoch()
        e = valid_error()
        if e < best:
            best, wait, state = e, 0, copy.deepcopy(net.state_dict())
        else:
            wait += 1
        if wait >= patience:
            break
        errors.append(e)
    net.load_state_dict(state)
    return errors

# %% wrong stop_early keeps-last: state_dict().copy()
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    best, wait, errors = float("inf"), 0, []
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, wait, state = errors[-1], 0, net.state_dict().copy()
        else:
            wait += 1
        if wait >= patience:
            break
    net.load_state_dict(state)
    return errors


# %% wrong cross_validate halved+fitted-on-all: TWO half; fitted on all
def cross_validate(fit, X, y, folds):
    total = 0.0
    for tr, va in folds:
        model = fit(X, y)
        total += ((model(X[va]) - y[va]) ** 2).sum().item() / 2
    return total / len(y)


# %% wrong read_gradients transposed-gradient+gradients-pile-up: TWO not cleared; transposed
def read_gradients(net, loss, X, y):
    loss(net(X), y).backward()
    return net[0].weight.grad.T, net[0].bias.grad


# %% wrong read_parameters stored-layout+shares-memory: TWO no T; no clone
def read_parameters(net):
    return net[0].weight.detach(), net[0].bias.detach()


# %% wrong confusion_matrix operator-reversed+transposed: TWO transposed; =+
def confusion_matrix(predicted, y, num_classes):
    m = torch.zeros(num_classes, num_classes)
    for p, t in zip(predicted, y):
        m[p, t] =+ 1
    return m


# %% wrong accuracy no-axis+fraction: TWO argmax no dim; share
def accuracy(y_hat, y):
    return (y_hat.argmax() == y).float().mean().item()


# %% wrong gaussian_prior_steps symbol-missing: step 3 has no sigma
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    s1 = sympy.exp(-w**2 / (2 * tau**2)) / (tau * sympy.sqrt(2 * sympy.pi))
    s2 = d * sympy.log(tau * sympy.sqrt(2 * sympy.pi)) + Q / (2 * tau**2)
    s3 = n * L + Q / (2 * tau**2)
    s4 = sigma**2 / (n * tau**2)
    return s1, s2, s3, s4


# %% wrong gaussian_prior_steps exponent-sign+no-n: TWO no minus in exponent; no n in lambda
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    s1 = sympy.exp(w**2 / (2 * tau**2)) / (tau * sympy.sqrt(2 * sympy.pi))
    s2 = d * sympy.log(tau * sympy.sqrt(2 * sympy.pi)) + Q / (2 * tau**2)
    s3 = n * L / sigma**2 + Q / (2 * tau**2)
    s4 = sigma**2 / tau**2
    return s1, s2, s3, s4


# %% wrong laplace_likelihood_steps log-likelihood: log not negated
def laplace_likelihood_steps(a, s, n, A):
    return -sympy.log(2 * s) - a / s, -n * sympy.log(2 * s) - A / s, A / n


# %% wrong logistic_steps minus-on-first-term: minus on first only
def logistic_steps(o, p, y):
    s1 = 1 / (1 + sympy.exp(-o))
    s2 = p**y * (1 - p)**(1 - y)
    s3 = -y * sympy.log(s1) + (1 - y) * sympy.log(1 - s1)
    s4 = s1 - y
    return s1, s2, s3, s4


# %% wrong logistic_steps symbol-compared: if on symbol
def logistic_steps(o, p, y):
    s1 = 1 / (1 + sympy.exp(-o))
    s2 = p if y == 1 else 1 - p
    s3 = -y * sympy.log(s1) - (1 - y) * sympy.log(1 - s1)
    s4 = s1 - y
    return s1, s2, s3, s4


# %% wrong sigmoid tensor-as-condition: if
def sigmoid(o):
    if o >= 0:
        return 1 / (1 + torch.exp(-o))
    return torch.exp(o) / (1 + torch.exp(o))


# %% wrong fill_missing nan-compared: == nan
def fill_missing(values, train_values):
    gap = values == float("nan")
    mean = train_values.nanmean()
    filled = torch.where(gap, mean, values)
    return torch.stack([filled, gap.float()], dim=1)


# %% wrong encode_categories new-word-skipped: skips unknown rows
def encode_categories(words, train_words):
    cats = sorted(set(train_words))
    return torch.tensor([[float(w == c) for c in cats] for w in words if w in cats])


# %% wrong ridge_solution extra-operation: bias item
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1, dtype=X.dtype)], dim=1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[-1, -1] = 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta[:-1], theta[-1].item()


# %% wrong decaying_sgd other-optimiser: AdamW
def decaying_sgd(net, lr, decay):
    return torch.optim.AdamW([{"params": [p], "weight_decay": decay * (p.ndim > 1)} for p in net.parameters()], lr=lr)


# %% wrong cross_entropy function-scope: minus inside
def cross_entropy(y_hat, y):
    return torch.log(-y_hat[range(len(y)), y])


# %% wrong flatten_images shifted: standardised
def flatten_images(images):
    x = images.flatten(1).float()
    return (x - x.mean()) / x.std()


# %% wrong lasso_step uphill+bias-penalised: TWO ascent; bias penalised
def lasso_step(X, y, w, b, lr, strength):
    r = X @ w + b - y
    return soft_threshold(w + lr * X.T @ r / len(X), lr * strength), soft_threshold(b + lr * r.mean(), lr * strength)


# %% wrong first_prices level-not-reached: too few steps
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


# %% wrong first_prices pair-used-whole: no solution
def first_prices(train, new):
    def design(t):
        x = t["living_area"].log().reshape(-1, 1)
        return torch.cat([x, torch.ones_like(x)], dim=1)
    y = train["price"].log().reshape(-1, 1)
    theta = torch.linalg.lstsq(design(train), y)
    return (design(new) @ theta).exp()


# %% wrong soft_threshold negative-ones-lost+crosses-zero: TWO no sign; no clamp
def soft_threshold(z, t):
    return z.abs() - t


# %% wrong final_prices logarithms-returned: no exp
def final_prices(train, new):
    def design(t):
        cols = [fill_missing(t[c], train[c]) for c in NUMBER_COLUMNS] + [encode_categories(t[c], train[c]) for c in WORD_COLUMNS]
        return torch.cat(cols, dim=1).double()
    A = design(train)
    m, s = A.mean(0), A.std(0) + 1e-8
    A, B = (A - m) / s, (design(new) - m) / s
    y = train["price"].double().log()
    w = torch.linalg.solve(A.T @ A + 1.0 * torch.eye(A.shape[1]), A.T @ (y - y.mean()))
    return (B @ w + y.mean())

# %% wrong linreg lost-axis+mean-for-sum: TWO averages over the features instead of summing; and the result is flat
def linreg(X, w, b):
    return (X * w.flatten()).mean(1) + b

# %% wrong outlier_damage: fits once to the difference of the labels, which is valid only for the squared loss
def outlier_damage(features, clean, spoiled, loss, lr, num_steps):
    net = linear_net(features.shape[1], 1)
    init_net(net, 0)
    opt = torch.optim.SGD(net.parameters(), lr)
    for _ in range(num_steps):
        optimizer_step(net, loss, opt, features, spoiled - clean)
    return sum(p.square().sum().item() for p in net.parameters())**0.5

# %% wrong tempered_softmax extra-softmax+wrong-axis: TWO applies softmax to the scores before scaling them as well; and the last softmax runs over the columns
def tempered_softmax(X, temperature):
    P = softmax(X)
    return torch.softmax(P / temperature, dim=0)

# %% wrong data_log_likelihood sum-or-product: takes logarithms but still multiplies over the examples
def data_log_likelihood(y_hat, Y):
    return (Y * y_hat.log()).sum(1).prod()

# %% wrong scratch_epoch: the gradient by hand never subtracts the one-hot labels
def scratch_epoch(W, b, batches, lr):
    total = n = 0
    with torch.no_grad():
        for X, y in batches:
            O = X @ W + b
            total += F.cross_entropy(O, y).item() * len(y)
            n += len(y)
            G = O.softmax(1) / len(y)
            W -= lr * X.T @ G
            b -= lr * G.sum(0)
    return total / n

# %% wrong train_classifier gradients-pile-up: TWO the network ends in LogSoftmax, not raw scores; and gradients are cleared only once per epoch
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes), nn.LogSoftmax(1))
    for p in net.parameters():
        p.data.zero_()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        opt.zero_grad()
        for X, y in batches:
            F.nll_loss(net(X), y).backward()
            opt.step()
    return net

# %% wrong bias_and_variance: squares the mean standard deviation instead of averaging the variances
def bias_and_variance(predictions, truth):
    sd = predictions.std(axis=0, unbiased=False).mean()
    return (predictions.mean(axis=0) - truth).pow(2).mean(), sd ** 2

# %% wrong best_constant square-or-size: TWO searches whole numbers only; and judges them by the squared loss
def best_constant(y):
    return min(range(int(y.min()), int(y.max()) + 1), key=lambda c: float(((y - c) ** 2).sum()))

# %% wrong sigmoid scores-shifted: shifts the score of yes by the maximum but not the score of no
def sigmoid(o):
    e = (o - o.clamp(min=0)).exp()
    return e / (1 + e)

# %% wrong soft_threshold zero-by-zero: gets the sign by dividing by the size, which is nan at zero
def soft_threshold(z, t):
    return z / z.abs() * (z.abs() - t).clamp_min(0)

# %% wrong merge_layers needs-other-shape: the bias stays a row of shape (1, q)
def merge_layers(W1, b1, W2, b2):
    return torch.mm(W1, W2), torch.mm(b1.unsqueeze(0), W2) + b2

# %% wrong merge_layers: scales the rows of W2 by b1 but never sums them
def merge_layers(W1, b1, W2, b2):
    return W1 @ W2, b1[:, None] * W2 + b2

# %% wrong encode_categories zero-is-false: tests the index for truth, so the first category is never marked
def encode_categories(words, train_words):
    index = {c: j for j, c in enumerate(sorted(set(train_words)))}
    M = torch.zeros(len(words), len(index))
    for i, word in enumerate(words):
        if j := index.get(word):
            M[i, j] = 1.0
    return M

# %% wrong stop_early tie-counts-as-better+only-before-break: TWO a tie counts as an improvement; and the best state is restored only on an early stop
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    hist = []
    lowest = 1e30
    wait = 0
    for _ in range(max_epochs):
        train_epoch()
        err = valid_error()
        hist += [err]
        if err > lowest:
            wait += 1
        else:
            lowest, wait = err, 0
            checkpoint = copy.deepcopy(net.state_dict())
        if wait == patience:
            net.load_state_dict(checkpoint)
            return hist
    return hist

# %% wrong laplace_prior_steps constants-kept+not-rescaled: TWO keeps a constant term in step 1; and reads lambda off without rescaling L
def laplace_prior_steps(tau, B, sigma, n, L):
    neg_log_prior = sympy.log(2 * tau) + B / tau
    neg_log_post = n * L / sigma**2 + neg_log_prior
    lambda_ = 1 / tau
    return neg_log_post, lambda_

# %% wrong validation_split not-shuffled: the seed is the default of a parameter of its own
def validation_split(X, y, num_valid, seed=42):
    order = torch.randperm(len(X), generator=torch.Generator().manual_seed(seed))
    kept, held = order[num_valid:], order[:num_valid]
    return X[kept], y[kept], X[held], y[held]

# %% wrong least_squares needless-count+swapped: TWO divides only the left side of the equation by n; and returns b before w
def least_squares(X, y):
    n = len(X)
    A = torch.cat([X, torch.ones(n, 1)], dim=1)
    theta = torch.linalg.solve(A.T @ A / n, A.T @ y)
    return theta[-1], theta[:-1]

# %% wrong matching_lr batch-size-misplaced+wrong-direction: TWO doubles the rate instead of halving it; and ignores the reduction, always dividing by the batch size
def matching_lr(scratch_lr, batch_size, reduction):
    return scratch_lr * 2 / batch_size

# %% wrong class_scores ready-made: TWO uses the refused F.linear; and subtracts the row maximum from the scores
def class_scores(X, W, b):
    o = F.linear(X, W.T, b)
    return o - o.max(dim=1, keepdim=True).values

# %% wrong polynomial_features off-by-one+factor-or-power: TWO multiplies by the exponent instead of raising to it; and the range stops at degree - 1
def polynomial_features(x, degree):
    powers = torch.arange(1, degree, dtype=x.dtype)
    return x * powers

# %% wrong gradient_scatter: TWO leaves out the square, so the root is nan; and averages the distances [effect not-finite]
def gradient_scatter(X, y, w, b, batch_size):
    g, _ = linreg_gradient(X, y, w, b)
    distances = []
    for Xk, yk in zip(X.split(batch_size), y.split(batch_size)):
        gk, _ = linreg_gradient(Xk, yk, w, b)
        distances.append(torch.sqrt((gk - g).sum()).item())
    return sum(distances) / len(distances)

# %% wrong decide times-or-divided+ratio-of-costs: TWO multiplies the two costs; and takes their ratio for the threshold
def decide(p, false_alarm_cost, miss_cost):
    ratio = false_alarm_cost * miss_cost
    return torch.where(p > ratio, 1, 0)

# %% wrong bias_and_variance wrong-axis+variance-over-points: TWO averages over the points and not the runs; and takes one variance of all entries
def bias_and_variance(predictions, truth):
    return ((predictions.mean(1) - truth) ** 2).mean(), predictions.var(unbiased=False)

# %% wrong polynomial_features counts-from-one+dtype: TWO skips the first column; and fills a float32 matrix
def polynomial_features(x, degree):
    out = torch.zeros(x.shape[0], degree)
    for j in range(1, degree):
        out[:, j] = x[:, 0] ** (j + 1)
    return out

# %% wrong scratch_epoch rebinds: TWO rebinds both W and b; and leaves the rate out of the bias's step
def scratch_epoch(W, b, batches, lr):
    s, m = 0.0, 0
    for X, y in batches:
        loss = F.cross_entropy(X @ W + b, y)
        gW, gb = torch.autograd.grad(loss, (W, b))
        W = (W - lr * gW).detach().requires_grad_()
        b = (b - gb).detach().requires_grad_()
        s += loss.item() * len(X)
        m += len(X)
    return s / m

# %% wrong train_classifier rate-ignored+scaled-again: TWO fixes the rate at 0.1; and scales the pixels again
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    layer = nn.Linear(num_inputs, num_classes)
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    optimizer = torch.optim.SGD(layer.parameters(), lr=0.1)
    for _ in range(num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            F.cross_entropy(layer(flatten_images(X)), y).backward()
            optimizer.step()
    return nn.Sequential(nn.Flatten(), layer)

# %% wrong init_net tracked-update+old-weights-kept: TWO changes the weight while autograd records; and adds to its old values
def init_net(net, sd):
    weight, bias = net.parameters()
    with torch.enable_grad():
        weight += torch.randn_like(weight) * sd
        bias *= 0

# %% wrong mean_and_sum_loss default-is-mean: TWO passes the reduction by position; and flat labels broadcast
def mean_and_sum_loss(y_hat, y):
    mse = nn.MSELoss("mean")
    sse = nn.MSELoss("sum")
    return mse(y_hat, y), sse(y_hat, y)

# %% wrong sgd: TWO expects two parameters; and leaves out the rate, which is one half in the first case
def sgd(params, lr, batch_size):
    w, b = params
    w.data -= w.grad / batch_size
    b.data -= lr * b.grad / batch_size
    w.grad.zero_()
    b.grad.zero_()

# %% wrong linreg product-transposed+no-bias: TWO the result is a row, not a column; and the bias is left out
def linreg(X, w, b):
    yhat = w.T @ X.T
    return yhat

# %% wrong matching_lr always-true: the test is always true, so the sum gets the mean's rate
def matching_lr(scratch_lr, batch_size, reduction):
    if reduction == "mean" or "Mean":
        new_lr = 0.5 * scratch_lr
    else:
        new_lr = 0.5 * scratch_lr / batch_size
    return new_lr

# %% wrong tempered_softmax overflow: subtracts the unscaled maximum from the scaled scores
def tempered_softmax(X, temperature):
    c = X.amax(1, keepdim=True)
    e = torch.exp(X / temperature - c)
    return e / e.sum(1, keepdim=True)

# %% wrong confusion_matrix width-from-labels: bincount has no minlength, though the cells use num_classes
def confusion_matrix(predicted, y, num_classes):
    cells = y * num_classes + predicted
    return torch.bincount(cells).reshape(num_classes, num_classes)

# %% wrong log_error no-root+summed: TWO sums the squares; and takes no root
def log_error(predicted, prices):
    return F.mse_loss(predicted.flatten().log(), prices.log(), reduction="sum").item()

# %% wrong fill_missing mean-of-gaps+result-transposed: TWO the plain mean is nan; and the result is (2, m)
def fill_missing(values, train_values):
    x = values.clone()
    missing = x.isnan()
    x[missing] = train_values.mean()
    return torch.stack([x, missing.float()]).float()
