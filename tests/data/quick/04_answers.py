"""Answers whose verdicts and causes `make test` asserts. They are model-written and model-labelled."""

# %% right flatten_images: numpy
def flatten_images(images):
    a = images.numpy().astype("float32") / 255.0
    return torch.from_numpy(a.reshape(a.shape[0], -1))

# %% wrong flatten_images fixed-size: hard-coded 784
def flatten_images(images):
    return images.reshape(-1, 784).float() / 255

# %% wrong flatten_images images-merged+not-scaled: two at once: flatten() of everything and no scaling
def flatten_images(images):
    return images.flatten().float()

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

# %% wrong flatten_images integer-division: floor division
def flatten_images(images):
    return (images.reshape(len(images), -1) // 255).float()

# %% wrong flatten_images fixed-size+not-scaled: TWO 784 hard-coded; not scaled
def flatten_images(images):
    return images.reshape(-1, 784).to(torch.float32)

# %% wrong flatten_images images-merged+divides-by-256: TWO 256; flattens everything
def flatten_images(images):
    return images.flatten().float() / 256

# %% wrong flatten_images scale-depends-on-data: divides by the maximum of the batch
def flatten_images(images):
    X = images.flatten(1).float()
    return X / X.max()

# %% wrong flatten_images shifted: standardised
def flatten_images(images):
    x = images.flatten(1).float()
    return (x - x.mean()) / x.std()

# %% wrong flatten_images images-merged+divides-by-256: TWO flattens the batch axis too; divides by 256
def flatten_images(images):
    return torch.flatten(images).type(torch.float32) / 256

# %% right class_scores: plain
def class_scores(X, W, b):
    return X @ W + b

# %% right class_scores: einsum lambda
class_scores = lambda x, w, bias: torch.einsum("nd,dq->nq", x, w) + bias[None, :]

# %% wrong class_scores transpose-misplaced: W.T as in nn.Linear
def class_scores(X, W, b):
    return X @ W.T + b

# %% wrong class_scores probabilities-for-scores: applies softmax, so returns probabilities
def class_scores(X, W, b):
    return F.softmax(X @ W + b, dim=1)

# %% wrong class_scores transpose-misplaced: transposes W as nn.Linear does
def class_scores(X, W, b):
    return X.matmul(W.T) + b

# %% wrong class_scores ready-made: TWO uses the refused F.linear; and subtracts the row maximum from the scores
def class_scores(X, W, b):
    o = F.linear(X, W.T, b)
    return o - o.max(dim=1, keepdim=True).values

# %% wrong class_scores function-scope: adds the bias to W before the product, misplaced bracket
def class_scores(X, W, b):
    O = torch.matmul(X, W + b)
    return O

# %% right first_loss: by experiment
def first_loss(q):
    return F.cross_entropy(torch.zeros(1, q), torch.tensor([0]))

# %% right first_loss: measures it with F.cross_entropy
def first_loss(num_classes):
    return F.cross_entropy(torch.zeros(1, num_classes), torch.tensor([0])).item()

# %% wrong first_loss fixed-value: hard-coded 10
def first_loss(num_classes):
    return math.log(10)

# %% wrong first_loss sign: missing minus sign
def first_loss(num_classes):
    p = 1 / num_classes
    return math.log(p)

# %% wrong first_loss not-a-tensor: torch.log on a Python number
def first_loss(num_classes):
    return -torch.log(1 / num_classes)

# %% wrong first_loss every-class-counted: gives one term of the entropy, -(1/q) log(1/q)
def first_loss(num_classes):
    p = 1 / num_classes
    return -p * math.log(p)

# %% right accuracy: book
def accuracy(y_hat, y):
    if len(y_hat.shape) > 1 and y_hat.shape[1] > 1:
        y_hat = y_hat.argmax(axis=1)
    cmp = y_hat.type(y.dtype) == y
    return float(cmp.type(y.dtype).sum())

# %% right accuracy: MNIST example style
def accuracy(y_hat, y):
    pred = y_hat.argmax(dim=1, keepdim=True)
    return pred.eq(y.view_as(pred)).sum()

# %% wrong accuracy broadcast: keepdim predictions broadcast against flat y
def accuracy(y_hat, y):
    return (y_hat.argmax(1, keepdim=True) == y).sum().item()

# %% wrong accuracy values-or-positions: max values, not indices
def accuracy(y_hat, y):
    return (y_hat.max(1)[0] == y).sum().item()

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

# %% wrong accuracy wrong-axis+fraction: TWO wrong axis; fraction
def accuracy(y_hat, y):
    return (y_hat.argmax(0) == y).float().mean().item()

# %% wrong accuracy no-axis: argmax without dim
def accuracy(y_hat, y):
    return (y_hat.argmax() == y).sum().item()

# %% wrong accuracy values-or-positions: max values compared with labels
def accuracy(y_hat, y):
    values, _ = y_hat.max(1)
    return (values == y).sum().item()

# %% wrong accuracy no-axis+fraction: TWO argmax no dim; share
def accuracy(y_hat, y):
    return (y_hat.argmax() == y).float().mean().item()

# %% wrong accuracy broadcast+fraction: TWO keepdim makes the comparison broadcast; divides by the number of examples
def accuracy(y_hat, y):
    pred = y_hat.argmax(dim=1, keepdim=True)
    correct = pred.eq(y).sum().item()
    return correct / len(y)

# %% wrong accuracy wrong-start: the running maximum starts at 0, so rows of negative scores predict class 0
def accuracy(y_hat, y):
    correct = 0
    for i in range(len(y)):
        best, where = 0, 0
        for j in range(y_hat.shape[1]):
            if y_hat[i, j] > best:
                best, where = y_hat[i, j], j
        if where == y[i]:
            correct += 1
    return correct

# %% right evaluate_model: book Accumulator
class Accumulator:
    def __init__(self, n):
        self.data = [0.0] * n
    def add(self, *args):
        self.data = [a + float(b) for a, b in zip(self.data, args)]
    def __getitem__(self, idx):
        return self.data[idx]
def evaluate_model(net, data_iter):
    if isinstance(net, torch.nn.Module):
        net.eval()
    metric = Accumulator(3)
    with torch.no_grad():
        for X, y in data_iter:
            metric.add(F.cross_entropy(net(X), y) * y.numel(), accuracy(net(X), y), y.numel())
    return metric[0] / metric[2], metric[1] / metric[2]

# %% wrong evaluate_model one-batch-only: return inside the loop
def evaluate_model(model, batches):
    total = right = n = 0
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            total += F.cross_entropy(o, y, reduction="sum").item()
            right += accuracy(o, y)
            n += len(y)
            return total / n, float(right / n)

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

# %% wrong evaluate_model assumes-a-module: calls model.eval(), which a plain function lacks
def evaluate_model(model, batches):
    model.eval()
    total_loss, correct, n = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            total_loss += F.cross_entropy(out, y, reduction="sum").item()
            correct += (out.argmax(1) == y).sum().item()
            n += y.size(0)
    return total_loss / n, correct / n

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

# %% wrong evaluate_model mean-of-means+graph-recorded: TWO autograd records; batches of unequal size count equally
def evaluate_model(model, batches):
    losses, accs = [], []
    for X, y in batches:
        scores = model(X)
        losses.append(F.cross_entropy(scores, y).item())
        accs.append(float(accuracy(scores, y)) / len(y))
    return sum(losses) / len(losses), sum(accs) / len(accs)

# %% wrong evaluate_model mean-of-means: weights by len(batch), which is always 2
def evaluate_model(model, batches):
    tot_l, tot_a, n = 0.0, 0.0, 0
    with torch.no_grad():
        for batch in batches:
            out = model(batch[0])
            tot_l += F.cross_entropy(out, batch[1]).item() * len(batch)
            tot_a += (out.argmax(1) == batch[1]).float().mean().item() * len(batch)
            n += len(batch)
    return tot_l / n, tot_a / n

# %% right scratch_epoch: plain
def scratch_epoch(W, b, batches, lr):
    total = n = 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            for p in (W, b):
                p -= lr * p.grad
                p.grad.zero_()
        total += l.item() * len(y); n += len(y)
    return total / n

# %% right scratch_epoch: autograd.grad
def scratch_epoch(W, b, batches, lr):
    import numpy as np
    ls, ns = [], []
    for X, y in batches:
        l = F.cross_entropy(X @ W + b, y)
        gW, gb = torch.autograd.grad(l, (W, b))
        W.data.sub_(lr * gW); b.data.sub_(lr * gb)
        ls.append(l.item()); ns.append(len(y))
    return np.average(ls, weights=ns)

# %% right scratch_epoch: counts by len(batches.dataset), as the PyTorch tutorial does
def scratch_epoch(W, b, batches, lr):
    total = 0.0
    for X, y in batches:
        l = F.cross_entropy(X @ W + b, y)
        l.backward()
        with torch.no_grad():
            W -= lr * W.grad; b -= lr * b.grad
        W.grad = b.grad = None
        total += l.item() * len(y)
    return total / len(batches.dataset)

# %% wrong scratch_epoch rebinds: W = W - ... rebinding under no_grad
def scratch_epoch(W, b, batches, lr):
    total = n = 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            W = W - lr * W.grad
            b = b - lr * b.grad
        W.grad.zero_(); b.grad.zero_()
        total += l.item() * len(y); n += len(y)
    return total / n

# %% wrong scratch_epoch return-in-loop: return inside the loop
def scratch_epoch(W, b, batches, lr):
    total = n = 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            for p in (W, b):
                p -= lr * p.grad
                p.grad.zero_()
        total += l.item() * len(y); n += len(y)
        return total / n

# %% wrong scratch_epoch global-variable: loops over the global train_loader
train_loader = [(torch.rand(8, 784), torch.arange(8))]
def scratch_epoch(W, b, batches, lr):
    total = n = 0
    for X, y in train_loader:
        l = F.cross_entropy(X @ W + b, y); l.backward()
        with torch.no_grad():
            W -= lr * W.grad; b -= lr * b.grad
        W.grad = b.grad = None
        total += l.item() * len(y); n += len(y)
    return total / n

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

# %% wrong scratch_epoch return-in-loop: return indented inside the loop, only the first batch is used
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        loss.backward()
        with torch.no_grad():
            for p in (W, b):
                p -= lr * p.grad
                p.grad.zero_()
        total += loss.item() * len(y)
        n += len(y)
        return total / n

# %% wrong scratch_epoch divided-twice+mean-of-means: TWO divides the mean's gradient by the batch size again; unweighted mean of the batch losses
def scratch_epoch(W, b, batches, lr):
    seen = []
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            for param in [W, b]:
                param -= lr * param.grad / X.shape[0]
                param.grad.zero_()
        seen.append(l.item())
    return sum(seen) / len(seen)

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

# %% wrong scratch_epoch gradients-pile-up+mean-of-means: TWO gradients are never cleared; batches of unequal size count equally
def scratch_epoch(W, b, batches, lr):
    losses = []
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        losses.append(loss.item())
    return sum(losses) / len(losses)

# %% right train_classifier: nn.Module subclass
class SoftmaxRegression(nn.Module):
    def __init__(self, d, q):
        super().__init__()
        self.fc = nn.Linear(d, q)
        self.fc.weight.data.zero_(); self.fc.bias.data.zero_()
    def forward(self, x):
        return self.fc(x.view(x.size(0), -1))
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = SoftmaxRegression(num_inputs, num_classes)
    opt, crit = torch.optim.SGD(model.parameters(), lr=lr), nn.CrossEntropyLoss()
    for epoch in range(num_epochs):
        model.train()
        for X, y in batches:
            crit(model(X), y).backward()
            opt.step(); opt.zero_grad()
        print(epoch, evaluate_model(model, batches))
    return model.eval()

# %% right train_classifier: own nn.Module subclass, chatbot style
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    class SoftmaxRegression(nn.Module):
        def __init__(self):
            super().__init__()
            self.fc = nn.Linear(num_inputs, num_classes)

        def forward(self, x: torch.Tensor) -> torch.Tensor:
            return self.fc(torch.flatten(x, 1))

    model = SoftmaxRegression()
    for p in model.parameters():
        nn.init.zeros_(p)
    criterion, optimizer = nn.CrossEntropyLoss(), torch.optim.SGD(model.parameters(), lr=lr)
    model.train()
    for _ in range(num_epochs):
        for X, y in batches:
            criterion(model(X), y).backward()
            optimizer.step()
            optimizer.zero_grad(set_to_none=True)
    return model.eval()

# %% wrong train_classifier random-start: only the weight is zeroed
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    nn.init.zeros_(net[1].weight)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            opt.zero_grad(); F.cross_entropy(net(X), y).backward(); opt.step()
    return net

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

# %% wrong train_classifier random-start: zeroes the weight only, the bias keeps its random start
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    nn.init.zeros_(net[1].weight)
    loss, opt = nn.CrossEntropyLoss(), torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            loss(net(X), y).backward()
            opt.step()
    return net

# %% wrong train_classifier random-start+not-cleared: TWO random start; no zero_grad
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            F.cross_entropy(net(X), y).backward()
            opt.step()
    return net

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

# %% wrong train_classifier extra-softmax+round-too-few: TWO a softmax layer as in Keras; one epoch too few
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    dense = nn.Linear(num_inputs, num_classes)
    nn.init.zeros_(dense.weight)
    nn.init.zeros_(dense.bias)
    model = nn.Sequential(nn.Flatten(), dense, nn.Softmax(dim=1))
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(model.parameters(), lr=lr)
    for epoch in range(1, num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            criterion(model(X), y).backward()
            optimizer.step()
    return model

# %% right repaired_classifier: log_softmax and NLL, clear after
def repaired_classifier(net, batches, lr):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float() / 255.
        nn.NLLLoss()(net(rows).log_softmax(dim=1), answers).backward()
        trainer.step()
        trainer.zero_grad()
    return net

# %% wrong repaired_classifier gradients-pile-up: zero_grad deleted rather than moved
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        criterion(net(flatten_images(pictures)), answers).backward()
        trainer.step()

# %% wrong repaired_classifier extra-division: scales twice
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        trainer.zero_grad()
        criterion(net(flatten_images(pictures) / 255), answers).backward()
        trainer.step()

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

# %% wrong repaired_classifier not-cleared+extra-division: TWO scales the pixels twice; gradients are cleared only before the loop
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    trainer.zero_grad()
    for pictures, answers in batches:
        rows = flatten_images(pictures) / 255
        cost = criterion(net(rows), answers)
        cost.backward()
        trainer.step()

# %% right confusion_matrix: bincount
def confusion_matrix(pred, true, k):
    return torch.bincount(true * k + pred, minlength=k * k).view(k, k)

# %% wrong confusion_matrix wrong-size: loops over num_classes, not the examples
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes)
    for i in range(num_classes):
        C[y[i], predicted[i]] += 1
    return C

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

# %% wrong confusion_matrix transposed+repeats-counted-once: TWO transposed; = for +=
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes, dtype=torch.long)
    for p, t in zip(predicted, y):
        C[p, t] = 1
    return C

