"""Answers that a model wrote from the students' notebooks alone. The causes are model-labelled."""

# %% right flatten_images: MATLAB habit, preallocate and fill one strip of columns per image row
def flatten_images(images):
    n, h, w = images.shape
    out = torch.zeros(n, h * w, dtype=torch.float32)
    for r in range(h):
        out[:, r * w:(r + 1) * w] = images[:, r, :]
    out /= 255
    return out

# %% wrong flatten_images column-by-column: each image is read column by column, as in MATLAB
def flatten_images(images):
    rows = [torch.cat([img[:, c] for c in range(img.shape[1])]) for img in images]
    return torch.stack(rows).float() / 255

# %% wrong flatten_images scale-depends-on-data: min-max scaling of each image instead of a fixed factor
def flatten_images(images):
    M = images.flatten(1).float()
    lo = M.min(dim=1, keepdim=True).values
    hi = M.max(dim=1, keepdim=True).values
    return (M - lo) / (hi - lo)

# %% wrong flatten_images dtype: the detour through NumPy gives float64
def flatten_images(images):
    arr = images.numpy()
    arr = arr.reshape(arr.shape[0], -1) / 255.0
    return torch.from_numpy(arr)

# %% wrong flatten_images wrong-size: assumes that images are square
def flatten_images(images):
    side = images.shape[1]
    scaled = images.to(torch.float32) / 255
    return scaled.reshape(len(images), side**2)

# %% wrong flatten_images images-merged+divides-by-256: TWO divides by 256; and puts one image per column
def flatten_images(images):
    vectors = [img.flatten().float() / 256 for img in images]
    return torch.column_stack(vectors)

# %% right class_scores: R habit, a design matrix with a leading column of ones
def class_scores(X, W, b):
    design = torch.cat([X.new_ones(len(X), 1), X], dim=1)
    beta = torch.vstack([b, W])
    return design.mm(beta)

# %% wrong class_scores probabilities-for-scores: returns log-probabilities, taking logit to mean log of softmax
def class_scores(X, W, b):
    o = X.mm(W) + b
    logits = o - torch.logsumexp(o, dim=1, keepdim=True)
    return logits

# %% wrong class_scores bias-per-feature: the bias is inside the sum over the features, so is added d times
def class_scores(X, W, b):
    columns = []
    for j in range(W.shape[1]):
        columns.append((X * W[:, j] + b[j]).sum(dim=1))
    return torch.stack(columns, dim=1)

# %% wrong class_scores cuts-gradient: rebuilding a tensor from Python numbers cuts the graph
def class_scores(X, W, b):
    table = [(x @ W + b).tolist() for x in X]
    return torch.tensor(table, dtype=X.dtype, requires_grad=True)

# %% wrong class_scores classes-in-rows: column convention, the result is (q, n)
def class_scores(X, W, b):
    return W.t() @ X.t() + b.unsqueeze(1)

# %% wrong class_scores parameter-unused: TWO leaves out the bias; and clips negative scores to zero
def class_scores(X, W, b):
    O = torch.einsum("nd,dq->nq", X, W)
    return O.clamp(min=0)

# %% right first_loss: measures it on one example with equal scores
def first_loss(num_classes):
    same = torch.full((1, num_classes), 3.0, dtype=torch.float64)
    return F.cross_entropy(same, torch.tensor([0])).item()

# %% wrong first_loss every-class-counted: sums minus log p over all the classes, not only the true one
def first_loss(num_classes):
    probs = [1 / num_classes] * num_classes
    return sum(-math.log(p) for p in probs)

# %% wrong first_loss every-class-counted: a single term of the entropy, weighted by p
def first_loss(num_classes):
    p = 1 / num_classes
    return -p * math.log(p)

# %% wrong first_loss wrong-fill: takes no opinion to mean random scores
def first_loss(num_classes):
    scores = torch.rand(1000, num_classes)
    labels = torch.randint(num_classes, (1000,))
    return F.cross_entropy(scores, labels).item()

# %% wrong first_loss probability-for-loss: gives the error rate of guessing instead of the cross-entropy
def first_loss(num_classes):
    chance = 1 / num_classes
    return 1 - chance

# %% wrong first_loss sign+log-base: TWO logarithm to base 10; and no minus sign
def first_loss(num_classes):
    p_true = 1.0 / num_classes
    return math.log10(p_true)

# %% right accuracy: plain Python lists and a tally
def accuracy(y_hat, y):
    hits = 0
    for row, label in zip(y_hat.tolist(), y.tolist()):
        if row.index(max(row)) == label:
            hits += 1
    return hits

# %% wrong accuracy half-as-threshold: counts a row as right only if the true class has a value above one half
def accuracy(y_hat, y):
    at_label = y_hat[range(len(y)), y]
    return int((at_label > 0.5).sum())

# %% wrong accuracy extra-term: adds 1 to the predicted index, as if labels began at 1
def accuracy(y_hat, y):
    _, idx = torch.max(y_hat, 1)
    cls = idx + 1
    return torch.count_nonzero(cls == y).item()

# %% wrong accuracy wrong-start: the running maximum starts at 0, so rows of negative scores give class 0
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

# %% wrong accuracy broadcast: a column from topk is broadcast against the flat labels
def accuracy(y_hat, y):
    top = y_hat.topk(1, dim=1).indices
    return top.eq(y).sum().item()

# %% wrong accuracy sort-direction+fraction: TWO takes the lowest score after an ascending sort; and returns a share, not a count
def accuracy(y_hat, y):
    guess = y_hat.argsort(dim=1)[:, 0]
    return (guess == y).float().mean().item()

# %% right evaluate_model: decorator, gathers all the scores and measures once
@torch.no_grad()
def evaluate_model(model, batches):
    outputs, labels = zip(*[(model(X), y) for X, y in batches])
    O, Y = torch.cat(outputs), torch.cat(labels)
    return F.cross_entropy(O, Y).item(), float(accuracy(O, Y)) / len(Y)

# %% wrong evaluate_model batches-taken-as-equal: counts the examples as the number of batches times the first batch's size
def evaluate_model(model, batches):
    losses, hits, sizes = [], [], []
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            losses.append(F.cross_entropy(o, y, reduction="sum").item())
            hits.append(float(accuracy(o, y)))
            sizes.append(len(y))
    N = len(sizes) * sizes[0]
    return sum(losses) / N, sum(hits) / N

# %% wrong evaluate_model graph-recorded: detaches the output, but autograd records while the model runs
def evaluate_model(model, batches):
    totals = {"loss": 0.0, "right": 0.0, "n": 0}
    for X, y in batches:
        o = model(X).detach()
        totals["loss"] += F.cross_entropy(o, y).item() * len(y)
        totals["right"] += float(accuracy(o, y))
        totals["n"] += len(y)
    return totals["loss"] / totals["n"], totals["right"] / totals["n"]

# %% wrong evaluate_model extra-factor: weights the count of right answers by the batch size, as if it were a mean
def evaluate_model(model, batches):
    rows = []
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            rows.append((len(y), F.cross_entropy(o, y).item(), float(accuracy(o, y))))
    N = sum(r[0] for r in rows)
    return sum(r[0] * r[1] for r in rows) / N, sum(r[0] * r[2] for r in rows) / N

# %% wrong evaluate_model recording-left-off: switches autograd off globally and never back on
def evaluate_model(model, batches):
    torch.set_grad_enabled(False)
    L = A = N = 0
    for X, y in batches:
        o = model(X)
        L += F.cross_entropy(o, y, reduction="sum").item()
        A += float(accuracy(o, y))
        N += len(y)
    return L / N, A / N

# %% wrong evaluate_model double-softmax+percentage: TWO gives probabilities to the cross-entropy; and reports the accuracy in per cent
def evaluate_model(model, batches):
    loss, right, n = 0.0, 0.0, 0
    with torch.no_grad():
        for X, y in batches:
            P = torch.softmax(model(X), dim=1)
            loss += F.cross_entropy(P, y, reduction="sum").item()
            right += float(accuracy(P, y))
            n += len(y)
    return loss / n, 100 * right / n

# %% right scratch_epoch: functional gradients, and a list of all the examples' losses
def scratch_epoch(W, b, batches, lr):
    seen = []
    for X, y in batches:
        each = F.cross_entropy(class_scores(X, W, b), y, reduction="none")
        slopes = torch.autograd.grad(each.mean(), [W, b])
        seen.extend(each.tolist())
        with torch.no_grad():
            for param, slope in zip([W, b], slopes):
                param.add_(slope, alpha=-lr)
    return math.fsum(seen) / len(seen)

# %% wrong scratch_epoch rebinds: rebinds W and b, so the caller's tensors never change
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        J = F.cross_entropy(X @ W + b, y)
        dW, db = torch.autograd.grad(J, (W, b))
        W = (W - lr * dW).detach().requires_grad_()
        b = (b - lr * db).detach().requires_grad_()
        total += J.item() * len(y)
        n += len(y)
    return total / n

# %% wrong scratch_epoch summed-loss: steps on the summed loss
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        W.grad = b.grad = None
        J = F.cross_entropy(X @ W + b, y, reduction="sum")
        J.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        total, n = total + J.item(), n + len(y)
    return total / n

# %% wrong scratch_epoch measured-afterwards: measures the loss in a pass after the whole epoch
def scratch_epoch(W, b, batches, lr):
    def model(X):
        return class_scores(X, W, b)

    for X, y in batches:
        W.grad = b.grad = None
        F.cross_entropy(model(X), y).backward()
        with torch.no_grad():
            W.sub_(lr * W.grad)
            b.sub_(lr * b.grad)
    return evaluate_model(model, batches)[0]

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

# %% wrong scratch_epoch gradients-pile-up+mean-of-means: TWO never clears the gradient of b; and averages the batch means without weights
def scratch_epoch(W, b, batches, lr):
    history = []
    for X, y in batches:
        J = F.cross_entropy(class_scores(X, W, b), y)
        J.backward()
        history.append(J.item())
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
            W.grad.zero_()
    return sum(history) / len(history)

# %% right train_classifier: named layers, zeros loaded as a state dict, and a closure
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential()
    net.add_module("flat", nn.Flatten())
    net.add_module("dense", nn.Linear(num_inputs, num_classes))
    net.load_state_dict({key: torch.zeros_like(value) for key, value in net.state_dict().items()})
    criterion = nn.CrossEntropyLoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            def closure():
                opt.zero_grad()
                cost = criterion(net(X), y)
                cost.backward()
                return cost

            opt.step(closure)
    return net

# %% wrong train_classifier epoch-missing: range(1, num_epochs) runs one epoch too few
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    for p in net.parameters():
        nn.init.constant_(p, 0)
    opt = torch.optim.SGD(net.parameters(), lr)
    for epoch in range(1, num_epochs):
        for X, y in batches:
            opt.zero_grad()
            nn.CrossEntropyLoss()(net(X), y).backward()
            opt.step()
    return net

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

