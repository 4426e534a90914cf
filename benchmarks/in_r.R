# Prints a line a case: feature, input, our seconds, peer, its seconds, the ratio aimed at.
suppressMessages({
  library(bnlearn)
  library(pyscore)
})
set.seed(as.integer(commandArgs(TRUE)[1]))

# Each run gets its rows in a new order, so nothing that was bound before can serve it.
timed <- function(f, data) {
  times <- c()
  while (length(times) < 15 && sum(times) < 1) {
    fresh <- data[sample(nrow(data)), ]
    start <- Sys.time()
    f(fresh)
    times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
  }
  min(times)
}

race <- function(feature, name, data, ours, peer, theirs, target = 2) {
  ours(data)
  input <- sprintf("%s, %s \u00d7 %d", name, format(nrow(data), big.mark = ","), ncol(data))
  cat(feature, input, timed(ours, data), peer, timed(theirs, data), target, sep = "\t")
  cat("\n")
}

learn <- function(d) ps_learn(d, discrete_bic(), method = "hc")
custom <- function(d) hc(d, score = "custom-score", fun = ps_custom_score(discrete_bic()))
for (name in c("alarm", "hailfinder")) {
  data <- get(name)
  graph <- hc(data)
  race("ps_learn, hc", name, data, learn, "hc", hc, 15)
  race("hc on ps_custom_score", name, data, custom, "hc", hc)
  race("ps_score", name, data, function(d) ps_score(graph, d, discrete_bic()), "score", function(d) score(graph, d))
}
race("ps_learn, hc", "part of alarm", droplevels(alarm[1:150, 1:9]), learn, "hc", hc, 1)
race("ps_learn, hc", "alarm", alarm[sample(20000, 200000, TRUE), ], learn, "hc", hc, 15)
race(
  "ps_cv, hc", "alarm", alarm,
  function(d) ps_cv(d, score = discrete_bic(), method = "hc"), "bn.cv", function(d) bn.cv(d, "hc")
)
race(
  "ps_boot, hc, 20 resamples", "alarm", alarm,
  function(d) ps_boot(d, discrete_bic(), method = "hc", resamples = 20, scheme = "bnlearn"),
  "boot.strength", function(d) boot.strength(d, R = 20, algorithm = "hc")
)
for (case in list(c("alarm", "LVF"), c("hailfinder", "CombMoisture"), c("gaussian.test", "B"), c("clgaussian.test", "F"))) {
  data <- get(case[1])
  fitted <- ps_fit(hc(data), data)
  race(
    "ps_predict", case[1], data, function(d) ps_predict(fitted, case[2], d),
    "predict, bayes-lw", function(d) predict(fitted, case[2], d, method = "bayes-lw"), 50
  )
}
