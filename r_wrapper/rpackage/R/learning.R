ps_learn <- function(data, score = NULL, method = "auto", whitelist = NULL, blacklist = NULL, max_parents = NULL,
                     seed = 0, start = NULL, restarts = NULL, time_limit = NULL, ..., maxp = NULL) {
  search <- plain_search(
    whitelist, blacklist, max_parents, maxp,
    method = method, seed = seed, restarts = restarts, time_limit = time_limit
  )
  if (!is.null(start)) search$start <- plain_graph(start, "start")
  found <- python("learn", plain_data(data, ...), plain_score(score), search)
  as_learned(found$graph, as_learning(found, data, whitelist, blacklist), data)
}

plain_search <- function(whitelist, blacklist, max_parents, maxp, ...) {
  if (!is.null(max_parents) && !is.null(maxp)) fail("maxp is another name for max_parents. Give only one.")
  if (is.null(max_parents)) max_parents <- maxp
  if (identical(max_parents, Inf)) max_parents <- NULL
  c(plain_arguments(list(max_parents = max_parents, ...)), lapply(arc_lists(whitelist, blacklist), plain_arcs))
}

as_learned <- function(graph, learning, data) `$<-`(as_bn(graph, data), "learning", learning)

# The element `learning` of a bn, from which bnlearn's functions take their defaults and their constraints.
as_learning <- function(result, data, whitelist, blacklist) {
  lists <- arc_lists(whitelist, blacklist)
  if (!is.null(lists$whitelist)) {
    # As in bnlearn, requiring an arc forbids its reverse.
    lists <- arc_lists(lists$whitelist, unique(rbind(lists$blacklist, unname(lists$whitelist)[, 2:1])))
  }
  c(lists, list(
    test = result$learning$test, ntests = 0, algo = nearest_algorithm(result$about$method),
    args = result$learning$args, optimized = TRUE, illegal = illegal_arcs(result$learning, data),
    pyscore = as_about(result$about)
  ))
}

# bnlearn fails on the name of a search that it does not have.
nearest_algorithm <- function(method) if (method == "tabu") "tabu" else "hc"

illegal_arcs <- function(learning, data) {
  if (!length(learning$tails) || !length(learning$heads)) return(NULL)
  tails <- own_names(learning$tails, data)
  heads <- own_names(learning$heads, data)
  cbind(from = rep(tails, length(heads)), to = rep(heads, each = length(tails)))
}

as_about <- function(about) {
  if (!is.null(about$score)) about$score <- as_ps_score(about$score)
  about$notes <- as.character(about$notes)
  about
}

# It stands in for bnlearn's method, whose words for searches and scores are fixed. A subclass of bn would be
# neater, but nodes() and score() fail on one wherever this package is not loaded.
print_learned <- function(x, ...) {
  usual <- get("print.bn", asNamespace("bnlearn"))
  about <- x$learning$pyscore
  if (is.null(about)) return(usual(x, ...))
  lines <- utils::capture.output(usual(x, ...))
  ours <- c(
    `learning algorithm:` = paste(about$method, "(pyscore)"), `score:` = format(about$score, most = most_listed),
    `rows counted:` = format(about$rows, big.mark = ",", scientific = FALSE)
  )
  structural <- lines[seq_len(max(grep("^  learning algorithm:", lines)) - 1)]
  writeLines(c(structural, sprintf("  %-39s%s", names(ours), ours), "", strwrap(about$notes, prefix = "  ")))
  invisible(x)
}
