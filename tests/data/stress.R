# Run in either host, once the package's functions are attached.
fresh <- function(rows) {
  data.frame(a = gl(2, 1, rows), b = sample(c("u", "v"), rows, TRUE), x = rnorm(rows), y = rnorm(rows))
}
dag <- model2network("[a][b|a][x|a][y|x]")
fun <- ps_custom_score()
use <- function(data) c(ps_score(dag, data), fun("y", c("a", "x"), data, list()), narcs(ps_learn(data, method = "hc")))

small <- fresh(20)
for (warm in 1:3) expected <- use(small)
small <- small[20:1, ]
gctorture(TRUE)
tortured <- use(small)
gctorture(FALSE)
stopifnot(isTRUE(all.equal(tortured, expected)))

megabytes_after <- function(calls) {
  for (call in seq_len(calls)) use(fresh(5000))
  gc()
  resident <- grep("^VmRSS", readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("[^0-9]", "", resident)) / 1024
}
before <- megabytes_after(300)
cat(megabytes_after(1000) - before)
