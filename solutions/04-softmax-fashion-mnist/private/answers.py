# Right and wrong answers to chapter 04, as learners write them (model-labelled).
# Each is headed "right EXERCISE: remark" or "wrong EXERCISE MISTAKE: remark".

# %% right flatten_images: true division converts
def flatten_images(images):
    return images.reshape(len(images), -1) / 255

# %% right flatten_images: one image at a time, in float64 first
def flatten_images(images):
    return torch.stack([image.double().view(-1) * (1 / 255) for image in images]).to(torch.float32)

# %% wrong flatten_images integer-division: floor division
def flatten_images(images):
    return (images.flatten(1) // 255).float()

# %% wrong flatten_images not-flattened: only scales
def flatten_images(images):
    return images / 255

# %% wrong flatten_images images-merged: flattens everything
def flatten_images(images):
    return images.flatten() / 255

# %% wrong flatten_images not-scaled: only converts
def flatten_images(images):
    return images.flatten(1).float()

# %% wrong flatten_images divides-by-256: off by one
def flatten_images(images):
    return images.flatten(1) / 256

# %% wrong flatten_images scale-depends-on-data: divides by the maximum
def flatten_images(images):
    return images.flatten(1) / images.max()

# %% wrong flatten_images column-by-column: transposes
def flatten_images(images):
    return images.transpose(1, 2).flatten(1) / 255

# %% wrong flatten_images fixed-size: 784 written out
def flatten_images(images):
    return images.reshape(-1, 784) / 255

# %% wrong flatten_images dtype: float64
def flatten_images(images):
    return images.flatten(1).double() / 255

# %% wrong flatten_images shifted: the pixels are shifted as well as scaled
def flatten_images(images):
    x = images.flatten(1).float()
    return (x - x.mean()) / x.std()

# %% wrong flatten_images wrong-scale: the pixels are scaled by another number than the largest value of a byte
def flatten_images(images):
    return images.flatten(1).float() / 225

# %% wrong flatten_images takes-for-square: assumes that the pictures are square
def flatten_images(images):
    side = images.size(1)
    return images.reshape(-1, side**2).type(torch.float32) / 255

# %% wrong flatten_images unit-length: unit norm rows
def flatten_images(images):
    return F.normalize(images.flatten(1).float())

# %% right class_scores: addmm
def class_scores(X, W, b):
    return torch.addmm(b, X, W)

# %% right class_scores: broadcasting
def class_scores(X, W, b):
    return (X[:, :, None] * W).sum(1) + b[None]

# %% wrong class_scores probabilities-for-scores: as in the book's scratch model
def class_scores(X, W, b):
    return torch.softmax(X @ W + b, 1)

# %% wrong class_scores no-bias: forgets b
def class_scores(X, W, b):
    return X @ W

# %% wrong class_scores classes-in-rows: column convention
def class_scores(X, W, b):
    return W.T @ X.T + b[:, None]

# %% wrong class_scores transpose-misplaced: the layer's layout
def class_scores(X, W, b):
    return X @ W.T + b

# %% wrong class_scores ready-made: F.linear
def class_scores(X, W, b):
    return F.linear(X, W.T, b)

# %% wrong class_scores bias-per-feature: adds the bias inside the sum, once for every feature
def class_scores(X, W, b):
    return (X[:, :, None] * W[None, :, :] + b).sum(axis=1)

# %% right first_loss: from the probability
def first_loss(num_classes):
    return -math.log(1 / num_classes)

# %% right first_loss: a tensor
def first_loss(num_classes):
    return torch.ones(num_classes).logsumexp(0) - 1

# %% wrong first_loss sign: no minus
def first_loss(num_classes):
    return math.log(1 / num_classes)

# %% wrong first_loss log-base: bits
def first_loss(num_classes):
    return math.log2(num_classes)

# %% wrong first_loss probability-for-loss: chance accuracy
def first_loss(num_classes):
    return 1 / num_classes

# %% wrong first_loss every-class-counted: weights by the probability
def first_loss(num_classes):
    return -math.log(1 / num_classes) / num_classes

# %% wrong first_loss fixed-size: ten classes
def first_loss(num_classes):
    return math.log(10)

# %% wrong first_loss chance-of-missing: the logarithm is taken of the chance of guessing wrong
def first_loss(num_classes):
    return -math.log(1 - 1 / num_classes)

# %% wrong first_loss no-logarithm: this is the number of classes itself
def first_loss(num_classes):
    return num_classes

# %% wrong first_loss fixed-probability: half
def first_loss(num_classes):
    return -math.log(0.5)

# %% right accuracy: a Python int
def accuracy(y_hat, y):
    return int(torch.eq(y_hat.argmax(-1), y).sum())

# %% right accuracy: a float tensor
def accuracy(y_hat, y):
    return (y_hat.max(1).indices == y).float().sum()

# %% right accuracy: NumPy
def accuracy(y_hat, y):
    return (y_hat.detach().numpy().argmax(1) == y.numpy()).sum()

# %% right accuracy: a Fraction is a number too
def accuracy(y_hat, y):
    from fractions import Fraction
    return Fraction(int((y_hat.argmax(1) == y).sum()))

# %% wrong accuracy fraction: the mean
def accuracy(y_hat, y):
    return (y_hat.argmax(1) == y).float().mean().item()

# %% wrong accuracy broadcast: keepdim
def accuracy(y_hat, y):
    return float((y_hat.argmax(1, keepdim=True) == y).sum())

# %% wrong accuracy no-class-per-row: down the columns
def accuracy(y_hat, y):
    return (y_hat.argmax(0) == y).sum()

# %% wrong accuracy not-counted: no sum
def accuracy(y_hat, y):
    return y_hat.argmax(1) == y

# %% wrong accuracy counts-misses: not equal
def accuracy(y_hat, y):
    return (y_hat.argmax(1) != y).sum()

# %% wrong accuracy not-the-best-class: the values of max
def accuracy(y_hat, y):
    return (y_hat.max(1).values == y).sum()

# %% wrong accuracy not-the-best-class: argmin
def accuracy(y_hat, y):
    return (y_hat.argmin(1) == y).sum()

# %% wrong accuracy counts-all: the length of the comparison
def accuracy(y_hat, y):
    return len(y_hat.argmax(1) == y)

# %% wrong accuracy one-example: returns inside the loop
def accuracy(y_hat, y):
    right = 0
    for row, label in zip(y_hat, y):
        right += int(row.argmax() == label)
        return right

# %% wrong accuracy half-as-threshold: a threshold of one half
def accuracy(y_hat, y):
    return (y_hat[range(len(y)), y] > 0.5).sum()

# %% wrong accuracy some-share: TWO adds 1 to the class index, as in R; returns the share
def accuracy(y_hat, y):
    which_max = y_hat.argmax(1) + 1
    return (which_max == y).double().mean().item()

# %% wrong accuracy scores-added: sum of true probabilities
def accuracy(y_hat, y):
    return y_hat[range(len(y)), y].sum().item()

# %% right evaluate_model: weights each mean
def evaluate_model(model, batches):
    loss, hits, n = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            loss += F.cross_entropy(out, y).item() * len(y)
            hits += accuracy(out, y)
            n += len(y)
    return loss / n, hits / n

# %% right evaluate_model: joins all the scores
def evaluate_model(model, batches):
    with torch.inference_mode():
        out = torch.cat([model(X) for X, _ in batches]).double()
    y = torch.cat([y for _, y in batches])
    return [float(nn.CrossEntropyLoss()(out, y)), (out.argmax(1) == y).float().mean().item()]

# %% wrong evaluate_model loss-and-accuracy-swapped: accuracy first
def evaluate_model(model, batches):
    loss, hits, n = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            loss += F.cross_entropy(out, y).item() * len(y)
            hits += accuracy(out, y)
            n += len(y)
    return hits / n, loss / n

# %% right evaluate_model: counts on accuracy to give a tensor
def evaluate_model(model, batches):
    loss, hits, n = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            loss += F.cross_entropy(out, y).item() * len(y)
            hits += accuracy(out, y).item()
            n += len(y)
    return loss / n, hits / n

# %% wrong evaluate_model mean-of-means: both averaged by batch
def evaluate_model(model, batches):
    loss, hits, n = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            loss += F.cross_entropy(out, y).item()
            hits += accuracy(out, y) / len(y)
            n += 1
    return loss / n, hits / n

# %% wrong evaluate_model mean-of-means: the loss averaged by batch
def evaluate_model(model, batches):
    loss, hits, n = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            loss += F.cross_entropy(out, y).item()
            hits += accuracy(out, y)
            n += len(y)
    return loss / len(batches), hits / n

# %% wrong evaluate_model one-batch-only: takes one batch
def evaluate_model(model, batches):
    X, y = next(iter(batches))
    with torch.no_grad():
        out = model(X)
    return F.cross_entropy(out, y).item(), accuracy(out, y) / len(y)

# %% wrong evaluate_model last-batch-only: overwrites
def evaluate_model(model, batches):
    loss, hits, n = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            loss = F.cross_entropy(out, y).item() * len(y)
            hits = accuracy(out, y)
            n = len(y)
    return loss / n, hits / n

# %% wrong evaluate_model wrong-divisor: divides by the batches
def evaluate_model(model, batches):
    loss, hits, n = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            loss += F.cross_entropy(out, y).item() * len(y)
            hits += accuracy(out, y)
            n += 1
    return loss / n, hits / n

# %% wrong evaluate_model wrong-divisor: returns the count
def evaluate_model(model, batches):
    loss, hits, n = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            loss += F.cross_entropy(out, y).item() * len(y)
            hits += accuracy(out, y)
            n += len(y)
    return loss / n, hits

# %% wrong evaluate_model divided-twice: adds up means
def evaluate_model(model, batches):
    loss, hits, n = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            loss += F.cross_entropy(out, y).item()
            hits += accuracy(out, y)
            n += len(y)
    return loss / n, hits / n

# %% wrong evaluate_model double-softmax: probabilities into the loss
def evaluate_model(model, batches):
    loss, hits, n = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X).softmax(1)
            loss += F.cross_entropy(out, y).item() * len(y)
            hits += accuracy(out, y)
            n += len(y)
    return loss / n, hits / n

