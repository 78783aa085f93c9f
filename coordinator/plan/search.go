package plan

import "github.com/meander/meander/coordinator/search"

// AddSearches completes the summary of a search, with the estimate for each data set. k is the lists' length.
func (s *Summary) AddSearches(estimates []search.Estimate, k int) {
	for n, e := range estimates {
		set := &s.Datasets[n]
		set.Search = &e
		folds := set.Split.Folds()
		s.Cells += len(e.Models) * folds
		s.Estimate.CoreSeconds += e.Work.Seconds() + e.Final.Seconds()*float64(folds)
		s.Estimate.OutputBytes += e.Stored * int64(folds)
		for _, stage := range set.Graphs {
			s.Estimate.OutputBytes += int64(len(e.Models) * stage.Evaluated * (rowBytes + listingBytes*k))
			s.Estimate.WorkerBytes = max(s.Estimate.WorkerBytes, baseBytes+stage.Graph.Size+stage.Holdout.Size+e.Memory)
		}
	}
}
