# Writes what bnlearn gives into the working folder, for test_bnlearn.py.
library(bnlearn)
save <- function(frame, name)
  write.csv(format(frame, digits = 17, trim = TRUE), paste0(name, ".csv"), row.names = FALSE)
tables <- list(discrete = alarm[1:1500, ], gaussian = gaussian.test[1:703, ], mixed = clgaussian.test[1:3000, ])
for (name in names(tables)) {
  data <- droplevels(tables[[name]])
  data[] <- lapply(data, function(x) if (is.factor(x)) factor(paste0("_", x)) else x)
  save(data, name)
  dag <- hc(data)
  writeLines(modelstring(dag), paste0(name, ".bn"))
  folds <- unname(split(seq_len(nrow(data)), pmin((seq_len(nrow(data)) - 1) %% 5, 3)))
  smoothing <- if (name == "discrete") list(fit = "bayes", fit.args = list(iss = 2))
  for (what in c("fixed", if (name == "discrete") "hc")) {
    cv <- do.call(bn.cv, c(list(data, if (what == "hc") "hc" else dag, method = "custom-folds", folds = folds), smoothing))
    save(data.frame(loss = c(loss(cv), sapply(cv, `[[`, "loss"))), paste(name, what))
  }
  # Of discrete networks, bnlearn predicts exactly on its own only in classifiers.
  for (target in list(discrete = c("HR", "VLNG"), gaussian = c("A", "F"))[[name]]) {
    graph <- if (name == "discrete") tree.bayes(data, target) else dag
    writeLines(modelstring(graph), paste0(target, ".bn"))
    asked <- if (name == "discrete") c(loss = "pred-exact", smoothing) else
      list(loss = "mse", loss.args = list(target = target, predict = "exact"))
    cv <- do.call(bn.cv, c(list(data, graph, method = "custom-folds", folds = folds), asked))
    save(data.frame(loss = loss(cv)), paste(name, target))
  }
  for (prior in if (name == "discrete") c(0, 2) else 0) {
    fitted <- if (prior) bn.fit(dag, data, method = "bayes", iss = prior) else bn.fit(dag, data)
    label <- function(grid) if (ncol(grid)) do.call(paste, c(Map(paste0, names(grid), "=", grid), sep = ", ")) else ""
    rows <- lapply(fitted, function(node) {
      if (!is.null(node$prob)) {
        cells <- as.data.frame(node$prob)
        given <- label(cells[intersect(names(data), node$parents)])
        return(data.frame(node = node$node, given = given, term = as.character(cells[[1]]), value = cells$Freq))
      }
      values <- rbind(as.matrix(node$coefficients), "(sd)" = node$sd)
      given <- if (is.null(node$dlevels)) "" else {
        grid <- expand.grid(node$dlevels)
        label(grid[intersect(names(data), names(grid))])
      }
      data.frame(node = node$node, given = rep(given, each = nrow(values)),
                 term = sub("(I", "(i", rownames(values), fixed = TRUE), value = c(values))
    })
    save(do.call(rbind, rows), paste(name, "fit", prior))
    save(data.frame(total = logLik(fitted, data[1:200, ])[1]), paste(name, "total", prior))
  }
}
set.seed(1)
strength <- boot.strength(tables$gaussian[1:100, ], R = 400, algorithm = "hc")
save(as.data.frame(strength), "strength")
save(data.frame(threshold = attr(strength, "threshold")), "threshold")