# %% wrong evaluate_model assumes-a-module: calls eval
def evaluate_model(model, batches):
    loss, hits, n = 0.0, 0, 0
    model.eval()
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            loss += F.cross_entropy(out, y).item() * len(y)
            hits += accuracy(out, y)
            n += len(y)
    return loss / n, hits / n

# %% wrong evaluate_model graph-recorded: no no_grad
def evaluate_model(model, batches):
    loss, hits, n = 0.0, 0, 0
    with torch.enable_grad():
        for X, y in batches:
            out = model(X)
            loss += F.cross_entropy(out, y).item() * len(y)
            hits += accuracy(out, y)
            n += len(y)
    return loss / n, hits / n

# %% wrong evaluate_model loss-as-tensor: no item
def evaluate_model(model, batches):
    loss, hits, n = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            loss += F.cross_entropy(out, y) * len(y)
            hits += accuracy(out, y)
            n += len(y)
    return loss / n, hits / n

# %% right scratch_epoch: each parameter by name
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad.zero_()
        b.grad.zero_()
        total += l.item() * len(y)
        n += len(y)
    return total / n

# %% right scratch_epoch: the gradient by hand
def scratch_epoch(W, b, batches, lr):
    losses = []
    with torch.no_grad():
        for X, y in batches:
            p = (X @ W + b).softmax(1)
            losses.append(-p[range(len(y)), y].log())
            slope = (p - F.one_hot(y, len(b))) / len(y)
            W.sub_(lr * X.T @ slope)
            b.sub_(lr * slope.sum(0))
    return torch.cat(losses).mean().item()

