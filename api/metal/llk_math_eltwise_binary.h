/* Every header of the compute API brings in the llk_ calls that are modelled, and picks the generation. */
