\name{ps_fit}
\alias{ps_fit}
\title{Fit a Network's Parameters}
\description{Fits a discrete, Gaussian or conditional Gaussian network, as \code{bn.fit} does.}
\usage{
ps_fit(x, data, score = NULL, prior_size = 1, ..., keep.fitted = TRUE)
}
\arguments{
\item{x}{A \code{bn} with no undirected arc, or a \code{bn.fit}.}
\item{data}{A data frame or a matrix: see \link{pyscore-package}.}
\item{score}{With \code{NULL}, the model is bnlearn's: numbers are Gaussian, and effects are straight. A score, such
as \code{rank_bic()} or \code{x$learning$pyscore$score}, says which columns are ranks or categories, whose effects
bend, and which rows are errors.}
\item{prior_size}{The weight of the prior on discrete nodes' tables: \code{iss} in \code{bn.fit}. With 0 the estimates
are those of maximum likelihood.}
\item{keep.fitted}{Whether regressions keep their residuals and fitted values.}
\item{\dots}{How to read the data: see \link{ps_options}.}
}
\value{
A \code{bn.fit}. No parameter is \code{NA}: a configuration of discrete parents with few rows takes a regression that
all configurations share.

bnlearn has no model with a numeric parent of a factor, a number modelled by its ranks, or a curve. Such a model is
never approximated. It comes as a \code{ps_model}, with a message that says why. \code{\link{ps_query}},
\code{\link{ps_predict}}, \code{\link{ps_impute}} and \code{\link{ps_write_model}} take it, and \code{saveRDS} keeps it.
}
\examples{
fitted <- ps_fit(hc(learning.test), learning.test)
fitted$B
rbn(fitted, 3)
}