# %% wrong train_classifier no-flatten: flattens in the loop, so the returned network cannot take images
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = nn.Linear(num_inputs, num_classes)
    nn.init.zeros_(model.weight)
    nn.init.zeros_(model.bias)
    flat, crit = nn.Flatten(), nn.CrossEntropyLoss()
    opt = torch.optim.SGD(model.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            crit(model(flat(X)), y).backward()
            opt.step()
    return model

# %% wrong train_classifier loops-swapped: the loops are swapped, all the epochs on one batch before the next
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    with torch.no_grad():
        net[1].weight[:] = 0
        net[1].bias[:] = 0
    crit = nn.CrossEntropyLoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for X, y in batches:
        for it in range(num_epochs):
            opt.zero_grad()
            crit(net(X), y).backward()
            opt.step()
    return net

# %% wrong train_classifier random-start+scaled-again: TWO leaves the bias at its random start; and scales the scaled input by 255 again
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

# %% right repaired_classifier: log-softmax with the NLL loss, on a lazily prepared stream
def repaired_classifier(net, batches, lr):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    stream = ((flatten_images(pictures), answers) for pictures, answers in batches)
    for rows, answers in stream:
        net.zero_grad()
        F.nll_loss(net(rows).log_softmax(dim=1), answers).backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: makes up for the large pixels with a smaller rate instead of scaling
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr / 255**2)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        cost = criterion(net(rows), answers)
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier gradients-pile-up: clears the gradients only once, before the loop
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    trainer.zero_grad()
    for pictures, answers in batches:
        cost = criterion(net(flatten_images(pictures)), answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: standardises each batch instead of dividing by 255
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.flatten(1).float()
        rows = (rows - rows.mean()) / rows.std()
        trainer.zero_grad()
        criterion(net(rows), answers).backward()
        trainer.step()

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

# %% wrong repaired_classifier softmax-before-loss+not-called: TWO keeps the softmax, on the other axis; and names zero_grad without calling it
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        trainer.zero_grad
        rows = pictures.reshape(len(pictures), -1).float() / 255
        output = net(rows).softmax(dim=0)
        criterion(output, answers).backward()
        trainer.step()

# %% right confusion_matrix: R's crossprod of two indicator matrices
def confusion_matrix(predicted, y, num_classes):
    levels = torch.arange(num_classes)
    truth = (y[:, None] == levels).double()
    said = (predicted[:, None] == levels).double()
    return (truth.T @ said).long()

# %% wrong confusion_matrix one-row-repeated: all rows of the nested list are the same list
def confusion_matrix(predicted, y, num_classes):
    table = [[0] * num_classes] * num_classes
    for t, p in zip(y.tolist(), predicted.tolist()):
        table[t][p] += 1
    return torch.tensor(table)

# %% wrong confusion_matrix size-from-data: like R's table, has only the classes that occur
def confusion_matrix(predicted, y, num_classes):
    levels = torch.cat([y, predicted]).unique()
    return torch.tensor([[int(((y == i) & (predicted == j)).sum()) for j in levels] for i in levels])

# %% wrong confusion_matrix extra-term: subtracts 1 from the indices, so class 0 wraps round to the end
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes, dtype=torch.long)
    for k in range(len(y)):
        C[y[k] - 1, predicted[k] - 1] += 1
    return C

# %% wrong confusion_matrix only-mistakes: counts only the mistakes, the diagonal stays empty
def confusion_matrix(predicted, y, num_classes):
    confused = predicted != y
    codes = y[confused] * num_classes + predicted[confused]
    return codes.bincount(minlength=num_classes**2).view(num_classes, num_classes)

# %% wrong confusion_matrix transposed+repeats-counted-once: TWO rows are the predicted classes; and an indexed += counts repeated pairs once
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros((num_classes, num_classes), dtype=torch.int64)
    C[predicted, y] += 1
    return C

# %% right worst_mistakes: a dictionary from row to loss, sorted in plain Python
def worst_mistakes(scores, y, k):
    badness = {}
    for i, (row, label) in enumerate(zip(scores, y)):
        if row.argmax() != label:
            badness[i] = (row.logsumexp(0) - row[label]).item()
    return sorted(badness, key=badness.get, reverse=True)[:k]

# %% wrong worst_mistakes ranks-by-confidence: ranks by the confidence in the wrong guess, not by the loss
def worst_mistakes(scores, y, k):
    sure, guess = scores.softmax(1).max(1)
    order = sure.argsort(descending=True)
    return order[(guess != y)[order]][:k]

# %% wrong worst_mistakes filtered-too-late: cuts to k before leaving out the right answers
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction="none")
    top = (-loss).argsort()[:k].tolist()
    return [i for i in top if scores[i].argmax() != y[i]]

# %% wrong worst_mistakes wrong-ranking: the last k of an ascending sort, so the worst comes last
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction="none")
    idx = torch.where(scores.argmax(1) != y)[0]
    return idx[loss[idx].argsort()][-k:]

# %% wrong worst_mistakes right-ones-fill-up: zeroes the loss of the right answers, which fill up the list when mistakes are few
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction="none")
    loss = loss * (scores.argmax(1) != y)
    _, order = torch.sort(loss, descending=True)
    return order[0:k]

# %% wrong worst_mistakes positions-among-mistakes+ranks-by-raw-score: TWO returns positions among the mistakes; and ranks by the true class's raw score
def worst_mistakes(scores, y, k):
    bad = scores.argmax(1) != y
    true_score = scores[torch.arange(len(y)), y]
    return true_score[bad].argsort()[:k]

# %% right polynomial_features: running product along repeated columns
def polynomial_features(x, degree):
    return x.repeat(1, degree).cumprod(dim=1)

# %% wrong polynomial_features highest-first: highest power first, as in MATLAB's polyfit
def polynomial_features(x, degree):
    return torch.hstack([x**p for p in range(degree, 0, -1)])

# %% wrong polynomial_features squared-each-time: squares the previous column each time
def polynomial_features(x, degree):
    cols = [x]
    while len(cols) < degree:
        cols.append(cols[-1] * cols[-1])
    return torch.cat(cols, 1)

# %% wrong polynomial_features dtype: the preallocated matrix is always float32
def polynomial_features(x, degree):
    P = torch.zeros(len(x), degree)
    for j in range(1, degree + 1):
        P[:, j - 1] = x[:, 0] ** j
    return P

# %% wrong polynomial_features powers-jumbled: stacks the powers end to end and reshapes, as if column-major
def polynomial_features(x, degree):
    long_vector = torch.cat([x.pow(p + 1) for p in range(degree)])
    return long_vector.reshape(len(x), degree)

# %% wrong polynomial_features powers-from-zero+dtype: TWO powers run from 0 to degree - 1; and the result is forced to float32
def polynomial_features(x, degree):
    return torch.pow(x, torch.arange(degree)).float()

# %% right bias_and_variance: point by point with the statistics module
def bias_and_variance(predictions, truth):
    import statistics

    columns = predictions.T.tolist()
    b2 = [(statistics.fmean(col) - t) ** 2 for col, t in zip(columns, truth.tolist())]
    v = [statistics.pvariance(col) for col in columns]
    return statistics.fmean(b2), statistics.fmean(v)

# %% wrong bias_and_variance squared-too-late: averages over the points before squaring the bias
def bias_and_variance(predictions, truth):
    fbar = predictions.mean(0)
    bias = (fbar - truth).mean()
    return bias**2, ((predictions - fbar) ** 2).mean()

# %% wrong bias_and_variance variance-over-points: the variance is taken about the grand mean, as np.var does
def bias_and_variance(predictions, truth):
    P, t = predictions.numpy(), truth.numpy()
    return float(((P.mean(axis=0) - t) ** 2).mean()), float(P.var())

# %% wrong bias_and_variance whole-error: the spread is measured from the truth, not from the mean prediction
def bias_and_variance(predictions, truth):
    miss = predictions - truth
    return miss.mean(0).square().mean().item(), miss.square().mean(0).mean().item()

# %% wrong bias_and_variance function-scope: averages the standard deviations and squares afterwards
def bias_and_variance(predictions, truth):
    sd, mu = torch.std_mean(predictions, dim=0, correction=0)
    return F.mse_loss(mu, truth), sd.mean() ** 2

# %% wrong bias_and_variance bias-not-squared+sample-variance: TWO the bias is an absolute value, not a square; and the variance divides by runs - 1
def bias_and_variance(predictions, truth):
    bias = (predictions.mean(dim=0) - truth).abs().mean()
    variance = predictions.var(dim=0).mean()
    return bias.item(), variance.item()

# %% right validation_split: R habit, a logical vector from a sample without replacement
def validation_split(X, y, num_valid):
    held = torch.rand(len(X)).argsort() < num_valid
    return X[~held], y[~held], X[held], y[held]

# %% wrong validation_split negative-index: R's negative indexing, meant to drop the validation rows
def validation_split(X, y, num_valid):
    idx = torch.randperm(len(X))[:num_valid]
    return X[-idx], y[-idx], X[idx], y[idx]

# %% wrong validation_split size-left-to-chance: a coin for each row, so the size is only right on average
def validation_split(X, y, num_valid):
    n = X.shape[0]
    valid = torch.rand(n) < num_valid / n
    return X[~valid], y[~valid], X[valid], y[valid]

# %% wrong validation_split neighbours-held-out: a block of neighbouring rows at a random place
def validation_split(X, y, num_valid):
    start = int(torch.randint(len(X) - num_valid + 1, (1,)))
    stop = start + num_valid
    return torch.cat([X[:start], X[stop:]]), torch.cat([y[:start], y[stop:]]), X[start:stop], y[start:stop]

# %% wrong validation_split labels-reshaped: glues y to X to shuffle, which loses the dtype and the flat shape of y
def validation_split(X, y, num_valid):
    frame = torch.column_stack([X, y])
    frame = frame[torch.randperm(len(frame))]
    valid, train = frame[:num_valid], frame[num_valid:]
    return train[:, :-1], train[:, -1:], valid[:, :-1], valid[:, -1:]

# %% wrong validation_split order-of-results+fixed-seed: TWO a fixed seed gives the same split each time; and returns in scikit-learn's order
def validation_split(X, y, num_valid):
    rng = torch.Generator().manual_seed(42)
    order = torch.randperm(len(X), generator=rng)
    va, tr = order[:num_valid], order[num_valid:]
    return X[tr], X[va], y[tr], y[va]

# %% right k_fold_rows: R habit, a shuffled vector of fold labels
def k_fold_rows(n, k):
    fold_id = torch.randperm(n) % k
    rows = torch.arange(n)
    return [(rows[fold_id != j], rows[fold_id == j]) for j in range(k)]

# %% wrong k_fold_rows sizes-left-to-chance: each row draws its fold independently, so the sizes are uneven
def k_fold_rows(n, k):
    fold_id = torch.randint(0, k, (n,))
    return [(torch.where(fold_id != j)[0], torch.where(fold_id == j)[0]) for j in range(k)]

# %% wrong k_fold_rows folds-drawn-apart: reshuffles for each fold, so the folds overlap
def k_fold_rows(n, k):
    def one_pair(j):
        parts = torch.randperm(n).tensor_split(k)
        return torch.cat(parts[:j] + parts[j + 1:]), parts[j]

    return list(map(one_pair, range(k)))

