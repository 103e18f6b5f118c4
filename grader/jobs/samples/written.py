"""Sample answers to chapter 01's written question, from good to poor. They are model-written."""

ANSWERS = (
    "More epochs only finish the descent, which is worth about 0.0005 in the bias. The loss is at"
    r" the noise floor $\sigma^2/2$ already. The least-squares fit is itself off by "
    r"$\sigma/\sqrt{n}$, so ten times smaller errors need 100 times the examples.",
    "The loss cannot be zero, because the labels have noise that no line predicts. More epochs "
    "help a little at first and then not at all. More data would help.",
    "With 1,000 epochs the loss and the errors go to zero, since the problem is convex.",
    "They will gain almost nothing.\n\n- The loss stays near $0.00005$.\n- The weights keep wobbling"
    " around the best fit.\n\nLabels with a tenth of the noise would give a tenth of the error.",
    "It will overfit.",
    "Training longer removes the part of the error that is left from the start. The rest comes "
    "from the noise in this sample. Ten times as many examples make the errors ten times smaller.",
    "A smaller learning rate, such as `lr = 0.003`, makes the errors ten times smaller. The loss "
    "will not change much, as it is already as small as the noise allows.",
    "It will overfit.",
    r"The best fit $\hat w$ differs from the true $w$ by about $$\frac{\sigma}{\sqrt n} = "
    r"0.0003,$$ and SGD can at best reach $\hat w$. So neither the errors nor the loss reach zero."
    r" We need $n = 100\,000$.",
    "I am not sure. I ran 50 epochs and the loss stayed at 0.00005, so I think that it has converged.",
    "Epochs improve the optimisation and not the statistics: the descent ends after one or two "
    "more, and what remains is noise in the loss and sampling error in the parameters. Measure "
    "the labels more exactly, or collect a hundred times more of them.",
)