# %% right scratch_epoch: sums and divides, as in chapter 01
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y, reduction="sum")
        l.backward()
        with torch.no_grad():
            W -= lr / len(y) * W.grad
            b -= lr / len(y) * b.grad
        W.grad.zero_()
        b.grad.zero_()
        total += float(l)
        n += len(y)
    return total / n

# %% wrong scratch_epoch tracked-update: no no_grad
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.enable_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad.zero_()
        b.grad.zero_()
        total += l.item() * len(y)
        n += len(y)
    return total / n

# %% wrong scratch_epoch not-in-place: trains copies
def scratch_epoch(W, b, batches, lr):
    W, b = (p.detach().clone().requires_grad_() for p in (W, b))
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            for p in (W, b):
                p -= lr * p.grad
                p.grad = None
        total, n = total + l.item() * len(y), n + len(y)
    return total / n

# %% wrong scratch_epoch rebinds: rebinds
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            W = W - lr * W.grad
            b = b - lr * b.grad
        W.grad.zero_()
        b.grad.zero_()
        total += l.item() * len(y)
        n += len(y)
    return total / n

# %% wrong scratch_epoch one-parameter-only: forgets the bias
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            W -= lr * W.grad
        W.grad.zero_()
        b.grad.zero_()
        total += l.item() * len(y)
        n += len(y)
    return total / n

# %% wrong scratch_epoch gradients-pile-up: never clears
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        total += l.item() * len(y)
        n += len(y)
    return total / n

# %% wrong scratch_epoch gradients-pile-up: clears only W
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad.zero_()
        total += l.item() * len(y)
        n += len(y)
    return total / n

# %% wrong scratch_epoch summed-loss: sums
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y, reduction="sum")
        l.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad.zero_()
        b.grad.zero_()
        total += l.item()
        n += len(y)
    return total / n

# %% wrong scratch_epoch double-softmax: probabilities into the loss
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b).softmax(1), y)
        l.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad.zero_()
        b.grad.zero_()
        total += l.item() * len(y)
        n += len(y)
    return total / n

# %% wrong scratch_epoch divided-twice: keeps chapter 01's division
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            W -= lr / len(y) * W.grad
            b -= lr / len(y) * b.grad
        W.grad.zero_()
        b.grad.zero_()
        total += l.item() * len(y)
        n += len(y)
    return total / n

# %% wrong scratch_epoch uphill: adds
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            W += lr * W.grad
            b += lr * b.grad
        W.grad.zero_()
        b.grad.zero_()
        total += l.item() * len(y)
        n += len(y)
    return total / n

# %% wrong scratch_epoch mean-of-means: averages the batches
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad.zero_()
        b.grad.zero_()
        total += l.item()
        n += 1
    return total / n

# %% wrong scratch_epoch last-batch-only: the last batch's
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad.zero_()
        b.grad.zero_()
        total += l.item() * len(y)
        n += len(y)
    return l.item()

# %% wrong scratch_epoch loss-as-tensor: no item
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad.zero_()
        b.grad.zero_()
        total += l * len(y)
        n += len(y)
    return total / n

# %% wrong scratch_epoch ready-made: an optimiser
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        torch.optim.SGD([W, b], lr).step()
        W.grad.zero_()
        b.grad.zero_()
        total += l.item() * len(y)
        n += len(y)
    return total / n

