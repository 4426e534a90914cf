ps_learn <- function(data, score = NULL, method = "auto", whitelist = NULL, blacklist = NULL, max_parents = NULL,
                     seed = 0, start = NULL, restarts = NULL, time_limit = NULL, ...) {
  search <- plain_search(
    whitelist, blacklist,
    method = method, max_parents = max_parents, seed = seed, restarts = restarts, time_limit = time_limit
  )
  if (!is.null(start)) search$start <- plain_graph(start, "start")
  found <- python("learn", plain_data(data, ...), plain_score(score), search)
  bn <- as_bn(found$graph, data)
  bn$learning[c("whitelist", "blacklist")] <- arc_lists(whitelist, blacklist)
  bn$learning$pyscore <- c(list(score = as_ps_score(found$score)), found$about)
  bn
}

plain_search <- function(whitelist, blacklist, ...) {
  c(plain_arguments(list(...)), lapply(arc_lists(whitelist, blacklist), plain_arcs))
}