# %% wrong k_fold_rows remainder-in-one-fold: the last fold takes the whole remainder
def k_fold_rows(n, k):
    order = torch.randperm(n)
    edges = [j * (n // k) for j in range(k)] + [n]
    return [(torch.cat([order[:a], order[b:]]), order[a:b]) for a, b in zip(edges, edges[1:])]

# %% wrong k_fold_rows other-order: the training rows are taken from the unshuffled numbers, so they overlap the fold
def k_fold_rows(n, k):
    shuffled = torch.randperm(n)
    pairs = []
    for j in range(k):
        keep = [i for i in range(n) if i % k != j]
        pairs.append((torch.tensor(keep), shuffled[j::k]))
    return pairs

# %% wrong k_fold_rows pair-swapped+not-shuffled: TWO never shuffles; and each pair has the validation rows first
def k_fold_rows(n, k):
    result = []
    for j in range(k):
        valid = list(range(j, n, k))
        train = sorted(set(range(n)) - set(valid))
        result.append((torch.tensor(valid), torch.tensor(train)))
    return result

# %% right cross_validate: joins the out-of-fold residuals and takes one inner product
def cross_validate(fit, X, y, folds):
    r = torch.vstack([y[va] - fit(X[tr], y[tr])(X[va]) for tr, va in folds])
    return (r.T @ r).item() / len(r)

# %% wrong cross_validate weighted-by-training: weights each fold's error by the size of its training part
def cross_validate(fit, X, y, folds):
    errs = [error_of(fit(X[tr], y[tr]), X[va], y[va]) for tr, va in folds]
    weights = [len(tr) for tr, va in folds]
    return sum(e * w for e, w in zip(errs, weights)) / sum(weights)

# %% wrong cross_validate order-lost: compares predictions in fold order with labels in the original order
def cross_validate(fit, X, y, folds):
    preds = []
    for tr, va in folds:
        model = fit(X[tr], y[tr])
        preds.append(model(X[va]))
    return F.mse_loss(torch.cat(preds), y).item()

# %% wrong cross_validate fixed-function: ignores the function it is given and always calls fit_linear
def cross_validate(fit, X, y, folds):
    sse = 0.0
    for tr, va in folds:
        sse += len(va) * error_of(fit_linear(X[tr], y[tr]), X[va], y[va])
    return sse / len(y)

# %% wrong cross_validate broadcast: a flat vector of predictions is broadcast against the column y
def cross_validate(fit, X, y, folds):
    yhat = torch.zeros(len(y), dtype=y.dtype)
    for tr, va in folds:
        yhat[va] = fit(X[tr], y[tr])(X[va]).flatten()
    return ((yhat - y) ** 2).mean().item()

# %% wrong cross_validate fitted-on-all+halved: TWO fits once on all the rows; and halves the squared error
def cross_validate(fit, X, y, folds):
    model = fit(X, y)
    total = 0.0
    for _, va in folds:
        total += (0.5 * (model(X[va]) - y[va]) ** 2).sum().item()
    return total / len(X)

# %% right gaussian_prior_steps: works with the variance, and lets SymPy read off lambda
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    half, v = sympy.Rational(1, 2), tau**2
    density = sympy.exp(-half * w**2 / v) / (tau * sympy.sqrt(2 * sympy.pi))
    minus_log = half * (d * sympy.log(2 * sympy.pi * v) + Q / v)
    target = n * L / sigma**2 + half * Q / v
    return density, minus_log, target, 2 * target.diff(Q) / target.diff(L)

# %% wrong gaussian_prior_steps constant-not-d-times: the normalising constant is counted once, not d times
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    pen = Q / (2 * tau**2)
    return sympy.exp(-w**2 / (2 * tau**2)) / c, sympy.log(c) + pen, n * L / sigma**2 + pen, sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps half-twice: halves the likelihood term again, although L has its half
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    step1 = sympy.exp(-w**2 / (2 * tau**2)) / c
    step2 = d * sympy.log(c) + Q / (2 * tau**2)
    step3 = n * L / (2 * sigma**2) + Q / (2 * tau**2)
    step4 = 2 * sigma**2 / (n * tau**2)
    return step1, step2, step3, step4

# %% wrong gaussian_prior_steps brackets: missing brackets in the exponent multiply by tau squared
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    return (
        1 / (tau * sympy.sqrt(2 * sympy.pi)) * sympy.exp(-w**2 / 2 * tau**2),
        d * sympy.log(tau * sympy.sqrt(2 * sympy.pi)) + Q / (2 * tau**2),
        n / sigma**2 * L + Q / (2 * tau**2),
        sigma**2 / (n * tau**2),
    )

# %% wrong gaussian_prior_steps not-rescaled: reads lambda from the penalty without dividing by the factor of L
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    prior = sympy.exp(-(w / tau) ** 2 / 2) / sympy.sqrt(2 * sympy.pi) / tau
    nlp = d * sympy.log(tau) + d * sympy.log(2 * sympy.pi) / 2 + Q / tau**2 / 2
    objective = L * n / sigma**2 + Q / tau**2 / 2
    return [prior, nlp, objective, 1 / tau**2]

# %% wrong gaussian_prior_steps constant-incomplete+upside-down: TWO step 2 drops the 2 pi term; and lambda is upside down
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    one = sympy.exp(-w**2 / (2 * tau**2)) / (tau * sympy.sqrt(2 * sympy.pi))
    two = d * sympy.log(tau) + Q / (2 * tau**2)
    three = n * L / sigma**2 + Q / (2 * tau**2)
    return one, two, three, n * tau**2 / sigma**2

# %% right penalised_loss: MATLAB-like inner products, with the half taken out
def penalised_loss(X, y, w, b, decay):
    r = X @ w + b - y
    J = (r.T @ r / X.shape[0] + decay * (w.T @ w)) / 2
    return J.squeeze()

# %% wrong penalised_loss penalty-averaged: divides the penalty by n too, as another course does
def penalised_loss(X, y, w, b, decay):
    m = len(y)
    return (torch.sum((X @ w + b - y) ** 2) + decay * torch.sum(w**2)) / (2 * m)

# %% wrong penalised_loss off-by-one: skips the first weight, as if it were the intercept
def penalised_loss(X, y, w, b, decay):
    fit = F.mse_loss(X @ w + b, y) / 2
    return fit + decay / 2 * w[1:].square().sum()

# %% wrong penalised_loss penalty-untracked: the penalty is a Python number, so it has no gradient
def penalised_loss(X, y, w, b, decay):
    Q = sum(v * v for v in w.flatten().tolist())
    return 0.5 * ((X @ w + b - y) ** 2).mean() + 0.5 * decay * Q

# %% wrong penalised_loss square-of-sum: squares the sum of the weights instead of summing the squares
def penalised_loss(X, y, w, b, decay):
    e = y - (X.mm(w) + b)
    return torch.mean(e**2) / 2 + decay / 2 * torch.sum(w) ** 2

# %% wrong penalised_loss half-missing+not-squared: TWO the data loss has no half; and the norm is not squared
def penalised_loss(X, y, w, b, decay):
    return nn.MSELoss()(X @ w + b, y) + decay / 2 * torch.linalg.norm(w)

# %% right ridge_solution: centres the data and shrinks the singular values
def ridge_solution(X, y, decay):
    xbar, ybar = X.mean(0), y.mean(0)
    U, s, Vh = torch.linalg.svd(X - xbar, full_matrices=False)
    shrink = s / (s**2 + len(X) * decay)
    w = Vh.T @ (shrink[:, None] * (U.T @ (y - ybar)))
    return w, ybar - xbar @ w

# %% wrong ridge_solution wrong-entry-free: the ones come first, but the last diagonal entry is the one set to zero
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.hstack([X.new_ones(n, 1), X])
    D = torch.eye(d + 1, dtype=X.dtype)
    D[-1, -1] = 0
    beta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return beta[1:], beta[0]

# %% wrong ridge_solution mean-as-bias: centres, but returns the mean label as the bias
def ridge_solution(X, y, decay):
    n, d = X.shape
    Xc, yc = X - X.mean(0), y - y.mean()
    w = torch.linalg.solve(Xc.T @ Xc / n + decay * torch.eye(d, dtype=X.dtype), Xc.T @ yc / n)
    return w, y.mean(0)

# %% wrong ridge_solution added-to-every-row: D is a vector, which is broadcast onto every row
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = F.pad(X, (0, 1), value=1.0)
    D = torch.tensor([1.0] * d + [0.0], dtype=X.dtype)
    theta = torch.linalg.pinv(A.T @ A + n * decay * D) @ A.T @ y
    return theta[:d], theta[d]

# %% wrong ridge_solution missing-root: the extra rows for least squares lack the square root
def ridge_solution(X, y, decay):
    n, d = X.shape
    top = torch.cat([X, X.new_ones(n, 1)], 1)
    bottom = n * decay * torch.eye(d, d + 1, dtype=X.dtype)
    rhs = torch.cat([y, y.new_zeros(d, 1)])
    theta = torch.linalg.lstsq(torch.cat([top, bottom]), rhs).solution
    return theta[:-1], theta[-1]

# %% wrong ridge_solution bias-decays+no-n: TWO leaves out the factor n; and penalises the bias
def ridge_solution(X, y, decay):
    A = torch.column_stack([X, torch.ones_like(y)])
    I = torch.eye(A.shape[1], dtype=A.dtype)
    theta = torch.inverse(A.T @ A + decay * I) @ (A.T @ y)
    return theta[:-1], theta[-1]

# %% right decaying_sgd: one group for each parameter, told apart by their dimensions
def decaying_sgd(net, lr, decay):
    groups = [dict(params=[p], weight_decay=decay * (p.ndim == 2)) for p in net.parameters()]
    return torch.optim.SGD(groups, lr=lr)

# %% wrong decaying_sgd bias-decays: the bias group inherits the optimiser's default decay
def decaying_sgd(net, lr, decay):
    named = dict(net.named_parameters())
    W = [named[key] for key in named if "weight" in key]
    B = [named[key] for key in named if "bias" in key]
    return torch.optim.SGD([{"params": W}, {"params": B}], lr=lr, weight_decay=decay)

# %% right decaying_sgd: weights and biases alternate (written as wrong, before the text promised each layer a bias)
def decaying_sgd(net, lr, decay):
    ps = list(net.parameters())
    return torch.optim.SGD([{"params": ps[0::2], "weight_decay": decay}, {"params": ps[1::2]}], lr=lr)

# %% wrong decaying_sgd no-decay: the option is called decay, and is silently ignored
def decaying_sgd(net, lr, decay):
    groups = []
    for name, p in net.named_parameters():
        groups.append({"params": [p], "decay": 0 if name.endswith("bias") else decay})
    return torch.optim.SGD(groups, lr=lr)

# %% wrong decaying_sgd parameter-left-out: the generator is used up by the first list, so the biases are never trained
def decaying_sgd(net, lr, decay):
    pairs = net.named_parameters()
    weights = [p for name, p in pairs if name.endswith("weight")]
    biases = [p for name, p in pairs if name.endswith("bias")]
    return torch.optim.SGD([{"params": weights, "weight_decay": decay}, {"params": biases}], lr=lr)

# %% wrong decaying_sgd decay-rescaled+whole-text: TWO compares the whole name with "bias", so nested biases decay; and multiplies the decay by lr
def decaying_sgd(net, lr, decay):
    plain, shrunk = [], []
    for name, p in net.named_parameters():
        (plain if name == "bias" else shrunk).append(p)
    return torch.optim.SGD([{"params": shrunk, "weight_decay": lr * decay}, {"params": plain}], lr=lr)

# %% right NoisyLinear: old-style super, and a helper method that draws the noise
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super(NoisyLinear, self).__init__()
        self.add_module("linear", nn.Linear(in_features=num_inputs, out_features=num_outputs))
        self.sd = float(noise)

    def jitter(self, X):
        return X.new_empty(X.shape).normal_() * self.sd if self.training else 0

    def forward(self, X):
        return self.linear(X + self.jitter(X))

# %% wrong NoisyLinear noise-when-evaluating: tests the method train, which is always true
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.train:
            return self.linear(X + torch.normal(0.0, self.noise, X.shape))
        return self.linear(X)

# %% wrong NoisyLinear noise-shared: one noise vector is shared by all the rows
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.d, self.s = num_inputs, noise
        self.linear = nn.Linear(num_inputs, num_outputs)

    def forward(self, X):
        eps = self.s * torch.randn(self.d) if self.training else 0
        return self.linear(X + eps)

# %% wrong NoisyLinear changes-input: adds the noise in place, changing the caller's data
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        noisy = X[:]
        if self.training:
            noisy += self.noise * torch.randn(*X.shape)
        return self.linear(noisy)

# %% wrong NoisyLinear noise-squared: gives the variance where the standard deviation belongs
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.sigma2 = noise**2

    def forward(self, X):
        if not self.training:
            return self.linear(X)
        return self.linear(X + torch.normal(0.0, self.sigma2, size=X.shape))

# %% wrong NoisyLinear noise-on-outputs+uniform-noise: TWO the noise is uniform, not normal; and it is added to the output
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        out = self.linear(X)
        if self.training:
            out = out + self.noise * torch.rand_like(out)
        return out

# %% right predictions_of: remembers the flag of every part and puts each back in a finally
def predictions_of(net, X):
    flags = [(part, part.training) for part in net.modules()]
    try:
        with torch.set_grad_enabled(False):
            return net.train(False)(X)
    finally:
        for part, flag in flags:
            part.training = flag

# %% wrong predictions_of outer-mode-only: sets the attribute on the outer module only
def predictions_of(net, X):
    old = net.training
    net.training = False
    with torch.no_grad():
        out = net(X)
    net.training = old
    return out

# %% wrong predictions_of mode-not-restored: assumes that assignment copies the network, so it stays in evaluation mode
def predictions_of(net, X):
    temp = net
    temp.eval()
    with torch.no_grad():
        yhat = temp(X)
    return yhat

# %% wrong predictions_of recording: the early return for a network in evaluation mode lets autograd record
def predictions_of(net, X):
    if not net.training:
        return net(X)
    net.eval()
    with torch.no_grad():
        result = net(X)
    net.train()
    return result

# %% wrong predictions_of layers-not-restored: restores only the outer flag, the parts stay in evaluation mode
def predictions_of(net, X):
    mode = net.training
    net.eval()
    with torch.no_grad():
        result = net(X)
    net.training = mode
    return result

# %% wrong predictions_of recording+mode-not-restored: TWO no_grad is called without with; and always ends in training mode
def predictions_of(net, X):
    net.eval()
    torch.no_grad()
    result = net(X)
    net.train()
    return result

# %% right stop_early: keeps every snapshot, and finds the best by position
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, states = [], []
    while len(errors) < max_epochs:
        train_epoch()
        errors.append(valid_error())
        states.append({key: value.clone() for key, value in net.state_dict().items()})
        if min(errors) not in errors[:-patience]:
            continue
        break
    if errors:
        net.load_state_dict(states[errors.index(min(errors))])
    return errors

# %% wrong stop_early keeps-last: rebinds net to the saved copy, so the caller's network is not restored
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errs, best, best_at = [], float("inf"), 0
    for epoch in range(max_epochs):
        train_epoch()
        errs.append(valid_error())
        if errs[-1] < best:
            best, best_at, best_net = errs[-1], epoch, copy.deepcopy(net)
        if epoch - best_at >= patience:
            break
    net = best_net
    return errs

# %% wrong stop_early count-not-reset: the patience is not renewed after an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    log, lowest, lives = [], float("inf"), patience
    while lives > 0 and len(log) < max_epochs:
        train_epoch()
        e = valid_error()
        log.append(e)
        if e < lowest:
            lowest, saved = e, copy.deepcopy(net.state_dict())
        else:
            lives -= 1
    net.load_state_dict(saved)
    return log

# %% wrong stop_early snapshot-too-early: takes the snapshot before the epoch's training
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, states = [], []
    for epoch in range(max_epochs):
        states.append(copy.deepcopy(net.state_dict()))
        train_epoch()
        errors.append(valid_error())
        best = errors.index(min(errors))
        if epoch - best == patience:
            break
    net.load_state_dict(states[best])
    return errors

# %% wrong stop_early list-ends-at-best: returns the errors only up to the best epoch
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    curve, best = [], 0
    for t in range(max_epochs):
        train_epoch()
        curve.append(valid_error())
        if t == 0 or curve[t] < curve[best]:
            best, state = t, copy.deepcopy(net.state_dict())
        elif t - best >= patience:
            break
    net.load_state_dict(state)
    return curve[: best + 1]

# %% wrong stop_early keeps-last+tie-counts-as-better: TWO a tie counts as an improvement; and the snapshot is a shallow copy
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, waited = [], 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] == min(errors):
            waited, saved = 0, net.state_dict().copy()
        else:
            waited += 1
        if waited == patience:
            break
    net.load_state_dict(saved)
    return errors

# %% right best_classifier: statistician's ridge on indicator columns, its decay chosen by generalised cross-validation
def best_classifier(X, y):
    n = len(X)
    mu = X.mean(0)
    Y = F.one_hot(y, 10).float()
    level = Y.mean(0)
    U, s, Vh = torch.linalg.svd(X - mu, full_matrices=False)
    UY = U.T @ (Y - level)

    def gcv(lam):
        h = s**2 / (s**2 + n * lam)
        rss = (Y - level - U @ (h[:, None] * UY)).square().sum()
        return (rss / (n - 1 - h.sum()) ** 2).item()

    lam = min([0.03, 0.06, 0.1, 0.15, 0.2, 0.3, 0.5, 1.0], key=gcv)
    W = Vh.T @ ((s / (s**2 + n * lam))[:, None] * UY)
    return lambda rows: (rows - mu) @ W + level

# %% wrong best_classifier depends-on-batch: centres new rows by their own mean, not by the fixed training mean
def best_classifier(X, y):
    net = nn.Linear(784, 10)
    opt = decaying_sgd(net, 0.1, 0.03)
    Z = X - X.mean(0)
    for _ in range(20):
        for rows in torch.randperm(len(Z)).split(100):
            opt.zero_grad()
            F.cross_entropy(net(Z[rows]), y[rows]).backward()
            opt.step()
    return lambda new: net(new - new.mean(0))

# %% wrong best_classifier: chooses the decay by the training error, so the weakest wins [effect overfits]
def best_classifier(X, y):
    mu = X.mean(0)
    Z, Y = X - mu, F.one_hot(y, 10).float() - 0.1
    G, R = Z.T @ Z, Z.T @ Y
    fits = [torch.linalg.solve(G + len(X) * lam * torch.eye(784), R) for lam in (1e-4, 1e-3, 1e-2, 0.1, 1.0)]
    W = min(fits, key=lambda W: F.mse_loss(Z @ W, Y).item())
    return lambda rows: (rows - mu) @ W

# %% wrong best_classifier divides-by-zero: divides by each pixel's standard deviation, which is zero for some
def best_classifier(X, y):
    net = nn.Sequential(Standardise(X), nn.Linear(784, 10))
    opt = decaying_sgd(net, 0.1, 0.03)
    for _ in range(15):
        for rows in torch.randperm(len(X)).split(100):
            opt.zero_grad()
            F.cross_entropy(net(X[rows]), y[rows]).backward()
            opt.step()
    return net

# %% wrong best_classifier global-variable: trains on the notebook's practice data instead of its arguments
def best_classifier(X, y):
    mean_image = practice_X.mean(0)
    layer = nn.Linear(784, 10)
    opt = decaying_sgd(layer, 0.1, 0.03)
    for step in range(200):
        opt.zero_grad()
        F.cross_entropy(layer(practice_X - mean_image), practice_y).backward()
        opt.step()

    def classify(rows):
        return layer(rows - mean_image)

    return classify

# %% wrong best_classifier classes-for-scores: TWO has a hidden ReLU layer, so is not linear; and returns class indices, not scores
def best_classifier(X, y):
    mu = X.mean(0)
    net = nn.Sequential(nn.Linear(784, 32), nn.ReLU(), nn.Linear(32, 10))
    opt = decaying_sgd(net, 0.1, 0.01)
    for _ in range(20):
        for rows in torch.randperm(len(X)).split(100):
            opt.zero_grad()
            F.cross_entropy(net(X[rows] - mu), y[rows]).backward()
            opt.step()
    return lambda new: net(new - mu).argmax(1)

# %% right laplace_likelihood_steps: puts in the mean residual, and lets SymPy solve for the scale
def laplace_likelihood_steps(a, s, n, A):
    single = sympy.log(2) + sympy.log(s) + a / s
    whole = sympy.expand(n * single.subs(a, A / n))
    return [single, whole, sympy.solve(whole.diff(s), s)[0]]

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

# %% right absolute_loss: positive part plus negative part
def absolute_loss(y_hat, y):
    r = y_hat - y.reshape_as(y_hat)
    return r.relu() + (-r).relu()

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

# %% wrong absolute_loss reduced: TWO the root of the square has a nan gradient at zero; and returns the mean
def absolute_loss(y_hat, y):
    diff = y_hat - y.reshape(y_hat.shape)
    return torch.sqrt(diff * diff).mean()

# %% right best_constant: tries every label as the constant
def best_constant(y):
    labels = y.tolist()
    return min(labels, key=lambda c: sum(abs(c - v) for v in labels))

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

# %% right logistic_steps: the odds, and the loss in its softplus form
def logistic_steps(o, p, y):
    odds = sympy.exp(o)
    loss = sympy.log(1 + odds) - y * o
    return odds / (1 + odds), y * p + (1 - y) * (1 - p), loss, loss.diff(o)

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

# %% right sigmoid: one quotient whose exponents are never positive
def sigmoid(o):
    return o.clamp(max=0).exp() / (1 + (-o.abs()).exp())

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

# %% wrong sigmoid tensor-as-condition: a Python if on the whole tensor
def sigmoid(o):
    if o >= 0:
        return 1 / (1 + torch.exp(-o))
    return torch.exp(o) / (1 + torch.exp(o))

# %% wrong sigmoid probability-of-no: TWO no minus in the exponent; and flattens the result
def sigmoid(o):
    values = [1 / (1 + torch.exp(v)) for v in o.flatten()]
    return torch.stack(values)

# %% right logistic_loss: logsumexp over two stacked scores, with the sign set by the label
def logistic_loss(o, y):
    against = (1 - 2 * y) * o
    return torch.stack([torch.zeros_like(o), against]).logsumexp(dim=0)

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

# %% right decide: a table of both expected costs, and the cheaper one's index
def decide(p, false_alarm_cost, miss_cost):
    if_no, if_yes = p * miss_cost, (1 - p) * false_alarm_cost
    return torch.stack([if_no, if_yes]).argmin(dim=0)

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

# %% right cheapest_actions: one weighted sum for each action
def cheapest_actions(P, costs):
    per_action = [(P * column).sum(1) for column in costs.unbind(1)]
    return torch.stack(per_action).min(0).indices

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

# %% wrong cheapest_actions largest-or-smallest+extra-term: TWO takes the highest expected cost; and numbers the actions from 1
def cheapest_actions(P, costs):
    _, idx = torch.max(P.mm(costs), 1)
    return idx + 1

# %% right laplace_prior_steps: names the two coefficients and takes their ratio
def laplace_prior_steps(tau, B, sigma, n, L):
    coef = {L: n * sigma**-2, B: tau**-1}
    return sum(symbol * c for symbol, c in coef.items()), coef[B] / coef[L]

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

# %% right soft_threshold: z minus its clipped self
def soft_threshold(z, t):
    return z - z.clip(-t, t)

# %% wrong soft_threshold tested-after-shrinking: the masks are taken from the changing result, so shrunk values are zeroed too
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

# %% right lasso_step: one stacked parameter vector with a design matrix
def lasso_step(X, y, w, b, lr, strength):
    A = torch.hstack([torch.ones_like(y), X])
    theta = torch.vstack([b, w])
    theta = theta + lr / len(A) * A.T @ (y - A @ theta)
    return soft_threshold(theta[1:], lr * strength), theta[0]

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

# %% right merge_layers: homogeneous coordinates, one product for weights and bias
def merge_layers(W1, b1, W2, b2):
    M = torch.vstack([W1, b1]) @ W2
    return M[:-1], M[-1] + b2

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

# %% right fill_missing: plain Python rows
def fill_missing(values, train_values):
    from math import isnan

    known = [v for v in train_values.tolist() if not isnan(v)]
    average = sum(known) / len(known)
    rows = [(average, 1) if isnan(v) else (v, 0) for v in values.tolist()]
    return torch.tensor(rows, dtype=torch.float32).reshape(-1, 2)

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

# %% right encode_categories: looks up rows of an identity matrix with a spare row of zeros
def encode_categories(words, train_words):
    levels = {word: i for i, word in enumerate(sorted(set(train_words)))}
    k = len(levels)
    codes = torch.tensor([levels.get(word, k) for word in words], dtype=torch.long)
    return torch.eye(k + 1, k, dtype=torch.float32)[codes]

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

# %% right log_error: the norm of the log ratios, over the root of n
def log_error(predicted, prices):
    ratios = predicted.reshape(-1) / prices
    return (torch.linalg.vector_norm(ratios.log()) / len(prices) ** 0.5).item()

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

# %% right flatten_images: looks each byte up in a table of 256 values
def flatten_images(images):
    table = torch.arange(256, dtype=torch.float32) / 255
    return table[images.flatten(1).long()]

# %% wrong flatten_images scale-depends-on-data: min-max scaling by the batch's own range
def flatten_images(images):
    rows = images.flatten(1).float()
    return (rows - rows.min()) / (rows.max() - rows.min())

# %% wrong flatten_images shifted: a tutorial's normalisation, to between -1 and 1
def flatten_images(images):
    rows = images.reshape(len(images), -1).float() / 255
    return (rows - 0.5) / 0.5

# %% wrong flatten_images wrong-size: assumes square images
def flatten_images(images):
    side = images.shape[-1]
    return images.reshape(-1, side * side).float() / 255

# %% wrong flatten_images dtype: Python's float as the dtype gives float64
def flatten_images(images):
    return images.to(float).flatten(start_dim=1) / 255

# %% wrong flatten_images images-merged+divides-by-256: TWO divides by 256; and flattens the batch dimension too
def flatten_images(images):
    return torch.flatten(images).float() / 256

# %% right class_scores: einsum, with the bias as an extra row of W
def class_scores(X, W, b):
    padded = torch.cat([X, X.new_ones(len(X), 1)], 1)
    return torch.einsum("nd,dq->nq", padded, torch.vstack([W, b]))

# %% wrong class_scores probabilities-for-scores: returns log-probabilities
def class_scores(X, W, b):
    return F.log_softmax(X @ W + b, dim=1)

# %% wrong class_scores transpose-misplaced: transposes W as nn.Linear does
def class_scores(X, W, b):
    return X.mm(W.t()) + b

# %% wrong class_scores extra-operation: puts a ReLU on the scores
def class_scores(X, W, b):
    return torch.relu(torch.matmul(X, W) + b)

# %% wrong class_scores cuts-gradient: wrapping in torch.tensor cuts the graph
def class_scores(X, W, b):
    scores = X @ W + b
    return torch.tensor(scores, dtype=X.dtype)

# %% wrong class_scores probabilities-for-scores+no-bias: TWO leaves out the bias; and applies softmax
def class_scores(X, W, b):
    return torch.softmax(X.reshape(-1, W.shape[0]) @ W, dim=1)

# %% right first_loss: measures it on a row of equal scores
def first_loss(num_classes):
    scores = torch.full((num_classes,), 3.0, dtype=torch.float64)
    return (scores.logsumexp(0) - scores[0]).item()

# %% wrong first_loss log-base: logarithm to base 10
def first_loss(num_classes):
    return -math.log10(1 / num_classes)

# %% wrong first_loss every-class-counted: a single term of the entropy, weighted by p
def first_loss(num_classes):
    p = 1 / num_classes
    return -p * math.log(p)

# %% wrong first_loss probability-for-loss: the error rate of a random guess in place of the loss
def first_loss(num_classes):
    return 1 - 1 / num_classes

# %% wrong first_loss not-a-tensor: torch.log on a Python number
def first_loss(num_classes):
    return -torch.log(1 / num_classes).item()

# %% wrong first_loss sign+log-base: TWO the minus sign is missing; and the logarithm is to base 2
def first_loss(num_classes):
    return math.log2(1 / num_classes)

# %% right accuracy: all the rows less the mistakes, by topk
def accuracy(y_hat, y):
    return len(y) - torch.count_nonzero(y_hat.topk(1, dim=1).indices[:, 0] - y)

# %% wrong accuracy half-as-threshold: right means a probability above one half
def accuracy(y_hat, y):
    return (y_hat[range(len(y)), y] > 0.5).sum().item()

# %% wrong accuracy broadcast: keepdim makes the comparison broadcast to n by n
def accuracy(y_hat, y):
    pred = y_hat.argmax(dim=1, keepdim=True)
    return pred.eq(y).sum().item()

# %% wrong accuracy values-or-positions: takes the values of max and not its indices
def accuracy(y_hat, y):
    predicted, _ = torch.max(y_hat, 1)
    return (predicted == y).sum().item()

# %% wrong accuracy counts-all: len of the mask counts every row
def accuracy(y_hat, y):
    correct = y_hat.argmax(1) == y
    return len(correct)

# %% wrong accuracy: TWO argmin in place of argmax; and returns a percentage
def accuracy(y_hat, y):
    return 100 * (y_hat.argmin(1) == y).sum().item() / len(y)

# %% right evaluate_model: decorator, joins all the scores and measures once
@torch.inference_mode()
def evaluate_model(model, batches):
    scores, labels = map(torch.cat, zip(*[(model(X), y) for X, y in batches]))
    return F.cross_entropy(scores, labels).item(), float(accuracy(scores, labels)) / len(labels)

# %% wrong evaluate_model assumes-a-module: calls eval(), which a plain function lacks
def evaluate_model(model, batches):
    model.eval()
    loss, right, n = 0.0, 0.0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            loss += F.cross_entropy(out, y, reduction="sum").item()
            right += float(accuracy(out, y))
            n += len(y)
    return loss / n, right / n

# %% wrong evaluate_model extra-factor: weights the count of right answers by the batch size again
def evaluate_model(model, batches):
    loss, right, n = 0.0, 0.0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            loss += F.cross_entropy(out, y).item() * len(y)
            right += float(accuracy(out, y)) * len(y)
            n += len(y)
    return loss / n, right / n

# %% wrong evaluate_model graph-recorded: torch.no_grad() as a bare statement does nothing
def evaluate_model(model, batches):
    torch.no_grad()
    loss, right, n = 0.0, 0.0, 0
    for X, y in batches:
        out = model(X)
        loss += F.cross_entropy(out, y).item() * len(y)
        right += float(accuracy(out, y))
        n += len(y)
    return loss / n, right / n

# %% wrong evaluate_model wrong-function: nll_loss on raw scores
def evaluate_model(model, batches):
    loss, right, n = 0.0, 0.0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            loss += F.nll_loss(out, y, reduction="sum").item()
            right += float(accuracy(out, y))
            n += len(y)
    return loss / n, right / n

# %% wrong evaluate_model divided-twice+percentage: TWO adds up mean losses and divides by the examples; and returns the accuracy in percent
def evaluate_model(model, batches):
    loss, right, n = 0.0, 0.0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            loss += F.cross_entropy(out, y).item()
            right += float(accuracy(out, y))
            n += len(y)
    return loss / n, 100 * right / n

# %% right scratch_epoch: autograd.grad of the summed loss, and add_ with alpha
def scratch_epoch(W, b, batches, lr):
    sums, sizes = [], []
    for X, y in batches:
        total = F.cross_entropy(torch.addmm(b, X, W), y, reduction="sum")
        slopes = torch.autograd.grad(total, [W, b])
        with torch.no_grad():
            for tensor, slope in zip([W, b], slopes):
                tensor.add_(slope, alpha=-lr / len(y))
        sums.append(total.item())
        sizes.append(len(y))
    return math.fsum(sums) / sum(sizes)

# %% wrong scratch_epoch gradients-pile-up: clears the gradient of W only
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        loss = F.cross_entropy(X @ W + b, y)
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
            W.grad.zero_()
        total += loss.item() * len(y)
        n += len(y)
    return total / n

# %% wrong scratch_epoch rebinds: rebinds the loop variable, so nothing is updated
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        W.grad = b.grad = None
        loss = F.cross_entropy(X @ W + b, y)
        loss.backward()
        with torch.no_grad():
            for p in (W, b):
                p = p - lr * p.grad
        total += loss.item() * len(y)
        n += len(y)
    return total / n

# %% wrong scratch_epoch belongs-in-loop: the update is outside the loop, one step for the whole epoch
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        loss = F.cross_entropy(X @ W + b, y)
        loss.backward()
        total += loss.item() * len(y)
        n += len(y)
    with torch.no_grad():
        for p in (W, b):
            p -= lr * p.grad
            p.grad.zero_()
    return total / n

# %% wrong scratch_epoch return-in-loop: the return is inside the loop
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        loss = F.cross_entropy(X @ W + b, y)
        loss.backward()
        with torch.no_grad():
            for p in (W, b):
                p -= lr * p.grad
                p.grad.zero_()
        total += loss.item() * len(y)
        n += len(y)
        return total / n

# %% wrong scratch_epoch divided-twice+mean-of-means: TWO divides the step by the batch size again; and averages the batch means without weights
def scratch_epoch(W, b, batches, lr):
    losses = []
    for X, y in batches:
        loss = F.cross_entropy(X @ W + b, y)
        loss.backward()
        with torch.no_grad():
            for p in (W, b):
                p -= lr * p.grad / len(y)
                p.grad.zero_()
        losses.append(loss.item())
    return sum(losses) / len(losses)

# %% right train_classifier: builds the network by add_module, and steps with a closure
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential()
    net.add_module("rows", nn.Flatten())
    net.add_module("scores", nn.Linear(num_inputs, num_classes))
    net.load_state_dict({name: torch.zeros_like(value) for name, value in net.state_dict().items()})
    optimiser = torch.optim.SGD(net.parameters(), lr)
    for X, y in (pair for _ in range(num_epochs) for pair in batches):

        def closure():
            net.zero_grad()
            loss = nn.CrossEntropyLoss()(net(X), y)
            loss.backward()
            return loss

        optimiser.step(closure)
    return net

# %% wrong train_classifier optimiser-options: momentum copied from a tutorial
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    for p in net.parameters():
        nn.init.zeros_(p)
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr, momentum=0.9)
    for epoch in range(num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            criterion(net(X), y).backward()
            optimizer.step()
    return net

# %% wrong train_classifier scaled-again: scales inputs that are scaled already
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    for p in net.parameters():
        nn.init.zeros_(p)
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            criterion(net(flatten_images(X)), y).backward()
            optimizer.step()
    return net

# %% wrong train_classifier parameter-not-held: replaces the parameters after the optimiser was made
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    net[1].weight = nn.Parameter(torch.zeros(num_classes, num_inputs))
    net[1].bias = nn.Parameter(torch.zeros(num_classes))
    for epoch in range(num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            criterion(net(X), y).backward()
            optimizer.step()
    return net

# %% wrong train_classifier no-flatten: flattens in the loop, so the returned network does not
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Linear(num_inputs, num_classes)
    for p in net.parameters():
        nn.init.zeros_(p)
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            criterion(net(X.reshape(-1, num_inputs)), y).backward()
            optimizer.step()
    return net

# %% wrong train_classifier random-start+epoch-missing: TWO the bias keeps its random start; and one epoch too few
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

# %% right repaired_classifier: log_softmax with NLLLoss
def repaired_classifier(net, batches, lr):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        net.zero_grad()
        nn.NLLLoss()(net(flatten_images(pictures)).log_softmax(-1), answers).backward()
        trainer.step()

# %% wrong repaired_classifier gradients-pile-up: moves zero_grad out of the loop
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    trainer.zero_grad()
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float() / 255
        cost = criterion(net(rows), answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier extra-division: scales twice, by flatten_images and by 255
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = flatten_images(pictures) / 255
        cost = criterion(net(rows), answers)
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier softmax-before-loss: changes the softmax's dimension and does not remove it
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float() / 255
        output = net(rows).softmax(dim=0)
        cost = criterion(output, answers)
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: standardises each batch in place of dividing by 255
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        rows = (rows - rows.mean()) / rows.std()
        cost = criterion(net(rows), answers)
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: TWO the pixels are still unscaled; and the loss is summed
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        cost = criterion(net(rows), answers)
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% right confusion_matrix: a sparse tensor whose repeated entries add up
def confusion_matrix(predicted, y, num_classes):
    places = torch.stack([y, predicted]).long()
    ones = torch.ones(len(y), dtype=torch.int64)
    return torch.sparse_coo_tensor(places, ones, (num_classes, num_classes)).to_dense()

# %% wrong confusion_matrix one-row-repeated: the rows are all one and the same list
def confusion_matrix(predicted, y, num_classes):
    counts = [[0] * num_classes] * num_classes
    for true, guess in zip(y.tolist(), predicted.tolist()):
        counts[true][guess] += 1
    return torch.tensor(counts)

# %% wrong confusion_matrix width-from-labels: bincount without minlength
def confusion_matrix(predicted, y, num_classes):
    return torch.bincount(y * num_classes + predicted).reshape(num_classes, num_classes)

# %% wrong confusion_matrix only-mistakes: counts only the mistakes
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes, dtype=torch.long)
    for true, guess in zip(y, predicted):
        if true != guess:
            C[true, guess] += 1
    return C

# %% wrong confusion_matrix wrong-size: loops over the number of classes, not of examples
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes, dtype=torch.long)
    for i in range(num_classes):
        C[y[i], predicted[i]] += 1
    return C

# %% wrong confusion_matrix transposed+repeats-counted-once: TWO rows and columns swapped; and an indexed += counts repeated pairs once
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes, dtype=torch.long)
    C[predicted, y] += 1
    return C

