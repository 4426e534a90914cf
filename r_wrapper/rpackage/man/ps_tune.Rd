\name{ps_tune}
\alias{ps_tune}
\title{Choose a Score's Parameters}
\description{
Cross-validates every combination of some parameters' values. The best has the fewest edges of those whose
loss is within a standard error of the lowest.
}
\usage{
ps_tune(data, score = NULL, method = "auto", folds = 10, prior_size = 1,
  whitelist = NULL, blacklist = NULL, max_parents = NULL, seed = 0, ..., maxp = NULL)
}
\arguments{
\item{data}{A data frame or a matrix: see \link{pyscore-package}.}
\item{score}{A score, such as \code{bdeu()}, or its name. With \code{NULL}, the columns decide.}
\item{method, whitelist, blacklist, max_parents, maxp}{As in \code{\link{ps_learn}}.}
\item{folds, prior_size}{As in \code{\link{ps_cv}}.}
\item{seed}{The seed of all random choices. \code{set.seed()} plays no part.}
\item{\dots}{The values to try, by parameter; with none, the usual range of the one that sets how dense
  graphs are. A list of columns, such as \code{ranked}, is held as it is. Also how to read the data: see \link{ps_options}.}
}
\value{A list of the \code{best} score, a \code{table} of the trials, the \code{dag} that the best finds,
  and the \code{rows} counted.}
\examples{
ps_tune(marks, sem_bic(), method = "hc", penalty_discount = c(1, 2, 4))$table
}
