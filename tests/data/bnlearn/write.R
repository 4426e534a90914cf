# Run in this folder. Writes a mixed table, and bnlearn's local scores on it and on the tables in ../oracle.
library(bnlearn)
set.seed(1)
rows <- 300
site <- sample(c("north", "south", "west"), rows, TRUE)
sex <- ifelse(runif(rows) < ifelse(site == "north", 0.7, 0.4), "f", "m")
dose <- rnorm(rows, 5 + (site == "west"))
level <- rnorm(rows, dose * ifelse(sex == "f", 2, -1), ifelse(site == "south", 3, 1))
effect <- rnorm(rows, level / 2 - dose)
mixed <- data.frame(site, sex, round(cbind(dose, level, effect), 3))
write.csv(mixed, "mixed.csv", row.names = FALSE, quote = FALSE)

# Five parents leave configurations empty, which is where BDs departs from BDeu.
models <- c(
  "[x1][x2|x1][x3|x1:x2][x4][x5|x2:x3:x4][x6|x5][x7|x1:x2:x3:x4:x6]",
  "[site][sex|site][dose|site][level|site:sex:dose][effect|dose:level]"
)
case <- function(data, model, score, settings, ...) {
  table <- read.csv(file.path("..", data), stringsAsFactors = TRUE)
  values <- bnlearn::score(model2network(model), table, by.node = TRUE, ...)
  list(data = data, model = model, score = score, settings = settings, arguments = list(...), values = as.list(values))
}
discrete <- function(...) case("oracle/discrete.csv", models[1], ...)
bge <- function(...) case("oracle/gaussian.csv", models[1], "BGe", ..., type = "bge", prior = "uniform")
conditional <- function(...) case("bnlearn/mixed.csv", models[2], "ConditionalGaussianBic", ..., type = "bic-cg")
# `settings` are ours, and the arguments after them are bnlearn's.
cases <- list(
  discrete("K2", list(), type = "k2"),
  discrete("QNML", list(), type = "qnml"),
  discrete("BDs", list(), type = "bds", iss = 1, prior = "uniform"),
  discrete("BDs", list(prior_equivalent_sample_size = 10), type = "bds", iss = 10, prior = "uniform"),
  bge(list(), iss.mu = 1, iss.w = 9),
  bge(list(mean_prior_size = 5, covariance_prior_size = 13), iss.mu = 5, iss.w = 20),
  conditional(list(), k = log(rows) / 2),
  conditional(list(penalty_discount = 2), k = log(rows))
)
stored <- list(version = format(packageVersion("bnlearn")), cases = cases)
jsonlite::write_json(stored, "local_scores.json", auto_unbox = TRUE, digits = NA, pretty = TRUE)