# %% right worst_mistakes: heapq over a generator of rows
def worst_mistakes(scores, y, k):
    import heapq

    mistakes = (i for i in range(len(y)) if scores[i].argmax() != y[i])
    return heapq.nlargest(k, mistakes, key=lambda i: (scores[i].logsumexp(0) - scores[i, y[i]]).item())

# %% wrong worst_mistakes ranks-by-confidence: ranks by the confidence in the wrong guess
def worst_mistakes(scores, y, k):
    confidence, guess = scores.softmax(1).max(1)
    rows = torch.where(guess != y)[0]
    return rows[confidence[rows].argsort(descending=True)][:k]

# %% wrong worst_mistakes filtered-too-late: takes the top k first and filters afterwards
def worst_mistakes(scores, y, k):
    top = F.cross_entropy(scores, y, reduction="none").argsort(descending=True)[:k]
    return top[scores[top].argmax(1) != y[top]]

# %% wrong worst_mistakes right-ones-fill-up: zeroes the right rows' losses, so they fill up a short list
def worst_mistakes(scores, y, k):
    losses = F.cross_entropy(scores, y, reduction="none") * (scores.argmax(1) != y)
    return losses.argsort(descending=True)[:k]

# %% wrong worst_mistakes ranks-by-raw-score: ranks by the true class's raw score
def worst_mistakes(scores, y, k):
    rows = torch.where(scores.argmax(1) != y)[0]
    return rows[scores[rows, y[rows]].argsort()][:k]