# %% wrong confusion_matrix shares-for-counts: normalised by rows
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes)
    for t, p in zip(y, predicted):
        C[t, p] += 1
    return C / C.sum(1, keepdim=True)

# %% wrong confusion_matrix operator-reversed+transposed: TWO transposed; =+
def confusion_matrix(predicted, y, num_classes):
    m = torch.zeros(num_classes, num_classes)
    for p, t in zip(predicted, y):
        m[p, t] =+ 1
    return m

# %% wrong confusion_matrix width-from-labels: bincount has no minlength, though the cells use num_classes
def confusion_matrix(predicted, y, num_classes):
    cells = y * num_classes + predicted
    return torch.bincount(cells).reshape(num_classes, num_classes)

# %% right worst_mistakes: argsort
def worst_mistakes(scores, y, k):
    l = F.cross_entropy(scores, y, reduction="none")
    rows = (scores.argmax(1) != y).nonzero().flatten()
    return rows[l[rows].argsort(descending=True)][:k]

# %% right worst_mistakes: mask and topk
def worst_mistakes(scores, y, k):
    wrong = scores.argmax(1) != y
    l = F.cross_entropy(scores, y, reduction="none").masked_fill(~wrong, -math.inf)
    return l.topk(min(k, int(wrong.sum()))).indices.tolist()

