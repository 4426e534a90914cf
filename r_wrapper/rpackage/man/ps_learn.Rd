\name{ps_learn}
\alias{ps_learn}
\title{Learn a Graph}
\description{Searches for the DAG with the highest score.}
\usage{
ps_learn(data, score = NULL, method = "auto", whitelist = NULL, blacklist = NULL,
  max_parents = NULL, seed = 0, start = NULL, restarts = NULL, time_limit = NULL, ...,
  maxp = NULL)
}
\arguments{
\item{data}{A data frame or a matrix: see \link{pyscore-package}.}
\item{score}{A score, such as \code{bdeu()}, or its name. With \code{NULL}, one is chosen from the rows, and no
  numeric column becomes a parent of a factor, so that \code{bn.fit} takes the graph.}
\item{method}{\code{"auto"}, \code{"boss"}, \code{"grasp"}, \code{"fges"}, \code{"hc"}, \code{"tabu"} or \code{"exact"}.}
\item{whitelist, blacklist}{Arcs that must, and must not, be present, as two columns of names. An arc
  whitelisted both ways must be present in one direction, which \code{hc} would refuse. The whitelist wins over the blacklist.}
\item{max_parents, maxp}{The most parents of any node, under our name or bnlearn's.}
\item{seed}{The seed of all random choices. \code{set.seed()} plays no part.}
\item{start}{A \code{bn} to begin from.}
\item{restarts}{For \code{"boss"} and \code{"grasp"}, about how many more runs' work to spend.}
\item{time_limit}{Seconds, after which the best graph so far is returned.}
\item{\dots}{How to read the data: see \link{ps_options}. Also parameters, for a score given by its name
  or for the chosen one, such as \code{trimmed = character(0)}.}
}
\value{
A \code{bn}. Its \code{learning$pyscore} holds the \code{score} and \code{method} that were used, the
\code{rows} counted, \code{notes}, the \code{total}, and whether the graph is proven \code{optimal}, that is,
highest-scoring. The notes say why the score was chosen, and passing that score repeats the result.
}
\examples{
dag <- ps_learn(learning.test, bdeu(), whitelist = c("A", "B"))
cpdag(dag)
dag$learning$pyscore
}