# %% wrong worst_mistakes positions-among-mistakes+wrong-ranking: TWO returns places among the mistakes, not rows; and sorts by rising loss
def worst_mistakes(scores, y, k):
    wrong = scores.argmax(1) != y
    losses = F.cross_entropy(scores[wrong], y[wrong], reduction="none")
    return losses.argsort()[:k]

# %% right polynomial_features: a running product along copies of the column
def polynomial_features(x, degree):
    return x.expand(-1, degree).cumprod(dim=1)

# %% wrong polynomial_features extra-division: divides by factorials, as the book does
def polynomial_features(x, degree):
    import math

    return torch.cat([x**i / math.factorial(i) for i in range(1, degree + 1)], dim=1)

# %% wrong polynomial_features squared-each-time: squares the previous column each time
def polynomial_features(x, degree):
    columns = [x]
    for _ in range(degree - 1):
        columns.append(columns[-1] * columns[-1])
    return torch.hstack(columns)

# %% wrong polynomial_features extra-axis: stack adds a third dimension
def polynomial_features(x, degree):
    return torch.stack([x**i for i in range(1, degree + 1)], dim=1)

# %% wrong polynomial_features highest-first: vander gives the highest power first
def polynomial_features(x, degree):
    return torch.vander(x.flatten(), N=degree + 1)[:, :-1]

