\name{ps_cv}
\alias{ps_cv}
\title{Cross-Validate a Graph or a Way to Learn One}
\description{Gives minus the held-out log-likelihood per row, which is bnlearn's loss \code{"logl"}, or the
error of predicting one column.}
\usage{
ps_cv(data, x = NULL, score = NULL, method = "auto", folds = 10, repeats = 1,
  holdout = NULL, prior_size = 1, whitelist = NULL, blacklist = NULL,
  max_parents = NULL, seed = 0, ..., maxp = NULL, fit = TRUE,
  target = NULL)
}
\arguments{
\item{data}{A data frame or a matrix: see \link{pyscore-package}.}
\item{x}{A \code{bn} or a \code{bn.fit}. Without one, a graph is learned inside each fold.}
\item{score}{A score, such as \code{bdeu()}, or its name. It also says how columns are modelled for the loss,
even with a graph. With \code{NULL}, each fold's training rows decide, and may rank columns or bend effects, which
\code{fitted} and \code{bn.cv} do not.}
\item{method, whitelist, blacklist, max_parents, maxp}{As in \code{\link{ps_learn}}.}
\item{folds}{How many, or a list of vectors of held-out row numbers.}
\item{repeats}{How many times to split the rows afresh.}
\item{holdout}{Instead of folds, hold out this share or number of the rows.}
\item{prior_size}{The weight of the prior on discrete nodes' tables: \code{iss} in \code{bn.fit}.}
\item{seed}{The seed of all random choices. \code{set.seed()} plays no part.}
\item{fit}{Whether to give each fold its \code{fitted}, which on large numeric tables takes most of the time.}
\item{target}{The name of a column to predict from all the others. The loss is then the classification error, with the
\code{log_loss} in the attribute \code{pyscore}, or the mean squared error.}
\item{\dots}{How to read the data: see \link{ps_options}.}
}
\value{
A \code{bn.kcv}, or with repeats a \code{bn.kcv.list}, for bnlearn's \code{loss()} and \code{plot()}.
Each fold holds its \code{test} rows, its \code{graph}, \code{learning} and \code{loss}, and \code{fitted}: the
\code{bn.fit} of its training rows. Where bnlearn has no such model, \code{unfitted} says why. The attribute
\code{pyscore} holds the \code{score}, the \code{method}, the \code{rows} counted and \code{notes}.
}
\examples{
loss(ps_cv(learning.test, hc(learning.test)))
ps_cv(learning.test, hc(learning.test), target = "A")
plot(ps_cv(learning.test, score = bdeu(), method = "hc", repeats = 3))
}