# %% right train_classifier: clears after the step
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    net[-1].weight.data.zero_()
    net[-1].bias.data.zero_()
    loss, trainer = nn.CrossEntropyLoss(), torch.optim.SGD(net.parameters(), lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            loss(net(X), y).backward()
            trainer.step()
            trainer.zero_grad()
    return net

# %% right train_classifier: a module of its own
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    class Classifier(nn.Linear):
        def reset_parameters(self):
            nn.init.zeros_(self.weight)
            nn.init.zeros_(self.bias)
        def forward(self, X):
            return super().forward(X.view(len(X), -1))
    net = Classifier(num_inputs, num_classes)
    loss, trainer = nn.CrossEntropyLoss(), torch.optim.SGD(net.parameters(), lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            loss(net(X), y).backward()
            trainer.step()
            trainer.zero_grad()
    return net

# %% wrong train_classifier no-flatten: only the linear layer
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Linear(num_inputs, num_classes))
    net[-1].weight.data.zero_()
    net[-1].bias.data.zero_()
    loss, trainer = nn.CrossEntropyLoss(), torch.optim.SGD(net.parameters(), lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            loss(net(X), y).backward()
            trainer.step()
            trainer.zero_grad()
    return net

# %% wrong train_classifier not-one-layer: a hidden layer
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, 8), nn.Linear(8, num_classes))
    net[-1].weight.data.zero_()
    net[-1].bias.data.zero_()
    loss, trainer = nn.CrossEntropyLoss(), torch.optim.SGD(net.parameters(), lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            loss(net(X), y).backward()
            trainer.step()
            trainer.zero_grad()
    return net

# %% wrong train_classifier random-start: leaves the bias
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    net[-1].weight.data.zero_()
    loss, trainer = nn.CrossEntropyLoss(), torch.optim.SGD(net.parameters(), lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            loss(net(X), y).backward()
            trainer.step()
            trainer.zero_grad()
    return net

# %% wrong train_classifier double-softmax: a softmax layer
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes), nn.Softmax(1))
    net[1].weight.data.zero_()
    net[1].bias.data.zero_()
    loss, trainer = nn.CrossEntropyLoss(), torch.optim.SGD(net.parameters(), lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            loss(net(X), y).backward()
            trainer.step()
            trainer.zero_grad()
    return net

# %% wrong train_classifier double-softmax: softmax in the loop
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    net[-1].weight.data.zero_()
    net[-1].bias.data.zero_()
    loss, trainer = nn.CrossEntropyLoss(), torch.optim.SGD(net.parameters(), lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            loss(net(X).softmax(1), y).backward()
            trainer.step()
            trainer.zero_grad()
    return net

# %% wrong train_classifier nothing-moves: step without parentheses
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    net[-1].weight.data.zero_()
    net[-1].bias.data.zero_()
    loss, trainer = nn.CrossEntropyLoss(), torch.optim.SGD(net.parameters(), lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            loss(net(X), y).backward()
            trainer.step
            trainer.zero_grad()
    return net

# %% wrong train_classifier gradients-pile-up: never clears
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    net[-1].weight.data.zero_()
    net[-1].bias.data.zero_()
    loss, trainer = nn.CrossEntropyLoss(), torch.optim.SGD(net.parameters(), lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            loss(net(X), y).backward()
            trainer.step()
    return net

# %% wrong train_classifier summed-loss: sums
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    net[-1].weight.data.zero_()
    net[-1].bias.data.zero_()
    loss, trainer = nn.CrossEntropyLoss(reduction="sum"), torch.optim.SGD(net.parameters(), lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            loss(net(X), y).backward()
            trainer.step()
            trainer.zero_grad()
    return net

# %% wrong train_classifier one-epoch: return inside the loop
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    net[-1].weight.data.zero_()
    net[-1].bias.data.zero_()
    loss, trainer = nn.CrossEntropyLoss(), torch.optim.SGD(net.parameters(), lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            loss(net(X), y).backward()
            trainer.step()
            trainer.zero_grad()
        return net

# %% wrong train_classifier one-epoch: no loop over epochs
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    net[-1].weight.data.zero_()
    net[-1].bias.data.zero_()
    loss, trainer = nn.CrossEntropyLoss(), torch.optim.SGD(net.parameters(), lr)
    for epoch in range(1):
        for X, y in batches:
            loss(net(X), y).backward()
            trainer.step()
            trainer.zero_grad()
    return net

# %% wrong train_classifier probabilities-for-scores: LogSoftmax with NLLLoss
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes), nn.LogSoftmax(1))
    net[1].weight.data.zero_()
    net[1].bias.data.zero_()
    loss, trainer = nn.NLLLoss(), torch.optim.SGD(net.parameters(), lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            trainer.zero_grad()
            loss(net(X), y).backward()
            trainer.step()
    return net


# %% wrong train_classifier rate-ignored: the rate of the example
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    nn.init.zeros_(net[1].weight)
    nn.init.zeros_(net[1].bias)
    trainer = torch.optim.SGD(net.parameters(), lr=0.1)
    for _ in range(num_epochs):
        for X, y in batches:
            trainer.zero_grad()
            F.cross_entropy(net(X), y).backward()
            trainer.step()
    return net


# %% wrong train_classifier step-without-gradient: TWO random start, no backward
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    nn.init.zeros_(net[1].weight)
    pass
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            F.cross_entropy(net(X), y)
            opt.step()
    return net

# %% wrong train_classifier other-optimiser: the optimiser is not SGD
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    nn.init.zeros_(net[1].weight)
    nn.init.zeros_(net[1].bias)
    loss = nn.CrossEntropyLoss()
    opt = torch.optim.Adam(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            loss(net(X), y).backward()
            opt.step()
    return net

# %% wrong train_classifier optimiser-options: keeps momentum=0.9 from a tutorial
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    with torch.no_grad():
        model[1].weight.zero_()
        model[1].bias.zero_()
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(model.parameters(), lr=lr, momentum=0.9)
    for epoch in range(num_epochs):
        for inputs, labels in batches:
            optimizer.zero_grad()
            loss = criterion(model(inputs), labels)
            loss.backward()
            optimizer.step()
    return model

# %% wrong train_classifier softmax-before-loss: TWO ends with a softmax layer; scales the input again
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes), nn.Softmax(dim=1))
    for p in net.parameters():
        nn.init.zeros_(p)
    loss, opt = nn.CrossEntropyLoss(), torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            loss(net(X / 255), y).backward()
            opt.step()
    return net

# %% wrong train_classifier loops-swapped: has the two loops the wrong way round
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    nn.init.zeros_(net[1].weight)
    nn.init.zeros_(net[1].bias)
    loss = nn.CrossEntropyLoss()
    sgd = torch.optim.SGD(net.parameters(), lr=lr)
    for X, y in batches:
        for epoch in range(num_epochs):
            loss(net(X), y).backward()
            sgd.step()
            sgd.zero_grad()
    return net

# %% wrong train_classifier returns-other: the function returns something other than the network alone
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    nn.init.zeros_(net[1].weight)
    nn.init.zeros_(net[1].bias)
    loss = nn.CrossEntropyLoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            loss(net(X), y).backward()
            opt.step()
    return net, loss

# %% wrong train_classifier parameter-not-held: replaces the parameters after making the optimiser, so nothing is trained
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    layer = nn.Linear(num_inputs, num_classes)
    net = nn.Sequential(nn.Flatten(), layer)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    crit = nn.CrossEntropyLoss()
    layer.weight = nn.Parameter(torch.zeros(num_classes, num_inputs))
    layer.bias = nn.Parameter(torch.zeros(num_classes))
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            crit(net(X), y).backward()
            opt.step()
    return net

# %% wrong train_classifier nll-without-logarithm: raw scores into the NLL loss
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    for p in net.parameters():
        nn.init.zeros_(p)
    opt = torch.optim.SGD(net.parameters(), lr)
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            F.nll_loss(net(X), y).backward()
            opt.step()
    return net

# %% wrong train_classifier not-cleared: never clears, and doubles the loss
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    for p in net.parameters():
        nn.init.zeros_(p)
    opt = torch.optim.SGD(net.parameters(), lr)
    for _ in range(num_epochs):
        for X, y in batches:
            (2 * F.cross_entropy(net(X), y)).backward()
            opt.step()
    return net

# %% wrong train_classifier scaled-again: leaves the bias at its random start; and scales the scaled input by 255 again
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    nn.init.zeros_(net[1].weight)
    crit = nn.CrossEntropyLoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            crit(net(X / 255), y).backward()
            opt.step()
    return net

# %% wrong train_classifier epoch-missing: the bias keeps its random start; and one epoch too few
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    nn.init.zeros_(net[1].weight)
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(1, num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            criterion(net(X), y).backward()
            optimizer.step()
    return net

# %% wrong train_classifier extra-layer: relu after linear
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes), nn.ReLU())
    for p in net.parameters(): nn.init.zeros_(p)
    opt = torch.optim.SGD(net.parameters(), lr)
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            F.cross_entropy(net(X), y).backward()
            opt.step()
    return net

# %% wrong train_classifier first-batch-only: one batch per epoch
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    for p in net.parameters(): nn.init.zeros_(p)
    opt = torch.optim.SGD(net.parameters(), lr)
    for _ in range(num_epochs):
        X, y = next(iter(batches))
        opt.zero_grad()
        F.cross_entropy(net(X), y).backward()
        opt.step()
    return net

# %% wrong train_classifier other-loss: mse on one-hot
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    for p in net.parameters(): nn.init.zeros_(p)
    opt = torch.optim.SGD(net.parameters(), lr)
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            F.mse_loss(net(X), F.one_hot(y, num_classes).float()).backward()
            opt.step()
    return net

# %% right repaired_classifier: the smallest repairs
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1) / 255
        output = net(rows)
        cost = criterion(output, answers)
        cost.backward()
        trainer.step()
        trainer.zero_grad()

# %% right repaired_classifier: log-softmax with NLLLoss
def repaired_classifier(net, batches, lr):
    criterion = nn.NLLLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1) / 255
        output = net(rows).log_softmax(dim=1)
        cost = criterion(output, answers)
        cost.backward()
        trainer.step()
        trainer.zero_grad()

# %% wrong repaired_classifier not-scaled: copied unchanged
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        output = net(rows).softmax(dim=1)
        cost = criterion(output, answers)
        cost.backward()
        trainer.zero_grad()
        trainer.step()

# %% wrong repaired_classifier not-scaled: the other two repaired
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        output = net(rows)
        cost = criterion(output, answers)
        cost.backward()
        trainer.step()
        trainer.zero_grad()

# %% wrong repaired_classifier step-without-gradient: only the scale repaired
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1) / 255
        output = net(rows).softmax(dim=1)
        cost = criterion(output, answers)
        cost.backward()
        trainer.zero_grad()
        trainer.step()