# %% wrong worst_mistakes positions-among-mistakes: positions within the filtered list
def worst_mistakes(scores, y, k):
    l = F.cross_entropy(scores, y, reduction="none")
    return l[scores.argmax(1) != y].argsort(descending=True)[:k]

# %% wrong worst_mistakes default-reduction: reduction left at mean
def worst_mistakes(scores, y, k):
    l = F.cross_entropy(scores, y)
    rows = (scores.argmax(1) != y).nonzero().flatten()
    return rows[l[rows].argsort(descending=True)][:k]

# %% wrong worst_mistakes squeezes-all: squeeze() collapses when there is exactly one mistake
def worst_mistakes(scores, y, k):
    l = F.cross_entropy(scores, y, reduction="none")
    rows = (scores.argmax(1) != y).nonzero().squeeze()
    return rows[l[rows].argsort(descending=True)][:k]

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

# %% wrong worst_mistakes positions-among-mistakes+wrong-ranking: TWO returns positions within the mistakes, not row numbers; sorted ascending
def worst_mistakes(scores, y, k):
    bad = scores.argmax(1) != y
    losses = F.cross_entropy(scores[bad], y[bad], reduction="none")
    return losses.argsort()[:k]

# %% wrong worst_mistakes not-filtered+wrong-ranking: TWO right answers included; ascending
def worst_mistakes(scores, y, k):
    return F.cross_entropy(scores, y, reduction="none").argsort()[:k]