# %% wrong polynomial_features powers-from-zero+dtype: TWO powers start at 0; and the result is always float32
def polynomial_features(x, degree):
    out = torch.zeros(len(x), degree)
    for i in range(degree):
        out[:, i] = x[:, 0] ** i
    return out

# %% right bias_and_variance: var_mean of the misses
def bias_and_variance(predictions, truth):
    spread, miss = torch.var_mean(predictions - truth, dim=0, correction=0)
    return (miss @ miss).item() / len(truth), spread.mean().item()

# %% wrong bias_and_variance squared-too-late: averages the bias over the points before squaring
def bias_and_variance(predictions, truth):
    mean = predictions.mean(0)
    return (mean - truth).mean() ** 2, ((predictions - mean) ** 2).mean()

# %% wrong bias_and_variance variance-over-points: one variance over all runs and points together
def bias_and_variance(predictions, truth):
    return ((predictions.mean(0) - truth) ** 2).mean(), predictions.var(unbiased=False)

# %% wrong bias_and_variance whole-error: the variance is measured around the truth
def bias_and_variance(predictions, truth):
    return ((predictions.mean(0) - truth) ** 2).mean(), ((predictions - truth) ** 2).mean()

# %% wrong bias_and_variance deviation-for-variance: the standard deviation in place of the variance
def bias_and_variance(predictions, truth):
    return F.mse_loss(predictions.mean(0), truth), predictions.std(0, unbiased=False).mean()

# %% wrong bias_and_variance bias-not-squared+sample-variance: TWO the bias is absolute and not squared; and the variance divides by runs - 1
def bias_and_variance(predictions, truth):
    return (predictions.mean(0) - truth).abs().mean(), predictions.var(0).mean()

# %% right validation_split: a shuffled Boolean mask
def validation_split(X, y, num_valid):
    held = torch.randperm(len(y)) < num_valid
    return X[~held], y[~held], X[held], y[held]

# %% wrong validation_split rows-repeat: draws the validation rows with replacement
def validation_split(X, y, num_valid):
    valid = torch.randint(len(X), (num_valid,))
    keep = torch.ones(len(X), dtype=torch.bool)
    keep[valid] = False
    return X[keep], y[keep], X[valid], y[valid]

# %% wrong validation_split negative-index: ~ on integer indices is not the complement
def validation_split(X, y, num_valid):
    valid = torch.randperm(len(X))[:num_valid]
    return X[~valid], y[~valid], X[valid], y[valid]

# %% wrong validation_split not-shuffled: a fixed seed gives the same split in each call
def validation_split(X, y, num_valid):
    order = torch.randperm(len(X), generator=torch.Generator().manual_seed(42))
    valid, train = order[:num_valid], order[num_valid:]
    return X[train], y[train], X[valid], y[valid]

# %% wrong validation_split size-left-to-chance: each row is drawn by chance, so the size varies
def validation_split(X, y, num_valid):
    held = torch.rand(len(X)) < num_valid / len(X)
    return X[~held], y[~held], X[held], y[held]

# %% wrong validation_split order-of-results+labels-mixed-up: TWO shuffles X but not y; and returns in scikit-learn's order
def validation_split(X, y, num_valid):
    X = X[torch.randperm(len(X))]
    return X[num_valid:], X[:num_valid], y[num_valid:], y[:num_valid]

# %% right k_fold_rows: gives each row a random fold number
def k_fold_rows(n, k):
    fold, rows = torch.randperm(n) % k, torch.arange(n)
    return [(rows[fold != j], rows[fold == j]) for j in range(k)]

# %% wrong k_fold_rows remainder-in-one-fold: the last fold takes the whole remainder
def k_fold_rows(n, k):
    order, size, pairs = torch.randperm(n), n // k, []
    for j in range(k):
        start, end = j * size, n if j == k - 1 else (j + 1) * size
        pairs.append((torch.cat([order[:start], order[end:]]), order[start:end]))
    return pairs

# %% wrong k_fold_rows folds-drawn-apart: shuffles again for every fold
def k_fold_rows(n, k):
    pairs = []
    for j in range(k):
        parts = torch.randperm(n).tensor_split(k)
        pairs.append((torch.cat(parts[:j] + parts[j + 1 :]), parts[j]))
    return pairs

# %% wrong k_fold_rows number-of-folds: split takes the size of a part, not the number of parts
def k_fold_rows(n, k):
    order = torch.randperm(n)
    return [(order[~torch.isin(order, part)], part) for part in order.split(k)]

# %% wrong k_fold_rows other-order: masks shuffled places by row numbers, so training and validation overlap
def k_fold_rows(n, k):
    order, pairs = torch.randperm(n), []
    for valid in order.tensor_split(k):
        keep = torch.ones(n, dtype=torch.bool)
        keep[valid] = False
        pairs.append((order[keep], valid))
    return pairs

# %% wrong k_fold_rows pair-swapped+not-shuffled: TWO no shuffle; and the pair is in the wrong order
def k_fold_rows(n, k):
    parts = torch.arange(n).tensor_split(k)
    return [(parts[j], torch.cat(parts[:j] + parts[j + 1 :])) for j in range(k)]

# %% right cross_validate: fills one column of out-of-fold predictions
def cross_validate(fit, X, y, folds):
    predicted = torch.full_like(y, float("nan"))
    for seen, held in folds:
        predicted[held] = fit(X[seen], y[seen])(X[held]).to(y.dtype)
    return torch.dist(predicted, y).item() ** 2 / len(y)

# %% wrong cross_validate order-lost: compares predictions in fold order with y in its own order
def cross_validate(fit, X, y, folds):
    predictions = [fit(X[train], y[train])(X[valid]) for train, valid in folds]
    return F.mse_loss(torch.cat(predictions), y).item()

# %% wrong cross_validate fixed-function: calls fit_linear and ignores the argument fit
def cross_validate(fit, X, y, folds):
    total = 0.0
    for train, valid in folds:
        model = fit_linear(X[train], y[train])
        total += error_of(model, X[valid], y[valid]) * len(valid)
    return total / len(y)

# %% wrong cross_validate weighted-by-training: weights each fold by the size of its training part
def cross_validate(fit, X, y, folds):
    total, count = 0.0, 0
    for train, valid in folds:
        total += error_of(fit(X[train], y[train]), X[valid], y[valid]) * len(train)
        count += len(train)
    return total / count

# %% wrong cross_validate divided-by-folds: divides the sum of squares by the number of folds
def cross_validate(fit, X, y, folds):
    total = 0.0
    for train, valid in folds:
        total += ((fit(X[train], y[train])(X[valid]) - y[valid]) ** 2).sum().item()
    return total / len(folds)

# %% wrong cross_validate fitted-on-all+halved: TWO fits on all the rows; and keeps chapter 01's half
def cross_validate(fit, X, y, folds):
    total = 0.0
    for train, valid in folds:
        model = fit(X, y)
        total += ((model(X[valid]) - y[valid]) ** 2 / 2).sum().item()
    return total / len(y)

# %% right gaussian_prior_steps: written with the precision
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    precision = tau**-2
    density = sympy.sqrt(precision / (2 * sympy.pi)) * sympy.exp(-precision * w * w / 2)
    prior = (precision * Q + d * sympy.log(2 * sympy.pi)) / 2 + d * sympy.log(tau)
    return [density, prior, n * L * sigma**-2 + precision * Q / 2, precision * sigma**2 / n]