# %% wrong repaired_classifier double-softmax: the other two repaired
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1) / 255
        output = net(rows).softmax(dim=1)
        cost = criterion(output, answers)
        cost.backward()
        trainer.step()
        trainer.zero_grad()

# %% wrong repaired_classifier gradients-pile-up: deletes zero_grad
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1) / 255
        output = net(rows)
        cost = criterion(output, answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier step-without-gradient: when step() runs
def repaired_classifier(net, batches, lr):
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for X, y in batches:
        rows = X.flatten(1).float() 
        c = F.cross_entropy(net(rows), y)
        c.backward()
        opt.zero_grad()
        opt.step()

# %% wrong repaired_classifier other-optimiser: the optimiser is not SGD
def repaired_classifier(net, batches, lr):
    opt = torch.optim.Adam(net.parameters(), lr=lr)
    for X, y in batches:
        rows = X.flatten(1).float() / 255
        c = F.cross_entropy(net(rows), y)
        opt.zero_grad()
        c.backward()
        opt.step()

# %% wrong repaired_classifier summed-loss: the loss is summed over the batch
def repaired_classifier(net, batches, lr):
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for X, y in batches:
        rows = X.flatten(1).float() / 255
        c = F.cross_entropy(net(rows), y, reduction="sum")
        opt.zero_grad()
        c.backward()
        opt.step()

# %% wrong repaired_classifier softmax-before-loss: TWO moves the softmax to the other dimension; divides by 255 with floor division
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float() // 255
        cost = criterion(net(rows).softmax(dim=0), answers)
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% right confusion_matrix: a loop, in floats
def confusion_matrix(predicted, y, num_classes):
    m = torch.zeros(num_classes, num_classes)
    for guess, label in zip(predicted, y):
        m[label, guess] += 1
    return m

# %% right confusion_matrix: a product of one-hot matrices
def confusion_matrix(predicted, y, num_classes):
    return F.one_hot(y, num_classes).T @ F.one_hot(predicted, num_classes)

# %% wrong confusion_matrix transposed: prediction first
def confusion_matrix(predicted, y, num_classes):
    m = torch.zeros(num_classes, num_classes)
    for guess, label in zip(predicted, y):
        m[guess, label] += 1
    return m

# %% wrong confusion_matrix repeats-counted-once: one indexed addition
def confusion_matrix(predicted, y, num_classes):
    m = torch.zeros(num_classes, num_classes)
    m[y, predicted] += 1
    return m

# %% wrong confusion_matrix shares-for-counts: normalises the rows
def confusion_matrix(predicted, y, num_classes):
    m = torch.zeros(num_classes, num_classes)
    for guess, label in zip(predicted, y):
        m[label, guess] += 1
    return m / m.sum(1, keepdim=True)

# %% wrong confusion_matrix size-from-data: one_hot picks the size
def confusion_matrix(predicted, y, num_classes):
    return F.one_hot(y).T @ F.one_hot(predicted)

# %% right worst_mistakes: topk among the mistakes
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction="none")
    wrong = torch.where(scores.argmax(1) != y)[0]
    return wrong[loss[wrong].topk(min(k, len(wrong))).indices]

