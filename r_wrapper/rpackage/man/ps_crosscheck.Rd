\name{ps_crosscheck}
\alias{ps_crosscheck}
\title{Compare with bnlearn}
\description{Scores a graph here and in bnlearn, with matching arguments.}
\usage{ps_crosscheck(x, data, score = NULL, folds = NULL, seed = 0, ...)}
\arguments{
\item{x}{A \code{bn} or a \code{bn.fit}.}
\item{data}{A data frame or a matrix: see \link{pyscore-package}.}
\item{score}{A score, such as \code{bdeu()}, or its name. With \code{NULL}, the BIC that bnlearn has
  for these types of column.}
\item{folds}{If given, cross-validation is compared too, on this many folds that both sides share.}
\item{seed}{Draws the folds.}
\item{\dots}{How to read the data: see \link{ps_options}.}
}
\value{
A list. \code{agrees} is \code{TRUE} only if bnlearn ran and every number is within a relative 1e-9 of ours.
\code{nodes} and \code{folds} hold the numbers, and \code{arguments} what bnlearn was given. If bnlearn has no
counterpart of a setting, \code{lacks} says which.
}
\examples{
ps_crosscheck(hc(marks), marks, sem_bic(), folds = 5)
}
