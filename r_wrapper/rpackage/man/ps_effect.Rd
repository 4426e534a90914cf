\name{ps_effect}
\alias{ps_effect}
\title{The Total Effect of One Variable on Another}
\description{
How much setting the treatment changes the outcome's mean, or its levels' probabilities, on average. It adjusts for the
graph's optimal set. It assumes that the graph is right and that no common cause is hidden, and its 95\% interval
ignores any search for the graph.
}
\usage{
ps_effect(x, data, treatment, outcome, between = NULL, level = NULL,
  score = NULL, as_given = FALSE, ...)
}
\arguments{
\item{x}{A \code{bn} or a \code{bn.fit}. Where undirected arcs allow several effects, all are given.}
\item{data}{A data frame or a matrix: see \link{pyscore-package}.}
\item{treatment, outcome}{The names of two nodes.}
\item{between}{Two levels or values of the treatment, to change it from and to. Without them, each level is compared
with the first, and a number's effect is per unit.}
\item{level}{The one level of a discrete outcome whose probability is wanted.}
\item{score}{It says which columns are ranks or categories, and which rows are errors. With \code{NULL}, the data does.}
\item{as_given}{A DAG from a search, such as \code{ps_learn} or \code{hc}, stands for all that are equivalent to it and
obey its whitelist and blacklist. With \code{TRUE}, its own directions are taken as known.}
\item{\dots}{How to read the data: see \link{ps_options}.}
}
\value{
A data frame with a row for each effect: the treatment's \code{change}, the outcome's \code{level}, the
\code{estimate}, its interval from \code{low} to \code{high}, its \code{standard_error}, the directions \code{assumed}
for undirected arcs, and what it is \code{adjusted_for}. The attribute \code{pyscore} holds the \code{rows} and
\code{notes}.
}
\examples{
ps_effect(model2network("[A][B][E][G][C|A:B][D|B][F|A:D:E:G]"), gaussian.test, "B", "F")
ps_effect(hc(learning.test), learning.test, "A", "E", between = c("a", "c"), level = "c")
}