# %% right worst_mistakes: sorted, giving a list
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction="none")
    wrong = torch.where(scores.argmax(1) != y)[0]
    return sorted(wrong, key=lambda i: -loss[i])[:k]

# %% wrong worst_mistakes not-indices: the losses
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction="none")
    wrong = torch.where(scores.argmax(1) != y)[0]
    return loss[wrong].sort(descending=True).values[:k]

# %% wrong worst_mistakes fewer-than-k: no guard
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction="none")
    wrong = torch.where(scores.argmax(1) != y)[0]
    return wrong[loss[wrong].topk(k).indices]

# %% wrong worst_mistakes positions-among-mistakes: not mapped back
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction="none")
    wrong = torch.where(scores.argmax(1) != y)[0]
    return loss[wrong].argsort(descending=True)[:k]

# %% wrong worst_mistakes not-filtered: no filter
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction="none")
    wrong = torch.where(scores.argmax(1) != y)[0]
    return loss.argsort(descending=True)[:k]

# %% wrong worst_mistakes wrong-ranking: ascending
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction="none")
    wrong = torch.where(scores.argmax(1) != y)[0]
    return wrong[loss[wrong].argsort()][:k]

# %% wrong worst_mistakes ranks-by-raw-score: the highest raw true score first
def worst_mistakes(scores, y, k):
    wrong = torch.where(scores.argmax(1) != y)[0]
    return wrong[scores[wrong, y[wrong]].argsort(descending=True)][:k]

# %% wrong worst_mistakes ranks-by-raw-score: the lowest raw true score first
def worst_mistakes(scores, y, k):
    loss = -scores[range(len(y)), y]
    wrong = torch.where(scores.argmax(1) != y)[0]
    return wrong[loss[wrong].topk(min(k, len(wrong))).indices]

# %% wrong worst_mistakes ranks-by-confidence: by the top probability
def worst_mistakes(scores, y, k):
    loss = scores.softmax(1).max(1).values
    wrong = torch.where(scores.argmax(1) != y)[0]
    return wrong[loss[wrong].topk(min(k, len(wrong))).indices]