# %% wrong gaussian_prior_steps brackets: step 2 multiplies the Q term by d too
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    density = sympy.exp(-(w**2) / (2 * tau**2)) / c
    prior = d * (sympy.log(c) + Q / (2 * tau**2))
    return density, prior, n * L / sigma**2 + Q / (2 * tau**2), sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps extra-power: squares Q, which is a sum of squares already
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    density = sympy.exp(-(w**2) / (2 * tau**2)) / c
    penalty = Q**2 / (2 * tau**2)
    return density, d * sympy.log(c) + penalty, n * L / sigma**2 + penalty, sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps brackets: no brackets around the exponent's denominator
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    density = sympy.exp(-w**2 / 2 * tau**2) / c
    penalty = Q / (2 * tau**2)
    return density, d * sympy.log(c) + penalty, n * L / sigma**2 + penalty, sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps half-twice: halves L a second time, and carries that into lambda
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    density = sympy.exp(-(w**2) / (2 * tau**2)) / c
    penalty = Q / (2 * tau**2)
    return density, d * sympy.log(c) + penalty, n * L / (2 * sigma**2) + penalty, 2 * sigma**2 / (n * tau**2)

# %% wrong gaussian_prior_steps constant-not-d-times+no-n: TWO step 2's constant is not multiplied by d; and lambda lacks n
def gaussian_prior_steps(w, tau, d, Q, sigma, n, L):
    c = tau * sympy.sqrt(2 * sympy.pi)
    density = sympy.exp(-(w**2) / (2 * tau**2)) / c
    penalty = Q / (2 * tau**2)
    return density, sympy.log(c) + penalty, n * L / sigma**2 + penalty, sigma**2 / tau**2

# %% right penalised_loss: inner products, and one half for both terms
def penalised_loss(X, y, w, b, decay):
    r = torch.addmm(b, X, w) - y
    return (r.T @ r / len(r) + decay * w.T @ w).squeeze() / 2

# %% wrong penalised_loss not-squared: the norm is not squared
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) / 2 + decay / 2 * torch.norm(w, 2)

# %% wrong penalised_loss square-of-sum: squares the sum of the weights
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) / 2 + decay / 2 * torch.sum(w) ** 2

# %% wrong penalised_loss penalty-averaged: divides the penalty by n too, as another course does
def penalised_loss(X, y, w, b, decay):
    return (((X @ w + b - y) ** 2).sum() + decay * (w**2).sum()) / (2 * len(X))

# %% wrong penalised_loss penalty-untracked: the penalty uses w.data and gets no gradient
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) / 2 + decay / 2 * w.data.pow(2).sum()

# %% wrong penalised_loss bias-decays+half-missing: TWO the loss has no half; and the bias is penalised
def penalised_loss(X, y, w, b, decay):
    return F.mse_loss(X @ w + b, y) + decay / 2 * sum(p.pow(2).sum() for p in (w, b))

# %% right ridge_solution: the SVD of the centred features
def ridge_solution(X, y, decay):
    U, s, Vh = torch.linalg.svd(X - X.mean(0), full_matrices=False)
    w = Vh.T @ ((s / (s * s + len(X) * decay))[:, None] * (U.T @ (y - y.mean())))
    return w, (y - X @ w).mean(0)

# %% wrong ridge_solution wrong-entry-free: D[-1:] with the ones in the first column frees the wrong parameter
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X.new_ones(n, 1), X], 1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[-1:] = 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta[1:], theta[0]

# %% wrong ridge_solution added-to-every-row: D is a vector, and is added to every row
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, X.new_ones(n, 1)], 1)
    D = torch.ones(d + 1, dtype=X.dtype)
    D[-1] = 0
    theta = torch.linalg.solve(A.T @ A + n * decay * D, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong ridge_solution one-side-divided: divides only the left side by n
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, X.new_ones(n, 1)], 1)
    D = torch.eye(d + 1, dtype=X.dtype)
    D[-1, -1] = 0
    theta = torch.linalg.solve(A.T @ A / n + decay * D, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong ridge_solution no-ones: solves without centring, and fits the bias afterwards
def ridge_solution(X, y, decay):
    n, d = X.shape
    w = torch.linalg.solve(X.T @ X + n * decay * torch.eye(d, dtype=X.dtype), X.T @ y)
    return w, (y - X @ w).mean(0)

# %% wrong ridge_solution bias-decays+no-n: TWO the factor n is missing; and the bias is penalised
def ridge_solution(X, y, decay):
    n, d = X.shape
    A = torch.cat([X, X.new_ones(n, 1)], 1)
    theta = torch.inverse(A.T @ A + decay * torch.eye(d + 1, dtype=X.dtype)) @ A.T @ y
    return theta[:-1], theta[-1]

# %% right decaying_sgd: one group for each parameter, told apart by dimension
def decaying_sgd(net, lr, decay):
    return torch.optim.SGD([dict(params=[p], weight_decay=decay * (p.ndim - 1)) for p in net.parameters()], lr)

# %% wrong decaying_sgd bias-decays: the biases inherit the default decay
def decaying_sgd(net, lr, decay):
    weights = [p for name, p in net.named_parameters() if "weight" in name]
    biases = [p for name, p in net.named_parameters() if "bias" in name]
    return torch.optim.SGD([{"params": weights}, {"params": biases}], lr=lr, weight_decay=decay)

# %% wrong decaying_sgd no-decay: the option is named decay, which SGD ignores
def decaying_sgd(net, lr, decay):
    weights = [p for name, p in net.named_parameters() if "weight" in name]
    biases = [p for name, p in net.named_parameters() if "bias" in name]
    return torch.optim.SGD([{"params": weights, "decay": decay}, {"params": biases, "decay": 0}], lr=lr)

# %% wrong decaying_sgd parameter-left-out: the generator is used up before the biases are collected
def decaying_sgd(net, lr, decay):
    named = net.named_parameters()
    weights = [p for name, p in named if name.endswith("weight")]
    biases = [p for name, p in named if name.endswith("bias")]
    return torch.optim.SGD([{"params": weights, "weight_decay": decay}, {"params": biases}], lr=lr)

# %% wrong decaying_sgd text-too-narrow: looks for ".bias", which a bare Linear's name lacks
def decaying_sgd(net, lr, decay):
    groups = []
    for name, p in net.named_parameters():
        groups.append({"params": [p], "weight_decay": 0 if name.endswith(".bias") else decay})
    return torch.optim.SGD(groups, lr=lr)

# %% wrong decaying_sgd other-rate+decay-rescaled: TWO doubles the decay; and keeps the example's learning rate
def decaying_sgd(net, lr, decay):
    weights = [p for name, p in net.named_parameters() if "weight" in name]
    biases = [p for name, p in net.named_parameters() if "bias" in name]
    return torch.optim.SGD([{"params": weights, "weight_decay": 2 * decay}, {"params": biases}], lr=0.1)

# %% right NoisyLinear: draws into a fresh tensor with normal_
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        nn.Module.__init__(self)
        self.add_module("linear", nn.Linear(num_inputs, num_outputs))
        self.sd = noise

    def forward(self, X):
        return self.linear(X.add(torch.empty_like(X).normal_(), alpha=self.sd) if self.training else X)

# %% wrong NoisyLinear noise-when-evaluating: tests the method train, which is always true
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.train:
            X = X + self.noise * torch.randn_like(X)
        return self.linear(X)

# %% wrong NoisyLinear noise-shared: all the rows share one noise vector
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.training:
            X = X + torch.normal(0.0, self.noise, (self.linear.in_features,))
        return self.linear(X)

# %% wrong NoisyLinear input-twice: adds X to a draw that is centred on X already
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.training:
            X = X + torch.normal(X, self.noise)
        return self.linear(X)

# %% wrong NoisyLinear noise-squared: scales the noise by the variance
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        if self.training:
            X = X + torch.randn_like(X) * self.noise**2
        return self.linear(X)

# %% wrong NoisyLinear noise-when-evaluating+uniform-noise: TWO uniform noise from rand_like; and noise in evaluation mode too
class NoisyLinear(nn.Module):
    def __init__(self, num_inputs, num_outputs, noise):
        super().__init__()
        self.linear = nn.Linear(num_inputs, num_outputs)
        self.noise = noise

    def forward(self, X):
        return self.linear(X + self.noise * torch.rand_like(X))

# %% right predictions_of: an ExitStack restores the mode
def predictions_of(net, X):
    from contextlib import ExitStack

    with ExitStack() as stack:
        stack.callback(net.train, net.training)
        stack.enter_context(torch.set_grad_enabled(False))
        return net.eval()(X)

# %% wrong predictions_of mode-not-restored: reads the mode after switching it
def predictions_of(net, X):
    net.eval()
    was_training = net.training
    with torch.no_grad():
        out = net(X)
    net.train(was_training)
    return out

# %% wrong predictions_of layers-not-restored: restores the flag of the outer module only
def predictions_of(net, X):
    mode = net.training
    net.eval()
    with torch.no_grad():
        out = net(X)
    net.training = mode
    return out

# %% wrong predictions_of training-mode: eval without its brackets
def predictions_of(net, X):
    mode = net.training
    net.eval
    with torch.no_grad():
        out = net(X)
    net.train(mode)
    return out

# %% wrong predictions_of classes-for-outputs: returns classes and not the outputs
def predictions_of(net, X):
    mode = net.training
    net.eval()
    with torch.no_grad():
        out = net(X).argmax(dim=1)
    net.train(mode)
    return out

# %% wrong predictions_of recording+mode-not-restored: TWO detaches but autograd still records; and always ends in training mode
def predictions_of(net, X):
    net.eval()
    out = net(X).detach()
    net.train()
    return out

# %% right stop_early: no counter, the age of the first minimum decides
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, snapshots = [], []
    while len(errors) < max_epochs:
        train_epoch()
        errors += [valid_error()]
        snapshots += [{name: value.clone() for name, value in net.state_dict().items()}]
        best = errors.index(min(errors))
        if len(errors[best + 1 :]) >= patience:
            break
    net.load_state_dict(snapshots[best])
    return errors

# %% wrong stop_early keeps-last: rebinds the local name net in place of loading the state
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, waited = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, waited, best_net = errors[-1], 0, copy.deepcopy(net)
        else:
            waited += 1
            if waited >= patience:
                break
    net = best_net
    return errors

# %% wrong stop_early count-not-reset: the counter is not reset after an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best = [], float("inf")
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, state = errors[-1], copy.deepcopy(net.state_dict())
        else:
            patience -= 1
            if patience == 0:
                break
    net.load_state_dict(state)
    return errors

# %% wrong stop_early last-error-missing: the last epoch's error is not recorded when it stops
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, waited = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        error = valid_error()
        if error < best:
            best, waited, state = error, 0, copy.deepcopy(net.state_dict())
        else:
            waited += 1
            if waited >= patience:
                break
        errors.append(error)
    net.load_state_dict(state)
    return errors

# %% wrong stop_early keeps-last: restores only when the patience runs out
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, waited = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] < best:
            best, waited, state = errors[-1], 0, copy.deepcopy(net.state_dict())
        else:
            waited += 1
        if waited >= patience:
            net.load_state_dict(state)
            break
    return errors

# %% wrong stop_early keeps-last+tie-counts-as-better: TWO the snapshot is a shallow copy; and a tie counts as an improvement
def stop_early(net, train_epoch, valid_error, patience, max_epochs):
    errors, best, waited = [], float("inf"), 0
    for _ in range(max_epochs):
        train_epoch()
        errors.append(valid_error())
        if errors[-1] <= best:
            best, waited, state = errors[-1], 0, net.state_dict().copy()
        else:
            waited += 1
            if waited >= patience:
                break
    net.load_state_dict(state)
    return errors

