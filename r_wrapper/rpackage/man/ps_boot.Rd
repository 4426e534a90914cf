\name{ps_boot}
\alias{ps_boot}
\title{The Strength of Each Edge}
\description{Learns a CPDAG from each of many resamples, and counts the edges.}
\usage{
ps_boot(data, score = NULL, method = "boss", resamples = 200, scheme = "subsample",
  whitelist = NULL, blacklist = NULL, max_parents = NULL, seed = 0, ..., maxp = NULL)
}
\arguments{
\item{data}{A data frame or a matrix: see \link{pyscore-package}.}
\item{score}{A score, such as \code{bdeu()}, or its name. With \code{NULL}, the columns decide.}
\item{method, whitelist, blacklist, max_parents, maxp}{As in \code{\link{ps_learn}}.}
\item{resamples}{How many.}
\item{scheme}{\code{"subsample"} draws 63.2\% of the rows without replacement. \code{"bnlearn"} draws as many rows
  as there are, with replacement, which makes false edges look stronger.}
\item{seed}{The seed of all random choices. \code{set.seed()} plays no part.}
\item{\dots}{How to read the data: see \link{ps_options}.}
}
\value{A \code{bn.strength}, with the attribute \code{pyscore} as in \code{\link{ps_cv}}.}
\examples{
averaged.network(ps_boot(learning.test, bdeu(), method = "hc", resamples = 50))
}