# %% wrong worst_mistakes ignores-k: no cut
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction="none")
    wrong = torch.where(scores.argmax(1) != y)[0]
    return wrong[loss[wrong].topk(len(wrong)).indices]


# %% wrong evaluate_model assumes-one-container: counts through the data set, which a list lacks
def evaluate_model(model, batches):
    with torch.no_grad():
        loss = sum(F.cross_entropy(model(X), y, reduction="sum").item() for X, y in batches)
        right = sum(accuracy(model(X), y) for X, y in batches)
    return loss / len(batches.dataset), right / len(batches.dataset)


# %% wrong evaluate_model assumes-one-container: indexes the batches, which a loader refuses
def evaluate_model(model, batches):
    X, y = (torch.cat([batches[k][part] for k in range(len(batches))]) for part in (0, 1))
    with torch.no_grad():
        return F.cross_entropy(model(X), y).item(), accuracy(model(X), y) / len(y)


# %% wrong evaluate_model recording-left-off: switches autograd off and never on again
def evaluate_model(model, batches):
    torch.set_grad_enabled(False)
    pairs = [(model(X), y) for X, y in batches]
    s = torch.cat([p[0] for p in pairs])
    t = torch.cat([p[1] for p in pairs])
    return F.cross_entropy(s, t).item(), (s.argmax(1) == t).float().mean().item()

# %% wrong evaluate_model percentage: the accuracy is a percentage
def evaluate_model(model, batches):
    L = R = N = 0
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            L += F.cross_entropy(o, y, reduction="sum").item()
            R += accuracy(o, y)
            N += len(y)
    return L / N, 100 * R / N

# %% wrong evaluate_model batches-taken-as-equal: counts the examples as if every batch were full
def evaluate_model(model, batches):
    losses, hits, sizes = [], [], []
    with torch.no_grad():
        for X, y in batches:
            s = model(X)
            losses.append(F.cross_entropy(s, y, reduction="sum").item())
            hits.append(float(accuracy(s, y)))
            sizes.append(len(y))
    n = len(sizes) * sizes[0]
    return sum(losses) / n, sum(hits) / n

# %% right scratch_epoch: counts through the loader's data set
def scratch_epoch(W, b, batches, lr):
    total = 0.0
    for X, y in batches:
        loss = F.cross_entropy(X @ W + b, y)
        for parameter, slope in zip((W, b), torch.autograd.grad(loss, (W, b))):
            parameter.data -= lr * slope
        total += loss.item() * len(y)
    return total / len(batches.dataset)


# %% wrong scratch_epoch last-batch-only: the result is the loss of the last batch alone
def scratch_epoch(W, b, batches, lr):
    L = N = 0
    for X, y in batches:
        l = F.cross_entropy(X @ W + b, y)
        l.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad.zero_()
        b.grad.zero_()
        L += l.item() * len(y)
        N += len(y)
    return l.item()

# %% wrong scratch_epoch measured-afterwards: measures the loss in a pass of its own after training
def scratch_epoch(W, b, batches, lr):
    batches = list(batches)
    for X, y in batches:
        F.cross_entropy(X @ W + b, y).backward()
        with torch.no_grad():
            for p in (W, b):
                p -= lr * p.grad
                p.grad = None
    return evaluate_model(lambda X: X @ W + b, batches)[0]

# %% wrong scratch_epoch total-not-divided: the result is the total loss
def scratch_epoch(W, b, batches, lr):
    L = N = 0
    for X, y in batches:
        l = F.cross_entropy(X @ W + b, y)
        l.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad.zero_()
        b.grad.zero_()
        L += l.item() * len(y)
        N += len(y)
    return L

# %% wrong worst_mistakes: squeeze() leaves no axis when there is exactly one mistake
def worst_mistakes(scores, y, k):
    losses = F.cross_entropy(scores, y, reduction="none")
    rows = (scores.argmax(1) != y).nonzero().squeeze()
    return rows[losses[rows].argsort(descending=True)][:k]


# %% wrong confusion_matrix every-pair: nested loops over all pairs
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes)
    for t in y:
        for p in predicted:
            C[t, p] += 1
    return C


# %% wrong confusion_matrix counts-overflow: the table holds bytes
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes, dtype=torch.uint8)
    for p, t in zip(predicted, y):
        C[t, p] += 1
    return C

# %% wrong confusion_matrix only-mistakes: counts only the mistakes, the diagonal stays empty
def confusion_matrix(predicted, y, num_classes):
    confused = predicted != y
    codes = y[confused] * num_classes + predicted[confused]
    return codes.bincount(minlength=num_classes**2).view(num_classes, num_classes)

# %% wrong confusion_matrix only-right-ones: diagonal only
def confusion_matrix(predicted, y, num_classes):
    return torch.diag(torch.bincount(y[y == predicted], minlength=num_classes))

# %% wrong worst_mistakes filtered-too-late: top k first then filter
def worst_mistakes(scores, y, k):
    top = F.cross_entropy(scores, y, reduction="none").argsort(descending=True)[:k]
    return [int(i) for i in top if scores[i].argmax() != y[i]]


