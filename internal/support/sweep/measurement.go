package sweep

// Measurement returns a digest that two sweeps share just if they take a data
// set's test figures in the same way, whatever their models.
func (s *Sweep) Measurement(dataset string) string {
	protocol := s.Dataset(dataset).Protocol
	protocol.Split = withoutFiles(protocol.Split)
	protocol.Split.Repeats, protocol.Split.Validation, protocol.Split.ValidationBy = 0, "", ""
	evaluate := s.Evaluate
	evaluate.K, evaluate.Select = nil, Select{}
	return Digest([]any{protocol, s.Seed, evaluate})
}