# %% right best_classifier: closed-form ridge on one-hot labels, with the decay chosen by leave-one-out
def best_classifier(X, y):
    centre, targets = X.mean(0), F.one_hot(y, 10).float()
    level = targets.mean(0)
    U, s, Vh = torch.linalg.svd(X - centre, full_matrices=False)
    projected = U.T @ (targets - level)

    def left_out(decay):
        shrink = s**2 / (s**2 + len(X) * decay)
        residuals = targets - level - (U * shrink) @ projected
        leverage = U**2 @ shrink + 1 / len(X)
        return (residuals / (1 - leverage)[:, None]).square().mean().item()

    decay = min([0.03, 0.06, 0.1, 0.2, 0.3, 0.5], key=left_out)
    W = (Vh.T * (s / (s**2 + len(X) * decay))) @ projected
    return lambda rows: (rows - centre) @ W + level

# %% wrong best_classifier not-centred: centres for training, but not the new rows
def best_classifier(X, y):
    X = X - X.mean(0)
    net = nn.Linear(784, 10)
    optimiser = decaying_sgd(net, 0.1, 0.03)
    for _ in range(20):
        for rows in torch.randperm(len(X)).split(100):
            optimiser.zero_grad()
            F.cross_entropy(net(X[rows]), y[rows]).backward()
            optimiser.step()
    return net

# %% wrong best_classifier global-variable: trains on the practice data and not on its arguments
def best_classifier(X, y):
    centre = practice_X.mean(0)
    net = nn.Linear(784, 10)
    optimiser = decaying_sgd(net, 0.1, 0.03)
    for _ in range(20):
        for rows in torch.randperm(1000).split(100):
            optimiser.zero_grad()
            F.cross_entropy(net(practice_X[rows] - centre), practice_y[rows]).backward()
            optimiser.step()
    return lambda rows: net(rows - centre)

# %% wrong best_classifier: stops early by the training loss, and so memorises [effect overfits]
def best_classifier(X, y):
    centre = X.mean(0)
    Z, net = X - centre, nn.Linear(784, 10)
    optimiser = torch.optim.Adam(net.parameters(), lr=0.01)

    def train_epoch():
        optimiser.zero_grad()
        F.cross_entropy(net(Z), y).backward()
        optimiser.step()

    stop_early(net, train_epoch, lambda: F.cross_entropy(predictions_of(net, Z), y).item(), 10, 400)
    return lambda rows: net(rows - centre)

# %% wrong best_classifier not-linear: a hidden layer with a ReLU is not linear
def best_classifier(X, y):
    centre = X.mean(0)
    net = nn.Sequential(nn.Linear(784, 64), nn.ReLU(), nn.Linear(64, 10))
    optimiser = decaying_sgd(net, 0.1, 0.01)
    for _ in range(25):
        for rows in torch.randperm(len(X)).split(100):
            optimiser.zero_grad()
            F.cross_entropy(net(X[rows] - centre), y[rows]).backward()
            optimiser.step()
    return lambda rows: net(rows - centre)

# %% wrong best_classifier classes-for-scores: TWO centres new rows by their own mean; and returns classes, not scores
def best_classifier(X, y):
    Z, net = X - X.mean(0), nn.Linear(784, 10)
    optimiser = decaying_sgd(net, 0.1, 0.03)
    for _ in range(20):
        for rows in torch.randperm(len(X)).split(100):
            optimiser.zero_grad()
            F.cross_entropy(net(Z[rows]), y[rows]).backward()
            optimiser.step()
    return lambda rows: net(rows - rows.mean(0)).argmax(1)

# %% right laplace_likelihood_steps: lets SymPy solve for the scale
def laplace_likelihood_steps(a, s, n, A):
    one = sympy.log(2) + sympy.log(s) + a / s
    whole = n * one.subs(a, A / n)
    return [one, whole, sympy.solve(sympy.diff(whole, s), s)[0]]

# %% wrong laplace_likelihood_steps brackets: reads 1/2s as s/2, and carries it through
def laplace_likelihood_steps(a, s, n, A):
    return -sympy.log(1 / 2 * s) + a / s, -n * sympy.log(1 / 2 * s) + A / s, -A / n

# %% wrong laplace_likelihood_steps sum-n-times: takes A for the mean, and multiplies it by n
def laplace_likelihood_steps(a, s, n, A):
    return sympy.log(2 * s) + a / s, n * (sympy.log(2 * s) + A / s), A

# %% wrong laplace_likelihood_steps extra-factor: differentiates log(2s) as 1/(2s)
def laplace_likelihood_steps(a, s, n, A):
    return sympy.log(2 * s) + a / s, n * sympy.log(2 * s) + A / s, 2 * A / n

# %% wrong laplace_likelihood_steps log-likelihood: the log-likelihood, without the minus
def laplace_likelihood_steps(a, s, n, A):
    return -sympy.log(2 * s) - a / s, -n * sympy.log(2 * s) - A / s, A / n

# %% wrong laplace_likelihood_steps two-lost+root-as-for-normal: TWO leaves out log 2; and takes a root for the scale, as for sigma
def laplace_likelihood_steps(a, s, n, A):
    return sympy.log(s) + a / s, n * sympy.log(s) + A / s, sympy.sqrt(A / n)

# %% right absolute_loss: the sum of two ReLUs
def absolute_loss(y_hat, y):
    gap = y_hat - y.reshape_as(y_hat)
    return gap.relu() + (-gap).relu()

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

# %% right best_constant: tries every label as the constant
def best_constant(y):
    labels = y.tolist()
    return min(labels, key=lambda c: sum(abs(c - label) for label in labels))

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

# %% right logistic_steps: a linear mix for the label, and SymPy's derivative
def logistic_steps(o, p, y):
    loss = sympy.log(1 + sympy.exp(-o)) + (1 - y) * o
    return 1 - 1 / (1 + sympy.exp(o)), y * p + (1 - y) * (1 - p), loss, loss.diff(o)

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

# %% right sigmoid: through logaddexp
def sigmoid(o):
    return torch.logaddexp(torch.zeros_like(o), -o).neg().exp()

# %% wrong sigmoid missing-half: the tanh identity without halving the score
def sigmoid(o):
    return (1 + torch.tanh(o)) / 2

# %% wrong sigmoid brackets: no brackets around the denominator
def sigmoid(o):
    return 1 / 1 + torch.exp(-o)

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

# %% right logistic_loss: logsumexp of zero and the signed score
def logistic_loss(o, y):
    against = o * (1 - 2 * y)
    return torch.stack([torch.zeros_like(against), against]).logsumexp(0)

# %% wrong logistic_loss plus-minus-labels: the formula for labels -1 and 1
def logistic_loss(o, y):
    return torch.logaddexp(torch.zeros_like(o), -y * o)

# %% wrong logistic_loss wrong-fill: passes 1 to logaddexp in place of 0
def logistic_loss(o, y):
    return torch.logaddexp(torch.ones_like(o), o) - y * o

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

# %% right decide: compares the log odds with the log of the cost ratio
def decide(p, false_alarm_cost, miss_cost):
    import math

    return (torch.logit(p) > math.log(false_alarm_cost / miss_cost)).long()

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

# %% right cheapest_actions: broadcasts, and sorts the actions
def cheapest_actions(P, costs):
    return (P[:, :, None] * costs[None]).sum(1).argsort(dim=1, stable=True)[:, 0]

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

# %% right laplace_prior_steps: reads lambda off as a ratio of derivatives
def laplace_prior_steps(tau, B, sigma, n, L):
    objective = (n * L * tau + B * sigma**2) / (tau * sigma**2)
    return objective, sympy.simplify(objective.diff(B) / objective.diff(L))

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

# %% right soft_threshold: the median of three candidates
def soft_threshold(z, t):
    return torch.stack([z - t, torch.zeros_like(z), z + t]).median(dim=0).values

# %% wrong soft_threshold small-ones-kept: leaves the small entries as they were
def soft_threshold(z, t):
    w = z.clone()
    w[z > t] -= t
    w[z < -t] += t
    return w

# %% wrong soft_threshold negative-ones-pushed-away: subtracts t on the negative side too
def soft_threshold(z, t):
    return torch.where(z.abs() > t, z - t, torch.zeros_like(z))

# %% wrong soft_threshold tested-after-shrinking: the last mask is taken from entries that were shrunk already
def soft_threshold(z, t):
    w = z.clone()
    w[w > t] -= t
    w[w < -t] += t
    w[w.abs() <= t] = 0
    return w

# %% wrong soft_threshold wrong-sign: the second condition is z < t in place of z < -t
def soft_threshold(z, t):
    return torch.where(z > t, z - t, torch.where(z < t, z + t, torch.zeros_like(z)))

# %% wrong soft_threshold negative-ones-lost+other-threshold: TWO the threshold is halved; and the sign is lost
def soft_threshold(z, t):
    return (z.abs() - t / 2).clamp(min=0)

# %% right lasso_step: torch.func.grad of the mean loss
def lasso_step(X, y, w, b, lr, strength):
    dw, db = torch.func.grad(lambda u, c: (X @ u + c - y).square().mean() / 2, argnums=(0, 1))(w, b)
    return soft_threshold(w - lr * dw, strength * lr), b - lr * db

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

# %% right merge_layers: sends the stacked first layer through the second
def merge_layers(W1, b1, W2, b2):
    both = torch.vstack([W1, b1]) @ W2
    return both[:-1], both[-1] + b2

# %% wrong merge_layers first-bias-lost: the first bias is dropped
def merge_layers(W1, b1, W2, b2):
    return W1 @ W2, b2

# %% wrong merge_layers bias-from-other-side: multiplies the bias from the wrong side
def merge_layers(W1, b1, W2, b2):
    return W1 @ W2, W2 @ b1 + b2

# %% wrong merge_layers needs-other-shape: the bias stays a row of shape (1, q)
def merge_layers(W1, b1, W2, b2):
    return torch.mm(W1, W2), torch.mm(b1.unsqueeze(0), W2) + b2

# %% wrong merge_layers second-bias-repeated: adds b2 inside the sum over the hidden units
def merge_layers(W1, b1, W2, b2):
    return W1 @ W2, (b1[:, None] * W2 + b2).sum(0)

# %% wrong merge_layers weights-transposed+second-bias-lost: TWO W is transposed, as in nn.Linear; and b2 is dropped
def merge_layers(W1, b1, W2, b2):
    return W2.T @ W1.T, b1 @ W2

# %% right fill_missing: plain Python lists
def fill_missing(values, train_values):
    known = [v for v in train_values.tolist() if v == v]
    mean = sum(known) / len(known)
    rows = [[v, 0.0] if v == v else [mean, 1.0] for v in values.tolist()]
    return torch.tensor(rows, dtype=torch.float32).reshape(-1, 2)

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

# %% right encode_categories: rows of an identity matrix with one spare row of zeros
def encode_categories(words, train_words):
    place = {word: i for i, word in enumerate(sorted({*train_words}))}
    q = len(place)
    return torch.eye(q + 1, q)[torch.tensor([place.get(word, q) for word in words], dtype=torch.long)]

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

# %% right log_error: the norm of the log ratios
def log_error(predicted, prices):
    return torch.linalg.vector_norm((predicted.flatten() / prices).log()).item() / len(prices) ** 0.5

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

# %% right first_prices: nearest neighbours by area and age
def first_prices(train, new):
    def place(table):
        return torch.stack([table["living_area"].log() / 0.3, (table["year_built"] - 1970) / 30], 1).nan_to_num()

    nearest = torch.cdist(place(new), place(train)).topk(15, largest=False).indices
    return train["price"].log()[nearest].mean(1).exp()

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
