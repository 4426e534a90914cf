expect_close <- function(ours, theirs) expect_lt(max(abs(ours - theirs) / pmax(1, abs(theirs))), 1e-9)

expect_same_graph <- function(ours, theirs) expect_true(all.equal(ours, theirs))

expect_refusal <- function(call, text) expect_error(call, text, fixed = TRUE, class = "pyscore_error")

joins <- function(dag, from, to) to %in% children(dag, from)

truth <- model2network("[A][C][F][B|A][D|A:C][E|B:F]")
few <- learning.test[1:500, ]
