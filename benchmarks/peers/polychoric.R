# Prints the seconds that a polychoric PCA takes with psych, once the file and the packages are loaded.
library(psych)
items <- read.csv(commandArgs(trailingOnly = TRUE)[1])[, -1]
times <- replicate(3, system.time(eigen(polychoric(items)$rho))[["elapsed"]])
cat(median(times))