# %% wrong worst_mistakes not-ranked: not sorted
def worst_mistakes(scores, y, k):
    return (scores.argmax(1) != y).nonzero().flatten()[:k]

# %% wrong worst_mistakes labels-returned: these are the classes of the worst mistakes
def worst_mistakes(scores, y, k):
    l = F.cross_entropy(scores, y, reduction="none")
    w = (scores.argmax(1) != y).nonzero().flatten()
    return y[w[l[w].argsort(descending=True)][:k]]

# %% wrong worst_mistakes cut-before-sorting: the first k mistakes are taken before the sorting
def worst_mistakes(scores, y, k):
    l = F.cross_entropy(scores, y, reduction="none")
    w = (scores.argmax(1) != y).nonzero().flatten()[:k]
    return w[l[w].argsort(descending=True)][:k]

# %% wrong worst_mistakes ranks-by-raw-score: the ranking follows the highest raw score of each row
def worst_mistakes(scores, y, k):
    l = scores.max(1).values
    w = (scores.argmax(1) != y).nonzero().flatten()
    return w[l[w].argsort(descending=True)][:k]

# %% wrong worst_mistakes ranks-by-margin: the ranking follows the gap between the predicted class and the true one
def worst_mistakes(scores, y, k):
    l = scores.max(1).values - scores[range(len(y)), y]
    w = (scores.argmax(1) != y).nonzero().flatten()
    return w[l[w].argsort(descending=True)][:k]

# %% wrong worst_mistakes right-ones-kept: == for !=
def worst_mistakes(scores, y, k):
    order = F.cross_entropy(scores, y, reduction="none").argsort(descending=True)
    return order[(scores.argmax(1) == y)[order]][:k]

# %% wrong worst_mistakes right-ones-fill-up: zeroes the loss of the right answers, which fill up the list when mistakes are few
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction="none")
    loss = loss * (scores.argmax(1) != y)
    _, order = torch.sort(loss, descending=True)
    return order[0:k]

# %% wrong worst_mistakes includes-right-answers: the first rows
def worst_mistakes(scores, y, k):
    return [0, 1, 4]

# %% wrong repaired_classifier optimiser-options: adds momentum
def repaired_classifier(net, batches, lr):
    trainer = torch.optim.SGD(net.parameters(), lr=lr, momentum=0.9)
    for X, y in batches:
        trainer.zero_grad()
        F.cross_entropy(net(flatten_images(X)), y).backward()
        trainer.step()

# %% wrong repaired_classifier nothing-moves: never takes the step
def repaired_classifier(net, batches, lr):
    for X, y in batches:
        F.cross_entropy(net(flatten_images(X)), y).backward()

# %% wrong repaired_classifier parameter-not-held: trains only the weight
def repaired_classifier(net, batches, lr):
    opt = torch.optim.SGD([net[0].weight], lr)
    for X, y in batches:
        opt.zero_grad()
        F.cross_entropy(net(flatten_images(X)), y).backward()
        opt.step()

# %% wrong repaired_classifier nll-without-logarithm: changes to the NLL loss, but gives it probabilities without the logarithm
def repaired_classifier(net, batches, lr):
    criterion = nn.NLLLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1) / 255
        output = net(rows).softmax(dim=1)
        trainer.zero_grad()
        criterion(output, answers).backward()
        trainer.step()

# %% wrong repaired_classifier softmax-before-loss+not-cleared: keeps the softmax, on the other axis; and names zero_grad without calling it
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        trainer.zero_grad
        rows = pictures.reshape(len(pictures), -1).float() / 255
        output = net(rows).softmax(dim=0)
        criterion(output, answers).backward()
        trainer.step()

# %% wrong repaired_classifier scale-depends-on-data: divides by batch max
def repaired_classifier(net, batches, lr):
    opt = torch.optim.SGD(net.parameters(), lr)
    for X, y in batches:
        opt.zero_grad()
        F.cross_entropy(net(X.flatten(1) / X.max()), y).backward()
        opt.step()

# %% wrong scratch_epoch reported-loss: the root of the mean loss
def scratch_epoch(W, b, batches, lr):
    total = 0.0
    for X, y in batches:
        loss = F.cross_entropy(X @ W + b, y)
        for p, slope in zip((W, b), torch.autograd.grad(loss, (W, b))):
            p.data -= lr * slope
        total += loss.item() * len(y)
    return (total / len(batches.dataset)) ** 0.5

# %% wrong scratch_epoch one-after-the-other: recomputes the loss for b after W has already moved
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        total += F.cross_entropy(X @ W + b, y).item() * len(y)
        n += len(y)
        for theta in (W, b):
            (g,) = torch.autograd.grad(F.cross_entropy(X @ W + b, y), theta)
            with torch.no_grad():
                theta -= lr * g
    return total / n

# %% wrong scratch_epoch step-per-example: one step per example
def scratch_epoch(W, b, batches, lr):
    T = N = 0
    for X, y in batches:
        for x, t in zip(X, y):
            l = F.cross_entropy(x @ W + b, t); l.backward()
            with torch.no_grad():
                for p in (W, b):
                    p -= lr * p.grad
                    p.grad = None
            T += l.item(); N += 1
    return T / N
