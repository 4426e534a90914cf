\name{ps_make_score}
\alias{ps_make_score}
\title{A Score by Its Name}
\description{
Every score also has a constructor, which is its name with \code{_} for \code{-}, such as \code{bdeu()},
\code{discrete_bic()} and \code{sem_bic()}. \code{help(package = "pyscore")} lists them.
}
\usage{ps_make_score(name, ...)}
\arguments{
\item{name}{Such as \code{"sem-bic"}. One of bnlearn's, such as \code{"bde"}, brings bnlearn's defaults.}
\item{\dots}{Its parameters, under our names, Tetrad's or bnlearn's.}
}
\value{A list of the \code{name} and the checked \code{settings}, which can be saved and sent to a cluster.}
\examples{
ps_make_score("sem-bic", penaltyDiscount = 1)
}
