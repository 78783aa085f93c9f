package sparse

// Values returns the whole vector. The caller may set any of it to 0.
func (s *Sum) Values() []float32 { return s.value }