# %% wrong worst_mistakes default-reduction: mean loss cannot be sorted
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y)
    bad = torch.nonzero(scores.argmax(1) != y).flatten()
    return bad[loss[bad].argsort(descending=True)][:k]

# %% wrong worst_mistakes ranks-by-confidence: ranks by confidence of the prediction
def worst_mistakes(scores, y, k):
    bad = torch.nonzero(scores.argmax(1) != y).flatten()
    return bad[scores.softmax(1).amax(1)[bad].argsort(descending=True)][:k]

# %% wrong worst_mistakes wrong-ranking+not-filtered: TWO rightly classified examples are not left out; sorted by rising loss
def worst_mistakes(scores, y, k):
    each = F.cross_entropy(scores, y, reduction="none")
    order = torch.argsort(each)
    return order[-k:].tolist()

# %% wrong train_classifier not-finite: takes the logarithm of raw scores that start at zero
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    for p in net.parameters():
        nn.init.zeros_(p)
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            trainer.zero_grad()
            F.nll_loss(net(X).log(), y).backward()
            trainer.step()
    return net

# %% wrong train_classifier probabilities-for-scores: TWO a softmax layer with a loss that suits it; and the loss is summed
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes), nn.Softmax(1))
    for p in net.parameters():
        nn.init.zeros_(p)
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            trainer.zero_grad()
            F.nll_loss(net(X).log(), y, reduction='sum').backward()
            trainer.step()
    return net

# %% wrong worst_mistakes extra-term: pads the result with -1
def worst_mistakes(scores, y, k):
    order = F.cross_entropy(scores, y, reduction='none').argsort(descending=True)
    rows = order[(scores.argmax(1) != y)[order]][:k].tolist()
    return rows + [-1] * (k - len(rows))

# %% wrong first_loss rounded+chance-of-missing: TWO uses the probability of being wrong; and rounds to one decimal
def first_loss(num_classes):
    return round(-math.log(1 - 1 / num_classes), 1)

# %% wrong worst_mistakes not-ranked: sorts the pairs by row number, not by loss
def worst_mistakes(scores, y, k):
    found = [(i, F.cross_entropy(s[None], t[None]).item()) for i, (s, t) in enumerate(zip(scores, y)) if s.argmax() != t]
    found.sort(reverse=True)
    return [i for i, _ in found[:k]]
